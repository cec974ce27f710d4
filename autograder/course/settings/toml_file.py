"""Parse course.toml, check the names and types of its settings, and report errors by line."""

import re
import tomllib
from collections.abc import Mapping
from datetime import datetime
from itertools import zip_longest
from pathlib import Path
from typing import Any

import tomlkit

from autograder.errors import AuthoringError, suggestion, warn_author
from course_utils.errors import UserError

COURSE_FILE = "course.toml"
# The type, or the types, that each setting of a table may have.
Types = Mapping[str, type | tuple[type, ...]]
COURSE_SETTINGS = {
    "format": int,
    "title": str,
    "seed": int,
    "edition": str,
    "packages": list,
    "track_names": list,
    "problems": dict,
    "deadline": dict,
    "questions": dict,
    "marking": dict,
    "workload": dict,
}
DEADLINE_SETTINGS = {
    "due": datetime,
    "time_zone": str,
    "percent_per_day": float,
    "grace_minutes": float,
}
PROBLEM_SETTINGS = {"tracks": list, "counts": bool}
QUESTION_SETTINGS = {"use": str, "points": float}
MARKING_SETTINGS: Types = {"by_hand": (int, list)}
WORKLOAD_SETTINGS = {"student_hours": float, "answers_per_100_students": float}
_REQUIRED = {"format", "title", "seed", "problems", "due", "time_zone", "tracks"}
# Advice for a setting that is missing, or is in the wrong table.
WHERE_IT_BELONGS = (
    dict.fromkeys(COURSE_SETTINGS, "It belongs at the top, above every [table].")
    | dict.fromkeys(DEADLINE_SETTINGS, "It belongs under a line that says [deadline].")
    | dict.fromkeys(PROBLEM_SETTINGS, "It belongs inside a problem's braces.")
    | dict.fromkeys(QUESTION_SETTINGS, "It belongs inside a question's braces, under [questions].")
    | dict.fromkeys(MARKING_SETTINGS, "It belongs under a line that says [marking].")
    | dict.fromkeys(WORKLOAD_SETTINGS, "It belongs under a line that says [workload].")
    | {"problems": "Add a line that says [problems]."}
)
_TYPE_NAMES = {
    int: "a whole number, without quotes",
    str: "text in quotes",
    dict: "a table, with its name in single square brackets",
    list: 'a list, such as ["a", "b"]',
    bool: "true or false, without quotes",
    float: "a number, without quotes",
    datetime: "a date and time without quotes, such as 2027-02-05T23:59:00",
}
# The path to a setting, such as ("deadline", "due").
Key = tuple[str, ...]


class Settings:
    """A parsed course.toml. `table` holds its values as plain Python data."""

    def __init__(self, folder: Path) -> None:
        self.file = folder / COURSE_FILE
        try:
            self.text = self.file.read_text(encoding="utf-8-sig")
            # Unlike tomlkit, tomllib gives the line of a key that is repeated.
            self.table = tomllib.loads(self.text)
        except FileNotFoundError:
            remedy = "Give --course a course's folder, or make one with `statml init`."
            raise UserError(f"{folder} has no {COURSE_FILE}. {remedy}") from None
        except UnicodeDecodeError:
            problem = "this is not UTF-8 text. Save it again as UTF-8."
            raise AuthoringError(self.file, problem) from None
        except tomllib.TOMLDecodeError as error:
            raise self._syntax_error(str(error)) from None

    def _syntax_error(self, reason: str) -> AuthoringError:
        lines = self.text.rstrip().split("\n")
        found = re.search(r"at line (\d+)", reason)
        line = min(int(found[1]), len(lines)) if found else len(lines)
        remedy = (
            "Give each setting, problem and [table] only once."
            if re.search("overwrite|twice|Duplicate", reason)
            else 'Write `name = value`, with text in "straight quotes", true and false in lower '
            "case, dates as 2027-02-05T23:59:00, commas between items, and every bracket closed."
        )
        problem = f"this is not valid TOML: {reason}.\n    {lines[line - 1]}\n{remedy}"
        return AuthoringError(self.file, problem, line=line)

    def line_of(self, key: Key) -> int:
        """Return the line on which a setting or a table starts, or 1 for the whole file."""
        if not key:
            return 1
        # tomlkit keeps no line numbers. So remove the key, and see where the text first differs.
        document = tomlkit.parse(self.text)
        table: Any = document
        for name in key[:-1]:
            table = table[name]
        del table[key[-1]]
        pairs = zip_longest(self.text.split("\n"), document.as_string().split("\n"))
        return next(number for number, (old, new) in enumerate(pairs, 1) if old != new)

    def error(self, key: Key, message: str) -> AuthoringError:
        return AuthoringError(self.file, message, line=self.line_of(key))

    def warn(self, key: Key, message: str) -> None:
        warn_author(self.file, message, line=self.line_of(key))

    def check(self, path: Key, table: dict[str, Any], types: Types) -> None:
        """Raise if the table at `path` has a setting that is unknown, mistyped or missing."""
        for name, value in table.items():
            key = (*path, name)
            if name not in types:
                advice = WHERE_IT_BELONGS.get(name) or suggestion(name, types)
                raise self.error(key, f"`{'.'.join(key)}` is not a setting. {advice}")
            allowed = kind if isinstance(kind := types[name], tuple) else (kind,)
            if type(value) not in allowed and (type(value), kind) != (int, float):
                wanted = ", or ".join(_TYPE_NAMES[one] for one in allowed)
                raise self.error(key, f"`{'.'.join(key)}` must be {wanted}.")
        if missing := min((types.keys() & _REQUIRED) - table.keys(), default=""):
            problem = f"`{'.'.join((*path, missing))}` is missing. {WHERE_IT_BELONGS[missing]}"
            raise self.error(path, problem)
