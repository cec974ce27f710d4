"""Reference answers for the cost-sensitive loss."""

import numpy as np
import sympy as sp

from course_utils.arrays import Array

c00, c01, c10, c11 = sp.symbols("c00 c01 c10 c11", positive=True)


def conditional_risk(
    y_hat: Array, p: Array, c00: float, c01: float, c10: float, c11: float
) -> Array:
    """The expected loss of predicting y_hat when P(y = 1 | x) = p, elementwise."""
    risk_of_0 = c01 * p - c00 * (1 - p)
    risk_of_1 = c10 * (1 - p) - c11 * p
    return np.where(y_hat == 1, risk_of_1, risk_of_0)


bayes_threshold = (c10 + c00) / (c00 + c01 + c10 + c11)

threshold_invariance = ["a", "d"]


def bayes_classifier(p: Array, c00: float, c01: float, c10: float, c11: float) -> Array:
    """The label of least conditional risk for each probability in p."""
    threshold = (c10 + c00) / (c00 + c01 + c10 + c11)
    return (p > threshold).astype(int)


def empirical_risk(y_hat: Array, y: Array, c00: float, c01: float, c10: float, c11: float) -> float:
    """The mean loss of the predictions y_hat against the labels y."""
    # Rows are predictions and columns are true labels.
    loss = np.array([[-c00, c01], [c10, -c11]])
    return loss[y_hat, y].mean()
