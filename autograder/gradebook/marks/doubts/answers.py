"""Doubts on single answers. Most are notes that the grader put on a mark."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from autograder.gradebook.marks.doubts.doubt import Doubt, Topic, doubt_on
from autograder.gradebook.marks.final_marks import FinalMark
from autograder.gradebook.marks.graded_copy import GradedCopy
from autograder.gradebook.store.decisions import Standing, values_of
from autograder.gradebook.store.settlements import subject_on_work, version_of
from autograder.records.homework import StaffQuestion
from course_utils.engine.marks import Mark, Status
from course_utils.notes import Note, NoteKind, doubts_among

# The final marks of those of a notebook's questions that count.
Finals = Mapping[StaffQuestion, FinalMark]


def doubts_on_answers(
    copy: GradedCopy, finals: Finals, notebook_version: str, standing: Standing
) -> Iterator[Doubt]:
    """`copy` is the one in use, and `notebook_version` is that of the latest upload."""
    overrides = overrides_among(finals)
    for question, final in finals.items():
        mark = copy.mark(question).scaled(question)
        # Without a file, a mark's notes are the notebook's, which has its own doubt.
        notes = mark.notes if copy.graded.file and not has_full_marks(mark, question) else ()
        scores = {question.id: overrides[question.id]} if question.id in overrides else {}
        if not (scores or doubts_among(notes)):
            continue
        subject = subject_on_work(copy.graded.student, question.notebook, question.id)
        version = version_of(copy.graded.work_digest, copy.mark(question).score)
        doubt = doubt_on(Topic.ANSWER, subject, version, notes, standing)
        # In an earlier release, an override was how a TA settled a doubt.
        was_settled = bool(scores) and copy.graded.is_from_earlier_release
        if scores and _were_set_for_other_work(doubt, scores, notebook_version, standing):
            doubt = replace(doubt, notes=(*notes, Note(NoteKind.SCORE_SET_FOR_OTHER_WORK)))
        elif final.tested and has_full_marks(final.mark, question):
            continue  # It has completion credit, whatever TAs made of its tests.
        elif not doubt.settlements and (was_settled or has_full_marks(final.mark, question)):
            continue
        if doubt.kinds:
            yield replace(
                doubt,
                scores=scores,
                can_accept=final.mark.status != Status.UNGRADED,
                # Someone has set another score than the one that was accepted.
                is_reopened=any(settlement.scores != scores for settlement in doubt.settlements),
            )


def _were_set_for_other_work(
    doubt: Doubt, scores: Mapping[str, float], notebook_version: str, standing: Standing
) -> bool:
    """Tell whether an override came with a settlement that has lapsed.

    The override does not notice by itself, since the work that it judged lay outside the answer.
    """
    on_notebook = doubt.subject._replace(question="")
    settlements = values_of([*standing.on(doubt.subject), *standing.on(on_notebook)])
    versions = {each.version for each in settlements if scores.items() <= each.scores.items()}
    return bool(versions - {doubt.version}) and notebook_version not in versions


def has_full_marks(mark: Mark, question: StaffQuestion) -> bool:
    return mark.score is not None and mark.score >= question.scaled(question.points)


def overrides_among(finals: Finals) -> dict[str, float]:
    """Give the scores that TAs have set, by question, as a settlement stores them."""
    return {
        question.id: stored_score((final.mark.score or 0) / question.weight)
        for question, final in finals.items()
        if final.mark.has_note(NoteKind.SET_BY_TA)
    }


def stored_score(points: float) -> float:
    """Round a score on the author's scale, so that it reads the same under any weight."""
    return round(points, 3)
