"""The program that runs student code in the sandbox. It imports nothing that knows a course.

Start at `agent`, which answers the grader's requests. It splits cells with `parsing`, describes
their statements with `summaries`, and runs them in the IPython of `shell`. `provided` lays out
what the course gave its students, and `warm_up` makes the libraries ready.
"""

# The module to name when starting the sandbox.
PROGRAM = "course_utils.engine.runner.child.agent"
# Stands for `grader.check_all()` in a list of checked questions.
EVERY_QUESTION = "*"
# Stands for the names that `from module import *` or `%run` sets.
ANY_NAME = "*"
# The magics that take code from a file.
LOADING_MAGICS = ("run", "load", "loadpy")
