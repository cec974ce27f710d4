"""Import this from `course_utils.versions`."""

from course_utils.versions import version_note

__all__ = ["version_note"]
