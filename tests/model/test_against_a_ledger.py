"""Every exported grade is the ledger's, or is withheld. Once all is settled, none is withheld.

For a longer search, with a new seed each time: STATML_EXAMPLES=200 pytest tests/model
"""

import os

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis.stateful import run_state_machine_as_test

from autograder.course.problem.loading import load_problem
from autograder.course.settings.config import read_course
from autograder.release.assigning import assign
from tests.model.machine import Semester, add_essay


@pytest.mark.slow
def test_grades_follow_the_ledger_whatever_the_order_of_steps(toy_copy, best_launcher):
    add_essay(toy_copy)
    course = read_course(toy_copy)
    Semester.source, Semester.launcher = toy_copy, best_launcher
    Semester.built = {e.name: assign(load_problem(e), course.seed) for e in course.entries}
    examples = int(os.environ.get("STATML_EXAMPLES", 0))
    search = settings(
        max_examples=examples or 8,
        derandomize=not examples,
        stateful_step_count=20,
        # Each step grades or exports, so shrinking a failure would take an hour.
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(Semester, settings=search)
    print(dict(Semester.reached))
    assert all(
        Semester.reached[what] for what in ("grades compared", "merges", "everything settled")
    )
