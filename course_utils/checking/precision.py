"""Notice results that keep too few digits, which small public inputs often let pass."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from course_utils.checking.plain import Labelled
from course_utils.checking.results import Floats, as_floats

LOST_PRECISION = "Precision is lost"
KEEP_DIGITS = "Compute in float64 throughout, and do not round."
# Expected results are stored to ten digits, and the smallest as 0.
_STORED_RTOL, _STORED_ATOL = 1e-9, 1e-12
# How far a short calculation in each type may stray, as a share of its result.
SHORT_TYPES = {"float16": 1e-2, "float32": 1e-4}


def precision_advice(results: Sequence[Any], expected: Sequence[Any]) -> str:
    """Return advice if the results are right but for rounding or a short type, or else ""."""
    pairs = [(_flat(got), _flat(wanted)) for got, wanted in zip(results, expected, strict=True)]
    if not pairs or any(got.shape != wanted.shape for got, wanted in pairs):
        return ""
    got, wanted = (np.concatenate(side) for side in zip(*pairs, strict=True))
    # Lost digits show in every result, and not only in the wrong ones.
    all_finite = got[np.isfinite(got)]
    differs = ~np.isclose(got, wanted, _STORED_RTOL, _STORED_ATOL, equal_nan=True)
    got, wanted = got[differs], wanted[differs]
    if not got.size or not np.isfinite(got - wanted).all():
        return ""
    # A different mistake may well give a plain number such as 0, 0.5 or 1.
    if _fits_in_bits(got, 5).all():
        return ""
    for places in range(2, 12):
        is_nearest = np.abs(got - wanted) <= 0.5 * 10.0**-places + _STORED_RTOL * np.abs(wanted)
        if is_nearest.all() and (np.round(all_finite, places) == all_finite).all():
            return f"Your results are rounded to {places} decimals. {KEEP_DIGITS}"
    for name, tolerance in SHORT_TYPES.items():
        is_near = np.allclose(got, wanted, tolerance, tolerance / 10)
        # Repeated halving gives short numbers in float64 too, but then the expected ones are short.
        is_exact = np.allclose(wanted.astype(name), wanted, _STORED_RTOL, 0)
        if is_near and not is_exact and (all_finite.astype(name) == all_finite).all():
            return f"Your results have only the digits of a {name}. {KEEP_DIGITS}"
    return ""


def _flat(result: Any) -> Floats:
    """Put all of a result's numbers in one row, with NaN for anything else."""
    array = as_floats(result)
    if array is not None:
        return array.ravel()
    if isinstance(result, Labelled):
        order = sorted(range(len(result.labels)), key=lambda place: repr(result.labels[place]))
        return _flat([result.values[place] for place in order])
    if isinstance(result, list):
        return np.concatenate([_flat(part) for part in result])
    return np.array([np.nan])


def _fits_in_bits(numbers: Floats, bits: int) -> Any:
    mantissas, _exponents = np.frexp(numbers)
    return (mantissas * 2**bits) % 1 == 0
