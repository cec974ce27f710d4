"""Know a roster's columns by their headings, which are listed here in `normalized` form."""

import difflib
import re
from collections.abc import Sequence
from itertools import pairwise

from autograder import lms
from autograder.records.people import SETTINGS
from autograder.text import normalized

_STUDENT_IDS = ("id", "studentid", "sid", "studentnumber")
_INSTITUTION_IDS = ("idnumber", "sisuserid", "sisloginid")
_LOGINS = ("userid", "username", "login", "loginid", "email", "emailaddress")
HEADINGS = {
    "name": ("name", "student", "fullname", "studentname"),
    "first_name": ("firstname", "givenname"),
    "last_name": ("lastname", "surname", "familyname"),
    "track": ("track",),
    "extension_days": ("extension", "extensiondays", "extensions"),
    "excused": ("excused", "excusal", "excuse", "excusedyn", "excusedyesno"),
    "excused_notebooks": ("excusedproblems", "excusedproblem", "excusedfrom"),
    "submitted_at": ("submittedat", "submissiontime"),
    "late_days": ("latedays", "dayslate"),
    "group": ("group", "team", "groupname", "teamname"),
}
# For each heading that bears on a total, the words that suggest that a TA meant it.
_SUGGESTIVE_WORDS = {
    "`track`": ("track",),
    "`extension`": ("extension", "extended", "ext", "extradays", "deadline", "due"),
    "`excused` or `excused problems`": ("excused", "excusal", "exempt", "exemption", "waived"),
    "`late days`": ("late", "lateness", "latedays", "slipdays"),
    "`submitted at`": ("submitted", "submission", "timestamp", "handedin", "turnedin"),
    "`group`": ("group", "team"),
}
# A heading that ends in one of these is about something else, as "Extension reason" is.
_HARMLESS_ENDING = re.compile(r"reason|notes?|comments?|by|count|size|score|grade|points")
_LIKENESS_OF_A_TYPO = 0.85


def id_headings() -> list[str]:
    """List the headings of ids. The first that a student has is their main id."""
    lms_ids = [heading for system in lms.SYSTEMS for heading in system.id_headings]
    return [*_STUDENT_IDS, *lms_ids, *_INSTITUTION_IDS, *_LOGINS]


def _headings_by_field() -> dict[str, tuple[str, ...]]:
    lms_times = tuple(heading for system in lms.SYSTEMS for heading in system.time_headings)
    return HEADINGS | {"worksheet_time": lms_times}


def known_headings() -> list[str]:
    others = [heading for headings in _headings_by_field().values() for heading in headings]
    return id_headings() + others


def is_roster_heading(heading: str) -> bool:
    return normalized(heading) in known_headings()


def _columns_for(setting: str, headings: Sequence[str]) -> list[str]:
    spellings = _headings_by_field().get(setting, ())
    return [heading for heading in headings if normalized(heading) in spellings]


def settings_given(headings: Sequence[str]) -> frozenset[str]:
    return frozenset(setting for setting in SETTINGS if _columns_for(setting, headings))


def check_headings(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Raise a ValueError if a column that may bear on a total would be passed over."""
    header = [normalized(heading) for heading in headings]
    for heading in known_headings():
        if header.count(heading) > 1:
            raise ValueError(f"has two columns headed `{heading}`. Remove or rename one.")
    for setting in SETTINGS:
        alike = _columns_for(setting, headings)
        if len(alike) > 1:
            raise ValueError(f"has both `{alike[0]}` and `{alike[1]}`. Keep one of these columns.")
    for column, heading in enumerate(headings):
        is_from_lms = any(system.recognises_heading(heading, header) for system in lms.SYSTEMS)
        if is_from_lms or is_roster_heading(heading):
            continue
        meant = _may_mean(heading)
        if meant and any(row[column] for row in rows if column < len(row)):
            raise ValueError(
                f"has a column headed `{heading}`, which would not be used. If it should count, "
                f"head it {meant}. If not, delete it."
            )


def _may_mean(heading: str) -> str:
    """Name the known heading that this one resembles, if any."""
    words = [word.casefold() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", heading)]
    if not words or _HARMLESS_ENDING.fullmatch(words[-1]):
        return ""
    joined_pairs = [first + second for first, second in pairwise(words)]
    for meant, hints in _SUGGESTIVE_WORDS.items():
        for hint in hints:
            # A short hint, such as "ext", starts too many other words.
            starts_a_word = len(hint) > 4 and any(word.startswith(hint) for word in words)
            typos = difflib.get_close_matches(
                hint, words + joined_pairs, cutoff=_LIKENESS_OF_A_TYPO
            )
            if starts_a_word or typos:
                return meant
    return ""
