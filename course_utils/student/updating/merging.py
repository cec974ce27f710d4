"""Put a newer release's cells into a student's notebook, around all that the student wrote.

In each question's section the old cells are aligned with the new ones. A cell that is still as it
was released gives way to the new text. Every other cell stays, after the cell that it followed.
"""

import re
import textwrap
import uuid
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher, get_close_matches

from course_utils.notebook_file import markers
from course_utils.notebook_file.as_released import fingerprint, id_prefix
from course_utils.notebook_file.reading import read_cell
from course_utils.notebook_file.versions import Version, stub_marker
from course_utils.student.updating.sections import (
    Entry,
    Stored,
    cut,
    mark_released,
    taken_out_marker,
)

_COMMENT = re.compile(r"<!--.*?-->")
# How alike two lines must be for one to pass as a correction of the other.
_SAME_LINE = 0.8


@dataclass(frozen=True)
class Background:
    """What is known of a student's notebook, beyond its cells."""

    # The texts that it may have had, and the new one.
    versions: Sequence[Version]
    answered: Collection[str]
    # The questions whose stub has changed since this notebook received it.
    corrected_stubs: Collection[str]
    # Release 0.1.0 kept no fingerprints, so its stubs can only be told by their looks.
    is_unrecorded: bool


@dataclass
class Merged:
    cells: list[Stored] = field(default_factory=list)
    # The questions whose prompt is reworded, that are new, and that are withdrawn.
    reworded: list[str] = field(default_factory=list)
    added: list[str] = field(default_factory=list)
    withdrawn: list[str] = field(default_factory=list)
    # By question: new starting code, which was not put in place of the student's own.
    starting_code: dict[str, str] = field(default_factory=dict)


def merge(old: list[Stored], new: list[Stored], background: Background) -> Merged:
    new_sections = cut(new)
    old_sections, merged = cut(old, new_sections), Merged()
    mark_released(old_sections, new_sections, background.versions)
    old_entries = [entry for section in old_sections.values() for entry in section]
    merger = _Merger(background, {e.cell.source for e in old_entries if e.is_released}, merged)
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
            merged.cells += merger.withdrawn_section(gone, old_sections[gone])
    merged.cells = list(_with_unique_ids(merged.cells))
    return merged


def _with_unique_ids(cells: list[Stored]) -> Iterator[Stored]:
    seen = set()
    for cell in cells:
        if not cell.get("id") or cell["id"] in seen:
            cell = cell | {"id": str(uuid.uuid4())}
        seen.add(cell["id"])
        yield cell


def _kept(entry: Entry) -> Stored:
    return entry.stored | {"id": entry.cell.id}


def _prompt(entries: list[Entry]) -> str:
    """Return a section's prompt, without what moves when a neighbouring question does."""
    prompts = (entry.cell.source for entry in entries if entry.is_prompt)
    return " ".join(_COMMENT.sub("", next(prompts, "")).split())


def _note(text: str) -> Entry:
    """Make a cell of the update's own. Its id tells the grader that it is no student's work."""
    locked = {"deletable": False, "editable": False}
    stored = {"cell_type": "markdown", "id": f"{id_prefix(text)}1", "metadata": locked}
    return Entry(stored | {"source": text}, read_cell(stored | {"source": text}))


def _taken_out_note(question: str) -> Entry:
    words = f"*The question `{question}` has been taken out. Your cells for it are below.*"
    # The first marker keeps this work out of a written answer above it.
    return _note(f"{markers.WRITTEN_END}\n\n{words}\n\n{taken_out_marker(question)}")


def _lost_end(old: list[Entry], new: list[Entry]) -> int | None:
    """Find the cell that ended a written answer, if a new question has taken it away.

    Without it, the student's cells below would join that answer.
    """
    if any(markers.WRITTEN_END in entry.cell.source for entry in new[1:]):
        return None
    for place, entry in enumerate(old[1:], start=1):
        if markers.WRITTEN_END in entry.cell.source:
            return None if all(below.is_released for below in old[place:]) else place
    return None


def _stub_note(question: str, stub: str) -> Entry:
    words = f"**Corrected:** `{question}` now starts from this. Compare it with your own cell."
    # As a quotation, none of its lines can pass for the student's answer.
    quoted = textwrap.indent(f"````\n{stub}\n````", "> ", lambda line: True)
    return _note(f"{words}\n\n{quoted}\n\n{stub_marker(question, fingerprint(stub))}")


class _Merger:
    def __init__(self, background: Background, released_texts: set[str], merged: Merged) -> None:
        self._background, self._released_texts, self._merged = background, released_texts, merged

    def section(self, question: str, old: list[Entry], new: list[Entry]) -> list[Stored]:
        if question and not _prompt(old):
            self._merged.added.append(question)
        elif _prompt(old) != _prompt(new) and new[0].origin not in {e.origin for e in old}:
            self._merged.reworded.append(question)
        if not question:
            return list(self._aligned(question, old, new))
        prompt, stub, *rest = new
        old = [e for e in old if e.cell.source != _taken_out_note(question).cell.source]
        note = _stub_note(question, stub.cell.source)
        has_note = any(entry.cell.source == note.cell.source for entry in old)
        if not has_note:
            cells = list(self._aligned(question, old, new))
            has_stub = any(read_cell(cell).source == stub.cell.source for cell in cells)
            if has_stub or not self._is_corrected(question, old, stub):
                return cells
            self._merged.starting_code[question] = stub.cell.source
            if self._background.is_unrecorded:
                # That is only a guess, so it goes in the report alone.
                return cells
        return list(self._aligned(question, old, [prompt, note, stub, *rest]))

    def withdrawn_section(self, question: str, old: list[Entry]) -> list[Stored]:
        if _prompt(old):
            self._merged.withdrawn.append(question)
        note = _taken_out_note(question)
        no_work = (note.cell.source, markers.PLACEHOLDER)
        work = [
            _kept(entry)
            for entry in old
            if entry.cell.attachments or not (entry.is_released or entry.cell.source in no_work)
        ]
        return [note.stored, *work] if work else []

    def _aligned(self, question: str, old: list[Entry], new: list[Entry]) -> Iterator[Stored]:
        partners = self._partners(old, new)
        old_by_new = {index: old[place] for place, index in partners.items()}
        # The student's other cells, by the index of the new cell that they follow.
        following: dict[int, list[Stored]] = {index: [] for index in range(-1, len(new))}
        first = 0 if question else -1
        for index, entry in enumerate(new):
            # A stub that is put back must not run after the student's own attempt.
            if entry.is_answer and index not in old_by_new:
                first = index
        last, lost_end = first, _lost_end(old, new)
        for place, entry in enumerate(old):
            if place in partners:
                last = max(first, partners[place])
            elif not entry.is_released:
                following[last].append(_kept(entry))
            elif place == lost_end:
                following[last].append(_note(markers.WRITTEN_END).stored)
        yield from following[-1]
        for index, entry in enumerate(new):
            yield from self._in_place_of(question, old_by_new.get(index), entry)
            yield from following[index]

    def _partners(self, old: list[Entry], new: list[Entry]) -> dict[int, int]:
        """Pair the index of an old cell with that of the new cell that it has become."""
        by_text = {entry.cell.source: entry.origin for entry in new}
        lost_texts = by_text.keys() - self._released_texts
        # A cell that the student added has become nothing, unless it stands in for the course's.
        origins = {
            place: by_text.get(entry.cell.source, entry.origin)
            for place, entry in enumerate(old)
            if entry.is_released or entry.has_courses_id or entry.cell.source in lost_texts
        }
        places, wanted = list(origins), [entry.origin for entry in new]
        matcher = SequenceMatcher(None, list(origins.values()), wanted, autojunk=False)
        partners: dict[int, int] = {}
        for _, old_start, old_end, new_start, new_end in matcher.get_opcodes():
            partners |= zip(places[old_start:old_end], range(new_start, new_end), strict=False)
        return partners

    def _in_place_of(self, question: str, old: Entry | None, new: Entry) -> Iterator[Stored]:
        has_answer_cell = old is not None and self._is_answer_cell(question, old)
        if new.is_answer and question in self._background.answered and not has_answer_cell:
            # A new stub would replace an answer that the student keeps in another cell.
            if old and not old.is_released:
                yield _kept(old)
        elif old is None:
            yield new.stored
        elif old.cell.source == new.cell.source:
            # Only the course's cells get its ids, since a later update may replace those.
            yield old.stored | {"id": new.cell.id} if old.is_released else _kept(old)
        elif old.is_released or self._is_old_stub(question, old, new):
            yield new.stored
        elif old.origin == new.origin:
            yield _kept(old)
        else:  # The student and the instructor have both changed it.
            yield from (new.stored, _kept(old))

    def _is_answer_cell(self, question: str, old: Entry) -> bool:
        stubs = [version.stubs.get(question) for version in self._background.versions]
        return old.is_answer or fingerprint(old.cell.source) in stubs

    def _is_old_stub(self, question: str, old: Entry, new: Entry) -> bool:
        """Tell an untouched answer cell of release 0.1.0."""
        if not self._background.is_unrecorded or question in self._background.answered:
            return False
        lines, old_lines = new.cell.source.splitlines(), old.cell.source.splitlines()
        is_alike = all(get_close_matches(line, lines, 1, _SAME_LINE) for line in old_lines)
        return old.is_answer and new.is_answer and len(old_lines) <= len(lines) and is_alike

    def _is_corrected(self, question: str, old: list[Entry], stub: Entry) -> bool:
        if not self._background.is_unrecorded:
            return question in self._background.corrected_stubs
        text = "\n".join(entry.cell.source for entry in old)
        given = (line for line in stub.cell.source.splitlines() if not line.endswith("..."))
        return stub.cell.kind == "code" and any(line not in text for line in given)
