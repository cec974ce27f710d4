"""Warn a student of code that works for them, but may not with the grader's versions."""

import ast
import io
import tokenize
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from course_utils.versions.names import version_dependent_names

OLDEST_PYTHON = (3, 11)


def syntax_warning(cell: str) -> str:
    """Return a warning if the oldest Python that a grader may have cannot parse a cell, or ""."""
    try:
        line = _syntax_of_3_15(ast.parse(cell, feature_version=OLDEST_PYTHON))
    except SyntaxError as error:
        line = error.lineno
    remedy = "Write it another way."
    if not line:
        line = _newer_f_string(cell)
        remedy = (
            "Inside an f-string's braces, use the other kind of quote, "
            "and no backslash, comment or line break."
        )
    if not line:
        return ""
    return (
        f"the grader may have Python {OLDEST_PYTHON[0]}.{OLDEST_PYTHON[1]}, which cannot read "
        f"`{cell.splitlines()[line - 1].strip()}`, and would skip that whole cell. {remedy}"
    )


def _syntax_of_3_15(tree: ast.Module) -> int | None:
    """Find a line with a lazy import or an unpacking comprehension. `ast.parse` allows both."""
    for node in ast.walk(tree):
        match node:
            case ast.Import() | ast.ImportFrom() if getattr(node, "is_lazy", False):
                return node.lineno
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp():
                if isinstance(node.elt, ast.Starred):
                    return node.lineno
            case ast.DictComp(value=None):
                return node.lineno
    return None


def _newer_f_string(cell: str) -> int | None:
    """Find the first line with an f-string that needs Python 3.12. `ast.parse` cannot tell."""
    quotes: list[tuple[str, int]] = []
    for token in tokenize.generate_tokens(io.StringIO(cell).readline):
        kind, text, line = tokenize.tok_name[token.type], token.string, token.start[0]
        if kind == "FSTRING_END":
            quotes.pop()
            continue
        # The innermost string's own text may hold anything.
        enclosing = quotes[:-1] if kind == "FSTRING_MIDDLE" else quotes
        for quote, first_line in enclosing:
            breaks_the_line = len(quote) == 1 and kind == "NL"
            if quote in text or "\\" in text or kind == "COMMENT" or breaks_the_line:
                return first_line
        if kind == "FSTRING_START":
            quotes.append((text.lstrip("fFrR"), line))
    return None


def name_warnings(statement: ast.stmt, namespace: dict[str, Any]) -> list[str]:
    """Return a warning for each name in this statement that the grader's versions may lack."""
    used = set(_qualified_names(statement, namespace)) & version_dependent_names()
    return [
        f"the grader may have a version without `{name}`. Do without it." for name in sorted(used)
    ]


def _qualified_names(statement: ast.stmt, namespace: dict[str, Any]) -> Iterator[str]:
    for node in ast.walk(statement):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield str(node.module)
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Attribute):
            yield _qualified(node, namespace)
        elif isinstance(node, ast.Call):
            yield from (f"{_qualified(node.func, namespace)}({k.arg})" for k in node.keywords)


def _qualified(node: ast.expr, namespace: dict[str, Any]) -> str:
    """Spell out a module's alias, so that `np.trapz` becomes `numpy.trapz`."""
    first, *rest = ast.unparse(node).split(".")
    module = namespace.get(first)
    return ".".join([module.__name__, *rest]) if isinstance(module, ModuleType) else ""
