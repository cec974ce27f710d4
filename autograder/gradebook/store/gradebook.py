"""Read and write a gradebook. Each notebook's marks are saved in one transaction, as they come."""

import hashlib
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from autograder.gradebook.store.copies import (
    MARK_COLUMNS,
    NO_ANSWER,
    Copies,
    NewCopy,
    mark_from_row,
)
from autograder.gradebook.store.decisions import ROSTER, SETTLEMENT, Decisions
from autograder.gradebook.store.facts import Facts
from autograder.gradebook.store.history import History, stamp_of
from autograder.gradebook.store.rosters import Rosters
from autograder.gradebook.store.settlements import version_of
from autograder.gradebook.store.texts import Texts
from autograder.records.homework import Homework, StaffQuestion
from autograder.records.people import Enrolled
from autograder.records.storing import from_json, to_json
from autograder.records.uploads import GradedNotebook, Origin, Upload
from course_utils.engine.marks import Mark, Status
from course_utils.errors import UserError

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
    """An open gradebook, from `database.open_gradebook`. `student` is always an upload's key.

    Marks and answers are those of the copy in use. `copies` has the others.
    """

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self.decisions, self.facts = Decisions(database), Facts(database)
        self.copies = Copies(database, self.decisions)
        self.rosters = Rosters(self.facts, self.decisions)
        self.texts = Texts(database, self.copies.in_use)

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

    def begin_run(
        self, homework: Homework, tests: Mapping[str, str], uploads: Sequence[Upload]
    ) -> None:
        """Record what is about to be graded, and the digest of each notebook's tests."""
        with self.transaction() as database:
            # Release 0.1.0 kept no history, so it starts with what is about to be replaced.
            for student in self.uploads().keys() - self.pending():
                self.set_history(student, self.history(student))
            rows = [(upload.student, to_json(upload.origin)) for upload in uploads]
            database.executemany("REPLACE INTO uploads VALUES (?,?)", rows)
            self.set_homework(homework)
            self.set_disputed_settings([])
            self._set_pending(self.pending() | {upload.student for upload in uploads})
            self.facts.set("tests", tests)

    def retire(self, student: str, successor: str | None = None) -> None:
        """Take an upload out of the class. Its marks stay, in case it comes back."""
        with self.transaction() as database:
            (origin,) = database.execute("SELECT origin FROM uploads WHERE student = ?", [student])
            self.facts.set("retired", self.retired() | {student: from_json(Origin, *origin)})
            database.execute("DELETE FROM uploads WHERE student = ?", [student])
            self._set_pending(self.pending() - {student})
            if successor:
                self.decisions.carry_over(student, successor)
                self.copies.keep_as_earlier(self.copies, student, successor)
                history = self._stored_history(successor)
                history.learn_from(self._stored_history(student))
                self.set_history(successor, history)

    def end_run(self, uploads: Sequence[Upload], allow_older: bool) -> None:
        """Record that these uploads are graded, and which version of the work each one was."""
        with self.transaction():
            for upload in uploads:
                student, origin = upload.student, upload.origin
                self.copies.drop_superseded(student)
                history = self._stored_history(student)
                files = self.work_version(student, origin)
                version = history.names.setdefault(files, self._version(student, origin))
                history.take_in(version, stamp_of(origin), allow_older)
                self.set_history(student, history)
            self._set_pending(self.pending() - {upload.student for upload in uploads})

    def is_half_graded(self) -> bool:
        return bool(self.pending())

    def pending(self) -> set[str]:
        """Name the uploads that a run has begun on, and not finished."""
        return self.facts.get("pending", set[str]) or set()

    def _set_pending(self, students: set[str]) -> None:
        self.facts.set("pending", sorted(students))

    def tests_digests(self) -> dict[str, str]:
        """Give the digest of the tests that the last run used, by notebook."""
        return self.facts.get("tests", dict[str, str]) or {}

    def holds_work(self) -> bool:
        """Tell whether any of the homework's notebooks was ever found in an upload."""
        return bool(self._database.execute("SELECT 1 FROM notebooks WHERE file != ''").fetchone())

    def homework_if_any(self) -> Homework | None:
        return self.facts.get("homework", Homework)

    def homework(self) -> Homework:
        if not (homework := self.homework_if_any()):
            raise UserError("Nothing has been graded into this folder. Run `statml grade` first.")
        return homework

    def set_homework(self, homework: Homework) -> None:
        self.facts.set("homework", homework)

    def disputed_settings(self) -> list[str]:
        """Name the course's settings in which a merged copy differed, since the last run."""
        return self.facts.get("disputed settings", list[str]) or []

    def set_disputed_settings(self, names: Iterable[str]) -> None:
        self.facts.set("disputed settings", sorted(set(names)))

    def awaited(self) -> dict[str, Origin]:
        """Give the uploads that a merged file of marks spoke of, and that were not here then."""
        return self.facts.get("awaited", dict[str, Origin]) or {}

    def set_awaited(self, uploads: dict[str, Origin]) -> None:
        with self.transaction():
            self.facts.set("awaited", uploads)

    def loose_files(self) -> list[str]:
        """Name the files in any download so far that belong to no student."""
        return self.facts.get("loose files", list[str]) or []

    def add_loose_files(self, names: Sequence[str]) -> None:
        self.facts.set("loose files", sorted({*self.loose_files(), *names}))

    def timed_work(self) -> dict[str, str]:
        """By a student's id and a time that a roster gave: the version of their work back then."""
        return self.facts.get("timed work", dict[str, str]) or {}

    def add_timed_work(self, versions: dict[str, str]) -> None:
        self.facts.set("timed work", versions | self.timed_work())

    def retired(self) -> dict[str, Origin]:
        return self.facts.get("retired", dict[str, Origin]) or {}

    def class_as_stored(self) -> tuple[Any, ...]:
        """Give a value that changes whenever who wrote what may have. It is quick to read."""
        queries = (
            "SELECT value FROM facts WHERE name IN ('roster', 'completed roster', 'pending')",
            "SELECT * FROM uploads",
            "SELECT max(rowid) FROM notebooks",
            f"SELECT count(*) FROM decisions WHERE kind IN {(ROSTER, SETTLEMENT)}",
        )
        return tuple(row for query in queries for row in self._database.execute(query))

    def with_ungraded_answers(self) -> set[tuple[str, str]]:
        query = "SELECT DISTINCT notebook, question FROM marks WHERE status = ?"
        return set(self._database.execute(query, [Status.UNGRADED]))

    def lms_assignments(self) -> dict[str, float]:
        return self.facts.get("assignments", dict[str, float]) or {}

    def roster(self) -> list[Enrolled]:
        return self.rosters.students()

    def uploads(self) -> dict[str, Origin]:
        rows = self._database.execute("SELECT * FROM uploads ORDER BY student")
        return {student: from_json(Origin, text) for student, text in rows}

    def graded(self, student: str) -> dict[str, GradedNotebook]:
        """Give what the grader chose as each notebook, by the notebook's name."""
        return {copy.notebook: copy for copy in self.copies.of(student) if not copy.copy}

    def work_version(self, student: str, origin: Origin) -> str:
        """Name an upload as it is now, so that what a TA settles on it lapses when it changes."""
        versions = {graded.version for graded in self.graded(student).values()}
        return version_of(sorted(versions), stamp_of(origin))

    def _version(self, student: str, origin: Origin) -> str:
        """Digest an upload's stamp and what is written in it, however it was sent."""
        notebooks = [
            (name, graded.work_digest, sorted(self.copies.answer_digests(graded.key).items()))
            for name, graded in sorted(self.graded(student).items())
            if graded.file
        ]
        return hashlib.sha256(repr((stamp_of(origin), notebooks)).encode("utf-8")).hexdigest()[:16]

    def _stored_history(self, student: str) -> History:
        return self.facts.get(f"history of {student}", History) or History()

    def history(self, student: str) -> History:
        """Give an upload's known versions. If none was recorded, the one here is the first."""
        history = self._stored_history(student)
        query = "SELECT origin FROM uploads WHERE student = ?"
        if not history.in_use and (row := self._database.execute(query, [student]).fetchone()):
            origin = from_json(Origin, row[0])
            history.take_in(self._version(student, origin), stamp_of(origin))
        return history

    def set_history(self, student: str, history: History) -> None:
        self.facts.set(f"history of {student}", history)

    def take_upload(self, other: "Gradebook", student: str, origin: Origin) -> None:
        """Replace a student's upload, answers and autograded marks with another gradebook's."""
        with self.transaction() as database:
            for graded in self.graded(student).values():
                self._record_moves(student, graded.notebook, other.copies.marks(graded.key))
                digests = list(other.copies.answer_digests(graded.key).values())
                self.texts.keep_replaced(student, graded.notebook, digests)
            self.copies.take_from(other.copies, student)
            self.texts.set_other_files(student, other.texts.other_files(student))
            database.execute("REPLACE INTO uploads VALUES (?,?)", [student, to_json(origin)])

    def marks(self, student: str, notebook: str) -> list[Mark]:
        return self.copies.marks(self.copies.in_use(student, notebook))

    def answer(self, student: str, question: StaffQuestion) -> str:
        return self.copies.answer(self.copies.in_use(student, question.notebook), question.id)

    def repeated_digests(self, questions: Sequence[StaffQuestion]) -> set[str]:
        """Give the digests that several of the class's answers to these questions share."""
        query = (
            "SELECT student, copy, digest FROM answers JOIN uploads USING (student) "
            "WHERE notebook = ? AND question = ?"
        )
        counts: Counter[str] = Counter()
        for question in questions:
            chosen = self.copies.chosen(question.notebook)
            rows = self._database.execute(query, [question.notebook, question.id])
            counts.update(digest for key, copy, digest in rows if copy == chosen.get(key, ""))
        return {digest for digest, count in counts.items() if count > 1}

    def started_notebooks(self, student: str, even_unread: bool = True) -> set[str]:
        """Name the notebooks that hold an answer. With `even_unread`, also those that may."""
        query = "SELECT DISTINCT notebook, copy, status FROM marks WHERE student = ?"
        empty = (Status.BLANK, Status.MISSING) if even_unread else NO_ANSWER
        rows = self._database.execute(query, [student])
        found = {
            (student, notebook, copy) for notebook, copy, status in rows if status not in empty
        }
        return {key[1] for key in found if self.copies.in_use(student, key[1]) == key}

    def marks_of_question(
        self, question: StaffQuestion, student: str | None = None
    ) -> list[tuple[str, str, Mark]]:
        """List each student, or only this one, with their answer's digest and their mark."""
        query = (
            f"SELECT student, copy, digest, {MARK_COLUMNS} FROM marks "
            "JOIN answers USING (student, notebook, copy, question) JOIN uploads USING (student) "
            "WHERE notebook = ? AND question = ?"
        )
        only = [] if student is None else [student]
        if only:
            query += " AND student = ?"
        chosen = self.copies.chosen(question.notebook, *only)
        rows = self._database.execute(query, [question.notebook, question.id, *only])
        return [
            (key, digest, mark_from_row(mark))
            for key, copy, digest, *mark in rows
            if copy == chosen.get(key, "")
        ]

    def save_copies(self, copies: Sequence[NewCopy]) -> None:
        """Save an upload's copies of one notebook, the grader's choice first."""
        graded = copies[0].graded
        digests = [answer.digest for answer in copies[0].answers]
        with self.transaction():
            self.texts.keep_replaced(graded.student, graded.notebook, digests)
            self.copies.save(copies)

    def save_marks(self, graded: GradedNotebook, marks: Sequence[Mark], tests_digest: str) -> None:
        with self.transaction():
            if not graded.copy:
                self._record_moves(graded.student, graded.notebook, marks)
            self.copies.save_marks(graded.key, marks, tests_digest)

    def _record_moves(self, student: str, notebook: str, marks: Sequence[Mark]) -> None:
        old = {mark.question: mark.score for mark in self.copies.marks((student, notebook, ""))}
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
