"""Gradescope's export: a folder for each submission, and one file that says whose each is."""

import re
from dataclasses import replace
from datetime import UTC

import yaml
from dateutil import parser

from autograder.lms.common import read_text
from autograder.records.uploads import Entries, Member, Origin, Upload
from course_utils.errors import UserError
from course_utils.text import printable

NAME = "Gradescope"
_METADATA = "submission_metadata.yml"


def is_own_name(name: str) -> bool:
    return name == _METADATA


def own_entries(entries: Entries) -> Entries:
    if _METADATA not in entries:
        return {}
    own = {_METADATA, *re.findall(r"^(submission_\d+):", _who_and_when(entries), re.M)}
    return {name: files for name, files in entries.items() if name in own}


def read_uploads(entries: Entries) -> list[Upload]:
    latest: dict[str, Upload] = {}
    try:
        # The base loader leaves every value as text, so an id keeps its leading zeros.
        metadata = yaml.load(_who_and_when(entries), yaml.BaseLoader)
        for folder, facts in sorted(metadata.items(), key=lambda item: (len(item[0]), item[0])):
            members = tuple(map(_submitter, facts[":submitters"])) or (Member(printable(folder)),)
            time = _in_utc(facts.get(":created_at", ""))
            key = "+".join(sorted(member.id for member in members))
            # The folder's number changes with every attempt, so it is no part of a file's name.
            files = [replace(f, parts=(key, *f.parts[1:])) for f in entries.get(folder, [])]
            if key in latest and set(latest[key].origin.members) != set(members):
                key = f"{key} ({printable(folder)})"
            latest[key] = Upload(key, files, Origin(NAME, members, time))
    except (yaml.YAMLError, AttributeError, KeyError, TypeError, ValueError) as error:
        problem = f"{_METADATA} is not as Gradescope writes it ({type(error).__name__}: {error})"
        raise UserError(f"{problem}. Export the submissions again.") from None
    return list(latest.values())


def _who_and_when(entries: Entries) -> str:
    """Read the metadata without the autograder's output, which is not always valid YAML."""
    kept, in_submitters = [], False
    for line in "".join(read_text(file, file.size) for file in entries[_METADATA]).splitlines():
        if re.match(r"\S|  :", line):
            in_submitters = line.startswith("  :submitters:")
        if in_submitters or re.match(r"submission_\d+:|  :created_at:", line):
            kept.append(line)
    return "\n".join(kept)


def _in_utc(stamp: str) -> str:
    time = parser.parse(stamp) if stamp else None
    return time.astimezone(UTC).isoformat() if time and time.tzinfo else ""


def _submitter(facts: dict[str, str]) -> Member:
    sid, name, email = (printable(facts.get(key, "")) for key in (":sid", ":name", ":email"))
    return Member(sid or email or name, name, email)
