"""Describe values, a test's inputs and results, and exceptions, in short readable text."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from course_utils.checking.labels import as_key
from course_utils.checking.plain import Fn, Labelled, Opaque, Raised, Rebuilt
from course_utils.checking.slips import likely_slip
from course_utils.checking.verdict import Verdict

_LONGEST = 600


def show(value: Any) -> str:
    if isinstance(value, np.ndarray):
        text = np.array2string(
            value, 88, separator=", ", threshold=60, formatter={"float_kind": show}
        )
    elif isinstance(value, list | tuple):
        more = ", ..." if len(value) > 30 else ""
        text = f"[{', '.join(map(show, value[:30]))}{more}]"
    elif isinstance(value, float):
        text = f"{value:.8g}"
    elif isinstance(value, Labelled):
        text = _labelled_text(value)
    elif isinstance(value, Fn | Rebuilt):
        text = value.source
    else:
        text = value.description if isinstance(value, Opaque) else repr(value)
    return text if len(text) <= _LONGEST else text[:_LONGEST] + "..."


def _labelled_text(value: Labelled) -> str:
    pairs = zip(value.labels[:30], value.values[:30], strict=True)
    entries = [aligned(f"{as_key(label)!r}: ", show(entry)) for label, entry in pairs]
    entries += ["..."] if len(value.labels) > 30 else []
    if value.kind == "DataFrame":
        return "\n".join(["a table with these columns:", *entries])
    return f"{{{', '.join(entries)}}}"


def aligned(label: str, text: str) -> str:
    return label + text.replace("\n", "\n" + " " * len(label))


def show_input(parameters: Sequence[str], arguments: Sequence[Any]) -> str:
    lines = [aligned(f"{p} = ", show(a)) for p, a in zip(parameters, arguments, strict=True)]
    return aligned("input:    ", "\n".join(lines))


def show_call(stored: dict[str, Any], arguments: Sequence[Any]) -> str:
    """Show a test's input and, where the test does more than call the answer, what it does."""
    lines = [show_input(stored["parameters"], arguments)]
    if steps := stored.get("steps"):
        lines.append(aligned("run as:   ", steps))
    return "\n".join(lines)


def show_result(label: str, value: Any, parts: Sequence[str]) -> str:
    text = show(value)
    if parts and isinstance(value, list | tuple | np.ndarray) and _length(value) == len(parts):
        text = "\n".join(aligned(f"{p} = ", show(v)) for p, v in zip(parts, value, strict=True))
    return aligned(f"{label}:".ljust(10), text)


def _length(value: Any) -> int:
    return len(value) if getattr(value, "ndim", 1) else 0


def raised_verdict(name: str, raised: Raised, detail: str = "") -> Verdict:
    summary = f"`{name}` raised {raised.kind}" + (f": {raised.message}" if raised.message else "")
    diagnosis, advice = likely_slip(raised) or ("", "")
    return Verdict(
        "error", summary, detail, diagnosis, advice, raised.undefined_name, raised.where, raised
    )
