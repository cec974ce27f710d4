"""Reference answers for linear discriminant analysis."""

import numpy as np
import sympy as sp

from course_utils.algebra import det, exp, inv, log, matrices, scalars, sigma, sizes, sqrt, vectors
from course_utils.arrays import Array

ratio, prior1 = sp.symbols("ratio prior1", positive=True)

posterior_odds = ratio * prior1 / (1 - prior1)


def posterior_from_log_ratio(log_ratio: Array, prior1: float) -> Array:
    """P(y = 1 | x) for each log likelihood ratio, when P(y = 1) = prior1."""
    log_odds = log_ratio + np.log(prior1 / (1 - prior1))
    # This is 1 / (1 + exp(-log_odds)), in a form that cannot overflow.
    return np.exp(-np.logaddexp(0, -log_odds))


def gaussian_log_density(X: Array, mu: Array, Sigma: Array) -> Array:
    """The log density of N(mu, Sigma) at each row of X."""
    centred = X - mu
    squared_distance = np.sum(centred * np.linalg.solve(Sigma, centred.T).T, axis=1)
    log_determinant = np.linalg.slogdet(Sigma).logabsdet
    return -(len(mu) * np.log(2 * np.pi) + log_determinant + squared_distance) / 2


def lda_boundary(mu0: Array, mu1: Array, Sigma: Array) -> tuple[Array, float]:
    """(beta, c) such that x @ beta - c is the log likelihood ratio at every x."""
    beta = np.linalg.solve(Sigma, mu1 - mu0)
    c = (mu1 + mu0) @ beta / 2
    return beta, c


lda_rule_properties = ["a", "c", "e"]


def fit_lda(X: Array, y: Array) -> tuple[Array, Array, Array]:
    """(mu0, mu1, Sigma): the two class means and the pooled covariance."""
    mu0, mu1 = X[y == 0].mean(axis=0), X[y == 1].mean(axis=0)
    residuals = np.vstack([X[y == 0] - mu0, X[y == 1] - mu1])
    # Dividing by len(y) - 2 instead gives the unbiased estimate, which is accepted too.
    return mu0, mu1, residuals.T @ residuals / len(y)


D = sizes("D")
x, mu0, mu1 = vectors("x mu0 mu1", D)
Sigma = matrices("Sigma", D, D)
f0, f1 = scalars("f0 f1")

affine_log_ratio_steps = [
    log(f1 / f0),
    log(exp(-(x - mu1).T @ inv(Sigma) @ (x - mu1) / 2) / sqrt((2 * sp.pi) ** D * det(Sigma)))
    - log(exp(-(x - mu0).T @ inv(Sigma) @ (x - mu0) / 2) / sqrt((2 * sp.pi) ** D * det(Sigma))),
    (x - mu0).T @ inv(Sigma) @ (x - mu0) / 2 - (x - mu1).T @ inv(Sigma) @ (x - mu1) / 2,
    x.T @ inv(Sigma) @ mu1
    - x.T @ inv(Sigma) @ mu0
    + mu0.T @ inv(Sigma) @ mu0 / 2
    - mu1.T @ inv(Sigma) @ mu1 / 2,
    x.T @ inv(Sigma) @ (mu1 - mu0) - (mu1 + mu0).T @ inv(Sigma) @ (mu1 - mu0) / 2,
]

beta = vectors("beta", D)
c, pi0, pi1 = scalars("c pi0 pi1")

sigmoid_posterior_steps = [
    pi1 * f1 / (pi0 * f0 + pi1 * f1),
    1 / (1 + pi0 * f0 / (pi1 * f1)),
    1 / (1 + pi0 / pi1 * exp(c - x.T @ beta)),
    sigma(x.T @ beta - c + log(pi1 / pi0)),
]
