"""For tests of what surrounds grading, which hand in the same few notebooks again and again."""

import pytest

from course_utils.engine import pool

MARKS = {}


@pytest.fixture(autouse=True)
def each_notebook_runs_once(monkeypatch):
    """A notebook is really graded the first time. After that, its marks are remembered."""
    really_grade_all = pool.grade_all

    def grade_all(jobs, suites, launcher, limits, workers):
        for key, job in jobs:
            inputs = repr((job, suites[job.suite], limits))
            if inputs not in MARKS:
                ((_, MARKS[inputs]),) = really_grade_all([(key, job)], suites, launcher, limits, 1)
            yield key, list(MARKS[inputs])

    monkeypatch.setattr(pool, "grade_all", grade_all)
