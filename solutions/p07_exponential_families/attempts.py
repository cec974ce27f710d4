"""Known wrong answers for exponential families, and right ones that look different."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import optimize, special

from autograder.authoring import Attempts
from course_utils.arrays import Array

from . import reference
from .checks import COUPLED, LARGE_COUNTS, NEARLY, RUNAWAY

attempts = Attempts()
Elementwise = Callable[[Any], Any]
Pair = tuple[float, float]

OVERFLOW = (
    "The exponentials overflow",
    "exp is infinite above about 709. Rearrange so that you never exponentiate a large number.",
)
ONE_SIDED = (
    "The guard against overflow works only for positive eta",
    "When eta is negative, which value of y has the largest exponent?",
)
NO_H = ("H is left out", "Each value of y has its own H(y) in the exponent.")
TRUNCATED = (
    "Fractions are cut down to whole numbers",
    "An array made like an integer input, as by `np.zeros_like`, can hold only integers.",
)
IN_PLACE = (
    "An array of integers is updated in place",
    "`+=`, `-=` and `*=` cannot put fractions into it. Make a new array instead.",
)
H_NEGATED = ("H has the wrong sign", "It is added in the exponent.")
SHIFT_WITHOUT_H = (
    "The guard against overflow fails when H is large",
    "The shift must look at the whole exponent.",
)
CLIPPED = (
    "The exponents are clipped",
    "That hides an overflow, but changes the result. Shift all the exponents together instead.",
)
POSITIONS = (
    "The positions 0, 1, 2, ... are used as the values of y",
    "The values are the entries of `support`.",
)
SUMMED_LOSS = (
    "This is the derivative of the summed negative log likelihood",
    "Check both the sign and the scale against the objective that the question defines.",
)
BY_COLUMNS = (
    "The average divides by the number of columns",
    "X has one row for each observation, so N is `X.shape[0]`.",
)
ONE_FAMILY = (
    "One particular family is built in",
    "Call the function that you are given, so that your code serves every family.",
)
TRANSFORMED = (
    "This is least squares on transformed counts",
    "Leave y as it is, and maximise the mean log likelihood.",
)
NEGATED = (
    "The sign is reversed",
    "The question is about the log likelihood itself, which we maximise, and not its negative.",
)
SUMMED = (
    "The rows are summed, not averaged",
    "The objective is the mean log likelihood, and its derivatives keep the same factor.",
)


@attempts.wrong("log_partition", *OVERFLOW)
def partition_direct(eta: float, support: Array, H: Array) -> float:
    return np.log(np.exp(support * eta + H).sum())


@attempts.wrong("log_partition", *ONE_SIDED)
def partition_one_sided(eta: float, support: Array, H: Array) -> float:
    shift = support.max() * eta
    return shift + np.log(np.exp(support * eta + H - shift).sum())


@attempts.wrong("log_partition", *NO_H)
def partition_without_h(eta: float, support: Array, H: Array) -> float:
    return reference.log_partition(eta, support, 0 * H)


@attempts.wrong(
    "log_partition",
    "The shift is never undone",
    "Shifting every exponent multiplies the sum by a constant. What does that do to its log?",
)
def partition_shifted(eta: float, support: Array, H: Array) -> float:
    return reference.log_partition(eta, support, H) - np.max(support * eta + H)


@attempts.wrong(
    "log_partition",
    "The terms are averaged, not summed",
    "The probabilities must add up to 1 over the whole support.",
)
def partition_averaged(eta: float, support: Array, H: Array) -> float:
    return reference.log_partition(eta, support, H) - np.log(len(support))


@attempts.wrong("log_partition", *OVERFLOW)
def partition_with_math(eta: float, support: Array, H: Array) -> float:
    return math.log(sum(math.exp(exponent) for exponent in support * eta + H))


@attempts.wrong("log_partition", *H_NEGATED)
def partition_h_negated(eta: float, support: Array, H: Array) -> float:
    return reference.log_partition(eta, support, -H)


@attempts.wrong("log_partition", *POSITIONS)
def partition_of_positions(eta: float, support: Array, H: Array) -> float:
    return reference.log_partition(eta, np.arange(len(support)), H)


@attempts.wrong("log_partition", *CLIPPED)
def partition_clipped_500(eta: float, support: Array, H: Array) -> float:
    return special.logsumexp(np.clip(support * eta + H, -500, 500))


@attempts.wrong("log_partition", *CLIPPED)
def partition_clipped_700(eta: float, support: Array, H: Array) -> float:
    return special.logsumexp(np.clip(support * eta + H, -700, 700))


@attempts.wrong("log_partition", "This is the sum itself", "A is its logarithm.")
def partition_unlogged(eta: float, support: Array, H: Array) -> float:
    return np.exp(support * eta + H).sum()


@attempts.wrong("log_partition", "The sign is reversed", "A is subtracted in the exponent.")
def partition_negated(eta: float, support: Array, H: Array) -> float:
    return -reference.log_partition(eta, support, H)


@attempts.wrong(
    "log_partition",
    "The shift is undone with the wrong sign",
    "What you subtract from every exponent must be added back outside the logarithm.",
)
def partition_shifted_twice(eta: float, support: Array, H: Array) -> float:
    return partition_shifted(eta, support, H) - np.max(support * eta + H)


@attempts.wrong("log_partition", *SHIFT_WITHOUT_H, hidden_only=True)
def partition_shift_without_h(eta: float, support: Array, H: Array) -> float:
    shift = np.max(support * eta)
    return shift + np.log(np.exp(support * eta - shift + H).sum())


@attempts.wrong("log_partition", *IN_PLACE, hidden_only=True)
def partition_in_place(eta: float, support: Array, H: Array) -> float:
    exponents = support * eta
    exponents += H
    return special.logsumexp(exponents)


@attempts.wrong("log_partition", *TRUNCATED, hidden_only=True)
def partition_like_h(eta: float, support: Array, H: Array) -> float:
    return special.logsumexp((support * eta + H).astype(H.dtype))


@attempts.wrong("log_partition", *TRUNCATED, hidden_only=True)
def partition_like_support(eta: float, support: Array, H: Array) -> float:
    return special.logsumexp((support * eta + H).astype(support.dtype))


@attempts.right("log_partition")
def partition_scipy(eta: float, support: Array, H: Array) -> float:
    return special.logsumexp(support * eta + H)


@attempts.right("log_partition")
def partition_pairwise(eta: float, support: Array, H: Array) -> float:
    total = -math.inf
    for value, h in zip(support, H, strict=True):
        total = np.logaddexp(total, value * eta + h)
    return total


attempts.wrong_value(
    "partition_slope",
    "S1",
    "This is the derivative of the sum, not of its logarithm",
    "The chain rule gives one more factor.",
)
attempts.wrong_value(
    "partition_slope",
    "1 / S0",
    "The derivative of the sum itself is missing",
    "The chain rule gives one more factor.",
)
attempts.right_value("partition_slope", "S1 * S0**-1")
attempts.wrong_value(
    "partition_curvature",
    "S2 / S0",
    "The denominator is treated as a constant",
    "It depends on eta too, so there is one more term.",
)
attempts.wrong_value(
    "partition_curvature",
    "(S1**2 - S0 * S2) / S0**2",
    "The sign is reversed",
    "Check the order of the two terms in the quotient rule.",
)
attempts.right_value("partition_curvature", "(S2 * S0 - S1 * S1) / S0**2")


@attempts.wrong("mean_and_variance", *OVERFLOW)
def moments_direct(eta: float, support: Array, H: Array) -> Pair:
    weights = np.exp(support * eta + H)
    mean = weights @ support / weights.sum()
    return mean, weights @ (support - mean) ** 2 / weights.sum()


@attempts.wrong("mean_and_variance", *ONE_SIDED)
def moments_one_sided(eta: float, support: Array, H: Array) -> Pair:
    weights = np.exp((support - support.max()) * eta + H)
    mean = weights @ support / weights.sum()
    return mean, weights @ (support - mean) ** 2 / weights.sum()


@attempts.wrong("mean_and_variance", *NO_H)
def moments_without_h(eta: float, support: Array, H: Array) -> Pair:
    return reference.mean_and_variance(eta, support, 0 * H)


@attempts.wrong(
    "mean_and_variance",
    "The second moment is returned as the variance",
    "A variance measures spread about the mean, and not about zero.",
)
def moments_raw(eta: float, support: Array, H: Array) -> Pair:
    mean, variance = reference.mean_and_variance(eta, support, H)
    return mean, variance + mean**2


@attempts.wrong(
    "mean_and_variance",
    "The standard deviation is returned as the variance",
    "No square root is needed.",
)
def moments_rooted(eta: float, support: Array, H: Array) -> Pair:
    mean, variance = reference.mean_and_variance(eta, support, H)
    return mean, np.sqrt(variance)


@attempts.wrong(
    "mean_and_variance",
    "Every value of y gets the same weight",
    "`support` lists the possible values. It is not a sample: each has its own probability.",
)
def moments_unweighted(eta: float, support: Array, H: Array) -> Pair:
    return support.mean(), support.var()


def weighted_moments(support: Array, weights: Array) -> Pair:
    mean = float(weights @ support)
    return mean, float(weights @ (support - mean) ** 2)


@attempts.wrong("mean_and_variance", *H_NEGATED)
def moments_h_negated(eta: float, support: Array, H: Array) -> Pair:
    return reference.mean_and_variance(eta, support, -H)


@attempts.wrong("mean_and_variance", *POSITIONS)
def moments_of_positions(eta: float, support: Array, H: Array) -> Pair:
    return reference.mean_and_variance(eta, np.arange(len(support)), H)


@attempts.wrong("mean_and_variance", "The two results are swapped", "Return the mean first.")
def moments_swapped(eta: float, support: Array, H: Array) -> Pair:
    mean, variance = reference.mean_and_variance(eta, support, H)
    return variance, mean


@attempts.wrong(
    "mean_and_variance",
    "The weights are not normalised",
    "Shifting the exponents does not make the probabilities add up to 1.",
)
def moments_unnormalised(eta: float, support: Array, H: Array) -> Pair:
    exponents = support * eta + H
    return weighted_moments(support, np.exp(exponents - exponents.max()))


@attempts.wrong(
    "mean_and_variance",
    "The variance gives every value of y the same weight",
    "The mean is right. The variance is an expectation under the same probabilities.",
)
def moments_spread_unweighted(eta: float, support: Array, H: Array) -> Pair:
    mean, _ = reference.mean_and_variance(eta, support, H)
    return mean, float(np.mean((support - mean) ** 2))


@attempts.wrong("mean_and_variance", *IN_PLACE, hidden_only=True)
def moments_in_place(eta: float, support: Array, H: Array) -> Pair:
    exponents = support * eta
    exponents += H
    return weighted_moments(support, special.softmax(exponents))


@attempts.wrong("mean_and_variance", *SHIFT_WITHOUT_H, hidden_only=True)
def moments_shift_without_h(eta: float, support: Array, H: Array) -> Pair:
    weights = np.exp(support * eta - np.max(support * eta) + H)
    return weighted_moments(support, weights / weights.sum())


@attempts.wrong("mean_and_variance", *TRUNCATED, hidden_only=True)
def moments_like_h(eta: float, support: Array, H: Array) -> Pair:
    return weighted_moments(support, special.softmax((support * eta + H).astype(H.dtype)))


@attempts.wrong("mean_and_variance", *TRUNCATED)
def moments_like_support(eta: float, support: Array, H: Array) -> Pair:
    return weighted_moments(support, special.softmax(support * eta + H).astype(support.dtype))


@attempts.right("mean_and_variance")
def moments_by_squares(eta: float, support: Array, H: Array) -> list[float]:
    A = reference.log_partition(eta, support, H)
    pairs = [(y, math.exp(y * eta - A + h)) for y, h in zip(support, H, strict=True)]
    mean = sum(y * chance for y, chance in pairs)
    return [mean, sum(y * y * chance for y, chance in pairs) - mean**2]


@attempts.right("mean_and_variance")
def moments_scipy(eta: float, support: Array, H: Array) -> Array:
    chances = special.softmax(support * eta + H)
    return np.array([chances @ support, chances @ support**2 - (chances @ support) ** 2])


attempts.wrong_value("log_likelihood_slope", "mu - y", *NEGATED)
attempts.wrong_value(
    "log_likelihood_slope", "y + mu", "A has lost its sign", "See how A enters the exponent."
)
attempts.wrong_value(
    "log_likelihood_slope",
    "y - v",
    "The two derivatives of A are confused",
    "Look again at which moment part (b) gives for which derivative.",
)
attempts.right_value("log_likelihood_slope", "-(mu - y)")
attempts.wrong_value("log_likelihood_curvature", "v", *NEGATED)
attempts.wrong_value(
    "log_likelihood_curvature",
    "y - v",
    "A constant survives differentiation",
    "The observation is fixed while eta varies.",
)
attempts.wrong_value(
    "log_likelihood_curvature",
    "-v**2",
    "v is taken for a standard deviation",
    "The symbol v stands for the variance itself.",
)
attempts.right_value("log_likelihood_curvature", "mu**2 - (v + mu**2)")


@attempts.wrong("glm_gradient", *NEGATED)
def gradient_negated(beta: Array, X: Array, y: Array, mean: Elementwise) -> Array:
    return -reference.glm_gradient(beta, X, y, mean)


@attempts.wrong("glm_gradient", *SUMMED)
def gradient_summed(beta: Array, X: Array, y: Array, mean: Elementwise) -> Array:
    return len(X) * reference.glm_gradient(beta, X, y, mean)


@attempts.wrong(
    "glm_gradient",
    "The natural parameter is used as the mean",
    "The two are different things. The argument `mean` turns one into the other.",
)
def gradient_linear(beta: Array, X: Array, y: Array, mean: Elementwise) -> Array:
    return X.T @ (y - X @ beta) / len(X)


@attempts.wrong("glm_gradient", *BY_COLUMNS)
def gradient_by_columns(beta: Array, X: Array, y: Array, mean: Elementwise) -> Array:
    return reference.glm_gradient(beta, X, y, mean) * len(X) / len(beta)


@attempts.wrong("glm_gradient", *SUMMED_LOSS)
def gradient_of_total_loss(beta: Array, X: Array, y: Array, mean: Elementwise) -> Array:
    return -len(X) * reference.glm_gradient(beta, X, y, mean)


@attempts.wrong("glm_gradient", *ONE_FAMILY)
def gradient_poisson(beta: Array, X: Array, y: Array, mean: Elementwise) -> Array:
    return reference.glm_gradient(beta, X, y, np.exp)


@attempts.wrong("glm_gradient", *ONE_FAMILY)
def gradient_logistic(beta: Array, X: Array, y: Array, mean: Elementwise) -> Array:
    return reference.glm_gradient(beta, X, y, special.expit)


@attempts.wrong("glm_gradient", *TRUNCATED, hidden_only=True)
def gradient_like_row(beta: Array, X: Array, y: Array, mean: Elementwise) -> Array:
    return reference.glm_gradient(beta, X, y, mean).astype(X.dtype)


@attempts.wrong("glm_gradient", *TRUNCATED, hidden_only=True)
def residuals_like_y(beta: Array, X: Array, y: Array, mean: Elementwise) -> Array:
    return X.T @ (y - mean(X @ beta)).astype(y.dtype) / len(X)


@attempts.wrong("glm_gradient", *TRUNCATED, hidden_only=True)
def gradient_of_whole_y(beta: Array, X: Array, y: Array, mean: Elementwise) -> Array:
    return reference.glm_gradient(beta, X, y.astype(int), mean)


@attempts.right("glm_gradient")
def gradient_in_two_parts(beta: Array, X: Array, y: Array, mean: Elementwise) -> Array:
    return (y @ X - np.einsum("n,nd->d", mean(X @ beta), X)) / len(X)


@attempts.right("glm_gradient")
def gradient_looped(beta: Array, X: Array, y: Array, mean: Elementwise) -> list[float]:
    return list(np.mean([(y[n] - mean(float(x @ beta))) * x for n, x in enumerate(X)], axis=0))


@attempts.wrong("glm_hessian", *NEGATED)
def hessian_negated(beta: Array, X: Array, variance: Elementwise) -> Array:
    return -reference.glm_hessian(beta, X, variance)


@attempts.wrong("glm_hessian", *SUMMED)
def hessian_summed(beta: Array, X: Array, variance: Elementwise) -> Array:
    return len(X) * reference.glm_hessian(beta, X, variance)


@attempts.wrong("glm_hessian", *SUMMED_LOSS)
def hessian_of_total_loss(beta: Array, X: Array, variance: Elementwise) -> Array:
    return -len(X) * reference.glm_hessian(beta, X, variance)


@attempts.wrong(
    "glm_hessian",
    "The curvature of each row is left out",
    "Your result does not depend on beta. Where does part (c) enter the chain rule?",
)
def hessian_unweighted(beta: Array, X: Array, variance: Elementwise) -> Array:
    return -X.T @ X / len(X)


@attempts.wrong(
    "glm_hessian",
    "The weights are applied twice",
    "Scaling both copies of X squares each row's weight.",
)
def hessian_squared(beta: Array, X: Array, variance: Elementwise) -> Array:
    scaled = X * variance(X @ beta)[:, None]
    return -scaled.T @ scaled / len(X)


@attempts.wrong(
    "glm_hessian",
    "All rows share one weight",
    "Each row has its own natural parameter, and so its own curvature.",
)
def hessian_pooled(beta: Array, X: Array, variance: Elementwise) -> Array:
    return -variance(X @ beta).mean() * X.T @ X / len(X)


@attempts.wrong("glm_hessian", *BY_COLUMNS)
def hessian_by_columns(beta: Array, X: Array, variance: Elementwise) -> Array:
    return reference.glm_hessian(beta, X, variance) * len(X) / len(beta)


@attempts.wrong("glm_hessian", *ONE_FAMILY)
def hessian_poisson(beta: Array, X: Array, variance: Elementwise) -> Array:
    return reference.glm_hessian(beta, X, np.exp)


@attempts.wrong(
    "glm_hessian",
    "The entries off the diagonal are left out",
    "The slope in one coefficient changes when another one moves.",
)
def hessian_uncoupled(beta: Array, X: Array, variance: Elementwise) -> Array:
    return np.diag(np.diag(reference.glm_hessian(beta, X, variance)))


@attempts.wrong("glm_hessian", *IN_PLACE, hidden_only=True)
def hessian_in_place(beta: Array, X: Array, variance: Elementwise) -> Array:
    scaled = X.T.copy()
    scaled *= variance(X @ beta)
    return -scaled @ X / len(X)


@attempts.right("glm_hessian")
def hessian_looped(beta: Array, X: Array, variance: Elementwise) -> Any:
    return sum(-variance(x @ beta) * np.outer(x, x) for x in X) / len(X)


@attempts.right("glm_hessian")
def hessian_diagonal(beta: Array, X: Array, variance: Elementwise) -> Any:
    return (X.T @ np.diag(-variance(X @ beta) / len(X)) @ X).tolist()


USUAL_PARAMETER = (
    "The usual parameter is taken for the natural one",
    "The natural parameter is whatever multiplies y in the log of the probability.",
)
A_NEGATED = ("The sign of A is reversed", "A is subtracted in the exponent.")
H_IS_ONE = (
    "H is confused with the factor exp(H)",
    "H sits inside the exponent. Put your A and H back in: do the probabilities add up to 1?",
)
STILL_P = "A must be a function of eta alone. Solve your last answer for p, and substitute."
SOFTPLUS, LOG_FACTORIAL = "sp.log(1 + sp.exp(eta))", "sp.log(sp.factorial(y))"
K = 'sp.Symbol("k")'

attempts.wrong_value("bernoulli_eta", "p", *USUAL_PARAMETER)
attempts.wrong_value(
    "bernoulli_eta",
    "sp.log(p)",
    "Only one of the terms in y is collected",
    "y appears in both exponents of the probability.",
)
attempts.wrong_value(
    "bernoulli_eta",
    "p / (1 - p)",
    "The factor is not moved into the exponent",
    "You found what is raised to the power y. The form asks for exp(y·eta).",
)
attempts.wrong_value(
    "bernoulli_eta",
    "sp.log((1 - p) / p)",
    "The sign is reversed",
    "A larger eta favours larger values of y. Should it rise or fall with p?",
)
attempts.right_value("bernoulli_eta", "sp.log(p) - sp.log(1 - p)")
attempts.right_value("bernoulli_eta", "2 * sp.atanh(2 * p - 1)")

attempts.wrong_value("bernoulli_family", (SOFTPLUS, "1"), *H_IS_ONE)
attempts.wrong_value("bernoulli_family", (f"-{SOFTPLUS}", "0"), *A_NEGATED)
attempts.wrong_value(
    "bernoulli_family",
    (f"-{SOFTPLUS}", "1"),
    "The sign of A is reversed, and H is confused with the factor exp(H)",
    "A is subtracted in the exponent, and H sits inside the exponent too.",
)
for h in ("0", "1"):
    attempts.wrong_value(
        "bernoulli_family", ("-sp.log(1 - p)", h), "A is left in terms of p", STILL_P
    )
    attempts.wrong_value(
        "bernoulli_family",
        ("sp.log(1 - p)", h),
        "A is left in terms of p, and its sign is reversed",
        f"{A_NEGATED[1]} {STILL_P}",
    )
attempts.wrong_value(
    "bernoulli_family",
    ("sp.log(1 + sp.exp(-eta))", "0"),
    "p and 1 − p are exchanged",
    "By part (b), the slope of A must be the mean of y. Differentiate yours and see.",
)
attempts.right_value("bernoulli_family", (f"{SOFTPLUS} + 1", "1"))
attempts.right_value("bernoulli_family", ("eta / 2 + sp.log(sp.cosh(eta / 2))", "-sp.log(2)"))
attempts.right_value(
    "bernoulli_family", ("sp.log(sp.Sum(sp.exp(y * eta), (y, 0, 1)))", f"-{LOG_FACTORIAL}")
)
attempts.right_value(
    "bernoulli_family", ("-sp.log(1 - 1 / (1 + sp.exp(-eta)))", "sp.log(sp.binomial(1, y))")
)

RANGE_OF_MEAN = (
    "This is the range of the mean, not of y",
    "The support holds the values that one observation can take.",
)
attempts.wrong_value("bernoulli_support", '"b"', *RANGE_OF_MEAN)
attempts.wrong_value(
    "bernoulli_support",
    '"a"',
    "These labels belong to another convention",
    "Put each value into the given formula: do the probabilities add up to 1?",
)
attempts.right_value("bernoulli_support", '"C"')

attempts.wrong_value("poisson_eta", "lam", *USUAL_PARAMETER)
attempts.wrong_value(
    "poisson_eta",
    "-sp.log(lam)",
    "The sign is reversed",
    "A larger eta favours larger values of y. Should it rise or fall with the rate?",
)
attempts.wrong_value(
    "poisson_eta",
    "sp.exp(lam)",
    "The relation is inverted",
    "Set exp(y·eta) equal to the factor that holds both y and the rate, and solve for eta.",
)
attempts.right_value("poisson_eta", "-sp.log(1 / lam)")

attempts.wrong_value(
    "poisson_family",
    ("sp.exp(eta)", LOG_FACTORIAL),
    "The sign of H is reversed",
    "Is the factorial in the numerator or the denominator?",
)
attempts.wrong_value("poisson_family", ("sp.exp(eta)", "1 / sp.factorial(y)"), *H_IS_ONE)
attempts.wrong_value("poisson_family", ("-sp.exp(eta)", f"-{LOG_FACTORIAL}"), *A_NEGATED)
attempts.wrong_value("poisson_family", ("eta", f"-{LOG_FACTORIAL}"), *USUAL_PARAMETER)
attempts.wrong_value(
    "poisson_family",
    ("sp.exp(eta)", "0"),
    "H is left out",
    "One factor of the probability depends on y alone, and it must go somewhere.",
)
attempts.right_value("poisson_family", ("sp.exp(eta)", "-sp.loggamma(y + 1)"))
attempts.right_value("poisson_family", ("sp.E**eta - 1", "sp.log(1 / sp.gamma(y + 1)) - 1"))
attempts.right_value("poisson_family", ("sp.exp(eta)", f"-sp.Sum(sp.log({K}), ({K}, 1, y))"))
attempts.right_value(
    "poisson_family",
    ("sp.log(sp.Sum(sp.exp(y * eta) / sp.factorial(y), (y, 0, sp.oo)))", f"-{LOG_FACTORIAL}"),
)

attempts.wrong_value("poisson_support", '"d"', *RANGE_OF_MEAN)
attempts.wrong_value(
    "poisson_support",
    '"a"',
    "One value is missing",
    "A period may pass with no event at all.",
)
attempts.wrong_value(
    "poisson_support",
    '"c"',
    "The support is taken to depend on the rate",
    "A count can exceed its mean, and a family has one support for all its members.",
)
attempts.right_value("poisson_support", '"(b)"')


@attempts.wrong(
    "fit_poisson",
    "This is least squares on the counts",
    "In a GLM it is the natural parameter that is linear in x, and the fit maximises likelihood.",
)
def fit_least_squares(X: Array, y: Array) -> Array:
    return np.linalg.lstsq(X, y)[0]


@attempts.wrong("fit_poisson", *TRANSFORMED)
def fit_transformed(X: Array, y: Array) -> Array:
    return np.linalg.lstsq(X, np.log1p(y))[0]


@attempts.wrong(
    "fit_poisson",
    "The squared error of the mean is minimised",
    "That treats all rows as equally noisy. Maximise the mean log likelihood.",
)
def fit_squared_error(X: Array, y: Array) -> Array:
    return optimize.least_squares(lambda beta: np.exp(X @ beta) - y, np.zeros(X.shape[1])).x


@attempts.wrong(
    "fit_poisson",
    "Only one Newton step is taken",
    "The objective is not a parabola, so repeat the step until beta stops changing.",
)
def fit_one_step(X: Array, y: Array) -> Array:
    return np.linalg.lstsq(X, y - 1)[0]


@attempts.wrong(
    "fit_poisson",
    "The coefficients are transformed before they are returned",
    "Return beta itself, on the scale of the natural parameter.",
)
def fit_rate_ratios(X: Array, y: Array) -> Array:
    return np.exp(reference.fit_poisson(X, y))


@attempts.wrong("fit_poisson", *TRANSFORMED)
def fit_padded_logarithms(X: Array, y: Array) -> Array:
    return np.linalg.lstsq(X, np.log(y + 1e-4))[0]


@attempts.wrong(
    "fit_poisson", "These are the fitted rates of the rows", "Return the coefficients themselves."
)
def fit_rates(X: Array, y: Array) -> Array:
    return np.exp(X @ reference.fit_poisson(X, y))


@attempts.wrong("fit_poisson", "The result is a column", "It needs shape (D,), and not (D, 1).")
def fit_column(X: Array, y: Array) -> Array:
    return reference.fit_poisson(X, y)[:, None]


def ascend(X: Array, y: Array, step_size: float, n_steps: int) -> Array:
    beta = np.zeros(X.shape[1])
    for _ in range(n_steps):
        beta += step_size * reference.glm_gradient(beta, X, y, np.exp)
    return beta


def newton(X: Array, y: Array, n_steps: int, mask: Any = 1) -> Array:
    beta = np.zeros(X.shape[1])
    for _ in range(n_steps):
        hessian = mask * reference.glm_hessian(beta, X, np.exp)
        beta -= np.linalg.inv(hessian) @ reference.glm_gradient(beta, X, y, np.exp)
    return beta


@attempts.wrong("fit_poisson", *NEARLY)
def fit_stopped_early(X: Array, y: Array) -> Array:
    return ascend(X, y, 0.01, 200)


@attempts.wrong("fit_poisson", *RUNAWAY)
def fit_downhill(X: Array, y: Array) -> Array:
    return ascend(X, y, -0.1, 300)


@attempts.wrong("fit_poisson", *LARGE_COUNTS, hidden_only=True)
def fit_ten_newton_steps(X: Array, y: Array) -> Array:
    return newton(X, y, 10)


@attempts.wrong("fit_poisson", *LARGE_COUNTS, hidden_only=True)
def fit_long_steps(X: Array, y: Array) -> Array:
    return ascend(X, y, 0.2, 300)


@attempts.wrong("fit_poisson", *COUPLED, hidden_only=True)
def fit_diagonal_newton(X: Array, y: Array) -> Array:
    return newton(X, y, 100, mask=np.eye(X.shape[1]))


@attempts.wrong("fit_poisson", *TRUNCATED, hidden_only=True)
def fit_like_row(X: Array, y: Array) -> Array:
    return reference.fit_poisson(X, y).astype(X.dtype)


def poisson_loss(beta: Array, X: Array, y: Array) -> float:
    return np.mean(np.exp(X @ beta) - y * (X @ beta))


@attempts.right("fit_poisson")
def fit_bfgs(X: Array, y: Array) -> Array:
    return optimize.minimize(poisson_loss, np.zeros(X.shape[1]), (X, y)).x


@attempts.right("fit_poisson")
def fit_lbfgs(X: Array, y: Array) -> Array:
    return optimize.minimize(poisson_loss, np.zeros(X.shape[1]), (X, y), method="L-BFGS-B").x


@attempts.right("fit_poisson")
def fit_lbfgs_total(X: Array, y: Array) -> Array:
    def loss(beta: Array) -> float:
        return len(y) * poisson_loss(beta, X, y) + special.gammaln(y + 1).sum()

    return optimize.minimize(loss, np.zeros(X.shape[1]), method="L-BFGS-B").x


@attempts.right("fit_poisson")
def fit_newton(X: Array, y: Array) -> list[float]:
    return newton(X, y, 20).tolist()


@attempts.right("fit_poisson")
def fit_irls(X: Array, y: Array) -> Array:
    eta = np.log(y + 0.5)
    for _ in range(10):
        root = np.exp(eta / 2)
        beta = np.linalg.lstsq(X * root[:, None], root * (eta - 1) + y / root)[0]
        eta = X @ beta
    return beta


@attempts.right("fit_poisson")
def fit_ascent(X: Array, y: Array) -> Array:
    return ascend(X, y, 0.01, 1000)


@attempts.right("fit_poisson")
def fit_ascent_as_hinted(X: Array, y: Array) -> Array:
    return ascend(X, y, 0.1, 200)


@attempts.right("fit_poisson")
def fit_backtracking(X: Array, y: Array) -> Array:
    beta = np.zeros(X.shape[1])
    while np.linalg.norm(step := reference.glm_gradient(beta, X, y, np.exp)) >= 1e-4:
        while poisson_loss(beta + step, X, y) > poisson_loss(beta + step / 2, X, y):
            step = step / 2
        beta = beta + step
    return beta


@attempts.right("fit_poisson")
def fit_by_coordinates(X: Array, y: Array) -> Array:
    beta = np.zeros(X.shape[1])
    for j in list(range(len(beta))) * 60:
        rates = np.exp(X @ beta)
        beta[j] += X[:, j] @ (y - rates) / (X[:, j] ** 2 @ rates)
    return beta


attempts.right_value(
    "partition_derivatives_steps",
    (
        "diff(exp(-A) * Sum(ys[i] * exp(ys[i] * eta + H[i]), i), eta)",
        "Sum(ys[i] * diff(prob[i], eta), i)",
        "Sum(ys[i] ** 2 * prob[i], i) - Sum(ys[i] * prob[i], i) ** 2",
        "Sum(prob[i] * (ys[i] - Sum(ys[j] * prob[j], j)) ** 2, i)",
    ),
)
attempts.wrong_value(
    "partition_derivatives_steps",
    ("diff(Sum(ys[i] * prob[i], i), eta)", "Sum(ys[i] ** 2 * prob[i], i)"),
    "The normaliser is treated as a constant",
    "A depends on eta too, so the chain rule gives one more term.",
)
