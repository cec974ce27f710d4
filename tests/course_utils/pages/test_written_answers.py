import base64
import io
import json
import re
from dataclasses import replace

from matplotlib.image import imsave
from numpy import zeros

from course_utils.notebook_file.manifest import Manifest
from course_utils.notebook_file.markers import PLACEHOLDER
from course_utils.notebook_file.reading import Cell, read_cells
from course_utils.pages.written_answers import written_answers_page
from tests.support import solved

A4_TEXT_WIDTH = 657
LONG = " + ".join([r"\log p(x_n \mid W)"] * 20)


def cells(toy, answer, below=()):
    notebook = solved(toy[0], zero_sum_proof=answer)
    place = [cell["id"] for cell in notebook["cells"]].index("zero_sum_proof-answer") + 1
    notebook["cells"][place:place] = below
    return read_cells(json.dumps(notebook).encode())


def page_of(toy, *notebooks):
    """A track with a copy of the toy's first notebook for each one given. None is missing."""
    outlines = [replace(toy[0].problem.outline, name=f"copy_{n}") for n in range(len(notebooks))]
    found = {o.name: own for o, own in zip(outlines, notebooks, strict=True) if own is not None}
    return written_answers_page(Manifest("Toy", tuple(outlines), {}, []), found)


def picture(height, width):
    imsave(file := io.BytesIO(), zeros((height, width)), format="png")
    return {"image/png": base64.b64encode(file.getvalue()).decode()}


def test_a_sheet_has_the_prompt_without_hints_then_the_answer_and_its_outputs(toy):
    outputs = [{"text": "it printed this"}, {"data": picture(2, 2)}]
    code = {"cell_type": "code", "source": "plot(it)", "outputs": outputs}
    body = page_of(toy, cells(toy, "So $x = 0$.", [code])).partition("<body>")[2]
    order = ["copy_0", "(b) <code>zero_sum_proof</code> · 3 points", "Show that centred values"]
    order += ["<mi>x</mi>", "plot(it)", "it printed this", "<img"]
    assert re.search(".*".join(map(re.escape, order)), body, re.S)
    for words in ("Hint", "Split the sum", "That is all", "def centre"):
        assert words not in body


def test_an_answer_uses_the_macros_of_its_own_notebook_only(toy):
    plain = cells(toy, r"So $\Ev$.")
    definition = Cell("markdown", r"$\newcommand{\Ev}{\mathbb{E}}$")
    sheets = page_of(toy, [definition, *plain], plain).split("<section")[1:]
    assert ["not-typeset" in sheet for sheet in sheets] == [False, True]


def test_a_question_without_an_answer_keeps_its_sheet_and_says_why(toy):
    sheets = page_of(toy, cells(toy, PLACEHOLDER), None, []).split("<section")[1:]
    reasons = ["Not answered.", "copy_1 was not found", "This question was not found"]
    for sheet, reason in zip(sheets, reasons, strict=True):
        assert "zero_sum_proof" in sheet
        assert reason in sheet


def test_chromium_prints_each_question_whole_on_its_own_sheet_and_asks_for_nothing(
    toy, page, tmp_path
):
    wide = [f"$${LONG}$$", f"${LONG}$", rf"$$\frac{{{LONG}}}{{2}}$$", "x" * 300, f"    {'y' * 300}"]
    foreign = "![](linked.png) <script src=a.js></script> <b onclick=a()>mine</b>"
    photos = [
        {"cell_type": "markdown", "source": "", "attachments": {"proof.png": picture(*size)}}
        for size in ((3000, 40), (40, 3000))
    ]
    notebooks = [cells(toy, "\n\n".join(wide)), cells(toy, foreign), None]
    notebooks += [cells(toy, "", [photo]) for photo in photos]
    file = tmp_path / "written_answers.html"
    file.write_text(page_of(toy, *notebooks), encoding="utf-8")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(file.as_uri())
    for paper in ("Letter", "A4"):
        # Unbroken, the short answers would share a sheet. Unfitted, the photo would take several.
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == len(notebooks)
    page.emulate_media(media="print")
    page.set_viewport_size({"width": A4_TEXT_WIDTH, "height": 1000})
    assert page.evaluate("document.documentElement.scrollWidth") == A4_TEXT_WIDTH
    assert page.evaluate("[...document.fonts].map(font => font.status)") == ["loaded"]
    assert "<script src=a.js></script> mine" in page.inner_text("body")
    assert [url for url in requests if not url.startswith("data:")] == [file.as_uri()]


def test_an_optional_notebook_has_sheets_only_once_it_is_started_and_then_they_come_last(toy):
    outlines = tuple(replace(toy[0].problem.outline, name=name) for name in ("warm_up", "counted"))
    track = Manifest("Toy", outlines, {}, ["warm_up"])
    notebooks = {"warm_up": cells(toy, ""), "counted": cells(toy, "For marks.")}
    assert "not counted" not in written_answers_page(track, notebooks)
    page = written_answers_page(track, notebooks | {"warm_up": cells(toy, "For fun.")})
    assert page.index("For marks.") < page.index("For fun.")
