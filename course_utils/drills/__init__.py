"""Drills: kinds of short question that can be done by hand, with numbers drawn from a seed.

A problem's drills.py imports all that it needs from here. This package holds no drill itself, so
students may have it before the deadline. docs/authoring.md shows how to write one.
"""

from course_utils.drills.answers import Answer, substitute
from course_utils.drills.drawing import Blank, Drill, Figure, Version, drill, require
from course_utils.drills.writing import table, tex

__all__ = [
    "Answer",
    "Blank",
    "Drill",
    "Figure",
    "Version",
    "drill",
    "require",
    "substitute",
    "table",
    "tex",
]
