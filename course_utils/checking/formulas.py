"""Check formula questions, by their values at stored samples of their symbols.

A stored test keeps its samples under the key "points".
"""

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

Combine = Callable[..., Floats]


def fingerprint(value: float, sample: Sample, shift: int = 0) -> str:
    """Hash an expected value, so that a student who opens a public test cannot read it.

    Values within tolerance of each other fall in the same bin or in neighbouring ones.
    """
    place = round(math.asinh(value) / (2 * RTOL)) + shift if math.isfinite(value) else value
    return hashlib.sha256(f"{place} at {sample}".encode()).hexdigest()[:12]


def formula_values(answers: Answers, stored: dict[str, Any], combine: Combine | None) -> Floats:
    columns = []
    for name, symbols in zip(stored["names"], stored["symbols"], strict=True):
        samples = [{symbol: sample[symbol] for symbol in symbols} for sample in stored["points"]]
        values = answers.evaluate(name, samples)
        if isinstance(values, Raised):
            raise CheckFailed(raised_verdict(name, values))
        column = with_shape(values, (len(samples),), name, any_length=False)
        if isinstance(column, Fault):
            found = values.description if isinstance(values, Opaque) else "something else"
            wanted = f"a number or a SymPy expression in {', '.join(symbols)}"
            raise Mismatch(f"`{name}` should be {wanted}, but it is {found}.")
        columns.append(column)
    return np.asarray(combine(*columns)) if combine else columns[0]


def first_difference(values: Floats, targets: Sequence[Any], samples: list[Sample]) -> int | None:
    for place, (value, target, sample) in enumerate(zip(values, targets, samples, strict=True)):
        if isinstance(target, str):
            same = any(fingerprint(float(value), sample, shift) == target for shift in (0, -1, 1))
        else:
            both_nan = math.isnan(value) and math.isnan(target)
            same = both_nan or math.isclose(value, target, rel_tol=RTOL, abs_tol=ATOL)
        if not same:
            return place
    return None


def check_formula(answers: Answers, stored: dict[str, Any], combine: Combine | None) -> None:
    values, samples = formula_values(answers, stored, combine), stored["points"]
    place = first_difference(values, stored["expected"], samples)
    if place is None:
        return
    detail = "at " + ", ".join(f"{symbol} = {show(at)}" for symbol, at in samples[place].items())
    if not combine:
        value = float(values[place])
        detail += f" it gives {'no real number' if math.isnan(value) else show(value)}"
    if not isinstance(stored["expected"][place], str):
        detail += f"; expected {show(stored['expected'][place])}"
    summary = "This is not equivalent to the right formula."
    if combine:
        summary = f"Taken together, {' and '.join(stored['names'])} give the wrong value"
    for mistake in stored["mistakes"]:
        if first_difference(values, mistake["results"], samples) is None:
            raise wrong(summary, detail, mistake["diagnosis"], mistake["advice"])
    raise wrong(summary, detail)
