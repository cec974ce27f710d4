"""Gradescope's export: a folder for each submission, and one file that says whose each is.

The autograder that runs inside Gradescope is the package `autograder.gradescope`.
"""

import re
from dataclasses import replace
from datetime import UTC

import yaml
from dateutil import parser

from autograder.lms.downloads import read_text
from autograder.lms.system import System
from autograder.records.uploads import Entries, Member, Origin, Upload
from course_utils.errors import UserError
from course_utils.text import printable

_METADATA = "submission_metadata.yml"


class Gradescope(System):
    name = "Gradescope"
    lists_group_members = True

    def recognises_name(self, name: str) -> bool:
        return name == _METADATA

    def recognised_entries(self, entries: Entries) -> Entries:
        if _METADATA not in entries:
            return {}
        folders = re.findall(r"^(submission_\d+):", _authors_and_times(entries), re.M)
        names = {_METADATA, *folders}
        return {name: files for name, files in entries.items() if name in names}

    def read_uploads(self, entries: Entries) -> list[Upload]:
        latest: dict[str, Upload] = {}
        for folder, origin in _read_origins(entries).items():
            key = "+".join(sorted(member.id for member in origin.members))
            # The folder's number changes with every attempt, so it is no part of a file's name.
            files = [
                replace(file, parts=(key, *file.parts[1:])) for file in entries.get(folder, [])
            ]
            # Two people may have typed the same id.
            if key in latest and set(latest[key].origin.members) != set(origin.members):
                key = f"{key} ({printable(folder)})"
            latest[key] = Upload(key, files, origin)
        return list(latest.values())


def _read_origins(entries: Entries) -> dict[str, Origin]:
    """Read who made each folder and when, in the order of the folders' numbers."""
    origins = {}
    try:
        # The base loader leaves every value as text, so an id keeps its leading zeros.
        metadata = yaml.load(_authors_and_times(entries), yaml.BaseLoader)
        for folder in sorted(metadata, key=lambda name: (len(name), name)):
            facts = metadata[folder]
            members = tuple(map(_submitter, facts[":submitters"])) or (Member(printable(folder)),)
            time = _in_utc(facts.get(":created_at", ""))
            origins[folder] = Origin(Gradescope.name, members, time)
    except (yaml.YAMLError, AttributeError, KeyError, TypeError, ValueError) as error:
        problem = f"{_METADATA} is not as Gradescope writes it ({type(error).__name__}: {error})"
        raise UserError(f"{problem}. Export the submissions again.") from None
    return origins


def _authors_and_times(entries: Entries) -> str:
    """Read the metadata without the autograder's output, which is not always valid YAML."""
    text = "".join(read_text(file, file.size) for file in entries[_METADATA])
    kept, in_submitters = [], False
    for line in text.splitlines():
        if re.match(r"\S|  :", line):
            in_submitters = line.startswith("  :submitters:")
        if in_submitters or re.match(r"submission_\d+:|  :created_at:", line):
            kept.append(line)
    return "\n".join(kept)


def _in_utc(stamp: str) -> str:
    time = parser.parse(stamp) if stamp else None
    return time.astimezone(UTC).isoformat() if time and time.tzinfo else ""


def _submitter(facts: dict[str, str]) -> Member:
    student_id, name, email = (printable(facts.get(key, "")) for key in (":sid", ":name", ":email"))
    return Member(student_id or email or name, name, email)
