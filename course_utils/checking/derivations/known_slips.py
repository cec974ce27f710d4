"""Name the slip in a false step, by trying the usual ones until the two lines agree."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from course_utils.checking.derivations.evaluating import NoValue, Point, TooMuchWork, are_equal
from course_utils.checking.derivations.trees import (
    Tree,
    operands_of,
    operation_of,
    replaced,
    subtrees,
    variants,
)
from course_utils.checking.verdict import Diagnosis

Change = Callable[[Tree], list[Tree]]
_MOST_TERMS = 12


def _scaled(*factors: float) -> Change:
    return lambda node: [("multiply", factor, node) for factor in factors]


def _spread(outer: str, inner: str, into: str) -> Change:
    """Apply a function to each operand of its argument, as if f(a + b) were f(a) + f(b)."""

    def change(node: Tree) -> list[Tree]:
        if operation_of(node) != outer or operation_of(node[1]) != inner:
            return []
        return [(into, *((outer, part, *node[2:]) for part in node[1][1:]))]

    return change


def _log_of_a_sum(node: Tree) -> list[Tree]:
    if operation_of(node) != "log":
        return []
    if operation_of(inner := node[1]) == "sum":
        return [("sum", ("log", inner[1]), *inner[2:])]
    if operation_of(inner) != "add":
        return []
    return [("add", *(_signed_log(term) for term in inner[1:]))]


def _signed_log(term: Tree) -> Tree:
    """Take log(1 - p) for log(1) - log(p)."""
    if operation_of(term) == "multiply" and type(term[1]) is float and term[1] < 0:
        return "multiply", -1.0, ("log", ("abs", term))
    return "log", term


def _log_of_a_quotient(node: Tree) -> list[Tree]:
    if operation_of(node) != "log" or operation_of(node[1]) != "multiply":
        return []
    factors = node[1][1:]
    below = [f for f in factors if operation_of(f) == "power" and f[2] == -1.0]
    above = ("multiply", 1.0, *(f for f in factors if f not in below))
    divisor = ("log", ("multiply", 1.0, *(f[1] for f in below)))
    return [("multiply", ("log", above), ("power", divisor, -1.0))] if below else []


def _reordered(node: Tree) -> list[Tree]:
    """Transpose one factor of a product of matrices, or let two neighbours change places."""
    if operation_of(node) == "transpose":
        return [node[1]]
    if operation_of(node) != "multiply":
        return []
    places = range(1, len(node))
    swapped = [(*node[:i], node[i + 1], node[i], *node[i + 2 :]) for i in places[:-1]]
    return swapped + [(*node[:i], ("transpose", node[i]), *node[i + 1 :]) for i in places]


def _inverted(node: Tree) -> list[Tree]:
    return [] if type(node) is float else [("power", node, -1.0)]


def _without_a_term(node: Tree) -> list[Tree]:
    is_sum = operation_of(node) == "add"
    return [(*node[:i], *node[i + 1 :]) for i in range(1, len(node))] if is_sum else []


def _two_signs(node: Tree) -> list[Tree]:
    terms = operands_of(node) if operation_of(node) == "add" else ()
    pairs = combinations(range(min(len(terms), _MOST_TERMS)), 2)
    negated = _scaled(-1.0)
    return [
        ("add", *(negated(t)[0] if i in pair else t for i, t in enumerate(terms))) for pair in pairs
    ]


class _Slip(NamedTuple):
    # Whether the change is what the student did to the line above, or else what mends their own.
    is_to_line_above: bool
    change: Change
    diagnosis: Diagnosis


SIGN = Diagnosis(
    "A sign is wrong",
    "Look at each minus and the bracket after it, and at any ratio inside a logarithm.",
)
HALF = Diagnosis("A factor of 2 or ½ is lost or extra", "Follow each one from the line above.")
LOG_OF_A_SUM = Diagnosis(
    "The logarithm of a sum was split", "log(a + b) is not log(a) + log(b). Only a product splits."
)
TRANSPOSED = Diagnosis(
    "A product of matrices is transposed, or in the wrong order",
    "In general AB is not BA, and the transpose of AB is B.T @ A.T.",
)
COMMA = Diagnosis(
    "This line is twice the one above", "Is a ½ lost, or a comma missing between two lines?"
)
EXCHANGED = Diagnosis("Two symbols are mixed up", "Check each subscript against the line above.")
_LOG_RULE = Diagnosis(
    "A rule of logarithms is misused", "log(a * b) is log(a) + log(b), and log(a / b) subtracts."
)
_POWER_OF_A_SUM = Diagnosis(
    "A power or an inverse was taken term by term", "(a + b)**2 has a cross term, for one."
)
_EXP_OF_A_SUM = Diagnosis("The exponential of a sum was split", "exp(a + b) is exp(a) * exp(b).")
_SUM_OF_A_PRODUCT = Diagnosis(
    "A sum of products was split", "Only a factor without the index can leave a sum."
)
_INVERSE = Diagnosis("An inverse is lost or extra", "Or a fraction is upside down.")
_LOST_TERM = Diagnosis("A term of the line above is missing", "Does it really cancel?")
_EXTRA_TERM = Diagnosis(
    "A term is extra, or lacks the one that cancels it",
    "Where in the line above does each term come from?",
)
# The more particular a slip, the earlier it is tried.
_SLIPS = (
    _Slip(True, _log_of_a_sum, LOG_OF_A_SUM),
    _Slip(True, _spread("log", "multiply", "multiply"), _LOG_RULE),
    _Slip(True, _log_of_a_quotient, _LOG_RULE),
    _Slip(True, _spread("power", "add", "add"), _POWER_OF_A_SUM),
    _Slip(True, _spread("exp", "add", "add"), _EXP_OF_A_SUM),
    _Slip(True, _spread("sum", "multiply", "multiply"), _SUM_OF_A_PRODUCT),
    _Slip(False, _scaled(-1.0), SIGN),
    _Slip(False, _scaled(0.5, 2.0), HALF),
    _Slip(False, _inverted, _INVERSE),
    _Slip(False, _reordered, TRANSPOSED),
    _Slip(False, _two_signs, SIGN),
    _Slip(True, _scaled(-1.0), SIGN),
    _Slip(True, _scaled(0.5, 2.0), HALF),
    _Slip(True, _without_a_term, _LOST_TERM),
    _Slip(False, _without_a_term, _EXTRA_TERM),
)


def likely_slip(above: Tree, line: Tree, points: Sequence[Point]) -> Diagnosis | None:
    """Find one change that explains a false line at every point, while the budget lasts."""
    try:
        values = [[point.value(tree) for point in points] for tree in (above, line)]
        # A line that collapses to 0 does so by many slips, so none can be named.
        if all(are_equal(value, 0.0) for value in values[1]):
            return None
        for is_to_line_above, tree, diagnosis in _candidates(above, line):
            targets = values[is_to_line_above]
            if all(_gives(tree, *pair) for pair in zip(points, targets, strict=True)):
                return diagnosis
    except (TooMuchWork, NoValue):
        pass
    return None


def _candidates(above: Tree, line: Tree) -> Iterator[tuple[bool, Tree, Diagnosis]]:
    yield True, ("multiply", 2.0, above), COMMA
    for is_to_line_above, change, diagnosis in _SLIPS:
        for tree in variants(above if is_to_line_above else line, change):
            yield is_to_line_above, tree, diagnosis
    names = sorted({node for tree in (above, line) for node in subtrees(tree) if type(node) is str})
    # Symbols such as mu0 and mu1 are alike but for their last character.
    for one, other in (
        pair for pair in combinations(names, 2) if pair[0][:-1] == pair[1][:-1] != ""
    ):
        exchange = {one: other, other: one}
        yield False, replaced(line, exchange), EXCHANGED
        for tree in variants(line, lambda node: [exchange[node]] if node in exchange else []):  # noqa: B023
            yield False, tree, EXCHANGED


def _gives(tree: Tree, point: Point, target: object) -> bool:
    try:
        return are_equal(point.value(tree), target)
    except NoValue:
        return False
