"""nbgrader's folders: an exchange's inbound/, or the submitted/ that `nbgrader collect` fills."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from autograder.lms.downloads import read_text, with_earlier_files
from autograder.lms.system import System
from autograder.records.uploads import Entries, Member, Origin, Upload
from course_utils.engine.upload.files import File
from course_utils.errors import UserError
from course_utils.text import printable

# Such as "ali+hw2+2026-12-03 21:05:00.000000 UTC+Ab3". Windows has no colons in names.
_TIME = r"(?P<time>\d{4}-\d\d-\d\d \d\d.\d\d.\d\d(?:\.\d+)?)(?: (?P<zone>[A-Z]+|[-+]\d+))?"
_INBOUND = re.compile(rf"(?P<student>[^+]+)\+(?P<assignment>[^+]+)\+{_TIME}(?:\+.*)?")
_TIMESTAMP = "timestamp.txt"
_NOT_WORK = ((_TIMESTAMP,), ("submission_secret.txt",))
# The folders of an exchange, and of an instructor's course.
_WITH_UPLOADS = ("inbound", "submitted")
_WITHOUT_UPLOADS = ("outbound", "feedback", "source", "release", "autograded", "gradebook.db")


class Nbgrader(System):
    name = "nbgrader"

    def recognises_name(self, name: str) -> bool:
        return bool(_INBOUND.fullmatch(name))

    def recognised_entries(self, entries: Entries) -> Entries:
        recognised = {
            name: files for name, files in entries.items() if any(map(_shows_nbgrader, files))
        }
        if recognised.keys() & _WITH_UPLOADS:
            recognised |= {name: entries[name] for name in _WITHOUT_UPLOADS if name in entries}
        return recognised

    def read_uploads(self, entries: Entries) -> list[Upload]:
        """Take each student's latest attempt at each assignment."""
        attempts = [_attempt(folder, files) for folder, files in _by_attempt(entries).items()]
        latest: dict[tuple[str, str], Upload] = {}
        for attempt in sorted(attempts, key=lambda upload: upload.origin.time):
            key = (attempt.student, attempt.assignment)
            earlier = latest[key].files if key in latest else []
            latest[key] = replace(attempt, files=with_earlier_files(attempt.files, earlier))
        return list(latest.values())


def _shows_nbgrader(file: File) -> bool:
    """Tell whether a file is in an exchange's folder, or is STUDENT/ASSIGNMENT/timestamp.txt."""
    parts = _path_in_class(file)
    return bool(parts) and (bool(_INBOUND.fullmatch(parts[0])) or parts[2:] == (_TIMESTAMP,))


def _path_in_class(file: File) -> tuple[str, ...]:
    return file.parts[1:] if file.parts[0] in _WITH_UPLOADS else file.parts


def _by_attempt(entries: Entries) -> dict[tuple[str, ...], list[File]]:
    """Sort the files by the folder of their attempt, and give each its path within that."""
    files = [file for name in entries if name not in _WITHOUT_UPLOADS for file in entries[name]]
    by_folder = defaultdict(list)
    for file in files:
        parts = _path_in_class(file)
        depth = 1 if _INBOUND.fullmatch(parts[0]) else 2
        if parts[depth:]:
            by_folder[parts[:depth]].append(replace(file, parts=parts[depth:]))
        elif ".ipynb" in parts[-1] or parts[-1].endswith(".zip"):
            raise UserError(
                f"{file.name} is not in a folder such as nbgrader makes. Move it into its "
                "student's folder for this assignment."
            )
    return by_folder


def _attempt(folder: tuple[str, ...], files: list[File]) -> Upload:
    match = _INBOUND.fullmatch(folder[0])
    if match:
        student, assignment = match["student"], match["assignment"]
    else:
        student, assignment = folder
        stamp = "".join(read_text(file, 100) for file in files if file.parts == (_TIMESTAMP,))
        match = re.fullmatch(_TIME, stamp.strip())
    student = printable(student)
    work = [
        replace(file, parts=(student, *file.parts)) for file in files if file.parts not in _NOT_WORK
    ]
    origin = Origin(Nbgrader.name, (Member(student),), _iso_time(match) if match else "")
    return Upload(student, work, origin, assignment)


def _iso_time(match: re.Match[str]) -> str:
    stamp = re.sub(r" (\d\d).(\d\d).", r" \1:\2:", match["time"])
    zone = match["zone"] or ""
    with suppress(ValueError):
        if zone.startswith(("+", "-")):
            return datetime.fromisoformat(stamp + zone).isoformat()
        return f"{datetime.fromisoformat(stamp).isoformat()} {zone}".strip()
    return ""
