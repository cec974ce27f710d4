"""Work out how late each upload is, or raise a doubt where nothing says."""

from collections.abc import Sequence
from dataclasses import replace

from autograder.gradebook.marks.people import people_in
from autograder.gradebook.store.decisions import Standing
from autograder.gradebook.store.gradebook import Gradebook
from autograder.gradebook.store.settlements import (
    Doubt,
    Settlement,
    Topic,
    doubt_on,
    every_settlement,
    subject_on_topic,
    version_of,
)
from autograder.lms import canvas
from autograder.records.deadline import Deadline, lacks_zone
from autograder.records.people import Enrolled, Person
from autograder.records.uploads import Origin
from course_utils.notes import Note, NoteKind


class Lateness:
    def __init__(self, gradebook: Gradebook, people: Sequence[Person], standing: Standing) -> None:
        self._gradebook, self._standing = gradebook, standing
        self._deadline = gradebook.homework().deadline
        self._timed_work = gradebook.timed_work()
        # A roster that gives anyone's late days is taken to give everyone's.
        self._has_late_days = any(person.enrolled.late_days is not None for person in people)

    def of(
        self, person: Person, origin: Origin, keeps_earlier_work: bool
    ) -> tuple[int | None, Doubt | None]:
        """Give a person's late days, or None if there is no time to go by, and any doubt."""
        student, deadline = person.enrolled, self._deadline
        work = self._gradebook.work_version(person.upload, origin)
        days = deadline.days_late_of(student, origin.time) if deadline else None
        subject = subject_on_topic(person.upload, Topic.LATENESS)
        # Days that a TA entered come before any time, as the roster's late days do.
        occasion = version_of(work, deadline and deadline.due)
        version = f"{occasion} {student.late_days}"
        note = self._why_unsure(student, origin, days, work)
        is_costly = deadline and deadline.percent_per_day
        if student.late_days is not None and is_costly and not note:
            note = _rival_days(
                student.late_days, occasion, every_settlement(subject, self._standing)
            )
        if days and is_costly and keeps_earlier_work and not note and student.late_days is None:
            note = Note(NoteKind.LATE_BUT_EARLIER_WORK_KEPT)
        notes = (note,) if note else (Note(NoteKind.DAYS_FROM_ANOTHER_COPY),)
        doubt = doubt_on(Topic.LATENESS, subject, version, notes, self._standing)
        if not (note or (is_costly and doubt.settlements)):
            return days, None
        if deadline and doubt.choice is not None:
            days = deadline.days_late_of(replace(student, late_days=doubt.choice), "")
        return days, doubt

    def _why_unsure(
        self, student: Enrolled, origin: Origin, days: int | None, work: str
    ) -> Note | None:
        if not self._deadline:
            return Note(NoteKind.LATE_WITHOUT_POLICY) if student.late_days else None
        if not self._deadline.percent_per_day:
            return None
        if days is None:
            return self._why_untimed(self._deadline, student, origin)
        if said := _said_by_roster(student):
            has_changed = self._timed_work.get(f"{student.id} {said}", work) != work
            is_on_time = origin.system == canvas.NAME and not (origin.flagged_late or days)
            return Note(NoteKind.CHANGED_SINCE_TIMED) if has_changed and not is_on_time else None
        if days and lacks_zone(origin.time):
            time = origin.time.replace("T", " ")
            return Note(NoteKind.LATE_IN_UNKNOWN_ZONE, system=origin.system, time=time)
        return None

    def _why_untimed(self, deadline: Deadline, student: Enrolled, origin: Origin) -> Note | None:
        if origin.flagged_late:
            return Note(NoteKind.LATE_WITHOUT_TIME, system=origin.system)
        has_unclear_time = student.submitted_at or origin.time
        is_on_time = (
            origin.system == canvas.NAME  # It would have marked a late one.
            or self._has_late_days
            or not deadline.has_passed(student.extension_days)
        )
        return Note(NoteKind.NO_TIME) if has_unclear_time or not is_on_time else None


def _rival_days(on_roster: float, occasion: str, settlements: Sequence[Settlement]) -> Note | None:
    """Notice that a TA entered other days for this work than a roster has given since."""
    for settlement in settlements:
        if settlement.version.startswith(occasion) and settlement.choice not in (None, on_roster):
            return Note(NoteKind.DAYS_DISAGREE, entered=settlement.choice, on_roster=on_roster)
    return None


def _said_by_roster(student: Enrolled) -> str:
    return student.submitted_at if student.late_days is None else str(float(student.late_days))


def note_timed_work(gradebook: Gradebook) -> None:
    """Tie each new time on the roster to the work that is here, so that later work is noticed."""
    uploads, timed = gradebook.uploads(), {}
    for person in people_in(gradebook):
        if said := _said_by_roster(person.enrolled):
            origin = uploads.get(person.upload)
            key = f"{person.enrolled.id} {said}"
            if origin:
                timed[key] = gradebook.work_version(person.upload, origin)
            elif person.enrolled.late_days == 0:
                # Any other value speaks of an upload that is still to be downloaded.
                timed[key] = ""
    gradebook.add_timed_work(timed)
