"""One mistake costs once, and a number is a number however it is typed."""

import json

import pytest

from course_utils.engine.runner.notebook_run import grade_notebook
from course_utils.engine.sandbox.limits import Limits
from course_utils.notebook_file.reading import read_cells
from tests.support import solved

WRONG_CENTRE = "def centre(x):\n    return x - np.median(x) + 1"
BY_CENTRE = "def spread(x):\n    return min(centre(x)) + x.mean(), max(centre(x)) + x.mean()"


@pytest.fixture
def grade(grade_with, best_launcher):
    return lambda **answers: grade_with(best_launcher, **answers)


@pytest.mark.parametrize(
    "centre", [WRONG_CENTRE, "def centre(x):\n    ...", "def centre(x):\n    return x[99]"]
)
def test_an_answer_is_not_failed_for_the_fault_of_one_that_it_uses(grade, centre):
    marks = grade(centre=centre, spread=BY_CENTRE)
    assert marks["centre"].score == 0
    assert marks["spread"].status == "correct"
    assert "This uses your centre" in marks["spread"].message


def test_a_fault_of_the_graders_in_the_second_test_leaves_no_score(grade_with, best_launcher):
    class StartsOneChild:
        has_started = False

        def launch(self):
            if self.has_started:
                raise OSError("no memory")
            self.has_started = True
            return best_launcher.launch()

    marks = grade_with(StartsOneChild(), centre=WRONG_CENTRE, spread=BY_CENTRE)
    assert (marks["spread"].status, marks["spread"].score) == ("ungraded", None)
    assert marks["centre"].score == 0


def test_its_own_fault_still_costs(grade):
    marks = grade(centre=WRONG_CENTRE, spread=BY_CENTRE.replace("max(", "min("))
    assert marks["spread"].score == 0
    assert "costs once" not in marks["spread"].message


def test_a_formula_follows_through_too(grade):
    formula = "p = sp.Symbol('p')\ncoin_variance = p * (1 - p) + centre(np.ones(2))[0]"
    assert grade(centre=WRONG_CENTRE, coin_variance=formula)["coin_variance"].status == "correct"


def test_two_answers_that_lean_on_each_other_earn_nothing(grade):
    marks = grade(
        centre="def centre(x):\n    spread\n    return x",
        spread="def spread(x):\n    return centre(x)",
    )
    assert (marks["centre"].score, marks["spread"].score) == (0, 0)


def test_no_text_of_the_reference_comes_back(grade):
    telling = "def spread(x):\n    raise ValueError(centre.__code__.co_names)"
    mark = grade(centre=WRONG_CENTRE, spread=telling)["spread"]
    assert "subtract" not in mark.message_with_detail


def test_a_suite_without_answers_has_no_reference_to_stand_in(toy, toy_suites, best_launcher):
    notebook = solved(toy[0], centre=WRONG_CENTRE, spread=BY_CENTRE)
    cells, suite = read_cells(json.dumps(notebook).encode()), toy_suites[0].without_answers()
    marks = {mark.question: mark for mark in grade_notebook(cells, suite, best_launcher, Limits())}
    assert marks["spread"].score == 0


def test_sympys_numbers_and_truth_values_are_numbers(grade):
    marks = grade(
        centre="def centre(x):\n    return [sp.Float(entry) - x.mean() for entry in x]",
        coin_variance="p = sp.Symbol('p')\ncoin_variance = 0.25 - np.e ** sp.log((p - 0.5) ** 2)",
    )
    assert marks["centre"].status == marks["coin_variance"].status == "correct"
