"""Recognise an error that another version of Python or of a package would not raise."""

import ast
import linecache
import re
import sys
import traceback
from types import ModuleType

import numpy as np

from course_utils.versions.names import version_dependent_names

# The Python that first reads it, its name, and how an older one's message or line looks.
_NEWER_SYNTAX = (
    # Its braces hold the string's own quote, or run on to the next line.
    ((3, 12), "this f-string", r"\b[rR]?[fF][rR]?([\"'])(?:(?!\1).)*\{([^}]*\1.*\}.*\1|[^}\"']*$)"),
    ((3, 12), "this f-string", r"f-string expression part cannot include"),
    ((3, 12), "a `type` statement", r"^\s*type \w+(\[.*\])? *="),
    ((3, 12), "a type parameter", r"^\s*(def|class) \w+\[.*\]"),
    ((3, 14), "`except A, B`", r"multiple exception types must be parenthesized"),
    ((3, 14), "a t-string", r"(?<![\w\"'\\%])t[\"'][^\"']*\{"),
    ((3, 15), "`*` or `**` in a comprehension", r"unpacking cannot be used in .*comprehension"),
    ((3, 15), "a lazy import", r"^\s*lazy (import|from) "),
)
_REMOVED_FROM_NUMPY = re.compile(r"`np\.(\w+)` was removed")
_NOT_IMPORTED = re.compile(r"cannot import name '(\w+)' from '([\w.]+)'")
_UNKNOWN_KEYWORD = re.compile(r"(\w+)\(\) got an unexpected keyword argument '(\w+)'")
_NOT_A_SCALAR = (
    "only 0-dimensional arrays can be converted to Python scalars",
    "setting an array element with a sequence.",
)


def version_note(error: BaseException) -> str:
    """Say why this error depends on a version, or return "" if nothing shows that it does."""
    if isinstance(error, SyntaxError):
        for version, feature, pattern in _NEWER_SYNTAX:
            if sys.version_info < version and re.search(pattern, _message_and_line(error), re.M):
                return f"Only Python {version[0]}.{version[1]} and later can read {feature}."
    if name := _missing_name(error):
        return f"Some versions have `{name}`, and this one does not."
    if str(error) in _NOT_A_SCALAR and _converts_one_value(error):
        return "NumPy before 2.4 takes an array of one value as a number. Use its `.item()`."
    return ""


def _message_and_line(error: SyntaxError) -> str:
    return f"{error.msg}\n{(error.text or '').rstrip()[:500]}"


def _missing_name(error: BaseException) -> str:
    """Return the version-dependent name whose absence raised this error, or ""."""
    known, name = version_dependent_names(), ""
    if found := _REMOVED_FROM_NUMPY.match(str(error)):
        name = f"numpy.{found[1]}"
    elif isinstance(error, AttributeError):
        owner = type(error.obj)
        if isinstance(error.obj, ModuleType):
            name = f"{error.obj.__name__}.{error.name}"
        else:
            name = f"{owner.__module__.partition('.')[0]}.{owner.__name__}.{error.name}"
    elif isinstance(error, ImportError):
        found = _NOT_IMPORTED.match(str(error))
        name = f"{found[2]}.{found[1]}" if found else error.name or ""
    elif isinstance(error, TypeError) and (found := _UNKNOWN_KEYWORD.search(str(error))):
        name = min((n for n in known if n.endswith(f".{found[1]}({found[2]})")), default="")
    return name if name in known else ""


def _converts_one_value(error: BaseException) -> bool:
    """Tell whether the failing line used an array of one value as a number.

    A longer array raises the same error in every version, so this looks at the value itself.
    """
    for frame, line in traceback.walk_tb(error.__traceback__):
        if not frame.f_code.co_filename.startswith("<cell "):
            continue
        tree = ast.parse("".join(linecache.getlines(frame.f_code.co_filename)))
        for expression in _converted_on(tree, line):
            try:
                code = compile(ast.Expression(expression), "<value>", "eval")
                value = eval(code, frame.f_globals | dict(frame.f_locals))
            except Exception:
                continue
            if isinstance(value, np.ndarray) and value.ndim and value.size == 1:
                return True
    return False


def _converted_on(tree: ast.AST, line: int) -> list[ast.expr]:
    """List what this line passes alone to a function, or assigns to an array's element."""
    found = []
    for node in ast.walk(tree):
        if getattr(node, "lineno", None) != line:
            continue
        if isinstance(node, ast.Call) and len(node.args) == 1:
            found.append(node.args[0])
        elif isinstance(node, ast.Assign | ast.AugAssign):
            found.append(node.value)
    return found
