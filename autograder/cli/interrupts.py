"""Make Ctrl-C, `kill` and a closed terminal each stop a command, and let it tidy up."""

import _thread
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from autograder.runner import stop_signals

_REPEAT_SECONDS = 0.05
# An author's file may loop for ever while it is imported.
_IMPORT_SECONDS = 5
# Tidying can wait for a lock that the interruption left held. The gradebook survives any exit.
_TIDYING_SECONDS = 30


@contextmanager
def interruptible() -> Iterator[None]:
    """After one of the signals, the block ends in KeyboardInterrupt, whatever else it raises."""
    stop = _Stop()
    # One that is ignored, as under nohup, stays so.
    heeded = [s for s in stop_signals.ALL if signal.getsignal(s) != signal.SIG_IGN]
    before = {number: signal.signal(number, stop.handle) for number in heeded}
    try:
        yield
    except BaseException as error:
        if not stop.repeater:
            raise
        # This closes suspended generators. Python's exit would wait for the jobs in their pools.
        traceback.clear_frames(error.__traceback__)
    finally:
        stop.over = True
        if stop.repeater:
            stop.repeater.join()
        for number, handler in before.items():
            signal.signal(number, handler)
    if stop.repeater:
        raise KeyboardInterrupt


class _Stop:
    """The signal is repeated until the block ends, since libraries swallow KeyboardInterrupt."""

    def __init__(self) -> None:
        self.over = False
        self.repeater: threading.Thread | None = None
        self._owner, self._asked_at = os.getpid(), 0.0

    def handle(self, number: int, frame: FrameType | None) -> None:
        if os.getpid() != self._owner:
            os._exit(1)  # A fork inherits this handler, but the tidying is its parent's.
        if self.over:
            return
        if not self.repeater:
            self._asked_at = time.monotonic()
            self.repeater = threading.Thread(target=self._repeat, args=[number], daemon=True)
            self.repeater.start()
        # An import can turn the exception into another, for which an upload might be blamed.
        awaits_import = _is_importing(frame) and time.monotonic() < self._asked_at + _IMPORT_SECONDS
        if not (awaits_import or stop_signals.is_held_back(number) or _is_tidying()):
            raise KeyboardInterrupt

    def _repeat(self, number: signal.Signals) -> None:
        while not self.over:
            if time.monotonic() > self._asked_at + _TIDYING_SECONDS:
                os._exit(1)
            time.sleep(_REPEAT_SECONDS)
            if sys.platform == "win32":
                _thread.interrupt_main(number)
            else:  # Only a real signal ends a wait.
                signal.pthread_kill(threading.main_thread().ident or 0, number)


def _is_importing(frame: FrameType | None) -> bool:
    files = (caller.f_code.co_filename for caller, _ in traceback.walk_stack(frame))
    return "<frozen importlib._bootstrap>" in files


def _is_tidying() -> bool:
    error = sys.exception()
    while error and not isinstance(error, KeyboardInterrupt | GeneratorExit):
        error = error.__context__
    return error is not None
