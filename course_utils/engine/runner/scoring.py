"""Turn otter's score and the checks' verdicts, or the state of a written answer, into a mark."""

from collections.abc import Sequence

from course_utils.checking.verdict import Verdict
from course_utils.engine.marks import Mark, Status, zero
from course_utils.engine.runner.disclosure import Quote, safe_verdict
from course_utils.engine.runner.misplaced import doubts_of_written
from course_utils.engine.suite import Suite
from course_utils.notebook_file.locating import written_answer
from course_utils.notebook_file.manifest import Question
from course_utils.notebook_file.reading import Cell
from course_utils.notes import Note, NoteKind


def autograded_mark(
    question: Question,
    score: float,
    verdicts: Sequence[Verdict],
    titles: Sequence[str],
    cells: Sequence[Cell],
    follows_hidden_test: bool,
) -> Mark:
    """Make the mark for one run of a question's tests. The first verdict is the public test's."""
    failed = [index for index, verdict in enumerate(verdicts) if verdict.status != "correct"]
    if not failed:
        return Mark(question.id, Status.CORRECT, question.points, question.points)
    status = _status_of_failure(score, verdicts)
    if status == Status.BLANK:
        return zero(question, status, Note(NoteKind.NOT_ATTEMPTED))
    timed_out = [index for index in failed if verdicts[index].status == "timeout"]
    known_mistakes = [index for index in failed if verdicts[index].diagnosis]
    reported = (timed_out or known_mistakes or failed)[0]
    verdict = verdicts[reported]
    safe = safe_verdict(verdict, question.id, cells)
    if reported == 0:
        quote = Quote(verdict.text(), safe.text() if follows_hidden_test else verdict.text())
        note = Note(NoteKind.TEST_FAILED, verdict=quote)
    elif question.is_guessable:
        note = Note(NoteKind.TEST_FAILED, verdict=safe.text())
    else:
        note = Note(NoteKind.HIDDEN_TEST_FAILED, title=titles[reported], verdict=safe.text())
    withheld = [line.text for line in verdict.lines() if line not in safe.lines()]
    detail = "" if reported == 0 else "\n".join(withheld)
    score = round(score, 5)
    return Mark(question.id, status, score, question.points, (note,), detail, verdict.diagnosis)


def _status_of_failure(score: float, verdicts: Sequence[Verdict]) -> Status:
    statuses = {verdict.status for verdict in verdicts}
    if "timeout" in statuses:
        return Status.TIMEOUT
    if score > 0:
        return Status.PARTIAL
    if "blank" in statuses:
        return Status.BLANK
    return Status.ERROR if "error" in statuses else Status.WRONG


def written_mark(question: Question, cells: Sequence[Cell], suite: Suite) -> Mark:
    """Leave a written answer for a TA, or mark it blank. Flag one that may be misplaced."""
    doubts = doubts_of_written(question, cells, suite)
    if written_answer(cells, question.id):
        return Mark(question.id, Status.UNMARKED, None, question.points, tuple(doubts))
    notes = doubts or [Note(NoteKind.NOT_ATTEMPTED)]
    return zero(question, Status.BLANK, *notes)
