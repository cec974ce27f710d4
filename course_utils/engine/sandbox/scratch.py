"""Measure and remove a scratch folder that lies on the real disk. Its contents are untrusted."""

import contextlib
import itertools
import os
import secrets
import stat
from collections.abc import Iterator
from pathlib import Path

from course_utils.engine.sandbox import limits

_BYTES_IN_A_BLOCK = 512
# One file that reaches the limit gets an error, as in a namespace, and must not end the child too.
_MOST_BYTES = 2 * limits.MAX_SCRATCH_BYTES


def is_overfull(folder: str, pid: int) -> bool:
    """Tell whether a child keeps too much, in its folder or in open files that it has deleted."""
    try:
        entries = list(itertools.islice(_entries(folder), limits.MAX_SCRATCH_FILES + 1))
    except OSError:  # The child has made a folder that cannot be measured.
        return True
    blocks = sum(status.st_blocks for status in (*entries, *_deleted_files(pid)))
    return len(entries) > limits.MAX_SCRATCH_FILES or blocks * _BYTES_IN_A_BLOCK > _MOST_BYTES


def _entries(folder: str) -> Iterator[os.stat_result]:
    waiting = [folder]
    while waiting:
        # The child is still running, so anything may vanish.
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            for entry in os.scandir(waiting.pop()):
                yield entry.stat(follow_symlinks=False)
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)


def _deleted_files(pid: int) -> Iterator[os.stat_result]:
    with contextlib.suppress(OSError):
        for entry in os.scandir(f"/proc/{pid}/fd"):
            status = entry.stat()
            if stat.S_ISREG(status.st_mode) and not status.st_nlink:
                yield status


def remove(folder: Path) -> None:
    """Remove a dead child's folder, however deep it goes and whatever its modes."""
    waiting = [folder]
    while waiting:
        current = waiting.pop()
        with contextlib.suppress(OSError):
            for entry in list(os.scandir(current)):
                if entry.is_dir(follow_symlinks=False):
                    Path(entry).chmod(0o700)
                    # Moved to the top, so that no path grows too long.
                    at_the_top = folder.with_name(secrets.token_hex(16))
                    waiting.append(Path(entry).rename(at_the_top))
                else:
                    Path(entry).unlink()
            current.rmdir()
