"""Reference answers for the warm-up on probabilistic classification."""

from collections.abc import Callable

import numpy as np
import sympy as sp

from course_utils.algebra import (
    Product,
    Sum,
    arrays,
    det,
    exp,
    indicator,
    indices,
    inv,
    log,
    matrices,
    scalars,
    sizes,
    sqrt,
    vectors,
)
from course_utils.arrays import Array

calibrated_forecasters = ["a", "c"]


def sigmoid(z: Array | float) -> Array:
    """The logistic function of z, elementwise."""
    # The exponent is never positive, so nothing overflows.
    small = np.exp(-np.abs(z))
    return np.where(z >= 0, 1, small) / (1 + small)


def softmax(Z: Array) -> Array:
    """Each row of the (N, K) scores Z as K probabilities."""
    # Shifting a row changes nothing, and this shift makes its largest weight 1.
    weights = np.exp(Z - Z.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def cross_entropy(y: Array, p: Array) -> float:
    """The mean cross-entropy of the forecasts p = P(y = 1) against the labels y."""
    # Choosing before taking the log avoids 0 * log 0.
    chance_of_truth = np.where(y == 1, p, 1 - p)
    with np.errstate(divide="ignore"):
        return -np.log(chance_of_truth).mean()


losses_still_learning = ["hinge", "logistic"]


def logistic_gradient(w: Array, X: Array, y: Array) -> Array:
    """The (D,) gradient, with respect to w, of logistic regression's mean cross-entropy."""
    residuals = sigmoid(X @ w) - y
    return X.T @ residuals / len(y)


def gradient_descent(
    gradient: Callable[[Array], Array], start: Array, step_size: float, n_steps: int
) -> Array:
    """The point reached from start after exactly n_steps updates."""
    w = start
    for _ in range(n_steps):
        w = w - step_size * gradient(w)
    return w


def positive_predictive_value(prevalence: float, sensitivity: float, specificity: float) -> float:
    """The probability of being ill, given a positive test."""
    ill_and_positive = prevalence * sensitivity
    well_and_positive = (1 - prevalence) * (1 - specificity)
    return ill_and_positive / (ill_and_positive + well_and_positive)


def fit_gaussian_classes(X: Array, y: Array) -> tuple[Array, Array, Array]:
    """(priors, means, covariances), of shapes (K,), (K, D) and (K, D, D)."""
    priors, means, covariances = [], [], []
    for k in np.unique(y):
        rows = X[y == k]
        mean = rows.mean(axis=0)
        priors.append(len(rows) / len(X))
        means.append(mean)
        covariances.append((rows - mean).T @ (rows - mean) / len(rows))
    return np.array(priors), np.array(means), np.array(covariances)


def qda_log_odds(
    X: Array, prior1: float, mu0: Array, Sigma0: Array, mu1: Array, Sigma1: Array
) -> Array:
    """The (N,) log odds of class 1 against class 0, one for each row of X."""

    def class_score(prior: float, mu: Array, Sigma: Array) -> Array:
        # log p(x, y), less the term in 2 pi that both classes share.
        distances = np.sum((X - mu) * np.linalg.solve(Sigma, (X - mu).T).T, axis=1)
        return np.log(prior) - (np.linalg.slogdet(Sigma).logabsdet + distances) / 2

    return class_score(prior1, mu1, Sigma1) - class_score(1 - prior1, mu0, Sigma0)


straight_boundary_condition = "d"

binary_parameter_counts = "b"


def fit_naive_bayes(X: Array, y: Array, alpha: float) -> tuple[Array, Array]:
    """(priors, theta), of shapes (K,) and (K, D). A NaN in X is unobserved."""
    priors, theta = [], []
    for k in np.unique(y):
        rows = X[y == k]
        # NaN equals nothing, so it enters neither count.
        ones, zeros = np.sum(rows == 1, axis=0), np.sum(rows == 0, axis=0)
        priors.append(len(rows) / len(X))
        theta.append((ones + alpha) / (ones + zeros + 2 * alpha))
    return np.array(priors), np.array(theta)


def naive_bayes_log_joint(X: Array, priors: Array, theta: Array) -> Array:
    """The (N, K) array of log p(x, y = k). A NaN in X is summed out."""
    # A NaN is neither 1 nor 0, so it adds nothing: its two cases sum to 1, whose log is 0.
    return np.log(priors) + (X == 1) @ np.log(theta).T + (X == 0) @ np.log(1 - theta).T


D = sizes("D")
x, mu0, mu1 = vectors("x mu0 mu1", D)
Sigma0, Sigma1 = matrices("Sigma0 Sigma1", D, D)
P0, P1, f0, f1, pi0, pi1 = scalars("P0 P1 f0 f1 pi0 pi1")

quadratic_boundary_steps = [
    log(P1 / P0),
    log(pi1 / pi0) + log(f1) - log(f0),
    log(pi1 / pi0)
    + log(exp(-(x - mu1).T @ inv(Sigma1) @ (x - mu1) / 2) / sqrt((2 * sp.pi) ** D * det(Sigma1)))
    - log(exp(-(x - mu0).T @ inv(Sigma0) @ (x - mu0) / 2) / sqrt((2 * sp.pi) ** D * det(Sigma0))),
    log(pi1 / pi0)
    + log(det(Sigma0) / det(Sigma1)) / 2
    - (x - mu1).T @ inv(Sigma1) @ (x - mu1) / 2
    + (x - mu0).T @ inv(Sigma0) @ (x - mu0) / 2,
    log(pi1 / pi0)
    + log(det(Sigma0) / det(Sigma1)) / 2
    - x.T @ inv(Sigma1) @ x / 2
    + mu1.T @ inv(Sigma1) @ x
    - mu1.T @ inv(Sigma1) @ mu1 / 2
    + x.T @ inv(Sigma0) @ x / 2
    - mu0.T @ inv(Sigma0) @ x
    + mu0.T @ inv(Sigma0) @ mu0 / 2,
    x.T @ (inv(Sigma0) - inv(Sigma1)) @ x / 2
    + (inv(Sigma1) @ mu1 - inv(Sigma0) @ mu0).T @ x
    + log(pi1 / pi0)
    + log(det(Sigma0) / det(Sigma1)) / 2
    + mu0.T @ inv(Sigma0) @ mu0 / 2
    - mu1.T @ inv(Sigma1) @ mu1 / 2,
]

N, K = sizes("N K")
n = indices("n", N)
k = indices("k", K)
j = indices("j", D)
X = arrays("X", N, D)
y, joint = arrays("y joint", N)
prior, rows = arrays("prior rows", K)
theta, ones = arrays("theta ones", K, D)

naive_bayes_steps = [
    log(Product(joint[n], n)),
    log(
        Product(
            (prior[k] * Product(theta[k, j] ** X[n, j] * (1 - theta[k, j]) ** (1 - X[n, j]), j))
            ** indicator(y[n], k),
            k,
            n,
        )
    ),
    Sum(
        indicator(y[n], k)
        * (
            log(prior[k])
            + Sum(X[n, j] * log(theta[k, j]) + (1 - X[n, j]) * log(1 - theta[k, j]), j)
        ),
        k,
        n,
    ),
    Sum(rows[k] * log(prior[k]), k)
    + Sum(ones[k, j] * log(theta[k, j]) + (rows[k] - ones[k, j]) * log(1 - theta[k, j]), j, k),
]
