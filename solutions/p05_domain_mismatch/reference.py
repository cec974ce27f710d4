"""Reference answers for domain mismatch."""

import numpy as np
import sympy as sp

from course_utils.arrays import Array

eps = sp.symbols("eps", positive=True)


def population_risk(f: Array, p_x1: float, p_y1_given_x: Array) -> float:
    """P(f(x) != y). Both f and p_y1_given_x are pairs: the value at x = 0, then at x = 1."""
    # Predicting 1 is wrong when y = 0, and predicting 0 is wrong when y = 1.
    error = [1 - p_y1_given_x[x] if f[x] == 1 else p_y1_given_x[x] for x in (0, 1)]
    return (1 - p_x1) * error[0] + p_x1 * error[1]


best_in_sample = (0, 1)

best_in_target = (0, 1)

flexible_regret = 0

sample_positive_rate = (1 - eps) ** 2 + eps**2

best_constant_in_sample = 1

target_positive_rate = 2 * eps * (1 - eps)

best_constant_in_target = 0


def best_constant(p_x1: float, p_y1_given_x: Array) -> int:
    """The label, 0 or 1, that has the least risk when it is predicted at every x."""
    positive_rate = (1 - p_x1) * p_y1_given_x[0] + p_x1 * p_y1_given_x[1]
    return int(positive_rate > 0.5)


constant_regret = (1 - 2 * eps) ** 2


def importance_weights(x: Array, source_p_x1: float, target_p_x1: float) -> Array:
    """One weight for each row, so that weighted averages estimate the target's expectations."""
    weight_of_0 = (1 - target_p_x1) / (1 - source_p_x1)
    weight_of_1 = target_p_x1 / source_p_x1
    return np.where(x == 1, weight_of_1, weight_of_0)


R_trained, R_best = sp.symbols("R_trained R_best")

constant_regret_steps = [
    R_trained - R_best,
    R_trained - ((1 - eps) * eps + eps * (1 - eps)),
    (1 - eps) * (1 - eps) + eps * eps - 2 * eps * (1 - eps),
    4 * eps**2 - 4 * eps + 1,
    (1 - 2 * eps) ** 2,
]
