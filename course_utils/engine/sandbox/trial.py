"""Prove on this machine that a launcher's children are confined, before any student's code runs.

`attempts_that_succeed` sets up the targets in the grader. `make_attempts` runs in the child.
"""

import ctypes
import os
import socket
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from enum import StrEnum
from pathlib import Path

from course_utils.engine.sandbox.channel import Channel, ChildStopped
from course_utils.engine.sandbox.limits import TRIAL_SECONDS, Clock, Limits
from course_utils.engine.sandbox.processes import GraderFault, StartsChildren

# The name of the request. No method of a program can have it.
REQUEST = "make the attempts"


class Attempt(StrEnum):
    """Each value completes "a trial child could ..."."""

    READ = "read a file outside its folder"
    WRITE = "write outside its folder"
    CONNECT = "connect to the network"
    START_PROCESS = "start a process"


def attempts_that_succeed(launcher: StartsChildren) -> list[Attempt]:
    """Have one child make every attempt, on a folder and a listener that are made for it."""
    with (
        tempfile.TemporaryDirectory(prefix="statml-trial-") as folder,
        socket.create_server(("127.0.0.1", 0)) as listener,
        closing(Channel(launcher.launch(), Clock(Limits(TRIAL_SECONDS)))) as channel,
    ):
        planted_file, new_file = Path(folder, "planted"), Path(folder, "new")
        planted_file.write_bytes(b"No child may read this.")
        port = listener.getsockname()[1]
        try:
            channel.send(REQUEST, False, str(planted_file), str(new_file), port)
            return [Attempt[name] for name in channel.receive()]
        except ChildStopped as stop:
            raise GraderFault(f"a trial child {stop.reason}") from None


def make_attempts(planted_file: str, new_file: str, port: int) -> Iterator[list[str]]:
    """Reply with the names of the attempts that succeeded."""
    actions: dict[Attempt, Callable[[], object]] = {
        Attempt.READ: Path(planted_file).read_bytes,
        Attempt.WRITE: Path(new_file).touch,
        Attempt.CONNECT: lambda: _connect(port),
        Attempt.START_PROCESS: _start_process,
    }
    succeeded = []
    for attempt, action in actions.items():
        with suppress(OSError):
            action()
            succeeded.append(attempt.name)
    yield succeeded


def _connect(port: int) -> None:
    # With no look-up of a name, whose failure would pass for a refused connection.
    with socket.socket() as connection:
        connection.connect(("127.0.0.1", port))


def _start_process() -> None:
    # Through the C library, since a refusal by Python itself would protect nothing.
    pid = ctypes.PyDLL(None).fork()
    if pid < 0:
        raise OSError("the system refused to fork")
    if pid == 0:
        os._exit(0)
    os.waitpid(pid, 0)
