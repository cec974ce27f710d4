"""Read and write a gradebook. Each notebook's marks are saved in one transaction, as they come."""

import hashlib
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from autograder.errors import UserError
from autograder.gradebook.answers import Answer
from autograder.gradebook.decisions import Decisions
from autograder.gradebook.history import History, stamp_of
from autograder.gradebook.texts import Surroundings, Texts
from autograder.records.homework import Homework, StaffQuestion
from autograder.records.marks import Mark, Status
from autograder.records.notes import notes_from_json, notes_to_json
from autograder.records.people import Enrolled, Roster
from autograder.records.storing import from_json, to_json
from autograder.records.uploads import GradedNotebook, Origin, Upload
from autograder.text import printable_lines
from course_utils.saved.manifest import Outline

Fact = TypeVar("Fact")
_MARK_COLUMNS = "question, status, score, max_score, notes, detail, diagnosis"
_MOVE_COLUMNS = "time, student, notebook, question, old_score, new_score"


@dataclass(frozen=True)
class Move:
    """A score that a later run changed."""

    time: str
    student: str
    notebook: str
    question: str
    old_score: float | None
    new_score: float | None


class Gradebook:
    """An open gradebook, from `database.open_gradebook`. `student` is always an upload's key."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self.decisions, self.texts = Decisions(database), Texts(database)

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Save all of a block's changes or none. A block inside another is a part of it."""
        if self._database.in_transaction:
            yield self._database
            return
        with self._database as database:
            database.execute("BEGIN IMMEDIATE")
            yield database

    def require_sound(self) -> None:
        """Refuse a damaged file. SQLite reads one without complaint until it meets the damage."""
        (verdict,) = self._database.execute("PRAGMA integrity_check(1)").fetchone()
        if verdict != "ok":
            raise sqlite3.DatabaseError("it is damaged, and fails SQLite's integrity check")

    def _fact(self, name: str, fact_type: type[Fact]) -> Fact | None:
        """Read a named record, if it was ever set. A new name needs no new format."""
        row = self._database.execute("SELECT value FROM facts WHERE name = ?", [name]).fetchone()
        return row and from_json(fact_type, row[0])

    def _set_fact(self, name: str, record: object) -> None:
        self._database.execute("REPLACE INTO facts VALUES (?,?)", [name, to_json(record)])

    def begin_run(
        self, homework: Homework, uploads: Sequence[Upload], roster: Roster | None
    ) -> None:
        """Record what is about to be graded. Without a roster, the stored one stays."""
        with self.transaction() as database:
            # Release 0.1.0 kept no history, so it starts with what is about to be replaced.
            for student in self.uploads().keys() - self._pending():
                self.set_history(student, self.history(student))
            rows = [(upload.student, to_json(upload.origin)) for upload in uploads]
            database.executemany("REPLACE INTO uploads VALUES (?,?)", rows)
            self.set_homework(homework)
            self.set_disputed_settings([])
            self._set_pending(self._pending() | {upload.student for upload in uploads})
            if roster:
                self._set_fact("roster", roster.students)
            if roster and roster.assignments:
                self._set_fact("assignments", roster.assignments)

    def retire(self, student: str, successor: str | None = None) -> None:
        """Take an upload out of the class. Its marks stay, in case it comes back."""
        with self.transaction() as database:
            database.execute("DELETE FROM uploads WHERE student = ?", [student])
            self._set_pending(self._pending() - {student})
            if successor:
                self.decisions.carry_over(student, successor)

    def end_run(self, uploads: Sequence[Upload], allow_older: bool) -> None:
        """Record that these uploads are graded, and which version of the work each one was."""
        with self.transaction():
            for upload in uploads:
                student, origin = upload.student, upload.origin
                history = self._stored_history(student)
                history.take_in(self._version(student, origin), stamp_of(origin), allow_older)
                self.set_history(student, history)
            self._set_pending(self._pending() - {upload.student for upload in uploads})

    def is_half_graded(self) -> bool:
        return bool(self._pending())

    def _pending(self) -> set[str]:
        """Name the uploads that a run has begun on, and not finished."""
        return self._fact("pending", set[str]) or set()

    def _set_pending(self, students: set[str]) -> None:
        self._set_fact("pending", sorted(students))

    def is_out_of_date(self) -> bool:
        """Tell whether some marks may still be those of an earlier upload or an earlier test."""
        query = (
            "SELECT notebook FROM notebooks JOIN uploads USING (student) WHERE tests_digest != '' "
            "GROUP BY notebook HAVING count(DISTINCT tests_digest) > 1"
        )
        mixed = {notebook for (notebook,) in self._database.execute(query)}
        homework = self.homework()
        if self.is_half_graded() or mixed & homework.notebooks.keys():
            return True
        outlines = [Outline(n, "", tuple(homework.questions_of(n))) for n in homework.notebooks]
        return any(
            self.lacking(student, outlines) & self.graded(student).keys()
            for student in self.uploads()
        )

    def lacking(self, student: str, outlines: Sequence[Outline]) -> set[str]:
        """Name the notebooks in which a question has no mark, as when it has been turned on."""
        query = "SELECT notebook, question FROM marks WHERE student = ?"
        marked = set(self._database.execute(query, [student]))
        return {o.name for o in outlines for q in o.questions if (o.name, q.id) not in marked}

    def holds_work(self) -> bool:
        """Tell whether any of the homework's notebooks was ever found in an upload."""
        return bool(self._database.execute("SELECT 1 FROM notebooks WHERE file != ''").fetchone())

    def homework_if_any(self) -> Homework | None:
        return self._fact("homework", Homework)

    def homework(self) -> Homework:
        if not (homework := self.homework_if_any()):
            raise UserError("Nothing has been graded into this folder. Run `statml grade` first.")
        return homework

    def set_homework(self, homework: Homework) -> None:
        self._set_fact("homework", homework)

    def disputed_settings(self) -> list[str]:
        """Name the course's settings in which a merged copy differed, since the last run."""
        return self._fact("disputed settings", list[str]) or []

    def set_disputed_settings(self, names: Iterable[str]) -> None:
        self._set_fact("disputed settings", sorted(set(names)))

    def awaited(self) -> dict[str, Origin]:
        """Give the uploads that a merged file of marks spoke of, and that were not here then."""
        return self._fact("awaited", dict[str, Origin]) or {}

    def set_awaited(self, uploads: dict[str, Origin]) -> None:
        with self.transaction():
            self._set_fact("awaited", uploads)

    def class_as_stored(self) -> tuple[Any, ...]:
        """Give a value that changes whenever the uploads or the roster do. It is quick to read."""
        roster = self._database.execute("SELECT value FROM facts WHERE name = 'roster'")
        return (*roster, *self._database.execute("SELECT * FROM uploads"))

    def with_ungraded_answers(self) -> set[tuple[str, str]]:
        query = "SELECT DISTINCT notebook, question FROM marks WHERE status = ?"
        return set(self._database.execute(query, [Status.UNGRADED]))

    def lms_assignments(self) -> dict[str, float]:
        return self._fact("assignments", dict[str, float]) or {}

    def roster(self) -> list[Enrolled]:
        return self._fact("roster", list[Enrolled]) or []

    def uploads(self) -> dict[str, Origin]:
        rows = self._database.execute("SELECT * FROM uploads ORDER BY student")
        return {student: from_json(Origin, text) for student, text in rows}

    def graded(self, student: str) -> dict[str, GradedNotebook]:
        """Give what was graded as each notebook, by the notebook's name."""
        rows = self._database.execute("SELECT * FROM notebooks WHERE student = ?", [student])
        return {
            notebook: GradedNotebook(student, notebook, file, notes_from_json(notes), *rest)
            for _, notebook, file, notes, *rest in rows
        }

    def _version(self, student: str, origin: Origin) -> str:
        """Digest an upload's time and what is written in it, however it was sent."""
        notebooks = [
            (name, graded.work_digest, sorted(self.answer_digests(student, name).items()))
            for name, graded in sorted(self.graded(student).items())
            if graded.file
        ]
        return hashlib.sha256(repr((origin.time, notebooks)).encode("utf-8")).hexdigest()[:16]

    def _stored_history(self, student: str) -> History:
        return self._fact(f"history of {student}", History) or History()

    def history(self, student: str) -> History:
        """Give an upload's known versions. If none was recorded, the one here is the first."""
        history = self._stored_history(student)
        query = "SELECT origin FROM uploads WHERE student = ?"
        if not history.in_use and (row := self._database.execute(query, [student]).fetchone()):
            origin = from_json(Origin, row[0])
            history.take_in(self._version(student, origin), stamp_of(origin))
        return history

    def set_history(self, student: str, history: History) -> None:
        self._set_fact(f"history of {student}", history)

    def take_upload(self, other: "Gradebook", student: str) -> None:
        """Replace a student's upload, answers and autograded marks with another gradebook's."""
        with self.transaction() as database:
            for notebook in self.graded(student):
                self._record_moves(student, notebook, other.marks(student, notebook))
                digests = list(other.answer_digests(student, notebook).values())
                self.texts.keep_replaced(student, notebook, digests)
            for table in ("uploads", "notebooks", "answers", "marks", "surroundings"):
                database.execute(f"DELETE FROM {table} WHERE student = ?", [student])
                query = f"SELECT * FROM {table} WHERE student = ?"
                for row in other._database.execute(query, [student]):
                    places = ",".join("?" * len(row))
                    database.execute(f"INSERT INTO {table} VALUES ({places})", row)

    def marks(self, student: str, notebook: str) -> list[Mark]:
        query = f"SELECT {_MARK_COLUMNS} FROM marks WHERE student = ? AND notebook = ?"
        rows = self._database.execute(f"{query} ORDER BY position", [student, notebook])
        return list(map(_mark_from_row, rows))

    def answer_digests(self, student: str, notebook: str) -> dict[str, str]:
        query = "SELECT question, digest FROM answers WHERE student = ? AND notebook = ?"
        return dict(self._database.execute(query, [student, notebook]))

    def answer(self, student: str, question: StaffQuestion) -> str:
        query = "SELECT content FROM answers WHERE student = ? AND notebook = ? AND question = ?"
        row = self._database.execute(query, [student, question.notebook, question.id]).fetchone()
        return row[0] if row else "[]"

    def repeated_digests(self, questions: Sequence[StaffQuestion]) -> set[str]:
        """Give the digests that several of the class's answers to these questions share."""
        query = (
            "SELECT digest FROM answers JOIN uploads USING (student) "
            "WHERE notebook = ? AND question = ?"
        )
        rows = (self._database.execute(query, [q.notebook, q.id]) for q in questions)
        counts = Counter(digest for own in rows for (digest,) in own)
        return {digest for digest, count in counts.items() if count > 1}

    def started_notebooks(self, student: str) -> set[str]:
        """Name the notebooks in which a student has answered anything."""
        query = "SELECT notebook FROM marks WHERE student = ? AND status NOT IN (?,?)"
        rows = self._database.execute(query, [student, Status.BLANK, Status.MISSING])
        return {notebook for (notebook,) in rows}

    def marks_of_question(
        self, question: StaffQuestion, student: str | None = None
    ) -> list[tuple[str, str, Mark]]:
        """List each student, or only this one, with their answer's digest and their mark."""
        query = (
            f"SELECT student, digest, {_MARK_COLUMNS} FROM marks "
            "JOIN answers USING (student, notebook, question) JOIN uploads USING (student) "
            "WHERE notebook = ? AND question = ?"
        )
        values = [question.notebook, question.id]
        if student is not None:
            query, values = f"{query} AND student = ?", [*values, student]
        rows = self._database.execute(query, values)
        return [(key, digest, _mark_from_row(mark)) for key, digest, *mark in rows]

    def save(
        self,
        graded: GradedNotebook,
        answers: Sequence[Answer],
        surroundings: Surroundings,
        marks: Sequence[Mark] | None = None,
    ) -> None:
        """Save one notebook. Without `marks`, the stored ones stay."""
        key = (graded.student, graded.notebook)
        if any(mark.status == Status.UNGRADED for mark in marks or ()):
            graded = replace(graded, tests_digest="")
        row = vars(graded) | {"notes": notes_to_json(graded.notes)}
        with self.transaction() as database:
            database.execute("REPLACE INTO notebooks VALUES (?,?,?,?,?,?,?)", [*row.values()])
            self.texts.save(*key, surroundings)
            self.texts.keep_replaced(*key, [answer.digest for answer in answers])
            rows = [(*key, answer.question, answer.digest, answer.content) for answer in answers]
            database.executemany("REPLACE INTO answers VALUES (?,?,?,?,?)", rows)
            if marks is None:
                return
            self._record_moves(*key, marks)
            database.execute("DELETE FROM marks WHERE student = ? AND notebook = ?", key)
            database.executemany(
                "INSERT INTO marks VALUES (?,?,?,?,?,?,?,?,?,?)",
                [(*key, position, *_row_of_mark(mark)) for position, mark in enumerate(marks)],
            )

    def _record_moves(self, student: str, notebook: str, marks: Sequence[Mark]) -> None:
        old = {mark.question: mark.score for mark in self.marks(student, notebook)}
        self._database.executemany(
            "INSERT INTO moves (student, notebook, question, old_score, new_score) "
            "VALUES (?,?,?,?,?)",
            [
                (student, notebook, mark.question, old[mark.question], mark.score)
                for mark in marks
                if old.get(mark.question, mark.score) != mark.score
            ],
        )

    def moves(self) -> list[Move]:
        rows = self._database.execute(f"SELECT {_MOVE_COLUMNS} FROM moves ORDER BY rowid")
        return self._scaled_moves(rows)

    def take_new_moves(self) -> list[Move]:
        """Give the moves since the last call, even those of a run that was interrupted."""
        with self.transaction() as database:
            query = f"SELECT {_MOVE_COLUMNS} FROM moves WHERE NOT reported ORDER BY 2, 3, rowid"
            moves = self._scaled_moves(database.execute(query))
            database.execute("UPDATE moves SET reported = 1 WHERE NOT reported")
        return moves

    def _scaled_moves(self, rows: Iterable[Sequence[Any]]) -> list[Move]:
        questions = {(q.notebook, q.id): q for q in self.homework().questions}
        moves = []
        for time, student, notebook, name, *scores in rows:
            if question := questions.get((notebook, name)):
                scores = [score and question.scaled(score) for score in scores]
            moves.append(Move(time, student, notebook, name, *scores))
        return moves


def _row_of_mark(mark: Mark) -> list[object]:
    row = vars(mark) | {"notes": notes_to_json(mark.notes)}
    return [printable_lines(value) if isinstance(value, str) else value for value in row.values()]


def _mark_from_row(row: Sequence[Any]) -> Mark:
    question, status, score, max_score, notes, *rest = row
    return Mark(question, Status(status), score, max_score, notes_from_json(notes), *rest)
