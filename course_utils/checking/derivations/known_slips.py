"""Name the slip in a false step, by trying the usual ones until the two lines agree."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations
from typing import Literal, NamedTuple

from course_utils.checking.expressions.evaluating import Evaluator, NoValue, TooMuchWork, are_equal
from course_utils.checking.expressions.trees import (
    Tree,
    operands_of,
    operation_of,
    replaced,
    subtrees,
    variants,
)
from course_utils.checking.verdict import Diagnosis

# Lists what one slip could turn a subtree into. The list is empty where the slip does not apply.
Change = Callable[[Tree], list[Tree]]
_MOST_TERMS = 12


def _scaled(*factors: float) -> Change:
    return lambda node: [("multiply", factor, node) for factor in factors]


def _spread(outer: str, inner: str, into: str) -> Change:
    """Spread a function over its argument, as if f(a + b) were f(a) + f(b).

    In that example `outer` is f, and `inner` and `into` are both "add".
    """

    def change(node: Tree) -> list[Tree]:
        if operation_of(node) != outer or operation_of(node[1]) != inner:
            return []
        return [(into, *((outer, part, *node[2:]) for part in node[1][1:]))]

    return change


def _log_of_a_sum(node: Tree) -> list[Tree]:
    if operation_of(node) != "log":
        return []
    inner = node[1]
    if operation_of(inner) == "sum":
        return [("sum", ("log", inner[1]), *inner[2:])]
    if operation_of(inner) != "add":
        return []
    return [("add", *(_signed_log(term) for term in inner[1:]))]


def _signed_log(term: Tree) -> Tree:
    """Keep a minus outside the logarithm, as in taking log(1 - p) to be log(1) - log(p)."""
    if operation_of(term) == "multiply" and type(term[1]) is float and term[1] < 0:
        return "multiply", -1.0, ("log", ("abs", term))
    return "log", term


def _log_of_a_quotient(node: Tree) -> list[Tree]:
    if operation_of(node) != "log" or operation_of(node[1]) != "multiply":
        return []
    factors = node[1][1:]
    reciprocals = [part for part in factors if operation_of(part) == "power" and part[2] == -1.0]
    if not reciprocals:
        return []
    numerator = ("multiply", 1.0, *(part for part in factors if part not in reciprocals))
    denominator = ("multiply", 1.0, *(part[1] for part in reciprocals))
    return [("multiply", ("log", numerator), ("power", ("log", denominator), -1.0))]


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
    changed = []
    for pair in combinations(range(min(len(terms), _MOST_TERMS)), 2):
        signed = [("multiply", -1.0, term) if i in pair else term for i, term in enumerate(terms)]
        changed.append(("add", *signed))
    return changed


class _Slip(NamedTuple):
    # "above": the change is what the student did to the line above. "false": it mends their line.
    line: Literal["above", "false"]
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
    _Slip("above", _log_of_a_sum, LOG_OF_A_SUM),
    _Slip("above", _spread("log", "multiply", "multiply"), _LOG_RULE),
    _Slip("above", _log_of_a_quotient, _LOG_RULE),
    _Slip("above", _spread("power", "add", "add"), _POWER_OF_A_SUM),
    _Slip("above", _spread("exp", "add", "add"), _EXP_OF_A_SUM),
    _Slip("above", _spread("sum", "multiply", "multiply"), _SUM_OF_A_PRODUCT),
    _Slip("false", _scaled(-1.0), SIGN),
    _Slip("false", _scaled(0.5, 2.0), HALF),
    _Slip("false", _inverted, _INVERSE),
    _Slip("false", _reordered, TRANSPOSED),
    _Slip("false", _two_signs, SIGN),
    _Slip("above", _scaled(-1.0), SIGN),
    _Slip("above", _scaled(0.5, 2.0), HALF),
    _Slip("above", _without_a_term, _LOST_TERM),
    _Slip("false", _without_a_term, _EXTRA_TERM),
)


def likely_slip(above: Tree, false: Tree, evaluators: Sequence[Evaluator]) -> Diagnosis | None:
    """Find one change that explains a false line at every sample, while the allowance lasts."""
    with suppress(TooMuchWork, NoValue):
        above_values = [evaluator.value(above) for evaluator in evaluators]
        false_values = [evaluator.value(false) for evaluator in evaluators]
        # A line that collapses to 0 does so by many slips, so none can be named.
        if all(are_equal(value, 0.0) for value in false_values):
            return None
        for changed_line, tree, diagnosis in _changed_lines(above, false):
            targets = false_values if changed_line == "above" else above_values
            if all(map(partial(_has_value, tree), evaluators, targets)):
                return diagnosis
    return None


def _changed_lines(above: Tree, false: Tree) -> Iterator[tuple[str, Tree, Diagnosis]]:
    """Yield each change to try: which line it is to, the changed tree, and the slip's name."""
    yield "above", ("multiply", 2.0, above), COMMA
    for slip in _SLIPS:
        for tree in variants(above if slip.line == "above" else false, slip.change):
            yield slip.line, tree, slip.diagnosis
    names = sorted({node for node in subtrees(above) + subtrees(false) if type(node) is str})
    for first, second in combinations(names, 2):
        # Symbols such as mu0 and mu1 are alike but for their last character.
        if len(first) > 1 and first[:-1] == second[:-1]:
            exchange = {first: second, second: first}
            yield "false", replaced(false, exchange), EXCHANGED
            for tree in variants(false, partial(_exchanged, exchange)):
                yield "false", tree, EXCHANGED


def _exchanged(exchange: dict[str, str], node: Tree) -> list[Tree]:
    return [exchange[node]] if node in exchange else []


def _has_value(tree: Tree, evaluator: Evaluator, target: object) -> bool:
    try:
        return are_equal(evaluator.value(tree), target)
    except NoValue:
        return False
