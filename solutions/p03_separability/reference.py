"""Reference answers for separable data in logistic regression."""

import numpy as np
import sympy as sp
from scipy.optimize import linprog
from scipy.special import expit

from course_utils.arrays import Array

N = sp.symbols("N", positive=True)
k = sp.symbols("k", positive=True)


def separates(beta: Array, X: Array, y: Array) -> bool:
    """Whether beta puts every row of X strictly on the side that its label asks for."""
    margins = (2 * y - 1) * (X @ beta)
    return bool(np.all(margins > 0))


def logistic_risk(beta: Array, X: Array, y: Array) -> float:
    """The mean logistic loss of the coefficients beta on the rows of X with 0/1 labels y."""
    margins = (2 * y - 1) * (X @ beta)
    # logaddexp(0, a) is log(1 + e^a), computed without forming a huge e^a.
    return np.mean(np.logaddexp(0, -margins))


risk_limit = 0

quasi_separated_limit = k / N * sp.log(2)

stationary_point_count = "c"


def descent_path(X: Array, y: Array, step_size: float, n_steps: int) -> Array:
    """The gradient descent iterates from zero, one a row: shape (n_steps + 1, D)."""
    path = np.zeros((n_steps + 1, X.shape[1]))
    for t in range(n_steps):
        gradient = X.T @ (expit(X @ path[t]) - y) / len(y)
        path[t + 1] = path[t] - step_size * gradient
    return path


def find_separator(X: Array, y: Array) -> Array | None:
    """Any beta of shape (D,) that separates the data, or None if there is none."""
    signed_rows = (2 * y - 1)[:, None] * X
    # A separator can be scaled until every margin is at least 1, so ask for that.
    # Any feasible point will do, hence the objective of zero.
    result = linprog(
        np.zeros(X.shape[1]), A_ub=-signed_rows, b_ub=-np.ones(len(y)), bounds=(None, None)
    )
    return result.x if result.success else None


def ridge_fit(X: Array, y: Array, penalty: float) -> Array:
    """The beta of shape (D,) that minimises the logistic risk + (penalty / 2) * ||beta||^2."""
    n_rows, n_columns = X.shape
    beta = np.zeros(n_columns)
    # Newton's method, which has settled long before the last of these steps.
    for _ in range(50):
        p = expit(X @ beta)
        gradient = X.T @ (p - y) / n_rows + penalty * beta
        hessian = (X.T * p * (1 - p)) @ X / n_rows + penalty * np.eye(n_columns)
        beta = beta - np.linalg.solve(hessian, gradient)
    return beta
