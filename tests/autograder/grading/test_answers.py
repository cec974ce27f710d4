"""Which cells are stored as an answer, and what its digest covers."""

import json

import pytest

from autograder.gradebook.store.answers import cells_of_answer
from autograder.grading.answers import answers_in
from course_utils.notebook_file.manifest import Outline, Question
from course_utils.notebook_file.reading import PLAIN, Cell, Image, Output

FUNCTION, FORMULA = Question("centre", "code", 1, ("centre",)), Question("b", "formula", 1, ("b",))
DEF, STUB = "def centre(x):\n    return x - x.mean()", "def centre(x):\n    ..."


def answer(question, *sources):
    cells = [Cell("code", source) for source in sources]
    (found,) = answers_in(cells, Outline("n", "", (question,)))
    return found


def shown(question, *sources):
    return [cell.source for cell in cells_of_answer(answer(question, *sources).content)]


@pytest.mark.parametrize(
    ("question", "source"),
    [
        (FUNCTION, "centre = lambda x: x - 1"),
        (FUNCTION, "centre = lambda x: (x - 1"),
        (FUNCTION, "centre = np.vectorize(f1)"),
        (FUNCTION, "from helpers1 import (\n    centre,\n)"),
        (FUNCTION, "from scipy.stats import zscore1 as centre"),
        (FORMULA, "a, b = 2, 1"),
        (FORMULA, "(a, b) = solve(1)"),
        (FORMULA, "a = 2; b = 1"),
        (FORMULA, "b: float = 1"),
    ],
)
def test_any_way_to_give_an_answer_is_shown_and_digested(question, source):
    assert shown(question, "x = 3", source, f"print({question.id})") == [source]
    assert answer(question, source).digest != answer(question, source.replace("1", "7")).digest


@pytest.mark.parametrize("first", [STUB, DEF])
def test_a_lambda_beside_a_def_is_part_of_the_answer(first):
    assert shown(FUNCTION, first, "centre = lambda x: 1") == [first, "centre = lambda x: 1"]


@pytest.mark.parametrize(
    "other", ["centre = centre(x)", "from scipy import centre", "def f():\n    centre = 1"]
)
def test_a_digest_from_an_earlier_release_still_holds(other):
    assert answer(FUNCTION, DEF, other).digest == "47dfbd3c9e5bdc93"


def test_a_cell_that_an_earlier_release_stored_keeps_its_outputs():
    stored = {"kind": "code", "source": "f()", "id": "a", "result": "1", "printed": "text"}
    stored |= {"attachments": [["p", "image/png", "AA"]], "plots": [["plot", "image/png", "BB"]]}
    outputs = (Output(PLAIN, "text"), Output("image/png", "BB"))
    assert cells_of_answer(json.dumps([stored])) == [
        Cell("code", "f()", "a", (Image("p", "image/png", "AA"),), "1", outputs)
    ]
