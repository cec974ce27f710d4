import pytest

from autograder.build.dist import build
from autograder.course.config import SHIPPED_COURSE, read_course


@pytest.fixture(scope="session")
def shipped(tmp_path_factory):
    """The real course's dist/ folder, and its assigned problems."""
    out = tmp_path_factory.mktemp("dist")
    return out, build(read_course(SHIPPED_COURSE), out)
