"""Know a roster's columns by their headings."""

import difflib
import re
from collections.abc import Sequence
from itertools import pairwise

from autograder.lms import blackboard, brightspace, canvas, moodle
from autograder.records.people import SETTINGS
from autograder.text import normalized

# Headings without case, spaces or punctuation. The first id that is present is the main one.
IDS = (
    *("id", "studentid", "sid", "studentnumber", "canvasid", "canvasuserid", "identifier"),
    *("orgdefinedid", "idnumber", "sisuserid", "sisloginid", "userid", "username"),
    *("login", "loginid", "email", "emailaddress"),
)
HEADINGS = {
    "name": ("name", "student", "fullname", "studentname"),
    "first": ("firstname", "givenname"),
    "last": ("lastname", "surname", "familyname"),
    "track": ("track",),
    "extension_days": ("extension", "extensiondays", "extensions"),
    "excused": ("excused", "excusal", "excuse", "excusedyn", "excusedyesno"),
    "excused_notebooks": ("excusedproblems", "excusedproblem", "excusedfrom"),
    "submitted_at": ("submittedat", "submissiontime"),
    "worksheet_time": (moodle.TIME_HEADING,),
    # It has no column of its own: Moodle writes it into the status.
    "worksheet_deadline": (),
    "late_days": ("latedays", "dayslate"),
    "group": ("group", "team", "groupname", "teamname"),
}
KNOWN = (*IDS, *(heading for headings in HEADINGS.values() for heading in headings))
# For each heading that bears on a total, the words that suggest that a TA meant it.
_SUGGESTIVE_WORDS = {
    "`track`": ("track",),
    "`extension`": ("extension", "extended", "ext", "extradays", "deadline", "due"),
    "`excused` or `excused problems`": ("excused", "excusal", "exempt", "exemption", "waived"),
    "`late days`": ("late", "lateness", "latedays", "slipdays"),
    "`submitted at`": ("submitted", "submission", "timestamp", "handedin", "turnedin"),
    "`group`": ("group", "team"),
}
# A heading that ends so is about something else, as "Extension reason" is.
_HARMLESS_ENDINGS = (
    *("reason", "note", "notes", "comment", "comments", "by"),
    *("count", "size", "score", "grade", "points"),
)
_LIKENESS_OF_A_TYPO = 0.85


def is_roster_heading(heading: str) -> bool:
    return normalized(heading) in KNOWN


def settings_given(headings: Sequence[str]) -> frozenset[str]:
    header = set(map(normalized, headings))
    return frozenset(name for name in SETTINGS if header.intersection(HEADINGS[name]))


def check_headings(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Raise a ValueError if a column that may bear on a total would be passed over."""
    header = [normalized(heading) for heading in headings]
    for known in KNOWN:
        if header.count(known) > 1:
            raise ValueError(f"has two columns headed `{known}`. Remove or rename one.")
    for setting in SETTINGS:
        alike = [heading for heading in headings if normalized(heading) in HEADINGS[setting]]
        if len(alike) > 1:
            raise ValueError(f"has both `{alike[0]}` and `{alike[1]}`. Keep one of these columns.")
    for place, heading in enumerate(headings):
        if is_roster_heading(heading) or _is_an_lms_heading(heading, header):
            continue
        meant = _may_mean(heading)
        if meant and any(any(row[place : place + 1]) for row in rows):
            raise ValueError(
                f"has a column headed `{heading}`, which would not be used. If it should count, "
                f"head it {meant}. If not, delete it."
            )


def _is_an_lms_heading(heading: str, header: list[str]) -> bool:
    """Tell whether an LMS wrote this heading, such as "Extension project (12)"."""
    return (
        canvas.is_own_heading(heading, header)
        or moodle.is_own_heading(heading, header)
        or brightspace.is_own_heading(heading)
        or blackboard.is_own_heading(heading)
    )


def _may_mean(heading: str) -> str:
    """Name the known heading that this one resembles, if any."""
    words = [word.casefold() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", heading)]
    if not words or words[-1] in _HARMLESS_ENDINGS:
        return ""
    spellings = [*words, *map("".join, pairwise(words))]
    for known, suggestive in _SUGGESTIVE_WORDS.items():
        for word in suggestive:
            runs_on = len(word) > 4 and any(spelling.startswith(word) for spelling in words)
            if runs_on or difflib.get_close_matches(word, spellings, cutoff=_LIKENESS_OF_A_TYPO):
                return known
    return ""
