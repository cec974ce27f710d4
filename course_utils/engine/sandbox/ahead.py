"""Start each child while the one before it is still at work, and end it without waiting."""

import contextlib
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

from course_utils.engine.sandbox.launchers import Child, Launcher


class LaunchingAhead:
    """A launcher that keeps one new child waiting. Make it in the process that uses it.

    A waiting child has been sent nothing, so it is as fresh as any other.
    """

    def __init__(self, launcher: Launcher) -> None:
        self._launcher, self._thread = launcher, ThreadPoolExecutor(1)
        self._waiting: Future[Child] | None = None

    def launch(self) -> Child:
        waiting, self._waiting = self._waiting, None
        child = waiting.result() if waiting else self._launcher.launch()
        self._waiting = self._thread.submit(self._launcher.launch)
        return replace(child, in_background=self._thread.submit)

    def close(self) -> None:
        """End the child that no notebook needed."""
        with contextlib.suppress(Exception):
            if self._waiting:
                with (child := self._waiting.result()).connection:
                    child.end()
        self._thread.shutdown()
