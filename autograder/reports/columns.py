"""Choose the column of an LMS's gradebook that the grades go in."""

import re
from collections.abc import Mapping

from course_utils.errors import UserError


def find_column(titles: Mapping[str, str], assignment: str | None, course_title: str) -> str:
    """Find the heading that the TA names, or else the one that the course's title suggests.

    `titles` gives each heading's title, without the id and points that an LMS adds to it.
    """
    if assignment:
        found = [h for h, own in titles.items() if _words(assignment) in (_words(h), _words(own))]
    else:
        found = [h for h, own in titles.items() if _start_alike(own, course_title)]
    if len(found) > 1:
        raise UserError(f"Choose the column with --assignment: {', '.join(found)}.")
    return "".join(found)


def choose_column(
    columns: Mapping[str, float], course_title: str, assignment: str | None, points: float | None
) -> tuple[str, float]:
    """Choose a heading and its points. Where the TA gives none, the roster's `columns` do.

    The points are 0 if the roster is no gradebook, and the TA gave none.
    """
    titles = {heading: re.sub(r" \(\d+\)$", "", heading) for heading in columns}
    if not (heading := find_column(titles, assignment, course_title)):
        if columns and not points:
            raise UserError(
                f"The roster has no assignment {assignment or course_title!r}. Choose one with "
                f"--assignment: {', '.join(columns)}. For another, give --out-of too."
            )
        return assignment or course_title, points or 0
    if points and columns[heading] and points != columns[heading]:
        raise UserError(
            f"The roster has {heading} out of {columns[heading]:g}, but --out-of is {points:g}. "
            "Leave out --out-of, or grade with a new export of the gradebook as --roster."
        )
    if not (points or columns[heading]):
        raise UserError(f"The roster does not say what {heading} is out of. Give --out-of.")
    return heading, points or columns[heading]


def _words(text: str) -> list[str]:
    return re.findall(r"\d+|[^\W\d]+", text.casefold())


def _start_alike(one: str, other: str) -> bool:
    """Tell whether one starts the other, as with "Homework 2" and "Homework 2: Trees"."""
    ones, others = _words(one), _words(other)
    return ones[: len(others)] == others[: len(ones)]
