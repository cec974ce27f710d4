"""Check value questions. The public test knows the answer's form, but not what it holds."""

from dataclasses import replace
from typing import Any

from course_utils.checking.answers import Answers
from course_utils.checking.describe import raised_verdict, show_result
from course_utils.checking.plain import Labelled, Raised
from course_utils.checking.results import Comparer
from course_utils.checking.verdict import CheckFailed, Mismatch, wrong


def with_plain_spelling(value: Any) -> Any:
    """Fold the case and spacing of texts. No public test could warn a student of those."""
    if isinstance(value, Labelled):
        return replace(value, values=with_plain_spelling(value.values))
    if isinstance(value, list):
        return list(map(with_plain_spelling, value))
    return " ".join(value.casefold().split()) if isinstance(value, str) else value


def check_value(answers: Answers, stored: dict[str, Any], _code: None) -> None:
    name = stored["names"][0]
    value = answers.value(name)
    if isinstance(value, Raised):
        raise CheckFailed(raised_verdict(name, value))
    if value is None or answers.state(name) == "function":
        raise Mismatch(f"`{name}` should hold your answer, but it is None or a function.")
    got = with_plain_spelling(value)
    comparer = Comparer(atol=stored["atol"], subject=f"`{name}`")
    if "form" in stored:
        form_comparer = replace(comparer, compare=lambda _got, _expected: None)
        fault = form_comparer.fault(got, stored["form"], ())
        if fault:
            raise Mismatch(fault.summary, fault.detail)
    if "expected" not in stored:
        return
    comparer = replace(comparer, ordered=stored["ordered"])
    fault = comparer.fault(got, stored["expected"], ())
    if fault:
        lines = [show_result("got", value, ()), show_result("expected", stored["expected"], ())]
        detail = "\n".join([*lines, fault.detail]).rstrip()
        known = [m for m in stored["mistakes"] if not comparer.fault(got, m["results"], ())]
        raise wrong(f"`{name}` is not right.", detail, known)
