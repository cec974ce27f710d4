"""Match the rows of Moodle's grading worksheet to the class, and fill in their grades."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from autograder.gradebook.marks.results import Result
from autograder.gradebook.writing import replace_files
from autograder.lms import moodle
from autograder.lms.moodle import Worksheet, participant_number
from autograder.records.homework import Homework
from autograder.records.people import Enrolled
from autograder.records.uploads import Origin
from autograder.reports.totals import require_tracks, scaled_total, stop_unless, why_no_grade
from autograder.roster.matching import people_of
from autograder.roster.names import name_forms, same_name
from autograder.roster.reading import with_timing
from autograder.spreadsheets import Rows
from autograder.text import normalized
from course_utils.errors import UserError


def roster_with_worksheet(
    roster: Sequence[Enrolled],
    uploads: Mapping[str, Origin],
    worksheet: Worksheet,
) -> list[Enrolled]:
    """Add to a roster what only the worksheet says: teams, extensions, and when each handed in."""
    students = {student.id: student for student in _roster_with_teams(roster, uploads, worksheet)}
    people = people_of(uploads, list(students.values()))
    matched = [person.enrolled for person in people if person.enrolled.id in students]
    timings = moodle.timings(worksheet.header, worksheet.rows)
    for row, timing in zip(worksheet.rows, timings, strict=True):
        if not (owner := _owner(row, worksheet.rows, matched)):
            continue
        before = students[owner.id]
        student = with_timing(before, timing)
        # An upload's time only grows, so the later is the newer worksheet's. If this one's cannot
        # be used, neither can the roster's, which it may have overtaken.
        if student.worksheet_time or not worksheet.has_time(row):
            latest = max(student.worksheet_time, before.worksheet_time)
            student = replace(student, worksheet_time=latest)
        until = student.worksheet_deadline or before.worksheet_deadline
        students[owner.id] = replace(student, worksheet_deadline=until)
    return list(students.values())


def participants_of(worksheet: Worksheet) -> list[Enrolled]:
    return [_participant(worksheet, row) for row in worksheet.rows]


def _participant(worksheet: Worksheet, row: list[str]) -> Enrolled:
    emails = tuple(cell for cell in row[2 : worksheet.maximum_column] if "@" in cell)
    return Enrolled(row[0], row[1], emails, moodle_id=participant_number(row[0]))


def _roster_with_teams(
    roster: Sequence[Enrolled], uploads: Mapping[str, Origin], worksheet: Worksheet
) -> list[Enrolled]:
    """Add the worksheet's teams to a roster, since an upload bears only its team's name."""
    from_moodle = (origin for origin in uploads.values() if origin.system == moodle.NAME)
    names = {normalized(origin.members[0].name) for origin in from_moodle} - {""}
    teams = []
    for row in worksheet.rows:
        between = row[2 : worksheet.maximum_column - 1]
        team = next((cell for cell in between if normalized(cell) in names), "")
        # A column of first names or user names can repeat a lone student's own name.
        if team and normalized(team) != normalized(row[1]):
            teams.append((row, team))
    if not roster:
        shared = {normalized(team) for _, team in teams}
        alone = [p.enrolled for p in people_of(uploads, []) if not p.is_left_out]
        return [student for student in alone if normalized(student.name) not in shared] + [
            replace(_participant(worksheet, row), group=team) for row, team in teams
        ]
    joined = {student.id: student for student in roster}
    for row, team in teams:
        if not (student := _on_roster(row, worksheet.rows, roster)):
            raise UserError(
                f"Nothing was exported: {row[1]} is in {team} on the worksheet, but is not on the "
                "roster. Give them a row with the worksheet's name or email, and grade again."
            )
        joined[student.id] = replace(student, group=team, moodle_id=participant_number(row[0]))
    return list(joined.values())


def _on_roster(row: list[str], rows: Rows, roster: Sequence[Enrolled]) -> Enrolled | None:
    """Find the one student with this row's number or email, or else with its unique name."""
    own_ids = {cell.casefold() for cell in row if "@" in cell} | {row[0].casefold()}
    found = [s for s in roster if own_ids & {i.casefold() for i in (s.id, *s.other_ids)}]
    if not found and sum(other[1] == row[1] for other in rows) == 1:
        name = normalized(row[1])
        found = [s for s in roster if name in name_forms(s.name) | name_forms(s.name_on_upload)]
    return found[0] if len(found) == 1 else None


def _owner(row: list[str], rows: Rows, students: Sequence[Enrolled]) -> Enrolled | None:
    number = participant_number(row[0])
    for student in students:
        if number and student.moodle_id == number:
            # The name must agree too, since a team's folder bears the group's number.
            is_blind = normalized(row[0]).startswith(normalized(student.name))
            if is_blind or same_name(student.name, row[1]) or same_name(row[1], student.name):
                return student
    # Those with no upload of their own have no number, unless the worksheet was the roster.
    return _on_roster(row, rows, [student for student in students if not student.moodle_id])


def _why_no_grade(worksheet: Worksheet, row: list[str], result: Result | None) -> str:
    if result is None:
        return "matches no upload, and no one on the roster"
    if reason := why_no_grade(result):
        return reason
    if not result.person.upload and worksheet.says_submitted(row):
        return "handed in, says the worksheet, but is not in the download. Grade a newer one"
    return ""


def write_moodle(
    homework: Homework,
    results: Sequence[Result],
    file: Path,
    worksheet: Worksheet,
    allow_unfinished: bool,
) -> tuple[list[str], list[str]]:
    """Write the filled-in worksheet. List those who are left out, and those whose grade is cut."""
    result_of = {result.person.enrolled: result for result in results}
    students = list(result_of)
    owners = [(row, _owner(row, worksheet.rows, students)) for row in worksheet.rows]
    matched = [(row, result_of[who] if who else None) for row, who in owners]
    placed = {result.person.enrolled.id for _, result in matched if result}
    if not placed:
        raise UserError(
            f"No one in {worksheet.file} matches this class. Moodle's numbers belong to one "
            "assignment: use the worksheet of the assignment that was graded. For teams, it "
            "must have its column of groups."
        )
    absent = [result.person for result in results if result.person.enrolled.id not in placed]
    unplaced = [
        f"{person.enrolled.id} ({person.enrolled.name}) is not in the worksheet. Download it "
        "again, with all participants shown."
        for person in absent
        if person.upload and not person.enrolled.excused
    ]
    stop_unless(allow_unfinished, unplaced)
    graded, left_out, cut = [], [], []
    for row, result in matched:
        # Moodle passes over an empty grade. One that came with the worksheet would look like ours.
        worksheet.set_grade(row, "")
        if reason := _why_no_grade(worksheet, row, result):
            left_out.append(f"{row[0]} ({row[1]}) {reason}")
        elif result:
            graded.append((row, result))
    require_tracks([result for _, result in graded])
    for row, result in graded:
        maximum = worksheet.maximum(row)
        grade = scaled_total(homework, result, maximum)
        if float(grade) > maximum:
            # Moodle would pass over it without a word.
            cut.append(f"{row[0]} ({row[1]}) earned {grade}, and gets {maximum:g}")
            grade = row[worksheet.maximum_column]
        worksheet.set_grade(row, grade)
    replace_files({file: worksheet.to_csv()})
    return left_out + [f"{person.enrolled.id} is not in the worksheet" for person in absent], cut
