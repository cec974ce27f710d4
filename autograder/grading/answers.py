"""Pick out of a notebook the text that is stored beside its marks, for TAs to read."""

import hashlib
import re
from collections.abc import Sequence

from autograder.gradebook.store.answers import Answer, Surroundings, cells_to_json
from autograder.otter_assignments.notebooks.index import own_cells
from course_utils.notebook_file.answer_cells import answering_cells
from course_utils.notebook_file.locating import written_answer
from course_utils.notebook_file.macros import macro_sources
from course_utils.notebook_file.manifest import Outline
from course_utils.notebook_file.reading import Cell

_ONLY_A_CHECK_OR_FIGURE = re.compile(r"\s*((grader\.check|demos\.\w+)\([^()\n]*\))?\s*")


def answers_in(cells: Sequence[Cell], outline: Outline) -> list[Answer]:
    answers = []
    for question in outline.questions:
        answer_cells = answering_cells(cells, question)
        answers.append(Answer(question.id, _digest_of(answer_cells), cells_to_json(answer_cells)))
    return answers


def surroundings_in(cells: Sequence[Cell], outline: Outline) -> Surroundings:
    code = [
        (number, cell.source)
        for number, cell in enumerate(own_cells(cells), start=1)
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
