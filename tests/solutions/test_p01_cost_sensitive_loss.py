import itertools

import numpy as np
import pytest
import sympy as sp
from sklearn.metrics import confusion_matrix

from course_utils.data import load
from solutions.p01_cost_sensitive_loss import reference
from solutions.p01_cost_sensitive_loss.reference import c00, c01, c10, c11

seeds = pytest.mark.parametrize("seed", range(5))


def table(costs):
    return np.reshape(costs, (2, 2)) * [[-1, 1], [1, -1]]


@seeds
def test_conditional_risk_is_the_simulated_mean_loss(seed):
    rng = np.random.default_rng(seed)
    costs, p = rng.uniform(0.1, 5, 4), rng.random()
    y = (rng.random(400_000) < p).astype(int)
    for y_hat in (0, 1):
        simulated = table(costs)[y_hat, y].mean()
        assert reference.conditional_risk(y_hat, p, *costs) == pytest.approx(simulated, abs=0.03)


@seeds
def test_no_classifier_beats_the_bayes_classifier(seed):
    rng = np.random.default_rng(seed)
    costs, p, weights = rng.uniform(0.1, 5, 4), rng.random(8), rng.dirichlet(np.ones(8))

    def risk(f):
        return weights @ (table(costs)[f, 0] * (1 - p) + table(costs)[f, 1] * p)

    best = min(itertools.product((0, 1), repeat=8), key=lambda f: risk(list(f)))
    assert tuple(reference.bayes_classifier(p, *costs)) == best


@seeds
def test_empirical_risk_agrees_with_a_confusion_matrix(seed):
    rng = np.random.default_rng(seed)
    costs, (y_hat, y) = rng.uniform(0.1, 5, 4), rng.integers(0, 2, (2, 50))
    expected = (confusion_matrix(y, y_hat, normalize="all").T * table(costs)).sum()
    assert reference.empirical_risk(y_hat, y, *costs) == pytest.approx(expected)


def test_the_model_answers_algebra():
    p = sp.Symbol("p")
    gap = (c01 * p - c00 * (1 - p)) - (c10 * (1 - p) - c11 * p)
    assert sp.expand(gap - ((c01 + c11) * p - (c10 + c00) * (1 - p))) == 0
    assert sp.simplify(gap - (c00 + c01 + c10 + c11) * (p - reference.bayes_threshold)) == 0


def test_which_changes_leave_the_threshold_alone():
    symbols, threshold = (c00, c01, c10, c11), reference.bayes_threshold
    changes = {
        "a": {c: 100 * c for c in symbols},
        "b": {c: c + 1 for c in symbols},
        "c": {c01: 2 * c01, c10: 2 * c10},
        "d": {c00: c10, c10: c00},
    }
    harmless = [
        k for k, to in changes.items() if sp.simplify(threshold.xreplace(to) - threshold) == 0
    ]
    assert harmless == reference.threshold_invariance


def test_what_the_text_says_of_the_loans():
    loans = load("german_credit")
    p, y = loans["p_bad"].to_numpy(), loans["bad"].to_numpy()
    assert (len(y), y.sum()) == (1000, 300)
    bayes, half, refuse_all = banks = [(p > t).astype(int) for t in (1 / 6, 1 / 2, -1)]
    costs = [reference.empirical_risk(bank, y, 0, 5, 1, 0) for bank in (bayes, refuse_all, half)]
    assert costs == sorted(costs)
    assert max(banks, key=lambda bank: np.mean(bank == y)) is half
    assert np.sum((half == 0) & (y == 1)) > np.sum((half == 1) & (y == 0))
