"""What a problem's checks.py and attempts.py are written with. See docs/authoring.md."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from course_utils.checking import Probe
from course_utils.checking.plain import Fn
from course_utils.checking.results import ATOL, Compare

__all__ = [
    "Attempts",
    "Call",
    "Cases",
    "Check",
    "Choice",
    "Code",
    "Fn",
    "Formula",
    "Property",
    "call",
]

Call = tuple[Any, ...]
F = TypeVar("F", bound=Callable[..., Any])


def call(*arguments: Any) -> Call:
    """One input. Lists, tuples and pandas data become arrays, and NumPy scalars plain numbers."""
    arrays = (
        np.array(a) if isinstance(a, list | tuple) or hasattr(a, "to_numpy") else a
        for a in arguments
    )
    return tuple(a.item() if isinstance(a, np.generic) else a for a in arrays)


@dataclass(frozen=True)
class Cases:
    """Inputs on which the student's results must all match the reference's.

    `compare(got, expected, *arguments)` replaces the comparison of values. It gets float arrays,
    or tuples of them, and returns a complaint or None. Its source ships with the test.
    """

    title: str
    calls: Sequence[Call]
    weight: float = 1
    compare: Compare | None = None


@dataclass(frozen=True)
class Property:
    """`holds(probe, data)` calls the student's function, and raises Mismatch to reject it.

    Its source and `data` ship with the test.
    """

    title: str
    holds: Callable[[Probe, Any], None]
    data: Any = None
    weight: float = 1


@dataclass(frozen=True)
class Code:
    """A function. Each group that `hidden(rng)` returns passes or fails as a whole."""

    public: Cases | Property
    hidden: Callable[[np.random.Generator], Sequence[Cases | Property]]
    # The names of the parts, where the result is a tuple.
    parts: Sequence[str] = ()
    # Other right conventions, as functions: a result that matches any one of them passes.
    also: Sequence[Callable[..., Any]] = ()
    atol: float = ATOL
    # Lets a result's first axis differ in length from the reference's, for `compare` to judge.
    any_length: bool = False


@dataclass(frozen=True)
class Formula:
    """A SymPy expression. `domain` gives each symbol an open interval (low, high) or a list.

    Where several answers are right only together, `answers` gives each one's symbols, and
    `combine(*values)` gives the quantity that is compared.
    """

    domain: Mapping[str, tuple[float, float] | list[Any]]
    answers: Mapping[str, Sequence[str]] = field(default_factory=dict)
    combine: Callable[..., Any] | None = None


@dataclass(frozen=True)
class Choice:
    """One of `options` or, with `many`, a list of them."""

    options: Sequence[Any]
    many: bool = False


Check = Code | Formula | Choice


@dataclass(frozen=True)
class Declared:
    """An attempt as its author declared it. A right one has no diagnosis."""

    question: str
    answer: Callable[..., Any] | tuple[str, ...]
    diagnosis: str = ""
    advice: str = ""
    hidden_only: bool = False
    line: int = 0


def _authors_line() -> int:
    frame = inspect.currentframe()
    while frame and frame.f_globals is globals():
        frame = frame.f_back
    return frame.f_lineno if frame else 0


class Attempts:
    """Known wrong answers with their diagnoses, and right answers that look different.

    The public check must name each wrong one, unless it is a choice or `hidden_only`.
    """

    def __init__(self) -> None:
        self.declared: list[Declared] = []
        # Where `wrong` or `right` was called, but its result has decorated nothing.
        self.idle_lines: set[int] = set()

    def wrong(
        self, question: str, diagnosis: str, advice: str, hidden_only: bool = False
    ) -> Callable[[F], F]:
        line = _authors_line()
        self.idle_lines.add(line)

        def declare(function: F) -> F:
            self.idle_lines.discard(line)
            self.declared.append(Declared(question, function, diagnosis, advice, hidden_only, line))
            return function

        return declare

    def right(self, question: str) -> Callable[[F], F]:
        return self.wrong(question, "", "")

    def wrong_value(
        self, question: str, source: str | tuple[str, ...], diagnosis: str, advice: str
    ) -> None:
        """A formula or a choice, as the Python text that a student would type."""
        sources = (source,) if isinstance(source, str) else source
        self.declared.append(Declared(question, sources, diagnosis, advice, line=_authors_line()))

    def right_value(self, question: str, source: str | tuple[str, ...]) -> None:
        self.wrong_value(question, source, "", "")
