"""The students of a class."""

import re
from dataclasses import dataclass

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
    canvas_id: str = ""
    moodle_id: str = ""
    # The columns of these names, by which Brightspace and Blackboard know a student.
    org_defined_id: str = ""
    username: str = ""
    # Either of these takes the place of the download's time. The first is in ISO format, and
    # with no offset it is in the course's zone.
    submitted_at: str = ""
    late_days: float | None = None
    excused_notebooks: tuple[str, ...] = ()
    # Moodle's time of the upload. It is kept apart, so that it never replaces one from a TA.
    worksheet_time: str = ""
    # The end of an extension that Moodle's worksheet shows.
    worksheet_deadline: str = ""
    # The name on an upload that a TA has said is this student's.
    name_on_upload: str = ""

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id

    @property
    def email(self) -> str:
        return next((own for own in (self.id, *self.other_ids) if _EMAIL.fullmatch(own)), "")


@dataclass(frozen=True)
class Roster:
    students: list[Enrolled]
    headings_used: list[str]
    # Empty unless the file is a workbook.
    sheet: str
    # The points of each assignment's column, if the file is Canvas's or Brightspace's gradebook.
    assignments: dict[str, float]
    # The fields of `Enrolled` that it has a column for, of those in SETTINGS.
    settings_given: frozenset[str]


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
    # Set for an upload that no export has, such as Canvas's Test Student. Its note says why.
    is_left_out: bool = False
