"""Find the line at which notebook.py fails, since a kernel or the grader names only the cell."""

import io
import sys
from contextlib import ExitStack, redirect_stdout
from types import SimpleNamespace
from typing import Any

import matplotlib
from IPython.display import display

import course_utils
from autograder.course.problem.authors_code import as_authoring_error
from autograder.course.problem.handed_out import beside_its_files
from autograder.course.problem.model import AuthoredQuestion, Block, Problem
from autograder.course.problem.notebook_source import parse_in_place
from autograder.errors import AuthoringError
from course_utils.checking.answers import without_warnings
from course_utils.explorers import Demo, Explorer, set_demo_handler


def rehearse(problem: Problem) -> None:
    """Run the cells in this process, with the reference answers, and raise the first error."""
    file = problem.folder / "notebook.py"
    # A built notebook has these names without importing them.
    namespace: dict[str, Any] = {
        "course_utils": course_utils,
        "display": display,
        "grader": SimpleNamespace(check=lambda _question: None, check_all=lambda: None),
    }

    def run(block: Block) -> None:
        with as_authoring_error(file, line=block.line):
            exec(compile(parse_in_place(file, block), file, "exec"), namespace)

    matplotlib.use("agg")
    with (
        beside_its_files(problem.folder),
        redirect_stdout(io.StringIO()),
        without_warnings(),
        ExitStack() as undo,
    ):
        sys.path.insert(0, str(problem.folder))
        undo.callback(sys.path.remove, str(problem.folder))
        undo.callback(set_demo_handler, set_demo_handler(_draw))
        for item in problem.body:
            if not isinstance(item, AuthoredQuestion):
                if item.role != "text":
                    run(item)
            elif item.kind == "formula" and "sp" not in namespace:
                setup = next(b for b in problem.body if isinstance(b, Block) and b.role == "setup")
                remedy = "formulas need SymPy: add `import sympy as sp` to the set-up cell."
                raise AuthoringError(file, remedy, line=setup.line)
            elif item.check:
                with as_authoring_error(problem.folder / "reference.py", item.id):
                    exec(item.reference, namespace)
            else:
                for block in (block for block in item.answer if block.role == "code"):
                    run(block)


def _draw(demo: Demo, *answers: Any) -> None:
    """Draw a figure and let its errors through. For students, they become a note."""
    shown = demo.build(*answers)
    (shown.first_picture() if isinstance(shown, Explorer) else shown).png()
