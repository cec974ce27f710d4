"""The CSV files of a results folder, written afresh from the gradebook."""

import csv
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, field, fields
from pathlib import Path

from autograder.gradebook.store import Gradebook, Graded, Move
from autograder.runner.marks import Mark

SCORE_COLUMNS = ("student", "notebook", "question", "score", "max_score", "status", "message")


@dataclass
class Tally:
    """The class at a glance."""

    statuses: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    diagnoses: Counter[tuple[str, str]] = field(default_factory=Counter)
    # Student, notebook, question and what to look at.
    attention: list[tuple[str, str, str, str]] = field(default_factory=list)

    @property
    def ungraded(self) -> int:
        return sum(counts["ungraded"] for counts in self.statuses.values())

    def add(self, graded: Graded, marks: Sequence[Mark]) -> None:
        where = (graded.student, graded.notebook)
        self.attention += [(*where, "", graded.note)] * graded.needs_a_look
        self.attention += [(*where, m.question, m.message) for m in marks if m.needs_a_look]
        self.statuses[graded.notebook].update(mark.status for mark in marks)
        self.diagnoses.update((m.question, m.diagnosis) for m in marks if m.diagnosis)


def write_tables(gradebook: Gradebook, notebooks: Sequence[str], folder: Path) -> Tally:
    tally = Tally()

    def scores() -> Iterator[tuple[object, ...]]:
        for student in gradebook.students():
            graded = gradebook.graded(student)
            for notebook in (name for name in notebooks if name in graded):
                marks = gradebook.marks(student, notebook)
                tally.add(graded[notebook], marks)
                for m in marks:
                    yield student, notebook, m.question, m.score, m.max_score, m.status, m.message

    _write(folder / "scores.csv", SCORE_COLUMNS, scores())
    _write(folder / "attention.csv", ("student", "notebook", "question", "note"), tally.attention)
    _write(folder / "moved.csv", [f.name for f in fields(Move)], map(astuple, gradebook.moves()))
    return tally


def _as_text(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    if isinstance(value, float):
        return f"{value:g}"
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return value


def _write(file: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    draft = file.with_name(f".{file.name}.part")
    with draft.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(header)
        writer.writerows([_as_text(value) for value in row] for row in rows)
    draft.replace(file)
