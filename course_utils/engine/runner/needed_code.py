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
    for found in _IMPORT_FOR_DRAWING.finditer(suite.setup):
        line = re.compile(f"^{re.escape(found[0])}$", re.M)
        without = {index: line.sub("", source) for index, source in chosen.items()}
        use = re.compile(rf"\b({'|'.join(filter(None, found.groups()))})\b")
        if not any(map(use.search, without.values())):
            chosen = without
    return chosen


def idle_statements(
    statements: Sequence[Statement], cells: Sequence[Cell], suite: Suite, session: Session
) -> set[tuple[int, int]]:
    """Find the code of written answers, such as plots, that shares no variable with other cells.

    Each statement is given by its cell and index. Imports are never among them.
    """
    questions = suite.outline.questions
    written = {markers.answer_cell_id(q.id) for q in questions if not q.names}
    own_cells = {s.cell for s in statements if s.cell != SETUP_CELL and cells[s.cell].id in written}
    names = session.names_by_cell() if own_cells else {}
    if not names or any(_REACH_ANY_VARIABLE & found for found in names.values()):
        return set()
    variables = {name for s in statements for name in (*s.assigns, *s.changes)}
    answers = {name for question in questions for name in question.names}
    idle = set()
    for cell in own_cells:
        own = [s for s in statements if s.cell == cell and not s.imports]
        touched = (names[cell] & variables) | {name for s in own for name in s.binds}
        elsewhere = answers.union(*(found for other, found in names.items() if other != cell))
        has_a_check = any(s.checks or s.may_check for s in own)
        if not (has_a_check or touched & elsewhere or names[cell] & _LEAVE_A_TRACE):
            idle |= {(s.cell, s.index) for s in own}
    return idle
