"""The commands and the student's folder work where the default encoding is not UTF-8."""

import json
import os
import re
import signal
import subprocess
import sys
import urllib.request
import zipfile
from dataclasses import dataclass
from pathlib import Path

import pytest

from autograder.course.problem.loading import load_problem
from autograder.course.settings.config import read_course
from autograder.release.assigning import assign
from autograder.release.dist import audited_student_files
from autograder.release.packing import write_files, zip_bytes
from course_utils.errors import UserError
from tests.support import STATML, heed_signals, in_one_python, read_scores, solved_bytes

# No code page has all of these.
WORDS = "· Zoë Ж 李 θ 🙂"
LOCALES = {"cp1252": "en_US.CP1252", "gbk": "zh_CN.GBK", "ascii": "en_US.ANSI_X3.4-1968"}
COMPARISON = rf"""def same_size(got, expected, y):
    θ = abs(got)
    return None if np.isclose(θ, abs(expected)) else f"\\theta is {{θ:g}}: {WORDS}"
"""
HALVED = "def square_root(y):\n    return y / 2"
FEEDBACK = rf"\theta is 4.5: {WORDS}"
OWN_WARNING = re.compile(r".*/(?:autograder|course_utils)/.*EncodingWarning")


@dataclass(frozen=True)
class Machine:
    encoding: str
    environment: dict[str, str]
    folder: Path

    def run(self, *command):
        """Its output goes to a pipe, and so is in the code page."""
        done = subprocess.run(command, cwd=self.folder, env=self.environment, capture_output=True)
        said = (done.stdout + done.stderr).decode(self.encoding)
        assert done.returncode == 0, said
        assert not OWN_WARNING.findall(said)
        return said

    def statml(self, *commands):
        return self.run(*in_one_python("autograder.cli:main", commands))


@pytest.fixture(scope="module")
def locales(tmp_path_factory, unavailable):
    """A folder that holds each of LOCALES, compiled."""
    if not Path("/usr/share/i18n/charmaps").is_dir():
        unavailable("code pages are imitated with Linux's `locales` package, which is missing")
    folder = tmp_path_factory.mktemp("locales")
    for name in LOCALES.values():
        language, charmap = name.split(".", 1)
        subprocess.run(["localedef", "-f", charmap, "-i", language, folder / name], check=True)
    return folder


@pytest.fixture
def machine(request, tmp_path, locales):
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONIOENCODING"} | {
        "LOCPATH": str(locales),
        "LC_ALL": LOCALES[request.param],
        "PYTHONUTF8": "0",
        "PYTHONWARNDEFAULTENCODING": "1",
        "STATML_CACHE": str(tmp_path / "cache"),
    }
    folder = tmp_path / "Übung 李"
    folder.mkdir()
    machine = Machine(request.param, environment, folder)
    probe = "import codecs, locale; print(codecs.lookup(locale.getencoding()).name)"
    assert machine.run(sys.executable, "-c", probe).strip() == request.param
    return machine


@pytest.fixture
def course(toy_copy):
    """The toy course's second problem, with an author's own words, and CRLF as Git may leave it."""
    edits = {
        "course.toml": [("A small course", WORDS), ("p1_spread.*\n", "")],
        "p2_signs/notebook.py": [("# Signs", f"# Signs {WORDS}"), ("There are two", WORDS)],
        "p2_signs/attempts.py": [("It is squared", f"It is squared {WORDS}")],
        "p2_signs/checks.py": [("def same_size.*\n.*\n", COMPARISON), ("its square", WORDS)],
    }
    for name, changes in edits.items():
        text = (toy_copy / name).read_text(encoding="utf-8")
        for pattern, new in changes:
            text = text.replace(re.search(pattern, text)[0], new)
        (toy_copy / name).write_text(text, encoding="utf-8", newline="\r\n")
    return read_course(toy_copy)


@pytest.fixture
def built(course):
    return assign(load_problem(course.entries[0]), course.seed)


@pytest.mark.parametrize("machine", ["cp1252", "gbk"], indirect=True)
@pytest.mark.slow
def test_a_student_checks_an_answer_and_hands_in(machine, course):
    files, (built,) = audited_student_files(course, lambda _: None)
    write_files(machine.folder, files | {"2_signs.ipynb": solved_bytes(built)})
    check = (
        f"import course_utils, json\n{HALVED}\n"
        "result = course_utils.start('2_signs').check('square_root', global_env=globals())\n"
        "with open('said.json', 'w') as file: json.dump(repr(result), file)"
    )
    machine.run(sys.executable, "-c", check)
    assert FEEDBACK in json.loads((machine.folder / "said.json").read_bytes())
    (machine.folder / "2_signs.ipynb").rename(machine.folder / f"{WORDS}.ipynb")
    assert "1 of 1 answered" in machine.run(sys.executable, "-m", "course_utils", "long")
    with zipfile.ZipFile(machine.folder / "hand_in.zip") as archive:
        assert archive.read("2_signs.ipynb") == solved_bytes(built)


def test_a_solution_in_escaped_code_is_still_found(course):
    folder = course.entries[0].folder
    body = "size = np.abs(y)\n    root = np.sqrt(size)\n    return root"
    reference = f"import numpy as np\ndef square_root(y):\n    '''A root.'''\n    {body}\n"
    checks = (folder / "checks.py").read_text(encoding="utf-8")
    leaky = checks.replace("θ = abs(got)", f"θ = abs(got)\n    {body}")
    write_files(folder, {"reference.py": reference.encode(), "checks.py": leaky.encode()})
    with pytest.raises(UserError, match="holds the solution of 2_signs"):
        audited_student_files(course, lambda _: None)


@pytest.mark.slow
@pytest.mark.parametrize("machine", LOCALES, indirect=True)
def test_a_build_is_the_same_and_a_class_is_exported(machine, course, built):
    uploads = {
        "Zoë 李/Lösung.ipynb": solved_bytes(built),
        "Жанна/решение.ipynb": solved_bytes(built, square_root=f"{HALVED}  # {WORDS}"),
    }
    write_files(machine.folder, {"class.zip": zip_bytes(uploads)})
    machine.statml(
        ["build", "--course", course.folder],
        ["grade", "class.zip", "--out", "results", "--course", course.folder],
        ["export", "results", "--to", "csv", "--track", "long"],
        ["export", "results", "--to", "report", "--track", "long"],
        ["export", "results", "--to", "feedback", "--track", "long"],
    )
    student, _ = audited_student_files(course, lambda _: None)
    assert (machine.folder / "dist/student.zip").read_bytes() == zip_bytes(student)
    assert WORDS in (machine.folder / "dist/handout.html").read_text(encoding="utf-8")
    results = machine.folder / "results"
    scores = {row["student"]: row["score"] for row in read_scores(results)}
    assert scores == {"Zoë 李": "4", "Жанна": "0"}
    assert "Жанна" in (results / "grades.csv").read_text(encoding="utf-8")
    assert WORDS in (results / "report.html").read_text(encoding="utf-8")
    pages = [page.read_text(encoding="utf-8") for page in results.glob("feedback/*.html")]
    assert any(FEEDBACK in page for page in pages)


@pytest.mark.slow
@pytest.mark.parametrize("machine", ["cp1252"], indirect=True)
def test_the_other_commands(machine, course):
    machine.statml(
        ["init", "mine", "--course", course.folder],
        ["new", "p3_trees", "--course", "mine"],
        ["verify", "--course", "mine"],
        ["demo", "--course", "mine", "--students", "2"],
        # It comes last, since JupyterLab may take the place of the process.
        ["lab", "--course", "mine", "--", "--version"],
    )
    results = machine.folder / "statml-demo" / "results"
    copy = {"gradebook.sqlite": (results / "gradebook.sqlite").read_bytes()}
    write_files(machine.folder / "copy", copy)
    machine.run(*STATML, "merge", results, "copy")
    command = [*STATML, "mark", results, "--no-browser"]
    with subprocess.Popen(
        command, env=machine.environment, stdout=subprocess.PIPE, preexec_fn=heed_signals
    ) as server:
        try:
            address = server.stdout.readline().split()[-1].decode()
            with urllib.request.urlopen(f"{address}overview") as reply:
                assert WORDS in json.load(reply)["title"]
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 0
