"""In a real kernel, a check reports errors and warnings from the answer's own cell."""

import pytest

from course_utils.engine.runner.notebook_run import grade_notebook
from course_utils.engine.sandbox.limits import Limits
from course_utils.notebook_file.check_output import read_check_output
from course_utils.notebook_file.reading import Cell
from course_utils.versions import installed_versions
from tests.kernel import Kernel, student_folder
from tests.support import RIGHT

SYMBOL = "p = sp.Symbol('p')\n"
# Each question and answer, with words that both the check and the grader must say.
SLIPS = {
    "a caret": ("coin_variance", f"{SYMBOL}coin_variance = p^2 - p", "`^` is not a power"),
    "a caret in brackets": ("coin_variance", f"{SYMBOL}coin_variance = p - (p^2)", "`^` is not"),
    "no star": ("coin_variance", f"{SYMBOL}coin_variance = (1 - p)(p)", "A `*` is missing"),
    "no star after a symbol": ("coin_variance", f"{SYMBOL}coin_variance = p(1 - p)", "A `*` is"),
    "no quotes": ("robust_centre", "robust_centre = [median]", 'write `"median"`'),
    "a syntax error": ("centre", "def centre(x):\n    return x -", "return x -"),
}


@pytest.fixture(scope="module")
def feedback(toy, toy_suites, tmp_path_factory):
    """Runs some cells and then a question's check, and returns the check's text."""
    name, files = toy[0].problem.name, toy[0].public_test_files
    with Kernel(student_folder(tmp_path_factory.mktemp("student"), name, files)) as kernel:

        def run(question, *cells):
            outputs = kernel.run([toy_suites[0].setup, *cells, f'grader.check("{question}")'])
            return outputs[-1][-1].data["text/plain"]

        yield run


@pytest.mark.parametrize(("question", "source", "words"), SLIPS.values(), ids=SLIPS)
def test_a_slip_that_stops_the_cell_is_named(
    feedback, toy_suites, best_launcher, question, source, words
):
    text = feedback(question, f"{question} = ...", source)
    assert text.startswith(f"{question}: not yet")
    assert words in text
    assert "Not attempted" not in text
    cells = [Cell("code", source), Cell("code", f'grader.check("{question}")')]
    (mark,) = grade_notebook(cells, toy_suites[0], best_launcher, Limits(), [question])
    assert mark.status == "error"
    assert words in mark.message


def test_a_caret_that_raises_nothing_is_named(feedback):
    assert "`^` is not a power" in feedback("coin_variance", f"{SYMBOL}coin_variance = p - p^2")


@pytest.mark.parametrize("earlier", [RIGHT["coin_variance"], f"{SYMBOL}coin_variance = p"])
def test_a_broken_cell_gets_its_error_and_nothing_of_an_earlier_answer(feedback, earlier):
    lines = feedback("coin_variance", earlier, "coin_variance = q * (1 - q)").splitlines()
    assert lines[0] == "coin_variance: not yet"
    assert lines[1].startswith("This cell does not run")
    assert lines[2].startswith("NameError")
    assert not [line for line in lines if "equivalent" in line or "Hidden tests" in line]


def test_a_broken_helper_is_named(feedback):
    helper, answer = "def mean(x):\n    return x.mean()", "def centre(x):\n    return x - mean(x)"
    text = feedback("centre", helper, answer, f"{helper} +")
    assert text.startswith("centre: not yet\nThe cell that sets `mean` does not run")


def test_an_error_that_is_corrected_or_comes_after_the_answer_is_not_mentioned(feedback):
    assert "passed" in feedback("coin_variance", "coin_variance = p^2", RIGHT["coin_variance"])
    assert "passed" in feedback("centre", f"{RIGHT['centre']}\n1 / 0")


def test_the_saved_output_records_the_versions(feedback):
    assert read_check_output(feedback("centre", RIGHT["centre"])).versions == installed_versions()


def test_a_deprecation_gets_a_warning_even_if_the_student_hides_warnings(feedback):
    source = (
        "def centre(x):\n"
        "    warnings.warn('It is going away.', DeprecationWarning)\n"
        "    return x - x.mean()"
    )
    text = feedback("centre", "import warnings\nwarnings.filterwarnings('ignore')", source)
    assert "passed\nWarning: the grader may have a newer version" in text
    assert "It is going away." in text
