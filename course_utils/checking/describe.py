"""Describe values, a test's inputs and results, and exceptions, in short readable text."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from course_utils.checking.labels import as_key
from course_utils.checking.plain import Fn, Labelled, Opaque, Raised, Rebuilt
from course_utils.checking.slips import likely_slip
from course_utils.checking.verdict import Verdict

_LONGEST_TEXT = 600
_MOST_ITEMS = 30


def show(value: Any) -> str:
    """Write a value briefly, with eight digits for each float."""
    if isinstance(value, np.ndarray):
        text = np.array2string(
            value, max_line_width=88, separator=", ", threshold=60, formatter={"float_kind": show}
        )
    elif isinstance(value, list | tuple):
        more = ", ..." if len(value) > _MOST_ITEMS else ""
        text = f"[{', '.join(map(show, value[:_MOST_ITEMS]))}{more}]"
    elif isinstance(value, float):
        text = f"{value:.8g}"
    elif isinstance(value, Labelled):
        text = _labelled_text(value)
    elif isinstance(value, Fn | Rebuilt):
        text = value.source
    elif isinstance(value, Opaque):
        text = value.description
    else:
        text = repr(value)
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "..."


def _labelled_text(value: Labelled) -> str:
    pairs = zip(value.labels[:_MOST_ITEMS], value.values[:_MOST_ITEMS], strict=True)
    entries = [_aligned(f"{as_key(label)!r}: ", show(entry)) for label, entry in pairs]
    if len(value.labels) > _MOST_ITEMS:
        entries.append("...")
    if value.kind == "DataFrame":
        return "\n".join(["a table with these columns:", *entries])
    return f"{{{', '.join(entries)}}}"


def _aligned(label: str, text: str) -> str:
    """Put a label before a text, and indent the text's later lines to match."""
    return label + text.replace("\n", "\n" + " " * len(label))


def _named_values(names: Sequence[str], values: Any) -> str:
    pairs = zip(names, values, strict=True)
    return "\n".join(_aligned(f"{name} = ", show(value)) for name, value in pairs)


def show_input(parameters: Sequence[str], arguments: Sequence[Any]) -> str:
    return _aligned("input:    ", _named_values(parameters, arguments))


def show_call(stored: dict[str, Any], arguments: Sequence[Any]) -> str:
    """Show a test's input and, where the test does more than call the answer, what it does."""
    text = show_input(stored["parameters"], arguments)
    if stored.get("steps"):
        text += "\n" + _aligned("run as:   ", stored["steps"])
    return text


def show_result(label: str, value: Any, parts: Sequence[str]) -> str:
    """Show a result after a label such as "got". `parts` names its items, if it has several."""
    is_sequence = isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0
    has_the_parts = parts and is_sequence and len(value) == len(parts)
    text = _named_values(parts, value) if has_the_parts else show(value)
    return _aligned(f"{label}:".ljust(10), text)


def raised_verdict(name: str, raised: Raised, detail: str = "") -> Verdict:
    """Make the verdict for an answer that raised an exception."""
    summary = f"`{name}` raised {raised.kind}" + (f": {raised.message}" if raised.message else "")
    diagnosis, advice = likely_slip(raised) or ("", "")
    return Verdict(
        "error", summary, detail, diagnosis, advice, raised.undefined_name, raised.where, raised
    )
