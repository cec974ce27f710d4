"""Known wrong answers for linear discriminant analysis, and right ones that look different."""

import math
from typing import Any

import numpy as np
from scipy import linalg, special, stats

from autograder.authoring import Attempts
from course_utils.arrays import Array

from . import reference
from .checks import EXTREMES, FLOORED, RIDGE, Fit

attempts = Attempts()

Boundary = tuple[Array, float]

OVERFLOW = (
    "An exponential overflows",
    "e to the power 1000 is too large for a float. Stay with logarithms for as long as you can, "
    "or treat large positive and large negative values separately.",
)
NOT_INVERTED = (
    "Sigma is used in place of its inverse",
    "A direction in which the data vary a lot should count for less, not for more.",
)
ELEMENTWISE = (
    "Sigma is inverted entry by entry",
    "`1 / Sigma` and `Sigma ** -1` are not the matrix inverse. See `np.linalg.solve`.",
)
DIAGONAL = (
    "The correlations are ignored",
    "The entries of Sigma off its diagonal matter too.",
)
TOTAL = (
    "This is the covariance of all the rows together",
    "That counts the gap between the classes as spread. Which mean should a row be measured from?",
)
PLAIN_AVERAGE = (
    "The two classes' covariances get equal weight",
    "Every row should count equally, so a larger class has more say.",
)
TRUNCATED = (
    "Fractions are cut down to whole numbers",
    "An array made like an integer input, as by `np.zeros_like`, can hold only integers.",
)
IN_PLACE = (
    "An array of integers is updated in place",
    "`+=`, `-=` and `*=` cannot put fractions into it. Make a new array instead.",
)
ADDED = (
    "The two classes' covariances are added",
    "Sigma describes the spread of one class, so it should lie between the two.",
)
ONE_CLASS = (
    "Sigma is the covariance of one class alone",
    "The rows of both classes carry information about it.",
)
MIXED_DIVISORS = (
    "The weights do not match the divisors of the class covariances",
    "`np.cov` divides by one less than the number of rows, unless you pass `bias=True`. "
    "Undo exactly that divisor before you combine the classes.",
)


attempts.wrong_value(
    "posterior_odds",
    "ratio",
    "The priors are taken to be equal",
    "In this question they need not be.",
)
attempts.wrong_value(
    "posterior_odds",
    "ratio * prior1",
    "The prior of class 0 is missing",
    "Bayes' rule weights each of the two likelihoods by its own prior.",
)
attempts.wrong_value(
    "posterior_odds",
    "ratio * (1 - prior1) / prior1",
    "The two priors are swapped",
    "`prior1` is P(y = 1), so raising it must raise the odds.",
)
attempts.wrong_value(
    "posterior_odds",
    "ratio * prior1 / (ratio * prior1 + 1 - prior1)",
    "This is the posterior of class 1",
    "The odds divide it by the posterior of class 0.",
)
attempts.right_value("posterior_odds", "ratio / (1 / prior1 - 1)")


@attempts.wrong(
    "posterior_from_log_ratio",
    "The prior is ignored",
    "A log ratio of 0 says that x is no evidence either way. What should you believe then?",
)
def posterior_no_prior(log_ratio: Array, prior1: float) -> Array:
    return reference.posterior_from_log_ratio(log_ratio, 0.5)


@attempts.wrong(
    "posterior_from_log_ratio",
    "The two priors are swapped",
    "`prior1` is P(y = 1), so raising it must raise your result.",
)
def posterior_priors_swapped(log_ratio: Array, prior1: float) -> Array:
    return reference.posterior_from_log_ratio(log_ratio, 1 - prior1)


@attempts.wrong(
    "posterior_from_log_ratio",
    "The log ratio has the wrong sign",
    "A large positive log ratio is evidence for class 1.",
)
def posterior_mirrored(log_ratio: Array, prior1: float) -> Array:
    return reference.posterior_from_log_ratio(-log_ratio, prior1)


@attempts.wrong(
    "posterior_from_log_ratio",
    "This is P(y = 0 | x)",
    "The result should rise towards 1 as the evidence for class 1 grows.",
)
def posterior_of_zero(log_ratio: Array, prior1: float) -> Array:
    return 1 - reference.posterior_from_log_ratio(log_ratio, prior1)


@attempts.wrong(
    "posterior_from_log_ratio",
    "The prior of class 0 is missing",
    "Bayes' rule weights each of the two likelihoods by its own prior.",
)
def posterior_one_prior(log_ratio: Array, prior1: float) -> Array:
    return special.expit(log_ratio + np.log(prior1))


@attempts.wrong(
    "posterior_from_log_ratio",
    "The prior odds are added to a logarithm",
    "Put both quantities on the same scale before you combine them.",
)
def posterior_unlogged(log_ratio: Array, prior1: float) -> Array:
    return special.expit(log_ratio + prior1 / (1 - prior1))


@attempts.wrong(
    "posterior_from_log_ratio",
    "These are the log odds",
    "One step remains: turn them into a probability, between 0 and 1.",
)
def posterior_log_odds(log_ratio: Array, prior1: float) -> Array:
    return log_ratio + special.logit(prior1)


@attempts.wrong("posterior_from_log_ratio", *OVERFLOW)
def posterior_inf_over_inf(log_ratio: Array, prior1: float) -> Array:
    weighted = prior1 * np.exp(log_ratio)
    return weighted / (weighted + 1 - prior1)


@attempts.wrong("posterior_from_log_ratio", *OVERFLOW)
def posterior_math_exp(log_ratio: Array, prior1: float) -> list[float]:
    return [prior1 / (prior1 + (1 - prior1) * math.exp(-r)) for r in log_ratio]


@attempts.wrong(
    "posterior_from_log_ratio", "These are the posterior odds", "Turn them into a probability."
)
def posterior_left_as_odds(log_ratio: Array, prior1: float) -> Array:
    return np.exp(log_ratio) * prior1 / (1 - prior1)


@attempts.wrong(
    "posterior_from_log_ratio",
    "This is the likelier class",
    "Return the probability of class 1, and not a prediction.",
)
def posterior_label(log_ratio: Array, prior1: float) -> Array:
    return log_ratio + special.logit(prior1) > 0


@attempts.wrong(
    "posterior_from_log_ratio",
    "The posterior for equal priors is multiplied by the prior",
    "Overwhelming evidence must bring the result near 1, whatever the prior.",
)
def posterior_times_prior(log_ratio: Array, prior1: float) -> Array:
    return prior1 * special.expit(log_ratio)


@attempts.wrong("posterior_from_log_ratio", *EXTREMES)
def posterior_nan_made_zero(log_ratio: Array, prior1: float) -> Array:
    return np.nan_to_num(posterior_inf_over_inf(log_ratio, prior1))


@attempts.right("posterior_from_log_ratio")
def posterior_prior_clipped(log_ratio: Array, prior1: float) -> Array:
    return reference.posterior_from_log_ratio(log_ratio, np.clip(prior1, 1e-12, 1 - 1e-12))


@attempts.wrong("posterior_from_log_ratio", *TRUNCATED, hidden_only=True)
def posterior_like_input(log_ratio: Array, prior1: float) -> Array:
    return reference.posterior_from_log_ratio(log_ratio, prior1).astype(log_ratio.dtype)


@attempts.wrong("posterior_from_log_ratio", *IN_PLACE, hidden_only=True)
def posterior_in_place(log_ratio: Array, prior1: float) -> Array:
    log_ratio += special.logit(prior1)
    return special.expit(log_ratio)


@attempts.right("posterior_from_log_ratio")
def posterior_short_of_overflow(log_ratio: Array, prior1: float) -> Array:
    return posterior_inf_over_inf(np.clip(log_ratio, -700, 700), prior1)


@attempts.right("posterior_from_log_ratio")
def posterior_by_tanh(log_ratio: Array, prior1: float) -> Array:
    return (1 + np.tanh((log_ratio - np.log(1 / prior1 - 1)) / 2)) / 2


@attempts.right("posterior_from_log_ratio")
def posterior_library(log_ratio: Array, prior1: float) -> Array:
    return special.expit(log_ratio + special.logit(prior1))


@attempts.right("posterior_from_log_ratio")
def posterior_with_a_warning(log_ratio: Array, prior1: float) -> Array:
    return prior1 / (prior1 + (1 - prior1) * np.exp(-log_ratio))


@attempts.right("posterior_from_log_ratio")
def posterior_by_complement(log_ratio: Array, prior1: float) -> Array:
    return 1 - 1 / (1 + np.exp(log_ratio) * prior1 / (1 - prior1))


@attempts.right("posterior_from_log_ratio")
def posterior_clipped(log_ratio: Array, prior1: float) -> list[float]:
    odds = [math.exp(min(max(r, -30), 30)) * prior1 / (1 - prior1) for r in log_ratio]
    return [o / (1 + o) for o in odds]


def peak(mu: Array, Sigma: Array) -> float:
    """The log density at the mean."""
    return reference.gaussian_log_density(mu[None], mu, Sigma)[0]


def with_precision(X: Array, mu: Array, Sigma: Array, precision: Array) -> Array:
    return peak(mu, Sigma) - np.sum((X - mu) @ precision * (X - mu), axis=1) / 2


@attempts.wrong("gaussian_log_density", *NOT_INVERTED)
def density_not_inverted(X: Array, mu: Array, Sigma: Array) -> Array:
    return with_precision(X, mu, Sigma, Sigma)


@attempts.wrong("gaussian_log_density", *ELEMENTWISE)
def density_elementwise(X: Array, mu: Array, Sigma: Array) -> Array:
    return with_precision(X, mu, Sigma, 1 / Sigma)


@attempts.wrong("gaussian_log_density", *DIAGONAL)
def density_diagonal(X: Array, mu: Array, Sigma: Array) -> Array:
    return stats.norm.logpdf(X, mu, np.sqrt(np.diag(Sigma))).sum(axis=1)


@attempts.wrong(
    "gaussian_log_density",
    "The ½ in the exponent is lost",
    "Your values are right at the mean, but fall away from it twice too fast.",
)
def density_no_half(X: Array, mu: Array, Sigma: Array) -> Array:
    return with_precision(X, mu, Sigma, 2 * np.linalg.inv(Sigma))


@attempts.wrong(
    "gaussian_log_density",
    "The normalising constant is left out",
    "Everything in front of the exponential belongs in the log density too.",
)
def density_no_constant(X: Array, mu: Array, Sigma: Array) -> Array:
    return reference.gaussian_log_density(X, mu, Sigma) - peak(mu, Sigma)


@attempts.wrong(
    "gaussian_log_density",
    "The determinant is left out",
    "A wider Gaussian must be lower at its mean, so the constant depends on Sigma.",
)
def density_no_determinant(X: Array, mu: Array, Sigma: Array) -> Array:
    return reference.gaussian_log_density(X, mu, Sigma) + np.log(np.linalg.det(Sigma)) / 2


@attempts.wrong(
    "gaussian_log_density",
    "The determinant's square root is lost",
    "Look at the power of the determinant in the density, and at what a logarithm does to it.",
)
def density_no_root(X: Array, mu: Array, Sigma: Array) -> Array:
    return reference.gaussian_log_density(X, mu, Sigma) - np.log(np.linalg.det(Sigma)) / 2


@attempts.wrong(
    "gaussian_log_density",
    "The factor with 2π is left out",
    "It cancels from a ratio of densities, but this question asks for the whole log density.",
)
def density_no_pi(X: Array, mu: Array, Sigma: Array) -> Array:
    return reference.gaussian_log_density(X, mu, Sigma) + len(mu) * np.log(2 * np.pi) / 2


@attempts.wrong(
    "gaussian_log_density",
    "The constant is the one for a single feature",
    "The power of 2π depends on the number of features.",
)
def density_one_pi(X: Array, mu: Array, Sigma: Array) -> Array:
    return reference.gaussian_log_density(X, mu, Sigma) + (len(mu) - 1) * np.log(2 * np.pi) / 2


@attempts.wrong(
    "gaussian_log_density",
    "The number of rows is used as the dimension",
    "D is the number of features: the number of columns of X.",
)
def density_rows_for_columns(X: Array, mu: Array, Sigma: Array) -> Array:
    return reference.gaussian_log_density(X, mu, Sigma) + (len(mu) - len(X)) * np.log(2 * np.pi) / 2


@attempts.wrong(
    "gaussian_log_density",
    "Every row is paired with every other row",
    "Your matrix product has shape (N, N), but each row should be paired only with itself.",
)
def density_all_pairs(X: Array, mu: Array, Sigma: Array) -> Array:
    return peak(mu, Sigma) - (X - mu) @ np.linalg.inv(Sigma) @ (X - mu).T / 2


@attempts.wrong("gaussian_log_density", "This is the density", "Return its natural logarithm.")
def density_unlogged(X: Array, mu: Array, Sigma: Array) -> Array:
    return np.exp(reference.gaussian_log_density(X, mu, Sigma))


@attempts.wrong(
    "gaussian_log_density",
    "The density underflows before its logarithm is taken",
    "Far from the mean it rounds to 0. Take the logarithm on paper, so that no `exp` remains.",
)
def density_underflows(X: Array, mu: Array, Sigma: Array) -> Array:
    return np.log(stats.multivariate_normal(mu, Sigma).pdf(X))


@attempts.wrong("gaussian_log_density", *FLOORED)
def density_padded(X: Array, mu: Array, Sigma: Array) -> Array:
    return np.log(density_unlogged(X, mu, Sigma) + 1e-300)


@attempts.wrong(
    "gaussian_log_density", "The sign is reversed", "Return the log density, not its negative."
)
def density_negated(X: Array, mu: Array, Sigma: Array) -> Array:
    return -reference.gaussian_log_density(X, mu, Sigma)


@attempts.wrong(
    "gaussian_log_density",
    "The rows' log densities are added up",
    "That is the log likelihood of the whole sample. Return one value for each row.",
)
def density_summed(X: Array, mu: Array, Sigma: Array) -> float:
    return reference.gaussian_log_density(X, mu, Sigma).sum()


@attempts.wrong(
    "gaussian_log_density",
    "The determinant's term has the wrong sign",
    "A wider Gaussian must be lower at its mean.",
)
def density_determinant_negated(X: Array, mu: Array, Sigma: Array) -> Array:
    return reference.gaussian_log_density(X, mu, Sigma) + np.log(np.linalg.det(Sigma))


@attempts.wrong(
    "gaussian_log_density",
    "The determinant enters without its logarithm",
    "The logarithm applies to every factor of the density.",
)
def density_determinant_unlogged(X: Array, mu: Array, Sigma: Array) -> Array:
    return density_no_determinant(X, mu, Sigma) - np.linalg.det(Sigma) / 2


@attempts.wrong(
    "gaussian_log_density",
    "The exponent has the wrong sign",
    "Your values are right at the mean, but rise away from it.",
)
def density_rising(X: Array, mu: Array, Sigma: Array) -> Array:
    return with_precision(X, mu, Sigma, -np.linalg.inv(Sigma))


@attempts.wrong(
    "gaussian_log_density",
    "The Mahalanobis distance is not squared",
    "The exponent holds the quadratic form itself, with no square root.",
)
def density_rooted(X: Array, mu: Array, Sigma: Array) -> Array:
    squares = np.sum((X - mu) @ np.linalg.inv(Sigma) * (X - mu), axis=1)
    return peak(mu, Sigma) - np.sqrt(squares) / 2


@attempts.wrong(
    "gaussian_log_density",
    "The distances of all the rows are added up",
    "Each row has its own. Check the `axis` of your sum.",
)
def density_one_distance(X: Array, mu: Array, Sigma: Array) -> float:
    return peak(mu, Sigma) - np.sum((X - mu) @ np.linalg.inv(Sigma) * (X - mu)) / 2


@attempts.wrong("gaussian_log_density", "mu is not used", "Distances are measured from the mean.")
def density_uncentred(X: Array, mu: Array, Sigma: Array) -> Array:
    return reference.gaussian_log_density(X, 0 * mu, Sigma)


@attempts.wrong("gaussian_log_density", *RIDGE, hidden_only=True)
def density_ridge(X: Array, mu: Array, Sigma: Array) -> Array:
    return reference.gaussian_log_density(X, mu, Sigma + 1e-6 * np.eye(len(mu)))


@attempts.right("gaussian_log_density")
def density_faint_ridge(X: Array, mu: Array, Sigma: Array) -> Array:
    return reference.gaussian_log_density(X, mu, Sigma + 1e-9 * np.eye(len(mu)))


@attempts.right("gaussian_log_density")
def density_determinant_padded(X: Array, mu: Array, Sigma: Array) -> Array:
    return density_no_determinant(X, mu, Sigma) - np.log(np.linalg.det(Sigma) + 1e-12) / 2


@attempts.wrong("gaussian_log_density", *TRUNCATED, hidden_only=True)
def density_like_column(X: Array, mu: Array, Sigma: Array) -> Array:
    return reference.gaussian_log_density(X, mu, Sigma).astype(X.dtype)


@attempts.wrong("gaussian_log_density", *IN_PLACE, hidden_only=True)
def density_in_place(X: Array, mu: Array, Sigma: Array) -> Array:
    X -= mu
    return reference.gaussian_log_density(X, 0 * mu, Sigma)


@attempts.right("gaussian_log_density")
def density_expanded(X: Array, mu: Array, Sigma: Array) -> Array:
    precision = np.linalg.pinv(Sigma)
    squares = np.diag(X @ precision @ X.T) - 2 * X @ precision @ mu + mu @ precision @ mu
    return -(np.log(2 * np.pi * np.linalg.eigvalsh(Sigma)).sum() + squares) / 2


@attempts.right("gaussian_log_density")
def density_library(X: Array, mu: Array, Sigma: Array) -> Array:
    return stats.multivariate_normal(mu, Sigma).logpdf(X)


@attempts.right("gaussian_log_density")
def density_looped(X: Array, mu: Array, Sigma: Array) -> list[float]:
    constant = math.log(np.linalg.det(2 * math.pi * Sigma))
    return [-0.5 * (constant + (x - mu) @ np.linalg.inv(Sigma) @ (x - mu)) for x in X]


@attempts.right("gaussian_log_density")
def density_whitened(X: Array, mu: Array, Sigma: Array) -> Array:
    root = np.linalg.cholesky(Sigma)
    z = linalg.solve_triangular(root, (X - mu).T, lower=True)
    return stats.norm.logpdf(z).sum(axis=0) - np.log(np.diag(root)).sum()


@attempts.wrong("lda_boundary", *NOT_INVERTED)
def boundary_not_inverted(mu0: Array, mu1: Array, Sigma: Array) -> Boundary:
    return reference.lda_boundary(mu0, mu1, np.linalg.inv(Sigma))


@attempts.wrong("lda_boundary", *ELEMENTWISE)
def boundary_elementwise(mu0: Array, mu1: Array, Sigma: Array) -> Boundary:
    beta = Sigma**-1 @ (mu1 - mu0)
    return beta, (mu1 + mu0) @ beta / 2


@attempts.wrong("lda_boundary", *DIAGONAL)
def boundary_diagonal(mu0: Array, mu1: Array, Sigma: Array) -> Boundary:
    return reference.lda_boundary(mu0, mu1, np.diag(np.diag(Sigma)))


@attempts.wrong(
    "lda_boundary",
    "Sigma is not used",
    "The same gap between the means is stronger evidence when the classes are narrow.",
)
def boundary_no_covariance(mu0: Array, mu1: Array, Sigma: Array) -> Boundary:
    return reference.lda_boundary(mu0, mu1, np.eye(len(mu0)))


@attempts.wrong(
    "lda_boundary",
    "The two classes are swapped",
    "Class 1 is in the numerator of the ratio, so `x @ beta - c` must be positive at x = mu1.",
)
def boundary_swapped(mu0: Array, mu1: Array, Sigma: Array) -> Boundary:
    return reference.lda_boundary(mu1, mu0, Sigma)


@attempts.wrong(
    "lda_boundary",
    "beta has the wrong sign",
    "Walking from mu0 towards mu1 must raise the log ratio.",
)
def boundary_beta_negated(mu0: Array, mu1: Array, Sigma: Array) -> Boundary:
    beta, c = reference.lda_boundary(mu0, mu1, Sigma)
    return -beta, c


@attempts.wrong(
    "lda_boundary",
    "c has the wrong sign",
    "c is a threshold and not an intercept: it is subtracted from `x @ beta`.",
)
def boundary_c_negated(mu0: Array, mu1: Array, Sigma: Array) -> Boundary:
    beta, c = reference.lda_boundary(mu0, mu1, Sigma)
    return beta, -c


@attempts.wrong(
    "lda_boundary",
    "A factor is lost from c",
    "beta is right. Follow the factor in the Gaussian's exponent through every term.",
)
def boundary_c_doubled(mu0: Array, mu1: Array, Sigma: Array) -> Boundary:
    beta, c = reference.lda_boundary(mu0, mu1, Sigma)
    return beta, 2 * c


@attempts.wrong(
    "lda_boundary",
    "beta and c are both twice too large",
    "The boundary is right, but `x @ beta - c` must equal the log ratio, not a multiple of it.",
)
def boundary_doubled(mu0: Array, mu1: Array, Sigma: Array) -> Boundary:
    return reference.lda_boundary(mu0, mu1, Sigma / 2)


@attempts.wrong(
    "lda_boundary",
    "One of the two cross terms is lost",
    "c is right. Expanding each quadratic form gives two terms that are linear in x.",
)
def boundary_beta_halved(mu0: Array, mu1: Array, Sigma: Array) -> Boundary:
    beta, c = reference.lda_boundary(mu0, mu1, Sigma)
    return beta / 2, c


@attempts.wrong(
    "lda_boundary",
    "A difference of squares is taken for the square of a difference",
    "beta is right. Check c with one feature, remembering that a² − b² is not (a − b)².",
)
def boundary_squared_gap(mu0: Array, mu1: Array, Sigma: Array) -> Boundary:
    return reference.lda_boundary(0 * mu0, mu1 - mu0, Sigma)


@attempts.wrong(
    "lda_boundary",
    "beta and c are both half as large as they should be",
    "The boundary is right, but `x @ beta - c` must equal the log ratio, not a multiple of it.",
)
def boundary_halved(mu0: Array, mu1: Array, Sigma: Array) -> Boundary:
    return reference.lda_boundary(mu0, mu1, 2 * Sigma)


@attempts.wrong(
    "lda_boundary",
    "beta is scaled to length 1",
    "That keeps its direction, but `x @ beta - c` must equal the log ratio itself.",
)
def boundary_normalised(mu0: Array, mu1: Array, Sigma: Array) -> Boundary:
    beta, c = reference.lda_boundary(mu0, mu1, Sigma)
    return beta / np.linalg.norm(beta), c / np.linalg.norm(beta)


@attempts.wrong(
    "lda_boundary",
    "c is always 0",
    "beta is right. Even with equal priors, the boundary need not pass through the origin.",
)
def boundary_through_origin(mu0: Array, mu1: Array, Sigma: Array) -> Boundary:
    return reference.lda_boundary(mu0, mu1, Sigma)[0], 0


@attempts.wrong(
    "lda_boundary",
    "Sigma is left out of c",
    "beta is right. The constant terms come from the same quadratic forms as the linear ones.",
)
def boundary_plain_c(mu0: Array, mu1: Array, Sigma: Array) -> Boundary:
    return reference.lda_boundary(mu0, mu1, Sigma)[0], (mu1 @ mu1 - mu0 @ mu0) / 2


@attempts.wrong("lda_boundary", *RIDGE)
def boundary_ridge(mu0: Array, mu1: Array, Sigma: Array) -> Boundary:
    return reference.lda_boundary(mu0, mu1, Sigma + 1e-6 * np.eye(len(mu0)))


@attempts.wrong("lda_boundary", *RIDGE)
def boundary_strong_ridge(mu0: Array, mu1: Array, Sigma: Array) -> Boundary:
    return reference.lda_boundary(mu0, mu1, Sigma + 1e-4 * np.eye(len(mu0)))


@attempts.right("lda_boundary")
def boundary_faint_ridge(mu0: Array, mu1: Array, Sigma: Array) -> Boundary:
    return reference.lda_boundary(mu0, mu1, Sigma + 1e-9 * np.eye(len(mu0)))


@attempts.wrong("lda_boundary", *TRUNCATED, hidden_only=True)
def boundary_like_mean(mu0: Array, mu1: Array, Sigma: Array) -> Boundary:
    beta = reference.lda_boundary(mu0, mu1, Sigma)[0].astype(mu0.dtype)
    return beta, (mu1 + mu0) @ beta / 2


@attempts.right("lda_boundary")
def boundary_factored(mu0: Array, mu1: Array, Sigma: Array) -> Boundary:
    beta = linalg.cho_solve(linalg.cho_factor(Sigma), mu1 - mu0)
    return beta, np.mean([mu0, mu1], axis=0) @ beta


@attempts.right("lda_boundary")
def boundary_expanded(mu0: Array, mu1: Array, Sigma: Array) -> list[Any]:
    precision = np.linalg.inv(Sigma)
    c = 0.5 * (mu1 @ precision @ mu1 - mu0 @ precision @ mu0)
    return [list(precision @ mu1 - precision @ mu0), c]


@attempts.right("lda_boundary")
def boundary_probed(mu0: Array, mu1: Array, Sigma: Array) -> Boundary:
    points = np.vstack([np.zeros(len(mu0)), np.eye(len(mu0))])
    zero, one = (reference.gaussian_log_density(points, mu, Sigma) for mu in (mu0, mu1))
    log_ratio = one - zero
    return log_ratio[1:] - log_ratio[0], -log_ratio[0]


attempts.wrong_value(
    "lda_rule_properties",
    '["a", "b", "c", "e"]',
    "A feature with equal means is taken to be useless",
    "If it is correlated with another feature, it helps to cancel that feature's noise.",
)
attempts.wrong_value(
    "lda_rule_properties",
    '["a", "c", "d", "e"]',
    "The same boundary is taken to mean the same probabilities",
    "Wider classes overlap more, so every posterior moves towards 1/2.",
)
attempts.wrong_value(
    "lda_rule_properties",
    '["a", "c"]',
    "The rule is taken to depend on the units",
    "When a feature is rescaled, its coefficient is rescaled the opposite way.",
)
attempts.wrong_value(
    "lda_rule_properties",
    '["a", "e"]',
    "Rescaling Sigma is taken to move the boundary",
    "It rescales both sides of the inequality by the same positive factor.",
)
attempts.right_value("lda_rule_properties", '("E", "a", "c")')


def with_covariance(X: Array, y: Array, Sigma: Array) -> Fit:
    mu0, mu1, _ = reference.fit_lda(X, y)
    return mu0, mu1, Sigma


def class_covariances(X: Array, y: Array, ddof: int) -> Array:
    return np.array([np.cov(X[y == k], rowvar=False, ddof=ddof) for k in (0, 1)])


@attempts.wrong("fit_lda", *TOTAL)
def fit_total(X: Array, y: Array) -> Fit:
    return with_covariance(X, y, np.cov(X.T))


@attempts.wrong("fit_lda", *TOTAL)
def fit_total_over_n(X: Array, y: Array) -> Fit:
    return with_covariance(X, y, np.cov(X.T, ddof=0))


@attempts.wrong("fit_lda", *TOTAL)
def fit_total_over_n_less_two(X: Array, y: Array) -> Fit:
    return with_covariance(X, y, np.cov(X.T, ddof=2))


@attempts.wrong("fit_lda", *PLAIN_AVERAGE)
def fit_averaged(X: Array, y: Array) -> Fit:
    return with_covariance(X, y, class_covariances(X, y, 1).mean(axis=0))


@attempts.wrong("fit_lda", *PLAIN_AVERAGE)
def fit_averaged_biased(X: Array, y: Array) -> Fit:
    return with_covariance(X, y, class_covariances(X, y, 0).mean(axis=0))


@attempts.wrong("fit_lda", *MIXED_DIVISORS)
def fit_weighted_by_size(X: Array, y: Array) -> Fit:
    return with_covariance(X, y, np.average(class_covariances(X, y, 1), 0, np.bincount(y)))


@attempts.wrong("fit_lda", *ADDED)
def fit_added(X: Array, y: Array) -> Fit:
    return with_covariance(X, y, class_covariances(X, y, 1).sum(axis=0))


@attempts.wrong(
    "fit_lda",
    "The divisor is N − 1",
    "That is `np.cov`'s default, meant for one estimated mean. Use N or N − 2.",
)
def fit_over_n_less_one(X: Array, y: Array) -> Fit:
    mu0, mu1, Sigma = reference.fit_lda(X, y)
    return mu0, mu1, Sigma * len(y) / (len(y) - 1)


@attempts.wrong(
    "fit_lda",
    "The sum is never divided",
    "A covariance should not grow with the size of the sample.",
)
def fit_scatter(X: Array, y: Array) -> Fit:
    mu0, mu1, Sigma = reference.fit_lda(X, y)
    return mu0, mu1, Sigma * len(y)


@attempts.wrong("fit_lda", "The two means are swapped", "Return the mean of class 0 first.")
def fit_swapped(X: Array, y: Array) -> Fit:
    return reference.fit_lda(X, 1 - y)


@attempts.wrong("fit_lda", *ADDED)
def fit_added_biased(X: Array, y: Array) -> Fit:
    return with_covariance(X, y, class_covariances(X, y, 0).sum(axis=0))


@attempts.wrong("fit_lda", *MIXED_DIVISORS)
def fit_sizes_over_n_less_two(X: Array, y: Array) -> Fit:
    mu0, mu1, Sigma = fit_weighted_by_size(X, y)
    return mu0, mu1, Sigma * len(y) / (len(y) - 2)


@attempts.wrong("fit_lda", *MIXED_DIVISORS)
def fit_biased_weighted_as_unbiased(X: Array, y: Array) -> Fit:
    return with_covariance(X, y, np.average(class_covariances(X, y, 0), 0, np.bincount(y) - 1))


@attempts.wrong(
    "fit_lda",
    "Each class's sum has a divisor of its own",
    "Add up the outer products of all the residuals first, and then divide once.",
)
def fit_divided_by_the_rest(X: Array, y: Array) -> Fit:
    weights = np.bincount(y) / (len(y) - np.bincount(y))
    return with_covariance(X, y, np.tensordot(weights, class_covariances(X, y, 0), 1))


@attempts.wrong("fit_lda", *ONE_CLASS)
def fit_first_class(X: Array, y: Array) -> Fit:
    return with_covariance(X, y, class_covariances(X, y, 1)[0])


@attempts.wrong("fit_lda", *ONE_CLASS)
def fit_last_class(X: Array, y: Array) -> Fit:
    return with_covariance(X, y, class_covariances(X, y, 0)[1])


@attempts.wrong(
    "fit_lda",
    "Each class keeps its own covariance",
    "That is quadratic discriminant analysis. Here the two are pooled into one matrix.",
)
def fit_unpooled(X: Array, y: Array) -> Fit:
    return with_covariance(X, y, class_covariances(X, y, 1))


@attempts.wrong("fit_lda", *DIAGONAL)
def fit_diagonal(X: Array, y: Array) -> Fit:
    return with_covariance(X, y, np.diag(np.diag(reference.fit_lda(X, y)[2])))


@attempts.wrong(
    "fit_lda", "The rows are not centred", "A covariance is built from residuals, not raw rows."
)
def fit_uncentred(X: Array, y: Array) -> Fit:
    return with_covariance(X, y, X.T @ X / len(y))


@attempts.wrong("fit_lda", "The means are columns", "Each needs shape (D,), and not (D, 1).")
def fit_columns(X: Array, y: Array) -> Fit:
    mu0, mu1, Sigma = reference.fit_lda(X, y)
    return mu0[:, None], mu1[:, None], Sigma


@attempts.wrong("fit_lda", *RIDGE)
def fit_ridge(X: Array, y: Array) -> Fit:
    return with_covariance(X, y, reference.fit_lda(X, y)[2] + 1e-4 * np.eye(X.shape[1]))


@attempts.wrong("fit_lda", *TRUNCATED, hidden_only=True)
def fit_means_like_rows(X: Array, y: Array) -> Fit:
    mu0, mu1, _ = reference.fit_lda(X, y)
    centres = np.zeros_like(X)
    centres[y == 0], centres[y == 1] = mu0, mu1
    return mu0, mu1, (X - centres).T @ (X - centres) / len(y)


@attempts.wrong("fit_lda", *TRUNCATED, hidden_only=True)
def fit_residuals_like_rows(X: Array, y: Array) -> Fit:
    mu0, mu1, _ = reference.fit_lda(X, y)
    residuals = np.zeros_like(X)
    residuals[y == 0], residuals[y == 1] = X[y == 0] - mu0, X[y == 1] - mu1
    return mu0, mu1, residuals.T @ residuals / len(y)


@attempts.wrong("fit_lda", *IN_PLACE, hidden_only=True)
def fit_in_place(X: Array, y: Array) -> Fit:
    mu0, mu1, _ = reference.fit_lda(X, y)
    X[y == 0] -= mu0
    X[y == 1] -= mu1
    return mu0, mu1, X.T @ X / len(y)


@attempts.right("fit_lda")
def fit_by_moments(X: Array, y: Array) -> Fit:
    n1, n0 = y.sum(), len(y) - y.sum()
    mu0, mu1 = (1 - y) @ X / n0, y @ X / n1
    return mu0, mu1, (X.T @ X - n0 * np.outer(mu0, mu0) - n1 * np.outer(mu1, mu1)) / len(y)


@attempts.right("fit_lda")
def fit_faint_ridge(X: Array, y: Array) -> Fit:
    return with_covariance(X, y, reference.fit_lda(X, y)[2] + 1e-9 * np.eye(X.shape[1]))


@attempts.right("fit_lda")
def fit_unbiased(X: Array, y: Array) -> Fit:
    return with_covariance(X, y, np.average(class_covariances(X, y, 1), 0, np.bincount(y) - 1))


@attempts.right("fit_lda")
def fit_looped(X: Array, y: Array) -> list[Any]:
    mu = [np.mean([x for x, label in zip(X, y, strict=True) if label == k], 0) for k in (0, 1)]
    total = np.zeros((X.shape[1], X.shape[1]))
    for x, label in zip(X, y, strict=True):
        total += np.outer(x - mu[label], x - mu[label])
    return [mu[0].tolist(), mu[1].tolist(), (total / len(X)).tolist()]


attempts.right_value(
    "affine_log_ratio_steps",
    (
        "0.5 * ((mu0 - x) @ Sigma.I @ (mu0 - x) - (mu1 - x) @ Sigma.I @ (mu1 - x))",
        "(mu1 - mu0) @ Sigma.I @ (x - mu0) / 2 + (mu1 - mu0) @ Sigma.I @ (x - mu1) / 2",
        "mu1 @ Sigma.I @ x - mu0 @ Sigma.I @ x - 0.5 * (mu1 @ Sigma.I @ mu1 - mu0 @ Sigma.I @ mu0)",
        "(Sigma.I @ (mu1 - mu0)) @ (x - (mu0 + mu1) / 2)",
    ),
)
attempts.wrong_value(
    "affine_log_ratio_steps",
    ("(x - mu0) @ Sigma @ (x - mu0) / 2 - (x - mu1) @ Sigma @ (x - mu1) / 2",),
    "The covariance is used in place of its inverse",
    "Look at the density's exponent again.",
)
attempts.wrong_value(
    "affine_log_ratio_steps",
    ("(mu1 - mu0) @ Sigma.I @ x - (mu1 - mu0) @ Sigma.I @ (mu1 - mu0) / 2",),
    "A difference of squares is taken for the square of a difference",
    "Multiply your constant out, and compare.",
)
attempts.right_value(
    "sigmoid_posterior_steps",
    (
        "1 - 1 / (1 + exp(log(pi1) + log(f1) - log(pi0) - log(f0)))",
        "pi1 * exp(beta @ x) / (pi0 * exp(c) + pi1 * exp(beta @ x))",
        "sigma(beta @ x + log(pi1) - log(1 - pi1) - c)",
    ),
)
attempts.wrong_value(
    "sigmoid_posterior_steps",
    ("1 / (1 + f0 / f1)",),
    "The priors are taken to be equal",
    "In this question they need not be.",
)
