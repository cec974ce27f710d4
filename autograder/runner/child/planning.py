"""Split cells into top-level statements, and say which names each one binds.

This runs before any student code, but on the student's side, since parsing can crash Python.
"""

import ast
import linecache
import re
import textwrap
from collections.abc import Callable, Iterator
from typing import Any

_WRAPPING_MAGIC = re.compile(r"\A\s*%%(time|capture|prun)\b.*")
_TIMED_LINE = re.compile(r"^([ \t]*)%time[ \t]+", re.M)
_FUNCTION_MAKERS = ("vectorize", "partial", "lambdify", "frompyfunc")


def file_name(place: int) -> str:
    return f"<cell {place + 1}>"


def parse(source: str, place: int, transform: Callable[[str], str]) -> list[ast.stmt]:
    """Most cells are plain Python, and IPython's own transformation is slow."""
    try:
        tree = ast.parse(source, file_name(place))
    except SyntaxError:
        source = _TIMED_LINE.sub(r"\1", _WRAPPING_MAGIC.sub("", source))
        leading = len(source) - len(source.lstrip("\n"))
        source = "\n" * leading + transform(textwrap.dedent(source.lstrip("\n")))
        tree = ast.parse(source, file_name(place))
    lines = source.splitlines(keepends=True)
    linecache.cache[file_name(place)] = (len(source), None, lines, file_name(place))
    return tree.body


def summary(statement: ast.stmt, place: int) -> dict[str, Any]:
    """`defines` are functions and `assigns` are values. An untouched `...` is in neither."""
    binds: set[str] = set()
    defines: set[str] = set()
    assigns: set[str] = set()
    for node in _outside_functions(statement):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            binds.add(node.name)
            defines.update([] if all(map(_does_nothing, node.body)) else [node.name])
        elif isinstance(node, ast.alias):
            # An import is an answer only where there is no `def`: it is often there to compare.
            assigns.add((node.asname or node.name).partition(".")[0])
        elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            binds.add(node.id)
        elif isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign) and node.value:
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            names = {n.id for t in targets for n in ast.walk(t) if _is_stored_name(n)}  # type: ignore[attr-defined]
            assigns.update([] if _is_ellipsis(node.value) else names)
            defines.update(names if _makes_function(node.value) else [])
    return {
        "line": statement.lineno,
        "text": linecache.getline(file_name(place), statement.lineno).strip()[:120],
        "binds": sorted(binds | assigns),
        "defines": sorted(defines),
        "assigns": sorted(assigns),
        "alias_of": getattr(statement.value, "id", "") if isinstance(statement, ast.Assign) else "",
        "is_stub": isinstance(statement, ast.FunctionDef) and not defines,
    }


def _outside_functions(root: ast.AST) -> Iterator[ast.AST]:
    nodes = [root]
    while nodes:
        yield (node := nodes.pop())
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.Lambda):
            nodes += ast.iter_child_nodes(node)


def _is_stored_name(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)


def _is_ellipsis(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and node.value is ...


def _does_nothing(statement: ast.stmt) -> bool:
    is_constant = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_constant or isinstance(statement, ast.Pass)


def _makes_function(value: ast.expr) -> bool:
    if isinstance(value, ast.Call):
        return getattr(value.func, "attr", getattr(value.func, "id", "")) in _FUNCTION_MAKERS
    return isinstance(value, ast.Lambda)
