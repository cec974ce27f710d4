"""Recognise the forms that a derivation must pass through, by what a line is made of.

Every line that holds equals the first. So "it has no logarithm" is enough to pick out a form, and
no test need hold the form's expression. docs/authoring.md lists the features.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from course_utils.checking.derivations.evaluating import NoValue, Point, are_equal
from course_utils.checking.derivations.trees import (
    Tree,
    operands_of,
    operation_of,
    replaced,
    subtrees,
)

_ODD_FACTOR = 1.37


def _brackets(tree: Tree) -> Iterator[Tree]:
    """Yield each sum of terms that is still to be multiplied out. A mere number does not count."""
    for node in subtrees(tree):
        factors = [operand for operand in operands_of(node) if type(operand) is not float]
        if operation_of(node) == "power" or (operation_of(node) == "multiply" and factors[1:]):
            yield from (inner for inner in map(_bare, factors) if operation_of(inner) == "add")


def _bare(tree: Tree) -> Tree:
    return _bare(tree[1]) if operation_of(tree) == "transpose" else tree


def _is_square(node: Tree) -> bool:
    return operation_of(node) == "power" and node[2] == 2.0 and operation_of(node[1]) == "add"


def _is_second_derivative(node: Tree) -> bool:
    return operation_of(node) == "derivative" and bool(_places(node[1], "derivative"))


def _is_quadratic(node: Tree, name: str) -> bool:
    """Tell whether a product has the symbol in two of its factors, or squares it."""
    if operation_of(node) == "power":
        return node[2] == 2.0 and name in subtrees(node[1])
    holders = [factor for factor in operands_of(node) if name in subtrees(factor)]
    return operation_of(node) == "multiply" and len(holders) > 1


_OPERATIONS = ("sum", "product", "log", "exp", "sigma", "det", "derivative", "indicator")
_PATTERNS: dict[str, Callable[[Tree], bool]] = {
    "squared bracket": _is_square,
    "second derivative": _is_second_derivative,
}
WORDS = (*_OPERATIONS, *_PATTERNS, "bracket")


def symbols_in(feature: str) -> list[str]:
    """List the symbols that a feature names, so that an author's typo can be refused."""
    words = (word for one in feature.split(" or ") for word in one.split(" in a "))
    return [word.removesuffix(" squared") for word in words if word not in WORDS]


def _places(tree: Tree, feature: str) -> list[Tree]:
    """List each subtree that is an instance of the feature."""
    if " or " in feature:
        return [place for one in feature.split(" or ") for place in _places(tree, one)]
    if feature == "bracket":
        return list(_brackets(tree))
    if " in a " in feature:
        inner, outer = feature.split(" in a ", 1)
        return [place for place in _places(tree, outer) if _places(place, inner)]
    if feature.endswith(" squared"):
        name = feature.removesuffix(" squared")
        return [node for node in subtrees(tree) if _is_quadratic(node, name)]
    if feature in _OPERATIONS:
        return [node for node in subtrees(tree) if operation_of(node) == feature]
    return list(filter(_PATTERNS.get(feature, lambda node: node == feature), subtrees(tree)))


def _matters(line: Tree, part: Tree, point: Point) -> bool:
    """Tell a real part of a line from padding, such as a term that is added and taken away."""
    try:
        changed = point.value(replaced(line, {part: ("multiply", _ODD_FACTOR, part)}))
    except NoValue:
        return True
    return not are_equal(changed, point.value(line))


def has_form(line: Tree, form: dict[str, Any], points: Sequence[Point]) -> bool:
    """Judge a line by the fields of an author's `Form`."""
    if form["outermost"] and not any(place is line for place in _places(line, form["outermost"])):
        return False
    limits = dict.fromkeys(form["lacks"], 0) | form["at_most"]
    if any(len(_places(line, feature)) > most for feature, most in limits.items()):
        return False
    return all(
        any(
            _matters(line, part, point)
            for point in points
            for part in dict.fromkeys(_places(line, feature))
        )
        for feature in form["has"]
    )
