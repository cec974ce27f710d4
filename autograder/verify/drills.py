"""Prove a drill on many draws: each answer is right, and the versions are many and fair."""

import cmath
import html
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from types import ModuleType

import sympy

from autograder.course.problem.drills import LoadedDrill, load_drills
from autograder.course.settings.config import Course
from autograder.errors import AuthoringError, place
from course_utils.drills import Answer, Blank, Drill, Version
from course_utils.drills.answers import same_answer, value_of
from course_utils.drills.figures import figure_svg
from course_utils.engine.workers import side_by_side
from course_utils.pages.students_text import markdown_html

DRAWS = 1_000
FEWEST_VERSIONS = 200
# The largest numerator or denominator that an answer may hold.
_LARGEST_NUMBER = 400
# If one set of answers is right more often than this, guessing pays.
_MOST_COMMON_SHARE = 0.6
# Typesetting is slow, and the draws differ mainly in their numbers.
_DRAWS_TYPESET = 5
_NOT_TYPESET = re.compile(r'<code class="not-typeset">(.*?)</code>', re.S)


@dataclass
class DrillReport:
    """A fault would give a wrong mark. Advice is about a question that is only poor."""

    versions: int = 0
    faults: list[str] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)


def prove_course(
    course: Course, workers: int, advance: Callable[[int], None]
) -> dict[str, list[DrillReport]]:
    """Prove every drill, and give the reports by notebook. `advance(total)` follows each one."""
    problems = list(dict.fromkeys(loaded.problem for loaded in load_drills(course)))
    # A drill cannot be sent to another process, so each worker loads its own.
    jobs = [(listed.name, replace(course, entries=(listed,))) for listed in problems]
    reports = {}
    for name, of_problem in side_by_side(_prove_each, jobs, workers, "spawn"):
        reports[name] = of_problem
        advance(len(jobs))
    return {listed.name: reports[listed.name] for listed in problems}


def _prove_each(course: Course) -> list[DrillReport]:
    return [prove_loaded(loaded) for loaded in load_drills(course)]


def prove_loaded(loaded: LoadedDrill, draws: int = DRAWS) -> DrillReport:
    """Prove a drill, and give each finding its file and line. A crash is a fault too."""
    try:
        with loaded.reporting_errors():
            report = prove_drill(loaded.drill, loaded.reference, draws)
    except AuthoringError as error:
        return DrillReport(faults=[str(error)])
    where = place(loaded.file, loaded.drill.name)
    faults = [f"{where}: {fault}." for fault in report.faults]
    return DrillReport(report.versions, faults, [f"{where}: {text}." for text in report.advice])


def prove_drill(drill: Drill, reference: ModuleType, draws: int = DRAWS) -> DrillReport:
    """Try the first `draws` seeds, and stop at the first that has a fault."""
    versions = []
    answers_by_wording: dict[tuple[str, str], tuple[Answer, ...]] = {}
    for seed in range(draws):
        version = drill.draw(seed)
        faults = list(faults_in(version, reference))
        if seed < _DRAWS_TYPESET:
            faults += faults_in_print(version)
        first_answers = answers_by_wording.setdefault(version.wording, version.answers)
        if not same_answer(first_answers, version.answers):
            faults.append("an earlier draw asks the same and has another answer")
        if faults:
            return DrillReport(faults=[f"draw {seed}: {fault}" for fault in faults])
        versions.append(version)
    if version.figure:
        figure_svg(version.figure)  # This raises if it cannot be drawn.
    distinct = len(answers_by_wording)
    return DrillReport(distinct, advice=list(_advice(versions, distinct)))


def _advice(versions: Sequence[Version], distinct: int) -> Iterator[str]:
    answers = tuple(version.answers for version in versions)
    if any(number > _LARGEST_NUMBER for number in _whole_numbers_in(answers)):
        yield f"some answers hold numbers above {_LARGEST_NUMBER}, which is hard by hand"
    if not versions[0].rubric and distinct < FEWEST_VERSIONS:
        yield f"{len(versions):,} draws gave only {distinct} versions; aim for {FEWEST_VERSIONS}"
    written = Counter(", ".join(map(str, version.answers)) for version in versions)
    commonest, times = written.most_common(1)[0]
    if commonest and times > _MOST_COMMON_SHARE * len(versions):
        yield f"most versions have the same answer, {commonest}"


def faults_in_print(version: Version) -> Iterator[str]:
    """Name each formula that cannot be typeset."""
    texts = [version.prompt, version.solution, *version.rubric]
    for blank in version.blanks:
        texts += [blank.label, *blank.options, *blank.mistakes]
    for text in texts:
        for formula in _NOT_TYPESET.findall(markdown_html(text)):
            yield f"the formula {html.unescape(formula)} cannot be typeset"


def faults_in(version: Version, reference: ModuleType) -> Iterator[str]:
    """Name each way in which a version could give a wrong mark."""
    if version.fault_in_steps:
        yield version.fault_in_steps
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
