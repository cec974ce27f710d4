"""Follow docs/tutorial.md: save its files, run its commands, and compare what it shows."""

import re
import shlex
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.support import ROOT, STATML

# A fenced block with a language, and the file that the sentence above it names last, if any.
BLOCK = re.compile(r"(?:`([^`\n]+)`:\n\n)?^```(\w+)\n(.*?)^```$", re.S | re.M)
PROGRAMS = {"statml": STATML, "python": [sys.executable]}


def assert_shows(shown, actual):
    """Each line on the page must be a line of the real text, with `...` for any words."""
    lines = actual.replace("\\", "/").splitlines()
    for line in shown.splitlines():
        pattern = ".*".join(map(re.escape, line.split("...")))
        assert any(re.fullmatch(pattern, real) for real in lines), f"{line}\nis not in\n{actual}"


def open_marking_page(command, folder):
    options = {"cwd": folder, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "--no-browser"], **options) as server:
        try:
            announcement = next(line for line in server.stdout if "http" in line)
            address = re.search(r"http\S+", announcement)[0]
            with build_opener(ProxyHandler({})).open(address) as page:
                assert b"<html" in page.read()
        finally:
            server.terminate()


def run(block, folder):
    typed, _, shown = block.removeprefix("$ ").partition("\n")
    program, *arguments = shlex.split(typed)
    command = [*PROGRAMS[program], *arguments]
    if arguments[0] == "mark":
        open_marking_page(command, folder)
        return
    if arguments[0] == "lab":
        command += ["--", "--version"]  # JupyterLab then exits by itself.
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == (1 if "Error:" in shown else 0), done.stdout + done.stderr
    assert_shows(shown, done.stdout + done.stderr)


@pytest.mark.slow
def test_the_tutorial_ends_with_a_graded_class(tmp_path):
    page = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    for name, language, text in BLOCK.findall(page):
        if language == "console":
            run(text, tmp_path)
        elif language == "csv":
            assert_shows(text, (tmp_path / name).read_text(encoding="utf-8-sig"))
        else:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")
    assert (tmp_path / "statml-work" / "1_recall.ipynb").is_file()
    grades = (tmp_path / "results" / "grades.csv").read_text(encoding="utf-8-sig")
    assert_shows("ada,...,,unfinished...\nben,...,,unfinished...\ncy,...,0,final", grades)
