"""What TAs decide, as a log that only grows.

Each decision names those that it replaces. Merging two gradebooks is then a union, and a conflict
is a subject with two standing decisions that differ.
"""

import secrets
import sqlite3
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Generic, NamedTuple, cast

from autograder.gradebook.store.decision_kinds import (
    KINDS_BY_NAME,
    KINDS_ON_AN_ANSWER,
    SETTLEMENT,
    Kind,
    Value,
    ValueT,
)
from autograder.gradebook.store.sql import Database, Table
from autograder.records.homework import StaffQuestion
from autograder.records.storing import from_json, to_json


class Subject(NamedTuple, Generic[ValueT]):
    """What a decision is about. `decision_kinds.py` says what `about` names for each kind."""

    notebook: str
    question: str
    kind: Kind[ValueT]
    about: str


def subject_in(question: StaffQuestion, kind: Kind[ValueT], about: str) -> Subject[ValueT]:
    return Subject(question.notebook, question.id, kind, about)


@dataclass(frozen=True)
class Decision(Generic[ValueT]):
    """One thing that a TA decided. A value of None withdraws what was decided before."""

    id: str
    subject: Subject[ValueT]
    value: ValueT | None
    author: str
    time: str


def values_of(decisions: Iterable[Decision[ValueT]]) -> list[ValueT]:
    """Give the decisions' values, leaving out those that only withdraw another."""
    return [decision.value for decision in decisions if decision.value is not None]


def in_conflict(decisions: Sequence[Decision[Value]]) -> bool:
    return any(other.value != decisions[0].value for other in decisions[1:])


def agreed(decisions: Sequence[Decision[ValueT]]) -> ValueT | None:
    return decisions[-1].value if decisions and not in_conflict(decisions) else None


class Standing:
    """Decisions that no later one has replaced, to be looked up by their subject."""

    def __init__(self, decisions: Sequence[Decision[Value]]) -> None:
        self.decisions = decisions
        self._index: dict[tuple[str, str, Kind[Value]], dict[str, list[Decision[Value]]]] = {}
        for decision in decisions:
            notebook, question, kind, about = decision.subject
            of_kind = self._index.setdefault((notebook, question, kind), {})
            of_kind.setdefault(about, []).append(decision)

    def on(self, subject: Subject[ValueT]) -> list[Decision[ValueT]]:
        return self._of(subject.notebook, subject.question, subject.kind).get(subject.about, [])

    def of_kind(
        self, question: StaffQuestion, kind: Kind[ValueT]
    ) -> Mapping[str, list[Decision[ValueT]]]:
        """Give a question's decisions of one kind, by what they are about."""
        return self._of(question.notebook, question.id, kind)

    def _of(
        self, notebook: str, question: str, kind: Kind[ValueT]
    ) -> Mapping[str, list[Decision[ValueT]]]:
        decisions = self._index.get((notebook, question, kind), {})
        return cast("Mapping[str, list[Decision[ValueT]]]", decisions)


class LogRow(NamedTuple):
    """A decision as it is stored, with its value as JSON. A file of marks has this order too."""

    id: str
    notebook: str
    question: str
    kind: str
    about: str
    value: str
    author: str
    time: str

    def decision(self) -> Decision[Value]:
        """Read the row, and refuse one whose value is not of the type that its kind asks for."""
        try:
            kind = KINDS_BY_NAME[self.kind]
            value = None if self.value == "null" else from_json(kind.value_type, self.value)
        except (KeyError, ValueError) as error:
            raise sqlite3.DatabaseError(f"its decision {self.id} is damaged") from error
        subject = Subject(self.notebook, self.question, kind, self.about)
        return Decision(self.id, subject, value, self.author, self.time)


def new_row(
    decision_id: str, subject: Subject[ValueT], value: ValueT | None, author: str
) -> LogRow:
    notebook, question, kind, about = subject
    now = f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S}"
    return LogRow(decision_id, notebook, question, kind.name, about, to_json(value), author, now)


@dataclass(frozen=True)
class Log:
    """Decisions as they are stored, and the ids of those that are replaced."""

    rows: list[LogRow]
    replaced: list[str]


class Decisions:
    """Reading can be narrowed to some `kinds`, and by the other fields of a `Subject`."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def standing(self, *kinds: Kind[Value], **subject: str) -> Standing:
        rows = _rows(self._database.standing_decisions, kinds, subject)
        return Standing([row.decision() for row in rows])

    def history(self, *kinds: Kind[ValueT], **subject: str) -> list[Decision[ValueT]]:
        """Read decisions, replaced or not, in the order in which they were made."""
        rows = _rows(self._database.decisions, kinds, subject)
        return cast("list[Decision[ValueT]]", [row.decision() for row in rows])

    def record(
        self,
        subject: Subject[ValueT],
        value: ValueT | None,
        author: str,
        replaces: Iterable[Decision[Value]],
    ) -> str:
        """Log a decision in place of those that the TA saw, and return its id.

        Any other decision on the subject stays, as a conflict.
        """
        # The id starts with the time, since the column holds only whole seconds.
        row = new_row(f"{time.time_ns():x}-{secrets.token_hex(4)}", subject, value, author)
        row.decision()  # What could not be read back must not be stored.
        self.take_in(Log([row], [decision.id for decision in replaces]))
        return row.id

    def carry_over(self, student: str, successor: str) -> None:
        """Copy the decisions on an upload to its new key.

        Every laptop gives the copies the same ids, so this can be done again after a merge.
        """
        kinds, subject = (*KINDS_ON_AN_ANSWER, SETTLEMENT), {"about": student}
        rows = _rows(self._database.decisions, kinds, subject)
        standing = {row.id for row in _rows(self._database.standing_decisions, kinds, subject)}
        copies = [row._replace(id=f"{row.id}>{successor}", about=successor) for row in rows]
        replaced = [f"{row.id}>{successor}" for row in rows if row.id not in standing]
        self.take_in(Log(copies, replaced))

    def log(self) -> Log:
        replaced = [row["id"] for row in self._database.replaced.select()]
        return Log(_rows(self._database.decisions, (), {}), replaced)

    def take_in(self, log: Log) -> int:
        """Copy another log into this one, and count the new decisions."""
        self._database.replaced.add_new({"id": decision_id} for decision_id in log.replaced)
        return self._database.decisions.add_new(row._asdict() for row in log.rows)


def _rows(table: Table, kinds: Sequence[Kind[Value]], subject: Mapping[str, str]) -> list[LogRow]:
    of_kinds = {"kind": tuple(kind.name for kind in kinds)} if kinds else {}
    return [LogRow._make(row) for row in table.select(*LogRow._fields, **subject, **of_kinds)]
