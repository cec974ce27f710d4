"""Read notebook.py: its text, demos and questions, in jupytext's percent format."""

import ast
import re
from dataclasses import replace
from pathlib import Path

from autograder.course.copying.scopes import bound_by
from autograder.course.problem.authors_code import as_authoring_error
from autograder.course.problem.cells import Cell, read_cells
from autograder.course.problem.conditions import only_when
from autograder.course.problem.model import AuthoredQuestion, Block
from autograder.course.settings.policies import EDITIONS, USES, QuestionSetting
from autograder.errors import AuthoringError, suggestion
from autograder.records.homework import RubricItem
from course_utils.engine.suite import DEMO_PREFIX

_RUBRIC_ITEM = re.compile(r"^- \(([-−+]?\d+(?:\.\d+)?)\) (.+)$", re.S)
_LIKE_A_RUBRIC_ITEM = re.compile(r"\s*[-*+–]\s*[(\[][-−+]?\d|\(\d+(\.\d+)?\) [A-Z]")


def read_notebook_source(file: Path) -> list[Block | AuthoredQuestion]:
    """Return the cells in order, with each question's cells gathered into one item."""
    body: list[Block | AuthoredQuestion] = []
    cells = read_cells(file)
    for cell in cells:
        role, when = "code" if cell.is_code else "text", cell.settings.get("when", "")
        block = Block(role, cell.source, cell.line + 1, when)
        if "question" in cell.settings:
            body.append(_question(file, cell, body))
        elif cell.tag == "setup":
            body.append(Block("setup", cell.source, block.line))
            parse_in_place(file, block)
        elif not cell.tag:
            body.append(_demo(file, block) if cell.is_code else block)
        elif body and isinstance(body[-1], AuthoredQuestion):
            _add_to_question(file, body[-1], cell.tag, block)
        else:
            above = f" the cell on line {body[-1].line - 1} its" if body else " it a"
            problem = f"this {cell.tag} must follow its question. Give{above} `question=` or tag."
            raise AuthoringError(file, problem, line=cell.line)
    setups = [cell for cell in cells if cell.tag == "setup"]
    if len(setups) != 1:
        problem = 'exactly one cell must have tags=["setup"]. Put all the imports in it.'
        raise AuthoringError(file, problem, line=setups[1].line if setups else 1)
    _check_needs(file, [item for item in body if isinstance(item, AuthoredQuestion)])
    return body


def read_questions(file: Path) -> list[AuthoredQuestion]:
    """Return the questions of every edition, without running any of the author's code."""
    with as_authoring_error(file):
        body = read_notebook_source(file)
    return [item for item in body if isinstance(item, AuthoredQuestion)]


def parse_in_place(file: Path, block: Block) -> ast.Module:
    """Parse a cell's code, with the line numbers that it has in the file."""
    return ast.parse("\n" * (block.line - 1) + block.source, str(file))


def _question(file: Path, cell: Cell, earlier: list[Block | AuthoredQuestion]) -> AuthoredQuestion:
    name, points = str(cell.settings["question"]), cell.settings.get("points", 0)
    if not re.fullmatch(r"[A-Za-z]\w*", name, re.A):
        problem = "a question's id must be a Python name: a letter, then letters, digits and _."
        raise AuthoringError(file, problem, name, cell.line)
    if type(points) not in (int, float) or points < 0:
        problem = "`points` must be a positive number, without quotes, such as 2 or 1.5."
        raise AuthoringError(file, problem, name, cell.line)
    if same := [item for item in earlier if isinstance(item, AuthoredQuestion) and item.id == name]:
        problem = f"this id is used on line {same[0].line} too. Rename one."
        raise AuthoringError(file, problem, name, cell.line)
    question = AuthoredQuestion(
        name, cell.source, str(cell.settings.get("part", "")), points, cell.line
    )
    question.editions = {e: _in_edition(file, cell, e) for e in EDITIONS if e in cell.settings}
    lists = (e for e in EDITIONS if isinstance(cell.settings.get(e), list))
    question.item_points = {edition: cell.settings[edition] for edition in lists}
    needs = cell.settings.get("needs", [])
    question.needs = tuple(map(str, needs if isinstance(needs, list) else [needs]))
    return question


def _in_edition(file: Path, cell: Cell, edition: str) -> QuestionSetting:
    value = cell.settings[edition]
    if value in USES:
        return QuestionSetting(use=value)
    parts = value if isinstance(value, list) else [value]
    if all(type(part) in (int, float) for part in parts) and max(parts, default=0) > 0:
        return QuestionSetting(points=sum(part for part in parts if part > 0))
    problem = f"`{edition}` must be its points in that edition, such as 2, or a use in quotes. "
    raise AuthoringError(file, problem + suggestion(str(value), USES), line=cell.line)


def _check_needs(file: Path, questions: list[AuthoredQuestion]) -> None:
    ids = {question.id for question in questions}
    for question in questions:
        if unknown := min(set(question.needs) - ids, default=""):
            problem = f"it needs {unknown!r}, which is not in this problem. "
            raise AuthoringError(file, problem + suggestion(unknown, ids), question.id)


def _add_to_question(file: Path, question: AuthoredQuestion, tag: str, block: Block) -> None:
    if tag == "hint":
        question.hints.append(only_when(block.when, block.source))
    elif tag == "answer":
        question.answer.append(block)
        if block.role == "code":
            parse_in_place(file, block)
    else:
        question.rubric += _rubric(file, question.id, block)


def _rubric(file: Path, question: str, block: Block) -> list[RubricItem]:
    items, line = [], block.line + block.source.count("\n") - block.source.lstrip().count("\n")
    for item in re.split(r"\n(?=- )", block.source.strip()):
        if not (found := _RUBRIC_ITEM.match(item)):
            problem = f'write each rubric item as "- (2) What earns it", not {item[:40]!r}.'
            raise AuthoringError(file, problem, question, line)
        items.append(RubricItem(float(found[1].replace("−", "-")), " ".join(found[2].split())))
        for offset, text in enumerate(item.split("\n")[1:], 1):
            if _LIKE_A_RUBRIC_ITEM.match(text):
                problem = 'this continues the item above, and adds no points. Write "- (2) Text".'
                raise AuthoringError(file, problem, question, line + offset)
        line += item.count("\n") + 1
    return items


def _demo(file: Path, block: Block) -> Block:
    """Check that a demo cell binds only names that start with `demo_`.

    The grader skips demos, so an answer that used a name from one would lose marks.
    """
    tree = parse_in_place(file, block)
    # A comprehension's variable is allowed anywhere in its cell.
    allowed = bound_by(*(n.target for n in ast.walk(tree) if isinstance(n, ast.comprehension)))
    for statement in tree.body:
        names = [name for name in bound_by(statement) - allowed if not name.startswith(DEMO_PREFIX)]
        if name := min(names, default=""):
            remedy = f"Call it `{DEMO_PREFIX}{name}`, or move it to the set-up cell."
            if isinstance(statement, ast.Import | ast.ImportFrom):
                tag = "answer" if getattr(statement, "module", "") == "reference" else "setup"
                remedy = f'Put the import in a cell with tags=["{tag}"].'
            problem = f"a demo cell binds `{name}`, which an answer could come to rely on."
            raise AuthoringError(file, f"{problem} {remedy}", line=statement.lineno)
    return replace(block, role="demo")
