"""Cut a notebook at its questions, and tell the course's cells from the student's."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from course_utils.notebook_file import markers
from course_utils.notebook_file.as_released import fingerprint, id_prefix, is_as_built
from course_utils.notebook_file.reading import Cell, metadata_of, read_cell
from course_utils.student.notebook_versions import Version

# A cell as a notebook's file holds it.
StoredCell = dict[str, Any]
_BUILT_ID = re.compile(r"([0-9a-f]{8}-)\d+")


class MergingCell:
    """A cell of the student's notebook or of the new release, while the two are merged."""

    def __init__(self, stored: StoredCell) -> None:
        cell = read_cell(stored)
        self.stored = stored
        self.kind, self.source, self.attachments = cell.kind, cell.source, cell.attachments
        # Colab keeps a cell's id in its metadata.
        self.id = cell.id or str(metadata_of(stored).get("id", ""))
        # Whether it came from the course and holds nothing of the student's. No other cell may go.
        self.is_released = False

    @property
    def has_answer_id(self) -> bool:
        return self.id.endswith(markers.ANSWER_ID_ENDING)

    @property
    def has_courses_id(self) -> bool:
        return self.has_answer_id or bool(_BUILT_ID.fullmatch(self.id))

    @property
    def is_as_built(self) -> bool:
        return is_as_built(Cell(self.kind, self.source, self.id))

    @property
    def is_prompt(self) -> bool:
        return bool(markers.PROMPT_END.search(self.source))

    @property
    def origin(self) -> str:
        """What a cell has in common with its copy in another release, however it was edited."""
        built_id = _BUILT_ID.fullmatch(self.id)
        if built_id:
            return built_id[1]
        return self.id if self.has_answer_id else id_prefix(self.source)

    def kept(self) -> StoredCell:
        """Return the cell for the merged notebook, with all that the student put in it."""
        return self.stored | {"id": self.id}


# By question. What comes before the first one is under "".
Sections = dict[str, list[MergingCell]]


def cut(cells: list[StoredCell], questions: Iterable[str] = ()) -> Sections:
    """Cut a notebook at each prompt. If one of `questions` has lost that, cut at its answer."""
    by_answer_id = {markers.answer_cell_id(question): question for question in questions}
    sections: Sections = {"": []}
    current = sections[""]
    seen_ids = set()
    for cell in map(MergingCell, cells):
        # Some editors copy a cell together with its id.
        if cell.id in seen_ids:
            cell.id = ""
        seen_ids.add(cell.id)
        marker = markers.PROMPT_END.search(cell.source) or markers.TAKEN_OUT.search(cell.source)
        question = marker[1] if marker else by_answer_id.get(cell.id, "")
        if question not in sections:
            current = sections[question] = []
        current.append(cell)
    return sections


def mark_released(old: Sections, new: Sections, versions: Sequence[Version]) -> None:
    """Mark the course's untouched cells in `old`. A student's copy of one is the student's own."""
    # For each text: how many cells with it the course gave that are still to be found.
    unclaimed: Counter[int] = Counter()
    for version in versions:
        unclaimed |= Counter(version.cells)
    cells = [(question, cell) for question, section in old.items() for cell in section]
    has_ids = any(cell.is_as_built for _, cell in cells)

    def is_misplaced(question: str, cell: MergingCell) -> bool:
        return all(cell.source != given.source for given in new.get(question, []))

    # Of two cells with one text, the course's has its id, or else is where the course puts it.
    cells.sort(key=lambda pair: (not pair[1].has_courses_id, is_misplaced(*pair)))
    for question, cell in cells:
        text = fingerprint(cell.source)
        is_heading = cell.is_prompt and cell is old[question][0]
        goes_by_text = not has_ids or cell.has_answer_id or is_heading
        is_courses = cell.is_as_built or (goes_by_text and unclaimed[text] > 0)
        if is_courses and not cell.attachments:
            cell.is_released = True
            unclaimed[text] -= 1
