"""Gather all that a student receives."""

from collections.abc import Sequence
from pathlib import Path

from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from pathvalidate import is_valid_filename

from autograder.course.problem.figures import students_figures
from autograder.course.problem.model import Problem
from autograder.course.problem.source_files import handed_out
from autograder.course.settings.config import Course
from autograder.errors import AuthoringError
from autograder.release.assigning import BuiltProblem, with_stable_ids
from autograder.release.colab import colab_parts_file
from autograder.release.description import release_file
from autograder.release.master import FIND_FOLDER, KERNEL
from autograder.release.packing import (
    Files,
    course_utils_files,
    figure_files,
    in_folder,
    notebook_bytes,
    requirements,
)
from autograder.release.suites import students_record
from autograder.release.templates import render
from course_utils.notebook_file import markers
from course_utils.notebook_file.as_released import RECORD_FILE
from course_utils.notebook_file.manifest import (
    BACKUP_FOLDER,
    CHECKS_FOLDER,
    MANIFEST_FILE,
    Manifest,
)


def manifest_of(course: Course, built_problems: Sequence[BuiltProblem]) -> Manifest:
    outlines = tuple(built.problem.outline for built in built_problems)
    return Manifest(course.title, outlines, course.tracks, course.uncounted)


def student_files(course: Course, built_problems: Sequence[BuiltProblem]) -> Files:
    """Return the student folder: notebooks, public tests, course_utils and the authors' files."""
    problems = [built.problem for built in built_problems]
    manifest = manifest_of(course, built_problems)
    _refuse_shared_ids(problems)
    for problem in problems:
        _refuse_unusable_file_names(problem)
    files = course_utils_files() | _authors_files(problems) | _start_page(manifest, course)
    files |= {
        MANIFEST_FILE: manifest.to_json().encode(),
        "requirements.txt": _requirements_file(course),
    }
    for built in built_problems:
        name = built.problem.name
        files[f"{name}.ipynb"] = notebook_bytes(built.student_notebook)
        record = {RECORD_FILE: students_record(built).to_json().encode()}
        files |= in_folder(f"{CHECKS_FOLDER}/{name}", built.public_test_files | record)
    files |= colab_parts_file(built_problems, manifest, files)
    return files | release_file(manifest, files)


def _requirements_file(course: Course) -> bytes:
    # The newest release of a package may have no wheel for a laptop, which may have no compiler.
    wheels_only = b"--only-binary :all:\n"
    added = "".join(f"{package}\n" for package in course.packages)
    return wheels_only + requirements() + added.encode()


def _refuse_shared_ids(problems: Sequence[Problem]) -> None:
    owners: dict[str, str] = {}
    for problem in problems:
        for question in problem.questions:
            owner = owners.setdefault(question.id, problem.name)
            if owner != problem.name:
                message = (
                    f"{owner} has this id too, so the grader cannot tell them apart. Rename one."
                )
                raise AuthoringError(problem.notebook_file, message, question.id)


def _refuse_unusable_file_names(problem: Problem) -> None:
    """Raise if an id cannot name a test file on every student's machine."""
    first_spelling: dict[str, str] = {}
    for name in (question.id for question in problem.questions if question.check):
        if not is_valid_filename(f"{name}.py", platform="windows"):
            message = "Windows allows no file of this name, so its check fails there. Rename it."
            raise AuthoringError(problem.notebook_file, message, name)
        other = first_spelling.setdefault(name.lower(), name)
        if other != name:
            message = f"Windows and macOS cannot tell its test file from {other}'s. Rename one."
            raise AuthoringError(problem.notebook_file, message, name)


def _authors_files(problems: Sequence[Problem]) -> Files:
    """Return each problem's figures and its for_students/ folder.

    That folder keeps its path, so the same cell works in the source and in a student's copy.
    """
    files: Files = {}
    for problem in problems:
        for name, data in figure_files(students_figures(problem)).items():
            if files.setdefault(name, data) != data:
                message = (
                    f"an earlier problem imports other figures as `{Path(name).stem}`. "
                    "Choose another name in this problem's import from course_utils.demos."
                )
                raise AuthoringError(problem.notebook_file, message)
    paths = handed_out([problem.folder for problem in problems])
    return files | {name: path.read_bytes() for name, path in paths.items()}


def _start_page(manifest: Manifest, course: Course) -> Files:
    """Return the start page as a notebook, and as a README to read before Jupyter is installed."""
    values = {
        "manifest": manifest,
        "deadline": course.deadline,
        "marking": course.marking,
        "start_page": markers.START_PAGE,
        "backups": BACKUP_FOLDER,
    }
    start, hand_in = render("start_page.md", **values), render("hand_in.md", **values)
    update = 'course_utils.update("")  # the new zip, such as "student (1).zip"'
    cells = [
        new_markdown_cell(f"{start}\n\n{markers.notebook(markers.START_PAGE)}"),
        new_code_cell(f"{FIND_FOLDER}import course_utils\n\n{update}"),
        new_markdown_cell(hand_in),
        new_code_cell(f"{FIND_FOLDER}import course_utils\n\ncourse_utils.hand_in()"),
    ]
    notebook = with_stable_ids(new_notebook(cells=cells, metadata={"kernelspec": KERNEL}))
    return {
        "README.md": f"{start}\n\n{hand_in}\n".encode(),
        f"{markers.START_PAGE}.ipynb": notebook_bytes(notebook),
    }
