"""Decide, for each of the course's notebooks, which of a student's files is graded."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from autograder.intake.unpacking import BadFile, Contents, Notebook
from course_utils.saved import markers
from course_utils.saved.locating import declared, identify
from course_utils.saved.manifest import Outline
from course_utils.saved.progress import unanswered
from course_utils.saved.reading import Cell

_MOST_NAMED = 5


@dataclass(frozen=True)
class Work:
    """One student's one notebook. Without cells, `status` says why there is nothing to grade."""

    file: str = ""
    cells: list[Cell] = field(default_factory=list)
    status: str = ""
    note: str = ""
    needs_a_look: bool = False

    def digest(self) -> str:
        """Saved outputs play no part in an autograded mark."""
        cells = [(cell.kind, cell.source, cell.id, bool(cell.attachments)) for cell in self.cells]
        return hashlib.sha256(repr((cells, self.status and self.note)).encode()).hexdigest()


def choose(contents: Contents, outlines: Sequence[Outline]) -> dict[str, Work]:
    versions, strays = defaultdict(list), []
    for notebook in contents.notebooks:
        matches = identify(notebook.cells, outlines)
        for outline in matches:
            versions[outline.name].append(notebook)
        if not matches and (declared(notebook.cells) or ("",))[0] != markers.START_PAGE:
            strays.append(notebook.name)
    owners = {bad: _owner(bad, outlines) for bad in contents.bad}
    works = {}
    for outline in outlines:
        own = [bad for bad, owner in owners.items() if owner == outline.name]
        unowned = [bad for bad, owner in owners.items() if not owner]
        if versions[outline.name]:
            works[outline.name] = _best(versions[outline.name], outline, own + unowned)
        elif own or unowned:
            note = _causes(own or unowned)
            works[outline.name] = Work(status="unreadable", note=note, needs_a_look=True)
        else:
            works[outline.name] = _missing(strays if contents.notebooks else contents.others)
    return works


def _owner(bad: BadFile, outlines: Sequence[Outline]) -> str:
    file_name = bad.name.rpartition("/")[2].lower()
    return next((o.name for o in outlines if o.name == bad.declared or o.name in file_name), "")


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(sorted(names)[:_MOST_NAMED]) + more


def _causes(files: Sequence[BadFile]) -> str:
    return " ".join(f"{bad.name} {bad.cause}" for bad in files[:_MOST_NAMED])


def _missing(strays: Sequence[str]) -> Work:
    note = "This notebook was not handed in."
    if strays:
        note += f" Not part of this homework: {_listed(strays)}."
    return Work(status="missing", note=note, needs_a_look=bool(strays))


def _best(versions: list[Notebook], outline: Outline, bad: Sequence[BadFile]) -> Work:
    """The version with the most answers, then the newest. Marks play no part in the choice."""
    best, notes = versions[0], [_causes(bad)] if bad else []
    if len(versions) > 1:
        best = max(versions, key=lambda v: (-len(unanswered(v.cells, outline)), v.modified, v.name))
    sources = [cell.source for cell in best.cells]
    if others := [v.name for v in versions if [cell.source for cell in v.cells] != sources]:
        notes.append(
            f"Of several versions, the one with the most answers, then the newest, was graded: "
            f"{best.name}. Left out: {_listed(others)}."
        )
    if (declared(best.cells) or ("", 0))[1] > markers.NOTEBOOK_FORMAT:
        notes.append(f"{best.name} is from a newer release. Upgrade statml-course and grade again.")
    return Work(best.name, best.cells, note=" ".join(notes), needs_a_look=bool(notes))
