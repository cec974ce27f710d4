"""Small named records in a gradebook, such as the homework and the roster."""

import sqlite3
from typing import TypeVar

from autograder.records.storing import from_json, to_json

Fact = TypeVar("Fact")


class Facts:
    """A new name needs no new format. The caller commits."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def get(self, name: str, fact_type: type[Fact]) -> Fact | None:
        row = self._database.execute("SELECT value FROM facts WHERE name = ?", [name]).fetchone()
        return row and from_json(fact_type, row[0])

    def set(self, name: str, record: object) -> None:
        self._database.execute("REPLACE INTO facts VALUES (?,?)", [name, to_json(record)])
