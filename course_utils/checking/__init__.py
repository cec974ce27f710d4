"""Test a student's answers. The same code runs in a notebook and in the grader.

Start with `check`, in `entry.py`, which every generated otter test calls. It passes the test to
`functions`, `formulas`, `derivations`, `choices` or `values`, according to the kind of question.
Those reach the student's code only through `answers`, and fail with a `verdict`.
"""

from course_utils.checking.entry import check, last_verdicts
from course_utils.checking.functions import Probe
from course_utils.checking.verdict import Mismatch

__all__ = ["Mismatch", "Probe", "check", "last_verdicts"]
