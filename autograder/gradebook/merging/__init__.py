"""Bring another TA's copy of a gradebook into this one. Start at `merge.py`.

`same_homework.py` and `rubric_identity.py` compare two versions of a homework. Grading uses them
too, when the course has been edited since the last run.
"""
