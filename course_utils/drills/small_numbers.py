"""Numbers that are easy to work with by hand, and exact arithmetic on them."""

from collections.abc import Iterable
from fractions import Fraction


def probabilities(*denominators: int) -> list[Fraction]:
    """List the fractions strictly between 0 and 1 that have these denominators, in order."""
    return sorted({Fraction(top, bottom) for bottom in denominators for top in range(1, bottom)})


def nonzero(largest: int) -> list[int]:
    """List the whole numbers from -largest to largest, without 0."""
    return [number for number in range(-largest, largest + 1) if number]


def dot(first: Iterable[int | Fraction], second: Iterable[int | Fraction]) -> Fraction:
    return Fraction(sum(a * b for a, b in zip(first, second, strict=True)))
