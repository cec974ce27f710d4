"""Say who is in the class: whose each upload is, and their track, as TAs have settled them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from autograder.gradebook.marks.tracks import Tracks
from autograder.gradebook.store.decisions import Standing
from autograder.gradebook.store.gradebook import Gradebook
from autograder.gradebook.store.settlements import Doubt, Topic, doubt_on, subject_on_topic
from autograder.records.deadline import Deadline
from autograder.records.people import Enrolled, Person
from autograder.records.uploads import Member, Origin
from autograder.roster.matching import people_of
from course_utils.notes import Note, NoteKind

# Nobody could be given the grade of such an upload as it stands.
_NEEDS_AN_OWNER = (NoteKind.ANONYMOUS, NoteKind.SEVERAL_UPLOADS)


def people_in(gradebook: Gradebook, default_track: str = "") -> list[Person]:
    return [person for person, _ in people_with_doubts(gradebook, default_track)]


def people_with_doubts(
    gradebook: Gradebook, default_track: str
) -> list[tuple[Person, list[Doubt]]]:
    """List everyone, with the doubts on who they are."""
    homework, standing = gradebook.homework(), gradebook.decisions.standing("")
    roster = gradebook.rosters.completed(gradebook.uploads())
    roster_doubts, found = gradebook.rosters.doubts(), []
    tracks = Tracks(gradebook, roster, default_track, standing)
    for person, doubts in _with_owners(gradebook, roster, standing):
        student = _with_worksheets_extension(person.enrolled, homework.deadline)
        doubts += roster_doubts.get(student.id, [])
        if doubt := tracks.doubt_on(person):
            doubts.append(doubt)
            if doubt.choice in homework.tracks:
                student = replace(student, track=doubt.choice)
        found.append((replace(person, enrolled=student), doubts))
    return found


def _with_worksheets_extension(student: Enrolled, deadline: Deadline | None) -> Enrolled:
    if not student.worksheet_deadline:
        return student
    # With no deadline to count from, all that matters is that there is an extension.
    days = deadline.days_until(student.worksheet_deadline) if deadline else 1
    return replace(student, extension_days=max(days, student.extension_days))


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
        if ids := owners.get(person.upload):
            person = _as_author(person, uploads[person.upload], is_in_group=len(ids) > 1)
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


def _as_author(person: Person, origin: Origin, is_in_group: bool) -> Person:
    """Keep what the LMS knows the upload by, since its grade and feedback go back there."""
    student, name = person.enrolled, origin.members[0].name
    if is_in_group:
        return replace(
            person, enrolled=replace(student, group=student.group or name or person.upload)
        )
    return replace(person, enrolled=replace(student, name_on_upload=name))


def _as_owned(
    uploads: Mapping[str, Origin], owners: Mapping[str, Collection[str]]
) -> dict[str, Origin]:
    """Rename uploads as if each owner had a folder under their id. One with no owner goes."""
    owned = dict(uploads)
    for key, ids in owners.items():
        owned[key] = replace(uploads[key], system="folder", members=tuple(map(Member, ids)))
    return {key: origin for key, origin in owned.items() if origin.members}
