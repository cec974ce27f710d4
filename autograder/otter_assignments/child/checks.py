"""Run test files with otter's own classes, behind a stand-in for the `otter` that notebooks import.

The classes come from the grader's otter. They need only the standard library, so the assignment's
environment may have any version of otter, or none.
"""

import contextlib
import importlib
import os
import re
import runpy
import sys
import types
from pathlib import Path
from typing import Any, ClassVar

from autograder.otter_assignments.child import OTTER_FOLDER_VARIABLE
from autograder.otter_assignments.child.shell import nothing
from course_utils.engine.sandbox.libraries import DATA_FOLDER_VARIABLE

_LONGEST_MESSAGE = 2000
_FAILED = "❌ Test case failed\n"
# Doctest puts this line before each example that fails.
_DOCTEST_DIVIDER = "*" * 70
_DOCTESTS_OWN_FRAME = re.compile(r'^( +)File "[^"]*doctest\.py".*\n(\1 .*\n)*', re.M)


class Notebook:
    """Stands in for `otter.Notebook` as it is during grading, when only `check` does anything."""

    # The outcome of each check that the grader has yet to be told of.
    outcomes: ClassVar[list[dict[str, Any]]] = []
    __init__ = check_all = export = to_pdf = add_plugin_files = run_plugin = nothing

    def check(self, question: str, global_env: dict[str, Any] | None = None) -> Any:
        if not _test_path(question).is_file():
            raise LookupError(f"the assignment has no test {question}")
        test = load_test(question)
        try:
            test.run(sys._getframe(1).f_globals if global_env is None else global_env)
        except BaseException as error:  # Otter lets `SystemExit` through, and then gives no score.
            self.outcomes.append({"test": question, "stop": f"raised {error_text(error)}"})
            # The cell's error reaches the student, and this one's text may quote a hidden test.
            raise RuntimeError("the test did not finish") from None
        failed = [
            {"number": number, "is_hidden": bool(each.test_case.hidden), "text": _message(each)}
            for number, each in enumerate(test.test_case_results, start=1)
            if not each.passed
        ]
        self.outcomes.append({"test": question, "score": test.score, "failed": failed})
        return test


def install_otter() -> None:
    """Make `import otter` give the stand-in, with otter's classes for tests inside it."""
    folder = Path(os.environ[OTTER_FOLDER_VARIABLE])
    version = runpy.run_path(str(folder / "version.py"))["__version__"]
    otter = _new_module("otter", Notebook=Notebook, __version__=version, __path__=[])
    # The shell draws nothing anyway.
    _new_module("otter.utils", hide_outputs=contextlib.nullcontext)
    test_files = _new_module("otter.test_files", __path__=[str(folder / "test_files")])
    importlib.import_module("otter.test_files.ok_test")
    importlib.import_module("otter.test_files.exception_test")
    vars(test_files).update(test_case=test_files.exception_test.test_case)
    vars(otter).update(test_files=test_files)


def _new_module(name: str, **contents: object) -> types.ModuleType:
    module = sys.modules[name] = types.ModuleType(name)
    vars(module).update(contents)
    return module


def _test_path(name: str) -> Path:
    return Path(os.environ[DATA_FOLDER_VARIABLE], "tests", f"{name}.py")


def load_test(name: str) -> Any:
    """Read a test file. One from before otter 4 does not say its format, so its content does."""
    test_files, path = sys.modules["otter.test_files"], f"tests/{name}.py"
    source = _test_path(name).read_text(encoding="utf-8-sig")
    variables: dict[str, Any] = {}
    exec(source, variables)
    if variables.get("OK_FORMAT", isinstance(variables.get("test"), dict)):
        return test_files.ok_test.OKTestFile.from_spec(variables["test"], path)
    return test_files.exception_test.ExceptionTestFile.from_string(source, path)


def _message(result: Any) -> str:
    """Give the author's message on a case that failed, and otter's from the first failure on."""
    report = result.message.removeprefix(_FAILED)
    if _DOCTEST_DIVIDER in report:
        report = report.split(_DOCTEST_DIVIDER)[1].partition("\nTrying:\n")[0]
        report = _DOCTESTS_OWN_FRAME.sub("", report[report.find("Failed example:") :])
    # The end is kept, since it names the error.
    if len(report) > _LONGEST_MESSAGE:
        half = _LONGEST_MESSAGE // 2
        report = f"{report[:half]}\n...\n{report[-half:]}"
    return f"{result.test_case.failure_message or ''}\n{report}".strip()


def error_text(error: BaseException) -> str:
    message = ""
    with contextlib.suppress(Exception):
        message = str(error)[:_LONGEST_MESSAGE]
    return f"{type(error).__name__}: {message}"
