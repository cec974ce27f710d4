"""What the check of a derivation says, on chains of the shipped problems."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import sympy as sp

from autograder.authoring import Form
from autograder.course.problem.answer_cells import lines_in, with_lines
from autograder.course.problem.loading import load_problem
from autograder.course.settings.config import SHIPPED_COURSE, read_course
from autograder.errors import AuthoringError
from autograder.release.stored_tests import stored_tests
from course_utils import algebra
from course_utils.checking import check, codec
from course_utils.checking.answers import LocalAnswers, describe_error
from course_utils.checking.derivations.reviewing import Reviewer
from course_utils.checking.derivations.typing_slips import typing_slip
from course_utils.checking.expressions.formula_values import in_floats
from course_utils.checking.verdict import CheckFailed

AFFINE, SIGMOID = "affine_log_ratio_steps", "sigmoid_posterior_steps"
SQUARES = "(x - mu0).T @ S @ (x - mu0) / 2 - (x - mu1).T @ S @ (x - mu1) / 2"
EXPANDED = "x.T @ S @ mu1 - x.T @ S @ mu0 + mu0.T @ S @ mu0 / 2 - mu1.T @ S @ mu1 / 2"
GOAL = "(mu1 - mu0).T @ S @ (x - (mu0 + mu1) / 2)"


@cache
def lda():
    return load_problem(read_course(SHIPPED_COURSE).only(["04"]).entries[0])


def question(name):
    return next(q for q in lda().questions if q.id == name)


@cache
def stored(name):
    return stored_tests(lda(), question(name), seed=1)


def judged(name, *lines):
    """The share of the points that these lines after the first earn, and the public verdict."""
    reference = question(name).reference
    symbols, _, rest = with_lines(reference, [lines_in(reference)[0], *lines]).rpartition("\n")
    namespace = {"sp": sp}
    exec(f"{symbols}\nS = inv(Sigma) if 'Sigma' in dir() else None\n{rest}", namespace)
    points, verdicts = 0, []
    for test in stored(name):
        try:
            check(namespace, codec.dumps(test.stored))
            points += test.points
            verdicts.append(None)
        except CheckFailed as failure:
            verdicts.append(failure.verdict)
    return round(points / question(name).points, 6), verdicts[0]


@pytest.mark.parametrize(
    "first_step",
    [
        SQUARES,
        "0.5 * ((x - mu0) @ S @ (x - mu0) - (x - mu1) @ S @ (x - mu1))",
        "(Sigma**-0.5 @ (x - mu0)).T @ (Sigma**-0.5 @ (x - mu0)) / 2"
        " - (x - mu1).T @ S @ (x - mu1) / 2",
    ],
)
def test_any_valid_route_earns_full_marks(first_step):
    assert judged(AFFINE, first_step, EXPANDED, GOAL) == (1, None)


@pytest.mark.parametrize(
    "lines",
    [
        [GOAL],
        [GOAL, GOAL, GOAL],
        ["(mu1 - mu0).T @ S @ (x - mu1) / 2 + (mu1 - mu0).T @ S @ (x - mu0) / 2", EXPANDED, GOAL],
        [GOAL, EXPANDED, SQUARES],
    ],
    ids=["a jump", "repeats", "the goal split in two", "backwards"],
)
def test_a_chain_that_skips_a_form_loses_marks(lines):
    share, verdict = judged(AFFINE, *lines)
    assert share < 1
    assert "Every line holds" in verdict.summary


def test_each_form_that_is_reached_earns_more_and_the_next_line_is_never_shown():
    (one, first), (two, _) = judged(AFFINE, SQUARES), judged(AFFINE, SQUARES, EXPANDED)
    assert 0 < one < two < 1
    assert "Go on to a line with" in first.summary
    assert "mu0" not in first.text()


@pytest.mark.parametrize(
    ("name", "lines", "diagnosis"),
    [
        (AFFINE, [SQUARES, EXPANDED.replace("+ mu0", "- mu0")], "A sign is wrong"),
        (AFFINE, [SQUARES, EXPANDED.removesuffix(" / 2")], "A factor of 2"),
        (AFFINE, [SQUARES, EXPANDED.replace("x.T @ S @ mu1", "x.T @ Sigma @ mu1")], "An inverse"),
        (
            SIGMOID,
            ["exp(log(pi1 * f1) - log(pi0 * f0 + pi1 * f1) + sp.Integer(0))", "1 / (1 + f0 / f1)"],
            "The priors",
        ),
        (SIGMOID, ["1 / (1 + pi0 * f0 / (pi1 * f1))", "1 + pi1 * f1 / (pi0 * f0)"], "term by term"),
    ],
)
def test_the_first_false_line_is_named_with_values_and_its_slip(name, lines, diagnosis):
    share, verdict = judged(name, *lines, lines[0])
    assert share < 1
    assert verdict.summary == "Line 3 is not equal to line 2."
    assert "x = " in verdict.detail
    assert diagnosis in verdict.diagnosis


def test_a_false_line_after_the_goal_costs_marks():
    assert judged(AFFINE, SQUARES, EXPANDED, GOAL, "x.T @ x")[0] < 1


def test_a_line_that_collapses_to_zero_gets_no_diagnosis():
    assert judged(AFFINE, SQUARES, "x.T @ x - x.T @ x")[1].diagnosis == ""


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("sp.Add(*[c**k for k in range(2000)])", "too long to check"),
        ("sp.Sum(c, (sp.Symbol('k'), 0, 10**9))", "not a small whole number"),
        ("sp.Integer(10)**5000 * c", "no real value"),
        ("log(-pi0)", "no real value"),
        ("sp.Symbol('z')", "`z`, which is not one of the question's symbols"),
        ("'1 / (1 + f0)'", "Leave out the quotes"),
        ("pi0 == 1 - pi1", "Leave out `==`"),
        ("sp.Integral(c, c)", "`Integral`"),
        ("*[c] * 50", "more than 40 lines"),
    ],
)
def test_a_huge_or_malformed_line_gets_a_clear_message(line, message):
    share, verdict = judged(SIGMOID, line)
    assert share == 0
    assert message in verdict.text()


def test_a_remembered_line_costs_as_much_as_a_new_one():
    derivation = codec.loads(stored(SIGMOID)[0].stored["derivation"])
    zeros = [["sum", 4], ["sum", 4], 0.0, "i", 0.0, 100.0, "j", 0.0, 100.0]
    lines = [[["add", 2], *derivation["start"], *zeros]] * 20
    reviewer = Reviewer(derivation)
    first = reviewer.review(lines)
    assert 1 < first.lines_that_hold < len(lines)
    assert "too much work" in first.fault.summary
    assert reviewer.review(lines) == first


def test_the_public_test_holds_no_line_but_the_first():
    derivation = codec.loads(stored(SIGMOID)[0].stored["derivation"])
    assert not derivation["definitions"]
    assert not {"sigma", "exp"} & {t[0] for t in derivation["start"] if isinstance(t, list)}
    assert all(field in Form.__annotations__ for form in derivation["forms"] for field in form)


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("[(a + 1)\n(a + 2)]", "comma"),
        ("Sum(p[c])", "needs its index"),
        ("p(c)", "square brackets"),
        ("np.log(a)", "do not work on symbols"),
    ],
)
def test_a_slip_of_typing_is_named(source, advice, tmp_path):
    size = algebra.sizes("K")
    namespace = {"np": np, "Sum": algebra.Sum, "a": algebra.scalars("a")}
    namespace |= {"p": algebra.arrays("p", size), "c": algebra.indices("c", size)}
    (cell := tmp_path / "cell.py").write_text(source)
    with pytest.raises((TypeError, ValueError)) as caught:
        exec(compile(source, cell, "exec"), namespace)
    slip = typing_slip(describe_error(caught.value, namespace))
    assert advice in f"{slip.name} {slip.advice}"


def test_matrices_that_do_not_fit_are_explained():
    x, m = algebra.vectors("x", size := algebra.sizes("D")), algebra.matrices("M", size, size)
    with pytest.raises(TypeError, match=r"Is a `\.T`, a factor or a bracket missing"):
        x.T @ m + x
    with pytest.raises(TypeError, match=r"@ inv\(M\)"):
        x / m


def test_the_short_names_still_work_on_numbers():
    assert algebra.log(algebra.exp(np.array([2.0]))) == pytest.approx([2])
    assert algebra.det(algebra.inv(2 * np.eye(2))) == pytest.approx(0.25)
    assert algebra.diff([1, 4]).tolist() == [3]


@pytest.mark.parametrize(
    ("forms", "message"),
    [
        (lambda forms: forms[-1:], "a jump would earn full marks"),
        (lambda forms: [Form("a line", has=["sgma"]), *forms], "Did you mean 'sigma'"),
        (lambda forms: [Form("a line", has=["det"]), *forms], "no line of the reference"),
    ],
)
def test_an_authors_slip_in_the_forms_is_refused(forms, message):
    own = question(SIGMOID)
    changed = replace(own, check=replace(own.check, forms=forms(own.check.forms)))
    with pytest.raises(AuthoringError, match=message):
        stored_tests(lda(), changed, seed=1)


@pytest.mark.parametrize(
    ("formula", "is_quick"),
    [
        ("log(1 + exp(p)) / (1 - p)**2 - log(factorial(p)) + sqrt(pi)", True),
        ("log(-p) - log(-1 - p)", False),
        ("log(exp(2000 * p) + 1)", False),
        ("Max(p, 1)", False),
        ("log(Sum(exp(k * p) / factorial(k), (k, 0, oo)))", True),
        ("Sum(log(k + p), (k, 1, 4)) + Sum(k, (k, 1, 0))", True),
        ("Sum(p / k**2, (k, 1, oo))", False),
        ("Sum((-6 * p)**k / factorial(k), (k, 0, oo))", False),
        ("Sum(p * k, (k, 5, 1))", False),
    ],
)
def test_a_formula_has_sympys_values_whichever_way_it_is_worked_out(formula, is_quick):
    formula, samples = sp.sympify(formula), [{"p": 0.5}, {"p": 3}]
    assert (in_floats(formula, samples) is not None) == is_quick
    exact = [formula.subs("p", sp.Rational(sample["p"])).doit() for sample in samples]
    expected = [complex(value).real for value in exact]
    assert LocalAnswers({"f": formula}).evaluate("f", samples) == pytest.approx(expected, 1e-12)
