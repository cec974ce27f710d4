"""Reference answers for proper scoring rules."""

from collections.abc import Callable

import numpy as np
import sympy as sp

from course_utils.algebra import Sum, arrays, indicator, indices, log, scalars, sizes
from course_utils.arrays import Array

pi0, pi1 = sp.symbols("pi0 pi1", positive=True)
pi_c = sp.symbols("pi_c", positive=True)


def expected_loss(loss: Callable[[Array, int], float], pi: Array, p: Array) -> float:
    """The expected value of loss(pi, y) when the class y is drawn from p."""
    # Impossible classes are skipped, because 0 * inf is NaN in floating point.
    return sum(p[c] * loss(pi, c) for c in range(len(p)) if p[c] > 0)


def squared_loss(pi: Array, y: int) -> float:
    """The squared loss of the forecast pi when the class is y."""
    outcome = np.arange(len(pi)) == y
    return np.sum((pi - outcome) ** 2)


def log_loss(pi: Array, y: int) -> float:
    """The log loss of the forecast pi when the class is y."""
    return -np.log(pi[y]) if pi[y] > 0 else np.inf


propriety_preserving_changes = ["b", "d"]


def loss_from_convex(
    g: Callable[[Array], float], grad_g: Callable[[Array], Array], pi: Array, y: int
) -> float:
    """The loss L(pi, y) that the theorem builds from g and its gradient."""
    slope = grad_g(pi)
    score = g(pi) - slope @ pi + slope[y]
    return -score


squared_generator = pi0**2 + pi1**2 + (1 - pi0 - pi1) ** 2 - 1

squared_gradient = 2 * pi_c

log_generator = pi0 * sp.log(pi0) + pi1 * sp.log(pi1) + (1 - pi0 - pi1) * sp.log(1 - pi0 - pi1)

log_gradient = sp.log(pi_c) + 1


def my_loss(pi: Array, y: int) -> float:
    """A strictly proper loss of your own, for a forecast pi over any number of classes."""
    # The spherical loss, whose generator is the Euclidean length of pi.
    return -pi[y] / np.linalg.norm(pi)


K = sizes("K")
y, c, j = indices("y c j", K)
pi = arrays("pi", K)
p, L = arrays("p L", K)

squared_risk_steps = [
    Sum(p[y] * L[y], y),
    Sum(p[y] * Sum(pi[c] ** 2 - 2 * pi[c] * indicator(y, c) + indicator(y, c), c), y),
    Sum(pi[c] ** 2 - 2 * pi[c] * p[c] + p[c], c),
    Sum((pi[c] - p[c]) ** 2, c) + Sum(p[c] * (1 - p[c]), c),
]

g_pi = scalars("g_pi")
slope = arrays("slope", K)

squared_generator_steps = [
    -(g_pi - Sum(slope[c] * pi[c], c) + slope[y]),
    -(Sum(pi[c] ** 2, c) - 1 - Sum(slope[c] * pi[c], c) + slope[y]),
    Sum(pi[c] ** 2, c) - 2 * pi[y] + 1,
    Sum((pi[c] - indicator(y, c)) ** 2, c),
]

log_generator_steps = [
    -(g_pi - Sum(slope[c] * pi[c], c) + slope[y]),
    -(Sum(pi[c] * log(pi[c]), c) - Sum(slope[c] * pi[c], c) + slope[y]),
    -(Sum(pi[c] * log(pi[c]), c) - Sum((log(pi[c]) + 1) * pi[c], c) + log(pi[y]) + 1),
    Sum(pi[c], c) - log(pi[y]) - 1,
    -log(pi[y]),
]
