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
from autograder.release.ascii_tests import in_ascii
from autograder.release.master import master_notebook
from autograder.release.packing import Files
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
    from otter.assign import main as otter_assign

    tests = {q.id: stored_tests(problem, q, seed) for q in problem.questions if q.check}
    ascii_tests = {name: [in_ascii(test) for test in own] for name, own in tests.items()}
    with tempfile.TemporaryDirectory(prefix="statml-") as temporary:
        folder = Path(temporary).resolve()
        master, result = folder / f"{problem.name}.ipynb", folder / "result"
        nbformat.write(master_notebook(problem, ascii_tests), master)
        with as_authoring_error(problem.folder / "notebook.py"):
            otter_assign(str(master), str(result), no_pdfs=True, no_run_tests=True)
        with zipfile.ZipFile(next(result.glob("autograder/*.zip"))) as archive:
            grading = {"otter_config.json": archive.read("otter_config.json")}
        grading |= {f"tests/{n}": data for n, data in _test_files(result / "autograder").items()}
        public = _test_files(result / "student")
        student, key = (
            nbformat.read(result / side / master.name, 4) for side in ("student", "autograder")
        )
    key.cells = [cell for cell in key.cells if cell.source != markers.PLACEHOLDER]
    for cell in key.cells:
        cell.source = without_markers(cell.source)
    return BuiltProblem(
        problem, seed, tests, with_stable_ids(student), with_stable_ids(key), public, grading
    )


def _test_files(folder: Path) -> Files:
    # Read as text, since otter ends their lines in CRLF on Windows.
    return {f.name: f.read_text(encoding="ascii").encode() for f in folder.glob("tests/*.py")}


def without_markers(source: str) -> str:
    """Remove otter's SOLUTION comments from a cell."""
    return _SOLUTION_MARKER.sub("", source).rstrip()


def with_stable_ids(notebook: NotebookNode) -> NotebookNode:
    """Replace otter's random cell ids with ones that are the same on every build.

    A question's first answer cell is named after it. Other cells get a digest of their text.
    """
    seen: Counter[str] = Counter()
    prompt = None
    for cell in notebook.cells:
        prefix = id_prefix(cell.source)
        seen[prefix] += 1
        cell.id = markers.answer_cell_id(prompt[1]) if prompt else f"{prefix}{seen[prefix]}"
        prompt = markers.PROMPT_END.search(cell.source)
    return notebook
