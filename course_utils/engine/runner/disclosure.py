"""Keep hidden inputs out of a mark's notes, which students read.

Code that has been called with a hidden input can put it into any later text: an error's message,
the name of a type, or the result of another question's public test. So the notes say only the
type and line of an error in a hidden test. Any other text from such code is a `Quote`, which is
shown whole only if a run without the hidden tests gives it too. The rest goes to `Mark.detail`.
"""

import builtins
import re
from collections.abc import Collection, Iterable, Sequence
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
    if not (place := _PLACE.match(error.where)):
        return ""
    cell, line = int(place[1]), int(place[2])
    lines = cells[cell - 1].source.split("\n") if cell <= len(cells) else []
    return f"{place[0]} {lines[line - 1].strip()[:_LONGEST_LINE]}" if line <= len(lines) else ""


def safe_verdict(verdict: Verdict, name: str, cells: Sequence[Cell]) -> Verdict:
    """Reduce a verdict on the answer of this name to what can hold no hidden input."""
    if error := verdict.raised:
        summary = f"`{name}` raised {error_type(error, cells)}"
        return replace(verdict, summary=summary, detail="", where=_error_line(error, cells))
    summary = verdict.summary if verdict.quotes_nothing else "The result is not what was expected."
    return replace(verdict, summary=summary, detail="")


def quotes_in(marks: Iterable[Mark]) -> list[Quote]:
    facts = (fact for mark in marks for note in mark.notes for fact in note.facts.values())
    return [fact for fact in facts if isinstance(fact, Quote)]


def disclosed(mark: Mark, harmless: Collection[str]) -> Mark:
    """Turn a mark's quotes into text. Those that are not `harmless` go whole to its detail."""
    withheld = []

    def text_of(quote: Quote) -> str:
        if quote.whole == quote.safe or quote.whole in harmless:
            return quote.whole
        withheld.append(quote.whole)
        return quote.safe

    notes = []
    for note in mark.notes:
        texts = {name: text_of(fact) for name, fact in note.facts.items() if type(fact) is Quote}
        notes.append(Note(note.kind, **note.facts | texts))
    detail = "\n".join(filter(None, dict.fromkeys([mark.detail, *withheld])))
    return replace(mark, notes=tuple(notes), detail=detail)
