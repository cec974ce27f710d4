"""Reduce whatever a student's code returns to bounded data that has no behaviour of its own."""

import sys
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np

MAX_ITEMS = 200_000
MAX_DEPTH = 8
MAX_TEXT = 2_000
DTYPES = {"b": "|b1", "i": "<i8", "f": "<f8"}


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that is not plain data, such as "a complex number"."""

    description: str


@dataclass(frozen=True)
class Raised:
    """An exception from student code. `where` quotes the student's own line."""

    kind: str
    message: str
    where: str = ""
    undefined_name: str = ""
    # Why another version of Python or of a package would not raise it, if that is so.
    version_note: str = ""
    # "file" or "package", if the code could not reach one that the student's machine may have.
    lacks: str = ""

    @property
    def line(self) -> str:
        """The student's line itself, without its cell and number."""
        return self.where.partition(": ")[2]


@dataclass(frozen=True)
class Fn:
    """A function argument, kept as a lambda's source so that it can be stored and shown.

    The source may use `np`.
    """

    source: str


@dataclass(frozen=True)
class Rebuilt:
    """An argument such as a dict or a table, kept as the source that makes a new copy of it."""

    source: str


@dataclass(frozen=True)
class Labelled:
    """A "dict", a "Series", or a "DataFrame" whose values are its columns, each a Series."""

    kind: str
    labels: list[Any]
    values: Any


class _TooLarge(Exception):
    pass


def to_plain(value: object) -> Any:
    """Convert any value to plain data.

    That is None, `...`, a bool, int, float or str, a numeric array, an Opaque, or a list or
    Labelled of these.
    """
    if type(value) in (float, np.float64):  # Most results are these, so they take a short cut.
        return float(value)  # type: ignore[arg-type]
    try:
        return _Reducer().reduce(value, MAX_DEPTH)
    except _TooLarge:
        return Opaque("a result far larger than any right answer")


class _Reducer:
    """Converts one value. Raises _TooLarge if it has too many items, or is nested too deeply."""

    def __init__(self) -> None:
        self._items_left = MAX_ITEMS

    def reduce(self, value: Any, depth_left: int) -> Any:
        self._items_left -= value.size if isinstance(value, np.ndarray) else 1
        if self._items_left < 0 or depth_left < 0:
            raise _TooLarge
        if value is None or value is ... or type(value) in (bool, float, Opaque):
            return value
        if isinstance(value, str):
            return str(value)[:MAX_TEXT]
        if type(value) is int and abs(value) < 2**62:
            return value
        if isinstance(value, np.ndarray | np.generic):
            return self._reduce_array(np.asarray(value), depth_left)
        if isinstance(value, list | tuple | range | Iterator):
            return [self.reduce(item, depth_left - 1) for item in islice(value, MAX_ITEMS + 1)]
        if isinstance(value, Set):
            # A set's order differs from one run to the next.
            return sorted(self.reduce(iter(value), depth_left), key=_sorting_key)
        labelled = _as_labelled(value)
        if labelled:
            return self._reduce_labelled(labelled, depth_left)
        if _is_sympy_truth_value(value):
            return bool(value)
        if hasattr(type(value), "__array__"):
            return self.reduce(np.asarray(value), depth_left - 1)
        return _as_real(value)

    def _reduce_array(self, array: np.ndarray[Any, Any], depth_left: int) -> Any:
        if array.dtype.kind == "c" and not array.imag.any():
            array = array.real
        if array.ndim > MAX_DEPTH:
            raise _TooLarge
        if array.dtype.kind not in "biuf":  # Not booleans, integers or floats.
            return self.reduce(array.tolist(), depth_left - 1)
        array = array.astype(DTYPES.get(array.dtype.kind, DTYPES["f"]))
        return array if array.ndim else array.item()

    def _reduce_labelled(self, value: Labelled, depth_left: int) -> Labelled | Opaque:
        values = self.reduce(value.values, depth_left)
        # Student code can forge a Labelled.
        if not isinstance(values, list | np.ndarray) or len(values) != len(value.labels):
            return Opaque("a table whose labels do not fit it")
        labels = [_plain_label(label, depth_left) for label in value.labels]
        return Labelled(value.kind, labels, values)


def _sorting_key(item: Any) -> tuple[float, str]:
    return (item, "") if isinstance(item, int | float) else (0, repr(item))


def _is_sympy_truth_value(value: Any) -> bool:
    sympy = sys.modules.get("sympy")
    return sympy is not None and (value is sympy.true or value is sympy.false)


def _as_labelled(value: Any) -> Labelled | None:
    if isinstance(value, Labelled):
        return value
    if isinstance(value, Mapping):
        return Labelled("dict", list(value), list(value.values()))
    # Nothing is a table unless pandas has been imported, and importing it is slow.
    pandas = sys.modules.get("pandas")
    if not pandas:
        return None
    if isinstance(value, pandas.DataFrame):
        return Labelled("DataFrame", list(value.columns), [column for _, column in value.items()])
    if isinstance(value, pandas.Series):
        entries = value.astype(object).where(value.notna(), np.nan).tolist()
        is_numeric = all(isinstance(entry, int | float) for entry in entries)
        return Labelled("Series", list(value.index), np.array(entries) if is_numeric else entries)
    return None


def _plain_label(label: Any, depth_left: int) -> Any:
    """Give one spelling to equal labels, such as 1, 1.0 and True. Others become text."""
    if isinstance(label, tuple | list) and depth_left > 0:
        return [_plain_label(part, depth_left - 1) for part in label]
    is_number = isinstance(label, Real | np.bool_)
    if is_number and abs(label) < 2**53:
        number = float(label)
        return int(number) if number.is_integer() else float(f"{number:.10g}")
    return str(label)[:MAX_TEXT]


def _as_real(value: Any) -> float | Opaque:
    """Convert any other kind of number, such as a Fraction, Decimal or SymPy number."""
    try:
        number = complex(value)
    except OverflowError:
        return Opaque("an integer too large for a float")
    except (TypeError, ValueError):
        return Opaque(f"a value of type {type(value).__name__[:100]}")
    return Opaque("a complex number") if number.imag else number.real
