"""Flag a mark that may differ from what the student's own kernel showed them."""

from collections.abc import Collection, Sequence

from course_utils.engine.marks import Mark, Status
from course_utils.engine.runner.disclosure import Quote, error_type
from course_utils.engine.runner.failure_notes import trace_back
from course_utils.engine.runner.question_run import QuestionRun
from course_utils.engine.runner.statements import Failure, Statement
from course_utils.notebook_file.check_output import Outcome, read_check_output
from course_utils.notebook_file.reading import Cell
from course_utils.notes import Note, NoteKind
from course_utils.versions import installed_versions


def flag_reassignment_after_error(
    mark: Mark,
    names: Collection[str],
    reassignments: Sequence[tuple[Statement, Failure]],
    cells: Sequence[Cell],
) -> Mark:
    """Flag an answer if one of its `names` is set again below an error in the same cell.

    The cell may have stopped at that error for the student but not here, or the reverse.
    """
    for statement, failure in reassignments:
        if name := next(filter(statement.sets, names), None):
            kind, quote = NoteKind.SET_AGAIN_AFTER_ERROR, failure.quote(cells)
            return _flagged(mark, Note(kind, line=statement.line, name=name, failure=quote))
    return mark


def flag_lack(
    mark: Mark, run: QuestionRun, failures: Sequence[Failure], cells: Sequence[Cell]
) -> Mark:
    """Flag a lost mark if the answer, or a name that it uses, needs a missing file or package."""
    kind = NoteKind.LACKS_FILE_OR_PACKAGE
    if mark.status == Status.CORRECT or mark.has_note(kind):
        return mark
    if error := run.graded.lack:
        raised = f"`{run.question.id}` raised"
        quote = Quote(
            f"{raised} {error.kind}: {error.message}", f"{raised} {error_type(error, cells)}"
        )
        return _flagged(mark, Note(kind, failure=quote))
    for failure in _failures_behind(run, failures, cells):
        if failure.lacks_something:
            return _flagged(mark, Note(kind, failure=failure.quote(cells)))
    return mark


def _failures_behind(
    run: QuestionRun, failures: Sequence[Failure], cells: Sequence[Cell]
) -> list[Failure]:
    """List the failures to set a name that matters to an answer, and those that caused them."""
    direct = [failure for failure in failures if failure.could_set(run.names_that_matter, cells)]
    return [cause for failure in direct for cause in trace_back(failure, failures, cells)]


def flag_version_difference(
    mark: Mark, run: QuestionRun, failures: Sequence[Failure], cells: Sequence[Cell]
) -> Mark:
    """Flag a failure that another version of Python or of a package may explain."""
    differences = [run.graded.version_note]
    for failure in _failures_behind(run, failures, cells):
        if failure.error:
            differences.append(failure.error.version_note)
    ours = installed_versions()
    if difference := next(filter(None, differences), ""):
        kind = NoteKind.MAY_WORK_WITH_OTHER_PACKAGES
        quote = Quote(difference, "It raised an error that only some versions raise.")
        return _flagged(mark, Note(kind, difference=quote, ours=ours))
    theirs = _versions_that_passed(run.question.id, cells)
    if theirs not in ("", ours) and not run.graded.passed_public:
        return _flagged(mark, Note(NoteKind.PASSED_WITH_OTHER_PACKAGES, theirs=theirs, ours=ours))
    return mark


def _versions_that_passed(question: str, cells: Sequence[Cell]) -> str:
    """Read the package versions in the question's last saved check, if that check passed."""
    outputs = (read_check_output(cell.result) for cell in reversed(cells))
    last = next((output for output in outputs if output and output.question == question), None)
    return last.versions if last and last.outcome is Outcome.PASSED else ""


def _flagged(mark: Mark, note: Note) -> Mark:
    return mark if mark.status == Status.UNGRADED else mark.with_notes(note)
