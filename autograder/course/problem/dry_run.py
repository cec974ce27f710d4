"""Run notebook.py without a kernel, to find the line that fails or to draw its model answers."""

import base64
import io
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import matplotlib
from IPython.display import display

import course_utils
from autograder.course.problem.authors_code import as_authoring_error, beside_its_files
from autograder.course.problem.model import AuthoredQuestion, Block, Problem
from autograder.errors import AuthoringError
from course_utils.checking.answers import without_warnings
from course_utils.engine.suite import DEMO_PREFIX
from course_utils.explorers import Demo, Explorer, set_demo_handler

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def dry_run(problem: Problem) -> None:
    """Run the cells in this process, with the reference answers, and raise the first error."""
    with _as_a_notebook(problem) as namespace:
        for item in problem.body:
            _run_item(item, problem, namespace)


def model_plots(problem: Problem) -> dict[str, tuple[str, ...]]:
    """Draw what the code of each written model answer plots, as `data:` URLs by question."""
    written = [question for question in problem.questions if not question.check]
    code = {q.id: "".join(b.source for b in q.answer if b.role == "code") for q in written}
    if not any(code.values()):
        return {}
    from matplotlib import pyplot  # It is slow to load, and few problems need it.

    needs_demos = any(DEMO_PREFIX in source for source in code.values())
    plots = {}
    # A lost picture must not stop the grading. `statml build` reports the error.
    with suppress(AuthoringError), _as_a_notebook(problem) as namespace:
        for item in problem.body:
            if isinstance(item, Block) and item.role == "demo" and not needs_demos:
                continue
            pyplot.close("all")
            _run_item(item, problem, namespace)
            if isinstance(item, AuthoredQuestion) and not item.check:
                figures = map(pyplot.figure, pyplot.get_fignums())
                plots[item.id] = tuple(map(_data_url, figures))
    pyplot.close("all")
    return plots


def _data_url(figure: "Figure") -> str:
    png = io.BytesIO()
    figure.savefig(png, format="png", bbox_inches="tight")  # As Jupyter does, so no label is cut.
    return f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"


@contextmanager
def _as_a_notebook(problem: Problem) -> Iterator[dict[str, Any]]:
    """Give the namespace in which a problem's cells run."""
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
        # A built notebook has these names without importing them.
        yield {
            "course_utils": course_utils,
            "display": display,
            "grader": SimpleNamespace(check=lambda _question: None, check_all=lambda: None),
        }


def _run_item(item: Block | AuthoredQuestion, problem: Problem, namespace: dict[str, Any]) -> None:
    file = problem.notebook_file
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
