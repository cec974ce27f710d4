"""Make the zips for Gradescope: one for each notebook, each track and the whole homework."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import autograder
from autograder.course.problem.source_files import source_files
from autograder.course.settings.config import Course
from autograder.course.settings.packages import installed
from autograder.gradescope.assignment import ASSIGNMENT_FILE, Assignment
from autograder.records.storing import to_json
from autograder.release.assigning import BuiltProblem
from autograder.release.packing import Files, course_utils_files, figure_files, in_folder, zip_bytes
from autograder.release.suites import suite_without_answers
from course_utils.engine.suite import Suite
from course_utils.notebook_file.manifest import Question

_PACKAGE = Path(autograder.__file__).parent
IMAGE_FOLDER = _PACKAGE / "gradescope" / "image"
_POINTS_OF_A_TEST = re.compile(r"(?<=^@test_case\(points=)[\d.e-]+", re.M)


def grading_zips(course: Course, problems: Sequence[BuiltProblem]) -> Files:
    whole, public = {}, {}
    for built in problems:
        # Each zip holds the students' files once, under files/, rather than in every suite.
        suite = replace(suite_without_answers(built), files={})
        whole[built.problem.name] = suite
        public[built.problem.name] = _public_part(suite, built)
    outlines = [suite.outline for suite in whole.values()]
    common = zip_bytes(_common_files(course, problems))

    def zipped(title: str, notebooks: Sequence[str], uncounted: list[str], more: Files) -> bytes:
        public_suites = {name: public[name] for name in notebooks}
        whole_suites = {name: whole[name] for name in notebooks}
        assignment = Assignment(
            title, public_suites, whole_suites, uncounted, outlines, course.marking.completion
        )
        return zip_bytes(more | {ASSIGNMENT_FILE: to_json(assignment).encode()}, base=common)

    zips = {"homework.zip": zipped(course.title, list(whole), course.uncounted, {})}
    for track, notebooks in course.tracks.items():
        encoded = re.sub(r"[^\w.-]", lambda character: f"%{ord(character[0]):02X}", track)
        title = f"{course.title}, track {track}"
        zips[f"homework_{encoded}.zip"] = zipped(title, notebooks, course.uncounted, {})
    for built in problems:
        name = built.problem.name
        zips[f"{name}.zip"] = zipped(built.problem.title, [name], [], _for_otter_run(built))
    return zips


def _common_files(course: Course, problems: Sequence[BuiltProblem]) -> Files:
    """Return what every grading zip holds: the image's scripts, both packages and the data."""
    scripts = _with_unix_line_ends(source_files(IMAGE_FOLDER), IMAGE_FOLDER)
    grader = _with_unix_line_ends(_PACKAGE.rglob("*.py"), _PACKAGE.parent)
    beside_notebook = course_utils_files()
    for built in problems:
        beside_notebook |= built.problem.files
    return (
        scripts | _pins(course) | in_folder("runner", grader) | in_folder("files", beside_notebook)
    )


def _with_unix_line_ends(paths: Iterable[Path], root: Path) -> Files:
    """Read files as text, since bash cannot run a script that a Windows checkout has given CRLF."""
    return {
        path.relative_to(root).as_posix(): path.read_text(encoding="utf-8").encode()
        for path in paths
    }


def _pins(course: Course) -> Files:
    """Return the course's own packages for setup.sh: at the versions here, and as it lists them."""
    exact = as_listed = ""
    for package in installed(course.packages):
        public_version = package.version.partition("+")[0]
        exact += f"{package.name}=={public_version}\n{package.requirement}\n"
        as_listed += f"{package.requirement}\n"
    pins = {"pins/course_exact.txt": exact.encode(), "pins/course.txt": as_listed.encode()}
    return pins if course.packages else {}


def _for_otter_run(built: BuiltProblem) -> Files:
    """Return what stock otter needs. It copies all of files/ to the notebook's folder."""
    files = built.grading_files | in_folder("files", figure_files(built.problem.figures))
    for question in built.problem.outline.questions:
        if question.id in built.tests:
            name = f"tests/{question.id}.py"
            files[name] = _weighted(files[name].decode(), question).encode()
    return files


def _weighted(test_file: str, question: Question) -> str:
    """Put the course's weight into a test file's points. Our own grader applies it afterwards."""
    return _POINTS_OF_A_TEST.sub(lambda points: str(question.weighted(float(points[0]))), test_file)


def _public_part(suite: Suite, built: BuiltProblem) -> Suite:
    """Return the suite with only the test files that students have."""
    files = {name: built.public_test_files[f"{name}.py"].decode() for name in suite.test_files}
    return replace(suite, test_files=files, test_titles={name: [] for name in files})
