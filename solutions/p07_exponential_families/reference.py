"""Reference answers for exponential families."""

from collections.abc import Callable

import numpy as np
import sympy as sp

from course_utils.algebra import Sum, arrays, diff, exp, indices, log, scalars, sizes
from course_utils.arrays import Array

# Students see these lines, so y carries no assumption that would reveal a support.
eta = sp.symbols("eta", real=True)
y = sp.symbols("y", real=True)
mu = sp.symbols("mu", real=True)
v = sp.symbols("v", positive=True)
p = sp.symbols("p", positive=True)
lam = sp.symbols("lam", positive=True)
S0, S1, S2 = sp.symbols("S0 S1 S2", real=True)


def log_partition(eta: float, support: Array, H: Array) -> float:
    """A(eta) for the family with these values of y and of H(y)."""
    exponents = support * eta + H
    # With the largest term factored out, the sum lies between 1 and the number of terms.
    largest = exponents.max()
    return largest + np.log(np.exp(exponents - largest).sum())


partition_slope = S1 / S0

partition_curvature = S2 / S0 - (S1 / S0) ** 2


def mean_and_variance(eta: float, support: Array, H: Array) -> tuple[float, float]:
    """The pair (mean, variance) of y under p(y | eta)."""
    probabilities = np.exp(support * eta - log_partition(eta, support, H) + H)
    mean = float(probabilities @ support)
    return mean, float(probabilities @ (support - mean) ** 2)


log_likelihood_slope = y - mu

log_likelihood_curvature = -v


def glm_gradient(beta: Array, X: Array, y: Array, mean: Callable[[Array], Array]) -> Array:
    """The gradient in beta of the mean log likelihood, of shape (D,)."""
    residuals = y - mean(X @ beta)
    return X.T @ residuals / len(X)


def glm_hessian(beta: Array, X: Array, variance: Callable[[Array], Array]) -> Array:
    """The Hessian in beta of the mean log likelihood, of shape (D, D)."""
    weights = variance(X @ beta)
    # Scaling the columns of X.T saves building an N by N diagonal matrix.
    return -(X.T * weights) @ X / len(X)


bernoulli_eta = sp.log(p / (1 - p))

bernoulli_A = sp.log(1 + sp.exp(eta))
bernoulli_H = 0

bernoulli_support = "c"

poisson_eta = sp.log(lam)

poisson_A = sp.exp(eta)
poisson_H = -sp.log(sp.factorial(y))

poisson_support = "b"


def fit_poisson(X: Array, y: Array) -> Array:
    """The maximum-likelihood coefficients of a Poisson regression, of shape (D,)."""
    beta = np.zeros(X.shape[1])
    # Newton's method. A(eta) = exp(eta) is its own derivative, so it is both mean and variance.
    for _ in range(100):
        step = np.linalg.solve(glm_hessian(beta, X, np.exp), glm_gradient(beta, X, y, np.exp))
        # Far from the maximum a full step can overshoot, so no eta may move by more than 1.
        beta = beta - step / max(1, np.abs(X @ step).max())
        if np.abs(step).max() < 1e-10:
            break
    return beta


M = sizes("M")
i, j = indices("i j", M)
ys, H, prob = arrays("ys H prob", M)
A = scalars("A")

partition_derivatives_steps = [
    diff(A, eta, 2),
    diff(log(Sum(exp(ys[i] * eta + H[i]), i)), eta, 2),
    diff(Sum(ys[i] * exp(ys[i] * eta + H[i]), i) / Sum(exp(ys[i] * eta + H[i]), i), eta),
    diff(Sum(ys[i] * prob[i], i), eta),
    Sum(ys[i] * (ys[i] - mu) * prob[i], i),
    Sum((ys[i] - mu) ** 2 * prob[i], i),
]
