"""Check choice questions. The public test knows the options, but not the right one."""

from typing import Any

import numpy as np

from course_utils.checking.answers import Answers
from course_utils.checking.describe import show
from course_utils.checking.labels import by_position
from course_utils.checking.plain import MAX_DEPTH
from course_utils.checking.verdict import Mismatch, wrong


def normalise(option: Any, depth: int = MAX_DEPTH) -> str:
    """Give one spelling to all the ways to type an option: "B" and "(b)"; 1, 1.0 and True."""
    if isinstance(option, np.ndarray):
        option = option.tolist()
    if isinstance(option, list | tuple):
        return ",".join(normalise(item, depth - 1) for item in option) if depth else "?"
    if isinstance(option, int | float):
        return f"{option + 0:.9g}" if abs(option) < 1e300 else "?"  # Adding 0 turns -0.0 into 0.
    if isinstance(option, str):
        return "".join(option.casefold().split()).strip("()[].")
    return "?"


def selection(value: Any, many: bool) -> list[str]:
    """Return the options that an answer picks, normalised and sorted."""
    if not many:
        return [normalise(value)]
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, str):
        value = value.split(",")
    items = value if isinstance(value, list) else [value]
    return sorted({normalise(item) for item in items})


def check_choice(answers: Answers, stored: dict[str, Any], _code: None) -> None:
    name, options = stored["names"][0], stored["options"]
    value = by_position(answers.value(name))
    chosen = selection(value, stored["many"])
    if not set(chosen) <= {normalise(option) for option in options}:
        wanted = "a list drawn from" if stored["many"] else "one of"
        listed = ", ".join(show(item) if isinstance(item, list) else repr(item) for item in options)
        raise Mismatch(f"`{name}` should be {wanted} {listed}, but it is {show(value)}.")
    if "expected" not in stored or chosen == stored["expected"]:
        return
    # In the question's own spelling, since the student's could carry anything.
    picked = [option for option in options if normalise(option) in chosen]
    summary = f"{show(picked if stored['many'] else picked[0])} is not right."
    detail = f"expected: {' and '.join(stored['expected'])}"
    known = [mistake for mistake in stored["mistakes"] if mistake["results"] == chosen]
    raise wrong(summary, detail, known)
