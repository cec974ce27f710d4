"""Read a roster: a TA's own table, a Canvas gradebook export or a Moodle grading worksheet."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import UserError
from autograder.intake.sheets import read_sheet

# Headings without case, spaces or punctuation. Among the ids, the first that is present leads.
_IDS = (
    *("id", "studentid", "sid", "studentnumber", "canvasid", "identifier", "idnumber"),
    *("sisuserid", "sisloginid", "userid", "username", "login", "email", "emailaddress"),
)
_HEADINGS = {
    "name": ("name", "student", "fullname", "studentname"),
    "first": ("firstname", "givenname"),
    "last": ("lastname", "surname", "familyname"),
    "track": ("track",),
    "extension": ("extension", "extensiondays", "extensions"),
    "excused": ("excused", "excusal", "excuse"),
    "group": ("group", "team"),
}
_YES, _NO = ("yes", "y", "x", "true", "1", "ex", "excused"), ("", "no", "n", "false", "0", "-")
_NOT_STUDENTS = ("pointspossible", "manualposting", "studenttest", "teststudent")
_PARTICIPANT = re.compile(r"[^\d]*[^\W\d][^\d]*?\s*(\d+)")


@dataclass(frozen=True)
class Enrolled:
    id: str
    name: str = ""
    other_ids: tuple[str, ...] = ()
    track: str = ""
    extension_days: float = 0
    excused: bool = False
    group: str = ""
    canvas_id: str = ""
    moodle_id: str = ""


def squeezed(text: str) -> str:
    """Letters and digits only, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def participant_number(identifier: str) -> str:
    """Moodle's "Participant 12", in any language."""
    return found[1] if (found := _PARTICIPANT.fullmatch(identifier.strip())) else ""


def read_roster(file: Path, tracks: Sequence[str]) -> tuple[list[Enrolled], list[str]]:
    """The students, and the headings that were used."""
    rows = [[" ".join(cell.split()) for cell in row] for row in read_sheet(file)[0]]
    start = next((n for n, row in enumerate(rows) if set(map(squeezed, row)) & set(_IDS)), None)
    if start is None:
        raise UserError(f"{file} has no column of ids. Head one `id`, `username` or `email`.")
    header = [squeezed(cell) for cell in rows[start]]
    known = [*_IDS, *(heading for headings in _HEADINGS.values() for heading in headings)]
    for heading in (heading for heading in known if header.count(heading) > 1):
        raise UserError(f"{file} has two columns headed `{heading}`. Remove or rename one.")
    students: dict[str, Enrolled] = {}
    for number, row in enumerate(rows[start + 1 :], start=start + 2):
        cells = dict(zip(header, row, strict=False))
        repeated = [squeezed(cell) for cell in row] == header
        if not squeezed("".join(row)) or repeated or squeezed(row[0]) in _NOT_STUDENTS:
            continue
        if "sisuserid" in header and not cells.get("id") and not row[0]:
            continue  # Canvas's row of posting policies.
        try:
            if any(row[len(header) :]):
                raise ValueError("it has more cells than there are headings. Is a comma unquoted?")
            student = _student(cells, header, tracks)
            if students.setdefault(student.id, student) != student:
                raise ValueError(f"the id {student.id} is already on an earlier row. Keep one.")
        except ValueError as error:
            raise UserError(f"{file}, row {number}: {error}") from None
    if not students:
        raise UserError(f"{file} lists no students under its headings.")
    return list(students.values()), [h for h in rows[start] if squeezed(h) in known]


def _student(cells: dict[str, str], header: list[str], tracks: Sequence[str]) -> Enrolled:
    def field(name: str) -> str:
        return next((cells[heading] for heading in _HEADINGS[name] if heading in cells), "")

    ids = [_id(cells[heading]) for heading in _IDS if cells.get(heading)]
    if not ids:
        raise ValueError("it has no id. Give it one, or delete the row.")
    is_canvas = "sisuserid" in header or {"student", "id", "section"} <= set(header)
    return Enrolled(
        id=ids[0],
        name=field("name") or f"{field('first')} {field('last')}".strip(),
        other_ids=tuple(ids[1:]),
        track=_track(field("track"), tracks),
        extension_days=_days(field("extension")),
        excused=_is_excused(field("excused")),
        group=field("group"),
        canvas_id=_id(cells.get("canvasid") or (cells.get("id", "") if is_canvas else "")),
        moodle_id=participant_number(cells.get("identifier", "")),
    )


def _id(text: str) -> str:
    if re.fullmatch(r"\d([.,]\d+)?E\+\d+", text, re.I):
        raise ValueError(f"a spreadsheet has rounded the id {text}. Format the ids as text.")
    # Spreadsheets keep an id as text with ="007" or '007, and make a number of it with 7.0.
    found = re.fullmatch(r"""="(.*)"|'(.*)|(\d+)[.,]0""", text)
    return found[found.lastindex or 0] if found else text


def _track(text: str, tracks: Sequence[str]) -> str:
    words = [squeezed(text), *re.findall(r"\d+|[^\W\d]+", text.casefold())]
    found = [track for track in tracks if squeezed(track) in words]
    if text and len(found) != 1:
        raise ValueError(f"the track {text!r} is not one of {', '.join(tracks)}.")
    return found[0] if text else ""


def _days(text: str) -> float:
    found = re.fullmatch(r"\+?(\d{1,3}(?:[.,]\d{1,2})?)(?: ?(?:d|days?))?", text, re.I)
    if not found and text.casefold() not in _NO:
        raise ValueError(f"the extension {text!r} is not a number of days, such as 2 or 1.5.")
    return float(found[1].replace(",", ".")) if found else 0


def _is_excused(text: str) -> bool:
    if text.casefold() not in _YES + _NO:
        raise ValueError(f"write yes or no under `excused`, not {text!r}.")
    return text.casefold() in _YES
