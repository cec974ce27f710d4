"""Which version of an answer is graded, and the moments at which each question is tested.

A moment is the number of statements that have run.
"""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cache

from autograder.runner.answer_area import AnswerArea
from autograder.runner.statements import Statement
from course_utils.saved.manifest import QuestionOutline
from course_utils.saved.reading import Cell


def without_idle_stubs(
    statements: Sequence[Statement], answers: Collection[str]
) -> list[Statement]:
    """A stub that was left beside the real function must not stand in for it."""
    real = {name for s in statements for name in s.defines}
    real |= {n for s in statements for n in s.binds if n in answers and s.gives_function(n)}
    return [s for s in statements if not (s.is_stub and real.issuperset(s.binds))]


def with_kept_functions(
    statements: Sequence[Statement], schedules: Collection["Schedule"]
) -> list[Statement]:
    marked = list(statements)
    for schedule in (schedule for schedule in schedules if schedule.question.kind == "code"):
        for name in schedule.question.names:
            for place in schedule.versions(name):
                marked[place] = replace(marked[place], keeps=(*marked[place].keeps, name))
    return marked


class Schedule:
    """One question's. Places are those of statements."""

    def __init__(
        self, question: QuestionOutline, statements: Sequence[Statement], cells: Sequence[Cell]
    ) -> None:
        self.question, self._statements = question, statements
        self.area = AnswerArea(question, cells)
        self._chosen = {name: self._choose(name) for name in question.names}
        places = [place for place in self._chosen.values() if place is not None]
        is_given = len(places) == len(question.names)
        self.first_moment = max(map(self._end_of_cell, places)) if is_given else len(statements)
        self.cell = statements[max(places) if is_given else -1].cell

    def versions(self, function: str) -> list[int]:
        """The statements that give this function: drafts, the chosen one, and later mends."""
        if (chosen := self._chosen[function]) is None:
            return []
        return [
            place
            for place, s in enumerate(self._statements)
            if function in s.binds
            and not s.is_stub
            and (place <= chosen or self._mends(s, function))
        ]

    def next_moment(
        self, now: int, has_passed: bool, helpers: Callable[[], Collection[str]]
    ) -> int | None:
        """When a failed answer or its helpers are next mended.

        One that has passed is tested again only if a helper gets a new `def` above its check.
        """
        own, helpers = set(self.question.names), cache(helpers)
        known = set() if has_passed else {n for s in self._statements[:now] for n in s.binds}
        for place in range(now, len(self._statements)):
            s = self._statements[place]
            if has_passed:
                touched = set(s.defines if s.defines and s in self.area else ())
            elif any(self._mends(s, name) for name in own):
                return self._end_of_cell(place)
            elif s in self.area:
                touched = {*s.binds, *s.changes}
            else:
                touched = known.intersection((*s.defines, *s.keeps))
            if (touched := touched - own) and not touched.isdisjoint(helpers()):
                return self._end_of_cell(place)
        return None

    def second_thoughts(self) -> list[Statement]:
        """Later statements that give a choice other options than those graded."""
        return [
            later
            for name, place in self._chosen.items()
            if self.question.kind == "choice" and place is not None
            for later in self._statements[self.first_moment :]
            if name in later.changes
            or (
                name in later.assigns and later.options not in ([], self._statements[place].options)
            )
        ]

    def _mends(self, s: Statement, name: str) -> bool:
        if self.question.kind != "code":
            return name in s.assigns
        if name not in s.imports:
            return s.gives_function(name)
        # Beside a `def`, or further down, a library's function is imported only to compare.
        chosen = self._chosen[name]
        return (
            s in self.area and chosen is not None and name not in self._statements[chosen].defines
        )

    def _choose(self, name: str) -> int | None:
        """The last `def`, or else the last assignment above the check, or else the next one."""
        setting = {p: s for p, s in enumerate(self._statements) if name in (*s.binds, *s.changes)}
        if self.question.kind != "code":
            giving = [place for place, s in setting.items() if name in (*s.assigns, *s.changes)]
        elif defining := [place for place, s in setting.items() if name in s.defines]:
            return defining[-1]
        else:
            giving = [place for place, s in setting.items() if s.gives_function(name)]
            giving = [place for place in giving if name not in setting[place].imports] or giving
        if answers := [place for place in giving if setting[place] in self.area]:
            return answers[-1]
        if not (later := [place for place in giving if setting[place].cell >= self.area.start]):
            return giving[-1] if giving else None
        # A choice is tested only once, so all the steps in its cell must have run.
        steps = [place for place in later if setting[place].cell == setting[later[0]].cell]
        return steps[-1] if self.question.kind == "choice" else later[0]

    def _end_of_cell(self, place: int) -> int:
        """Or of the part of it that comes before the check, or before the name is used again."""
        first, own = self._statements[place], set(self.question.names)
        check = min(
            (n for n in self.area.check_lines(first.cell) if n > first.line), default=math.inf
        )
        for end in range(place + 1, len(self._statements)):
            s = self._statements[end]
            if s.cell != first.cell or s.line > check or not own.isdisjoint(s.binds):
                return end
        return len(self._statements)
