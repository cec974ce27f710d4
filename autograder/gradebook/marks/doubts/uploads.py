"""Doubts on an upload as a whole, and on a student who seems to have none."""

from collections.abc import Iterator, Mapping, Sequence

from autograder.gradebook.marks.doubts.doubt import Doubt, Topic, doubt_on
from autograder.gradebook.store.decisions import Standing
from autograder.gradebook.store.gradebook import Gradebook
from autograder.gradebook.store.history import stamp_of
from autograder.gradebook.store.renaming import still_awaited
from autograder.gradebook.store.settlements import subject_on_topic, version_of
from autograder.records.people import Enrolled, Person
from autograder.records.uploads import GradedNotebook, Origin
from autograder.roster.matching import people_of
from course_utils.notes import Note, NoteKind, doubts_among

# The download may be partial if more of the class is absent than both of these.
_USUAL_SHARE_ABSENT = 0.25
_FEW_ABSENT = 2


class UploadDoubts:
    def __init__(self, gradebook: Gradebook, people: Sequence[Person], standing: Standing) -> None:
        self._gradebook = gradebook
        self._standing = standing
        self._deadline = gradebook.homework().deadline
        self._pending = gradebook.upload_log.pending()
        self._tests = gradebook.facts.tests_digests.get()
        self._loose_files = gradebook.facts.loose_files.get()
        self._matched_uploads = {person.upload for person in people}
        self._unclaimed = [person.upload for person in people if person.has_unknown_authors]

        here, awaited = gradebook.uploads(), still_awaited(gradebook)
        unnamed = {key: here[key] for key in self._unclaimed} | awaited
        self._anonymous_stamps = {
            key: stamp_of(origin) for key, origin in unnamed.items() if origin.is_anonymous
        }
        retired = gradebook.upload_log.retired()
        self._with_dropped_upload = self._authors({k: retired[k] for k in retired if k not in here})
        self._with_upload_elsewhere = self._authors(awaited)
        self._notes_on_class = list(self._hints_of_a_partial_download(people))

    def _authors(self, uploads: Mapping[str, Origin]) -> set[str]:
        people = people_of(uploads, self._gradebook.roster()) if uploads else []
        return {person.enrolled.id for person in people if person.upload}

    def _hints_of_a_partial_download(self, people: Sequence[Person]) -> Iterator[Note]:
        if self._loose_files:
            yield Note(NoteKind.LOOSE_FILES, files=self._loose_files)
        owing = [person for person in people if not person.enrolled.excused]
        absent = [each for each in owing if not each.upload and not self.has_time(each.enrolled)]
        if len(absent) > max(_FEW_ABSENT, _USUAL_SHARE_ABSENT * len(owing)) and not self._unclaimed:
            yield Note(NoteKind.MANY_ABSENT, count=len(absent), size=len(owing))

    def has_time(self, student: Enrolled) -> bool:
        return bool(self._deadline and not self._deadline.has_passed(student.extension_days))

    def why_awaited(self, person: Person, origin: Origin | None = None) -> Note | None:
        """Say why a person's work may not be here yet, where no doubt of their own is the cause."""
        if not person.open_issue:
            stamp = stamp_of(origin) if origin else ""
            newer = [key for key, other in self._anonymous_stamps.items() if other > stamp]
            may_be_theirs = newer if origin else self._unclaimed + newer
            if may_be_theirs:
                return Note(NoteKind.MAY_BE_AN_AUTHOR, upload=may_be_theirs[0])
        if not origin and self.has_time(person.enrolled):
            return Note(NoteKind.MAY_STILL_HAND_IN)
        return None

    def on_absence(self, person: Person) -> Doubt | None:
        """Doubt that a person handed in nothing, if anything hints that they did."""
        student = person.enrolled
        notes = []
        is_elsewhere = student.id in self._with_upload_elsewhere
        if is_elsewhere:
            notes.append(Note(NoteKind.IN_ANOTHER_COPY))
        if self._had_an_upload(student):
            notes.append(Note(NoteKind.UPLOAD_DROPPED))
        if student.submitted_at or student.late_days:
            notes.append(Note(NoteKind.HANDED_IN_SAYS_ROSTER))
        if student.extension_days and not self._deadline:
            notes.append(Note(NoteKind.EXTENSION_WITHOUT_DEADLINE))
        if not self.why_awaited(person):
            notes += self._notes_on_class
        if not notes:
            return None
        notes.insert(0, Note(NoteKind.HANDED_IN_NOTHING))
        subject = subject_on_topic(student.id, Topic.ABSENCE)
        version = version_of(
            student.submitted_at, student.late_days, student.extension_days, self._loose_files
        )
        return doubt_on(
            Topic.ABSENCE, subject, version, notes, self._standing, can_accept=not is_elsewhere
        )

    def _had_an_upload(self, student: Enrolled) -> bool:
        if student.id in self._with_dropped_upload:
            return True
        # An earlier release left only the marks of a dropped upload behind. A key that is still
        # in the class says nothing, since a team's number may equal a student's.
        keys = {student.id, *student.lms_ids.values(), *student.other_ids} - self._matched_uploads
        return any(self._gradebook.copies.graders_choices(key) for key in keys)

    def on_grading(
        self, person: Person, origin: Origin, in_use: Sequence[GradedNotebook]
    ) -> Doubt | None:
        """Doubt that the marks are those of the student's latest work under the class's tests."""
        upload = person.upload
        notes = list(doubts_among(person.notes))
        history = self._gradebook.upload_log.history(upload)
        is_unfinished = upload in self._pending
        if is_unfinished:
            notes.append(Note(NoteKind.GRADING_UNFINISHED))
        elif history.is_in_doubt:
            notes.append(Note(NoteKind.MAY_BE_OLDER))
        tests_not_run = {
            copy.notebook: self._tests.get(copy.notebook)
            for copy in in_use
            # An empty digest goes with an ungraded answer, which is a doubt of its own.
            if copy.file and copy.tests_digest not in ("", self._tests.get(copy.notebook))
        }
        if tests_not_run and not is_unfinished:
            notes.append(Note(NoteKind.GRADED_WITH_OTHER_TESTS))
        if not notes:
            return None
        subject = subject_on_topic(upload, Topic.GRADING)
        work = self._gradebook.upload_log.work_version(upload, origin)
        version = version_of(work, sorted(history.latest), sorted(tests_not_run.items()))
        return doubt_on(
            Topic.GRADING, subject, version, notes, self._standing, can_accept=not is_unfinished
        )
