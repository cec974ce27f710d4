"""Known wrong answers for proper scoring rules, and right ones that look different."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import special

from autograder.authoring import Attempts
from course_utils.arrays import Array

from . import reference
from .checks import CLIPPED
from .propriety import COPY_ADVICE, IMPROPER, NOT_STRICT, REVERSED

attempts = Attempts()

Loss = Callable[[Array, int], float]
Scalar = Callable[[Array], Any]
Vector = Callable[[Array], Array]

SIGN = (
    "This is the score, not the loss",
    "A score is to be maximised and a loss to be minimised. Look at the overall sign.",
)
TRUNCATED = (
    "Fractions are cut down to whole numbers",
    "An array made like an integer input, as by `np.zeros_like`, can hold only integers.",
)
IN_PLACE = (
    "An array of integers is updated in place",
    "`+=`, `-=` and `*=` cannot put fractions into it. Make a new array instead.",
)
UNWEIGHTED = (
    "The classes are weighted equally",
    "An expectation counts each class in proportion to its probability.",
)
THREE_CLASSES = (
    "The code fails with two classes",
    "It must serve any number of them, which it can read from `len(pi)`.",
)
WRONG_BASE = ("The logarithm has the wrong base", "Use the natural logarithm.")


@attempts.wrong(
    "expected_loss",
    "The forecast and the truth are swapped",
    "The loss judges the forecast, and the class is drawn from the truth.",
)
def risk_swapped(loss: Loss, pi: Array, p: Array) -> float:
    return reference.expected_loss(loss, p, pi)


@attempts.wrong(
    "expected_loss",
    "The classes are weighted by the forecast",
    "That is what the forecaster expects to pay. How often does each class really occur?",
)
def risk_self_assessed(loss: Loss, pi: Array, p: Array) -> float:
    return reference.expected_loss(loss, pi, pi)


@attempts.wrong("expected_loss", *UNWEIGHTED)
def risk_unweighted(loss: Loss, pi: Array, p: Array) -> float:
    return sum(loss(pi, c) for c in range(len(p))) / len(p)


@attempts.wrong(
    "expected_loss",
    "The sum is divided by the number of classes",
    "The weights already add up to 1.",
)
def risk_divided(loss: Loss, pi: Array, p: Array) -> float:
    return reference.expected_loss(loss, pi, p) / len(p)


@attempts.wrong(
    "expected_loss",
    "An impossible class is multiplied by an infinite loss",
    "In floating point, 0 times infinity is NaN. Such a class should add nothing.",
)
def risk_nan(loss: Loss, pi: Array, p: Array) -> float:
    return sum(p[c] * loss(pi, c) for c in range(len(p)))


@attempts.wrong(
    "expected_loss",
    "Infinite losses are dropped even for classes that can occur",
    "Whether a class counts depends on the truth, and not on the forecast or on the loss.",
)
def risk_forgiving(loss: Loss, pi: Array, p: Array) -> float:
    return sum(p[c] * loss(pi, c) for c in range(len(p)) if pi[c] > 0)


@attempts.wrong(
    "expected_loss",
    "An infinite loss is replaced by a huge number",
    "`np.nan_to_num` changes infinities as well as NaN. Here infinity can be the right result.",
)
def risk_capped(loss: Loss, pi: Array, p: Array) -> float:
    return p @ np.nan_to_num([loss(pi, c) for c in range(len(p))])


@attempts.wrong("expected_loss", *UNWEIGHTED)
def risk_summed(loss: Loss, pi: Array, p: Array) -> float:
    return sum(loss(pi, c) for c in range(len(p)))


@attempts.wrong(
    "expected_loss",
    "An impossible class with an infinite loss makes the result infinite",
    "A class that never occurs adds nothing, whatever its loss.",
)
def risk_any_infinity(loss: Loss, pi: Array, p: Array) -> float:
    losses = np.array([loss(pi, c) for c in range(len(p))])
    return np.inf if np.isinf(losses).any() else p @ losses


@attempts.wrong(
    "expected_loss",
    "The log loss is used, whatever `loss` is",
    "Call the function that you are given.",
)
def risk_of_log_loss(loss: Loss, pi: Array, p: Array) -> float:
    return reference.expected_loss(reference.log_loss, pi, p)


@attempts.right("expected_loss")
def risk_with_tolerance(loss: Loss, pi: Array, p: Array) -> float:
    return sum(p[c] * loss(pi, c) for c in range(len(p)) if p[c] > 1e-15)


@attempts.wrong(
    "expected_loss",
    "A zero in the forecast is taken to mean an infinite loss",
    "That holds for some losses only. Call `loss` to find out.",
    hidden_only=True,
)
def risk_infinite_at_zeros(loss: Loss, pi: Array, p: Array) -> float:
    return np.inf if (p[pi == 0] > 0).any() else reference.expected_loss(loss, pi, p)


@attempts.wrong(
    "expected_loss",
    "An impossible class is skipped only if the forecast rules it out too",
    "A loss may be infinite anywhere. Whether a class counts depends on the truth alone.",
    hidden_only=True,
)
def risk_skipping_shared_zeros(loss: Loss, pi: Array, p: Array) -> float:
    return sum(p[c] * loss(pi, c) for c in range(len(p)) if p[c] > 0 or pi[c] > 0)


@attempts.wrong("expected_loss", *TRUNCATED, hidden_only=True)
def risk_like_truth(loss: Loss, pi: Array, p: Array) -> float:
    terms = np.zeros_like(p)
    for c in np.flatnonzero(p).tolist():
        terms[c] = p[c] * loss(pi, c)
    return terms.sum()


@attempts.right("expected_loss")
def risk_averaged(loss: Loss, pi: Array, p: Array) -> float:
    return np.average([loss(pi, c) for c in range(len(p)) if p[c]], weights=p[p > 0])


@attempts.right("expected_loss")
def risk_nansum(loss: Loss, pi: Array, p: Array) -> float:
    return np.nansum(p * np.array([loss(pi, c) for c in range(len(p))]))


@attempts.right("expected_loss")
def risk_masked(loss: Loss, pi: Array, p: Array) -> float:
    losses = np.array([loss(pi, c) for c in range(len(p))])
    return np.dot(p, np.where(p == 0, 0, losses))


@attempts.wrong("squared_loss", *SIGN)
def squared_negated(pi: Array, y: int) -> float:
    return -reference.squared_loss(pi, y)


@attempts.wrong(
    "squared_loss",
    "Only the true class is counted",
    "Probability given to a class that did not occur is an error too.",
)
def squared_true_class(pi: Array, y: int) -> float:
    return (1 - pi[y]) ** 2


@attempts.wrong(
    "squared_loss",
    "The classes are averaged, not summed",
    "Some books divide by the number of classes, but the definition here does not.",
)
def squared_averaged(pi: Array, y: int) -> float:
    return reference.squared_loss(pi, y) / len(pi)


@attempts.wrong(
    "squared_loss",
    "This is the distance, not its square",
    "The square root matters: with it, the loss is no longer proper.",
)
def squared_rooted(pi: Array, y: int) -> float:
    return math.sqrt(reference.squared_loss(pi, y))


@attempts.wrong(
    "squared_loss",
    "The class index is subtracted from the probabilities",
    "y only names a class. Each probability is compared with a 0 or a 1.",
)
def squared_against_index(pi: Array, y: int) -> float:
    return np.sum((pi - y) ** 2)


@attempts.wrong(
    "squared_loss",
    "The errors are not squared",
    "Absolute errors give a different loss, which is not proper.",
)
def squared_absolute(pi: Array, y: int) -> float:
    return np.abs(pi - np.eye(len(pi))[y]).sum()


@attempts.wrong(
    "squared_loss",
    "The loss is halved",
    "Some books put ½ in front of the sum, but the definition here does not.",
)
def squared_halved(pi: Array, y: int) -> float:
    return reference.squared_loss(pi, y) / 2


@attempts.wrong(
    "squared_loss",
    "This is the Brier score for two classes, which uses only `pi[1]`",
    "The definition here has one term for every class.",
)
def squared_binary(pi: Array, y: int) -> float:
    return (pi[1] - y) ** 2


@attempts.wrong("squared_loss", "There is one term for each class", "Return their sum.")
def squared_terms(pi: Array, y: int) -> Array:
    return (pi - np.eye(len(pi))[y]) ** 2


@attempts.wrong(
    "squared_loss",
    "The loss is too small by 1",
    "A forecast that is certain and right must cost 0. Keep every term when you expand the square.",
)
def squared_without_constant(pi: Array, y: int) -> float:
    return pi @ pi - 2 * pi[y]


@attempts.wrong(
    "squared_loss",
    "Every probability is compared with 1",
    "Only the class that occurred should have had probability 1.",
)
def squared_against_ones(pi: Array, y: int) -> float:
    return np.sum((pi - 1) ** 2)


@attempts.wrong("squared_loss", *THREE_CLASSES)
def squared_three_terms(pi: Array, y: int) -> float:
    return sum((pi[c] - (c == y)) ** 2 for c in range(3))


@attempts.wrong("squared_loss", *THREE_CLASSES)
def squared_three_entries(pi: Array, y: int) -> float:
    return np.sum((pi - np.eye(3)[y]) ** 2)


@attempts.wrong("squared_loss", *IN_PLACE, hidden_only=True)
def squared_floats_in_place(pi: Array, y: int) -> float:
    pi -= np.eye(len(pi))[y]
    return np.sum(pi**2)


@attempts.right("squared_loss")
def squared_expanded(pi: Array, y: int) -> float:
    return pi @ pi - 2 * pi[y] + 1


@attempts.right("squared_loss")
def squared_in_place(pi: Array, y: int) -> float:
    pi[y] -= 1
    return sum(error**2 for error in pi)


@attempts.wrong("log_loss", *SIGN)
def log_negated(pi: Array, y: int) -> float:
    return np.log(pi[y])


@attempts.wrong("log_loss", *WRONG_BASE)
def log_in_bits(pi: Array, y: int) -> float:
    return -np.log2(pi[y])


@attempts.wrong(
    "log_loss",
    "The logarithm is weighted by the forecast",
    "Weights belong to the expected loss. This is the loss for one observed class.",
)
def log_weighted(pi: Array, y: int) -> float:
    return -pi[y] * np.log(pi[y]) if pi[y] else 0


@attempts.wrong(
    "log_loss",
    "The other classes are multiplied by 0, not left out",
    "If one of them has probability 0, that gives 0 times infinity, which is NaN.",
)
def log_one_hot(pi: Array, y: int) -> float:
    return -np.eye(len(pi))[y] @ np.log(pi)


@attempts.wrong(
    "log_loss",
    "`math.log` refuses 0",
    "Treat that case separately, or use NumPy, whose logarithm accepts 0.",
)
def log_raising(pi: Array, y: int) -> float:
    return -math.log(pi[y])


@attempts.wrong("log_loss", *CLIPPED)
def log_clipped(pi: Array, y: int) -> float:
    return -np.log(max(pi[y], 1e-15))


@attempts.right("log_loss")
def log_clipped_unless_zero(pi: Array, y: int) -> float:
    return -np.log(max(pi[y], 1e-100)) if pi[y] else np.inf


@attempts.right("log_loss")
def log_with_tolerance(pi: Array, y: int) -> float:
    return -np.log(pi[y]) if pi[y] > 1e-12 else np.inf


@attempts.wrong("log_loss", *WRONG_BASE)
def log_in_base_ten(pi: Array, y: int) -> float:
    return -np.log10(pi[y])


@attempts.wrong(
    "log_loss",
    "The loss is divided by the number of classes",
    "There is only one observation, so there is nothing to average.",
)
def log_averaged(pi: Array, y: int) -> float:
    return reference.log_loss(pi, y) / len(pi)


@attempts.wrong(
    "log_loss",
    "The classes that did not occur are charged too",
    "That adds up one binary cross-entropy for each class. Only one entry of `pi` matters here.",
)
def log_binary(pi: Array, y: int) -> float:
    return -np.log(pi[y]) - np.log(1 - np.delete(pi, y)).sum()


@attempts.wrong(
    "log_loss",
    "A probability of 0 for the true class costs nothing",
    "That is the worst possible forecast, and its loss is infinite.",
)
def log_zero_skipped(pi: Array, y: int) -> float:
    return -np.log(pi[y]) if pi[y] else 0


@attempts.wrong(
    "log_loss",
    "A zero for another class makes the loss infinite",
    "Only the probability of the class that occurred matters.",
)
def log_any_zero(pi: Array, y: int) -> float:
    return -np.log(pi[y]) if pi.all() else np.inf


@attempts.wrong(
    "log_loss",
    "The forecast is put through a softmax",
    "Some libraries take scores, but `pi` already holds probabilities.",
)
def log_of_softmax(pi: Array, y: int) -> float:
    return np.log(np.exp(pi).sum()) - pi[y]


@attempts.right("log_loss")
def log_masked(pi: Array, y: int) -> float:
    return -special.xlogy(np.eye(len(pi))[y], pi).sum()


@attempts.right("log_loss")
def log_bare(pi: Array, y: int) -> float:
    return -np.log(pi)[y]


@attempts.right("log_loss")
def log_reciprocal(pi: Array, y: int) -> float:
    return math.log(1 / pi[y]) if pi[y] else math.inf


CHANGES = "propriety_preserving_changes"
attempts.wrong_value(
    CHANGES,
    '["a", "b", "d"]',
    "Class weights are taken to be harmless",
    "They act as if the heavy class were more common than it is, and the best forecast follows.",
)
attempts.wrong_value(
    CHANGES,
    '["b", "c", "d"]',
    "An increasing function is taken to keep the minimiser",
    "It would if it were applied after the expectation, but here it is applied before.",
)
attempts.wrong_value(
    CHANGES,
    '["d"]',
    "An added term is taken to spoil strictness",
    "Can that term make any forecast better than the truth, or as good?",
)
attempts.right_value(CHANGES, '("D", "B")')


@attempts.wrong("loss_from_convex", *SIGN)
def convex_negated(g: Scalar, grad_g: Vector, pi: Array, y: int) -> float:
    return -reference.loss_from_convex(g, grad_g, pi, y)


@attempts.wrong(
    "loss_from_convex",
    "The inner product of the gradient and the forecast is left out",
    "Without it, the plane does not touch g at the forecast.",
)
def convex_no_product(g: Scalar, grad_g: Vector, pi: Array, y: int) -> float:
    return -g(pi) - grad_g(pi)[y]


@attempts.wrong(
    "loss_from_convex",
    "The value of g is left out",
    "The gradient gives the tilt of the plane, but not its height.",
)
def convex_no_g(g: Scalar, grad_g: Vector, pi: Array, y: int) -> float:
    return grad_g(pi) @ pi - grad_g(pi)[y]


@attempts.wrong(
    "loss_from_convex",
    "The minus sign covers only the first term",
    "The theorem gives −L, so every term changes sign.",
)
def convex_half_negated(g: Scalar, grad_g: Vector, pi: Array, y: int) -> float:
    return -g(pi) - grad_g(pi) @ pi + grad_g(pi)[y]


@attempts.wrong(
    "loss_from_convex",
    "The inner product uses only the true class",
    "It is a sum over all the classes.",
)
def convex_elementwise(g: Scalar, grad_g: Vector, pi: Array, y: int) -> float:
    return -(g(pi) - grad_g(pi)[y] * pi[y] + grad_g(pi)[y])


@attempts.wrong(
    "loss_from_convex",
    "The inner product has the wrong sign",
    "Compare your three signs with the theorem's, one at a time.",
)
def convex_product_negated(g: Scalar, grad_g: Vector, pi: Array, y: int) -> float:
    return -(g(pi) + grad_g(pi) @ pi + grad_g(pi)[y])


@attempts.wrong(
    "loss_from_convex",
    "The last term uses the forecast, not the gradient",
    "It is entry y of the subgradient.",
)
def convex_forecast_entry(g: Scalar, grad_g: Vector, pi: Array, y: int) -> float:
    return -(g(pi) - grad_g(pi) @ pi + pi[y])


@attempts.wrong(
    "loss_from_convex",
    "The product of the gradient and the forecast is not summed",
    "`*` multiplies entry by entry. An inner product is one number.",
)
def convex_not_summed(g: Scalar, grad_g: Vector, pi: Array, y: int) -> Array:
    return -(g(pi) - grad_g(pi) * pi + grad_g(pi)[y])


@attempts.right("loss_from_convex")
def convex_clipped(g: Scalar, grad_g: Vector, pi: Array, y: int) -> float:
    return reference.loss_from_convex(g, grad_g, np.clip(pi, 1e-12, 1), y)


@attempts.wrong("loss_from_convex", *IN_PLACE, hidden_only=True)
def convex_in_place(g: Scalar, grad_g: Vector, pi: Array, y: int) -> float:
    terms = grad_g(pi)
    terms *= pi
    return terms.sum() - g(pi) - grad_g(pi)[y]


@attempts.right("loss_from_convex")
def convex_differences(g: Scalar, grad_g: Vector, pi: Array, y: int) -> float:
    return (grad_g(pi) - grad_g(pi)[y]) @ pi - g(pi)


@attempts.right("loss_from_convex")
def convex_tangent(g: Scalar, grad_g: Vector, pi: Array, y: int) -> float:
    return -g(pi) - np.dot(grad_g(pi), np.eye(len(pi))[y] - pi)


@attempts.right("loss_from_convex")
def convex_looped(g: Scalar, grad_g: Vector, pi: Array, y: int) -> float:
    return sum(s * q for s, q in zip(grad_g(pi), pi, strict=True)) - g(pi) - grad_g(pi)[y]


CONCAVE = ("The sign is reversed", "This makes g concave, and the theorem needs it convex.")
NO_LAST_CLASS = ("The last class is left out", "There are three classes, though only two symbols.")
SHIFTED = (
    "A constant is off",
    "Adding a constant to g shifts the loss. Put your g into the theorem and compare.",
)
SQUARES = "pi0**2 + pi1**2 + (1 - pi0 - pi1)**2"
attempts.wrong_value("squared_generator", f"1 - ({SQUARES})", *CONCAVE)
attempts.wrong_value("squared_generator", SQUARES, *SHIFTED)
attempts.wrong_value("squared_generator", f"{SQUARES} + 1", *SHIFTED)
attempts.wrong_value("squared_generator", "pi0**2 + pi1**2 - 1", *NO_LAST_CLASS)
attempts.right_value("squared_generator", "-2 * (pi0 * pi1 + (pi0 + pi1) * (1 - pi0 - pi1))")

FIRST_TWO = "pi0 * sp.log(pi0) + pi1 * sp.log(pi1)"
ALL_THREE = f"{FIRST_TWO} + (1 - pi0 - pi1) * sp.log(1 - pi0 - pi1)"
attempts.wrong_value("log_generator", f"-({ALL_THREE})", *CONCAVE)
attempts.wrong_value("log_generator", f"{ALL_THREE} - 1", *SHIFTED)
attempts.wrong_value("log_generator", FIRST_TWO, *NO_LAST_CLASS)
attempts.wrong_value(
    "log_generator",
    "-sp.log(pi0 * pi1 * (1 - pi0 - pi1))",
    "The losses of the classes are simply added up",
    "This g is convex, but it generates another loss. Put it into the theorem and compare.",
)
attempts.right_value(
    "log_generator", "sp.log(pi0**pi0 * pi1**pi1 * (1 - pi0 - pi1)**(1 - pi0 - pi1))"
)

attempts.wrong_value("squared_gradient", "-2 * pi_c", *CONCAVE)
attempts.wrong_value(
    "squared_gradient",
    "2 * pi_c - 1",
    "A constant is off",
    "Leave any multiple of the entries' sum out of g before you differentiate.",
)
attempts.right_value("squared_gradient", "pi_c / 0.5")
attempts.wrong_value("log_gradient", "-sp.log(pi_c) - 1", *CONCAVE)
attempts.wrong_value(
    "log_gradient",
    "sp.log(pi_c)",
    "A term is missing",
    "Use the product rule, and check that your g has no multiple of the entries' sum in it.",
)
attempts.right_value("log_gradient", "sp.log(sp.E * pi_c)")


# Building blocks for invented losses.
def tangent(value: Any, slope: Any, pi: Array, y: int) -> float:
    return -value + slope @ pi - slope[y]


def separable(values: Array, slope: Array, pi: Array, y: int) -> float:
    return tangent(values.sum(), slope, pi, y)


def power(pi: Array, y: int, exponent: Any, weights: Any = 1) -> float:
    return separable(weights * pi**exponent, weights * exponent * pi ** (exponent - 1), pi, y)


def pseudospherical(pi: Array, y: int, exponent: float) -> float:
    return -((pi[y] / np.linalg.norm(pi, exponent)) ** (exponent - 1))


def exponential(pi: Array, y: int, rate: Any) -> float:
    return separable(np.exp(rate * pi), rate * np.exp(rate * pi), pi, y)


def moment(pi: Array, y: int, order: int) -> float:
    values = np.arange(len(pi)) ** order
    return (values @ pi - values[y]) ** 2


def zero_one(pi: Array, y: int) -> float:
    return float(np.argmax(pi) != y)


def hinge(pi: Array, y: int, knee: Any, exponent: int = 2) -> float:
    excess = np.maximum(pi - knee, 0)
    return separable(excess**exponent, exponent * excess ** (exponent - 1), pi, y)


def forward(g: Scalar, pi: Array, y: int, h: float) -> float:
    return tangent(g(pi), np.array([g(pi + e) - g(pi) for e in h * np.eye(len(pi))]) / h, pi, y)


def central(g: Scalar, pi: Array, y: int, h: float) -> float:
    slope = np.array([g(pi + e) - g(pi - e) for e in h * np.eye(len(pi))]) / (2 * h)
    return tangent(g(pi), slope, pi, y)


@attempts.right("my_loss")
def quartic_power(pi: Array, y: int) -> float:
    return 3 * np.sum(pi**4) - 4 * pi[y] ** 3


@attempts.right("my_loss")
def ranked_probability(pi: Array, y: int) -> float:
    return np.sum((np.cumsum(pi) - (np.arange(len(pi)) >= y)) ** 2)


@attempts.right("my_loss")
def one_against_rest(pi: Array, y: int) -> float:
    return -sum(math.log(q if c == y else 1 - q) for c, q in enumerate(pi))


@attempts.right("my_loss")
def itakura_saito(pi: Array, y: int) -> float:
    return 1 / pi[y] + np.log(pi).sum()


@attempts.right("my_loss")
def inverse_square(pi: Array, y: int) -> float:
    return power(pi, y, -2.0)


@attempts.right("my_loss")
def square_root(pi: Array, y: int) -> float:
    return -power(pi, y, 0.5)


@attempts.right("my_loss")
def almost_log_power(pi: Array, y: int) -> float:
    return power(pi, y, 1.001)


@attempts.right("my_loss")
def both_known(pi: Array, y: int) -> float:
    return reference.squared_loss(pi, y) + reference.log_loss(pi, y)


@attempts.right("my_loss")
def mostly_squared(pi: Array, y: int) -> float:
    return reference.squared_loss(pi, y) + 1e-6 * reference.log_loss(pi, y)


@attempts.right("my_loss")
def mostly_log(pi: Array, y: int) -> float:
    return reference.log_loss(pi, y) + 1e-6 * reference.squared_loss(pi, y)


@attempts.right("my_loss")
def mostly_zero_one(pi: Array, y: int) -> float:
    return zero_one(pi, y) + 1e-6 * reference.squared_loss(pi, y)


@attempts.right("my_loss")
def mostly_the_mean(pi: Array, y: int) -> float:
    return moment(pi, y, 1) + 1e-8 * reference.squared_loss(pi, y)


@attempts.right("my_loss")
def squared_except_in_a_corner(pi: Array, y: int) -> float:
    return reference.squared_loss(pi, y) + hinge(pi, y, 0.98)


@attempts.right("my_loss")
def copy_at_two_only(pi: Array, y: int) -> float:
    return reference.squared_loss(pi, y) if len(pi) == 2 else reference.my_loss(pi, y)


@attempts.right("my_loss")
def cubic_power(pi: Array, y: int) -> float:
    return power(pi, y, 3)


@attempts.right("my_loss")
def a_different_copy_at_each_size(pi: Array, y: int) -> float:
    return reference.squared_loss(pi, y) if len(pi) % 2 else reference.log_loss(pi, y)


@attempts.right("my_loss")
def tiny(pi: Array, y: int) -> float:
    return 1e-6 * reference.my_loss(pi, y)


@attempts.right("my_loss")
def huge(pi: Array, y: int) -> float:
    return 1e6 * reference.my_loss(pi, y) - 3e6 * y


@attempts.right("my_loss")
def tiny_on_a_huge_offset(pi: Array, y: int) -> float:
    return 1e-6 * reference.my_loss(pi, y) + 1e6 * (y + 1)


@attempts.right("my_loss")
def class_weighted(pi: Array, y: int) -> float:
    return power(pi, y, 2, 10.0 ** np.arange(len(pi)))


@attempts.right("my_loss")
def graded_powers(pi: Array, y: int) -> float:
    return power(pi, y, 2 + 6 * np.arange(len(pi)))


@attempts.right("my_loss")
def power_12(pi: Array, y: int) -> float:
    return power(pi, y, 12) + y


@attempts.right("my_loss")
def power_30_buried(pi: Array, y: int) -> float:
    return 1e-6 * power(pi, y, 30) + 5 * y + 1


@attempts.right("my_loss")
def power_50_cancelled(pi: Array, y: int) -> float:
    return (power(pi, y, 50) + 1) - 1


@attempts.right("my_loss")
def flat_at_the_centre(pi: Array, y: int) -> float:
    gap = pi - 1 / len(pi)
    return separable(gap**10, 10 * gap**9, pi, y) + 1


@attempts.right("my_loss")
def pseudospherical_10(pi: Array, y: int) -> float:
    return pseudospherical(pi, y, 10)


@attempts.right("my_loss")
def pseudospherical_40(pi: Array, y: int) -> float:
    return 1 + y + pseudospherical(pi, y, 40)


@attempts.right("my_loss")
def exponential_1(pi: Array, y: int) -> float:
    return exponential(pi, y, 1)


@attempts.right("my_loss")
def exponential_40(pi: Array, y: int) -> float:
    return exponential(pi, y, 40)


@attempts.right("my_loss")
def exponential_decaying(pi: Array, y: int) -> float:
    return exponential(pi, y, -50) + 1


@attempts.right("my_loss")
def exponential_graded(pi: Array, y: int) -> float:
    return exponential(pi, y, 10 * np.arange(1, len(pi) + 1))


@attempts.right("my_loss")
def log_sum_exp(pi: Array, y: int) -> float:
    terms = np.exp(60 * pi)
    return tangent(np.log(terms.sum()) / 60, terms / terms.sum(), pi, y)


@attempts.right("my_loss")
def kinked(pi: Array, y: int) -> float:
    gap = pi - 1 / len(pi)
    return separable(pi**2 + np.abs(gap), 2 * pi + np.sign(gap), pi, y)


@attempts.right("my_loss")
def kinked_power(pi: Array, y: int) -> float:
    return power(pi, y, 10) + zero_one(pi, y)


@attempts.right("my_loss")
def kinked_and_flat(pi: Array, y: int) -> float:
    gap = pi - 1 / len(pi)
    return power(pi, y, 20) + separable(np.abs(gap), np.sign(gap), pi, y) + y


@attempts.right("my_loss")
def the_mean_and_a_faint_power(pi: Array, y: int) -> float:
    return moment(pi, y, 1) + 1e-3 * power(pi, y, 30) + 1000 * y


@attempts.right("my_loss")
def forward_differences(pi: Array, y: int) -> float:
    return forward(lambda q: np.sum(q**4), pi, y, 1e-4)


@attempts.right("my_loss")
def noisy_differences(pi: Array, y: int) -> float:
    return forward(lambda q: 10 + np.sum(q**12), pi, y, 1e-8)


@attempts.right("my_loss")
def central_differences(pi: Array, y: int) -> float:
    return central(lambda q: -np.sum(np.sqrt(q)), pi, y, 1e-5)


@attempts.right("my_loss")
def single_precision(pi: Array, y: int) -> float:
    return float(np.float32(1 + power(pi, y, 8)))


@attempts.right("my_loss")
def guarded(pi: Array, y: int) -> float:
    safe = np.clip(pi, 1e-6, 1) + 1e-12
    return 1 / safe[y] + np.log(safe).sum()


@attempts.wrong("my_loss", *REVERSED)
def spherical_score(pi: Array, y: int) -> float:
    return -reference.my_loss(pi, y)


@attempts.wrong("my_loss", *REVERSED)
def log_score(pi: Array, y: int) -> float:
    return -reference.log_loss(pi, y)


@attempts.wrong("my_loss", *IMPROPER)
def linear(pi: Array, y: int) -> float:
    return -pi[y]


@attempts.wrong("my_loss", *IMPROPER)
def absolute(pi: Array, y: int) -> float:
    return np.abs(pi - np.eye(len(pi))[y]).sum()


@attempts.wrong("my_loss", *IMPROPER)
def fourth_power_of_errors(pi: Array, y: int) -> float:
    return np.sum((pi - np.eye(len(pi))[y]) ** 4)


@attempts.wrong("my_loss", *IMPROPER)
def true_class_only(pi: Array, y: int) -> float:
    return (1 - pi[y]) ** 2


@attempts.wrong("my_loss", *IMPROPER)
def distance(pi: Array, y: int) -> float:
    return math.sqrt(reference.squared_loss(pi, y))


@attempts.wrong("my_loss", *IMPROPER)
def focal(pi: Array, y: int) -> float:
    return (1 - pi[y]) ** 2 * reference.log_loss(pi, y)


@attempts.wrong("my_loss", *IMPROPER)
def weighted_by_outcome(pi: Array, y: int) -> float:
    return (1 + 0.02 * y) * reference.log_loss(pi, y)


@attempts.wrong("my_loss", *IMPROPER)
def inner_product_dropped(pi: Array, y: int) -> float:
    return -np.sum(pi**4) - 4 * pi[y] ** 3


@attempts.wrong("my_loss", *IMPROPER)
def coefficient_slightly_off(pi: Array, y: int) -> float:
    return 3.03 * np.sum(pi**4) - 4 * pi[y] ** 3


@attempts.wrong("my_loss", *IMPROPER)
def exponent_slightly_off(pi: Array, y: int) -> float:
    return np.sum(np.abs(pi - np.eye(len(pi))[y]) ** 2.02)


@attempts.wrong("my_loss", *IMPROPER)
def smoothed_labels(pi: Array, y: int) -> float:
    return -0.99 * np.log(pi[y]) - 0.01 * np.log(pi).mean()


@attempts.wrong("my_loss", *IMPROPER)
def slightly_linear(pi: Array, y: int) -> float:
    return reference.my_loss(pi, y) - 0.01 * pi[y]


@attempts.wrong("my_loss", *IMPROPER)
def tiny_and_improper(pi: Array, y: int) -> float:
    return y - 1e-6 * np.sqrt(pi[y])


@attempts.wrong("my_loss", *IMPROPER)
def improper_at_six(pi: Array, y: int) -> float:
    return reference.my_loss(pi, y) - 0.05 * pi[y] * (len(pi) == 6)


@attempts.wrong("my_loss", *IMPROPER)
def random_numbers(pi: Array, y: int) -> float:
    return np.random.default_rng().random()


@attempts.wrong("my_loss", *IMPROPER, hidden_only=True)
def concave_near_an_edge(pi: Array, y: int) -> float:
    return power(pi, y, 3) - 0.15 * reference.squared_loss(pi, y)


@attempts.wrong("my_loss", *IMPROPER)
def rippled(pi: Array, y: int) -> float:
    return separable(pi**2 + np.sin(20 * pi) / 150, 2 * pi + np.cos(20 * pi) * 20 / 150, pi, y)


@attempts.wrong("my_loss", *IMPROPER, hidden_only=True)
def saddle_at_six(pi: Array, y: int) -> float:
    return reference.squared_loss(pi, y) - (len(pi) == 6) * moment(pi, y, 1) / 17


@attempts.wrong("my_loss", *IMPROPER, hidden_only=True)
def improper_in_a_band(pi: Array, y: int) -> float:
    return reference.my_loss(pi, y) - 0.1 * pi[y] * (0.61 < pi[0] < 0.69)


@attempts.wrong("my_loss", *NOT_STRICT)
def constant(pi: Array, y: int) -> float:
    return 1.0


@attempts.wrong("my_loss", *NOT_STRICT)
def linear_generator(pi: Array, y: int) -> float:
    return tangent(np.arange(len(pi)) @ pi, np.arange(len(pi)), pi, y)


@attempts.wrong("my_loss", *NOT_STRICT)
def misclassification(pi: Array, y: int) -> float:
    return zero_one(pi, y)


@attempts.wrong("my_loss", *NOT_STRICT)
def first_class_only(pi: Array, y: int) -> float:
    return (pi[0] - (y == 0)) ** 2


@attempts.wrong("my_loss", *NOT_STRICT)
def first_four_classes(pi: Array, y: int) -> float:
    return np.sum((pi - np.eye(len(pi))[y])[:4] ** 2)


@attempts.wrong("my_loss", *NOT_STRICT)
def flat_in_the_middle(pi: Array, y: int) -> float:
    return hinge(pi, y, 0.7)


@attempts.wrong("my_loss", *NOT_STRICT, hidden_only=True)
def mean_only(pi: Array, y: int) -> float:
    return moment(pi, y, 1)


@attempts.wrong("my_loss", *NOT_STRICT, hidden_only=True)
def mean_only_buried(pi: Array, y: int) -> float:
    return 1e-6 * moment(pi, y, 1) + y


@attempts.wrong("my_loss", *NOT_STRICT, hidden_only=True)
def mean_by_differences(pi: Array, y: int) -> float:
    return central(lambda q: np.exp(np.arange(len(q)) @ q), pi, y, 1e-6)


@attempts.wrong("my_loss", *NOT_STRICT, hidden_only=True)
def two_moments(pi: Array, y: int) -> float:
    return moment(pi, y, 1) + moment(pi, y, 2)


@attempts.wrong("my_loss", *NOT_STRICT)
def top_class_only(pi: Array, y: int) -> float:
    return pi.max() ** 2 - 2 * pi.max() * (np.argmax(pi) == y)


@attempts.wrong("my_loss", *NOT_STRICT)
def cone(pi: Array, y: int) -> float:
    gap = pi - 1 / len(pi)
    return -gap[y] / np.linalg.norm(gap)


@attempts.wrong("my_loss", *NOT_STRICT, hidden_only=True)
def floored(pi: Array, y: int) -> float:
    safe = np.clip(pi, 0.01, 1)
    return 1 / safe[y] + np.log(safe).sum()


@attempts.wrong("my_loss", *NOT_STRICT)
def huber(pi: Array, y: int) -> float:
    gap = pi - 1 / len(pi)
    slope = np.clip(gap, -0.3, 0.3)
    return separable(slope * (gap - slope / 2), slope, pi, y)


@attempts.wrong("my_loss", *NOT_STRICT)
def gently_flat_in_the_middle(pi: Array, y: int) -> float:
    return hinge(pi, y, 0.6, 4)


@attempts.wrong("my_loss", *NOT_STRICT)
def flat_for_rare_classes(pi: Array, y: int) -> float:
    return hinge(pi, y, 0.1)


@attempts.wrong("my_loss", *NOT_STRICT)
def flat_at_six(pi: Array, y: int) -> float:
    return hinge(pi, y, 0.9) if len(pi) == 6 else reference.my_loss(pi, y)


@attempts.wrong("my_loss", *NOT_STRICT, hidden_only=True)
def flat_in_a_band(pi: Array, y: int) -> float:
    if len(pi) > 2:
        return reference.my_loss(pi, y)
    return hinge(pi, y, np.array([0.69, 0.39]))


@attempts.wrong("my_loss", *NOT_STRICT, hidden_only=True)
def cone_from_four_classes(pi: Array, y: int) -> float:
    gap = pi - (1 / len(pi) if len(pi) > 3 else 0)
    return -gap[y] / np.linalg.norm(gap)


SQUARED_COPY = ("This is a copy of the squared loss", COPY_ADVICE)
LOG_COPY = ("This is a copy of the log loss", COPY_ADVICE)


@attempts.wrong("my_loss", *SQUARED_COPY)
def squared_again(pi: Array, y: int) -> float:
    return reference.squared_loss(pi, y)


@attempts.wrong("my_loss", *SQUARED_COPY)
def squared_rescaled(pi: Array, y: int) -> float:
    return 1e-6 * reference.squared_loss(pi, y) / len(pi) + y**2


@attempts.wrong("my_loss", *SQUARED_COPY)
def squared_with_a_linear_term(pi: Array, y: int) -> float:
    return separable(5 * pi**2 + pi * np.arange(len(pi)), 10 * pi + np.arange(len(pi)), pi, y)


@attempts.wrong("my_loss", *SQUARED_COPY)
def squared_by_differences(pi: Array, y: int) -> float:
    return forward(lambda q: q @ q, pi, y, 1e-8)


@attempts.wrong("my_loss", *LOG_COPY)
def log_in_base_two(pi: Array, y: int) -> float:
    return -np.log2(pi[y])


@attempts.wrong("my_loss", *LOG_COPY)
def log_rescaled(pi: Array, y: int) -> float:
    return 1e6 * reference.log_loss(pi, y) - np.sqrt(y)


@attempts.wrong("my_loss", *LOG_COPY)
def log_guarded(pi: Array, y: int) -> float:
    return -np.log(pi[y] + 1e-5)


@attempts.wrong("my_loss", *LOG_COPY)
def log_by_differences(pi: Array, y: int) -> float:
    return central(lambda q: q @ np.log(q), pi, y, 1e-5)


attempts.right_value(
    "squared_risk_steps",
    (
        "Sum(p[y] * Sum((pi[c] - indicator(c, y)) ** 2, c), y)",
        "Sum(pi[c] ** 2, c) - 2 * Sum(p[y] * pi[c] * indicator(y, c), c, y) + 1",
        "Sum(pi[j] * pi[j], j) - 2 * Sum(p[y] * pi[y], y) + 1",
        "1 + Sum((p[c] - pi[c]) ** 2 - p[c] ** 2, c)",
    ),
)
attempts.wrong_value(
    "squared_risk_steps",
    ("Sum(p[y] * (1 - pi[y]) ** 2, y)",),
    "Only the class that occurs is charged",
    "The squared loss has a term for every class.",
)
attempts.wrong_value(
    "squared_risk_steps",
    ("Sum((pi[c] - p[c]) ** 2, c)",),
    "The mean of a square is taken for the square of the mean",
    "What is the square of an indicator, and what is the mean of that?",
)
attempts.right_value(
    "squared_generator_steps",
    (
        "Sum(pi[c] * (1 - pi[c]), c) + Sum(slope[j] * pi[j], j) - slope[y]",
        "Sum(pi[c] * (1 - pi[c]), c) + Sum((2 * pi[j] - 1) * pi[j], j) - (2 * pi[y] - 1)",
        "Sum((indicator(c, y) - pi[c]) ** 2, c)",
    ),
)
attempts.wrong_value(
    "squared_generator_steps",
    ("-(Sum(pi[c] ** 2, c) - Sum(slope[c] * pi[c], c) + slope[y])",),
    "The generator is off by a constant",
    "What must it be at a forecast that is certain?",
)
attempts.right_value(
    "log_generator_steps",
    (
        "Sum(pi[c] * (slope[c] - log(pi[c])), c) - slope[y]",
        "Sum(pi[c] * (1 + log(pi[c]) - log(pi[c])), c) - 1 - log(pi[y])",
        "log(1 / pi[y])",
    ),
)
attempts.wrong_value(
    "log_generator_steps",
    ("-(-Sum(pi[c] * log(pi[c]), c) - Sum(slope[c] * pi[c], c) + slope[y])",),
    "The generator has the wrong sign",
    "A generator is convex. Is yours?",
)
