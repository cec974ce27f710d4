import pytest

from autograder.cli.common import CORES
from autograder.release.dist import audited_student_files
from autograder.verify.verification import verify
from tests.solutions.shipped import COURSE


def test_it_is_off_by_default():
    assert "find_the_flaw" not in [entry.name for entry in COURSE.entries]


@pytest.mark.slow
def test_its_checks_behave_as_declared(best_launcher):
    _, built = audited_student_files(COURSE.only(["find_the_flaw"]), lambda _: None)
    assert verify(built, best_launcher, CORES).failures == []
