"""Known wrong answers for separable data, and right ones that look different."""

import math
import warnings
from typing import Any

import numpy as np
from scipy.optimize import linprog, minimize
from scipy.special import expit, log_expit

from autograder.authoring import Attempts
from course_utils.arrays import Array

from . import reference
from .checks import CLIPPED

attempts = Attempts()

BOUNDARY = (
    "Rows on the boundary are counted as separated",
    "Both inequalities are strict: a score of exactly 0 is wrong for either label.",
)
AS_SIGNS = (
    "The 0/1 labels are used as if they were ±1",
    "Follow a row with y = 0 through your code. Does its score still matter?",
)
SUMMED = ("The rows are summed, not averaged", "The risk is a mean over the N rows.")
OVERFLOW = (
    "A huge exponential overflows, or a probability rounds to 0 or 1",
    "The loss is an ordinary number even when the steps towards it are not. See the hints.",
)
TRUNCATED = (
    "The results are cut down to whole numbers",
    "An array made like an integer input, as by `np.zeros_like`, can hold only integers.",
)
UNSETTLED = (
    "The iteration has not settled at the minimiser",
    "Check that the gradient is near 0 at your result, for a penalty of 0.1 and of 1, and when "
    "the features are strongly correlated.",
)
FREE_INTERCEPT = ("The intercept is not penalised", "Here every coordinate is.")
NO_START = ("The path is one row short", "It holds the starting point and then one row a step.")


@attempts.wrong("separates", *BOUNDARY)
def weakly(beta: Array, X: Array, y: Array) -> Any:
    return np.all((2 * y - 1) * (X @ beta) >= 0)


@attempts.wrong("separates", *BOUNDARY)
def boundary_is_zero(beta: Array, X: Array, y: Array) -> Any:
    return np.all((X @ beta > 0) == y)


@attempts.wrong("separates", *BOUNDARY)
def boundary_is_one(beta: Array, X: Array, y: Array) -> Any:
    return np.all((X @ beta >= 0) == y)


@attempts.wrong(
    "separates",
    "A beta that separates is rejected",
    "Follow a row with y = 0 through your code. The labels are 0 and 1, not ±1.",
)
def labels_as_signs(beta: Array, X: Array, y: Array) -> Any:
    return np.all(y * (X @ beta) > 0)


@attempts.wrong("separates", "Only one class is checked", "The definition has two conditions.")
def ones_only(beta: Array, X: Array, y: Array) -> Any:
    return np.all(X[y == 1] @ beta > 0)


@attempts.wrong("separates", "One good row is enough", "Every row must be on its own side.")
def any_row(beta: Array, X: Array, y: Array) -> Any:
    return np.any((2 * y - 1) * (X @ beta) > 0)


@attempts.wrong("separates", "There is one result for each row", "Combine them into one.")
def each_row(beta: Array, X: Array, y: Array) -> Any:
    return (2 * y - 1) * (X @ beta) > 0


@attempts.wrong("separates", "The sides are swapped", "Positive scores belong to y = 1.")
def sides_swapped(beta: Array, X: Array, y: Array) -> bool:
    return reference.separates(-beta, X, y)


@attempts.right("separates")
def class_by_class(beta: Array, X: Array, y: Array) -> int:
    return int(max(X[y == 0] @ beta) < 0 < min(X[y == 1] @ beta))


@attempts.right("separates")
def by_probability(beta: Array, X: Array, y: Array) -> bool:
    pairs = zip(expit(X @ beta), y, strict=True)
    return all(p > 0.5 if label else p < 0.5 for p, label in pairs)


@attempts.right("separates")
def with_tolerance(beta: Array, X: Array, y: Array) -> Any:
    return np.all((2 * y - 1) * (X @ beta) > 1e-9)


@attempts.wrong("logistic_risk", *OVERFLOW)
def through_probabilities(beta: Array, X: Array, y: Array) -> float:
    p = 1 / (1 + np.exp(-X @ beta))
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))


@attempts.wrong("logistic_risk", *OVERFLOW)
def through_exp(beta: Array, X: Array, y: Array) -> float:
    return np.mean(np.log1p(np.exp(-(2 * y - 1) * (X @ beta))))


@attempts.wrong("logistic_risk", *OVERFLOW)
def through_math(beta: Array, X: Array, y: Array) -> float:
    return sum(math.log(1 + math.exp(-m)) for m in (2 * y - 1) * (X @ beta)) / len(y)


@attempts.wrong("logistic_risk", *OVERFLOW)
def through_scores(beta: Array, X: Array, y: Array) -> float:
    return np.mean(np.log(1 + np.exp(X @ beta)) - y * (X @ beta))


def clipped_risk(beta: Array, X: Array, y: Array, least: float) -> float:
    p = np.clip(expit(X @ beta), least, 1 - least)
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))


@attempts.wrong("logistic_risk", *CLIPPED)
def clipped_15(beta: Array, X: Array, y: Array) -> float:
    return clipped_risk(beta, X, y, 1e-15)


@attempts.wrong("logistic_risk", *CLIPPED)
def clipped_12(beta: Array, X: Array, y: Array) -> float:
    return clipped_risk(beta, X, y, 1e-12)


@attempts.wrong("logistic_risk", *CLIPPED)
def padded(beta: Array, X: Array, y: Array) -> float:
    return -np.mean(np.log(expit((2 * y - 1) * (X @ beta)) + 1e-10))


@attempts.wrong("logistic_risk", *AS_SIGNS)
def risk_as_signs(beta: Array, X: Array, y: Array) -> float:
    return np.mean(np.logaddexp(0, -y * (X @ beta)))


@attempts.wrong("logistic_risk", *SUMMED)
def risk_summed(beta: Array, X: Array, y: Array) -> float:
    return len(y) * reference.logistic_risk(beta, X, y)


@attempts.wrong("logistic_risk", "This is the mean log likelihood", "The risk is its negative.")
def risk_negated(beta: Array, X: Array, y: Array) -> float:
    return -reference.logistic_risk(beta, X, y)


@attempts.wrong("logistic_risk", "The margins' sign is reversed", "A right row should cost little.")
def risk_mirrored(beta: Array, X: Array, y: Array) -> float:
    return reference.logistic_risk(-beta, X, y)


@attempts.wrong("logistic_risk", "The logarithm has the wrong base", "It is the natural one.")
def risk_in_bits(beta: Array, X: Array, y: Array) -> float:
    return reference.logistic_risk(beta, X, y) / np.log(2)


@attempts.wrong("logistic_risk", "There is one loss for each row", "Return their mean.")
def row_losses(beta: Array, X: Array, y: Array) -> Array:
    return np.logaddexp(0, -(2 * y - 1) * (X @ beta))


@attempts.wrong(
    "logistic_risk",
    "A probability is used in place of the score",
    "The loss already holds the sigmoid, so do not apply it first.",
)
def sigmoid_twice(beta: Array, X: Array, y: Array) -> float:
    return np.mean(np.logaddexp(0, -(2 * y - 1) * expit(X @ beta)))


@attempts.wrong("logistic_risk", *OVERFLOW)
def made_finite(beta: Array, X: Array, y: Array) -> float:
    return np.mean(np.nan_to_num(np.log1p(np.exp(-(2 * y - 1) * (X @ beta)))))


@attempts.wrong(
    "logistic_risk",
    "The loss is approximated where that still shows",
    "At a margin of ±10 or ±15, the part that you drop is larger than the tolerance.",
    hidden_only=True,
)
def tails_dropped(beta: Array, X: Array, y: Array) -> float:
    margins = (2 * y - 1) * (X @ beta)
    return np.mean(np.where(abs(margins) > 15, np.maximum(0, -margins), np.logaddexp(0, -margins)))


@attempts.wrong("logistic_risk", *TRUNCATED, hidden_only=True)
def losses_like_column(beta: Array, X: Array, y: Array) -> float:
    return np.logaddexp(0, -(2 * y - 1) * (X @ beta)).astype(X.dtype).mean()


@attempts.right("logistic_risk")
def risk_after_warning(beta: Array, X: Array, y: Array) -> float:
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        try:
            return through_exp(beta, X, y)
        except RuntimeWarning:
            return reference.logistic_risk(beta, X, y)


@attempts.right("logistic_risk")
def risk_from_scores(beta: Array, X: Array, y: Array) -> float:
    return np.mean(np.logaddexp(0, X @ beta) - y * (X @ beta))


@attempts.right("logistic_risk")
def risk_from_log_expit(beta: Array, X: Array, y: Array) -> float:
    return -(y @ log_expit(X @ beta) + (1 - y) @ log_expit(-X @ beta)) / len(y)


@attempts.right("logistic_risk")
def risk_looped(beta: Array, X: Array, y: Array) -> float:
    margins = [x @ beta if label else -x @ beta for x, label in zip(X, y, strict=True)]
    return sum(max(-m, 0) + math.log(1 + math.exp(-abs(m))) for m in margins) / len(y)


attempts.wrong_value(
    "risk_limit",
    "-sp.oo",
    "The risk is taken to fall without bound",
    "A margin can grow for ever, but a loss is minus the log of a probability. What is its range?",
)
attempts.wrong_value(
    "risk_limit",
    "sp.oo",
    "This is the limit when some row is on the wrong side",
    "Check the sign of the exponent when the margin is positive.",
)
attempts.wrong_value(
    "risk_limit", "sp.log(2)", "This is the limit as C shrinks", "Let C grow instead."
)
attempts.wrong_value(
    "risk_limit", "1", "The logarithm is left out", "The loss is not the probability itself."
)
attempts.right_value("risk_limit", "sp.log(1) / N")
attempts.right_value("risk_limit", "0.0")

for value, cause in {
    "k * sp.log(2)": SUMMED,
    "sp.log(2)": ("Only the boundary rows are averaged", "The mean is over all N rows."),
    "0": ("The boundary rows are overlooked", "What does scaling do to their margins?"),
    "k / N": ("A boundary row is charged 1", "Put its margin into the loss, with a natural log."),
    "k / (2 * N)": ("The logarithm is left out", "The loss is not the probability itself."),
    "-k / N * sp.log(2)": ("The sign is reversed", "Can a loss be negative?"),
    "(N - k) / N * sp.log(2)": ("The two kinds of row are swapped", "k rows are on the boundary."),
}.items():
    attempts.wrong_value("quasi_separated_limit", value, *cause)
attempts.right_value("quasi_separated_limit", "-k * sp.log(sp.Rational(1, 2)) / N")
attempts.right_value("quasi_separated_limit", "np.log(2) * k / N")

attempts.wrong_value(
    "stationary_point_count",
    '"a"',
    "Convexity is taken to guarantee a minimiser",
    "It makes a stationary point a minimiser, but does not supply one: think of exp(−x).",
)
attempts.wrong_value(
    "stationary_point_count",
    '"b"',
    "Making no mistakes is taken for a zero gradient",
    "The risk still falls as a separator is scaled up, so it is not flat there.",
)
attempts.wrong_value(
    "stationary_point_count",
    '"d"',
    "Separability is thought not to settle the matter",
    "Every separable data set has a ray along which the risk falls. Could any beta beat its limit?",
)
attempts.right_value("stationary_point_count", '"(C)"')


@attempts.wrong("descent_path", "The steps go uphill", "Check the sign of gradient and of step.")
def ascent(X: Array, y: Array, step_size: float, n_steps: int) -> Array:
    return reference.descent_path(X, y, -step_size, n_steps)


@attempts.wrong("descent_path", *SUMMED)
def path_summed(X: Array, y: Array, step_size: float, n_steps: int) -> Array:
    return reference.descent_path(X, y, step_size * len(y), n_steps)


@attempts.wrong("descent_path", *NO_START)
def start_dropped(X: Array, y: Array, step_size: float, n_steps: int) -> Array:
    return reference.descent_path(X, y, step_size, n_steps)[1:]


@attempts.wrong("descent_path", *NO_START)
def start_never_listed(X: Array, y: Array, step_size: float, n_steps: int) -> Any:
    return list(reference.descent_path(X, y, step_size, n_steps)[1:])


@attempts.wrong("descent_path", *NO_START)
def end_never_listed(X: Array, y: Array, step_size: float, n_steps: int) -> Any:
    return list(reference.descent_path(X, y, step_size, n_steps)[:-1])


@attempts.wrong("descent_path", "Only the last iterate is returned", "Keep every one of them.")
def last_only(X: Array, y: Array, step_size: float, n_steps: int) -> Array:
    return reference.descent_path(X, y, step_size, n_steps)[-1]


@attempts.wrong(
    "descent_path",
    "Every row is the same array",
    "`-=` changes an array in place, even once it is in your list. Store a copy.",
)
def aliased(X: Array, y: Array, step_size: float, n_steps: int) -> Any:
    return [reference.descent_path(X, y, step_size, n_steps)[-1]] * (n_steps + 1)


@attempts.wrong("descent_path", *AS_SIGNS)
def path_as_signs(X: Array, y: Array, step_size: float, n_steps: int) -> Any:
    path = [np.zeros(X.shape[1])]
    for _ in range(n_steps):
        path.append(path[-1] + step_size * (y * expit(-y * (X @ path[-1]))) @ X / len(y))
    return path


@attempts.wrong("descent_path", "A column of ones is added", "Use X as it is given.")
def ones_added(X: Array, y: Array, step_size: float, n_steps: int) -> Array:
    return reference.descent_path(np.column_stack([np.ones(len(y)), X]), y, step_size, n_steps)


@attempts.wrong(
    "descent_path",
    "The scores are used as probabilities",
    "This is a gradient for least squares. The probability is the sigmoid of the score.",
)
def least_squares_path(X: Array, y: Array, step_size: float, n_steps: int) -> Any:
    path = [np.zeros(X.shape[1])]
    for _ in range(n_steps):
        path.append(path[-1] - step_size * (X @ path[-1] - y) @ X / len(y))
    return path


@attempts.wrong("descent_path", *TRUNCATED, hidden_only=True)
def path_like_rows(X: Array, y: Array, step_size: float, n_steps: int) -> Array:
    return reference.descent_path(X, y, step_size, n_steps).astype(X.dtype)


@attempts.right("descent_path")
def path_looped(X: Array, y: Array, step_size: float, n_steps: int) -> Any:
    path: list[Any] = [[0.0] * X.shape[1]]
    for _ in range(n_steps):
        pull = sum(
            s * x / (1 + math.exp(s * x @ path[-1])) for x, s in zip(X, 2 * y - 1, strict=True)
        )
        path.append(list(path[-1] + step_size * pull / len(y)))
    return path


@attempts.right("descent_path")
def path_frozen(X: Array, y: Array, step_size: float, n_steps: int) -> Any:
    path = [np.zeros(X.shape[1])]
    for _ in range(n_steps):
        gradient = (expit(X @ path[-1]) - y) @ X / len(y)
        path.append(path[-1] - step_size * gradient * (np.linalg.norm(gradient) > 1e-8))
    return path


def feasible(rows: Array, least: float, lower: float | None = None) -> Any:
    limits = np.full(len(rows), -least)
    return linprog(np.zeros(rows.shape[1]), A_ub=-rows, b_ub=limits, bounds=(lower, None)).x


def signed(X: Array, y: Array) -> Array:
    return np.where(y[:, None] == 1, X, -X)


def widest(X: Array, y: Array) -> Array:
    """The beta in a box whose least margin is greatest, followed by that margin."""
    costs = np.append(np.zeros(X.shape[1]), -1)
    rows = np.column_stack([-signed(X, y), np.ones(len(y))])
    return linprog(costs, A_ub=rows, b_ub=np.zeros(len(y)), bounds=(-1, 1)).x


# The property words its own advice.
@attempts.wrong("find_separator", "Rows are left on the boundary", "")
def allows_equality(X: Array, y: Array) -> Any:
    return feasible(signed(X, y), 0)


@attempts.wrong("find_separator", "No separator with a negative coefficient is found", "")
def default_bounds(X: Array, y: Array) -> Any:
    return feasible(signed(X, y), 1, lower=0)


@attempts.wrong("find_separator", "None of these data sets is found separable", "")
def programme_as_signs(X: Array, y: Array) -> Any:
    return feasible(y[:, None] * X, 1)


@attempts.wrong("find_separator", "The two classes are on each other's sides", "")
def programme_reversed(X: Array, y: Array) -> Any:
    return feasible(-signed(X, y), 1)


@attempts.wrong("find_separator", "A beta is returned even when none separates", "")
def unchecked(X: Array, y: Array) -> Array:
    return widest(X, y)[:-1]


@attempts.right("find_separator")
def widest_margin(X: Array, y: Array) -> Any:
    *beta, margin = widest(X, y)
    return beta if margin > 0 else None


@attempts.right("find_separator")
def tiny_separator(X: Array, y: Array) -> Any:
    beta = feasible(signed(X, y), 1e-3)
    return None if beta is None else 1e-200 * beta


@attempts.right("find_separator")
def perceptron(X: Array, y: Array) -> Any:
    beta, rows = np.zeros(X.shape[1]), signed(X, y)
    for _ in range(1000):
        if min(rows @ beta) > 0:
            return 2.0**600 * beta
        beta += rows[np.argmin(rows @ beta)]
    return None


@attempts.right("find_separator")
def fitted_then_checked(X: Array, y: Array) -> Any:
    beta = minimize(reference.logistic_risk, np.zeros(X.shape[1]), args=(X, y)).x
    return beta if reference.separates(beta, X, y) else None


@attempts.wrong("ridge_fit", "The penalty lacks its half", "It counts twice as much as it should.")
def no_half(X: Array, y: Array, penalty: float) -> Array:
    return reference.ridge_fit(X, y, 2 * penalty)


@attempts.wrong(
    "ridge_fit", "The penalty has only half its strength", "Differentiate the square again."
)
def half_kept(X: Array, y: Array, penalty: float) -> Array:
    return reference.ridge_fit(X, y, penalty / 2)


@attempts.wrong("ridge_fit", SUMMED[0], "Add the penalty to the mean loss, after dividing by N.")
def ridge_summed(X: Array, y: Array, penalty: float) -> Array:
    return reference.ridge_fit(X, y, penalty / len(y))


@attempts.wrong("ridge_fit", SUMMED[0], "Add the penalty, with its half, to the mean loss.")
def summed_without_half(X: Array, y: Array, penalty: float) -> Array:
    return reference.ridge_fit(X, y, 2 * penalty / len(y))


@attempts.wrong(
    "ridge_fit", "The penalty has no effect", "Is it in the objective and the gradient?"
)
def unpenalised(X: Array, y: Array, penalty: float) -> Array:
    return reference.ridge_fit(X, y, 1e-7)


@attempts.wrong("ridge_fit", *FREE_INTERCEPT)
def free_intercept(X: Array, y: Array, penalty: float) -> Array:
    beta = np.zeros(X.shape[1])
    for _ in range(300):
        beta -= (expit(X @ beta) - y) @ X / len(y) + penalty * np.append(0, beta[1:])
    return beta


@attempts.wrong("ridge_fit", *FREE_INTERCEPT)
def free_intercept_summed(X: Array, y: Array, penalty: float) -> Array:
    return free_intercept(X, y, penalty / len(y))


@attempts.wrong("ridge_fit", "The norm is not squared", "`np.linalg.norm` takes a square root.")
def plain_norm(X: Array, y: Array, penalty: float) -> Array:
    beta = np.zeros(X.shape[1])
    for _ in range(300):
        beta -= (expit(X @ beta) - y) @ X / len(y)
        beta *= 1 - penalty / max(2 * math.hypot(*beta), penalty)
    return beta


@attempts.wrong("ridge_fit", *AS_SIGNS)
def ridge_as_signs(X: Array, y: Array, penalty: float) -> Array:
    return reference.ridge_fit(y[:, None] * X, y, penalty)


@attempts.wrong("ridge_fit", *UNSETTLED, hidden_only=True)
def diagonal_newton(X: Array, y: Array, penalty: float) -> Array:
    beta = np.zeros(X.shape[1])
    for _ in range(100):
        p = expit(X @ beta)
        beta -= ((p - y) @ X / len(y) + penalty * beta) / (p * (1 - p) @ X**2 / len(y) + penalty)
    return beta


@attempts.wrong("ridge_fit", *TRUNCATED, hidden_only=True)
def ridge_like_row(X: Array, y: Array, penalty: float) -> Array:
    return reference.ridge_fit(X, y, penalty).astype(X.dtype)


def objective(beta: Array, X: Array, y: Array, penalty: float) -> float:
    return reference.logistic_risk(beta, X, y) + penalty / 2 * float(beta @ beta)


@attempts.right("ridge_fit")
def by_bfgs(X: Array, y: Array, penalty: float) -> Array:
    return minimize(objective, np.zeros(X.shape[1]), args=(X, y, penalty)).x


@attempts.right("ridge_fit")
def by_lbfgs(X: Array, y: Array, penalty: float) -> Array:
    return minimize(objective, np.zeros(X.shape[1]), args=(X, y, penalty), method="L-BFGS-B").x


@attempts.right("ridge_fit")
def by_reweighting(X: Array, y: Array, penalty: float) -> Array:
    beta = np.zeros(X.shape[1])
    for _ in range(6):
        p = expit(X @ beta)
        curvature = X.T @ np.diag(p * (1 - p)) @ X
        inverse = np.linalg.inv(curvature + len(y) * penalty * np.eye(len(beta)))
        beta = inverse @ (curvature @ beta + X.T @ (y - p))
    return beta


@attempts.right("ridge_fit")
def by_descent(X: Array, y: Array, penalty: float) -> list[float]:
    beta = np.zeros(X.shape[1])
    for _ in range(1000):
        beta -= 0.1 * ((expit(X @ beta) - y) @ X / len(y) + penalty * beta)
    return list(beta)
