"""A notebook as one web page that needs no network and no script."""

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbconvert import HTMLExporter
from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter

from autograder.pages import render_page
from autograder.pages.mathml import to_mathml

_MARKDOWN = MarkdownIt().enable("table")
_MARKDOWN.use(
    dollarmath_plugin,
    double_inline=True,
    renderer=lambda latex, options: to_mathml(latex, options["display_mode"]),
)


class _Exporter(HTMLExporter):
    """Typesets the maths now, which nbconvert would leave to a script from the network."""

    def markdown2html(self, source: str) -> str:
        return _MARKDOWN.render(source)


def notebook_page(notebook: NotebookNode, title: str) -> str:
    exporter = _Exporter(template_name="basic", exclude_input_prompt=True)
    exporter.exclude_output_prompt = True
    cells = [_with_typeset_outputs(cell) if "outputs" in cell else cell for cell in notebook.cells]
    body, _ = exporter.from_notebook_node(NotebookNode(notebook | {"cells": cells}))
    styles = HtmlFormatter().get_style_defs(".highlight")
    return render_page("answer_key.html", title=title, body=body, code_styles=styles)


def _with_typeset_outputs(cell: NotebookNode) -> NotebookNode:
    outputs = []
    for output in cell.outputs:
        if latex := output.get("data", {}).get("text/latex"):
            page = to_mathml(latex.strip("$"), block=True)
            output = NotebookNode(output | {"data": NotebookNode({"text/html": page})})
        outputs.append(output)
    return NotebookNode(cell | {"outputs": outputs})
