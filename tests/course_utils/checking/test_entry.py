"""A failed check's verdict reaches the notebook's feedback as data."""

from course_utils.checking import last_verdicts


def test_a_verdict_is_kept_until_its_test_runs_again(run_public):
    run_public("centre", "def centre(x):\n    return 1 / 0")
    assert last_verdicts["centre", 0].raised.kind == "ZeroDivisionError"
    run_public("centre", "def centre(x):\n    return x - x.mean()")
    assert ("centre", 0) not in last_verdicts
