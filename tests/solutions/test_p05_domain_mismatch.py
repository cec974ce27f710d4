"""The references, model answers and quoted numbers of the domain mismatch problem."""

from itertools import product

import numpy as np
import pytest
import sympy as sp
from scipy.stats import fisher_exact
from sklearn.dummy import DummyClassifier
from sklearn.metrics import zero_one_loss

from autograder.course.problem.loading import load_problem
from autograder.course.settings.config import read_course
from autograder.errors import AuthoringError
from autograder.release.stored_tests import stored_tests
from course_utils.checking.verdict import CheckFailed
from course_utils.data import load
from course_utils.explorers import Menu
from solutions.p05_domain_mismatch import checks, reference
from solutions.p05_domain_mismatch import figures as demos
from tests.classroom import command
from tests.solutions.shipped import run

PAIRS = list(product((0, 1), repeat=2))
EPS = reference.eps
SAMPLE, TARGET = 1 - EPS, EPS
RANGE = sp.Interval.open(0, sp.Rational(1, 4))


def counted_population(rng):
    """Rows, and the probabilities that describe them exactly. An odd size rules out a tie."""
    counts = 2 * rng.integers(1, 30, 4) + [1, 0, 0, 0]
    x, y = np.repeat(PAIRS, counts, axis=0).T
    return x, y, x.mean(), np.array([y[x == 0].mean(), y[x == 1].mean()])


def probability(event, p_x1):
    """In the notebook's family, by adding up the joint table."""
    return sp.expand(
        sum(
            (p_x1 if x else 1 - p_x1) * (1 - EPS if x == y else EPS)
            for x, y in PAIRS
            if event(x, y)
        )
    )


def risk(f, p_x1):
    return probability(lambda x, y: f[x] != y, p_x1)


def always_positive(expression):
    return sp.solveset(expression <= 0, EPS, RANGE) == sp.EmptySet


@pytest.mark.parametrize("seed", range(20))
def test_risk_and_best_constant_match_scikit_learn(seed):
    x, y, p_x1, p_y1_given_x = counted_population(np.random.default_rng(seed))
    for f in map(np.array, PAIRS):
        expected = zero_one_loss(y, f[x])
        assert reference.population_risk(f, p_x1, p_y1_given_x) == pytest.approx(expected)
    majority = DummyClassifier(strategy="most_frequent").fit(x, y).predict([0])[0]
    assert reference.best_constant(p_x1, p_y1_given_x) == majority


@pytest.mark.parametrize("seed", range(10))
def test_weighted_loss_is_the_target_risk(seed):
    rng = np.random.default_rng(seed)
    x, y, p_x1, p_y1_given_x = counted_population(rng)
    for target, f in product((0.0, rng.random(), 1.0), map(np.array, PAIRS)):
        weights = reference.importance_weights(x, p_x1, target)
        assert weights.mean() == pytest.approx(1)
        assert zero_one_loss(y, f[x], sample_weight=weights) == pytest.approx(
            reference.population_risk(f, target, p_y1_given_x)
        )


@pytest.mark.parametrize(
    ("p_x1", "best", "constant", "positive_rate"),
    [
        (SAMPLE, "best_in_sample", "best_constant_in_sample", "sample_positive_rate"),
        (TARGET, "best_in_target", "best_constant_in_target", "target_positive_rate"),
    ],
)
def test_choices_and_rates_hold_over_the_whole_range(p_x1, best, constant, positive_rate):
    f, c, rate = (getattr(reference, name) for name in (best, constant, positive_rate))
    assert risk(f, p_x1) == EPS
    assert all(always_positive(risk(g, p_x1) - risk(f, p_x1)) for g in PAIRS if g != f)
    assert always_positive(risk((1 - c, 1 - c), p_x1) - risk((c, c), p_x1))
    assert probability(lambda _, y: y == 1, p_x1) == sp.expand(rate)


def course_with(tmp_path, old, new):
    """Problem 5 in a course whose author changed one line of reference.py."""
    assert command("init", tmp_path / "mine", "--edition", "core").exit_code == 0
    file = tmp_path / "mine" / "p05_domain_mismatch" / "reference.py"
    file.write_text(file.read_text().replace(old, new))
    return read_course(tmp_path / "mine").only(["05_domain_mismatch"]).entries[0]


def test_a_number_changed_in_the_reference_reaches_every_check(tmp_path):
    problem = load_problem(course_with(tmp_path, "TARGET_P_X1 = eps", "TARGET_P_X1 = eps / 2"))
    questions = {question.id: question for question in problem.questions}
    rate = probability(lambda _, y: y == 1, EPS / 2)
    first = reference.R_trained - reference.R_best
    steps = [first, 1 - 2 * reference.R_best, sp.expand(1 - 2 * rate)]
    for name, answer in (("target_positive_rate", rate), ("constant_regret_steps", steps)):
        tests = stored_tests(problem, questions[name], 0)
        for test in tests:
            run(test, {name: answer})
        with pytest.raises(CheckFailed):
            run(tests[0], {name: getattr(reference, name)})


def test_a_number_that_leaves_a_choice_without_one_answer_stops_the_build(tmp_path):
    with pytest.raises(AuthoringError, match="the best classifier depends on eps"):
        load_problem(course_with(tmp_path, "TARGET_P_X1 = eps", "TARGET_P_X1 = 4 * eps"))


def test_regrets_follow_from_their_definition():
    flexible = risk(reference.best_in_sample, TARGET) - risk(reference.best_in_target, TARGET)
    assert flexible == reference.flexible_regret
    trained, best = [reference.best_constant_in_sample] * 2, [reference.best_constant_in_target] * 2
    regret = risk(trained, TARGET) - risk(best, TARGET)
    assert regret == sp.expand(reference.constant_regret) == 1 - 4 * EPS + 4 * EPS**2
    assert sp.limit(regret, EPS, 0) == 1
    # The rubric warns of this coincidence.
    assert risk(trained, TARGET) - risk(trained, SAMPLE) == regret
    assert sp.expand(reference.sample_positive_rate + reference.target_positive_rate) == 1


@pytest.mark.parametrize(("p_x1", "least"), [(0.9, 0.04), (0.1, 0.36)])
def test_risk_can_change_without_regret(p_x1, least):
    risks = {f: reference.population_risk(f, p_x1, (0.4, 1)) for f in PAIRS}
    assert min(risks, key=risks.get) == (0, 1)
    assert risks[0, 1] == pytest.approx(least)


def test_every_hidden_group_needs_both_constants_and_has_no_accidental_tie():
    for seed in range(200):
        for group in checks.best_constant_tests(np.random.default_rng(seed)):
            assert all(((p >= 0) & (p <= 1)).all() for _, p in group.calls)
            gaps = np.array([p @ [1 - share, share] - 0.5 for share, p in group.calls])
            assert (gaps > 0).sum() == (gaps < 0).sum() > 0
            assert (np.abs(gaps[gaps != 0]) > 5e-5).all()


@pytest.mark.parametrize(
    ("got", "accepted"),
    [
        ([1e-20, 3e-20, 0], True),
        ([1e20, 3e20, 0], True),
        ([-1, -3, 0], False),
        ([0, 0, 0], False),
        ([2, 4, 1], False),
        ([1, 3.001, 0], False),
    ],
)
def test_weights_are_accepted_up_to_a_positive_factor(got, accepted):
    assert (checks.proportional(np.array(got, float), np.array([1.0, 3, 0])) is None) == accepted


def test_quoted_hospital_numbers():
    everyone = load("heart_disease")
    patients = everyone.dropna(subset="exercise_angina")
    assert (len(patients), len(everyone)) == (865, 920)
    shares = patients.groupby("hospital")["exercise_angina"].mean().round(2).to_dict()
    assert shares == {"Cleveland": 0.33, "Hungary": 0.30, "Long Beach": 0.65, "Switzerland": 0.44}
    without = patients[patients["exercise_angina"] == 0].groupby("hospital")["ill"]
    pair = ["Cleveland", "Switzerland"]
    assert without.mean()[pair].round(2).tolist() == [0.31, 0.90]
    assert fisher_exact(without.value_counts().unstack().loc[pair]).pvalue < 1e-10
    text = demos.hospitals.build(reference.importance_weights).first_picture().description
    assert "(0, 0), which is 0.46 in Cleveland" in text
    assert "Long Beach 0.61 against 0.78; Switzerland 0.51 against 0.93" in text


@pytest.mark.parametrize(
    ("formula", "verdict"),
    [(reference.constant_regret, "agree with"), (1 - 4 * EPS - 4 * EPS**2, "differ from")],
)
def test_regret_explorer_holds_formulas_against_functions(formula, verdict):
    explorer = demos.regrets.build(reference.population_risk, reference.best_constant, 0, formula)
    text = explorer.first_picture().description
    assert verdict in text
    assert "For the flexible class, your formula gives 0.000" in text


def test_explorers_draw_at_every_extreme_with_other_conventions():
    def risk_in_list(*arguments):
        return [reference.population_risk(*arguments)]

    def truth_value(*arguments):
        return bool(reference.best_constant(*arguments))

    def scaled_list(*arguments):
        return list(7 * reference.importance_weights(*arguments))

    constant_regret = (1 - 2 * sp.Symbol("eps")) ** 2
    for explorer in (
        demos.regrets.build(risk_in_list, truth_value, sp.Integer(0), constant_regret),
        demos.risk_lines.build(risk_in_list),
        demos.hospitals.build(scaled_list),
    ):
        extremes = [
            (c.options[0], c.options[-1]) if isinstance(c, Menu) else (c.low, c.high)
            for c in explorer.controls.values()
        ]
        for values in product(*extremes):
            text = explorer.draw(**dict(zip(explorer.controls, values, strict=True))).description
            assert "nan" not in text
            assert "differ" not in text
