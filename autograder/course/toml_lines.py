"""Where each setting stands in a TOML text, which tomllib does not tell."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

Key = tuple[str, ...]


@dataclass(frozen=True)
class Statement:
    """A table's header, or one `key = value` under the header `table`. Lines count from 1."""

    table: Key
    keys: list[Key]
    first: int
    last: int


def statements(text: str) -> Iterator[Statement]:
    """The text must be valid. A statement is then the fewest lines that parse on their own."""
    lines, start = text.split("\n"), 0
    table: Key = ()
    for end in range(1, len(lines) + 1):
        try:
            parsed = tomllib.loads("\n".join([*lines[start:end], ""]))
        except tomllib.TOMLDecodeError:
            continue
        if lines[start].lstrip().startswith("["):
            keys = list(_keys(parsed, ()))
            table = keys[-1]
        else:
            keys = list(_keys(parsed, table))
        if keys:
            yield Statement(table, keys, start + 1, end)
        start = end


def _keys(table: dict[str, Any], prefix: Key) -> Iterator[Key]:
    for name, value in table.items():
        yield (*prefix, name)
        if isinstance(value, dict):
            yield from _keys(value, (*prefix, name))


def line_of_key(text: str, key: Key) -> int:
    """For a key that is missing, the line of the table that should hold it."""
    found = next((s.first for s in statements(text) if key in s.keys), 0)
    return found or (line_of_key(text, key[:-1]) if key else 1)
