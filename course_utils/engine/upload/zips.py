"""List the files in a zip without unpacking it, and without trusting it."""

import contextlib
import errno
import math
import re
import zipfile
from datetime import datetime
from functools import partial
from typing import IO, Any, cast

from course_utils.engine.upload import clutter, limits
from course_utils.engine.upload.files import ZIP_ERRORS, File
from course_utils.engine.upload.limits import Refused
from course_utils.notes import NoteKind
from course_utils.text import printable

_DEEPEST_ENVIRONMENT = 20
_ENCRYPTED_FLAG, _UTF8_FLAG = 0x1, 0x800


def raise_if_the_disks_fault(error: BaseException, name: str) -> None:
    """Stop the run on an error of the TA's disk, so that no student is blamed for it."""
    # Zipfile turns some errors of the disk into its own. A damaged zip can cause EINVAL.
    for cause in (error, error.__context__):
        if isinstance(cause, OSError) and cause.errno not in (None, errno.EINVAL):
            raise OSError(cause.errno, cause.strerror, cause.filename or name) from error


class _LimitedReads:
    """Stops zipfile from reading an enormous index, which it takes in a single read."""

    def __init__(self, stream: IO[bytes], limit: float) -> None:
        self._stream, self.limit = stream, limit

    def read(self, size: int = -1) -> bytes:
        if size > self.limit:
            raise Refused(NoteKind.ZIP_INDEX_TOO_LARGE)
        return self._stream.read(size)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def in_zip(stream: IO[bytes], parts: tuple[str, ...], whole_class: bool = False) -> list[File]:
    """List a zip's files under the path `parts`. They can be read while `stream` stays open."""
    guarded = _LimitedReads(stream, math.inf if whole_class else limits.ZIP_INDEX_SIZE)
    try:
        archive = zipfile.ZipFile(cast(IO[bytes], guarded))
    except (*ZIP_ERRORS, OSError) as error:
        raise_if_the_disks_fault(error, printable("/".join(parts)))
        raise Refused(NoteKind.DAMAGED_ZIP) from None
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
        is_hidden = any(map(clutter.hides_work, names))
        if is_hidden and ".ipynb" not in names[-1].lower():
            continue
        if not _is_never_work(names, environments):
            file = File(
                parts=parts + names,
                size=entry.file_size,
                modified=_time(entry),
                open=partial(archive.open, entry),
                refusal=_refusal(entry),
                is_hidden=is_hidden,
            )
            files.append(file)
    return files


def _is_never_work(names: tuple[str, ...], environments: set[tuple[str, ...]]) -> bool:
    return any(
        clutter.is_never_work(name, depth < _DEEPEST_ENVIRONMENT and names[:depth] in environments)
        for depth, name in enumerate(names)
    )


def _names(entry: zipfile.ZipInfo) -> tuple[str, ...]:
    path = entry.filename
    if not (path.isascii() or entry.flag_bits & _UTF8_FLAG):
        # macOS writes UTF-8 without the flag that says so.
        with contextlib.suppress(UnicodeError):
            path = path.encode("cp437").decode()
    return tuple(name for name in path.replace("\\", "/").split("/") if name not in ("", "."))


def _refusal(entry: zipfile.ZipInfo) -> NoteKind | None:
    if re.search(r"^[/\\]|^[A-Za-z]:[/\\]|(^|[/\\])\.\.([/\\]|$)", entry.filename):
        return NoteKind.POINTS_OUTSIDE_ZIP
    if entry.flag_bits & _ENCRYPTED_FLAG:
        return NoteKind.PASSWORD
    # The other methods cannot be unpacked a little at a time.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return NoteKind.UNUSUAL_COMPRESSION
    return None


def _time(entry: zipfile.ZipInfo) -> float:
    with contextlib.suppress(ValueError, OSError):
        return datetime(*entry.date_time).timestamp()
    return 0
