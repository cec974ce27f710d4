"""What the systems' modules share."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace

from autograder.records.uploads import Entries
from course_utils.engine.upload.files import ZIP_ERRORS, File

# Such as 50, 12,5 or 1,000.00. The mark between thousands differs from that before decimals.
_POINTS = re.compile(
    r"(?P<whole>\d+|[1-9]\d{0,2}(?P<mark>[,.'’\s])\d{3}(?:(?P=mark)\d{3})*)"
    r"(?:(?!(?P=mark))[.,](?P<decimals>\d{1,2}))?"
)


def if_mostly(entries: Entries, is_own: Callable[[str], bool]) -> Entries:
    """Pick the entries that pass a test, if at least half do. A TA may have added the others."""
    own = {name: files for name, files in entries.items() if is_own(name)}
    return own if 2 * len(own) >= len(entries) else {}


def is_loose_file(files: list[File]) -> bool:
    """Tell whether an entry is a file, and not a folder."""
    return len(files) == 1 and len(files[0].parts) == 1


def read_text(file: File, size: int) -> str:
    """Read the start of a text file that a system wrote. Give nothing if it cannot be read."""
    with suppress(*ZIP_ERRORS):
        if not file.refusal:
            with file.open() as stream:
                return stream.read(size).decode("utf-8-sig", errors="replace")
    return ""


def read_points(text: str) -> float:
    """Read what an assignment is out of, in any locale's marks. Give 0 if that is unclear."""
    found = _POINTS.fullmatch(text)
    # 12.125 may have three decimals, which 1.250 would not be written with.
    if not found or re.fullmatch(r"\d+[.,]\d\d[1-9]", text):
        return 0
    whole = re.sub(r"\D", "", found["whole"])
    return float(f"{whole}.{found['decimals'] or 0}")


def with_earlier_files(latest: list[File], earlier: Iterable[File]) -> list[File]:
    """Add the files of earlier attempts, as hidden ones.

    A student may hand in a notebook at a time. A TA is told of answers in a hidden notebook.
    """
    return latest + [replace(file, is_hidden=True) for file in earlier]
