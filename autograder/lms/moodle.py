"""Moodle: its download, and its grading worksheet, which is both a roster and what it imports."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from autograder.lms.common import if_mostly
from autograder.records.uploads import Entries, Member, Origin, Upload
from autograder.spreadsheets import Rows, as_text, csv_text, read_sheets
from autograder.text import normalized
from course_utils.errors import UserError
from course_utils.text import printable

NAME = "Moodle"
# A download is folders or files such as "Ada Li_7_assignsubmission_file".
_ENTRY = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_.*)?", re.S)
_PARTICIPANT = re.compile(r"[^\d]*[^\W\d][^\d]*?\s*(\d+)")
# An English worksheet's headings, normalized.
TIME_HEADING = "lastmodifiedsubmission"
_OTHER_HEADINGS = ("duedate", "allowsubmissionsfrom", "filesubmissions")
_COMMENTS = "feedbackcomments"
# A year and then a clock's time, as Moodle writes a date in any language.
_DATE = re.compile(r"\b20\d\d(?!\d).{,40}\d[:.]\d\d")
_DECIMAL = re.compile(r"\d+([.,]\d+)?")


def is_own_name(name: str) -> bool:
    return bool(_ENTRY.fullmatch(name))


def own_entries(entries: Entries) -> Entries:
    return if_mostly(entries, is_own_name)


def read_uploads(entries: Entries) -> list[Upload]:
    uploads: dict[str, Upload] = {}
    for match in filter(None, map(_ENTRY.fullmatch, entries)):
        name = printable(match["name"])
        member = Member(match["id"] or name, name)
        upload = uploads.setdefault(member.id, Upload(member.id, [], Origin(NAME, (member,))))
        upload.files.extend(entries[match.string])
    return list(uploads.values())


def participant_number(identifier: str) -> str:
    """Take the number out of "Participant 12", in any language."""
    return found[1] if (found := _PARTICIPANT.fullmatch(identifier.strip())) else ""


@dataclass(frozen=True)
class Worksheet:
    """A grading worksheet. Each row starts with a participant's number and name."""

    file: Path
    header: list[str]
    rows: Rows
    separator: str
    # The grade's column comes just before it.
    maximum_column: int
    comments_column: int

    def maximum(self, row: list[str]) -> float:
        return float(row[self.maximum_column].replace(",", "."))

    def set_grade(self, row: list[str], grade: str) -> None:
        """Write a grade into a row, with the same decimal mark as its maximum."""
        has_comma = "," in row[self.maximum_column]
        row[self.maximum_column - 1] = grade.replace(".", ",") if has_comma else grade

    def says_submitted(self, row: list[str]) -> bool:
        return self.has_time(row) or any(cell.startswith("Submitted") for cell in row[1:])

    def has_time(self, row: list[str]) -> bool:
        """Tell whether a row gives a time of handing in, in any language."""
        return self._time_column is not None and row[self._time_column].strip() not in ("", "-")

    @cached_property
    def _time_column(self) -> int | None:
        headings = [normalized(heading) for heading in self.header]
        if TIME_HEADING in headings:
            return headings.index(TIME_HEADING)
        dates = [
            column
            for column in range(self.maximum_column + 1, len(self.header))
            if all(row[column] == "-" or _DATE.search(row[column]) for row in self.rows)
        ]
        # The time of the grade comes second, and is always there.
        return dates[0] if len(dates) > 1 else None

    def to_csv(self) -> bytes:
        # Moodle stores the comments again, so they go back exactly as they came.
        rows = (
            [cell if n == self.comments_column else as_text(cell) for n, cell in enumerate(row)]
            for row in (self.header, *self.rows)
        )
        return csv_text(rows, self.separator).encode("utf-8-sig")


def is_own_heading(heading: str, header: list[str]) -> bool:
    """Tell whether Moodle wrote this heading, in a roster with these normalized headings."""
    is_in_worksheet = "identifier" in header and normalized(heading) in _OTHER_HEADINGS
    is_in_gradebook = heading.endswith(("(Real)", "(Percentage)", "(Letter)"))
    return is_in_worksheet or is_in_gradebook


@dataclass(frozen=True)
class Timing:
    """A row's times, as an English worksheet writes them."""

    handed_in: str
    # Empty unless Moodle has an extension or an override for this student.
    moved_deadline: str


def timings(header: list[str], rows: Rows) -> list[Timing]:
    headings = [normalized(heading) for heading in header]
    table = [dict(zip(headings, map(str.strip, row), strict=False)) for row in rows]
    due_dates = Counter(cells.get("duedate", "") for cells in table if cells.get("identifier"))
    usual_due_date = max(due_dates, key=due_dates.__getitem__, default="")
    found = []
    for cells in table:
        extension = cells.get("status", "").partition("Extension granted until:")[2].strip()
        due_date = cells.get("duedate", "")
        override = "" if due_date == usual_due_date else due_date
        found.append(Timing(cells.get(TIME_HEADING, ""), extension or override))
    return found


def read_worksheet(file: Path, is_roster_heading: Callable[[str], bool]) -> Worksheet:
    """Read a worksheet in any language. A TA may have added a roster's columns to it."""
    sheets, separator = read_sheets(file)
    for table in sheets.values():
        # A title, or Excel's line that names the separator, has fewer cells.
        header, *rows = [row for row in table if any(row[2:])] or [[]]
        rows = [row + [""] * (len(header) - len(row)) for row in rows]
        headings = [normalized(heading) for heading in header]
        own = [n for n, heading in enumerate(header) if heading and not is_roster_heading(heading)]
        if maxima := [column for column in own if _holds_the_maximum(column, headings, rows)]:
            # Moodle writes the comments last.
            comments = headings.index(_COMMENTS) if _COMMENTS in headings else own[-1]
            return Worksheet(file, header, rows, separator, maxima[-1], comments)
    raise UserError(
        f"{file} has no column of maximum grades just after that of grades. Give the grading "
        "worksheet as Moodle wrote it, for an assignment that is graded in points."
    )


def _holds_the_maximum(column: int, headings: list[str], rows: Rows) -> bool:
    """Headings are translated, so look for one number all the way down. English ones must agree."""
    cells = {row[column] for row in rows}
    is_named = headings[column - 1 : column + 1] == ["grade", "maximumgrade"]
    is_one_number = len(cells) == 1 and bool(_DECIMAL.fullmatch(min(cells).strip()))
    return column >= 2 and is_one_number and (is_named or "maximumgrade" not in headings)


def feedback_path(name: str, number: str, file_name: str) -> str:
    """Name a file in the zip of feedback. Moodle reads the number after the first underscore."""
    plain = re.sub(r"[\W_]+", " ", name).strip() or "Participant"
    return f"{plain}_{number}_assignsubmission_file_/{file_name}"
