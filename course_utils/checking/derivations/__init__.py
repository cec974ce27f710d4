"""Check derivations: lists of SymPy expressions, each claimed to equal the one before.

`trees` turns the student's lines into plain data. `reviewing` compares their values at the stored
samples, with `evaluating`. Then `forms` says how far the chain has come, and `known_slips` names
what went wrong in a false step.
"""

from functools import lru_cache
from typing import Any

from course_utils.checking import codec
from course_utils.checking.answers import Answers
from course_utils.checking.derivations.reviewing import Review, review
from course_utils.checking.describe import raised_verdict
from course_utils.checking.plain import Opaque, Raised
from course_utils.checking.verdict import CheckFailed, Mismatch, not_attempted

# By question: its last review in this kernel, and the words of its forms, for the check to show.
last_reviews: dict[str, tuple[Review, list[str]]] = {}


def check_derivation(answers: Answers, stored: dict[str, Any], _code: None) -> None:
    """Run one test. It "asks" for a first step, for the form of that index, or for the whole."""
    name, asked = stored["names"][0], stored["asks"]
    last_reviews.pop(name, None)
    if isinstance(lines := answers.lines(name), Raised):
        raise CheckFailed(raised_verdict(name, lines))
    if not isinstance(lines, list):
        found = lines.description if isinstance(lines, Opaque) else "not a list"
        raise Mismatch(f"`{name}` is {found}.")
    result, words = _review(codec.dumps(lines), stored["derivation"])
    if not (result.has_a_step or result.fault):
        raise not_attempted(name)
    last_reviews[name] = result, words
    if asked == "whole":
        is_passed = not result.fault and all(result.lines_of_forms)
    else:
        is_passed = result.has_a_step if asked == "step" else bool(result.lines_of_forms[asked])
    if is_passed:
        return
    if result.fault:
        raise CheckFailed(result.fault)
    lacking = words[result.lines_of_forms.index(0)]
    if result.lines_of_forms[-1]:
        raise Mismatch(f"Every line holds, but a step is skipped. Above the goal, add {lacking}.")
    raise Mismatch(f"Every line holds so far. Go on to {lacking}.")


# A question's hidden tests all ask about the same review.
@lru_cache(maxsize=8)
def _review(lines: str, derivation: str) -> tuple[Review, list[str]]:
    stored = codec.loads(derivation)
    return review(codec.loads(lines), stored), [form["words"] for form in stored["forms"]]
