"""Call and read a student's answers. Everything that comes back is plain data."""

import linecache
import re
import traceback
import warnings
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from importlib import import_module
from types import CodeType
from typing import Any, Literal, Protocol

import numpy as np

from course_utils.checking.error_state import DEFAULT_STATE, ErrorState
from course_utils.checking.plain import MAX_TEXT, Fn, Opaque, Raised, Rebuilt, to_plain
from course_utils.checking.verdict import Verdict
from course_utils.notebook_file.answered import is_placeholder
from course_utils.versions.errors import version_note

State = Literal["undefined", "blank", "function", "value"]
Arguments = Sequence[Any]
# A value for each of a formula's symbols.
Sample = dict[str, float]
# The verdicts of this kernel's last failed checks, kept here because otter discards them.
recent_failures: deque[Verdict] = deque(maxlen=500)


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

    def record(self, verdict: Verdict) -> None: ...


def describe_error(error: BaseException, namespace: dict[str, Any]) -> Raised:
    """Name an exception, with the innermost line that belongs to the student's notebook."""
    where = ""
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_globals is namespace:
            line = linecache.getline(frame.f_code.co_filename, number or 0).strip()
            # The grader names each cell's code after its number. A kernel does not.
            cell = re.fullmatch(r"<(cell \d+)>", frame.f_code.co_filename)
            place = f"{cell[1]}, line {number}" if cell else f"line {number} of its cell"
            where = f"{place}: {line}" if line else ""
    name = error.name if isinstance(error, NameError) else None
    message = str(error)[:MAX_TEXT]
    kind = type(error).__name__
    return Raised(kind, message, where, name or "", version_note(error), _what_is_lacking(error))


def _what_is_lacking(error: BaseException) -> str:
    if isinstance(error, ImportError):
        return "package"
    return "file" if isinstance(error, OSError) else ""


@contextmanager
def without_warnings() -> Iterator[None]:
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        yield


@lru_cache(maxsize=256)
def _compiled(source: str) -> CodeType:
    return compile(source, "<argument>", "eval")


def fresh(argument: Any) -> Any:
    """Copy a stored argument, so that the student's function may alter it without harm."""
    if isinstance(argument, Fn):
        return eval(_compiled(argument.source), {"np": np})
    if isinstance(argument, Rebuilt):
        names = {"np": np, "nan": np.nan, "inf": np.inf}
        if "pd" in (code := _compiled(argument.source)).co_names:
            names["pd"] = import_module("pandas")
        return eval(code, names)
    return argument.copy() if isinstance(argument, np.ndarray) else argument


def as_used(answer: Any, use: str) -> Any:
    """Return the function that a test calls: the answer itself, or the question's `use` of it."""
    if not use:
        return answer
    namespace: dict[str, Any] = {}
    exec(use, namespace)
    return partial(namespace["use"], answer)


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
        # SymPy's symbols are callable, but they are values.
        return "function" if callable(answer) and not hasattr(answer, "free_symbols") else "value"

    def value(self, name: str) -> Any:
        return self._guarded(to_plain, self.namespace[name])

    def call(self, name: str, calls: Sequence[Arguments], use: str = "") -> Iterator[Any]:
        function = as_used(self.namespace[name], use)
        state = self._error_state or ErrorState.current()
        for arguments in calls:
            yield self._guarded(lambda given: _result(function, given, state), arguments)

    def evaluate(self, name: str, samples: Sequence[Sample]) -> Any:
        with without_warnings():
            return self._guarded(lambda formula: _values(formula, samples), self.namespace[name])

    def lines(self, name: str) -> Any:
        # Imported late, since that package imports this module.
        from course_utils.checking.derivations.trees import plain_lines

        return self._guarded(plain_lines, self.namespace[name])

    def record(self, verdict: Verdict) -> None:
        if verdict.status != "correct":
            recent_failures.append(verdict)

    def _guarded(self, action: Any, argument: Any) -> Any:
        try:
            return action(argument)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # `sys.exit()` in an answer must not end the checks.
            return describe_error(error, self.namespace)


def _result(function: Any, arguments: Arguments, state: ErrorState) -> Any:
    """Call a function in the student's own error state, since it may rely on that."""
    try:
        with state.applied():
            return to_plain(function(*map(fresh, arguments)))
    except (FloatingPointError, Warning):
        # A notebook that makes every warning an error must not fail a right answer by that.
        with DEFAULT_STATE.applied():
            return to_plain(function(*map(fresh, arguments)))


def _values(formula: Any, samples: Sequence[Sample]) -> list[float] | Opaque:
    import sympy

    if not isinstance(formula, sympy.Expr):
        number = to_plain(formula)
        if isinstance(number, int | float):
            return [float(number)] * len(samples)
        if isinstance(formula, str):
            return Opaque("text (leave out the quotes)")
        return Opaque(f"a value of type {type(formula).__name__}")
    if formula.has(sympy.Derivative, sympy.Integral):
        formula = formula.doit()
    symbols = formula.free_symbols
    if unknown := sorted({str(symbol.name) for symbol in symbols} - set(samples[0])):
        return Opaque(f"a formula that also uses {', '.join(unknown)}")
    # Imported late, since that package imports this module.
    from course_utils.checking.derivations.evaluating import in_floats

    if (quick := in_floats(formula, samples)) is not None:
        return quick
    # SymPy sums some infinite series wrongly over floats, but fractions are slower.
    is_series = formula.has(sympy.Sum, sympy.Product)
    values = []
    for sample in samples:
        at = {
            n: sympy.Rational(str(x)) if is_series else sympy.sympify(x) for n, x in sample.items()
        }
        exact = formula.xreplace({symbol: at[symbol.name] for symbol in symbols})
        number = to_plain(exact if exact.is_Number else exact.doit().evalf())
        values.append(number if isinstance(number, float) else float("nan"))
    return values
