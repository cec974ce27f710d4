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
    safe = safe_verdict(verdict, question.id, cells)
    if index == 0:
        quote = Quote(verdict.text(), safe.text() if follows_hidden_test else verdict.text())
        failure, detail = Note(NoteKind.TEST_FAILED, verdict=quote), ""
    else:
        failure = Note(NoteKind.HIDDEN_TEST_FAILED, title=titles[index], verdict=safe.text())
        if question.is_guessable:
            failure = Note(NoteKind.TEST_FAILED, verdict=safe.text())
        withheld = [line.text for line in verdict.lines() if line not in safe.lines()]
        detail = "\n".join(withheld)
    score = round(score, 5)
    return Mark(question.id, status, score, question.points, (failure,), detail, verdict.diagnosis)


def written_mark(question: Question, cells: Sequence[Cell], suite: Suite) -> Mark:
    """Leave a written answer for a TA, or mark it blank. Flag one that may be misplaced."""
    doubts = doubts_of_written(question, cells, suite)
    if written_answer(cells, question.id):
        return Mark(question.id, Status.UNMARKED, None, question.points, tuple(doubts))
    return zero(question, Status.BLANK, *doubts or [Note(NoteKind.NOT_ATTEMPTED)])
