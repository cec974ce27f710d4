"""Where student code cannot be confined, `grade` runs none and changes nothing, unless asked."""

import errno
import subprocess
import sys
from types import SimpleNamespace

import pytest

from autograder.cli import main
from autograder.course.settings.config import read_course
from autograder.release.packing import write_files
from autograder.release.student_folder import student_files
from course_utils.engine.runner.child import PROGRAM
from course_utils.engine.sandbox.launchers import UnconfinedLauncher
from tests.classroom import ROSTER, command, stops
from tests.support import TOY, read_scores, solved_bytes, statml

REFUSAL = "student code cannot be confined on this machine"
NO_WAY = UnconfinedLauncher(PROGRAM)


@pytest.fixture(autouse=True)
def without_the_tests_own_defaults(monkeypatch):
    monkeypatch.delitem(main.context_settings, "default_map", raising=False)


@pytest.fixture(autouse=True)
def never_unconfined_unasked(monkeypatch):
    monkeypatch.setattr("tests.support.IS_WINDOWS", False)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def telltale(toy, tmp_path):
    """A notebook, and the file that it leaves if it runs unconfined."""
    trace = tmp_path / "trace"
    answer = f"open({str(trace)!r}, 'w').close()\ndef square_root(y):\n    return y ** 0.5"
    return solved_bytes(toy[1], square_root=answer), trace


def test_the_stop_leaves_graded_results_as_they_were(laptop, telltale):
    (notebook, trace), before = telltale, contents(laptop.results)
    laptop.launcher = NO_WAY
    files = {"liada_11_9_b.ipynb": notebook, "yued_15_8_b.ipynb": notebook}
    roster = ROSTER.replace("A,short", "B,long")
    assert stops(laptop.try_grading(files, "--forget-absent", roster=roster), REFUSAL)
    assert not trace.exists()
    assert contents(laptop.results) == before
    assert laptop.run("export", "--to", "report").exit_code == 0


@pytest.mark.parametrize("has_folder", [False, True])
def test_the_stop_leaves_no_new_gradebook(ta, telltale, has_folder):
    ta.launcher = NO_WAY
    if has_folder:
        ta.results.mkdir(parents=True)
    assert stops(ta.try_grading({"ada/b.ipynb": telltale[0]}), REFUSAL)
    assert ta.results.exists() == has_folder
    assert contents(ta.results) == {}


def test_a_run_with_nothing_to_run_starts_no_sandbox(laptop, monkeypatch):
    monkeypatch.setattr("autograder.grading.pipeline.warming_up", None)
    run = command("grade", laptop.folder / "class", "--out", laptop.results, "--course", TOY)
    assert "Notebooks run: 0" in run.output


@pytest.mark.parametrize(
    ("system", "remedy"),
    [
        ("win32", '"On Windows" in docs/tas.md'),
        ("darwin", "Linux virtual machine"),
        ("linux", "`landlock` in the kernel's `lsm=` list"),
        ("freebsd14", "Linux virtual machine"),
    ],
)
def test_the_stop_gives_the_risk_then_the_remedy_then_the_option(
    ta, telltale, monkeypatch, system, remedy
):
    monkeypatch.setattr("autograder.cli.confinement.sys", SimpleNamespace(platform=system))
    ta.launcher = NO_WAY
    said = ta.try_grading({"ada/b.ipynb": telltale[0]}).output
    assert said.index("read the solutions") < said.index(remedy) < said.index("--unconfined")
    assert said.rstrip().endswith("--unconfined.")


@pytest.fixture
def refuse_both(unavailable):
    """Run in a new process, it imitates a kernel with neither user namespaces nor Landlock."""
    if sys.platform != "linux":
        unavailable("imitating a kernel needs Linux")
    from course_utils.engine.sandbox import bpf, linux

    def refuse():
        calls = ("unshare", "landlock_create_ruleset")
        refusals = [bpf.when_called(call, bpf.fail_with(errno.ENOSYS)) for call in calls]
        linux.drop_capabilities()
        bpf.install([*refusals[0], *refusals[1], *bpf.ALLOW])

    return refuse


@pytest.fixture
def with_neither_way(tmp_path, refuse_both):
    return lambda *words: statml(*words, "--course", TOY, cwd=tmp_path, preexec_fn=refuse_both)


@pytest.mark.slow
def test_on_a_kernel_with_neither_way_grade_stops_unless_asked(
    with_neither_way, telltale, tmp_path
):
    notebook, trace = telltale
    (tmp_path / "ada.ipynb").write_bytes(notebook)
    run = with_neither_way("grade", "ada.ipynb", "--out", "results")
    assert run.returncode == 1
    assert REFUSAL in run.stderr
    assert "landlock_create_ruleset" in run.stderr
    assert not trace.exists()
    assert not (tmp_path / "results").exists()

    run = with_neither_way("grade", "ada.ipynb", "--out", "results", "--unconfined")
    assert "NOT confined" in run.stdout
    assert trace.exists()
    assert read_scores(tmp_path / "results")[-1]["status"] == "correct"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["demo", "--students", "2"], "`statml grade` would stop"),
        (["verify", "--only", "2_signs"], "Every check behaves as declared"),
    ],
)
def test_commands_that_run_only_the_courses_code_go_on(with_neither_way, words, said):
    run = with_neither_way(*words)
    assert run.returncode == 0, run.stderr
    assert said in run.stdout


@pytest.mark.slow
def test_a_students_hand_in_goes_on(refuse_both, toy, tmp_path):
    wrong = solved_bytes(toy[0], centre="def centre(x):\n    return lowest(x)")
    write_files(tmp_path, student_files(read_course(TOY), toy) | {"1_spread.ipynb": wrong})
    words = [sys.executable, "-m", "course_utils"]
    run = subprocess.run(
        words, cwd=tmp_path, capture_output=True, text=True, preexec_fn=refuse_both
    )
    assert "'lowest' is not defined" in run.stdout
    assert (tmp_path / "hand_in.zip").is_file()
