"""Which uploads are in the class, which have left it, and which versions of each were seen."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from autograder.gradebook.store.copies import Copies
from autograder.gradebook.store.decisions import Decisions
from autograder.gradebook.store.history import History, stamp_of
from autograder.gradebook.store.settlements import version_of
from autograder.gradebook.store.sql import Database, Table
from autograder.records.storing import from_json, to_json
from autograder.records.uploads import Origin, Upload


class TimedWork(NamedTuple):
    """The version that a student's work had when a roster first gave this time for it."""

    roster_id: str
    time: str
    version: str


class UploadLog:
    def __init__(self, database: Database, copies: Copies, decisions: Decisions) -> None:
        self._database = database
        self._copies = copies
        self._decisions = decisions

    def in_class(self) -> dict[str, Origin]:
        return _origins(self._database.uploads)

    def pending(self) -> set[str]:
        """Name the uploads that a run has begun on, and not finished."""
        return {row["student"] for row in self._database.uploads.select("student", is_pending=True)}

    def retired(self) -> dict[str, Origin]:
        """Give the uploads that were once taken out of the class. Some may have come back."""
        return _origins(self._database.retired_uploads)

    def awaited(self) -> dict[str, Origin]:
        """Give the uploads that a merged file of marks spoke of, and that were not here then."""
        return _origins(self._database.awaited_uploads)

    def add(self, student: str, origin: Origin, is_pending: bool = False) -> None:
        row = {"student": student, "origin": to_json(origin), "is_pending": is_pending}
        self._database.uploads.put([row])

    def add_awaited(self, student: str, origin: Origin) -> None:
        self._database.awaited_uploads.put([{"student": student, "origin": to_json(origin)}])

    def forget_awaited(self) -> None:
        self._database.awaited_uploads.delete()

    def begin_grading(self, uploads: Sequence[Upload]) -> None:
        # Release 0.1.0 kept no history, so it starts with what is about to be replaced.
        has_history = {row["student"] for row in self._database.histories.select("student")}
        for student in self.in_class().keys() - self.pending() - has_history:
            self.set_history(student, self.history(student))
        for upload in uploads:
            self.add(upload.student, upload.origin, is_pending=True)

    def end_grading(self, uploads: Sequence[Upload], allow_older: bool) -> None:
        """Record that these uploads are graded, and which version of the work each one was."""
        for upload in uploads:
            student, origin = upload.student, upload.origin
            self._copies.drop_superseded(student)
            history = self.recorded_history(student)
            files = self.work_version(student, origin)
            if files not in history.names:
                history.names[files] = self._written_version(student, origin)
            history.take_in(history.names[files], stamp_of(origin), allow_older)
            self.set_history(student, history)
            self._database.uploads.update({"is_pending": False}, student=student)

    def retire(self, student: str, successor: str | None = None) -> None:
        """Take an upload out of the class. Its marks stay, in case it comes back.

        `successor` is its new key, if it has one. Its decisions and its work then go there.
        """
        rows = self._database.uploads.select("student", "origin", student=student)
        self._database.retired_uploads.put(dict(row) for row in rows)
        self._database.uploads.delete(student=student)
        if successor:
            self._decisions.carry_over(student, successor)
            self._copies.keep_as_earlier(self._copies, student, successor)
            history = self.recorded_history(successor)
            history.learn_from(self.recorded_history(student))
            self.set_history(successor, history)

    def work_version(self, student: str, origin: Origin) -> str:
        """Digest an upload's files and stamp. What a TA settles on it lapses when this changes."""
        versions = {graded.version for graded in self._copies.graders_choices(student).values()}
        return version_of(sorted(versions), stamp_of(origin))

    def _written_version(self, student: str, origin: Origin) -> str:
        """Digest an upload's stamp and what is written in its notebooks, however it was sent.

        Histories from earlier releases hold these digests, so the recipe must not change.
        """
        notebooks = [
            (name, graded.work_digest, sorted(self._copies.answer_digests(graded.key).items()))
            for name, graded in sorted(self._copies.graders_choices(student).items())
            if graded.file
        ]
        return hashlib.sha256(repr((stamp_of(origin), notebooks)).encode("utf-8")).hexdigest()[:16]

    def recorded_history(self, student: str) -> History:
        row = self._database.histories.first("history", student=student)
        return from_json(History, row["history"]) if row else History()

    def history(self, student: str) -> History:
        """Give an upload's known versions. If none was recorded, the one here is the first."""
        history = self.recorded_history(student)
        if not history.in_use:
            for origin in _origins(self._database.uploads, student=student).values():
                history.take_in(self._written_version(student, origin), stamp_of(origin))
        return history

    def set_history(self, student: str, history: History) -> None:
        self._database.histories.put([{"student": student, "history": to_json(history)}])

    def timed_work(self) -> list[TimedWork]:
        return [TimedWork(**row) for row in self._database.timed_work.select()]

    def add_timed_work(self, timed: Iterable[TimedWork]) -> None:
        """A time that is known already stays with the version that it was first tied to."""
        self._database.timed_work.add_new(work._asdict() for work in timed)


def _origins(table: Table, **where: str) -> dict[str, Origin]:
    rows = table.select("student", "origin", **where)
    return {row["student"]: from_json(Origin, row["origin"]) for row in rows}
