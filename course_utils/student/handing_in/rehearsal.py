"""Run the grader's own code on the zip, in another process, and collect what it says.

The program is `course_utils/student/public_grading.py`.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from course_utils.notebook_file.manifest import STUDENT_FOLDER


class Result(NamedTuple):
    """What the grader makes of one question. docs/reference.md lists the statuses."""

    question: str
    status: str
    # Whether the grader asks a person to look at this one.
    is_flagged: bool
    message: str


@dataclass
class Rehearsal:
    # By notebook: its questions' results, or why the grader does not take its file.
    results: dict[str, list[Result]] = field(default_factory=dict)
    refusals: dict[str, str] = field(default_factory=dict)
    # Files of for_students/ that differ from the grader's copies.
    changed_files: list[str] = field(default_factory=list)
    # Why the run did not finish, if it did not.
    failure: str = ""

    def add(self, line: dict[str, Any]) -> None:
        if "results" in line:
            self.results[line["notebook"]] = [Result(**result) for result in line["results"]]
        elif "refusal" in line:
            self.refusals[line["notebook"]] = line["refusal"]
        else:
            self.changed_files.append(line["changed_file"])


def rehearse(homework: Path, archive: Path, finished: Callable[[str, int], None]) -> Rehearsal:
    """Grade the zip with the public tests. `finished` gets each notebook, and the count so far."""
    rehearsal = Rehearsal()
    try:
        with tempfile.TemporaryDirectory(prefix="statml-", ignore_cleanup_errors=True) as scratch:
            errors = Path(scratch, "errors.txt")
            with _start(homework, archive, Path(scratch), errors) as process:
                try:
                    for line in map(json.loads, process.stdout or ()):
                        rehearsal.add(line)
                        if "results" in line:
                            finished(line["notebook"], len(rehearsal.results))
                except BaseException:
                    process.kill()
                    raise
            if process.returncode:
                last_line = errors.read_text("utf-8", "replace").strip().rpartition("\n")[2]
                rehearsal.failure = last_line or "its process was killed"
    except KeyboardInterrupt:
        rehearsal.failure = "you stopped it"
    except (OSError, ValueError) as error:
        rehearsal.failure = str(error)
    return rehearsal


def _start(homework: Path, archive: Path, scratch: Path, errors: Path) -> subprocess.Popen[bytes]:
    # A copy, so that no module of the student's own folder can be imported, as at grading.
    library = shutil.copytree(STUDENT_FOLDER / "course_utils", scratch / "library" / "course_utils")
    inherited = filter(None, [os.environ.get("PYTHONPATH")])
    variables = {"PYTHONPATH": os.pathsep.join([str(library.parent), *inherited])}
    variables |= {"PYTHONUTF8": "1", "TMPDIR": str(scratch)}
    with errors.open("wb") as stream:
        return subprocess.Popen(
            [sys.executable, "-m", "course_utils.student.public_grading", homework, archive],
            cwd=scratch,
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=stream,
        )
