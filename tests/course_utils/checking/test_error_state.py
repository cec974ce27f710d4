"""A function runs with the student's settings for warnings, and the check's arithmetic does not."""

import json
import warnings

import numpy as np
import pytest

from course_utils.checking import codec
from course_utils.checking.entry import check
from course_utils.engine.runner.notebook_run import grade_notebook
from course_utils.engine.sandbox.limits import Limits
from course_utils.notebook_file.reading import read_cells
from tests.support import solved

# It is right only if the overflow raises.
FALLS_BACK = """
import contextlib, warnings
{top}
def centre(x):
    with {context}:
        {inside}
        try:
            return np.exp(x + 1000)
        except (RuntimeWarning, FloatingPointError):
            return x - x.mean()
"""
STRICT = "import warnings; warnings.simplefilter('error'); np.seterr(all='raise')"


def falls_back(top="", context="contextlib.nullcontext()", inside=""):
    return FALLS_BACK.format(top=top, context=context, inside=inside)


RIGHT = {
    "catch_warnings": falls_back("", "warnings.catch_warnings()", "warnings.simplefilter('error')"),
    "errstate": falls_back(context="np.errstate(over='raise')"),
    "filter inside": falls_back(inside="warnings.filterwarnings('error')"),
    "seterr inside": falls_back(inside="np.seterr(all='raise')"),
    "filter at the top": falls_back(top="warnings.simplefilter('error')"),
    "seterr at the top": falls_back(top="np.seterr(over='raise')"),
    "harmless warning": "def centre(x):\n    return x - x.mean() + 1 / np.exp(x + 1000)",
    "harmless but strict": f"{STRICT}\ndef centre(x):\n    return x - x.mean() + np.exp(x - 999)",
}
each_right = pytest.mark.parametrize("source", RIGHT.values(), ids=RIGHT)


@pytest.fixture(autouse=True)
def shown():
    """The warnings that reach the student. Whatever a test sets is undone."""
    with warnings.catch_warnings(record=True) as recorded, np.errstate():
        yield recorded


@each_right
def test_the_check_passes_it_quietly(feedback, shown, source):
    assert "public tests passed" in feedback("centre", source)
    assert not [warning for warning in shown if warning.category is RuntimeWarning]


@each_right
def test_the_grader_gives_it_full_marks(toy, toy_suites, launcher, source):
    cells = read_cells(json.dumps(solved(toy[0], centre=source)).encode())
    marks = grade_notebook(cells, toy_suites[0], launcher, Limits())
    assert {mark.question: mark.status for mark in marks}["centre"] == "correct"


def test_a_function_that_raises_on_its_own_overflow_still_fails(feedback):
    source = "def centre(x):\n    np.seterr(over='raise')\n    return np.exp(x + 1000)"
    assert "raised FloatingPointError" in feedback("centre", source)
    assert np.geterr()["over"] == "warn"


def test_strict_settings_do_not_reach_the_checks_own_arithmetic():
    found = []

    def holds(probe, _data):
        (one,) = probe.numbers([(0.0,)])
        found.extend([one / 0, np.mean([])])

    namespace = {"np": np, "f": np.cos}
    exec(STRICT, namespace)
    stored = {"kind": "property", "names": ["f"], "parameters": ["x"], "data": None}
    check(namespace, codec.dumps(stored), holds)
    np.testing.assert_equal(found, [np.inf, np.nan])
    assert np.geterr()["divide"] == "raise"
