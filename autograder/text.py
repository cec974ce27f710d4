"""Make users' text safe to show, and easy to compare."""

import unicodedata
from collections.abc import Sequence
from itertools import takewhile


def printable(name: str) -> str:
    """Replace each character of a name that cannot be shown, so that the gap can be seen."""
    return "".join(c if c.isprintable() else "\N{REPLACEMENT CHARACTER}" for c in name)


def printable_lines(text: str) -> str:
    """Blank out what is not Unicode or would steer a terminal, as a student's error may."""
    if text.replace("\n", "").isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)


def normalized(text: str) -> str:
    """Keep only letters and digits, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def shared_start(names: Sequence[Sequence[str]]) -> list[str]:
    """Return the first parts that all these names share, such as the folders of some paths."""
    columns = zip(*names, strict=False)
    return [parts[0] for parts in takewhile(lambda parts: len(set(parts)) == 1, columns)]
