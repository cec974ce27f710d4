"""Grade many notebooks side by side."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from multiprocessing.util import Finalize

from course_utils.engine.marks import Mark
from course_utils.engine.runner.notebook_run import grade_notebook
from course_utils.engine.sandbox.ahead import LaunchingAhead
from course_utils.engine.sandbox.launchers import ConfinedLauncher, Launcher
from course_utils.engine.sandbox.limits import Limits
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
    return side_by_side(partial(_grade, suites, launcher, limits), jobs, workers, start_method)


def _grade(suites: Mapping[str, Suite], launcher: Launcher, limits: Limits, job: Job) -> list[Mark]:
    return grade_notebook(job.cells, suites[job.suite], _ahead(launcher), limits, job.only)


@cache
def _ahead(launcher: Launcher) -> LaunchingAhead:
    """Make this worker's own launcher. A worker runs finalizers as it ends, but not `atexit`."""
    ahead = LaunchingAhead(launcher)
    Finalize(None, ahead.close, exitpriority=0)
    return ahead
