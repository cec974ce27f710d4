"""These names have moved to `answer_cells`."""

from autograder.course.problem.answer_cells import lines_in, with_lines

__all__ = ["lines_in", "with_lines"]
