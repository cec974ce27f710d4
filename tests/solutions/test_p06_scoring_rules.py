"""The scoring-rule references, the judge of invented losses, and the numbers in the text."""

import re
from functools import partial

import numpy as np
import pytest
import sympy as sp
from scipy.special import expit, logit
from scipy.stats import entropy
from sklearn import metrics

from course_utils.checking import Probe
from course_utils.checking.answers import LocalAnswers, fresh
from course_utils.checking.verdict import CheckFailed
from course_utils.data import load
from solutions.p06_scoring_rules import attempts, checks, propriety, reference
from solutions.p06_scoring_rules import figures as demos

risk = reference.expected_loss
HIDDEN = checks.my_loss_tests(np.random.default_rng(0))[0].data


@pytest.fixture(params=[2, 3, 6])
def points(request):
    return np.random.default_rng(request.param).dirichlet(np.ones(request.param), 20)


def test_losses_match_scikit_learn(points):
    labels = np.arange(points.shape[1])
    y = np.resize(labels, len(points))

    def mean(loss):
        return np.mean([loss(*row) for row in zip(points, y, strict=True)])

    brier = metrics.brier_score_loss(y, points, labels=labels, scale_by_half=False)
    assert mean(reference.squared_loss) == pytest.approx(brier)
    assert mean(reference.log_loss) == pytest.approx(metrics.log_loss(y, points, labels=labels))


def test_risks_are_those_of_the_model_answers(points):
    for pi, p in zip(points, points[::-1], strict=True):
        assert risk(reference.squared_loss, pi, p) == pytest.approx(
            np.sum((pi - p) ** 2) + p @ (1 - p)
        )
        assert risk(reference.log_loss, pi, p) == pytest.approx(entropy(p) + entropy(p, pi))
        assert risk(reference.my_loss, p, p) == pytest.approx(-np.linalg.norm(p))
        assert risk(reference.my_loss, pi, p) > risk(reference.my_loss, p, p)


def test_only_possible_classes_can_make_the_risk_infinite():
    certain = np.array([1.0, 0.0])
    assert risk(reference.log_loss, certain, certain) == 0
    assert risk(reference.log_loss, certain, np.array([0.9, 0.1])) == np.inf


@pytest.mark.parametrize(
    ("loss", "g", "gradient"),
    [
        (reference.squared_loss, lambda pi: pi @ pi - 1, lambda pi: 2 * pi),
        (reference.log_loss, lambda pi: -entropy(pi), lambda pi: np.log(pi) + 1),
        (reference.my_loss, np.linalg.norm, lambda pi: pi / np.linalg.norm(pi)),
    ],
)
def test_the_generators_give_their_losses(points, loss, g, gradient):
    for pi in points:
        for y in range(len(pi)):
            assert reference.loss_from_convex(g, gradient, pi, y) == pytest.approx(loss(pi, y))


@pytest.mark.parametrize("name", ["squared", "log"])
def test_each_formula_generates_its_loss(name):
    formula, symbols = getattr(reference, f"{name}_generator"), (reference.pi0, reference.pi1)
    g = sp.lambdify(symbols, formula)
    gradient = sp.lambdify(symbols, [*(formula.diff(s) for s in symbols), 0])
    pi = np.array([0.15, 0.6, 0.25])
    for y in range(3):
        built = reference.loss_from_convex(
            lambda q: g(*q[:2]), lambda q: np.array(gradient(*q[:2])), pi, y
        )
        assert built == pytest.approx(getattr(reference, f"{name}_loss")(pi, y))


def test_the_novelty_argument():
    for loss, share in ((reference.my_loss, 2**-0.5), (reference.squared_loss, 0.75)):
        start, middle, end = (loss(np.array([q, 1 - q]), 0) for q in (0, 0.5, 1))
        assert (start - middle) / (start - end) == pytest.approx(share)


def test_which_changes_preserve_propriety():
    log, p = reference.log_loss, np.array([0.8, 0.2])
    changed = {
        "a": lambda pi, y: (1 + y) * log(pi, y),
        "b": lambda pi, y: log(pi, y) + 3 * y,
        "c": lambda pi, y: np.exp(log(pi, y)),
        "d": lambda pi, y: log(pi[::-1], 1 - y),
    }
    grid = [np.array([q, 1 - q]) for q in np.arange(1, 20) / 20]
    best = {name: min(grid, key=lambda pi: risk(loss, pi, p)) for name, loss in changed.items()}
    honest = [name for name, pi in best.items() if np.allclose(pi, p)]
    assert honest == reference.propriety_preserving_changes


def verdict_on(loss, judge=propriety.examine, data=HIDDEN):
    """None for a pass."""
    # Given a plain function, each call of the probe would parse its file to see if it is blank.
    answers = LocalAnswers({"f": partial(loss)})
    probe = Probe(answers, {"names": ["f"], "parameters": ["pi", "y"]})
    try:
        with np.errstate(all="ignore"):
            judge(probe, data)
    except CheckFailed as failure:
        return failure.verdict
    return None


REFUTED = [
    attempt
    for attempt in attempts.attempts.declared
    if attempt.diagnosis in (propriety.IMPROPER[0], propriety.NOT_STRICT[0], propriety.REVERSED[0])
    and attempt.answer is not attempts.random_numbers
]


@pytest.mark.parametrize("attempt", REFUTED, ids=lambda attempt: attempt.answer.__name__)
def test_counterexamples_are_real(attempt):
    loss = attempt.answer
    shown = re.findall(r"\[(.*?)\]", verdict_on(loss).detail, re.S)
    p, rival = (np.array(text.split(","), float) for text in shown)
    assert [p.sum(), rival.sum()] == pytest.approx([1, 1])
    assert np.abs(p - rival).max() > 0.0019
    excess = risk(loss, rival, p) - risk(loss, p, p)
    if attempt.diagnosis == propriety.NOT_STRICT[0]:
        # The forecasts are shown to eight digits.
        assert abs(excess) < 1e-8
    else:
        assert excess < 0


@pytest.mark.parametrize(
    ("loss", "complaint"),
    [
        (lambda pi, y: np.inf * pi[y], "infinite"),
        (lambda pi, y: np.log(pi[y] - 0.5), "NaN"),
        (lambda pi, y: pi[2], "IndexError"),
        (lambda pi, y: 1e308 * (1 - 2 * pi[y]), "overflowing"),
    ],
)
def test_unusable_losses_are_told_why(loss, complaint):
    assert complaint in verdict_on(loss).summary


def test_the_judge_is_economical():
    calls = []

    def counted(pi, y):
        calls.append(pi)
        return reference.my_loss(pi, y)

    assert verdict_on(counted, propriety.screen, checks.SHEETS) is None
    assert verdict_on(counted) is None
    assert len(calls) < 1700
    assert min(pi.min() for pi in calls) >= propriety.STEP


def test_no_loss_that_students_receive_answers_part_e():
    for loss in (fresh(checks.LINEAR), fresh(checks.RECIPROCAL), *demos.TEMPTING.values()):
        assert verdict_on(loss).diagnosis
    for curve, slope in demos.CURVES.values():

        def generated(pi, y, curve=curve, slope=slope):
            return attempts.separable(curve(pi), slope(pi), pi, y)

        assert verdict_on(generated).diagnosis


def test_the_tempting_losses_mislead_as_described():
    draw = demos.tempting_losses.build(risk).draw
    assert "(0.98, 0.01, 0.01) does better" in draw(5, 3, 2, "linear").description
    assert "(0.41, 0.33, 0.26) does better" in draw(5, 3, 2, "steep").description
    assert "distant ones tie" in draw(5, 3, 2, "0–1").description


def test_the_credit_numbers():
    explorer = demos.credit_forecasts.build(reference.squared_loss, reference.log_loss)
    loans = load("german_credit")
    for boldness, linear in ((1, 0.32), (3, 0.26)):
        said = expit(boldness * logit(loans["p_bad"]))
        text = explorer.draw(boldness).description
        shown = [float(number) for number in re.findall(r"[a-z] (0\.\d{3})[,.]", text)]
        exact = [
            metrics.log_loss(loans["bad"], said),
            2 * metrics.brier_score_loss(loans["bad"], said),
            metrics.mean_absolute_error(loans["bad"], said),
        ]
        assert shown == pytest.approx(exact, abs=6e-4)
        assert round(exact[2], 2) == linear
        assert text.endswith("log 0.9, squared 0.9, linear 3.0.")


def test_a_straight_stretch_costs_nothing():
    draw = demos.tangent_gap.build(reference.loss_from_convex).draw
    straight, wavy = demos.CURVES
    assert "exactly as well" in draw(straight, 0.4, 0.6).description
    assert "worse" in draw(straight, 0.25, 0.6).description
    assert "better" in draw(wavy, 0.45, 0.75).description
