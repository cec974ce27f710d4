"""Notes that release 0.1.0 (commit 09d1858) stored as sentences. Never regenerate the archive.

It holds a generated Canvas class of the toy course, and the results of grading it twice. Students
11 and 12 left an answer in a script, 13 and 14 dropped a notebook from their second upload, 15's
could not be read for lack of permission, 16's is cut short and 17 has two versions. The notebook
in question counts for 11 and 13, and not for 12, 14 and 15.
"""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from autograder.gradebook.store import database
from autograder.gradebook.store.database import open_gradebook
from course_utils.notes import NoteKind
from tests.classroom import Laptop, stops
from tests.settling import doubts

TABLES = ("attention.csv", "scores.csv", "totals.csv", "moved.csv")


@pytest.fixture
def ta(tmp_path, best_launcher):
    shutil.unpack_archive(Path(__file__).with_name("notes_0_1_0.zip"), tmp_path / "Tess")
    return Laptop(tmp_path / "Tess", launcher=best_launcher)


def written_again(ta):
    for name in TABLES:
        (ta.results / name).unlink()
    assert ta.export("csv", "--allow-unfinished").exit_code == 0
    return [ta.table(name) for name in TABLES]


def students_to_look_at(ta):
    return {row[0] for row in ta.table("attention.csv")[1:]}


def test_every_table_reads_as_it_did(ta, monkeypatch):
    # These notes are shown in today's wording, whatever was stored. Use the release's own here.
    for kind, wording in {
        NoteKind.STRAY_FILES: "These files are not graded, but may hold answers that are lacking: "
        "{files}.",
        NoteKind.NO_PERMISSION: "{file} cannot be read on this machine, for lack of permission. "
        "Allow it, and grade again.",
        NoteKind.ONLY_IN_EARLIER_UPLOAD: "An earlier upload had it, but a new upload replaces the "
        "whole of the last.",
        NoteKind.HANDED_IN_NOTHING: "Handed in nothing.",
        NoteKind.NO_UPLOAD: "Nothing was handed in.",
        NoteKind.ALL_PASSED: "All tests passed.",
        NoteKind.WAITING_FOR_TA: "Waiting for a TA.",
    }.items():
        monkeypatch.setattr(kind, "wording", wording)
    attention, scores, totals, moved = (ta.table(name) for name in TABLES)
    new_attention, new_scores, new_totals, new_moved = written_again(ta)
    assert (new_scores, new_moved) == (scores, moved)
    assert [row for row in attention if row not in new_attention] == []
    assert [row[:-1] for row in new_totals] == [row[:-1] for row in totals]


def test_what_it_flagged_is_now_a_doubt(ta):
    assert {student for student, _ in doubts(ta)} == {"11", "13", "16", "17"}


def test_rewording_every_note_changes_only_words(ta, monkeypatch):
    written_again(ta)
    totals, students = ta.table("totals.csv"), students_to_look_at(ta)
    for kind in NoteKind:
        monkeypatch.setattr(kind, "wording", "Reworded.")
    written_again(ta)
    assert {word for row in ta.table("attention.csv")[1:] for word in row[3].split()} == {
        "Reworded."
    }
    assert students_to_look_at(ta) == students
    assert ta.table("totals.csv") == totals


def test_a_regrade_remembers_the_dropped_notebook_and_moves_no_score(ta):
    scores = [row[:-1] for row in ta.table("scores.csv") if row[0] != "15"]
    ta.take_in()
    assert [row[:-1] for row in ta.table("scores.csv") if row[0] != "15"] == scores
    with open_gradebook(ta.results) as gradebook:
        assert not any(gradebook.upload_log.history(key).is_in_doubt for key in gradebook.uploads())
    assert ("13", "notebook") in doubts(ta)
    (note,) = (row[3] for row in ta.table("attention.csv") if row[:2] == ["13", "2_signs"])
    assert note.count("An earlier upload had it") == 1


def test_canvas_numbers_are_recovered_from_files_and_from_notes(ta):
    with open_gradebook(ta.results) as gradebook:
        origins = gradebook.uploads()
    assert (origins["11"].file_numbers, origins["16"].file_numbers) == ((501, 502), (513,))


def test_a_hidden_tests_detail_stays_and_a_public_ones_is_not_repeated(ta):
    hidden, public = (ta.ask("answer", "centre", student=s)["graderSays"] for s in ("11", "12"))
    assert (hidden.count("input:"), public.count("input:")) == (1, 1)


def test_a_merge_leaves_the_other_tas_file_as_it_was(ta):
    file = ta.copy().results / "gradebook.sqlite"
    before = file.read_bytes()
    assert ta.run("merge", file).exit_code == 0
    assert file.read_bytes() == before


def test_a_migration_that_fails_half_way_changes_nothing(ta, monkeypatch):
    def dump():
        with closing(sqlite3.connect(ta.results / "gradebook.sqlite")) as connection:
            return [*connection.iterdump(), *connection.execute("PRAGMA user_version")]

    def fill_the_disk(_connection):
        raise sqlite3.OperationalError("database or disk is full")

    before = dump()
    monkeypatch.setattr(database, "MIGRATIONS", (*database.MIGRATIONS, fill_the_disk))
    assert stops(ta.export("csv"), "disk is full")
    assert dump() == before
