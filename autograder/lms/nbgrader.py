"""nbgrader's folders: an exchange's inbound/, or the submitted/ that `nbgrader collect` fills."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from autograder.lms.common import read_text, with_earlier_files
from autograder.records.uploads import Entries, Member, Origin, Upload
from course_utils.engine.upload.files import File
from course_utils.errors import UserError
from course_utils.text import printable

NAME = "nbgrader"
# Such as "ali+hw2+2026-12-03 21:05:00.000000 UTC+Ab3". Windows has no colons in names.
_TIME = r"(?P<time>\d{4}-\d\d-\d\d \d\d.\d\d.\d\d(?:\.\d+)?)(?: (?P<zone>[A-Z]+|[-+]\d+))?"
_INBOUND = re.compile(rf"(?P<student>[^+]+)\+(?P<assignment>[^+]+)\+{_TIME}(?:\+.*)?")
_TIMESTAMP = "timestamp.txt"
_NOT_WORK = ((_TIMESTAMP,), ("submission_secret.txt",))
# The folders of an exchange, and of an instructor's course, around those that hold uploads.
_WITH_UPLOADS = ("inbound", "submitted")
_BESIDE_THEM = ("outbound", "feedback", "source", "release", "autograded", "gradebook.db")


def is_own_name(name: str) -> bool:
    return bool(_INBOUND.fullmatch(name))


def own_entries(entries: Entries) -> Entries:
    own = {name: files for name, files in entries.items() if any(map(_is_nbgraders, files))}
    if own.keys() & _WITH_UPLOADS:
        own |= {name: entries[name] for name in _BESIDE_THEM if name in entries}
    return own


def _is_nbgraders(file: File) -> bool:
    parts = _from_the_class(file)
    return bool(parts) and (is_own_name(parts[0]) or parts[2:] == (_TIMESTAMP,))


def _from_the_class(file: File) -> tuple[str, ...]:
    return file.parts[1:] if file.parts[0] in _WITH_UPLOADS else file.parts


def read_uploads(entries: Entries) -> list[Upload]:
    """Take each student's latest attempt at each assignment."""
    folders: dict[tuple[str, ...], list[File]] = defaultdict(list)
    for file in (f for name, files in entries.items() if name not in _BESIDE_THEM for f in files):
        parts = _from_the_class(file)
        depth = 1 if is_own_name(parts[0]) else 2
        if parts[depth:]:
            folders[parts[:depth]].append(replace(file, parts=parts[depth:]))
        elif ".ipynb" in parts[-1] or parts[-1].endswith(".zip"):
            raise UserError(
                f"{file.name} is not in a folder such as nbgrader makes. Move it into its "
                "student's folder for this assignment."
            )
    attempts = sorted((_attempt(*item) for item in folders.items()), key=lambda u: u.origin.time)
    latest: dict[tuple[str, str], Upload] = {}
    for attempt in attempts:
        key = (attempt.student, attempt.assignment)
        earlier = latest[key].files if key in latest else []
        latest[key] = replace(attempt, files=with_earlier_files(attempt.files, earlier))
    return list(latest.values())


def _attempt(folder: tuple[str, ...], files: list[File]) -> Upload:
    if found := _INBOUND.fullmatch(folder[0]):
        student, assignment = found["student"], found["assignment"]
    else:
        student, assignment = folder
        stamp = "".join(read_text(file, 100) for file in files if file.parts == (_TIMESTAMP,))
        found = re.fullmatch(_TIME, stamp.strip())
    student, time = printable(student), _in_iso(found) if found else ""
    work = [replace(f, parts=(student, *f.parts)) for f in files if f.parts not in _NOT_WORK]
    return Upload(student, work, Origin(NAME, (Member(student),), time), assignment)


def _in_iso(found: re.Match[str]) -> str:
    stamp, zone = re.sub(r" (\d\d).(\d\d).", r" \1:\2:", found["time"]), found["zone"] or ""
    with suppress(ValueError):
        if zone.startswith(("+", "-")):
            return datetime.fromisoformat(stamp + zone).isoformat()
        return f"{datetime.fromisoformat(stamp).isoformat()} {zone}".strip()
    return ""
