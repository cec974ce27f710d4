"""Test a student's answers. The same code runs in a notebook and in the grader.

Every generated otter test calls `check`, in `entry.py`. That passes the test to `functions.py`,
`formulas.py`, `derivations/` or `choices.py`, according to the kind of question.
"""

from course_utils.checking.entry import check, last_verdicts
from course_utils.checking.functions import Probe
from course_utils.checking.verdict import Mismatch

__all__ = ["Mismatch", "Probe", "check", "last_verdicts"]
