"""The rule for which cells of a saved notebook answer a question."""

import ast
import re
from collections.abc import Sequence

from course_utils.notebook_file import markers
from course_utils.notebook_file.answered import names_given, seems_to_answer
from course_utils.notebook_file.locating import written_answer
from course_utils.notebook_file.manifest import Question
from course_utils.notebook_file.reading import Cell


def is_answer_cell(cell: Cell, question: str) -> bool:
    """Tell whether this is the cell that the course gave for a question's answer."""
    has_its_id = cell.id == markers.answer_cell_id(question)
    return has_its_id or markers.answer_comment(question) in cell.source


def answering_cells(cells: Sequence[Cell], question: Question) -> list[Cell]:
    """Find the cells that hold a student's answer, wherever the student put it.

    The choice is a frozen part of the stored format. A TA's decision is tied to a digest of these
    cells, so choosing others would make the decisions in existing results folders look outdated.
    """
    if not question.names:
        return written_answer(cells, question.id) or []
    # Most cells lack the name, and a plain search shows that far sooner than parsing does.
    mentioning = [cell for cell in cells if any(name in cell.source for name in question.names)]
    usual_line = _usual_answer_line(question)
    usual = [cell for cell in mentioning if usual_line.search(cell.source)]
    return [
        Cell("code", cell.source)
        for cell in mentioning
        if cell in usual or _answers_in_another_way(cell, question, usual)
    ]


def _usual_answer_line(question: Question) -> re.Pattern[str]:
    """Match the usual way to give an autograded answer: a `def`, a `class`, or `name = `."""
    names = "|".join(question.names)
    if question.kind == "code":
        return re.compile(rf"^[ \t]*(?:def|class)[ \t]+(?:{names})\b", re.M)
    return re.compile(rf"^[ \t]*(?:{names})[ \t]*=(?!=)", re.M)


def _answers_in_another_way(cell: Cell, question: Question, usual: list[Cell]) -> bool:
    values = _values_given(cell, question)
    if not values:
        # A cell with a syntax error, or one that is not code.
        return not usual and seems_to_answer(cell.source, question)
    if question.kind != "code" or ast.Lambda in values:
        return True
    # Beside a finished `def`, the name is reused for a result, or imported to compare.
    return not any(_values_given(other, question) for other in usual)


def _values_given(cell: Cell, question: Question) -> list[type[ast.AST]]:
    """List the kinds of value to which a cell's code sets the answer, such as `ast.Lambda`."""
    given = names_given(cell.source) if cell.kind == "code" else None
    return [kind for name, kind in given or () if name in question.names]
