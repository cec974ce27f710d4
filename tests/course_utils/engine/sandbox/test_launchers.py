"""The unconfined launcher, with a fresh Python for each child."""

import os
import shlex
import signal
import sys
from contextlib import closing

import psutil
import pytest

from course_utils.engine.runner.child import PROGRAM
from course_utils.engine.runner.session import Session
from course_utils.engine.sandbox.channel import Channel, KilledFromOutside
from course_utils.engine.sandbox.launchers import UnconfinedLauncher
from course_utils.engine.sandbox.limits import Clock, Limits
from tests.support import not_on_windows

FRESH = UnconfinedLauncher(PROGRAM)


@not_on_windows
def test_the_child_is_found_behind_a_python_that_only_starts_it(tmp_path, monkeypatch):
    real, starter = sys.executable, tmp_path / "python"
    # As a virtual environment's python.exe does on Windows.
    starter.write_text(f'#!/bin/sh\n{shlex.quote(real)} "$@"\nexit $?\n')
    starter.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(starter))
    child = FRESH.launch()
    try:
        assert psutil.Process(child.pid).cmdline()[0] == real
    finally:
        child.connection.close()
        child.end()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("while True: pass", "timeout", "ran for more than 0.2 s"),
        ("__import__('os')._exit(3)", "error", "exit code 3"),
        ("__import__('ctypes').string_at(0)", "error", "crashed Python"),
        ("bytes(2**31)", "error", "MB of memory"),
    ],
)
def test_how_a_child_ended_is_reported(line, status, words):
    seconds = 0.2 if status == "timeout" else 10
    with closing(
        Session({0: line}, {"figures": {}, "files": {}, "modules": []}, FRESH, Limits(seconds))
    ) as session:
        failure = session.run(*session.statements()).failure
    assert failure.status == status
    assert words in failure.text


@pytest.mark.slow
def test_a_kill_from_outside_is_told_from_a_crash():
    child = FRESH.launch()
    channel = Channel(child, Clock(Limits()))
    os.kill(child.pid, signal.SIGKILL)
    with pytest.raises(KilledFromOutside):
        channel.receive()
