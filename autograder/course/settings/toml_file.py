"""Parse course.toml, and report each mistake in it with its line and a remedy."""

import re
import tomllib
from itertools import zip_longest
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from autograder.course.settings.schema import TABLES, CourseSettings, Table
from autograder.errors import AuthoringError, suggestion, warn_author
from course_utils.errors import UserError

COURSE_FILE = "course.toml"
# The path to a setting, such as ("deadline", "due").
Key = tuple[str, ...]
_EVERY_TABLE: list[type[Table]] = [CourseSettings, *TABLES.values()]


class CourseFile:
    """The course.toml in a folder."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / COURSE_FILE
        try:
            self._text = self.path.read_text(encoding="utf-8-sig")
            # Unlike tomlkit, tomllib gives the line of a key that is repeated.
            self._values = tomllib.loads(self._text)
        except FileNotFoundError:
            remedy = "Give --course a course's folder, or make one with `statml init`."
            raise UserError(f"{folder} has no {COURSE_FILE}. {remedy}") from None
        except UnicodeDecodeError:
            message = "this is not UTF-8 text. Save it again as UTF-8."
            raise AuthoringError(self.path, message) from None
        except tomllib.TOMLDecodeError as error:
            raise self._syntax_error(str(error)) from None

    def settings(self) -> CourseSettings:
        """Return the settings. Raise at the first that is unknown, unusable or missing."""
        try:
            return CourseSettings.model_validate(self._values)
        except ValidationError as error:
            # A misspelt setting is also missing, and the misspelling is the more helpful to name.
            mistake = min(error.errors(), key=lambda mistake: mistake["type"] == "missing")
            key = self._written_part(mistake["loc"])
            raise self.error(key, _explain(mistake, key)) from None

    def error(self, key: Key, message: str) -> AuthoringError:
        return AuthoringError(self.path, message, line=self.line_of(key))

    def warn(self, key: Key, message: str) -> None:
        warn_author(self.path, message, line=self.line_of(key))

    def line_of(self, key: Key) -> int:
        """Return the line on which a setting or a table starts, or 1 for the whole file."""
        if not key:
            return 1
        # tomlkit keeps no line numbers. So remove the key, and see where the text first differs.
        document = tomlkit.parse(self._text)
        table: Any = document
        for name in key[:-1]:
            table = table[name]
        del table[key[-1]]
        pairs = zip_longest(self._text.split("\n"), document.as_string().split("\n"))
        return next(number for number, (old, new) in enumerate(pairs, 1) if old != new)

    def _written_part(self, location: tuple[int | str, ...]) -> Key:
        """Cut the location that pydantic gives down to the keys that the file has."""
        key: list[str] = []
        table: Any = self._values
        for name in location:
            if not isinstance(table, dict) or name not in table:
                break
            key.append(str(name))
            table = table[name]
        return tuple(key)

    def _syntax_error(self, reason: str) -> AuthoringError:
        lines = self._text.rstrip().split("\n")
        # Before Python 3.14, tomllib gives the line nowhere but in its message.
        position = re.search(r"at line (\d+)", reason)
        line = min(int(position[1]), len(lines)) if position else len(lines)
        message = (
            f"this is not valid TOML: {reason}.\n    {lines[line - 1]}\n"
            'Write `name = value`, with text in "straight quotes", true and false in lower case, '
            "dates as 2027-02-05T23:59:00, commas between items, and every bracket closed. Give "
            "each setting, problem and [table] only once."
        )
        return AuthoringError(self.path, message, line=line)


def _explain(mistake: ErrorDetails, key: Key) -> str:
    """Say what is wrong with the setting at `key`, and how to put it right."""
    if mistake["type"] == "value_error":
        return str(mistake["ctx"]["error"])
    if mistake["type"] == "missing":
        name = str(mistake["loc"][-1])
        return f"`{'.'.join([*key, name])}` is missing. {_where_it_belongs(name)}"
    name, full_name = key[-1], ".".join(key)
    table = TABLES[key[0]] if len(key) > 1 else CourseSettings
    if mistake["type"] == "extra_forbidden":
        advice = _where_it_belongs(name) or suggestion(name, table.model_fields)
        return f"`{full_name}` is not a setting. {advice}"
    if table.example and len(key) == 2:
        advice = _where_it_belongs(name) or f"Write it as {name} = {table.example}."
        return f"`{full_name}` has no braces. {advice}"
    return f"`{full_name}` must be {table.model_fields[name].description}."


def _where_it_belongs(name: str) -> str:
    if name in TABLES:
        return f"Add a line that says [{name}]."
    for table in _EVERY_TABLE:
        if name in table.model_fields:
            return f"It belongs {table.place}."
    return ""
