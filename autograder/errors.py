"""Report an author's mistakes at their file and line, and suggest what they meant."""

import difflib
import re
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from course_utils.errors import UserError

_MOST_LISTED = 20


class AuthoringError(UserError):
    """A mistake in a course's source, with its file and, if known, its question and line."""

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
    if question and not line:
        line = line_of(file, question)
    where = f"{file}, line {line}" if line else str(file)
    return f"{where}, question {question}" if question else where


def line_of(file: Path, name: str) -> int:
    """Find the line that defines a name, or else the first that quotes it. Give 0 for neither."""
    text = file.read_text(encoding="utf-8-sig", errors="replace") if file.is_file() else ""
    word = re.escape(name)
    quoted = f"[\"']{word}[\"']"
    # A question's marker, a function, an assignment, or a key of CHECKS.
    defining = rf"question={quoted}|^def {word}\b|^{word} *[:=]|{quoted}: *[A-Z]"
    match = re.search(defining, text, re.M) or re.search(quoted, text)
    return text.count("\n", 0, match.start()) + 1 if match else 0


def closest(word: str, options: Iterable[str]) -> str:
    """Find the option that a word may be a typo for, or return ""."""
    by_lower_case = {option.casefold(): option for option in sorted(options)}
    matches = difflib.get_close_matches(word.casefold(), by_lower_case, n=1)
    return by_lower_case[matches[0]] if matches else ""


def suggestion(word: str, options: Iterable[str]) -> str:
    """Write a sentence that offers the closest option, or else lists them."""
    options = sorted(options)
    meant = closest(word, options)
    if meant:
        return f"Did you mean {meant!r}?"
    ending = ", ..." if len(options) > _MOST_LISTED else "."
    return f"Choose from: {', '.join(options[:_MOST_LISTED])}{ending}"
