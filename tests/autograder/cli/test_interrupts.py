"""A stopped command ends its processes, removes its temporary files and stores no loss.

That a stopped run resumes is tested in test_grade.py.
"""

import contextlib
import json
import os
import signal
import sqlite3
import subprocess
import tempfile
import textwrap

import psutil
import pytest

from autograder.cli.interrupts import hard_stop, on_stop_signal, stop_postponed
from autograder.release.packing import write_files
from tests.support import RIGHT, STATML, TOY, heed_signals, is_alive, solved_bytes, wait_until

if os.name == "nt":
    pytest.skip("these tests send the signals of Unix", allow_module_level=True)

STOPS = {
    "Ctrl-C": (os.killpg, signal.SIGINT),
    "kill": (os.kill, signal.SIGTERM),
    "closed terminal": (os.killpg, signal.SIGHUP),
    "kill -9": (os.kill, signal.SIGKILL),
    "kill -9 of the group": (os.killpg, signal.SIGKILL),
}
HOLDS_THE_GIL = "open('busy', 'w').close() or sum(range(10**15))"
GRADE = ("grade", "class", "--out", "results", "--timeout", "3600")
# Otter is called with the solutions in a temporary folder.
STALL_IN_OTTER = """
    import otter.assign, tempfile, time
    def stall(*arguments, **options):
        tempfile.mkstemp(".stalled")
        time.sleep(3600)
    otter.assign.main = stall
"""


class Run:
    def __init__(self, folder):
        self.folder, self.temporary = folder, folder / "temporary"
        self.temporary.mkdir()
        self.family = set()

    def start(self, *arguments, before=""):
        """Start a statml command. `before` is Python code to run first, in its process."""
        script = f"{textwrap.dedent(before)}\n{STATML[-1]}"
        with (self.folder / "errors").open("w") as errors:
            self.process = subprocess.Popen(
                [*STATML[:-1], script, *arguments, "--course", TOY],
                cwd=self.folder,
                env=os.environ | {"TMPDIR": str(self.temporary)},
                stderr=errors,
                start_new_session=True,
                preexec_fn=heed_signals,
            )
        self.main = psutil.Process(self.process.pid)
        self.family.add(self.main)

    def await_files(self, pattern, count=1):
        wait_until(lambda: len(list(self.temporary.glob(pattern))) >= count)

    def stop(self, how):
        self.family.update(self.main.children(recursive=True))
        send, number = STOPS[how]
        send(self.process.pid, number)
        self.assert_ends_cleanly(killed=number == signal.SIGKILL)

    def assert_ends_cleanly(self, killed=False):
        assert self.process.wait(180) != 0
        wait_until(lambda: not any(map(is_alive, self.family)))
        wait_until(lambda: not list(self.temporary.iterdir()))
        if not killed:
            assert (self.folder / "errors").read_text().strip() == "Aborted!"

    def saved(self):
        with contextlib.closing(sqlite3.connect(self.folder / "results/gradebook.sqlite")) as book:
            return [name for (name,) in book.execute("SELECT DISTINCT notebook FROM marks")]


@pytest.fixture
def run(tmp_path, toy):
    endless = solved_bytes(toy[0], centre=f"{HOLDS_THE_GIL}\n{RIGHT['centre']}")
    write_files(tmp_path / "class", {"ada/a.ipynb": endless})
    run = Run(tmp_path)
    yield run
    for process in run.family:
        with contextlib.suppress(psutil.NoSuchProcess):
            for member in [*process.children(recursive=True), process]:
                member.kill()


@pytest.mark.slow
@pytest.mark.parametrize("how", STOPS)
def test_unconfined_code_that_holds_the_gil_ends_with_the_run(run, how):
    run.start(*GRADE, "--unconfined")
    run.await_files("**/busy")
    run.stop(how)
    assert "1_spread" not in run.saved()


@pytest.mark.slow
@pytest.mark.parametrize("how", ["kill", "closed terminal"])
def test_a_confined_run_ends_cleanly(run, confined, how):
    run.start(*GRADE)
    wait_until(lambda: any(child.num_threads() > 1 for child in run.main.children()))
    run.stop(how)
    assert "1_spread" not in run.saved()


@pytest.mark.slow
@pytest.mark.parametrize("how", ["Ctrl-C", "kill", "closed terminal", "kill -9"])
def test_the_processes_that_build_tests_end_with_the_run(run, monkeypatch, how):
    monkeypatch.setenv("STATML_CACHE", str(run.folder / "cache"))
    run.start(*GRADE, "--unconfined", "--jobs", "2", before=STALL_IN_OTTER)
    run.await_files("**/*.stalled", count=2)
    run.stop(how)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "how"),
    [("build", "kill -9"), ("verify", "kill"), ("demo", "closed terminal"), ("lab", "Ctrl-C")],
)
def test_no_command_leaves_solutions_in_a_temporary_folder(run, command, how):
    run.start(command, before=STALL_IN_OTTER)
    run.await_files("**/*.stalled")
    run.stop(how)


@pytest.mark.slow
def test_a_build_stopped_while_kernels_run_ends_them_and_writes_nothing(run):
    run.start("build", "--only", "1_spread")
    wait_until(lambda: any(child.num_threads() > 1 for child in run.main.children()))
    run.stop("Ctrl-C")
    assert not (run.folder / "dist").exists()


@pytest.mark.slow
def test_a_build_stopped_while_it_writes_finishes_writing(run):
    interrupt_a_write = """
        import signal, sys
        def hook(event, arguments):
            if event == "open" and str(arguments[0]).endswith("student.zip"):
                signal.raise_signal(signal.SIGINT)
        sys.addaudithook(hook)
    """
    run.start("build", "--only", "2_signs", before=interrupt_a_write)
    run.assert_ends_cleanly()
    dist = run.folder / "dist"
    listed = json.loads((dist / ".built.json").read_bytes())
    assert {"student.zip", "grading/homework.zip"} < listed.keys()
    assert all((dist / name).is_file() for name in listed)


def test_a_library_cannot_swallow_a_hard_stop(run):
    swallow = """
        import contextlib, signal, sys
        from autograder.cli.interrupts import hard_stop
        with hard_stop(), contextlib.suppress(BaseException):
            signal.raise_signal(signal.SIGINT)
        sys.exit(0)
    """
    run.start(before=swallow)
    run.assert_ends_cleanly()


def test_a_grader_that_dies_while_it_launches_leaves_no_folder(run):
    die_at_the_next_start = """
        import os, sys
        from course_utils.engine.runner.child import PROGRAM
        from course_utils.engine.sandbox.launchers import UnconfinedLauncher
        def hook(event, arguments):
            if event == "subprocess.Popen" and os.listdir(os.environ["TMPDIR"]):
                os._exit(7)
        sys.addaudithook(hook)
        UnconfinedLauncher(PROGRAM).launch()
    """
    run.start(before=die_at_the_next_start)
    assert run.process.wait(180) == 7
    wait_until(lambda: not list(run.temporary.iterdir()))


def test_ctrl_c_while_the_commands_are_imported(run):
    interrupt_an_import = """
        import signal, sys
        def hook(event, arguments):
            if event == "import" and arguments[0] == "rich.console":
                signal.raise_signal(signal.SIGINT)
        sys.addaudithook(hook)
    """
    run.start(*GRADE, before=interrupt_an_import)
    run.assert_ends_cleanly()


def test_a_postponed_stop_comes_after_the_block():
    events = []
    with on_stop_signal(lambda *_: events.append("stopped")), stop_postponed():
        signal.raise_signal(signal.SIGTERM)
        events.append("written")
    assert events == ["written", "stopped"]


def test_a_command_that_finishes_removes_its_temporary_files():
    before = (tempfile.gettempdir(), os.environ.get("TMPDIR"))
    with hard_stop():
        folder = tempfile.mkdtemp()
    assert not os.path.lexists(folder)
    assert (tempfile.gettempdir(), os.environ.get("TMPDIR")) == before


def test_a_run_under_nohup_outlives_its_terminal():
    before = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        with hard_stop():
            assert signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    finally:
        signal.signal(signal.SIGHUP, before)
