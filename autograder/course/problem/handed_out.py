"""The files in the problems' for_students/ folders, which answers may read."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from pathlib import Path
from types import ModuleType

from autograder.course.problem.source_files import source_files
from autograder.errors import AuthoringError
from course_utils.packages import FOR_STUDENTS

# Each notebook's run gets its own copy, in a scratch folder of twice this size.
MOST_MEGABYTES = 32


def handed_out(folders: Sequence[Path]) -> dict[str, Path]:
    """Give these problems' files by their path beside a student's notebooks."""
    files: dict[str, Path] = {}
    for folder in folders:
        for path in source_files(folder / FOR_STUDENTS):
            first = files.setdefault(path.relative_to(folder).as_posix(), path)
            if first != path and first.read_bytes() != path.read_bytes():
                message = "an earlier problem hands out a different file of this name. Rename one."
                raise AuthoringError(path, message)
    return files


def files_for_grading(folders: Sequence[Path]) -> dict[str, bytes]:
    """Read the files. Raise if they do not fit, since an answer that read one would fail."""
    paths = handed_out(folders)
    sizes = {path: path.stat().st_size for path in paths.values()}
    if sum(sizes.values()) > MOST_MEGABYTES * 2**20:
        message = f"the grader takes {MOST_MEGABYTES} MB of students' files in all, and this is "
        message += "the largest. Shrink it, or hand it out in another way."
        raise AuthoringError(max(sizes, key=sizes.__getitem__), message)
    return {name: path.read_bytes() for name, path in paths.items()}


@contextmanager
def beside_its_files(folder: Path) -> Iterator[None]:
    """Run an author's code as a student's runs: with for_students/ to read and to import."""
    package = sys.modules[FOR_STUDENTS] = ModuleType(FOR_STUDENTS)
    package.__path__ = [str(folder / FOR_STUDENTS)]
    try:
        with chdir(folder):
            yield
    finally:
        for name in [name for name in sys.modules if name.partition(".")[0] == FOR_STUDENTS]:
            del sys.modules[name]
