"""List the files that an author put in a folder, and those of them that students receive."""

import codecs
import hashlib
import os
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from autograder.errors import AuthoringError
from course_utils.packages import FOR_STUDENTS

# Each notebook's run gets its own copy of the students' files, in a folder of twice this size.
MOST_MEGABYTES = 32
DRILLS_FILE = "drills.py"
_LITTER = (".*", "__pycache__", "*.pyc", "*~", "#*#", "Thumbs.db", "desktop.ini")


def source_files(folder: Path) -> Iterator[Path]:
    """Yield the files at any depth, in order of name, without what Python and editors leave."""
    for path in sorted(folder.glob("*")):
        if not any(fnmatchcase(path.name, pattern) for pattern in _LITTER):
            yield from source_files(path) if path.is_dir() else [path]


def homework_files(problem_folder: Path) -> list[Path]:
    """List a problem's files but for its drills, which can change no mark."""
    return [path for path in source_files(problem_folder) if path != problem_folder / DRILLS_FILE]


def source_digest(folder: Path) -> str:
    """Digest a folder's source alike on every system, whichever line endings it was saved with."""
    files = {
        os.fsencode(path.relative_to(folder).as_posix()): path for path in homework_files(folder)
    }
    digest = hashlib.sha256()
    for name in sorted(files):
        content = files[name].read_bytes().removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
        digest.update(name + hashlib.sha256(content).digest())
    return digest.hexdigest()


def handed_out(problem_folders: Sequence[Path]) -> dict[str, Path]:
    """Give the files in these problems' for_students/, by their path beside the notebooks."""
    files: dict[str, Path] = {}
    for folder in problem_folders:
        for path in source_files(folder / FOR_STUDENTS):
            first = files.setdefault(path.relative_to(folder).as_posix(), path)
            if first != path and first.read_bytes() != path.read_bytes():
                message = "an earlier problem hands out a different file of this name. Rename one."
                raise AuthoringError(path, message)
    return files


def files_for_grading(problem_folders: Sequence[Path]) -> dict[str, bytes]:
    """Read the files that are handed out. Raise if they are too large for the grader to offer."""
    paths = handed_out(problem_folders)
    sizes = {path: path.stat().st_size for path in paths.values()}
    if sum(sizes.values()) > MOST_MEGABYTES * 2**20:
        raise AuthoringError(
            max(sizes, key=lambda path: sizes[path]),
            f"the grader takes {MOST_MEGABYTES} MB of students' files in all, and this is the "
            "largest. Shrink it, or hand it out in another way.",
        )
    return {name: path.read_bytes() for name, path in paths.items()}
