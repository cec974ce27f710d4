"""Tell a real step from a padded copy of another line. Both lines are known to be equal."""

from collections import Counter

from course_utils.checking.derivations.forms import is_exponential
from course_utils.checking.expressions.trees import Tree, operands_of, operation_of, subtrees

_ARITHMETIC = ("add", "multiply")


def is_rearranged(line: Tree, other: Tree) -> bool:
    """Tell whether two lines differ only in order, numbers, transposes, inverses and indices."""
    return bool(_outline(line) == _outline(other))


def contains(line: Tree, other: Tree) -> bool:
    """Tell whether a line holds the whole of another. Then the rest of it adds up to nothing."""
    operation = operation_of(other)
    if operation not in _ARITHMETIC:
        return other in subtrees(line)
    parts = Counter(operands_of(other))
    alike = [node for node in subtrees(line) if operation_of(node) == operation]
    return any(parts <= Counter(operands_of(node)) for node in alike)


def _outline(tree: Tree) -> Tree:
    """Keep a line's symbols, and the operations that join them."""
    operation = "exp" if is_exponential(tree) else operation_of(tree)
    if not operation:
        return tree
    is_inverse = operation == "power" and tree[2] == -1.0
    if is_inverse or operation in ("transpose", "trace", "entry"):
        return _outline(tree[1])
    if operation == "indicator":
        return (operation,)
    operands = [tree[1]] if operation in ("sum", "product") else operands_of(tree)
    parts: list[Tree] = []
    for part in (_outline(operand) for operand in operands if type(operand) is not float):
        is_nested = operation in _ARITHMETIC and operation_of(part) == operation
        parts += operands_of(part) if is_nested else [part]
    if operation == "multiply" and len(parts) == 1:
        return parts[0]
    return (operation, *sorted(parts, key=repr))
