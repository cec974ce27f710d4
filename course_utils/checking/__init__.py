"""What every generated otter test calls. The same code judges in a notebook and in the grader."""

from course_utils.checking.entry import check
from course_utils.checking.functions import Probe
from course_utils.checking.verdict import Mismatch

__all__ = ["Mismatch", "Probe", "check"]
