"""Compare one result with the expected one: type, then shape, then NaN, then value."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from course_utils.checking.answers import fresh
from course_utils.checking.labels import (
    WrongStructure,
    as_python,
    by_position,
    is_numeric,
    kind_of,
    leaves,
    lined_up,
)
from course_utils.checking.plain import Labelled, Opaque, Raised, Rebuilt
from course_utils.checking.verdict import Mismatch

RTOL = 1e-6
ATOL = 1e-9
Compare = Callable[..., str | None]
Floats = NDArray[np.float64]


class FaultKind(IntEnum):
    """The ways in which a result can be wrong. The lowest is reported first."""

    RAISED = 1
    NOTHING = 2
    TYPE = 3
    SHAPE = 4
    NOT_FINITE = 5
    VALUE = 6


@dataclass(frozen=True)
class Fault:
    """One way in which a result differs from the expected one."""

    kind: FaultKind
    summary: str
    diagnosis: str = ""
    advice: str = ""
    # Where the result differs. It may quote a hidden test's labels.
    detail: str = ""

    @property
    def quotes_nothing(self) -> bool:
        """Whether the summary is a fixed sentence. Others may give a shape, a type or a value."""
        return self.kind in (FaultKind.NOTHING, FaultKind.NOT_FINITE)


def as_floats(value: Any) -> Floats | None:
    """Convert a number or a rectangular block of numbers to floats. Anything else gives None."""
    value = by_position(value)
    if not is_numeric(value):
        return None
    try:
        return np.asarray(value, dtype=float)
    except (ValueError, OverflowError):
        return None


def _shape_text(shape: tuple[int, ...]) -> str:
    return f"an array of shape {shape}" if shape else "a single number"


def _type_text(value: Any) -> str:
    if isinstance(value, Opaque | Labelled):
        return kind_of(value)
    if isinstance(value, list):
        return "a sequence with uneven rows or with entries that are not numbers"
    return "text" if isinstance(value, str) else "not a number"


def with_shape(
    got: Any, shape: tuple[int, ...], what: str, any_length: bool = False
) -> Floats | Fault:
    """Return `got` as floats of this shape, or the fault that prevents it.

    `what` names it in the fault's summary. With `any_length`, its first axis may differ.
    """
    array = as_floats(got)
    if array is None:
        return Fault(FaultKind.TYPE, f"{what} is {_type_text(got)}; expected {_shape_text(shape)}.")
    if not shape and array.size == 1:
        return array.reshape(())
    if any_length and shape:
        if array.ndim == len(shape) and array.size and array.shape[1:] == shape[1:]:
            return array
        wanted = f"a non-empty {len(shape)}-D array"
    elif array.shape == shape:
        return array
    else:
        wanted = _shape_text(shape)
    return Fault(FaultKind.SHAPE, f"{what} is {_shape_text(array.shape)}; expected {wanted}.")


@dataclass(frozen=True)
class Comparer:
    """Compares a question's results with the expected ones, under that question's settings."""

    parts: Sequence[str] = ()
    atol: float = ATOL
    any_length: bool = False
    compare: Compare | None = None
    ordered: bool = False
    # What messages call the whole result.
    subject: str = "The result"

    def fault(self, got: Any, expected: Any, arguments: Sequence[Any]) -> Fault | None:
        """Find the most basic fault in the result for these arguments. None means it is right."""
        if isinstance(got, Raised):
            return Fault(FaultKind.RAISED, "")
        if got is None and expected is None:
            return None
        if expected is None:
            return Fault(FaultKind.VALUE, "The result should be None here.")
        if got is None:
            return Fault(FaultKind.NOTHING, "The function returned nothing. Is a `return` missing?")
        if self.compare is None and self._is_plainly_right(got, expected):
            return None
        if not self.parts:
            return self._fault_in_parts([got], [expected], [self.subject], arguments)
        if isinstance(got, Labelled):
            got = by_position(got)
        is_sequence = isinstance(got, list) or (isinstance(got, np.ndarray) and got.ndim > 0)
        if is_sequence and len(got) == len(self.parts):
            names = [f"`{part}`" for part in self.parts]
            return self._fault_in_parts(got, expected, names, arguments)
        wanted = f"{len(self.parts)} things: ({', '.join(self.parts)})"
        return Fault(FaultKind.TYPE, f"The function should return {wanted}.")

    def _is_plainly_right(self, got: Any, expected: Any) -> bool:
        """Pass most right results quickly: finite numbers, laid out just as the expected ones."""
        if type(got) is not type(expected):
            return False
        if type(got) is float:
            return abs(got - expected) <= self.atol + RTOL * abs(expected) < math.inf
        if type(got) is list:
            return len(got) == len(expected) > 0 and all(map(self._is_plainly_right, got, expected))
        if type(got) is bool:
            return bool(got == expected)
        are_floats = type(got) is np.ndarray and got.dtype == expected.dtype == float
        return are_floats and got.size > 0 and self._close(got, expected)

    def _fault_in_parts(
        self, got: Any, expected: Any, names: list[str], arguments: Sequence[Any]
    ) -> Fault | None:
        lined_up_parts, faults = [], []
        for part, expected_part, name in zip(got, expected, names, strict=True):
            try:
                lined_up_parts.append(lined_up(part, expected_part, self.ordered))
            except WrongStructure as error:
                summary = f"{name} {error.complaint}."
                faults.append(Fault(FaultKind.SHAPE, summary, detail=error.detail))
            else:
                faults += self._faults_in_part(lined_up_parts[-1], expected_part, name)
        if faults or self.compare is None:
            return min(faults, key=lambda fault: fault.kind, default=None)
        got = tuple(map(_for_authors_compare, lined_up_parts, expected))
        expected = tuple(map(_for_authors_compare, expected, expected))
        if not self.parts:
            got, expected = got[0], expected[0]
        return _fault_by_authors_compare(self.compare, got, expected, arguments)

    def _faults_in_part(self, got: Any, expected: Any, name: str) -> list[Fault]:
        faults = []
        for entry, expected_entry, path in leaves(got, expected):
            subject = f"Part of {name[0].lower()}{name[1:]}" if path else name
            for fault in self._faults_in_entry(entry, expected_entry, subject):
                faults.append(replace(fault, detail=f"look at {path}") if path else fault)
        return faults

    def _faults_in_entry(self, got: Any, expected: Any, name: str) -> list[Fault]:
        """Compare a text, a number or an array. Leave its value to `compare`, if there is one."""
        faults = []
        if isinstance(expected, str | None):
            is_right = type(got) is type(expected) and got == expected
        else:
            target = np.asarray(expected, dtype=float)
            array = with_shape(got, target.shape, name, self.any_length)
            if isinstance(array, Fault):
                return [array]
            if not np.isfinite(array).all():
                faults = _unexpected_non_finite(array, target, name)
            is_right = self.compare is not None or self._close(array, target)
        if not is_right and self.compare is None:
            faults.append(Fault(FaultKind.VALUE, f"{name} is not what was expected."))
        return faults

    def _close(self, got: Floats, expected: Floats) -> bool:
        if got.shape != expected.shape:
            return False
        # `isclose` is slow, and needed only for infinities and NaN.
        gap = np.abs(got - expected)
        if np.isfinite(gap).all():
            return bool((gap <= self.atol + RTOL * np.abs(expected)).all())
        return bool(np.isclose(got, expected, RTOL, self.atol, equal_nan=True).all())


def _for_authors_compare(value: Any, expected: Any) -> Any:
    """Give numbers as a float array, and anything else as ordinary Python data."""
    array = as_floats(value)
    if array is None:
        return as_python(value)
    return array.reshape(()) if isinstance(expected, float | int) else array


def _fault_by_authors_compare(
    compare: Compare, got: Any, expected: Any, arguments: Sequence[Any]
) -> Fault | None:
    inputs = [fresh(given) if isinstance(given, Rebuilt) else given for given in arguments]
    try:
        objection = compare(got, expected, *inputs)
    except Mismatch as mismatch:
        verdict = mismatch.verdict
        return Fault(FaultKind.VALUE, verdict.summary, verdict.diagnosis, verdict.advice)
    return Fault(FaultKind.VALUE, objection) if objection else None


def _unexpected_non_finite(got: Floats, expected: Floats, name: str) -> list[Fault]:
    if np.isnan(got).any() and not np.isnan(expected).any():
        hint = "Look for 0/0, 0·inf, inf − inf or the log of a negative number."
        return [Fault(FaultKind.NOT_FINITE, f"{name} holds NaN. {hint}")]
    if np.isinf(got).any() and not np.isinf(expected).any():
        hint = "Look for an overflow, a division by 0 or the log of 0."
        return [Fault(FaultKind.NOT_FINITE, f"{name} holds an infinite value. {hint}")]
    return []
