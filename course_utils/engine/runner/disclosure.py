"""Keep hidden inputs out of a mark's notes, which students read.

Code that has been called with a hidden input can put it into any later text: an error's message,
the name of a type, or the result of another question's public test. So the notes say only the
type and line of an error in a hidden test. Any other text from such code is a `Quote`, which is
shown whole only if it is harmless: a run without the hidden tests has given the same text. The rest
goes to `Mark.detail`, which is for staff.
"""

import builtins
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from course_utils.checking.plain import Raised
from course_utils.checking.verdict import Verdict
from course_utils.engine.marks import Mark
from course_utils.notebook_file.reading import Cell
from course_utils.notes import Note

_KNOWN_ERRORS = {*dir(builtins), *dir(np.linalg), *dir(np.exceptions)}
_PLACE = re.compile(r"cell ([1-9]\d{0,5}), line ([1-9]\d{0,5}):", re.ASCII)
_LONGEST_LINE = 120


@dataclass(frozen=True)
class Quote:
    """A note's fact that comes from student code. `safe` is what can hold no hidden input."""

    whole: str
    safe: str


def error_type(error: Raised, cells: Sequence[Cell]) -> str:
    """Name an error's type, unless the code may have made that name up as it ran."""
    is_typed = error.kind.isidentifier() and any(error.kind in cell.source for cell in cells)
    return error.kind if is_typed or error.kind in _KNOWN_ERRORS else "an error"


def _error_line(error: Raised, cells: Sequence[Cell]) -> str:
    """Quote an error's line from the saved notebook, since the child's copy can be forged."""
    place = _PLACE.match(error.where)
    if not place:
        return ""
    cell, line = int(place[1]), int(place[2])
    lines = cells[cell - 1].source.split("\n") if cell <= len(cells) else []
    return f"{place[0]} {lines[line - 1].strip()[:_LONGEST_LINE]}" if line <= len(lines) else ""


def safe_verdict(verdict: Verdict, name: str, cells: Sequence[Cell]) -> Verdict:
    """Reduce a verdict on the answer of this name to what can hold no hidden input."""
    error = verdict.raised
    if error:
        summary = f"`{name}` raised {error_type(error, cells)}"
        return replace(verdict, summary=summary, detail="", where=_error_line(error, cells))
    summary = verdict.summary if verdict.quotes_nothing else "The result is not what was expected."
    return replace(verdict, summary=summary, detail="")


def quotes_in(mark: Mark) -> list[Quote]:
    return [fact for note in mark.notes for fact in note.facts.values() if isinstance(fact, Quote)]


def withheld_texts(mark: Mark, harmless: Collection[str]) -> list[str]:
    """List the whole text of each quote that a student may not see."""
    texts = (quote.whole for quote in quotes_in(mark) if quote.whole != quote.safe)
    return [text for text in texts if text not in harmless]


def disclosed(mark: Mark, harmless: Collection[str]) -> Mark:
    """Turn a mark's quotes into text. Those that are not `harmless` go whole to its detail."""

    def shown(fact: object) -> object:
        if not isinstance(fact, Quote):
            return fact
        return fact.whole if fact.whole in harmless else fact.safe

    notes = []
    for note in mark.notes:
        facts = {name: shown(fact) for name, fact in note.facts.items()}
        notes.append(Note(note.kind, **facts))
    details = dict.fromkeys([mark.detail, *withheld_texts(mark, harmless)])
    return replace(mark, notes=tuple(notes), detail="\n".join(filter(None, details)))
