"""Make each notebook into one file that works alone on Colab, with no install and no network."""

import copy
import json
import re
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import PurePosixPath

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from autograder.course.problem.figures import students_figures
from autograder.release.assigning import BuiltProblem
from autograder.release.colab_cell import colab_cell_source
from autograder.release.packing import Files, figure_files, notebook_bytes, zip_bytes
from autograder.release.templates import render
from course_utils.notebook_file import markers
from course_utils.notebook_file.manifest import CHECKS_FOLDER, MANIFEST_FILE, Manifest
from course_utils.notebook_file.releases import RELEASE_FILE
from course_utils.student.updating.colab import COLAB_FILE, ColabParts

# The page of written answers needs libraries that Colab lacks. Each notebook adds its own figures.
_LEFT_OUT = ("course_utils/pages/", "course_utils/demos/", RELEASE_FILE, COLAB_FILE)
# Colab shows a "form" as its title alone. JupyterLab has its own key for a folded cell.
_FOLDED = {"cellView": "form", "jupyter": {"source_hidden": True}}


def colab_notebook(built: BuiltProblem, manifest: Manifest, student: Files) -> bytes:
    notebook = copy.deepcopy(built.student_notebook)
    notebook.cells.insert(0, _first_cell(zip_bytes(_packed_files(built, manifest, student))))
    notebook.cells[-1].source = notebook.cells[-1].source.replace(*_closings())
    for cell in notebook.cells:
        cell.metadata = NotebookNode(cell.metadata | {"id": cell.id})
    return notebook_bytes(notebook)


def colab_parts_file(problems: Sequence[BuiltProblem], manifest: Manifest, student: Files) -> Files:
    """Tell a student's update how to give a Colab file this release's checks."""
    packed = {built.problem.name: _packed_files(built, manifest, student) for built in problems}
    parts = ColabParts(
        dict(_first_cell()),
        *_closings(),
        files={name: sorted(files) for name, files in packed.items()},
        manifests={name: files[MANIFEST_FILE].decode() for name, files in packed.items()},
    )
    return {COLAB_FILE: json.dumps(asdict(parts)).encode()}


def _first_cell(archive: bytes = b"") -> NotebookNode:
    return new_code_cell(colab_cell_source(archive), id="course-files", metadata=_FOLDED)


def _closings() -> tuple[str, str]:
    """Return a notebook's last words, and those that take their place on Colab."""
    return render("closing.md", start_page=markers.START_PAGE), render("closing_on_colab.md")


def _packed_files(built: BuiltProblem, manifest: Manifest, student: Files) -> Files:
    """Choose the files of the student folder that this one notebook needs."""
    problem = built.problem
    own = figure_files(students_figures(problem)) | problem.files
    alone = replace(manifest, notebooks=(problem.outline,), tracks={}, is_on_colab=True)
    texts = [cell.source for cell in built.student_notebook.cells]
    texts += [data.decode(errors="replace") for data in own.values()]
    texts += [data.decode() for data in built.public_test_files.values()]
    words = set(re.findall(r"\w+", "\n".join(texts)))

    def is_needed(name: str) -> bool:
        if name.startswith("course_utils/data/") and name.endswith(".csv"):
            return PurePosixPath(name).stem in words
        is_library = name.startswith("course_utils/") and not name.startswith(_LEFT_OUT)
        return is_library or name.startswith(f"{CHECKS_FOLDER}/{problem.name}/")

    needed = {name: data for name, data in student.items() if is_needed(name)}
    return needed | own | {MANIFEST_FILE: alone.to_json().encode()}
