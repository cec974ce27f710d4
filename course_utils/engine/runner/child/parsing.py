"""Split cells into the statements that are run one at a time.

This runs before any student code, but in the child, since parsing can crash Python.
"""

import ast
import linecache
from collections.abc import Callable, Iterable, Iterator
from types import CodeType

from course_utils.notebook_file.answered import parse_cell

_MAIN_GUARD = ast.dump(ast.parse("__name__ == '__main__'", mode="eval").body)


def file_name(cell_index: int) -> str:
    return f"<cell {cell_index + 1}>"


def parse(source: str, cell_index: int, transform: Callable[[str], str]) -> list[ast.stmt]:
    """Return a cell's statements, and keep its text for tracebacks to quote."""
    file = file_name(cell_index)
    tree, source = parse_cell(source, file, transform)
    lines = source.splitlines(keepends=True)
    linecache.cache[file] = (len(source), None, lines, file)
    return list(_split(tree.body))


def shown_expression(cell: list[ast.stmt], index: int, cell_index: int) -> ast.expr | None:
    """Return the expression that Jupyter would show as the cell's output, if this is it."""
    statement = cell[index]
    if statement is not cell[-1] or not isinstance(statement, ast.Expr):
        return None
    last_line = linecache.getline(file_name(cell_index), statement.end_lineno or 0).encode()
    is_silenced = last_line[statement.end_col_offset :].lstrip().startswith(b";")
    return None if is_silenced else statement.value


def names_in(cell: list[ast.stmt]) -> list[str]:
    """List the global names and the attributes that a cell mentions, in its functions too."""
    names: list[str] = []
    codes = [compile(ast.Module(cell, []), "<cell>", "exec")]
    while codes:
        code = codes.pop()
        names += code.co_names
        codes += (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return names


def _split(body: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
    """Split main guards and imports, so that one missing package costs no other statement."""
    for statement in body:
        if isinstance(statement, ast.If) and ast.dump(statement.test) == _MAIN_GUARD:
            yield from _split(statement.body)
        elif isinstance(statement, ast.Import):
            for alias in statement.names:
                yield ast.copy_location(ast.Import([alias]), statement)
        else:
            if isinstance(statement, ast.Try) and all(map(_is_import, statement.body)):
                yield from _split(statement.body)
            yield statement


def _is_import(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Import | ast.ImportFrom)
