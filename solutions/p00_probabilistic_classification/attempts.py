"""Known wrong answers for the warm-up, and right ones that look different."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import special, stats

from autograder.authoring import Attempts
from course_utils.arrays import Array

from . import reference
from .checks import CLIPPED, COVERED_UP, CUT_OFF, NEGATED, SUMMED, WRONG_BASE

attempts = Attempts()
Gradient = Callable[[Array], Array]

OVERFLOW = (
    "The exponential overflows",
    "A float cannot hold e^1000. Rearrange so that the exponent is never large and positive.",
)
INF_OVER_INF = (
    OVERFLOW[0],
    "A float cannot hold e^1000, and inf / inf is NaN. Let only the denominator overflow.",
)
TRUNCATED = (
    "The results are cut down to whole numbers",
    "An array made like an integer input, as by `np.zeros_like`, can hold only integers.",
)
NUMBERS_ONLY = (
    "Only single numbers work",
    "`if` and the `math` functions take one number at a time. `np.where` and `np.exp` take arrays.",
)
ARRAYS_ONLY = (
    "Only arrays work",
    "A single number has no `shape` or length. `np.exp` and `np.where` take it as it is.",
)
SMALL_STEPS = (
    "Very small steps are not taken",
    "Take every step that is asked for, with no tolerance and no rounding.",
)
TOTAL_COVARIANCE = (
    "Every class gets the covariance of the whole sample",
    "That includes the spread between the classes. Use only the rows of the class in hand.",
)
DIAGONAL = (
    "The covariances are diagonal",
    "Features may be correlated within a class, so the entries off the diagonal are needed too.",
)
POOLED = (
    "The classes share one pooled covariance",
    "That is linear discriminant analysis. Here each class keeps its own.",
)
# A ridge of 1e-6 is so near the tolerance that any slip of that size can match it.
RIDGE = (
    "The result is very slightly off",
    "Add no small constant, such as a ridge on a covariance's diagonal.",
)
COUNTS = ("The priors are counts", "Priors are probabilities, so they must add up to 1.")
EQUAL_PRIORS = ("The priors are all equal", "Estimate them from how often each label occurs.")
NO_PRIOR = (
    "The prior is left out",
    "How well a class explains the evidence is only half of Bayes' rule. How common is the class?",
)
NAN_AS_ZERO = (
    "NaN is read as 0",
    "A 0 says that the feature was looked for and found absent. A NaN says that nobody looked.",
)
NAN_SPREADS = (
    "NaN spreads through the arithmetic",
    "Any sum or product with NaN is NaN, even 0 * NaN. Set those entries aside first.",
)

attempts.wrong_value(
    "calibrated_forecasters",
    '["a"]',
    "Calibrated is taken to mean informative",
    "Among all the patients who are told 0.3, what share are ill?",
)
attempts.wrong_value(
    "calibrated_forecasters",
    '["a", "c", "d"]',
    "Being right on average is taken for calibration",
    "The definition must hold for each forecast value separately.",
)
attempts.right_value("calibrated_forecasters", '("C", "A")')


@attempts.wrong(
    "sigmoid", "The sigmoid is mirrored", "A large positive score should give a value near 1."
)
def mirrored(z: Array) -> Array:
    return 1 / (1 + np.exp(z))


@attempts.wrong("sigmoid", *INF_OVER_INF)
def infinity_over_infinity(z: Array) -> Array:
    return np.exp(z) / (1 + np.exp(z))


@attempts.wrong("sigmoid", *INF_OVER_INF)
def overflow_error(z: Array) -> Array:
    return np.vectorize(lambda t: 1 / (1 + math.exp(-t)))(z)


@attempts.wrong(
    "sigmoid", "The denominator has lost its brackets", "Python divides before it adds."
)
def unbracketed(z: Array) -> Array:
    return 1 / 1 + np.exp(-z)


@attempts.wrong("sigmoid", *NUMBERS_ONLY)
def sigmoid_with_if(z: Array) -> Array:
    return 1 / (1 + np.exp(-z)) if z >= 0 else np.exp(z) / (1 + np.exp(z))


@attempts.wrong("sigmoid", *NUMBERS_ONLY)
def sigmoid_with_math(z: float) -> float:
    return 1 / (1 + math.exp(-z))


@attempts.wrong("sigmoid", *ARRAYS_ONLY)
def sigmoid_looped(z: Array) -> list[float]:
    return [special.expit(t) for t in z]


@attempts.wrong("sigmoid", *ARRAYS_ONLY)
def sigmoid_filled_in(z: Array) -> Array:
    return special.expit(z, out=np.empty(z.shape))


@attempts.wrong(
    "sigmoid",
    OVERFLOW[0],
    "On a single number, `**` raises an error where `np.exp` gives a harmless `inf`.",
    hidden_only=True,
)
def power_of_e(z: Array) -> Array:
    return 1 / (1 + np.e**-z)


@attempts.wrong("sigmoid", *INF_OVER_INF)
def nan_made_zero(z: Array) -> Array:
    return np.nan_to_num(infinity_over_infinity(z))


@attempts.wrong("sigmoid", *CUT_OFF)
def scores_clipped(z: Array) -> Array:
    return special.expit(np.clip(z, -10, 10))


@attempts.wrong("sigmoid", *CUT_OFF, hidden_only=True)
def tails_flattened(z: Array) -> Array:
    return np.where(np.abs(z) > 15, z > 0, special.expit(z))


@attempts.wrong("sigmoid", *TRUNCATED, hidden_only=True)
def sigmoid_like_input(z: Array) -> Array:
    result = np.zeros_like(z)
    result[...] = special.expit(z)
    return result


@attempts.right("sigmoid")
def sigmoid_literal(z: Array) -> Array:
    return 1 / (1 + np.exp(-z))


@attempts.right("sigmoid")
def sigmoid_by_tanh(z: Array) -> Any:
    return ((1 + np.tanh(z / 2)) / 2).tolist()


@attempts.right("sigmoid")
def sigmoid_clipped(z: Array) -> Array:
    return special.expit(np.clip(z, -30, 30))


WRONG_AXIS = (
    "The softmax runs down the columns",
    "Each row is one example, so it is each row that must add up to 1.",
)

ONE_TOTAL = ("The whole array adds up to 1", "Each row needs a total of its own: give an axis.")
TOTALS_MISALIGNED = (
    "The row totals are broadcast along the wrong axis",
    "An (N,) array lines up with the columns of an (N, K) array. Look up `keepdims`.",
)


@attempts.wrong("softmax", *WRONG_AXIS)
def down_columns(Z: Array) -> Array:
    return special.softmax(Z, axis=0)


@attempts.wrong("softmax", *WRONG_AXIS)
def shifted_rows_summed_columns(Z: Array) -> Array:
    weights = np.exp(Z - Z.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=0)


@attempts.wrong("softmax", *ONE_TOTAL)
def shifted_rows_one_total(Z: Array) -> Array:
    weights = np.exp(Z - Z.max(axis=1, keepdims=True))
    return weights / weights.sum()


@attempts.wrong("softmax", *ONE_TOTAL)
def over_everything(Z: Array) -> Array:
    return special.softmax(Z)


@attempts.wrong("softmax", *OVERFLOW)
def unshifted(Z: Array) -> Array:
    return np.exp(Z) / np.exp(Z).sum(axis=1, keepdims=True)


@attempts.wrong(
    "softmax",
    "One shift serves all the rows",
    "A row far below the others then underflows to 0/0. Treat each row separately.",
)
def shifted_once(Z: Array) -> Array:
    weights = np.exp(Z - Z.max())
    return weights / weights.sum(axis=1, keepdims=True)


@attempts.wrong("softmax", *TOTALS_MISALIGNED)
def unshifted_without_keepdims(Z: Array) -> Array:
    return np.exp(Z) / np.exp(Z).sum(axis=1)


@attempts.wrong("softmax", *TOTALS_MISALIGNED)
def without_keepdims(Z: Array) -> Array:
    weights = np.exp(Z - Z.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1)


@attempts.wrong("softmax", *COVERED_UP)
def result_made_finite(Z: Array) -> Array:
    return np.nan_to_num(unshifted(Z))


@attempts.wrong("softmax", *COVERED_UP)
def weights_made_finite(Z: Array) -> Array:
    weights = np.nan_to_num(np.exp(Z))
    return weights / weights.sum(axis=1, keepdims=True)


@attempts.wrong("softmax", *COVERED_UP)
def totals_made_finite(Z: Array) -> Array:
    weights = np.nan_to_num(np.exp(Z))
    return weights / np.nan_to_num(weights.sum(axis=1, keepdims=True))


@attempts.wrong("softmax", *COVERED_UP)
def weights_capped(Z: Array) -> Array:
    return unshifted(np.minimum(Z, 500))


@attempts.wrong("softmax", *OVERFLOW)
def total_padded(Z: Array) -> Array:
    return np.exp(Z) / (np.exp(Z).sum(axis=1, keepdims=True) + 1e-12)


@attempts.wrong("softmax", *OVERFLOW)
def shifted_by_minimum(Z: Array) -> Array:
    return unshifted(Z - Z.min(axis=1, keepdims=True))


@attempts.wrong("softmax", *OVERFLOW, hidden_only=True)
def shifted_by_mean(Z: Array) -> Array:
    return unshifted(Z - Z.mean(axis=1, keepdims=True))


@attempts.wrong(
    "softmax",
    "The row maxima are broadcast along the wrong axis",
    "An (N,) array lines up with the columns of an (N, K) array. Look up `keepdims`.",
)
def maxima_without_keepdims(Z: Array) -> Array:
    return unshifted(Z - Z.max(axis=1))


@attempts.wrong("softmax", *TRUNCATED, hidden_only=True)
def softmax_like_input(Z: Array) -> Array:
    return reference.softmax(Z).astype(Z.dtype)


@attempts.right("softmax")
def softmax_looped(Z: Array) -> list[list[float]]:
    rows = [[math.exp(z - max(row)) for z in row] for row in Z]
    return [[weight / sum(row) for weight in row] for row in rows]


@attempts.right("softmax")
def softmax_in_logs(Z: Array) -> Array:
    return np.exp(Z - special.logsumexp(Z, axis=1)[:, None])


ONE_MINUS = (
    "The minus sign covers one term only",
    "Neither logarithm is positive, and no row may have a negative loss. Check the brackets.",
)
ONES_ONLY = ("Rows with y = 0 cost nothing", "A forecast near 1 is a mistake when y is 0.")
ROW_LOSSES = ("There is one loss for each row", "Return their mean.")
LOG_OF_ZERO = (
    "A forecast of exactly 0 or 1 raises an error",
    "`math.log(0)` raises, whereas `np.log(0)` is minus infinity.",
)


@attempts.wrong("cross_entropy", *ONE_MINUS)
def half_negated(y: Array, p: Array) -> float:
    return np.mean(-special.xlogy(y, p) + special.xlogy(1 - y, 1 - p))


@attempts.wrong("cross_entropy", *ONE_MINUS)
def half_negated_literal(y: Array, p: Array) -> float:
    return np.mean(-y * np.log(p) + (1 - y) * np.log(1 - p))


@attempts.wrong(
    "cross_entropy",
    "0 · log 0 becomes NaN",
    "NumPy takes this as 0 times infinity. Only one of a row's two terms needs computing.",
)
def entropy_literal(y: Array, p: Array) -> float:
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))


@attempts.wrong("cross_entropy", *CLIPPED)
def clipped_finely(y: Array, p: Array) -> float:
    return reference.cross_entropy(y, np.clip(p, 1e-15, 1 - 1e-15))


@attempts.wrong("cross_entropy", *CLIPPED)
def clipped_coarsely(y: Array, p: Array) -> float:
    return reference.cross_entropy(y, np.clip(p, 1e-12, 1 - 1e-12))


@attempts.wrong("cross_entropy", *SUMMED)
def entropy_summed(y: Array, p: Array) -> float:
    return len(y) * reference.cross_entropy(y, p)


@attempts.wrong("cross_entropy", *NEGATED)
def log_likelihood(y: Array, p: Array) -> float:
    return -reference.cross_entropy(y, p)


@attempts.wrong("cross_entropy", *NEGATED)
def total_log_likelihood(y: Array, p: Array) -> float:
    return -entropy_summed(y, p)


@attempts.wrong("cross_entropy", *LOG_OF_ZERO)
def both_terms_by_math(y: Array, p: Array) -> float:
    rows = zip(y, p, strict=True)
    return -sum(label * math.log(q) + (1 - label) * math.log(1 - q) for label, q in rows) / len(y)


@attempts.wrong("cross_entropy", *LOG_OF_ZERO)
def one_term_by_math(y: Array, p: Array) -> float:
    return -sum(map(math.log, np.where(y == 1, p, 1 - p))) / len(y)


@attempts.wrong("cross_entropy", *ONES_ONLY)
def ones_only_summed(y: Array, p: Array) -> float:
    return -np.sum(special.xlogy(y, p))


@attempts.wrong("cross_entropy", *ONES_ONLY)
def ones_only(y: Array, p: Array) -> float:
    return -np.mean(special.xlogy(y, p))


@attempts.wrong("cross_entropy", *WRONG_BASE)
def in_bits(y: Array, p: Array) -> float:
    return reference.cross_entropy(y, p) / np.log(2)


@attempts.wrong("cross_entropy", *WRONG_BASE)
def in_bits_literal(y: Array, p: Array) -> float:
    return entropy_literal(y, p) / np.log(2)


@attempts.wrong("cross_entropy", *WRONG_BASE)
def in_base_ten_literal(y: Array, p: Array) -> float:
    return entropy_literal(y, p) / np.log(10)


@attempts.wrong("cross_entropy", *SUMMED)
def summed_literal(y: Array, p: Array) -> float:
    return len(y) * entropy_literal(y, p)


@attempts.wrong("cross_entropy", *NEGATED)
def log_likelihood_literal(y: Array, p: Array) -> float:
    return -entropy_literal(y, p)


@attempts.wrong(
    "cross_entropy",
    "A certain, wrong forecast costs nothing",
    "Only 0 · log 0 is taken as 0. The other logarithm of 0 must stay infinite.",
)
def infinite_rows_zeroed(y: Array, p: Array) -> float:
    chances = np.where(y == 1, p, 1 - p)
    return -np.log(chances[chances > 0]).sum() / len(y)


@attempts.wrong(
    "cross_entropy",
    "Rows with a certain, right forecast are left out of the mean",
    "Such a row costs 0, but it still counts towards N.",
)
def nan_rows_dropped(y: Array, p: Array) -> float:
    return -np.nanmean(y * np.log(p) + (1 - y) * np.log(1 - p))


@attempts.wrong("cross_entropy", *ROW_LOSSES)
def row_losses_literal(y: Array, p: Array) -> Array:
    return -y * np.log(p) - (1 - y) * np.log(1 - p)


@attempts.wrong("cross_entropy", *ROW_LOSSES)
def row_losses(y: Array, p: Array) -> Array:
    return -np.log(np.where(y == 1, p, 1 - p))


@attempts.right("cross_entropy")
def entropy_looped(y: Array, p: Array) -> float:
    chances = [q if label else 1 - q for label, q in zip(y, p, strict=True)]
    return math.inf if 0 in chances else -sum(map(math.log, chances)) / len(y)


@attempts.right("cross_entropy")
def entropy_by_library(y: Array, p: Array) -> float:
    return -stats.bernoulli.logpmf(y, p).mean()


@attempts.right("cross_entropy")
def clipped_unless_certain(y: Array, p: Array) -> float:
    return np.inf if np.any(p == 1 - y) else clipped_finely(y, p)


attempts.wrong_value(
    "losses_still_learning",
    '["logistic"]',
    "The hinge loss is taken to stop at a margin of 0",
    "Find where its corner is, and compare that with the margins in the question.",
)
attempts.wrong_value(
    "losses_still_learning",
    '["perceptron", "hinge", "logistic"]',
    "The perceptron loss is taken to reward larger margins",
    "What is its value on a row that is already classified correctly?",
)
attempts.wrong_value(
    "losses_still_learning",
    '["hinge"]',
    "The logistic loss is taken to be flat for positive margins",
    "Differentiate it. Is there any margin at which the slope is 0?",
)
attempts.right_value("losses_still_learning", '["Logistic", "Hinge"]')


@attempts.wrong(
    "logistic_gradient",
    "The sign is reversed",
    "This is the gradient of the log likelihood. The loss is its negative.",
)
def uphill(w: Array, X: Array, y: Array) -> Array:
    return -reference.logistic_gradient(w, X, y)


@attempts.wrong("logistic_gradient", *SUMMED)
def gradient_summed(w: Array, X: Array, y: Array) -> Array:
    return len(y) * reference.logistic_gradient(w, X, y)


@attempts.wrong(
    "logistic_gradient",
    "The scores are used as probabilities",
    "This is a gradient for least squares. The forecast is the sigmoid of the score.",
)
def no_sigmoid(w: Array, X: Array, y: Array) -> Array:
    return X.T @ (X @ w - y) / len(y)


@attempts.wrong(
    "logistic_gradient",
    "The sigmoid's derivative is left over",
    "Differentiate the logarithms too, and see what cancels.",
)
def leftover_slope(w: Array, X: Array, y: Array) -> Array:
    p = special.expit(X @ w)
    return X.T @ ((p - y) * p * (1 - p)) / len(y)


@attempts.wrong(
    "logistic_gradient",
    "A formula for labels of ±1 is used on labels of 0 and 1",
    "Rows with y = 0 then drop out. Convert the labels before you form a margin.",
)
def signed_formula(w: Array, X: Array, y: Array) -> Array:
    return -X.T @ (y * special.expit(-y * (X @ w))) / len(y)


@attempts.wrong(
    "logistic_gradient",
    "The sign is reversed, and the rows are summed",
    "This is the gradient of the total log likelihood. The loss is its negative, per row.",
)
def uphill_summed(w: Array, X: Array, y: Array) -> Array:
    return -len(y) * reference.logistic_gradient(w, X, y)


@attempts.wrong(
    "logistic_gradient",
    "The sum is divided by the number of features",
    "The mean is over the N rows, which run along the first axis of X.",
)
def divided_by_features(w: Array, X: Array, y: Array) -> Array:
    return len(y) / len(w) * reference.logistic_gradient(w, X, y)


@attempts.wrong(
    "logistic_gradient",
    "The sigmoid is mirrored",
    "A large positive score should give a forecast near 1.",
)
def gradient_mirrored(w: Array, X: Array, y: Array) -> Array:
    return reference.logistic_gradient(-w, X, y)


@attempts.wrong(
    "logistic_gradient",
    "The gradient is twice too large",
    "A squared error brings a factor of 2, but the cross-entropy has no square.",
)
def gradient_doubled(w: Array, X: Array, y: Array) -> Array:
    return 2 * reference.logistic_gradient(w, X, y)


@attempts.wrong(
    "logistic_gradient",
    "The last link of the chain rule is missing",
    "This is the slope with respect to the score. How does the score depend on each weight?",
)
def slope_in_score(w: Array, X: Array, y: Array) -> float:
    return np.mean(special.expit(X @ w) - y)


@attempts.wrong(
    "logistic_gradient",
    "A column and a vector are broadcast into a matrix",
    "Shapes (N, 1) and (N,) combine to (N, N). Keep both the labels and the forecasts 1-D.",
)
def labels_as_column(w: Array, X: Array, y: Array) -> Array:
    return X.T @ (special.expit(X @ w) - y[:, None]) / len(y)


@attempts.wrong("logistic_gradient", "The result is a column", "Its shape should be (D,).")
def gradient_as_column(w: Array, X: Array, y: Array) -> Array:
    return reference.logistic_gradient(w, X, y)[:, None]


@attempts.wrong("logistic_gradient", *TRUNCATED, hidden_only=True)
def gradient_like_row(w: Array, X: Array, y: Array) -> Array:
    return reference.logistic_gradient(w, X, y).astype(X.dtype)


@attempts.right("logistic_gradient")
def gradient_by_margins(w: Array, X: Array, y: Array) -> list[float]:
    rows = [-s * x / (1 + math.exp(s * (x @ w))) for x, s in zip(X, 2 * y - 1, strict=True)]
    return list(np.mean(rows, axis=0))


@attempts.right("logistic_gradient")
def gradient_by_differences(w: Array, X: Array, y: Array) -> list[float]:
    def loss(weights: Array) -> float:
        return reference.cross_entropy(y, special.expit(X @ weights))

    return [(loss(w + nudge) - loss(w - nudge)) / 2e-5 for nudge in 1e-5 * np.eye(len(w))]


@attempts.wrong(
    "gradient_descent", "The steps go uphill", "The gradient points towards larger values."
)
def ascent(gradient: Gradient, start: Array, step_size: float, n_steps: int) -> Array:
    return reference.gradient_descent(gradient, start, -step_size, n_steps)


@attempts.wrong(
    "gradient_descent", "One step too few is taken", "The starting point does not count as a step."
)
def stops_short(gradient: Gradient, start: Array, step_size: float, n_steps: int) -> Array:
    return reference.gradient_descent(gradient, start, step_size, n_steps - 1)


@attempts.wrong(
    "gradient_descent", "One step too many is taken", "With no steps, the result is the start."
)
def runs_over(gradient: Gradient, start: Array, step_size: float, n_steps: int) -> Array:
    return reference.gradient_descent(gradient, start, step_size, n_steps + 1)


@attempts.wrong(
    "gradient_descent",
    "The gradient is always taken at the start",
    "The slope changes as you move, so ask for it again at each new point.",
)
def stale(gradient: Gradient, start: Array, step_size: float, n_steps: int) -> Array:
    return start - n_steps * step_size * gradient(start)


ONE_STEP = (
    "Only one step takes effect",
    "Each update must begin where the last one ended, and `return` belongs after the loop.",
)


@attempts.wrong("gradient_descent", *ONE_STEP)
def restarts(gradient: Gradient, start: Array, step_size: float, n_steps: int) -> Array:
    return reference.gradient_descent(gradient, start, step_size, min(n_steps, 1))


@attempts.wrong("gradient_descent", *ONE_STEP)
def returns_in_loop(gradient: Gradient, start: Array, step_size: float, n_steps: int) -> Any:
    return start - step_size * gradient(start) if n_steps else None


@attempts.wrong(
    "gradient_descent",
    "With no steps, a variable is never set",
    "The loop may not run at all, so give the result a value before it.",
)
def set_only_in_loop(gradient: Gradient, start: Array, step_size: float, n_steps: int) -> Array:
    for _ in range(n_steps):
        start = w = start - step_size * gradient(start)
    return w


@attempts.wrong("gradient_descent", "The whole path is returned", "Return only its last point.")
def whole_path(gradient: Gradient, start: Array, step_size: float, n_steps: int) -> list[Array]:
    path = [start]
    for _ in range(n_steps):
        path.append(path[-1] - step_size * gradient(path[-1]))
    return path


@attempts.wrong("gradient_descent", *SMALL_STEPS, hidden_only=True)
def stops_early(gradient: Gradient, start: Array, step_size: float, n_steps: int) -> Array:
    while n_steps and np.linalg.norm(gradient(start)) > 1e-6:
        start, n_steps = start - step_size * gradient(start), n_steps - 1
    return start


@attempts.wrong("gradient_descent", *SMALL_STEPS, hidden_only=True)
def stops_on_short_step(gradient: Gradient, start: Array, step_size: float, n_steps: int) -> Array:
    while n_steps and np.linalg.norm(step_size * gradient(start)) > 1e-3:
        start, n_steps = start - step_size * gradient(start), n_steps - 1
    return start


@attempts.wrong(
    "gradient_descent",
    "Large gradients are cut down",
    "Use the gradient as it is, however large.",
    hidden_only=True,
)
def gradient_clipped(gradient: Gradient, start: Array, step_size: float, n_steps: int) -> Array:
    return reference.gradient_descent(
        lambda w: np.clip(gradient(w), -1e6, 1e6), start, step_size, n_steps
    )


@attempts.wrong(
    "gradient_descent",
    "The coordinates are updated one after another",
    "One step moves all of them, using one gradient.",
    hidden_only=True,
)
def one_at_a_time(gradient: Gradient, start: Array, step_size: float, n_steps: int) -> Array:
    for place in list(range(len(start))) * n_steps:
        start[place] -= step_size * gradient(start)[place]
    return start


@attempts.wrong("gradient_descent", "The step size is not used", "It scales every step.")
def unit_steps(gradient: Gradient, start: Array, step_size: float, n_steps: int) -> Array:
    return reference.gradient_descent(gradient, start, 1, n_steps)


@attempts.right("gradient_descent")
def in_place(gradient: Gradient, start: Array, step_size: float, n_steps: int) -> list[float]:
    while n_steps > 0:
        start -= step_size * gradient(start)
        n_steps -= 1
    return list(start)


@attempts.wrong("positive_predictive_value", *NO_PRIOR)
def no_base_rate(prevalence: float, sensitivity: float, specificity: float) -> float:
    return reference.positive_predictive_value(0.5, sensitivity, specificity)


@attempts.wrong(
    "positive_predictive_value",
    "The conditioning is reversed",
    "The sensitivity is P(positive | ill), but the question asks for P(ill | positive).",
)
def just_sensitivity(prevalence: float, sensitivity: float, specificity: float) -> float:
    return sensitivity


@attempts.wrong(
    "positive_predictive_value",
    "The specificity is used as the rate of false alarms",
    "It is the chance that a healthy person tests negative.",
)
def alarms_mirrored(prevalence: float, sensitivity: float, specificity: float) -> float:
    return reference.positive_predictive_value(prevalence, sensitivity, 1 - specificity)


@attempts.wrong(
    "positive_predictive_value",
    "This is the joint probability of being ill and testing positive",
    "The test result is given, so count only among the people who test positive.",
)
def joint_only(prevalence: float, sensitivity: float, specificity: float) -> float:
    return prevalence * sensitivity


@attempts.right("positive_predictive_value")
def by_false_discoveries(prevalence: float, sensitivity: float, specificity: float) -> float:
    return 1 / (1 + (1 / prevalence - 1) * (1 - specificity) / sensitivity)


@attempts.right("positive_predictive_value")
def by_counting_people(prevalence: float, sensitivity: float, specificity: float) -> float:
    ill = 1000 * prevalence
    well = 1000 - ill
    return ill * sensitivity / (ill * sensitivity + well - well * specificity)


@attempts.right("positive_predictive_value")
def total_guarded(prevalence: float, sensitivity: float, specificity: float) -> float:
    ill, well = prevalence * sensitivity, (1 - prevalence) * (1 - specificity)
    return ill / (ill + well + 1e-15)


def class_moments(X: Array, y: Array, ddof: int) -> list[Any]:
    groups = [X[y == k] for k in range(y.max() + 1)]
    covariances = [np.atleast_2d(np.cov(rows.T, ddof=ddof)) for rows in groups]
    return [np.bincount(y) / len(y), [rows.mean(axis=0) for rows in groups], covariances]


# A mistake gives different numbers under the two divisors, so most are listed under both.
@attempts.wrong("fit_gaussian_classes", *TOTAL_COVARIANCE)
def total_covariance(X: Array, y: Array) -> Any:
    priors, means, _ = class_moments(X, y, 0)
    return priors, means, class_moments(X, 0 * y, 0)[2] * len(priors)


@attempts.wrong("fit_gaussian_classes", *TOTAL_COVARIANCE)
def total_covariance_unbiased(X: Array, y: Array) -> Any:
    priors, means, _ = class_moments(X, y, 1)
    return priors, means, class_moments(X, 0 * y, 1)[2] * len(priors)


@attempts.wrong("fit_gaussian_classes", *DIAGONAL)
def variances_only(X: Array, y: Array) -> Any:
    priors, means, covariances = class_moments(X, y, 0)
    return priors, means, covariances * np.eye(X.shape[1])


@attempts.wrong("fit_gaussian_classes", *DIAGONAL)
def variances_only_unbiased(X: Array, y: Array) -> Any:
    priors, means, covariances = class_moments(X, y, 1)
    return priors, means, covariances * np.eye(X.shape[1])


@attempts.wrong("fit_gaussian_classes", *COUNTS)
def counted(X: Array, y: Array) -> Any:
    return np.bincount(y), *class_moments(X, y, 0)[1:]


@attempts.wrong("fit_gaussian_classes", *COUNTS)
def counted_unbiased(X: Array, y: Array) -> Any:
    return np.bincount(y), *class_moments(X, y, 1)[1:]


ONE_FEATURE = (
    "With one feature, the covariances lose their shape",
    "`np.cov` returns a bare number then. `np.atleast_2d` makes it a matrix again.",
)


@attempts.wrong("fit_gaussian_classes", *ONE_FEATURE)
def squeezed(X: Array, y: Array) -> Any:
    priors, means, covariances = class_moments(X, y, 0)
    return priors, means, np.squeeze(covariances)


@attempts.wrong("fit_gaussian_classes", *ONE_FEATURE)
def squeezed_unbiased(X: Array, y: Array) -> Any:
    priors, means, covariances = class_moments(X, y, 1)
    return priors, means, np.squeeze(covariances)


@attempts.wrong(
    "fit_gaussian_classes",
    "Each covariance is divided by the size of the whole sample",
    "A class's covariance is an average over that class's rows.",
)
def divided_by_all(X: Array, y: Array) -> Any:
    priors, means, covariances = class_moments(X, y, 0)
    return priors, means, priors[:, None, None] * covariances


@attempts.wrong(
    "fit_gaussian_classes",
    "The rows are not centred",
    "A covariance measures the spread about the class's mean, not about the origin.",
)
def uncentred(X: Array, y: Array) -> Any:
    priors, means, covariances = class_moments(X, y, 0)
    return priors, means, [S + np.outer(m, m) for m, S in zip(means, covariances, strict=True)]


@attempts.wrong(
    "fit_gaussian_classes",
    "The covariances are sums, not averages",
    "Divide each by the size of its class.",
)
def scatter_matrices(X: Array, y: Array) -> Any:
    priors, means, covariances = class_moments(X, y, 0)
    return priors, means, np.bincount(y)[:, None, None] * covariances


@attempts.wrong("fit_gaussian_classes", *POOLED)
def pooled(X: Array, y: Array) -> Any:
    priors, means, covariances = class_moments(X, y, 0)
    return priors, means, [np.average(covariances, axis=0, weights=priors)] * len(priors)


@attempts.wrong("fit_gaussian_classes", *POOLED)
def pooled_unbiased(X: Array, y: Array) -> Any:
    priors, means, covariances = class_moments(X, y, 1)
    shared = np.average(covariances, axis=0, weights=np.bincount(y) - 1)
    return priors, means, [shared] * len(priors)


@attempts.wrong("fit_gaussian_classes", *POOLED)
def pooled_evenly(X: Array, y: Array) -> Any:
    priors, means, covariances = class_moments(X, y, 1)
    return priors, means, [np.mean(covariances, axis=0)] * len(priors)


@attempts.wrong("fit_gaussian_classes", "There are only variances", DIAGONAL[1])
def variance_vectors(X: Array, y: Array) -> Any:
    priors, means, covariances = class_moments(X, y, 0)
    return priors, means, np.diagonal(covariances, axis1=1, axis2=2)


@attempts.wrong("fit_gaussian_classes", *RIDGE)
def ridge_added(X: Array, y: Array) -> Any:
    priors, means, covariances = class_moments(X, y, 0)
    return priors, means, covariances + 1e-6 * np.eye(X.shape[1])


@attempts.wrong("fit_gaussian_classes", *TRUNCATED, hidden_only=True)
def means_like_rows(X: Array, y: Array) -> Any:
    priors, means, covariances = class_moments(X, y, 0)
    return priors, np.array(means, dtype=X.dtype), covariances


@attempts.right("fit_gaussian_classes")
def numpy_default(X: Array, y: Array) -> Any:
    return class_moments(X, y, 1)


@attempts.right("fit_gaussian_classes")
def by_raw_moments(X: Array, y: Array) -> Any:
    member = np.eye(y.max() + 1)[y]
    weights = member / member.sum(axis=0)
    means = weights.T @ X
    second = np.einsum("nk,ni,nj->kij", weights, X, X)
    return member.mean(axis=0), means, second - means[:, :, None] * means[:, None, :]


def squared_distances(X: Array, mu: Array, matrix: Array) -> Array:
    return np.array([(x - mu) @ matrix @ (x - mu) for x in X])


def qda_terms(X: Array, *model: Any, invert: Any = np.linalg.inv) -> Any:
    """The log odds as three terms: from the priors, the determinants and the distances."""
    prior1, mu0, Sigma0, mu1, Sigma1 = model
    gap = squared_distances(X, mu0, invert(Sigma0)) - squared_distances(X, mu1, invert(Sigma1))
    volume = np.log(np.linalg.det(Sigma0) / np.linalg.det(Sigma1))
    return np.log(prior1 / (1 - prior1)), volume / 2, gap / 2


@attempts.wrong("qda_log_odds", *NO_PRIOR)
def qda_no_prior(*arguments: Any) -> Any:
    return sum(qda_terms(*arguments)[1:])


@attempts.wrong(
    "qda_log_odds",
    "The log-determinants are left out",
    "A wider Gaussian has a lower peak. Do the two normalising constants really cancel?",
)
def no_determinant(*arguments: Any) -> Array:
    prior, _, gap = qda_terms(*arguments)
    return prior + gap


@attempts.wrong(
    "qda_log_odds",
    "The log-determinants have the wrong sign",
    "A wider Gaussian has a lower peak, so its determinant should count against it.",
)
def determinant_reversed(*arguments: Any) -> Array:
    prior, volume, gap = qda_terms(*arguments)
    return prior - volume + gap


LOST_HALF = ("A factor of 1/2 is lost", "The density has one in its exponent, and a square root.")


@attempts.wrong("qda_log_odds", *LOST_HALF)
def whole_determinant(*arguments: Any) -> Array:
    prior, volume, gap = qda_terms(*arguments)
    return prior + 2 * volume + gap


@attempts.wrong("qda_log_odds", *LOST_HALF)
def whole_distance(*arguments: Any) -> Array:
    prior, volume, gap = qda_terms(*arguments)
    return prior + volume + 2 * gap


@attempts.wrong("qda_log_odds", *LOST_HALF)
def both_whole(*arguments: Any) -> Array:
    prior, volume, gap = qda_terms(*arguments)
    return prior + 2 * volume + 2 * gap


@attempts.wrong(
    "qda_log_odds",
    "The determinants are used without their logarithms",
    "Each is a factor of its density, so the logarithm applies to it too.",
)
def determinant_not_logged(X: Array, *model: Any) -> Array:
    _, _, Sigma0, _, Sigma1 = model
    prior, _, gap = qda_terms(X, *model)
    return prior + (np.linalg.det(Sigma0) - np.linalg.det(Sigma1)) / 2 + gap


@attempts.wrong("qda_log_odds", "The priors are swapped", "`prior1` belongs to class 1.")
def priors_swapped(X: Array, prior1: float, *gaussians: Array) -> Array:
    return reference.qda_log_odds(X, 1 - prior1, *gaussians)


@attempts.wrong("qda_log_odds", "The features are taken to be uncorrelated", DIAGONAL[1])
def diagonals_only(X: Array, *model: Any) -> Array:
    prior1, mu0, Sigma0, mu1, Sigma1 = model
    identity = np.eye(len(mu0))
    return reference.qda_log_odds(X, prior1, mu0, Sigma0 * identity, mu1, Sigma1 * identity)


@attempts.wrong("qda_log_odds", *RIDGE)
def ridge_before_inverting(X: Array, *model: Any) -> Array:
    prior1, mu0, Sigma0, mu1, Sigma1 = model
    ridge = 1e-6 * np.eye(len(mu0))
    return reference.qda_log_odds(X, prior1, mu0, Sigma0 + ridge, mu1, Sigma1 + ridge)


@attempts.wrong(
    "qda_log_odds",
    "Every row is paired with every other",
    "The formula is for one x. With all of X in its place, only the diagonal is wanted.",
)
def all_pairs(X: Array, *model: Any) -> Array:
    _, mu0, Sigma0, mu1, Sigma1 = model
    prior, volume, _ = qda_terms(X, *model)
    zero, one = ((X - m) @ np.linalg.inv(S) @ (X - m).T for m, S in [(mu0, Sigma0), (mu1, Sigma1)])
    return prior + volume + (zero - one) / 2


@attempts.wrong(
    "qda_log_odds",
    "The covariances are not inverted",
    "A step along a direction of large variance should count for less, not more.",
)
def not_inverted(*arguments: Any) -> Any:
    return sum(qda_terms(*arguments, invert=np.asarray))


@attempts.wrong(
    "qda_log_odds",
    "The covariances are inverted entry by entry",
    "`1 / Sigma` and `Sigma ** -1` are not the matrix inverse. Look in `np.linalg`.",
)
def inverted_entrywise(*arguments: Any) -> Any:
    return sum(qda_terms(*arguments, invert=np.reciprocal))


@attempts.wrong(
    "qda_log_odds", "The classes are swapped", "The result should be positive where 1 is likelier."
)
def odds_of_zero(*arguments: Any) -> Array:
    return -reference.qda_log_odds(*arguments)


@attempts.wrong(
    "qda_log_odds", "Only class 1 has a prior", "Class 0 has one too: the two add up to 1."
)
def one_prior(X: Array, prior1: float, *gaussians: Array) -> Array:
    return reference.qda_log_odds(X, 0.5, *gaussians) + np.log(prior1)


@attempts.wrong(
    "qda_log_odds", "This is the probability of class 1", "The question asks for its log odds."
)
def posterior_of_one(*arguments: Any) -> Array:
    return special.expit(reference.qda_log_odds(*arguments))


@attempts.wrong("qda_log_odds", "These are the odds", "The question asks for their logarithm.")
def plain_odds(*arguments: Any) -> Array:
    return np.exp(reference.qda_log_odds(*arguments))


@attempts.wrong("qda_log_odds", *TRUNCATED, hidden_only=True)
def odds_like_column(X: Array, *model: Any) -> Array:
    return reference.qda_log_odds(X, *model).astype(X.dtype)


@attempts.right("qda_log_odds")
def qda_looped(*arguments: Any) -> list[float]:
    prior, volume, gap = qda_terms(*arguments)
    return list(prior + volume + gap)


@attempts.right("qda_log_odds")
def through_posterior(
    X: Array, prior1: float, mu0: Array, Sigma0: Array, mu1: Array, Sigma1: Array
) -> Array:
    one = prior1 * stats.multivariate_normal(mu1, Sigma1).pdf(X)
    p = one / (one + (1 - prior1) * stats.multivariate_normal(mu0, Sigma0).pdf(X))
    return np.log(p / (1 - p))


attempts.wrong_value(
    "straight_boundary_condition",
    '"a"',
    "The priors are taken to bend the boundary",
    "They enter only the constant term, which does not involve x.",
)
attempts.wrong_value(
    "straight_boundary_condition",
    '"b"',
    "Uncorrelated features are taken to be enough",
    "With one feature every covariance is diagonal, and yet you saw two crossings.",
)
attempts.wrong_value(
    "straight_boundary_condition",
    '"c"',
    "Equal determinants are taken to be enough",
    "That removes part of the constant. Which term is quadratic in x?",
)
attempts.wrong_value(
    "straight_boundary_condition",
    '"e"',
    "Round classes are taken to be enough",
    "A narrow round class inside a wide one has a circular boundary.",
)

attempts.wrong_value(
    "binary_parameter_counts",
    '"a"',
    "Every entry of the full table is counted as free",
    "The entries are the probabilities of all possible patterns. What must they add up to?",
)
attempts.wrong_value(
    "binary_parameter_counts",
    '"c"',
    "The features' probabilities are taken to add up to 1",
    "Several features can be 1 at once, so nothing ties their probabilities together.",
)
attempts.wrong_value(
    "binary_parameter_counts",
    '"d"',
    "Both values of a feature are given a free parameter",
    "Once the chance of a 1 is known, so is the chance of a 0.",
)
attempts.wrong_value(
    "binary_parameter_counts",
    '"e"',
    "Only single features and pairs are counted",
    "A general distribution gives each whole pattern a probability of its own.",
)


def class_counts(X: Array, y: Array) -> tuple[Array, Array, Array]:
    """The priors, and the numbers of ones and of observed values in each class and feature."""
    member = np.eye(y.max() + 1)[y]
    return member.mean(axis=0), member.T @ np.nan_to_num(X), member.T @ ~np.isnan(X)


@attempts.wrong(
    "fit_naive_bayes",
    "The denominator gains only one alpha",
    "Smoothing adds imaginary zeros as well as imaginary ones.",
)
def one_alpha(X: Array, y: Array, alpha: float) -> Any:
    priors, ones, observed = class_counts(X, y)
    return priors, (ones + alpha) / (observed + alpha)


@attempts.wrong(
    "fit_naive_bayes",
    "The denominator gains one alpha for each class",
    "What counts is the number of values that a feature can take, not the number of classes.",
)
def alpha_per_class(X: Array, y: Array, alpha: float) -> Any:
    priors, ones, observed = class_counts(X, y)
    return priors, (ones + alpha) / (observed + len(priors) * alpha)


@attempts.wrong("fit_naive_bayes", *NAN_AS_ZERO)
def fit_filled(X: Array, y: Array, alpha: float) -> Any:
    return reference.fit_naive_bayes(np.nan_to_num(X), y, alpha)


@attempts.wrong("fit_naive_bayes", *NAN_SPREADS)
def fit_unguarded(X: Array, y: Array, alpha: float) -> Any:
    groups = [X[y == k] for k in np.unique(y)]
    theta = [(rows.sum(axis=0) + alpha) / (len(rows) + 2 * alpha) for rows in groups]
    return np.bincount(y) / len(y), theta


@attempts.wrong(
    "fit_naive_bayes",
    "Rows with a NaN are thrown away",
    "Such a row still tells you its label and its other features.",
)
def complete_rows(X: Array, y: Array, alpha: float) -> Any:
    keep = ~np.isnan(X).any(axis=1)
    return reference.fit_naive_bayes(X[keep], y[keep], alpha)


@attempts.wrong(
    "fit_naive_bayes", "The priors are smoothed", "Here alpha applies to theta and nothing else."
)
def smoothed_priors(X: Array, y: Array, alpha: float) -> Any:
    counts = np.bincount(y) + alpha
    return counts / counts.sum(), reference.fit_naive_bayes(X, y, alpha)[1]


@attempts.wrong("fit_naive_bayes", *EQUAL_PRIORS)
def uniform_priors(X: Array, y: Array, alpha: float) -> Any:
    theta = reference.fit_naive_bayes(X, y, alpha)[1]
    return np.full(len(theta), 1 / len(theta)), theta


@attempts.wrong("fit_naive_bayes", "The value of alpha is ignored", "It need not be 0 or 1.")
def always_one(X: Array, y: Array, alpha: float) -> Any:
    return reference.fit_naive_bayes(X, y, 1)


@attempts.wrong("fit_naive_bayes", "The value of alpha is ignored", "It need not be 0 or 1.")
def unsmoothed(X: Array, y: Array, alpha: float) -> Any:
    return reference.fit_naive_bayes(X, y, 0)


@attempts.wrong(
    "fit_naive_bayes",
    "The denominator gains one alpha for each feature",
    "What counts is the number of values that one feature can take.",
)
def alpha_per_feature(X: Array, y: Array, alpha: float) -> Any:
    priors, ones, observed = class_counts(X, y)
    return priors, (ones + alpha) / (observed + X.shape[1] * alpha)


@attempts.wrong(
    "fit_naive_bayes",
    "Each class's theta adds up to 1",
    "That is the multinomial model. Here every feature is a coin of its own.",
)
def multinomial(X: Array, y: Array, alpha: float) -> Any:
    priors, ones, _ = class_counts(X, y)
    return priors, (ones + alpha) / (ones + alpha).sum(axis=1, keepdims=True)


@attempts.right("fit_naive_bayes")
def fit_by_matrices(X: Array, y: Array, alpha: float) -> Any:
    priors, ones, observed = class_counts(X, y)
    return [priors.tolist(), ((ones + alpha) / (observed + 2 * alpha)).tolist()]


@attempts.wrong("naive_bayes_log_joint", *NO_PRIOR)
def joint_no_prior(X: Array, priors: Array, theta: Array) -> Array:
    return reference.naive_bayes_log_joint(X, np.ones_like(priors), theta)


@attempts.wrong(
    "naive_bayes_log_joint",
    "Features that are 0 are ignored",
    "An absent feature is evidence too: it counts against classes that usually have it.",
)
def present_only(X: Array, priors: Array, theta: Array) -> Array:
    return np.log(priors) + (X == 1) @ np.log(theta).T


MISPLACED_POWER = (
    "An exponent covers theta alone, not 1 − theta",
    "Try your factor at x = 1: it comes out as 0. Check the brackets.",
)


@attempts.wrong("naive_bayes_log_joint", *MISPLACED_POWER)
def misplaced_power(X: Array, priors: Array, theta: Array) -> Array:
    x = X[:, None, :]
    return np.log(priors) + np.nansum(np.log(theta**x * (1 - theta ** (1 - x))), axis=2)


@attempts.wrong("naive_bayes_log_joint", *NAN_AS_ZERO)
def joint_filled(X: Array, priors: Array, theta: Array) -> Array:
    return reference.naive_bayes_log_joint(np.nan_to_num(X), priors, theta)


@attempts.wrong("naive_bayes_log_joint", *NAN_SPREADS)
def joint_unguarded(X: Array, priors: Array, theta: Array) -> Array:
    return np.log(priors) + X @ np.log(theta).T + (1 - X) @ np.log(1 - theta).T


@attempts.wrong(
    "naive_bayes_log_joint",
    "This is the log posterior",
    "The joint probabilities of a row add up to p(x), not to 1. Do not normalise them.",
)
def normalised(X: Array, priors: Array, theta: Array) -> Array:
    return special.log_softmax(reference.naive_bayes_log_joint(X, priors, theta), axis=1)


@attempts.wrong(
    "naive_bayes_log_joint",
    "These are the joint probabilities",
    "The question asks for their logarithms.",
)
def not_logged(X: Array, priors: Array, theta: Array) -> Array:
    return np.exp(reference.naive_bayes_log_joint(X, priors, theta))


@attempts.wrong(
    "naive_bayes_log_joint",
    "The prior is added without its logarithm",
    "It is one more factor of the product, like the others.",
)
def prior_not_logged(X: Array, priors: Array, theta: Array) -> Array:
    return reference.naive_bayes_log_joint(X, np.exp(priors), theta)


@attempts.wrong("naive_bayes_log_joint", *TRUNCATED, hidden_only=True)
def joint_like_input(X: Array, priors: Array, theta: Array) -> Array:
    return reference.naive_bayes_log_joint(X, priors, theta).astype(X.dtype)


@attempts.right("naive_bayes_log_joint")
def joint_by_products(X: Array, priors: Array, theta: Array) -> list[list[float]]:
    def chance(row: Array, k: int) -> float:
        seen = [(x, t) for x, t in zip(row, theta[k], strict=True) if not math.isnan(x)]
        return priors[k] * math.prod(t if x else 1 - t for x, t in seen)

    return [[math.log(chance(row, k)) for k in range(len(priors))] for row in X]


attempts.right_value(
    "quadratic_boundary_steps",
    (
        "log(pi1) - log(1 - pi1) - log(det(Sigma1)) / 2 + log(det(Sigma0)) / 2 + 0.5 * ((mu0 "
        "- x) @ Sigma0.I @ (mu0 - x) - (mu1 - x) @ Sigma1.I @ (mu1 - x))",
        "log(pi1 / pi0) - log(det(Sigma1 @ Sigma0.I)) / 2 + x @ Sigma1.I @ mu1 "
        "- x @ Sigma0.I @ mu0 + x @ (Sigma0.I - Sigma1.I) @ x / 2 + (mu0 @ Sigma0.I @ mu0 "
        "- mu1 @ Sigma1.I @ mu1) / 2",
        "log(pi1 / pi0) - log(det(Sigma1 @ Sigma0.I)) / 2 + x @ (Sigma1.I @ mu1 - Sigma0.I @ mu0) "
        "+ x @ (Sigma0.I - Sigma1.I) @ x / 2 + (mu0 @ Sigma0.I @ mu0 - mu1 @ Sigma1.I @ mu1) / 2",
    ),
)
attempts.wrong_value(
    "quadratic_boundary_steps",
    ("log(f1 / f0)",),
    "The priors are left out",
    "A posterior weighs each density by its class's prior.",
)
attempts.wrong_value(
    "quadratic_boundary_steps",
    (
        "log(pi1 / pi0) - (x - mu1) @ Sigma1.I @ (x - mu1) / 2 + (x - mu0) @ Sigma0.I @ (x "
        "- mu0) / 2",
    ),
    "The determinants are left out",
    "The two densities have different constants in front.",
)
attempts.right_value(
    "naive_bayes_steps",
    (
        "Sum(log(prior[y[n]] * Product(X[n, j] * theta[y[n], j] + (1 - X[n, j]) * (1 "
        "- theta[y[n], j]), j)), n)",
        "Sum(log(prior[y[n]]), n) + Sum(log(X[n, j] * theta[y[n], j] + (1 - X[n, j]) * (1 "
        "- theta[y[n], j])), j, n)",
        "Sum(rows[k] * (log(prior[k]) + Sum(log(1 - theta[k, j]), j)) "
        "+ Sum(ones[k, j] * log(theta[k, j] / (1 - theta[k, j])), j), k)",
    ),
)
attempts.wrong_value(
    "naive_bayes_steps",
    ("log(Product(prior[y[n]] * Product(theta[y[n], j] ** X[n, j], j), n))",),
    "Features that are 0 are left out",
    "A 0 has a probability too, and it is evidence.",
)
