"""Import this from `course_utils.versions`."""

from course_utils.versions import installed_versions

__all__ = ["installed_versions"]
