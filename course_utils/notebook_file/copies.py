"""Tell which course notebook a saved file is a copy of, and which of several copies counts."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from course_utils.notebook_file import markers
from course_utils.notebook_file.answered import seems_to_answer, unanswered
from course_utils.notebook_file.label import CourseLabel
from course_utils.notebook_file.locating import declared_name
from course_utils.notebook_file.manifest import Outline
from course_utils.notebook_file.reading import Cell


@dataclass(frozen=True)
class SavedNotebook:
    """A notebook file that has been read. `modified` is a timestamp."""

    name: str
    modified: float
    cells: list[Cell]
    label: CourseLabel | None = None


def identify(cells: Sequence[Cell], outlines: Sequence[Outline]) -> list[Outline]:
    """Find the course notebooks that these cells answer: one, unless a student merged several."""
    name = declared_name(cells)
    text = "\n".join(cell.source for cell in cells)
    prompted = set(markers.PROMPT_END.findall(text))
    # An id that two notebooks share says nothing about which one this is.
    id_counts = Counter(question.id for outline in outlines for question in outline.questions)
    telling_ids = {question for question in prompted if id_counts[question] == 1}
    marked = [
        outline
        for outline in outlines
        if outline.name == name or any(q.id in telling_ids for q in outline.questions)
    ]
    return marked or [outline for outline in outlines if _resembles(text, prompted, outline)]


def _resembles(text: str, prompted: set[str], outline: Outline) -> bool:
    """Judge by the answers' names. One common name, such as `sigmoid`, is too little to go on."""
    present = sum(q.id in prompted or seems_to_answer(text, q) for q in outline.questions)
    autograded = sum(bool(question.names) for question in outline.questions)
    return present >= (2 if autograded > 1 else 1)


def best_copy(copies: Sequence[SavedNotebook], outline: Outline) -> SavedNotebook:
    """Return the copy with the most answers, then the newest. Marks play no part in the choice.

    Answers come first so that an untouched copy, made later, never replaces real work.
    """

    def rank(copy: SavedNotebook) -> tuple[int, float, int, str]:
        missing = len(unanswered(copy.cells, outline))
        return -missing, copy.modified, _copy_number(copy.name), copy.name

    return max(copies, key=rank) if len(copies) > 1 else copies[0]


def _copy_number(file_name: str) -> int:
    """Read the number that a browser or an LMS gives a later file: `hw (1).ipynb`, `hw-1.ipynb`."""
    number = re.search(r"[(-](\d{1,2})\)?\.ipynb[^/]*$", file_name, re.I)
    return int(number[1]) if number else 0
