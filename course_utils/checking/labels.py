"""Line up a result with the expected one: dicts and tables by label, and lists by position."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from course_utils.checking.plain import MAX_DEPTH, Labelled, Opaque

_LABELS_OF = {"dict": "keys", "Series": "row labels", "DataFrame": "columns"}
_TYPE_NAMES = {list: "a list", np.ndarray: "an array", str: "text", type(None): "None"}
_MOST_LISTED = 6


class WrongStructure(Exception):
    """A result has other labels, lengths or types than expected. Only `detail` quotes labels."""

    def __init__(self, complaint: str, detail: str = "") -> None:
        self.complaint, self.detail = complaint, detail


def is_numeric(value: Any, depth: int = MAX_DEPTH) -> bool:
    """Tell whether a value is a number, or holds only numbers and has no labels."""
    if isinstance(value, list):
        return depth > 0 and all(is_numeric(item, depth - 1) for item in value)
    return isinstance(value, np.ndarray | np.generic | float | int)


def by_position(value: Any) -> Any:
    """Drop the labels of any tables in a value, as `np.asarray` does. A dict has no positions."""
    if isinstance(value, list):
        return [by_position(item) for item in value]
    if not isinstance(value, Labelled) or value.kind == "dict":
        return value
    values = by_position(value.values)
    if value.kind == "Series":
        return values
    try:
        if all(isinstance(column, np.ndarray) for column in values):
            return np.array(values).T
        return [list(row) for row in zip(*values, strict=True)]
    except (TypeError, ValueError):  # Student code can forge a table.
        return Opaque("a table whose columns do not fit it")


def as_python(value: Any) -> Any:
    """Convert plain data for an author's code: a dict becomes a dict, and a table loses labels."""
    if isinstance(value, Labelled) and value.kind == "dict":
        return dict(zip(map(as_key, value.labels), map(as_python, value.values), strict=True))
    return list(map(as_python, value)) if isinstance(value, list) else by_position(value)


def as_key(label: Any) -> Any:
    """Make a label hashable: a tuple travels as a list."""
    return tuple(map(as_key, label)) if isinstance(label, list) else label


def kind_of(value: Any) -> str:
    """Name a value's type, in words for a student."""
    if isinstance(value, Labelled):
        return f"a {value.kind}"
    if isinstance(value, Opaque):
        return value.description
    return _TYPE_NAMES.get(type(value), "a number")


def lined_up(got: Any, expected: Any, ordered: bool) -> Any:
    """Return `got` with its entries in the order of `expected`, or raise WrongStructure.

    With `ordered`, rows and keys must be in that order already. Columns may be in any order.
    """
    if isinstance(expected, Labelled):
        if not isinstance(got, Labelled):
            raise WrongStructure(
                f"has {kind_of(got)} where {kind_of(expected)} is expected, with labels"
            )
        places = _places(got.labels, expected, ordered and expected.kind != "DataFrame")
        values = lined_up([got.values[place] for place in places], expected.values, ordered)
        return Labelled(expected.kind, expected.labels, values)
    if isinstance(expected, list):
        entries = by_position(got) if isinstance(got, Labelled) else got
        if not isinstance(entries, list | np.ndarray):
            raise WrongStructure(f"has {kind_of(got)} where a list or an array is expected")
        if len(entries) != len(expected):
            lengths = f"it has {len(entries)} entries, not {len(expected)}"
            raise WrongStructure("has too many or too few entries", lengths)
        return [lined_up(*pair, ordered) for pair in zip(entries, expected, strict=True)]
    if isinstance(expected, str) and not isinstance(got, str):
        raise WrongStructure(f"has {kind_of(got)} where text is expected")
    return by_position(got)


def _places(labels: Sequence[Any], expected: Labelled, ordered: bool) -> list[int]:
    """Find each expected label among these. Repeated labels are matched in turn."""
    places = {label: place for place, label in enumerate(_numbered(labels))}
    wanted = dict.fromkeys(_numbered(expected.labels))
    noun = _LABELS_OF[expected.kind]
    differences = {
        "it lacks": [label for label in wanted if label not in places],
        "it should not have": [label for label in places if label not in wanted],
    }
    details = [f"{heading} {_listed(odd)}" for heading, odd in differences.items() if odd]
    if details:
        raise WrongStructure(f"does not have the expected {noun}", "; ".join(details))
    if ordered and list(places) != list(wanted):
        raise WrongStructure(f"has its {noun} in another order than expected")
    return [places[label] for label in wanted]


def _listed(numbered_labels: list[tuple[Any, int]]) -> str:
    return ", ".join(repr(label) for label, _ in numbered_labels[:_MOST_LISTED])


def _numbered(labels: Sequence[Any]) -> Iterator[tuple[Any, int]]:
    """Pair each label with the number of times that it has occurred so far."""
    seen: Counter[Any] = Counter()
    for label in map(as_key, labels):
        seen[label] += 1
        yield label, seen[label]


def leaves(got: Any, expected: Any, path: str = "") -> Iterator[tuple[Any, Any, str]]:
    """Pair the texts, numbers and arrays of two lined-up values, and say where each pair is."""
    if isinstance(expected, Labelled) and isinstance(expected.values, np.ndarray):
        yield got.values, expected.values, path  # A long column is compared faster as a whole.
    elif isinstance(expected, Labelled):
        for label, entry, wanted in zip(expected.labels, got.values, expected.values, strict=True):
            yield from leaves(entry, wanted, f"{path}[{as_key(label)!r}]")
    elif isinstance(expected, list):
        for place, (entry, wanted) in enumerate(zip(got, expected, strict=True)):
            yield from leaves(entry, wanted, f"{path}[{place}]")
    else:
        yield got, expected, path
