"""Find a notebook's LaTeX macros. In JupyterLab, one that any cell defines serves every cell."""

import re
from collections.abc import Sequence

from course_utils.notebook_file.reading import Cell

_DEFINITION = re.compile(r"\\(g?def|let|(re)?new\w+|providecommand|DeclareMathOperator)\b")


def macro_sources(notebook: Sequence[Cell], answer: Sequence[Cell]) -> list[str]:
    """Give the text of the other cells that define macros, in the order in which to read them.

    Those below the answer come first, so that a definition above it is the one in force.
    """
    ids = [(cell.id, cell.source) for cell in answer]
    start = next((n for n, c in enumerate(notebook) if (c.id, c.source) in ids[:1]), len(notebook))
    others = [*notebook[start + len(answer) :], *notebook[:start]]
    return [c.source for c in others if c.kind == "markdown" and _DEFINITION.search(c.source)]
