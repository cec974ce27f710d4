"""Drills: kinds of short question that can be done by hand, with numbers drawn from a seed.

A problem's drills.py imports all that it needs from here. This package holds no drill itself, so
students may have it before the deadline. docs/authoring.md shows how to write one.
"""

from course_utils.drills.answers import Answer, substitute
from course_utils.drills.drawing import Blank, Drill, Figure, Version, drill, require
from course_utils.drills.grid import Point, draw_grid, mark_point
from course_utils.drills.small_numbers import dot, nonzero, probabilities
from course_utils.drills.writing import added, log_tex, products, table, terms, tex

__all__ = [
    "Answer",
    "Blank",
    "Drill",
    "Figure",
    "Point",
    "Version",
    "added",
    "dot",
    "draw_grid",
    "drill",
    "log_tex",
    "mark_point",
    "nonzero",
    "probabilities",
    "products",
    "require",
    "substitute",
    "table",
    "terms",
    "tex",
]
