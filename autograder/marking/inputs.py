"""Check what a TA types into a box.

The page works in the course's points. Decisions are stored in the author's, so they keep their
meaning when the course changes a question's weight.
"""

import math

from autograder.pages import number_text, rounded
from autograder.records.homework import StaffQuestion
from course_utils.errors import UserError

RUBRIC_CHANGED = "The rubric has changed. Reload the page."
# Enough to undo the rounding of a division, so that full marks are stored as full marks.
_STORED_DECIMALS = 10


def shown_points(question: StaffQuestion, points: float) -> float:
    """Turn stored points into those that a page shows."""
    return rounded(question.scaled(points))


def typed_number(typed: object) -> float:
    """Read 0.5, 0,5 or −1. Anything else gives NaN, which lies in no range."""
    try:
        return float(str(typed).replace(",", ".").replace("−", "-"))
    except ValueError:
        return math.nan


def typed_points(question: StaffQuestion, typed: object, what: str, may_be_negative: bool) -> float:
    """Turn a number, or the text of one, into stored points. `what` names it in a refusal."""
    high = shown_points(question, question.points)
    low = -high if may_be_negative else 0
    number = typed_number(typed)
    # The page rounds, so what it shows as full marks is taken as exactly that.
    is_full = abs(number) in (high, question.scaled(question.points))
    if is_full and (number > 0 or may_be_negative):
        return math.copysign(question.points, number)
    if not low <= number <= high:
        limits = f"from {number_text(low)} to {number_text(high)}"
        raise UserError(f"{what} must be a number {limits}. Write a half as 0.5.")
    return round(number / question.weight, _STORED_DECIMALS)


def typed_text(typed: object) -> str:
    """Put text on one line, without the characters that cannot be stored."""
    return " ".join(str(typed).encode(errors="replace").decode().split())


def required_text(typed: object, complaint: str) -> str:
    text = typed_text(typed)
    if not text:
        raise UserError(complaint)
    return text
