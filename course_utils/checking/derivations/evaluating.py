"""Work out a line's value at one sample of its symbols, in a bounded number of steps."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

import numpy as np

from course_utils.checking.derivations.trees import Tree, operation_of, subtrees, tokens_of, tree_of

# A float, or an array. A vector is a matrix with one column.
Value = Any
_TOLERANCE = 1e-7
_LARGEST_SIZE = 100
# The weights of a central difference of order 6, by their distance in steps.
_STEP, _WEIGHTS = 0.005, {1: 3 / 4, 2: -3 / 20, 3: 1 / 60}
# A number or a symbol has the operation "".
_ELEMENTARY = {"", "add", "multiply", "power", "log", "exp", "abs", "factorial", "gamma"}


class NoValue(Exception):
    """A line cannot be worked out. The text follows "Line 3"."""


class TooMuchWork(Exception):
    pass


@dataclass
class OperationCount:
    """The operations that are left. They are counted, not timed, so every machine agrees."""

    left: int


@dataclass(frozen=True)
class Point:
    """One sample of a derivation's symbols."""

    values: Mapping[str, Value]
    # For each symbol that is worked out from others: the names of its indices, and its tree.
    definitions: Mapping[str, tuple[list[str], Tree]]
    # Symbols that depend on others, but whose values alone are known.
    fixed: frozenset[str]
    budget: OperationCount
    known: dict[tuple[Any, ...], Value] = field(default_factory=dict)

    def value(self, tree: Tree) -> Value:
        """Raise NoValue unless the tree has a finite, real value."""
        try:
            with np.errstate(all="ignore"):
                value = self._value(tree, {})
            if type(value) is float and math.isfinite(value):
                return value
            if np.isfinite(value).all() and not np.iscomplexobj(value):
                return float(np.squeeze(value)) if np.size(value) == 1 else value
        except (ArithmeticError, ValueError, TypeError, LookupError, AttributeError):
            pass
        raise NoValue("has no real value. Is there a logarithm of a negative number, or a 1 / 0?")

    def _value(self, tree: Tree, indices: dict[str, int]) -> Value:
        self.budget.left -= 1
        if self.budget.left < 0:
            raise TooMuchWork
        if type(tree) is float:
            return tree
        if type(tree) is str:
            return indices[tree] if tree in indices else self._symbol(tree, ())
        operation, *operands = tree
        if operation in ("sum", "product"):
            return self._over_range(operation, indices, *operands)
        if operation == "derivative":
            return self._derivative(indices, *operands)
        if operation == "entry":
            place = tuple(_whole(self._value(index, indices)) for index in operands[1:])
            if operands[0] in self.definitions:
                return self._symbol(operands[0], place)
            return _entry(self._value(operands[0], indices), place)
        return _FUNCTIONS[operation](*[self._value(operand, indices) for operand in operands])

    def _symbol(self, name: str, place: tuple[int, ...]) -> Value:
        if name in self.values:
            return self.values[name]
        if name not in self.definitions:
            raise NoValue(
                f"uses `{name}`, which is not one of the question's symbols. If it is an index, "
                "it must be inside a sum over it."
            )
        if (name, place) not in self.known:
            indices, tree = self.definitions[name]
            self.known[name, place] = self._value(tree, dict(zip(indices, place, strict=True)))
        return self.known[name, place]

    def _over_range(
        self, operation: str, indices: dict[str, int], term: Tree, index: str, low: Tree, high: Tree
    ) -> Value:
        first, last = (_whole(self._value(limit, indices)) for limit in (low, high))
        terms = (self._value(term, indices | {index: at}) for at in range(first, last + 1))
        return sum(terms, 0.0) if operation == "sum" else reduce(_times, terms, 1.0)

    def _derivative(self, indices: dict[str, int], body: Tree, variable: Tree) -> Value:
        if opaque := self.fixed.intersection(subtrees(body)):
            raise NoValue(f"differentiates `{min(opaque)}`. Put in what that stands for first.")
        name, *subscripts = variable[1:] if operation_of(variable) == "entry" else [variable]
        if name not in self.values or name in self.fixed:
            raise NoValue(f"differentiates with respect to `{name}`, which is not a free variable.")
        given = np.array(self.values[name], dtype=float)

        def slope(place: tuple[int, ...]) -> Value:
            def at(steps: int) -> Value:
                (moved := given.copy())[place] += steps * _STEP
                values = {**self.values, name: moved if moved.ndim else float(moved)}
                return replace(self, values=values, known={})._value(body, indices)

            return sum(weight * (at(n) - at(-n)) for n, weight in _WEIGHTS.items()) / _STEP

        if subscripts or not given.ndim:
            return slope(tuple(_whole(self._value(index, indices)) for index in subscripts))
        return np.reshape([slope(place) for place in np.ndindex(given.shape)], given.shape)


def in_floats(formula: Any, samples: Sequence[Mapping[str, float]]) -> list[float] | None:
    """Work out an elementary formula, many times faster than SymPy. Give None for any other."""
    if not isinstance(tokens := tokens_of(formula), list):
        return None
    tree = tree_of(tokens)
    if not _ELEMENTARY.issuperset(map(operation_of, subtrees(tree))):
        return None
    try:
        return [
            Point(at, {}, frozenset(), OperationCount(len(tokens))).value(tree) for at in samples
        ]
    except NoValue:
        return None


def are_equal(first: Value, second: Value) -> bool:
    if np.shape(first) != np.shape(second):
        return False
    scale = max(1.0, np.abs(first).max(), np.abs(second).max())
    return bool(np.abs(first - second).max() <= _TOLERANCE * scale)


def _whole(value: Value) -> int:
    if not abs(value) <= _LARGEST_SIZE or value != int(value):
        raise NoValue("has an index or a limit that is not a small whole number.")
    return int(value)


def _entry(array: Value, place: tuple[int, ...]) -> float:
    is_inside = all(0 <= at < size for at, size in zip(place, array.shape, strict=False))
    if len(place) != array.ndim or not is_inside:
        raise NoValue("has an index that does not fit its array. Indices start at 0.")
    return float(array[place])


def _times(left: Value, right: Value) -> Value:
    are_matrices = isinstance(left, np.ndarray) and isinstance(right, np.ndarray)
    return left @ right if are_matrices else left * right


def _power(base: Value, exponent: Value) -> Value:
    if not isinstance(base, np.ndarray):
        return math.pow(base, exponent)
    if exponent == int(exponent):
        return np.linalg.matrix_power(base, _whole(exponent))
    # Few lines take the root of a matrix, and SciPy is slow to import.
    from scipy.linalg import fractional_matrix_power

    return fractional_matrix_power(base, exponent)


_FUNCTIONS: dict[str, Callable[..., Value]] = {
    "add": lambda *terms: sum(terms),
    "multiply": lambda *factors: reduce(_times, factors),
    "power": _power,
    "transpose": np.transpose,
    "trace": lambda matrix: float(np.trace(matrix)),
    "det": lambda matrix: float(np.linalg.det(matrix)),
    "identity": lambda size: np.eye(_whole(size)),
    "zeros": lambda rows, columns: np.zeros((_whole(rows), _whole(columns))),
    "indicator": lambda left, right: float(left == right),
    "sigma": lambda z: 1 / (1 + math.exp(-z)),
    "factorial": lambda n: math.gamma(n + 1),
    "abs": abs,
    **{name: getattr(math, name) for name in ("log", "exp", "gamma", "sinh", "cosh", "tanh")},
}
