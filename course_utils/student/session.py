"""The functions that a notebook's own cells call: `start` and `show_formula`."""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import Math, display

from course_utils.engine import without_otter
from course_utils.notebook_file.manifest import CHECKS_FOLDER
from course_utils.packages import added
from course_utils.student import cell_history
from course_utils.student.feedback import Report, report_on
from course_utils.student.folder import STUDENT_FOLDER


def start(notebook: str, packages: Sequence[str] = ()) -> Any:
    """Set up the display of checks, and return the grader for the named notebook.

    The name is the course's, so a student may rename the file. `packages` are the modules that
    this course lets answers import, beyond the usual ones.
    """
    # `otter run` has imported otter by now, and collects its results from otter's own Notebook.
    otter = sys.modules.get("otter") or without_otter
    added[:] = packages
    shell = get_ipython()
    if shell and shell.display_formatter:
        _show_checks_as_cards(shell)
        cell_history.watch(shell)
    tests = Path(CHECKS_FOLDER, notebook).resolve()
    if not tests.is_dir():
        tests = STUDENT_FOLDER / CHECKS_FOLDER / notebook
    return otter.Notebook(tests_dir=str(tests))


def _show_checks_as_cards(shell: Any) -> None:
    """Tell IPython how to display what `grader.check` and `grader.check_all` return."""
    test_files = sys.modules.get("otter.test_files") or without_otter
    page = shell.display_formatter.formatters["text/html"]
    plain = shell.display_formatter.formatters["text/plain"]
    report = partial(report_on, namespace=shell.user_ns)
    page.for_type(test_files.TestFile, lambda test: _shown(report(test)))
    page.for_type(
        test_files.GradingResults,
        lambda tests: "".join(report(test).html() for test in tests.results.values()),
    )
    plain.for_type(test_files.TestFile, lambda test, printer, _: printer.text(report(test).text()))


def _shown(report: Report) -> str:
    """Return a check's card. Maths goes above it, since Colab typesets none inside HTML."""
    if report.maths:
        display(Math(report.maths))
    return report.html()


def show_formula(*formulas: Any) -> None:
    """Typeset each formula, so that you can see whether you typed what you meant."""
    # Imported late, since SymPy is slow to load.
    import sympy

    from course_utils.algebra.typesetting import GREEK

    for formula in formulas:
        if isinstance(formula, sympy.Basic | int | float):
            symbols = getattr(formula, "free_symbols", ())
            names = {symbol: GREEK[symbol.name] for symbol in symbols if symbol.name in GREEK}
            display(Math(sympy.latex(formula, symbol_names=names)))
