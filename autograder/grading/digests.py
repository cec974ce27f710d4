"""Digest all that can change a mark, so that a run can pass over what has not changed."""

import hashlib
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from autograder.course.problem.source_files import handed_out, homework_files, source_files
from autograder.course.settings.config import Course, ListedProblem
from autograder.course.settings.packages import installed
from autograder.intake.choosing import ChosenNotebook
from autograder.records.staff_suite import StaffSuite
from autograder.records.storing import to_json
from autograder.records.uploads import Upload
from course_utils.engine.upload import limits
from course_utils.engine.upload.files import ZIP_ERRORS
from course_utils.notebook_file.check_output import read_check_output
from course_utils.notes import notes_to_json
from course_utils.packages import OFFERED

_ROOT = Path(__file__).resolve().parents[2]
# The code that makes or runs a test, or that chooses the text which is stored with a mark.
CAN_CHANGE_A_MARK = (
    "autograder/arguments.py",
    "autograder/authoring.py",
    "autograder/course",
    "autograder/grading",
    "autograder/intake",
    "autograder/otter_assignments",
    "autograder/release",
    "course_utils/algebra",
    "course_utils/checking",
    "course_utils/data",
    "course_utils/engine",
    "course_utils/notebook_file",
    "course_utils/packages.py",
    "course_utils/versions.py",
)
# What runs a test, and what any answer may import. A suite has the course's own `packages`.
_LIBRARIES = ("otter-grader", "ipython", "ipywidgets", "mpmath", *OFFERED)


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _digest_of_files(files: Iterable[Path], root: Path) -> str:
    """Digest files alike on every system, whatever its path separator and order of names."""
    named = {os.fsencode(path.relative_to(root).as_posix()): path for path in files}
    return _digest(
        [(name, hashlib.sha256(named[name].read_bytes()).digest()) for name in sorted(named)]
    )


@cache
def tools_digest(root: Path = _ROOT) -> str:
    """Digest the code that makes or runs a test, with the Python and the libraries that it uses."""
    files = [
        file
        for package in ("autograder", "course_utils")
        for file in source_files(root / package)
        if file.relative_to(root).as_posix().startswith(CAN_CHANGE_A_MARK)
    ]
    versions = [sys.version_info[:3], *map(metadata.version, _LIBRARIES)]
    return _digest(_digest_of_files(files, root), versions)


def problem_digest(course: Course, entry: ListedProblem) -> str:
    """Digest all that a problem's test suite is built from."""
    source = _digest_of_files(homework_files(entry.folder), entry.folder)
    shared = _digest_of_files(handed_out(entry.neighbours).values(), course.folder)
    settings = (entry.edition, sorted(entry.question_settings.items()), installed(entry.packages))
    return _digest(
        entry.name, course.seed, settings, entry.for_completion, source, shared, tools_digest()
    )


def tests_digest(suite: StaffSuite, timeout: float) -> str:
    """Digest all that a notebook is graded with.

    A new rubric, a new model answer or a line under [questions] regrades no one. So the parts that
    such a line changes are left out, and the suite's `source_digest` stands for them.
    """
    steady = replace(
        suite.without_answers(),
        outline=replace(suite.outline, questions=()),
        demos=[],
        test_files={},
        test_titles={},
        prompt_cells={},
        fingerprints=[],
    )
    return _digest(to_json(steady), float(timeout), tools_digest())


class UploadDigests(NamedTuple):
    # Of each file's name, time and content. Earlier releases stored this, so it must not change.
    with_names: str
    # Without the names and times, which differ between downloads of the same work.
    of_content: str


def upload_digests(upload: Upload) -> UploadDigests:
    with_names = hashlib.sha256()
    contents = []
    bytes_left = limits.UPLOAD_SIZE
    for file in upload.files:
        with_names.update(repr((file.parts, file.size, file.modified, bool(file.refusal))).encode())
        if file.is_hidden:
            contents.append((file.size, ""))
            continue
        content = hashlib.sha256()
        bytes_left -= file.size
        if bytes_left >= 0 and not file.refusal:
            # Reading it for its notebooks will meet the same error, and report it.
            with suppress(*ZIP_ERRORS, OSError), file.open() as stream:
                while chunk := stream.read(limits.MEGABYTE):
                    with_names.update(chunk)
                    content.update(chunk)
        contents.append((file.size, content.hexdigest()))
    return UploadDigests(with_names.hexdigest(), _digest(sorted(contents)))


def work_digest(chosen: ChosenNotebook) -> str:
    """Digest what can bear on a notebook's marks: its cells, and what its checks saved.

    Gradebooks tell versions of an upload apart by this, so it must not change between releases.
    """
    cells = [(cell.kind, cell.source, cell.id, bool(cell.attachments)) for cell in chosen.cells]
    checks = [cell.result for cell in chosen.cells if _records_versions(cell.result)]
    notes = notes_to_json(chosen.notes) if chosen.status else ""
    return _digest(cells, notes, *checks)


def _records_versions(output: str) -> bool:
    check = read_check_output(output)
    return bool(check and check.versions)
