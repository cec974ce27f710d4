"""What Linux can tell of macOS and Windows: that wheels exist, and that their workflow is valid."""

import re
import shlex

import pytest

from autograder.course.settings.config import read_course
from autograder.release.packing import write_files
from autograder.release.student_folder import student_files
from tests.fetching import from_conda_forge, run, uv
from tests.support import ROOT, TOY

pytestmark = pytest.mark.slow
WORKFLOW = ".github/workflows/tests.yml"
SYSTEMS = {
    "x86_64-apple-darwin": ("3.11", "3.15"),
    "aarch64-apple-darwin": ("3.11", "3.15"),
    "x86_64-pc-windows-msvc": ("3.11", "3.15"),
    # PyYAML has no wheel for 3.11 there.
    "aarch64-pc-windows-msvc": ("3.12", "3.15"),
}
OPTIONS_ON_WHEELS = ("--no-build", "--only-binary", ":all:")


def options_of(program, page):
    """The options that choose wheels, in the one command on a page that runs this program."""
    (command,) = re.findall(rf"{program} .*", page)
    return [word for word in shlex.split(command) if word in OPTIONS_ON_WHEELS]


def assert_needs_no_compiler(requirements, options, system, folder):
    for python in SYSTEMS[system]:
        target = ("--python-platform", system, "--python-version", python)
        command = ("pip", "compile", "--emit-build-options", *requirements, *options, *target)
        chosen = uv(*command, cwd=folder)
        assert "\n--only-binary :all:\n" in chosen
        assert "\njupyterlab==" in chosen


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_readmes_command_needs_no_compiler(system, tmp_path):
    options = options_of("pip install", (ROOT / "README.md").read_text(encoding="utf-8"))
    assert_needs_no_compiler([ROOT / "pyproject.toml"], options, system, tmp_path)


@pytest.mark.parametrize(
    ("file", "system"),
    [
        ("Makefile", "x86_64-apple-darwin"),
        ("Makefile", "aarch64-apple-darwin"),
        (WORKFLOW, "x86_64-pc-windows-msvc"),
    ],
)
def test_the_tests_own_packages_need_no_compiler(file, system, tmp_path):
    options = options_of("pip install", (ROOT / file).read_text(encoding="utf-8"))
    assert_needs_no_compiler([ROOT / "pyproject.toml", "--extra", "dev"], options, system, tmp_path)


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_students_commands_need_no_compiler(system, toy, tmp_path):
    files = student_files(read_course(TOY), toy)
    start_page = files["README.md"].decode()
    lines = files["requirements.txt"].splitlines()
    # pip heeds the options in a requirements file, and `uv run` does not.
    heeded = {"pip install": lines, "uv run": [line for line in lines if not line.startswith(b"-")]}
    for program, requirements in heeded.items():
        options = options_of(program, start_page)
        write_files(tmp_path, {"requirements.txt": b"\n".join(requirements)})
        assert_needs_no_compiler(["requirements.txt"], options, system, tmp_path)


def test_the_workflow_passes_actionlint(tmp_path):
    actionlint = from_conda_forge("actionlint", tmp_path / "actionlint") / "actionlint"
    run(actionlint, WORKFLOW, cwd=ROOT)
