"""Format 2 kept one copy of each notebook, and flagged a mark apart from its notes."""

import json
import sqlite3
from typing import Any

from autograder.gradebook.store.decisions import Log, LogRow
from autograder.gradebook.store.migrations.decisions_from_2 import upgraded
from autograder.gradebook.store.migrations.hidden_inputs import move_hidden_inputs_to_detail
from autograder.gradebook.store.rosters import settings_as_decisions
from autograder.records.people import Enrolled
from autograder.records.storing import from_json

# A roster's row had a field for each system's id.
_OLD_ID_FIELDS = {"canvas_id": "Canvas", "moodle_id": "Moodle", "org_defined_id": "Brightspace"}
# By table: its new columns, and how to fill them from the old table.
_REBUILT_TABLES = {
    "notebooks": (
        "student TEXT, notebook TEXT, copy TEXT, is_earlier INTEGER, file TEXT, notes TEXT, "
        "upload_digest TEXT, work_digest TEXT, tests_digest TEXT, content_digest TEXT, "
        "macros TEXT, code TEXT, cells BLOB, PRIMARY KEY (student, notebook, copy)",
        "student, notebook, '', 0, file, notes, upload_digest, work_digest, tests_digest, '', "
        "macros, code, NULL FROM old LEFT JOIN surroundings USING (student, notebook)",
    ),
    "marks": (
        "student TEXT, notebook TEXT, copy TEXT, position INTEGER, question TEXT, status TEXT, "
        "score REAL, max_score REAL, notes TEXT, detail TEXT, diagnosis TEXT, "
        "PRIMARY KEY (student, notebook, copy, position)",
        "student, notebook, '', position, question, status, score, max_score, notes, detail, "
        "diagnosis FROM old",
    ),
    "answers": (
        "student TEXT, notebook TEXT, copy TEXT, question TEXT, digest TEXT, content TEXT, "
        "PRIMARY KEY (student, notebook, copy, question)",
        "student, notebook, '', question, digest, content FROM old",
    ),
    "uploads": (
        "student TEXT PRIMARY KEY, origin TEXT, is_pending INTEGER",
        "student, origin, student IN (SELECT listed.value FROM facts, json_each(facts.value) "
        "AS listed WHERE name = 'pending') FROM old",
    ),
}
_AFTER_REBUILDING = (
    "DROP TABLE surroundings",
    "CREATE INDEX marks_by_question ON marks (notebook, question)",
    "CREATE INDEX answers_by_question ON answers (notebook, question)",
    "CREATE TABLE other_files (student TEXT, name TEXT, data BLOB, PRIMARY KEY (student, name))",
    "CREATE TABLE retired_uploads (student TEXT PRIMARY KEY, origin TEXT)",
    "CREATE TABLE awaited_uploads (student TEXT PRIMARY KEY, origin TEXT)",
    "CREATE TABLE histories (student TEXT PRIMARY KEY, history TEXT)",
    "CREATE TABLE timed_work (roster_id TEXT, time TEXT, version TEXT, "
    "PRIMARY KEY (roster_id, time))",
    "INSERT INTO histories SELECT substr(name, length('history of ') + 1), value FROM facts "
    "WHERE name GLOB 'history of *'",
    "INSERT INTO awaited_uploads SELECT listed.key, listed.value FROM facts, "
    "json_each(facts.value) AS listed WHERE name = 'awaited'",
    "DELETE FROM facts WHERE name IN ('pending', 'awaited') OR name GLOB 'history of *'",
)


def from_2_to_3(database: sqlite3.Connection) -> None:
    _turn_flags_into_doubts(database)
    move_hidden_inputs_to_detail(database)
    _note_latest_tests(database)
    _rebuild_tables(database)
    _upgrade_decisions(database, _upgrade_roster(database))


def with_lms_ids(row: dict[str, Any]) -> dict[str, Any]:
    """Upgrade a row of a roster. A file of marks in format 1 has such rows too."""
    ids = {system: row[field] for field, system in _OLD_ID_FIELDS.items() if row.get(field)}
    return row | {"lms_ids": ids}


def _turn_flags_into_doubts(database: sqlite3.Connection) -> None:
    """Only quoted notes change. The kinds of the other flagged notes are doubts already."""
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


def _rebuild_tables(database: sqlite3.Connection) -> None:
    for table, (columns, selection) in _REBUILT_TABLES.items():
        database.execute(f"ALTER TABLE {table} RENAME TO old")
        database.execute(f"CREATE TABLE {table} ({columns})")
        database.execute(f"INSERT INTO {table} SELECT {selection}")
        database.execute("DROP TABLE old")
    for statement in _AFTER_REBUILDING:
        database.execute(statement)


def _upgrade_roster(database: sqlite3.Connection) -> list[Enrolled]:
    stored = database.execute("SELECT value FROM facts WHERE name = 'roster'").fetchone()
    rows = json.loads(stored[0]) if stored else []
    text = json.dumps([with_lms_ids(row) for row in rows])
    database.execute("REPLACE INTO facts VALUES ('roster', ?)", [text])
    return from_json(list[Enrolled], text)


def _upgrade_decisions(database: sqlite3.Connection, roster: list[Enrolled]) -> None:
    columns = "id, notebook, question, kind, about, value, author, time"
    rows = [LogRow(*row) for row in database.execute(f"SELECT {columns} FROM decisions")]
    replaced = [decision_id for (decision_id,) in database.execute("SELECT id FROM replaced")]
    log = upgraded(Log(rows, replaced))
    database.execute("DELETE FROM decisions")
    database.executemany(
        f"INSERT OR IGNORE INTO decisions ({columns}) VALUES (?,?,?,?,?,?,?,?)",
        [*log.rows, *settings_as_decisions(roster)],
    )
    database.executemany("REPLACE INTO replaced VALUES (?)", zip(log.replaced))
