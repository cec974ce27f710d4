"""The program that grades a student's own zip with the public tests. `public_grading` starts it.

Its arguments are the homework's folder and the zip. It sends a pickled `PublicGrading` to its
standard output once the zip is read, and again each time that a notebook is finished.
"""

import base64
import os
import pickle
import sys
import time
import zlib
from collections.abc import Iterator
from pathlib import Path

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
from course_utils.student.handing_in.public_grading import PublicGrading

# Only a notebook that hangs again and again comes near this.
_MOST_SECONDS = 120
# Each takes about 300 MB, and a hub may allow a student little more than 1 GB.
_MOST_WORKERS = 2

# At import, since a worker that is not forked imports this module again and never calls `main`.
stand_in_if_missing()
# Where otter is installed, it would spend two seconds importing this optional checker of URLs.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


def grade_zip(folder: Path, archive: Path) -> Iterator[PublicGrading]:
    """Yield what is known once the zip is read, and again after each notebook."""
    upload = File((archive.name,), archive.stat().st_size, 0, lambda: archive.open("rb"))
    contents = unpack([upload])
    cells = {Path(saved.name).stem: saved.cells for saved in contents.notebooks}
    outlines = [outline for outline in Manifest.read(folder).notebooks if outline.name in cells]
    grading = PublicGrading(
        refusals={Path(bad.name).stem: str(bad.note) for bad in contents.bad_files},
        changed_files=_changed_files(folder, outlines),
    )
    yield grading

    suites = {outline.name: _public_suite(folder, outline) for outline in outlines}
    modules = sorted({module for suite in suites.values() for module in suite.modules})
    with warming_up(PROGRAM, [], modules=modules, try_program=grade_right_answer) as get_launcher:
        compile_tests(suites.values())
        # The code is the student's own, so it runs even if it cannot be confined.
        launcher = get_launcher()
        limits = Limits(stop_at=time.monotonic() + _MOST_SECONDS)
        jobs = ((name, Job(name, cells[name])) for name in sorted(cells))
        workers = min(os.cpu_count() or 1, _MOST_WORKERS)
        for name, marks in grade_all(jobs, suites, launcher, limits, workers):
            grading.marks[name] = marks
            yield grading


def _public_suite(folder: Path, outline: Outline) -> Suite:
    """Put a suite together from the files of a student folder."""
    released = ReleasedNotebook.read(folder, outline.name)
    checks = folder / CHECKS_FOLDER / outline.name
    tests = {q.id: _source(checks, q.id) for q in outline.questions if q.names}
    figures = folder / "course_utils" / "demos"
    return Suite(
        outline=outline,
        setup=released.setup,
        demos=released.demos,
        test_files=tests,
        test_titles={name: [] for name in tests},
        prompt_cells=released.prompt_cells,
        fingerprints=released.fingerprints,
        figures={name: _source(figures, name) for name in released.figures},
        modules=released.modules,
        files={
            name: base64.b64encode((folder / name).read_bytes()).decode()
            for name in released.files
            if (folder / name).is_file()
        },
    )


def _source(folder: Path, module: str) -> str:
    return (folder / f"{module}.py").read_text(encoding="utf-8")


def _changed_files(folder: Path, outlines: list[Outline]) -> list[str]:
    """Name the files of for_students/ that are missing, or not as the student received them."""
    checksums: dict[str, int] = {}
    for outline in outlines:
        checksums |= ReleasedNotebook.read(folder, outline.name).files
    return [
        name
        for name, checksum in checksums.items()
        if not (folder / name).is_file() or zlib.crc32((folder / name).read_bytes()) != checksum
    ]


def main() -> None:
    folder, archive = map(Path, sys.argv[1:])
    for grading in grade_zip(folder, archive):
        pickle.dump(grading, sys.stdout.buffer)
        sys.stdout.flush()


if __name__ == "__main__":
    main()
