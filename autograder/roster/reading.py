"""Read a roster: a TA's own table, an LMS's exported gradebook or a Moodle worksheet."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from autograder.lms import brightspace, canvas, moodle
from autograder.records.people import Enrolled, Roster
from autograder.roster.cells import read_days, read_excusal, read_id, read_notebooks, read_track
from autograder.roster.headings import (
    HEADINGS,
    IDS,
    KNOWN,
    check_headings,
    is_roster_heading,
    settings_given,
)
from autograder.roster.times import read_time, time_if_clear
from autograder.spreadsheets import Rows, read_sheets
from autograder.text import normalized
from course_utils.errors import UserError


def read_roster(file: Path, tracks: Sequence[str], notebooks: Sequence[str] = ()) -> Roster:
    sheet, rows = _roster_sheet(file)
    start = _header_place(rows) or 0
    header = [normalized(cell) for cell in rows[start]]
    try:
        check_headings(rows[start], rows[start + 1 :])
    except ValueError as error:
        raise UserError(f"{file} {error}") from None
    timings = moodle.timings(rows[start], rows[start + 1 :])
    students: dict[str, Enrolled] = {}
    assignments = brightspace.item_points(rows[start])
    body = zip(rows[start + 1 :], timings, strict=True)
    for number, (row, timing) in enumerate(body, start=start + 2):
        if _is_filler(row, header):
            continue
        if canvas.is_points_row(row):
            assignments = canvas.assignment_points(rows[start], row)
            continue
        try:
            if any(row[len(header) :]):
                raise ValueError("it has more cells than there are headings. Is a comma unquoted?")
            student = _student(dict(zip(header, row, strict=False)), header, tracks, notebooks)
            student = with_timing(student, timing)
            if canvas.is_test_student(student.name):
                continue
            if students.setdefault(student.id, student) != student:
                raise ValueError(f"the id {student.id} is already on an earlier row. Keep one.")
        except ValueError as error:
            raise UserError(f"{file}, row {number}: {error}") from None
    if not students:
        raise UserError(f"{file} lists no students under its headings.")
    used = [heading for heading in rows[start] if is_roster_heading(heading)]
    given = settings_given(rows[start])
    if "worksheet_time" in given or any(s.worksheet_deadline for s in students.values()):
        given |= {"worksheet_deadline"}
    return Roster(list(students.values()), used, sheet, assignments, given)


def with_timing(student: Enrolled, timing: moodle.Timing) -> Enrolled:
    """Add what Moodle's worksheet says of when a student handed in, and of their extension."""
    until = time_if_clear(timing.moved_deadline)
    # With an extension that cannot be read, the time alone would look late.
    is_usable = until or student.extension_days or not timing.moved_deadline
    time = time_if_clear(timing.handed_in) if is_usable else ""
    return replace(student, worksheet_time=time, worksheet_deadline=until)


def _header_place(rows: Rows) -> int | None:
    return next((n for n, row in enumerate(rows) if set(map(normalized, row)) & set(IDS)), None)


def _roster_sheet(file: Path) -> tuple[str, Rows]:
    """Find the sheet with ids and the most known headings. Of equals, take the one left open."""
    sheets, known_headings = read_sheets(file)[0], {}
    for name, rows in sheets.items():
        if (start := _header_place(rows)) is not None:
            known_headings[name] = sum(map(is_roster_heading, rows[start]))
    if not known_headings:
        where = f" on any of its sheets ({', '.join(sheets)})" if len(sheets) > 1 else ""
        raise UserError(
            f"{file} has no column of ids{where}. Head one `id`, `username` or `email`."
        )
    best = [name for name, count in known_headings.items() if count == max(known_headings.values())]
    if len(best) > 1 and best[0] != next(iter(sheets)):
        raise UserError(
            f"{file} has several sheets that could be the roster: {', '.join(best)}. "
            "Save it with the right one open."
        )
    return best[0], [[" ".join(cell.split()) for cell in row] for row in sheets[best[0]]]


def _is_filler(row: list[str], header: list[str]) -> bool:
    """Tell whether a row is empty, the headings again, or Canvas's row of posting policies."""
    if not normalized("".join(row)) or [normalized(cell) for cell in row] == header:
        return True
    says_who = any(cell and name in KNOWN for name, cell in zip(header, row, strict=False))
    return canvas.is_gradebook(header) and not says_who


def _student(
    cells: dict[str, str], header: list[str], tracks: Sequence[str], notebooks: Sequence[str]
) -> Enrolled:
    def field(name: str) -> str:
        return next((cells[heading] for heading in HEADINGS[name] if heading in cells), "")

    ids = [read_id(cells[heading]) for heading in IDS if cells.get(heading, "").strip("#")]
    if not ids:
        raise ValueError("it has no id. Give it one, or delete the row.")
    canvas_id = cells.get("canvasid") or cells.get("canvasuserid", "")
    if not canvas_id and canvas.is_gradebook(header):
        canvas_id = cells.get("id", "")
    return Enrolled(
        id=ids[0],
        name=field("name") or f"{field('first')} {field('last')}".strip(),
        other_ids=tuple(ids[1:]),
        track=read_track(field("track"), tracks),
        extension_days=read_days(field("extension_days"), "extension"),
        excused=read_excusal(field("excused")),
        group=field("group"),
        canvas_id=read_id(canvas_id),
        moodle_id=moodle.participant_number(cells.get("identifier", "")),
        org_defined_id=read_id(cells.get("orgdefinedid", "")),
        username=read_id(cells.get("username", "")),
        submitted_at=read_time(field("submitted_at")),
        late_days=read_days(field("late_days"), "lateness")
        if field("late_days").strip("-")
        else None,
        excused_notebooks=read_notebooks(field("excused_notebooks"), notebooks),
    )
