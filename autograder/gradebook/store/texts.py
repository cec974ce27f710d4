"""What a TA may need beside an answer: the rest of its notebook, and its earlier wordings."""

import json
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from autograder.gradebook.store.answers import Surroundings
from autograder.records.homework import StaffQuestion

__all__ = ["Surroundings", "Texts"]


class Texts:
    """The caller commits what these methods write."""

    def __init__(
        self, database: sqlite3.Connection, copy_in_use: Callable[[str, str], Sequence[str]]
    ) -> None:
        self._database, self._copy_in_use = database, copy_in_use

    def _surrounding(self, column: str, student: str, notebook: str) -> Any:
        query = f"SELECT {column} FROM surroundings WHERE student = ? AND notebook = ? AND copy = ?"
        row = self._database.execute(query, self._copy_in_use(student, notebook)).fetchone()
        return row and json.loads(row[0])

    def code(self, student: str, notebook: str) -> list[tuple[int, str]] | None:
        """Give None for a notebook that was last graded by release 0.1.0, which kept no code."""
        return self._surrounding("code", student, notebook)

    def macros(self, student: str, question: StaffQuestion) -> list[str]:
        return (self._surrounding("macros", student, question.notebook) or {}).get(question.id, [])

    def other_files(self, student: str) -> dict[str, bytes]:
        """Give the files that were not graded and that a doubt names, if they were small enough."""
        query = "SELECT name, data FROM other_files WHERE student = ?"
        return dict(self._database.execute(query, [student]))

    def set_other_files(self, student: str, files: Mapping[str, bytes]) -> None:
        self._database.execute("DELETE FROM other_files WHERE student = ?", [student])
        rows = [(student, name, data) for name, data in files.items()]
        self._database.executemany("INSERT INTO other_files VALUES (?,?,?)", rows)

    def keep_replaced(self, student: str, notebook: str, new_digests: Sequence[str]) -> None:
        """Keep the answers that are about to be replaced. A TA may have marked them elsewhere."""
        self._database.execute(
            "INSERT OR IGNORE INTO earlier_answers SELECT digest, content FROM answers "
            "WHERE student = ? AND notebook = ? AND digest NOT IN (SELECT value FROM json_each(?))",
            [student, notebook, json.dumps(new_digests)],
        )

    def earlier_answer(self, digest: str) -> str | None:
        query = "SELECT content FROM earlier_answers WHERE digest = ?"
        row = self._database.execute(query, [digest]).fetchone()
        return row and row[0]
