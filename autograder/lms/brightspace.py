"""Brightspace: its download, its exported grades as a roster, and the file that it imports."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime

from dateutil import parser

from autograder.lms.common import if_mostly, read_points, with_earlier_files
from autograder.records.people import Enrolled
from autograder.records.uploads import Entries, Member, Origin, Upload
from course_utils.text import printable

NAME = "Brightspace"
# A folder for each attempt, such as "12345-6789 - Ada Li - Dec 3, 2026 905 PM". Some sites send
# loose files, whose own names follow, put the student's number before the name, or join with "_".
_ENTRY = re.compile(
    r"(?P<id>\d+)-\d+(?: - |_)(?:(?P<number>[^\s_\d]*\d[^\s_]*)(?: - |_))?(?P<name>.+?)(?: ?- |_)"
    r"(?P<date>[^\W\d_]+\.?[ _]\d{1,2},?[ _]\d{4}|\d{1,2}\.?[ _][^\W\d_]+\.?,?[ _]\d{4})[ _]"
    r"(?P<hour>\d{1,2})[:_]?(?P<minute>\d\d)(?:[\s_]?(?P<half>[AaPp])\.?[Mm]\.?)?"
    r"(?:(?: - |_)(?P<file>.*))?",
    re.S,
)
_INDEX = "index.html"
_GRADE_HEADING = re.compile(r"(?P<item>.+) Points Grade(?: <.*?MaxPoints:(?P<points>[\d.,]+).*>)?")
# Each column of an item or a category ends in one of these.
_OWN_HEADING = re.compile(r".+ (Grade|Symbol|Numerator|Denominator)( <.*>)?")


def is_own_name(name: str) -> bool:
    return bool(_ENTRY.fullmatch(name))


def own_entries(entries: Entries) -> Entries:
    if not any(map(is_own_name, entries)):
        return {}
    return if_mostly(entries, lambda name: name == _INDEX or is_own_name(name))


def read_uploads(entries: Entries) -> list[Upload]:
    """Take each student's latest attempt. Its time has no zone, so it only orders them."""
    attempts = defaultdict(list)
    for match in filter(None, map(_ENTRY.fullmatch, entries)):
        attempts[match["id"]].append((_time_of(match), match))
    uploads = []
    for number, own in attempts.items():
        # Where a time cannot be read, all attempts are kept, and the fuller notebook is graded.
        latest = max(time for time, _ in own) if all(time for time, _ in own) else ""
        kept = [match for time, match in own if latest in (time, "")]
        member = Member(
            number, printable(kept[0]["name"]), student_number=printable(kept[0]["number"] or "")
        )
        files = [file for match in kept for file in entries[match.string]]
        earlier = [file for _, match in own if match not in kept for file in entries[match.string]]
        files = with_earlier_files(files, earlier)
        uploads.append(Upload(number, files, Origin(NAME, (member,), latest)))
    return uploads


def _time_of(match: re.Match[str]) -> str:
    date, half = match["date"].replace("_", " "), f" {match['half']}m" if match["half"] else ""
    with suppress(ValueError, OverflowError):
        time: datetime = parser.parse(f"{date} {match['hour']}:{match['minute']}{half}")
        return time.isoformat()
    return ""


def is_own_heading(heading: str) -> bool:
    return bool(_OWN_HEADING.fullmatch(heading))


def item_points(headings: Iterable[str]) -> dict[str, float]:
    """Read what each grade item in an export is out of, by the item's name."""
    matches = filter(None, map(_GRADE_HEADING.fullmatch, headings))
    return {match["item"]: read_points(match["points"] or "") for match in matches}


def import_table(item: str, grades: Iterable[tuple[Enrolled, str]]) -> list[list[str]]:
    """Lay grades out as Brightspace imports them, headings first."""
    rows = list(grades)
    if rows and all(who.org_defined_id for who, _ in rows):
        heading, ids = "OrgDefinedId", [who.org_defined_id for who, _ in rows]
    else:
        heading, ids = "Username", [who.username or who.id for who, _ in rows]
    table = [[f"#{own}", grade, "#"] for own, (_, grade) in zip(ids, rows, strict=True)]
    return [[heading, f"{item} Points Grade", "End-of-Line Indicator"], *table]
