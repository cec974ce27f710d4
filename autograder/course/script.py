"""Read notebook.py: its text, demos and questions, in jupytext's percent format."""

import ast
import re
import symtable
from pathlib import Path
from typing import Any

import jupytext

from autograder.course.model import Block, Question, RubricItem
from autograder.errors import AuthoringError, suggestion

DEMO_PREFIX = "demo_"
_TAGS = ("setup", "hint", "answer", "rubric")
_SETTINGS = ("question", "points", "part", "tags")
_RUBRIC_ITEM = re.compile(r"^- \((\d+(?:\.\d+)?)\) (.+)$", re.S)


def read_script(file: Path) -> list[Block | Question]:
    body: list[Block | Question] = []
    for cell in jupytext.reads(file.read_text(encoding="utf-8-sig"), fmt="py:percent").cells:
        settings = {k: v for k, v in cell.metadata.items() if k != "lines_to_next_cell"}
        near = f"the cell that starts {cell.source[:40]!r}"
        for key in settings.keys() - set(_SETTINGS):
            raise AuthoringError(file, f"{near} sets {key!r}. {suggestion(key, _SETTINGS)}")
        tag = next(iter(settings.get("tags", [])), "")
        if tag and tag not in _TAGS:
            raise AuthoringError(file, f"{near} has the tag {tag!r}. {suggestion(tag, _TAGS)}")
        role = "code" if cell.cell_type == "code" else "text"
        if "question" in settings:
            body.append(_question(file, cell.source, settings))
        elif tag == "setup":
            body.append(Block("setup", cell.source))
        elif not tag:
            body.append(_demo(file, cell.source) if role == "code" else Block(role, cell.source))
        elif body and isinstance(body[-1], Question):
            _extend(file, body[-1], tag, Block(role, cell.source))
        else:
            raise AuthoringError(file, f"{near} is a {tag}, so it must follow its question.")
    return body


def _question(file: Path, prompt: str, settings: dict[str, Any]) -> Question:
    name, points = str(settings["question"]), settings.get("points", 0)
    if not re.fullmatch(r"[A-Za-z]\w*", name, re.A):
        raise AuthoringError(file, "a question's id must be a Python name.", name)
    if type(points) not in (int, float) or points < 0:
        raise AuthoringError(file, "`points` must be a positive number.", name)
    return Question(name, prompt, str(settings.get("part", "")), points)


def _extend(file: Path, question: Question, tag: str, block: Block) -> None:
    if tag == "hint":
        question.hints.append(block.source)
    elif tag == "answer":
        question.answer.append(block)
    else:
        for item in re.split(r"\n(?=- )", block.source.strip()):
            if not (found := _RUBRIC_ITEM.match(item)):
                problem = f'write each rubric item as "- (2) What earns it", not {item[:40]!r}.'
                raise AuthoringError(file, problem, question.id)
            question.rubric.append(RubricItem(float(found[1]), " ".join(found[2].split())))


def _demo(file: Path, source: str) -> Block:
    """The grader skips demos, so an answer that used a name from one would lose marks."""
    try:
        tree = ast.parse(source)
    except SyntaxError as error:
        raise AuthoringError(file, f"{error.msg} in {error.text!r}") from None
    in_loops = {
        name.id
        for node in ast.walk(tree)
        if isinstance(node, ast.comprehension)
        for name in ast.walk(node.target)
        if isinstance(name, ast.Name)
    }
    for symbol in symtable.symtable(source, str(file), "exec").get_symbols():
        name = symbol.get_name()
        binds = symbol.is_assigned() or symbol.is_imported()
        if binds and not name.startswith(DEMO_PREFIX) and name not in in_loops:
            raise AuthoringError(
                file,
                f"a demo cell binds `{name}`, which an answer could come to rely on. Call it "
                f"`{DEMO_PREFIX}{name}`, or move it to the set-up cell.",
            )
    return Block("demo", source)
