"""Moodle: its download, its grading worksheet, and its zip of feedback.

The worksheet can serve as the roster, gives the teams and the times, and takes the grades back.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

from autograder.lms.downloads import matching
from autograder.lms.exports import PAGE_NAME, Export, Grade, GradeFile, Route, Worksheet
from autograder.lms.system import Cells, System
from autograder.records.names import is_named, name_forms, same_name
from autograder.records.people import Enrolled, RosterIndex
from autograder.records.times import time_if_clear
from autograder.records.uploads import Entries, Member, Origin, Upload
from autograder.spreadsheets import Rows, as_text, csv_text, read_sheets
from autograder.text import normalized
from course_utils.errors import UserError
from course_utils.text import printable

# A download is folders or files such as "Ada Li_7_assignsubmission_file".
_ENTRY = re.compile(
    r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?", re.S
)
# Such as "Participant 12", in any language.
_IDENTIFIER = re.compile(r"[^\d]*[^\W\d][^\d]*?\s*(?P<number>\d+)")
# An English worksheet's headings, normalized.
_TIME_HEADING = "lastmodifiedsubmission"
_OTHER_HEADINGS = ("duedate", "allowsubmissionsfrom", "filesubmissions")
_COMMENTS_HEADING = "feedbackcomments"
# A year and then a clock's time, as Moodle writes a date in any language.
_DATE = re.compile(r"\b20\d\d(?!\d).{,40}\d[:.]\d\d")
_DECIMAL = re.compile(r"\d+([.,]\d+)?")

_NO_WORKSHEET = (
    "Moodle numbers teams and students alike. For a zip, give the assignment's grading worksheet "
    "as --worksheet"
)
_NUMBER_CLASHES = "some versions of Moodle could take the team's number for another student's"


class Moodle(System):
    """Its id for a student is their participant number, which holds for one assignment only."""

    name = "Moodle"
    has_internal_numbers = True
    id_headings = ("identifier",)
    time_headings = (_TIME_HEADING,)
    export_options: ClassVar[Mapping[str, str]] = {
        "--worksheet": "Moodle's also gives teams and times to the other targets."
    }
    required_worksheet = "the assignment's grading worksheet"

    # The download

    def recognises_name(self, name: str) -> bool:
        return bool(_ENTRY.fullmatch(name))

    def read_uploads(self, entries: Entries) -> list[Upload]:
        uploads: dict[str, Upload] = {}
        for match in matching(_ENTRY, entries):
            name = printable(match["name"])
            member = Member(match["id"] or name, name)
            if member.id not in uploads:
                uploads[member.id] = Upload(member.id, [], Origin(self.name, (member,)))
            uploads[member.id].files.extend(entries[match.string])
        return list(uploads.values())

    def uploaded_names(self, name: str) -> list[str]:
        match = _ENTRY.fullmatch(name)
        return [match["file"] if match and match["file"] else name]

    # The roster

    def recognises_heading(self, heading: str, header: Sequence[str]) -> bool:
        is_in_worksheet = "identifier" in header and normalized(heading) in _OTHER_HEADINGS
        is_in_gradebook = heading.endswith(("(Real)", "(Percentage)", "(Letter)"))
        return is_in_worksheet or is_in_gradebook

    def id_on_roster(self, cells: Cells, header: Sequence[str]) -> str:
        return _participant_number(cells.get("identifier", ""))

    def with_times(self, students: list[Enrolled], rows: Sequence[Cells]) -> list[Enrolled]:
        usual_due_date = _usual_due_date(rows)
        pairs = zip(students, rows, strict=True)
        return [_with_times(student, cells, usual_due_date) for student, cells in pairs]

    def match_by_id(self, member: Member, roster: RosterIndex) -> list[Enrolled]:
        """The name must agree too, since a team's number may equal a participant's."""
        students = roster.in_column(self.name, member.id)
        return students if any(is_named(member, student) for student in students) else []

    def id_on_upload(self, member: Member) -> str:
        return member.id

    def roster_with_worksheet(
        self, roster: Sequence[Enrolled], uploads: Mapping[str, Origin], worksheet: Worksheet
    ) -> list[Enrolled]:
        """Add the teams, the extensions, and when each student handed in."""
        sheet = _read_sheet(worksheet)
        with_teams = _with_teams(roster, uploads, worksheet, sheet)
        students = {student.id: student for student in with_teams}
        # Matching gives each student the number that is on their upload.
        people = worksheet.people_of(uploads, list(students.values()))
        numbered = [person.enrolled for person in people if person.enrolled.id in students]
        for row in sheet.rows:
            owner = sheet.owner_of(row, numbered)
            if owner:
                students[owner.id] = _with_newer_times(students[owner.id], sheet, row)
        return list(students.values())

    # The grade file

    def grade_file(self, export: Export) -> GradeFile:
        assert export.worksheet
        sheet = _read_sheet(export.worksheet)
        row_grades = _grade_for_each_row(sheet, export.grades)
        placed = {grade.student.id for grade in row_grades if grade}
        if not placed:
            raise UserError(
                f"No one in {export.worksheet.file} matches this class. Moodle's numbers belong to "
                "one assignment: use the worksheet of the assignment that was graded. For teams, "
                "it must have its column of groups."
            )
        absent = [grade for grade in export.grades if grade.student.id not in placed]
        unplaced = [
            f"{grade.student.id} ({grade.student.name}) is not in the worksheet. Download it "
            "again, with all participants shown."
            for grade in absent
            if grade.has_work_that_counts
        ]
        export.stop_unless_allowed(unplaced)
        left_out, remarks = [], []
        for row, grade in zip(sheet.rows, row_grades, strict=True):
            reason = _why_no_grade(sheet, row, grade)
            if reason or not grade:
                left_out.append(f"{row.label} {reason}")
                # Moodle passes over an empty grade. One that came with the sheet would look new.
                sheet.set_grade(row, "")
                continue
            points = export.points(grade, sheet.maximum)
            if float(points) > sheet.maximum:
                # Moodle would pass over it without a word.
                remarks.append(
                    f"Moodle takes no grade above its maximum: {row.label} earned {points}, and "
                    f"gets {sheet.maximum:g}."
                )
                points = sheet.maximum_text
            sheet.set_grade(row, points)
        left_out += [f"{grade.student.id} is not in the worksheet" for grade in absent]
        return GradeFile(sheet.to_csv(), left_out, remarks=remarks)

    # Feedback

    def feedback_routes(self, export: Export) -> dict[str, Route]:
        listed = list(export.roster)
        if export.worksheet:
            sheet = _read_sheet(export.worksheet)
            listed += map(sheet.participant, sheet.rows)
        by_number = {_number_of(student): student for student in listed if _number_of(student)}
        by_id = {student.id: student for student in listed}
        has_teams = any(map(export.is_group_work, export.grades))
        routes = {}
        for grade in export.grades_from(self.name):
            member = export.uploads[grade.upload].members[0]
            if export.is_group_work(grade):
                risk = _risk_for_team(member, export.authors[grade.upload], by_number)
            elif has_teams:
                risk = _NUMBER_CLASHES
            else:
                student = by_number.get(member.id) or by_id.get(grade.student.id)
                risk = _risk_for_student(member, student)
            routes[grade.student.id] = Route(_feedback_path(member), risk)
        return routes


def _participant_number(identifier: str) -> str:
    match = _IDENTIFIER.fullmatch(identifier.strip())
    return match["number"] if match else ""


def _number_of(student: Enrolled) -> str:
    return student.lms_id(Moodle.name)


@dataclass(frozen=True)
class _Row:
    """One participant's row of the worksheet."""

    cells: list[str]

    @property
    def identifier(self) -> str:
        return self.cells[0]

    @property
    def name(self) -> str:
        return self.cells[1]

    @property
    def number(self) -> str:
        return _participant_number(self.identifier)

    @property
    def label(self) -> str:
        return f"{self.identifier} ({self.name})"


@dataclass(frozen=True)
class _Sheet:
    """A grading worksheet, in any language."""

    headings: list[str]
    rows: list[_Row]
    separator: str
    # The grade's column comes just before it.
    maximum_column: int
    comments_column: int

    @cached_property
    def header(self) -> list[str]:
        return [normalized(heading) for heading in self.headings]

    def by_heading(self, row: _Row) -> Cells:
        return dict(zip(self.header, map(str.strip, row.cells), strict=False))

    @cached_property
    def usual_due_date(self) -> str:
        return _usual_due_date([self.by_heading(row) for row in self.rows])

    @property
    def maximum_text(self) -> str:
        return self.rows[0].cells[self.maximum_column]

    @property
    def maximum(self) -> float:
        return float(self.maximum_text.replace(",", "."))

    def set_grade(self, row: _Row, points: str) -> None:
        """Write a grade into a row, with the same decimal mark as the maximum."""
        decimal_mark = "," if "," in self.maximum_text else "."
        row.cells[self.maximum_column - 1] = points.replace(".", decimal_mark)

    def says_submitted(self, row: _Row) -> bool:
        return self.has_time(row) or any(cell.startswith("Submitted") for cell in row.cells[1:])

    def has_time(self, row: _Row) -> bool:
        """Tell whether a row gives a time of handing in, even one that we cannot read."""
        column = self._time_column
        return column is not None and row.cells[column].strip() not in ("", "-")

    @cached_property
    def _time_column(self) -> int | None:
        if _TIME_HEADING in self.header:
            return self.header.index(_TIME_HEADING)
        with_dates = [
            column
            for column in range(self.maximum_column + 1, len(self.header))
            if all(row.cells[column] == "-" or _DATE.search(row.cells[column]) for row in self.rows)
        ]
        # The time of the grade comes second, and is always there.
        return with_dates[0] if len(with_dates) > 1 else None

    def participant(self, row: _Row) -> Enrolled:
        emails = tuple(cell for cell in row.cells[2 : self.maximum_column] if "@" in cell)
        return Enrolled(row.identifier, row.name, emails).with_lms_id(Moodle.name, row.number)

    def team_of(self, row: _Row, names_on_uploads: set[str]) -> str:
        """Find a row's team. Its heading is translated, so look for the name on an upload."""
        candidates = row.cells[2 : self.maximum_column - 1]
        team = next((cell for cell in candidates if normalized(cell) in names_on_uploads), "")
        # A column of first names or user names can repeat a lone student's own name.
        return "" if normalized(team) == normalized(row.name) else team

    def owner_of(self, row: _Row, students: Sequence[Enrolled]) -> Enrolled | None:
        number = row.number
        for student in students:
            # The name must agree too, since a team's folder bears the team's number.
            if number and _number_of(student) == number and _names_agree(row, student):
                return student
        # Those with no upload of their own have no number, unless the worksheet was the roster.
        without_number = [student for student in students if not _number_of(student)]
        return self.match_by_email_or_name(row, without_number)

    def match_by_email_or_name(self, row: _Row, students: Sequence[Enrolled]) -> Enrolled | None:
        """Find the one student with this row's identifier or email, or else its unique name."""
        emails = [cell for cell in row.cells if "@" in cell]
        ids = set(map(str.casefold, [row.identifier, *emails]))
        matches = [
            student for student in students if ids.intersection(map(str.casefold, student.all_ids))
        ]
        if not matches and sum(other.name == row.name for other in self.rows) == 1:
            name = normalized(row.name)
            matches = [
                student
                for student in students
                if name in name_forms(student.name) | name_forms(student.name_on_upload)
            ]
        return matches[0] if len(matches) == 1 else None

    def to_csv(self) -> bytes:
        # Moodle stores the comments again, so they go back exactly as they came.
        table = [self.headings, *(row.cells for row in self.rows)]
        guarded = [[as_text(cell) for cell in cells] for cells in table]
        for cells, original in zip(guarded, table, strict=True):
            cells[self.comments_column] = original[self.comments_column]
        return csv_text(guarded, self.separator).encode("utf-8-sig")


def _names_agree(row: _Row, student: Enrolled) -> bool:
    # In blind marking, every upload bears the name "Participant".
    is_blind = normalized(row.identifier).startswith(normalized(student.name))
    return is_blind or same_name(student.name, row.name) or same_name(row.name, student.name)


def _read_sheet(worksheet: Worksheet) -> _Sheet:
    tables, separator = read_sheets(worksheet.file)
    for table in tables.values():
        # A title, or Excel's line that names the separator, has fewer cells.
        full_rows = [row for row in table if any(row[2:])]
        if not full_rows:
            continue
        headings = full_rows[0]
        rows = [row + [""] * (len(headings) - len(row)) for row in full_rows[1:]]
        header = [normalized(heading) for heading in headings]
        # A TA may have added a roster's columns.
        moodles_columns = [
            column
            for column, heading in enumerate(headings)
            if heading and not worksheet.is_roster_heading(heading)
        ]
        maxima = [column for column in moodles_columns if _holds_maximum(column, header, rows)]
        if maxima:
            # Moodle writes the comments last.
            is_named_in_english = _COMMENTS_HEADING in header
            comments = (
                header.index(_COMMENTS_HEADING) if is_named_in_english else moodles_columns[-1]
            )
            return _Sheet(headings, list(map(_Row, rows)), separator, maxima[-1], comments)
    raise UserError(
        f"{worksheet.file} has no column of maximum grades just after that of grades. Give the "
        "grading worksheet as Moodle wrote it, for an assignment that is graded in points."
    )


def _holds_maximum(column: int, header: list[str], rows: Rows) -> bool:
    """Headings are translated, so look for one number all the way down. English ones must agree."""
    if "maximumgrade" in header and header[column - 1 : column + 1] != ["grade", "maximumgrade"]:
        return False
    cells = {row[column] for row in rows}
    return column >= 2 and len(cells) == 1 and bool(_DECIMAL.fullmatch(cells.pop().strip()))


def _usual_due_date(rows: Sequence[Cells]) -> str:
    counts = Counter(cells.get("duedate", "") for cells in rows if cells.get("identifier"))
    return max(counts, key=lambda due_date: counts[due_date], default="")


def _with_times(student: Enrolled, cells: Cells, usual_due_date: str) -> Enrolled:
    """Add what an English worksheet says of when a student handed in, and of their extension."""
    moved_deadline = cells.get("status", "").partition("Extension granted until:")[2].strip()
    if not moved_deadline and cells.get("duedate", "") != usual_due_date:
        moved_deadline = cells.get("duedate", "")
    deadline = time_if_clear(moved_deadline)
    # With an extension that cannot be read, the time alone would look late.
    is_misleading = moved_deadline and not deadline and not student.extension_days
    time = "" if is_misleading else time_if_clear(cells.get(_TIME_HEADING, ""))
    return replace(student, worksheet_time=time, worksheet_deadline=deadline)


def _with_newer_times(student: Enrolled, sheet: _Sheet, row: _Row) -> Enrolled:
    """Combine a row's times with those that another worksheet gave the roster."""
    timed = _with_times(student, sheet.by_heading(row), sheet.usual_due_date)
    # An upload's time only grows, so the later one is from the newer worksheet.
    time = max(timed.worksheet_time, student.worksheet_time)
    if sheet.has_time(row) and not timed.worksheet_time:
        time = ""  # The time that we cannot use may have overtaken the roster's.
    deadline = timed.worksheet_deadline or student.worksheet_deadline
    return replace(student, worksheet_time=time, worksheet_deadline=deadline)


def _with_teams(
    roster: Sequence[Enrolled], uploads: Mapping[str, Origin], worksheet: Worksheet, sheet: _Sheet
) -> list[Enrolled]:
    """Add the worksheet's teams to a roster, since an upload bears only its team's name."""
    from_moodle = [origin for origin in uploads.values() if origin.system == Moodle.name]
    names = {normalized(origin.members[0].name) for origin in from_moodle} - {""}
    teams = [(row, sheet.team_of(row, names)) for row in sheet.rows]
    teams = [(row, team) for row, team in teams if team]
    if not roster:
        team_names = {normalized(team) for _, team in teams}
        alone = [
            person.enrolled
            for person in worksheet.people_of(uploads, [])
            if not person.is_left_out and normalized(person.enrolled.name) not in team_names
        ]
        return alone + [replace(sheet.participant(row), group=team) for row, team in teams]
    students = {student.id: student for student in roster}
    for row, team in teams:
        student = sheet.match_by_email_or_name(row, roster)
        if not student:
            raise UserError(
                f"Nothing was exported: {row.name} is in {team} on the worksheet, but is not on "
                "the roster. Give them a row with the worksheet's name or email, and grade again."
            )
        students[student.id] = replace(student, group=team).with_lms_id(Moodle.name, row.number)
    return list(students.values())


def _grade_for_each_row(sheet: _Sheet, grades: Sequence[Grade]) -> list[Grade | None]:
    by_id = {grade.student.id: grade for grade in grades}
    students = [grade.student for grade in grades]
    owners = [sheet.owner_of(row, students) for row in sheet.rows]
    return [by_id[owner.id] if owner else None for owner in owners]


def _why_no_grade(sheet: _Sheet, row: _Row, grade: Grade | None) -> str:
    if not grade:
        return "matches no upload, and no one on the roster"
    if not grade.why_no_number and not grade.upload and sheet.says_submitted(row):
        return "handed in, says the worksheet, but is not in the download. Grade a newer one"
    return grade.why_no_number


def _risk_for_student(member: Member, listed: Enrolled | None) -> str:
    """A folder's number is known to be a student's only if a listed student has its name."""
    is_known = listed and listed.name and member.id.isdigit() and is_named(member, listed)
    return "" if is_known else _NO_WORKSHEET


def _risk_for_team(
    team: Member, authors: Sequence[Grade], by_number: Mapping[str, Enrolled]
) -> str:
    """Recent versions of Moodle read a team's number as such, older ones as a student's."""
    numbers = {_number_of(author.student) for author in authors}
    if not numbers <= by_number.keys():
        return _NO_WORKSHEET
    is_an_outsiders = team.id in by_number and team.id not in numbers
    # Those who are in no team share a folder with no number.
    return _NUMBER_CLASHES if is_an_outsiders or not team.id.isdigit() else ""


def _feedback_path(member: Member) -> str:
    """Moodle reads the number after the first underscore, so the name must have none."""
    name = re.sub(r"[\W_]+", " ", member.name).strip() or "Participant"
    return f"{name}_{member.id}_assignsubmission_file_/{PAGE_NAME}"
