"""Work out from a notebook's text when each question may need testing.

A moment is the number of statements that have run, so statement `i` ends at moment `i + 1`.
A version is a statement that gives the answer a value.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import takewhile

from course_utils.engine.runner.statements import SETUP_CELL, Statement
from course_utils.engine.runner.which_answer import Occasion
from course_utils.notebook_file.answer_cells import is_answer_cell
from course_utils.notebook_file.locating import span_after_prompt
from course_utils.notebook_file.manifest import Question
from course_utils.notebook_file.reading import Cell


def without_leftover_stubs(
    statements: Sequence[Statement], questions: Collection[Question]
) -> list[Statement]:
    """Drop a stub left beside the real function, unless a check shows the student its effect."""
    unchecked = {q.id for q in questions if not any(s.is_check_of(q.id) for s in statements)}
    written = {name for name in unchecked if any(s.gives_function(name) for s in statements)}
    return [s for s in statements if not (s.is_stub and written.issuperset(s.binds))]


def with_kept_functions(
    statements: Sequence[Statement], schedules: Collection["Schedule"]
) -> list[Statement]:
    """Mark each version of a function, so that it can be tested after its name is reused."""
    marked = list(statements)
    for schedule in schedules:
        if schedule.question.kind == "code":
            for index in schedule.versions:
                keeps = (*marked[index].keeps, schedule.question.id)
                marked[index] = replace(marked[index], keeps=keeps)
    return marked


class Schedule:
    """The moments at which to test one question. It is also tested whenever its check runs."""

    def __init__(
        self, question: Question, statements: Sequence[Statement], cells: Sequence[Cell]
    ) -> None:
        self.question, self._statements, self._cells = question, statements, cells
        # The index of each version.
        self.versions = sorted({i for name in question.names for i in self._versions_of(name)})
        checks = [index for index, s in enumerate(statements) if s.is_check_of(question.id)]
        # The moment of the last check or, if there is none, the moment at which one is assumed.
        self.last_check = checks[-1] + 1 if checks else self._assumed_check()
        self.occasions = {self.last_check: Occasion.ASSUMED_CHECK}
        for index in self.versions:
            moment = self._end_of_version(index)
            is_lost_unseen = self._is_erased(index) if checks else question.kind == "code"
            if moment > self.last_check:
                self.occasions[moment] = Occasion.NEW_VERSION
            elif is_lost_unseen:
                self.occasions.setdefault(moment, Occasion.REPLACED)

    def next_helper_change(self, now: int, helpers: Collection[str]) -> int | None:
        """Find the next moment at which one of these names has a new value, if there is one."""
        for index in range(now, len(self._statements)):
            statement = self._statements[index]
            touched = {*statement.defines, *statement.assigns, *statement.changes}
            if touched.intersection(helpers).difference(self.question.names):
                return self._end_of_version(index)
        return None

    def cell_at(self, moment: int) -> int:
        """Find the cell that last set the answer before this moment."""
        before = self._statements[:moment]
        setting = [s for s in before if any(map(s.sets, self.question.names))]
        return (setting or before)[-1].cell

    def _versions_of(self, name: str) -> list[int]:
        """List the index of each statement that gives this name a value that could be graded."""
        indexed = list(enumerate(self._statements))
        if self.question.kind != "code":
            return [index for index, s in indexed if name in (*s.assigns, *s.changes)]
        versions = [index for index, s in indexed if s.gives_function(name)]
        # Beside the student's own function, a library's is imported only to compare.
        by_student = [index for index in versions if name not in self._statements[index].imports]
        return by_student or versions

    def _is_erased(self, index: int) -> bool:
        """Tell whether the next thing to happen to this version is a stub or a `...`."""
        names = set(filter(self._statements[index].sets, self.question.names))
        for later in range(index + 1, self.last_check):
            if any(map(self._statements[later].sets, names)):
                return self._statements[later].is_placeholder
        return False

    def _assumed_check(self) -> int:
        """Choose the moment at which to test an answer that has no check."""
        likeliest = [self._likeliest_version(name) for name in self.question.names]
        end = len(self._statements)
        return max(end if i is None else self._end_of_version(i) for i in likeliest)

    def _likeliest_version(self, name: str) -> int | None:
        """Guess which version a deleted check would have seen. The first rule to apply decides."""
        versions = {index: self._statements[index] for index in self._versions_of(name)}
        by_def = [index for index, s in versions.items() if name in s.defines]
        if by_def:
            return by_def[-1]
        span = span_after_prompt(self._cells, self.question.id)
        in_place = [index for index, s in versions.items() if self._is_in_answers_place(s, span)]
        if in_place:
            return in_place[-1]
        below_prompt = (index for index, s in versions.items() if s.cell >= span.start)
        return next(below_prompt, max(versions, default=None))

    def _is_in_answers_place(self, statement: Statement, span: range) -> bool:
        """Tell whether a statement stands where the answer belongs. `span` is below the prompt."""
        if statement.cell == SETUP_CELL:
            return False
        if is_answer_cell(self._cells[statement.cell], self.question.id):
            return True
        if self.question.kind != "choice":
            return False
        # A choice may also be changed in the cells below. Option keys show that a statement does
        # so, and is not reusing the name for something else.
        code_below_prompt = takewhile(lambda index: self._cells[index].kind == "code", span)
        are_keys = statement.options and not any(" " in text for text in statement.options)
        return statement.cell in code_below_prompt and bool(are_keys or statement.changes)

    def _end_of_version(self, index: int) -> int:
        """Find the moment to test a version: its cell's end, its check, or its replacement."""
        first, question = self._statements[index], self.question
        already_set: set[str] = set()
        for end in range(index, len(self._statements)):
            statement = self._statements[end]
            names = set(question.names).intersection(statement.binds)
            # A choice may be built in steps, and only the last is an answer.
            is_replaced = not question.is_guessable and not already_set.isdisjoint(names)
            if statement.cell != first.cell or is_replaced:
                return end
            if statement.is_check_of(question.id):
                return end + 1
            already_set |= names
        return len(self._statements)
