"""Put off the signals that stop a run, while a process is being started."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

ALL = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@contextmanager
def held_back() -> Iterator[None]:
    """A process started meanwhile inherits this, and calls `let_through` once it is ready."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [])
    try:
        signal.pthread_sigmask(signal.SIG_BLOCK, ALL)
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def let_through() -> None:
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, ALL)


def is_held_back(number: int) -> bool:
    """Python runs the handler even so, if a library's thread took the signal."""
    return sys.platform != "win32" and number in signal.pthread_sigmask(signal.SIG_BLOCK, [])
