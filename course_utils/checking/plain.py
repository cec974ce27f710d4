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
    # "file" or "package", if it failed to reach one. Another machine may have that.
    lacks: str = ""

    @property
    def line(self) -> str:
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
    try:
        return _reduce(value, [MAX_ITEMS], MAX_DEPTH)
    except _TooLarge:
        return Opaque("a result far larger than any right answer")


def _reduce(value: Any, budget: list[int], depth: int) -> Any:
    budget[0] -= value.size if isinstance(value, np.ndarray) else 1
    if budget[0] < 0 or depth < 0:
        raise _TooLarge
    if value is None or value is ... or type(value) in (bool, float, Opaque):
        return value
    if isinstance(value, str):
        return str(value)[:MAX_TEXT]
    if type(value) is int and abs(value) < 2**62:
        return value
    if isinstance(value, np.ndarray | np.generic):
        return _reduce_array(np.asarray(value), budget, depth)
    if isinstance(value, list | tuple | range | Iterator):
        return [_reduce(item, budget, depth - 1) for item in islice(value, MAX_ITEMS + 1)]
    if isinstance(value, Set):
        # A set's order differs from one run to the next.
        return sorted(_reduce(iter(value), budget, depth), key=_sorting_key)
    if labelled := _as_labelled(value):
        return _reduce_labelled(labelled, budget, depth)
    if hasattr(type(value), "__array__"):
        return _reduce(np.asarray(value), budget, depth - 1)
    return _as_real(value)


def _sorting_key(item: Any) -> tuple[float, str]:
    return (item, "") if isinstance(item, int | float) else (0, repr(item))


def _as_labelled(value: Any) -> Labelled | None:
    if isinstance(value, Labelled):
        return value
    if isinstance(value, Mapping):
        return Labelled("dict", list(value), list(value.values()))
    # Nothing is a table unless pandas has been imported, and importing it is slow.
    if not (pandas := sys.modules.get("pandas")):
        return None
    if isinstance(value, pandas.DataFrame):
        return Labelled("DataFrame", list(value.columns), [column for _, column in value.items()])
    if isinstance(value, pandas.Series):
        entries = value.astype(object).where(value.notna(), np.nan).tolist()
        is_numeric = all(isinstance(entry, int | float) for entry in entries)
        return Labelled("Series", list(value.index), np.array(entries) if is_numeric else entries)
    return None


def _reduce_labelled(value: Labelled, budget: list[int], depth: int) -> Labelled | Opaque:
    values = _reduce(value.values, budget, depth)
    # Student code can forge one.
    if not isinstance(values, list | np.ndarray) or len(values) != len(value.labels):
        return Opaque("a table whose labels do not fit it")
    return Labelled(value.kind, [_label(label, depth) for label in value.labels], values)


def _label(label: Any, depth: int) -> Any:
    """Give one spelling to equal labels, such as 1, 1.0 and True. Others become text."""
    if isinstance(label, tuple | list) and depth > 0:
        return [_label(part, depth - 1) for part in label]
    is_number = isinstance(label, Real | np.bool_)
    if is_number and abs(label) < 2**53:
        return int(float(label)) if float(label).is_integer() else float(f"{float(label):.10g}")
    return str(label)[:MAX_TEXT]


def _reduce_array(array: np.ndarray[Any, Any], budget: list[int], depth: int) -> Any:
    if array.dtype.kind == "c" and not array.imag.any():
        array = array.real
    if array.ndim > MAX_DEPTH:
        raise _TooLarge
    if array.dtype.kind not in "biuf":
        return _reduce(array.tolist(), budget, depth - 1)
    array = array.astype(DTYPES.get(array.dtype.kind, DTYPES["f"]))
    return array if array.ndim else array.item()


def _as_real(value: Any) -> float | Opaque:
    """Convert any other kind of number, such as a Fraction, Decimal or SymPy number."""
    try:
        number = complex(value)
    except OverflowError:
        return Opaque("an integer too large for a float")
    except (TypeError, ValueError):
        return Opaque(f"a value of type {type(value).__name__[:100]}")
    return Opaque("a complex number") if number.imag else number.real
