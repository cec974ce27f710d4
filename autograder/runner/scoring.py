"""Turn otter's score and the checks' verdicts, or the state of a written answer, into a mark."""

import re
from collections.abc import Iterator, Sequence

from autograder.records.marks import Mark, Status, zero
from autograder.records.notes import Note, NoteKind
from autograder.records.suite import Suite
from course_utils.checking.verdict import Verdict
from course_utils.saved import markers
from course_utils.saved.locating import span_after_prompt, written_answer
from course_utils.saved.manifest import Question
from course_utils.saved.reading import Cell

_WORTH = r"· ([\d.]+( extra)?|\w+, no) points?"


def autograded_mark(
    question: Question,
    score: float,
    verdicts: Sequence[Verdict],
    titles: Sequence[str],
    graded_cell: Note,
) -> Mark:
    """Make the mark for one run of a question's tests. The first verdict is the public test's."""
    failed = [(index, v) for index, v in enumerate(verdicts) if v.status != "correct"]
    if not failed:
        return Mark(question.id, Status.CORRECT, question.points, question.points)
    statuses = [verdict.status for _, verdict in failed]
    timed_out = [pair for pair in failed if pair[1].status == "timeout"]
    # The failure to report: a timeout, or else a known mistake, or else the first.
    index, verdict = (timed_out or [pair for pair in failed if pair[1].diagnosis] or failed)[0]
    if timed_out:
        status = Status.TIMEOUT
    elif score > 0:
        status = Status.PARTIAL
    elif "blank" in statuses:
        return zero(question, Status.BLANK, Note(NoteKind.NOT_ATTEMPTED))
    else:
        status = Status.ERROR if "error" in statuses else Status.WRONG
    is_public = index == 0
    text = verdict.text(with_detail=is_public)
    if is_public or question.is_guessable:
        failure = Note(NoteKind.TEST_FAILED, verdict=text)
    else:
        failure = Note(NoteKind.HIDDEN_TEST_FAILED, title=titles[index], verdict=text)
    return Mark(
        question.id,
        status,
        round(score, 5),
        question.points,
        notes=(failure, graded_cell),
        detail="" if is_public else verdict.detail,
        diagnosis=verdict.diagnosis,
    )


def written_mark(question: Question, cells: Sequence[Cell], suite: Suite) -> Mark:
    """Leave a written answer for a TA, or mark it blank. Flag one that may be misplaced."""
    answer, blank = written_answer(cells, question.id), zero(question, Status.BLANK)
    if answer:
        return Mark(question.id, Status.UNMARKED, None, question.points)
    if answer is None:
        return blank.with_notes(Note(NoteKind.QUESTION_NOT_IN_NOTEBOOK))
    released_length = _length_of_prompt(suite.prompt_cells[question.id])
    prompts = (cell for cell in cells if markers.prompt_end(question.id) in cell.source)
    edited = (cell.source for cell in prompts if not suite.released(cell))
    if any(_length_of_prompt(prompt) > released_length for prompt in edited):
        return blank.with_notes(Note(NoteKind.TEXT_IN_PROMPT))
    if added := list(_added_beside(question, cells, suite)):
        return blank.with_notes(Note(NoteKind.CELL_BESIDE_QUESTION, cell=added[0] + 1))
    return blank.with_notes(Note(NoteKind.NOT_ATTEMPTED))


def _length_of_prompt(cell: str) -> int:
    """Count a prompt's words, apart from its points, which a course may change after release."""
    return len(re.sub(_WORTH, "", cell).split())


def _added_beside(question: Question, cells: Sequence[Cell], suite: Suite) -> Iterator[int]:
    """Find cells of the student's own text just above the prompt or just below the answer."""
    span = span_after_prompt(cells, question.id)
    end = next(
        (i for i in range(span.start, len(cells)) if markers.WRITTEN_END in cells[i].source), 0
    )
    if not (span and end):
        return
    for index in (span.start - 2, end + 1):
        if not 0 <= index < len(cells) or (cell := cells[index]).kind == "code":
            continue
        is_provided = suite.released(cell) or "<!--" in cell.source
        answers = (
            written_answer(cells, q.id) or [] for q in suite.outline.questions if not q.names
        )
        if (
            cell.source.strip()
            and not is_provided
            and not any(cell in answer for answer in answers)
        ):
            yield index
