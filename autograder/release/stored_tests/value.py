"""Make the tests of a value."""

from typing import Any

from autograder.authoring import Value
from autograder.release.stored_results import form_of, holds_nan, storable
from autograder.release.stored_tests.common import Maker, StoredTest
from course_utils.checking.answers import LocalAnswers
from course_utils.checking.plain import Raised
from course_utils.checking.values import with_plain_spelling


class ValueMaker(Maker):
    def tests(self, check: Value) -> list[StoredTest]:
        def stored_value(answers: LocalAnswers) -> Any:
            value = storable(with_plain_spelling(answers.value(self.name)), ())
            return None if value is ... or isinstance(value, Raised) else value

        expected = stored_value(self.reference)
        if expected is None or holds_nan(expected):
            message = "make it a number, a short text, or a list, dict or table of these."
            raise self.error("reference.py", message)
        common = {"kind": "value", "names": [self.name], "atol": check.atol}
        form = {"form": form_of(expected)} if check.public_form else {}
        mistakes = self.results_of_mistakes(stored_value)
        key = {"expected": expected, "ordered": check.ordered, "mistakes": mistakes}
        return [
            StoredTest("the answer's form", 0, False, common | form),
            StoredTest("the value", self.question.points, True, common | key),
        ]
