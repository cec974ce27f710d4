"""Convert plain data to and from JSON, for stored tests and a student process's replies.

Decoding trusts nothing: it builds only the listed types and raises ValueError on anything else.
A value that JSON lacks is written as {"$": its type, "is": its fields}.
"""

import base64
import json
import math
from dataclasses import fields
from typing import Any

import numpy as np

from course_utils.checking.plain import (
    DTYPES,
    MAX_DEPTH,
    MAX_ITEMS,
    MAX_TEXT,
    Fn,
    Labelled,
    Opaque,
    Raised,
    Rebuilt,
)

_RECORDS = {record.__name__: record for record in (Fn, Labelled, Opaque, Raised, Rebuilt)}
_TAG = "$"


def _tag(value: Any) -> dict[str, Any]:
    if isinstance(value, np.ndarray):
        data = base64.b64encode(value.astype(DTYPES[value.dtype.kind]).tobytes()).decode()
        return {_TAG: "array", "is": [value.dtype.kind, value.shape, data]}
    if isinstance(value, np.generic):
        return value.item()
    if value is ...:
        return {_TAG: "..."}
    if type(value) in _RECORDS.values():
        contents = [getattr(value, field.name) for field in fields(value)]
        return {_TAG: type(value).__name__, "is": contents}
    raise TypeError(f"a {type(value).__name__} cannot be stored; use arrays, lists and numbers")


def _untag(mapping: dict[str, Any]) -> Any:
    if _TAG not in mapping:
        return mapping
    tag = mapping[_TAG]
    if tag == "...":
        return ...
    if tag == "array":
        return _array(*mapping["is"])
    if tag == "Labelled":
        kind, labels, values = mapping["is"]
        if kind not in ("dict", "Series", "DataFrame") or type(labels) is not list:
            raise ValueError("not a dict or a table")
        return Labelled(kind, labels, values)
    if not all(type(text) is str for text in mapping["is"]):
        raise ValueError("a record holds only text")
    if tag == "Rebuilt":
        return Rebuilt(*mapping["is"])  # A table's source may be long.
    return _RECORDS[tag](*(text[:MAX_TEXT] for text in mapping["is"]))


def _array(kind: str, shape: list[int], data: str) -> np.ndarray[Any, Any]:
    sizes_fit = all(type(size) is int and 0 <= size <= MAX_ITEMS for size in shape)
    if len(shape) > MAX_DEPTH or not sizes_fit or math.prod(shape) > MAX_ITEMS:
        raise ValueError("array shape out of bounds")
    return np.frombuffer(base64.b64decode(data), DTYPES[kind]).reshape(shape)


_ENCODER = json.JSONEncoder(default=_tag, separators=(",", ":"))
_DECODER = json.JSONDecoder(object_hook=_untag)


def dumps(value: object) -> str:
    return _ENCODER.encode(value)


def loads(text: str) -> Any:
    """Decode plain data. Arrays come back read-only, so that nothing can alter a cached test."""
    try:
        return _DECODER.decode(text)
    except (KeyError, TypeError, RecursionError, OverflowError) as error:
        raise ValueError(f"not plain data: {type(error).__name__}") from None
