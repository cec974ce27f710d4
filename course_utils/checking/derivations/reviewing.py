"""Go down a derivation: find its first false line, and the forms that it reaches before that."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from course_utils.checking.derivations.forms import has_form
from course_utils.checking.derivations.known_slips import likely_slip
from course_utils.checking.expressions.evaluating import (
    Allowance,
    Evaluator,
    NoValue,
    TooMuchWork,
    Value,
    are_equal,
)
from course_utils.checking.expressions.trees import Tokens, Tree, tree_of
from course_utils.checking.formulas import fingerprint, has_fingerprint
from course_utils.checking.plain import Opaque
from course_utils.checking.verdict import Diagnosis, Verdict

# Each of these is used up in under a second.
_OPERATIONS_FOR_THE_LINES = 600_000
_OPERATIONS_FOR_A_SLIP = 300_000
_LINES_REMEMBERED = 128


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


@dataclass(frozen=True)
class _JudgedLine:
    """What is true of a line, whoever wrote it and wherever it stands."""

    tree: Tree
    values: list[Value]
    holds: bool
    # For each form, whether the line has it. Empty if the line does not hold.
    has_forms: list[bool]
    operations_used: int


class Reviewer:
    """Reviews students' lines against one stored derivation.

    A class writes the same lines again and again, so each is judged once and remembered. It counts
    against a student's allowance of operations either way, so no review depends on an earlier one.
    """

    def __init__(self, stored: dict[str, Any]) -> None:
        self.forms = stored["forms"]
        self._samples = stored["samples"]
        self._mistakes = stored["mistakes"]
        self._fixed = frozenset(stored["fixed"])
        self._definitions = {
            name: (indices, tree_of(tokens)) for name, indices, tokens in stored["definitions"]
        }
        self._start = tree_of(stored["start"])
        evaluators = self._evaluators(Allowance(_OPERATIONS_FOR_THE_LINES))
        self._expected = [evaluator.value(self._start) for evaluator in evaluators]
        self._judged = lru_cache(_LINES_REMEMBERED)(self._judge)

    def review(self, lines: Sequence[Tokens | Opaque]) -> Review:
        holding: list[_JudgedLine] = []
        operations_left = _OPERATIONS_FOR_THE_LINES
        fault, false_values = None, []
        for number, tokens in enumerate(lines, start=1):
            try:
                line = self._judged(_tree(tokens))
                operations_left -= line.operations_used
                if operations_left < 0:
                    raise TooMuchWork
            except (NoValue, TooMuchWork) as reason:
                text = str(reason) or "takes too much work to check. Use fewer or shorter lines."
                fault = Verdict("wrong", f"Line {number} {text}")
                break
            if not line.holds:
                above = holding[-1].tree if holding else self._start
                false_values = [float(np.sum(value)) for value in line.values]
                fault = self._false_step(number, line)
                slip = self._known_mistake(false_values) or self._likely_slip(above, line.tree)
                if slip:
                    fault = replace(fault, diagnosis=slip.name, advice=slip.advice)
                break
            holding.append(line)
        has_a_step = any(line.tree != self._start for line in holding)
        lines_of_forms = _lines_of_forms([line.has_forms for line in holding], len(self.forms))
        return Review(len(holding), fault, has_a_step, lines_of_forms, false_values)

    def _evaluators(self, allowance: Allowance) -> list[Evaluator]:
        return [
            Evaluator(sample, allowance, self._definitions, self._fixed) for sample in self._samples
        ]

    def _judge(self, tree: Tree) -> _JudgedLine:
        allowance = Allowance(_OPERATIONS_FOR_THE_LINES)
        evaluators = self._evaluators(allowance)
        values = [evaluator.value(tree) for evaluator in evaluators]
        holds = all(map(are_equal, values, self._expected))
        has_forms = [has_form(tree, form, evaluators, values) for form in self.forms if holds]
        operations_used = _OPERATIONS_FOR_THE_LINES - allowance.operations
        return _JudgedLine(tree, values, holds, has_forms, operations_used)

    def _false_step(self, number: int, line: _JudgedLine) -> Verdict:
        """Show the first sample at which a line is false. It is the smallest, so the easiest."""
        place = list(map(are_equal, line.values, self._expected)).index(False)
        above = f"line {number - 1}" if number > 1 else "the first line that you were given"
        # The values of the symbols that a student has to work out would give those away.
        symbols = [
            f"{name} = {_shown(value)}"
            for name, value in self._samples[place].items()
            if name not in self._fixed
        ]
        detail = [
            "at  " + "\n    ".join(symbols),
            f"{above} is {_shown(self._expected[place])}",
            f"line {number} is {_shown(line.values[place])}",
        ]
        return Verdict("wrong", f"Line {number} is not equal to {above}.", "\n".join(detail))

    def _known_mistake(self, false_values: list[float]) -> Diagnosis | None:
        for mistake in self._mistakes:
            pairs = zip(false_values, mistake["results"], strict=True)
            if all(has_fingerprint(value, {}, stored) for value, stored in pairs):
                return Diagnosis(mistake["diagnosis"], mistake["advice"])
        return None

    def _likely_slip(self, above: Tree, line: Tree) -> Diagnosis | None:
        return likely_slip(above, line, self._evaluators(Allowance(_OPERATIONS_FOR_A_SLIP)))


def fingerprints_of_false_line(review: Review) -> list[str] | None:
    """Give what a test stores to recognise this review's false line again, if it has one."""
    return [fingerprint(value, {}) for value in review.false_values] or None


def _tree(tokens: Tokens | Opaque) -> Tree:
    if isinstance(tokens, Opaque):
        raise NoValue(f"is {tokens.description}.")
    try:
        return tree_of(tokens)
    except (ValueError, TypeError):
        raise NoValue("is not an expression.") from None


def _lines_of_forms(forms_by_line: list[list[bool]], form_count: int) -> list[int]:
    """Give each form a line of its own, above the last line that has the goal's form.

    Lines are numbered from 1, and a form that gets none has 0.
    """
    numbered = list(enumerate(forms_by_line, start=1))
    goal_line = max((number for number, has_forms in numbered if has_forms[-1]), default=0)
    on_the_way = numbered[:goal_line] if goal_line else numbered
    candidates = []
    for form in range(form_count - 1):
        numbers = [number for number, has in on_the_way if has[form] and not has[-1]]
        # No form needs more candidates than there are forms.
        candidates.append([*numbers[:form_count], 0])
    return [*max(product(*candidates), key=_forms_reached), goal_line]


def _forms_reached(line_numbers: tuple[int, ...]) -> int:
    """Count the forms that have a line. Give -1 if two of them share one."""
    used = [number for number in line_numbers if number]
    return len(used) if len(set(used)) == len(used) else -1


def _shown(value: Value) -> str:
    if np.ndim(value) == 2 and value.shape[1] == 1:
        value = value[:, 0]
    if np.ndim(value):
        return f"[{', '.join(map(_shown, value))}]"
    return f"{value + 0.0:.6g}"  # Adding zero turns -0 into 0.
