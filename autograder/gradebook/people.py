"""Who each upload belongs to. No match is guessed between two candidates."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from autograder.intake.roster import Enrolled, squeezed
from autograder.intake.submission import Member, Origin


@dataclass(frozen=True)
class Person:
    """`upload` is a key of the gradebook, or empty if they handed in nothing."""

    enrolled: Enrolled
    upload: str = ""
    notes: list[str] = field(default_factory=list)
    # Set where the person's total cannot be trusted until a TA mends the roster.
    open_issue: str = ""


def _comparable(identifier: str) -> str:
    """A spreadsheet may have dropped leading zeros."""
    return identifier.casefold().lstrip("0")


def name_forms(name: str) -> set[str]:
    """Canvas runs the family name and the given names together."""
    words = [squeezed(word) for word in name.replace(",", " ").split()]
    return {"".join(words[cut:] + words[:cut]) for cut in range(len(words))} - {""}


def same_name(uploaded: str, listed: str) -> bool:
    """Moodle may put a group's name before a student's."""
    return not (uploaded and listed) or squeezed(uploaded).endswith(tuple(name_forms(listed)))


class _Index:
    def __init__(self, roster: Sequence[Enrolled]) -> None:
        self._rows: dict[tuple[str, str], list[Enrolled]] = defaultdict(list)
        for row in roster:
            keys = {("exact", row.id), ("id", _comparable(row.id)), ("group", squeezed(row.group))}
            keys |= {("Canvas", row.canvas_id), ("Moodle", row.moodle_id)}
            keys |= {("other", _comparable(other)) for other in row.other_ids}
            keys |= {("name", form) for form in name_forms(row.name)}
            for key in (key for key in keys if key[1]):
                self._rows[key].append(row)
        self._has_ids_of = {kind for kind, _ in self._rows}

    def group(self, member: Member) -> list[Enrolled]:
        return self._rows.get(("group", squeezed(member.name or member.id)), [])

    def by_id(self, member: Member, system: str) -> list[Enrolled]:
        # An LMS's own numbers mean nothing in another column. Moodle's are small enough to collide.
        keys = [(system, member.id)]
        if system != "Moodle" and system not in self._has_ids_of:
            keys = [("exact", member.id)]
            keys += [
                (k, _comparable(i)) for i in (member.id, member.email) for k in ("id", "other")
            ]
        rows = next((self._rows[key] for key in keys if key in self._rows), [])
        if any(same_name(member.name, row.name) for row in rows):
            return rows
        if system == "Moodle":
            return []  # For a team, the number is the group's, and may equal a participant's.
        # A mistyped id points to one student while the name or the email points to another.
        hints = (("name", squeezed(member.name)), ("other", _comparable(member.email)))
        rivals = [row for hint in hints for row in self._rows.get(hint, []) if row not in rows]
        return rows and rows + rivals

    def by_name(self, member: Member, system: str) -> list[Enrolled]:
        if system in self._has_ids_of:
            return []
        return self._rows.get(("name", squeezed(member.name or member.id)), [])


def _from_upload(member: Member, origin: Origin) -> Enrolled:
    return Enrolled(
        member.id,
        member.name,
        canvas_id=member.id if origin.system == "Canvas" and member.id.isdigit() else "",
        moodle_id=member.id if origin.system == "Moodle" else "",
    )


def people_of(uploads: Mapping[str, Origin], roster: Sequence[Enrolled]) -> list[Person]:
    """Everyone on the roster, and everyone who handed in."""
    canvas = sum(uploads[row.id].system == "Canvas" for row in roster if row.id in uploads)
    if 2 * canvas > len(uploads) and not any(row.canvas_id for row in roster):
        # The roster's ids are Canvas's own, so they serve those who have no upload too.
        roster = [replace(row, canvas_id=row.id) for row in roster]
    index, claims = _Index(roster), defaultdict(list)
    members = [
        (key, origin, member) for key, origin in uploads.items() for member in origin.members
    ]
    namesakes = Counter(squeezed(member.name or member.id) for _, _, member in members)
    taken = {row.id for row in roster}
    for key, origin, member in members:
        own, name = _from_upload(member, origin), squeezed(member.name or member.id)
        by_id, by_name = index.by_id(member, origin.system), index.by_name(member, origin.system)
        # A folder named "2" is student 2's, not group 2's.
        if (member.name or not by_id) and (group := index.group(member)):
            for row in group:
                claims[row.id].append(Person(row, key))
        elif len(by_id) == 1 or (not by_id and len(by_name) == 1 and namesakes[name] == 1):
            (row,) = by_id or by_name
            notes = [] if by_id else [f"Matched to the upload {key} by name alone."]
            if not same_name(member.name, row.name):
                notes = [f"The upload {key} has this id, but the name {member.name!r}."]
            ids = {
                "canvas_id": row.canvas_id or own.canvas_id,
                "moodle_id": row.moodle_id or own.moodle_id,
            }
            claims[row.id].append(Person(replace(row, **ids), key, notes))  # type: ignore[arg-type]
        else:
            cause = "several students" if by_id or by_name else "no one"
            issue = f"matches {cause} on the roster" * bool(roster)
            own = replace(own, id=f"{own.id} (not on the roster)") if own.id in taken else own
            claims[own.id].append(Person(own, key, open_issue=issue))
    people = [Person(row, notes=["Handed in nothing."]) for row in roster if row.id not in claims]
    people += [person for found in claims.values() for person in _settled(found, uploads)]
    return sorted(people, key=lambda person: person.enrolled.id)


def _settled(claims: list[Person], uploads: Mapping[str, Origin]) -> list[Person]:
    """Of one person's uploads, as when a group changes, the latest counts if times tell."""
    if len(claims) == 1:
        return claims
    keys = ", ".join(person.upload for person in claims)
    if all(uploads[person.upload].time for person in claims):
        latest = max(claims, key=lambda person: uploads[person.upload].time)
        return [replace(latest, notes=[*latest.notes, f"The latest of the uploads {keys} counts."])]
    issue = f"has several uploads ({keys})"
    first, *others = (replace(person, open_issue=issue) for person in claims)
    return [first] + [
        replace(p, enrolled=Enrolled(f"{p.enrolled.id} ({p.upload})", p.enrolled.name))
        for p in others
    ]
