"""What the grader knows of a notebook's top-level statements. It never parses them itself."""

from dataclasses import dataclass

from course_utils.checking.verdict import Status

SETUP_CELL = -1


@dataclass(frozen=True)
class Statement:
    cell: int
    index: int
    line: int
    text: str
    # Every name that it sets. The next three leave out placeholders, such as an untouched `...`.
    binds: list[str]
    defines: list[str]
    imports: list[str]
    assigns: list[str]
    # In place, as `append` does.
    changes: list[str]
    calls: list[str]
    # For `x = ["a", "c"]` or `x = "a"`, the texts.
    options: list[str]
    is_stub: bool
    # Code questions whose function is kept after it, whatever later becomes of the name.
    keeps: tuple[str, ...] = ()

    def gives_function(self, name: str) -> bool:
        """Without a `def` of its own. `f = f(x)` is no new version of `f`."""
        return name in self.imports or (name in self.assigns and name not in self.calls)

    def failure(self, status: Status, what: str, undefined_name: str = "") -> "Failure":
        text = failure_text(self.cell, self.line, self.text, what)
        return Failure(self.cell, status, text, self.binds, undefined_name)


@dataclass(frozen=True)
class Failure:
    """A statement that did not finish, or a cell that did not parse (which binds nothing)."""

    cell: int
    status: Status
    text: str
    binds: list[str] | None = None
    undefined_name: str = ""


def failure_text(cell: int, line: int, text: str, what: str) -> str:
    return f"cell {cell + 1}, line {line} (`{text}`) {what}"
