"""Draw values for a derivation's symbols, at several sizes."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import sympy

from autograder.errors import suggestion

_KINDS = ("probabilities", "symmetric", "covariance")
# With size 1, products commute and probabilities are certain, so it would show nothing.
_SIZES = (2, 3, 4, 5)


def _shape_of(symbol: Any) -> tuple[Any, ...]:
    return tuple(getattr(symbol, "shape", ()))


def _sizes_in(symbols: Mapping[str, Any]) -> list[str]:
    """Name the sizes that the symbols' shapes and the indices' ranges depend on."""
    lengths = [length for symbol in symbols.values() for length in _shape_of(symbol)]
    lengths += [symbol.upper for symbol in symbols.values() if isinstance(symbol, sympy.Idx)]
    return sorted({size.name for length in lengths for size in sympy.sympify(length).free_symbols})


def draw_sample(
    domain: Mapping[str, Any], symbols: Mapping[str, Any], number: int, rng: np.random.Generator
) -> dict[str, Any]:
    """Draw the sample of this number. The first has the smallest sizes, and later ones differ."""
    sizes = {}
    for place, name in enumerate(_sizes_in(symbols)):
        offset = place if number else 0
        sizes[name] = _SIZES[(number + offset) % len(_SIZES)]
    sample: dict[str, Any] = {name: float(size) for name, size in sizes.items()}
    for name, allowed in domain.items():
        drawn = _draw(name, allowed, lengths(symbols[name], sizes), sizes, rng)
        sample[name] = np.asarray(drawn, dtype=float) if np.ndim(drawn) else float(drawn)
    return sample


def lengths(symbol: Any, sizes: Mapping[str, Any]) -> tuple[int, ...]:
    """Give the length of each of a symbol's axes, at these sizes."""
    shape = []
    for length in map(sympy.sympify, _shape_of(symbol)):
        numbers = {size: int(sizes[size.name]) for size in length.free_symbols}
        shape.append(int(length.subs(numbers)))
    return tuple(shape)


def _draw(
    name: str,
    allowed: Any,
    shape: tuple[int, ...],
    sizes: Mapping[str, int],
    rng: np.random.Generator,
) -> Any:
    """Draw a symbol's value. It has few digits, so that a student can check it by hand."""
    if isinstance(allowed, list):
        return rng.choice(allowed, shape)
    if isinstance(allowed, tuple):
        low, high = allowed
        digits = 1 - int(np.floor(np.log10(high - low)))
        return np.round(low + (high - low) * rng.uniform(0.06, 0.94, shape), digits + 1)
    if allowed in sizes:
        return rng.integers(sizes[allowed], size=shape)
    if allowed not in _KINDS or not shape:
        advice = suggestion(str(allowed), [*_KINDS, *sizes])
        raise ValueError(f"`{name}` cannot have the domain {allowed!r}. {advice}")
    if allowed == "probabilities":
        weights = rng.uniform(1, 4, shape)
        shares = np.round(weights / weights.sum(axis=-1, keepdims=True), 3)
        shares[..., -1] = 1 - shares[..., :-1].sum(axis=-1)
        return shares
    root = np.round(rng.uniform(-1, 1, shape), 1)
    return root + root.T if allowed == "symmetric" else root @ root.T + np.eye(len(root)) / 2
