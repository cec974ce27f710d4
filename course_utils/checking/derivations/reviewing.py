"""Go down a derivation: find its first false line, and the forms that it reaches before that."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from course_utils.checking.derivations.evaluating import (
    NoValue,
    OperationCount,
    Point,
    TooMuchWork,
    Value,
    are_equal,
)
from course_utils.checking.derivations.forms import has_form
from course_utils.checking.derivations.known_slips import likely_slip
from course_utils.checking.derivations.trees import Tokens, Tree, tree_of
from course_utils.checking.formulas import fingerprint
from course_utils.checking.plain import Opaque
from course_utils.checking.verdict import Diagnosis, Verdict

# Each budget is spent in under a second.
_OPERATIONS_FOR_THE_LINES, _OPERATIONS_FOR_A_SLIP = 600_000, 300_000


@dataclass(frozen=True)
class Review:
    # How many lines hold, from the first.
    lines_that_hold: int
    # What is wrong with the line after those. None if there is no such line.
    fault: Verdict | None
    # Whether any line that holds differs from the first line given.
    has_a_step: bool
    # For each form, the number of the line that has it, or 0. The last form is the goal.
    lines_of_forms: list[int]
    # The false line's values, to compare with those of the author's known mistakes.
    false_values: Sequence[float] = ()


def points_of(stored: dict[str, Any], operations: int) -> list[Point]:
    definitions = {n: (indices, tree_of(tokens)) for n, indices, tokens in stored["definitions"]}
    fixed, budget = frozenset(stored["fixed"]), OperationCount(operations)
    return [Point(sample, definitions, fixed, budget) for sample in stored["samples"]]


def review(lines: Sequence[Tokens | Opaque], stored: dict[str, Any]) -> Review:
    points, start = points_of(stored, _OPERATIONS_FOR_THE_LINES), tree_of(stored["start"])
    expected = [point.value(start) for point in points]
    trees: list[Tree] = []
    # For each line that holds, whether it has each form.
    matches: list[list[bool]] = []
    fault, false_values = None, []
    for number, tokens in enumerate(lines, start=1):
        try:
            tree = _tree(tokens)
            values = [point.value(tree) for point in points]
            if not all(map(are_equal, values, expected)):
                above = trees[-1] if trees else start
                false_values = [float(np.sum(value)) for value in values]
                fault = _false_step(number, above, tree, values, expected, stored)
                break
            matches.append([has_form(tree, form, points) for form in stored["forms"]])
            trees.append(tree)
        except (NoValue, TooMuchWork) as reason:
            text = str(reason) or "takes too much work to check. Use fewer or shorter lines."
            fault = Verdict("wrong", f"Line {number} {text}")
            break
    has_a_step = any(tree != start for tree in trees)
    return Review(len(trees), fault, has_a_step, _assign(matches, stored["forms"]), false_values)


def _tree(tokens: Tokens | Opaque) -> Tree:
    if isinstance(tokens, Opaque):
        raise NoValue(f"is {tokens.description}.")
    try:
        return tree_of(tokens)
    except (ValueError, TypeError):
        raise NoValue("is not an expression.") from None


def _assign(matches: list[list[bool]], forms: Sequence[object]) -> list[int]:
    """Give each form a line of its own, above the last line that has the goal's form."""
    goal = max((number for number, own in enumerate(matches, start=1) if own[-1]), default=0)
    on_the_way = list(enumerate(matches[: goal or None], start=1))
    options = [
        # No form needs more candidates than there are forms.
        [*[number for number, own in on_the_way if own[form] and not own[-1]][: len(forms)], 0]
        for form in range(len(forms) - 1)
    ]

    def forms_reached(numbers: tuple[int, ...]) -> int:
        found = [number for number in numbers if number]
        return len(found) if len(set(found)) == len(found) else -1

    return [*max(product(*options), key=forms_reached), goal]


def _false_step(
    number: int,
    above: Tree,
    line: Tree,
    values: list[Value],
    expected: list[Value],
    stored: dict[str, Any],
) -> Verdict:
    # The samples run from the smallest sizes up, so the first is the easiest to check by hand.
    place = next(
        i for i, pair in enumerate(zip(values, expected, strict=True)) if not are_equal(*pair)
    )
    other = f"line {number - 1}" if number > 1 else "the first line that you were given"
    # The values of the symbols that a student has to work out would give those away.
    sample = stored["samples"][place].items()
    given = [f"{name} = {_shown(value)}" for name, value in sample if name not in stored["fixed"]]
    detail = [
        "at  " + "\n    ".join(given),
        f"{other} is {_shown(expected[place])}",
        f"line {number} is {_shown(values[place])}",
    ]
    verdict = Verdict("wrong", f"Line {number} is not equal to {other}.", "\n".join(detail))
    slip = _authors_mistake(values, stored) or likely_slip(
        above, line, points_of(stored, _OPERATIONS_FOR_A_SLIP)
    )
    return replace(verdict, diagnosis=slip.name, advice=slip.advice) if slip else verdict


def _authors_mistake(values: list[Value], stored: dict[str, Any]) -> Diagnosis | None:
    sums = [float(np.sum(value)) for value in values]
    near = [{fingerprint(value, {}, shift) for shift in (-1, 0, 1)} for value in sums]
    for mistake in stored["mistakes"]:
        if all(map(set.__contains__, near, mistake["results"])):
            return Diagnosis(mistake["diagnosis"], mistake["advice"])
    return None


def _shown(value: Value) -> str:
    if np.ndim(value) == 2 and value.shape[1] == 1:
        value = value[:, 0]
    return f"[{', '.join(map(_shown, value))}]" if np.ndim(value) else f"{value + 0.0:.6g}"
