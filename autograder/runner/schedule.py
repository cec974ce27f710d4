"""Which version of an answer is graded, and the moments at which each question is tested.

A moment is the number of statements that have run.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import takewhile

from autograder.runner.statements import Statement
from course_utils.saved import markers
from course_utils.saved.locating import span_after_prompt
from course_utils.saved.manifest import QuestionOutline
from course_utils.saved.reading import Cell


def without_idle_stubs(statements: Sequence[Statement]) -> list[Statement]:
    """A stub that was left beside the real function must not stand in for it."""
    real = {n for s in statements for n in (*s.defines, *s.imports, *filter(s.replaces, s.assigns))}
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
        self.question, self._statements, self._cells = question, statements, cells
        self._span = span_after_prompt(cells, question.id)
        self._check = self._check_in(self._span)
        self._chosen = {name: self._choose(name) for name in question.names}
        self.first_moment = max(self._first_moment(name) for name in question.names)
        self.cell = statements[max(self._chosen.values()) if self._is_given else -1].cell

    @property
    def _is_given(self) -> bool:
        return all(place >= 0 for place in self._chosen.values())

    def versions(self, function: str) -> list[int]:
        """The statements that give this function: drafts, the chosen one, and later mends."""
        return [
            place
            for place, s in enumerate(self._statements)
            if function in s.binds
            and not s.is_stub
            and (place <= self._chosen[function] or self._mends(place, function))
        ]

    def next_moment(self, now: int, helpers: Collection[str]) -> int | None:
        """When a function or formula that has failed is next mended, or one of its helpers is."""
        for place in range(now, len(self._statements)):
            s = self._statements[place]
            mended = (*s.binds, *s.changes) if self._is_in_answer(s) else (*s.defines, *s.keeps)
            if any(self._mends(place, name) for name in self.question.names) or any(
                name in helpers and name not in self.question.names for name in mended
            ):
                return self._end_of_cell(place)
        return None

    def second_thoughts(self) -> list[Statement]:
        """Later statements that give a choice other options than those graded."""
        return [
            later
            for name, place in self._chosen.items()
            if self.question.kind == "choice" and place >= 0
            for later in self._statements[place + 1 :]
            if name in later.changes
            or (
                name in later.assigns and later.options not in ([], self._statements[place].options)
            )
        ]

    def _mends(self, place: int, name: str) -> bool:
        s = self._statements[place]
        if self.question.kind != "code":
            return name in s.assigns
        # Further down, a library's function is imported only to compare.
        return s.replaces(name) or (name in s.imports and self._is_in_answer(s))

    def _choose(self, name: str) -> int:
        """The last `def`, or else the last assignment above the check, or else the next one.

        Any after that is taken for a reuse of the name. Gives -1 if there is none at all.
        """
        is_code, statements = self.question.kind == "code", self._statements
        setting = [(p, s) for p, s in enumerate(statements) if name in s.binds or name in s.changes]
        if is_code and (defining := [place for place, s in setting if name in s.defines]):
            return defining[-1]
        giving = [
            (place, s)
            for place, s in setting
            if name in s.imports
            or (s.replaces(name) if is_code else name in s.assigns or name in s.changes)
        ]
        if answers := [place for place, s in giving if self._is_in_answer(s)]:
            return answers[-1]
        later = [place for place, s in giving if s.cell >= self._span.start]
        return later[0] if later else giving[-1][0] if giving else -1

    def _first_moment(self, name: str) -> int:
        """After the answer's cell, and after any helper that is defined above its check."""
        if (last := self._chosen[name]) < 0:
            return len(self._statements)
        if self.question.kind == "code" and self._is_in_answer(self._statements[last]):
            for place in range(last + 1, len(self._statements)):
                s = self._statements[place]
                if name in s.binds or not self._is_in_answer(s):
                    break
                last = place if s.defines else last
        return self._end_of_cell(last)

    def _end_of_cell(self, place: int) -> int:
        """Or of the part of it that comes before the check, or before the name is used again."""
        first, end = self._statements[place], place + 1
        check = self._check_in([first.cell])
        for s in self._statements[end:]:
            is_past_check = check and (first.cell, first.line) < check < (s.cell, s.line)
            if s.cell != first.cell or is_past_check or set(self.question.names) & set(s.binds):
                break
            end += 1
        return end

    def _check_in(self, places: Sequence[int]) -> tuple[int, int] | None:
        """The cell and line of the first call of this question's check."""
        call = markers.check_call(self.question.id)
        for place in (place for place in places if place >= 0):
            source = self._cells[place].source
            if found := call.search(source):
                return place, source.count("\n", 0, found.start()) + 1
        return None

    def _is_in_answer(self, s: Statement) -> bool:
        """In the answer cell, a copy of it, or a cell added below it, and above the check."""
        if s.cell < 0:
            return False
        cell, question = self._cells[s.cell], self.question.id
        if markers.answer_comment(question) in cell.source or cell.id == markers.answer_cell_id(
            question
        ):
            check = self._check_in([s.cell])
            return not check or s.line <= check[1]
        if self._check:
            return s.cell >= self._span.start and (s.cell, s.line) <= self._check
        # With the check deleted, only a choice's new options show that they are no reuse.
        run = takewhile(lambda place: self._cells[place].kind == "code", self._span)
        return self.question.kind == "choice" and bool(s.options or s.changes) and s.cell in run
