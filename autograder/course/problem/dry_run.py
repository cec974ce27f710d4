"""Find the line at which notebook.py fails, since a kernel or the grader names only the cell."""

import io
import sys
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import matplotlib
from IPython.display import display

import course_utils
from autograder.course.problem.authors_code import as_authoring_error, beside_its_files
from autograder.course.problem.model import AuthoredQuestion, Block, Problem
from autograder.errors import AuthoringError
from course_utils.checking.answers import without_warnings
from course_utils.explorers import Demo, Explorer, set_demo_handler


def dry_run(problem: Problem) -> None:
    """Run the cells in this process, with the reference answers, and raise the first error."""
    matplotlib.use("agg")
    with (
        beside_its_files(problem.folder),
        redirect_stdout(io.StringIO()),
        without_warnings(),
        ExitStack() as undo,
    ):
        sys.path.insert(0, str(problem.folder))
        undo.callback(sys.path.remove, str(problem.folder))
        earlier_handler = set_demo_handler(_draw)
        undo.callback(set_demo_handler, earlier_handler)
        _run_cells(problem)


def _run_cells(problem: Problem) -> None:
    file = problem.notebook_file
    # A built notebook has these names without importing them.
    namespace: dict[str, Any] = {
        "course_utils": course_utils,
        "display": display,
        "grader": SimpleNamespace(check=lambda _question: None, check_all=lambda: None),
    }
    for item in problem.body:
        if not isinstance(item, AuthoredQuestion):
            _run_block(item, file, namespace)
        elif item.kind == "formula" and "sp" not in namespace:
            message = "formulas need SymPy: add `import sympy as sp` to the set-up cell."
            raise AuthoringError(file, message, line=problem.setup.line)
        elif item.check:
            with as_authoring_error(problem.folder / "reference.py", item.id):
                exec(item.reference, namespace)
        else:
            for block in item.answer:
                _run_block(block, file, namespace)


def _run_block(block: Block, file: Path, namespace: dict[str, Any]) -> None:
    if block.role != "text":
        with as_authoring_error(file, line=block.line):
            exec(compile(block.parse(file), file, "exec"), namespace)


def _draw(demo: Demo, *answers: Any) -> None:
    """Draw a figure and let its errors through. For students, they become a note."""
    shown = demo.build(*answers)
    picture = shown.first_picture() if isinstance(shown, Explorer) else shown
    picture.png()
