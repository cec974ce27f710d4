"""Make the tests of a function or a class."""

import ast
import inspect
import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from autograder.authoring import Cases, Code, Property, fit_and_predict
from autograder.course.problem.authors_code import error_in
from autograder.course.problem.model import Attempt
from autograder.errors import AuthoringError, line_of, warn
from autograder.release.stored_results import Stored, holds_nan, storable, stored_mistakes
from autograder.release.stored_tests.common import Maker, StoredTest, shipped, split_points
from course_utils.checking import codec, functions
from course_utils.checking.answers import LocalAnswers, as_used
from course_utils.checking.describe import show_input
from course_utils.checking.plain import Raised

# An attempt that only ever raises one of these has a typo, and models no student's mistake.
_TYPO_ERRORS = ("NameError", "AttributeError", "ModuleNotFoundError")


class CodeMaker(Maker):
    def tests(self, check: Code, rng: np.random.Generator) -> list[StoredTest]:
        returned = check.hidden(rng) if callable(check.hidden) else None
        groups = list(returned) if isinstance(returned, Iterable) else []
        all_groups = [check.public, *groups]
        if not groups or not all(isinstance(group, Cases | Property) for group in all_groups):
            message = (
                "write `Code(public, hidden)`, where `public` is one Cases or Property, and "
                "`hidden` is a function of `rng` that returns a list of them."
            )
            raise self.error("checks.py", message)
        shares = split_points(self.question.points, [group.weight for group in groups])
        return [
            self._code_test(check, group, shares[place], is_hidden=place > 0)
            for place, group in enumerate(all_groups)
        ]

    def _code_test(
        self, check: Code, group: Cases | Property, points: float, is_hidden: bool
    ) -> StoredTest:
        stored: Stored = {"names": [self.name], **self._way_to_call(check)}
        if isinstance(group, Property):
            stored |= {"kind": "property", "data": codec.loads(codec.dumps(group.data))}
            return StoredTest(group.title, points, is_hidden, stored, shipped(group.holds))
        if not group.calls or not all(isinstance(call, tuple | list) for call in group.calls):
            message = f"give the group {group.title!r} a list of calls: `[call(...), call(...)]`."
            file = self.folder / "checks.py"
            raise AuthoringError(file, message, self.name, line_of(file, str(group.title)))
        calls = sorted(group.calls, key=lambda call: sum(np.size(argument) for argument in call))
        right = [self.reference, *(LocalAnswers({self.name: other}) for other in check.also)]
        columns = [self._expected(answers, calls, stored, check) for answers in right]
        stored |= {
            "kind": "cases",
            "parts": list(check.parts),
            "atol": check.atol,
            "any_length": check.any_length,
            "ordered": check.ordered,
            "hides_expected": not group.shows_expected,
            "calls": calls,
            "accepted": [list(results) for results in zip(*columns, strict=True)],
        }
        mistakes = [
            (attempt, self._wrong_results(attempt, answers, stored, group))
            for attempt, answers in self.mistakes
        ]
        stored["mistakes"] = stored_mistakes(mistakes)
        return StoredTest(group.title, points, is_hidden, stored, shipped(group.compare))

    def _way_to_call(self, check: Code) -> Stored:
        """Describe how a test calls the answer: directly, or through a `use`."""
        answer = self.reference.namespace[self.name]
        is_class = isinstance(answer, type)
        is_estimator = hasattr(answer, "fit") and hasattr(answer, "predict")
        if is_class and not check.use and not is_estimator:
            message = "a class without `fit` and `predict` needs `use=`, to say how to test it."
            raise self.error("checks.py", message)
        use = check.use or (fit_and_predict if is_class else None)
        if not use:
            return {"parameters": list(inspect.signature(answer).parameters)}
        source = shipped(use, "use")
        answer_parameter, *parameters = inspect.signature(use).parameters
        return {
            "parameters": parameters,
            "use": source,
            "steps": re.sub(rf"(?<![\w.]){answer_parameter}\b", self.name, _body_of_use(source)),
            "noun": "class" if is_class else "function",
        }

    def _expected(
        self, answers: LocalAnswers, calls: list[Any], stored: Stored, check: Code
    ) -> list[Any]:
        """Give a right answer's result for each call, as a test stores it."""
        results = answers.call(self.name, calls, stored.get("use", ""))
        column = []
        for arguments, result in zip(calls, results, strict=True):
            value = storable(result, check.parts)
            if value is ... or isinstance(value, Raised) or holds_nan(value):
                raise self._explain_unusable(answers, result, arguments, stored)
            column.append(value)
        return column

    def _explain_unusable(
        self, answers: LocalAnswers, result: Any, arguments: Any, stored: Stored
    ) -> AuthoringError:
        function, use = answers.namespace[self.name], stored.get("use", "")
        parameters = stored["parameters"]
        try:
            inspect.signature(as_used(function, use)).bind(*arguments)
        except TypeError:
            message = f"a call has {len(arguments)} arguments. Give it {', '.join(parameters)}."
            return self.error("checks.py", message)
        file = self.folder / ("reference.py" if answers is self.reference else "checks.py")
        error = error_in(file, function.__name__, [arguments], self.name, use)
        if error:
            return error
        message = (
            f"it gives {result!r} for this\n{show_input(parameters, arguments)}\n"
            "Return numbers with no NaN, short texts, or lists, dicts or tables of these. To test "
            "any other object, give the Code a `use` that returns some."
        )
        return AuthoringError(file, message, self.name)

    def _wrong_results(
        self, attempt: Attempt, answers: LocalAnswers, stored: Stored, group: Cases
    ) -> list[Any] | None:
        """List [case number, result] wherever a mistake is wrong. None if that cannot name it."""
        calls, use = stored["calls"], stored.get("use", "")
        results = list(answers.call(self.name, calls, use))
        if all(isinstance(result, Raised) and result.kind in _TYPO_ERRORS for result in results):
            error = error_in(self.folder / "attempts.py", attempt.label, calls, self.name, use)
            if error:
                warn(str(error))
        faults = functions.faults_in(results, stored, functions.comparer_for(stored, group.compare))
        wrong = [[case, storable(results[case], stored["parts"])] for case in faults]
        says_nothing = all(result is None or isinstance(result, Raised) for result in results)
        if says_nothing or any(result is ... for _, result in wrong):
            return None
        return wrong or None


def _body_of_use(source: str) -> str:
    """Give the statements of the function `use`, without its docstring, to show to a student."""
    definitions = (node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef))
    use = next(function for function in definitions if function.name == "use")
    statements = use.body[1:] if ast.get_docstring(use) else use.body
    return "\n".join(map(ast.unparse, statements))
