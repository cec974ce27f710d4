"""Canvas: its download, its exported gradebook as a roster, and the file that it imports."""

import re
from collections import defaultdict
from collections.abc import Iterable

from autograder.lms.common import if_mostly, is_loose_file, read_points
from autograder.records.people import Enrolled
from autograder.records.uploads import Entries, Member, Origin, Upload
from autograder.text import normalized
from course_utils.text import printable

NAME = "Canvas"
# A download is loose files such as liada_LATE_12_503_hand_in.zip: name, user id and file number.
# A longer number than 18 digits is not Canvas's own, and may be too long to convert.
_FILE = r"_(?:(?:(?P<number>\d{1,18})|\d+)_.+|text\.html|link\.html)"
# Unlike \w, this takes the combining marks that Canvas keeps: accents, and Hindi's vowel signs.
_LETTER = r"[0-9A-Za-z_\x80-\U0010ffff]"
# A name may end in a short number, as team_1 does.
_NAME = rf"(?P<name>{_LETTER}*?(?:_\d{{1,2}}(?=_\d{{3,}}_[1-9]\d{{2,}}_))?)"
_NAMED = re.compile(rf"{_NAME}_(?P<late>LATE_)?(?P<id>\d+){_FILE}", re.S)
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<id>anon_[0-9A-Za-z]{{5}}){_FILE}", re.S)
# The grade that Canvas imports as an excusal.
EXCUSED = "EX"
_LONGEST_NAME = 60
_POINTS_ROW = "Points Possible"
_ASSIGNMENT_HEADING = re.compile(r".+ \(\d+\)")


def _match(name: str) -> re.Match[str] | None:
    return _ANONYMOUS.fullmatch(name) or _NAMED.fullmatch(name)


def _matches_by_member(entries: Entries) -> dict[Member, list[re.Match[str]]]:
    found = defaultdict(list)
    for match in filter(None, map(_match, entries)):
        found[Member(match["id"], printable(match.groupdict().get("name", "")))].append(match)
    return found


def is_own_name(name: str) -> bool:
    return bool(_match(name))


def own_entries(entries: Entries) -> Entries:
    own = if_mostly(entries, lambda name: is_loose_file(entries[name]) and is_own_name(name))
    members = _matches_by_member(own)
    # In ada_2026_10_hw.zip and bo_2026_10_hw.zip, the number is a year and not an id.
    return own if len({member.id for member in members}) == len(members) else {}


def read_uploads(entries: Entries) -> list[Upload]:
    """Canvas sends only the latest attempt, under a group's name where there are groups."""
    uploads = []
    for member, matches in _matches_by_member(entries).items():
        origin = Origin(
            NAME,
            (member,),
            flagged_late=bool(matches[0]["late"]),
            is_anonymous=matches[0].re is _ANONYMOUS,
            file_numbers=tuple(int(match["number"]) for match in matches if match["number"]),
        )
        uploads.append(Upload(member.id, [entries[match.string][0] for match in matches], origin))
    return uploads


def is_test_student(name: str) -> bool:
    """Tell whether this is Canvas's name for an instructor who tries the course as a student."""
    return normalized(name) in ("studenttest", "teststudent")


def is_gradebook(header: list[str]) -> bool:
    """Tell whether a roster with these normalized headings is Canvas's exported gradebook."""
    has_names = "student" in header or header[:3] == ["lastname", "firstname", "id"]
    return "sisuserid" in header or (has_names and {"id", "section"} <= set(header))


def is_own_heading(heading: str, header: list[str]) -> bool:
    """Tell whether Canvas wrote this heading, in a roster with these normalized headings."""
    if "canvasgroupid" in header and normalized(heading) in ("canvasgroupid", "groupid"):
        return True
    # In a TA's own table, "Extension (2)" is a second column of extensions.
    is_numbered_copy = re.fullmatch(r"\w+ \(\d\)", heading) and not is_gradebook(header)
    return bool(_ASSIGNMENT_HEADING.fullmatch(heading)) and not is_numbered_copy


def is_points_row(row: list[str]) -> bool:
    return normalized(_POINTS_ROW) in map(normalized, row)


def assignment_points(headings: list[str], points_row: list[str]) -> dict[str, float]:
    """Read what each assignment in an exported gradebook is out of, by its column's heading."""
    return {
        heading: read_points(text)
        for heading, text in zip(headings, points_row, strict=False)
        if _ASSIGNMENT_HEADING.fullmatch(heading)
    }


def import_table(
    assignment: str, out_of: float, grades: Iterable[tuple[Enrolled, str]]
) -> list[list[object]]:
    """Lay grades out as Canvas's gradebook imports them, headings first."""
    rows: list[list[object]] = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", assignment],
        [_POINTS_ROW, "", "", "", "", float(out_of)],
    ]
    for who, grade in grades:
        # Without Canvas's own id, it looks for the roster's id among its SIS ids and logins.
        ids = [who.canvas_id, "", ""] if who.canvas_id else ["", who.id, who.id]
        rows.append([who.name or who.id, *ids, "", grade])
    return rows


def feedback_name(file_name: str, origin: Origin) -> str:
    """Name the file that takes feedback back to one file of an upload. Give nothing for another.

    Canvas reads the first two numbers as the user and the file. A student chose what follows.
    """
    match = _match(file_name)
    if not (match and match["number"] and int(match["number"]) in origin.file_numbers):
        return ""
    start = file_name[: match.end("number")]
    if match.re is _NAMED:
        start = re.sub(r"[\W_]", "", match["name"]) + start[match.end("name") :]
    chosen = re.sub(r"[^\w.-]|\.\.+", "_", file_name[match.end("number") + 1 :])
    return f"{start}_{chosen[-_LONGEST_NAME:]}"
