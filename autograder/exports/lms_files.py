"""Files that an LMS imports. Tracks differ in size, so a grade is scaled to the LMS's maximum."""

import re
from collections.abc import Sequence
from pathlib import Path

from autograder.errors import UserError
from autograder.gradebook.homework import Homework
from autograder.gradebook.people import name_forms, same_name
from autograder.gradebook.results import Result
from autograder.gradebook.tables import write_csv
from autograder.intake.roster import participant_number, squeezed
from autograder.intake.sheets import Rows, read_sheet

_ANONYMOUS = "is anonymous: download the submissions again with names shown"
_DECIMAL = re.compile(r"\d+([.,]\d+)?")


def _require_tracks(results: Sequence[Result]) -> None:
    unsure = [
        r.person.enrolled.id for r in results if len(r.tracks) > 1 and not r.person.enrolled.excused
    ]
    if unsure:
        raise UserError(
            f"An LMS takes one total, but {len(unsure)} students have no track (the first is "
            f"{unsure[0]}). Grade with a roster that has a `track` column, or add --track."
        )


def _scaled(homework: Homework, result: Result, maximum: float) -> str:
    (track,) = result.tracks
    return f"{result.total(track) / (homework.possible(track) or 1) * maximum:.2f}"


def write_canvas(
    homework: Homework, results: Sequence[Result], file: Path, assignment: str, maximum: float
) -> list[str]:
    """Gives those who are left out, each with the reason."""
    known = [
        r
        for r in results
        if not r.person.open_issue and not r.person.enrolled.id.startswith("anon_")
    ]
    _require_tracks(known)
    rows: list[list[object]] = [["Points Possible", "", "", "", "", maximum]]
    for result in known:
        who = result.person.enrolled
        # Without Canvas's own id, it looks for the roster's id among its SIS ids and logins.
        ids = [who.canvas_id, "", ""] if who.canvas_id else ["", who.id, who.id]
        rows.append(
            [
                who.name or who.id,
                *ids,
                "",
                "EX" if who.excused else _scaled(homework, result, maximum),
            ]
        )
    write_csv(file, ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", assignment], rows)
    kept = {result.person.enrolled.id for result in known}
    return [
        f"{r.person.enrolled.id} {r.person.open_issue or _ANONYMOUS}"
        for r in results
        if r.person.enrolled.id not in kept
    ]


def _maximum_column(worksheet: Path, rows: Rows) -> int:
    """Headings are translated, so columns are known by content: the grade precedes its maximum."""
    columns = [set(column) for column in zip(*rows, strict=False)]
    found = [
        n for n, cells in enumerate(columns) if len(cells) == 1 and _DECIMAL.fullmatch(min(cells))
    ]
    if not found or found[-1] < 2:
        raise UserError(
            f"{worksheet} has no column of maximum grades. Give the grading worksheet just as "
            "Moodle wrote it, for an assignment that is graded in points."
        )
    return found[-1]


def _owner(row: list[str], by_number: dict[str, Result]) -> Result | None:
    """The name must agree too, since a team's folder bears the group's number."""
    result = by_number.get(participant_number(row[0]))
    name = result.person.enrolled.name if result else ""
    is_blind = squeezed(row[0]).startswith(squeezed(name))
    return result if is_blind or same_name(name, row[1]) or same_name(row[1], name) else None


def _namesake(row: list[str], rows: Rows, results: Sequence[Result]) -> Result | None:
    """A match by a name that is unique on both sides."""
    named = (result for result in results if result.person.enrolled.name and row[1])
    found = [
        result for result in named if squeezed(row[1]) in name_forms(result.person.enrolled.name)
    ]
    return found[0] if len(found) == 1 == sum(other[1] == row[1] for other in rows) else None


def write_moodle(
    homework: Homework, results: Sequence[Result], file: Path, worksheet: Path
) -> list[str]:
    """Gives those who are left out, each with the reason."""
    table, separator = read_sheet(worksheet)
    header, *rows = [row for row in table if any(row)] or [[]]
    column = _maximum_column(worksheet, rows)
    by_number = {r.person.enrolled.moodle_id: r for r in results if not r.person.open_issue}
    by_number.pop("", None)
    # Those with no upload of their own have no number, unless the worksheet was the roster.
    unnumbered = [r for r in results if not r.person.enrolled.moodle_id and not r.person.open_issue]
    matched = [(row, _owner(row, by_number) or _namesake(row, rows, unnumbered)) for row in rows]
    _require_tracks([result for _, result in matched if result])
    left_out = []
    for row, result in matched:
        if result is None:
            left_out.append(f"{row[0]} ({row[1]}) matches no upload, and no one on the roster")
        elif result.person.enrolled.excused:
            left_out.append(f"{row[0]} ({row[1]}) is excused, which a worksheet cannot say")
        else:
            mark = "," if "," in row[column] else "."
            row[column - 1] = _scaled(
                homework, result, float(row[column].replace(",", "."))
            ).replace(".", mark)
    filled = {result.person.enrolled.id for _, result in matched if result}
    if not filled:
        raise UserError(
            f"No one in {worksheet} matches this class. Moodle's numbers belong to one "
            "assignment: use the worksheet of the assignment that was graded."
        )
    write_csv(file, header, rows, separator, "utf-8-sig")
    absent = (r.person.enrolled.id for r in results if r.person.enrolled.id not in filled)
    return left_out + [f"{student} is not in the worksheet" for student in absent]
