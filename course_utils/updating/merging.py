"""Put a newer release's cells into a student's notebook, around all that the student wrote.

A notebook is cut into sections, one for each question. In each section the old cells are aligned
with the new ones. A cell that is still as it was released gives way to the new text. Every other
cell stays, after the cell that it followed.
"""

import re
import uuid
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher, get_close_matches
from typing import Any

from course_utils.saved import markers
from course_utils.saved.as_released import fingerprint, id_prefix, is_untouched
from course_utils.saved.reading import Cell, read_cell

Stored = dict[str, Any]
_BUILT_ID = re.compile(r"([0-9a-f]{8}-)\d+")
_COMMENT = re.compile(r"<!--.*?-->")
# How alike two lines must be for one to pass as a correction of the other.
_SAME_LINE = 0.8


@dataclass(frozen=True)
class _Entry:
    """A cell as its file holds it, and as it reads."""

    stored: Stored
    cell: Cell

    @property
    def is_answer(self) -> bool:
        return self.cell.id.endswith("-answer")

    @property
    def origin(self) -> str:
        """What a cell has in common with its copy in another release, however it was edited."""
        if built := _BUILT_ID.fullmatch(self.cell.id):
            return built[1]
        return self.cell.id if self.is_answer else id_prefix(self.cell.source)


@dataclass
class Merged:
    cells: list[Stored] = field(default_factory=list)
    # The questions whose prompt is reworded, that are new, and that are withdrawn.
    reworded: list[str] = field(default_factory=list)
    added: list[str] = field(default_factory=list)
    withdrawn: list[str] = field(default_factory=list)
    # By question: new starting code, which was not put in place of the student's own.
    starting_code: dict[str, str] = field(default_factory=dict)


def merge(
    old: list[Stored], new: list[Stored], answered: Collection[str], fingerprints: set[int]
) -> Merged:
    """Merge the cells. `fingerprints` are those of the old release's cells, if they are known."""
    new_sections = _sections(new, {})
    questions = {markers.answer_cell_id(question): question for question in new_sections}
    old_sections, merged = _sections(old, questions), Merged()
    merger = _Merger(answered, fingerprints, merged)
    # The work on a withdrawn question stays where it was, since later cells may use it.
    after: dict[str, list[str]] = {question: [] for question in new_sections}
    last_kept = ""
    for question in old_sections:
        if question in new_sections:
            last_kept = question
        else:
            after[last_kept].append(question)
    for question, cells in new_sections.items():
        merged.cells += merger.section(question, old_sections.get(question, []), cells)
        for gone in after[question]:
            merged.withdrawn.append(gone)
            merged.cells += merger.withdrawn_section(gone, old_sections[gone])
    merged.cells = list(_with_unique_ids(merged.cells))
    return merged


def _sections(cells: list[Stored], by_answer_id: dict[str, str]) -> dict[str, list[_Entry]]:
    """Cut a notebook at each prompt, or at the answer if the prompt is gone. The first is ""."""
    sections: dict[str, list[_Entry]] = {"": []}
    current = sections[""]
    for stored in cells:
        cell = read_cell(stored)
        # Colab keeps a cell's id in its metadata.
        cell = replace(cell, id=cell.id or str((stored.get("metadata") or {}).get("id", "")))
        prompt = markers.PROMPT_END.search(cell.source)
        if (question := prompt[1] if prompt else by_answer_id.get(cell.id, "")) not in sections:
            current = sections[question] = []
        current.append(_Entry(stored, cell))
    return sections


def _with_unique_ids(cells: list[Stored]) -> Iterator[Stored]:
    seen = set()
    for cell in cells:
        if not cell.get("id") or cell["id"] in seen:
            cell = cell | {"id": str(uuid.uuid4())}
        seen.add(cell["id"])
        yield cell


def _prompt(entries: list[_Entry]) -> str:
    """Return a section's prompt, without what moves when a neighbouring question does."""
    prompts = (e.cell.source for e in entries if markers.PROMPT_END.search(e.cell.source))
    return " ".join(_COMMENT.sub("", next(prompts, "")).split())


class _Merger:
    def __init__(self, answered: Collection[str], fingerprints: set[int], merged: Merged) -> None:
        self._answered, self._fingerprints, self._merged = answered, fingerprints, merged

    def section(self, question: str, old: list[_Entry], new: list[_Entry]) -> Iterator[Stored]:
        if question and not _prompt(old):
            self._merged.added.append(question)
        elif _prompt(old) != _prompt(new) and new[0].origin not in {e.origin for e in old}:
            self._merged.reworded.append(question)
        partners = self._partners(old, new)
        # The student's other cells, by the index of the new cell that they follow.
        following: dict[int, list[Stored]] = {index: [] for index in range(-1, len(new))}
        last = 0 if question else -1
        for place, entry in enumerate(old):
            if place in partners:
                last = partners[place]
            elif not self._is_released(entry):
                following[last].append(entry.stored)
        old_by_new = {index: old[place] for place, index in partners.items()}
        yield from following[-1]
        for index, entry in enumerate(new):
            yield from self._in_place_of(question, old_by_new.get(index), entry)
            yield from following[index]

    def withdrawn_section(self, question: str, old: list[_Entry]) -> Iterator[Stored]:
        own = [entry for entry in old if not self._is_released(entry)]
        if question not in self._answered:
            own = [entry for entry in own if entry.cell.source != markers.PLACEHOLDER]
        if own:
            # The marker keeps this work out of a written answer above it.
            note = f"*The question `{question}` has been taken out. Your cells for it are below.*"
            text = f"{markers.WRITTEN_END}\n\n{note}"
            yield {"cell_type": "markdown", "metadata": {}, "source": text}
            yield from (entry.stored for entry in own)

    def _is_released(self, entry: _Entry) -> bool:
        return is_untouched(entry.cell, self._fingerprints)

    def _partners(self, old: list[_Entry], new: list[_Entry]) -> dict[int, int]:
        """Pair the index of an old cell with that of the new cell that it has become."""
        by_text = {entry.cell.source: entry.origin for entry in new}
        wanted = [entry.origin for entry in new]
        origins = {
            place: by_text.get(entry.cell.source, entry.origin) for place, entry in enumerate(old)
        }
        # A cell that the student added has become nothing.
        places = [
            place
            for place, entry in enumerate(old)
            if origins[place] in wanted
            or self._is_released(entry)
            or _BUILT_ID.fullmatch(entry.cell.id)
        ]
        matcher = SequenceMatcher(None, [origins[p] for p in places], wanted, autojunk=False)
        partners: dict[int, int] = {}
        for _, old_start, old_end, new_start, new_end in matcher.get_opcodes():
            partners |= zip(places[old_start:old_end], range(new_start, new_end), strict=False)
        return partners

    def _in_place_of(self, question: str, old: _Entry | None, new: _Entry) -> Iterator[Stored]:
        if new.is_answer and question in self._answered and not (old and old.is_answer):
            # A new stub would replace an answer that the student keeps in another cell.
            if old and not self._is_released(old):
                yield old.stored
        elif old is None:
            yield new.stored
        elif old.cell.source == new.cell.source:
            yield old.stored | {"id": new.cell.id}
        elif self._is_released(old) or self._is_old_stub(question, old, new):
            yield new.stored
        elif old.origin == new.origin:
            yield old.stored | {"id": new.cell.id}
            if new.cell.kind == "code" and new.is_answer and self._is_changed_stub(old, new):
                self._merged.starting_code[question] = new.cell.source
        else:  # The student and the instructor have both changed it.
            yield from (new.stored, old.stored)

    def _is_old_stub(self, question: str, old: _Entry, new: _Entry) -> bool:
        """Tell an untouched answer cell of release 0.1.0, which kept no fingerprints."""
        if self._fingerprints or question in self._answered:
            return False
        lines = new.cell.source.splitlines()
        own = old.cell.source.splitlines()
        is_alike = all(get_close_matches(line, lines, 1, _SAME_LINE) for line in own)
        return old.is_answer and new.is_answer and len(own) <= len(lines) and is_alike

    def _is_changed_stub(self, old: _Entry, new: _Entry) -> bool:
        if self._fingerprints:
            return fingerprint(new.cell.source) not in self._fingerprints
        given = (line for line in new.cell.source.splitlines() if not line.endswith("..."))
        return any(line not in old.cell.source for line in given)
