"""The rule for which version of an answer is graded, and when a TA is told of the others.

The mark follows the student's last check. A function or formula further down can only raise it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from course_utils.checking.plain import Raised
from course_utils.engine.marks import Mark, Status
from course_utils.notebook_file.manifest import Question
from course_utils.notes import Note, NoteKind


class Occasion(Enum):
    """Why an answer was tested at some point of the notebook."""

    CHECK = auto()  # The student's own check ran here.
    ASSUMED_CHECK = auto()  # It would have, but it was deleted or its cell had stopped.
    REPLACED = auto()  # A version is about to be lost, and no check will see another.
    NEW_VERSION = auto()  # The answer was given again, below its last check.
    NEW_HELPER = auto()  # Something that a failing answer uses has changed.


@dataclass(frozen=True)
class Observation:
    """The outcome of a question's tests at one point of the notebook."""

    occasion: Occasion
    mark: Mark
    # The cell that last set the answer.
    cell: int
    # False where the name holds something else, such as a number in place of a function.
    is_answer: bool = True
    passed_public: bool = False
    undefined_name: str = ""
    # The notebook's names that a failing function uses.
    helpers: tuple[str, ...] = ()
    # Why an error that it raised may not happen with the student's Python or packages.
    version_note: str = ""
    # An error that it raised for lack of a file or package.
    lack: Raised | None = None

    @property
    def is_blank(self) -> bool:
        return self.mark.status == Status.BLANK

    @property
    def rank(self) -> float:
        """Higher is better. `ungraded` may hide any score, so only full marks beat it."""
        if self.mark.status == Status.CORRECT:
            return math.inf
        return self.mark.max_score if self.mark.score is None else self.mark.score


def graded(seen: Sequence[Observation], is_guessable: bool) -> Observation:
    """Choose the observation that gives the mark. `seen` is in the notebook's order."""
    index = _last_check(seen)
    chosen, below = seen[index], [later for later in seen[index + 1 :] if not later.is_blank]
    answers = [later for later in below if later.is_answer]
    if chosen.is_blank and below:
        chosen = (answers or below)[0]
    if is_guessable:
        return chosen  # Taking the best of several versions would reward guessing.
    return max([chosen, *answers], key=lambda observation: observation.rank)


def flag_other_versions(mark: Mark, seen: Sequence[Observation], is_guessable: bool) -> Mark:
    """Flag the mark if a version that the student may have meant would get another."""
    chosen = graded(seen, is_guessable)
    others = [
        o for o in _versions_to_compare(seen, is_guessable) if o.mark.score != chosen.mark.score
    ]
    if mark.status != Status.CORRECT:
        # A worse version is no reason to doubt a mark that has lost points.
        others = [other for other in others if other.rank > chosen.rank]
    if not others or mark.status == Status.UNGRADED:
        return mark
    if not mark.notes:
        mark = mark.with_notes(Note(NoteKind.GRADED_CELL, cell=chosen.cell + 1))
    for note in map(_note, others):
        if note not in mark.notes:
            mark = mark.with_notes(note)
    return mark


def flag_unseen_choice(mark: Mark, seen: Sequence[Observation], question: Question) -> Mark:
    """Flag a choice or a value that is given again where it does not count."""
    chosen = graded(seen, question.is_guessable)
    later = [o for o in seen[_last_check(seen) + 1 :] if o.is_answer and o.cell != chosen.cell]
    if not (question.is_guessable and later):
        return mark
    cells = {"cell": chosen.cell + 1, "later_cell": later[-1].cell + 1}
    return mark.with_notes(Note(NoteKind.GIVEN_AGAIN_BELOW_CHECK, **cells))


def _last_check(seen: Sequence[Observation]) -> int:
    """Find the index of the observation made at the last check, real or assumed."""
    for occasion in (Occasion.CHECK, Occasion.ASSUMED_CHECK):
        if indexes := [index for index, o in enumerate(seen) if o.occasion is occasion]:
            return indexes[-1]
    return len(seen) - 1  # The notebook ran out of time on the way to its check.


def _versions_to_compare(seen: Sequence[Observation], is_guessable: bool) -> list[Observation]:
    """List the versions that the student may have meant to be graded."""
    index, chosen = _last_check(seen), graded(seen, is_guessable)
    versions = [o for o in seen if o.occasion is Occasion.CHECK and not o.is_blank]
    was_checked = seen[index].occasion is Occasion.CHECK
    if was_checked or is_guessable:
        below = (o for o in seen[index + 1 :] if o.occasion is not Occasion.NEW_HELPER)
        versions += [o for o in below if o.is_answer and not o.is_blank]
    if not was_checked or seen[index].is_blank:
        # No check showed the student that these were lost.
        lost = (o for o in seen if o.occasion is Occasion.REPLACED)
        versions += [o for o in lost if o.rank > chosen.rank]
    return versions


def _note(other: Observation) -> Note:
    outcome = Note(NoteKind.WOULD_BE_UNGRADED)
    if other.mark.score is not None:
        outcome = Note(NoteKind.WOULD_SCORE, score=other.mark.score, max_score=other.mark.max_score)
    kind = {
        Occasion.CHECK: NoteKind.VERSION_CHECKED_EARLIER,
        Occasion.REPLACED: NoteKind.VERSION_REPLACED,
    }.get(other.occasion, NoteKind.VERSION_ELSEWHERE)
    return Note(kind, cell=other.cell + 1, outcome=outcome)
