"""Files on disk and in zips, seen alike. Nothing is ever unpacked to disk."""

import contextlib
import errno
import math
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

from autograder.intake import clutter, limits
from autograder.intake.limits import Refused

# What zipfile raises on damaged, encrypted or exotic input.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError)
_DEEPEST_ENVIRONMENT = 20
_REZIP = "Zip the notebooks again, without a password."
DENIED = "cannot be read on this machine, for lack of permission. Allow it, and grade again."


@dataclass(frozen=True)
class File:
    parts: tuple[str, ...]
    size: int
    modified: float
    open: Callable[[], IO[bytes]]
    # Why it must not be read, if so.
    objection: str = ""
    # A notebook that is hidden, or lies among clutter. It is never graded.
    aside: bool = False

    @property
    def name(self) -> str:
        return printable("/".join(self.parts))


def printable(text: str) -> str:
    return "".join(c if c.isprintable() else "\N{REPLACEMENT CHARACTER}" for c in text)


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
    pending = [(path, parts, False)]
    while pending:
        path, parts, aside = pending.pop()
        try:
            status = path.lstat()
            names = os.listdir(path) if stat.S_ISDIR(status.st_mode) else None  # noqa: PTH208
        except PermissionError:
            if not aside:
                yield File(parts, 0, 0, partial(_open, path), DENIED)
            continue
        if names is not None:
            in_environment = clutter.is_environment(names)
            pending += [
                (path / name, (*parts, name), aside or clutter.is_aside(name))
                for name in sorted(names, reverse=True)
                # Nearly all of course_utils is code, which is not worth a look at the disk.
                if not (
                    clutter.is_never_work(name, in_environment) or (aside and name.endswith(".py"))
                )
            ]
        elif not aside or ".ipynb" in path.name.lower():
            regular = stat.S_ISREG(status.st_mode)
            objection = "" if regular else "is a link or a device. Hand in the file itself."
            yield File(
                parts, status.st_size, status.st_mtime, partial(_open, path), objection, aside
            )


class _ModestReads:
    """Stops zipfile from reading an enormous index, which it takes in a single read."""

    def __init__(self, stream: IO[bytes], limit: float) -> None:
        self._stream, self.limit = stream, limit

    def read(self, size: int = -1) -> bytes:
        if size > self.limit:
            raise Refused("lists too many files. Hand in only the notebooks.")
        return self._stream.read(size)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def in_zip(stream: IO[bytes], parts: tuple[str, ...], whole_class: bool = False) -> list[File]:
    """The files can be read for as long as `stream` stays open."""
    guarded = _ModestReads(stream, math.inf if whole_class else limits.ZIP_INDEX_SIZE)
    try:
        archive = zipfile.ZipFile(cast(IO[bytes], guarded))
    except (*ZIP_ERRORS, OSError) as error:
        raise_if_the_disks_fault(error, printable("/".join(parts)))
        raise Refused(f"is a damaged or incomplete zip. {_REZIP}") from None
    guarded.limit = limits.UNPACKED_SIZE + 1
    entries = [(_names(entry), entry) for entry in archive.infolist()]
    environments = {
        names[: names.index(sign)]
        for names, _ in entries
        for sign in clutter.ENVIRONMENT_SIGNS
        if sign in names
    }
    files = []
    for names, entry in entries:
        if not names or entry.filename.endswith(("/", "\\")):
            continue
        aside = any(map(clutter.is_aside, names))
        if aside and ".ipynb" not in names[-1].lower():
            continue
        if not _is_never_work(names, environments):
            facts = (entry.file_size, _time(entry), partial(archive.open, entry), _objection(entry))
            files.append(File(parts + names, *facts, aside))
    return files


def _is_never_work(names: tuple[str, ...], environments: set[tuple[str, ...]]) -> bool:
    return any(
        clutter.is_never_work(name, depth < _DEEPEST_ENVIRONMENT and names[:depth] in environments)
        for depth, name in enumerate(names)
    )


def _names(entry: zipfile.ZipInfo) -> tuple[str, ...]:
    path = entry.filename
    if not (path.isascii() or entry.flag_bits & 0x800):
        # macOS writes UTF-8 without the flag that says so.
        with contextlib.suppress(UnicodeError):
            path = path.encode("cp437").decode()
    return tuple(name for name in path.replace("\\", "/").split("/") if name not in ("", "."))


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
