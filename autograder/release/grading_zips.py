"""Make the zips for Gradescope: one for each notebook, each track and the whole homework."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import autograder
from autograder.course.settings.config import Course
from autograder.course.settings.packages import installed
from autograder.gradescope.assignment import ASSIGNMENT_FILE, Assignment
from autograder.records.storing import to_json
from autograder.release.assigning import BuiltProblem
from autograder.release.packing import (
    Files,
    course_utils_files,
    figure_files,
    grader_files,
    zip_bytes,
)
from autograder.release.suites import suite_of
from course_utils.engine.suite import Suite

IMAGE_FOLDER = Path(autograder.__file__).parent / "gradescope" / "image"
_POINTS_OF_A_TEST = re.compile(r"(?<=^@test_case\(points=)([\d.e-]+)", re.M)


def grading_zips(course: Course, problems: Sequence[BuiltProblem]) -> Files:
    by_name = {built.problem.name: built for built in problems}
    # Each zip holds the students' files once, under files/, rather than in every suite.
    whole = {n: replace(suite_of(b).without_answers(), files={}) for n, b in by_name.items()}
    public = {name: _public_part(whole[name], built) for name, built in by_name.items()}
    outlines = [suite.outline for suite in whole.values()]
    handed_out = {f"files/{n}": data for b in problems for n, data in b.problem.files.items()}
    common = zip_bytes(_common_files() | handed_out | _package_lists(course))

    def zipped(title: str, names: Sequence[str], uncounted: list[str], more: Files) -> bytes:
        public_part, whole_part = ({n: suites[n] for n in names} for suites in (public, whole))
        assignment = Assignment(title, public_part, whole_part, uncounted, outlines)
        return zip_bytes(more | {ASSIGNMENT_FILE: to_json(assignment).encode()}, base=common)

    uncounted = [entry.name for entry in course.entries if not entry.counts]
    zips = {"homework.zip": zipped(course.title, list(by_name), uncounted, {})}
    for track, names in course.tracks.items():
        file = "homework_" + re.sub(r"[^\w.-]", lambda found: f"%{ord(found[0]):02X}", track)
        zips[f"{file}.zip"] = zipped(f"{course.title}, track {track}", names, uncounted, {})
    for name, built in by_name.items():
        # `otter run` reads these, and copies files/ to the notebook's folder.
        figures = figure_files(built.problem.figures)
        for_otter = _weighted_tests(built) | {f"files/{n}": data for n, data in figures.items()}
        zips[f"{name}.zip"] = zipped(built.problem.title, [name], [], for_otter)
    return zips


def _package_lists(course: Course) -> Files:
    """Return the course's own packages for setup.sh: at the versions here, and as it lists them."""
    if not (packages := installed(course.packages)):
        return {}
    exact = (f"{p.name}=={p.version.partition('+')[0]}\n{p.requirement}\n" for p in packages)
    return {
        "pins/course_exact.txt": "".join(exact).encode(),
        "pins/course.txt": "".join(f"{package.requirement}\n" for package in packages).encode(),
    }


def _weighted_tests(built: BuiltProblem) -> Files:
    """Return otter's files with the course's weights, which our own grader applies afterwards."""
    files = dict(built.grading_files)
    for question in (q.public for q in built.problem.questions if q.check):
        name = f"tests/{question.id}.py"
        parts = _POINTS_OF_A_TEST.split(files[name].decode())
        parts[1::2] = (str(question.weighted(float(points))) for points in parts[1::2])
        files[name] = "".join(parts).encode()
    return files


def _public_part(suite: Suite, built: BuiltProblem) -> Suite:
    """Return the suite with only the test files that students have."""
    files = {name: built.public_test_files[f"{name}.py"].decode() for name in suite.test_files}
    return replace(suite, test_files=files, test_titles={name: [] for name in files})


def _common_files() -> Files:
    """Return what every grading zip holds: the image's scripts, the grader and course_utils."""
    scripts = (p for p in IMAGE_FOLDER.rglob("*") if p.is_file() and p.suffix != ".pyc")
    paths = {path.relative_to(IMAGE_FOLDER).as_posix(): path for path in scripts}
    # Read as text, since bash cannot run a script that a Windows checkout has given CRLF.
    files = {name: path.read_text(encoding="utf-8").encode() for name, path in paths.items()}
    files |= {f"runner/{name}": data for name, data in grader_files().items()}
    return files | {f"files/{name}": data for name, data in course_utils_files().items()}
