import numpy as np
import pytest

from course_utils.checking import codec
from course_utils.checking.entry import check
from course_utils.checking.precision import precision_advice
from course_utils.checking.verdict import CheckFailed

INPUTS = [np.array([0.3, 2.0]), 5.0]
STORED = {
    "kind": "cases",
    "names": ["f"],
    "parameters": ["x"],
    "parts": [],
    "atol": 1e-9,
    "any_length": False,
    "calls": [[x] for x in INPUTS],
    "accepted": [[np.sqrt(x)] for x in INPUTS],
    "mistakes": [],
}


def run_check(expression):
    namespace = {"np": np}
    exec(f"def f(x):\n    return {expression}", namespace)
    check(namespace, codec.dumps(STORED))


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("np.sqrt(np.float32(x))", "digits of a float32"),
        ("np.sqrt(x, dtype='f').astype(float)", "digits of a float32"),
        ("np.sqrt(np.float32(x).astype(float))", "float32"),
        ("np.round(np.sqrt(x), 7)", "rounded to 7 decimals"),
    ],
)
def test_an_imprecise_answer_that_passes_gets_a_warning(capsys, expression, words):
    run_check(expression)
    assert words in capsys.readouterr().err


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("np.sqrt(np.float16(x))", "digits of a float16"),
        ("np.round(np.sqrt(x), 3)", "rounded to 3 decimals"),
    ],
)
def test_an_imprecise_answer_that_fails_is_told_why(expression, words):
    with pytest.raises(CheckFailed, match=f"Precision is lost.*{words}"):
        run_check(expression)


@pytest.mark.parametrize(
    "expression", ["np.float32(x) / 2", "np.sqrt(x) + 1e-5", "np.float32([np.sqrt(x)])"]
)
def test_another_mistake_is_not_blamed_on_precision(expression):
    with pytest.raises(CheckFailed) as caught:
        run_check(expression)
    assert not caught.value.verdict.diagnosis


def test_a_precise_answer_gets_no_warning(capsys):
    run_check("np.exp(np.log(x) / 2)")
    assert not capsys.readouterr().err


@pytest.mark.parametrize(
    ("got", "expected"), [(1.0, 0.99996), (0.0, 2e-9), (0.25, 0.2501), (1 - 2**-15, 1 - 2**-16)]
)
def test_a_number_that_is_short_by_nature_is_no_evidence(got, expected):
    assert precision_advice([got], [expected]) == ""


def test_one_short_result_beside_a_precise_one_is_no_evidence():
    assert precision_advice([330.0, np.pi], [333.3, np.pi]) == ""


def test_a_helper_in_float32_gets_a_warning_even_if_the_results_are_exact(feedback, capsys):
    source = "def short(x): return x.astype('float32')\ndef centre(x): return short(x) - x.mean()"
    assert "public tests passed" in feedback("centre", source)
    assert "Your code mentions float32" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("rounded", "warned"),
    [("np.round(c, 4)", True), ("c.round(decimals=2)", True), ("np.round(c)", False)],
)
def test_rounding_gets_a_warning_even_if_the_results_are_exact(feedback, capsys, rounded, warned):
    source = f"def centre(x):\n    c = x - x.mean()\n    return {rounded}"
    assert "public tests passed" in feedback("centre", source)
    assert ("Your code rounds" in capsys.readouterr().err) == warned
