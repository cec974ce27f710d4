"""Suggest a fix for an exception that an author's code raised, such as a name's right spelling."""

import ast
import inspect
import linecache
import pkgutil
import re
import sys
import traceback
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import FrameType
from typing import Any

from autograder.errors import closest, suggestion


def suggested_fix(error: Exception, folder: Path) -> str:
    """Return a sentence of advice, or "" if there is none. `folder` is the problem's."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        return "Check the brackets, quotes, commas and indentation on this line and the one above."
    if isinstance(error, NameError) and error.name:
        known = [*_namespace(frames[-1]), *frames[-1].f_builtins]
        return _did_you_mean(error.name, known, "Define it or import it above.")
    if isinstance(error, AttributeError) and error.name:
        return suggestion(error.name, (name for name in dir(error.obj) if name[0] != "_"))
    if isinstance(error, ImportError) and error.name:
        return _for_import(error, error.name, folder)
    if keyword := re.search(r"unexpected keyword argument '(\w+)'", str(error)):
        known = [name for frame in frames for name in _parameters(frame, keyword[1])]
        return suggestion(keyword[1], set(known)) if known else "Check the keyword's spelling."
    if "positional argument" in str(error):
        return "Give the function one argument for each of its parameters."
    return ""


def _did_you_mean(word: str, known: Iterable[str], otherwise: str) -> str:
    close = closest(word, set(known) - {word})
    return f"Did you mean {close!r}?" if close else otherwise


def _namespace(frame: FrameType) -> dict[str, Any]:
    return {**frame.f_globals, **frame.f_locals}


def _for_import(error: ImportError, module: str, folder: Path) -> str:
    if name := re.match(r"cannot import name '(\w+)'", str(error)):
        return _did_you_mean(name[1], _names_in_module(module), "Check the name's spelling.")
    if (folder / f"{module}.py").is_file():
        return f"Write `from . import {module}`."
    package, _, last = module.rpartition(".")
    installed = [*sys.modules, *(found.name for found in pkgutil.iter_modules())]
    known = _names_in_module(package) if package else installed
    return _did_you_mean(last, known, "Check its spelling, or install it.")


def _names_in_module(name: str) -> list[str]:
    module = sys.modules.get(name)
    inside = pkgutil.iter_modules(getattr(module, "__path__", []))
    return [*dir(module), *(found.name for found in inside)]


def _parameters(frame: FrameType, keyword: str) -> Iterator[str]:
    """Yield the parameters of each function that this frame's file calls with the keyword."""
    source = "".join(linecache.getlines(frame.f_code.co_filename))
    if keyword not in source:
        return
    for node in ast.walk(ast.parse(source)):
        if not isinstance(node, ast.Call) or keyword not in (k.arg for k in node.keywords):
            continue
        first, *attributes = ast.unparse(node.func).split(".")
        function = _namespace(frame).get(first)
        for attribute in attributes:
            function = getattr(function, attribute, None)
        if not callable(function):
            continue
        try:
            yield from inspect.signature(function).parameters
        except ValueError:  # Compiled functions give theirs only at the top of the docstring.
            yield from re.findall(r"(\w+)=", (function.__doc__ or "").strip().partition("\n\n")[0])
