"""Web pages with typeset maths and no script. The hand-in and the staff tools share these.

Their libraries are not in a grader's environment, so import these modules only when needed.
"""
