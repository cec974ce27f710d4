"""Open a results folder's gradebook, and keep two commands from getting in each other's way."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from autograder.gradebook.store.gradebook import Gradebook
from autograder.gradebook.store.migrations import MIGRATIONS
from autograder.gradebook.store.sql import Database
from course_utils.errors import UserError

GRADEBOOK_FILE = "gradebook.sqlite"
RUN_LOCK_FILE = ".lock"
GRADEBOOK_FORMAT = 1 + len(MIGRATIONS)
_PATIENCE_SECONDS = 60
# The workers of a run that was killed hold its lock until they end, a moment later.
_SECONDS_FOR_WORKERS_TO_END = 0.5


@contextmanager
def open_gradebook(path: Path, create: bool = False, as_copy: bool = False) -> Iterator[Gradebook]:
    """Open the gradebook of a results folder, or a gradebook file that another TA sent.

    A file in an earlier format is brought up to date. With `as_copy` that happens to a copy, so
    that the file's owner can go on with an earlier release.
    """
    file = path if path.is_file() else path / GRADEBOOK_FILE
    if not create and not file.is_file():
        raise UserError(f"{path} has no {GRADEBOOK_FILE}. Give the --out of `statml grade`.")
    try:
        with ExitStack() as stack:
            connection = sqlite3.connect(file, timeout=_PATIENCE_SECONDS)
            stack.enter_context(closing(connection))
            if as_copy:
                # SQLite keeps a database with no name in a temporary file.
                copy = stack.enter_context(closing(sqlite3.connect("")))
                connection.backup(copy)
                connection = copy
            database = Database(connection)
            _bring_up_to_date(database, file, create)
            yield Gradebook(database)
    except sqlite3.DatabaseError as error:
        remedy = "Check the free space and permissions, or get a sound copy of the file."
        raise UserError(f"{file} cannot be used: {error}. {remedy}") from error


def _bring_up_to_date(database: Database, file: Path, create: bool) -> None:
    number = database.format()
    if number > GRADEBOOK_FORMAT:
        raise UserError(f"{file} has format {number}, from a newer release. Upgrade statml-course.")
    if number == 0 and create:
        database.create(GRADEBOOK_FORMAT)
    elif 0 < number < GRADEBOOK_FORMAT:
        database.require_sound()
        database.migrate(MIGRATIONS)


def only_run_in(folder: Path) -> AbstractContextManager[None]:
    """Keep other runs out of a results folder. Marking goes on meanwhile."""
    return _locked(folder / RUN_LOCK_FILE, _SECONDS_FOR_WORKERS_TO_END)


def taking_turns_at_tables(folder: Path) -> AbstractContextManager[None]:
    """Wait until no other process is writing the folder's CSV files."""
    return _locked(folder / ".tables.lock", _PATIENCE_SECONDS)


@contextmanager
def _locked(file: Path, seconds_to_wait: float) -> Iterator[None]:
    """Hold a lock, which the system releases however this process ends."""
    try:
        held = FileLock(file).acquire(timeout=seconds_to_wait)
    except Timeout:
        raise UserError(f"Another run is using {file.parent}. Let it finish first.") from None
    except OSError as error:
        remedy = "Check its permissions and the free space."
        raise UserError(f"{file.parent} cannot be locked: {error.strerror}. {remedy}") from None
    with held:
        yield
