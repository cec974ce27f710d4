"""Blackboard: its download, with every attempt and its receipt, and its Grade Center's sheet."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime

from dateutil import parser

from autograder.lms.common import (
    if_mostly,
    is_loose_file,
    read_points,
    read_text,
    with_earlier_files,
)
from autograder.records.uploads import Entries, Member, Origin, Upload
from autograder.text import shared_start
from course_utils.text import printable

NAME = "Blackboard"
# Such as HW_2_a_li_attempt_2026-10-05-20-30-10_hw.zip: the assignment, the user name and a time.
# The word "attempt" is translated.
_FILE = re.compile(
    r"(?P<who>.+?)_(?P<word>[^_\d]+)_(?P<stamp>\d{4}(?:-\d\d){5})"
    r"(?:(?P<receipt>\.txt)|_(?P<name>.*))",
    re.S,
)
# Such as "Quiz 3 [Total Pts: 10 Score] |664617". A column that Blackboard works out says "up to".
_GRADE_HEADING = re.compile(r"(?P<title>.+?) \[[^:\]]+: (?P<points>\d+(?:[.,'’\s]\d+)*).*\] ?\|\d+")
_RECEIPT_SIZE = 10_000


def is_own_name(name: str) -> bool:
    return bool(_FILE.fullmatch(name))


def own_entries(entries: Entries) -> Entries:
    found = if_mostly(entries, lambda name: is_loose_file(entries[name]) and is_own_name(name))
    matches = list(filter(None, map(_FILE.fullmatch, found)))
    # In hw_ada_2026-10-05-20-30-10_a.zip and hw_bo_2026-10-05-20-30-10_a.zip, the word is a name.
    has_one_word = len({match["word"] for match in matches}) == 1
    return found if has_one_word or any(match["receipt"] for match in matches) else {}


def read_uploads(entries: Entries) -> list[Upload]:
    """Take each student's latest attempt."""
    matches_of = defaultdict(list)
    for match in filter(None, map(_FILE.fullmatch, entries)):
        matches_of[match["who"]].append(match)
    # Both the assignment's title and a user name may hold underscores.
    title = "_".join(shared_start([who.split("_")[:-1] for who in matches_of]))
    uploads = []
    for who, matches in matches_of.items():
        stamp = max(match["stamp"] for match in matches)
        latest = [(match, entries[match.string][0]) for match in matches if match["stamp"] == stamp]
        receipt = "".join(read_text(f, _RECEIPT_SIZE) for match, f in latest if match["receipt"])
        named = re.match(r"[^:：\n]+[:：]\s*(.*?) *\(([^()\n]+)\)\s*$", receipt, re.M)
        if named and who.endswith(f"_{named[2]}"):
            member = Member(printable(named[2]), printable(named[1]))
        else:
            member = Member(printable(who.removeprefix(f"{title}_")))
        files = [file for match, file in latest if not match["receipt"]]
        earlier = [
            entries[match.string][0]
            for match in matches
            if match["stamp"] != stamp and not match["receipt"]
        ]
        origin = Origin(NAME, (member,), _time_on(receipt) or _in_iso(stamp))
        uploads.append(Upload(member.id, with_earlier_files(files, earlier), origin))
    return uploads


def _in_iso(stamp: str) -> str:
    with suppress(ValueError):
        return datetime.strptime(stamp, "%Y-%m-%d-%H-%M-%S").isoformat()
    return ""


def _time_on(receipt: str) -> str:
    """Read the time from a receipt in English. The one in a file's name has no zone."""
    if line := re.search(r"^Date Submitted: *(.*\d{4}.*:\d\d.*) ([A-Z]{3,5})\s*$", receipt, re.M):
        with suppress(ValueError, OverflowError):
            time = parser.parse(line[1].replace("o'clock", ""), ignoretz=True)
            return f"{time.isoformat()} {line[2]}"
    return ""


def is_own_heading(heading: str) -> bool:
    return bool(re.search(r"\|\d+$", heading))


def grade_columns(headings: Iterable[str]) -> dict[str, tuple[str, float]]:
    """Find a Grade Center sheet's columns of grades. Give each one's title and points."""
    matches = filter(None, map(_GRADE_HEADING.fullmatch, headings))
    return {m.string: (m["title"], read_points(m["points"])) for m in matches}
