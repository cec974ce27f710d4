"""Match each upload to the people on a roster. No match is guessed between two candidates."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from autograder import lms
from autograder.lms.system import System
from autograder.records.names import (
    group_key,
    is_named,
    may_name_a_group,
    name_forms,
    sounds_like_a_group,
)
from autograder.records.people import Enrolled, Person, RosterIndex
from autograder.records.uploads import NO_LMS, Member, Origin
from autograder.text import normalized
from course_utils.notes import Note, NoteKind, Notes


def people_of(uploads: Mapping[str, Origin], roster: Sequence[Enrolled]) -> list[Person]:
    """List everyone on the roster and everyone who handed in, each with their upload."""
    students = [replace(row, submitted_at=row.submitted_at or row.worksheet_time) for row in roster]
    for system in lms.SYSTEMS:
        students = system.with_implied_ids(students, uploads)
    matcher = _Matcher(uploads, students)
    # By a person's id, what each of their uploads makes of them.
    claims = defaultdict(list)
    for key, origin in uploads.items():
        for member in origin.members:
            for person in matcher.authors(key, origin, member):
                claims[person.enrolled.id].append(person)
    nothing = (Note(NoteKind.HANDED_IN_NOTHING),)
    absent = [Person(student, notes=nothing) for student in students if student.id not in claims]
    present = [person for rivals in claims.values() for person in _one_upload_each(rivals, uploads)]
    owing = [person.enrolled.name for person in absent if not person.enrolled.excused]
    if owing or not roster:
        present = [
            _flagged_if_group_work(person, uploads[person.upload], owing) for person in present
        ]
    return sorted(absent + present, key=lambda person: person.enrolled.id)


class _Matcher:
    def __init__(self, uploads: Mapping[str, Origin], roster: Sequence[Enrolled]) -> None:
        self._index = RosterIndex(roster)
        self._roster_ids = {student.id for student in roster}
        self._with_name: dict[str, list[Enrolled]] = defaultdict(list)
        self._in_group: dict[str, list[Enrolled]] = defaultdict(list)
        for student in roster:
            for form in name_forms(student.name):
                self._with_name[form].append(student)
            if normalized(student.group):
                self._in_group[normalized(student.group)].append(student)
        members = [member for origin in uploads.values() for member in origin.members]
        self._namesakes = Counter(normalized(member.name_or_id) for member in members)
        systems = map(lms.system_of, uploads.values())
        self._numbering_systems = list({s for s in systems if s.has_internal_numbers})

    def authors(self, key: str, origin: Origin, member: Member) -> list[Person]:
        """Find who is meant by one name on an upload: a student, a group or a stranger."""
        system = self._system_of_id(origin, member)
        by_id = self._by_id(member, system)
        # A folder named "2" is student 2's, not group 2's.
        group = self._group(member, system, by_id) if member.name or not by_id else []
        if group:
            return [Person(student, key) for student in group]
        if system.is_test_student(member.name_or_id) and not by_id:
            notes = (Note(NoteKind.TEST_STUDENT),)
            return [Person(self._stranger(member, system), key, notes, is_left_out=True)]
        candidates = by_id or self._by_name(member, system)
        has_namesake = self._namesakes[normalized(member.name_or_id)] > 1
        if len(candidates) == 1 and (by_id or not has_namesake):
            return [_matched(candidates[0], key, member, system, is_by_id=bool(by_id))]
        stranger = Person(self._stranger(member, system), key)
        if not self._roster_ids:
            return [stranger]
        if origin.is_anonymous:
            issue, remedy = NoteKind.ANONYMOUS, NoteKind.DOWNLOAD_WITH_NAMES
        elif sounds_like_a_group(member.name_or_id):
            issue, remedy = NoteKind.UNKNOWN_GROUP, NoteKind.NAME_THE_MEMBERS
        else:
            issue = NoteKind.MATCHES_SEVERAL if candidates else NoteKind.MATCHES_NO_ONE
            remedy = NoteKind.CORRECT_THE_ROSTER
        return [_with_unknown_authors(stranger, issue, remedy)]

    def _system_of_id(self, origin: Origin, member: Member) -> System:
        """Say whose id this is. A TA may add a folder to a download under the LMS's number."""
        system = lms.system_of(origin)
        is_numbered_folder = origin.system == NO_LMS and member.id.isdigit()
        has_one_lms = len(self._numbering_systems) == 1
        if is_numbered_folder and has_one_lms and not self._by_id(member, system):
            return self._numbering_systems[0]
        return system

    def _by_id(self, member: Member, system: System) -> list[Enrolled]:
        students = system.match_by_id(member, self._index)
        if not students or any(is_named(member, student) for student in students):
            return students
        # A mistyped id points to one student while the name or the email points to another.
        with_email = self._index.in_column("other", member.email)
        rivals = self._with_name[normalized(member.name)] + with_email
        return students + [rival for rival in rivals if rival not in students]

    def _by_name(self, member: Member, system: System) -> list[Enrolled]:
        id_should_have_matched = system.id_to_match(member) and self._index.has_ids_of(system.name)
        # What looks like a student's number may be a group's name, as Team1 is.
        if id_should_have_matched or sounds_like_a_group(member.student_number):
            return []
        return self._with_name[normalized(member.name_or_id)]

    def _group(self, member: Member, system: System, by_id: Sequence[Enrolled]) -> list[Enrolled]:
        """Find the members of the group that the upload is named after, if there is no doubt."""
        students = self._in_group[normalized(member.name_or_id)]
        # "Group 1-1" and "Group 11" are spelt alike here, so these may be of several groups.
        groups = {group_key(student.group) for student in students}
        if system.gives_groups_a_members_id and by_id:
            groups = {group_key(student.group) for student in by_id}
        elif len(groups) > 1:
            groups = {group_key(member.name_or_id)}
        return [student for student in students if group_key(student.group) in groups]

    def _stranger(self, member: Member, system: System) -> Enrolled:
        """Make a row for someone whom the roster lacks, under an id that it does not use."""
        is_taken = member.id in self._roster_ids
        identifier = f"{member.id} (not on the roster)" if is_taken else member.id
        other_ids = tuple(filter(None, (member.email, member.student_number)))
        stranger = Enrolled(identifier, member.name, other_ids)
        return stranger.with_lms_id(system.name, system.id_on_upload(member))


def _matched(student: Enrolled, key: str, member: Member, system: System, is_by_id: bool) -> Person:
    notes: Notes = ()
    if not is_named(member, student):
        notes = (Note(NoteKind.MATCHED_DESPITE_NAME, upload=key, name=member.name),)
    elif not is_by_id:
        notes = (Note(NoteKind.MATCHED_BY_NAME, upload=key),)
    lms_id = student.lms_id(system.name) or system.id_on_upload(member)
    return Person(student.with_lms_id(system.name, lms_id), key, notes)


def _with_unknown_authors(person: Person, issue: NoteKind, remedy: NoteKind) -> Person:
    return replace(person, open_issue=Note(issue), remedy=Note(remedy), has_unknown_authors=True)


def _flagged_if_group_work(person: Person, origin: Origin, absent_names: Sequence[str]) -> Person:
    """Hold back a total if the upload may be a group's, and not this person's alone.

    An LMS sends a group's work once, so its other members seem to have handed in nothing.
    `absent_names` are those of such students. Without a roster, there are none.
    """
    name, student = origin.members[0].name, person.enrolled
    if person.open_issue or person.is_left_out or normalized(name) == normalized(student.group):
        return person
    system = lms.system_of(origin)
    if absent_names:
        is_doubtful = system.gives_groups_a_members_id and may_name_a_group(
            name, student.name, absent_names
        )
    else:
        is_doubtful = system.has_internal_numbers and sounds_like_a_group(name)
    if is_doubtful:
        return _with_unknown_authors(person, NoteKind.UNKNOWN_GROUP, NoteKind.NAME_THE_MEMBERS)
    return person


def _one_upload_each(claims: list[Person], uploads: Mapping[str, Origin]) -> list[Person]:
    """Keep the latest of one person's uploads, as when a group changes, or else ask a TA."""
    if len(claims) == 1:
        return claims
    keys = [person.upload for person in claims]
    if all(uploads[key].time for key in keys):
        latest = max(claims, key=lambda person: uploads[person.upload].time)
        note = Note(NoteKind.LATEST_UPLOAD_COUNTS, uploads=keys)
        return [replace(latest, notes=(*latest.notes, note))]
    issue, remedy = Note(NoteKind.SEVERAL_UPLOADS, uploads=keys), Note(NoteKind.KEEP_ONE_UPLOAD)
    first, *others = (replace(person, open_issue=issue, remedy=remedy) for person in claims)
    # Each upload is listed until a TA chooses, so the others need ids of their own.
    student = first.enrolled
    return [first] + [
        replace(other, enrolled=Enrolled(f"{student.id} ({other.upload})", other.enrolled.name))
        for other in others
    ]
