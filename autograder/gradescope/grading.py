"""Grade one submission twice: with the public tests alone, and only then with the hidden ones."""

import time
from dataclasses import replace
from pathlib import Path

from autograder.gradescope.assignment import Assignment
from autograder.gradescope.results import Results
from autograder.gradescope.turns import grade_in_turns
from autograder.intake.choosing import ChosenNotebook, choose_notebooks
from autograder.intake.listing import list_folder
from course_utils.engine.marks import Status
from course_utils.engine.sandbox.launchers import Launcher
from course_utils.engine.sandbox.limits import Limits
from course_utils.notebook_file.reading import Cell

# The public pass gives no marks, so it must leave most of the time.
_PUBLIC_SHARE = 0.3


def read_submission(folder: Path, assignment: Assignment) -> dict[str, ChosenNotebook]:
    chosen = choose_notebooks(list_folder(folder.resolve()).files, assignment.outlines)
    return {
        name: replace(notebook, cells=[_without_pictures(cell) for cell in notebook.cells])
        for name, notebook in chosen.items()
    }


def _without_pictures(cell: Cell) -> Cell:
    """Drop a cell's pictures, to save memory. Grading asks only whether it has any."""
    pictures = tuple(image._replace(base64="") for image in cell.attachments)
    return Cell(cell.kind, cell.source, cell.id, pictures)


def grade_submission(
    chosen: dict[str, ChosenNotebook],
    assignment: Assignment,
    results: Results,
    launcher: Launcher,
    limits: Limits,
) -> None:
    """Finish the public results before any hidden input is sent, so no file can carry one back."""
    # The notebooks that count go first.
    names = sorted(assignment.whole, key=lambda name: name in assignment.uncounted)
    notebooks = {name: chosen[name].cells for name in names if not chosen[name].status}
    public_end = time.monotonic() + _PUBLIC_SHARE * (limits.stop_at - time.monotonic())
    for suites, marks_so_far, pass_limits in (
        (assignment.public, results.public, replace(limits, stop_at=public_end)),
        (assignment.whole, results.whole, limits),
    ):
        for name, marks in grade_in_turns(notebooks, suites, launcher, pass_limits):
            marks_so_far[name] |= {mark.question: mark for mark in marks}
            results.write()
            for mark in marks:
                if mark.status == Status.UNGRADED:
                    # Only staff see the log.
                    print(f"{name}, {mark.question}: {mark.message_with_detail}")
