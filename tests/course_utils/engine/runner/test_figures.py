"""The grader gives a notebook its own figures, confined or not."""

from dataclasses import replace

import pytest

FIGURES = """
from course_utils.explorers import demo

ONE = 1

@demo
def endless():
    while True:
        pass
"""


@pytest.fixture
def toy_suites(toy_suites):
    suite = toy_suites[0]
    setup = f"from course_utils.demos import spread as demos\n{suite.setup}"
    return [replace(suite, setup=setup, figures={"spread": FIGURES})]


def test_answers_may_use_the_figures_even_after_a_crash_and_none_is_drawn(grade, losses):
    marks = grade(
        first=["import os; os._exit(1)", "import importlib; importlib.reload(demos)"],
        centre="def centre(x):\n    demos.endless()\n    return demos.ONE * x - np.mean(x)",
        spread="from course_utils.demos.spread import ONE\n"
        "def spread(x): return ONE * min(x), max(x) * demo_values[1]",
    )
    assert losses(marks) == {}


def test_another_problems_figures_are_absent_but_their_import_costs_nothing(grade, losses):
    other = "from course_utils.demos import p01_cost_sensitive_loss as demos"
    marks = grade(
        centre=f"{other}\ndef centre(x): return demos.ONE * x - np.mean(x)",
        spread=f"def spread(x):\n    {other}\n    return min(x), max(x)",
    )
    assert losses(marks) == {"spread": "error"}
