"""A test suite as staff hold it."""

from dataclasses import dataclass, field, fields, replace

from autograder.records.homework import StaffQuestion
from course_utils.engine.suite import Suite


@dataclass(frozen=True)
class StaffSuite(Suite):
    """A notebook's tests, with the model answers and rubrics that TAs mark by."""

    staff_questions: list[StaffQuestion] = field(kw_only=True)

    def without_answers(self) -> Suite:
        """Leave out the references, model answers and rubrics."""
        suite = Suite(**{part.name: getattr(self, part.name) for part in fields(Suite)})
        return replace(suite, references={})
