"""Find where a question's answer is expected, in a notebook whose check was deleted."""

from collections.abc import Sequence
from itertools import takewhile

from course_utils.engine.runner.statements import SETUP_CELL, Statement
from course_utils.notebook_file import markers
from course_utils.notebook_file.locating import span_after_prompt
from course_utils.notebook_file.manifest import Question
from course_utils.notebook_file.reading import Cell


class AnswerArea:
    """The statements that stand where the answer belongs. Test for one with `in`."""

    def __init__(self, question: Question, cells: Sequence[Cell]) -> None:
        self._question, self._cells = question, cells
        span = span_after_prompt(cells, question.id)
        self.start = span.start
        self._code_below_prompt = set(takewhile(lambda index: cells[index].kind == "code", span))

    def __contains__(self, statement: Statement) -> bool:
        if self._is_answer_cell(statement.cell):
            return True
        if self._question.kind != "choice":
            return False
        # A choice may also be changed in the cells below. Option keys show that a statement does
        # so, and is not reusing the name for something else.
        are_keys = statement.options and not any(" " in text for text in statement.options)
        return statement.cell in self._code_below_prompt and bool(are_keys or statement.changes)

    def _is_answer_cell(self, index: int) -> bool:
        return index != SETUP_CELL and (
            markers.answer_comment(self._question.id) in self._cells[index].source
            or self._cells[index].id == markers.answer_cell_id(self._question.id)
        )
