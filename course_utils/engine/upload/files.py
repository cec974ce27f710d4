"""One file of an upload, wherever it lies."""

import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import IO

from course_utils.notes import NoteKind
from course_utils.text import printable

# What reading a file raises if it lies in a damaged, encrypted or exotic zip.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError)


@dataclass(frozen=True)
class File:
    """A file on disk or inside a zip. Nothing is ever unpacked to disk."""

    parts: tuple[str, ...]
    size: int
    modified: float
    open: Callable[[], IO[bytes]]
    # Why it must not be read, if so.
    refusal: NoteKind | None = None
    # Set for a notebook that is hidden or lies among clutter. It is never graded.
    is_hidden: bool = False

    @property
    def name(self) -> str:
        return printable("/".join(self.parts))
