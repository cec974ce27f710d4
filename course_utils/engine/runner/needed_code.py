"""Leave out the slow parts of a notebook that cannot affect a mark: its figures and plots."""

import re
from collections.abc import Sequence

from course_utils.engine.runner.session import Session
from course_utils.engine.runner.statements import SETUP_CELL, Statement
from course_utils.engine.suite import DEMO_PREFIX, Suite
from course_utils.notebook_file import markers
from course_utils.notebook_file.reading import Cell

# A set-up's line that imports pyplot or the problem's figures.
_IMPORT_FOR_DRAWING = re.compile(
    r"^(?:import (matplotlib)\.pyplot|from course_utils\.(demos) import \w+) as (\w+)$", re.M
)
_REACH_ANY_VARIABLE = {"eval", "exec", "globals", "locals", "vars", "get_ipython"}
# These can affect later code without sharing a variable with it.
_LEAVE_A_TRACE = {"seed", "seterr", "simplefilter", "filterwarnings", "open", "save"}


def cells_to_run(cells: Sequence[Cell], suite: Suite) -> dict[int, str]:
    """Choose the cells to run. The course's set-up goes first, in case it was deleted."""
    code = {index: cell.source for index, cell in enumerate(cells) if cell.kind == "code"}
    first = next(iter(code), None)
    if first is not None and code[first].endswith(suite.setup) and suite.released(cells[first]):
        del code[first]
    demos = {demo.strip() for demo in suite.demos}
    not_demos = {index: source for index, source in code.items() if source.strip() not in demos}
    # Demos matter only to code that uses one of their variables.
    uses_a_demo = any(DEMO_PREFIX in source for source in not_demos.values())
    chosen = {SETUP_CELL: suite.setup} | (code if uses_a_demo else not_demos)
    for slow_import in _IMPORT_FOR_DRAWING.finditer(suite.setup):
        chosen = _without_import_if_unused(chosen, slow_import)
    return chosen


def _without_import_if_unused(sources: dict[int, str], line: re.Match[str]) -> dict[int, str]:
    """Take an import out of every cell, unless other code mentions its module or its alias."""
    same_line = re.compile(f"^{re.escape(line[0])}$", re.M)
    without = {index: same_line.sub("", source) for index, source in sources.items()}
    names = "|".join(name for name in line.groups() if name)
    mention = re.compile(rf"\b({names})\b")
    return sources if any(map(mention.search, without.values())) else without


def idle_statements(
    statements: Sequence[Statement], cells: Sequence[Cell], suite: Suite, session: Session
) -> set[tuple[int, int]]:
    """Find the code of written answers, such as plots, that shares no variable with other cells.

    Each statement is given by its cell and index. Imports are never among them.
    """
    questions = suite.outline.questions
    written_ids = {markers.answer_cell_id(q.id) for q in questions if not q.names}
    with_code = {statement.cell for statement in statements} - {SETUP_CELL}
    written_cells = {index for index in with_code if cells[index].id in written_ids}
    mentioned = session.names_by_cell() if written_cells else {}
    if not mentioned or any(_REACH_ANY_VARIABLE & names for names in mentioned.values()):
        return set()
    variables = {name for s in statements for name in (*s.assigns, *s.changes)}
    answers = {name for question in questions for name in question.names}
    idle = set()
    for cell in written_cells:
        in_cell = [s for s in statements if s.cell == cell and not s.imports]
        touched = (mentioned[cell] & variables) | {name for s in in_cell for name in s.binds}
        elsewhere = answers.union(*(names for other, names in mentioned.items() if other != cell))
        has_a_check = any(s.checks or s.may_check for s in in_cell)
        if not (has_a_check or touched & elsewhere or mentioned[cell] & _LEAVE_A_TRACE):
            idle |= {(s.cell, s.index) for s in in_cell}
    return idle
