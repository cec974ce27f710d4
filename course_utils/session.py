"""The functions that a notebook's own cells call: `start` and `show_formula`."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import Math, display

from course_utils import cell_history
from course_utils.feedback import report_on
from course_utils.packages import added
from course_utils.saved.manifest import CHECKS_FOLDER, STUDENT_FOLDER
from course_utils.without_otter import stand_in_if_missing

_GREEK = {"eps": r"\varepsilon", "lam": r"\lambda"}


def start(notebook: str, packages: Sequence[str] = ()) -> Any:
    """Set up the display of checks, and return the grader for the named notebook.

    The name is the course's, so a student may rename the file. `packages` are the modules that
    this course lets answers import, beyond the usual ones.
    """
    stand_in_if_missing()
    import otter
    from otter.test_files import GradingResults, TestFile

    added[:] = packages
    if (shell := get_ipython()) and shell.display_formatter:
        page = shell.display_formatter.formatters["text/html"]
        plain = shell.display_formatter.formatters["text/plain"]
        report = partial(report_on, namespace=shell.user_ns)
        page.for_type(TestFile, lambda test: report(test).html())
        page.for_type(
            GradingResults,
            lambda tests: "".join(report(test).html() for test in tests.results.values()),
        )
        plain.for_type(TestFile, lambda test, printer, _: printer.text(report(test).text()))
        cell_history.watch(shell)
    beside = Path(CHECKS_FOLDER, notebook).resolve()
    tests = beside if beside.is_dir() else STUDENT_FOLDER / CHECKS_FOLDER / notebook
    return otter.Notebook(tests_dir=str(tests))


def show_formula(*formulas: Any) -> None:
    """Typeset each formula, so that you can see whether you typed what you meant."""
    import sympy

    for formula in formulas:
        if isinstance(formula, sympy.Basic | int | float):
            symbols = getattr(formula, "free_symbols", ())
            names = {s: _GREEK[s.name] for s in symbols if s.name in _GREEK}
            display(Math(sympy.latex(formula, symbol_names=names)))
