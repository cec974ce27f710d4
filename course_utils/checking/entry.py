"""Run one stored test. Every generated otter test calls `check` here."""

import sys
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from course_utils.checking import codec
from course_utils.checking.answers import Answers, LocalAnswers, without_warnings
from course_utils.checking.choices import check_choice
from course_utils.checking.derivations import check_derivation
from course_utils.checking.error_state import ErrorState
from course_utils.checking.formulas import check_formula
from course_utils.checking.functions import check_cases, check_property
from course_utils.checking.precision import advice_from_code
from course_utils.checking.slips import POWER, has_caret_power
from course_utils.checking.students_code import syntax_used
from course_utils.checking.values import check_value
from course_utils.checking.verdict import CheckFailed, Verdict, not_attempted, not_defined

# The grader passes otter a namespace that holds only its RemoteAnswers, under this key.
REMOTE_ANSWERS_KEY = "<answers>"

# Each raises CheckFailed, or passes the answer. It may then return a warning.
_CHECKS: dict[str, Callable[[Answers, dict[str, Any], Any], str | None]] = {
    "cases": check_cases,
    "property": check_property,
    "formula": check_formula,
    "derivation": check_derivation,
    "choice": check_choice,
    "value": check_value,
}
# Otter keeps only the text of a failure, so a notebook's verdicts are kept here for its feedback.
# The key is the question and the number of its test, from 0. A test that crashed has no entry.
last_verdicts: dict[tuple[str, int], Verdict] = {}
_decode = lru_cache(maxsize=None)(codec.loads)


def check(env: dict[str, Any], stored_text: str, code: Callable[..., Any] | None = None) -> None:
    """Run one stored test. `code` is the comparison or property that came with it, if any."""
    stored = _decode(stored_text)
    answers: Answers = env.get(REMOTE_ANSWERS_KEY) or LocalAnswers(env, ErrorState.current())
    warning = None
    test = (stored.get("question", ""), stored.get("number", 0))
    last_verdicts.pop(test, None)
    try:
        for name in stored["names"]:
            _require_attempt(answers, name)
        with without_warnings():
            warning = _CHECKS[stored["kind"]](answers, stored, code)
    except CheckFailed as failure:
        answers.record(failure.verdict)
        last_verdicts[test] = failure.verdict
        raise
    finally:
        if REMOTE_ANSWERS_KEY not in env:
            _warn_student(stored["names"][0], env, warning)
    answers.record(Verdict("correct"))


def _warn_student(name: str, namespace: dict[str, Any], warning: str | None) -> None:
    """Print any warnings about an answer. They cost no points, since it may still pass."""
    if advice := warning or advice_from_code(name, namespace):
        print(f"Warning: `{name}` may lose marks in the hidden tests. {advice}", file=sys.stderr)
    if has_caret_power(syntax_used(name, namespace)):
        explanation = f"{POWER.name}. {POWER.advice}"
        print(f"Warning: the code of `{name}` has a `^`. {explanation}", file=sys.stderr)


def _require_attempt(answers: Answers, name: str) -> None:
    state = answers.state(name)
    if state == "blank":
        raise not_attempted(name)
    if state == "undefined":
        raise not_defined(name)
