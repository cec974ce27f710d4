"""Flag a mark that may differ from what the student's own kernel showed them."""

from collections.abc import Sequence

from course_utils.engine.marks import Mark, Status
from course_utils.engine.runner.disclosure import Quote, error_type
from course_utils.engine.runner.failure_notes import trace_back
from course_utils.engine.runner.question_run import QuestionRun
from course_utils.engine.runner.statements import Failure, Statement
from course_utils.notebook_file.check_output import CheckOutcome, read_check_output
from course_utils.notebook_file.reading import Cell
from course_utils.notes import Note, NoteKind
from course_utils.versions import installed_versions


def flag_reassignment_after_error(
    mark: Mark,
    run: QuestionRun,
    reassignments: Sequence[tuple[Statement, Failure]],
    cells: Sequence[Cell],
) -> Mark:
    """Flag an answer if a name that matters to it is set again below an error in the same cell.

    The cell may have stopped at that error for the student but not here, or the reverse.
    """
    for statement, failure in reassignments:
        for name in run.names_that_matter:
            if statement.sets(name):
                facts = {"line": statement.line, "name": name, "failure": failure.quote(cells)}
                return mark.with_notes(Note(NoteKind.SET_AGAIN_AFTER_ERROR, **facts))
    return mark


def flag_lack(
    mark: Mark, run: QuestionRun, failures: Sequence[Failure], cells: Sequence[Cell]
) -> Mark:
    """Flag a lost mark if the answer, or a name that it uses, needs a missing file or package."""
    kind = NoteKind.LACKS_FILE_OR_PACKAGE
    if mark.status == Status.CORRECT or mark.has_note(kind):
        return mark
    error = run.graded.lack
    if error:
        whole = f"`{run.question.id}` raised {error.kind}: {error.message}"
        safe = f"`{run.question.id}` raised {error_type(error, cells)}"
        return mark.with_notes(Note(kind, failure=Quote(whole, safe)))
    for failure in _failures_behind(run, failures, cells):
        if failure.lacks_something:
            return mark.with_notes(Note(kind, failure=failure.quote(cells)))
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
    difference = next(filter(None, differences), "")
    if difference:
        kind = NoteKind.MAY_WORK_WITH_OTHER_PACKAGES
        quote = Quote(difference, "It raised an error that only some versions raise.")
        return mark.with_notes(Note(kind, difference=quote, ours=ours))
    theirs = "" if run.graded.passed_public else _versions_that_passed(run.question.id, cells)
    if theirs and theirs != ours:
        return mark.with_notes(Note(NoteKind.PASSED_WITH_OTHER_PACKAGES, theirs=theirs, ours=ours))
    return mark


def _versions_that_passed(question: str, cells: Sequence[Cell]) -> str:
    """Read the package versions in the question's last saved check, if that check passed."""
    for cell in reversed(cells):
        output = read_check_output(cell.result)
        if output and output.question == question:
            return output.versions if output.outcome is CheckOutcome.PASSED else ""
    return ""
