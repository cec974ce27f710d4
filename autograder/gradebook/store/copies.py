"""Store each copy of a student's notebook, with its cells, answers and marks.

The grader's own choice has the id "". Beside it lie the upload's other copies, and those of
earlier uploads that have answers which it lacks. A TA's settlement can put any of them in use.
A copy's `key` is its student, its notebook and its id.
"""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from autograder.gradebook.store.answers import Answer, cells_of_answer
from autograder.gradebook.store.decisions import SETTLEMENT, Decisions
from autograder.gradebook.store.settlements import choice_of, settlements_of, version_of
from autograder.gradebook.store.texts import Surroundings
from autograder.records.uploads import GradedNotebook
from course_utils.engine.marks import Mark, Status
from course_utils.notebook_file.reading import Cell
from course_utils.notes import doubts_among, files_named_in, notes_from_json, notes_to_json
from course_utils.text import printable_lines

Key = tuple[str, str, str]
MARK_COLUMNS = "question, status, score, max_score, notes, detail, diagnosis"
_NOTEBOOK_COLUMNS = ", ".join(field.name for field in fields(GradedNotebook))
_TABLES = ("notebooks", "marks", "answers", "surroundings")
_ONE_COPY = "student = ? AND notebook = ? AND copy = ?"
NO_ANSWER = (Status.BLANK, Status.MISSING, Status.UNREADABLE, Status.UNGRADED)


@dataclass(frozen=True)
class NewCopy:
    """A copy as intake found it."""

    graded: GradedNotebook
    cells: Sequence[Cell]
    answers: Sequence[Answer]
    surroundings: Surroundings


def copy_id(work_digest: str, answer_digests: Iterable[str]) -> str:
    """Name a copy by what is written in it, so that every laptop gives it the same id."""
    return version_of(work_digest, sorted(answer_digests))


def is_answered(mark: Mark) -> bool:
    return mark.status not in NO_ANSWER


def is_missing(marks: Iterable[Mark]) -> bool:
    return all(mark.status == Status.MISSING for mark in marks)


def _may_hold_work(copy: GradedNotebook) -> bool:
    """A doubt counts too, as on a zip that could not be opened."""
    return bool(copy.file or doubts_among(copy.notes))


class Copies:
    """The caller commits what these methods write."""

    def __init__(self, database: sqlite3.Connection, decisions: Decisions) -> None:
        self._database, self._decisions = database, decisions

    def of(self, student: str) -> list[GradedNotebook]:
        """List the grader's choices, then the other copies, then earlier ones, the last first."""
        query = (
            f"SELECT {_NOTEBOOK_COLUMNS} FROM notebooks WHERE student = ? "
            "ORDER BY is_earlier, copy != '', notebook, rowid DESC"
        )
        return [
            GradedNotebook(student, notebook, file, notes_from_json(notes), *rest)
            for _, notebook, file, notes, *rest in self._database.execute(query, [student])
        ]

    def chosen(self, notebook: str, *student: str) -> dict[str, str]:
        """Give the id of the copy that TAs put in use, for every student or the one given."""
        standing, found = self._decisions.standing(notebook, "", SETTLEMENT, *student), {}
        for subject in standing:
            copies = {c.copy: c for c in self.of(subject.about) if c.notebook == notebook}
            version = copies[""].version if "" in copies else ""
            choice = choice_of(settlements_of(subject, version, standing))
            if choice in copies:
                found[subject.about] = choice
        return found

    def in_use(self, student: str, notebook: str) -> Key:
        return student, notebook, self.chosen(notebook, student).get(student, "")

    def marks(self, key: Key) -> list[Mark]:
        query = f"SELECT {MARK_COLUMNS} FROM marks WHERE {_ONE_COPY} ORDER BY position"
        return list(map(mark_from_row, self._database.execute(query, key)))

    def answer_digests(self, key: Key) -> dict[str, str]:
        query = f"SELECT question, digest FROM answers WHERE {_ONE_COPY}"
        return dict(self._database.execute(query, key))

    def answer(self, key: Key, question: str) -> str:
        query = f"SELECT content FROM answers WHERE {_ONE_COPY} AND question = ?"
        row = self._database.execute(query, [*key, question]).fetchone()
        return row[0] if row else "[]"

    def cells(self, key: Key) -> list[Cell]:
        """Give a copy's cells, without their outputs. Earlier releases kept none."""
        query = f"SELECT cells FROM notebooks WHERE {_ONE_COPY}"
        row = self._database.execute(query, key).fetchone()
        return cells_of_answer(zlib.decompress(row[0]).decode()) if row and row[0] else []

    def save(self, copies: Sequence[NewCopy]) -> None:
        """Save an upload's copies of one notebook, the grader's choice first. Marks come later."""
        first = copies[0].graded
        stored = {c.copy: c for c in self.of(first.student) if c.notebook == first.notebook}
        if "" in stored and stored[""].version != first.version:
            self._set_aside(first.student, first.notebook)
        else:
            for gone in stored.keys() - {copy.graded.copy for copy in copies}:
                if not stored[gone].is_earlier:
                    self._delete(stored[gone].key)
        for copy in copies:
            graded, before = copy.graded, stored.get(copy.graded.copy)
            if before and before.work_digest == graded.work_digest:
                graded = replace(graded, tests_digest=before.tests_digest)  # Its marks still hold.
            self._write(replace(copy, graded=graded))

    def _write(self, copy: NewCopy) -> None:
        key, found = copy.graded.key, copy.surroundings
        row = vars(copy.graded) | {"notes": notes_to_json(copy.graded.notes)}
        self._insert("notebooks", [[*row.values(), _packed(copy) if copy.cells else None]])
        self._insert("surroundings", [[*key, json.dumps(found.code), json.dumps(found.macros)]])
        self.save_answers(key, copy.answers)

    def save_answers(self, key: Key, answers: Sequence[Answer]) -> None:
        self._insert("answers", [[*key, a.question, a.digest, a.content] for a in answers])

    def save_marks(self, key: Key, marks: Sequence[Mark], tests_digest: str) -> None:
        if any(mark.status == Status.UNGRADED for mark in marks):
            tests_digest = ""  # The next run tries again.
        self._database.execute(f"DELETE FROM marks WHERE {_ONE_COPY}", key)
        self._insert("marks", [[*key, n, *_row_of_mark(mark)] for n, mark in enumerate(marks)])
        query = f"UPDATE notebooks SET tests_digest = ? WHERE {_ONE_COPY}"
        self._database.execute(query, [tests_digest, *key])

    def _set_aside(self, student: str, notebook: str) -> None:
        """Keep a notebook's copies as earlier ones, since a new upload is about to replace them."""
        in_use = self.in_use(student, notebook)
        for copy in self.of(student):
            if copy.notebook == notebook and _may_hold_work(copy) and not copy.copy:
                self._duplicate(self, copy.key, (student, notebook, self._id_of(copy)))
        self._database.execute(
            "UPDATE notebooks SET is_earlier = 1 WHERE student = ? AND notebook = ? AND copy != ''",
            [student, notebook],
        )
        # The last row is offered first, and that must be the copy that TAs chose.
        last = "(SELECT max(rowid) + 1 FROM notebooks)"
        self._database.execute(f"UPDATE notebooks SET rowid = {last} WHERE {_ONE_COPY}", in_use)

    def _id_of(self, copy: GradedNotebook) -> str:
        return copy.copy or copy_id(copy.work_digest, self.answer_digests(copy.key).values())

    def drop_superseded(self, student: str) -> None:
        """Drop each earlier copy that has no answer which the latest upload lacks."""
        for copy in (copy for copy in self.of(student) if copy.is_earlier):
            if copy.file and not copy.tests_digest:
                continue  # The grader failed on it, or has not run it yet, so it may hold anything.
            had = {mark.question for mark in self.marks(copy.key) if is_answered(mark)}
            latest = self.marks((student, copy.notebook, ""))
            if is_missing(latest) and self._is_still_in_doubt(copy):
                continue
            if latest and all(is_answered(mark) for mark in latest if mark.question in had):
                self._delete(copy.key)

    def _is_still_in_doubt(self, earlier: GradedNotebook) -> bool:
        """A doubt on some files ends once each has been read, as whichever notebook."""
        doubts = list(doubts_among(earlier.notes))
        named = set(files_named_in(doubts))
        read = {copy.file for copy in self.of(earlier.student) if not copy.is_earlier}
        return bool(named - read) if named else bool(doubts)

    def take_from(self, other: "Copies", student: str) -> None:
        """Replace a student's copies with another gradebook's. Those here become earlier ones."""
        theirs = other.of(student)
        for copy in (copy for copy in theirs if not copy.copy):
            self._set_aside(student, copy.notebook)
        for copy in reversed(theirs):
            self._duplicate(other, copy.key, copy.key)
        self.drop_superseded(student)

    def keep_as_earlier(self, source: "Copies", student: str, successor: str) -> None:
        """Keep the copies of another key or gradebook, in case `successor` lacks some answers."""
        here = {(copy.notebook, self._id_of(copy)) for copy in self.of(successor)}
        for copy in filter(_may_hold_work, source.of(student)):
            place = (copy.notebook, source._id_of(copy))
            if place not in here:
                self._duplicate(source, copy.key, (successor, *place), is_earlier=True)
        self.drop_superseded(successor)

    def _duplicate(self, source: "Copies", key: Key, new_key: Key, **changes: Any) -> None:
        changes |= {"student": new_key[0], "copy": new_key[2]}
        self._delete(new_key)
        for table in _TABLES:
            cursor = source._database.execute(f"SELECT * FROM {table} WHERE {_ONE_COPY}", key)
            names = [name for name, *_ in cursor.description]
            rows = [
                [changes.get(name, value) for name, value in zip(names, row, strict=True)]
                for row in cursor.fetchall()
            ]
            self._insert(table, rows)

    def _insert(self, table: str, rows: Sequence[Sequence[object]]) -> None:
        if rows:
            places = ",".join("?" * len(rows[0]))
            self._database.executemany(f"REPLACE INTO {table} VALUES ({places})", rows)

    def _delete(self, key: Key) -> None:
        for table in _TABLES:
            self._database.execute(f"DELETE FROM {table} WHERE {_ONE_COPY}", key)


def _packed(copy: NewCopy) -> bytes:
    """Keep what it takes to run a copy again and to show a cell. Answers hold their own photos."""
    in_answers = "".join(answer.content for answer in copy.answers)
    cells = []
    for cell in copy.cells:
        pictures = tuple(
            image._replace(base64="") if json.dumps(image.base64) in in_answers else image
            for image in cell.attachments
        )
        cells.append(vars(Cell(cell.kind, cell.source, cell.id, pictures, cell.result)))
    return zlib.compress(json.dumps(cells).encode(), level=1)


def _row_of_mark(mark: Mark) -> list[object]:
    row = vars(mark) | {"notes": notes_to_json(mark.notes)}
    return [printable_lines(value) if isinstance(value, str) else value for value in row.values()]


def mark_from_row(row: Sequence[Any]) -> Mark:
    question, status, score, max_score, notes, *rest = row
    return Mark(question, Status(status), score, max_score, notes_from_json(notes), *rest)
