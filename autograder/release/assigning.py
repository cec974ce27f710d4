"""Run `otter assign` on a problem, and make its output the same on every build."""

import re
import tempfile
import zipfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from autograder.course.problem.authors_code import as_authoring_error
from autograder.course.problem.model import Problem
from autograder.release.master import master_notebook
from autograder.release.packing import Files, in_folder
from autograder.release.stored_tests import StoredTest, stored_tests
from course_utils.notebook_file import markers
from course_utils.notebook_file.as_released import id_prefix

_SOLUTION_MARKER = re.compile(r"^[ \t]*# (BEGIN|END) SOLUTION.*\n?| # SOLUTION$", re.M)


@dataclass(frozen=True)
class BuiltProblem:
    """A problem, with its tests and the notebooks and test files that otter made of it."""

    problem: Problem
    seed: int
    # By question id. The public test comes first.
    tests: dict[str, list[StoredTest]]
    student_notebook: NotebookNode
    key_notebook: NotebookNode
    public_test_files: Files
    # otter_config.json, and the whole test files under tests/.
    grading_files: Files


def assign(problem: Problem, seed: int) -> BuiltProblem:
    """Make a problem's tests with this seed, and its student notebook and answer key."""
    from otter.assign import main as otter_assign  # It takes a second to load.

    tests = {q.id: stored_tests(problem, q, seed) for q in problem.questions if q.check}
    with tempfile.TemporaryDirectory(prefix="statml-") as temporary:
        folder = Path(temporary).resolve()
        master, result = folder / f"{problem.name}.ipynb", folder / "result"
        nbformat.write(master_notebook(problem, tests), master)
        with as_authoring_error(problem.notebook_file):
            otter_assign(str(master), str(result), no_pdfs=True, no_run_tests=True)
        with zipfile.ZipFile(next(result.glob("autograder/*.zip"))) as archive:
            grading = {"otter_config.json": archive.read("otter_config.json")}
        grading |= in_folder("tests", _test_files(result / "autograder"))
        public = _test_files(result / "student")
        student = nbformat.read(result / "student" / master.name, as_version=4)
        key = nbformat.read(result / "autograder" / master.name, as_version=4)
    key.cells = [cell for cell in key.cells if cell.source != markers.PLACEHOLDER]
    for cell in key.cells:
        cell.source = without_markers(cell.source)
    return BuiltProblem(
        problem, seed, tests, with_stable_ids(student), with_stable_ids(key), public, grading
    )


def _test_files(folder: Path) -> Files:
    # Read as text, since otter ends their lines in CRLF on Windows.
    files = folder.glob("tests/*.py")
    return {file.name: file.read_text(encoding="ascii").encode() for file in files}


def without_markers(source: str) -> str:
    """Remove otter's SOLUTION comments from a cell."""
    return _SOLUTION_MARKER.sub("", source).rstrip()


def with_stable_ids(notebook: NotebookNode) -> NotebookNode:
    """Replace otter's random cell ids with ones that are the same on every build.

    A question's first answer cell is named after it. Other cells get a digest of their text.
    """
    seen: Counter[str] = Counter()
    prompt_above = None
    for cell in notebook.cells:
        prefix = id_prefix(cell.source)
        seen[prefix] += 1
        numbered = f"{prefix}{seen[prefix]}"
        cell.id = markers.answer_cell_id(prompt_above[1]) if prompt_above else numbered
        prompt_above = markers.PROMPT_END.search(cell.source)
    return notebook
