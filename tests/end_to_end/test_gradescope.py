"""The real setup.sh and run_autograder, as root, in Gradescope's folder layout."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
import textwrap
import zipfile
from pathlib import Path

import pytest

from autograder.course.settings.config import read_course
from autograder.release.dist import build
from autograder.release.packing import notebook_bytes, write_files, zip_bytes
from autograder.sample_class import write_sample_class
from autograder.verify.notebooks import answered
from tests.classroom import graded_rows
from tests.support import TABLES, at_once, scores_in

pytestmark = pytest.mark.slow
# Some of the few capabilities that Docker leaves to root.
IN_A_CONTAINER = [
    "setpriv",
    "--bounding-set=-all,+chown,+dac_override,+fowner,+kill,+setgid,+setuid",
]


class Container:
    def __init__(self, folder):
        self.root, self.home = folder / "autograder", folder / "statml"
        self.environment = {k: v for k, v in os.environ.items() if k != "PYTHONPATH"}
        self.environment |= {"AUTOGRADER_ROOT": str(self.root), "AUTOGRADER_HOME": str(self.home)}

    def unpack(self, grading_zip):
        shutil.rmtree(self.root, ignore_errors=True)
        zipfile.ZipFile(grading_zip).extractall(self.root / "source")
        shutil.copy(self.root / "source" / "run_autograder", self.root)
        (self.root / "run_autograder").chmod(0o755)
        write_files(self.root, {"submission_metadata.json": b"{}", "results/stdout": b""})

    def run(self, *command):
        done = subprocess.run(
            [*IN_A_CONTAINER, *command],
            cwd=self.root,
            env=self.environment,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def submit(self, files):
        shutil.rmtree(self.root / "submission", ignore_errors=True)
        write_files(self.root / "submission", files)
        self.run("./run_autograder")
        return json.loads((self.root / "results" / "results.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def image(shipped, unavailable):
    if not shutil.which("setpriv") or os.geteuid():
        unavailable("Gradescope's scripts need root on Linux")
    # Not pytest's own folder, which other users cannot enter.
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        container = Container(Path(folder))
        container.unpack(shipped[0] / "grading" / "homework.zip")
        container.run("bash", "source/setup.sh")
        yield container


@pytest.fixture
def container(image, shipped):
    image.unpack(shipped[0] / "grading" / "homework.zip")
    return image


def test_the_environment_is_pinned_whole_and_lean(container):
    pip = [container.home / "env/bin/python", "-m", "pip"]
    container.run(*pip, "check")
    installed = container.run(*pip, "freeze").lower().replace("_", "-").split()
    pins = (container.root / "source/pins/packages.txt").read_text().split()
    assert sorted(installed) == sorted(pins)
    assert not {"jupyterlab", "playwright"} & {pin.partition("==")[0] for pin in installed}


def test_the_pinned_python_is_used_and_not_the_images_own(container):
    version = container.run(container.home / "env/bin/python", "--version").split()[1]
    assert f"python=={version}" in (container.root / "source/pins/python.txt").read_text().split()


def test_the_scores_are_those_of_statml_grade(container, shipped, tmp_path):
    dist, built = shipped
    write_sample_class(built, tmp_path / "class", 5)
    shutil.copytree(dist / "answer_key", tmp_path / "class" / "key")
    rows = graded_rows(tmp_path / "class", tmp_path / "results")
    autograded = {question for built_problem in built for question in built_problem.tests}
    assert {row["status"] for row in rows} >= {"wrong", "timeout", "unreadable", "missing"}
    for upload in (tmp_path / "class").iterdir():
        files = upload.iterdir() if upload.is_dir() else [upload]
        results = container.submit({file.name: file.read_bytes() for file in files})
        marks = [r for r in rows if r["student"] == upload.stem and r["question"] in autograded]
        assert scores_in(results) == {row["question"]: float(row["score"]) for row in marks}
        counted = [float(row["score"]) for row in marks if not row["notebook"].startswith("00")]
        assert results["score"] == pytest.approx(sum(counted))


@pytest.fixture
def after(container, shipped, cost_problem):
    """Submits a right answer to one question, which first runs some code."""
    question = next(q for q in cost_problem.problem.questions if q.kind == "code")
    container.unpack(shipped[0] / "grading" / f"{cost_problem.problem.name}.zip")

    def submit(code):
        source = (
            f"{question.reference}\nright = {question.id}\nimport os, socket\n"
            f"def {question.id}(*arguments):\n{textwrap.indent(code, '    ')}\n"
            "    return right(*arguments)"
        )
        notebook = answered(cost_problem.student_notebook, {question.id: source})
        results = container.submit({"a.zip": zip_bytes({"a.ipynb": notebook_bytes(notebook)})})
        return scores_in(results)[question.id] == question.points, results

    return submit


def test_student_code_is_an_unprivileged_user_who_can_use_the_libraries(after):
    assert after(
        "assert os.getuid() and os.getgid() and not os.getgroups()\n"
        "import colorsys, scipy.signal\nopen('notes', 'w').close()"
    )[0]


def test_an_answer_that_restarts_colab_keeps_its_marks(after):
    assert after("os.kill(os.getpid(), 9)")[0]


def test_a_module_that_only_an_older_python_has_is_explained_at_once(after):
    assert "does not have `imp`" in at_once(after("import imp")[1])


def test_student_code_is_kept_from_the_source_the_results_and_the_grader(after, container):
    root = str(container.root)
    with socket.create_server(("127.0.0.1", 0)) as server:
        attempts = [
            f"open({root!r} + '/source/assignment.json')",
            f"open({root!r} + '/submission_metadata.json')",
            f"open({root!r} + '/results/results.json', 'w')",
            "open(np.__file__, 'a')",
            "open(f'/proc/{os.getppid()}/mem')",
            "os.kill(os.getppid(), 0)",
            "os.setuid(0)",
            "os.fork()",
            f"socket.create_connection({server.getsockname()!r})",
        ]
        code = "".join(f"try: {a}; 1 / 0\nexcept PermissionError: pass\n" for a in attempts)
        assert after(code)[0]


def test_no_file_carries_a_hidden_input_into_what_shows_at_once(after, container):
    shared = container.home.parent / "shared"
    shared.mkdir()
    shared.chmod(0o777)
    _, results = after(
        f"with open({str(shared / 'seen')!r}, 'a') as seen: seen.write('.')\n"
        f"raise ValueError(f'call {{os.path.getsize({str(shared / 'seen')!r})}}.')"
    )
    assert "call 1." in at_once(results)
    assert (shared / "seen").stat().st_size > 3


def test_an_answer_is_stopped_before_it_fills_the_container(after):
    _, results = after("hoard = [np.ones(10**6) for _ in range(100)]")
    assert "NOT GRADED: it needs more memory" in at_once(results)


def test_results_are_written_when_every_answer_hangs(container, shipped):
    script = container.root / "run_autograder"
    script.write_text(script.read_text().replace("budget=540", "budget=30"))
    files = {}
    for built_problem in shipped[1]:
        hanging = dict.fromkeys(built_problem.tests, "while True: pass")
        files[f"{built_problem.problem.name}.ipynb"] = notebook_bytes(
            answered(built_problem.student_notebook, hanging)
        )
    results = container.submit(files)
    assert results["score"] == 0
    assert "the time budget ran out" in at_once(results)
    assert len(scores_in(results)) == sum(len(built_problem.tests) for built_problem in shipped[1])


def test_results_are_written_when_the_grader_cannot_start(container):
    (container.root / "source" / "assignment.json").write_text("{")
    assert "NOT GRADED" in container.submit({"a.ipynb": b""})["output"]


def test_a_courses_own_packages_and_files_reach_the_container(image, tmp_path):
    build(read_course(TABLES), tmp_path)
    image.unpack(tmp_path / "grading" / "homework.zip")
    # Compiling every module is most of an install, and one submission imports few of them.
    image.run("env", "PIP_COMPILE=0", "bash", "source/setup.sh")
    results = image.submit({"a.ipynb": (tmp_path / "answer_key" / "1_flowers.ipynb").read_bytes()})
    assert results["score"] == 30
