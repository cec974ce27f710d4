"""The stages of `statml grade`, in order. Start here to follow a download to its marks."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path

from autograder.course.settings.config import Course
from autograder.course.settings.packages import modules_of
from autograder.gradebook.marks.lateness import note_timed_work
from autograder.gradebook.marks.tables import Tally, write_tables
from autograder.gradebook.merging.rubric_identity import rubric_edits, with_ids_from
from autograder.gradebook.store.database import (
    GRADEBOOK_FILE,
    RUN_LOCK_FILE,
    only_run_in,
    open_gradebook,
)
from autograder.gradebook.store.gradebook import Gradebook
from autograder.gradebook.store.moves import Move
from autograder.gradebook.store.renaming import retire_absent
from autograder.grading.added_work import file_uploads, still_counting
from autograder.grading.changes import copies_to_run, store_upload
from autograder.grading.course_of_results import homework_of
from autograder.grading.digests import tests_digest
from autograder.grading.suite_cache import cache_folder, cached_suites
from autograder.grading.wrong_download import require_same_homework, require_work_for
from autograder.intake.grouping import group_by_student
from autograder.intake.layout import recognise_layout
from autograder.intake.listing import open_listing
from autograder.records.homework import Homework
from autograder.records.people import Roster
from autograder.records.staff_suite import StaffSuite
from autograder.records.uploads import GradedNotebook, Upload
from autograder.roster.reading import read_roster
from course_utils.engine.marks import Mark
from course_utils.engine.runner.child import PROGRAM
from course_utils.engine.runner.trial import grade_right_answer
from course_utils.engine.sandbox.launchers import Launcher, UnconfinedLauncher, warming_up
from course_utils.engine.sandbox.limits import Limits
from course_utils.errors import UserError
from course_utils.notebook_file.reading import Cell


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
    # The uploads are generated from the course, so they run even if they cannot be confined.
    is_demo: bool = False


class CannotConfine(Exception):
    """No way to confine student code passed its trial. Nothing has been run or saved."""

    def __init__(self, launcher: UnconfinedLauncher) -> None:
        self.launcher = launcher


@dataclass(frozen=True)
class Listener:
    """What a run reports while it goes on."""

    roster_read: Callable[[Roster], None]
    # Gets the launcher, which says how student code is confined, or why it is not.
    sandbox_ready: Callable[[Launcher], None]
    # Opens a progress bar, whose function is called with the number of uploads after each one.
    progress: Callable[[], AbstractContextManager[Callable[[int], None]]]


@dataclass(frozen=True)
class Summary:
    homework: Homework
    uploads: list[Upload]
    notebooks_run: int
    tally: Tally
    # Loose files that belong to no student.
    ignored: list[str]
    # Uploads of an earlier run that this download lacks.
    absent: list[str]
    moves: list[Move]
    rubric_edits: list[str]
    # The key of the upload that `--student` names, if any.
    asked_for: str


def grade_class(
    path: Path, results: Path, course: Course, options: Options, listener: Listener
) -> Summary:
    """Bring a results folder up to date with a download, grading only what has changed."""
    with ExitStack() as stack:
        # The sandbox takes seconds to start, so it starts only once it is sure to be needed.
        private = [course.folder, path, results, cache_folder()]
        modules = modules_of(course.packages)
        ways = () if options.unconfined else None
        start_sandbox = cache(
            lambda: stack.enter_context(
                warming_up(
                    PROGRAM, private, ways=ways, modules=modules, try_program=grade_right_answer
                )
            )
        )

        # 1. Find each student's files.
        listing = stack.enter_context(open_listing(path))
        names = [entry.name for entry in course.entries]
        layout = recognise_layout(listing, names)
        download = group_by_student(layout)
        if not download.uploads:
            raise UserError(f"{path} holds no submission: a folder or zip for each student.")
        accepted = require_work_for(course, results, path, download.uploads, options.change_course)

        # 2. Open the gradebook, read the roster, and file each upload under its student.
        stack.enter_context(_no_new_gradebook_if_refused(results))
        stack.enter_context(only_run_in(results))
        gradebook = stack.enter_context(open_gradebook(results, create=True))
        roster = read_roster(options.roster, list(course.tracks), names) if options.roster else None
        if roster:
            listener.roster_read(roster)
        enrolled = roster.students if roster else gradebook.roster()
        filed = file_uploads(download.uploads, layout, options.student, gradebook, enrolled)

        # 3. Build the tests, or take them from the cache.
        suites = cached_suites(course, options.jobs, before_building=start_sandbox)
        tests = {suite.outline.name: tests_digest(suite, options.timeout) for suite in suites}
        homework, edits = _after_earlier(gradebook, homework_of(course, results, suites, accepted))
        require_same_homework(gradebook, str(path), download.uploads, suites)

        with listener.progress() as advance:
            # 4. Record who is in the class, and prove that their code can be confined. None of
            # this is saved unless the sandbox passes its trial, or has nothing to run.
            with gradebook.transaction():
                uploads = filed.uploads if options.allow_older else still_counting(gradebook, filed)
                gradebook.upload_log.begin_grading(uploads)
                _record_course(gradebook, homework, tests)
                _record_loose_files(gradebook, download.ignored, options.roster)
                if roster:
                    gradebook.rosters.take_in(roster)
                absent = retire_absent(gradebook, filed.uploads, options.forget_absent)
                to_run = _notebooks_to_run(gradebook, uploads, suites, filed.asked_for, advance)
                marked = _prepare_run(to_run, suites, start_sandbox, options, listener)

            # 5. Store each student's notebooks, run those that changed, and save their marks.
            notebooks_run = 0
            for copy, marks in marked:
                with gradebook.transaction():
                    gradebook.copies.save_marks(copy, marks, tests[copy.notebook])
                notebooks_run += 1
        with gradebook.transaction():
            gradebook.upload_log.end_grading(uploads, options.allow_older)
            note_timed_work(gradebook)

        # 6. Lay the roster and the TAs' decisions over the marks, and write the CSV files.
        tally = write_tables(gradebook, results)
        with gradebook.transaction():
            moves = gradebook.moves.take_unreported(homework)
        return Summary(
            homework,
            filed.uploads,
            notebooks_run,
            tally,
            download.ignored,
            absent,
            moves,
            edits,
            filed.asked_for,
        )


@contextmanager
def _no_new_gradebook_if_refused(results: Path) -> Iterator[None]:
    """Remove the empty gradebook that a first run has made, if it cannot confine student code."""
    had_folder, had_gradebook = results.exists(), (results / GRADEBOOK_FILE).exists()
    try:
        yield
    except CannotConfine:
        if not had_gradebook:
            for name in (GRADEBOOK_FILE, RUN_LOCK_FILE):
                (results / name).unlink(missing_ok=True)
        if not had_folder:
            with suppress(OSError):
                results.rmdir()
        raise


def _after_earlier(gradebook: Gradebook, homework: Homework) -> tuple[Homework, list[str]]:
    """Let rubric items keep the ids that they had in the last run, and say what was edited."""
    earlier = gradebook.facts.homework.get()
    if not earlier:
        return homework, []
    homework = with_ids_from(homework, earlier, other_is_older=True)
    return homework, list(rubric_edits(earlier, homework))


def _record_course(gradebook: Gradebook, homework: Homework, tests: dict[str, str]) -> None:
    gradebook.facts.homework.set(homework)
    gradebook.facts.tests_digests.set(tests)
    gradebook.facts.disputed_settings.set([])


def _record_loose_files(gradebook: Gradebook, names: Sequence[str], roster: Path | None) -> None:
    """The roster may lie in the download's folder, and is nobody's work."""
    loose = {name for name in names if not (roster and name == roster.name)}
    gradebook.facts.loose_files.set(sorted(loose.union(gradebook.facts.loose_files.get())))


def _notebooks_to_run(
    gradebook: Gradebook,
    uploads: Sequence[Upload],
    suites: Sequence[StaffSuite],
    asked_for: str,
    advance: Callable[[int], None],
) -> Iterator[tuple[GradedNotebook, list[Cell]]]:
    """Store the uploads one at a time, and give the copies that need a run.

    New tests reach the uploads of earlier downloads too.
    """
    outlines, tests = [suite.outline for suite in suites], gradebook.facts.tests_digests.get()
    for upload in uploads:
        store_upload(gradebook, upload, outlines, tests)
        is_asked_for = upload.student == asked_for
        yield from copies_to_run(gradebook, upload.student, outlines, tests, is_asked_for)
        advance(len(uploads))
    for student in sorted(gradebook.uploads().keys() - {upload.student for upload in uploads}):
        yield from copies_to_run(gradebook, student, outlines, tests, student == asked_for)


def _prepare_run(
    copies: Iterator[tuple[GradedNotebook, list[Cell]]],
    suites: Sequence[StaffSuite],
    start_sandbox: Callable[[], Callable[[], Launcher]],
    options: Options,
    listener: Listener,
) -> Iterator[tuple[GradedNotebook, list[Mark]]]:
    """Get the sandbox ready, if any notebook needs it. Raise CannotConfine if it is not safe.

    The notebooks run only as the result is read, and it gives each one's marks as it finishes.
    """
    first = next(copies, None)
    if first is None:
        return iter(())
    wait_for_sandbox = start_sandbox()
    # Imported late, and while the sandbox starts: a run with nothing to do needs neither.
    from course_utils.engine.pool import Job, grade_all
    from course_utils.engine.runner.question_run import compile_tests

    compile_tests(suites)
    launcher = wait_for_sandbox()
    if isinstance(launcher, UnconfinedLauncher) and not (options.unconfined or options.is_demo):
        raise CannotConfine(launcher)
    listener.sandbox_ready(launcher)
    jobs = ((copy, Job(copy.notebook, cells)) for copy, cells in chain([first], copies))
    by_name = {suite.outline.name: suite for suite in suites}
    limits = Limits(options.timeout, traces_calls=bool(options.student))
    return grade_all(jobs, by_name, launcher, limits, options.jobs)
