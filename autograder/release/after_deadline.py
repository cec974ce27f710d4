"""Make what students get once the deadline has passed: practice.zip, and a Colab file beside it.

Nothing here is made from the course's seed, which decides the hidden tests and the quiz.
"""

import copy
from collections.abc import Sequence
from dataclasses import replace

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.course.problem.figures import students_figures
from autograder.course.settings.config import Course
from autograder.release.assigning import BuiltProblem, with_stable_ids
from autograder.release.colab import library_for, packed_notebook
from autograder.release.find_the_flaw import built_for_practice
from autograder.release.master import KERNEL
from autograder.release.packing import (
    Files,
    figure_files,
    in_folder,
    notebook_bytes,
    zip_bytes,
)
from autograder.release.practice_drills import drill_files
from autograder.release.printable import printable_pages
from autograder.release.templates import render
from course_utils.notebook_file import markers
from course_utils.notebook_file.manifest import CHECKS_FOLDER, Manifest

FOLDER = "after_deadline"
_START = "from course_utils.practice.desk import start\n\nstart()"
_RUBRIC_HEADING = "\n\n**Rubric.**\n"


def after_deadline_files(course: Course, problems: Sequence[BuiltProblem], student: Files) -> Files:
    """`problems` have had their answer keys run, and `student` is the students' folder."""
    needed = drill_files(course, [built.problem for built in problems])
    notebooks = {"practice": _practice_cells(course)} if needed else {}
    flaws = built_for_practice(course)
    if flaws:
        name = flaws.problem.name
        notebooks[name] = _with_practice_ending(flaws.student_notebook)
        needed |= in_folder(f"{CHECKS_FOLDER}/{name}", flaws.public_test_files)
        needed |= figure_files(students_figures(flaws.problem)) | flaws.problem.files
    all_cells = [cell for cells in notebooks.values() for cell in cells]
    if notebooks:
        needed |= library_for(all_cells, needed, student)

    files = needed | {
        "README.md": render("practice_readme.md", course=course, notebooks=notebooks).encode(),
        "requirements.txt": student["requirements.txt"],
        "model_answers.html": _model_answers(course, problems, flaws),
    }
    for name, cells in notebooks.items():
        files[f"{name}.ipynb"] = notebook_bytes(_notebook(cells))
    # In a folder of its own, it replaces nothing when it is unzipped among the homework.
    built = {"practice.zip": zip_bytes(in_folder("practice", files))}
    if notebooks:
        manifest = Manifest(course.title, (), {}, [], is_on_colab=True)
        built["practice_colab.ipynb"] = packed_notebook(_notebook(all_cells), needed, manifest)
    return in_folder(FOLDER, built)


def _notebook(cells: Sequence[NotebookNode]) -> NotebookNode:
    notebook = new_notebook(metadata={"kernelspec": KERNEL})
    notebook.cells = copy.deepcopy(list(cells))
    return with_stable_ids(notebook)


def _practice_cells(course: Course) -> list[NotebookNode]:
    introduction = new_markdown_cell(render("practice.md", course=course))
    return [introduction, new_code_cell(_START)]


def _with_practice_ending(notebook: NotebookNode) -> list[NotebookNode]:
    """Nobody hands this notebook in, so its last words point to the model answers."""
    *cells, last = notebook.cells
    closing = render("closing.md", start_page=markers.START_PAGE)
    return [*cells, new_markdown_cell(last.source.replace(closing, render("closing_practice.md")))]


def _model_answers(
    course: Course, problems: Sequence[BuiltProblem], flaws: BuiltProblem | None
) -> bytes:
    """Make a page, not notebooks, which the hand-in could take for a student's own work."""
    if flaws:
        listed = next(each for each in course.with_drafts if each.name == flaws.problem.name)
        course = replace(course, entries=(*course.entries, replace(listed, counts=False)))
        problems = [*problems, flaws]
    keys = [(built.problem, _without_rubrics(built.key_notebook)) for built in problems]
    return printable_pages("answer_key", course, keys)["answer_key.html"]


def _without_rubrics(key: NotebookNode) -> NotebookNode:
    """A rubric holds notes that are for markers alone."""
    key = copy.deepcopy(key)
    for cell in key.cells:
        cell.source, _, _ = cell.source.partition(_RUBRIC_HEADING)
    return key
