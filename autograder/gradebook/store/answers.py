"""Each answer as the student wrote it, kept for TAs to read."""

import ast
import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from course_utils.notebook_file.answered import (
    PARSE_ERRORS,
    bindings,
    is_placeholder_code,
    outside_functions,
    parse_cell,
    seems_to_answer,
)
from course_utils.notebook_file.locating import written_answer
from course_utils.notebook_file.manifest import Outline, Question
from course_utils.notebook_file.reading import PLAIN, Cell, Image, Output


@dataclass(frozen=True)
class Answer:
    """One answer's cells, as JSON. The digest covers what was typed or pasted, and no output."""

    question: str
    digest: str
    content: str


@dataclass(frozen=True)
class Surroundings:
    """What a TA may need to see beside an answer."""

    # Each code cell, with its number in the notebook.
    code: list[tuple[int, str]]
    # For each written question, the other cells that define LaTeX macros.
    macros: dict[str, list[str]]


def cells_to_json(cells: Sequence[Cell]) -> str:
    return json.dumps([vars(cell) for cell in cells])


def _typed(cell: Cell) -> list[str]:
    """Reduce a cell to what counts as a change. Spacing does only where it indents code."""
    if cell.kind != "code":
        return cell.source.split()
    return [line.rstrip() for line in cell.source.splitlines() if line.strip()]


def _plain_answer_line(question: Question) -> re.Pattern[str]:
    """Match the usual way to give an autograded answer: a `def`, a `class`, or `name = `.

    This is a frozen part of the stored format. TAs' decisions are tied to the digest of an
    answer's cells, so picking others would make those in existing results folders look outdated.
    """
    names = "|".join(question.names)
    definition, assignment = rf"(?:def|class)[ \t]+(?:{names})\b", rf"(?:{names})[ \t]*=(?!=)"
    form = definition if question.kind == "code" else assignment
    return re.compile(rf"^[ \t]*{form}", re.M)


def _values_given(cell: Cell, question: Question) -> list[ast.AST]:
    """List what a cell's code sets the answer to, apart from placeholders."""
    if cell.kind != "code":
        return []
    try:
        tree, _ = parse_cell(cell.source)
    except PARSE_ERRORS:
        return []
    bound = (pair for node in outside_functions(tree) for pair in bindings(node))
    values = (value for name, value in bound if name in question.names)
    return [value for value in values if not is_placeholder_code(value)]


def _autograded_answer(cells: Sequence[Cell], question: Question) -> list[Cell]:
    """Find the cells that give an answer, in the usual way or in any other."""
    # Most cells lack the name, and a plain search shows that far sooner.
    near = [cell for cell in cells if any(name in cell.source for name in question.names)]
    is_plain = _plain_answer_line(question).search
    plain = [cell for cell in near if is_plain(cell.source)]

    def gives_it_otherwise(cell: Cell) -> bool:
        if not (values := _values_given(cell, question)):
            # A cell with a syntax error, or one that is not code.
            return not plain and seems_to_answer(cell.source, question)
        if question.kind != "code" or any(isinstance(value, ast.Lambda) for value in values):
            return True
        # Beside a finished `def`, the name is reused for a result, or imported to compare.
        return not any(_values_given(other, question) for other in plain)

    found = (cell for cell in near if cell in plain or gives_it_otherwise(cell))
    return [Cell("code", cell.source) for cell in found]


def answers_in(cells: Sequence[Cell], outline: Outline) -> list[Answer]:
    answers = []
    for question in outline.questions:
        if question.names:
            found = _autograded_answer(cells, question)
        else:
            found = written_answer(cells, question.id) or []
        typed = [(_typed(cell), [image.base64 for image in cell.attachments]) for cell in found]
        digest = hashlib.sha256(repr(typed).encode()).hexdigest()[:16]
        answers.append(Answer(question.id, digest, json.dumps(list(map(vars, found)))))
    return answers


def cells_of_answer(content: str) -> list[Cell]:
    return [_stored_cell(**fields) for fields in json.loads(content)]


def _stored_cell(
    attachments: Sequence[list[str]],
    outputs: Sequence[list[str]] = (),
    printed: str = "",
    plots: Sequence[list[str]] = (),
    **texts: str,
) -> Cell:
    """Rebuild a cell. Earlier releases stored its outputs as `printed` and `plots`."""
    shown = [Output(PLAIN, printed)] if printed else []
    shown += [Output(media_type, content) for _, media_type, content in plots]
    shown += [Output(*output) for output in outputs]
    return Cell(attachments=tuple(Image(*i) for i in attachments), outputs=tuple(shown), **texts)
