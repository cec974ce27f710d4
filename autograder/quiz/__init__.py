"""Make a quiz on paper from a course's drills. Start at `making.make_quiz`.

`pools` groups the drills that can stand in for each other, `planning` chooses a pool for each
question, and `forms` draws the numbers. `layout` shares the questions out among sheets, `printing`
makes the pages, and `saving` writes them.
"""

# The letters of the forms, and of the make-up form.
LETTERS, MAKE_UP = "ABCDEFGHIJKL", "M"
