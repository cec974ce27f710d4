"""An otter assignment's test suite."""

from dataclasses import dataclass, field

from autograder.otter_assignments.reading.zips import Settings
from autograder.records.staff_suite import StaffSuite


@dataclass(frozen=True)
class Test:
    """One test file, as otter's classes describe it."""

    # The name of its file, which `grader.check` takes, and the name inside it, which scores get.
    name: str
    question: str
    points: float
    # The numbers of the cases that can cost points, counting from 1.
    scored_cases: list[int]


@dataclass(frozen=True)
class OtterSuite(StaffSuite):
    """Its tests run in the child, which reads them from the assignment's folder."""

    # By name, in the order in which otter runs those that no cell checks.
    tests: dict[str, Test] = field(kw_only=True)
    settings: Settings = field(kw_only=True)
