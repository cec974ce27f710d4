"""What TAs decide, as a log that only grows.

Each decision names those that it replaces. Merging two gradebooks is then a union, and a conflict
is a subject with two standing decisions that differ.
"""

import json
import secrets
import sqlite3
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple


class Subject(NamedTuple):
    """What a decision is about. The lists of kinds below say what `about` names."""

    notebook: str
    question: str
    kind: str
    about: str


# About an upload: all that decides its answer's score. `verdicts.py` reads these.
VERDICT = "verdict"
# About an upload: that one comment is put on its answer, or taken off. These stand side by side.
COMMENTED = "commented"
KINDS_ON_AN_ANSWER = (VERDICT, COMMENTED)
# About an item: that a TA added it, its value, its text, that it is removed, or that it sends no
# mark back for a look.
KINDS_ON_AN_ITEM = ("added", "points", "wording", "removed", "waived")
# The order of the items is about "", and a comment's new wording is about its first one.
KINDS_ON_A_RUBRIC = (*KINDS_ON_AN_ITEM, "order", "comment")
# About a change to a rubric, by its id: the id of the decision that took it back.
UNDONE = "undone"
# About a TA: whether they have taken the question to mark.
CLAIM = "claim"
# About an upload or a student: how a doubt is settled. `settlements.py` reads these.
SETTLEMENT = "settlement"
# About a student: what a roster said of them. `rosters.py` reads these.
ROSTER = "roster"


@dataclass(frozen=True)
class Decision:
    """One thing that a TA decided. A value of None withdraws what was decided before."""

    id: str
    value: Any
    author: str
    time: str


@dataclass(frozen=True)
class Log:
    """All of a gradebook's decisions, as the table holds them, and the ids of those replaced."""

    rows: list[tuple[str, str, str, str, str, str, str, str]]
    replaced: list[str]


# The decisions that no later one has replaced.
Standing = dict[Subject, list[Decision]]


def in_conflict(decisions: Sequence[Decision]) -> bool:
    return any(other.value != decisions[0].value for other in decisions[1:])


def agreed(decisions: Sequence[Decision]) -> Any:
    return decisions[-1].value if decisions and not in_conflict(decisions) else None


class Decisions:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def standing(self, *subject: str) -> Standing:
        """Read the standing decisions on all subjects, or on those that start with these fields."""
        return self._read(subject, "id NOT IN replaced")

    def standing_on_rubric(self, notebook: str, question: str) -> Standing:
        return self._read(
            (notebook, question), f"id NOT IN replaced AND kind IN {KINDS_ON_A_RUBRIC}"
        )

    def history(self, *subject: str) -> Standing:
        """Read every decision, replaced or not, in the order in which they were made."""
        return self._read(subject, "TRUE")

    def _read(self, subject: Sequence[str], condition: str) -> Standing:
        terms = [condition, *(f"{name} = ?" for name in Subject._fields[: len(subject)])]
        query = f"SELECT * FROM decisions WHERE {' AND '.join(terms)} ORDER BY time, id"
        found: Standing = defaultdict(list)
        for own_id, *about, value, author, when in self._database.execute(query, subject):
            found[Subject(*about)].append(Decision(own_id, json.loads(value), author, when))
        return dict(found)

    def record(self, subject: Subject, value: Any, author: str, replaces: Sequence[str]) -> str:
        """Log a decision in place of those that the TA saw. Any other stays, as a conflict.

        Returns its id. The caller commits.
        """
        # The id starts with the time, since the column holds only whole seconds.
        row = (f"{time.time_ns():x}-{secrets.token_hex(4)}", *subject, json.dumps(value), author)
        self._database.execute(
            "INSERT INTO decisions VALUES (?,?,?,?,?,?,?,CURRENT_TIMESTAMP)", row
        )
        self._database.executemany("REPLACE INTO replaced VALUES (?)", zip(replaces))
        return row[0]

    def carry_over(self, student: str, successor: str) -> None:
        """Copy an upload's marks to its new key.

        The copies' ids agree between laptops, so after a merge it can be done again.
        """
        keys = {"old": student, "new": successor}
        own = f"FROM decisions WHERE about = :old AND kind IN {(*KINDS_ON_AN_ANSWER, SETTLEMENT)}"
        self._database.execute(
            "INSERT OR IGNORE INTO decisions "
            f"SELECT id || '>' || :new, notebook, question, kind, :new, value, author, time {own}",
            keys,
        )
        self._database.execute(
            f"REPLACE INTO replaced SELECT id || '>' || :new {own} AND id IN replaced", keys
        )

    def log(self) -> Log:
        rows = self._database.execute("SELECT * FROM decisions").fetchall()
        return Log(rows, [old for (old,) in self._database.execute("SELECT id FROM replaced")])

    def take_in(self, log: Log) -> int:
        """Copy another log into this one, and count the new decisions. The caller commits."""
        added = self._database.executemany(
            "INSERT OR IGNORE INTO decisions VALUES (?,?,?,?,?,?,?,?)", log.rows
        )
        self._database.executemany("REPLACE INTO replaced VALUES (?)", zip(log.replaced))
        return max(0, added.rowcount)
