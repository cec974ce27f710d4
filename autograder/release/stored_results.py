"""Convert the results of the reference and of known mistakes to the form that a test stores."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from autograder.course.problem.model import Attempt
from course_utils.checking import codec
from course_utils.checking.labels import is_numeric
from course_utils.checking.plain import MAX_TEXT, Labelled, Raised
from course_utils.checking.results import as_floats

Stored = dict[str, Any]


def storable(result: Any, parts: Sequence[str]) -> Any:
    """Return a result as a test stores it, or `...` if it is not made of numbers and text."""
    if isinstance(result, Raised):
        return Raised(result.kind, "")
    if result is None or (isinstance(result, bool) and not parts):
        return result
    if parts:
        fits = isinstance(result, list | np.ndarray) and len(result) == len(parts)
        pieces = [storable(piece, ()) for piece in result] if fits else [...]
        return ... if any(piece is ... or piece is None for piece in pieces) else pieces
    if isinstance(result, str):
        # A longer one has been cut short, so its end could not be compared.
        return result if len(result) < MAX_TEXT else ...
    if isinstance(result, Labelled):
        is_column = isinstance(result.values, np.ndarray)
        values = storable(result.values, ()) if is_column else _entries(result.values)
        return ... if values is ... else replace(result, values=values)
    array = as_floats(result) if is_numeric(result) else None
    if array is None:
        return _entries(result) if isinstance(result, list) else ...
    # The last digits differ between machines, and the committed notebooks must not.
    rounded = [0.0 if abs(x) < 1e-12 else float(f"{x:.9e}") for x in array.ravel().tolist()]
    return np.reshape(rounded, array.shape) if array.ndim else rounded[0]


def _entries(values: Sequence[Any]) -> Any:
    stored = [storable(entry, ()) for entry in values]
    return ... if any(entry is ... for entry in stored) else stored


def holds_nan(value: Any) -> bool:
    """Tell whether a result has a NaN. In a dict or a table, one only marks a missing entry."""
    if isinstance(value, list):
        return any(map(holds_nan, value))
    return is_numeric(value) and bool(np.isnan(value).any())


def form_of(value: Any) -> Any:
    """Blank a stored value's numbers and texts, and keep its types, lengths and labels."""
    if isinstance(value, Labelled):
        return replace(value, values=form_of(value.values))
    if isinstance(value, list):
        return list(map(form_of, value))
    if isinstance(value, str | None):
        return None if value is None else ""
    # Where an entry may be missing or infinite, the form must allow that.
    blank = np.where(np.isfinite(value), 0.0, value)
    return blank if blank.ndim else blank.item()


def stored_mistakes(mistakes: Sequence[tuple[Attempt, Any]]) -> list[Stored]:
    """Return each known mistake's diagnosis, advice and results, for a test to store.

    Mistakes that give the same results are left out, since a guess between them would mislead.
    """
    distinct = {
        (codec.dumps(results), attempt.diagnosis): (attempt, results)
        for attempt, results in mistakes
        if results is not None
    }
    diagnoses_of = Counter(encoding for encoding, _ in distinct)
    return [
        {"diagnosis": attempt.diagnosis, "advice": attempt.advice, "results": results}
        for (encoding, _), (attempt, results) in distinct.items()
        if diagnoses_of[encoding] == 1
    ]
