"""The classes with which an author writes a problem's checks.py and attempts.py.

Each kind of autograded question is a class here: `Code`, `Formula`, `Derivation`, `Choice` and
`Value`. docs/authoring.md shows how to use them, and docs/architecture.md how to add a kind.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, TypeVar

import numpy as np

from autograder.arguments import source_of, stored_argument
from course_utils.checking import Probe
from course_utils.checking.plain import Fn, Rebuilt
from course_utils.checking.results import ATOL, Compare
from course_utils.notebook_file.manifest import Kind

__all__ = [
    "Attempts",
    "Call",
    "Cases",
    "Check",
    "Choice",
    "Code",
    "Derivation",
    "Fn",
    "Form",
    "Formula",
    "Property",
    "Value",
    "call",
    "table",
]

Call = tuple[Any, ...]
F = TypeVar("F", bound=Callable[..., Any])


def call(*arguments: Any) -> Call:
    """Make one test input: the arguments with which the student's function is called.

    Lists, tuples and pandas data become arrays, and NumPy scalars become plain numbers. Text,
    dicts and whatever is inside `table(...)` arrive as they are.
    """
    return tuple(map(stored_argument, arguments))


def table(data: Any) -> Rebuilt:
    """Pass a DataFrame or a Series to `call` with its labels, rather than as an array."""
    return Rebuilt(source_of(data))


def fit_and_predict(model_class: Any, X_train: Any, y_train: Any, X_test: Any) -> Any:
    """How a class is tested, unless its Code has another `use`."""
    model = model_class()
    model.fit(X_train, y_train)
    return model.predict(X_test)


@dataclass(frozen=True)
class Cases:
    """A group of inputs on which the student's results must all match the reference's.

    `weight` sets a hidden group's share of the hidden points. `compare(got, expected, *arguments)`
    replaces the comparison of values. It gets numbers as float arrays, with a table's lined up by
    label, and text and dicts as they are, or a tuple of these. It returns a message that says what
    is wrong, or None. Its source ships with the test.
    """

    title: str
    calls: Sequence[Call]
    weight: float = 1
    compare: Compare | None = None
    # Unset it where the expected result would give another question's answer away.
    shows_expected: bool = True


@dataclass(frozen=True)
class Property:
    """A test that chooses its own calls of the student's function.

    `holds(probe, data)` makes the calls through `probe`, and raises Mismatch to reject the answer.
    Its source and `data` ship with the test.
    """

    title: str
    holds: Callable[[Probe, Any], None]
    data: Any = None
    weight: float = 1


@dataclass(frozen=True)
class Code:
    """The check of a question whose answer is a function or a class.

    Students can run the `public` test. `hidden(rng)` returns the hidden groups, each of which
    passes or fails as a whole.
    """

    kind: ClassVar[Kind] = "code"
    public: Cases | Property
    hidden: Callable[[np.random.Generator], Sequence[Cases | Property]]
    # The names of the parts, where the result is a tuple.
    parts: Sequence[str] = ()
    # Other right conventions, as functions: a result that matches any one of them passes.
    also: Sequence[Callable[..., Any]] = ()
    # The absolute tolerance, which is added to the relative one.
    atol: float = ATOL
    # Lets a result's first axis differ in length from the reference's, for `compare` to judge.
    any_length: bool = False
    # Whether a table's rows and a dict's keys must be in the reference's order, as after a sort.
    ordered: bool = False
    # `use(answer, *arguments)` gives the result to compare, where a plain call would not. It runs
    # beside the student's code, and its source ships with the tests.
    use: Callable[..., Any] | None = None


@dataclass(frozen=True)
class Formula:
    """The check of a question whose answer is a SymPy expression, compared at sampled values.

    `domain` gives each symbol an open interval (low, high) or a list of values. Where several
    answers are right only together, `answers` gives each one's symbols, and `combine(*values)`
    gives the quantity that is compared.
    """

    kind: ClassVar[Kind] = "formula"
    domain: Mapping[str, tuple[float, float] | list[Any]]
    answers: Mapping[str, Sequence[str]] = field(default_factory=dict)
    combine: Callable[..., Any] | None = None


@dataclass(frozen=True)
class Form:
    """A derivation's goal, or a form on the way to it, known by what a line is made of.

    `words` tell students what it is, and can follow "Go on to". A feature is a symbol's name, or
    one of the words that docs/authoring.md lists.
    """

    words: str
    # Features on which the line's value depends.
    has: Sequence[str] = ()
    lacks: Sequence[str] = ()
    # The most times that a feature may appear.
    at_most: Mapping[str, int] = field(default_factory=dict)
    # The feature that the line is as a whole, such as "sum".
    outermost: str = ""


@dataclass(frozen=True)
class Derivation:
    """The check of a question whose answer is a list of equal SymPy expressions.

    `domain` gives each free symbol's entries an interval (low, high), a list of values, the name of
    a size that they are indices of, or "probabilities", "symmetric" or "covariance". `facts` define
    the other symbols, by expressions from reference.py or by text, as in
    {"risk": reference.best_risk, "total[k]": "Sum(X[n, k], n)"}. The last of the `forms` is the
    goal. The others are never required: they are hints, and steps for partial credit.
    """

    kind: ClassVar[Kind] = "derivation"
    domain: Mapping[str, tuple[float, float] | list[Any] | str]
    forms: Sequence[Form]
    facts: Mapping[str, Any] = field(default_factory=dict)
    # What the notebook prints, and so earns nothing: the names of facts, and perhaps "goal".
    printed: Sequence[str] | None = None


@dataclass(frozen=True)
class Choice:
    """The check of a question whose answer is one of `options` or, with `many`, a list of them."""

    kind: ClassVar[Kind] = "choice"
    options: Sequence[Any]
    many: bool = False


@dataclass(frozen=True)
class Value:
    """The check of a question whose answer is one number, text, list, dict or table."""

    kind: ClassVar[Kind] = "value"
    # As for Code.
    atol: float = ATOL
    ordered: bool = False
    # Whether the public test knows the answer's type, length and labels. Unset it if they tell.
    public_form: bool = True


Check = Code | Formula | Derivation | Choice | Value


@dataclass(frozen=True)
class DeclaredAttempt:
    """An attempt as its author declared it. A right one has no diagnosis."""

    question: str
    answer: Callable[..., Any] | tuple[str, ...]
    diagnosis: str = ""
    advice: str = ""
    hidden_only: bool = False
    line: int = 0


def _authors_line() -> int:
    """Return the line of attempts.py that is calling into this module."""
    frame = inspect.currentframe()
    while frame and frame.f_globals is globals():
        frame = frame.f_back
    return frame.f_lineno if frame else 0


class Attempts:
    """Collects known wrong answers with their diagnoses, and right answers that look different.

    The public test must diagnose each wrong one, unless it is a choice, a value or `hidden_only`.
    """

    def __init__(self) -> None:
        self.declared: list[DeclaredAttempt] = []
        # The lines that call `wrong` or `right` without decorating a function.
        self.unused_lines: set[int] = set()

    def wrong(
        self, question: str, diagnosis: str, advice: str, hidden_only: bool = False
    ) -> Callable[[F], F]:
        """Declare the decorated function as a wrong answer, with what its students are told."""
        line = _authors_line()
        self.unused_lines.add(line)

        def declare(function: F) -> F:
            self.unused_lines.discard(line)
            self.declared.append(
                DeclaredAttempt(question, function, diagnosis, advice, hidden_only, line)
            )
            return function

        return declare

    def right(self, question: str) -> Callable[[F], F]:
        """Declare the decorated function as a right answer."""
        return self.wrong(question, "", "")

    def wrong_value(
        self, question: str, source: str | tuple[str, ...], diagnosis: str, advice: str
    ) -> None:
        """Declare a wrong formula, choice or value, as the Python text that a student types.

        For a derivation, give a tuple of the lines after the first.
        """
        sources = (source,) if isinstance(source, str) else source
        self.declared.append(
            DeclaredAttempt(question, sources, diagnosis, advice, line=_authors_line())
        )

    def right_value(self, question: str, source: str | tuple[str, ...]) -> None:
        """Declare a right formula, choice or value, as the Python text that a student types."""
        self.wrong_value(question, source, "", "")
