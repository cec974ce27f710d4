"""Say who is in the class: whose each upload is, and their track, as TAs have settled them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from autograder.gradebook.decisions import Standing
from autograder.gradebook.settlements import Doubt, Topic, doubt_on, subject_on_topic, version_of
from autograder.gradebook.store import Gradebook
from autograder.records.homework import Homework
from autograder.records.notes import Note, NoteKind
from autograder.records.people import Enrolled, Person
from autograder.records.uploads import Member, Origin
from autograder.roster.matching import people_of

# Nobody could be given the grade of such an upload as it stands.
_NEEDS_AN_OWNER = (NoteKind.ANONYMOUS, NoteKind.SEVERAL_UPLOADS)


def people_in(gradebook: Gradebook, default_track: str = "") -> list[Person]:
    return [person for person, _ in people_with_doubts(gradebook, default_track)]


def people_with_doubts(
    gradebook: Gradebook, default_track: str = "", roster: Sequence[Enrolled] = ()
) -> list[tuple[Person, list[Doubt]]]:
    """List everyone, with the doubts on who they are. A `roster` takes the stored one's place."""
    homework, standing = gradebook.homework(), gradebook.decisions.standing("")
    roster, roster_doubts, found = roster or gradebook.roster(), gradebook.rosters.doubts(), []
    needs_tracks = len(homework.tracks) > 1 and any(student.track for student in roster)
    for person, doubts in _with_owners(gradebook, roster, standing):
        student = person.enrolled
        # A damaged zip may hold any notebook, so it speaks for no other track.
        due = homework.tracks.get(student.track or default_track, [])
        started = gradebook.started_notebooks(person.upload, even_unread=False)
        unread = gradebook.started_notebooks(person.upload) if set(due) - started else set()
        done = started | unread.intersection(due)
        doubt = _track_doubt(homework, student, default_track, done, standing)
        if needs_tracks and not student.track and not person.open_issue:
            asked = _lack_of_track(homework, student, started, standing)
            # A TA who has chosen this student's track need not be asked again under --track.
            doubt = asked if asked.settlements or not default_track else doubt
        if doubt and doubt.choice in homework.tracks:
            person = replace(person, enrolled=replace(student, track=doubt.choice))
        doubts += roster_doubts.get(student.id, [])
        found.append((person, [*doubts, doubt] if doubt else doubts))
    return found


def _with_owners(
    gradebook: Gradebook, roster: Sequence[Enrolled], standing: Standing
) -> list[tuple[Person, list[Doubt]]]:
    """Match the uploads, and then once more with the owners that TAs have named."""
    uploads = gradebook.uploads()
    matched = people_of(uploads, roster)
    unsure = {person.upload: person for person in matched if person.open_issue}
    doubts = {
        key: _owner_doubt(gradebook, person, uploads[key], matched, roster, standing)
        for key, person in unsure.items()
    }
    owners = {key: d.choice for key, d in doubts.items() if not d.is_open and d.choice is not None}
    people = people_of(_as_owned(uploads, owners), roster) if owners else matched
    left_out = [
        Person(Enrolled(f"{key} (left out)"), key, (Note(NoteKind.LEFT_OUT),), is_left_out=True)
        for key, ids in owners.items()
        if not ids
    ]
    found = []
    for person in (*people, *left_out):
        doubt = doubts.get(person.upload)
        if person.open_issue:
            fresh = _owner_doubt(
                gradebook, person, uploads[person.upload], matched, roster, standing
            )
            doubt = replace(fresh, is_reopened=person.upload in owners)
            if not doubt.is_open:
                person = replace(person, open_issue=None, remedy=None, has_unknown_authors=False)
        elif doubt and doubt.is_open:
            doubt = None  # Settling another upload has left only this one for its student.
        found.append((person, [doubt] if doubt else []))
    return found


def _owner_doubt(
    gradebook: Gradebook,
    person: Person,
    origin: Origin,
    everyone: Sequence[Person],
    roster: Sequence[Enrolled],
    standing: Standing,
) -> Doubt:
    assert person.open_issue
    notes = [person.open_issue, *filter(None, [person.remedy])]
    enrolled = {student.id for student in roster}
    free = (other for other in everyone if other.upload in ("", person.upload))
    candidates = [other.enrolled.id for other in free if other.enrolled.id in enrolled]
    return doubt_on(
        Topic.OWNER,
        subject_on_topic(person.upload, Topic.OWNER),
        gradebook.work_version(person.upload, origin),
        tuple(notes),
        standing,
        choices=candidates,
        can_accept=person.open_issue.kind not in _NEEDS_AN_OWNER,
    )


def _as_owned(
    uploads: Mapping[str, Origin], owners: Mapping[str, Collection[str]]
) -> dict[str, Origin]:
    """Rename uploads as if each owner had a folder under their id. One with no owner goes."""
    owned = dict(uploads)
    for key, ids in owners.items():
        owned[key] = replace(uploads[key], system="folder", members=tuple(map(Member, ids)))
    return {key: origin for key, origin in owned.items() if origin.members}


def _track_doubt(
    homework: Homework, student: Enrolled, default_track: str, started: set[str], standing: Standing
) -> Doubt | None:
    """Doubt a track if the work points to another. One may do more than the roster's track asks."""
    track, excused = student.track or default_track, set(student.excused_notebooks)
    due = {name: set(notebooks) - excused for name, notebooks in homework.tracks.items()}
    done = (started & homework.counted) - excused
    if track not in due or not done or done == due[track] or (student.track and done > due[track]):
        return None
    outside = done - due[track]
    others = [name for name in due if due[name] == done or due[name] & outside]
    if not others:
        return None
    others.sort(key=lambda name: len(due[name] ^ done))
    note = Note(
        NoteKind.WORK_OF_ANOTHER_TRACK, track=track, other=others[0], notebooks=sorted(done)
    )
    subject, version = subject_on_topic(student.id, Topic.TRACK), version_of(track, sorted(done))
    return doubt_on(Topic.TRACK, subject, version, (note,), standing, choices=others)


def _lack_of_track(
    homework: Homework, student: Enrolled, started: set[str], standing: Standing
) -> Doubt:
    """Ask for a track that the roster gives to others only. The best fit comes first."""
    done = started & homework.counted
    tracks = sorted(homework.tracks, key=lambda name: len(done ^ set(homework.tracks[name])))
    subject, notes = subject_on_topic(student.id, Topic.TRACK), (Note(NoteKind.NO_TRACK),)
    version = version_of(sorted(done))
    return doubt_on(
        Topic.TRACK, subject, version, notes, standing, choices=tracks, can_accept=False
    )
