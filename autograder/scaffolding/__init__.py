"""Create the source of a new course or problem, for `statml init` and `statml new`.

Start at `new_course.copy_course` or `new_problem.add_problem`.
"""
