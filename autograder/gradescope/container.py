"""Gradescope's container: its folders and its memory."""

import contextlib
from pathlib import Path

import psutil

from course_utils.engine.sandbox.limits import MAX_MEMORY, MEGABYTE

_DEFAULT_MEMORY = 768 * MEGABYTE
# For pages that a child copies from its parent, and for growth between two looks at it.
_SPARE_MEMORY = 100 * MEGABYTE
_LIMIT_FILES = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def close_to_students(root: Path) -> None:
    """Close the folders that hold hidden results. The root's metadata quotes earlier ones."""
    for folder in (root, root / "source", root / "results"):
        folder.chmod(0o700)


def memory_for_a_notebook() -> int:
    """Measure the memory that the grader leaves. Past it, the kernel would choose whom to kill."""
    free = _container_memory() - family_memory(psutil.Process())
    return min(MAX_MEMORY, free - _SPARE_MEMORY)


def family_memory(process: psutil.Process) -> int:
    """Measure a process with its descendants, counting the pages that forks share only once."""
    total = 0
    with contextlib.suppress(psutil.Error):
        for member in (process, *process.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                total += member.memory_full_info().pss
    return total


def _container_memory() -> int:
    for file in _LIMIT_FILES:
        with contextlib.suppress(OSError, ValueError):
            limit = int(Path(file).read_bytes())
            if limit < psutil.virtual_memory().total:
                return limit
    return _DEFAULT_MEMORY
