"""Doubt a student's track where it is lacking, or where their work points to another."""

from collections.abc import Sequence

from autograder.gradebook.marks.doubts.doubt import Doubt, Topic, doubt_on
from autograder.gradebook.store.decisions import Standing, values_of
from autograder.gradebook.store.gradebook import Gradebook
from autograder.gradebook.store.settlements import subject_on_topic, version_of
from autograder.records.people import Enrolled, Person
from course_utils.notes import Note, NoteKind


class TrackDoubts:
    def __init__(
        self,
        gradebook: Gradebook,
        roster: Sequence[Enrolled],
        default_track: str,
        standing: Standing,
    ) -> None:
        self._copies = gradebook.copies
        self._default_track = default_track
        self._standing = standing
        homework = gradebook.homework()
        with_points = {question.notebook for question in homework.questions if question.possible}
        # Each track's notebooks, of those that can move a total.
        self._notebooks = {name: with_points & set(due) for name, due in homework.tracks.items()}
        self._counted = with_points & homework.counted
        self._roster_has_tracks = any(student.track for student in roster)

    def doubt_on(self, person: Person) -> Doubt | None:
        if len(self._notebooks) < 2 or not person.upload:
            return None
        student = person.enrolled
        answered = self._copies.started_notebooks(person.upload, even_unread=False) & self._counted
        if self._roster_has_tracks and not student.track and not person.open_issue:
            lacking = self._lack_of_track(student, answered)
            # A TA who has chosen this student's track need not be asked again under --track.
            if lacking.settlements or not self._default_track:
                return lacking
        return self._contradiction(person, answered) or self._lapsed_choice(student, answered)

    def _lack_of_track(self, student: Enrolled, answered: set[str]) -> Doubt:
        """Ask for a track that the roster gives only to others. The best fit comes first."""
        tracks = sorted(self._notebooks, key=lambda name: len(answered ^ self._notebooks[name]))
        subject = subject_on_topic(student.id, Topic.TRACK)
        version = version_of(sorted(answered))
        notes = [Note(NoteKind.NO_TRACK)]
        return doubt_on(
            Topic.TRACK, subject, version, notes, self._standing, tracks, can_accept=False
        )

    def _contradiction(self, person: Person, answered: set[str]) -> Doubt | None:
        """Doubt a track if the student's work fits another."""
        student = person.enrolled
        track = student.track or self._default_track
        if track not in self._notebooks:
            return None
        excused = set(student.excused_notebooks)
        due = {name: notebooks - excused for name, notebooks in self._notebooks.items()}
        done = (answered - excused) | self._perhaps_done(person.upload, due[track] - answered)
        # A student may do more than their track asks, if it is the roster that gives it.
        if not done or done == due[track] or (student.track and done > due[track]):
            return None
        outside = done - due[track]
        others = [name for name in due if due[name] == done or due[name] & outside]
        if not others:
            return None
        others.sort(key=lambda name: len(due[name] ^ done))
        note = Note(
            NoteKind.WORK_OF_ANOTHER_TRACK, track=track, other=others[0], notebooks=sorted(done)
        )
        subject = subject_on_topic(student.id, Topic.TRACK)
        version = version_of(track, sorted(done))
        return doubt_on(Topic.TRACK, subject, version, [note], self._standing, choices=others)

    def _perhaps_done(self, upload: str, notebooks: set[str]) -> set[str]:
        """Pick those that could not be read, or that no run has looked for yet."""
        if not notebooks:
            return set()
        not_looked_for = notebooks - self._copies.graders_choices(upload).keys()
        return not_looked_for | (notebooks & self._copies.started_notebooks(upload))

    def _lapsed_choice(self, student: Enrolled, answered: set[str]) -> Doubt | None:
        """Ask again where a TA once chose another track, so that it is not undone in silence."""
        track = student.track or self._default_track
        subject = subject_on_topic(student.id, Topic.TRACK)
        chosen = {settlement.choice for settlement in values_of(self._standing.on(subject))}
        others = [name for name in self._notebooks if name in chosen and name != track]
        if not (track and others):
            return None
        note = Note(NoteKind.TRACK_CHOSEN_BEFORE, track=track, other=others[0])
        version = version_of(track, sorted(answered))
        return doubt_on(Topic.TRACK, subject, version, [note], self._standing, choices=others)
