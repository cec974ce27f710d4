"""What a TA may need beside an answer: the rest of its upload, and its earlier wordings."""

import json
from collections.abc import Mapping

from autograder.gradebook.store.copies import Copies, key_columns
from autograder.gradebook.store.sql import Database
from autograder.records.homework import StaffQuestion


class Texts:
    def __init__(self, database: Database, copies: Copies) -> None:
        self._database = database
        self._copies = copies

    def code(self, student: str, notebook: str) -> list[tuple[int, str]] | None:
        """Give each code cell with its number, or None if it is from a release that kept none."""
        return json.loads(self._of_copy_in_use("code", student, notebook) or "null")

    def macros(self, student: str, question: StaffQuestion) -> list[str]:
        """Give the cells outside a written answer that define LaTeX macros."""
        by_question = json.loads(self._of_copy_in_use("macros", student, question.notebook) or "{}")
        return by_question.get(question.id, [])

    def _of_copy_in_use(self, column: str, student: str, notebook: str) -> str | None:
        key = self._copies.in_use(student, notebook)
        row = self._database.notebooks.first(column, **key_columns(key))
        return row[column] if row else None

    def other_files(self, student: str) -> dict[str, bytes]:
        """Give the files that were not graded and that a doubt names, if they were small enough."""
        rows = self._database.other_files.select(student=student)
        return {row["name"]: row["data"] for row in rows}

    def set_other_files(self, student: str, files: Mapping[str, bytes]) -> None:
        self._database.other_files.delete(student=student)
        self._database.other_files.put(
            {"student": student, "name": name, "data": data} for name, data in files.items()
        )

    def earlier_answer(self, digest: str) -> str | None:
        """Give an answer that a later upload has replaced."""
        row = self._database.earlier_answers.first("content", digest=digest)
        return row["content"] if row else None
