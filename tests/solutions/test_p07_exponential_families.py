"""The exponential-family references, model answers and quoted numbers, against other sources."""

import re

import mpmath
import numpy as np
import pytest
import statsmodels.api as sm
import sympy as sp
from scipy import stats

from course_utils.data import load
from solutions.p07_exponential_families import attempts, checks, reference
from solutions.p07_exponential_families import figures as demos
from solutions.p07_exponential_families.reference import eta, lam, mu, p, v, y

SEEDS = range(8)
RIGHT_FITS = [
    attempt.answer
    for attempt in attempts.attempts.declared
    if attempt.question == "fit_poisson" and not attempt.diagnosis
]


def numbers_in(text):
    return [float(number.replace(",", "")) for number in re.findall(r"-?\d[\d,]*(?:\.\d+)?", text)]


def poisson_glm(X, counts):
    return sm.GLM(counts, X, sm.families.Poisson()).fit(tol=1e-12)


@pytest.mark.parametrize("seed", SEEDS)
def test_log_partition_and_its_derivatives_match_mpmath(seed):
    for group in checks.family_tests(np.random.default_rng(seed)):
        for at, support, H in group.calls:
            pairs = list(zip(support.tolist(), H.tolist(), strict=True))

            def A(t, pairs=pairs):
                return mpmath.log(mpmath.fsum(mpmath.exp(t * value + h) for value, h in pairs))

            with mpmath.workdps(40):
                expected = [float(derivative) for derivative in mpmath.diffs(A, at, 2)]
            got = reference.log_partition(at, support, H)
            moments = reference.mean_and_variance(at, support, H)
            assert [got, *moments] == pytest.approx(expected, rel=1e-9, abs=1e-11)
            assert attempts.moments_by_squares(at, support, H) == pytest.approx(moments, abs=1e-10)


def test_the_derivatives_in_terms_of_the_sums():
    total = sp.Function("S")(eta)
    sums = {reference.S0: total, reference.S1: total.diff(eta), reference.S2: total.diff(eta, 2)}
    for order, formula in ((1, reference.partition_slope), (2, reference.partition_curvature)):
        assert sp.simplify(formula.subs(sums) - sp.log(total).diff(eta, order)) == 0


def test_log_likelihood_derivatives():
    A, H = sp.Function("A")(eta), sp.Function("H")(y)
    moments = {mu: A.diff(eta), v: A.diff(eta, 2)}
    log_p = y * eta - A + H
    assert reference.log_likelihood_slope.subs(moments) == log_p.diff(eta)
    assert reference.log_likelihood_curvature.subs(moments) == log_p.diff(eta, 2)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("A", "model", "top"),
    [(reference.bernoulli_A, sm.Logit, 1), (reference.poisson_A, sm.Poisson, 6)],
)
def test_gradient_and_hessian_match_statsmodels(seed, A, model, top):
    rng = np.random.default_rng(seed)
    X, beta = rng.normal(size=(30, seed % 4 + 1)), rng.normal(size=seed % 4 + 1) / 2
    outcomes = rng.integers(0, top + 1, 30)
    mean, variance = (sp.lambdify(eta, A.diff(eta, order)) for order in (1, 2))
    other = model(outcomes, X)
    assert reference.glm_gradient(beta, X, outcomes, mean) == pytest.approx(other.score(beta) / 30)
    assert reference.glm_hessian(beta, X, variance) == pytest.approx(other.hessian(beta) / 30)


@pytest.mark.parametrize("share", [0.1, 0.5, 0.85])
@pytest.mark.parametrize("name", ["bernoulli", "poisson"])
def test_families_match_scipy(name, share):
    natural, A, H = (getattr(reference, f"{name}_{piece}") for piece in ("eta", "A", "H"))
    law, parameter, values = {
        "bernoulli": (stats.bernoulli(share), {p: share}, range(2)),
        "poisson": (stats.poisson(8 * share), {lam: 8 * share}, range(40)),
    }[name]
    at = {eta: natural.subs(parameter)}
    chances = [float(sp.exp(y * eta - A + H).subs(at | {y: value})) for value in values]
    assert chances == pytest.approx(law.pmf(values))
    assert sum(chances) == pytest.approx(1)
    assert [float(A.diff(eta, order).subs(at)) for order in (1, 2)] == pytest.approx(law.stats())


def test_natural_parameters_have_the_stated_origins():
    assert reference.bernoulli_eta.subs(p, sp.S.Half) == 0
    assert reference.poisson_eta.subs(lam, 1) == 0


@pytest.mark.parametrize("seed", SEEDS)
def test_fit_poisson_matches_statsmodels_where_full_steps_would_overshoot(seed):
    rng = np.random.default_rng(seed)
    X = sm.add_constant(rng.normal(size=(80, 3)))
    counts = rng.poisson(np.exp(X @ [seed, 0.5, -0.8, 0.2]))
    assert reference.fit_poisson(X, counts) == pytest.approx(poisson_glm(X, counts).params)


# statsmodels warns of a fit with as many coefficients as rows.
@pytest.mark.filterwarnings("ignore:.*(Perfect separation|scalar divide)")
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_fits_are_as_easy_as_the_prompt_promises(seed):
    groups = checks.fit_poisson_tests(np.random.default_rng(seed))
    for group in (checks.CHECKS["fit_poisson"].public, *groups):
        for X, counts in group.calls:
            best = poisson_glm(X, counts).params
            assert counts.max() <= 12
            for fit in RIGHT_FITS:
                assert fit(X, counts) == pytest.approx(best, abs=3e-4), fit.__name__
            beta = np.zeros(X.shape[1])
            for _ in range(200):
                beta += 0.1 * reference.glm_gradient(beta, X, counts, np.exp)
            assert beta == pytest.approx(best, abs=1e-4)
            # So a gradient shorter than 1e-4 leaves every coordinate well within 1e-3.
            assert np.linalg.eigvalsh(-reference.glm_hessian(best, X, np.exp)).min() > 0.5


def test_what_the_text_says_about_tilting():
    grid = np.linspace(-3, 3, 61)
    means, variances = np.array([reference.mean_and_variance(t, *demos.DIE) for t in grid]).T
    assert means[[0, -1]] == pytest.approx([1, 6], abs=0.06)
    assert grid[variances.argmax()] == pytest.approx(0)
    family = demos.FAMILIES["one favoured value"]
    bend = np.array([reference.mean_and_variance(t, *family)[1] for t in grid])
    assert np.sum((bend[1:-1] > bend[:-2]) & (bend[1:-1] > bend[2:])) == 2


def test_a_newton_step_lands_near_the_peak_only_from_nearby():
    explorer = demos.climbing.build(
        reference.log_partition,
        reference.mean_and_variance,
        reference.glm_gradient,
        reference.glm_hessian,
    )
    peak, *_, near = numbers_in(explorer.draw(0.0).description)
    far = numbers_in(explorer.draw(2.0).description)[-1]
    assert near == pytest.approx(peak, abs=0.05)
    assert abs(far - peak) > 2 * abs(2 - peak)


def test_horse_kicks_reproduce_the_published_table():
    explorer = demos.horse_kicks.build(reference.fit_poisson, reference.poisson_eta)
    records, rate, *bars = numbers_in(explorer.first_picture().description)
    assert (records, rate, bars[:5]) == (200, 0.61, [109, 65, 22, 3, 1])
    assert np.dot(bars[:5], range(5)) == 122
    assert bars[5:] == pytest.approx(200 * stats.poisson.pmf(range(5), 0.61), abs=0.06)
    assert bars[5:] == pytest.approx(bars[:5], abs=2)


@pytest.mark.parametrize("fit", [reference.fit_poisson, *RIGHT_FITS])
def test_doctor_visits_are_overdispersed_under_every_right_fit(fit):
    table = load("doctor_visits")
    X, visits = sm.add_constant(table[demos.FEATURES].to_numpy()), table["visits"].to_numpy()
    rates = poisson_glm(X[::20], visits[::20]).predict(X)
    text = demos.doctor_visits.build(fit, reference.poisson_eta).first_picture().description
    zeros, expected_zeros, many, _, expected_many, least_ratio, _ = numbers_in(text)
    assert (len(visits), many, expected_many) == (20_190, 642, 33)
    assert expected_many == pytest.approx(stats.poisson.sf(12, rates).sum(), abs=0.6)
    assert expected_zeros == pytest.approx(np.exp(-rates).sum(), abs=1)
    assert zeros > 4 * expected_zeros
    assert least_ratio > 5
