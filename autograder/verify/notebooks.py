"""Fill in the answer cells of a student notebook."""

import copy
from collections.abc import Mapping

from nbformat import NotebookNode

from autograder.release.packing import notebook_bytes
from course_utils.notebook_file import markers
from course_utils.notebook_file.reading import Cell, read_cells


def answered(notebook: NotebookNode, answers: Mapping[str, str]) -> NotebookNode:
    """Return a copy in which each question's first answer cell holds the given text."""
    by_cell = {markers.answer_cell_id(question): text for question, text in answers.items()}
    filled = copy.deepcopy(notebook)
    for cell in filled.cells:
        cell.source = by_cell.get(cell.id, cell.source)
    return filled


def cells_of(notebook: NotebookNode) -> list[Cell]:
    """Return a notebook's cells as the grader reads them."""
    return read_cells(notebook_bytes(notebook))


def with_answer(cells: list[Cell], question: str, source: str) -> list[Cell]:
    """Return a copy of the cells with one answer filled in."""
    cell_id = markers.answer_cell_id(question)
    return [Cell(cell.kind, source, cell_id) if cell.id == cell_id else cell for cell in cells]
