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
from course_utils.student.notebook_versions import Version
from course_utils.student.updating.sections import MergingCell, StoredCell, cut, mark_released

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
    """A notebook's new cells, and the changes that the student is told of."""

    cells: list[StoredCell] = field(default_factory=list)
    # The questions whose prompt is reworded, that are new, and that are withdrawn.
    reworded: list[str] = field(default_factory=list)
    added: list[str] = field(default_factory=list)
    withdrawn: list[str] = field(default_factory=list)
    # By question: new starting code, which was not put in place of the student's own.
    starting_code: dict[str, str] = field(default_factory=dict)


def merge(old: list[StoredCell], new: list[StoredCell], background: Background) -> Merged:
    new_sections = cut(new)
    old_sections = cut(old, new_sections)
    mark_released(old_sections, new_sections, background.versions)
    released_texts = {
        cell.source for section in old_sections.values() for cell in section if cell.is_released
    }
    # The work on a withdrawn question stays where it was, since later cells may use it.
    withdrawn_after: dict[str, list[str]] = {question: [] for question in new_sections}
    last_kept = ""
    for question in old_sections:
        if question in new_sections:
            last_kept = question
        else:
            withdrawn_after[last_kept].append(question)

    merged = Merged()
    merger = _Merger(background, released_texts, merged)
    for question, section in new_sections.items():
        merged.cells += merger.section(question, old_sections.get(question, []), section)
        for withdrawn in withdrawn_after[question]:
            merged.cells += merger.withdrawn_section(withdrawn, old_sections[withdrawn])
    merged.cells = list(_with_unique_ids(merged.cells))
    return merged


def _with_unique_ids(cells: list[StoredCell]) -> Iterator[StoredCell]:
    seen = set()
    for cell in cells:
        if not cell.get("id") or cell["id"] in seen:
            cell = cell | {"id": str(uuid.uuid4())}
        seen.add(cell["id"])
        yield cell


def _prompt(section: list[MergingCell]) -> str:
    """Return a section's prompt, without what moves when a neighbouring question does."""
    prompts = (cell.source for cell in section if cell.is_prompt)
    return " ".join(_COMMENT.sub("", next(prompts, "")).split())


def _note(text: str) -> MergingCell:
    """Make a cell of the update's own. Its id tells the grader that it is no student's work."""
    locked = {"deletable": False, "editable": False}
    return MergingCell(
        {"cell_type": "markdown", "id": f"{id_prefix(text)}1", "metadata": locked, "source": text}
    )


def _taken_out_note(question: str) -> MergingCell:
    words = f"*The question `{question}` has been taken out. Your cells for it are below.*"
    # The first marker keeps this work out of a written answer above it.
    return _note(f"{markers.WRITTEN_END}\n\n{words}\n\n{markers.taken_out(question)}")


def _lost_end(old: list[MergingCell], new: list[MergingCell]) -> int | None:
    """Find the cell that ended a written answer, if a new question has taken it away.

    Without it, the student's cells below would join that answer.
    """
    if any(markers.WRITTEN_END in cell.source for cell in new[1:]):
        return None
    for place, cell in enumerate(old[1:], start=1):
        if markers.WRITTEN_END in cell.source:
            return None if all(below.is_released for below in old[place:]) else place
    return None


def _stub_note(question: str, stub: str) -> MergingCell:
    words = f"**Corrected:** `{question}` now starts from this. Compare it with your own cell."
    # As a quotation, none of its lines can pass for the student's answer.
    quoted = textwrap.indent(f"````\n{stub}\n````", "> ", lambda line: True)
    return _note(f"{words}\n\n{quoted}\n\n{markers.corrected_stub(question, fingerprint(stub))}")


class _Merger:
    """Merges one section at a time, and notes in `merged` what has changed."""

    def __init__(self, background: Background, released_texts: set[str], merged: Merged) -> None:
        self._background, self._released_texts, self._merged = background, released_texts, merged

    def section(
        self, question: str, old: list[MergingCell], new: list[MergingCell]
    ) -> list[StoredCell]:
        if question and not _prompt(old):
            self._merged.added.append(question)
        elif _prompt(old) != _prompt(new) and new[0].origin not in {cell.origin for cell in old}:
            self._merged.reworded.append(question)
        if not question:
            return list(self._aligned(question, old, new))
        return self._with_any_corrected_stub(question, old, new)

    def _with_any_corrected_stub(
        self, question: str, old: list[MergingCell], new: list[MergingCell]
    ) -> list[StoredCell]:
        """Merge a question. If its stub is corrected, show that in a note above the answer."""
        prompt, stub, *rest = new
        old = [cell for cell in old if cell.source != _taken_out_note(question).source]
        note = _stub_note(question, stub.source)
        has_note = any(cell.source == note.source for cell in old)
        if not has_note:
            cells = list(self._aligned(question, old, new))
            has_stub = any(read_cell(cell).source == stub.source for cell in cells)
            if has_stub or not self._is_corrected(question, old, stub):
                return cells
            self._merged.starting_code[question] = stub.source
            if self._background.is_unrecorded:
                # That is only a guess, so it goes in the report alone.
                return cells
        return list(self._aligned(question, old, [prompt, note, stub, *rest]))

    def withdrawn_section(self, question: str, old: list[MergingCell]) -> list[StoredCell]:
        if _prompt(old):
            self._merged.withdrawn.append(question)
        note = _taken_out_note(question)
        no_work = (note.source, markers.PLACEHOLDER)
        work = [
            cell.kept()
            for cell in old
            if cell.attachments or not (cell.is_released or cell.source in no_work)
        ]
        return [note.stored, *work] if work else []

    def _aligned(
        self, question: str, old: list[MergingCell], new: list[MergingCell]
    ) -> Iterator[StoredCell]:
        """Yield a section's new cells, each followed by the student's cells that came after it."""
        partners = self._partners(old, new)
        old_by_new = {index: old[place] for place, index in partners.items()}
        # The student's other cells, by the index of the new cell that they follow.
        following: dict[int, list[StoredCell]] = {index: [] for index in range(-1, len(new))}
        # None of them goes above the new cell with this index. In a question, that is its prompt.
        highest = 0 if question else -1
        for index, cell in enumerate(new):
            # A stub that is put back must not run after the student's own attempt.
            if cell.has_answer_id and index not in old_by_new:
                highest = index
        previous = highest
        lost_end = _lost_end(old, new)
        for place, cell in enumerate(old):
            if place in partners:
                previous = max(highest, partners[place])
            elif not cell.is_released:
                following[previous].append(cell.kept())
            elif place == lost_end:
                following[previous].append(_note(markers.WRITTEN_END).stored)
        yield from following[-1]
        for index, cell in enumerate(new):
            yield from self._in_place_of(question, old_by_new.get(index), cell)
            yield from following[index]

    def _partners(self, old: list[MergingCell], new: list[MergingCell]) -> dict[int, int]:
        """Pair the index of an old cell with that of the new cell that it has become."""
        by_text = {cell.source: cell.origin for cell in new}
        lost_texts = by_text.keys() - self._released_texts
        # A cell that the student added has become nothing, unless it stands in for the course's.
        origins = {
            place: by_text.get(cell.source, cell.origin)
            for place, cell in enumerate(old)
            if cell.is_released or cell.has_courses_id or cell.source in lost_texts
        }
        places = list(origins)
        new_origins = [cell.origin for cell in new]
        matcher = SequenceMatcher(None, list(origins.values()), new_origins, autojunk=False)
        partners: dict[int, int] = {}
        for _, old_start, old_end, new_start, new_end in matcher.get_opcodes():
            partners |= zip(places[old_start:old_end], range(new_start, new_end), strict=False)
        return partners

    def _in_place_of(
        self, question: str, old: MergingCell | None, new: MergingCell
    ) -> Iterator[StoredCell]:
        """Yield what the merged notebook has where the new release has this cell."""
        has_its_cell = old is not None and self._is_or_was_stub(question, old)
        if new.has_answer_id and question in self._background.answered and not has_its_cell:
            # A new stub would replace an answer that the student keeps in another cell.
            if old and not old.is_released:
                yield old.kept()
        elif old is None:
            yield new.stored
        elif old.source == new.source:
            # Only the course's cells get its ids, since a later update may replace those.
            yield old.stored | {"id": new.id} if old.is_released else old.kept()
        elif old.is_released or self._is_old_stub(question, old, new):
            yield new.stored
        elif old.origin == new.origin:
            yield old.kept()
        else:  # The student and the instructor have both changed it.
            yield from (new.stored, old.kept())

    def _is_or_was_stub(self, question: str, old: MergingCell) -> bool:
        """Tell whether the course gave this cell for the answer, even if it has lost its id."""
        stubs = [version.stubs.get(question) for version in self._background.versions]
        return old.has_answer_id or fingerprint(old.source) in stubs

    def _is_old_stub(self, question: str, old: MergingCell, new: MergingCell) -> bool:
        """Tell whether this is an untouched answer cell of release 0.1.0, by its looks."""
        if not self._background.is_unrecorded or question in self._background.answered:
            return False
        lines, old_lines = new.source.splitlines(), old.source.splitlines()
        is_alike = all(get_close_matches(line, lines, 1, _SAME_LINE) for line in old_lines)
        return old.has_answer_id and new.has_answer_id and len(old_lines) <= len(lines) and is_alike

    def _is_corrected(self, question: str, old: list[MergingCell], stub: MergingCell) -> bool:
        if not self._background.is_unrecorded:
            return question in self._background.corrected_stubs
        # With no record of the old stub, guess by whether a line of the new one is missing.
        text = "\n".join(cell.source for cell in old)
        given = (line for line in stub.source.splitlines() if not line.endswith("..."))
        return stub.kind == "code" and any(line not in text for line in given)
