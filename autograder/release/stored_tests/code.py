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
        if not groups or not all(isinstance(g, Cases | Property) for g in [check.public, *groups]):
            message = (
                "write `Code(public, hidden)`, where `public` is one Cases or Property, and "
                "`hidden` is a function of `rng` that returns a list of them."
            )
            raise AuthoringError(self.folder / "checks.py", message, self.name)
        shares = split_points(self.question.points, [group.weight for group in groups])
        return [
            self._code_test(check, group, points, hidden=place > 0)
            for place, (group, points) in enumerate(
                zip([check.public, *groups], shares, strict=True)
            )
        ]

    def _code_test(
        self, check: Code, group: Cases | Property, points: float, hidden: bool
    ) -> StoredTest:
        stored: Stored = {"names": [self.name], **self._way_to_call(check)}
        if isinstance(group, Property):
            stored |= {"kind": "property", "data": codec.loads(codec.dumps(group.data))}
            return StoredTest(group.title, points, hidden, stored, shipped(group.holds))
        if not group.calls or not all(isinstance(c, tuple | list) for c in group.calls):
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
            "calls": calls,
            "accepted": [list(results) for results in zip(*columns, strict=True)],
        }
        if check.ordered:
            stored["ordered"] = True
        if not group.shows_expected:
            stored["hides_expected"] = True
        mistakes = [
            (a, self._wrong_results(a, answers, stored, group)) for a, answers in self.mistakes
        ]
        stored["mistakes"] = stored_mistakes(mistakes)
        return StoredTest(group.title, points, hidden, stored, shipped(group.compare))

    def _way_to_call(self, check: Code) -> Stored:
        """Describe how a test calls the answer: directly, or through a `use`."""
        answer = self.reference.namespace[self.name]
        is_class = isinstance(answer, type)
        if is_class and not check.use and not all(hasattr(answer, m) for m in ("fit", "predict")):
            message = "a class without `fit` and `predict` needs `use=`, to say how to test it."
            raise AuthoringError(self.folder / "checks.py", message, self.name)
        if not (use := check.use or (fit_and_predict if is_class else None)):
            return {"parameters": list(inspect.signature(answer).parameters)}
        source, (own_name, *parameters) = shipped(use, "use"), inspect.signature(use).parameters
        function = next(n for n in ast.parse(source).body if getattr(n, "name", "") == "use")
        assert isinstance(function, ast.FunctionDef)
        steps = "\n".join(map(ast.unparse, function.body[bool(use.__doc__) :]))
        return {
            "parameters": parameters,
            "use": source,
            "steps": re.sub(rf"(?<![\w.]){own_name}\b", self.name, steps),
            "noun": "class" if is_class else "function",
        }

    def _expected(
        self, answers: LocalAnswers, calls: list[Any], stored: Stored, check: Code
    ) -> list[Any]:
        column, results = [], answers.call(self.name, calls, stored.get("use", ""))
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
            return AuthoringError(self.folder / "checks.py", message, self.name)
        file = self.folder / ("reference.py" if answers is self.reference else "checks.py")
        if error := error_in(file, function.__name__, [arguments], self.name, use):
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
        """Return [call's index, result] wherever a mistake is wrong, if those can identify it."""
        calls, use = stored["calls"], stored.get("use", "")
        results = list(answers.call(self.name, calls, use))
        if all(isinstance(result, Raised) and result.kind in _TYPO_ERRORS for result in results):
            error = error_in(self.folder / "attempts.py", attempt.label, calls, self.name, use)
            if error:
                warn(str(error))
        faults = functions.faults_in(results, stored, functions.comparer_for(stored, group.compare))
        wrong = [[place, storable(results[place], stored["parts"])] for _, place in faults]
        says_nothing = all(result is None or isinstance(result, Raised) for result in results)
        if says_nothing or any(result is ... for _, result in wrong):
            return None
        return wrong or None
