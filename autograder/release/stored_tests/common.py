"""What the tests of every kind of question are made from."""

import inspect
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import sympy

from autograder.course.copying.definitions import SourceFile
from autograder.course.problem.authors_code import as_authoring_error
from autograder.course.problem.model import Attempt, AuthoredQuestion
from autograder.errors import AuthoringError
from autograder.release.stored_results import Stored, stored_mistakes
from course_utils.checking.answers import LocalAnswers

# The public test's share of a question's points.
PUBLIC_SHARE = 0.25


@dataclass(frozen=True)
class StoredTest:
    """One otter test case, which passes its `stored` data to `course_utils.checking.check`.

    If the author gave a comparison or a property, `code` defines it under the name `judge`.
    """

    title: str
    points: float
    hidden: bool
    stored: Stored
    code: str = ""


def answers_from(source: str) -> LocalAnswers:
    """Run an answer cell by itself, and return the answers that it defines."""
    namespace: dict[str, Any] = {"np": np, "sp": sympy}
    exec(source, namespace)
    return LocalAnswers(namespace)


class Maker:
    """Runs a question's reference and known mistakes. Each kind's subclass makes the tests."""

    def __init__(self, folder: Path, question: AuthoredQuestion) -> None:
        self.folder, self.question, self.name = folder, question, question.id
        self.reference = self._run_reference()
        wrong_attempts = [attempt for attempt in question.attempts if attempt.diagnosis]
        self.mistakes = [(attempt, self._run_attempt(attempt)) for attempt in wrong_attempts]

    def error(self, file_name: str, message: str) -> AuthoringError:
        """Make the error for a fault of this question's in one of the problem's files."""
        return AuthoringError(self.folder / file_name, message, self.name)

    def results_of_mistakes(self, results_of: Callable[[LocalAnswers], Any]) -> list[Stored]:
        """Give each known mistake's diagnosis and results, for a test to store."""
        results = [(attempt, results_of(answers)) for attempt, answers in self.mistakes]
        return stored_mistakes(results)

    def _run_reference(self) -> LocalAnswers:
        with as_authoring_error(self.folder / "reference.py", self.name):
            try:
                return answers_from(self.question.reference)
            except NameError as error:
                if self.question.kind not in ("formula", "derivation"):
                    raise
                message = f"the {self.question.kind} uses `{error.name}`. "
                message += "Add that symbol to its `domain`."
                raise self.error("checks.py", message) from error

    def _run_attempt(self, attempt: Attempt) -> LocalAnswers:
        file = self.folder / "attempts.py"
        with as_authoring_error(file, self.name, attempt.line):
            try:
                return answers_from(attempt.source)
            except NameError as error:
                if not self.question.public.is_guessable:
                    raise
                message = f"""put the text in a second pair of quotes: '"{error.name}"'."""
                raise AuthoringError(file, message, self.name, attempt.line) from error


def split_points(points: float, weights: Sequence[float]) -> list[float]:
    """Share points between the public test and the hidden ones, so that they add up exactly."""
    public = math.floor(points * PUBLIC_SHARE * 100) / 100
    later = [round((points - public) * weight / sum(weights), 2) for weight in weights[1:]]
    # The first hidden test takes whatever the rounding leaves.
    return [public, round(points - public - sum(later), 5), *later]


def shipped(function: Callable[..., Any] | None, name: str = "judge") -> str:
    """Return code that defines an author's function under a name, with the helpers it uses."""
    if function is None:
        return ""
    file = SourceFile(Path(inspect.getfile(function)))
    if function.__qualname__ not in file.bindings:
        raise ValueError(f"`{function.__qualname__}` ships as text: make it a top-level function")
    return file.standalone(function.__name__, name)
