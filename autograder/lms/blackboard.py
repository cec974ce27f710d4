"""Blackboard: its download, with every attempt and its receipt, and its Grade Center's sheet."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import ClassVar

from dateutil import parser

from autograder.lms.downloads import (
    if_most_are,
    is_loose_file,
    matching,
    read_text,
    with_earlier_files,
)
from autograder.lms.exports import Export, Grade, GradeFile
from autograder.lms.system import System
from autograder.records.uploads import Entries, Member, Origin, Upload
from autograder.spreadsheets import guarded_csv, read_points, read_sheets
from autograder.text import normalized, shared_start
from course_utils.errors import UserError
from course_utils.text import printable

# Such as HW_2_a_li_attempt_2026-10-05-20-30-10_hw.zip. The prefix is the assignment's title and
# the user name. The word "attempt" is translated.
_FILE = re.compile(
    r"(?P<prefix>.+?)_(?P<word>[^_\d]+)_(?P<stamp>\d{4}(?:-\d\d){5})"
    r"(?:(?P<receipt>\.txt)|_(?P<name>.*))",
    re.S,
)
# A receipt starts with a line such as "Name: Ada Li (a_li)", in any language.
_NAME_ON_RECEIPT = re.compile(r"[^:：\n]+[:：]\s*(?P<name>.*?) *\((?P<user>[^()\n]+)\)\s*$", re.M)
_TIME_ON_RECEIPT = re.compile(
    r"^Date Submitted: *(?P<time>.*\d{4}.*:\d\d.*) (?P<zone>[A-Z]{3,5})\s*$", re.M
)
_RECEIPT_SIZE = 10_000
# Such as "Quiz 3 [Total Pts: 10 Score] |664617". A column that Blackboard works out says "up to".
_GRADE_HEADING = re.compile(r"(?P<title>.+?) \[[^:\]]+: (?P<points>\d+(?:[.,'’\s]\d+)*).*\] ?\|\d+")


class Blackboard(System):
    name = "Blackboard"
    export_options: ClassVar[Mapping[str, str]] = {"--assignment": "", "--worksheet": ""}
    required_worksheet = "the Grade Center"

    def recognises_name(self, name: str) -> bool:
        return bool(_FILE.fullmatch(name))

    def recognised_entries(self, entries: Entries) -> Entries:
        recognised = if_most_are(
            lambda name: is_loose_file(entries[name]) and self.recognises_name(name), entries
        )
        matches = matching(_FILE, recognised)
        # Where the word varies, it is a student's name, as in hw_ada_2026-10-05-20-30-10_a.zip.
        has_one_word = len({match["word"] for match in matches}) == 1
        has_receipts = any(match["receipt"] for match in matches)
        return recognised if has_one_word or has_receipts else {}

    def read_uploads(self, entries: Entries) -> list[Upload]:
        by_prefix = defaultdict(list)
        for match in matching(_FILE, entries):
            by_prefix[match["prefix"]].append(match)
        # Both the assignment's title and a user name may hold underscores.
        title = "_".join(shared_start([prefix.split("_")[:-1] for prefix in by_prefix]))
        return [_latest_attempt(matches, title, entries) for matches in by_prefix.values()]

    def uploaded_names(self, name: str) -> list[str]:
        match = _FILE.fullmatch(name)
        return [match["name"] if match and match["name"] else name]

    def recognises_heading(self, heading: str, header: Sequence[str]) -> bool:
        return bool(re.search(r"\|\d+$", heading))

    def grade_file(self, export: Export) -> GradeFile:
        """Write only the one column, so that uploading the file cannot put an old grade back."""
        assert export.worksheet
        sheet = export.worksheet.file
        usernames, heading, maximum = _read_grade_center(sheet, export)
        grade_of = _grades_by_username(usernames, export.grades)
        placed = {grade.student.id for grade in grade_of.values()}
        absent = [grade for grade in export.grades if grade.student.id not in placed]
        unplaced = [
            f"{grade.student.id} has no row in {sheet}. Download the whole Grade Center, or "
            "give the roster a `username` column."
            for grade in absent
            if grade.has_work_that_counts
        ]
        export.stop_unless_allowed(unplaced)
        rows, left_out = [["Username", heading]], []
        for username in usernames:
            grade = grade_of.get(username)
            if not grade:
                left_out.append(f"{username} matches no one in this class")
            elif grade.why_no_number:
                left_out.append(f"{username} {grade.why_no_number}")
            else:
                rows.append([username, export.points(grade, maximum)])
        left_out += [f"{grade.student.id} is not in the sheet" for grade in absent]
        return GradeFile(guarded_csv(rows, "utf-8-sig"), left_out)


def _latest_attempt(matches: Sequence[re.Match[str]], title: str, entries: Entries) -> Upload:
    """Make an upload from the names of all one student's files."""
    stamp = max(match["stamp"] for match in matches)
    latest, earlier, receipt = [], [], ""
    for match in matches:
        (file,) = entries[match.string]
        if match["stamp"] == stamp and match["receipt"]:
            receipt += read_text(file, _RECEIPT_SIZE)
        elif match["stamp"] == stamp:
            latest.append(file)
        elif not match["receipt"]:
            earlier.append(file)
    member = _author(matches[0]["prefix"], title, receipt)
    origin = Origin(Blackboard.name, (member,), _time_of(receipt, stamp))
    return Upload(member.id, with_earlier_files(latest, earlier), origin)


def _author(prefix: str, title: str, receipt: str) -> Member:
    line = _NAME_ON_RECEIPT.match(receipt)
    if line and prefix.endswith(f"_{line['user']}"):
        return Member(printable(line["user"]), printable(line["name"]))
    return Member(printable(prefix.removeprefix(f"{title}_")))


def _time_of(receipt: str, stamp: str) -> str:
    """Prefer the time on a receipt in English, since the stamp in a file's name has no zone."""
    line = _TIME_ON_RECEIPT.search(receipt)
    if line:
        with suppress(ValueError, OverflowError):
            time = parser.parse(line["time"].replace("o'clock", ""), ignoretz=True)
            return f"{time.isoformat()} {line['zone']}"
    with suppress(ValueError):
        return datetime.strptime(stamp, "%Y-%m-%d-%H-%M-%S").isoformat()
    return ""


def _read_grade_center(file: Path, export: Export) -> tuple[list[str], str, float]:
    """Read the sheet's user names, and the heading and points of the column to fill."""
    sheets, _ = read_sheets(file)
    rows = (row for table in sheets.values() for row in table)
    # This uses up the rows as far as the headings, and leaves the students' rows.
    headings = next((row for row in rows if "username" in map(normalized, row)), [])
    columns = {match.string: match for match in matching(_GRADE_HEADING, headings)}
    if not columns:
        raise UserError(
            f"{file} needs a column `Username`, and one headed like `Quiz 3 [Total Pts: 10] "
            "|664617`. In the Grade Center choose Work Offline, then Download."
        )
    titles = {heading: match["title"] for heading, match in columns.items()}
    heading = export.find_column(titles)
    if not heading:
        raise UserError(f"Choose the column with --assignment: {', '.join(titles.values())}.")
    maximum = read_points(columns[heading]["points"])
    if not maximum:
        raise UserError(
            f"It is unclear what {heading} is out of. Give it points in Blackboard, with two "
            "decimals at most, and download the sheet again."
        )
    place = list(map(normalized, headings)).index("username")
    cells = [row[place].strip() for row in rows if len(row) > place]
    usernames = [cell for cell in dict.fromkeys(cells) if cell]
    return usernames, heading, maximum


def _grades_by_username(usernames: Sequence[str], grades: Sequence[Grade]) -> dict[str, Grade]:
    """Match each user name that only one student has. Without a user name, any id serves."""
    by_id = defaultdict(list)
    for grade in grades:
        student = grade.student
        ids = [student.username] if student.username else student.all_ids
        for identifier in set(map(str.casefold, ids)):
            by_id[identifier].append(grade)
    candidates = {username: by_id[username.casefold()] for username in usernames}
    return {username: owners[0] for username, owners in candidates.items() if len(owners) == 1}
