"""Match each upload to the people on a roster. No match is guessed between two candidates."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from autograder.lms import SYSTEMS_WITH_OWN_NUMBERS, brightspace, canvas, moodle
from autograder.records.people import Enrolled, Person
from autograder.records.uploads import Member, Origin
from autograder.roster.names import (
    group_key,
    may_name_a_group,
    name_forms,
    same_name,
    sounds_like_a_group,
)
from autograder.text import normalized
from course_utils.notes import Note, NoteKind, Notes


def _with_unknown_authors(person: Person, issue: NoteKind, remedy: NoteKind) -> Person:
    return replace(person, open_issue=Note(issue), remedy=Note(remedy), has_unknown_authors=True)


def _comparable(identifier: str) -> str:
    """Drop an id's case and its leading zeros, which a spreadsheet may have lost."""
    return identifier.casefold().lstrip("0")


def _in_group(row: Enrolled, name: str) -> bool:
    return group_key(row.group) == group_key(name)


def is_named(member: Member, row: Enrolled) -> bool:
    """Tell whether an upload bears this row's name. Moodle's blind marking: "Participant 31"."""
    is_blind = normalized(member.name + member.id) in map(normalized, (row.id, *row.other_ids))
    return is_blind or same_name(member.name, row.name)


class _Index:
    def __init__(self, roster: Sequence[Enrolled]) -> None:
        self._rows: dict[tuple[str, str], list[Enrolled]] = defaultdict(list)
        for row in roster:
            keys = {
                ("exact", row.id),
                ("id", _comparable(row.id)),
                ("group", normalized(row.group)),
            }
            keys |= {(canvas.NAME, row.canvas_id), (moodle.NAME, row.moodle_id)}
            keys |= {(brightspace.NAME, _comparable(row.org_defined_id))}
            keys |= {("other", _comparable(other)) for other in row.other_ids}
            keys |= {("name", form) for form in name_forms(row.name)}
            for key in (key for key in keys if key[1]):
                self._rows[key].append(row)
        self._has_ids_of = {kind for kind, _ in self._rows}

    def group(self, member: Member, system: str) -> list[Enrolled]:
        """Find the members of the group that the upload is named after, if there is no doubt."""
        name = member.name or member.id
        rows = self._rows.get(("group", normalized(name)), [])
        # Canvas adds the id of one member. It also writes "Group 1-1" just as "Group 11".
        if system == canvas.NAME and (named := self.by_id(member, system)):
            return [row for row in rows if any(_in_group(row, one.group) for one in named)]
        if all(_in_group(row, rows[0].group) for row in rows):
            return rows
        return [row for row in rows if _in_group(row, name)]

    def by_id(self, member: Member, system: str) -> list[Enrolled]:
        # If the roster has a column of this system's ids, only that is searched. Otherwise every
        # id column is, but never for Moodle's or Brightspace's own number: a match is chance.
        keys = [(system, member.id)]
        if system == brightspace.NAME:
            number = _comparable(member.student_number)
            keys = [(system, number), ("id", number), ("other", number)]
        elif system != moodle.NAME and system not in self._has_ids_of:
            keys = [("exact", member.id)]
            keys += [
                (k, _comparable(i)) for i in (member.id, member.email) for k in ("id", "other")
            ]
        rows = next((self._rows[key] for key in keys if key in self._rows), [])
        if any(is_named(member, row) for row in rows):
            return rows
        if system == moodle.NAME:
            return []  # For a team, the number is the group's, and may equal a participant's.
        # A mistyped id points to one student while the name or the email points to another.
        hints = (("name", normalized(member.name)), ("other", _comparable(member.email)))
        rivals = [row for hint in hints for row in self._rows.get(hint, []) if row not in rows]
        return rows and rows + rivals

    def by_name(self, member: Member, system: str) -> list[Enrolled]:
        has_an_id = system != brightspace.NAME or bool(member.student_number)
        # What looks like a student's number may be a group's name, as Team1 is.
        if (has_an_id and system in self._has_ids_of) or sounds_like_a_group(member.student_number):
            return []
        return self._rows.get(("name", normalized(member.name or member.id)), [])


def _from_upload(member: Member, system: str) -> Enrolled:
    return Enrolled(
        member.id,
        member.name,
        other_ids=tuple(filter(None, (member.email, member.student_number))),
        canvas_id=member.id if system == canvas.NAME and member.id.isdigit() else "",
        moodle_id=member.id if system == moodle.NAME else "",
    )


def people_of(uploads: Mapping[str, Origin], roster: Sequence[Enrolled]) -> list[Person]:
    """List everyone on the roster and everyone who handed in, each with their upload."""
    roster = [replace(row, submitted_at=row.submitted_at or row.worksheet_time) for row in roster]
    from_canvas = sum(uploads[row.id].system == canvas.NAME for row in roster if row.id in uploads)
    if 2 * from_canvas > len(uploads) and not any(row.canvas_id for row in roster):
        # The roster's ids are Canvas's own, so they serve those who have no upload too.
        roster = [replace(row, canvas_id=row.id) for row in roster]
    matcher, claims = _Matcher(uploads, roster), defaultdict(list)
    for key, origin in uploads.items():
        for member in origin.members:
            for person in matcher.authors(key, origin, member):
                claims[person.enrolled.id].append(person)
    nothing = (Note(NoteKind.HANDED_IN_NOTHING),)
    absent = [Person(row, notes=nothing) for row in roster if row.id not in claims]
    present = [person for found in claims.values() for person in _one_upload_each(found, uploads)]
    owing = [person.enrolled.name for person in absent if not person.enrolled.excused]
    if owing or not roster:
        present = [
            _flagged_if_group_work(person, uploads[person.upload], owing) for person in present
        ]
    return sorted(absent + present, key=lambda person: person.enrolled.id)


class _Matcher:
    def __init__(self, uploads: Mapping[str, Origin], roster: Sequence[Enrolled]) -> None:
        self._index, self._roster_ids = _Index(roster), {row.id for row in roster}
        members = [member for origin in uploads.values() for member in origin.members]
        self._namesakes = Counter(normalized(member.name or member.id) for member in members)
        self._lms = {origin.system for origin in uploads.values()} & SYSTEMS_WITH_OWN_NUMBERS

    def authors(self, key: str, origin: Origin, member: Member) -> list[Person]:
        system = self._system_of_id(origin, member)
        own, name = _from_upload(member, system), normalized(member.name or member.id)
        by_id, by_name = self._index.by_id(member, system), self._index.by_name(member, system)
        # A folder named "2" is student 2's, not group 2's.
        if (member.name or not by_id) and (group := self._index.group(member, system)):
            return [Person(row, key) for row in group]
        if system == canvas.NAME and canvas.is_test_student(name) and not by_id:
            own = self._apart_from_roster(own)
            return [Person(own, key, (Note(NoteKind.TEST_STUDENT),), is_left_out=True)]
        if len(by_id) == 1 or (not by_id and len(by_name) == 1 and self._namesakes[name] == 1):
            (row,) = by_id or by_name
            notes: Notes = () if by_id else (Note(NoteKind.MATCHED_BY_NAME, upload=key),)
            if not is_named(member, row):
                notes = (Note(NoteKind.MATCHED_DESPITE_NAME, upload=key, name=member.name),)
            row = replace(row, canvas_id=row.canvas_id or own.canvas_id)
            return [Person(replace(row, moodle_id=row.moodle_id or own.moodle_id), key, notes)]
        stranger = Person(self._apart_from_roster(own), key)
        if not self._roster_ids:
            return [stranger]
        if origin.is_anonymous:
            issue, remedy = NoteKind.ANONYMOUS, NoteKind.DOWNLOAD_WITH_NAMES
        elif sounds_like_a_group(member.name or member.id):
            issue, remedy = NoteKind.UNKNOWN_GROUP, NoteKind.NAME_THE_MEMBERS
        else:
            issue = NoteKind.MATCHES_SEVERAL if by_id or by_name else NoteKind.MATCHES_NO_ONE
            remedy = NoteKind.CORRECT_THE_ROSTER
        return [_with_unknown_authors(stranger, issue, remedy)]

    def _system_of_id(self, origin: Origin, member: Member) -> str:
        """Say whose id this is. A TA may add a folder to a download under the LMS's number."""
        is_added = origin.system == "folder" and member.id.isdigit() and len(self._lms) == 1
        if is_added and not self._index.by_id(member, origin.system):
            return min(self._lms)
        return origin.system

    def _apart_from_roster(self, own: Enrolled) -> Enrolled:
        if own.id in self._roster_ids:
            return replace(own, id=f"{own.id} (not on the roster)")
        return own


def _flagged_if_group_work(person: Person, origin: Origin, absent_names: Sequence[str]) -> Person:
    """Hold back a total if the upload may be a group's, and not this person's alone.

    An LMS sends a group's work once, so its other members seem to have handed in nothing.
    `absent_names` are those of such students. Without a roster, there are none.
    """
    name, who = origin.members[0].name, person.enrolled
    if person.open_issue or person.is_left_out or normalized(name) == normalized(who.group):
        return person
    if absent_names:
        is_doubtful = origin.system == canvas.NAME and may_name_a_group(
            name, who.name, absent_names
        )
    else:
        is_doubtful = origin.system in SYSTEMS_WITH_OWN_NUMBERS and sounds_like_a_group(name)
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
    return [first] + [
        replace(p, enrolled=Enrolled(f"{p.enrolled.id} ({p.upload})", p.enrolled.name))
        for p in others
    ]
