"""Short names for writing the lines of a derivation in SymPy.

An answer cell imports these into the notebook, where they may replace NumPy's functions of the
same names. So on numbers and arrays, each does what NumPy's would.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import sympy as sp
from sympy import Product, Sum

from course_utils.algebra.matrices import Matrix

__all__ = [
    "Matrix",
    "Product",
    "Sum",
    "arrays",
    "det",
    "diff",
    "exp",
    "identity",
    "indicator",
    "indices",
    "inv",
    "log",
    "matrices",
    "scalars",
    "sigma",
    "sizes",
    "sqrt",
    "vectors",
]


def _each(names: str, make: Callable[[str], Any]) -> Any:
    """Make a symbol for each of the names. Give a tuple of them, or the only one."""
    symbols = tuple(map(make, names.split()))
    return symbols if len(symbols) > 1 else symbols[0]


def sizes(names: str) -> Any:
    """Make whole numbers, such as the number of features, that the check varies."""
    return _each(names, lambda name: sp.Symbol(name, integer=True, positive=True))


def scalars(names: str) -> Any:
    return _each(names, sp.Symbol)


def vectors(names: str, length: Any) -> Any:
    """Make column vectors."""
    return matrices(names, length, 1)


def matrices(names: str, rows: Any, columns: Any) -> Any:
    return _each(names, lambda name: Matrix(sp.MatrixSymbol(name, rows, columns)))


def indices(names: str, size: Any) -> Any:
    """Make indices that run from 0 to size - 1. `Sum(term, index)` adds over that range."""
    return _each(names, lambda name: sp.Idx(name, size))


def arrays(names: str, *shape: Any) -> Any:
    """Make tables of numbers, whose entries are written `p[c]` or `theta[k, j]`."""
    return _each(names, lambda name: sp.IndexedBase(name, shape=shape))


def _is_symbolic(value: object) -> bool:
    return isinstance(value, sp.Basic | Matrix)


def _scalar_function(name: str, symbolic: Callable[..., Any], numeric: Callable[..., Any]) -> Any:
    """Make a function that is SymPy's on symbols and NumPy's on numbers, and refuses a matrix."""

    def function(value: Any, *more: Any, **options: Any) -> Any:
        if isinstance(value, Matrix):
            raise TypeError(f"`{name}` takes a number, but it was given {value.description}.")
        return (symbolic if _is_symbolic(value) else numeric)(value, *more, **options)

    return function


log = _scalar_function("log", sp.log, np.log)
exp = _scalar_function("exp", sp.exp, np.exp)
sqrt = _scalar_function("sqrt", sp.sqrt, np.sqrt)
# The sigmoid. SymPy knows nothing of it, and so leaves it as it is written.
sigma = _scalar_function("sigma", sp.Function("sigma"), lambda z: 1 / (1 + np.exp(-z)))


def identity(size: Any) -> Any:
    return Matrix(sp.Identity(size)) if _is_symbolic(size) else np.identity(size)


def det(matrix: Any) -> Any:
    return sp.Determinant(matrix) if _is_symbolic(matrix) else np.linalg.det(matrix)


def inv(matrix: Any) -> Any:
    return matrix**-1 if _is_symbolic(matrix) else np.linalg.inv(matrix)


def diff(expression: Any, *variables: Any, **options: Any) -> Any:
    """Write a derivative, without working it out. `diff(A, eta, 2)` is the second."""
    if not any(map(_is_symbolic, variables)):
        return np.diff(expression, *variables, **options)
    return sp.Derivative(expression, *variables)


def indicator(left: Any, right: Any) -> Any:
    """1 if the two are equal, and 0 otherwise."""
    return sp.KroneckerDelta(left, right)
