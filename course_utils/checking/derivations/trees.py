"""The plain form of a derivation's lines, which is all that the judging code sees.

A tree is a number, a symbol's name, or a tuple of an operation and its operands. Between processes
and in stored tests it travels as a flat list, with each operation before its operands.
"""

from collections.abc import Callable, Iterator
from typing import Any

from course_utils.checking.plain import Opaque

Tree = Any
Tokens = list[Any]
MOST_LINES, MOST_TOKENS, MOST_DEPTH = 40, 1_500, 40

# By the name of SymPy's class. Each of these takes its operands in SymPy's order.
_OPERATIONS = {
    **dict.fromkeys(("Add", "MatAdd"), "add"),
    **dict.fromkeys(("Mul", "MatMul"), "multiply"),
    **dict.fromkeys(("Pow", "MatPow", "Inverse"), "power"),
    **dict.fromkeys(("Indexed", "MatrixElement"), "entry"),
    **dict.fromkeys(("Transpose", "Adjoint"), "transpose"),
    **dict.fromkeys(("Scalar", "Trace"), "trace"),
    **{"Determinant": "det", "KroneckerDelta": "indicator", "Abs": "abs"},
    **{"Identity": "identity", "ZeroMatrix": "zeros"},
    **{
        name: name for name in ("log", "exp", "sigma", "factorial", "gamma", "sinh", "cosh", "tanh")
    },
}
_NAMED = ("Symbol", "Dummy", "MatrixSymbol", "IndexedBase", "Idx")
_NOT_EXPRESSIONS = {
    "bool": "a comparison. Leave out `==`: the comma between two lines says that they are equal",
    "Equality": "an equation. Give only its right-hand side",
    "str": "text. Leave out the quotes",
    "tuple": "a tuple. Look for a comma that is inside a bracket",
    "list": "a list. Use round brackets in an expression",
}


class _NotALine(Exception):
    """The text completes "the line is ..."."""


def plain_lines(answer: object) -> list[Tokens | Opaque] | Opaque:
    """Convert a student's list. This runs beside their code, and works nothing out."""
    if not isinstance(answer, list | tuple):
        return Opaque("not a list. Put its lines between square brackets, with commas between them")
    if len(lines := written_lines(answer)) > MOST_LINES:
        return Opaque(f"more than {MOST_LINES} lines long. Take larger steps")
    return list(map(tokens_of, lines))


def written_lines(answer: Any) -> list[Any]:
    return [line for line in answer if line is not ...]


def tokens_of(line: Any) -> Tokens | Opaque:
    tokens: Tokens = []
    try:
        if described := _NOT_EXPRESSIONS.get(type(line).__name__):
            raise _NotALine(described)
        _add_tokens(getattr(line, "expression", line), tokens, MOST_DEPTH)
    except _NotALine as reason:
        return Opaque(str(reason))
    return tokens


def _add_tokens(node: Any, tokens: Tokens, depth: int) -> None:
    if len(tokens) > MOST_TOKENS or not depth:
        raise _NotALine("too long to check. Write it more briefly")
    kind = type(node).__name__
    is_indexed = bool(tokens) and isinstance(tokens[-1], list) and tokens[-1][0] == "entry"
    if isinstance(node, tuple):
        operation, *operands = node
    elif kind == "IndexedBase" and not is_indexed:
        raise _NotALine(
            f"using the whole array `{node}`. Write an entry, with an index in square brackets"
        )
    elif kind in _NAMED:
        return tokens.append(str(node.name))
    elif isinstance(node, int | float) or (getattr(node, "is_Atom", False) and not node.args):
        return tokens.append(_number(node))
    elif kind == "UnevaluatedExpr":
        return _add_tokens(node.args[0], tokens, depth - 1)
    else:
        operation, *operands = _parts(node)
    tokens.append([operation, len(operands)])
    for operand in operands:
        _add_tokens(operand, tokens, depth - 1)


def _number(node: Any) -> float:
    try:
        return float(node)
    except (TypeError, OverflowError):
        raise _NotALine("not a real number of ordinary size") from None


def _parts(node: Any) -> tuple[Any, ...]:
    """Return a SymPy object's operation and operands. One sum or derivative has one variable."""
    kind, inner = type(node).__name__, getattr(node, "args", [None])[:1]
    if kind == "Inverse":
        return "power", *inner, -1
    if kind in _OPERATIONS:
        return _OPERATIONS[kind], *node.args
    if kind in ("Sum", "Product"):
        (tree,) = inner
        for index, low, high in node.limits:
            tree = kind.lower(), tree, index, low, high
        return tree
    if kind in ("Derivative", "ArrayDerivative"):
        (tree,) = inner
        for variable, count in node.variable_count:
            for _ in range(min(int(_number(count)), MOST_DEPTH)):
                tree = "derivative", tree, variable
        return tree
    raise _NotALine(f"made with `{kind}`, which this check cannot work out. Write it another way")


def tree_of(tokens: Tokens) -> Tree:
    """Rebuild a tree. Student code can forge its tokens, so this may raise ValueError."""
    remaining = iter(tokens[: 2 * MOST_TOKENS])

    def take(depth: int) -> Tree:
        match next(remaining, None):
            case str() | float() as leaf:
                return leaf
            case [str(operation), int(count)] if depth:
                return _without_padding(operation, [take(depth - 1) for _ in range(count)])
        raise ValueError("not an expression")

    return take(MOST_DEPTH)


def _without_padding(operation: str, operands: list[Tree]) -> Tree:
    """Drop each `* 1`, `+ 0` and `+ t - t`, as SymPy does unless it is told not to."""
    if operation not in ("add", "multiply"):
        return (operation, *operands)
    nothing = float(operation == "multiply")
    kept: list[Tree] = []
    for operand in operands:
        for part in operands_of(operand) if operation_of(operand) == operation else [operand]:
            if operation == "add" and _negated(part) in kept:
                kept.remove(_negated(part))
            elif part != nothing:
                kept.append(part)
    return (operation, *kept) if len(kept) > 1 else next(iter(kept), nothing)


def _negated(term: Tree) -> Tree:
    first, *rest = operands_of(term) if operation_of(term) == "multiply" else [term]
    return _without_padding("multiply", [-first, *rest] if type(first) is float else [-1.0, term])


def operation_of(tree: Tree) -> str:
    return tree[0] if isinstance(tree, tuple) else ""


def operands_of(tree: Tree) -> tuple[Tree, ...]:
    return tree[1:] if isinstance(tree, tuple) else ()


def subtrees(tree: Tree) -> Iterator[Tree]:
    yield tree
    for operand in operands_of(tree):
        yield from subtrees(operand)


def replaced(tree: Tree, changes: dict[Tree, Tree]) -> Tree:
    """Replace every copy of some subtrees."""
    if tree in changes or not isinstance(tree, tuple):
        return changes.get(tree, tree)
    return (tree[0], *(replaced(operand, changes) for operand in tree[1:]))


def variants(tree: Tree, change: Callable[[Tree], list[Tree]]) -> Iterator[Tree]:
    """Yield each tree that differs from this one by one change in one place."""
    yield from change(tree)
    # An entry's indices, and a sum's limits, are not quantities.
    count = {"entry": 0, "sum": 1, "product": 1, "derivative": 1}.get(operation_of(tree))
    for place, operand in enumerate(operands_of(tree)[:count], start=1):
        for changed in variants(operand, change):
            yield (*tree[:place], changed, *tree[place + 1 :])
