"""Pick out of a notebook the text that is stored beside its marks, for TAs to read."""

import ast
import hashlib
import re
from collections.abc import Sequence
from functools import lru_cache

from autograder.gradebook.store.answers import Answer, Surroundings, cells_to_json
from course_utils.notebook_file.answered import (
    PARSE_ERRORS,
    bindings,
    is_placeholder_code,
    outside_functions,
    parse_cell,
    seems_to_answer,
)
from course_utils.notebook_file.locating import written_answer
from course_utils.notebook_file.macros import macro_sources
from course_utils.notebook_file.manifest import Outline, Question
from course_utils.notebook_file.reading import Cell

_ONLY_A_CHECK_OR_FIGURE = re.compile(r"\s*((grader\.check|demos\.\w+)\([^()\n]*\))?\s*")


def answers_in(cells: Sequence[Cell], outline: Outline) -> list[Answer]:
    answers = []
    for question in outline.questions:
        if question.names:
            answer_cells = _autograded_answer(cells, question)
        else:
            answer_cells = written_answer(cells, question.id) or []
        answers.append(Answer(question.id, _digest_of(answer_cells), cells_to_json(answer_cells)))
    return answers


def surroundings_in(cells: Sequence[Cell], outline: Outline) -> Surroundings:
    code = [
        (number, cell.source)
        for number, cell in enumerate(cells, start=1)
        if cell.kind == "code" and not _ONLY_A_CHECK_OR_FIGURE.fullmatch(cell.source)
    ]
    if not macro_sources(cells, []):
        return Surroundings(code, {})
    macros = {
        question.id: macro_sources(cells, written_answer(cells, question.id) or [])
        for question in outline.questions
        if question.kind == "written"
    }
    return Surroundings(code, macros)


def _digest_of(cells: Sequence[Cell]) -> str:
    """Digest what was typed or pasted into an answer. Outputs are left out."""
    typed = [(_without_spacing(cell), [i.base64 for i in cell.attachments]) for cell in cells]
    return hashlib.sha256(repr(typed).encode()).hexdigest()[:16]


def _without_spacing(cell: Cell) -> list[str]:
    """Spacing counts as a change to an answer only where it indents code."""
    if cell.kind != "code":
        return cell.source.split()
    return [line.rstrip() for line in cell.source.splitlines() if line.strip()]


def _autograded_answer(cells: Sequence[Cell], question: Question) -> list[Cell]:
    """Find the cells that give an answer, in the usual way or in any other."""
    # Most cells lack the name, and a plain search shows that far sooner than parsing does.
    candidates = [cell for cell in cells if any(name in cell.source for name in question.names)]
    usual_line = _usual_answer_line(question)
    usual = [cell for cell in candidates if usual_line.search(cell.source)]

    def answers_in_another_way(cell: Cell) -> bool:
        values = _values_given(cell, question)
        if not values:
            # A cell with a syntax error, or one that is not code.
            return not usual and seems_to_answer(cell.source, question)
        if question.kind != "code" or ast.Lambda in values:
            return True
        # Beside a finished `def`, the name is reused for a result, or imported to compare.
        return not any(_values_given(other, question) for other in usual)

    answering = [cell for cell in candidates if cell in usual or answers_in_another_way(cell)]
    return [Cell("code", cell.source) for cell in answering]


def _usual_answer_line(question: Question) -> re.Pattern[str]:
    """Match the usual way to give an autograded answer: a `def`, a `class`, or `name = `.

    Never change this. TAs' decisions are tied to the digest of an answer's cells, so picking other
    cells would make the decisions in existing results folders look outdated.
    """
    names = "|".join(question.names)
    if question.kind == "code":
        return re.compile(rf"^[ \t]*(?:def|class)[ \t]+(?:{names})\b", re.M)
    return re.compile(rf"^[ \t]*(?:{names})[ \t]*=(?!=)", re.M)


def _values_given(cell: Cell, question: Question) -> list[type[ast.AST]]:
    """List the kinds of value to which a cell's code sets the answer, such as `ast.Lambda`."""
    names_set = _names_set_by(cell.source) if cell.kind == "code" else ()
    return [value for name, value in names_set if name in question.names]


@lru_cache(maxsize=4096)  # Each cell is asked about for several questions, and most for everyone.
def _names_set_by(code: str) -> tuple[tuple[str, type[ast.AST]], ...]:
    """Give each name that is set to more than a placeholder, with the kind of its value."""
    try:
        tree, _ = parse_cell(code)
    except PARSE_ERRORS:
        return ()
    return tuple(
        (name, type(value))
        for node in outside_functions(tree)
        for name, value in bindings(node)
        if not is_placeholder_code(value)
    )
