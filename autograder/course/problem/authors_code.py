"""Run an author's files, and report what they raise at their own file and line."""

import importlib
import io
import linecache
import re
import sys
import traceback
import uuid
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager, redirect_stderr
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.errors import AuthoringError
from course_utils.checking.answers import as_used, fresh, without_warnings
from course_utils.errors import UserError
from course_utils.packages import FOR_STUDENTS

# The name of a package that `import_files` made, which would mean nothing to the author.
_PACKAGE = re.compile(r"problem_[0-9a-f]{32}")
_REMEDIES = {
    SyntaxError: "Check the brackets, quotes, commas and indentation here and on the line above.",
    NameError: "Check its spelling, or define or import it above.",
    AttributeError: "Check its spelling.",
    ImportError: "Check its spelling, or install it.",
    TypeError: "Check the number, the names and the types of the arguments.",
}


@contextmanager
def as_authoring_error(file: Path, question: str = "", line: int = 0) -> Iterator[None]:
    """Report an exception at the last line of its traceback that is in the folder of `file`.

    If there is no such line, it is reported at `file` and `line`.
    """
    try:
        yield
    except UserError:
        raise
    except UnicodeDecodeError as error:
        message = "this, or a file that it reads, is not UTF-8 text. Save it again as UTF-8."
        raise AuthoringError(file, message, question, line) from error
    except Exception as error:
        file, line = _last_place_in(file.parent, error) or (file, line)
        raise AuthoringError(file, _describe(error, file, line), question, line) from error


def _last_place_in(folder: Path, error: Exception) -> tuple[Path, int] | None:
    frames = traceback.extract_tb(error.__traceback__)
    places = [(Path(frame.filename), frame.lineno or 0) for frame in frames]
    if isinstance(error, SyntaxError):
        places.append((Path(error.filename or ""), error.lineno or 0))
    in_folder = [(file, line) for file, line in places if file.is_relative_to(folder)]
    return in_folder[-1] if in_folder else None


def _describe(error: Exception, file: Path, line: int) -> str:
    """Give the error, the line of code that raised it, and a remedy."""
    reason = error.msg if isinstance(error, SyntaxError) else str(error)
    linecache.checkcache(str(file))
    code = linecache.getline(str(file), line).strip()
    lines = [
        f"{type(error).__name__}: {_PACKAGE.sub(file.parent.name, reason)}",
        f"    {code}" if code else "",
        _remedy(error, file.parent),
    ]
    return "\n".join(filter(None, lines))


def _remedy(error: Exception, folder: Path) -> str:
    if isinstance(error, ModuleNotFoundError) and (folder / f"{error.name}.py").is_file():
        return f"Write `from . import {error.name}`."
    usual = next((text for kind, text in _REMEDIES.items() if isinstance(error, kind)), "")
    return _pythons_suggestion(error) or usual


def _pythons_suggestion(error: Exception) -> str:
    """Return what Python adds to an error's message, such as "Did you mean: 'mean'?"."""
    if not isinstance(error, NameError | AttributeError | ImportError) or not str(error):
        return ""
    # In Python 3.11 only the interpreter's own printer makes suggestions, and `traceback` does not.
    with redirect_stderr(io.StringIO()) as printed:
        sys.__excepthook__(type(error), error, error.__traceback__)
    return printed.getvalue().rpartition(str(error))[2].strip(". \n")


@contextmanager
def beside_its_files(folder: Path) -> Iterator[None]:
    """Run an author's code as a student's runs: with for_students/ to read and to import."""
    package = sys.modules[FOR_STUDENTS] = ModuleType(FOR_STUDENTS)
    package.__path__ = [str(folder / FOR_STUDENTS)]
    try:
        with chdir(folder):
            yield
    finally:
        for name in list(sys.modules):
            if name == FOR_STUDENTS or name.startswith(f"{FOR_STUDENTS}."):
                del sys.modules[name]


def import_files(folder: Path, *names: str) -> list[ModuleType]:
    """Import a problem's files into a new package, so that they can import each other."""
    package = ModuleType(f"problem_{uuid.uuid4().hex}")
    package.__path__ = [str(folder)]
    sys.modules[package.__name__] = package
    modules = []
    for name in names:
        with as_authoring_error(folder / name), beside_its_files(folder):
            modules.append(importlib.import_module(f"{package.__name__}.{Path(name).stem}"))
    return modules


def error_in(
    file: Path, function: str, calls: Sequence[Sequence[Any]], question: str, use: str = ""
) -> AuthoringError | None:
    """Call a function as it stands in its file, and return the first error that it raises.

    Tests run a copy of the function, whose errors have no line in the author's file.
    """
    (module,) = import_files(file.parent, file.name)
    original = getattr(module, function, None)
    if not callable(original):
        return None
    try:
        with as_authoring_error(file, question), beside_its_files(file.parent), without_warnings():
            for arguments in calls:
                as_used(original, use)(*map(fresh, arguments))
    except AuthoringError as error:
        return error
    return None
