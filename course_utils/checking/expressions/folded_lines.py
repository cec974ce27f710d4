"""Mark each line of a derivation that differs from the next only until SymPy has folded them.

SymPy turns `a - (a + 1)` into `-1` as it is typed. Only the cell's text can then tell that honest
step from a copy of the line below. This runs beside the student's code.
"""

import ast
import linecache
from collections.abc import Iterator
from contextlib import suppress

from course_utils.checking.expressions.trees import Tokens, plain_lines
from course_utils.checking.plain import Opaque
from course_utils.notebook_file.answered import PARSE_ERRORS

# The operation that is put around such a line.
FOLDED = "folded"


def marked_lines(name: str, answer: object) -> list[Tokens | Opaque] | Opaque:
    """Give the tokens of each line of the derivation that has this name."""
    lines = plain_lines(answer)
    if isinstance(lines, Opaque):
        return lines
    repeats = [place for place in range(len(lines) - 1) if lines[place] == lines[place + 1]]
    typed = _as_typed(name) if repeats else []
    if len(typed) != len(lines):
        return lines
    for place in repeats:
        tokens, line, below = lines[place], typed[place], typed[place + 1]
        if isinstance(tokens, list) and (_is_working(line, below) or _is_working(below, line)):
            lines[place] = [[FOLDED, 1], *tokens]
    return lines


def _as_typed(name: str) -> list[ast.expr]:
    """Find the lines in the latest cell that sets this name to a list."""
    for entry in reversed(list(linecache.cache.values())):
        # A cell, unlike a file, has no time of change.
        if len(entry) == 1 or entry[1] is not None:
            continue
        with suppress(*PARSE_ERRORS):
            for statement in reversed(ast.parse("".join(entry[2])).body):
                match statement:
                    case ast.Assign([ast.Name(target)], ast.List(lines)) if target == name:
                        return [line for line in lines if ast.unparse(line) != "..."]
    return []


def _is_working(line: ast.expr, other: ast.expr) -> bool:
    """Tell whether a line is longer than another, and not just by padding."""
    if _symbol_count(line) <= _symbol_count(other) or isinstance(other, ast.Name):
        return False
    return ast.unparse(other) not in ast.unparse(line) and not any(map(_is_padded, ast.walk(line)))


def _symbol_count(line: ast.expr) -> int:
    return sum(isinstance(node, ast.Name) for node in ast.walk(line))


def _is_padded(node: ast.AST) -> bool:
    """Recognise `a + t - t` and `a * t / t`."""
    for forward, back in ((ast.Add, ast.Sub), (ast.Mult, ast.Div)):
        operands = set(_operands(node, forward, back))
        if any((not is_forward, text) in operands for is_forward, text in operands):
            return True
    return False


def _operands(node: ast.AST, forward: type, back: type) -> Iterator[tuple[bool, str]]:
    """Yield each operand of a run such as `a + b - c`, and whether it is added or taken away."""
    while isinstance(node, ast.BinOp) and isinstance(node.op, (forward, back)):
        yield isinstance(node.op, forward), ast.dump(node.right)
        node = node.left
    yield True, ast.dump(node)
