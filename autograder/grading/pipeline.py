"""The stages of `statml grade`, in order. Start here to follow a download to its marks."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path

from autograder.course.settings.config import Course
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
from autograder.grading.course_of_results import AnyCourse, place_of
from autograder.grading.digests import tests_digest
from autograder.grading.sources import Marked, Options, OwnSource, Sandbox, Source
from autograder.grading.suite_cache import cache_folder
from autograder.grading.wrong_download import require_same_homework
from autograder.intake.grouping import group_by_student
from autograder.intake.layout import recognise_layout
from autograder.intake.listing import open_listing
from autograder.otter_assignments.reading.assignment import Assignment
from autograder.records.homework import Homework
from autograder.records.people import Roster
from autograder.records.staff_suite import StaffSuite
from autograder.records.uploads import GradedNotebook, Upload
from autograder.roster.reading import read_roster
from course_utils.engine.sandbox.launchers import Launcher, UnconfinedLauncher, warming_up
from course_utils.errors import UserError
from course_utils.notebook_file.reading import Cell


class CannotConfine(Exception):
    """No way to confine student code passed its trial. Nothing has been run or saved."""

    def __init__(self, launcher: UnconfinedLauncher) -> None:
        self.launcher = launcher


@dataclass(frozen=True)
class Listener:
    """What a run reports while it goes on."""

    roster_read: Callable[[Roster], None]
    # Gets a line on a slow step, such as installing an assignment's packages.
    preparing: Callable[[str], None]
    # Gets the launcher, which says how student code is confined, or why it is not.
    sandbox_ready: Callable[[Launcher], None]
    # Opens a progress bar, whose function is called with the number of uploads after each one.
    progress: Callable[[], AbstractContextManager[Callable[[int], None]]]


@dataclass(frozen=True)
class Summary:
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
    path: Path, results: Path, course: AnyCourse, options: Options, listener: Listener
) -> Summary:
    """Bring a results folder up to date with a download, grading only what has changed."""
    with ExitStack() as stack:
        # 1. Find each student's files, and make sure that they are this course's.
        listing = stack.enter_context(open_listing(path))
        layout = recognise_layout(listing, _file_names(course))
        download = group_by_student(layout)
        if not download.uploads:
            raise UserError(f"{path} holds no submission: a folder or zip for each student.")
        source = _source_of(course, results, path, download.uploads, options, listener)
        private = [place_of(course), path, results, cache_folder()]
        sandbox = _sandbox_for(source, private, stack, options, listener)

        # 2. Open the gradebook, read the roster, and file each upload under its student.
        stack.enter_context(_no_new_gradebook_if_refused(results))
        stack.enter_context(only_run_in(results))
        gradebook = stack.enter_context(open_gradebook(results, create=True))
        names = source.notebook_names
        roster = read_roster(options.roster, source.tracks, names) if options.roster else None
        if roster:
            listener.roster_read(roster)
        enrolled = roster.students if roster else gradebook.roster()
        filed = file_uploads(download.uploads, layout, options.student, gradebook, enrolled)

        # 3. Build the tests, or take them from the cache.
        suites, homework = source.build(gradebook.facts.homework.get(), sandbox)
        tests = {suite.outline.name: tests_digest(suite, options.timeout) for suite in suites}
        homework, edits = _after_earlier(gradebook, homework)
        require_same_homework(gradebook, str(path), download.uploads, suites, source.read)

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
                to_run = _notebooks_to_run(
                    gradebook, uploads, source, suites, filed.asked_for, advance
                )
                marked = _prepare_run(to_run, source, sandbox)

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
            filed.uploads,
            notebooks_run,
            tally,
            download.ignored,
            absent,
            moves,
            edits,
            filed.asked_for,
        )


def _file_names(course: AnyCourse) -> list[str]:
    """Name the notebooks as students received them."""
    if isinstance(course, Assignment):
        return [course.title]
    return [entry.name for entry in course.entries]


def _source_of(
    course: AnyCourse,
    results: Path,
    path: Path,
    uploads: Sequence[Upload],
    options: Options,
    listener: Listener,
) -> Source:
    if isinstance(course, Course):
        return OwnSource(course, results, path, uploads, options)
    # Imported late: it is slow to load.
    from autograder.grading.otter_source import OtterSource

    return OtterSource(course, results, path, uploads, options, listener.preparing)


def _sandbox_for(
    source: Source, private: Sequence[Path], stack: ExitStack, options: Options, listener: Listener
) -> Sandbox:
    """Once it has been started, the sandbox lasts as long as the stack."""

    @cache
    def start() -> Callable[[], Launcher]:
        runtime = source.runtime
        warming = warming_up(
            runtime.program,
            private,
            ways=() if options.unconfined else None,
            python=runtime.python,
            modules=runtime.modules,
            try_program=runtime.try_program,
        )
        return stack.enter_context(warming)

    @cache
    def safe_launcher() -> Launcher:
        wait_for_sandbox = start()
        launcher = wait_for_sandbox()
        if isinstance(launcher, UnconfinedLauncher) and not (options.unconfined or options.is_demo):
            raise CannotConfine(launcher)
        listener.sandbox_ready(launcher)
        return launcher

    return Sandbox(start, safe_launcher)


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
    source: Source,
    suites: Sequence[StaffSuite],
    asked_for: str,
    advance: Callable[[int], None],
) -> Iterator[tuple[GradedNotebook, list[Cell]]]:
    """Store the uploads one at a time, and give the copies that need a run.

    New tests reach the uploads of earlier downloads too.
    """
    outlines, tests = [suite.outline for suite in suites], gradebook.facts.tests_digests.get()
    for upload in uploads:
        store_upload(gradebook, upload, source.read, outlines, tests)
        is_asked_for = upload.student == asked_for
        yield from copies_to_run(gradebook, upload.student, outlines, tests, is_asked_for)
        advance(len(uploads))
    for student in sorted(gradebook.uploads().keys() - {upload.student for upload in uploads}):
        yield from copies_to_run(gradebook, student, outlines, tests, student == asked_for)


def _prepare_run(
    copies: Iterator[tuple[GradedNotebook, list[Cell]]], source: Source, sandbox: Sandbox
) -> Marked:
    """Get the sandbox ready, if any notebook needs it. Raise CannotConfine if it is not safe.

    The notebooks run only as the result is read, and it gives each one's marks as it finishes.
    """
    first = next(copies, None)
    return source.grade(chain([first], copies), sandbox) if first else iter(())
