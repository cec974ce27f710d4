"""Say who is in the class: whose each upload is, and their track, as TAs have settled them."""

from collections import defaultdict
from dataclasses import replace

from autograder.gradebook.marks.doubts.doubt import Doubt, Topic, doubt_on
from autograder.gradebook.marks.doubts.owners import with_owners
from autograder.gradebook.marks.doubts.tracks import TrackDoubts
from autograder.gradebook.store.decision_kinds import SETTLEMENT
from autograder.gradebook.store.decisions import Standing
from autograder.gradebook.store.gradebook import Gradebook
from autograder.records.deadline import Deadline
from autograder.records.homework import Homework
from autograder.records.people import Enrolled, Person
from course_utils.notes import Note, NoteKind


def people_in(gradebook: Gradebook, default_track: str = "") -> list[Person]:
    return [person for person, _ in people_with_doubts(gradebook, default_track)]


def people_with_doubts(
    gradebook: Gradebook, default_track: str
) -> list[tuple[Person, list[Doubt]]]:
    """List everyone, with the doubts on their upload's owner, their settings and their track."""
    homework = gradebook.homework()
    standing = gradebook.decisions.standing(SETTLEMENT, notebook="")
    roster = gradebook.rosters.completed(gradebook.uploads())
    roster_doubts = _roster_doubts(gradebook, standing)
    track_doubts = TrackDoubts(gradebook, roster, default_track, standing)
    everyone = []
    for person, owner_doubt in with_owners(gradebook, roster, standing):
        student = _with_worksheets_extension(person.enrolled, homework.deadline)
        track_doubt = track_doubts.doubt_on(person)
        if track_doubt and track_doubt.choice in homework.tracks:
            student = replace(student, track=str(track_doubt.choice))
        doubts = [owner_doubt, *roster_doubts[student.id], track_doubt]
        everyone.append((replace(person, enrolled=student), [doubt for doubt in doubts if doubt]))
    return everyone


def tracks_of(homework: Homework, person: Person, default_track: str) -> dict[str, list[str]]:
    """Give the notebooks that count for a person, by track: every track if theirs is not known."""
    student = person.enrolled
    track = student.track or default_track
    tracks = [track] if track in homework.tracks else homework.tracks
    return {
        track: [name for name in homework.tracks[track] if name not in student.excused_notebooks]
        for track in tracks
    }


def _roster_doubts(gradebook: Gradebook, standing: Standing) -> defaultdict[str, list[Doubt]]:
    """Give the doubts on settings that rosters disagree on, by the student's id."""
    doubts = defaultdict(list)
    for rivals in gradebook.rosters.disagreements():
        notes = [Note(NoteKind.ROSTERS_DISAGREE, setting=rivals.name.replace("_", " "))]
        doubt = doubt_on(
            Topic.ROSTER,
            rivals.subject,
            rivals.version,
            notes,
            standing,
            choices=rivals.values,
            can_accept=False,
        )
        doubts[rivals.student_id].append(doubt)
    return doubts


def _with_worksheets_extension(student: Enrolled, deadline: Deadline | None) -> Enrolled:
    if not student.worksheet_deadline:
        return student
    # With no deadline to count from, all that matters is that there is an extension.
    days = deadline.days_until(student.worksheet_deadline) if deadline else 1
    return replace(student, extension_days=max(days, student.extension_days))
