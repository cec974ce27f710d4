"""Check code questions, against stored results or by a property."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from course_utils.checking.answers import Answers, Arguments, LocalAnswers
from course_utils.checking.describe import raised_verdict, show_call, show_result
from course_utils.checking.labels import as_python, leaves
from course_utils.checking.plain import Raised
from course_utils.checking.precision import LOST_PRECISION, precision_advice
from course_utils.checking.results import Compare, Comparer, Fault, FaultKind, Floats, with_shape
from course_utils.checking.verdict import CheckFailed, Mismatch, Verdict, not_attempted
from course_utils.notebook_file.answered import PLACEHOLDER_ERROR, is_placeholder

Stored = dict[str, Any]
# The fault of each failing case, by the case's number.
Faults = dict[int, Fault]


class Probe:
    """Lets a property call the student's function. An exception in a call fails the check."""

    def __init__(self, answers: Answers, stored: Stored) -> None:
        self._answers, self._stored = answers, stored

    def results(self, calls: Sequence[Arguments]) -> list[Any]:
        """Call the function with each tuple of arguments, and return the results as plain data.

        A dict stays a dict, and a table loses its labels.
        """
        results = _results(self._answers, self._stored, calls)
        for arguments, result in zip(calls, results, strict=True):
            if isinstance(result, Raised):
                detail = show_call(self._stored, arguments)
                raise CheckFailed(raised_verdict(self._stored["names"][0], result, detail))
        return list(map(as_python, results))

    def numbers(self, calls: Sequence[Arguments], shape: tuple[int, ...] = ()) -> Floats:
        """Like `results`, but stack them in one array. Each must be finite and of this shape."""
        results = self.results(calls)
        if not shape and all(type(result) is float for result in results):
            stacked = np.array(results)
            if np.isfinite(stacked).all():
                return stacked
        pairs = zip(results, calls, strict=True)
        return np.array([self.finite(result, arguments, shape) for result, arguments in pairs])

    def finite(self, result: Any, arguments: Arguments, shape: tuple[int, ...] = ()) -> Floats:
        """Convert one result to a finite array of this shape, or fail the check."""
        array = with_shape(result, shape, "The result")
        if not isinstance(array, Fault) and np.isfinite(array).all():
            return array
        fault = Comparer().fault(result, np.zeros(shape), arguments)
        assert fault is not None
        detail = f"{show_call(self._stored, arguments)}\n{show_result('got', result, ())}"
        raise CheckFailed(
            Verdict("wrong", fault.summary, detail, quotes_nothing=fault.quotes_nothing)
        )


def _require_function(answers: Answers, stored: Stored) -> None:
    name, noun = stored["names"][0], stored.get("noun", "function")
    if answers.state(name) != "function":
        raise Mismatch(f"`{name}` is not a {noun}. Has a later line reused its name?")


def _results(answers: Answers, stored: Stored, calls: Sequence[Arguments]) -> list[Any]:
    name = stored["names"][0]
    results = list(answers.call(name, calls, stored.get("use", "")))
    if results and all(_is_from_placeholder(result) for result in results):
        raise not_attempted(name)
    return results


def _is_from_placeholder(result: Any) -> bool:
    if isinstance(result, Raised):
        return result.kind == PLACEHOLDER_ERROR
    return is_placeholder(result)


def check_property(answers: Answers, stored: Stored, holds: Callable[[Probe, Any], None]) -> None:
    _require_function(answers, stored)
    holds(Probe(answers, stored), stored["data"])


def comparer_for(stored: Stored, compare: Compare | None) -> Comparer:
    return Comparer(
        stored["parts"], stored["atol"], stored["any_length"], compare, stored.get("ordered", False)
    )


def faults_in(results: list[Any], stored: Stored, comparer: Comparer) -> Faults:
    """Find the cases whose result is none of the accepted ones."""
    faults = {}
    cases = zip(results, stored["calls"], stored["accepted"], strict=True)
    for case, (got, arguments, (expected, *alternatives)) in enumerate(cases):
        fault = comparer.fault(got, expected, arguments)
        if fault and all(comparer.fault(got, other, arguments) for other in alternatives):
            faults[case] = fault
    return faults


def check_cases(answers: Answers, stored: Stored, compare: Compare | None) -> str:
    """Compare results with the stored ones. Raise CheckFailed, or return advice on precision."""
    _require_function(answers, stored)
    comparer = comparer_for(stored, compare)
    results = _results(answers, stored, stored["calls"])
    faults = faults_in(results, stored, comparer)
    if faults:
        raise CheckFailed(_FailedCases(results, stored, comparer).verdict(faults))
    # Only a student's own check shows advice on an answer that passes.
    return _precision_advice(results, stored) if isinstance(answers, LocalAnswers) else ""


def _precision_advice(results: list[Any], stored: Stored) -> str:
    conventions = zip(*stored["accepted"], strict=True)
    return max(precision_advice(results, expected) for expected in conventions)


@dataclass(frozen=True)
class _FailedCases:
    """Explains why an answer's results fail a test."""

    results: list[Any]
    stored: Stored
    comparer: Comparer

    def verdict(self, faults: Faults) -> Verdict:
        """Report the most basic fault, with the surest diagnosis that fits."""
        worst = faults[_worst_case(faults)]
        verdict = self._undiagnosed(faults)
        if verdict.diagnosis:  # An exception has shown a slip of typing.
            return verdict
        advice = _precision_advice(self.results, self.stored)
        if advice and worst.kind is FaultKind.VALUE:
            return replace(verdict, diagnosis=LOST_PRECISION, advice=advice)
        mistakes = self._known_mistakes(faults)
        if mistakes:
            return _with_diagnosis(verdict, mistakes[0])
        if all(fault.diagnosis for fault in faults.values()):
            # One input can fit a diagnosis by chance, so the comparison must explain every failure.
            return replace(verdict, diagnosis=worst.diagnosis, advice=worst.advice)
        # A wrong formula often overflows as well. Its finite results can still show what is wrong.
        overflowed = {case for case in faults if faults[case].kind is FaultKind.NOT_FINITE}
        finite = {case: fault for case, fault in faults.items() if case not in overflowed}
        if overflowed and len(finite) > 1:
            mistakes = self._known_mistakes(finite, ignored=overflowed)
            if len({mistake["diagnosis"] for mistake in mistakes}) == 1:
                return _with_diagnosis(self._undiagnosed(finite), mistakes[0])
        return verdict

    def _undiagnosed(self, faults: Faults) -> Verdict:
        case = _worst_case(faults)
        stored, fault, got = self.stored, faults[case], self.results[case]
        detail = show_call(stored, stored["calls"][case])
        if fault.kind is FaultKind.RAISED:
            return raised_verdict(stored["names"][0], got, detail)
        detail += f"\n{show_result('got', got, stored['parts'])}"
        if not stored.get("hides_expected"):
            detail += f"\n{show_result('expected', stored['accepted'][case][0], stored['parts'])}"
            detail = f"{detail}\n{fault.detail}".rstrip()
        return Verdict("wrong", fault.summary, detail, quotes_nothing=fault.quotes_nothing)

    def _known_mistakes(self, faults: Faults, ignored: Set[int] = frozenset()) -> list[Stored]:
        """Find the known mistakes that fail on just these cases, and with the same results."""
        mistakes = []
        for mistake in self.stored["mistakes"]:
            wrong = {case: result for case, result in mistake["results"] if case not in ignored}
            if wrong.keys() == faults.keys() and all(map(self._gave, wrong, wrong.values())):
                mistakes.append(mistake)
        return mistakes

    def _gave(self, case: int, mistaken: Any) -> bool:
        """Tell whether the answer gave a known mistake's result for this case."""
        got, arguments = self.results[case], self.stored["calls"][case]
        if isinstance(mistaken, Raised):
            return isinstance(got, Raised) and got.kind == mistaken.kind
        if replace(self.comparer, compare=None).fault(got, mistaken, arguments) is None:
            return True
        # The author's comparison may also accept the same result in another form.
        if self.comparer.compare is None or not self._suits_authors_compare(case, mistaken):
            return False
        return self.comparer.fault(got, mistaken, arguments) is None

    def _suits_authors_compare(self, case: int, mistaken: Any) -> bool:
        """Tell whether the author's `compare` can take a mistake's result as the expected one.

        It may assume a finite target of the right shape, or may judge by the inputs alone.
        """
        arguments, expected = self.stored["calls"][case], self.stored["accepted"][case][0]
        fault = self.comparer.fault(mistaken, expected, arguments)
        if fault and fault.kind is not FaultKind.VALUE:
            return False
        return _is_finite(mistaken) and self.comparer.fault(mistaken, mistaken, arguments) is None


def _worst_case(faults: Faults) -> int:
    """Pick the case with the most basic fault. Among equals, the first has the smallest input."""
    return min(faults, key=lambda case: faults[case].kind)


def _with_diagnosis(verdict: Verdict, mistake: Stored) -> Verdict:
    return replace(verdict, diagnosis=mistake["diagnosis"], advice=mistake["advice"])


def _is_finite(result: Any) -> bool:
    entries = [entry for entry, _, _ in leaves(result, result) if not isinstance(entry, str)]
    return all(entry is not None and np.isfinite(entry).all() for entry in entries)
