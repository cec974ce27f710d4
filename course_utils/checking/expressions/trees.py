"""Turn SymPy expressions into plain trees, which are all that the judging code sees.

A tree is a number, a symbol's name, or a tuple of an operation and its operands: `2 * x` is
`("multiply", 2.0, "x")`. Between processes and in stored tests it travels as a flat list of tokens,
with each operation and its number of operands first: `[["multiply", 2], 2.0, "x"]`.
"""

from collections.abc import Callable, Iterator
from typing import Any

from course_utils.checking.plain import Opaque

Tree = Any
Tokens = list[Any]
_MOST_LINES = 40
_MOST_TOKENS = 1_500
_MOST_DEPTH = 40
_LONGEST_NAME = 100

# By the name of SymPy's class. Each of these takes its operands in SymPy's order.
_OPERATIONS = {
    "Add": "add",
    "MatAdd": "add",
    "Mul": "multiply",
    "MatMul": "multiply",
    "Pow": "power",
    "MatPow": "power",
    "Indexed": "entry",
    "MatrixElement": "entry",
    "Transpose": "transpose",
    "Adjoint": "transpose",
    "Scalar": "trace",
    "Trace": "trace",
    "Determinant": "det",
    "KroneckerDelta": "indicator",
    "Abs": "abs",
    "Identity": "identity",
    "ZeroMatrix": "zeros",
}
# SymPy's classes whose names are also those of their operations.
_FUNCTIONS = ("log", "exp", "sigma", "factorial", "gamma", "sinh", "cosh", "tanh")
_SYMBOL_CLASSES = ("Symbol", "Dummy", "MatrixSymbol", "IndexedBase", "Idx")
_NOT_EXPRESSIONS = {
    "bool": "a comparison. Leave out `==`: the comma between two lines says that they are equal",
    "Equality": "an equation. Give only its right-hand side",
    "str": "text. Leave out the quotes",
    "tuple": "a tuple. Look for a comma that is inside a bracket",
    "list": "a list. Use round brackets in an expression",
}


class _NotALine(Exception):
    """A line has no tree. The text completes "the line is ..."."""


def plain_lines(answer: object) -> list[Tokens | Opaque] | Opaque:
    """Give the tokens of each line of a derivation. This runs beside the student's code."""
    if not isinstance(answer, list | tuple):
        return Opaque("not a list. Put its lines between square brackets, with commas between them")
    lines = written_lines(answer)
    if len(lines) > _MOST_LINES:
        return Opaque(f"more than {_MOST_LINES} lines long. Take larger steps")
    return [tokens_of(line) for line in lines]


def written_lines(answer: Any) -> list[Any]:
    """List a derivation's lines, without any `...` that is left among them."""
    return [line for line in answer if line is not ...]


def tokens_of(line: Any) -> Tokens | Opaque:
    """Give an expression's tokens, or an Opaque that says why it has none."""
    if type(line).__name__ in _NOT_EXPRESSIONS:
        return Opaque(_NOT_EXPRESSIONS[type(line).__name__])
    tokens: Tokens = []
    try:
        # Our own Matrix wraps SymPy's expression.
        _add_tokens(getattr(line, "expression", line), tokens, _MOST_DEPTH)
    except _NotALine as reason:
        return Opaque(str(reason))
    return tokens


def _add_tokens(node: Any, tokens: Tokens, depth_left: int) -> None:
    if len(tokens) > _MOST_TOKENS or not depth_left:
        raise _NotALine("too long to check. Write it more briefly")
    class_name = type(node).__name__
    is_indexed = bool(tokens) and isinstance(tokens[-1], list) and tokens[-1][0] == "entry"
    if class_name == "IndexedBase" and not is_indexed:
        raise _NotALine(
            f"using the whole array `{node}`. Write an entry, with an index in square brackets"
        )
    if class_name in _SYMBOL_CLASSES:
        tokens.append(str(node.name))
    elif isinstance(node, int | float) or (getattr(node, "is_Atom", False) and not node.args):
        tokens.append(_number(node))
    elif class_name == "UnevaluatedExpr":
        _add_tokens(node.args[0], tokens, depth_left - 1)
    else:
        operation, *operands = node if isinstance(node, tuple) else _operation_and_operands(node)
        tokens.append([operation, len(operands)])
        for operand in operands:
            _add_tokens(operand, tokens, depth_left - 1)


def _number(node: Any) -> float:
    try:
        return float(node)
    except (TypeError, OverflowError):
        raise _NotALine("not a real number of ordinary size") from None


def _operation_and_operands(node: Any) -> tuple[Any, ...]:
    """Take a SymPy object apart. A sum or derivative over several variables becomes nested ones."""
    name = type(node).__name__
    if name == "Inverse":
        return "power", node.args[0], -1
    if name in _OPERATIONS or name in _FUNCTIONS:
        return _OPERATIONS.get(name, name), *node.args
    if name in ("Sum", "Product"):
        nested = node.args[0]
        for index, low, high in node.limits:
            nested = name.lower(), nested, index, low, high
        return nested
    if name in ("Derivative", "ArrayDerivative"):
        nested = node.args[0]
        for variable, order in node.variable_count:
            for _ in range(min(int(_number(order)), _MOST_DEPTH)):
                nested = "derivative", nested, variable
        return nested
    raise _NotALine(f"made with `{name}`, which this check cannot work out. Write it another way")


def tree_of(tokens: Tokens) -> Tree:
    """Build a tree from its tokens. Student code can forge those, so this may raise ValueError."""
    remaining = iter(tokens[: 2 * _MOST_TOKENS])

    def next_tree(depth_left: int) -> Tree:
        match next(remaining, None):
            case float(number):
                return number
            case str(name) if len(name) <= _LONGEST_NAME:
                return name
            case [str(operation), int(count)] if depth_left and len(operation) <= _LONGEST_NAME:
                operands = [next_tree(depth_left - 1) for _ in range(count)]
                return _without_padding(operation, operands)
        raise ValueError("not an expression")

    return next_tree(_MOST_DEPTH)


def _without_padding(operation: str, operands: list[Tree]) -> Tree:
    """Drop each `* 1`, `+ 0` and `+ t - t`, as SymPy does unless it is told not to."""
    if operation not in ("add", "multiply"):
        return (operation, *operands)
    neutral = 1.0 if operation == "multiply" else 0.0
    kept: list[Tree] = []
    for operand in operands:
        for part in _parts(operand, operation):
            if operation == "add" and _negated(part) in kept:
                kept.remove(_negated(part))
            elif part != neutral:
                kept.append(part)
    if len(kept) > 1:
        return (operation, *kept)
    return kept[0] if kept else neutral


def _parts(tree: Tree, operation: str) -> tuple[Tree, ...]:
    """List the terms of an "add" or the factors of a "multiply". Any other tree is one part."""
    return tree[1:] if operation_of(tree) == operation else (tree,)


def _negated(term: Tree) -> Tree:
    first, *rest = _parts(term, "multiply")
    factors = [-first, *rest] if type(first) is float else [-1.0, term]
    return _without_padding("multiply", factors)


def operation_of(tree: Tree) -> str:
    """Name a tree's outermost operation. A number or a symbol has the operation ""."""
    return tree[0] if isinstance(tree, tuple) else ""


def operands_of(tree: Tree) -> tuple[Tree, ...]:
    return tree[1:] if isinstance(tree, tuple) else ()


def subtrees(tree: Tree) -> list[Tree]:
    """List the tree and every tree inside it, outermost first."""
    trees = [tree]
    for operand in operands_of(tree):
        trees += subtrees(operand)
    return trees


def replaced(tree: Tree, replacements: dict[Tree, Tree]) -> Tree:
    """Replace every copy of some subtrees."""
    if tree in replacements or not isinstance(tree, tuple):
        return replacements.get(tree, tree)
    return (tree[0], *(replaced(operand, replacements) for operand in tree[1:]))


def variants(tree: Tree, change: Callable[[Tree], list[Tree]]) -> Iterator[Tree]:
    """Yield each tree that differs from this one by one change in one place."""
    yield from change(tree)
    # An entry's indices, and a sum's limits, are not quantities, so they are left alone.
    changeable = {"entry": 0, "sum": 1, "product": 1, "derivative": 1}.get(operation_of(tree))
    for place, operand in enumerate(operands_of(tree)[:changeable], start=1):
        for changed in variants(operand, change):
            yield (*tree[:place], changed, *tree[place + 1 :])
