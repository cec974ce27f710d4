"""Run an author's files, and report what they raise at their own file and line."""

import importlib
import linecache
import re
import sys
import traceback
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.course.problem.handed_out import beside_its_files
from autograder.course.problem.suggestions import suggested_fix
from autograder.errors import AuthoringError
from course_utils.checking.answers import as_used, fresh, without_warnings
from course_utils.errors import UserError

_PACKAGE = re.compile(r"problem_[0-9a-f]{32}")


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
        problem = "this, or a file that it reads, is not UTF-8 text. Save it again as UTF-8."
        raise AuthoringError(file, problem, question, line) from error
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        places = [(Path(frame.filename), frame.lineno or 0) for frame in frames]
        reason = str(error)
        if isinstance(error, SyntaxError):
            places.append((Path(error.filename or ""), error.lineno or 0))
            reason = error.msg
        own = [(path, number) for path, number in places if path.is_relative_to(file.parent)]
        file, line = own[-1] if own else (file, line)
        linecache.checkcache(str(file))
        quoted = linecache.getline(str(file), line).strip()
        summary = f"{type(error).__name__}: {_PACKAGE.sub(file.parent.name, reason)}"
        parts = [summary, quoted and f"    {quoted}", suggested_fix(error, file.parent)]
        raise AuthoringError(file, "\n".join(filter(None, parts)), question, line) from error


def import_files(folder: Path, *names: str) -> list[ModuleType]:
    """Import a problem's files into a new package, so that they can import each other."""
    package = ModuleType(f"problem_{uuid.uuid4().hex}")
    package.__path__ = [str(folder)]
    sys.modules[package.__name__] = package
    modules = []
    for file in (folder / name for name in names):
        with as_authoring_error(file), beside_its_files(folder):
            modules.append(importlib.import_module(f"{package.__name__}.{file.stem}"))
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
