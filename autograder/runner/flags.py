"""Flag a mark that may differ from what the student's own kernel showed them."""

from collections.abc import Collection, Sequence

from autograder.records.marks import Mark, Status
from autograder.records.notes import Note, NoteKind
from autograder.runner.question_run import QuestionRun
from autograder.runner.statements import Failure, Statement
from course_utils.saved.check_output import Outcome, read_check_output
from course_utils.saved.reading import Cell
from course_utils.versions.installed import installed_versions


def flag_reassignment_after_error(
    mark: Mark, names: Collection[str], reassignments: Sequence[tuple[Statement, Failure]]
) -> Mark:
    """Flag an answer if one of its `names` is set again below an error in the same cell.

    The cell may have stopped at that error for the student but not here, or the reverse.
    """
    for statement, failure in reassignments:
        if name := next(filter(statement.sets, names), None):
            kind = NoteKind.SET_AGAIN_AFTER_ERROR
            return _flagged(mark, Note(kind, line=statement.line, name=name, failure=failure.text))
    return mark


def flag_version_difference(
    mark: Mark, run: QuestionRun, failures: Sequence[Failure], cells: Sequence[Cell]
) -> Mark:
    """Flag a failure that another version of Python or of a package may explain."""
    differences = [run.graded.version_note]
    for failure in failures:
        if failure.error and failure.could_set(run.names_that_matter, cells):
            differences.append(failure.error.version_note)
    ours = installed_versions()
    if difference := next(filter(None, differences), ""):
        kind = NoteKind.MAY_WORK_WITH_OTHER_PACKAGES
        return _flagged(mark, Note(kind, difference=difference, ours=ours))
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
