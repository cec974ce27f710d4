"""Work out a tree's value at one sample of its symbols, in a bounded number of operations."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import numpy as np

from course_utils.checking.expressions.trees import Tree, operation_of, subtrees

# A float, or an array. A vector is a matrix with one column.
Value = Any
# The value that each index has, inside the sums and products that run over it.
Indices = dict[str, int]
LARGEST_INDEX = 100
_TOLERANCE = 1e-7
# A derivative is a central difference of order 6. These are its weights, by distance in steps.
_WEIGHTS = {1: 3 / 4, 2: -3 / 20, 3: 1 / 60}
_STEP = 0.005


class NoValue(Exception):
    """A tree cannot be worked out. The text completes "Line 3 ..."."""


class TooMuchWork(Exception):
    """The allowed operations have run out."""


@dataclass
class Allowance:
    """The operations that are left. They are counted, not timed, so every machine agrees."""

    operations: int


@dataclass
class Evaluator:
    """Works out trees at one sample of their symbols."""

    sample: Mapping[str, Value]
    allowance: Allowance
    # For each symbol that is worked out from others: the names of its indices, and its tree.
    definitions: Mapping[str, tuple[list[str], Tree]] = field(default_factory=dict)
    # Symbols that depend on others, but for which the sample gives only a value.
    fixed: frozenset[str] = frozenset()
    _defined_values: dict[tuple[str, tuple[int, ...]], Value] = field(default_factory=dict)

    def value(self, tree: Tree) -> Value:
        """Give the tree's value. Raise NoValue unless that is finite and real."""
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

    def _value(self, tree: Tree, indices: Indices) -> Value:
        self.allowance.operations -= 1
        if self.allowance.operations < 0:
            raise TooMuchWork
        if type(tree) is float:
            return tree
        if type(tree) is str:
            return indices[tree] if tree in indices else self._symbol(tree, ())
        operation, *operands = tree
        if operation == "entry":
            return self._entry(indices, *operands)
        if operation == "sum":
            return sum(self._terms(indices, *operands), 0.0)
        if operation == "product":
            return reduce(_times, self._terms(indices, *operands), 1.0)
        if operation == "derivative":
            return self._derivative(indices, *operands)
        return _FUNCTIONS[operation](*[self._value(operand, indices) for operand in operands])

    def _symbol(self, name: str, place: tuple[int, ...]) -> Value:
        if name in self.sample:
            return self.sample[name]
        if name not in self.definitions:
            raise NoValue(
                f"uses `{name}`, which is not one of the question's symbols. If it is an index, "
                "it must be inside a sum over it."
            )
        if (name, place) not in self._defined_values:
            index_names, tree = self.definitions[name]
            indices = dict(zip(index_names, place, strict=True))
            self._defined_values[name, place] = self._value(tree, indices)
        return self._defined_values[name, place]

    def _entry(self, indices: Indices, base: Tree, *subscripts: Tree) -> Value:
        place = self._place(subscripts, indices)
        if base in self.definitions:
            return self._symbol(base, place)
        array = self._value(base, indices)
        if len(place) == array.ndim and min(place) >= 0:
            try:
                return float(array[place])
            except IndexError:
                pass
        raise NoValue("has an index that does not fit its array. Indices start at 0.")

    def _place(self, subscripts: Any, indices: Indices) -> tuple[int, ...]:
        return tuple([_whole(self._value(subscript, indices)) for subscript in subscripts])

    def _terms(
        self, indices: Indices, term: Tree, index: str, low: Tree, high: Tree
    ) -> list[Value]:
        """Work out each term of a sum, or each factor of a product."""
        first, last = self._place((low, high), indices)
        return [self._value(term, indices | {index: at}) for at in range(first, last + 1)]

    def _derivative(self, indices: Indices, body: Tree, variable: Tree) -> Value:
        fixed_inside = self.fixed and self.fixed.intersection(subtrees(body))
        if fixed_inside:
            name = min(fixed_inside)
            raise NoValue(f"differentiates `{name}`. Put in what that stands for first.")
        name, *subscripts = variable[1:] if operation_of(variable) == "entry" else [variable]
        if name not in self.sample or name in self.fixed:
            raise NoValue(f"differentiates with respect to `{name}`, which is not a free variable.")
        given = np.array(self.sample[name], dtype=float)

        def body_after(steps: int, place: tuple[int, ...]) -> Value:
            moved = given.copy()
            moved[place] += steps * _STEP
            sample = {**self.sample, name: moved if moved.ndim else float(moved)}
            evaluator = Evaluator(sample, self.allowance, self.definitions, self.fixed)
            return evaluator._value(body, indices)

        def slope(place: tuple[int, ...]) -> Value:
            differences = [
                weight * (body_after(steps, place) - body_after(-steps, place))
                for steps, weight in _WEIGHTS.items()
            ]
            return sum(differences) / _STEP

        if subscripts or not given.ndim:
            return slope(self._place(subscripts, indices))
        return np.reshape([slope(place) for place in np.ndindex(given.shape)], given.shape)


def are_equal(first: Value, second: Value) -> bool:
    if type(first) is type(second) is float:  # The usual case, on which NumPy is slow.
        return abs(first - second) <= _TOLERANCE * max(1.0, abs(first), abs(second))
    if np.shape(first) != np.shape(second):
        return False
    scale = max(1.0, np.abs(first).max(), np.abs(second).max())
    return bool(np.abs(first - second).max() <= _TOLERANCE * scale)


def _whole(value: Value) -> int:
    if not abs(value) <= LARGEST_INDEX or value != int(value):
        raise NoValue("has an index or a limit that is not a small whole number.")
    return int(value)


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
    "indicator": lambda left, right: 1.0 if left == right else 0.0,
    "sigma": lambda z: 1 / (1 + math.exp(-z)),
    "factorial": lambda n: math.gamma(n + 1),
    "abs": abs,
    "log": math.log,
    "exp": math.exp,
    "gamma": math.gamma,
    "sinh": math.sinh,
    "cosh": math.cosh,
    "tanh": math.tanh,
}
