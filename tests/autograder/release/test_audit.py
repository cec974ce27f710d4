"""Each kind of leak is planted in a file that students receive, and must be found."""

import json

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.course.settings.config import read_course
from autograder.release.audit import LeakAudit
from autograder.release.printable import notebook_html
from autograder.release.student_folder import student_files
from tests.support import TOY

NOTEBOOK = "1_spread.ipynb"


@pytest.fixture(scope="module")
def files(toy):
    return student_files(read_course(TOY), toy)


@pytest.fixture(scope="module")
def find_leaks(toy):
    return LeakAudit(toy).find_leaks


def planted(files, place, text):
    """Just the file with the leak, since searching the data sets again would be slow."""
    if place == "module":
        return {"course_utils/extra.py": text.encode()}
    notebook = json.loads(files[NOTEBOOK])
    lines = text.splitlines(keepends=True)
    cell = {"source": lines} if place == "cell" else {"source": "", "outputs": [{"text": lines}]}
    notebook["cells"].append(cell)
    return {NOTEBOOK: json.dumps(notebook).encode()}


def test_a_clean_folder_passes(files, find_leaks):
    assert find_leaks(files) == []


@pytest.mark.parametrize("place", ["module", "cell", "output"])
@pytest.mark.parametrize(
    ("text", "found"),
    [
        (
            "def aid(x):\n    return np.subtract(\n  x,  # values\n  average(x),\n)",
            "question centre",
        ),
        ("coin_variance = p*(1-p)", "solution of 1_spread, question coin_variance"),
        ("robust_centre = 'median'", "question robust_centre"),
        (
            "their mean, and that is exactly the amount that we\ntake away from them in total",
            "model answer",
        ),
        ("Splits the sum into the values and the copies of their mean", "rubric"),
        ("x = 1 # SOLUTION", "staff marker"),
    ],
)
def test_planted_text_is_found(files, find_leaks, place, text, found):
    assert found in "\n".join(find_leaks(planted(files, place, text)))


def test_hidden_results_are_found_as_stored_or_as_decimals(files, find_leaks, toy):
    hidden_file = toy[0].grading_files["tests/centre.py"].decode().replace("hidden=True", "")
    printed = str(toy[0].tests["centre"][1].stored["accepted"][0][0])
    with_data = {name: data for name, data in files.items() if not name.endswith(".py")}
    for text in (hidden_file, printed):
        (leak,) = find_leaks(with_data | planted(files, "module", text))
        assert leak == "course_utils/extra.py holds hidden results of 1_spread, question centre"


def test_a_hidden_property_is_found(files, find_leaks, toy):
    leaks = find_leaks(planted(files, "module", toy[1].tests["square_root"][1].code))
    assert "a hidden test of 2_signs" in leaks[0]


def test_answers_are_found_in_a_page_through_its_colours_and_maths(find_leaks):
    cells = [
        new_code_cell("def aid(x):\n    return np.subtract(x, average(x))"),
        new_markdown_cell(
            r"The *values* add up to $\log N$ times their mean, and that is exactly the amount"
        ),
    ]
    page = notebook_html(new_notebook(cells=cells)).encode()
    leaks = "\n".join(find_leaks({"handout.html": page}))
    assert "the solution of 1_spread, question centre" in leaks
    assert "the model answer of 1_spread" in leaks


def test_staff_files_are_found_by_name(find_leaks):
    assert "staff file" in find_leaks({"a/reference.cpython.pyc": b""})[0]
