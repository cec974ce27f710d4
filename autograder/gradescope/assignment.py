"""What a grading zip tells the runner. It holds hidden results, but no model answer or rubric."""

import base64
from dataclasses import dataclass
from pathlib import Path

from autograder.records.storing import from_json
from course_utils.engine.suite import Suite
from course_utils.notebook_file.manifest import Outline
from course_utils.packages import FOR_STUDENTS

ASSIGNMENT_FILE = "assignment.json"


@dataclass(frozen=True)
class Assignment:
    title: str
    # By notebook: its public tests alone, and all of its tests.
    public: dict[str, Suite]
    whole: dict[str, Suite]
    uncounted: list[str]
    # Every notebook of the course, so that one meant for another assignment is recognised.
    outlines: list[Outline]
    # The course's `completion`. It needs a TA, so here it changes only what students are told.
    for_completion: bool = False


def read_assignment(source: Path) -> Assignment:
    """Read an unpacked grading zip, and give each suite the files that students have."""
    assignment = from_json(Assignment, (source / ASSIGNMENT_FILE).read_text("utf-8"))
    root = source / "files"
    files = {
        path.relative_to(root).as_posix(): base64.b64encode(path.read_bytes()).decode()
        for path in (root / FOR_STUDENTS).rglob("*")
        if path.is_file()
    }
    for suite in (*assignment.public.values(), *assignment.whole.values()):
        suite.files.update(files)
    return assignment
