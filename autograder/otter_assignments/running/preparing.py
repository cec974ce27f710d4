"""Get the sandbox ready for an assignment, and learn there what its tests are worth."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path

from autograder.otter_assignments.child import OTTER_FOLDER_VARIABLE, WARM_MODULES_VARIABLE
from autograder.otter_assignments.environment import Environment
from autograder.otter_assignments.notebooks.index import Index, index_cell
from autograder.otter_assignments.notebooks.parts import OtterNotebook
from autograder.otter_assignments.reading.assignment import Assignment
from autograder.otter_assignments.reading.zips import Settings
from autograder.otter_assignments.running.notebook_run import NotebookRun, child_with_files
from autograder.otter_assignments.running.suite import Test
from course_utils.engine.sandbox.channel import ChildStopped
from course_utils.engine.sandbox.libraries import DATA_FOLDER_VARIABLE
from course_utils.engine.sandbox.limits import TRIAL_SECONDS, Clock, Limits
from course_utils.engine.sandbox.processes import GraderFault, Python, StartsChildren
from course_utils.errors import UserError
from course_utils.notebook_file.reading import Cell

_IMPORT = re.compile(r"^(?:>>> )?[ \t]*(?:from ([\w.]+) import ([\w, ]*)|import ([\w., ]+))", re.M)
# The warm parent is not confined, and a student's notebook may be what names a module. So it
# imports only whole packages and these slow parts of them, and never a script inside one.
_WARM_MODULE = re.compile(
    r"[a-zA-Z]\w*|(scipy|sklearn)\.[a-z]\w*|statsmodels(\.formula)?\.api|plotly\.(express|graph_\w+)"
)
# It needs what too strict a sandbox would refuse: a thread, a temporary file and the given files.
_RIGHT_CODE = """\
import cmath, os, tempfile
from concurrent.futures import ThreadPoolExecutor

with tempfile.TemporaryFile() as file, ThreadPoolExecutor(1) as pool:
    pool.submit(file.write, b"trial").result()
os.listdir(os.path.join(os.environ[{variable!r}], "tests"))
"""


def python_for(environment: Environment, given: Path, sample: Sequence[OtterNotebook]) -> Python:
    """Describe the children's Python. `sample` holds a few of the class's notebooks."""
    otter = find_spec("otter")
    assert otter and otter.origin
    variables = {
        OTTER_FOLDER_VARIABLE: str(Path(otter.origin).parent),
        WARM_MODULES_VARIABLE: " ".join(_modules_to_warm(given, sample)),
        DATA_FOLDER_VARIABLE: str(given),
        # As in a kernel, each cell's figures are closed when it ends.
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        # Some libraries ask who the user is, and a confined child cannot look that up.
        "USER": "student",
        # The grader's own libraries must not stand in for the assignment's.
        **({} if str(environment.python) == sys.executable else {"PYTHONPATH": ""}),
    }
    return Python(str(environment.python), variables)


def _modules_to_warm(given: Path, sample: Sequence[OtterNotebook]) -> list[str]:
    """List the libraries that the assignment's own files import, or half of the notebooks do."""
    counts: Counter[str] = Counter()
    for notebook in sample:
        code = "\n".join(cell.source for cell in notebook.cells if cell.kind == "code")
        counts.update(set(_imports_in(code)))
    modules = {module for module, count in counts.items() if 2 * count >= len(sample)}
    for file in given.rglob("*.py"):
        modules.update(_imports_in(file.read_text(encoding="utf-8", errors="replace")))
    modules -= {*sys.stdlib_module_names, *(path.stem for path in given.iterdir())}
    return sorted(filter(_WARM_MODULE.fullmatch, modules))


def _imports_in(code: str) -> Iterable[str]:
    for package, members, modules in _IMPORT.findall(code):
        names = [part.split()[0] for part in (members or modules).split(",") if part.strip()]
        if package:
            names = [package, *(f"{package}.{name}" for name in names)]
        yield from names
        yield from (name.partition(".")[0] for name in names)


def run_right_code(launcher: StartsChildren) -> None:
    """Be this program's part of the sandbox's trial: raise GraderFault if right code fails."""
    cells = [Cell("code", _RIGHT_CODE.format(variable=DATA_FOLDER_VARIABLE)), index_cell(Index())]
    run = NotebookRun(cells, [], Settings(), Limits(TRIAL_SECONDS)).run(launcher)
    if run.failures:
        raise GraderFault(f"right code did not run: {run.failures[0]}")


def described_tests(assignment: Assignment, launcher: StartsChildren) -> dict[str, Test]:
    """Have otter's classes load each test file, which may need the assignment's packages."""
    tests: dict[str, Test] = {}
    with child_with_files(launcher, Clock(Limits(TRIAL_SECONDS)), {}) as channel:
        for name in assignment.zip.tests:
            try:
                channel.send("describe", False, name)
                reply = channel.receive()
            except ChildStopped as stop:
                reply = {"error": f"it {stop.reason}."}
            if "error" in reply:
                raise UserError(
                    f"Nothing was graded: otter cannot load tests/{name}.py of {assignment.path}. "
                    f"{reply['error']}\nCorrect that test, or add the package that it lacks."
                )
            twin = next((t for t in tests.values() if t.question == reply["question"]), None)
            if twin:
                raise UserError(
                    f"Nothing was graded: in {assignment.path}, the tests {twin.name} and {name} "
                    f"both have the name {twin.question!r}, so otter would drop one. Rename it."
                )
            tests[name] = Test(name, **reply)
    return tests
