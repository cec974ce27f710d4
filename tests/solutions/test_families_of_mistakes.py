"""Variants that no attempt lists get their family's diagnosis, and other mistakes do not."""

import numpy as np
import pytest
from scipy import special

from autograder.release.stored_tests import answers_from
from tests.solutions.shipped import failures, problems, questions, run, stored


def reference(name):
    _, question = questions()[name]
    return answers_from(question.reference).namespace[name]


def chances(y, p):
    return np.where(y == 1, p, 1 - p)


def margins(beta, X, y):
    return (2 * y - 1) * (X @ beta)


def normalised(weights):
    return weights / weights.sum(axis=1, keepdims=True)


def stops_at(is_small):
    def descend(gradient, w, step_size, n_steps):
        while n_steps and not is_small(step := step_size * gradient(w), w):
            w, n_steps = w - step, n_steps - 1
        return w

    return descend


def on_grid(count):
    thresholds = np.linspace(-3, 3, count)[:, None]
    return lambda scores, y: [np.mean(scores[y == k] > thresholds, axis=1) for k in (0, 1)]


def best_at_each_fpr(scores, y):
    best = {}
    for threshold in [*np.unique(scores)[::-1], -np.inf]:
        best[np.mean(scores[y == 0] > threshold)] = np.mean(scores[y == 1] > threshold)
    return list(best), list(best.values())


def naive_losses(beta, X, y):
    return np.log(1 + np.exp(-margins(beta, X, y)))


@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        ("sigmoid", lambda z: special.expit(np.clip(z, -6, 6)), "clipped"),
        ("sigmoid", lambda z: special.expit(np.clip(z, -20, 20)), "clipped"),
        ("sigmoid", lambda z: np.clip(special.expit(z), 1e-7, 1 - 1e-7), "clipped"),
        ("softmax", lambda Z: np.nan_to_num(normalised(np.exp(Z)), nan=1), "covered up"),
        ("softmax", lambda Z: np.nan_to_num(normalised(np.exp(Z - Z.max()))), "covered up"),
        ("softmax", lambda Z: normalised(np.exp(np.clip(Z, -50, 50))), "covered up"),
        ("cross_entropy", lambda y, p: -np.log(chances(y, p) + 1e-4).mean(), "padded"),
        ("cross_entropy", lambda y, p: -np.nan_to_num(np.log(chances(y, p))).mean(), "clipped"),
        ("cross_entropy", lambda y, p: -np.log2(chances(y, p) + 1e-9).mean(), "base"),
        ("cross_entropy", lambda y, p: -np.log10(chances(y, p)).mean(), "base"),
        ("cross_entropy", lambda y, p: -np.log(chances(y, p) + 1e-9).sum(), "summed"),
        ("logistic_risk", lambda *a: np.logaddexp(0, -margins(*a).clip(-99, 99)).mean(), "clipped"),
        ("sigmoid", lambda z: np.where(np.abs(z) > 8, z > 0, special.expit(z)), "cut off"),
        ("gradient_descent", stops_at(lambda step, _: np.abs(step).max() < 1e-2), "small steps"),
        ("gradient_descent", stops_at(lambda step, _: np.abs(step).max() < 1e-3), "small steps"),
        ("gradient_descent", stops_at(lambda step, w: np.allclose(w - step, w)), "small steps"),
        ("softmax", lambda Z: special.softmax(Z, axis=1).astype(Z.dtype), "whole numbers"),
        ("roc_points", on_grid(7), "missing"),
        ("roc_points", on_grid(1000), "missing"),
        ("roc_points", best_at_each_fpr, "highest point"),
        ("descent_path", lambda X, y, _, n: np.ones((n + 1, X.shape[1])), "first row"),
        # These also overflow, which their attempts do not.
        ("softmax", lambda Z: np.exp(Z) / np.exp(Z).sum(axis=0), "down the columns"),
        ("logistic_risk", lambda *a: naive_losses(*a).sum(), "summed"),
    ],
)
def test_a_variant_gets_its_familys_diagnosis(name, answer, words):
    assert words in failures(name, answer)[0].diagnosis


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("sigmoid", lambda z: special.expit(2 * z)),
        ("sigmoid", lambda z: special.expit(0.9 * z)),
        ("sigmoid", np.zeros_like),
        ("softmax", lambda Z: special.softmax(-Z, axis=1)),
        ("softmax", np.zeros_like),
        ("cross_entropy", lambda y, p: np.mean((y - p) ** 2)),
        ("cross_entropy", lambda y, p: -2 * np.log(chances(y, p)).mean()),
        ("logistic_gradient", lambda w, X, y: 0 * w),
        ("gradient_descent", lambda gradient, start, *_: start),
        ("logistic_risk", lambda *a: np.maximum(0, 1 - margins(*a)).mean()),
        ("descent_path", lambda X, y, _, n_steps: np.zeros((n_steps + 1, X.shape[1]))),
        ("logistic_risk", lambda *a: 3.5 * naive_losses(*a).mean()),
        ("roc_points", lambda scores, y: ([0, 0.3, 1], [0, 0.7, 1])),
        ("ridge_fit", lambda X, *_: np.zeros(X.shape[1])),
    ],
)
def test_another_mistake_gets_no_diagnosis_from_any_test(name, answer):
    assert {verdict.diagnosis for verdict in failures(name, answer)} == {""}


def clipped_gradient(w, X, y):
    return (special.expit(np.clip(X @ w, -30, 30)) - y) @ X / len(y)


def clipped_path(X, y, step_size, n_steps):
    path = [np.zeros(X.shape[1])]
    for _ in range(n_steps):
        path.append(path[-1] - step_size * clipped_gradient(path[-1], X, y))
    return path


def tolerant_hull(fpr, tpr):
    hull = []
    for point in np.unique(np.column_stack([fpr, tpr]), axis=0):
        while len(hull) > 1 and np.linalg.det([hull[-1] - hull[-2], point - hull[-2]]) > -1e-4:
            hull.pop()
        hull.append(point)
    return np.transpose(hull)


def area_without_narrow_steps(fpr, tpr):
    is_wide = ~np.isclose(fpr[1:], fpr[:-1])
    return (np.diff(fpr) * (tpr[1:] + tpr[:-1]) / 2)[is_wide].sum()


def risk_patched_where_infinite(beta, X, y):
    losses = -np.log(chances(y, special.expit(X @ beta)))
    return np.where(np.isfinite(losses), losses, np.abs(X @ beta)).mean()


def risk_by_rank_of_label(y_hat, y, c00, c01, c10, c11):
    ranks = np.unique([y_hat, y], return_inverse=True)[1].reshape(2, -1)
    return np.array([[-c00, c01], [c10, -c11]])[ranks[0], ranks[1]].mean()


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("empirical_risk", risk_by_rank_of_label),
        ("logistic_risk", risk_patched_where_infinite),
    ],
)
def test_an_answer_that_is_wrong_only_near_the_end_of_a_range_loses_marks(name, answer):
    run(stored(name)[0], {name: answer})
    assert failures(name, answer)


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("roc_auc", area_without_narrow_steps),
        ("logistic_gradient", clipped_gradient),
        ("descent_path", clipped_path),
        ("roc_hull", tolerant_hull),
        ("separates", lambda *a: margins(*a).min() > 1e-14),
    ],
)
def test_a_guard_against_rounding_costs_nothing_where_stability_is_not_taught(name, answer):
    assert not failures(name, answer)


IN_FLOAT32 = """
def {name}(*arguments):
    return right(*(np.float32(a) if np.asarray(a).dtype == float else a for a in arguments))
"""


def test_each_function_of_problems_0_to_3_in_float32_is_warned_by_its_public_check(capsys):
    names = [
        q.id for problem in problems("full")[:4] for q in problem.questions if q.kind == "code"
    ]
    assert names
    for name in names:
        run(stored(name)[0], {name: reference(name)})
        assert not capsys.readouterr().err, name
        namespace = {"np": np, "right": reference(name)}
        exec(IN_FLOAT32.format(name=name), namespace)
        run(stored(name)[0], namespace)
        assert "float32" in capsys.readouterr().err, name
