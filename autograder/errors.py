"""Report an author's mistakes at their file and line, and suggest what they meant."""

import difflib
import re
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from course_utils.errors import UserError


class AuthoringError(UserError):
    def __init__(self, file: Path, message: str, question: str = "", line: int = 0) -> None:
        super().__init__(f"{place(file, question, line)}: {message}")
        self.file = file


def warn_author(file: Path, message: str, question: str = "", line: int = 0) -> None:
    """Warn of a likely mistake in a course that still works, and so must not be refused."""
    warn(f"{place(file, question, line)}: {message}")


@cache
def warn(text: str) -> None:
    """Print a warning, unless the same one has been printed before."""
    print(f"Warning: {text}", file=sys.stderr)


def place(file: Path, question: str = "", line: int = 0) -> str:
    """Describe a place in an author's file. The line defaults to where the question starts."""
    line = line or (line_of(file, question) if question else 0)
    where = f"{file}, line {line}" if line else str(file)
    return f"{where}, question {question}" if question else where


def line_of(file: Path, name: str) -> int:
    """Find the line that defines a name, or else the first that quotes it. Give 0 for neither."""
    text = file.read_text(encoding="utf-8-sig", errors="replace") if file.is_file() else ""
    word = re.escape(name)
    defining = rf"""question=["']{word}["']|^def {word}\b|^{word} *[:=]|["']{word}["']: *[A-Z]"""
    found = re.search(defining, text, re.M) or re.search(rf"""["']{word}["']""", text)
    return text.count("\n", 0, found.start()) + 1 if found else 0


def closest(word: str, known: Iterable[str]) -> str:
    """Find the known word that this one may be a typo for, if any."""
    by_folded = {option.casefold(): option for option in sorted(known)}
    close = difflib.get_close_matches(word.casefold(), by_folded, n=1)
    return by_folded[close[0]] if close else ""


def suggestion(word: str, known: Iterable[str]) -> str:
    options = sorted(known)
    if close := closest(word, options):
        return f"Did you mean {close!r}?"
    return f"Choose from: {', '.join(options[:20])}{', ...' if options[20:] else '.'}"
