"""Read an answer's code, to warn a student of mistakes that the public test's results may hide."""

import ast
import inspect
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType, FunctionType
from typing import Any

from course_utils.checking.precision import KEEP_DIGITS, SHORT_TYPES
from course_utils.checking.slips import POWER, called_name
from course_utils.packages import methods_of, names_used


def warnings_about(name: str, namespace: dict[str, Any], advice: str | None) -> Iterator[str]:
    """Yield each warning about an answer and its helpers. They cost no points.

    `advice` is what the answer's results have already shown about lost precision, if anything.
    """
    values = [namespace.get(used) for used in [name, *names_used(namespace.get(name), namespace)]]
    functions = [
        member
        for value in values
        for member in (value, *methods_of(value))
        if inspect.isfunction(member) and member.__globals__ is namespace
    ]
    nodes = _syntax_nodes(functions)
    advice = advice or _advice_on_rounding(nodes) or _advice_on_short_types(values, functions)
    if advice:
        yield f"`{name}` may lose marks in the hidden tests. {advice}"
    if any(map(_is_caret_power, nodes)):
        yield f"the code of `{name}` has a `^`. {POWER.name}. {POWER.advice}"


def _syntax_nodes(functions: list[FunctionType]) -> list[ast.AST]:
    nodes: list[ast.AST] = []
    for function in functions:
        with suppress(OSError, SyntaxError):  # Python does not keep every function's text.
            source = textwrap.dedent(inspect.getsource(function))
            nodes += ast.walk(ast.parse(source))
    return nodes


def _advice_on_rounding(nodes: list[ast.AST]) -> str:
    """Look for a `round(x, n)` in which n is small enough to matter."""
    for node in nodes:
        if isinstance(node, ast.Call) and called_name(node) in ("round", "around"):
            for argument in [*node.args, *(keyword.value for keyword in node.keywords)]:
                if isinstance(argument, ast.Constant) and argument.value in range(1, 9):
                    return f"Your code rounds to {argument.value!r} decimals. {KEEP_DIGITS}"
    return ""


def _advice_on_short_types(values: list[Any], functions: list[FunctionType]) -> str:
    words = {value.__name__ for value in values if isinstance(value, type)}
    for function in functions:
        words.update(_words_in(function.__code__))
    for short_type in SHORT_TYPES:
        if short_type in words:
            return f"Your code mentions {short_type}, which keeps few digits. {KEEP_DIGITS}"
    return ""


def _words_in(code: CodeType) -> Iterator[str]:
    """Yield the names and strings in a function, and in the functions inside it."""
    for item in (*code.co_names, *code.co_varnames, *code.co_consts):
        if isinstance(item, CodeType):
            yield from _words_in(item)
        elif isinstance(item, str):
            yield item


def _is_caret_power(node: ast.AST) -> bool:
    """Recognise `n ^ 2` or `10 ^ n`, which on integers is wrong but raises nothing."""
    if not isinstance(node, ast.BinOp) or not isinstance(node.op, ast.BitXor):
        return False
    sides = (node.left, node.right)
    return any(isinstance(side, ast.Constant) and side.value not in (0, 1) for side in sides)
