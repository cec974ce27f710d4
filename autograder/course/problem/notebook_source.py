"""Read notebook.py: its text, demos and questions, in jupytext's percent format."""

import ast
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from autograder.course.copying.scopes import bound_by
from autograder.course.problem.authors_code import as_authoring_error
from autograder.course.problem.cells import Cell, read_cells
from autograder.course.problem.conditions import folded, only_when
from autograder.course.problem.model import AuthoredQuestion, Block
from autograder.course.settings.schema import EDITIONS, USES, QuestionSetting
from autograder.errors import AuthoringError, suggestion
from autograder.records.homework import RubricItem
from course_utils.engine.suite import DEMO_PREFIX

_RUBRIC_ITEM = re.compile(r"^- \(([-−+]?\d+(?:\.\d+)?)\) (.+)$", re.S)
_LIKE_A_RUBRIC_ITEM = re.compile(r"\s*[-*+–]\s*[(\[][-−+]?\d|\(\d+(\.\d+)?\) [A-Z]")


def read_notebook_source(file: Path) -> list[Block | AuthoredQuestion]:
    """Return the cells in order, with each question's cells gathered into one item."""
    body: list[Block | AuthoredQuestion] = []
    with as_authoring_error(file):
        cells = read_cells(file)
        for cell in cells:
            _add_cell(file, body, cell)
    setups = [cell for cell in cells if cell.tag == "setup"]
    if len(setups) != 1:
        message = 'exactly one cell must have tags=["setup"]. Put all the imports in it.'
        raise AuthoringError(file, message, line=setups[1].line if setups else 1)
    _check_ids(file, [item for item in body if isinstance(item, AuthoredQuestion)])
    return body


def read_questions(file: Path) -> list[AuthoredQuestion]:
    """Return the questions of every edition, without running any of the author's code."""
    return [item for item in read_notebook_source(file) if isinstance(item, AuthoredQuestion)]


def _add_cell(file: Path, body: list[Block | AuthoredQuestion], cell: Cell) -> None:
    block = Block(
        role="code" if cell.is_code else "text",
        source=folded(cell.settings.get("fold", False), cell.source),
        line=cell.line + 1,
        when=cell.settings.get("when", ""),
    )
    if "question" in cell.settings:
        body.append(_question(file, cell))
    elif cell.tag == "setup":
        block.parse(file)  # To report a syntax error now, with its line.
        body.append(replace(block, role="setup"))
    elif not cell.tag:
        body.append(_demo(file, block) if cell.is_code else block)
    elif body and isinstance(body[-1], AuthoredQuestion):
        _add_to_question(file, body[-1], cell.tag, block)
    else:
        whom = f"the cell on line {body[-1].line - 1} its" if body else "it a"
        message = f"this {cell.tag} must follow its question. Give {whom} `question=` or tag."
        raise AuthoringError(file, message, line=cell.line)


def _question(file: Path, cell: Cell) -> AuthoredQuestion:
    settings = cell.settings
    id_, points = str(settings["question"]), settings.get("points", 0)
    if not re.fullmatch(r"[A-Za-z]\w*", id_, re.A):
        message = "a question's id must be a Python name: a letter, then letters, digits and _."
        raise AuthoringError(file, message, id_, cell.line)
    if type(points) not in (int, float) or points < 0:
        message = "`points` must be a positive number, without quotes, such as 2 or 1.5."
        raise AuthoringError(file, message, id_, cell.line)
    editions = [edition for edition in EDITIONS if edition in settings]
    return AuthoredQuestion(
        id_,
        prompt=cell.source,
        part=str(settings.get("part", "")),
        points=points,
        line=cell.line,
        editions={edition: _in_edition(file, cell, edition) for edition in editions},
        item_points={name: settings[name] for name in editions if isinstance(settings[name], list)},
        needs=tuple(map(str, _as_list(settings.get("needs", [])))),
    )


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _in_edition(file: Path, cell: Cell, edition: str) -> QuestionSetting:
    """Read a setting such as `core="off"`, `core=6` or `core=[2, 2, 1]`."""
    value = cell.settings[edition]
    if value in USES:
        return QuestionSetting(use=value)
    parts = _as_list(value)
    if all(type(part) in (int, float) for part in parts) and max(parts, default=0) > 0:
        return QuestionSetting(points=sum(part for part in parts if part > 0))
    message = f"`{edition}` must be its points in that edition, such as 2, or a use in quotes."
    raise AuthoringError(file, f"{message} {suggestion(str(value), USES)}", line=cell.line)


def _check_ids(file: Path, questions: list[AuthoredQuestion]) -> None:
    """Raise if an id is used twice, or if `needs` names a question that is not here."""
    ids = {question.id for question in questions}
    first_lines: dict[str, int] = {}
    for question in questions:
        first = first_lines.setdefault(question.id, question.line)
        if first != question.line:
            message = f"this id is used on line {first} too. Rename one."
            raise AuthoringError(file, message, question.id, question.line)
        for needed in question.needs:
            if needed not in ids:
                message = f"it needs {needed!r}, which is not in this problem."
                raise AuthoringError(file, f"{message} {suggestion(needed, ids)}", question.id)


def _add_to_question(file: Path, question: AuthoredQuestion, tag: str, block: Block) -> None:
    if tag == "prompt":
        if block.role == "code" or question.answer:
            message = "a prompt's cells must be text, and stand above the question's answer."
            raise AuthoringError(file, message, question.id, block.line - 1)
        question.prompt += f"\n\n{only_when(block.when, block.source)}"
    elif tag == "hint":
        question.hints.append(only_when(block.when, block.source))
    elif tag == "answer":
        if block.role == "code":
            block.parse(file)  # To report a syntax error now, with its line.
        question.answer.append(block)
    else:
        question.rubric += _rubric(file, question.id, block)


def _rubric(file: Path, question: str, block: Block) -> list[RubricItem]:
    blank_lines_above = block.source.count("\n") - block.source.lstrip().count("\n")
    items, line = [], block.line + blank_lines_above
    for text in re.split(r"\n(?=- )", block.source.strip()):
        item = _RUBRIC_ITEM.match(text)
        if not item:
            message = f'write each rubric item as "- (2) What earns it", not {text[:40]!r}.'
            raise AuthoringError(file, message, question, line)
        points, words = float(item[1].replace("−", "-")), item[2].split()
        items.append(RubricItem(points, " ".join(words)))
        for continuation in text.split("\n")[1:]:
            line += 1
            if _LIKE_A_RUBRIC_ITEM.match(continuation):
                message = 'this continues the item above, and adds no points. Write "- (2) Text".'
                raise AuthoringError(file, message, question, line)
        line += 1
    return items


def _demo(file: Path, block: Block) -> Block:
    """Make a code cell a demo. Raise unless each name that it binds starts with `demo_`.

    The grader skips demos, so an answer that used a name from one would lose marks.
    """
    tree = block.parse(file)
    loops = [node for node in ast.walk(tree) if isinstance(node, ast.comprehension)]
    # A comprehension's variable is allowed anywhere in its cell.
    allowed = bound_by(*(loop.target for loop in loops))
    for statement in tree.body:
        for name in sorted(bound_by(statement) - allowed):
            if not name.startswith(DEMO_PREFIX):
                message = f"a demo cell binds `{name}`, which an answer could come to rely on."
                remedy = _remedy_for_binding(name, statement)
                raise AuthoringError(file, f"{message} {remedy}", line=statement.lineno)
    return replace(block, role="demo")


def _remedy_for_binding(name: str, statement: ast.stmt) -> str:
    if isinstance(statement, ast.Import | ast.ImportFrom):
        tag = "answer" if getattr(statement, "module", "") == "reference" else "setup"
        return f'Put the import in a cell with tags=["{tag}"].'
    return f"Call it `{DEMO_PREFIX}{name}`, or move it to the set-up cell."
