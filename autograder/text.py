"""Make users' text easy to compare."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import takewhile


def normalized(text: str) -> str:
    """Keep only letters and digits, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def words_and_numbers(text: str) -> list[str]:
    """Split "HW2: Trees" into hw, 2 and trees."""
    return re.findall(r"\d+|[^\W\d]+", text.casefold())


def shared_start(names: Sequence[Sequence[str]]) -> list[str]:
    """Return the first parts that all these names share, such as the folders of some paths."""
    columns = zip(*names, strict=False)
    return [parts[0] for parts in takewhile(lambda parts: len(set(parts)) == 1, columns)]
