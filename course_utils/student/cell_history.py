"""Record the cells that run in this kernel, so that a check can report an error in one."""

import ast
import linecache
from dataclasses import dataclass
from typing import Any

from course_utils.checking.answers import describe_error
from course_utils.checking.plain import Raised
from course_utils.notebook_file.answer_cells import is_answer_cell
from course_utils.notebook_file.answered import setting_pattern
from course_utils.notebook_file.reading import Cell


@dataclass
class ExecutedCell:
    """A cell that has run. In `source`, IPython's magics have been turned into calls."""

    source: str
    error: Raised | None = None
    # The first line of the statement that raised, or 0 if the cell did not parse.
    stopped_at: int = 0

    def statements_setting(self, name: str) -> list[ast.stmt]:
        try:
            statements = ast.parse(self.source).body
        except SyntaxError:
            return []
        pattern = setting_pattern([name])
        return [statement for statement in statements if pattern.search(ast.unparse(statement))]

    def failed_to_set(self, name: str) -> bool:
        """Tell whether the cell raised an error before its last line that sets this name."""
        starts = [statement.lineno for statement in self.statements_setting(name)]
        return self.error is not None and self.stopped_at <= max(starts, default=self.stopped_at)


_cells: list[ExecutedCell] = []


def watch(shell: Any) -> None:
    """Start recording the cells that this shell runs. Calling it twice does no harm."""
    if _after_cell not in shell.events.callbacks["post_run_cell"]:
        shell.events.register("pre_run_cell", lambda info: _before_cell(shell, info))
        shell.events.register("post_run_cell", _after_cell)


def last_cell_setting(name: str) -> ExecutedCell | None:
    """Find the latest cell that sets a name, or that is the answer cell of this question id."""
    pattern = setting_pattern([name])
    for cell in reversed(_cells):
        if pattern.search(cell.source) or is_answer_cell(Cell("code", cell.source), name):
            return cell
    return None


def _before_cell(shell: Any, info: Any) -> None:
    try:
        _cells.append(ExecutedCell(shell.transform_cell(info.raw_cell)))
    except SyntaxError:
        _cells.append(ExecutedCell(info.raw_cell))


def _after_cell(result: Any) -> None:
    error = result.error_before_exec or result.error_in_exec
    if not _cells or error is None:
        return
    cell = _cells[-1]
    if result.error_before_exec:
        where = f"line {getattr(error, 'lineno', 1)} of its cell: {getattr(error, 'text', '')}"
        cell.error = Raised(type(error).__name__, getattr(error, "msg", ""), where.strip())
        return
    # The traceback starts in IPython, and then enters the cell.
    in_cell = error.__traceback__.tb_next
    source = "".join(linecache.getlines(in_cell.tb_frame.f_code.co_filename)) if in_cell else ""
    if source:
        cell.error = describe_error(error, in_cell.tb_frame.f_globals)
        starts = [statement.lineno for statement in ast.parse(source).body]
        cell.stopped_at = max((line for line in starts if line <= in_cell.tb_lineno), default=0)
