"""Make web pages with typeset maths and no script, for the hand-in and the staff tools.

Start at `students_text`, which turns cells into HTML, or at `written_answers`, which is one whole
page. `mathml` lists the steps that a formula goes through.

A grader's environment lacks their libraries, so import these modules only when needed.
"""
