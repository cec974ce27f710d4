"""These names have moved to `authors_code` and `source_files`."""

from autograder.course.problem.authors_code import beside_its_files
from autograder.course.problem.source_files import handed_out

__all__ = ["beside_its_files", "handed_out"]
