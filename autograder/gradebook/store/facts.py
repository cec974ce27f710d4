"""The records of which a gradebook has just one, such as the homework and the roster."""

from typing import Generic, TypeVar

from autograder.gradebook.store.sql import Database
from autograder.records.homework import Homework
from autograder.records.people import Enrolled
from autograder.records.storing import from_json, to_json

Record = TypeVar("Record")
Default = TypeVar("Default")


class Fact(Generic[Record, Default]):
    """One named record, which reads as `default` until it is set."""

    def __init__(
        self, database: Database, name: str, record_type: type[Record], default: Default
    ) -> None:
        self._table = database.facts
        self._name = name
        self._record_type = record_type
        self._default = default

    def get(self) -> Record | Default:
        row = self._table.first("value", name=self._name)
        return from_json(self._record_type, row["value"]) if row else self._default

    def set(self, record: Record) -> None:
        self._table.put([{"name": self._name, "value": to_json(record)}])


def _collection(database: Database, name: str, record_type: type[Record]) -> Fact[Record, Record]:
    """Make a fact that is an empty list or dictionary until it is set."""
    return Fact(database, name, record_type, record_type())


class Facts:
    """Adding a fact needs no migration."""

    def __init__(self, database: Database) -> None:
        self.homework = Fact(database, "homework", Homework, None)
        # The digest of the tests that the last run used, by notebook.
        self.tests_digests = _collection(database, "tests", dict[str, str])
        # The course's settings in which a merged copy differed, since the last run.
        self.disputed_settings = _collection(database, "disputed settings", list[str])
        # The files in any download so far that belong to no student.
        self.loose_files = _collection(database, "loose files", list[str])
        # The points of each assignment that a roster had a column for.
        self.lms_assignments = _collection(database, "assignments", dict[str, float])
        # The rest belong to `Rosters`.
        self.roster = _collection(database, "roster", list[Enrolled])
        self.roster_columns = _collection(database, "roster columns", list[str])
        self.roster_aliases = _collection(database, "roster aliases", dict[str, list[str]])
        self.completed_roster = Fact(database, "completed roster", tuple[str, list[Enrolled]], None)
