"""Helpers for reading a system's download."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace

from autograder.records.uploads import Entries
from course_utils.engine.upload.files import ZIP_ERRORS, File


def if_most_are(is_recognised: Callable[[str], bool], entries: Entries) -> Entries:
    """Pick the entries whose names pass a test, if at least half do. A TA may add the others."""
    recognised = {name: files for name, files in entries.items() if is_recognised(name)}
    return recognised if 2 * len(recognised) >= len(entries) else {}


def is_loose_file(files: list[File]) -> bool:
    """Tell whether an entry is a file, and not a folder."""
    return len(files) == 1 and len(files[0].parts) == 1


def matching(pattern: re.Pattern[str], names: Iterable[str]) -> list[re.Match[str]]:
    """Match each whole name, and leave out those that do not fit."""
    return [match for match in map(pattern.fullmatch, names) if match]


def read_text(file: File, size: int) -> str:
    """Read the start of a text file that a system wrote. Give nothing if it cannot be read."""
    if not file.refusal:
        with suppress(*ZIP_ERRORS), file.open() as stream:
            return stream.read(size).decode("utf-8-sig", errors="replace")
    return ""


def with_earlier_files(latest: list[File], earlier: Iterable[File]) -> list[File]:
    """Add the files of earlier attempts, as hidden ones.

    A student may hand in one notebook at a time. A hidden notebook is not graded, but it raises a
    doubt if it has answers that the latest attempt lacks.
    """
    return latest + [replace(file, is_hidden=True) for file in earlier]
