"""Tell a student how a check went.

`report_on` gathers the facts, and `Report` turns them into text or HTML. Otter's own display is
not used, because it does not escape a student's line.
"""

import ast
import html
import inspect
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from course_utils.cards import GREY, card, line_html
from course_utils.checking import last_verdicts
from course_utils.checking.derivations import last_reviews
from course_utils.checking.derivations.typing_slips import SYMPYS_DIFF, typing_slip
from course_utils.checking.expressions.trees import written_lines
from course_utils.checking.plain import Raised
from course_utils.checking.slips import POWER, slip_in_answer_cell
from course_utils.checking.verdict import Line, Verdict
from course_utils.notebook_file.check_output import CheckOutcome, CheckOutput, write_check_output
from course_utils.notebook_file.manifest import DERIVATION_SUFFIX
from course_utils.packages import lacking_message, lacking_packages, names_used
from course_utils.student.cell_history import last_cell_setting
from course_utils.versions import deprecation_warnings, installed_versions

# The symbol, words and colour of a card's headline.
_HEADLINES = {
    CheckOutcome.PASSED: ("✓", "public tests passed", "#009E73"),
    CheckOutcome.WELL_FORMED: ("✓", "well formed", "#0072B2"),
    CheckOutcome.BLANK: ("…", "waiting", GREY),
    CheckOutcome.FAILED: ("✗", "not yet", "#D55E00"),
}
_HIDDEN_TESTS = Line(
    "footnote", "Hidden tests try more inputs at grading, including each edge case in the question."
)
_HIDDEN_CHOICE = Line(
    "footnote", "This checks only the form of your answer. A hidden test marks it at grading."
)
_CHECK_CRASHED = (
    "The check itself has failed. If you have just taken an update, restart the kernel."
)


@dataclass(frozen=True)
class Report:
    """All that a student is told about one check."""

    question: str
    outcome: CheckOutcome
    lines: list[Line]
    # A derivation's lines, in LaTeX, to show above the card.
    maths: str = ""

    def text(self) -> str:
        """Return the plain form, which Jupyter saves with the notebook but does not show."""
        facts = CheckOutput(self.question, self.outcome, installed_versions())
        return write_check_output(facts, [line.text for line in self.lines])

    def html(self) -> str:
        """Return the card that the notebook shows."""
        symbol, words, colour = _HEADLINES[self.outcome]
        title = f"<b>{symbol} <code>{html.escape(self.question)}</code>: {words}</b>"
        return card(title + "".join(map(line_html, self.lines)), colour)


def report_on(test_file: Any, namespace: dict[str, Any]) -> Report:
    """Report on one of otter's test files, which has just been run in this namespace."""
    question = test_file.name
    # A choice's public test is worth nothing, since it sees only the form of the answer.
    is_choice = not test_file.possible
    # The kernel may still hold an earlier answer. What the tests make of that would only mislead.
    error = _error_in_answer(question, is_choice, namespace)
    if error:
        return Report(question, CheckOutcome.FAILED, error)
    verdict = _first_failure(test_file)
    if verdict is None and is_choice:
        outcome, lines = CheckOutcome.WELL_FORMED, [_HIDDEN_CHOICE]
    elif verdict is None:
        outcome, lines = CheckOutcome.PASSED, [_HIDDEN_TESTS]
    elif verdict.status == "blank":
        outcome, lines = CheckOutcome.BLANK, verdict.lines()
    else:
        outcome, lines = CheckOutcome.FAILED, verdict.lines()
        if not is_choice:
            lines += _caret_in_formula(question, namespace)
            lines += [*_earlier_answers(test_file, namespace), _HIDDEN_TESTS]
    maths = ""
    if question in last_reviews and outcome is not CheckOutcome.BLANK:
        maths, lines = _on_derivation(question, verdict, namespace)
    return Report(question, outcome, _differences_in_the_grader(question, namespace) + lines, maths)


def _first_failure(test_file: Any) -> Verdict | None:
    """Return the verdict of the first test case that failed, if any did."""
    for number, result in enumerate(test_file.test_case_results):
        if not result.passed:
            crash = Verdict("error", f"{result.message}\n{_CHECK_CRASHED}")
            return last_verdicts.get((test_file.name, number), crash)
    return None


def _on_derivation(
    question: str, verdict: Verdict | None, namespace: dict[str, Any]
) -> tuple[str, list[Line]]:
    """Typeset a derivation as far as its first false line, and list the forms that it reaches."""
    # Imported late, since SymPy is slow to load.
    from course_utils.algebra.typesetting import chain_latex

    review, forms = last_reviews[question]
    # SymPy may give a line with a `^` some value, but that would only mislead.
    caret = _caret_in_formula(question, namespace) if review.fault else []
    maths = ""
    if review.lines_that_hold:
        steps = written_lines(namespace[question])
        shows_fault = bool(review.false_values) and not caret
        maths = chain_latex(steps, review.lines_that_hold, shows_fault)
    lines = caret or (verdict.lines() if verdict else [])
    for form, number in zip(forms, review.lines_of_forms, strict=True):
        if number:
            lines.append(Line("prose", f"✓ line {number}: {form}"))
    cell = last_cell_setting(question)
    if verdict and cell and "sp.diff(" in cell.source:
        lines.insert(1, SYMPYS_DIFF.line())
    return maths, lines


def _error_in_answer(question: str, is_choice: bool, namespace: dict[str, Any]) -> list[Line]:
    """Describe the error that kept the latest answer, or a helper of it, from being set."""
    for name in [question, *names_used(namespace.get(question), namespace)]:
        cell = last_cell_setting(name)
        if cell and cell.error and cell.failed_to_set(name):
            which = "This cell" if name == question else f"The cell that sets `{name}`"
            headline = Line("warning", f"{which} does not run. Correct it, and check again.")
            return [headline, *_explain_error(cell.error, cell.source, question, is_choice)]
    return []


def _explain_error(error: Raised, source: str, question: str, is_choice: bool) -> list[Line]:
    lines = Verdict("error", f"{error.kind}: {error.message}", where=error.where).lines()
    slip = typing_slip(error, source) if question.endswith(DERIVATION_SUFFIX) else None
    slip = slip or slip_in_answer_cell(error, is_choice)
    return [*lines, slip.line()] if slip else lines


def _caret_in_formula(question: str, namespace: dict[str, Any]) -> list[Line]:
    """Point out a `^` in a formula, where it need not raise an error: `p - p^2` is 2."""
    cell = last_cell_setting(question)
    if not cell or inspect.isfunction(namespace.get(question)):
        return []
    nodes = (node for line in cell.statements_setting(question) for node in ast.walk(line))
    return [POWER.line()] if any(isinstance(node, ast.BitXor) for node in nodes) else []


def _differences_in_the_grader(question: str, namespace: dict[str, Any]) -> list[Line]:
    """Warn of each reason why an answer, or a helper of it, may work here and fail at grading."""
    answer = namespace.get(question)
    reasons = [lacking_message(package) for package in lacking_packages(answer, namespace)]
    for name in [question, *names_used(answer, namespace)]:
        reasons += deprecation_warnings(namespace.get(name))
    return [Line("warning", f"Warning: {reason}") for reason in dict.fromkeys(reasons)]


def _earlier_answers(test_file: Any, namespace: dict[str, Any]) -> list[Line]:
    """Point to each other question whose answer this one uses."""
    remedy = "Get that check to pass first."
    return [
        Line("prose", f"This uses your `{name}`, so the fault may lie there. {remedy}")
        for name in names_used(namespace.get(test_file.name), namespace)
        if name != test_file.name and Path(test_file.path).with_stem(name).is_file()
    ]
