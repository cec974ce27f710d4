"""Run the reference and the known mistakes on a question's inputs, and store their results.

Start with `stored_tests`, below. Each kind of question has a module that makes its tests, and
the code that runs them is in `course_utils.checking`.
"""

import zlib
from dataclasses import replace

import numpy as np

from autograder.authoring import Choice, Code, Derivation, Formula, Value
from autograder.course.problem.authors_code import as_authoring_error, beside_its_files
from autograder.course.problem.model import AuthoredQuestion, Problem
from autograder.release.stored_tests.choice import ChoiceMaker
from autograder.release.stored_tests.code import CodeMaker
from autograder.release.stored_tests.common import PUBLIC_SHARE, StoredTest, answers_from
from autograder.release.stored_tests.derivation import DerivationMaker
from autograder.release.stored_tests.formula import FormulaMaker
from autograder.release.stored_tests.value import ValueMaker

__all__ = ["PUBLIC_SHARE", "StoredTest", "answers_from", "stored_tests"]


def stored_tests(problem: Problem, question: AuthoredQuestion, seed: int) -> list[StoredTest]:
    """Make a question's tests: the public one, which no seed changes, and then the hidden ones."""
    rng = np.random.default_rng([seed, zlib.crc32(question.id.encode())])
    with (
        as_authoring_error(problem.folder / "checks.py", question.id),
        beside_its_files(problem.folder),
        np.errstate(all="ignore"),
    ):
        tests = _tests_of_its_kind(problem, question, rng)
    return [
        replace(test, stored=test.stored | {"question": question.id, "number": number})
        for number, test in enumerate(tests)
    ]


def _tests_of_its_kind(
    problem: Problem, question: AuthoredQuestion, rng: np.random.Generator
) -> list[StoredTest]:
    folder, check = problem.folder, question.check
    if isinstance(check, Code):
        return CodeMaker(folder, question).tests(check, rng)
    if isinstance(check, Formula):
        return FormulaMaker(folder, question).tests(check, rng)
    if isinstance(check, Derivation):
        return DerivationMaker(folder, question).tests(check, rng)
    if isinstance(check, Value):
        return ValueMaker(folder, question).tests(check)
    assert isinstance(check, Choice)
    return ChoiceMaker(folder, question).tests(check)
