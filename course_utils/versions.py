"""Notice where another version of Python or of a library may change an answer's result.

The grader raises a doubt for an error that `version_note` explains, and for an answer whose saved
check passed with other `installed_versions`. A student's check passes on the libraries' own
deprecation warnings.
"""

import ast
import linecache
import re
import sys
import traceback
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib import metadata
from types import ModuleType
from warnings import WarningMessage

import numpy as np

from course_utils import packages

DEPRECATIONS = (DeprecationWarning, FutureWarning)
_PACKAGES_THAT_COMPUTE = ("numpy", "scipy", "sympy", "pandas")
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
# Python and NumPy tell these errors from others of their type only by the message.
_UNKNOWN_KEYWORD = re.compile(r"(\w+)\S*\(\) got an unexpected keyword argument")
_NOT_A_SCALAR = (
    "only 0-dimensional arrays can be converted to Python scalars",
    "setting an array element with a sequence.",
)
# By the name under which the kernel compiled a cell: each deprecated line, and the warning's text.
_deprecated_lines: dict[str, dict[str, str]] = {}


@cache
def installed_versions() -> str:
    """List Python and the main packages, without patch numbers, which change no behaviour."""
    versions = [f"Python {sys.version_info.major}.{sys.version_info.minor}"]
    for package in _PACKAGES_THAT_COMPUTE:
        with suppress(metadata.PackageNotFoundError):
            major_and_minor = metadata.version(package).split(".")[:2]
            versions.append(f"{package} {'.'.join(major_and_minor)}")
    return ", ".join(versions)


def remember_deprecations(caught: Iterable[WarningMessage]) -> None:
    """Keep the deprecations among the warnings that a student's function gave."""
    for warning in caught:
        if issubclass(warning.category, DEPRECATIONS):
            line = linecache.getline(warning.filename, warning.lineno).strip()
            text = " ".join(str(warning.message).split())
            _deprecated_lines.setdefault(warning.filename, {})[line] = text


def deprecation_warnings(function: object) -> list[str]:
    """Return a warning for each deprecated line in the cell that defined this function."""
    code = getattr(function, "__code__", None)
    lines = _deprecated_lines.get(code.co_filename, {}) if code else {}
    return [
        f"the grader may have a newer version, in which `{line}` fails. {text[:300]}"
        for line, text in lines.items()
    ]


def version_note(error: BaseException) -> str:
    """Say why another version may not raise this error, or return "" if nothing suggests it."""
    if isinstance(error, SyntaxError):
        message_and_line = f"{error.msg}\n{(error.text or '').rstrip()[:500]}"
        for version, feature, pattern in _NEWER_SYNTAX:
            if sys.version_info < version and re.search(pattern, message_and_line, re.M):
                return f"Only Python {version[0]}.{version[1]} and later can read {feature}."
    if _lacks_a_librarys_name(error):
        return f"A library here lacks a name that it uses ({str(error)[:200]})."
    if str(error) in _NOT_A_SCALAR and _converts_one_value(error):
        return "NumPy before 2.4 takes an array of one value as a number. Use its `.item()`."
    return ""


def _lacks_a_librarys_name(error: BaseException) -> bool:
    """Tell whether the error is for a module, function, method or keyword of a library."""
    if isinstance(error, ImportError):
        return _is_library(error.name or "")
    if isinstance(error, AttributeError):
        return _is_library(_module_that_was_asked(error))
    keyword_error = _UNKNOWN_KEYWORD.match(str(error))
    if isinstance(error, TypeError) and keyword_error:
        function = getattr(sys.modules["__main__"], keyword_error[1], None)
        return getattr(function, "__module__", "") != "__main__"
    return False


def _module_that_was_asked(error: AttributeError) -> str:
    """Name the module that lacks the attribute, or whose class does."""
    if error.name is None and error.__traceback__:
        # A library raised it by hand, as NumPy does for a name that it has removed.
        *_, (last_frame, _line) = traceback.walk_tb(error.__traceback__)
        return str(last_frame.f_globals.get("__name__"))
    if isinstance(error.obj, ModuleType):
        return error.obj.__name__
    owner = error.obj if isinstance(error.obj, type) else type(error.obj)
    return owner.__module__


def _is_library(module: str) -> bool:
    package = module.partition(".")[0]
    if package == "builtins":
        return False  # Such as `None.shape`, which is a mistake in every version.
    return package in (*packages.OFFERED, *packages.added, *sys.stdlib_module_names)


def _converts_one_value(error: BaseException) -> bool:
    """Tell whether the failing line used an array of one value as a number.

    A longer array raises the same error in every version, so this looks at the value itself.
    """
    for frame, line in traceback.walk_tb(error.__traceback__):
        if not frame.f_code.co_filename.startswith("<cell "):
            continue
        tree = ast.parse("".join(linecache.getlines(frame.f_code.co_filename)))
        for expression in _converted_on(tree, line):
            with suppress(Exception):
                code = compile(ast.Expression(expression), "<value>", "eval")
                value = eval(code, frame.f_globals | dict(frame.f_locals))
                if isinstance(value, np.ndarray) and value.ndim and value.size == 1:
                    return True
    return False


def _converted_on(tree: ast.AST, line: int) -> list[ast.expr]:
    """List what this line passes alone to a function, or assigns to an array's element."""
    expressions = []
    for node in ast.walk(tree):
        if getattr(node, "lineno", None) != line:
            continue
        if isinstance(node, ast.Call) and len(node.args) == 1:
            expressions.append(node.args[0])
        elif isinstance(node, ast.Assign | ast.AugAssign):
            expressions.append(node.value)
    return expressions
