"""The students of a class."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from course_utils.notes import Note, Notes

_EMAIL = re.compile(r"[\w.+'-]+@[\w.-]+\.\w+", re.A)
# The fields of `Enrolled` that bear on a total. Each stays until a roster's column says otherwise.
SETTINGS = (
    "track",
    "extension_days",
    "excused",
    "excused_notebooks",
    "group",
    "submitted_at",
    "late_days",
    "worksheet_time",
    "worksheet_deadline",
)


@dataclass(frozen=True)
class Enrolled:
    """One row of a roster."""

    id: str
    name: str = ""
    other_ids: tuple[str, ...] = ()
    track: str = ""
    extension_days: float = 0
    excused: bool = False
    group: str = ""
    # The id by which each LMS knows the student, under the system's name.
    lms_ids: dict[str, str] = field(default_factory=dict, hash=False)
    username: str = ""
    # Either of these takes the place of the download's time. The first is in ISO format, and
    # with no offset it is in the course's zone.
    submitted_at: str = ""
    late_days: float | None = None
    excused_notebooks: tuple[str, ...] = ()
    # The time on an LMS's worksheet. It is kept apart, so that it never replaces one from a TA.
    worksheet_time: str = ""
    # The end of an extension that an LMS's worksheet shows.
    worksheet_deadline: str = ""
    # The name on an upload that a TA has said is this student's.
    name_on_upload: str = ""

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id

    @property
    def email(self) -> str:
        return next(filter(_EMAIL.fullmatch, self.all_ids), "")

    @property
    def all_ids(self) -> tuple[str, ...]:
        return (self.id, *self.other_ids)

    def lms_id(self, system: str) -> str:
        return self.lms_ids.get(system, "")

    def with_lms_id(self, system: str, lms_id: str) -> "Enrolled":
        """Set the student's id on one system. An empty id changes nothing."""
        return replace(self, lms_ids=self.lms_ids | {system: lms_id}) if lms_id else self

    def with_lms_ids_of(self, earlier: "Enrolled") -> "Enrolled":
        """Keep the ids that an earlier roster gave the student, where this one gives none."""
        username = self.username or earlier.username
        return replace(self, lms_ids=earlier.lms_ids | self.lms_ids, username=username)


@dataclass(frozen=True)
class Roster:
    students: list[Enrolled]
    headings_used: list[str]
    # Empty unless the file is a workbook.
    sheet: str
    # The points of each assignment's column, if the file is an LMS's gradebook.
    assignments: dict[str, float]
    # The fields of `Enrolled` that it has a column for, of those in SETTINGS.
    settings_given: frozenset[str]


class RosterIndex:
    """Finds students by their ids, ignoring the case and leading zeros that spreadsheets lose."""

    def __init__(self, students: Sequence[Enrolled]) -> None:
        self._by_exact_id = {student.id: [student] for student in students}
        # By a column and an id in it.
        self._by_column: dict[tuple[str, str], list[Enrolled]] = defaultdict(list)
        self._systems = {system for student in students for system in student.lms_ids}
        for student in students:
            others = [("other", other_id) for other_id in student.other_ids]
            ids = [("main", student.id), *others, *student.lms_ids.items()]
            for key in {(column, _comparable(identifier)) for column, identifier in ids}:
                self._by_column[key].append(student)

    def has_ids_of(self, system: str) -> bool:
        return system in self._systems

    def with_any_id(self, identifier: str, email: str = "") -> list[Enrolled]:
        """Search every column of ids, and stop at the surest match."""
        return (
            self._by_exact_id.get(identifier)
            or self.in_column("main", identifier)
            or self.in_column("other", identifier)
            or self.in_column("main", email)
            or self.in_column("other", email)
        )

    def in_column(self, column: str, identifier: str) -> list[Enrolled]:
        """Search one column: "main", "other", or the name of an LMS."""
        comparable = _comparable(identifier)
        return self._by_column[column, comparable] if comparable else []


def _comparable(identifier: str) -> str:
    return identifier.casefold().lstrip("0")


@dataclass(frozen=True)
class Person:
    """A student, matched with their upload."""

    enrolled: Enrolled
    # A key of the gradebook, or empty if they handed in nothing.
    upload: str = ""
    notes: Notes = ()
    # Set where the person's total cannot be trusted until a TA follows the remedy.
    open_issue: Note | None = None
    remedy: Note | None = None
    # Whether the upload may be the work of someone who seems to have handed in nothing.
    has_unknown_authors: bool = False
    # Set for an upload that no export has, such as an LMS's Test Student. Its note says why.
    is_left_out: bool = False
