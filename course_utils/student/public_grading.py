"""Grade a student's own zip with the public tests. The hand-in runs this as a program.

It is given the folder that holds the checks, and the zip. It prints a line of JSON for each
notebook as that finishes, which `course_utils/student/handing_in/rehearsal.py` reads.
"""

import base64
import json
import os
import sys
import time
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from course_utils.engine.marks import Mark, Status
from course_utils.engine.pool import Job, grade_all
from course_utils.engine.runner.child import PROGRAM
from course_utils.engine.runner.question_run import compile_tests
from course_utils.engine.runner.trial import grade_right_answer
from course_utils.engine.sandbox.launchers import warming_up
from course_utils.engine.sandbox.limits import Limits
from course_utils.engine.suite import Suite
from course_utils.engine.upload.files import File
from course_utils.engine.upload.unpacking import unpack
from course_utils.engine.without_otter import stand_in_if_missing
from course_utils.notebook_file.as_released import ReleasedNotebook
from course_utils.notebook_file.manifest import CHECKS_FOLDER, Manifest, Outline
from course_utils.notes import NoteKind

# Only a notebook that hangs again and again comes near this.
_MOST_SECONDS = 120
# Each takes about 300 MB, and a hub may allow a student little more than 1 GB.
_MOST_WORKERS = 2

# At import, since a worker that is not forked imports this module again and never calls `main`.
stand_in_if_missing()


def public_suite(folder: Path, outline: Outline) -> Suite:
    """Put a suite together from the files of a student folder."""
    released, checks = ReleasedNotebook.read(folder, outline.name), folder / CHECKS_FOLDER
    tests = {
        q.id: _text(checks / outline.name / f"{q.id}.py") for q in outline.questions if q.names
    }
    figures = folder / "course_utils" / "demos"
    return Suite(
        outline=outline,
        setup=released.setup,
        demos=released.demos,
        test_files=tests,
        test_titles={name: [] for name in tests},
        prompt_cells=released.prompt_cells,
        fingerprints=released.fingerprints,
        figures={name: _text(figures / f"{name}.py") for name in released.figures},
        modules=released.modules,
        files={
            name: base64.b64encode((folder / name).read_bytes()).decode()
            for name in released.files
            if (folder / name).is_file()
        },
    )


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def rehearse(folder: Path, archive: Path) -> Iterator[dict[str, Any]]:
    """Give each notebook's marks, and a warning for each file that the grader sees differently."""
    outlines = {outline.name: outline for outline in Manifest.read(folder).notebooks}
    contents = unpack(
        [File((archive.name,), archive.stat().st_size, 0, lambda: archive.open("rb"))]
    )
    for bad in contents.bad_files:
        yield {"notebook": Path(bad.name).stem, "refusal": str(bad.note)}
    cells = {Path(saved.name).stem: saved.cells for saved in contents.notebooks}
    suites = {name: public_suite(folder, outlines[name]) for name in cells}
    yield from ({"changed_file": name} for name in _changed_files(folder, list(suites)))
    modules = sorted({module for suite in suites.values() for module in suite.modules})
    with warming_up(
        PROGRAM, [], modules=modules, try_program=grade_right_answer
    ) as wait_for_sandbox:
        compile_tests(suites.values())
        # The code is the student's own, so it runs even if it cannot be confined.
        launcher, limits = wait_for_sandbox(), Limits(stop_at=time.monotonic() + _MOST_SECONDS)
        jobs = ((name, Job(name, cells[name])) for name in sorted(cells))
        workers = min(os.cpu_count() or 1, _MOST_WORKERS)
        for name, marks in grade_all(jobs, suites, launcher, limits, workers):
            yield {"notebook": name, "results": list(map(_result, marks))}


def _changed_files(folder: Path, notebooks: list[str]) -> Iterator[str]:
    checksums = {
        name: checksum
        for notebook in notebooks
        for name, checksum in ReleasedNotebook.read(folder, notebook).files.items()
    }
    for name, checksum in checksums.items():
        if not (folder / name).is_file() or zlib.crc32((folder / name).read_bytes()) != checksum:
            yield name


def _result(mark: Mark) -> dict[str, Any]:
    message = mark.message
    if mark.status is Status.UNGRADED and mark.has_note(NoteKind.GRADERS_FAULT):
        message = mark.detail.strip().rpartition("\n")[2]
    facts = {"question": mark.question, "status": mark.status, "is_flagged": mark.needs_a_look}
    return facts | {"message": message}


def main() -> None:
    for line in rehearse(*map(Path, sys.argv[1:])):
        print(json.dumps(line), flush=True)


if __name__ == "__main__":
    main()
