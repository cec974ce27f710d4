"""Change one thing in a course.toml, and keep its comments, layout and line endings."""

import json
import re
import tomllib
from collections.abc import Sequence

from autograder.course.toml_lines import line_of_key, statements

_NEWLINE = re.compile(r"\r\n?|\n")


def _plain(text: str) -> str:
    """As `read_course` reads it."""
    return _NEWLINE.sub("\n", text.removeprefix("\ufeff"))


def _lines(text: str) -> list[str]:
    return re.findall(rf"[^\r\n]*(?:{_NEWLINE.pattern}|\Z)", text)


def with_seed(text: str, seed: int) -> str:
    lines = _lines(text)
    place = line_of_key(_plain(text), ("seed",)) - 1
    lines[place] = re.sub(r"(=\s*)[+\w]+", rf"\g<1>{seed}", lines[place], count=1)
    return "".join(lines)


def with_problem(text: str, folder: str, tracks: Sequence[str]) -> str:
    """The problem comes last, and is written as the one before it is."""
    last = [s for s in statements(_plain(text)) if s.keys[0][0] == "problems"][-1]
    setting = f"tracks = {json.dumps(list(tracks), ensure_ascii=False)}"
    entry = f"{folder} = {{ {setting} }}"
    lines = _lines(text)
    above, below = "".join(lines[: last.last]), "".join(lines[last.last :])
    if not last.table and _is_inline(_plain(lines[last.first - 1])):
        return _into_braces(above, entry) + below
    if len(last.table) > 1:
        added = ["", f"[problems.{folder}]", setting]
    else:
        indent = re.split(r"\S", lines[last.first - 1])[0]
        added = [f"{indent}{'' if last.table else 'problems.'}{entry}"]
    newline = _NEWLINE.findall(text)[0]
    above += "" if above.endswith(("\n", "\r")) else newline
    return above + "".join(line + newline for line in added) + below


def _is_inline(line: str) -> bool:
    return bool(re.match(r"""\s*["']?problems["']?\s*=""", line))


def _into_braces(text: str, entry: str) -> str:
    """The closing brace is the last one that is not in a comment."""
    before = tomllib.loads(_plain(text))
    options = (
        f"{text[: brace.start()]}, {entry}{text[brace.start() :]}"
        for brace in reversed(list(re.finditer(r" *\}", text)))
    )
    return next(new for new in options if tomllib.loads(_plain(new)) != before)
