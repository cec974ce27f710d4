"""Gather all that a student receives."""

from collections.abc import Sequence

from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.build.assigning import Assigned, with_stable_ids
from autograder.build.master import KERNEL
from autograder.build.packing import Files, course_utils_files, notebook_bytes, requirements
from autograder.build.templates import render
from autograder.course.config import Course
from course_utils.saved import markers
from course_utils.saved.manifest import CHECKS_FOLDER, MANIFEST_FILE, Manifest


def student_files(course: Course, built: Sequence[Assigned]) -> Files:
    outlines = tuple(assigned.problem.outline for assigned in built)
    uncounted = [entry.name for entry in course.entries if not entry.counts]
    manifest = Manifest(course.title, outlines, course.tracks, uncounted)
    files = course_utils_files() | _start_page(manifest)
    files |= {
        MANIFEST_FILE: manifest.to_json().encode(),
        "requirements.txt": requirements(lab=True),
    }
    for assigned in built:
        name = assigned.problem.name
        files[f"{name}.ipynb"] = notebook_bytes(assigned.student_notebook)
        for file, data in assigned.public_test_files.items():
            files[f"{CHECKS_FOLDER}/{name}/{file}"] = data
    return files


def _start_page(manifest: Manifest) -> Files:
    """One text, as a README to read before JupyterLab is installed and as a notebook."""
    track = next(iter(manifest.tracks), "")
    text = render("start_page.md", manifest=manifest, track=track, start_page=markers.START_PAGE)
    choices = f"  # your track: {' or '.join(manifest.tracks)}" if track else ""
    cells = [
        new_markdown_cell(f"{text}\n\n{markers.notebook(markers.START_PAGE)}"),
        new_code_cell(f'import course_utils\n\ncourse_utils.hand_in("{track}"){choices}'),
    ]
    notebook = with_stable_ids(new_notebook(cells=cells, metadata={"kernelspec": KERNEL}))
    return {
        "README.md": f"{text}\n".encode(),
        f"{markers.START_PAGE}.ipynb": notebook_bytes(notebook),
    }
