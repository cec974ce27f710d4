"""Read course.toml."""

import difflib
import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from autograder.course.deadline import Deadline
from autograder.errors import AuthoringError, UserError, suggestion

COURSE_FORMAT = 1
SHIPPED_COURSE = Path(__file__).resolve().parents[2] / "solutions"
_TYPE_NAMES = {
    int: "a whole number",
    str: "text in quotes",
    dict: "a table",
    list: "a list",
    bool: "true or false",
    float: "a number",
    datetime: "a date and time without quotes, such as 2027-02-05T23:59:00",
}


@dataclass(frozen=True)
class Entry:
    folder: Path
    tracks: tuple[str, ...] = ()
    counts: bool = True

    @property
    def name(self) -> str:
        """The notebook's name. A folder's leading "p" only makes it a valid Python name."""
        return re.sub(r"^p(?=\d)", "", self.folder.name)


@dataclass(frozen=True)
class Course:
    folder: Path
    title: str
    seed: int
    entries: tuple[Entry, ...]
    deadline: Deadline | None = None

    @property
    def tracks(self) -> dict[str, list[str]]:
        names = sorted({track for entry in self.entries for track in entry.tracks})
        return {name: [e.name for e in self.entries if name in e.tracks] for name in names}

    def only(self, wanted: Sequence[str]) -> "Course":
        """Just these problems, by notebook name, folder or number. Unlisted drafts count too."""
        drafts = [Entry(file.parent) for file in sorted(self.folder.glob("*/notebook.py"))]
        known = {entry.name: entry for entry in (*drafts, *self.entries)}
        chosen = {}
        for word in wanted:
            found = [e for e in known.values() if word in (e.name, e.folder.name, e.name[:2])]
            if len(found) != 1:
                raise UserError(f"There is no problem {word!r}. {suggestion(word, known)}")
            chosen[found[0].name] = found[0]
        return replace(self, entries=tuple(chosen.values())) if wanted else self


def read_course(folder: Path) -> Course:
    folder = folder.resolve()
    file = folder / "course.toml"
    try:
        table = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        raise UserError(f"{folder} has no course.toml. Give --course a course's folder.") from None
    except UnicodeDecodeError:
        raise AuthoringError(file, "this is not UTF-8 text. Save it again as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise AuthoringError(file, f"this is not valid TOML: {error}") from None
    if isinstance(table.get("format"), int) and table["format"] > COURSE_FORMAT:
        raise AuthoringError(file, f"format {table['format']} needs a newer statml-course.")
    _check_keys(
        file,
        "",
        table,
        {"format": int, "title": str, "seed": int, "problems": dict},
        {"deadline": dict},
    )
    if table["seed"] < 0:
        raise AuthoringError(file, "`seed` must not be negative.")
    if not table["problems"]:
        raise AuthoringError(file, "[problems] is empty. List at least one problem's folder.")
    entries = tuple(_entry(file, name, value) for name, value in table["problems"].items())
    return Course(
        folder, table["title"], table["seed"], entries, _deadline(file, table.get("deadline"))
    )


def _deadline(file: Path, table: dict[str, Any] | None) -> Deadline | None:
    if table is None:
        return None
    numbers: dict[str, type] = {"percent_per_day": float, "grace_minutes": float}
    table = {k: float(v) if k in numbers and type(v) is int else v for k, v in table.items()}
    _check_keys(file, "deadline.", table, {"due": datetime, "time_zone": str}, numbers)
    try:
        ZoneInfo(table["time_zone"])
    except (ZoneInfoNotFoundError, ValueError, OSError):
        close = difflib.get_close_matches(table["time_zone"], available_timezones(), n=1)
        example = next(iter(close), "Europe/Paris")
        raise AuthoringError(
            file, f"`deadline.time_zone` must be a name such as {example!r}."
        ) from None
    if table["due"].tzinfo:
        raise AuthoringError(file, "leave the offset off `deadline.due`: `time_zone` gives it.")
    if not (0 <= table.get("percent_per_day", 0) <= 100 and table.get("grace_minutes", 0) >= 0):
        raise AuthoringError(file, "`percent_per_day` is 0 to 100, and `grace_minutes` at least 0.")
    return Deadline(**table | {"due": table["due"].isoformat()})


def _entry(file: Path, name: str, table: object) -> Entry:
    if not (file.parent / name / "notebook.py").is_file():
        folders = [found.parent.name for found in file.parent.glob("*/notebook.py")]
        raise AuthoringError(file, f"there is no {name}/notebook.py. {suggestion(name, folders)}")
    if not isinstance(table, dict):
        raise AuthoringError(file, f'write the problem as {name} = {{ tracks = ["154"] }}.')
    _check_keys(file, f"problems.{name}.", table, {"tracks": list}, {"counts": bool})
    return Entry(file.parent / name, tuple(map(str, table["tracks"])), table.get("counts", True))


def _check_keys(
    file: Path,
    prefix: str,
    table: dict[str, Any],
    required: dict[str, type],
    optional: dict[str, type],
) -> None:
    types = required | optional
    for key, value in table.items():
        if key not in types:
            raise AuthoringError(file, f"`{prefix}{key}` is no setting. {suggestion(key, types)}")
        if type(value) is not types[key]:
            raise AuthoringError(file, f"`{prefix}{key}` must be {_TYPE_NAMES[types[key]]}.")
    for key in required.keys() - table.keys():
        raise AuthoringError(file, f"`{prefix}{key}` is missing. Add it.")
