"""Open a results folder's SQLite file, creating it or bringing it up to the current format."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from pathlib import Path

from autograder.gradebook.store.gradebook import Gradebook
from autograder.gradebook.store.migrations import MIGRATIONS
from course_utils.errors import UserError

GRADEBOOK_FILE = "gradebook.sqlite"
RUN_LOCK_FILE = ".lock"
GRADEBOOK_FORMAT = 1 + len(MIGRATIONS)
_PATIENCE_SECONDS = 60
_SCHEMA = f"""
BEGIN;
CREATE TABLE notebooks (
    student TEXT, notebook TEXT, file TEXT, notes TEXT,
    upload_digest TEXT, work_digest TEXT, tests_digest TEXT, content_digest TEXT,
    copy TEXT, is_earlier INTEGER, cells BLOB,
    PRIMARY KEY (student, notebook, copy)
);
CREATE TABLE marks (
    student TEXT, notebook TEXT, copy TEXT, position INTEGER,
    question TEXT, status TEXT, score REAL, max_score REAL,
    notes TEXT, detail TEXT, diagnosis TEXT,
    PRIMARY KEY (student, notebook, copy, position)
);
CREATE INDEX marks_by_question ON marks (notebook, question);
CREATE TABLE moves (
    time TEXT DEFAULT CURRENT_TIMESTAMP, student TEXT, notebook TEXT, question TEXT,
    old_score REAL, new_score REAL, reported INTEGER DEFAULT 0
);
CREATE TABLE answers (
    student TEXT, notebook TEXT, copy TEXT, question TEXT, digest TEXT, content TEXT,
    PRIMARY KEY (student, notebook, copy, question)
);
CREATE INDEX answers_by_question ON answers (notebook, question);
CREATE TABLE uploads (student TEXT PRIMARY KEY, origin TEXT);
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT);
CREATE TABLE decisions (
    id TEXT PRIMARY KEY, notebook TEXT, question TEXT, kind TEXT, about TEXT,
    value TEXT, author TEXT, time TEXT DEFAULT CURRENT_TIMESTAMP
);
CREATE INDEX decisions_by_subject ON decisions (notebook, question, kind, about);
CREATE TABLE replaced (id TEXT PRIMARY KEY);
CREATE TABLE surroundings (
    student TEXT, notebook TEXT, copy TEXT, code TEXT, macros TEXT,
    PRIMARY KEY (student, notebook, copy)
);
CREATE TABLE other_files (student TEXT, name TEXT, data BLOB, PRIMARY KEY (student, name));
CREATE TABLE earlier_answers (digest TEXT PRIMARY KEY, content TEXT);
PRAGMA user_version = {GRADEBOOK_FORMAT};
COMMIT;
"""


def only_run_in(folder: Path) -> AbstractContextManager[None]:
    """Keep other runs out of a results folder. Marking goes on meanwhile."""
    return _locked(folder, RUN_LOCK_FILE, patience=0)


def taking_turns_at_tables(folder: Path) -> AbstractContextManager[None]:
    return _locked(folder, ".tables.lock", _PATIENCE_SECONDS)


@contextmanager
def _locked(folder: Path, name: str, patience: float) -> Iterator[None]:
    """Hold a lock, which the system releases however this process ends."""
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            lock = stack.enter_context(closing(sqlite3.connect(folder / name, timeout=patience)))
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise UserError(f"Another run is using {folder}. Let it finish first.") from None
            remedy = "Check its permissions and the free space."
            raise UserError(f"{folder} cannot be locked: {error}. {remedy}") from None
        yield


@contextmanager
def open_gradebook(path: Path, create: bool = False, as_copy: bool = False) -> Iterator[Gradebook]:
    """Open the gradebook of a results folder, or a gradebook file that another TA sent.

    With `as_copy` the file is only read, so its owner can go on with an earlier release.
    """
    file = path if path.is_file() else path / GRADEBOOK_FILE
    if not create and not file.is_file():
        raise UserError(f"{path} has no {GRADEBOOK_FILE}. Give the --out of `statml grade`.")
    try:
        with ExitStack() as stack:
            database = stack.enter_context(
                closing(sqlite3.connect(file, timeout=_PATIENCE_SECONDS))
            )
            if as_copy:
                # SQLite keeps a database with no name in a temporary file.
                copy = stack.enter_context(closing(sqlite3.connect("")))
                database.backup(copy)
                database = copy
            yield _in_current_format(database, file, create)
    except sqlite3.DatabaseError as error:
        remedy = "Check the free space and permissions, or get a sound copy of the file."
        raise UserError(f"{file} cannot be used: {error}. {remedy}") from error


def _format_of(database: sqlite3.Connection) -> int:
    """Read the format's number, which is 0 in a new file."""
    return database.execute("PRAGMA user_version").fetchone()[0]


def _in_current_format(database: sqlite3.Connection, file: Path, create: bool) -> Gradebook:
    gradebook, found = Gradebook(database), _format_of(database)
    # No write-ahead log: the one file is then whole whenever a TA copies it between saves.
    database.execute("PRAGMA synchronous = NORMAL")
    if found > GRADEBOOK_FORMAT:
        raise UserError(f"{file} has format {found}, from a newer release. Upgrade statml-course.")
    if found == 0 and create:
        database.executescript(_SCHEMA)
    elif 0 < found < GRADEBOOK_FORMAT:
        gradebook.require_sound()
        with gradebook.transaction():
            # Read again under the lock, since another command may have got here first.
            for migrate in MIGRATIONS[_format_of(database) - 1 :]:
                migrate(database)
            database.execute(f"PRAGMA user_version = {GRADEBOOK_FORMAT}")
    return gradebook
