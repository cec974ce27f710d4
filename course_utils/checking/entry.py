"""The one function that a generated otter test calls."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from course_utils.checking import codec
from course_utils.checking.answers import Answers, LocalAnswers
from course_utils.checking.choices import check_choice
from course_utils.checking.formulas import check_formula
from course_utils.checking.functions import check_cases, check_property
from course_utils.checking.verdict import NOT_ATTEMPTED, CheckFailed, Verdict, not_attempted

# The grader passes otter a namespace that holds its stand-in under this key, and nothing else.
STAND_IN = "<answers>"

_CHECKS: dict[str, Callable[[Answers, dict[str, Any], Any], None]] = {
    "cases": check_cases,
    "property": check_property,
    "formula": check_formula,
    "choice": check_choice,
}
_decode = lru_cache(maxsize=None)(codec.loads)


def check(env: dict[str, Any], stored_text: str, code: Callable[..., Any] | None = None) -> None:
    """Run one stored test. `code` is the comparison or property that came with it, if any."""
    stored = _decode(stored_text)
    answers: Answers = env.get(STAND_IN) or LocalAnswers(env)
    try:
        for name in stored["names"]:
            _require_attempt(answers, name)
        with np.errstate(all="ignore"):
            _CHECKS[stored["kind"]](answers, stored, code)
    except CheckFailed as failure:
        answers.record(failure.verdict)
        raise
    answers.record(Verdict("correct"))


def _require_attempt(answers: Answers, name: str) -> None:
    state = answers.state(name)
    if state == "blank":
        raise not_attempted(name)
    if state == "undefined":
        summary = f"{NOT_ATTEMPTED}: `{name}` is not defined. Run the cell that holds your answer."
        raise CheckFailed(Verdict("blank", summary, undefined_name=name))
