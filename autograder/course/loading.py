"""Join a problem folder's four files into one Problem."""

import ast
import importlib
import sys
import traceback
import types
import uuid
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from autograder.authoring import Attempts, Check, Choice, Code, Declared, Formula
from autograder.course import answer_cells
from autograder.course.config import Entry
from autograder.course.inlining import SourceFile, bound_by
from autograder.course.model import Attempt, Block, Problem, Question
from autograder.course.script import read_script
from autograder.errors import AuthoringError, UserError, suggestion
from course_utils.saved import markers
from course_utils.saved.manifest import Kind

_KINDS: dict[type, Kind] = {Code: "code", Formula: "formula", Choice: "choice"}


@contextmanager
def blaming(file: Path, question: str = "") -> Iterator[None]:
    """Report an exception from an author's code as a mistake at its own file and line."""
    try:
        yield
    except UserError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        places = [(frame.filename, frame.lineno) for frame in frames]
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno))
        own = [(Path(path), line) for path, line in places if Path(path).parent == file.parent]
        file, line = own[-1] if own else (file, None)
        where = f"line {line}: " if line else ""
        raise AuthoringError(file, f"{where}{type(error).__name__}: {error}", question) from error


def _export(package: str, file: Path, name: str, kind: type) -> Any:
    with blaming(file):
        value = getattr(importlib.import_module(f"{package}.{file.stem}"), name, None)
    if not isinstance(value, kind):
        raise AuthoringError(file, f"it must define `{name}`, of type {kind.__name__}.")
    return value


def load_problem(entry: Entry) -> Problem:
    folder, script = entry.folder, entry.folder / "notebook.py"
    for name in ("reference.py", "checks.py", "attempts.py"):
        if not (folder / name).is_file():
            raise AuthoringError(folder / name, "this file is missing. Every problem needs it.")
    with blaming(script):
        body = read_script(script)
    problem = Problem(entry.name, folder, _title(script, body), body)
    # A package of its own lets the files import each other, wherever the folder is.
    package = types.ModuleType(f"problem_{uuid.uuid4().hex}")
    package.__path__ = [str(folder)]
    sys.modules[package.__name__] = package
    with blaming(folder / "reference.py"):
        importlib.import_module(f"{package.__name__}.reference")
    checks = _export(package.__name__, folder / "checks.py", "CHECKS", dict)
    declared = _export(package.__name__, folder / "attempts.py", "attempts", Attempts).declared
    _check_ids(problem, checks, declared)
    reference, attempts = SourceFile(folder / "reference.py"), SourceFile(folder / "attempts.py")
    setup = ast.parse("\n".join(problem.sources("setup"))).body
    provided = {name for statement in setup for name in bound_by(statement)}
    for question in problem.questions:
        if question.id in checks:
            _complete_autograded(script, question, checks[question.id], reference, provided)
            provided |= set(question.names)
            own = [attempt for attempt in declared if attempt.question == question.id]
            question.attempts = [_attempt(question, a, attempts, reference) for a in own]
        else:
            _complete_written(script, question)
    return problem


def _title(script: Path, body: list[Block | Question]) -> str:
    if not body or not isinstance(body[0], Block) or not body[0].source.startswith("# "):
        raise AuthoringError(script, 'the first cell must be Markdown that starts "# Title".')
    if [item.role for item in body if isinstance(item, Block)].count("setup") != 1:
        raise AuthoringError(script, 'exactly one cell must have tags=["setup"].')
    return body[0].source.splitlines()[0].removeprefix("# ")


def _check_ids(problem: Problem, checks: dict[str, Check], declared: list[Declared]) -> None:
    ids = Counter(question.id for question in problem.questions)
    for name in (name for name, count in ids.items() if count > 1):
        raise AuthoringError(problem.folder / "notebook.py", "this id is used twice.", name)
    for name in checks.keys() - ids.keys():
        message = f"notebook.py has no such question. {suggestion(name, ids)}"
        raise AuthoringError(problem.folder / "checks.py", message, name)
    for name in {attempt.question for attempt in declared} - checks.keys():
        message = f"checks.py has no such question. {suggestion(name, checks)}"
        raise AuthoringError(problem.folder / "attempts.py", message, name)


def _complete_written(script: Path, question: Question) -> None:
    if not question.rubric or [block.role for block in question.answer][-1:] != ["text"]:
        raise AuthoringError(
            script,
            "it has no entry in CHECKS, so it is written, and needs a rubric and a model answer "
            "that ends in a Markdown cell.",
            question.id,
        )
    if len({item.text for item in question.rubric}) < len(question.rubric):
        raise AuthoringError(script, "two rubric items have the same text.", question.id)
    if question.points:
        raise AuthoringError(script, "leave out `points`: the rubric gives them.", question.id)
    question.points = sum(item.points for item in question.rubric)
    opening = f"{markers.answer_comment(question.id)}\n# BEGIN SOLUTION"
    question.answer = [
        Block("code", f"{opening}\n{b.source}\n# END SOLUTION") if b.role == "code" else b
        for b in question.answer
    ]


def _complete_autograded(
    script: Path, question: Question, check: Check, reference: SourceFile, provided: set[str]
) -> None:
    if type(check) not in _KINDS:
        problem = "its check must be a Code, a Formula or a Choice."
        raise AuthoringError(script.with_name("checks.py"), problem, question.id)
    question.check, question.kind = check, _KINDS[type(check)]
    question.names = tuple(getattr(check, "answers", ())) or (question.id,)
    expected = f"from reference import {', '.join(question.names)}"
    if [block.source.strip() for block in question.answer] != [expected] or question.rubric:
        raise AuthoringError(script, f"give it one answer cell, `{expected}`.", question.id)
    if not question.points:
        raise AuthoringError(script, "give it `points=`.", question.id)
    for name in set(question.names) - reference.bindings.keys():
        raise AuthoringError(reference.path, f"`{name}` is not defined here.", question.id)
    if question.kind == "code":
        cell = answer_cells.function_cell(question, reference, provided)
        question.reference = "\n\n".join(reference.renamed(question.names, "_", question.names))
    else:
        values = answer_cells.reference_values(question, reference)
        cell = answer_cells.value_cell(question, reference, values, " # SOLUTION")
        question.reference = answer_cells.value_cell(question, reference, values)
    if question.kind == "formula":
        cell += f"\ncourse_utils.show_formula({', '.join(question.names)})"
    question.answer = [Block("code", cell)]


def _attempt(
    question: Question, declared: Declared, attempts: SourceFile, reference: SourceFile
) -> Attempt:
    answer = declared.answer
    if callable(answer):
        label = answer.__name__
        if sum(label in bound_by(statement) for statement in attempts.statements) != 1:
            problem = f"`{label}` must be a top-level function with a name of its own."
            raise AuthoringError(attempts.path, problem, question.id)
        source = attempts.standalone(label, question.id, reference)
    else:
        with blaming(attempts.path, question.id):
            label, source = ", ".join(answer), answer_cells.value_cell(question, reference, answer)
    diagnosis = declared.diagnosis.rstrip(".")
    hidden_only = declared.hidden_only or question.kind == "choice"
    return Attempt(label, source, diagnosis, declared.advice, hidden_only)
