"""Change one thing in a course.toml, and keep its comments, layout and line endings."""

import codecs
import io
from collections.abc import Iterator, Sequence
from typing import cast

import tomlkit
from tomlkit.container import Container
from tomlkit.items import InlineTable, Item, Key, Table


def with_setting(saved: bytes, name: str, value: int | str) -> bytes:
    """Return the file's contents with another value for a setting at the top, such as the seed."""
    document = _parse(saved)
    document[name] = value
    return _encode_like(saved, document.as_string())


def with_problem(saved: bytes, folder: str, tracks: Sequence[str]) -> bytes:
    """Return the file's contents with a problem added last, in the style of the one before it."""
    document = _parse(saved)
    listed = [(keys, value) for keys, value in _settings(document) if keys[0].key == "problems"]
    setting = tomlkit.dumps({"tracks": list(tracks)}).strip()
    if not listed:
        heading = cast(Table, document.item("problems")).trivia
        heading.trail = heading.trail.removesuffix("\n") + f"\n{folder} = {{ {setting} }}\n"
        return _encode_like(saved, document.as_string())
    keys, last = listed[-1]
    if len(keys) == 1 and isinstance(last, InlineTable):
        # All the problems stand in one pair of braces.
        last[folder] = tomlkit.value(f"{{ {setting} }}")
        return _encode_like(saved, document.as_string())
    header = [key.key for key in keys[:-1] if not key.is_dotted()]
    if not header:
        added = f"problems.{folder} = {{ {setting} }}"
    elif header == ["problems"]:
        added = f"{last.trivia.indent}{folder} = {{ {setting} }}"
    else:
        added = f"\n[problems.{folder}]\n{setting}"
    # As a new key, tomlkit would put it above any sub-tables, or below the next table's comment.
    last.trivia.trail = last.trivia.trail.removesuffix("\n") + f"\n{added}\n"
    return _encode_like(saved, document.as_string())


def _settings(table: Container, path: Sequence[Key] = ()) -> Iterator[tuple[list[Key], Item]]:
    """Yield each `key = value` in the order of the file, with the full path of its key."""
    for key, item in table.body:
        if key and isinstance(item, Table):
            yield from _settings(item.value, [*path, key])
        elif key:
            yield [*path, key], item


def _parse(saved: bytes) -> tomlkit.TOMLDocument:
    return tomlkit.load(io.TextIOWrapper(io.BytesIO(saved), encoding="utf-8-sig"))


def _encode_like(saved: bytes, text: str) -> bytes:
    """Encode text with the byte order mark and the line ending that the saved file has."""
    first_line = saved.splitlines(keepends=True)[0]
    newline = first_line.removeprefix(first_line.rstrip(b"\r\n"))
    encoding = "utf-8-sig" if saved.startswith(codecs.BOM_UTF8) else "utf-8"
    return text.encode(encoding).replace(b"\n", newline)
