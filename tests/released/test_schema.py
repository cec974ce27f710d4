"""A migrated gradebook has today's tables, and all that its release kept under other names."""

import gzip
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from autograder.gradebook.merging.marks_file import read_marks
from autograder.gradebook.store.database import GRADEBOOK_FILE, open_gradebook
from autograder.records.storing import to_json

HERE = Path(__file__).parent


def schema_of(folder):
    with open_gradebook(folder, create=True), closing(connect(folder)) as database:
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        indexes = database.execute("SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE INDEX%'")
        columns = {name: set(database.execute(f"PRAGMA table_info({name})")) for (name,) in tables}
        return columns, set(indexes)


def connect(folder):
    return sqlite3.connect(folder / GRADEBOOK_FILE)


@pytest.fixture
def format_1(tmp_path):
    (tmp_path / "results").mkdir()
    with closing(connect(tmp_path / "results")) as database:
        database.executescript((HERE / "format_1" / "gradebook.sql").read_text(encoding="utf-8"))
    return tmp_path / "results"


@pytest.fixture
def format_2(tmp_path):
    shutil.unpack_archive(HERE / "release_0ec00f9.zip", tmp_path)
    return tmp_path / "results"


@pytest.mark.parametrize("stored", ["format_1", "format_2"])
def test_it_has_the_tables_of_a_new_gradebook_and_the_ids_of_its_roster(stored, request, tmp_path):
    results = request.getfixturevalue(stored)
    assert schema_of(results) == schema_of(tmp_path)
    with open_gradebook(results) as gradebook:
        assert {row.id: row.lms_ids for row in gradebook.roster()}["11"] == {"Canvas": "11"}


def test_a_file_of_marks_keeps_the_ids_of_its_roster(format_2):
    file = format_2.with_name("marks.json.gz")
    assert json.loads(gzip.decompress(file.read_bytes()))["format"] == 1
    assert {row.id: row.lms_ids for row in read_marks(file).roster}["11"] == {"Canvas": "11"}


def test_histories_and_pending_and_awaited_uploads_move_to_their_tables(format_2):
    with closing(connect(format_2)) as database, database:
        facts = dict(database.execute("SELECT name, value FROM facts"))
        origin = json.loads(database.execute("SELECT origin FROM uploads").fetchone()[0])
        database.execute("REPLACE INTO facts VALUES ('pending', ?)", ['["12", "14"]'])
        database.execute("REPLACE INTO facts VALUES ('awaited', ?)", [json.dumps({"99": origin})])
    with open_gradebook(format_2) as gradebook:
        log = gradebook.upload_log
        assert log.pending() == {"12", "14"}
        assert origin["time"] == log.awaited()["99"].time
        assert origin["file_numbers"] == list(log.awaited()["99"].file_numbers)
        history = json.loads(to_json(log.recorded_history("18")))
    assert len(history["turns"]) == 2
    assert json.loads(facts["history of 18"]).items() <= history.items()
