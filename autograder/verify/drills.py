"""Prove a drill on many draws: each answer is right, and the versions are many and fair."""

import cmath
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from types import ModuleType

import sympy

from course_utils.drills import Answer, Blank, Drill, Version
from course_utils.drills.answers import same_answer, value_of
from course_utils.drills.drawing import MOST_STEPS

DRAWS = 1_000
FEWEST_VERSIONS = 200
# The largest numerator or denominator that an answer may hold.
_LARGEST_NUMBER = 400
# If one set of answers is right more often than this, guessing pays.
_MOST_COMMON_SHARE = 0.6


@dataclass
class DrillReport:
    """A fault would give a wrong mark. Advice is about a question that is only poor."""

    versions: int = 0
    faults: list[str] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)


def prove_drill(drill: Drill, reference: ModuleType, draws: int = DRAWS) -> DrillReport:
    """Try the first `draws` seeds, and stop at the first that has a fault."""
    answers_by_question: dict[tuple[str, str], list[Answer]] = {}
    times_right: Counter[str] = Counter()
    advice: dict[str, None] = {}
    for seed in range(draws):
        version = drill.draw(seed)
        answers = [blank.answer for blank in version.blanks]
        question = (version.prompt, version.figure.description if version.figure else "")
        faults = list(_faults(version, reference))
        if not same_answer(
            tuple(answers_by_question.setdefault(question, answers)), tuple(answers)
        ):
            faults.append("an earlier draw asks the same and has another answer")
        if faults:
            return DrillReport(faults=[f"draw {seed}: {fault}" for fault in faults])
        times_right[repr(answers)] += 1
        if any(number > _LARGEST_NUMBER for number in _whole_numbers_in(tuple(answers))):
            advice[f"some answers hold numbers above {_LARGEST_NUMBER}, which is hard by hand"] = (
                None
            )
    versions = len(answers_by_question)
    if not version.rubric and versions < FEWEST_VERSIONS:
        advice[f"{draws:,} draws gave only {versions} versions; aim for {FEWEST_VERSIONS}"] = None
    if version.blanks and max(times_right.values()) > _MOST_COMMON_SHARE * draws:
        advice[f"most versions have the same answer, {times_right.most_common(1)[0][0]}"] = None
    return DrillReport(versions, advice=list(advice))


def _faults(version: Version, reference: ModuleType) -> Iterator[str]:
    if not 1 <= len(version.blanks) + len(version.rubric) <= MOST_STEPS:
        yield f"it must have from 1 to {MOST_STEPS} blanks and rubric items in all"
    recomputed = version.recompute(reference)
    if len(recomputed) != len(version.blanks):
        yield f"`recompute` gives {len(recomputed)} answers for {len(version.blanks)} blanks"
        return
    for blank, answer in zip(version.blanks, recomputed, strict=True):
        if not same_answer(blank.answer, answer):
            yield f"{blank.label} is {blank.answer} in the key, but `recompute` gives {answer}"
        if not all(_fits(blank, result) for result in (blank.answer, *blank.mistakes.values())):
            yield f"{blank.label} has a result that is undefined, inexact or not among its options"


def _fits(blank: Blank, result: Answer) -> bool:
    if blank.options or isinstance(result, str):
        return result in blank.options
    if isinstance(result, tuple):
        return all(_fits(blank, part) for part in result)
    if isinstance(result, int | Fraction):
        return True
    if not isinstance(result, sympy.Expr) or result.has(sympy.Float):
        return False
    value = value_of(result)
    return not cmath.isnan(value) and value.imag == 0


def _whole_numbers_in(answer: Answer) -> Iterator[int]:
    if isinstance(answer, tuple):
        for part in answer:
            yield from _whole_numbers_in(part)
    elif isinstance(answer, int | Fraction):
        yield from (abs(answer.numerator), answer.denominator)
    elif isinstance(answer, sympy.Expr):
        for number in answer.atoms(sympy.Rational):
            yield from (abs(number.p), number.q)
