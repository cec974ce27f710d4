"""Brightspace: its download, its exported grades as a roster, and the file that it imports."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import ClassVar

from dateutil import parser

from autograder.lms.downloads import if_most_are, matching, with_earlier_files
from autograder.lms.exports import Export, Grade, GradeFile
from autograder.lms.system import System
from autograder.records.people import Enrolled, RosterIndex
from autograder.records.uploads import Entries, Member, Origin, Upload
from autograder.spreadsheets import Rows, guarded_csv, read_points
from course_utils.errors import UserError
from course_utils.text import printable

# A folder for each attempt, such as "12345-6789 - Ada Li - Dec 3, 2026 905 PM". Some sites send
# loose files, whose own names follow, put the student's number before the name, or join with "_".
_ENTRY = re.compile(
    r"(?P<id>\d+)-\d+(?: - |_)(?:(?P<number>[^\s_\d]*\d[^\s_]*)(?: - |_))?(?P<name>.+?)(?: ?- |_)"
    r"(?P<date>[^\W\d_]+\.?[ _]\d{1,2},?[ _]\d{4}|\d{1,2}\.?[ _][^\W\d_]+\.?,?[ _]\d{4})[ _]"
    r"(?P<hour>\d{1,2})[:_]?(?P<minute>\d\d)(?:[\s_]?(?P<half>[AaPp])\.?[Mm]\.?)?"
    r"(?:(?: - |_)(?P<file>.*))?",
    re.S,
)
_INDEX = "index.html"
_GRADE_HEADING = re.compile(r"(?P<item>.+) Points Grade(?: <.*?MaxPoints:(?P<points>[\d.,]+).*>)?")
# Each column of a grade item or of a category ends in one of these words.
_ITEM_HEADING = re.compile(r".+ (Grade|Symbol|Numerator|Denominator)( <.*>)?")


class Brightspace(System):
    """Its id for a student is the OrgDefinedId, which is the institution's number for them."""

    name = "Brightspace"
    has_internal_numbers = True
    id_headings = ("orgdefinedid",)
    export_options: ClassVar[Mapping[str, str]] = {"--assignment": "", "--out-of": ""}

    def recognises_name(self, name: str) -> bool:
        return bool(_ENTRY.fullmatch(name))

    def recognised_entries(self, entries: Entries) -> Entries:
        if not any(map(self.recognises_name, entries)):
            return {}
        return if_most_are(lambda name: name == _INDEX or self.recognises_name(name), entries)

    def read_uploads(self, entries: Entries) -> list[Upload]:
        attempts_by_id = defaultdict(list)
        for match in matching(_ENTRY, entries):
            attempts_by_id[match["id"]].append(match)
        return [_latest_attempt(attempts, entries) for attempts in attempts_by_id.values()]

    def uploaded_names(self, name: str) -> list[str]:
        match = _ENTRY.fullmatch(name)
        return [match["file"] if match and match["file"] else name]

    def recognises_heading(self, heading: str, header: Sequence[str]) -> bool:
        return bool(_ITEM_HEADING.fullmatch(heading))

    def assignment_points(self, headings: Sequence[str], rows: Rows) -> dict[str, float]:
        matches = matching(_GRADE_HEADING, headings)
        return {match["item"]: read_points(match["points"] or "") for match in matches}

    def id_to_match(self, member: Member) -> str:
        """No roster has the number that starts a folder's name, so a match would be chance."""
        return member.student_number

    def match_by_id(self, member: Member, roster: RosterIndex) -> list[Enrolled]:
        number = self.id_to_match(member)
        return roster.in_column(self.name, number) or roster.with_any_id(number)

    def grade_file(self, export: Export) -> GradeFile:
        item, maximum = export.choose_column()
        if export.has_uploads_from(self.name) and not export.roster:
            raise UserError(
                "Brightspace's download does not hold the ids that its import needs. Export the "
                "grades there, with names, and grade again with that file as --roster."
            )
        if not maximum:
            raise UserError(
                f"Brightspace takes points, and the roster does not say what {item} is out of. "
                "Give --out-of."
            )
        grades = [grade for grade in export.grades if not grade.why_no_number]
        id_heading, ids = self._column_of_ids(grades)
        unplaced = [
            f"{grade.student.id} has no OrgDefinedId. Add it to the roster."
            for grade, identifier in zip(grades, ids, strict=True)
            if not identifier
        ]
        export.stop_unless_allowed(unplaced)
        rows = [
            [f"#{identifier}", export.points(grade, maximum), "#"]
            for grade, identifier in zip(grades, ids, strict=True)
            if identifier
        ]
        headings = [id_heading, f"{item} Points Grade", "End-of-Line Indicator"]
        left_out = unplaced + export.without_a_number()
        return GradeFile(guarded_csv([headings, *rows]), left_out, (item, maximum))

    def _column_of_ids(self, grades: Sequence[Grade]) -> tuple[str, list[str]]:
        """Choose the one kind of id that names everyone. Give its heading and each student's."""
        students = [grade.student for grade in grades]
        numbers = [student.lms_id(self.name) for student in students]
        all_have_usernames = all(student.username for student in students)
        if any(numbers) and (all(numbers) or not all_have_usernames):
            return "OrgDefinedId", numbers
        return "Username", [student.username or student.id for student in students]


def _latest_attempt(attempts: Sequence[re.Match[str]], entries: Entries) -> Upload:
    """Make an upload from the names of all one student's folders."""
    times = {attempt: _time_of(attempt) for attempt in attempts}
    # Where a time cannot be read, all attempts are kept, and the fuller notebook is graded.
    latest = max(times.values()) if all(times.values()) else ""
    kept = [attempt for attempt in attempts if not latest or times[attempt] == latest]
    replaced = [attempt for attempt in attempts if attempt not in kept]
    files = with_earlier_files(
        [file for attempt in kept for file in entries[attempt.string]],
        [file for attempt in replaced for file in entries[attempt.string]],
    )
    number = printable(kept[0]["number"] or "")
    member = Member(kept[0]["id"], printable(kept[0]["name"]), student_number=number)
    return Upload(member.id, files, Origin(Brightspace.name, (member,), latest))


def _time_of(attempt: re.Match[str]) -> str:
    """Read the time in a folder's name, which has no zone."""
    date = attempt["date"].replace("_", " ")
    am_or_pm = f" {attempt['half']}m" if attempt["half"] else ""
    with suppress(ValueError, OverflowError):
        return parser.parse(f"{date} {attempt['hour']}:{attempt['minute']}{am_or_pm}").isoformat()
    return ""
