"""Reference answers for domain mismatch."""

from typing import Any

import numpy as np
import sympy as sp

from course_utils.arrays import Array

eps = sp.symbols("eps", positive=True)

# The notebook's table. The answers below, the checks and the attempts all follow it.
# Students get notebook.py and the `regrets` figure, so those two state it themselves.
EPS_RANGE = (0, 0.25)
SOURCE_P_X1 = 1 - eps
TARGET_P_X1 = eps
P_Y1_AT_0 = eps
P_Y1_AT_1 = 1 - eps

PAIRS = [(0, 0), (0, 1), (1, 0), (1, 1)]
CONSTANTS = [(0, 0), (1, 1)]


def population_risk(f: Array, p_x1: float, p_y1_given_x: Array) -> float:
    """P(f(x) != y). Both f and p_y1_given_x are pairs: the value at x = 0, then at x = 1."""
    # Predicting 1 is wrong when y = 0, and predicting 0 is wrong when y = 1.
    error = [1 - p_y1_given_x[x] if f[x] == 1 else p_y1_given_x[x] for x in (0, 1)]
    return (1 - p_x1) * error[0] + p_x1 * error[1]


def risk(f: tuple[int, int], p_x1: Any) -> Any:
    """A classifier's risk in one of the table's populations, in terms of eps."""
    return sp.sympify(population_risk(np.array(f), p_x1, np.array([P_Y1_AT_0, P_Y1_AT_1])))


def best_of(classifiers: list[tuple[int, int]], p_x1: Any) -> tuple[int, int]:
    """The classifier that has the least risk in that population, whatever eps is."""
    risks = {f: sp.lambdify(eps, risk(f, p_x1)) for f in classifiers}
    values = np.linspace(*EPS_RANGE, 100)[1:-1]
    winners = {min(classifiers, key=lambda f: risks[f](value)) for value in values}
    if len(winners) > 1:
        raise ValueError(
            f"where P(x = 1) is {p_x1}, the best classifier depends on eps, so the choices have no "
            "one answer. Narrow EPS_RANGE, or change the table."
        )
    return winners.pop()


best_in_sample = best_of(PAIRS, SOURCE_P_X1)

best_in_target = best_of(PAIRS, TARGET_P_X1)

flexible_regret = sp.factor(risk(best_in_sample, TARGET_P_X1) - risk(best_in_target, TARGET_P_X1))

sample_positive_rate = (1 - SOURCE_P_X1) * P_Y1_AT_0 + SOURCE_P_X1 * P_Y1_AT_1

best_constant_in_sample = best_of(CONSTANTS, SOURCE_P_X1)[0]

target_positive_rate = (1 - TARGET_P_X1) * P_Y1_AT_0 + TARGET_P_X1 * P_Y1_AT_1

best_constant_in_target = best_of(CONSTANTS, TARGET_P_X1)[0]

best_constants = (best_constant_in_sample, best_constant_in_target)


def best_constant(p_x1: float, p_y1_given_x: Array) -> int:
    """The label, 0 or 1, that has the least risk when it is predicted at every x."""
    positive_rate = (1 - p_x1) * p_y1_given_x[0] + p_x1 * p_y1_given_x[1]
    return int(positive_rate > 0.5)


TRAINED_RISK = risk(CONSTANTS[best_constant_in_sample], TARGET_P_X1)
BEST_CONSTANT_RISK = risk(CONSTANTS[best_constant_in_target], TARGET_P_X1)

constant_regret = sp.factor(TRAINED_RISK - BEST_CONSTANT_RISK)


def importance_weights(x: Array, source_p_x1: float, target_p_x1: float) -> Array:
    """One weight for each row, so that weighted averages estimate the target's expectations."""
    weight_of_0 = (1 - target_p_x1) / (1 - source_p_x1)
    weight_of_1 = target_p_x1 / source_p_x1
    return np.where(x == 1, weight_of_1, weight_of_0)


R_trained, R_best = sp.symbols("R_trained R_best")

constant_regret_steps = [
    R_trained - R_best,
    R_trained - BEST_CONSTANT_RISK,
    TRAINED_RISK - BEST_CONSTANT_RISK,
    sp.expand(constant_regret),
    constant_regret,
]
