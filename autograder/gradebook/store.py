"""The SQLite gradebook. Each notebook's marks are saved in one transaction, as they arrive."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass, fields
from pathlib import Path

from autograder.errors import UserError
from autograder.runner.marks import Mark

GRADEBOOK_FORMAT = 1
GRADEBOOK_FILE = "gradebook.sqlite"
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

    def students(self) -> list[str]:
        rows = self._database.execute("SELECT DISTINCT student FROM notebooks ORDER BY student")
        return [student for (student,) in rows]

    def graded(self, student: str) -> dict[str, Graded]:
        rows = self._database.execute("SELECT * FROM notebooks WHERE student = ?", [student])
        return {row[1]: Graded(*row) for row in rows}

    def marks(self, student: str, notebook: str) -> list[Mark]:
        query = f"SELECT {_MARK_COLUMNS} FROM marks WHERE student = ? AND notebook = ?"
        rows = self._database.execute(f"{query} ORDER BY position", [student, notebook])
        return [Mark(*row) for row in rows]

    def save(self, graded: Graded, marks: Sequence[Mark] | None = None) -> None:
        """Without `marks`, the stored ones stand."""
        key = (graded.student, graded.notebook)
        with self._database as database:
            database.execute("REPLACE INTO notebooks VALUES (?,?,?,?,?,?,?,?)", astuple(graded))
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
def open_gradebook(folder: Path) -> Iterator[Gradebook]:
    """One run at a time. The system releases the lock however the run ends."""
    folder.mkdir(parents=True, exist_ok=True)
    file = folder / GRADEBOOK_FILE
    try:
        with closing(sqlite3.connect(folder / ".lock", timeout=0)) as lock:
            lock.execute("BEGIN EXCLUSIVE")
            with closing(sqlite3.connect(file)) as database:
                _prepare(database, file)
                yield Gradebook(database)
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise UserError(f"Another run is using {folder}. Let it finish first.") from None
        remedy = "Check the free space and permissions, restore the file, or choose another --out."
        raise UserError(f"{file} cannot be used: {error}. {remedy}") from error


def _prepare(database: sqlite3.Connection, file: Path) -> None:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > GRADEBOOK_FORMAT:
        raise UserError(
            f"{file} has format {version}, from a newer release. Upgrade statml-course."
        )
    database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
    if version == 0:
        database.executescript(_SCHEMA)
