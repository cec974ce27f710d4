"""Where a question's answer is expected: from its prompt or its answer cell to its check."""

from collections.abc import Sequence
from functools import cache
from itertools import takewhile

from autograder.runner.statements import SETUP_CELL, Statement
from course_utils.saved import markers
from course_utils.saved.locating import span_after_prompt
from course_utils.saved.manifest import QuestionOutline
from course_utils.saved.reading import Cell


class AnswerArea:
    def __init__(self, question: QuestionOutline, cells: Sequence[Cell]) -> None:
        self._question, self._cells = question, cells
        span = span_after_prompt(cells, question.id)
        self.start = span.start
        self.check_lines = cache(self._check_lines)
        self._is_answer_cell = cache(self._has_landmark)
        check = next((place for place in span if self.check_lines(place)), None)
        self._up_to_check = range(0) if check is None else range(span.start, check + 1)
        self._code_below_prompt = set(takewhile(lambda place: cells[place].kind == "code", span))

    def __contains__(self, statement: Statement) -> bool:
        cell = statement.cell
        if cell in self._up_to_check or self._is_answer_cell(cell):
            return statement.line <= max(self.check_lines(cell), default=statement.line)
        if self._up_to_check or self._question.kind != "choice":
            return False
        # With the check deleted, only a choice's new options show that they are no reuse.
        are_keys = statement.options and not any(" " in text for text in statement.options)
        return cell in self._code_below_prompt and bool(are_keys or statement.changes)

    def _check_lines(self, place: int) -> list[int]:
        source = "" if place == SETUP_CELL else self._cells[place].source
        if "grader.check" not in source:
            return []
        is_check = markers.check_call(self._question.id).search
        lines = enumerate(source.split("\n"), start=1)
        return [number for number, line in lines if is_check(line.partition("#")[0])]

    def _has_landmark(self, place: int) -> bool:
        return place != SETUP_CELL and (
            markers.answer_comment(self._question.id) in self._cells[place].source
            or self._cells[place].id == markers.answer_cell_id(self._question.id)
        )
