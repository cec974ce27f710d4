"""Run a function on many inputs in worker processes, holding only a few inputs in memory."""

import gc
import multiprocessing
import multiprocessing.connection
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from course_utils.errors import UserError

Key = TypeVar("Key")
Input = TypeVar("Input")
Output = TypeVar("Output")
# On Windows, Ctrl-C cannot end a wait.
_WAIT_SECONDS = 0.5
# Python refuses a larger pool on Windows.
_MOST_WORKERS_ON_WINDOWS = 61
# Set in each worker, so that what the function carries is sent only once.
_function: Callable[[Any], Any]


def side_by_side(
    function: Callable[[Input], Output],
    inputs: Iterable[tuple[Key, Input]],
    workers: int,
    start_method: str,
) -> Iterator[tuple[Key, Output]]:
    """Give each input's key and result as it finishes. Keys stay in this process."""
    if sys.platform == "win32":
        workers = min(workers, _MOST_WORKERS_ON_WINDOWS)
    context = multiprocessing.get_context(start_method)
    # Workers watch this pipe, so that they end with this process however it ends.
    lifeline, held_end = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(workers, context, _start_worker, (function, lifeline, held_end))
    running: dict[Future[Output], Key] = {}

    def finished() -> Iterator[tuple[Key, Output]]:
        for future in wait(running, _WAIT_SECONDS, FIRST_COMPLETED).done:
            yield running.pop(future), future.result()

    try:
        for key, item in inputs:
            running[pool.submit(_call, item)] = key
            while len(running) >= 3 * workers:
                yield from finished()
        while running:
            yield from finished()
    except BrokenProcessPool:
        raise UserError("A grading process was killed. Run the same command to go on.") from None
    finally:
        if running:
            held_end.close()
        pool.shutdown(cancel_futures=True)
        held_end.close()
        lifeline.close()


def _start_worker(function: Callable[[Any], Any], lifeline: Any, held_end: Any) -> None:
    def leave_with_the_parent() -> None:
        multiprocessing.connection.wait([lifeline])
        # The worker goes before its child does, so it cannot turn the child's death into a mark.
        os._exit(1)

    global _function
    _function = function
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    held_end.close()
    threading.Thread(target=leave_with_the_parent, daemon=True).start()
    gc.freeze()


def _call(item: Any) -> Any:
    return _function(item)
