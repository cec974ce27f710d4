"""Recognise a derivation's goal, and the forms on the way to it, by what a line is made of.

Every line that holds equals the first. So a feature such as "it has no logarithm" is enough to pick
out a form, and no test has to store the form's expression. docs/authoring.md lists the features.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from course_utils.checking.expressions.evaluating import Evaluator, NoValue, Value, are_equal
from course_utils.checking.expressions.trees import (
    Tree,
    operands_of,
    operation_of,
    replaced,
    subtrees,
)

# Scaling any part of a line by this changes the line's value, unless the part is padding.
_ODD_FACTOR = 1.37


def _brackets(tree: Tree) -> Iterator[Tree]:
    """Yield each sum of terms that is still to be multiplied out. A mere number does not count."""
    for node in subtrees(tree):
        factors = [operand for operand in operands_of(node) if type(operand) is not float]
        is_product = operation_of(node) == "multiply" and len(factors) > 1
        if is_product or operation_of(node) == "power":
            untransposed = map(_untransposed, factors)
            yield from (factor for factor in untransposed if operation_of(factor) == "add")


def _untransposed(tree: Tree) -> Tree:
    return _untransposed(tree[1]) if operation_of(tree) == "transpose" else tree


def is_exponential(node: Tree) -> bool:
    """Recognise `exp(z)`, and also `np.e ** z`, which arrives as a power of a number."""
    is_power_of_a_number = operation_of(node) == "power" and type(node[1]) is float
    return is_power_of_a_number or operation_of(node) == "exp"


def _is_sigmoid(node: Tree) -> bool:
    """Recognise `sigma(z)`, and also `1 / (1 + exp(-z))` and `exp(z) / (1 + exp(z))`.

    SymPy turns `exp(z + log(a))` into `a * exp(z)` as it is typed, so `exp` may have a factor.
    """
    factors = operands_of(node) if operation_of(node) == "multiply" else [node]
    for factor in factors:
        match factor:
            case ("power", ("add", 1.0, term) | ("add", term, 1.0), -1.0) if _instances(
                term, "exp"
            ):
                return True
    return operation_of(node) == "sigma"


def _is_square(node: Tree) -> bool:
    return operation_of(node) == "power" and node[2] == 2.0 and operation_of(node[1]) == "add"


def _is_second_derivative(node: Tree) -> bool:
    return operation_of(node) == "derivative" and bool(_instances(node[1], "derivative"))


def _is_quadratic(node: Tree, name: str) -> bool:
    """Tell whether a product has the symbol in two of its factors, or squares it."""
    if operation_of(node) == "power":
        return node[2] == 2.0 and name in subtrees(node[1])
    holders = [factor for factor in operands_of(node) if name in subtrees(factor)]
    return operation_of(node) == "multiply" and len(holders) > 1


_OPERATIONS = ("sum", "product", "log", "sigma", "det", "derivative", "indicator")
_PATTERNS: dict[str, Callable[[Tree], bool]] = {
    "exp": is_exponential,
    "sigmoid": _is_sigmoid,
    "squared bracket": _is_square,
    "second derivative": _is_second_derivative,
}
WORDS = (*_OPERATIONS, *_PATTERNS, "bracket")


def symbols_in(feature: str) -> list[str]:
    """List the symbols that a feature names, so that an author's typo can be refused."""
    words = (word for option in feature.split(" or ") for word in option.split(" in a "))
    return [word.removesuffix(" squared") for word in words if word not in WORDS]


def _instances(tree: Tree, feature: str) -> list[Tree]:
    """List each subtree that is an instance of the feature."""
    if " or " in feature:
        return [node for option in feature.split(" or ") for node in _instances(tree, option)]
    if feature == "bracket":
        return list(_brackets(tree))
    if " in a " in feature:
        inner, outer = feature.split(" in a ", 1)
        return [node for node in _instances(tree, outer) if _instances(node, inner)]
    if feature.endswith(" squared"):
        name = feature.removesuffix(" squared")
        return [node for node in subtrees(tree) if _is_quadratic(node, name)]
    if feature in _OPERATIONS:
        return [node for node in subtrees(tree) if operation_of(node) == feature]
    if feature in _PATTERNS:
        return list(filter(_PATTERNS[feature], subtrees(tree)))
    return [node for node in subtrees(tree) if node == feature]


def _matters(part: Tree, line: Tree, evaluator: Evaluator, line_value: Value) -> bool:
    """Tell a real part of a line from padding, such as a term that is added and taken away."""
    changed_line = replaced(line, {part: ("multiply", _ODD_FACTOR, part)})
    try:
        return not are_equal(evaluator.value(changed_line), line_value)
    except NoValue:
        return True


def has_form(
    line: Tree, form: dict[str, Any], evaluators: Sequence[Evaluator], values: Sequence[Value]
) -> bool:
    """Judge a line by the fields of an author's `Form`. `values` are the line's, at each sample."""

    def really_has(feature: str) -> bool:
        parts = dict.fromkeys(_instances(line, feature))
        samples = zip(evaluators, values, strict=True)
        return any(_matters(part, line, *sample) for sample in samples for part in parts)

    if form["outermost"] and line not in _instances(line, form["outermost"]):
        return False
    limits = dict.fromkeys(form["lacks"], 0) | form["at_most"]
    if any(len(_instances(line, feature)) > most for feature, most in limits.items()):
        return False
    return all(map(really_has, form["has"]))
