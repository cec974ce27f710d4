"""Fill in one column of a sheet that was downloaded from Blackboard's Grade Center."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from autograder.gradebook.marks.results import Result
from autograder.gradebook.writing import replace_files
from autograder.lms import blackboard
from autograder.records.homework import Homework
from autograder.reports.columns import find_column
from autograder.reports.totals import require_tracks, scaled_total, stop_unless, why_no_grade
from autograder.spreadsheets import guarded_csv, read_sheets
from autograder.text import normalized
from course_utils.errors import UserError


def write_blackboard(
    homework: Homework,
    results: Sequence[Result],
    file: Path,
    worksheet: Path,
    assignment: str | None,
    allow_unfinished: bool,
) -> list[str]:
    """Write the file, and list those who are left out, each with the reason.

    It holds no other column, so that uploading it cannot put an old grade back.
    """
    usernames, heading, maximum = _read(worksheet, homework.title, assignment)
    by_id = defaultdict(list)
    for result in results:
        who = result.person.enrolled
        for own in {
            own.casefold() for own in ([who.username] if who.username else [who.id, *who.other_ids])
        }:
            by_id[own].append(result)
    owners = {name: found[0] for name in usernames if len(found := by_id[name.casefold()]) == 1}
    placed = {result.person.enrolled.id for result in owners.values()}
    absent = [result.person for result in results if result.person.enrolled.id not in placed]
    unplaced = [
        f"{person.enrolled.id} has no row in {worksheet}. Download the whole Grade Center, or "
        "give the roster a `username` column."
        for person in absent
        if person.upload and not person.enrolled.excused
    ]
    stop_unless(allow_unfinished, unplaced)
    reasons = {
        name: why_no_grade(owners[name]) if name in owners else "matches no one in this class"
        for name in usernames
    }
    graded = {name: owners[name] for name in usernames if not reasons[name]}
    require_tracks(list(graded.values()))
    rows = [[name, scaled_total(homework, result, maximum)] for name, result in graded.items()]
    replace_files({file: guarded_csv([["Username", heading], *rows], "utf-8-sig")})
    left_out = [f"{name} {reason}" for name, reason in reasons.items() if reason]
    return left_out + [f"{person.enrolled.id} is not in the sheet" for person in absent]


def _read(worksheet: Path, title: str, assignment: str | None) -> tuple[list[str], str, float]:
    """Read a sheet's user names, and the heading and points of the column to fill."""
    rows = [row for table in read_sheets(worksheet)[0].values() for row in table]
    start = next((n for n, row in enumerate(rows) if "username" in map(normalized, row)), None)
    if start is None or not (columns := blackboard.grade_columns(rows[start])):
        raise UserError(
            f"{worksheet} needs a column `Username`, and one headed like `Quiz 3 [Total Pts: 10] "
            "|664617`. In the Grade Center choose Work Offline, then Download."
        )
    titles = {heading: own for heading, (own, _) in columns.items()}
    if not (heading := find_column(titles, assignment, title)):
        raise UserError(f"Choose the column with --assignment: {', '.join(titles.values())}.")
    if not columns[heading][1]:
        raise UserError(
            f"It is unclear what {heading} is out of. Give it points in Blackboard, with two "
            "decimals at most, and download the sheet again."
        )
    place = list(map(normalized, rows[start])).index("username")
    names = (cell.strip() for row in rows[start + 1 :] for cell in row[place : place + 1])
    return list(dict.fromkeys(filter(None, names))), heading, columns[heading][1]
