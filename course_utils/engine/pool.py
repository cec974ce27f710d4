"""Grade many notebooks side by side."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, partial
from multiprocessing.util import Finalize

from course_utils.engine.marks import Mark
from course_utils.engine.runner.notebook_run import grade_notebook
from course_utils.engine.sandbox.launchers import ConfinedLauncher, Launcher
from course_utils.engine.sandbox.limits import Limits
from course_utils.engine.sandbox.processes import Child
from course_utils.engine.suite import Suite
from course_utils.engine.workers import Key, side_by_side
from course_utils.notebook_file.reading import Cell


@dataclass(frozen=True)
class Job:
    """One notebook to grade, with the name of its suite. `only` limits it to some questions."""

    suite: str
    cells: Sequence[Cell]
    only: Sequence[str] | None = None


def grade_all(
    jobs: Iterable[tuple[Key, Job]],
    suites: Mapping[str, Suite],
    launcher: Launcher,
    limits: Limits,
    workers: int,
) -> Iterator[tuple[Key, list[Mark]]]:
    """Give each job's key and marks as it finishes."""
    start_method = "fork" if isinstance(launcher, ConfinedLauncher) else "spawn"
    # Each worker gets its own copy of the set, and adds to it.
    grade = partial(_grade, suites, launcher, limits, set())
    return side_by_side(grade, jobs, workers, start_method)


def _grade(
    suites: Mapping[str, Suite],
    launcher: Launcher,
    limits: Limits,
    harmless_texts: set[str],
    job: Job,
) -> list[Mark]:
    suite, ahead = suites[job.suite], launching_ahead(launcher)
    return grade_notebook(job.cells, suite, ahead, limits, job.only, harmless_texts)


class LaunchingAhead:
    """A launcher that keeps one new child waiting, and ends old ones in the background.

    A waiting child has been sent nothing, so it is as fresh as any other.
    """

    def __init__(self, launcher: Launcher) -> None:
        self._launcher = launcher
        self._thread = ThreadPoolExecutor(1)
        self._waiting: Future[Child] | None = None

    def launch(self) -> Child:
        waiting, self._waiting = self._waiting, None
        child = waiting.result() if waiting else self._launcher.launch()
        self._waiting = self._thread.submit(self._launcher.launch)
        return replace(child, in_background=self._thread.submit)

    def close(self) -> None:
        """End the child that no notebook needed."""
        if self._waiting:
            with contextlib.suppress(Exception):
                child = self._waiting.result()
                with child.connection:
                    child.end()
        self._thread.shutdown()


@cache
def launching_ahead(launcher: Launcher) -> LaunchingAhead:
    """Make this worker's own launcher. A worker runs finalizers as it ends, but not `atexit`."""
    ahead = LaunchingAhead(launcher)
    Finalize(None, ahead.close, exitpriority=0)
    return ahead
