"""The program that runs a notebook and otter's tests, confined, in the assignment's Python.

Start at `program`. Beside the standard library, these modules may import only IPython.
"""

# The module to name when starting the sandbox.
PROGRAM = "autograder.otter_assignments.child.program"
# Variables of its environment: the folder of the grader's otter, and the modules to import early.
OTTER_FOLDER_VARIABLE = "STATML_OTTER_FOLDER"
WARM_MODULES_VARIABLE = "STATML_WARM_MODULES"
