"""Files on disk and in zips, seen alike. Nothing is ever unpacked to disk."""

import contextlib
import errno
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO, Any, cast

from autograder.intake import limits
from autograder.intake.limits import Refused

_JUNK_FOLDERS = {"__MACOSX", "__pycache__", "course_utils", "site-packages", "node_modules", "venv"}
_JUNK_FILES = {"Thumbs.db", "desktop.ini"}
# What zipfile raises on damaged, encrypted or exotic input.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError)
_REZIP = "Zip the notebooks again, without a password."


@dataclass(frozen=True)
class File:
    parts: tuple[str, ...]
    size: int
    modified: float
    open: Callable[[], IO[bytes]]
    # Why it must not be read, if so.
    objection: str = ""

    @property
    def name(self) -> str:
        return printable("/".join(self.parts))


def printable(text: str) -> str:
    return "".join(c if c.isprintable() else "\N{REPLACEMENT CHARACTER}" for c in text)


def is_junk(name: str) -> bool:
    """Left by editors, systems and installers: never a student's work."""
    is_hidden = name.startswith(".") and name not in (".", "..")
    return is_hidden or name in _JUNK_FOLDERS or name in _JUNK_FILES


def raise_if_the_disks_fault(error: BaseException, name: str) -> None:
    """A damaged zip can ask for a place before its start. Other errors are no student's doing."""
    # Zipfile turns some errors of the disk into its own.
    for cause in (error, error.__context__):
        if isinstance(cause, OSError) and cause.errno not in (None, errno.EINVAL):
            raise OSError(cause.errno, cause.strerror, cause.filename or name) from error


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def on_disk(path: Path, parts: tuple[str, ...]) -> Iterator[File]:
    """A file, or all those under a folder. A link could lead to the answer key."""
    pending = [(path, parts)]
    while pending:
        path, parts = pending.pop()
        status = path.lstat()
        if stat.S_ISDIR(status.st_mode):
            names = sorted((name for name in os.listdir(path) if not is_junk(name)), reverse=True)  # noqa: PTH208
            pending += [(path / name, (*parts, name)) for name in names]
        else:
            regular = stat.S_ISREG(status.st_mode)
            objection = "" if regular else "is a link or a device. Hand in the file itself."
            yield File(parts, status.st_size, status.st_mtime, partial(_open, path), objection)


class _ModestReads:
    """Stops zipfile from reading an enormous index, which it takes in a single read."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self.limit = stream, limits.ZIP_INDEX_SIZE

    def read(self, size: int = -1) -> bytes:
        if size > self.limit:
            raise Refused("lists too many files. Hand in only the notebooks.")
        return self._stream.read(size)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def in_zip(stream: IO[bytes], parts: tuple[str, ...]) -> list[File]:
    """The files can be read for as long as `stream` stays open."""
    guarded = _ModestReads(stream)
    try:
        archive = zipfile.ZipFile(cast(IO[bytes], guarded))
    except (*ZIP_ERRORS, OSError) as error:
        raise_if_the_disks_fault(error, printable("/".join(parts)))
        raise Refused(f"is a damaged or incomplete zip. {_REZIP}") from None
    guarded.limit = limits.UNPACKED_SIZE + 1
    files = []
    for entry in archive.infolist():
        names = tuple(name for name in re.split(r"[/\\]", entry.filename) if name not in ("", "."))
        if names and not entry.filename.endswith(("/", "\\")) and not any(map(is_junk, names)):
            opener = partial(archive.open, entry)
            files.append(
                File(parts + names, entry.file_size, _time(entry), opener, _objection(entry))
            )
    return files


POINTS_OUTSIDE = f"points outside its zip. {_REZIP}"


def _objection(entry: zipfile.ZipInfo) -> str:
    if re.search(r"^[/\\]|^[A-Za-z]:[/\\]|(^|[/\\])\.\.([/\\]|$)", entry.filename):
        return POINTS_OUTSIDE
    if entry.flag_bits & 1:
        return f"is protected by a password. {_REZIP}"
    # The other methods cannot be unpacked a little at a time.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return f"is compressed by an unusual method. {_REZIP}"
    return ""


def _time(entry: zipfile.ZipInfo) -> float:
    with contextlib.suppress(ValueError, OSError):
        return datetime(*entry.date_time).timestamp()
    return 0
