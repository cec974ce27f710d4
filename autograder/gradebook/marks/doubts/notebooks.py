"""Doubts on one notebook and its copies. Only what could change the total is one."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from autograder.gradebook.marks.completion import Completion
from autograder.gradebook.marks.doubts.answers import Finals, has_full_marks, overrides_among
from autograder.gradebook.marks.doubts.doubt import Doubt, Topic, doubt_on
from autograder.gradebook.marks.graded_copy import GradedCopy
from autograder.gradebook.store.copies import is_answered, is_missing
from autograder.gradebook.store.decisions import Standing
from autograder.gradebook.store.settlements import subject_on_work
from autograder.records.homework import StaffQuestion
from course_utils.engine.marks import Status
from course_utils.notes import Note, NoteKind, doubts_among, text_of

# These hint at other copies or other students, so they matter even beside full marks.
_HINTS_OF_OTHER_WORK = (NoteKind.SEVERAL_STUDENTS, NoteKind.SEVERAL_COPIES)


def doubt_on_notebook(
    copies: Sequence[GradedCopy],
    finals: Finals,
    may_come: bool,
    standing: Standing,
    completion: Completion,
) -> Doubt | None:
    """`copies` start with the grader's choice. `may_come` means that the student still has time."""
    first, *others = copies
    rivals = [
        copy
        for copy in others
        if _scores_differently(copy, first, _questions_at_stake(copy, first, finals, completion))
    ]

    notes = [note for note in first.graded.notes if _bears_on_total(note, copies, rivals, finals)]
    notes += _notes_on_earlier_work(copies, rivals)
    if may_come and is_missing(first.mark(question) for question in finals):
        notes.append(Note(NoteKind.NOTEBOOK_MAY_COME))

    subject = subject_on_work(first.graded.student, first.graded.notebook)
    doubt = doubt_on(Topic.NOTEBOOK, subject, first.graded.version, notes, standing)
    chosen = {settlement.choice for settlement in doubt.settlements} - {None}
    is_choice_gone = not chosen <= {copy.graded.copy for copy in others}
    if is_choice_gone:
        notes.append(Note(NoteKind.CHOSEN_COPY_NOT_HERE))
    lacks_a_question = any(question.id not in first.marks for question in finals)
    if first.marks and lacks_a_question and not first.graded.file:
        notes.append(Note(NoteKind.NOT_LOOKED_FOR))

    below_full = {q.id for q, final in finals.items() if not has_full_marks(final.mark, q)}
    matters = rivals or below_full or any(note.kind in _HINTS_OF_OTHER_WORK for note in notes)
    if not doubt.settlements and not (matters and doubts_among(notes)):
        return None

    choices = [copy.graded.copy for copy in others if copy in rivals or copy.graded.copy in chosen]
    is_outdated = _was_settled_on_other_questions(doubt, finals, below_full, bool(choices))
    if is_outdated:
        notes.append(Note(NoteKind.OTHER_QUESTIONS_COUNT))
    lacks_a_score = any(final.mark.status == Status.UNGRADED for final in finals.values())
    return replace(
        doubt,
        notes=tuple(notes),
        choices=choices,
        questions=tuple(sorted(question.id for question in finals)),
        can_accept=bool(first.graded.file) or not lacks_a_score,
        is_reopened=is_choice_gone or is_outdated,
        scores=_scores_in_force(doubt, finals),
    )


def _questions_at_stake(
    other: GradedCopy, first: GradedCopy, finals: Finals, completion: Completion
) -> list[StaffQuestion]:
    """Leave out each question for which either copy would earn all the points."""
    return [
        question
        for question, final in finals.items()
        if not has_full_marks(final.mark, question)
        or not all(completion.is_enough(copy, question) for copy in (first, other))
    ]


def _scores_differently(
    other: GradedCopy, first: GradedCopy, questions: Iterable[StaffQuestion]
) -> bool:
    """Compare a copy with the grader's choice. An earlier one counts only where it adds."""
    if not other.graded.file:
        return False
    if other.graded.is_earlier:
        questions = [question for question in questions if not is_answered(first.mark(question))]
    return any(other.score_or_digest(q) != first.score_or_digest(q) for q in questions)


def _bears_on_total(
    note: Note, copies: Sequence[GradedCopy], rivals: Sequence[GradedCopy], finals: Finals
) -> bool:
    """Tell whether a note from intake could change the total. Most kinds always could."""
    first, *others = copies
    if note.kind in (NoteKind.SEVERAL_COPIES, NoteKind.HIDDEN_COPIES):
        # An earlier release did not grade the other copies, so their scores are unknown.
        are_known = any(not copy.graded.is_earlier for copy in others)
        return not are_known or any(not copy.graded.is_earlier for copy in rivals)
    if note.kind is NoteKind.STRAY_FILES:
        blank = {name for name, mark in first.marks.items() if not is_answered(mark)}
        return not blank or any(question.id in blank for question in finals)
    return True


def _notes_on_earlier_work(
    copies: Sequence[GradedCopy], rivals: Sequence[GradedCopy]
) -> list[Note]:
    first, *others = copies
    if any(copy.graded.is_earlier for copy in rivals):
        return [Note(NoteKind.EARLIER_WORK_LACKING)]
    if is_missing(first.marks.values()):
        for copy in others:
            doubts = doubts_among(copy.graded.notes)
            if doubts:
                return [Note(NoteKind.EARLIER_WORK_IN_DOUBT, doubt=text_of(doubts))]
    return []


def _was_settled_on_other_questions(
    doubt: Doubt, finals: Finals, below_full: set[str], has_choices: bool
) -> bool:
    """Tell whether the questions that count have changed in a way that the TA must see."""
    seen_by_each = [set(settlement.questions) for settlement in doubt.settlements]
    if not seen_by_each:
        return False
    if has_choices:
        # Any change can make another copy the better one.
        return {question.id for question in finals} not in seen_by_each
    return not any(below_full <= seen for seen in seen_by_each)


def _scores_in_force(doubt: Doubt, finals: Finals) -> dict[str, float]:
    """Give the overrides that came with a doubt's settlements, and that still stand."""
    return {
        question: score
        for question, score in overrides_among(finals).items()
        if any(settlement.scores.get(question) == score for settlement in doubt.settlements)
    }
