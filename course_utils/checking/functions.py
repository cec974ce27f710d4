"""Check code questions, against stored results or by a property."""

from collections.abc import Callable, Sequence, Set
from dataclasses import replace
from typing import Any

import numpy as np

from course_utils.checking.answers import Answers, Arguments, LocalAnswers
from course_utils.checking.describe import raised_verdict, show_call, show_result
from course_utils.checking.labels import as_python, leaves
from course_utils.checking.plain import Raised
from course_utils.checking.precision import LOST_PRECISION, precision_advice
from course_utils.checking.results import Compare, Comparer, Fault, FaultKind, Floats, with_shape
from course_utils.checking.verdict import CheckFailed, Verdict, not_attempted
from course_utils.notebook_file.answered import PLACEHOLDER_ERROR, is_placeholder

Stored = dict[str, Any]
# The fault of each failing case, with the case's number.
Faults = list[tuple[Fault, int]]


class Probe:
    """Lets a property call the student's function. An exception in a call fails the check."""

    def __init__(self, answers: Answers, stored: Stored) -> None:
        self._answers, self._stored, self._name = answers, stored, stored["names"][0]

    def results(self, calls: Sequence[Arguments]) -> list[Any]:
        """Call the function with each tuple of arguments, and return the results as plain data.

        A dict stays a dict, and a table loses its labels.
        """
        results = _results(self._answers, self._stored, calls)
        for arguments, result in zip(calls, results, strict=True):
            if isinstance(result, Raised):
                detail = show_call(self._stored, arguments)
                raise CheckFailed(raised_verdict(self._name, result, detail))
        return list(map(as_python, results))

    def numbers(self, calls: Sequence[Arguments], shape: tuple[int, ...] = ()) -> Floats:
        """Like `results`, but stack them in one array. Each must be finite and of this shape."""
        results = self.results(calls)
        if not shape and all(type(result) is float for result in results):
            stacked = np.array(results)
            if np.isfinite(stacked).all():
                return stacked
        return np.array([self.finite(*pair, shape) for pair in zip(results, calls, strict=True)])

    def finite(self, result: Any, arguments: Arguments, shape: tuple[int, ...] = ()) -> Floats:
        """Convert one result to a finite array of this shape, or fail the check."""
        array = with_shape(result, shape, "The result", any_length=False)
        if not isinstance(array, Fault) and np.isfinite(array).all():
            return array
        fault = Comparer().fault(result, np.zeros(shape), arguments)
        assert fault is not None
        detail = f"{show_call(self._stored, arguments)}\n{show_result('got', result, ())}"
        raise CheckFailed(
            Verdict("wrong", fault.summary, detail, quotes_nothing=fault.quotes_nothing)
        )


def _results(answers: Answers, stored: Stored, calls: Sequence[Arguments]) -> list[Any]:
    if answers.state(name := stored["names"][0]) != "function":
        summary = (
            f"`{name}` is not a {stored.get('noun', 'function')}. Has a later line reused its name?"
        )
        raise CheckFailed(Verdict("wrong", summary))
    results = list(answers.call(name, calls, stored.get("use", "")))
    if results and all(_is_from_placeholder(result) for result in results):
        raise not_attempted(name)
    return results


def _is_from_placeholder(result: Any) -> bool:
    return (
        result.kind == PLACEHOLDER_ERROR if isinstance(result, Raised) else is_placeholder(result)
    )


def check_property(answers: Answers, stored: Stored, holds: Callable[[Probe, Any], None]) -> None:
    holds(Probe(answers, stored), stored["data"])


def comparer_for(stored: Stored, compare: Compare | None) -> Comparer:
    return Comparer(
        stored["parts"], stored["atol"], stored["any_length"], compare, stored.get("ordered", False)
    )


def faults_in(results: list[Any], stored: Stored, comparer: Comparer) -> Faults:
    faults = []
    cases = zip(results, stored["calls"], stored["accepted"], strict=True)
    for place, (got, arguments, (expected, *others)) in enumerate(cases):
        fault = comparer.fault(got, expected, arguments)
        if fault and all(comparer.fault(got, other, arguments) for other in others):
            faults.append((fault, place))
    return faults


def check_cases(answers: Answers, stored: Stored, compare: Compare | None) -> str:
    """Compare results with the stored ones. Raise CheckFailed, or return any warning."""
    comparer = comparer_for(stored, compare)
    results = _results(answers, stored, stored["calls"])
    faults = faults_in(results, stored, comparer)
    # The grader shows no warnings.
    if not faults and not isinstance(answers, LocalAnswers):
        return ""
    conventions = zip(*stored["accepted"], strict=True)
    imprecise = max(precision_advice(results, expected) for expected in conventions)
    if not faults:
        return imprecise
    fault, verdict = _worst(faults, results, stored)
    if verdict.diagnosis:
        raise CheckFailed(verdict)
    if imprecise and fault.kind is FaultKind.VALUE:
        raise CheckFailed(replace(verdict, diagnosis=LOST_PRECISION, advice=imprecise))
    if known := _known_mistakes(results, faults, stored, comparer):
        raise CheckFailed(_with_diagnosis(verdict, known[0]))
    if all(other.diagnosis for other, _ in faults):
        # One input can fit a diagnosis by chance, so the comparison must explain every failure.
        raise CheckFailed(replace(verdict, diagnosis=fault.diagnosis, advice=fault.advice))
    # A wrong formula often overflows as well. Its finite results can still show what is wrong.
    overflowed = {place for other, place in faults if other.kind is FaultKind.NOT_FINITE}
    finite = [(other, place) for other, place in faults if place not in overflowed]
    if overflowed and len(finite) > 1:
        known = _known_mistakes(results, finite, stored, comparer, overflowed)
        if len({mistake["diagnosis"] for mistake in known}) == 1:
            verdict = _with_diagnosis(_worst(finite, results, stored)[1], known[0])
    raise CheckFailed(verdict)


def _worst(faults: Faults, results: list[Any], stored: Stored) -> tuple[Fault, Verdict]:
    """Pick the fault to report, and make its verdict. Cases are stored smallest first."""
    fault, place = min(faults, key=lambda found: (found[0].kind, found[1]))
    got, detail = results[place], show_call(stored, stored["calls"][place])
    if fault.kind is FaultKind.RAISED:
        return fault, raised_verdict(stored["names"][0], got, detail)
    detail += f"\n{show_result('got', got, stored['parts'])}"
    if not stored.get("hides_expected"):
        detail += f"\n{show_result('expected', stored['accepted'][place][0], stored['parts'])}"
        detail = f"{detail}\n{fault.detail}".rstrip()
    return fault, Verdict("wrong", fault.summary, detail, quotes_nothing=fault.quotes_nothing)


def _with_diagnosis(verdict: Verdict, mistake: Stored) -> Verdict:
    return replace(verdict, diagnosis=mistake["diagnosis"], advice=mistake["advice"])


def _known_mistakes(
    results: list[Any],
    faults: Faults,
    stored: Stored,
    comparer: Comparer,
    ignored: Set[int] = frozenset(),
) -> list[Stored]:
    """Find the known mistakes that fail on the student's failing cases, with the same results."""
    failing, known = {place for _, place in faults}, []
    for mistake in stored["mistakes"]:
        wrong = {place: result for place, result in mistake["results"] if place not in ignored}
        if wrong.keys() == failing and _has_same_results(wrong, results, stored, comparer):
            known.append(mistake)
    return known


def _has_same_results(
    wrong: dict[int, Any], results: list[Any], stored: Stored, comparer: Comparer
) -> bool:
    """Tell whether the student's results equal a mistake's, which are keyed by case number."""
    # A question's own comparison may judge against the inputs alone, or assume a sound target.
    literal = replace(comparer, compare=None)
    for place, known in wrong.items():
        got, arguments = results[place], stored["calls"][place]
        if isinstance(known, Raised):
            same = isinstance(got, Raised) and got.kind == known.kind
        elif comparer.compare is None:
            same = comparer.fault(got, known, arguments) is None
        else:
            own_fault = comparer.fault(known, stored["accepted"][place][0], arguments)
            comparable = (
                (own_fault is None or own_fault.kind is FaultKind.VALUE)
                and _is_finite(known)
                and comparer.fault(known, known, arguments) is None
            )
            same = (comparer if comparable else literal).fault(got, known, arguments) is None
        if not same:
            return False
    return True


def _is_finite(result: Any) -> bool:
    entries = (entry for entry, _, _ in leaves(result, result))
    return all(e is not None and (isinstance(e, str) or np.isfinite(e).all()) for e in entries)
