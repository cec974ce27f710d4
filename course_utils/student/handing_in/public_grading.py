"""Grade the student's zip with the public tests, by running `grader_program` in another process."""

import os
import pickle
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from io import BufferedReader
from pathlib import Path
from typing import cast

from course_utils.engine.marks import Mark
from course_utils.student.folder import STUDENT_FOLDER

_PROGRAM = "course_utils.student.handing_in.grader_program"


@dataclass
class PublicGrading:
    """What the grader has made of a zip so far."""

    # By notebook: its marks, or why the grader does not take its file.
    marks: dict[str, list[Mark]] = field(default_factory=dict)
    refusals: dict[str, str] = field(default_factory=dict)
    # The files of for_students/ that differ from the grader's copies.
    changed_files: list[str] = field(default_factory=list)
    # What stopped the grading, if it did not finish.
    failure: BaseException | None = None


def grade_with_public_tests(
    homework: Path, archive: Path, on_graded: Callable[[str, int], None]
) -> PublicGrading:
    """Grade the zip. `on_graded` gets each notebook's name as it finishes, and the count so far."""
    grading = PublicGrading()
    try:
        with closing(_run_program(homework, archive)) as progress:
            for grading in progress:
                if grading.marks:
                    latest = list(grading.marks)[-1]
                    on_graded(latest, len(grading.marks))
    except (KeyboardInterrupt, Exception) as error:  # The zip is complete, so the report goes on.
        grading.failure = error
    return grading


def _run_program(homework: Path, archive: Path) -> Generator[PublicGrading, None, None]:
    """Yield each record that the program sends. Raise CalledProcessError if it fails."""
    with tempfile.TemporaryDirectory(prefix="statml-", ignore_cleanup_errors=True) as scratch:
        error_log = Path(scratch, "errors.txt")
        with _start_program(homework, archive, Path(scratch), error_log) as process:
            try:
                yield from _records_in(cast(BufferedReader, process.stdout))
            except BaseException:
                process.kill()
                raise
        if process.returncode:
            errors = error_log.read_text("utf-8", "replace")
            raise subprocess.CalledProcessError(process.returncode, _PROGRAM, stderr=errors)


def _records_in(stream: BufferedReader) -> Iterator[PublicGrading]:
    while stream.peek(1):
        yield pickle.load(stream)


def _start_program(
    homework: Path, archive: Path, scratch: Path, error_log: Path
) -> subprocess.Popen[bytes]:
    # A copy, so that no module of the student's own folder can be imported, as at grading.
    library = scratch / "library"
    shutil.copytree(STUDENT_FOLDER / "course_utils", library / "course_utils")
    import_path = os.pathsep.join(filter(None, [str(library), os.environ.get("PYTHONPATH")]))
    with error_log.open("wb") as errors:
        return subprocess.Popen(
            [sys.executable, "-m", _PROGRAM, homework, archive],
            cwd=scratch,
            env=os.environ | {"PYTHONPATH": import_path, "PYTHONUTF8": "1", "TMPDIR": str(scratch)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
        )
