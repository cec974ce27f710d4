"""Work out a formula at samples of its symbols: in floats where that is safe, or else by SymPy."""

import math
from collections.abc import Sequence
from typing import Any

from course_utils.checking.expressions.evaluating import (
    LARGEST_INDEX,
    Allowance,
    Evaluator,
    Indices,
    NoValue,
    TooMuchWork,
    Value,
)
from course_utils.checking.expressions.trees import Tree, operation_of, subtrees, tokens_of, tree_of
from course_utils.checking.plain import Opaque, to_plain

_SAFE_IN_FLOATS = {"add", "multiply", "power", "log", "exp", "abs", "factorial", "gamma", "sum"}
_OPERATIONS = 200_000
# An endless series has converged if each of its last few terms is this small a share of the sum.
_NEGLIGIBLE = 1e-17
_LAST_FEW = 10


def values_at(formula: Any, samples: Sequence[dict[str, float]]) -> list[float] | Opaque:
    """Give a formula's value at each sample, or an Opaque if it is no formula in those symbols."""
    import sympy  # Slow to import, and only a notebook with formulas needs it.

    if not isinstance(formula, sympy.Expr):
        number = to_plain(formula)
        if isinstance(number, int | float):
            return [float(number)] * len(samples)
        if isinstance(formula, str):
            return Opaque("text (leave out the quotes)")
        return Opaque(f"a value of type {type(formula).__name__}")
    if formula.has(sympy.Derivative, sympy.Integral):
        formula = formula.doit()
    symbols = formula.free_symbols
    unknown = sorted({str(symbol.name) for symbol in symbols} - set(samples[0]))
    if unknown:
        return Opaque(f"a formula that also uses {', '.join(unknown)}")
    values = in_floats(formula, samples)
    if values is not None:
        return values
    # SymPy sums some infinite series wrongly over floats, but fractions are slower.
    is_series = formula.has(sympy.Sum, sympy.Product)
    values = []
    for sample in samples:
        numbers = {
            name: sympy.Rational(str(number)) if is_series else sympy.sympify(number)
            for name, number in sample.items()
        }
        exact = formula.xreplace({symbol: numbers[symbol.name] for symbol in symbols})
        value = to_plain(exact if exact.is_Number else exact.doit().evalf())
        values.append(value if isinstance(value, float) else math.nan)
    return values


def in_floats(formula: Any, samples: Sequence[dict[str, float]]) -> list[float] | None:
    """Work out an elementary formula, many times faster than SymPy. Give None for any other."""
    tokens = tokens_of(formula)
    if isinstance(tokens, Opaque):
        return None
    tree, allowance = tree_of(tokens), Allowance(_OPERATIONS)
    operations = {operation_of(node) for node in subtrees(tree) if isinstance(node, tuple)}
    if not operations <= _SAFE_IN_FLOATS:
        return None
    try:
        return [_SeriesEvaluator(sample, allowance).value(tree) for sample in samples]
    except (NoValue, TooMuchWork):
        return None


class _SeriesEvaluator(Evaluator):
    """Takes only the sums on which floats are sure to agree with SymPy, endless ones included."""

    def _terms(
        self, indices: Indices, term: Tree, index: str, low: Tree, high: Tree
    ) -> list[Value]:
        is_endless = high == math.inf
        last = float(LARGEST_INDEX) if is_endless else high
        terms = super()._terms(indices, term, index, low, last)
        if self._value(last, indices) < self._value(low, indices) - 1:
            raise NoValue("runs backwards, which SymPy counts as a negative sum.")
        if any(value < 0 for value in terms):
            raise NoValue("has terms that may cancel, and so lose digits.")
        if is_endless and not max(terms[-_LAST_FEW:]) < _NEGLIGIBLE * sum(terms):
            raise NoValue("converges slowly, if at all.")
        return terms
