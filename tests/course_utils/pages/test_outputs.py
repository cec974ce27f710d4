"""Whatever a written answer displayed is shown, in order, and runs no script."""

import json
import re

import pytest

from autograder.gradebook.store.answers import cells_of_answer
from autograder.grading.answers import answers_in
from course_utils.notebook_file.manifest import Outline, Question
from course_utils.notebook_file.pictures import addresses_outside
from course_utils.notebook_file.reading import read_cells
from course_utils.pages.students_text import cells_html
from tests.classroom import PIXEL

SVG = (
    '<svg width="30" height="20"><script>parent.ran = 1</script><rect width="9" height="9"/></svg>'
)
SVG_FILE = '<?xml version="1.0"?>\n' + SVG.replace(
    "<svg", '<svg xmlns="http://www.w3.org/2000/svg"'
)
TABLE = '<style>td { color: red }</style><table class="dataframe"><tr><td>0.25</td></tr></table>'
PNG_TAG, SVG_TAG = f'src="data:image/png;base64,{PIXEL}"', 'src="data:image/svg+xml;base64,'
SHOWN = {
    "an SVG plot": ({"image/svg+xml": SVG_FILE.splitlines(keepends=True)}, SVG_TAG),
    "PDF and PNG": ({"application/pdf": "JVBERi0x", "image/png": PIXEL}, PNG_TAG),
    "PDF alone": ({"application/pdf": "JVBERi0x"}, "only in the notebook itself"),
    "Math or SymPy": ({"text/latex": r"$\displaystyle \frac{a}{b}$"}, "<mfrac>"),
    "Latex": ({"text/latex": r"\begin{align}a &= \sqrt{b}\end{align}"}, "<msqrt>"),
    "Markdown": ({"text/markdown": "**So** $x^2$"}, "<strong>So</strong>"),
    "a scan in HTML": ({"text/html": f"<img width=300 {PNG_TAG}>"}, PNG_TAG),
    "a scan in lines": (
        {"text/html": f"<img src='data:image/png;base64, {PIXEL[:76]}\n{PIXEL[76:]}\n'>"},
        PNG_TAG,
    ),
    "SVG in HTML": ({"text/html": f"<div>{SVG}</div>"}, SVG_TAG),
    "maths in HTML": ({"text/html": "<p>So $x^2$</p>"}, "<msup>"),
    "a table": ({"text/html": TABLE}, "<td>0.25</td>"),
    "prices": ({"text/html": "<table><tr><td>$5</td><td>$6 &lt;b&gt;"}, "<td>$6 &lt;b&gt;</td>"),
    "a script": ({"text/html": "<script>window.ran = 1</script>"}, "only in the notebook itself"),
}


def stored_answer(*outputs):
    """The cells of an answer with these outputs, after a trip through the gradebook's form."""
    cell = {"cell_type": "code", "id": "q-answer", "source": "show()", "outputs": outputs}
    cells = read_cells(json.dumps({"cells": [cell]}).encode())
    (answer,) = answers_in(cells, Outline("n", "", (Question("q", "written", 1, ()),)))
    return cells_of_answer(answer.content)


def displayed(bundle):
    return {"data": {"text/plain": "<IPython.core.display object>"} | bundle}


@pytest.mark.parametrize(("bundle", "expected"), SHOWN.values(), ids=SHOWN)
def test_an_output_is_shown_as_the_student_saw_it(bundle, expected):
    page = cells_html(stored_answer(displayed(bundle)))
    assert page.count(expected) == 1
    assert not re.search("IPython|<script|<style|color: red", page)


def test_outputs_keep_their_order():
    outputs = [{"text": "first"}, displayed({"image/png": PIXEL}), {"text": "second"}]
    outputs += [displayed({"text/markdown": "third"}), {"ename": "KeyError", "evalue": "fourth"}]
    found = re.findall("first|<img|second|third|fourth", cells_html(stored_answer(*outputs)))
    assert found == ["first", "<img", "second", "third", "fourth"]


def test_a_picture_that_an_output_only_links_to_is_named():
    (cell,) = stored_answer(displayed({"text/html": '<img src="scan.png">'}))
    assert list(addresses_outside(cell)) == ["scan.png"]
    assert "picture not inside the notebook: scan.png" in cells_html([cell])


@pytest.mark.slow
def test_a_browser_draws_every_picture_and_runs_nothing(page):
    page.set_content(cells_html(stored_answer(*(displayed(b) for b, _ in SHOWN.values()))))
    widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
    assert widths == [30, 1, 1, 1, 30]
    assert page.evaluate("window.ran") is None
