"""Make one mistake cost once.

An answer may use an earlier one, as hints often advise. If both fail, the later one is tested
again, in a child of its own, with the reference in place of the earlier one. That child never gets
the reference of the question that it is testing, and none of its text is kept.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace

from course_utils.engine.marks import Mark, Status, ungraded
from course_utils.engine.suite import Suite
from course_utils.notebook_file.manifest import Question
from course_utils.notes import Note, NoteKind

_FAILED = (Status.PARTIAL, Status.WRONG, Status.ERROR, Status.TIMEOUT)


def faulty_answers_used(
    question: Question, names_used: Collection[str], marks: Mapping[str, Mark], suite: Suite
) -> list[Question]:
    """List the earlier questions, wrong or blank, whose answers a failing answer uses."""
    if marks[question.id].status not in _FAILED:
        return []
    questions = suite.outline.questions
    return [
        earlier
        for earlier in questions[: questions.index(question)]
        if earlier.id in suite.references
        and earlier.id in marks
        and marks[earlier.id].status != Status.CORRECT
        and any(name in names_used for name in earlier.names)
    ]


def better_mark(
    question: Question, first: Mark, second: Mark, replaced: Collection[Question]
) -> Mark:
    """Take the score of the second test if it is higher, and say why."""
    if second.score is None:
        # The answer may be right, so the first score must not stand.
        return ungraded(question, detail="Its test with a right earlier answer did not finish.")
    if second.score <= (first.score or 0):
        return first
    note = Note(NoteKind.EARLIER_FAULT_COSTS_ONCE, earlier=[question.id for question in replaced])
    if second.status == Status.CORRECT:
        return Mark(first.question, Status.CORRECT, second.score, first.max_score, (note,))
    return replace(first, status=Status.PARTIAL, score=second.score).with_notes(note)
