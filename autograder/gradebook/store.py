"""The SQLite gradebook. Each notebook's marks are saved in one transaction, as they arrive."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict, astuple, dataclass, fields
from pathlib import Path
from typing import Any

from autograder.errors import UserError
from autograder.gradebook import decisions
from autograder.gradebook.answers import Answer
from autograder.gradebook.homework import Homework, Task
from autograder.intake.roster import Enrolled
from autograder.intake.submission import Member, Origin, Submission
from autograder.runner.marks import Mark

GRADEBOOK_FORMAT = 1
GRADEBOOK_FILE = "gradebook.sqlite"
_PATIENCE_SECONDS = 60
_SCHEMA = f"""
BEGIN;
CREATE TABLE notebooks (
    student TEXT, notebook TEXT, file TEXT, note TEXT, needs_a_look INTEGER,
    upload_digest TEXT, work_digest TEXT, tests_digest TEXT,
    PRIMARY KEY (student, notebook)
);
CREATE TABLE marks (
    student TEXT, notebook TEXT, position INTEGER,
    question TEXT, status TEXT, score REAL, max_score REAL,
    message TEXT, detail TEXT, diagnosis TEXT, needs_a_look INTEGER,
    PRIMARY KEY (student, notebook, position)
);
CREATE TABLE moves (
    time TEXT DEFAULT CURRENT_TIMESTAMP, student TEXT, notebook TEXT, question TEXT,
    old_score REAL, new_score REAL, reported INTEGER DEFAULT 0
);
CREATE INDEX marks_by_question ON marks (notebook, question);
CREATE TABLE answers (
    student TEXT, notebook TEXT, question TEXT, digest TEXT, content TEXT,
    PRIMARY KEY (student, notebook, question)
);
CREATE INDEX digests_by_question ON answers (notebook, question, student, digest);
CREATE TABLE uploads (student TEXT PRIMARY KEY, origin TEXT);
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT);
{decisions.SCHEMA}
PRAGMA user_version = {GRADEBOOK_FORMAT};
COMMIT;
"""
_MARK_COLUMNS = ", ".join(column.name for column in fields(Mark))
_MOVE_COLUMNS = "time, student, notebook, question, old_score, new_score"


@dataclass(frozen=True)
class Graded:
    """What was graded, and with what. An empty `tests_digest` means that it must be redone."""

    student: str
    notebook: str
    file: str
    note: str
    needs_a_look: bool
    upload_digest: str
    work_digest: str
    tests_digest: str


@dataclass(frozen=True)
class Move:
    time: str
    student: str
    notebook: str
    question: str
    old_score: float | None
    new_score: float | None


class Gradebook:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self.decisions = decisions.Decisions(database)

    def _fact(self, name: str) -> Any:
        row = self._database.execute("SELECT value FROM facts WHERE name = ?", [name]).fetchone()
        return row and json.loads(row[0])

    def _set_fact(self, name: str, value: object) -> None:
        self._database.execute("REPLACE INTO facts VALUES (?,?)", [name, json.dumps(value)])

    def begin_run(
        self,
        homework: Homework,
        submissions: Sequence[Submission],
        roster: Sequence[Enrolled] | None,
    ) -> None:
        """Without a roster, the stored one stands."""
        with self._database as database:
            rows = [(s.student, json.dumps(asdict(s.origin))) for s in submissions]
            database.executemany("REPLACE INTO uploads VALUES (?,?)", rows)
            self._set_fact("homework", asdict(homework))
            pending = {*(self._fact("pending") or []), *(s.student for s in submissions)}
            self._set_fact("pending", sorted(pending))
            if roster is not None:
                self._set_fact("roster", [asdict(student) for student in roster])

    def retire(self, student: str, successor: str | None = None) -> None:
        """Take an upload out of the class. Its marks stay, in case it comes back."""
        with self._database as database:
            database.execute("DELETE FROM uploads WHERE student = ?", [student])
            self._set_fact("pending", [s for s in self._fact("pending") or [] if s != student])
            if successor:
                self.decisions.carry_over(student, successor)

    def end_run(self, submissions: Sequence[Submission]) -> None:
        with self._database:
            done = {submission.student for submission in submissions}
            self._set_fact("pending", sorted(set(self._fact("pending")) - done))

    def is_out_of_date(self) -> bool:
        """Whether some marks may still be those of an earlier upload or an earlier test."""
        mixed = (
            "SELECT 1 FROM notebooks JOIN uploads USING (student) WHERE tests_digest != '' "
            "GROUP BY notebook HAVING count(DISTINCT tests_digest) > 1"
        )
        return bool(self._fact("pending") or self._database.execute(mixed).fetchone())

    def homework(self) -> Homework:
        if not (data := self._fact("homework")):
            raise UserError("Nothing has been graded into this folder. Run `statml grade` first.")
        return Homework.from_dict(data)

    def roster(self) -> list[Enrolled]:
        return [
            Enrolled(**row | {"other_ids": tuple(row["other_ids"])})
            for row in self._fact("roster") or []
        ]

    def uploads(self) -> dict[str, Origin]:
        origins = {}
        for student, text in self._database.execute("SELECT * FROM uploads ORDER BY student"):
            data = json.loads(text)
            origins[student] = Origin(
                **data | {"members": tuple(Member(**m) for m in data["members"])}
            )
        return origins

    def graded(self, student: str) -> dict[str, Graded]:
        rows = self._database.execute("SELECT * FROM notebooks WHERE student = ?", [student])
        return {row[1]: Graded(*row) for row in rows}

    def marks(self, student: str, notebook: str) -> list[Mark]:
        query = f"SELECT {_MARK_COLUMNS} FROM marks WHERE student = ? AND notebook = ?"
        rows = self._database.execute(f"{query} ORDER BY position", [student, notebook])
        return [Mark(*row) for row in rows]

    def answer_digests(self, student: str, notebook: str) -> dict[str, str]:
        query = "SELECT question, digest FROM answers WHERE student = ? AND notebook = ?"
        return dict(self._database.execute(query, [student, notebook]))

    def answer(self, student: str, task: Task) -> str:
        query = "SELECT content FROM answers WHERE student = ? AND notebook = ? AND question = ?"
        row = self._database.execute(query, [student, task.notebook, task.id]).fetchone()
        return row[0] if row else "[]"

    def column(self, task: Task, student: str | None = None) -> list[tuple[str, str, Mark]]:
        """Each student with their answer's digest and their mark, for one question."""
        query = (
            f"SELECT student, digest, {_MARK_COLUMNS} FROM marks "
            "JOIN answers USING (student, notebook, question) JOIN uploads USING (student) "
            "WHERE notebook = ? AND question = ?"
        )
        values = [task.notebook, task.id] + [student] * (student is not None)
        rows = self._database.execute(query + " AND student = ?" * (student is not None), values)
        return [(row[0], row[1], Mark(*row[2:])) for row in rows]

    def save(
        self, graded: Graded, answers: Sequence[Answer], marks: Sequence[Mark] | None = None
    ) -> None:
        """Without `marks`, the stored ones stand."""
        key = (graded.student, graded.notebook)
        with self._database as database:
            database.execute("REPLACE INTO notebooks VALUES (?,?,?,?,?,?,?,?)", astuple(graded))
            rows = [(*key, answer.question, answer.digest, answer.content) for answer in answers]
            database.executemany("REPLACE INTO answers VALUES (?,?,?,?,?)", rows)
            if marks is None:
                return
            old = {mark.question: mark.score for mark in self.marks(*key)}
            database.executemany(
                "INSERT INTO moves (student, notebook, question, old_score, new_score) "
                "VALUES (?,?,?,?,?)",
                [
                    (*key, mark.question, old[mark.question], mark.score)
                    for mark in marks
                    if old.get(mark.question, mark.score) != mark.score
                ],
            )
            database.execute("DELETE FROM marks WHERE student = ? AND notebook = ?", key)
            database.executemany(
                "INSERT INTO marks VALUES (?,?,?,?,?,?,?,?,?,?,?)",
                [(*key, place, *map(_storable, vars(m).values())) for place, m in enumerate(marks)],
            )

    def moves(self) -> list[Move]:
        rows = self._database.execute(f"SELECT {_MOVE_COLUMNS} FROM moves ORDER BY rowid")
        return [Move(*row) for row in rows]

    def take_new_moves(self) -> list[Move]:
        """Those since the last call, which may lie in a run that was interrupted."""
        with self._database as database:
            query = f"SELECT {_MOVE_COLUMNS} FROM moves WHERE NOT reported ORDER BY 2, 3, rowid"
            moves = [Move(*row) for row in database.execute(query)]
            database.execute("UPDATE moves SET reported = 1 WHERE NOT reported")
        return moves


def _storable(value: object) -> object:
    """A student's exception can hold text that is not Unicode, or that steers a terminal."""
    if not isinstance(value, str) or value.replace("\n", "").isprintable():
        return value
    return "".join(c if c.isprintable() or c == "\n" else " " for c in value)


@contextmanager
def only_run_in(folder: Path) -> Iterator[None]:
    """The system releases this lock however the run ends. Marking goes on meanwhile."""
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            lock = stack.enter_context(closing(sqlite3.connect(folder / ".lock", timeout=0)))
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise UserError(f"Another run is using {folder}. Let it finish first.") from None
            raise UserError(f"{folder} cannot be locked: {error}. Is it writable?") from None
        yield


@contextmanager
def open_gradebook(folder: Path, create: bool = False) -> Iterator[Gradebook]:
    """`folder` may also be the gradebook's file, as another TA sent it."""
    file = folder if folder.is_file() else folder / GRADEBOOK_FILE
    if not create and not file.is_file():
        raise UserError(f"{folder} has no {GRADEBOOK_FILE}. Give the --out of `statml grade`.")
    try:
        with closing(sqlite3.connect(file, timeout=_PATIENCE_SECONDS)) as database:
            _prepare(database, file, create)
            yield Gradebook(database)
    except sqlite3.DatabaseError as error:
        remedy = "Check the free space and permissions, or restore the file from a copy."
        raise UserError(f"{file} cannot be used: {error}. {remedy}") from error


def _prepare(database: sqlite3.Connection, file: Path, create: bool) -> None:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > GRADEBOOK_FORMAT:
        raise UserError(
            f"{file} has format {version}, from a newer release. Upgrade statml-course."
        )
    # No write-ahead log: the one file is then whole whenever a TA copies it between saves.
    database.execute("PRAGMA synchronous = NORMAL")
    if version == 0 and create:
        database.executescript(_SCHEMA)
