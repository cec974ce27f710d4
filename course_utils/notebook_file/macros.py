"""Find a notebook's LaTeX macros. In JupyterLab, one that any cell defines serves every cell."""

import re
from collections.abc import Sequence

from course_utils.notebook_file.reading import Cell

_DEFINITION = re.compile(r"\\(g?def|let|(re)?new\w+|providecommand|DeclareMathOperator)\b")


def macro_sources(notebook: Sequence[Cell], answer: Sequence[Cell]) -> list[str]:
    """Give the text of the other cells that define macros, in the order in which to read them.

    Those below the answer come first, so that a definition above it is the one in force.
    """
    keys = [(cell.id, cell.source) for cell in notebook]
    start = len(notebook)
    if answer and (answer[0].id, answer[0].source) in keys:
        start = keys.index((answer[0].id, answer[0].source))
    above, below = notebook[:start], notebook[start + len(answer) :]
    texts = [cell.source for cell in (*below, *above) if cell.kind == "markdown"]
    return [text for text in texts if _DEFINITION.search(text)]
