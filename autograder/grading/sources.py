"""Where a run's tests come from: a course of ours, or an otter assignment.

`Source` lists all that `grade_class` needs of either. Everything after the marks is shared.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from autograder.course.settings.config import Course
from autograder.course.settings.packages import modules_of
from autograder.grading.course_of_results import homework_of
from autograder.grading.suite_cache import cached_suites
from autograder.grading.wrong_download import require_work_for
from autograder.records.homework import Homework
from autograder.records.staff_suite import StaffSuite
from autograder.records.uploads import GradedNotebook, Upload
from course_utils.engine.marks import Mark
from course_utils.engine.runner.child import PROGRAM
from course_utils.engine.runner.trial import grade_right_answer
from course_utils.engine.sandbox.launchers import Launcher
from course_utils.engine.sandbox.limits import Limits
from course_utils.engine.sandbox.processes import GRADERS_PYTHON, Python, StartsChildren
from course_utils.engine.upload.unpacking import Contents, unpack
from course_utils.notebook_file.reading import Cell

Copies = Iterable[tuple[GradedNotebook, list[Cell]]]
Marked = Iterator[tuple[GradedNotebook, list[Mark]]]


@dataclass(frozen=True)
class Options:
    """The options of `statml grade`. Its --help explains them."""

    jobs: int
    timeout: float
    roster: Path | None
    student: str | None
    forget_absent: bool
    allow_older: bool
    unconfined: bool
    change_course: bool = False
    python: Path | None = None
    # The uploads are generated from the course, so they run even if they cannot be confined.
    is_demo: bool = False

    @property
    def limits(self) -> Limits:
        return Limits(self.timeout, traces_calls=bool(self.student))


@dataclass(frozen=True)
class Runtime:
    """What the sandbox runs. `warming_up` explains each part."""

    program: str
    try_program: Callable[[StartsChildren], None]
    python: Python = GRADERS_PYTHON
    modules: Sequence[str] = ()


@dataclass(frozen=True)
class Sandbox:
    """The sandbox takes seconds to start, so it starts only once it is sure to be needed."""

    # Starts it in the background.
    start: Callable[[], object]
    # Waits for it. It raises CannotConfine if it is not safe.
    launcher: Callable[[], Launcher]


class Source(Protocol):
    """Making one refuses a download that is another homework's."""

    runtime: Runtime
    # The names of the notebooks and of the tracks, which a roster may use.
    notebook_names: list[str]
    tracks: list[str]

    def build(
        self, earlier: Homework | None, sandbox: Sandbox
    ) -> tuple[Sequence[StaffSuite], Homework]:
        """Give the suites, and the homework as a results folder stores it. Call this first."""

    def read(self, upload: Upload) -> Contents:
        """Sort an upload's files. Its notebooks have the markers that later stages look for."""

    def grade(self, copies: Copies, sandbox: Sandbox) -> Marked:
        """Wait for the sandbox. The notebooks run only as the result is read."""


class OwnSource:
    """A course in our own format. Its tests stay outside the child."""

    def __init__(
        self, course: Course, results: Path, path: Path, uploads: Sequence[Upload], options: Options
    ) -> None:
        self._course, self._results, self._options = course, results, options
        self._accepted = require_work_for(course, results, path, uploads, options.change_course)
        self.runtime = Runtime(PROGRAM, grade_right_answer, modules=modules_of(course.packages))
        self.notebook_names = [entry.name for entry in course.entries]
        self.tracks = list(course.tracks)

    def build(
        self, earlier: Homework | None, sandbox: Sandbox
    ) -> tuple[Sequence[StaffSuite], Homework]:
        self._suites = cached_suites(self._course, self._options.jobs, sandbox.start)
        return self._suites, homework_of(self._course, self._results, self._suites, self._accepted)

    def read(self, upload: Upload) -> Contents:
        return unpack(upload.files)

    def grade(self, copies: Copies, sandbox: Sandbox) -> Marked:
        sandbox.start()
        # Imported late, and while the sandbox starts: a run with nothing to do needs neither.
        from course_utils.engine.pool import Job, grade_all
        from course_utils.engine.runner.question_run import compile_tests

        compile_tests(self._suites)
        jobs = ((copy, Job(copy.notebook, cells)) for copy, cells in copies)
        by_name = {suite.outline.name: suite for suite in self._suites}
        options = self._options
        return grade_all(jobs, by_name, sandbox.launcher(), options.limits, options.jobs)
