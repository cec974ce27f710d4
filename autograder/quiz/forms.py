"""Draw each question's numbers for every form, so that a neighbour's answers are of no use."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from autograder.course.problem.drills import LoadedDrill
from autograder.errors import warn
from autograder.quiz import MAKE_UP
from autograder.quiz.pools import Pool
from autograder.verify.drills import faults_in, faults_in_print
from course_utils.drills import Version
from course_utils.drills.answers import same_answer

_MOST_TRIES = 100


@dataclass(frozen=True)
class Drawn:
    """A question as one form asks it."""

    kind: LoadedDrill
    version: Version


@dataclass(frozen=True)
class Question:
    number: int
    pool: Pool
    # By the letter of each form.
    drawn: dict[str, Drawn]


def draw_question(number: int, pool: Pool, letters: Sequence[str], seed: str) -> Question:
    """Draw a version for each form. The pool's kinds take turns."""
    kinds = Random(seed).sample(pool.kinds, len(pool.kinds))
    drawn: dict[str, Drawn] = {}
    # The make-up is drawn first, so that asking for more forms changes none of the others.
    for turn, letter in enumerate([MAKE_UP, *letters]):
        kind = kinds[turn % len(kinds)]
        earlier = [other.version for other in drawn.values()]
        version = _most_unlike(earlier, kind, f"{seed} {letter}")
        _refuse_faults(kind, version)
        if any(_is_repeat(version, other) for other in earlier):
            warn(
                f"two forms share an answer to question {number}, since {kind.drill.name} has too "
                f"few versions. Ask for fewer --forms, or add `--swap {number}`."
            )
        drawn[letter] = Drawn(kind, version)
    return Question(number, pool, drawn)


def _most_unlike(earlier: Sequence[Version], kind: LoadedDrill, seed: str) -> Version:
    """Find a version that shares no number in a blank with an earlier one, or else the fewest."""
    tried = []
    for attempt in range(_MOST_TRIES):
        version = kind.draw(f"{seed} {attempt}")
        repeats = sum(_is_repeat(version, other) for other in earlier)
        shared = sum(_shared_numbers(version, other) for other in earlier)
        if not repeats and not shared:
            return version
        tried.append(((repeats, shared), version))
    return min(tried, key=lambda entry: entry[0])[1]


def _is_repeat(first: Version, second: Version) -> bool:
    has_same_answers = bool(first.blanks) and same_answer(first.answers, second.answers)
    return has_same_answers or first.wording == second.wording


def _shared_numbers(first: Version, second: Version) -> int:
    """Count the blanks that have the same answer in both. A choice has too few to keep apart."""
    pairs = zip(first.blanks, second.blanks, strict=False)
    return sum(same_answer(one.answer, other.answer) for one, other in pairs if not one.options)


def _refuse_faults(kind: LoadedDrill, version: Version) -> None:
    """Prove the very draw that is printed, since `statml verify` tries others."""
    with kind.reporting_errors():
        faults = [*faults_in(version, kind.reference), *faults_in_print(version)]
    if faults:
        raise kind.error(f"{faults[0]}. Correct the drill, and test it with `statml verify`.")
