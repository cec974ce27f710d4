"""Explain a lost mark by the code that failed, or that was written but never ran."""

from collections.abc import Sequence
from dataclasses import replace

from course_utils.checking.slips import slip_in_answer_cell
from course_utils.checking.verdict import Diagnosis
from course_utils.engine.marks import Mark, Status, zero
from course_utils.engine.runner.disclosure import Quote
from course_utils.engine.runner.statements import Failure
from course_utils.engine.runner.which_answer import Observation
from course_utils.engine.suite import Suite
from course_utils.notebook_file.answered import setting_pattern
from course_utils.notebook_file.manifest import Question
from course_utils.notebook_file.reading import Cell
from course_utils.notes import Note, NoteKind

_LONGEST_CHAIN = 5


def explain_loss(
    graded: Observation,
    question: Question,
    failures: Sequence[Failure],
    cells: Sequence[Cell],
    suite: Suite,
) -> Mark:
    """Give the graded mark, with the failure that left the answer or a name in it undefined."""
    mark = graded.mark
    if mark.status in (Status.CORRECT, Status.UNGRADED):
        return mark
    in_answer = [f for name in question.names for f in _failures_to_set(name, failures, cells)]
    if mark.status == Status.BLANK:
        suspects = in_answer or [f for f in failures if f.could_set_any_name and f.lacks_something]
    elif graded.undefined_name:
        suspects = _causes_of_undefined(graded.undefined_name, failures, cells)
    else:
        suspects = []
    if not suspects:
        return _note_version_that_never_ran(mark, question, in_answer, cells, suite)
    chain = trace_back(suspects[0], failures, cells)
    if mark.status == Status.BLANK:
        mark = replace(mark, notes=(Note(NoteKind.NEVER_DEFINED),))
    for failure in chain:
        kind = NoteKind.LACKS_FILE_OR_PACKAGE if failure.lacks_something else NoteKind.CAUSED_BY
        mark = mark.with_notes(Note(kind, failure=failure.quote(cells)))
    origin = chain[-1]
    slip = origin.error and slip_in_answer_cell(origin.error, question.kind == "choice")
    if slip:
        # Its advice may repeat a name from the error.
        safe = Diagnosis(slip.name) if origin.follows_hidden_test else slip
        advice = Note(NoteKind.QUOTED, text=Quote(slip.line().text, safe.line().text))
        mark = replace(mark.with_notes(advice), diagnosis=slip.name)
    if mark.score and origin.status != "timeout":
        return mark
    return replace(mark, status=Status(origin.status))


def never_reached(question: Question, reason: str, failures: Sequence[Failure]) -> Mark:
    """Make the mark of an answer that the notebook ran out of time before reaching."""
    hung = sorted({failure.cell + 1 for failure in failures if failure.status == "timeout"})
    mark = zero(question, Status.TIMEOUT, Note(NoteKind.NEVER_REACHED, reason=reason))
    return mark.with_notes(Note(NoteKind.CELLS_TIMED_OUT, cells=hung)) if hung else mark


def _failures_to_set(
    name: str, failures: Sequence[Failure], cells: Sequence[Cell]
) -> list[Failure]:
    """List the failures that could have left this name undefined, last first."""
    return [failure for failure in reversed(failures) if failure.could_set([name], cells)]


def _causes_of_undefined(
    name: str, failures: Sequence[Failure], cells: Sequence[Cell]
) -> list[Failure]:
    """List the failures to set this name, and then those such as a `%run` that could set any."""
    loads = [failure for failure in reversed(failures) if failure.could_set_any_name]
    return _failures_to_set(name, failures, cells) + loads


def trace_back(
    failure: Failure, failures: Sequence[Failure], cells: Sequence[Cell]
) -> list[Failure]:
    """Follow a failure back, for as long as it lacked a name that another failed to define."""
    chain = [failure]
    while chain[-1].undefined_name and len(chain) < _LONGEST_CHAIN:
        earlier = _causes_of_undefined(chain[-1].undefined_name, failures, cells)
        if not earlier or earlier[0] in chain:
            break
        chain.append(earlier[0])
    return chain


def _note_version_that_never_ran(
    mark: Mark,
    question: Question,
    failures_in_answer: Sequence[Failure],
    cells: Sequence[Cell],
    suite: Suite,
) -> Mark:
    """Point out a version of the answer that did not parse, or is not in a code cell."""
    for failure in failures_in_answer:
        if failure.binds is None:
            return mark.with_notes(Note(NoteKind.VERSION_FAILED, failure=failure.text))
    answer = setting_pattern(question.names, is_function=question.kind == "code")
    for number, cell in enumerate(cells, start=1):
        if cell.kind != "code" and answer.search(cell.source) and not suite.released(cell):
            where = {"cell": number, "cell_type": cell.kind}
            if mark.status == Status.BLANK:
                return replace(mark, notes=(Note(NoteKind.ANSWER_NOT_IN_CODE_CELL, **where),))
            return mark.with_notes(Note(NoteKind.VERSION_NOT_IN_CODE_CELL, **where))
    return mark
