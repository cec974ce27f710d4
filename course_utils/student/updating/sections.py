"""Cut a notebook at its questions, and tell the course's cells from the student's."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from course_utils.notebook_file import markers
from course_utils.notebook_file.as_released import fingerprint, id_prefix, is_as_built
from course_utils.notebook_file.reading import Cell, read_cell
from course_utils.notebook_file.versions import Version

Stored = dict[str, Any]
_BUILT_ID = re.compile(r"([0-9a-f]{8}-)\d+")


@dataclass
class Entry:
    """A cell as its file holds it, and as it reads."""

    stored: Stored
    cell: Cell
    # Whether it came from the course and holds nothing of the student's. No other cell may go.
    is_released: bool = False

    @property
    def is_answer(self) -> bool:
        return self.cell.id.endswith("-answer")

    @property
    def is_prompt(self) -> bool:
        return bool(markers.PROMPT_END.search(self.cell.source))

    @property
    def has_courses_id(self) -> bool:
        return self.is_answer or bool(_BUILT_ID.fullmatch(self.cell.id))

    @property
    def origin(self) -> str:
        """What a cell has in common with its copy in another release, however it was edited."""
        if built := _BUILT_ID.fullmatch(self.cell.id):
            return built[1]
        return self.cell.id if self.is_answer else id_prefix(self.cell.source)


# By question. What comes before the first one is under "".
Sections = dict[str, list[Entry]]


def taken_out_marker(question: str) -> str:
    return f"<!-- work on {question}, which was taken out -->"


def cut(cells: list[Stored], questions: Iterable[str] = ()) -> Sections:
    """Cut a notebook at each prompt. If one of `questions` has lost that, cut at its answer."""
    by_answer_id = {markers.answer_cell_id(question): question for question in questions}
    sections: Sections = {"": []}
    current, ids = sections[""], set()
    for stored in cells:
        cell = read_cell(stored)
        # Colab keeps a cell's id in its metadata.
        cell_id = cell.id or str((stored.get("metadata") or {}).get("id", ""))
        # Some editors copy a cell together with its id.
        cell = replace(cell, id="" if cell_id in ids else cell_id)
        ids.add(cell_id)
        marker = markers.PROMPT_END.search(cell.source) or markers.TAKEN_OUT.search(cell.source)
        question = marker[1] if marker else by_answer_id.get(cell.id, "")
        if question not in sections:
            current = sections[question] = []
        current.append(Entry(stored, cell))
    return sections


def mark_released(old: Sections, new: Sections, versions: Sequence[Version]) -> None:
    """Find the course's untouched cells. A student's copy of one is the student's own."""
    # How many cells of each text the course has given, and no cell has yet been taken for.
    unclaimed: Counter[int] = Counter()
    for version in versions:
        unclaimed |= Counter(version.cells)
    entries = [(question, entry) for question, section in old.items() for entry in section]
    has_ids = any(is_as_built(entry.cell) for _, entry in entries)

    def is_misplaced(question: str, entry: Entry) -> bool:
        return all(entry.cell.source != given.cell.source for given in new.get(question, []))

    # Of two cells with one text, the course's has its id, or else is where the course puts it.
    entries.sort(key=lambda pair: (not pair[1].has_courses_id, is_misplaced(*pair)))
    for question, entry in entries:
        text = fingerprint(entry.cell.source)
        is_heading = entry.is_prompt and entry is old[question][0]
        goes_by_text = not has_ids or entry.is_answer or is_heading
        is_courses = is_as_built(entry.cell) or (goes_by_text and unclaimed[text] > 0)
        if is_courses and not entry.cell.attachments:
            entry.is_released = True
            unclaimed[text] -= 1
