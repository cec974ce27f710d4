"""What the grader knows of a notebook's top-level statements. It never parses them itself."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from course_utils.checking.plain import Raised
from course_utils.checking.verdict import VerdictStatus
from course_utils.engine.runner.child import ANY_NAME, EVERY_QUESTION
from course_utils.engine.runner.disclosure import Quote, error_type
from course_utils.notebook_file.answered import setting_pattern
from course_utils.notebook_file.reading import Cell

# The index of the course's set-up, which runs before the notebook's own cells.
SETUP_CELL = -1


@dataclass(frozen=True)
class Statement:
    """A top-level statement, as `child.summaries` describes it. `index` counts within its cell."""

    cell: int
    index: int
    line: int
    text: str
    # Every name that it sets.
    binds: list[str]
    # The names set by `def` or `class`, by `import`, and in other ways. These leave out
    # placeholders, such as an untouched `...`.
    defines: list[str]
    imports: list[str]
    assigns: list[str]
    # The names whose values it changes in place, as `append` does.
    changes: list[str]
    calls: list[str]
    # The strings in `x = ["a", "c"]` or `x = "a"`.
    options: list[str]
    # Whether it is a `def` or a class whose body is a placeholder.
    is_stub: bool
    # The questions that it checks by name, and whether it may check others, as a loop can.
    checks: list[str]
    may_check: bool
    # The code questions whose function the child keeps afterwards, in case the name is reused.
    keeps: tuple[str, ...] = ()

    @property
    def is_placeholder(self) -> bool:
        """Whether the names that it binds get no real value, as with a stub or `x = ...`."""
        return not (self.defines or self.imports or self.assigns or self.changes)

    def sets(self, name: str) -> bool:
        return name in self.binds or name in self.changes

    def is_check_of(self, question: str) -> bool:
        return question in self.checks or EVERY_QUESTION in self.checks

    def gives_function(self, name: str) -> bool:
        """Tell whether it may give this name a function. `f = f(x)` does not count."""
        is_assigned = name in self.assigns and name not in self.calls
        return name in self.defines or name in self.imports or is_assigned

    def failure(
        self, status: VerdictStatus, problem: str, error: Raised | None = None
    ) -> "Failure":
        place = failure_place(self.cell, self.line, self.text)
        return Failure(self.cell, status, place, problem, self.binds, error)


@dataclass(frozen=True)
class Failure:
    """A statement that did not finish, or a cell that did not parse."""

    cell: int
    status: VerdictStatus
    # As in "cell 3, line 1 (`1 / 0`)".
    place: str
    # As in "raised ZeroDivisionError: division by zero".
    problem: str
    # The names that it was meant to set. None for a cell that did not parse.
    binds: list[str] | None = None
    # None after a crash or a hang.
    error: Raised | None = None
    # Whether the code had been given a hidden input by then, which its error could repeat.
    follows_hidden_test: bool = field(default=False, compare=False)

    @property
    def text(self) -> str:
        return f"{self.place} {self.problem}"

    @property
    def lacks_something(self) -> bool:
        """Whether the code needs a file or a package that the student may well have had."""
        return bool(self.error and self.error.lacks)

    @property
    def could_set_any_name(self) -> bool:
        return ANY_NAME in (self.binds or ())

    def quote(self, cells: Sequence[Cell]) -> Quote:
        if self.error and self.follows_hidden_test:
            return Quote(self.text, f"{self.place} raised {error_type(self.error, cells)}")
        return Quote(self.text, self.text)

    @property
    def undefined_name(self) -> str:
        return self.error.undefined_name if self.error else ""

    def could_set(self, names: Collection[str], cells: Sequence[Cell]) -> bool:
        """Tell whether the code that failed was meant to set one of these names."""
        if self.binds is not None:
            return any(name in self.binds for name in names)
        source = "" if self.cell == SETUP_CELL else cells[self.cell].source
        return bool(setting_pattern(list(names)).search(source))


@dataclass(frozen=True)
class StatementResult:
    """How a statement ended, and the questions whose checks it called."""

    failure: Failure | None = None
    checked: tuple[str, ...] = ()


def failure_place(cell: int, line: int, text: str) -> str:
    return f"cell {cell + 1}, line {line} (`{text}`)"
