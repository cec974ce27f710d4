"""What the check of a derivation says, on chains of the shipped problems."""

import math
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
from course_utils.algebra.typesetting import line_latex
from course_utils.checking import check, codec
from course_utils.checking.answers import LocalAnswers, describe_error
from course_utils.checking.derivations.reviewing import Reviewer
from course_utils.checking.derivations.typing_slips import typing_slip
from course_utils.checking.expressions.folded_lines import marked_lines
from course_utils.checking.expressions.formula_values import in_floats
from course_utils.checking.verdict import CheckFailed
from tests.course_utils.checking import derivation_chains as chains
from tests.course_utils.checking.derivation_chains import AFFINE, EXPANDED, GOALS, SIGMOID, SQUARES
from tests.kernel import run_as_cell

GOAL = GOALS[AFFINE]
SYMBOLS = """from course_utils.algebra import *
K = sizes("K")
a = scalars("a")
p = arrays("p", K)
c = indices("c", K)
x, mu1 = vectors("x mu1", K)
Sigma = matrices("Sigma", K, K)"""
PROBLEMS = {
    "00": (chains.QUADRATIC, chains.NAIVE),
    "04": (AFFINE, SIGMOID),
    "05": (chains.REGRET,),
    "06": (chains.RISK, chains.SQUARED, chains.LOG),
    "07": (chains.PARTITION,),
}


@cache
def loaded(number):
    return load_problem(read_course(SHIPPED_COURSE).only([number]).entries[0])


def problem_of(name):
    return loaded(next(number for number, names in PROBLEMS.items() if name in names))


def question(name):
    return next(q for q in problem_of(name).whole_body if getattr(q, "id", "") == name)


@cache
def stored(name):
    return stored_tests(problem_of(name), question(name), seed=1)


def stored_with(name, **changes):
    changed = replace(question(name), check=replace(question(name).check, **changes))
    return stored_tests(problem_of(name), changed, seed=1)


def first_line(name):
    return lines_in(question(name).reference)[0]


def judged(name, *lines, tests=None):
    """The share of the points that these lines after the first earn, and the public verdict."""
    namespace = {"sp": sp, "np": np, "math": math, "identity": algebra.identity}
    run_as_cell(with_lines(question(name).reference, [first_line(name), *lines]), namespace)
    points, verdicts = 0, []
    for test in tests or stored(name):
        try:
            check(namespace, codec.dumps(test.stored))
            points += test.points
            verdicts.append(None)
        except CheckFailed as failure:
            verdicts.append(failure.verdict)
    return round(points / question(name).points, 6), verdicts[0]


@pytest.mark.parametrize("name", GOALS)
def test_one_real_step_is_enough(name):
    for step in chains.STEPS[name]:
        assert judged(name, step, GOALS[name]) == (1, None), step


@pytest.mark.parametrize(("name", "lines"), chains.RIGHT)
def test_any_route_and_any_ending_earns_full_marks(name, lines):
    assert judged(name, *lines) == (1, None)


@pytest.mark.parametrize(("name", "slip"), chains.SLIPS)
def test_a_slip_costs_marks_even_if_the_goal_follows(name, slip):
    share, verdict = judged(name, chains.STEPS[name][0], slip, GOALS[name])
    assert share < 1
    assert verdict.summary == "Line 3 is not equal to line 2."


@pytest.mark.parametrize("name", chains.NUMBERS)
def test_a_padded_jump_earns_no_more_than_a_bare_one(name):
    bare, _ = judged(name, GOALS[name])
    for padding in chains.PADDINGS:
        ends = (first_line(name), GOALS[name])
        padded = [padding.format(end, chains.NUMBERS[name]) for end in ends]
        share, verdict = judged(name, *padded, GOALS[name])
        assert share == bare < 1, padding
        assert "no step" in verdict.summary


@pytest.mark.parametrize(("name", "line"), chains.DISGUISED_GOALS)
def test_the_goal_in_disguise_is_no_step(name, line):
    assert judged(name, line, GOALS[name])[0] == judged(name, GOALS[name], line)[0] < 1


@pytest.mark.parametrize(("name", "line"), chains.COPIES)
def test_a_copy_of_what_is_printed_earns_nothing_however_it_is_padded(name, line):
    padded = [padding.format(line, chains.NUMBERS[name]) for padding in chains.PADDINGS]
    share, verdict = judged(name, *padded)
    assert share == 0
    assert "Every line holds so far" in verdict.summary


@pytest.mark.parametrize(
    ("line", "is_a_step"),
    [
        ("-({G} - ({G} + 1) + log(pi[y]) + 1)", True),
        ("-log(pi[y]) + {G} - {G}", False),
        ("{G} - log(pi[y]) - {G}", False),
        ("-(log(pi[y]) * {G} / {G})", False),
        ("-1 * log(pi[y])", False),
    ],
)
def test_working_that_sympy_folds_is_a_step_and_padding_is_not(line, is_a_step):
    name = chains.LOG
    lines = [first_line(name), line.format(G=chains.G), GOALS[name]]
    answer = run_as_cell(with_lines(question(name).reference, lines), {})[name]
    assert answer[1] == answer[2]
    reviewer = Reviewer(codec.loads(stored(name)[0].stored["derivation"]))
    assert reviewer.review(marked_lines(name, answer)).has_a_step == is_a_step


@pytest.mark.parametrize(("printed", "earns"), [([], True), (["goal"], False), (None, False)])
def test_a_jump_earns_a_part_only_if_the_goal_had_to_be_found(printed, earns):
    share, _ = judged(SIGMOID, GOALS[SIGMOID], tests=stored_with(SIGMOID, printed=printed))
    assert (share > 0) == earns


def test_a_form_earns_nothing_if_printed_facts_lead_to_it():
    forms = [Form("no f1", lacks=["f1"]), question(SIGMOID).check.forms[-1]]
    line = "pi1 * f0 * exp(x.T @ beta - c) / (pi0 * f0 + pi1 * f0 * exp(x.T @ beta - c))"
    assert judged(SIGMOID, line, tests=stored_with(SIGMOID, forms=forms, printed=[]))[0] > 0
    assert judged(SIGMOID, line, tests=stored_with(SIGMOID, forms=forms, printed=["f1"]))[0] == 0


def test_coming_further_earns_more_with_or_without_the_earlier_forms():
    ratio = chains.STEPS[SIGMOID][0]
    exponential = "pi1 * exp(x.T @ beta - c) / (pi0 + pi1 * exp(x.T @ beta - c))"
    (one, verdict), (two, _) = judged(SIGMOID, ratio), judged(SIGMOID, ratio, exponential)
    assert 0 < one < two < 1
    assert judged(SIGMOID, exponential, "pi1")[0] == two
    assert "beta" not in verdict.text()


@pytest.mark.parametrize(
    ("name", "lines", "diagnosis"),
    [
        (AFFINE, [SQUARES, EXPANDED.replace("+ mu0", "- mu0")], "A sign is wrong"),
        (AFFINE, [SQUARES, EXPANDED.removesuffix(" / 2")], "A factor of 2"),
        (AFFINE, [SQUARES, EXPANDED.replace("inv(Sigma)", "Sigma", 1)], "An inverse"),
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
        ("a^2", "`^` is not a power"),
        ("x.T @ Sigma^-1 @ x", "`inv(M)`"),
        ("(x - mu1)^T @ x", "`.T`"),
        ("e^(-a)", "`exp(z)`"),
        ("inv(sigma)", "`sigma` is the sigmoid"),
        ("x.T @ sigma @ x", "`sigma` is the sigmoid"),
        ("x - mu_1", "Did you mean `mu1`?"),
        ("ln(a)", "Did you mean `log`?"),
        ("Sigma.det()", "`det(M)`"),
    ],
)
def test_a_slip_of_typing_is_named_with_the_questions_symbols(source, advice):
    cell = f"{SYMBOLS}\n{source}"
    namespace = {"np": np}
    with pytest.raises((TypeError, ValueError, NameError, AttributeError)) as caught:
        run_as_cell(cell, namespace)
    slip = typing_slip(describe_error(caught.value, namespace), cell)
    assert advice in f"{slip.name} {slip.advice}"
    assert slip.advice.endswith("`K`, `a`, `p`, `c`, `x`, `mu1`, `Sigma`.")


def test_the_identity_is_typeset():
    size = algebra.sizes("D")
    assert line_latex(algebra.identity(size) + algebra.matrices("M", size, size)) == "I + M"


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
        (lambda forms: [Form("a line", lacks=["det"])], "the first line already has"),
        (lambda forms: [Form("a line", has=["sgma"]), *forms], "Did you mean 'sigma'"),
        (lambda forms: [Form("a line", has=["det"]), *forms], "no line of the reference"),
    ],
)
def test_an_authors_slip_in_the_forms_is_refused(forms, message):
    with pytest.raises(AuthoringError, match=message):
        stored_with(SIGMOID, forms=forms(question(SIGMOID).check.forms))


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
