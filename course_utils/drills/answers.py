"""What can be written in a drill's blank, and when two such answers are the same."""

import cmath
import random
from numbers import Real
from typing import Any

import sympy

# A whole number, a Fraction, a SymPy expression, a tuple of these, or one of a blank's options.
Answer = Any

_TOLERANCE = 1e-7
SAMPLES = 3
# Formulas are compared with every symbol in this range, where probabilities and rates make sense.
_SYMBOL_RANGE = (0.1, 0.9)


def same_answer(first: Answer, second: Answer) -> bool:
    """Compare two answers by value. Symbols match by name."""
    if isinstance(first, str) or isinstance(second, str):
        return isinstance(first, str) and isinstance(second, str) and first == second
    if isinstance(first, tuple) and isinstance(second, tuple):
        return len(first) == len(second) and all(map(same_answer, first, second))
    if isinstance(first, tuple) or isinstance(second, tuple):
        return False
    has_symbols = bool(symbol_names(first) | symbol_names(second))
    return all(
        cmath.isclose(
            value_of(first, sample), value_of(second, sample), rel_tol=_TOLERANCE, abs_tol=1e-10
        )
        for sample in range(SAMPLES if has_symbols else 1)
    )


def symbol_names(answer: Answer) -> set[str]:
    if isinstance(answer, tuple):
        return {name for part in answer for name in symbol_names(part)}
    return {symbol.name for symbol in getattr(answer, "free_symbols", ())}


def value_of(formula: Answer, sample: int = 0) -> complex:
    """Work out a number or a formula. Each `sample` gives the symbols other values."""
    if isinstance(formula, Real):
        return complex(formula)
    values = {
        symbol: sympy.Float(random.Random(f"{symbol.name} {sample}").uniform(*_SYMBOL_RANGE))
        for symbol in formula.free_symbols
    }
    return complex(formula.xreplace(values))


def substitute(formula: Answer, **values: Answer) -> Answer:
    """Put values into a formula by its symbols' names, whatever is assumed of those symbols."""
    formula = sympy.sympify(formula)
    given = [symbol for symbol in formula.free_symbols if symbol.name in values]
    return formula.xreplace({symbol: sympy.sympify(values[symbol.name]) for symbol in given})
