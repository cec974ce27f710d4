"""Failures that a user can mend. The command line prints them without a traceback."""

import difflib
from collections.abc import Iterable
from pathlib import Path


class UserError(Exception):
    """The message names the cause and the remedy."""


class AuthoringError(UserError):
    def __init__(self, file: Path, message: str, question: str = "") -> None:
        where = f"{file}, question {question}" if question else str(file)
        super().__init__(f"{where}: {message}")


def suggestion(word: str, known: Iterable[str]) -> str:
    options = sorted(known)
    if close := difflib.get_close_matches(word, options, n=1):
        return f"Did you mean {close[0]!r}?"
    return f"Choose from: {', '.join(options[:20])}{', ...' if options[20:] else '.'}"
