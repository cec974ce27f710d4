"""Make handouts and answer keys into pages to print, which need no network and no script."""

import re
from collections.abc import Sequence
from functools import cache, partial
from typing import Literal

from markdown_it import MarkdownIt
from nbconvert import HTMLExporter
from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter

from autograder.course.problem.authors_code import as_authoring_error
from autograder.course.problem.model import Problem
from autograder.course.settings.config import Course
from autograder.pages import render_page
from autograder.release.packing import Files
from autograder.release.templates import render
from course_utils.notebook_file import markers
from course_utils.pages.mathml import Typesetter
from course_utils.pages.placeholders import Placeholders

# The default purple of `and` and `in` has too little contrast with the grey behind code.
_CODE_STYLES = HtmlFormatter().get_style_defs(".highlight") + ".highlight .ow { color: #8a12d6 }"
# A label such as "Model answer.", which must be printed on the same page as what follows it.
_BOLD_LINE = re.compile(r"<p>(?=<strong>[^<]*</strong></p>)")
_MARKDOWN = MarkdownIt().enable("table")


class _Exporter(HTMLExporter):
    """Typesets the maths now, which nbconvert would leave to a script from the network."""

    def markdown2html(self, source: str) -> str:
        return _markdown_html(source)


# Sharing one exporter compiles nbconvert's templates only once.
_EXPORTER = _Exporter(template_name="basic", exclude_input_prompt=True, exclude_output_prompt=True)


def printable_pages(
    kind: Literal["handout", "answer_key"],
    course: Course,
    notebooks: Sequence[tuple[Problem, NotebookNode]],
) -> Files:
    """Return a page for each problem's notebook, and one page for them all."""
    render_parts = partial(render_page, f"{kind}.html", course=course, code_styles=_CODE_STYLES)
    listed = {listed.name: listed for listed in course.entries}
    pages, parts = {}, []
    for problem, notebook in notebooks:
        with as_authoring_error(problem.notebook_file):
            body = notebook_html(notebook)
        part = {
            "title": problem.title,
            "entry": listed[problem.name],
            "worth": problem.outline.worth,
            "body": body,
        }
        parts.append(part)
        pages[f"{kind}/{problem.name}.html"] = render_parts(subject=problem.title, parts=[part])
    pages[f"{kind}.html"] = render_parts(subject=course.title, parts=parts)
    return {name: page.encode() for name, page in pages.items()}


@cache  # A handout and its answer key share most of their text.
def _markdown_html(source: str) -> str:
    typesetter = Typesetter()
    formulas = Placeholders(lambda formula: typesetter.mathml(formula.latex, formula.block))
    page = formulas.filled(_MARKDOWN.render(formulas.without_maths(source)))
    # A question's heading is small, but it comes straight under a section's.
    page = page.replace("<h4>", '<h4 aria-level="3">')
    return _BOLD_LINE.sub('<p class="label">', page)


def notebook_html(notebook: NotebookNode) -> str:
    cells = [_for_printing(cell) for cell in notebook.cells]
    page, _ = _EXPORTER.from_notebook_node(NotebookNode(notebook | {"cells": cells}))
    return page


def _for_printing(cell: NotebookNode) -> NotebookNode:
    # nbconvert turns a tag into a class, for the style sheet.
    tag = _style_tag(cell)
    if tag:
        cell = NotebookNode(cell | {"metadata": NotebookNode(tags=[tag])})
    return _with_typeset_outputs(cell) if "outputs" in cell else cell


def _style_tag(cell: NotebookNode) -> str:
    is_closing = cell.source.endswith(render("closing.md", start_page=markers.START_PAGE))
    if is_closing or markers.check_call(r"\w+").match(cell.source):
        return "screen_only"
    return "prompt" if markers.PROMPT_END.search(cell.source) else ""


def _with_typeset_outputs(cell: NotebookNode) -> NotebookNode:
    outputs = []
    for output in cell.outputs:
        latex = output.get("data", {}).get("text/latex")
        if latex:
            page = Typesetter().mathml(latex.strip("$"), block=True)
            output = NotebookNode(output | {"data": NotebookNode({"text/html": page})})
        outputs.append(output)
    return NotebookNode(cell | {"outputs": outputs})
