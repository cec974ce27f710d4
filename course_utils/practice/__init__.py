"""The practice notebook, which sets fresh questions from a course's drills.

Start at `desk`. This package holds no drill: they come with practice.zip, after the deadline.
"""
