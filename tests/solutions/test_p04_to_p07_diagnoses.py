"""Variants that no attempt lists lose marks, with their family's diagnosis and no other."""

import numpy as np
import pytest
from scipy import special, stats

from solutions.p04_lda.reference import fit_lda
from solutions.p04_lda.reference import posterior_from_log_ratio as posterior
from solutions.p05_domain_mismatch.reference import importance_weights
from solutions.p07_exponential_families.attempts import ascend, newton
from solutions.p07_exponential_families.reference import fit_poisson, mean_and_variance
from tests.solutions.shipped import failures


def density(X, mu, Sigma):
    return stats.multivariate_normal(mu, Sigma).pdf(X)


def changed_sigma(change):
    return lambda X, y: (*fit_lda(X, y)[:2], change(fit_lda(X, y)[2], len(y)))


@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        ("posterior_from_log_ratio", lambda r, p: posterior(r.clip(-10, 10), p), "far from 0"),
        ("gaussian_log_density", lambda *a: np.log(density(*a) + 1e-10), "floor"),
        ("gaussian_log_density", lambda *a: np.log(density(*a).clip(1e-200)), "floor"),
        ("fit_lda", changed_sigma(lambda S, _: S + 1e-3 * np.eye(len(S))), "diagonal"),
        ("fit_lda", changed_sigma(lambda S, n: S * n / (n - 2) + np.eye(len(S))), "diagonal"),
        ("importance_weights", lambda *a: importance_weights(*a).clip(0, 20), "rare"),
        ("log_loss", lambda pi, y: -np.log(pi[y] + 1e-8), "capped"),
        ("log_loss", lambda pi, y: np.nan_to_num(-np.log(pi[y])), "capped"),
        ("fit_poisson", lambda X, y: newton(X, y, 3), "not near enough"),
        ("fit_poisson", lambda X, y: newton(X, y, 9), "counts are large"),
        ("fit_poisson", lambda X, y: ascend(X, y, 0.25, 100), "counts are large"),
        ("fit_poisson", lambda X, y: newton(X, y, 50, np.eye(X.shape[1])), "correlated"),
    ],
)
def test_a_variant_gets_its_familys_diagnosis(name, answer, words):
    assert words in failures(name, answer)[0].diagnosis


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("posterior_from_log_ratio", lambda r, p: posterior(2 * r, p)),
        ("posterior_from_log_ratio", lambda r, p: np.zeros(len(r))),
        ("gaussian_log_density", lambda X, *_: np.zeros(len(X))),
        ("gaussian_log_density", lambda X, mu, Sigma: np.log(density(X, mu, 100 * Sigma))),
        ("fit_lda", changed_sigma(lambda S, _: 3 * S)),
        ("importance_weights", lambda *a: importance_weights(*a) ** 2),
        ("log_loss", lambda pi, y: -special.log1p(pi[y] - 1) / 7),
        ("mean_and_variance", lambda eta, y, H: mean_and_variance(eta, y, np.log(H))),
        ("fit_poisson", lambda X, y: -fit_poisson(X, y)),
        ("fit_poisson", lambda X, y: np.zeros(X.shape[1])),
    ],
)
def test_another_mistake_gets_no_diagnosis_from_any_test(name, answer):
    assert {verdict.diagnosis for verdict in failures(name, answer)} == {""}


def best_constant_by_odds(p_x1, p_y1_given_x):
    rate = float(p_y1_given_x @ [1 - p_x1, p_x1])
    return int(rate / (1 - rate) > 1)


def weights_by_rank_of_value(x, source_p_x1, target_p_x1):
    return importance_weights(np.unique(x, return_inverse=True)[1], source_p_x1, target_p_x1)


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("best_constant", best_constant_by_odds),
        ("importance_weights", weights_by_rank_of_value),
        ("squared_loss", lambda pi, y: (1 - pi[y]) ** 2 + np.sum(pi[pi != pi[y]] ** 2)),
    ],
)
def test_an_answer_that_is_wrong_only_in_an_edge_case_fails_one_test(name, answer):
    assert len(failures(name, answer)) == 1
