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
    """The result of a question's tests at one point of the notebook."""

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


def graded(observations: Sequence[Observation], is_guessable: bool) -> Observation:
    """Choose the observation that gives the mark. They are given in the notebook's order."""
    chosen, below = _at_and_below_last_check(observations)
    attempts = [later for later in below if not later.is_blank]
    answers = [later for later in attempts if later.is_answer]
    if chosen.is_blank and attempts:
        chosen = (answers or attempts)[0]
    if is_guessable:
        return chosen  # Taking the best of several versions would reward guessing.
    return max([chosen, *answers], key=lambda observation: observation.rank)


def flag_other_versions(
    mark: Mark, observations: Sequence[Observation], is_guessable: bool
) -> Mark:
    """Flag the mark if a version that the student may have meant would score differently."""
    chosen = graded(observations, is_guessable)
    versions = _versions_to_compare(observations, chosen, is_guessable)
    others = [version for version in versions if version.mark.score != chosen.mark.score]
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


def flag_unseen_choice(mark: Mark, observations: Sequence[Observation], question: Question) -> Mark:
    """Flag a choice or a value that is given again where it does not count."""
    chosen = graded(observations, question.is_guessable)
    _, below = _at_and_below_last_check(observations)
    ignored = [later for later in below if later.is_answer and later.cell != chosen.cell]
    if not (question.is_guessable and ignored):
        return mark
    cells = {"cell": chosen.cell + 1, "later_cell": ignored[-1].cell + 1}
    return mark.with_notes(Note(NoteKind.GIVEN_AGAIN_BELOW_CHECK, **cells))


def _at_and_below_last_check(
    observations: Sequence[Observation],
) -> tuple[Observation, Sequence[Observation]]:
    """Give the observation made at the last check, real or assumed, and those after it."""
    for occasion in (Occasion.CHECK, Occasion.ASSUMED_CHECK):
        for index in reversed(range(len(observations))):
            if observations[index].occasion is occasion:
                return observations[index], observations[index + 1 :]
    return observations[-1], []  # The notebook ran out of time on the way to its check.


def _versions_to_compare(
    observations: Sequence[Observation], chosen: Observation, is_guessable: bool
) -> list[Observation]:
    """List the versions that the student may have meant to be graded."""
    at_check, below = _at_and_below_last_check(observations)
    versions = [o for o in observations if o.occasion is Occasion.CHECK and not o.is_blank]
    was_checked = at_check.occasion is Occasion.CHECK
    if was_checked or is_guessable:
        given_again = (later for later in below if later.occasion is not Occasion.NEW_HELPER)
        versions += [later for later in given_again if later.is_answer and not later.is_blank]
    if not was_checked or at_check.is_blank:
        # No check showed the student that these were lost.
        replaced = (o for o in observations if o.occasion is Occasion.REPLACED)
        versions += [lost for lost in replaced if lost.rank > chosen.rank]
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
