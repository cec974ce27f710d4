"""Each answer as the student wrote it, kept for TAs to read. `grading/answers.py` picks them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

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
    pictures = tuple(Image(*attachment) for attachment in attachments)
    return Cell(attachments=pictures, outputs=tuple(shown), **texts)
