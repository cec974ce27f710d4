"""Store each copy of a student's notebook, with its cells, answers and marks.

The grader's own choice has the id "". Beside it lie the upload's other copies, and those of
earlier uploads that have answers which it lacks. A TA's settlement can put any of them in use.
"""

import json
import zlib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, fields, replace
from typing import NamedTuple

from autograder.gradebook.store.answers import Answer, Surroundings, cells_of_answer, cells_to_json
from autograder.gradebook.store.decision_kinds import SETTLEMENT
from autograder.gradebook.store.decisions import Decisions
from autograder.gradebook.store.moves import Moves
from autograder.gradebook.store.settlements import (
    agreed_choice,
    in_force,
    subject_on_work,
    version_of,
)
from autograder.gradebook.store.sql import Database, Row
from autograder.records.homework import StaffQuestion
from autograder.records.uploads import GradedNotebook
from course_utils.engine.marks import Mark, Status
from course_utils.notebook_file.reading import Cell
from course_utils.notes import doubts_among, files_named_in, notes_from_json, notes_to_json
from course_utils.text import printable_lines

_NOTEBOOK_COLUMNS = [field.name for field in fields(GradedNotebook)]
_MARK_COLUMNS = [field.name for field in fields(Mark)]
_NO_ANSWER = (Status.BLANK, Status.MISSING, Status.UNREADABLE, Status.UNGRADED)


# A copy's student, notebook and id, as `GradedNotebook.key` gives them.
Key = tuple[str, str, str]


def key_columns(key: Key) -> dict[str, str]:
    student, notebook, copy = key
    return {"student": student, "notebook": notebook, "copy": copy}


class MarkedAnswer(NamedTuple):
    """A student's answer to some question: its digest, and the grader's mark."""

    student: str
    digest: str
    mark: Mark


@dataclass(frozen=True)
class NewCopy:
    """A copy as intake found it."""

    graded: GradedNotebook
    cells: Sequence[Cell]
    answers: Sequence[Answer]
    surroundings: Surroundings


def copy_id(work_digest: str, answer_digests: Iterable[str]) -> str:
    """Name a copy by what is written in it, so that every laptop gives it the same id."""
    return version_of(work_digest, sorted(answer_digests))


def is_answered(mark: Mark) -> bool:
    return mark.status not in _NO_ANSWER


def is_missing(marks: Iterable[Mark]) -> bool:
    return all(mark.status == Status.MISSING for mark in marks)


class Copies:
    def __init__(self, database: Database, decisions: Decisions, moves: Moves) -> None:
        self._database = database
        self._decisions = decisions
        self._moves = moves
        self._tables = (database.notebooks, database.marks, database.answers)

    # Reading one student's copies.

    def of(self, student: str, **where: object) -> list[GradedNotebook]:
        """List the grader's choices, then the other copies, then earlier ones, the last first."""
        rows = self._database.notebooks.select(*_NOTEBOOK_COLUMNS, student=student, **where)
        return [_notebook_from_row(row) for row in rows]

    def graders_choices(self, student: str) -> dict[str, GradedNotebook]:
        """Give what the grader chose as each notebook, by the notebook's name."""
        return {copy.notebook: copy for copy in self.of(student, copy="")}

    def in_use(self, student: str, notebook: str) -> Key:
        chosen = self._chosen_by_tas(notebook, about=student)
        return student, notebook, chosen.get(student, "")

    def _chosen_by_tas(self, notebook: str, **subject: str) -> dict[str, str]:
        """Give the id of each copy that TAs have put in use, by student."""
        standing = self._decisions.standing(SETTLEMENT, notebook=notebook, question="", **subject)
        chosen = {}
        for student in {decision.subject.about for decision in standing.decisions}:
            copies = {copy.copy: copy for copy in self.of(student, notebook=notebook)}
            version = copies[""].version if "" in copies else ""
            choice = agreed_choice(in_force(subject_on_work(student, notebook), version, standing))
            if isinstance(choice, str) and choice in copies:
                chosen[student] = choice
        return chosen

    def marks(self, key: Key) -> list[Mark]:
        rows = self._database.marks.select(*_MARK_COLUMNS, **key_columns(key))
        return [_mark_from_row(row) for row in rows]

    def answer_digests(self, key: Key) -> dict[str, str]:
        rows = self._database.answers.select("question", "digest", **key_columns(key))
        return {row["question"]: row["digest"] for row in rows}

    def answer(self, key: Key, question: str) -> str:
        row = self._database.answers.first("content", question=question, **key_columns(key))
        return row["content"] if row else "[]"

    def cells(self, key: Key) -> list[Cell]:
        """Give a copy's cells, without their outputs. Earlier releases kept none."""
        row = self._database.notebooks.first("cells", **key_columns(key))
        if not row or not row["cells"]:
            return []
        return cells_of_answer(zlib.decompress(row["cells"]).decode())

    def started_notebooks(self, student: str, even_unread: bool = True) -> set[str]:
        """Name the notebooks that hold an answer. With `even_unread`, also those that may."""
        empty = (Status.BLANK, Status.MISSING) if even_unread else _NO_ANSWER
        rows = self._database.marks.select("notebook", "copy", "status", student=student)
        started = {(row["notebook"], row["copy"]) for row in rows if row["status"] not in empty}
        return {
            name for name, copy in started if self.in_use(student, name) == (student, name, copy)
        }

    # Reading across the class.

    def hold_work(self) -> bool:
        """Tell whether any of the homework's notebooks was ever found in an upload."""
        return any(row["file"] for row in self._database.notebooks.select("file"))

    def questions_with_ungraded_answers(self) -> set[tuple[str, str]]:
        rows = self._database.marks.select("notebook", "question", status=Status.UNGRADED)
        return {(row["notebook"], row["question"]) for row in rows}

    def marked_answers(self, question: StaffQuestion) -> list[MarkedAnswer]:
        """List the class's answers to a question, in the copies that are in use."""
        rows = self._answers_in_use(question, _MARK_COLUMNS)
        return [MarkedAnswer(row["student"], row["digest"], _mark_from_row(row)) for row in rows]

    def marked_answer(self, question: StaffQuestion, student: str) -> MarkedAnswer | None:
        where = key_columns(self.in_use(student, question.notebook)) | {"question": question.id}
        row = self._database.marked_answers.first("digest", *_MARK_COLUMNS, **where)
        return MarkedAnswer(student, row["digest"], _mark_from_row(row)) if row else None

    def digests_of_class(self, question: StaffQuestion) -> list[str]:
        return [row["digest"] for row in self._answers_in_use(question, [])]

    def _answers_in_use(self, question: StaffQuestion, columns: Sequence[str]) -> list[Row]:
        chosen = self._chosen_by_tas(question.notebook)
        rows = self._database.marked_answers.select(
            "student", "copy", "digest", *columns, notebook=question.notebook, question=question.id
        )
        return [row for row in rows if row["copy"] == chosen.get(row["student"], "")]

    # Saving what a run finds.

    def save(self, copies: Sequence[NewCopy]) -> None:
        """Save an upload's copies of one notebook, the grader's choice first. Marks come later."""
        first = copies[0].graded
        stored = {copy.copy: copy for copy in self.of(first.student, notebook=first.notebook)}
        new_digests = {answer.digest for answer in copies[0].answers}
        self._keep_replaced_answers(first.student, first.notebook, new_digests)
        if "" in stored and stored[""].version != first.version:
            self._set_aside(first.student, first.notebook)
        else:
            for gone in stored.keys() - {copy.graded.copy for copy in copies}:
                if not stored[gone].is_earlier:
                    self._delete(stored[gone].key)
        for copy in copies:
            graded = copy.graded
            before = stored.get(graded.copy)
            if before and before.work_digest == graded.work_digest:
                graded = replace(graded, tests_digest=before.tests_digest)  # Its marks still hold.
            self._database.notebooks.put([_row_of_copy(replace(copy, graded=graded))])
            self.save_answers(graded.key, copy.answers)

    def save_answers(self, key: Key, answers: Sequence[Answer]) -> None:
        where = key_columns(key)
        self._database.answers.put(where | vars(answer) for answer in answers)

    def save_marks(self, graded: GradedNotebook, marks: Sequence[Mark], tests_digest: str) -> None:
        if not graded.copy:
            self._moves.record(graded.student, graded.notebook, self.marks(graded.key), marks)
        if any(mark.status == Status.UNGRADED for mark in marks):
            tests_digest = ""  # The next run tries again.
        where = key_columns(graded.key)
        self._database.marks.delete(**where)
        self._database.marks.put(
            {**where, "position": position, **_row_of_mark(mark)}
            for position, mark in enumerate(marks)
        )
        self._database.notebooks.update({"tests_digest": tests_digest}, **where)

    # Keeping earlier work.

    def _keep_replaced_answers(
        self, student: str, notebook: str, new_digests: Collection[str]
    ) -> None:
        """Keep the answers that are about to be replaced. A TA may have marked them elsewhere."""
        answers = self._database.answers
        rows = answers.select("digest", "content", student=student, notebook=notebook)
        replaced = [dict(row) for row in rows if row["digest"] not in new_digests]
        self._database.earlier_answers.add_new(replaced)

    def _set_aside(self, student: str, notebook: str) -> None:
        """Keep a notebook's copies as earlier ones, since a new upload is about to replace them."""
        notebooks = self._database.notebooks
        in_use = self.in_use(student, notebook)
        for copy in self.of(student, notebook=notebook):
            if copy.copy:
                notebooks.update({"is_earlier": True}, **key_columns(copy.key))
            elif _may_hold_work(copy):
                new_key = (student, notebook, self._id_of(copy))
                self._duplicate(self, copy, new_key, is_earlier=True)
        # The copy that was stored last is offered first, and that must be the one that TAs chose.
        notebooks.put(dict(row) for row in notebooks.select(**key_columns(in_use)))

    def _id_of(self, copy: GradedNotebook) -> str:
        return copy.copy or copy_id(copy.work_digest, self.answer_digests(copy.key).values())

    def drop_superseded(self, student: str) -> None:
        """Drop each earlier copy that has no answer which the latest upload lacks."""
        for earlier in self.of(student, is_earlier=True):
            if earlier.file and not earlier.tests_digest:
                continue  # The grader failed on it, or has not run it yet, so it may hold anything.
            latest = self.marks((student, earlier.notebook, ""))
            if is_missing(latest) and self._is_still_in_doubt(earlier):
                continue
            answered = {mark.question for mark in self.marks(earlier.key) if is_answered(mark)}
            if latest and all(is_answered(mark) for mark in latest if mark.question in answered):
                self._delete(earlier.key)

    def _is_still_in_doubt(self, earlier: GradedNotebook) -> bool:
        """A doubt on some files ends once each has been read, as whichever notebook."""
        named = set(files_named_in(earlier.notes))
        if not named:
            return bool(doubts_among(earlier.notes))
        read = {copy.file for copy in self.of(earlier.student, is_earlier=False)}
        return not named <= read

    def take_from(self, other: "Copies", student: str) -> None:
        """Replace a student's copies with another gradebook's. Those here become earlier ones."""
        for notebook, ours in self.graders_choices(student).items():
            self._moves.record(student, notebook, self.marks(ours.key), other.marks(ours.key))
            self._keep_replaced_answers(student, notebook, other.answer_digests(ours.key).values())
        for notebook in other.graders_choices(student):
            self._set_aside(student, notebook)
        for copy in reversed(other.of(student)):
            self._duplicate(other, copy, copy.key, copy.is_earlier)
        self.drop_superseded(student)

    def keep_as_earlier(self, source: "Copies", student: str, successor: str) -> None:
        """Keep the copies of another key or gradebook, in case `successor` lacks some answers."""
        here = {(successor, copy.notebook, self._id_of(copy)) for copy in self.of(successor)}
        for copy in source.of(student):
            key = (successor, copy.notebook, source._id_of(copy))
            if _may_hold_work(copy) and key not in here:
                self._duplicate(source, copy, key, is_earlier=True)
        self.drop_superseded(successor)

    def _duplicate(
        self, source: "Copies", copy: GradedNotebook, new_key: Key, is_earlier: bool
    ) -> None:
        """Store one of `source`'s copies here, with its answers and marks."""
        self._delete(new_key)
        for source_table, table in zip(source._tables, self._tables, strict=True):
            rows = source_table.select(**key_columns(copy.key))
            table.put(dict(row) | key_columns(new_key) for row in rows)
        self._database.notebooks.update({"is_earlier": is_earlier}, **key_columns(new_key))

    def _delete(self, key: Key) -> None:
        for table in self._tables:
            table.delete(**key_columns(key))


def _may_hold_work(copy: GradedNotebook) -> bool:
    """A doubt counts too, as on a zip that could not be opened."""
    return bool(copy.file or doubts_among(copy.notes))


def _row_of_copy(copy: NewCopy) -> dict[str, object]:
    return vars(copy.graded) | {
        "notes": notes_to_json(copy.graded.notes),
        "macros": json.dumps(copy.surroundings.macros),
        "code": json.dumps(copy.surroundings.code),
        "cells": _packed_cells(copy) if copy.cells else None,
    }


def _notebook_from_row(row: Row) -> GradedNotebook:
    columns = dict(row)
    columns["notes"] = notes_from_json(row["notes"])
    return GradedNotebook(**columns)


def _packed_cells(copy: NewCopy) -> bytes:
    """Keep what it takes to run a copy again and to show a cell. Answers hold their own photos."""
    in_answers = "".join(answer.content for answer in copy.answers)
    cells = []
    for cell in copy.cells:
        pictures = tuple(
            image._replace(base64="") if json.dumps(image.base64) in in_answers else image
            for image in cell.attachments
        )
        cells.append(Cell(cell.kind, cell.source, cell.id, pictures, cell.result))
    return zlib.compress(cells_to_json(cells).encode(), level=1)


def _row_of_mark(mark: Mark) -> dict[str, object]:
    return vars(mark) | {
        "notes": notes_to_json(mark.notes),
        "detail": printable_lines(mark.detail),
        "diagnosis": printable_lines(mark.diagnosis),
    }


def _mark_from_row(row: Row) -> Mark:
    return Mark(
        question=row["question"],
        status=Status(row["status"]),
        score=row["score"],
        max_score=row["max_score"],
        notes=notes_from_json(row["notes"]),
        detail=row["detail"],
        diagnosis=row["diagnosis"],
    )
