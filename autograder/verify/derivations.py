"""Say whether a derivation is fit to be graded, and find facts that are copies of an answer."""

import ast
import re
from collections import Counter
from collections.abc import Iterator

from autograder.authoring import Derivation, Formula
from autograder.course.problem.answer_cells import lines_in, with_lines
from autograder.course.problem.model import AuthoredQuestion, Problem
from autograder.release.assigning import BuiltProblem
from autograder.release.stored_tests import answers_from
from course_utils.algebra.typesetting import line_latex
from course_utils.notebook_file.manifest import DERIVATION_SUFFIX

_MATHS = re.compile(r"\$+([^$]+)\$+")
# An `=` that is not inside brackets, as that of `[y = c]` is.
_EQUALS = re.compile(r"=(?![^\[{(]*[\]})])")
# What two ways to typeset one formula may differ in: layout, transposes and the limits of a sum.
_LAYOUT = re.compile(
    r"\\(left|right|[bB]igg?[lr]?|[dt]?frac|math\w+|operatorname|text|top|q?quad|cdot)\b"
    r"|\^\{?T\}?|= *[01]\}\^(\w|\{[^}]*\})"
)


def prints_graded_goal(question: AuthoredQuestion) -> bool:
    return question.use != "practice" and "goal" in (_check_of(question).printed or ())


def whether_to_grade(question: AuthoredQuestion, built: BuiltProblem) -> str:
    """Go by what the author declares to be printed, and by a search of the students' notebook."""
    printed = _check_of(question).printed
    if prints_graded_goal(question):
        return "the notebook prints its goal, so a copy would earn marks. Make it practice."
    if "goal" in (printed or ()):
        return "the notebook prints its goal, so it is rightly practice."
    found = _goal_as_printed(question, built)
    if found:
        return (
            f"the notebook seems to print its goal, as ${found}$. "
            'If so, make it practice, and add "goal" to its `printed`.'
        )
    if printed is None:
        return (
            "it can be graded unless the notebook gives its goal away. "
            "Declare what the notebook prints with `printed=[...]`."
        )
    return "students must find its goal, so it can be graded."


def _goal_as_printed(question: AuthoredQuestion, built: BuiltProblem) -> str:
    """Find a side of an equation that has the same symbols and digits as the last line."""
    goal = answers_from(question.reference).namespace[question.id][-1]
    wanted = _signs_in(line_latex(goal))
    for cell in built.student_notebook.cells:
        for maths in _MATHS.findall(cell.source):
            for side in _EQUALS.split(maths):
                if _signs_in(side) == wanted:
                    return " ".join(side.split())
    return ""


def _signs_in(latex: str) -> Counter[str]:
    return Counter(re.findall(r"\\[a-zA-Z]+|[a-zA-Z\d]", _LAYOUT.sub(" ", latex)))


def ending_in_its_formula(
    question: AuthoredQuestion, problem: Problem
) -> Iterator[tuple[str, str]]:
    """Yield the chain `name_steps` with the formula `name` as a last line, if there is one.

    Facts in text do not follow the reference, so the two may have come apart.
    """
    check, name = _check_of(question), question.id.removesuffix(DERIVATION_SUFFIX)
    formula = _formulas_in_its_symbols(check, problem).get(name)
    if formula and _facts_in_text(check):
        lines = [*lines_in(question.reference), formula]
        yield f"a chain that ends in the reference's {name}", with_lines(question.reference, lines)


def copied_facts(question: AuthoredQuestion, problem: Problem) -> Iterator[str]:
    """Yield advice on each fact that is another question's answer, typed a second time."""
    check = _check_of(question)
    for name, formula in _formulas_in_its_symbols(check, problem).items():
        for head, fact in _facts_in_text(check).items():
            if ast.unparse(ast.parse(fact)) == formula:
                yield f"the fact `{head}` is a copy, and may go stale. Write `reference.{name}`."


def _facts_in_text(check: Derivation) -> dict[str, str]:
    return {head: fact for head, fact in check.facts.items() if isinstance(fact, str)}


def _formulas_in_its_symbols(check: Derivation, problem: Problem) -> dict[str, str]:
    """Give the text of each formula that could be a line, even if its question is off."""
    formulas = {}
    for item in problem.whole_body:
        if not isinstance(item, AuthoredQuestion) or not isinstance(item.check, Formula):
            continue
        if set(item.check.domain) <= set(check.domain):
            name, _, formula = item.reference.splitlines()[-1].partition(" = ")
            formulas[name] = formula
    return formulas


def _check_of(question: AuthoredQuestion) -> Derivation:
    assert isinstance(question.check, Derivation)
    return question.check
