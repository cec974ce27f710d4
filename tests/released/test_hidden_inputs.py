"""Hidden inputs that earlier releases stored in a mark's notes move to its detail."""

import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from autograder.gradebook.store.migrations.hidden_inputs import move_hidden_inputs_to_detail

GRADED = "\nThe answer graded is the one in cell 5."
CAUSE = "\nLikely cause: One value is not handled. It becomes 0."


def test_only_the_mark_that_quoted_its_inputs_changes(tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("release_0ec00f9.zip")) as release:
        file = release.extract("results/gradebook.sqlite", tmp_path)
    with closing(sqlite3.connect(file)) as database:
        query = "SELECT student, score, notes, detail FROM marks"
        before = database.execute(query).fetchall()
        move_hidden_inputs_to_detail(database)
        after = database.execute(query).fetchall()
    ((student, score, notes, detail),) = set(after) - set(before)
    assert (student, score) == ("12", 2.25)
    verdict = "`empirical_risk` raised ValueError\nat cell 14, line 11"
    assert json.loads(notes)[0]["verdict"] == verdict
    assert "('HIDDEN', (array([0, 0, 0])" in detail and "input:    y_hat" in detail


@pytest.mark.parametrize(
    ("verdict", "kept"),
    [
        (
            "`f` raised KeyError: 0.37\nat cell 5, line 2: d[x]",
            "`f` raised KeyError\nat cell 5, line 2",
        ),
        ("`f` raised E0_37", "`f` raised an error"),
        (
            f"The result is a value of type T0_37.{CAUSE}",
            f"The result is not what was expected.{CAUSE}",
        ),
        ("`f` ran for more than 10 s.", "`f` ran for more than 10 s."),
    ],
)
def test_a_message_of_the_first_release_keeps_all_but_the_inputs(verdict, kept):
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE TABLE marks (notes, detail, diagnosis)")
        notes = json.dumps([{"kind": "QUOTED", "text": f"Hidden test (short): {verdict}{GRADED}"}])
        database.execute("INSERT INTO marks VALUES (?, '', 'One value is not handled')", [notes])
        move_hidden_inputs_to_detail(database)
        notes, detail = database.execute("SELECT notes, detail FROM marks").fetchone()
    assert json.loads(notes)[0]["text"] == f"Hidden test (short): {kept}{GRADED}"
    assert (verdict in detail) == (verdict != kept)
