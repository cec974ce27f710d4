"""Call and read a student's answers. Everything that comes back is plain data."""

import linecache
import re
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from importlib import import_module
from types import CodeType
from typing import Any, Literal, Protocol

import numpy as np

from course_utils.checking.error_state import DEFAULT_STATE, ErrorState
from course_utils.checking.expressions.folded_lines import marked_lines
from course_utils.checking.expressions.formula_values import values_at
from course_utils.checking.plain import MAX_TEXT, Fn, Raised, Rebuilt, to_plain
from course_utils.notebook_file.answered import is_placeholder
from course_utils.versions import version_note

State = Literal["undefined", "blank", "function", "value"]
Arguments = Sequence[Any]
# A value for each of a formula's symbols.
Sample = dict[str, float]


class Answers(Protocol):
    """The answers under test: a notebook's own, or the grader's proxy for another process's."""

    def state(self, name: str) -> State: ...

    def value(self, name: str) -> Any: ...

    def call(self, name: str, calls: Sequence[Arguments], use: str = "") -> Iterator[Any]:
        """Call a function with each tuple of arguments, and yield each result or a Raised.

        `use` is code that defines `use(answer, *arguments)`, which is then called instead.
        """

    def evaluate(self, name: str, samples: Sequence[Sample]) -> Any:
        """Return a formula's value at each sample, or an Opaque if it is not such a formula."""

    def lines(self, name: str) -> Any:
        """Return the tokens of each line of a derivation, or an Opaque if it is not a list."""


class LocalAnswers:
    """The answers in this process. Functions run in `error_state`, or else the current one."""

    def __init__(self, namespace: dict[str, Any], error_state: ErrorState | None = None) -> None:
        self.namespace = namespace
        self._error_state = error_state

    def state(self, name: str) -> State:
        if name not in self.namespace:
            return "undefined"
        answer = self.namespace[name]
        if is_placeholder(answer):
            return "blank"
        return "function" if is_function(answer) else "value"

    def value(self, name: str) -> Any:
        return self._result_or_error(to_plain, self.namespace[name])

    def call(self, name: str, calls: Sequence[Arguments], use: str = "") -> Iterator[Any]:
        function = as_used(self.namespace[name], use)
        error_state = self._error_state or ErrorState.current()
        for arguments in calls:
            yield self._result_or_error(_call, function, arguments, error_state)

    def evaluate(self, name: str, samples: Sequence[Sample]) -> Any:
        with without_warnings():
            return self._result_or_error(values_at, self.namespace[name], samples)

    def lines(self, name: str) -> Any:
        return self._result_or_error(marked_lines, name, self.namespace[name])

    def _result_or_error(self, action: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return action(*arguments)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # `sys.exit()` in an answer must not end the checks.
            return describe_error(error, self.namespace)


def is_function(answer: object) -> bool:
    """Tell a function or a class from a value. SymPy's symbols are callable, but are values."""
    return callable(answer) and not hasattr(answer, "free_symbols")


def _call(function: Callable[..., Any], arguments: Arguments, error_state: ErrorState) -> Any:
    """Call a function in the student's own error state, since it may rely on that."""

    def plain_result() -> Any:
        return to_plain(function(*map(fresh, arguments)))

    try:
        return error_state.run(plain_result)
    except (FloatingPointError, Warning):
        # A notebook that makes every warning an error must not fail a right answer by that.
        return DEFAULT_STATE.run(plain_result)


def fresh(argument: Any) -> Any:
    """Copy a stored argument, so that the student's function may alter it without harm."""
    if isinstance(argument, np.ndarray):
        return argument.copy()
    if isinstance(argument, Fn):
        return eval(_compiled(argument.source), {"np": np})
    if isinstance(argument, Rebuilt):
        code = _compiled(argument.source)
        names = {"np": np, "nan": np.nan, "inf": np.inf}
        if "pd" in code.co_names:
            names["pd"] = import_module("pandas")
        return eval(code, names)
    return argument


@lru_cache(maxsize=256)
def _compiled(source: str) -> CodeType:
    return compile(source, "<argument>", "eval")


def as_used(answer: Any, use: str) -> Any:
    """Return the function that a test calls: the answer itself, or the question's `use` of it."""
    if not use:
        return answer
    namespace: dict[str, Any] = {}
    exec(use, namespace)
    return partial(namespace["use"], answer)


def describe_error(error: BaseException, namespace: dict[str, Any]) -> Raised:
    """Describe an exception, with the innermost line that belongs to the student's notebook."""
    where = ""
    for frame, line_number in traceback.walk_tb(error.__traceback__):
        if frame.f_globals is namespace:
            where = _quoted_line(frame.f_code.co_filename, line_number or 0)
    undefined_name = error.name if isinstance(error, NameError) else None
    return Raised(
        kind=type(error).__name__,
        message=str(error)[:MAX_TEXT],
        where=where,
        undefined_name=undefined_name or "",
        version_note=version_note(error),
        lacks=_what_is_lacking(error),
    )


def _quoted_line(file_name: str, line_number: int) -> str:
    line = linecache.getline(file_name, line_number).strip()
    # The grader names each cell's code after its number. A kernel does not.
    cell = re.fullmatch(r"<(cell \d+)>", file_name)
    place = f"{cell[1]}, line {line_number}" if cell else f"line {line_number} of its cell"
    return f"{place}: {line}" if line else ""


def _what_is_lacking(error: BaseException) -> str:
    if isinstance(error, ImportError):
        return "package"
    return "file" if isinstance(error, OSError) else ""


@contextmanager
def without_warnings() -> Iterator[None]:
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        yield
