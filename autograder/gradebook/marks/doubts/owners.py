"""Match uploads to students, with the owners that TAs have named where that was in doubt."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from autograder.gradebook.marks.doubts.doubt import Doubt, Topic, doubt_on
from autograder.gradebook.store.decisions import Standing
from autograder.gradebook.store.gradebook import Gradebook
from autograder.gradebook.store.settlements import subject_on_topic
from autograder.records.people import Enrolled, Person
from autograder.records.uploads import NO_LMS, Member, Origin
from autograder.roster.matching import people_of
from course_utils.notes import Note, NoteKind

# Nobody could be given the grade of such an upload as it stands.
_NEEDS_AN_OWNER = (NoteKind.ANONYMOUS, NoteKind.SEVERAL_UPLOADS)


def with_owners(
    gradebook: Gradebook, roster: Sequence[Enrolled], standing: Standing
) -> list[tuple[Person, Doubt | None]]:
    """List everyone, each with any doubt on whose their upload is."""
    uploads = gradebook.uploads()
    matched = people_of(uploads, roster)
    roster_ids = {student.id for student in roster}
    on_roster = [person for person in matched if person.enrolled.id in roster_ids]

    def owner_doubt(person: Person) -> Doubt:
        assert person.open_issue
        key = person.upload
        return doubt_on(
            Topic.OWNER,
            subject_on_topic(key, Topic.OWNER),
            gradebook.upload_log.work_version(key, uploads[key]),
            [note for note in (person.open_issue, person.remedy) if note],
            standing,
            choices=[other.enrolled.id for other in on_roster if other.upload in ("", key)],
            can_accept=person.open_issue.kind not in _NEEDS_AN_OWNER,
        )

    doubts = {person.upload: owner_doubt(person) for person in matched if person.open_issue}
    owners = {
        key: doubt.choice
        for key, doubt in doubts.items()
        if isinstance(doubt.choice, tuple) and not doubt.is_open
    }
    # Match once more, now with the owners that TAs have named.
    people = people_of(_as_owned(uploads, owners), roster) if owners else matched
    left_out = [
        Person(Enrolled(f"{key} (left out)"), key, (Note(NoteKind.LEFT_OUT),), is_left_out=True)
        for key, ids in owners.items()
        if not ids
    ]
    everyone = []
    for person in (*people, *left_out):
        doubt = doubts.get(person.upload)
        authors = owners.get(person.upload)
        if authors:
            person = _as_author(person, uploads[person.upload], is_in_group=len(authors) > 1)
        if person.open_issue:
            doubt = replace(owner_doubt(person), is_reopened=person.upload in owners)
            if not doubt.is_open:
                person = replace(person, open_issue=None, remedy=None, has_unknown_authors=False)
        elif doubt and doubt.is_open:
            doubt = None  # Settling another upload has left only this one for its student.
        everyone.append((person, doubt))
    return everyone


def _as_author(person: Person, origin: Origin, is_in_group: bool) -> Person:
    """Keep what the LMS knows the upload by, since its grade and feedback go back there."""
    student, name = person.enrolled, origin.members[0].name
    if is_in_group:
        student = replace(student, group=student.group or name or person.upload)
    else:
        student = replace(student, name_on_upload=name)
    return replace(person, enrolled=student)


def _as_owned(
    uploads: Mapping[str, Origin], owners: Mapping[str, Collection[str]]
) -> dict[str, Origin]:
    """Rename uploads as if each owner had a folder under their id. One with no owner goes."""
    owned = dict(uploads)
    for key, ids in owners.items():
        owned[key] = replace(uploads[key], system=NO_LMS, members=tuple(map(Member, ids)))
    return {key: origin for key, origin in owned.items() if origin.members}
