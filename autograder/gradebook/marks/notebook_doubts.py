"""Doubts on one notebook, and on its answers. Only what could change the total is one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from autograder.gradebook.marks.final_marks import FinalMark
from autograder.gradebook.store.copies import is_answered, is_missing
from autograder.gradebook.store.decisions import Standing
from autograder.gradebook.store.gradebook import Gradebook
from autograder.gradebook.store.settlements import (
    Doubt,
    Topic,
    doubt_on,
    every_settlement,
    settlement_of,
    subject_on_work,
    version_of,
)
from autograder.records.homework import StaffQuestion
from autograder.records.uploads import GradedNotebook
from course_utils.engine.marks import Mark, Status, ungraded
from course_utils.notes import Note, NoteKind, doubts_among, text_of


@dataclass(frozen=True)
class GradedCopy:
    """One copy of a notebook, with the grader's marks and its answers' digests by question."""

    graded: GradedNotebook
    marks: Mapping[str, Mark]
    digests: Mapping[str, str]

    @classmethod
    def read(cls, gradebook: Gradebook, graded: GradedNotebook) -> "GradedCopy":
        marks = {mark.question: mark for mark in gradebook.copies.marks(graded.key)}
        return cls(graded, marks, gradebook.copies.answer_digests(graded.key))

    def mark(self, question: StaffQuestion) -> Mark:
        return self.marks.get(question.id) or ungraded(question, NoteKind.NOT_LOOKED_FOR)

    def outcome(self, question: StaffQuestion) -> object:
        """Give the score or, for an answer that has none yet, what is written in it."""
        score = self.mark(question).score
        return self.digests.get(question.id) if score is None else score


def doubt_on_notebook(
    copies: Sequence[GradedCopy],
    finals: Mapping[StaffQuestion, FinalMark],
    may_come: bool,
    standing: Standing,
) -> Doubt | None:
    """`copies` start with the grader's choice. `finals` are those of the questions that count."""
    first, *others = copies
    rivals = [copy for copy in others if _is_a_rival(copy, first, list(finals))]
    notes = [note for note in first.graded.notes if _bears_on_total(note, copies, rivals, finals)]
    if any(copy.graded.is_earlier for copy in rivals):
        notes.append(Note(NoteKind.EARLIER_WORK_LACKING))
    elif is_missing(first.marks.values()):
        earlier = (tuple(doubts_among(copy.graded.notes)) for copy in others)
        if unread := next(filter(None, earlier), None):
            notes.append(Note(NoteKind.EARLIER_WORK_IN_DOUBT, doubt=text_of(unread)))
    if may_come and is_missing(map(first.mark, finals)):
        notes.append(Note(NoteKind.NOTEBOOK_MAY_COME))
    subject = subject_on_work(first.graded.student, first.graded.notebook)
    doubt = doubt_on(Topic.NOTEBOOK, subject, first.graded.version, tuple(notes), standing)
    chosen = {settlement_of(decision).choice for decision in doubt.settlements} - {None}
    if is_lost := bool(chosen - {copy.graded.copy for copy in others}):
        notes.append(Note(NoteKind.CHOSEN_COPY_NOT_HERE))
    if not first.graded.file and first.marks and any(q.id not in first.marks for q in finals):
        notes.append(Note(NoteKind.NOT_LOOKED_FOR))
    has_full_marks = all(_is_full(final.mark, question) for question, final in finals.items())
    matters = rivals or not has_full_marks or _suspects_others(notes)
    if not (doubt.settlements or (doubts_among(notes) and matters)):
        return None
    choices = [c.graded.copy for c in others if c in rivals or c.graded.copy in chosen]
    if is_outdated := _was_settled_on_other_questions(doubt, finals, has_choices=bool(choices)):
        notes.append(Note(NoteKind.OTHER_QUESTIONS_COUNT))
    return replace(
        doubt,
        notes=tuple(notes),
        choices=choices,
        questions=sorted(question.id for question in finals),
        can_accept=first.graded.file != "" or not _has_no_score(finals),
        is_reopened=is_lost or is_outdated,
        scores=_scores_in_force(doubt, finals),
    )


def _was_settled_on_other_questions(
    doubt: Doubt, finals: Mapping[StaffQuestion, FinalMark], has_choices: bool
) -> bool:
    """Any change can make another copy better. With one copy, only an unseen mark matters."""
    now = {question.id for question in finals}
    short = {
        question.id for question, final in finals.items() if not _is_full(final.mark, question)
    }
    then = [set(settlement_of(decision).questions) for decision in doubt.settlements]
    return bool(then) and not any(seen == now if has_choices else seen >= short for seen in then)


def _scores_in_force(doubt: Doubt, finals: Mapping[StaffQuestion, FinalMark]) -> dict[str, float]:
    """Give the overrides that came with a doubt's settlements, so that the next keeps them."""
    given = {pair for each in map(settlement_of, doubt.settlements) for pair in each.scores.items()}
    overrides = (pair for q, final in finals.items() for pair in _override_of(q, final).items())
    return dict(pair for pair in overrides if pair in given)


def _override_of(question: StaffQuestion, final: FinalMark) -> dict[str, float]:
    if not final.mark.has_note(NoteKind.SET_BY_TA):
        return {}
    return {question.id: stored_score((final.mark.score or 0) / question.weight)}


def _is_a_rival(other: GradedCopy, first: GradedCopy, questions: Sequence[StaffQuestion]) -> bool:
    """Tell whether a copy would score differently. An earlier one counts only where it adds."""
    if not other.graded.file:
        return False
    if other.graded.is_earlier:
        questions = [question for question in questions if not is_answered(first.mark(question))]
    return any(other.outcome(question) != first.outcome(question) for question in questions)


def _bears_on_total(
    note: Note,
    copies: Sequence[GradedCopy],
    rivals: Sequence[GradedCopy],
    finals: Mapping[StaffQuestion, FinalMark],
) -> bool:
    first, *others = copies
    if note.kind in (NoteKind.SEVERAL_COPIES, NoteKind.HIDDEN_COPIES):
        # An earlier release did not grade the other copies, so their scores are unknown.
        are_known = any(not copy.graded.is_earlier for copy in others)
        return not are_known or any(not copy.graded.is_earlier for copy in rivals)
    blank = {name for name, mark in first.marks.items() if not is_answered(mark)}
    if note.kind is NoteKind.STRAY_FILES and blank:
        return any(question.id in blank for question in finals)
    return True


def _suspects_others(notes: Sequence[Note]) -> bool:
    """Tell whether the notes hint at other copies or students, whatever this copy's marks are."""
    return any(n.kind in (NoteKind.SEVERAL_STUDENTS, NoteKind.SEVERAL_COPIES) for n in notes)


def _is_full(mark: Mark, question: StaffQuestion) -> bool:
    return mark.score is not None and mark.score >= question.scaled(question.points)


def _has_no_score(finals: Mapping[StaffQuestion, FinalMark]) -> bool:
    return any(final.mark.status == Status.UNGRADED for final in finals.values())


def stored_score(points: float) -> float:
    """Round a score on the author's scale, so that it reads the same under any weight."""
    return round(points, 3)


def doubts_on_answers(
    copy: GradedCopy, finals: Mapping[StaffQuestion, FinalMark], version: str, standing: Standing
) -> Iterator[Doubt]:
    """`copy` is the one in use, and `version` is that of the latest upload."""
    for question, final in finals.items():
        mark, scores = copy.mark(question).scaled(question), _override_of(question, final)
        # Without a file, the notes are those of the notebook.
        notes = mark.notes if copy.graded.file and not _is_full(mark, question) else ()
        if not (scores or doubts_among(notes)):
            continue
        subject = subject_on_work(copy.graded.student, question.notebook, question.id)
        answer_version = version_of(copy.graded.work_digest, copy.mark(question).score)
        doubt = doubt_on(Topic.ANSWER, subject, answer_version, notes, standing)
        if scores and _were_set_for_other_work(doubt, scores, version, standing):
            doubt = replace(doubt, notes=(*notes, Note(NoteKind.SCORE_SET_FOR_OTHER_WORK)))
        elif not doubt.settlements and _needs_no_settling(copy, question, final, scores):
            continue
        if doubt.kinds:
            yield replace(
                doubt,
                scores=scores,
                can_accept=final.mark.status != Status.UNGRADED,
                # Someone has set another score than the one that was accepted.
                is_reopened=any(settlement_of(d).scores != scores for d in doubt.settlements),
            )


def _needs_no_settling(
    copy: GradedCopy, question: StaffQuestion, final: FinalMark, scores: Mapping[str, float]
) -> bool:
    """In an earlier release, an override was how a TA settled a doubt."""
    return _is_full(final.mark, question) or bool(scores and copy.graded.is_from_earlier_release)


def _were_set_for_other_work(
    doubt: Doubt, scores: Mapping[str, float], notebook_version: str, standing: Standing
) -> bool:
    """Tell whether an override came with a settlement that has lapsed.

    The override does not notice by itself, since the work that it judged lay outside the answer.
    """
    subjects = (doubt.subject, doubt.subject._replace(question=""))
    every = (each for subject in subjects for each in every_settlement(subject, standing))
    versions = {each.version for each in every if scores.items() <= each.scores.items()}
    return bool(versions - {doubt.version}) and notebook_version not in versions
