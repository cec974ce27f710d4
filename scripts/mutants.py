"""Make small mechanical changes to a reference, for mutate.py to test the checks with."""

import ast
import copy
from collections.abc import Iterator
from typing import Any

_OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
}
_OPPOSITES = [
    ("sum", "mean"),
    ("max", "min"),
    ("maximum", "minimum"),
    ("all", "any"),
    ("exp", "log"),
    ("zeros", "ones"),
    ("argmax", "argmin"),
    ("nansum", "sum"),
]
_OTHER_FUNCTION = {second: first for first, second in _OPPOSITES} | dict(_OPPOSITES)


def mutants(source: str) -> Iterator[tuple[str, str]]:
    """Yield the description and the source of each distinct mutant."""
    tree = ast.parse(source)
    seen = {ast.unparse(tree)}
    for place, node in enumerate(_nodes(tree)):
        for replacement in _variants(node):
            mutant = copy.deepcopy(tree)
            _Replace(_nodes(mutant)[place], replacement).visit(mutant)
            text = ast.unparse(ast.fix_missing_locations(mutant))
            if text not in seen:
                seen.add(text)
                line = source.splitlines()[node.lineno - 1].strip()
                yield f"`{ast.unparse(node)}` -> `{ast.unparse(replacement)}` in `{line}`", text


def _nodes(tree: ast.Module) -> list[Any]:
    """List what can be mutated: expressions and `+=` lines, except where symbols are made."""
    return [
        node
        for statement in tree.body
        if not _makes_symbols(statement)
        for node in ast.walk(statement)
        if isinstance(node, ast.expr | ast.AugAssign)
    ]


def _makes_symbols(statement: ast.stmt) -> bool:
    return not isinstance(statement, ast.FunctionDef) and "sp.symbols(" in ast.unparse(statement)


class _Replace(ast.NodeTransformer):
    def __init__(self, old: ast.AST, new: ast.AST) -> None:
        self.old, self.new = old, new

    def visit(self, node: ast.AST) -> ast.AST:
        return self.new if node is self.old else self.generic_visit(node)


def _changed(node: Any, **fields: Any) -> Any:
    other = copy.copy(node)
    vars(other).update(fields)
    return other


def _variants(node: Any) -> Iterator[Any]:
    """Yield each node that could take this one's place by mistake."""
    if isinstance(node, ast.BinOp | ast.AugAssign | ast.BoolOp):
        yield from (_changed(node, op=op()) for op in _OPERATORS.get(type(node.op), []))
    if isinstance(node, ast.BinOp):
        yield from (node.left, node.right)
        if isinstance(node.op, ast.Sub | ast.Div | ast.MatMult | ast.Pow):
            yield _changed(node, left=node.right, right=node.left)
    elif isinstance(node, ast.Compare):
        others = _OPERATORS.get(type(node.ops[0]), [])
        yield from (_changed(node, ops=[op(), *node.ops[1:]]) for op in others)
    elif isinstance(node, ast.UnaryOp):
        yield node.operand
    elif isinstance(node, ast.Constant) and isinstance(node.value, bool):
        yield ast.Constant(not node.value)
    elif isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        yield from (ast.Constant(node.value + step) for step in (1, -1))
    elif isinstance(node, ast.Attribute):
        if node.attr == "T":
            yield node.value
        elif node.attr in _OTHER_FUNCTION:
            yield _changed(node, attr=_OTHER_FUNCTION[node.attr])
    elif isinstance(node, ast.Call):
        yield from (_changed(node, args=args) for args in _swaps(node.args))
        if any(keyword.arg == "axis" for keyword in node.keywords):
            yield _changed(node, keywords=[k for k in node.keywords if k.arg != "axis"])
    elif isinstance(node, ast.Tuple) and isinstance(node.ctx, ast.Load):
        yield from (_changed(node, elts=items) for items in _swaps(node.elts))


def _swaps(items: list[ast.expr]) -> Iterator[list[ast.expr]]:
    """Yield the list with each pair of neighbours exchanged."""
    for first in range(len(items) - 1):
        yield [*items[:first], items[first + 1], items[first], *items[first + 2 :]]
