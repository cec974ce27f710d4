"""Describe what a statement does to the notebook's names, in the fields of a `Statement`."""

import ast
import linecache
from collections.abc import Iterator
from typing import Any

from course_utils.engine.runner.child import ANY_NAME, EVERY_QUESTION, LOADING_MAGICS
from course_utils.engine.runner.child.parsing import file_name
from course_utils.notebook_file.answered import (
    Definition,
    bindings,
    is_placeholder_code,
    outside_functions,
)

_CHANGING_METHODS = ("append", "extend", "insert", "remove", "pop", "add", "discard", "update")


def summary(statement: ast.stmt, cell_index: int) -> dict[str, Any]:
    names: dict[str, set[str]] = {
        field: set() for field in ("binds", "defines", "imports", "assigns", "changes", "calls")
    }
    nodes = list(outside_functions(statement))
    for node in nodes:
        for field, name in _effects(node, node is statement):
            names[field].add(name)
    names["calls"] -= {node.name for node in nodes if isinstance(node, Definition)}
    checks = _checks_by_name(statement)
    return {field: sorted(in_field - {""}) for field, in_field in names.items()} | {
        "line": statement.lineno,
        "text": linecache.getline(file_name(cell_index), statement.lineno).strip()[:120],
        "options": _options(statement.value) if isinstance(statement, ast.Assign) else [],
        "is_stub": _has_a_function(statement) and not names["defines"],
        "checks": checks,
        "may_check": not checks and _may_check(statement, cell_index),
    }


def _has_a_function(statement: ast.stmt) -> bool:
    """Tell whether a statement is a `def`, or a class with a method."""
    nodes = statement.body if isinstance(statement, ast.ClassDef) else [statement]
    return any(isinstance(node, ast.FunctionDef) for node in nodes)


def _may_check(statement: ast.stmt, cell_index: int) -> bool:
    # Searching the text first spares most statements a walk of their whole tree.
    if not any("check" in line for line in linecache.getlines(file_name(cell_index))):
        return False
    return any(
        isinstance(node, ast.Attribute) and node.attr in ("check", "check_all")
        for node in ast.walk(statement)
    )


def _checks_by_name(statement: ast.stmt) -> list[str]:
    """Find the question in `grader.check("id")`, alone or inside a call such as `print`."""
    call = statement.value if isinstance(statement, ast.Expr | ast.Assign) else None
    while isinstance(call, ast.Call):
        arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
        first = arguments[0] if arguments else None
        if isinstance(call.func, ast.Attribute) and _name(call.func.value) == "grader":
            if call.func.attr == "check_all":
                return [EVERY_QUESTION]
            if call.func.attr == "check" and isinstance(first, ast.Constant):
                return [str(first.value)[:100]]
        call = first
    return []


def _effects(node: ast.AST, is_whole_statement: bool) -> Iterator[tuple[str, str]]:
    """Yield each field of `Statement` that this node adds a name to, with the name."""
    if isinstance(node, ast.Name):
        if not isinstance(node.ctx, ast.Load):
            yield "binds", node.id
    elif isinstance(node, ast.Call):
        yield "calls", _name(node.func)
        if _runs_other_code(node):
            yield "binds", ANY_NAME
        if isinstance(node.func, ast.Attribute) and node.func.attr in _CHANGING_METHODS:
            yield "changes", _name(node.func.value)
    elif isinstance(node, ast.Attribute | ast.Subscript):
        if not isinstance(node.ctx, ast.Load):
            yield "changes", _name(node.value)
    elif isinstance(node, Definition):
        yield "binds", node.name
        if _is_new_version(node):
            # A `def` under an `if` may never run, so it is not taken as the final version.
            yield "defines" if is_whole_statement else "assigns", node.name
    elif isinstance(node, ast.alias):
        name, _ = bindings(node)[0]
        yield "binds", name
        yield "imports", name
    else:
        for name, value in bindings(node):
            if _is_new_version(value):
                yield "assigns", name
        if isinstance(node, ast.AugAssign):
            yield "changes", _name(node.target)


def _runs_other_code(call: ast.Call) -> bool:
    """Recognise `exec(...)`, and a magic such as `%run` as IPython translates it."""
    match call:
        case ast.Call(ast.Attribute(attr="run_line_magic"), [ast.Constant(magic), *_]):
            return magic in LOADING_MAGICS
    return _name(call.func) == "exec"


def _is_new_version(value: ast.AST) -> bool:
    """Tell whether a value may be graded in place of an earlier one of the same name.

    Placeholders may not, with two exceptions on which released marks depend: `x = None` never
    displaces an answer, and a function that the student gave a `return` always does.
    """
    if isinstance(value, ast.Constant) and value.value is None:
        return False
    has_return = any(isinstance(child, ast.Return) for child in ast.iter_child_nodes(value))
    return has_return or isinstance(value, ast.Lambda) or not is_placeholder_code(value)


def _name(node: ast.expr) -> str:
    return node.id if isinstance(node, ast.Name) else ""


def _options(value: ast.expr) -> list[str]:
    """List the strings in a value that is only a string, or a collection of strings."""
    items = value.elts if isinstance(value, ast.List | ast.Tuple | ast.Set) else [value]
    constants = [item.value for item in items if isinstance(item, ast.Constant)]
    texts = [constant for constant in constants if isinstance(constant, str)]
    return sorted(text[:40] for text in texts[:20]) if len(texts) == len(items) else []
