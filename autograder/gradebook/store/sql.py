"""The gradebook's schema, and all of its SQL apart from the migrations."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

Row = sqlite3.Row

# `student` is always the key of an upload. A column that holds a record or a list holds JSON.
_SCHEMA = """
-- The uploads in the class. One is pending while a run has begun on it and not finished.
CREATE TABLE uploads (student TEXT PRIMARY KEY, origin TEXT, is_pending INTEGER);
CREATE TABLE retired_uploads (student TEXT PRIMARY KEY, origin TEXT);
CREATE TABLE awaited_uploads (student TEXT PRIMARY KEY, origin TEXT);
CREATE TABLE histories (student TEXT PRIMARY KEY, history TEXT);
CREATE TABLE timed_work (
    roster_id TEXT, time TEXT, version TEXT, PRIMARY KEY (roster_id, time)
);
CREATE TABLE other_files (student TEXT, name TEXT, data BLOB, PRIMARY KEY (student, name));

-- Each copy of each notebook, with its answers and the grader's marks.
CREATE TABLE notebooks (
    student TEXT, notebook TEXT, copy TEXT, is_earlier INTEGER, file TEXT, notes TEXT,
    upload_digest TEXT, work_digest TEXT, tests_digest TEXT, content_digest TEXT,
    macros TEXT, code TEXT, cells BLOB,
    PRIMARY KEY (student, notebook, copy)
);
CREATE TABLE answers (
    student TEXT, notebook TEXT, copy TEXT, question TEXT, digest TEXT, content TEXT,
    PRIMARY KEY (student, notebook, copy, question)
);
CREATE INDEX answers_by_question ON answers (notebook, question);
CREATE TABLE marks (
    student TEXT, notebook TEXT, copy TEXT, position INTEGER,
    question TEXT, status TEXT, score REAL, max_score REAL,
    notes TEXT, detail TEXT, diagnosis TEXT,
    PRIMARY KEY (student, notebook, copy, position)
);
CREATE INDEX marks_by_question ON marks (notebook, question);
CREATE TABLE earlier_answers (digest TEXT PRIMARY KEY, content TEXT);
CREATE TABLE moves (
    time TEXT DEFAULT CURRENT_TIMESTAMP, student TEXT, notebook TEXT, question TEXT,
    old_score REAL, new_score REAL, reported INTEGER DEFAULT 0
);

-- What TAs decided, and the ids of the decisions that later ones have replaced.
CREATE TABLE decisions (
    id TEXT PRIMARY KEY, notebook TEXT, question TEXT, kind TEXT, about TEXT,
    value TEXT, author TEXT, time TEXT DEFAULT CURRENT_TIMESTAMP
);
CREATE INDEX decisions_by_subject ON decisions (notebook, question, kind, about);
CREATE TABLE replaced (id TEXT PRIMARY KEY);

-- Records of which there is one in a gradebook, such as the homework.
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT);
"""
_STANDING_DECISIONS = "(SELECT * FROM decisions WHERE id NOT IN replaced)"
_MARKED_ANSWERS = (
    "marks JOIN answers USING (student, notebook, copy, question) JOIN uploads USING (student)"
)
# The grader's choices, then the upload's other copies, then earlier ones, the last stored first.
_ORDER_OF_COPIES = "is_earlier, copy != '', notebook, rowid DESC"


class Table:
    """Rows, read and written by the names of their columns.

    `where` gives the value that a column must have, or a tuple of the values that it may have.
    """

    def __init__(self, connection: sqlite3.Connection, name: str, order: str = "") -> None:
        self._connection = connection
        self._name = name
        self._ordering = f"ORDER BY {order}" if order else ""

    def select(self, *columns: str, **where: object) -> list[Row]:
        """Read these columns, or all of them if none is named."""
        condition, values = _condition(where)
        names = ", ".join(columns) or "*"
        cursor = self._connection.cursor()
        cursor.row_factory = Row
        query = f"SELECT {names} FROM {self._name} WHERE {condition} {self._ordering}"
        return cursor.execute(query, values).fetchall()

    def first(self, *columns: str, **where: object) -> Row | None:
        return next(iter(self.select(*columns, **where)), None)

    def put(self, rows: Iterable[Mapping[str, object]]) -> None:
        """Store rows, each in the place of any that has the same primary key."""
        self._insert("REPLACE", list(rows))

    def add_new(self, rows: Iterable[Mapping[str, object]]) -> int:
        """Store the rows whose primary key is not here yet, and count them."""
        return self._insert("INSERT OR IGNORE", list(rows))

    def _insert(self, verb: str, rows: Sequence[Mapping[str, object]]) -> int:
        if not rows:
            return 0
        columns = ", ".join(rows[0])
        placeholders = ", ".join(f":{column}" for column in rows[0])
        statement = f"{verb} INTO {self._name} ({columns}) VALUES ({placeholders})"
        return self._connection.executemany(statement, rows).rowcount

    def update(self, changes: Mapping[str, object], **where: object) -> None:
        condition, values = _condition(where)
        assignments = ", ".join(f"{column} = ?" for column in changes)
        statement = f"UPDATE {self._name} SET {assignments} WHERE {condition}"
        self._connection.execute(statement, [*changes.values(), *values])

    def delete(self, **where: object) -> None:
        condition, values = _condition(where)
        self._connection.execute(f"DELETE FROM {self._name} WHERE {condition}", values)


def _condition(where: Mapping[str, object]) -> tuple[str, list[object]]:
    """Give the text of a WHERE clause, and the values for its question marks."""
    terms = ["TRUE"]
    values: list[object] = []
    for column, wanted in where.items():
        options = wanted if isinstance(wanted, tuple) else (wanted,)
        terms.append(f"{column} IN ({', '.join('?' for _ in options)})")
        values += options
    return " AND ".join(terms), values


class Database:
    """An open gradebook file, as tables."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        # No write-ahead log: the one file is then whole whenever a TA copies it between saves.
        connection.execute("PRAGMA synchronous = NORMAL")
        self.uploads = Table(connection, "uploads", order="student")
        self.retired_uploads = Table(connection, "retired_uploads", order="student")
        self.awaited_uploads = Table(connection, "awaited_uploads", order="student")
        self.histories = Table(connection, "histories")
        self.timed_work = Table(connection, "timed_work")
        self.other_files = Table(connection, "other_files")
        self.notebooks = Table(connection, "notebooks", order=_ORDER_OF_COPIES)
        self.answers = Table(connection, "answers")
        self.marks = Table(connection, "marks", order="position")
        self.earlier_answers = Table(connection, "earlier_answers")
        self.moves = Table(connection, "moves", order="rowid")
        self.decisions = Table(connection, "decisions", order="time, id")
        self.replaced = Table(connection, "replaced")
        self.facts = Table(connection, "facts")
        # These two can only be read.
        self.standing_decisions = Table(connection, _STANDING_DECISIONS, order="time, id")
        self.marked_answers = Table(connection, _MARKED_ANSWERS)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Save all of a block's changes or none. A block inside another is a part of it."""
        if self._connection.in_transaction:
            yield
            return
        with self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield

    def require_sound(self) -> None:
        """Refuse a damaged file. SQLite reads one without complaint until it meets the damage."""
        (verdict,) = self._connection.execute("PRAGMA integrity_check(1)").fetchone()
        if verdict != "ok":
            raise sqlite3.DatabaseError("it is damaged, and fails SQLite's integrity check")

    def format(self) -> int:
        """Read the number of the file's format, which is 0 in a new file."""
        return self._connection.execute("PRAGMA user_version").fetchone()[0]

    def create(self, format_number: int) -> None:
        script = f"BEGIN; {_SCHEMA} PRAGMA user_version = {format_number}; COMMIT;"
        self._connection.executescript(script)

    def migrate(self, migrations: Sequence[Callable[[sqlite3.Connection], None]]) -> None:
        """Run the migrations that the file has not had. The first is from format 1."""
        with self.transaction():
            # The format is read under the lock, since another command may have got here first.
            for migration in migrations[self.format() - 1 :]:
                migration(self._connection)
            self._connection.execute(f"PRAGMA user_version = {1 + len(migrations)}")

    def class_stamp(self) -> list[object]:
        """Give a value that changes whenever who wrote what may have. It is quick to read."""
        queries = (
            "SELECT value FROM facts WHERE name IN ('roster', 'completed roster')",
            "SELECT student, origin, is_pending FROM uploads",
            "SELECT max(rowid) FROM notebooks",
            "SELECT count(*) FROM decisions WHERE kind IN ('roster', 'settlement')",
        )
        return [row for query in queries for row in self._connection.execute(query)]
