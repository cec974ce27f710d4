"""Make the tests of a choice."""

from autograder.authoring import Choice
from autograder.errors import suggestion, warn_author
from autograder.release.stored_tests.common import Maker, StoredTest
from course_utils.checking import choices
from course_utils.checking.answers import LocalAnswers


class ChoiceMaker(Maker):
    def tests(self, check: Choice) -> list[StoredTest]:
        def chosen(answers: LocalAnswers) -> list[str]:
            return choices.selection(answers.value(self.name), check.many)

        options = [choices.normalise(option) for option in check.options]

        def complaints(answers: LocalAnswers) -> list[str]:
            return [
                f"{stray!r} is not an option in checks.py. {suggestion(stray, options)}"
                for stray in chosen(answers)
                if stray not in options
            ]

        for message in complaints(self.reference):
            if not check.many and isinstance(self.reference.value(self.name), list):
                message += " For a list of options, give the Choice `many=True`."
            raise self.error("reference.py", message)
        for attempt, answers in self.mistakes:
            for message in complaints(answers):
                warn_author(self.folder / "attempts.py", message, self.name, attempt.line)
        form = {
            "kind": "choice",
            "names": [self.name],
            "options": check.options,
            "many": check.many,
        }
        key = form | {
            "expected": chosen(self.reference),
            "mistakes": self.results_of_mistakes(chosen),
        }
        return [
            StoredTest("the answer's form", 0, False, form),
            StoredTest("the choice", self.question.points, True, key),
        ]
