"""Make student code behave the same, confined or not, on every system. None of this protects."""

import errno
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from multiprocessing.context import BaseContext
from pathlib import Path
from typing import Any

_Kill = Callable[[int, int], None]
_EVENTS_THAT_START_A_PROCESS = (
    "os.fork",
    "os.forkpty",
    "os.system",
    "os.posix_spawn",
    "subprocess.Popen",
    # How multiprocessing starts one when it does not fork.
    "_posixsubprocess.fork_exec",
    "_winapi.CreateProcess",
)


def allow_thread_pools() -> None:
    """Keep a thread pool from starting a helper process, as it does on macOS and in Python 3.14."""
    if sys.platform != "win32":
        multiprocessing.set_start_method("fork")
    # Locks between processes are files in a shared folder. With one process, a thread's will do.
    for name in ("Lock", "RLock"):
        setattr(BaseContext, name, staticmethod(getattr(threading, name)))


def ignore_modes_and_times_in(folder: Path) -> None:
    """Let `shutil.copy` work in the scratch folder, where seccomp refuses chmod and utime."""

    def is_inside(path: Any) -> bool:
        is_descriptor = isinstance(path, int)
        return not is_descriptor and Path(os.fsdecode(path)).resolve().is_relative_to(folder)

    def skipping_scratch(change: Callable[..., None]) -> Callable[..., None]:
        def change_or_skip(path: Any, *arguments: Any, **options: Any) -> None:
            if not is_inside(path):
                change(path, *arguments, **options)

        return change_or_skip

    vars(os).update(chmod=skipping_scratch(os.chmod), utime=skipping_scratch(os.utime))


def refuse_new_processes() -> None:
    """Give unconfined code the error that confined code gets when it starts a process."""

    def refuse(event: str, _arguments: object) -> None:
        if event in _EVENTS_THAT_START_A_PROCESS:
            raise PermissionError(errno.EPERM, "Operation not permitted")

    sys.addaudithook(refuse)


def ignore_unhandled_signals() -> None:
    """Ignore a signal that this process sends itself, unless it has a handler for it.

    The kernel does this for a confined child, which is process 1 of its namespace. It keeps
    Colab's way to restart, `os.kill(os.getpid(), 9)`, from looking like a kill from outside.
    """
    raise_signal = signal.raise_signal

    def raise_if_handled(number: int) -> None:
        if number in signal.valid_signals() and callable(signal.getsignal(number)):
            raise_signal(number)

    def sparing_this_process(kill: _Kill) -> _Kill:
        def kill_or_raise(target: int, number: int) -> None:
            # The child is the leader of its own process group.
            if abs(target) in (0, os.getpid()):
                raise_if_handled(number)
            else:
                kill(target, number)

        return kill_or_raise

    vars(signal).update(raise_signal=raise_if_handled)
    for name in vars(os).keys() & {"kill", "killpg"}:
        setattr(os, name, sparing_this_process(getattr(os, name)))
