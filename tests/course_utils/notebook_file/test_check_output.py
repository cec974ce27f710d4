import pytest

from course_utils.notebook_file.check_output import (
    CheckOutcome,
    CheckOutput,
    read_check_output,
    write_check_output,
)

VERSIONS = "Python 3.11, numpy 2.1"


@pytest.mark.parametrize("outcome", CheckOutcome)
def test_what_is_written_is_read_back(outcome):
    output = CheckOutput("centre", outcome, VERSIONS)
    assert read_check_output(write_check_output(output, ["other: not yet"])) == output


@pytest.mark.parametrize(
    ("text", "outcome", "versions"),
    [
        ("centre: public tests passed\nHidden tests try more inputs.", CheckOutcome.PASSED, ""),
        ("centre: well formed\nThis checks only the form.", CheckOutcome.WELL_FORMED, ""),
        ("centre: waiting", CheckOutcome.BLANK, ""),
        (f"centre: not yet\ngot:      1\nChecked with {VERSIONS}", CheckOutcome.FAILED, VERSIONS),
    ],
)
def test_output_in_notebooks_that_students_already_hold(text, outcome, versions):
    assert read_check_output(text) == CheckOutput("centre", outcome, versions)


@pytest.mark.parametrize("text", ["", "0.5", "loss: not yet converged", "table\ncentre: waiting"])
def test_other_output_is_not_taken_for_a_check(text):
    assert read_check_output(text) is None
