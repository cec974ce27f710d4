"""An IPython shell in which nothing waits, installs or draws."""

import __future__

import builtins
import itertools
import sys
import types
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.pylabtools import import_pylab
from IPython.display import display
from traitlets.config import Config

from course_utils import explorers
from course_utils.engine.runner.child import EVERY_QUESTION, LOADING_MAGICS
from course_utils.packages import is_offered, lacking_message

_IGNORED_MAGICS = (
    # They install or run programs.
    "pip conda mamba micromamba uv system sx "
    # They set up the notebook's page.
    "matplotlib config load_ext reload_ext autoreload gui "
    # They wait, or only report.
    "debug pdb timeit pinfo pinfo2"
)
_IGNORED_CELL_MAGICS = ("bash", "sh", "script", "timeit")
_MOST_INPUTS = 10_000


def _nothing(*_arguments: object, **_options: object) -> None:
    pass


class CheckRecorder:
    """Replaces otter's Notebook. It only records each check, since the grader runs the tests."""

    checked: ClassVar[set[str]] = set()
    __init__ = export = to_pdf = _nothing

    def check(self, question: object, *_arguments: object, **_options: object) -> None:
        self.checked.add(str(question))

    def check_all(self) -> None:
        self.checked.add(EVERY_QUESTION)


class _QuietShell(InteractiveShell):
    system = _nothing

    def ask_exit(self) -> None:
        raise SystemExit

    def getoutput(self, *_arguments: object, **_options: object) -> list[str]:
        return []

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if magic_name == "reset":
            # The course's set-up must survive, so only shadowed builtins such as `sum` are reset.
            for name in vars(builtins):
                if not name.startswith("_"):
                    self.user_ns.pop(name, None)
            return None
        if magic_name == "pylab":
            return import_pylab(self.user_ns, "--no-import-all" not in line)
        if magic_name in _IGNORED_MAGICS.split():
            return None
        try:
            return super().run_line_magic(magic_name, line, _stack_depth + 1)
        except Exception as error:
            if magic_name not in LOADING_MAGICS:
                raise
            # IPython reports a missing file as a ValueError, or as a bare Exception.
            raise FileNotFoundError(f"the grader cannot load {line}") from error

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        if magic_name in _IGNORED_CELL_MAGICS:
            return None
        return super().run_cell_magic(magic_name, line, cell)


def make_shell() -> InteractiveShell:
    """Make the shell whose namespace the notebook runs in."""
    shell = _QuietShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    # An annotation that names a missing package must not cost its function.
    shell.compile.flags |= __future__.annotations.compiler_flag
    assert shell.display_formatter
    shell.display_formatter.active_types = ["text/plain"]
    shell.user_ns["__builtins__"] = vars(builtins) | {
        "__import__": _offered_import,
        "input": _instant_input(),
        "breakpoint": _nothing,
        "display": display,
        "get_ipython": lambda: shell,
    }
    _silence_notebook_helpers()
    np.random.seed(0)
    return shell


def _silence_notebook_helpers() -> None:
    """Put stand-ins in place of what a notebook calls to check, draw and hand in."""
    otter = sys.modules["otter"] = types.ModuleType("otter")
    vars(otter).update(Notebook=CheckRecorder)
    # The real functions are never loaded here: only their names matter.
    library = vars(sys.modules["course_utils"])
    library.update(dict.fromkeys(library["__all__"], _nothing), start=CheckRecorder)
    explorers.set_demo_handler(_nothing)


def _instant_input() -> Any:
    """Make an `input` that returns at once, and ends a loop that waits for a real reply."""
    count = itertools.count()

    def instant_input(_prompt: object = "") -> str:
        if next(count) > _MOST_INPUTS:
            raise EOFError("nobody types while a notebook is graded")
        return ""

    return instant_input


def _offered_import(
    name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
) -> types.ModuleType:
    """Import only offered packages, so that marks do not depend on what else the TA has."""
    package = name.partition(".")[0]
    from_c_code = isinstance(fromlist, list)
    if not (from_c_code or is_offered(package) or Path(f"{package}.py").is_file()):
        raise ModuleNotFoundError(lacking_message(package), name=package)
    return builtins.__import__(name, globals, locals, fromlist, level)
