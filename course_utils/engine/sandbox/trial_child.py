"""What a child tries to do in the trial, and must be refused."""

import ctypes
import os
import socket
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

# The name of the request. No method of a program can have it.
REQUEST = "make the attempts"


class Attempt(StrEnum):
    """Each value completes "a trial child could ..."."""

    READ = "read a file outside its folder"
    WRITE = "write outside its folder"
    CONNECT = "connect to the network"
    START_PROCESS = "start a process"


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
