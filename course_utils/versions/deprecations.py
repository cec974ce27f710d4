"""Import these from `course_utils.versions`."""

from course_utils.versions import DEPRECATIONS as CATEGORIES
from course_utils.versions import deprecation_warnings
from course_utils.versions import remember_deprecations as remember

__all__ = ["CATEGORIES", "deprecation_warnings", "remember"]
