"""Check derivations: lists of SymPy expressions, each claimed to equal the one before.

A chain earns full marks when every line holds, one has the goal's form, and a real step lies above
that one. Start with `reviewing`, which compares the lines' values at the stored samples. Then
`forms` says how far the chain has come, `padding` says which lines are no steps, and `known_slips`
names what went wrong in a false line. `typing_slips` explains a cell that did not run.
"""

from functools import cache, lru_cache
from typing import Any

from course_utils.checking import codec
from course_utils.checking.answers import Answers
from course_utils.checking.derivations.reviewing import Review, Reviewer
from course_utils.checking.describe import raised_verdict
from course_utils.checking.plain import Opaque, Raised
from course_utils.checking.verdict import CheckFailed, Mismatch, not_attempted

_NO_STEP = (
    "Every line holds, but no step leads from the first line to the goal. Add a line of working "
    "between them. One that only pads or reorders either of them, as typeset, is not a step."
)
# By question: its last review in this kernel, and the words of its forms, for the check to show.
last_reviews: dict[str, tuple[Review, list[str]]] = {}


def check_derivation(answers: Answers, stored: dict[str, Any], _code: None) -> None:
    """Run one test. `stored["asks"]` is "whole", or the place of a form on the way."""
    name = stored["names"][0]
    last_reviews.pop(name, None)
    lines = answers.lines(name)
    if isinstance(lines, Raised):
        raise CheckFailed(raised_verdict(name, lines))
    if not isinstance(lines, list):
        description = lines.description if isinstance(lines, Opaque) else "not a list"
        raise Mismatch(f"`{name}` is {description}.")
    review = _review(codec.dumps(lines), stored["derivation"])
    if not review.is_begun:
        raise not_attempted(name)
    words = [form["words"] for form in _reviewer(stored["derivation"]).forms]
    last_reviews[name] = review, words
    if _passes(review, stored):
        return
    if review.fault:
        raise CheckFailed(review.fault)
    if review.lines_of_forms[-1]:
        raise Mismatch(_NO_STEP)
    raise Mismatch(f"Every line holds so far. Go on to {words[-1]}.")


def _passes(review: Review, stored: dict[str, Any]) -> bool:
    if stored["asks"] == "whole":
        return review.has_a_step and not review.fault and review.lines_of_forms[-1] > 0
    # A chain that has come further has no need of this form.
    has_come_this_far = any(review.lines_of_forms[stored["asks"] :])
    return has_come_this_far and (review.has_a_step or stored["goal_must_be_found"])


# A question's hidden tests all ask about the same review.
@lru_cache(maxsize=8)
def _review(lines_text: str, derivation_text: str) -> Review:
    return _reviewer(derivation_text).review(codec.loads(lines_text))


@cache
def _reviewer(derivation_text: str) -> Reviewer:
    return Reviewer(codec.loads(derivation_text))
