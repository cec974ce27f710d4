"""Stop a command on Ctrl-C, `kill` or a closed terminal."""

import os
import shutil
import signal
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from types import FrameType

import psutil

from course_utils.engine.sandbox.watcher import WatchedFolder

_STOP_SIGNALS = [stop for stop in signal.Signals if stop.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@contextmanager
def on_stop_signal(handler: Callable[[int, FrameType | None], object]) -> Iterator[None]:
    """Handle the three signals during the block. One that is ignored, as under nohup, stays so."""
    with ExitStack() as restore:
        for number in _STOP_SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN:
                earlier_handler = signal.signal(number, handler)
                restore.callback(signal.signal, number, earlier_handler)
        yield


@contextmanager
def hard_stop() -> Iterator[None]:
    """Make a stop signal kill every child process, remove the temporary files and exit at once.

    This is for commands that start processes or put solutions in temporary folders. It raises no
    KeyboardInterrupt, which a library could swallow, so no `finally` clause runs: what the block
    saves must survive an exit at any moment. Do not nest these blocks.
    """
    owner, temporary = os.getpid(), WatchedFolder()

    def stop(_number: int, _frame: FrameType | None) -> None:
        try:
            # A fork inherits this handler, and leaves the cleaning to its parent.
            if os.getpid() == owner:
                for child in psutil.Process().children():
                    if child.pid != temporary.watcher.pid:
                        _kill_tree(child)
                # The watcher removes whatever another thread writes after this.
                shutil.rmtree(temporary.path, ignore_errors=True)
                os.write(2, b"\nAborted!\n")
        finally:
            os._exit(1)

    with on_stop_signal(stop), _temporary_files_in(temporary.path):
        try:
            yield
        finally:
            temporary.close()


@contextmanager
def stop_postponed() -> Iterator[None]:
    """Finish the block before any stop, so that a short write is not left half done."""
    received: list[int] = []
    with on_stop_signal(lambda number, _frame: received.append(number)):
        yield
    if received:
        signal.raise_signal(received[0])


def _kill_tree(process: psutil.Process) -> None:
    with suppress(psutil.Error):
        process.suspend()  # So that it starts no more children, and reports no child's death.
        for child in process.children():
            _kill_tree(child)
        process.kill()


@contextmanager
def _temporary_files_in(folder: str) -> Iterator[None]:
    """Make this process, and those that it starts, put their temporary files in `folder`."""
    default, variable = tempfile.tempdir, os.environ.get("TMPDIR")
    tempfile.tempdir = os.environ["TMPDIR"] = folder
    try:
        yield
    finally:
        tempfile.tempdir = default
        if variable is None:
            del os.environ["TMPDIR"]
        else:
            os.environ["TMPDIR"] = variable
