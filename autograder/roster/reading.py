"""Read a roster: a TA's own table, or an LMS's exported gradebook or worksheet."""

from collections.abc import Sequence
from pathlib import Path

from autograder import lms
from autograder.lms.system import Cells
from autograder.records.people import Enrolled, Roster
from autograder.records.times import read_time
from autograder.roster.cells import read_days, read_excusal, read_id, read_notebooks, read_track
from autograder.roster.headings import (
    HEADINGS,
    check_headings,
    id_headings,
    is_roster_heading,
    known_headings,
    settings_given,
)
from autograder.spreadsheets import Rows, read_sheets
from autograder.text import normalized
from course_utils.errors import UserError


def read_roster(file: Path, tracks: Sequence[str], notebooks: Sequence[str] = ()) -> Roster:
    sheet, table, heading_row = _find_roster(file)
    headings, rows = table[heading_row], table[heading_row + 1 :]
    try:
        check_headings(headings, rows)
    except ValueError as error:
        raise UserError(f"{file} {error}") from None
    # As a spreadsheet numbers them.
    numbered_rows = dict(enumerate(rows, start=heading_row + 2))
    students = _read_students(file, headings, numbered_rows, tracks, notebooks)
    assignments: dict[str, float] = {}
    for system in lms.SYSTEMS:
        assignments |= system.assignment_points(headings, rows)
    settings = settings_given(headings)
    # A worksheet's deadlines have no column of their own.
    if "worksheet_time" in settings or any(student.worksheet_deadline for student in students):
        settings |= {"worksheet_deadline"}
    used = [heading for heading in headings if is_roster_heading(heading)]
    return Roster(students, used, sheet, assignments, settings)


def _find_roster(file: Path) -> tuple[str, Rows, int]:
    """Give the name of the roster's sheet, its rows, and the index of its row of headings.

    It is the sheet with ids and the most known headings. Of equals, it is the one left open.
    """
    sheets, _ = read_sheets(file)
    ids = set(id_headings())
    heading_rows, scores = {}, {}
    for name, rows in sheets.items():
        for index, row in enumerate(rows):
            if ids.intersection(map(normalized, row)):
                heading_rows[name] = index
                scores[name] = sum(map(is_roster_heading, row))
                break
    if not scores:
        where = f" on any of its sheets ({', '.join(sheets)})" if len(sheets) > 1 else ""
        raise UserError(
            f"{file} has no column of ids{where}. Head one `id`, `username` or `email`."
        )
    best = [name for name, score in scores.items() if score == max(scores.values())]
    left_open = next(iter(sheets))
    if len(best) > 1 and left_open not in best:
        raise UserError(
            f"{file} has several sheets that could be the roster: {', '.join(best)}. "
            "Save it with the right one open."
        )
    tidy_rows = [[" ".join(cell.split()) for cell in row] for row in sheets[best[0]]]
    return best[0], tidy_rows, heading_rows[best[0]]


def _read_students(
    file: Path,
    headings: Sequence[str],
    numbered_rows: dict[int, list[str]],
    tracks: Sequence[str],
    notebooks: Sequence[str],
) -> list[Enrolled]:
    header = [normalized(heading) for heading in headings]
    cells_by_number, students = {}, []
    for number, row in numbered_rows.items():
        if _is_filler(row, header):
            continue
        try:
            cells_by_number[number] = _cells_of(row, header)
            students.append(_student(cells_by_number[number], header, tracks, notebooks))
        except ValueError as error:
            raise UserError(f"{file}, row {number}: {error}") from None
    for system in lms.SYSTEMS:
        students = system.with_times(students, list(cells_by_number.values()))
    by_id: dict[str, Enrolled] = {}
    for number, student in zip(cells_by_number, students, strict=True):
        if any(system.is_test_student(student.name) for system in lms.SYSTEMS):
            continue
        if by_id.setdefault(student.id, student) != student:
            raise UserError(
                f"{file}, row {number}: the id {student.id} is already on an earlier row. Keep one."
            )
    if not by_id:
        raise UserError(f"{file} lists no students under its headings.")
    return list(by_id.values())


def _is_filler(row: list[str], header: list[str]) -> bool:
    """Tell whether a row is empty, repeats the headings, or is an LMS's addition."""
    if not normalized("".join(row)) or [normalized(cell) for cell in row] == header:
        return True
    filled = {heading for heading, cell in zip(header, row, strict=False) if cell}
    names_someone = not filled.isdisjoint(known_headings())
    return any(system.is_extra_row(row, header, names_someone) for system in lms.SYSTEMS)


def _cells_of(row: list[str], header: list[str]) -> Cells:
    """Give a row's cells by their headings, with each id as it was before any spreadsheet."""
    if any(row[len(header) :]):
        raise ValueError("it has more cells than there are headings. Is a comma unquoted?")
    cells = dict(zip(header, row, strict=False))
    ids = {heading: read_id(cells[heading]) for heading in id_headings() if heading in cells}
    return cells | ids


def _student(
    cells: Cells, header: list[str], tracks: Sequence[str], notebooks: Sequence[str]
) -> Enrolled:
    def cell(field: str) -> str:
        return next((cells[heading] for heading in HEADINGS[field] if heading in cells), "")

    ids = [cells[heading] for heading in id_headings() if cells.get(heading)]
    if not ids:
        raise ValueError("it has no id. Give it one, or delete the row.")
    lms_ids = {system.name: system.id_on_roster(cells, header) for system in lms.SYSTEMS}
    gives_late_days = cell("late_days").strip("-")
    return Enrolled(
        id=ids[0],
        name=cell("name") or f"{cell('first_name')} {cell('last_name')}".strip(),
        other_ids=tuple(ids[1:]),
        track=read_track(cell("track"), tracks),
        extension_days=read_days(cell("extension_days"), "extension"),
        excused=read_excusal(cell("excused")),
        group=cell("group"),
        lms_ids={system: lms_id for system, lms_id in lms_ids.items() if lms_id},
        username=cells.get("username", ""),
        submitted_at=read_time(cell("submitted_at")),
        late_days=read_days(cell("late_days"), "lateness") if gives_late_days else None,
        excused_notebooks=read_notebooks(cell("excused_notebooks"), notebooks),
    )
