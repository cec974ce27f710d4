"""The project works away from its checkout."""

import json
import re
import shlex
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import nbformat
import pytest

from autograder.course.problem.source_files import source_files
from autograder.release.packing import write_files
from course_utils.notebook_file.markers import answer_cell_id
from tests.fetching import from_conda_forge, new_environment, run, uv
from tests.support import ROOT, read_scores, solved_bytes

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def packaged(tmp_path_factory):
    """A copy of the repository, and its wheel."""
    folder = tmp_path_factory.mktemp("packaged")
    source = folder / "source"
    for name in run("git", "ls-files", cwd=ROOT).splitlines():
        write_files(source, {name: (ROOT / name).read_bytes()})
    run("git", "init", cwd=source)
    run("git", "add", ".", cwd=source)
    run("git", "-c", "user.name=a", "-c", "user.email=a@b.test", "commit", "-m", "Copy", cwd=source)
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, cwd=source)
    return source, next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def installed(packaged, tmp_path_factory):
    """The copy of the repository, and the scripts of a new environment that has its wheel."""
    source, wheel = packaged
    folder = tmp_path_factory.mktemp("installed")
    return source, new_environment(folder / "env", "--only-binary", ":all:", wheel, cwd=folder)


def as_the_start_page_says(folder, python, *command):
    """Runs a command in the environment that a student's `uv run` makes for JupyterLab."""
    page = (folder / "README.md").read_text(encoding="utf-8")
    options = shlex.split(re.search(r"^uv (run .*) jupyter lab ", page, re.M)[1])
    options[options.index("--python") + 1] = python
    return uv(*options, *command, cwd=folder)


def assert_serves_marking_page(statml, results):
    command = [statml, "mark", results, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split()[-1]
            query = "question?notebook=01_cost_sensitive_loss&question=bayes_rule_proof"
            with build_opener(ProxyHandler({})).open(address + query) as reply:
                assert len(json.load(reply)["rows"]) == 1
        finally:
            server.terminate()


def test_a_homework_goes_round_on_the_newest_python(packaged, tmp_path, confined):
    """No version is named here, so that each new Python is met in CI first."""
    python = from_conda_forge("python", tmp_path / "py") / "python"
    print(run(python, "--version", cwd=tmp_path))
    uv("venv", "--python", python, "env", cwd=tmp_path)
    uv("pip", "install", "--python", "env", "--only-binary", ":all:", packaged[1], cwd=tmp_path)
    statml = tmp_path / "env/bin/statml"
    run(statml, "init", "mine", cwd=tmp_path)
    run(statml, "build", "--course", "mine", "--only", "01", cwd=tmp_path)

    # The student answers everything but one function.
    folder, name = tmp_path / "dist/student", "01_cost_sensitive_loss.ipynb"
    given = {cell.id: cell.source for cell in nbformat.read(folder / name, 4).cells}
    untouched = answer_cell_id("empirical_risk")
    work = nbformat.read(tmp_path / "dist/answer_key" / name, 4)
    next(cell for cell in work.cells if cell.id == untouched).source = given[untouched]
    nbformat.write(work, folder / name)
    as_the_start_page_says(folder, python, "jupyter", "execute", "--inplace", name)
    checked = (folder / name).read_text(encoding="utf-8")
    assert "empirical_risk: waiting" in checked
    assert "public tests passed" in checked
    assert ": not yet" not in checked
    report = as_the_start_page_says(folder, python, "python", "-m", "course_utils")
    assert "unanswered: empirical_risk (code)" in report

    results = tmp_path / "results"
    download = folder / "hand_in.zip"
    said = run(statml, "grade", download, "--out", results, "--course", "mine", cwd=tmp_path)
    assert "NOT confined" not in said
    rows = [row for row in read_scores(results) if row["notebook"].startswith("01")]
    statuses = {row["question"]: row["status"] for row in rows}
    assert statuses.pop("empirical_risk") == "blank"
    assert set(statuses.values()) == {"correct", "unmarked"}
    assert_serves_marking_page(statml, results)
    for target in ("csv", "feedback"):
        run(statml, "export", results, "--to", target, "--allow-unfinished", cwd=tmp_path)
    assert "unfinished" in (results / "grades.csv").read_text(encoding="utf-8")
    (page,) = (results / "feedback").glob("*.html")
    assert "<math" in page.read_text(encoding="utf-8")


def test_an_instructor_makes_the_installed_course_their_own(installed, tmp_path):
    statml = installed[1] / "statml"
    refused = subprocess.run([statml, "new", "trees"], cwd=tmp_path, capture_output=True, text=True)
    assert "statml init DIR" in refused.stderr
    run(statml, "init", "mine", cwd=tmp_path)
    run(statml, "new", "p08_trees", "--course", "mine", cwd=tmp_path)
    run(statml, "verify", "--course", "mine", "--only", "08", cwd=tmp_path)
    # Problem 6 has a module of its own, which its copy must find.
    run(statml, "build", "--course", "mine", "--only", "06", "--only", "08", cwd=tmp_path)
    key = "dist/answer_key/08_trees.ipynb"
    run(statml, "grade", key, "--out", "results", "--course", "mine", cwd=tmp_path)
    rows = [row for row in read_scores(tmp_path / "results") if row["notebook"] == "08_trees"]
    assert [row["status"] for row in rows] == ["correct"] * 3 + ["unmarked"]


def test_a_git_url_installs_the_same_files_as_the_wheel(installed, tmp_path):
    source, scripts = installed
    url = f"git+{source.as_uri()}"
    run(scripts / "pip", "install", "--no-compile", "--no-deps", "--target=git", url, cwd=tmp_path)
    (from_wheel,) = scripts.parent.glob("lib/python*/site-packages")
    for package in ("autograder", "course_utils", "solutions"):
        assert contents(tmp_path / "git" / package) == contents(from_wheel / package) != {}
    assert (tmp_path / "git/bin/statml").is_file()


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in source_files(folder)}


def test_the_demo_runs_from_a_wheel(installed, tmp_path, toy, confined):
    scripts = installed[1]
    assert "NOT confined" not in run(scripts / "statml", "demo", cwd=tmp_path)
    statuses = {row["status"] for row in read_scores(tmp_path / "statml-demo" / "results")}
    assert statuses >= {"correct", "wrong", "timeout", "unreadable"}

    # Here the shipped course lies among the libraries, which student code can otherwise read.
    peek = "def {}(x):\n    open(np.__path__[0] + '/../{}').read()\n    return {}"
    answers = {
        "centre": peek.format("centre", "solutions/course.toml", "x - x.mean()"),
        "spread": peek.format("spread", "course_utils/plots.py", "min(x), max(x)"),
    }
    write_files(tmp_path, {"peek.ipynb": solved_bytes(toy[0], **answers)})
    course = toy[0].problem.folder.parent
    run(
        scripts / "statml", "grade", "peek.ipynb", "--out", "peek", "--course", course, cwd=tmp_path
    )
    assert [row["status"] for row in read_scores(tmp_path / "peek")[:2]] == ["error", "correct"]
