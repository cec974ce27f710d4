"""Doubts on an upload as a whole, and on a student who seems to have none."""

from collections.abc import Iterator, Sequence

from autograder.gradebook.store.decisions import Standing
from autograder.gradebook.store.gradebook import Gradebook
from autograder.gradebook.store.history import stamp_of
from autograder.gradebook.store.renaming import still_awaited
from autograder.gradebook.store.settlements import (
    Doubt,
    Topic,
    doubt_on,
    subject_on_topic,
    version_of,
)
from autograder.records.people import Enrolled, Person
from autograder.records.uploads import GradedNotebook, Origin
from autograder.roster.matching import people_of
from course_utils.notes import Note, NoteKind, doubts_among

# With more than this share of the class absent, and this many, the download may be partial.
_USUAL_SHARE_ABSENT, _FEW = 0.25, 2


class UploadDoubts:
    def __init__(self, gradebook: Gradebook, people: Sequence[Person], standing: Standing) -> None:
        self._gradebook, self._standing = gradebook, standing
        self._deadline = gradebook.homework().deadline
        self._pending, self._tests = gradebook.pending(), gradebook.tests_digests()
        self._uploads = {person.upload for person in people}
        self._unclaimed = [person.upload for person in people if person.has_unknown_authors]
        awaited = still_awaited(gradebook)
        origins = gradebook.uploads()
        unnamed = {key: origins[key] for key in self._unclaimed} | awaited
        self._anonymous = {key: origin for key, origin in unnamed.items() if origin.is_anonymous}
        elsewhere = people_of(awaited, gradebook.roster()) if awaited else []
        self._elsewhere = {person.enrolled.id for person in elsewhere if person.upload}
        retired = {key: origin for key, origin in gradebook.retired().items() if key not in origins}
        authors = people_of(retired, gradebook.roster()) if retired else []
        self._dropped = {person.enrolled.id for person in authors if person.upload}
        self._of_the_class = list(self._notes_on_class(people))

    def _notes_on_class(self, people: Sequence[Person]) -> Iterator[Note]:
        if files := self._gradebook.loose_files():
            yield Note(NoteKind.LOOSE_FILES, files=files)
        owing = [person for person in people if not person.enrolled.excused]
        absent = sum(not p.upload and not self.has_time(p.enrolled) for p in owing)
        if absent > max(_FEW, _USUAL_SHARE_ABSENT * len(owing)) and not self._unclaimed:
            yield Note(NoteKind.MANY_ABSENT, count=absent, size=len(owing))

    def has_time(self, student: Enrolled) -> bool:
        return bool(self._deadline and not self._deadline.has_passed(student.extension_days))

    def why_awaited(self, person: Person, origin: Origin | None = None) -> Note | None:
        """Say why a person's work may not be here yet, where no doubt of their own is the cause."""
        stamp = stamp_of(origin) if origin else ""
        newer = [key for key, other in self._anonymous.items() if stamp_of(other) > stamp]
        unclaimed = newer if origin else self._unclaimed + newer
        if unclaimed and not person.open_issue:
            return Note(NoteKind.MAY_BE_AN_AUTHOR, upload=unclaimed[0])
        has_time = not origin and self.has_time(person.enrolled)
        return Note(NoteKind.MAY_STILL_HAND_IN) if has_time else None

    def on_absence(self, person: Person) -> Iterator[Doubt]:
        """Doubt that a person handed in nothing, if anything hints that they did."""
        student, notes = person.enrolled, []
        if is_elsewhere := student.id in self._elsewhere:
            notes.append(Note(NoteKind.IN_ANOTHER_COPY))
        if self._had_an_upload(student):
            notes.append(Note(NoteKind.UPLOAD_DROPPED))
        if student.submitted_at or student.late_days:
            notes.append(Note(NoteKind.HANDED_IN_SAYS_ROSTER))
        if student.extension_days and not self._deadline:
            notes.append(Note(NoteKind.EXTENSION_WITHOUT_DEADLINE))
        if not self.why_awaited(person):
            notes += self._of_the_class
        if notes:
            subject = subject_on_topic(student.id, Topic.ABSENCE)
            version = version_of(
                student.submitted_at,
                student.late_days,
                student.extension_days,
                self._gradebook.loose_files(),
            )
            every = (Note(NoteKind.HANDED_IN_NOTHING), *notes)
            yield doubt_on(
                Topic.ABSENCE, subject, version, every, self._standing, can_accept=not is_elsewhere
            )

    def _had_an_upload(self, student: Enrolled) -> bool:
        if student.id in self._dropped:
            return True
        # An earlier release left only the marks of a dropped upload behind.
        keys = (student.id, student.canvas_id, student.moodle_id, *student.other_ids)
        # On Moodle, a team's number may equal a participant's.
        return any(self._gradebook.graded(key) for key in keys if key not in self._uploads)

    def on_grading(
        self, person: Person, origin: Origin, in_use: Sequence[GradedNotebook]
    ) -> Iterator[Doubt]:
        """Doubt that the marks are those of the student's latest work under the class's tests."""
        upload, notes = person.upload, list(doubts_among(person.notes))
        history = self._gradebook.history(upload)
        if is_unfinished := upload in self._pending:
            notes.append(Note(NoteKind.GRADING_UNFINISHED))
        elif history.is_in_doubt:
            notes.append(Note(NoteKind.MAY_BE_OLDER))
        # An empty digest goes with an ungraded answer, which is a doubt of its own.
        digests = {c.notebook: c.tests_digest for c in in_use if c.file and c.tests_digest}
        stale = {n: self._tests.get(n) for n in sorted(digests) if digests[n] != self._tests.get(n)}
        if stale and not is_unfinished:
            notes.append(Note(NoteKind.GRADED_WITH_OTHER_TESTS))
        if notes:
            subject = subject_on_topic(upload, Topic.GRADING)
            work = self._gradebook.work_version(upload, origin)
            version = version_of(work, sorted(history.latest), stale)
            yield doubt_on(
                Topic.GRADING,
                subject,
                version,
                tuple(notes),
                self._standing,
                can_accept=not is_unfinished,
            )
