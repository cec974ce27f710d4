"""Run one stored test. Every generated otter test calls `check` here."""

import sys
from collections.abc import Callable
from functools import cache
from typing import Any, Protocol

from course_utils.checking import codec
from course_utils.checking.answers import Answers, LocalAnswers, without_warnings
from course_utils.checking.choices import check_choice
from course_utils.checking.derivations import check_derivation
from course_utils.checking.error_state import ErrorState
from course_utils.checking.formulas import check_formula
from course_utils.checking.functions import check_cases, check_property
from course_utils.checking.risky_code import warnings_about
from course_utils.checking.values import check_value
from course_utils.checking.verdict import CheckFailed, Verdict, not_attempted, not_defined

# The grader passes otter a namespace that holds only its RemoteAnswers, under this key.
REMOTE_ANSWERS_KEY = "<answers>"
# The comparison or property that an author wrote for a test, if any.
AuthorsCode = Callable[..., Any] | None

# Each raises CheckFailed, or passes the answer. It may then return advice on lost precision.
_CHECKS: dict[str, Callable[[Answers, dict[str, Any], Any], str | None]] = {
    "cases": check_cases,
    "property": check_property,
    "formula": check_formula,
    "derivation": check_derivation,
    "choice": check_choice,
    "value": check_value,
}
# Otter keeps only the text of a failure, so a notebook's verdicts are kept here for its feedback.
# The key is the question and the number of its test, from 0. Only a failed test has an entry.
last_verdicts: dict[tuple[str, int], Verdict] = {}
_decoded = cache(codec.loads)


class GradedAnswers(Answers, Protocol):
    """The grader's answers, which also keep each verdict, since otter keeps only its text."""

    def record(self, verdict: Verdict) -> None: ...


def check(env: dict[str, Any], stored_text: str, code: AuthorsCode = None) -> None:
    """Run one stored test on the answers in `env`. Raise CheckFailed unless they pass."""
    if REMOTE_ANSWERS_KEY in env:
        _check_in_grader(env[REMOTE_ANSWERS_KEY], _decoded(stored_text), code)
    else:
        _check_in_notebook(env, _decoded(stored_text), code)


def _check_in_grader(answers: GradedAnswers, stored: dict[str, Any], code: AuthorsCode) -> None:
    try:
        _run_test(answers, stored, code)
    except CheckFailed as failure:
        answers.record(failure.verdict)
        raise
    answers.record(Verdict("correct"))


def _check_in_notebook(
    namespace: dict[str, Any], stored: dict[str, Any], code: AuthorsCode
) -> None:
    """Run a test, and print any warnings about the answer, whether or not it passes."""
    test = (stored.get("question", ""), stored.get("number", 0))
    last_verdicts.pop(test, None)
    precision_advice = None
    try:
        precision_advice = _run_test(LocalAnswers(namespace, ErrorState.current()), stored, code)
    except CheckFailed as failure:
        last_verdicts[test] = failure.verdict
        raise
    finally:
        for warning in warnings_about(stored["names"][0], namespace, precision_advice):
            print(f"Warning: {warning}", file=sys.stderr)


def _run_test(answers: Answers, stored: dict[str, Any], code: AuthorsCode) -> str | None:
    for name in stored["names"]:
        state = answers.state(name)
        if state == "blank":
            raise not_attempted(name)
        if state == "undefined":
            raise not_defined(name)
    with without_warnings():
        return _CHECKS[stored["kind"]](answers, stored, code)
