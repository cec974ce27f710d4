"""Carry out the grader's requests: lay out the files, describe the tests, and run cells."""

import ast
import asyncio
import base64
import contextlib
import importlib
import inspect
import linecache
import os
import random
import shutil
import sys
import sysconfig
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

from autograder.otter_assignments.child import WARM_MODULES_VARIABLE
from autograder.otter_assignments.child.checks import Notebook, error_text, install_otter, load_test
from autograder.otter_assignments.child.shell import make_shell
from course_utils.engine.sandbox import limits
from course_utils.engine.sandbox.libraries import DATA_FOLDER_VARIABLE

# Files are copied, the smallest first, so that a notebook may write to them. The rest are links.
_MOST_BYTES_COPIED = limits.MAX_SCRATCH_BYTES // 4
_MOST_FILES_COPIED = limits.MAX_SCRATCH_FILES // 4
_LONGEST_STATEMENT = 2000


class Program:
    """Its generator methods are requests, and yield the replies."""

    def __init__(self, shell: InteractiveShell) -> None:
        self._shell = shell

    def start(self) -> None:
        # Where the assignment sets no seed, a notebook still gets the same marks each time.
        random.seed(0)
        with contextlib.suppress(ImportError):
            importlib.import_module("numpy.random").seed(0)
        # As in a kernel, the notebook's own modules come before the installed ones.
        installed = sysconfig.get_path("purelib")
        sys.path.insert(sys.path.index(installed) if installed in sys.path else 0, "")
        sys.path.append(str(Path.cwd()))
        # Otter's first cell imports it.
        self._shell.user_ns["sys"] = sys

    def lay_out(self, students_files: dict[str, str]) -> Iterator[None]:
        """Fill the scratch folder with the assignment's files, and then with the student's own."""
        given = Path(os.environ[DATA_FOLDER_VARIABLE])
        _copy_or_link(given)
        for name, content in students_files.items():
            # A file of the student's may have the name of one of the assignment's folders.
            with contextlib.suppress(OSError):
                Path(name).parent.mkdir(parents=True, exist_ok=True)
                Path(name).write_bytes(base64.b64decode(content))
        yield None

    def describe(self, test_name: str) -> Iterator[dict[str, Any]]:
        """Reply with what a test file is worth, or with why otter cannot load it."""
        try:
            test = load_test(test_name)
        except Exception as error:
            yield {"error": error_text(error)}
            return
        cases = enumerate(test.test_cases, start=1)
        scored = [number for number, case in cases if case.points or test.all_or_nothing]
        yield {"question": str(test.name), "points": test.possible, "scored_cases": scored}

    def run(self, source: str, skipped: Collection[int]) -> Iterator[dict[str, Any]]:
        """Run a cell as far as its first error, without the statements at these places.

        A reply comes before each statement, with its text. The last has the error, or "".
        """
        shell, error = self._shell, ""
        shell.execution_count += 1
        shell.events.trigger("pre_execute")
        try:
            file, lines, statements = self._parse(source)
            for place, statement in enumerate(statements):
                text = "".join(lines[statement.lineno - 1 : statement.end_lineno])
                yield {"outcomes": _new_outcomes(), "statement": text[:_LONGEST_STATEMENT]}
                if place not in skipped:
                    self._execute(statement, file, is_last=statement is statements[-1])
        except BaseException as raised:
            error = error_text(raised)
        # This closes the cell's figures.
        shell.events.trigger("post_execute")
        yield {"outcomes": _new_outcomes(), "error": error}

    def _parse(self, source: str) -> tuple[str, list[str], list[ast.stmt]]:
        """Give a cell's name, its lines as plain Python, and its statements."""
        shell = self._shell
        code = shell.transform_cell(source)
        file, lines = f"<cell {shell.execution_count}>", code.splitlines(keepends=True)
        # A test may read a function's source, or IPython's `In`.
        linecache.cache[file] = (len(code), None, lines, file)
        assert shell.history_manager
        shell.history_manager.input_hist_parsed.append(code.rstrip("\n"))
        return file, lines, ast.parse(code, file).body

    def _execute(self, statement: ast.stmt, file: str, is_last: bool) -> None:
        shell: Any = self._shell
        with shell.compile.extra_flags(ast.PyCF_ALLOW_TOP_LEVEL_AWAIT):
            if is_last and isinstance(statement, ast.Expr):
                code = shell.compile(ast.Expression(statement.value), file, "eval")
            else:
                code = shell.compile(ast.Module([statement], []), file, "exec")
        value = eval(code, shell.user_ns)
        if code.co_flags & inspect.CO_COROUTINE:
            value = asyncio.run(value)
        if value is not None:
            shell.displayhook.update_user_ns(value)  # A later cell may use `_`.


def _new_outcomes() -> list[dict[str, Any]]:
    outcomes = list(Notebook.outcomes)
    Notebook.outcomes.clear()
    return outcomes


def _copy_or_link(given: Path) -> None:
    files = [file for file in given.rglob("*") if file.is_file()]
    if len(files) > _MOST_FILES_COPIED:
        for entry in given.iterdir():
            Path(entry.name).symlink_to(entry)
        return
    bytes_left = _MOST_BYTES_COPIED
    for file in sorted(files, key=lambda file: file.stat().st_size):
        copy = file.relative_to(given)
        copy.parent.mkdir(parents=True, exist_ok=True)
        bytes_left -= file.stat().st_size
        # On Windows, only an administrator can make a link.
        if bytes_left >= 0 or os.name == "nt":
            shutil.copyfile(file, copy)
        else:
            copy.symlink_to(file)


def load(preload: bool) -> Program:
    """Make the program. The sandbox calls this before it confines the process."""
    shell = make_shell()
    install_otter()
    if preload:
        _warm_up(os.environ[WARM_MODULES_VARIABLE].split())
    return Program(shell)


def _warm_up(modules: list[str]) -> None:
    """Import the libraries once for the whole class. What fails here fails again in a notebook."""
    for module in ("numpy.random", *modules):
        with contextlib.suppress(Exception):
            importlib.import_module(module)
    # Matplotlib lists the system's fonts at its first use, which a confined child could not do.
    with contextlib.suppress(Exception):
        pyplot = importlib.import_module("matplotlib.pyplot")
        pyplot.subplots()
        pyplot.close("all")
        if "pandas" in sys.modules:
            importlib.import_module("pandas.plotting._matplotlib")
