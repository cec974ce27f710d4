"""Go down a derivation: find its first false line, and the forms that it reaches before that."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from course_utils.checking.derivations.forms import has_form
from course_utils.checking.derivations.known_slips import likely_slip
from course_utils.checking.derivations.padding import contains, is_rearranged
from course_utils.checking.expressions.evaluating import (
    Allowance,
    Evaluator,
    NoValue,
    TooMuchWork,
    Value,
    are_equal,
)
from course_utils.checking.expressions.folded_lines import FOLDED
from course_utils.checking.expressions.trees import Tokens, Tree, operation_of, tree_of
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
    # Whether the student has added anything to the first line.
    is_begun: bool
    # Whether a real step holds, above the goal if that is reached.
    has_a_step: bool
    # For each form, the number of a line that has it, or 0. The last form is the goal.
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
    # Whether it was typed with working that SymPy then did by itself.
    is_folded: bool


class Reviewer:
    """Reviews students' lines against one stored derivation.

    A class writes the same lines again and again, so each is judged once and remembered. It counts
    against a student's allowance of operations either way, so no review depends on an earlier one.
    """

    def __init__(self, stored: dict[str, Any]) -> None:
        self.forms = stored["forms"]
        self._samples = stored["samples"]
        self._mistakes = stored["mistakes"]
        self._ends_by_cancelling = stored["ends_by_cancelling"]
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
        is_begun = bool(fault) or any(line.tree != self._start for line in holding)
        numbered = dict(enumerate(holding, start=1))
        goal = _last_with_form(numbered, -1)
        steps = self._real_steps(numbered, goal)
        on_the_way = [_last_with_form(steps, form) for form in range(len(self.forms) - 1)]
        return Review(len(holding), fault, is_begun, bool(steps), [*on_the_way, goal], false_values)

    def forms_of(self, line: Tree) -> set[int]:
        """Give the place of each form that a line has. A false line has none."""
        return {place for place, has in enumerate(self._judged(line).has_forms) if has}

    def _real_steps(self, lines: dict[int, _JudgedLine], goal: int) -> dict[int, _JudgedLine]:
        """Keep the lines above the goal that are no padded copy of it, or of the first line."""
        steps = {}
        for number, line in lines.items():
            if number == goal:
                break
            copies_start = is_rearranged(line.tree, self._start) or contains(line.tree, self._start)
            copies_goal = goal and self._copies_goal(line, lines[goal].tree)
            if not (copies_start or copies_goal):
                steps[number] = line
        return steps

    def _copies_goal(self, judged: _JudgedLine, goal: Tree) -> bool:
        line = judged.tree
        if judged.is_folded:
            return False
        if is_rearranged(line, goal):
            return True
        # Where the work is to show that other terms cancel, an honest line holds the whole goal.
        return not self._ends_by_cancelling and (contains(line, goal) or contains(goal, line))

    def _evaluators(self, allowance: Allowance) -> list[Evaluator]:
        return [
            Evaluator(sample, allowance, self._definitions, self._fixed) for sample in self._samples
        ]

    def _judge(self, marked: Tree) -> _JudgedLine:
        is_folded = operation_of(marked) == FOLDED and len(marked) == 2
        tree = marked[1] if is_folded else marked
        allowance = Allowance(_OPERATIONS_FOR_THE_LINES)
        evaluators = self._evaluators(allowance)
        values = [evaluator.value(tree) for evaluator in evaluators]
        holds = all(map(are_equal, values, self._expected))
        has_forms = [has_form(tree, form, evaluators, values) for form in self.forms if holds]
        operations_used = _OPERATIONS_FOR_THE_LINES - allowance.operations
        return _JudgedLine(tree, values, holds, has_forms, operations_used, is_folded)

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


def _last_with_form(lines: dict[int, _JudgedLine], form: int) -> int:
    """Give the number of the last of these lines that has a form, or 0."""
    return max((number for number, line in lines.items() if line.has_forms[form]), default=0)


def _shown(value: Value) -> str:
    if np.ndim(value) == 2 and value.shape[1] == 1:
        value = value[:, 0]
    if np.ndim(value):
        return f"[{', '.join(map(_shown, value))}]"
    return f"{value + 0.0:.6g}"  # Adding zero turns -0 into 0.
