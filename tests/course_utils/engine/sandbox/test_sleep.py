"""Sleep is charged, and waiting for a core is not, whatever status the system reports."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from types import SimpleNamespace

import psutil
import pytest

from course_utils.engine.runner.session import Session
from course_utils.engine.sandbox.limits import Limits
from course_utils.engine.sandbox.sleep import SleepMeter

NOTHING_PROVIDED = {"figures": {}, "files": {}, "modules": []}
SLEEPS = {
    "one sleep": "time.sleep(1e6)",
    "an event that never comes": "threading.Event().wait()",
    "naps": "while True: time.sleep(0.05)",
    "short waits": "while True: threading.Event().wait(0.01)",
}


@pytest.fixture(params=["as reported", "as on macOS"])
def system(request, monkeypatch):
    """Every process is said to be running. On macOS, every switch also counts as voluntary."""
    monkeypatch.setattr(psutil.Process, "status", lambda process: psutil.STATUS_RUNNING)
    if request.param == "as on macOS":
        switches = psutil.Process.num_ctx_switches
        monkeypatch.setattr(psutil, "LINUX", False)
        monkeypatch.setattr(
            psutil.Process,
            "num_ctx_switches",
            lambda process: SimpleNamespace(voluntary=sum(switches(process)), involuntary=0),
        )


def session_of(line, launcher, timeout):
    source = f"import threading, time\n{line}"
    return closing(Session({0: source}, NOTHING_PROVIDED, launcher, Limits(timeout)))


def test_endless_sleep_is_a_timeout(system, confined):
    def last_failure(line):
        # Sleep that is not charged ends in a GraderFault, for a machine that seems too busy.
        with session_of(line, confined, timeout=0.4) as session:
            return [session.run(statement).failure for statement in session.statements()][-1]

    with ThreadPoolExecutor(len(SLEEPS)) as pool:
        for name, failure in zip(SLEEPS, pool.map(last_failure, SLEEPS.values()), strict=True):
            assert failure.status == "timeout", name
            assert "ran for more than 0.4 s" in failure.text, name


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it pins processes to a core")
def test_a_child_that_waits_for_a_core_is_charged_only_for_its_work(system, confined):
    core = {min(os.sched_getaffinity(0))}
    work = "while time.process_time() < start + 0.4: pass"
    with session_of(f"start = time.process_time()\n{work}", confined, 1) as session:
        *first, last = session.statements()
        for statement in first:
            session.run(statement)
        with ExitStack() as stack:
            os.sched_setaffinity(session._channel._child.pid, core)
            for _ in range(5):
                command = ["sh", "-c", "while :; do :; done"]
                rival = stack.enter_context(subprocess.Popen(command, start_new_session=True))
                stack.callback(rival.kill)
                os.sched_setaffinity(rival.pid, core)
            assert session.run(last).failure is None
        assert session.clock.waited > 1 > session.clock.step_seconds


class Counted:
    """A process with one thread, whose counts a test sets."""

    cpu = rss = read_count = read_bytes = voluntary = involuntary = system = 0
    user = property(lambda self: self.cpu)
    cpu_times = io_counters = memory_info = num_ctx_switches = lambda self: self

    def num_threads(self):
        return 1


@pytest.mark.parametrize(
    ("is_linux", "counts", "requests", "is_charged"),
    [
        pytest.param(True, {}, 0, True, id="never ran"),
        pytest.param(True, {"cpu": 0.05, "voluntary": 10}, 0, True, id="work between naps"),
        pytest.param(True, {"involuntary": 1}, 0, False, id="one turn, too short to measure"),
        pytest.param(False, {"cpu": 0.01, "voluntary": 1}, 0, False, id="one turn on macOS"),
        pytest.param(True, {"voluntary": 30}, 30, False, id="slow to be woken for each request"),
        pytest.param(True, {"voluntary": 10, "rss": 4096}, 0, True, id="naps that fill a list"),
        pytest.param(True, {"voluntary": 200, "read_bytes": 4096}, 0, False, id="swapping"),
        pytest.param(False, {"voluntary": 200, "rss": 4096}, 0, False, id="swapping on macOS"),
    ],
)
def test_which_periods_are_charged(monkeypatch, is_linux, counts, requests, is_charged):
    monkeypatch.setattr(psutil, "LINUX", is_linux)
    meter = SleepMeter(process := Counted(), time_limit=10)
    vars(process).update(counts)
    meter.waited, meter.requests = 1, requests
    assert meter.seconds_slept() == (1 - process.cpu if is_charged else 0)
