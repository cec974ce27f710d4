"""Reduce an answer to the tokens that survive a disguise, each with its place in the text."""

import builtins
import keyword
import re
from collections.abc import Sequence
from typing import NamedTuple

from course_utils.notebook_file.markers import PLACEHOLDER
from course_utils.notebook_file.reading import Cell

# Python's own tokenizer stops at a syntax error, which a copy can have too.
_CODE = re.compile(
    r"""(?P<skipped>\#.*|\"{3}[\s\S]*?\"{3}|'{3}[\s\S]*?'{3}|^(?:def|class|import|from)\b.*)"""
    r"""|"[^"\n]*"|'[^'\n]*'|\.\s*[^\W\d]\w*|(?P<name>[^\W\d]\w*)|[\d.]+|\S""",
    re.M,
)
_WORD = re.compile(r"[^\W_]+")
_PASTED = re.compile(r"!\[[^\]]*\]\([^)]*\)|data:image/\S+")
_KEPT_NAMES = {*keyword.kwlist, *vars(builtins)}


class Tokens(NamedTuple):
    texts: list[str]
    # Where each one is in the answer.
    places: list[re.Match[str]]


def text_of(cells: Sequence[Cell]) -> str:
    text = "\n\n".join(cell.source for cell in cells)
    return _PASTED.sub("", text.replace(PLACEHOLDER, ""))


def code_tokens(text: str) -> Tokens:
    """Leave out comments, docstrings, imports and the stub, and give all variables one name."""
    matches = [match for match in _CODE.finditer(text) if match.lastgroup != "skipped"]
    return Tokens(["name" if _is_variable(match) else match[0] for match in matches], matches)


def _is_variable(match: re.Match[str]) -> bool:
    return match.lastgroup == "name" and match[0] not in _KEPT_NAMES


def word_tokens(text: str) -> Tokens:
    matches = list(_WORD.finditer(text))
    return Tokens([match[0].casefold() for match in matches], matches)
