"""Find the questions and answers in otter's notebooks, which have none of our markers.

`parts` cuts a notebook into prompts and answers, and `questions` lists the assignment's questions
from those. `index` adds our markers to a student's notebook, so that every later stage can read it.
"""

# An assignment has one notebook. Its name in the gradebook outlasts any renaming of the zip.
NOTEBOOK_NAME = "assignment"
