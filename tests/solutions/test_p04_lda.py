"""The LDA references against independent sources, and the claims that the notebook makes."""

import itertools
import re

import mpmath
import numpy as np
import pytest
import sympy as sp
from numpy.testing import assert_allclose
from scipy import special, stats
from sklearn.datasets import load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from statsmodels.discrete.discrete_model import Logit

from solutions.p04_lda import attempts, checks, reference
from solutions.p04_lda import figures as demos

seeds = pytest.mark.parametrize("seed", range(5))


def model(seed):
    rng = np.random.default_rng(seed)
    return rng, *checks.means(rng, seed + 2), checks.covariance(rng, seed + 2)


def logistic_fit(X, y):
    return Logit(y, np.column_stack([np.ones(len(y)), X])).fit(disp=False).params


def lda_fit(X, y):
    """The intercept and then the weights, as for logistic regression."""
    beta, c = reference.lda_boundary(*reference.fit_lda(X, y))
    return np.append(special.logit(y.mean()) - c, beta)


def mistyped(bill):
    X, y = demos.penguins()
    return np.vstack([X, [bill, demos.MISTYPED_FLIPPER]]), np.append(y, 1)


@pytest.mark.parametrize("prior1", [0.001, 0.2, 0.5, 0.999])
def test_posterior_is_bayes_rule_in_high_precision(prior1):
    log_ratios = np.array([-1000, -40, -1.5, 0, 0.3, 40, 1000])
    weighted = [prior1 * mpmath.exp(r) for r in log_ratios]
    expected = [float(w / (w + (1 - prior1))) for w in weighted]
    with np.errstate(over="raise", invalid="raise"):
        assert_allclose(reference.posterior_from_log_ratio(log_ratios, prior1), expected, 1e-12)


def test_the_posterior_odds_are_those_of_the_posterior():
    (posterior,) = reference.posterior_from_log_ratio(np.log([3.0]), 0.2)
    odds = reference.posterior_odds.subs({reference.ratio: 3, reference.prior1: 0.2})
    assert float(odds) == pytest.approx(posterior / (1 - posterior))


@seeds
def test_log_density_and_boundary_match_scipy(seed):
    rng, mu0, mu1, Sigma = model(seed)
    X = rng.normal(0, 30, (20, len(mu0)))
    zero, one = (stats.multivariate_normal(mu, Sigma).logpdf(X) for mu in (mu0, mu1))
    assert_allclose(reference.gaussian_log_density(X, mu0, Sigma), zero)
    beta, c = reference.lda_boundary(mu0, mu1, Sigma)
    assert_allclose(X @ beta - c, one - zero)


@seeds
def test_fit_and_posterior_match_scikit_learn(seed):
    X, y = checks.sample(np.random.default_rng(seed), 30, 12, seed + 2)
    # The divisor of its own estimate differs between versions, so either may match.
    expected = LinearDiscriminantAnalysis(solver="lsqr").fit(X, y).predict_proba(X)[:, 1]
    gaps = []
    for fit in (reference.fit_lda, checks.unbiased_fit):
        beta, c = reference.lda_boundary(*fit(X, y))
        gaps.append(abs(reference.posterior_from_log_ratio(X @ beta - c, y.mean()) - expected))
    assert min(map(max, gaps)) < 1e-9


def test_the_two_divisors_have_the_stated_expectations():
    rng, mu0, mu1, Sigma = model(0)
    y = np.array([0, 0, 1, 1, 1, 1])
    samples = np.array([mu0, mu1])[y] + rng.multivariate_normal([0, 0], Sigma, (4000, 6))
    for fit, share in ((reference.fit_lda, 4 / 6), (checks.unbiased_fit, 1)):
        average = np.mean([fit(X, y)[2] for X in samples], axis=0)
        assert_allclose(average, share * Sigma, atol=0.04 * Sigma.max())


def test_fishers_iris_discriminant():
    X, y = load_iris(return_X_y=True)
    beta, _ = reference.lda_boundary(*reference.fit_lda(X[y < 2], y[y < 2]))
    assert_allclose(beta / beta[0], [1, 5.9037, -7.1299, -10.1036], rtol=0, atol=5e-4)


def test_the_model_answers_algebra():
    x, mu0, mu1 = (sp.Matrix(sp.symbols(f"{name}:2")) for name in "xmn")
    p, q, r = sp.symbols("p q r")
    precision = sp.Matrix([[p, q], [q, r]])

    def form(u, v):
        return (u.T * precision * v)[0]

    log_ratio = (form(x - mu0, x - mu0) - form(x - mu1, x - mu1)) / 2
    c = (form(mu1, mu1) - form(mu0, mu0)) / 2
    assert sp.expand(log_ratio - (form(x, mu1 - mu0) - c)) == 0
    assert sp.expand(c - form(mu1 + mu0, mu1 - mu0) / 2) == 0


@seeds
def test_the_posterior_is_logistic_with_the_stated_intercept(seed):
    rng, mu0, mu1, Sigma = model(seed)
    X, prior1 = rng.multivariate_normal(mu0, Sigma, 10), rng.uniform(0.1, 0.4)
    zero, one = (stats.multivariate_normal(mu, Sigma).pdf(X) for mu in (mu0, mu1))
    beta, c = reference.lda_boundary(mu0, mu1, Sigma)
    posterior = prior1 * one / (prior1 * one + (1 - prior1) * zero)
    assert_allclose(special.expit(X @ beta + np.log(prior1 / (1 - prior1)) - c), posterior)


@seeds
def test_the_choice_lists_the_true_statements(seed):
    _, mu0, mu1, Sigma = model(seed)
    mu1[0] = mu0[0]
    beta, c = reference.lda_boundary(mu0, mu1, Sigma)
    wide = np.append(*reference.lda_boundary(mu0, mu1, 4 * Sigma))
    A = np.diag([0.1] + [1] * (len(mu0) - 1))
    converted, converted_c = reference.lda_boundary(A @ mu0, A @ mu1, A @ Sigma @ A)
    holds = {
        "a": np.isclose((mu0 + mu1) / 2 @ beta, c),
        "b": np.isclose(beta[0], 0),
        "c": np.allclose(wide / wide[-1], np.append(beta, c) / c),
        "d": np.allclose(wide, np.append(beta, c)),
        "e": np.allclose(np.append(A @ converted, converted_c), np.append(beta, c)),
    }
    assert [option for option in holds if holds[option]] == reference.lda_rule_properties


def test_the_limits_agree_for_gaussian_classes_but_not_for_exponential_ones():
    rng = np.random.default_rng(0)
    y = np.arange(40_000) % 2
    gaussian = rng.normal(y, 1)[:, None]
    assert_allclose([lda_fit(gaussian, y), logistic_fit(gaussian, y)], [[-0.5, 1]] * 2, atol=0.04)
    # Means of 1 and 4 give the log ratio 3x/4 - log 4, so the posterior is still logistic.
    skewed, truth = rng.exponential(1 + 3 * y)[:, None], np.log(4) * 4 / 3
    (a, b), (c, d) = logistic_fit(skewed, y), lda_fit(skewed, y)
    assert -a / b == pytest.approx(truth, abs=0.05)
    assert -c / d == pytest.approx(2.5, abs=0.05)


def test_the_stored_logistic_fits_cover_the_slider():
    assert_allclose(demos.LOGISTIC_FIT, logistic_fit(*demos.penguins()), 1e-5)
    slider = penguin_explorer(reference.fit_lda).controls["bill"]
    for bill in range(slider.low, slider.high + 1, slider.step):
        assert_allclose(demos.LOGISTIC_FIT_WITH[bill], logistic_fit(*mistyped(bill)), 1e-5)


def penguin_explorer(fit):
    answers = (fit, attempts.boundary_expanded, attempts.posterior_clipped)
    return demos.penguin_boundaries.build(*answers)


@pytest.mark.parametrize("fit", [reference.fit_lda, checks.unbiased_fit, attempts.fit_looped])
def test_the_quoted_penguin_counts(fit):
    assert np.bincount(demos.penguins()[1]).tolist() == [151, 68]
    text = penguin_explorer(fit).first_picture().description
    counts = re.findall(r"misclassifies (\d+) and logistic regression (\d+)", text)
    assert counts == [("9", "9"), ("27", "9")]


def test_what_the_mistyped_bill_does():
    def turn(fit, bill):
        before, after = fit(*demos.penguins()), fit(*mistyped(bill))
        return abs(np.degrees(np.arctan2(after[2], after[1]) - np.arctan2(before[2], before[1])))

    assert turn(logistic_fit, 150) < 1e-6
    assert turn(lda_fit, 150) > 25
    assert min(turn(lda_fit, 10), turn(logistic_fit, 10)) > 3
    (_, mean, Sigma), (_, dragged, inflated) = (
        reference.fit_lda(*data) for data in (demos.penguins(), mistyped(150))
    )
    assert dragged[0] > mean[0] + 1
    assert inflated[0, 0] > 5 * Sigma[0, 0]


def test_what_the_boundary_sliders_do():
    explorer = demos.moving_boundary.build(attempts.boundary_expanded, attempts.posterior_clipped)

    def shown(across=1, up=0, correlation=0, prior1=0.5):
        text = explorer.draw(across, up, correlation, prior1).description
        found = re.search(r"of (\d+)°.* ratio is (\S+)\. .* are (\S+) apart", text)
        return tuple(map(float, found.groups()))

    assert shown() == (90, 0, 2.2)
    assert shown(correlation=0.6)[0] == 59
    assert shown(prior1=0.9) == (90, -2.2, 2.2)
    assert shown(across=3) == (90, 0, 1.1)
    for corner in itertools.product((0, 3), (2,), (-0.9, 0.9), (0.05, 0.95)):
        assert shown(*corner)[1] == pytest.approx(-special.logit(corner[3]), abs=0.006)
