"""Known wrong answers for exponential families, and right ones that look different."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import optimize, special

from autograder.authoring import Attempts
from course_utils.arrays import Array

from . import reference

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


@attempts.right("log_partition")
def partition_scipy(eta: float, support: Array, H: Array) -> float:
    return special.logsumexp(support * eta + H)


@attempts.right("log_partition")
def partition_pairwise(eta: float, support: Array, H: Array) -> float:
    total = -math.inf
    for value, h in zip(support, H, strict=True):
        total = np.logaddexp(total, value * eta + h)
    return total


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


@attempts.wrong(
    "glm_gradient",
    "The average divides by the number of columns",
    "X has one row for each observation, so N is `X.shape[0]`.",
)
def gradient_by_columns(beta: Array, X: Array, y: Array, mean: Elementwise) -> Array:
    return reference.glm_gradient(beta, X, y, mean) * len(X) / len(beta)


@attempts.right("glm_gradient")
def gradient_looped(beta: Array, X: Array, y: Array, mean: Elementwise) -> list[float]:
    return list(np.mean([(y[n] - mean(float(x @ beta))) * x for n, x in enumerate(X)], axis=0))


@attempts.wrong("glm_hessian", *NEGATED)
def hessian_negated(beta: Array, X: Array, variance: Elementwise) -> Array:
    return -reference.glm_hessian(beta, X, variance)


@attempts.wrong("glm_hessian", *SUMMED)
def hessian_summed(beta: Array, X: Array, variance: Elementwise) -> Array:
    return len(X) * reference.glm_hessian(beta, X, variance)


@attempts.wrong(
    "glm_hessian",
    "This is the Hessian of the summed negative log likelihood",
    "Check both the sign and the scale against the objective that the question defines.",
)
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


@attempts.wrong(
    "fit_poisson",
    "This is least squares on transformed counts",
    "Leave y as it is, and maximise the mean log likelihood.",
)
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
    beta = np.zeros(X.shape[1])
    for _ in range(20):
        hessian = reference.glm_hessian(beta, X, np.exp)
        beta -= np.linalg.inv(hessian) @ reference.glm_gradient(beta, X, y, np.exp)
    return beta.tolist()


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
    beta = np.zeros(X.shape[1])
    for _ in range(1000):
        beta += 0.01 * reference.glm_gradient(beta, X, y, np.exp)
    return beta
