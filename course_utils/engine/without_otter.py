"""Run a public test file without otter, which Colab and most students' machines do not have.

Otter brings dozens of packages that a check does not use, takes a second to import, and needs an
ipywidgets that Colab does not support. This module offers the few names of otter's that the test
files and the notebooks need. All judging is in `course_utils.checking`, so it is the same.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

Namespace = dict[str, Any]
_OTTERS_IMPORT = "from otter.test_files import test_case"


def stand_in_if_missing() -> None:
    """Make `import otter` give this module, unless the real one is installed."""
    if "otter" not in sys.modules and find_spec("otter") is None:
        sys.modules["otter"] = sys.modules["otter.test_files"] = sys.modules[__name__]


@dataclass
class test_case:
    """The decorator with which a test file marks each of its tests."""

    points: float
    hidden: bool = False

    def __call__(self, function: Callable[[Namespace], None]) -> "test_case":
        self.function = function
        return self


class CaseResult(NamedTuple):
    points: float
    passed: bool
    message: str


class TestFile:
    """One question's tests, and the results of their last run."""

    def __init__(self, source: str, path: str = "<test>") -> None:
        names: Namespace = {"test_case": test_case}
        exec(compile(source.replace(_OTTERS_IMPORT, ""), path, "exec"), names)
        self.name, self.path = names["name"], path
        self.test_cases = [case for case in names.values() if isinstance(case, test_case)]
        self.possible = sum(case.points for case in self.test_cases)
        self.test_case_results: list[CaseResult] = []

    @classmethod
    def from_string(cls, source: str) -> "TestFile":
        return cls(source)

    def run(self, namespace: Namespace) -> None:
        self.test_case_results = [_result_of(case, namespace) for case in self.test_cases]

    @property
    def passed_all(self) -> bool:
        return all(result.passed for result in self.test_case_results)

    @property
    def score(self) -> float:
        return sum(result.points for result in self.test_case_results if result.passed)

    def __repr__(self) -> str:
        failures = (result.message for result in self.test_case_results if not result.passed)
        return f"{self.name}: {next(failures, 'all test cases passed')}"


# The name under which the runner imports it from otter.
ExceptionTestFile = TestFile


def _result_of(case: test_case, namespace: Namespace) -> CaseResult:
    try:
        case.function(namespace)
    except Exception as error:
        return CaseResult(case.points, False, f"{type(error).__name__}: {error}")
    return CaseResult(case.points, True, "")


@dataclass
class GradingResults:
    results: dict[str, TestFile]


class Notebook:
    """The `grader` of a notebook."""

    def __init__(self, tests_dir: str) -> None:
        self._folder = Path(tests_dir)

    def check(self, question: str, global_env: Namespace | None = None) -> TestFile:
        path = self._folder / f"{question}.py"
        if not path.is_file():
            raise FileNotFoundError(f"There is no check called {question!r} in {self._folder}.")
        test = TestFile(path.read_text(encoding="utf-8"), str(path))
        test.run(_callers_namespace() if global_env is None else global_env)
        return test

    def check_all(self) -> GradingResults:
        namespace = _callers_namespace()
        questions = sorted(path.stem for path in self._folder.glob("*.py"))
        return GradingResults({name: self.check(name, namespace) for name in questions})


def _callers_namespace() -> Namespace:
    """Return the variables of the code that called a method of `Notebook`."""
    return sys._getframe(2).f_globals
