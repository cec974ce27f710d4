import numpy as np
import pytest
import sympy
from otter.test_files import ExceptionTestFile

from autograder.release.packing import write_files
from course_utils.student.feedback import report_on
from tests.kernel import run_as_cell


@pytest.fixture
def run_public(toy, tmp_path):
    """Runs a question's public test file through otter, as `grader.check` does."""
    write_files(tmp_path, toy[0].public_test_files)

    def run(question, source):
        namespace = {"np": np, "sp": sympy, "p": sympy.Symbol("p")}
        run_as_cell(source, namespace)
        test = ExceptionTestFile.from_file(str(tmp_path / f"{question}.py"))
        test.run(namespace)
        return test, namespace

    return run


@pytest.fixture
def feedback(run_public):
    """Returns the text that a question's check shows for an answer."""
    return lambda question, source: report_on(*run_public(question, source)).text()
