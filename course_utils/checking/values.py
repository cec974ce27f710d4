"""Check value questions. The public test knows the answer's form, but not what it holds."""

from dataclasses import replace
from typing import Any

from course_utils.checking.answers import Answers
from course_utils.checking.describe import raised_verdict, show_result
from course_utils.checking.plain import Labelled, Raised
from course_utils.checking.results import Comparer
from course_utils.checking.verdict import CheckFailed, Mismatch, wrong


def with_plain_spelling(value: Any) -> Any:
    """Ignore case and spacing in texts, since no public test would show a student that slip."""
    if isinstance(value, Labelled):
        return replace(value, values=with_plain_spelling(value.values))
    if isinstance(value, list):
        return list(map(with_plain_spelling, value))
    return " ".join(value.casefold().split()) if isinstance(value, str) else value


def check_value(answers: Answers, stored: dict[str, Any], _code: None) -> None:
    name = stored["names"][0]
    if isinstance(value := answers.value(name), Raised):
        raise CheckFailed(raised_verdict(name, value))
    if value is None or answers.state(name) == "function":
        raise Mismatch(f"`{name}` should hold your answer, but it is None or a function.")
    got, comparer = with_plain_spelling(value), Comparer(atol=stored["atol"], subject=f"`{name}`")
    if "form" in stored:
        any_values = replace(comparer, compare=lambda _got, _expected: None)
        if fault := any_values.fault(got, stored["form"], ()):
            raise Mismatch(fault.summary, fault.detail)
    if "expected" not in stored:
        return
    comparer = replace(comparer, ordered=stored["ordered"])
    if not (fault := comparer.fault(got, stored["expected"], ())):
        return
    lines = [show_result("got", value, ()), show_result("expected", stored["expected"], ())]
    detail, summary = "\n".join([*lines, fault.detail]).rstrip(), f"`{name}` is not right."
    for mistake in stored["mistakes"]:
        if not comparer.fault(got, mistake["results"], ()):
            raise wrong(summary, detail, mistake["diagnosis"], mistake["advice"])
    raise wrong(summary, detail)
