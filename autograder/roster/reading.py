"""Read a roster: a TA's own table, an LMS's exported gradebook or a Moodle worksheet."""

from collections.abc import Sequence
from pathlib import Path

from autograder.errors import UserError
from autograder.lms import brightspace, canvas, moodle
from autograder.records.people import SETTINGS, Enrolled, Roster
from autograder.roster.cells import (
    read_days,
    read_excusal,
    read_id,
    read_notebooks,
    read_time,
    read_track,
)
from autograder.spreadsheets import Rows, read_sheets
from autograder.text import normalized

# Headings without case, spaces or punctuation. The first id that is present is the main one.
_IDS = (
    *("id", "studentid", "sid", "studentnumber", "canvasid", "canvasuserid", "identifier"),
    *(
        "orgdefinedid",
        "idnumber",
        "sisuserid",
        "sisloginid",
        "userid",
        "username",
        "login",
        "loginid",
    ),
    *("email", "emailaddress"),
)
_HEADINGS = {
    "name": ("name", "student", "fullname", "studentname"),
    "first": ("firstname", "givenname"),
    "last": ("lastname", "surname", "familyname"),
    "track": ("track",),
    "extension_days": ("extension", "extensiondays", "extensions"),
    "excused": ("excused", "excusal", "excuse"),
    "excused_notebooks": ("excusedproblems", "excusedproblem", "excusedfrom"),
    "submitted_at": ("submittedat", "submissiontime"),
    "late_days": ("latedays", "dayslate"),
    "group": ("group", "team", "groupname", "teamname"),
}
_KNOWN = (*_IDS, *(heading for headings in _HEADINGS.values() for heading in headings))


def is_roster_heading(heading: str) -> bool:
    return normalized(heading) in _KNOWN


def read_roster(file: Path, tracks: Sequence[str], notebooks: Sequence[str] = ()) -> Roster:
    sheet, rows = _roster_sheet(file)
    start = _header_place(rows) or 0
    header = [normalized(cell) for cell in rows[start]]
    for heading in _KNOWN:
        if header.count(heading) > 1:
            raise UserError(f"{file} has two columns headed `{heading}`. Remove or rename one.")
    students: dict[str, Enrolled] = {}
    assignments = brightspace.item_points(rows[start])
    for number, row in enumerate(rows[start + 1 :], start=start + 2):
        if _is_filler(row, header):
            continue
        if canvas.is_points_row(row):
            assignments = canvas.assignment_points(rows[start], row)
            continue
        try:
            if any(row[len(header) :]):
                raise ValueError("it has more cells than there are headings. Is a comma unquoted?")
            student = _student(dict(zip(header, row, strict=False)), header, tracks, notebooks)
            if canvas.is_test_student(student.name):
                continue
            if students.setdefault(student.id, student) != student:
                raise ValueError(f"the id {student.id} is already on an earlier row. Keep one.")
        except ValueError as error:
            raise UserError(f"{file}, row {number}: {error}") from None
    if not students:
        raise UserError(f"{file} lists no students under its headings.")
    used = [heading for heading in rows[start] if is_roster_heading(heading)]
    given = frozenset(name for name in SETTINGS if set(_HEADINGS[name]) & set(header))
    return Roster(list(students.values()), used, sheet, assignments, given)


def _header_place(rows: Rows) -> int | None:
    return next((n for n, row in enumerate(rows) if set(map(normalized, row)) & set(_IDS)), None)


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
    says_who = any(cell and name in _KNOWN for name, cell in zip(header, row, strict=False))
    return canvas.is_gradebook(header) and not says_who


def _student(
    cells: dict[str, str], header: list[str], tracks: Sequence[str], notebooks: Sequence[str]
) -> Enrolled:
    def field(name: str) -> str:
        return next((cells[heading] for heading in _HEADINGS[name] if heading in cells), "")

    ids = [read_id(cells[heading]) for heading in _IDS if cells.get(heading, "").strip("#")]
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
