"""Vectors and matrices whose 1 by 1 products are numbers.

With SymPy's own, `x.T * A * x` stays a matrix, so a derivation could not add it to a logarithm.
"""

from typing import Any

import sympy as sp


class Scalar(sp.Expr):  # type: ignore[misc]
    """A 1 by 1 matrix expression, as a number."""

    is_commutative = True

    @property
    def T(self) -> "Scalar":
        return self

    def _xreplace(self, rule: Any) -> tuple[Any, bool]:
        # `abs` and `simplify` would move signs about inside the product, as if it were of numbers.
        return (rule[self], True) if self in rule else (self, False)

    def _latex(self, printer: Any) -> str:
        return printer._print(self.args[0])

    def _sympystr(self, printer: Any) -> str:
        return f"({printer._print(self.args[0])})"


def _matrix_or_number(expression: Any) -> Any:
    if expression.shape != (1, 1):
        return Matrix(expression)
    if expression.is_ZeroMatrix:
        return sp.Integer(0)
    factor, product = expression.as_coeff_mmul()
    return factor * Scalar(product)


class Matrix:
    """A SymPy matrix expression, with operators that explain their errors."""

    # These make SymPy and NumPy leave `2 * matrix` to this class.
    _op_priority = 100.0
    __array_ufunc__ = None

    def __init__(self, expression: Any) -> None:
        self.expression, self.shape = expression, expression.shape

    def _sympy_(self) -> Any:
        return self.expression

    def __repr__(self) -> str:
        return str(self.expression)

    def _repr_latex_(self) -> str:
        return f"${sp.latex(self.expression)}$"

    @property
    def description(self) -> str:
        rows, columns = self.shape
        if 1 in self.shape:
            return f"the {'column' if columns == 1 else 'row'} vector `{self}`"
        return f"the {rows} by {columns} matrix `{self}`"

    @property
    def T(self) -> "Matrix":
        return Matrix(self.expression.T)

    @property
    def I(self) -> "Matrix":  # noqa: E743
        return self**-1

    def inv(self) -> "Matrix":
        return self**-1

    def __getitem__(self, place: Any) -> Any:
        return self.expression[place if isinstance(place, tuple) else (place, 0)]

    def __pow__(self, exponent: Any) -> "Matrix":
        if self.shape[0] != self.shape[1]:
            remedy = "For a squared length, write `u.T @ u`."
            raise TypeError(f"There is no power or inverse of {self.description}. {remedy}")
        return Matrix(self.expression**exponent)

    def __add__(self, other: Any) -> "Matrix":
        if isinstance(other, Matrix) and other.shape == self.shape:
            return Matrix(self.expression + other.expression)
        if other == 0:
            return self
        described = other.description if isinstance(other, Matrix) else "a number"
        remedy = "Is a `.T`, a factor or a bracket missing?"
        raise TypeError(f"You cannot add {described} to {self.description}. {remedy}")

    __radd__ = __add__

    def __neg__(self) -> "Matrix":
        return Matrix(-self.expression)

    def __pos__(self) -> "Matrix":
        return self

    def __sub__(self, other: Any) -> "Matrix":
        return self + -other

    def __rsub__(self, other: Any) -> "Matrix":
        return -self + other

    def __mul__(self, other: Any) -> Any:
        if not isinstance(other, Matrix):
            return _matrix_or_number(self.expression * other)
        if self.shape[1] != other.shape[0]:
            problem = f"You cannot multiply {self.description} by {other.description}."
            raise TypeError(f"{problem} Is a `.T` missing, or are the factors in the wrong order?")
        return _matrix_or_number(self.expression * other.expression)

    def __rmul__(self, other: Any) -> Any:
        return _matrix_or_number(sp.sympify(other) * self.expression)

    __rmatmul__ = __rmul__

    def __matmul__(self, other: Any) -> Any:
        # As in NumPy, a vector on the left of `@` needs no transpose.
        is_column = self.shape[1] == 1 and isinstance(other, Matrix) and other.shape[0] != 1
        return (self.T if is_column else self) * other

    def __truediv__(self, other: Any) -> Any:
        if isinstance(other, Matrix):
            return other.__rtruediv__(self)
        return Matrix(self.expression / other)

    def __rtruediv__(self, _other: Any) -> Any:
        remedy = "To multiply by the inverse of a matrix `M`, write `@ inv(M)`."
        raise TypeError(f"You cannot divide by {self.description}. {remedy}")
