"""Format 2 flagged a mark apart from its notes, and kept only one copy of each notebook."""

import sqlite3

from autograder.gradebook.decisions import Decisions
from autograder.gradebook.migrations.decisions_from_2 import upgraded


def from_2_to_3(database: sqlite3.Connection) -> None:
    for table in ("notebooks", "marks"):
        database.execute(
            f"UPDATE {table} SET notes = replace(notes, ?, ?) WHERE needs_a_look",
            ['"kind": "QUOTED"', '"kind": "QUOTED_DOUBT"'],
        )
        database.execute(f"ALTER TABLE {table} DROP COLUMN needs_a_look")
    decisions = Decisions(database)
    log = upgraded(decisions.log())
    database.execute("DELETE FROM decisions")
    database.execute("DELETE FROM replaced")
    decisions.take_in(log)
