"""Work out how late each upload is, or raise a doubt where nothing says."""

from collections.abc import Sequence
from dataclasses import replace

from autograder import lms
from autograder.gradebook.marks.doubts.doubt import Doubt, Topic, doubt_on
from autograder.gradebook.store.decision_kinds import Settlement
from autograder.gradebook.store.decisions import Standing, values_of
from autograder.gradebook.store.gradebook import Gradebook
from autograder.gradebook.store.settlements import subject_on_topic, version_of
from autograder.records.deadline import Deadline, lacks_zone
from autograder.records.people import Enrolled, Person
from autograder.records.uploads import Origin
from course_utils.notes import Note, NoteKind


class Lateness:
    def __init__(self, gradebook: Gradebook, people: Sequence[Person], standing: Standing) -> None:
        self._upload_log = gradebook.upload_log
        self._standing = standing
        self._deadline = gradebook.homework().deadline
        self._timed_versions = {
            (work.roster_id, work.time): work.version for work in gradebook.upload_log.timed_work()
        }
        # A roster that gives anyone's late days is taken to give everyone's.
        self._has_late_days = any(person.enrolled.late_days is not None for person in people)

    def days_and_doubt(
        self, person: Person, origin: Origin, keeps_earlier_work: bool
    ) -> tuple[int | None, Doubt | None]:
        """Give a person's late days, or None if there is no time to go by, and any doubt."""
        student, deadline = person.enrolled, self._deadline
        days = deadline.days_late_of(student, origin.time) if deadline else None
        is_free = not deadline.percent_per_day if deadline else not student.late_days
        if is_free:
            return days, None

        work = self._upload_log.work_version(person.upload, origin)
        subject = subject_on_topic(person.upload, Topic.LATENESS)
        work_and_deadline = version_of(work, deadline and deadline.due)
        version = f"{work_and_deadline} {student.late_days}"
        if not deadline:
            notes = [Note(NoteKind.LATE_WITHOUT_POLICY)]
            return days, doubt_on(Topic.LATENESS, subject, version, notes, self._standing)

        if days is None:
            note = self._why_time_is_lacking(deadline, student, origin)
        else:
            note = self._why_time_is_unsure(student, origin, days, work)
        if not note and student.late_days is not None:
            entered = values_of(self._standing.on(subject))
            note = _rival_days(student.late_days, work_and_deadline, entered)
        elif not note and days and keeps_earlier_work:
            note = Note(NoteKind.LATE_BUT_EARLIER_WORK_KEPT)

        notes = [note or Note(NoteKind.DAYS_FROM_ANOTHER_COPY)]
        doubt = doubt_on(Topic.LATENESS, subject, version, notes, self._standing)
        if isinstance(doubt.choice, float):
            # Days that a TA entered come before any time, as the roster's late days do.
            days = deadline.days_late_of(replace(student, late_days=doubt.choice), "")
        return days, doubt if note or doubt.settlements else None

    def _why_time_is_unsure(
        self, student: Enrolled, origin: Origin, days: int, work: str
    ) -> Note | None:
        on_roster = time_on_roster(student)
        if on_roster:
            has_changed = self._timed_versions.get((student.id, on_roster), work) != work
            is_on_time = _is_known_to_be_on_time(origin) and not days
            return Note(NoteKind.CHANGED_SINCE_TIMED) if has_changed and not is_on_time else None
        if days and lacks_zone(origin.time):
            time = origin.time.replace("T", " ")
            return Note(NoteKind.LATE_IN_UNKNOWN_ZONE, system=origin.system, time=time)
        return None

    def _why_time_is_lacking(
        self, deadline: Deadline, student: Enrolled, origin: Origin
    ) -> Note | None:
        if origin.flagged_late:
            return Note(NoteKind.LATE_WITHOUT_TIME, system=origin.system)
        has_unclear_time = student.submitted_at or origin.time
        is_on_time = (
            _is_known_to_be_on_time(origin)
            or self._has_late_days
            or not deadline.has_passed(student.extension_days)
        )
        return Note(NoteKind.NO_TIME) if has_unclear_time or not is_on_time else None


def _is_known_to_be_on_time(origin: Origin) -> bool:
    return lms.system_of(origin).flags_late_uploads and not origin.flagged_late


def _rival_days(
    on_roster: float, work_and_deadline: str, settlements: Sequence[Settlement]
) -> Note | None:
    """Notice that a TA entered other days for this work than a roster has given since."""
    for settlement in settlements:
        is_of_this_work = settlement.version.startswith(work_and_deadline)
        if is_of_this_work and settlement.choice not in (None, on_roster):
            return Note(NoteKind.DAYS_DISAGREE, entered=settlement.choice, on_roster=on_roster)
    return None


def time_on_roster(student: Enrolled) -> str:
    """Give the student's late days or else their time, if the roster has either."""
    return student.submitted_at if student.late_days is None else str(float(student.late_days))
