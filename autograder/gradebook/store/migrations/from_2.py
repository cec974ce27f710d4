"""Format 2 flagged a mark apart from its notes, and kept only one copy of each notebook."""

import json
import sqlite3

from autograder.gradebook.store.decisions import Decisions
from autograder.gradebook.store.migrations.decisions_from_2 import upgraded
from autograder.gradebook.store.migrations.hidden_inputs import move_hidden_inputs_to_detail
from autograder.gradebook.store.rosters import settings_as_decisions
from autograder.records.people import Enrolled
from autograder.records.storing import from_json

# By table: its new columns, and how to fill them from the old ones.
_TABLES = {
    "notebooks": (
        "student TEXT, notebook TEXT, file TEXT, notes TEXT, upload_digest TEXT, work_digest TEXT, "
        "tests_digest TEXT, content_digest TEXT, copy TEXT, is_earlier INTEGER, cells BLOB, "
        "PRIMARY KEY (student, notebook, copy)",
        "student, notebook, file, notes, upload_digest, work_digest, tests_digest, '', '', 0, NULL",
    ),
    "marks": (
        "student TEXT, notebook TEXT, copy TEXT, position INTEGER, question TEXT, status TEXT, "
        "score REAL, max_score REAL, notes TEXT, detail TEXT, diagnosis TEXT, "
        "PRIMARY KEY (student, notebook, copy, position)",
        "student, notebook, '', position, question, status, score, max_score, notes, detail, "
        "diagnosis",
    ),
    "answers": (
        "student TEXT, notebook TEXT, copy TEXT, question TEXT, digest TEXT, content TEXT, "
        "PRIMARY KEY (student, notebook, copy, question)",
        "student, notebook, '', question, digest, content",
    ),
    "surroundings": (
        "student TEXT, notebook TEXT, copy TEXT, code TEXT, macros TEXT, "
        "PRIMARY KEY (student, notebook, copy)",
        "student, notebook, '', code, macros",
    ),
}


def from_2_to_3(database: sqlite3.Connection) -> None:
    _turn_flags_into_doubts(database)
    move_hidden_inputs_to_detail(database)
    _note_latest_tests(database)
    _make_room_for_copies(database)
    _upgrade_decisions(database)


def _turn_flags_into_doubts(database: sqlite3.Connection) -> None:
    """The kinds of the other flagged notes already say that they are doubts."""
    for table in ("notebooks", "marks"):
        database.execute(
            f"UPDATE {table} SET notes = replace(notes, ?, ?) WHERE needs_a_look",
            ['"kind": "QUOTED"', '"kind": "QUOTED_DOUBT"'],
        )


def _note_latest_tests(database: sqlite3.Connection) -> None:
    """Take the tests that each notebook was last graded with to be the class's."""
    query = "SELECT notebook, tests_digest FROM notebooks WHERE tests_digest != '' ORDER BY rowid"
    latest = dict(database.execute(query))
    database.execute("REPLACE INTO facts VALUES ('tests', ?)", [json.dumps(latest)])


def _make_room_for_copies(database: sqlite3.Connection) -> None:
    for table, (columns, values) in _TABLES.items():
        database.execute(f"ALTER TABLE {table} RENAME TO old")
        database.execute(f"CREATE TABLE {table} ({columns})")
        database.execute(f"INSERT INTO {table} SELECT {values} FROM old")
        database.execute("DROP TABLE old")
    for statement in (
        "CREATE INDEX marks_by_question ON marks (notebook, question)",
        "CREATE INDEX answers_by_question ON answers (notebook, question)",
        "CREATE TABLE other_files (student TEXT, name TEXT, data BLOB, "
        "PRIMARY KEY (student, name))",
    ):
        database.execute(statement)


def _upgrade_decisions(database: sqlite3.Connection) -> None:
    decisions = Decisions(database)
    log = upgraded(decisions.log())
    database.execute("DELETE FROM decisions")
    database.execute("DELETE FROM replaced")
    decisions.take_in(log)
    for (text,) in database.execute("SELECT value FROM facts WHERE name = 'roster'").fetchall():
        decisions.take_in(settings_as_decisions(from_json(list[Enrolled], text)))
