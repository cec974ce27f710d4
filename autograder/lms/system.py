"""The protocol: all that the other packages ask of an LMS."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from autograder.lms.downloads import if_most_are
from autograder.lms.exports import Export, GradeFile, Route, Worksheet
from autograder.records.people import Enrolled, RosterIndex
from autograder.records.uploads import NO_LMS, Entries, Member, Origin, Upload
from autograder.spreadsheets import Rows

# One row of a roster, by its headings. A `header` lists those headings. Both are `normalized`:
# "Student ID" is "studentid".
Cells = Mapping[str, str]


class System:
    """One LMS. A subclass overrides only what differs from these defaults.

    To read a download, give `name`, `recognises_name` and `read_uploads`. To send grades back, add
    `grade_file`. To send feedback back, add `feedback_routes`.
    """

    # Results folders store it, so it must never change.
    name = NO_LMS

    # 1. The download

    # It marks every late upload, so one with no mark and no time was on time.
    flags_late_uploads = False
    # It names every member of a group. Their upload then gets a new key when the group changes.
    lists_group_members = False
    # It names an upload by a number that no student knows, and sends a group's work once, under
    # the group's name, without saying who is in the group.
    has_internal_numbers = False
    # A group's upload bears the id of any one member, so it can pass for that member's own.
    gives_groups_a_members_id = False

    def recognises_name(self, name: str) -> bool:
        """Tell whether the name of one file or folder is by itself a sign of this system."""
        return False

    def recognised_entries(self, entries: Entries) -> Entries:
        """Pick out all that this system wrote, even an index page, if this is its download.

        Return nothing if it is not. Entries that are left out are read as a TA's additions.
        """
        return if_most_are(self.recognises_name, entries)

    def read_uploads(self, entries: Entries) -> list[Upload]:
        """Turn the recognised entries into one upload for each student or group."""
        raise NotImplementedError

    def uploaded_names(self, name: str) -> list[str]:
        """List what a student may have called a loose file, before this system renamed it."""
        return [name]

    def former_keys(self, upload: Upload) -> set[str]:
        """List the keys under which an earlier release may have stored this upload."""
        return set()

    # 2. The roster, which may be this system's exported gradebook

    # The normalized headings of a column with this system's own ids, such as "examplelmsid".
    id_headings: tuple[str, ...] = ()
    # The normalized headings of a column with the times of handing in. See `with_times`.
    time_headings: tuple[str, ...] = ()

    def recognises_heading(self, heading: str, header: Sequence[str]) -> bool:
        """Tell whether this system wrote a heading, which is given as it is spelt in the file.

        A column such as "Extension project (12)" would otherwise be refused as a misspelt setting.
        """
        return False

    def is_extra_row(self, row: Sequence[str], header: Sequence[str], names_someone: bool) -> bool:
        """Tell whether this system added a row that is not a student's."""
        return False

    def is_test_student(self, name: str) -> bool:
        """Tell whether this is the system's name for an instructor who poses as a student."""
        return False

    def assignment_points(self, headings: Sequence[str], rows: Rows) -> dict[str, float]:
        """Read what each assignment is out of, by its title, if this is the system's gradebook."""
        return {}

    def id_on_roster(self, cells: Cells, header: Sequence[str]) -> str:
        """Read this system's id for a student. It is kept in `Enrolled.lms_ids`, under `name`."""
        return next((cells[heading] for heading in self.id_headings if cells.get(heading)), "")

    def with_times(self, students: list[Enrolled], rows: Sequence[Cells]) -> list[Enrolled]:
        """Set each student's `worksheet_time` and `worksheet_deadline` from their row."""
        return students

    # 3. Matching uploads to the roster

    def id_to_match(self, member: Member) -> str:
        """Give the id on an upload that a roster may list. Without one, the name is matched."""
        return member.id

    def match_by_id(self, member: Member, roster: RosterIndex) -> list[Enrolled]:
        """Find the students who have the id on an upload."""
        identifier = self.id_to_match(member)
        if roster.has_ids_of(self.name):
            return roster.in_column(self.name, identifier)
        return roster.with_any_id(identifier, member.email)

    def id_on_upload(self, member: Member) -> str:
        """Give the id to keep in `Enrolled.lms_ids`, for a student whose row has none."""
        return ""

    def with_implied_ids(
        self, roster: list[Enrolled], uploads: Mapping[str, Origin]
    ) -> list[Enrolled]:
        """Fill in `Enrolled.lms_ids` where the download as a whole shows what they are."""
        return roster

    # 4. The grade file: `statml export --to NAME` writes NAME.csv

    # The options that `grade_file` reads, of "--assignment", "--out-of" and "--worksheet". Each
    # has a remark for --help, which may be empty.
    export_options: ClassVar[Mapping[str, str]] = {}
    # What the TA must download and give as --worksheet, if the grade file is made from that.
    required_worksheet = ""

    def grade_file(self, export: Export) -> GradeFile:
        """Make the file that this system imports. Take each number from `export.points`."""
        raise NotImplementedError

    @property
    def takes_grades(self) -> bool:
        return type(self).grade_file is not System.grade_file

    def roster_with_worksheet(
        self, roster: Sequence[Enrolled], uploads: Mapping[str, Origin], worksheet: Worksheet
    ) -> list[Enrolled] | None:
        """Add what only the worksheet says, such as teams. Give None if it says nothing new."""
        return None

    # 5. Feedback: `statml export --to feedback` writes NAME.zip

    def feedback_routes(self, export: Export) -> dict[str, Route]:
        """Say where each page goes in the zip that this system takes back, by the student's id.

        Look only at `export.grades_from(self.name)`. Anyone who has no route gets an email.
        """
        return {}

    def feedback_file(self, path: str, page: str) -> bytes:
        """Turn a page of HTML into the file that goes at this path in the zip."""
        return page.encode("utf-8")
