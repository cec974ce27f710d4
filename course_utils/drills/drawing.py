"""A drill, and the versions that are drawn from it."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import ModuleType
from typing import TYPE_CHECKING

from course_utils.drills.answers import Answer, same_answer

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Every question is worth this, so that one, two or three steps each get whole points.
POINTS = 6
MOST_STEPS = 3
_MOST_TRIES = 2_000


class Rejected(Exception):
    """The numbers just drawn make a poor question, so others are drawn."""


class NoVersion(Exception):
    """A drill rejects all the numbers that it draws."""


def require(condition: object) -> None:
    """Draw again unless this holds. Use it to rule out ties, trivial cases and large numbers."""
    if not condition:
        raise Rejected


@dataclass(frozen=True)
class Blank:
    """One thing that a student must find."""

    # Markdown, such as "$c$" or "The best action".
    label: str
    answer: Answer
    # The result of each known mistake, by a sentence that says what the student did.
    mistakes: Mapping[str, Answer] = field(default_factory=dict)
    # For a choice. The answer and the mistakes' results are among them.
    options: Sequence[str] = ()

    def mistakes_giving(self, result: Answer) -> list[str]:
        return [mistake for mistake, known in self.mistakes.items() if same_answer(known, result)]


@dataclass(frozen=True)
class Figure:
    """A small picture for a prompt. It must read well in black and white."""

    draw: Callable[["Axes"], object]
    # All that the picture tells, for those who cannot see it.
    description: str


@dataclass(frozen=True)
class Version:
    """One question, with its numbers. Its texts are Markdown, and may be indented.

    Its steps are its `blanks` and the items of its `rubric`, and they share its points equally.
    """

    prompt: str
    solution: str
    # Works out every blank's answer in another way, given the problem's reference.py. It returns
    # them as a list. It also asserts what an argument takes for granted, and that no answer ties.
    recompute: Callable[[ModuleType], Sequence[Answer]]
    blanks: Sequence[Blank] = ()
    # What a written argument must do.
    rubric: Sequence[str] = ()
    figure: Figure | None = None

    @property
    def answers(self) -> tuple[Answer, ...]:
        return tuple(blank.answer for blank in self.blanks)

    @property
    def wording(self) -> tuple[str, str]:
        """All that it tells a student. Two versions with the same wording are one question."""
        return self.prompt, self.figure.description if self.figure else ""

    @property
    def step_count(self) -> int:
        return len(self.blanks) + len(self.rubric)

    @property
    def fault_in_steps(self) -> str:
        """What is wrong with the number of steps, if anything."""
        if 1 <= self.step_count <= MOST_STEPS:
            return ""
        return f"it must have from 1 to {MOST_STEPS} blanks and rubric items in all"

    @property
    def points_per_step(self) -> int:
        return POINTS // self.step_count


@dataclass(frozen=True)
class Drill:
    """A kind of question. `drill` explains the fields."""

    name: str
    title: str
    parts: tuple[str, ...]
    minutes: int
    practises: tuple[str, ...]
    make_version: Callable[[random.Random], Version]

    def draw(self, seed: object) -> Version:
        """Give the version for this seed. No known mistake gives one of its answers."""
        rng = random.Random(f"{self.name} {seed}")
        for _ in range(_MOST_TRIES):
            try:
                version = self.make_version(rng)
            except Rejected:
                continue
            if not any(blank.mistakes_giving(blank.answer) for blank in version.blanks):
                prompt, solution = _unindented(version.prompt), _unindented(version.solution)
                return replace(version, prompt=prompt, solution=solution)
        raise NoVersion(
            f"all of {_MOST_TRIES:,} draws were rejected. Loosen each `require`, and see that no "
            "known mistake always gives the right answer."
        )


def drill(
    title: str, *, parts: str = "", minutes: int, practises: Sequence[str] = ()
) -> Callable[[Callable[[random.Random], Version]], Drill]:
    """Make a drill of a function that takes a `random.Random` and returns a `Version`.

    :param title: what it asks, in a few words that give no answer away.
    :param parts: the problem's lettered parts that it tests, such as "b, c".
    :param minutes: how long a prepared student takes. On a quiz, drills of one problem with the
        same parts and minutes can stand in for each other.
    :param practises: the ids of the homework's questions for which it is good practice.
    """
    letters = tuple(parts.replace(",", " ").split())
    return lambda function: Drill(
        function.__name__, title, letters, minutes, tuple(practises), function
    )


def drills_in(module: ModuleType) -> list[Drill]:
    """List the drills of a problem's drills.py, in the order in which they are written."""
    return [value for value in vars(module).values() if isinstance(value, Drill)]


def _unindented(text: str) -> str:
    # Not `textwrap.dedent`, since a table that was put into the text has no indent of its own.
    return "\n".join(line.strip() for line in text.strip().splitlines())
