"""What a student handed in, and what the download says of who did so and when."""

from dataclasses import dataclass

from course_utils.engine.upload.files import File
from course_utils.notes import Notes

# The system of an upload that came from no LMS.
NO_LMS = "folder"
# The files under each name at the top of a folder or zip. A loose file is alone under its own.
Entries = dict[str, list[File]]


@dataclass(frozen=True)
class Member:
    """A student or a group, as a download names them."""

    id: str
    name: str = ""
    email: str = ""
    # The institution's number for the student, where the download gives it beside its own id.
    student_number: str = ""

    @property
    def name_or_id(self) -> str:
        return self.name or self.id


@dataclass(frozen=True)
class Origin:
    """Where an upload came from, who made it and when."""

    system: str
    members: tuple[Member, ...]
    # In ISO format, or empty if unknown. It orders a student's uploads. The late policy uses it
    # only if it has an offset, or is followed by a zone's abbreviation.
    time: str = ""
    flagged_late: bool = False
    is_anonymous: bool = False
    # The system's own numbers for the files, if they grow with time.
    file_numbers: tuple[int, ...] = ()


@dataclass(frozen=True)
class Upload:
    """All the files of one student or group."""

    # Its key in the gradebook. It stays the same when its owner hands in again.
    student: str
    files: list[File]
    origin: Origin
    # Set where one download can hold several assignments' uploads.
    assignment: str = ""


@dataclass(frozen=True)
class GradedNotebook:
    """Which of an upload's files was graded as one of the course's notebooks, and with what."""

    student: str
    notebook: str
    # Empty if there was nothing to grade.
    file: str
    notes: Notes
    upload_digest: str
    work_digest: str
    # Empty if the notebook must be run again.
    tests_digest: str
    # Covers what is in the upload's files, whatever their names. Earlier releases left it empty.
    content_digest: str = ""
    # Empty for the grader's own choice. Each other copy has an id, so that a TA can choose it.
    copy: str = ""
    # Set for a copy from an upload that a later one has replaced.
    is_earlier: bool = False

    @property
    def key(self) -> tuple[str, str, str]:
        return self.student, self.notebook, self.copy

    @property
    def version(self) -> str:
        """Name the work, so that a TA's settlement lapses when it changes."""
        return self.content_digest or self.work_digest

    @property
    def is_from_earlier_release(self) -> bool:
        """An earlier release stored no `content_digest`, so its work has the other digest."""
        return self.version == self.work_digest
