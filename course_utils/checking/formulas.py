"""Check formula questions, by their values at stored samples of their symbols."""

import hashlib
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from course_utils.checking.answers import Answers, Sample
from course_utils.checking.describe import raised_verdict, show
from course_utils.checking.plain import Opaque, Raised
from course_utils.checking.results import ATOL, RTOL, Fault, Floats, with_shape
from course_utils.checking.verdict import CheckFailed, Mismatch, wrong

# For a question with several formulas: makes one value from theirs.
Combine = Callable[..., Floats]


def check_formula(answers: Answers, stored: dict[str, Any], combine: Combine | None) -> None:
    values, samples = formula_values(answers, stored, combine), stored["samples"]
    matches = _matches(values, stored["expected"], samples)
    if all(matches):
        return
    place = matches.index(False)
    sample, value, expected = samples[place], float(values[place]), stored["expected"][place]
    detail = "at " + ", ".join(f"{symbol} = {show(number)}" for symbol, number in sample.items())
    if combine:
        summary = f"Taken together, {' and '.join(stored['names'])} give the wrong value"
    else:
        summary = "This is not equivalent to the right formula."
        detail += f" it gives {'no real number' if math.isnan(value) else show(value)}"
    if not isinstance(expected, str):
        detail += f"; expected {show(expected)}"
    known = [m for m in stored["mistakes"] if all(_matches(values, m["results"], samples))]
    raise wrong(summary, detail, known)


def formula_values(answers: Answers, stored: dict[str, Any], combine: Combine | None) -> Floats:
    """Give the answer's value at each stored sample, or fail the check if it has none."""
    columns = []
    for name, symbols in zip(stored["names"], stored["symbols"], strict=True):
        samples = [{symbol: sample[symbol] for symbol in symbols} for sample in stored["samples"]]
        values = answers.evaluate(name, samples)
        if isinstance(values, Raised):
            raise CheckFailed(raised_verdict(name, values))
        column = with_shape(values, (len(samples),), name)
        if isinstance(column, Fault):
            description = values.description if isinstance(values, Opaque) else "something else"
            wanted = f"a number or a SymPy expression in {', '.join(symbols)}"
            raise Mismatch(f"`{name}` should be {wanted}, but it is {description}.")
        columns.append(column)
    return np.asarray(combine(*columns)) if combine else columns[0]


def _matches(values: Floats, targets: Sequence[float | str], samples: list[Sample]) -> list[bool]:
    """Compare each value with its target, which is a number or a fingerprint."""
    matches = []
    for value, target, sample in zip(values, targets, samples, strict=True):
        if isinstance(target, str):
            matches.append(has_fingerprint(float(value), sample, target))
        else:
            both_nan = math.isnan(value) and math.isnan(target)
            matches.append(both_nan or math.isclose(value, target, rel_tol=RTOL, abs_tol=ATOL))
    return matches


def fingerprint(value: float, sample: Sample, bins_away: int = 0) -> str:
    """Hash an expected value, so that a student who opens a public test cannot read it.

    What is hashed is the narrow bin that the value falls in.
    """
    is_finite = math.isfinite(value)
    bin_number = round(math.asinh(value) / (2 * RTOL)) + bins_away if is_finite else value
    return hashlib.sha256(f"{bin_number} at {sample}".encode()).hexdigest()[:12]


def has_fingerprint(value: float, sample: Sample, stored: str) -> bool:
    """Tell whether a value is the hashed one. Close values may fall in neighbouring bins."""
    return any(fingerprint(value, sample, bins_away) == stored for bins_away in (0, -1, 1))
