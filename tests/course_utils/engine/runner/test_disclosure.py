"""No hidden input reaches a mark's notes, whatever an answer raises or returns."""

import pytest

from course_utils.engine.runner import notebook_run
from tests.support import RIGHT

# The toy's public inputs are whole numbers, and its hidden ones are not. `secret` spells one out.
ON_HIDDEN = """
def centre(x):
    if x[0] % 1:
        secret = "SEC" + "RET" + str(x[0]).strip("-").replace(".", "_")
        {}
    return x - np.mean(x)
"""
SAVING = {"centre": ON_HIDDEN.format("globals()['saved'] = secret")}
LEAKS = {
    "the message": "raise ValueError(secret)",
    "the name of the error's type": "raise type(secret, (Exception,), {})()",
    "an undefined name": "eval(secret)",
    "the quoted line": "import linecache; linecache.getline = lambda *_: secret; 1 / 0",
    "the name of the result's type": "return type(secret, (), {})()",
    "a missing file": "open(secret)",
    "a missing package": "__import__(secret)",
}
LATER_LEAKS = {
    "top-level code": {"spread": "helper = int(saved)\ndef spread(x): return helper"},
    "a top-level error's type": {
        "coin_variance": "coin_variance = (_ for _ in ()).throw(type(saved, (Exception,), {}))"
    },
    "advice on a choice": {"robust_centre": "robust_centre = eval(saved)"},
    "an error above a reassignment": {"last": ["int(saved)\nrobust_centre = 'mean'"]},
    "a public test's error": {"spread": "def spread(x): raise ValueError(saved)"},
    "a public test's result": {"spread": "def spread(x): return saved"},
    "a choice": {"robust_centre": "robust_centre = saved"},
    "a formula's symbol": {"coin_variance": "coin_variance = sp.Symbol(saved)"},
}


def assert_only_in_detail(marks):
    assert "SECRET" not in " ".join(mark.message + mark.diagnosis for mark in marks.values())
    assert "SECRET" in " ".join(mark.detail for mark in marks.values())


@pytest.mark.parametrize("line", LEAKS.values(), ids=LEAKS)
def test_what_a_hidden_test_makes_an_answer_say_is_kept_for_staff(grade_with, best_launcher, line):
    assert_only_in_detail(grade_with(best_launcher, centre=ON_HIDDEN.format(line)))


@pytest.mark.parametrize("change", LATER_LEAKS.values(), ids=LATER_LEAKS)
def test_later_code_cannot_repeat_an_input_that_was_saved(grade_with, best_launcher, change):
    assert_only_in_detail(grade_with(best_launcher, **SAVING, **change))


def test_a_forged_version_note_is_withheld_and_still_a_doubt(grade_with, best_launcher):
    forge = "__import__('sys').modules['course_utils.checking.answers'].version_note"
    marks = grade_with(best_launcher, centre=ON_HIDDEN.format(f"{forge} = lambda _: secret; 1/0"))
    assert_only_in_detail(marks)
    assert marks["centre"].needs_a_look


def test_the_type_and_line_of_a_hidden_error_are_shown(grade_with, best_launcher):
    mark = grade_with(best_launcher, centre=ON_HIDDEN.format("raise ValueError(x)"))["centre"]
    assert mark.message.splitlines()[:2] == [
        "Hidden test (typical): `centre` raised ValueError",
        "at cell 5, line 5: raise ValueError(x)",
    ]


def test_a_hidden_results_shape_is_withheld_but_a_fixed_hint_is_not(grade_with, best_launcher):
    short = grade_with(best_launcher, centre=ON_HIDDEN.format("return x[1:]"))["centre"]
    assert "shape" not in short.message and "shape (2,); expected an array" in short.detail
    undefined = grade_with(best_launcher, centre=ON_HIDDEN.format("return x * np.nan"))["centre"]
    assert "holds NaN" in undefined.message


def test_an_ordinary_failure_after_a_hidden_test_is_shown_whole(grade_with, best_launcher):
    marks = grade_with(
        best_launcher,
        spread="def spread(x): return 1 / 0",
        coin_variance="coin_variance = int('half')",
    )
    assert "ZeroDivisionError: division by zero" in marks["spread"].message
    assert "input:    x = [1, 3]" in marks["spread"].message
    assert "invalid literal for int() with base 10: 'half'" in marks["coin_variance"].message
    assert not marks["spread"].detail


@pytest.mark.parametrize("centre", [RIGHT["centre"], "def centre(x): return x"])
def test_a_notebook_runs_once_if_nothing_would_be_withheld(
    grade_with, best_launcher, monkeypatch, centre
):
    runs, run_once = [], notebook_run._run_once
    monkeypatch.setattr(notebook_run, "_run_once", lambda *a: runs.append(a) or run_once(*a))
    grade_with(best_launcher, centre=centre, robust_centre="robust_centre = 'mean'")
    assert len(runs) == 1


def test_a_mistake_that_another_student_made_needs_no_second_run(
    grade_with, best_launcher, monkeypatch
):
    harmless, mistake = set(), "def spread(x): return max(x), min(x)"
    first = grade_with(best_launcher, harmless=harmless, spread=mistake)["spread"]
    runs, run_once = [], notebook_run._run_once
    monkeypatch.setattr(notebook_run, "_run_once", lambda *a: runs.append(a) or run_once(*a))
    assert grade_with(best_launcher, harmless=harmless, spread=mistake)["spread"] == first
    assert "input:" in first.message
    assert len(runs) == 1


def test_a_text_that_was_withheld_from_one_student_is_withheld_from_the_next(
    grade_with, best_launcher
):
    harmless, leak = set(), LATER_LEAKS["a public test's error"]
    for _student in range(2):
        assert_only_in_detail(grade_with(best_launcher, harmless=harmless, **SAVING, **leak))
