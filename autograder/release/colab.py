"""Make each notebook into one file that works alone on Colab, with no install and no network."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import PurePosixPath

import nbformat
from nbformat.v4 import new_code_cell

from autograder.course.problem.figures import students_figures
from autograder.release.assigning import BuiltProblem
from autograder.release.colab_cell import COLAB_CELL
from autograder.release.description import DESCRIPTION_FILES
from autograder.release.packing import Files, figure_files, notebook_bytes
from autograder.release.templates import render
from course_utils.notebook_file import markers
from course_utils.notebook_file.manifest import CHECKS_FOLDER, Manifest
from course_utils.student.updating.colab import COLAB_FILE, ColabParts

# Colab shows a "form" as its title alone. JupyterLab has its own key for a folded cell.
_FOLDED = {"cellView": "form", "jupyter": {"source_hidden": True}}


def colab_notebook(built: BuiltProblem, manifest: Manifest, student: Files) -> bytes:
    parts = _colab_parts([built], manifest, student)
    return _with_parts(built.student_notebook, built.problem.name, parts, student)


def packed_notebook(notebook: nbformat.NotebookNode, files: Files, manifest: Manifest) -> bytes:
    """Make a Colab file of a notebook that is no part of the homework, with all of `files`."""
    name = "packed"
    parts = replace(
        _colab_parts([], manifest, files),
        files={name: sorted(files)},
        manifests={name: manifest.to_json()},
    )
    return _with_parts(notebook, name, parts, files)


def _with_parts(
    notebook: nbformat.NotebookNode, name: str, parts: ColabParts, files: Files
) -> bytes:
    cells = parts.put_on([dict(cell) for cell in notebook.cells], name, files)
    return notebook_bytes(nbformat.from_dict(notebook | {"cells": cells}))


def colab_parts_file(problems: Sequence[BuiltProblem], manifest: Manifest, student: Files) -> Files:
    """Tell a student's update how to give a Colab file this release's checks."""
    parts = _colab_parts(problems, manifest, student)
    return {COLAB_FILE: json.dumps(asdict(parts)).encode()}


def _colab_parts(
    problems: Sequence[BuiltProblem], manifest: Manifest, student: Files
) -> ColabParts:
    def manifest_for(built: BuiltProblem) -> Manifest:
        return replace(manifest, notebooks=(built.problem.outline,), tracks={}, is_on_colab=True)

    return ColabParts(
        first_cell=dict(new_code_cell(COLAB_CELL, id="course-files", metadata=_FOLDED)),
        closing=render("closing.md", start_page=markers.START_PAGE),
        closing_on_colab=render("closing_on_colab.md"),
        files={built.problem.name: _files_to_pack(built, student) for built in problems},
        manifests={built.problem.name: manifest_for(built).to_json() for built in problems},
    )


def _files_to_pack(built: BuiltProblem, student: Files) -> list[str]:
    """Name the problem's own files, and all of course_utils but the assets that it does not use."""
    problem = built.problem
    problems_files = figure_files(students_figures(problem)) | problem.files
    library = library_for(
        built.student_notebook.cells, problems_files | built.public_test_files, student
    )
    checks = [name for name in student if name.startswith(f"{CHECKS_FOLDER}/{problem.name}/")]
    return sorted({*problems_files, *checks, *library})


def library_for(cells: Sequence[nbformat.NotebookNode], files: Files, student: Files) -> Files:
    """Take course_utils from `student`, less the assets that these cells and files do not use."""
    texts = [cell.source for cell in cells]
    texts += [data.decode(errors="replace") for data in files.values()]
    words = set(re.findall(r"\w+", "\n".join(texts)))
    # The build adds these to describe a student's folder to an update. They are not the library.
    descriptions = (COLAB_FILE, *DESCRIPTION_FILES)
    return {
        name: data
        for name, data in student.items()
        if name.startswith("course_utils/")
        and name not in descriptions
        and not _is_unused_asset(PurePosixPath(name), words)
    }


def _is_unused_asset(path: PurePosixPath, words: set[str]) -> bool:
    """Tell whether a file is a data set, a font or a problem's figures that `words` do not name."""
    is_data_set = path.parent.name == "data" and path.suffix == ".csv"
    is_font = path.suffix == ".woff2"
    is_figures = path.parent.name == "demos" and path.stem != "__init__"
    return (is_data_set or is_font or is_figures) and path.stem not in words
