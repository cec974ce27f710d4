"""Join a problem folder's files into one Problem."""

import ast
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.authoring import Attempts, Check, DeclaredAttempt
from autograder.course.copying.definitions import SourceFile
from autograder.course.copying.scopes import bound_by
from autograder.course.problem import answer_cells
from autograder.course.problem.authors_code import as_authoring_error, import_files
from autograder.course.problem.figures import read_figures
from autograder.course.problem.model import Attempt, AuthoredQuestion, Block, Problem
from autograder.course.problem.notebook_source import read_notebook_source
from autograder.course.problem.selection import select
from autograder.course.problem.source_files import files_for_grading
from autograder.course.settings.config import ListedProblem
from autograder.course.settings.packages import installed
from autograder.errors import AuthoringError, closest, line_of, suggestion, warn_author
from course_utils.notebook_file.manifest import GUESSABLE_KINDS

_MODULES = ("reference.py", "checks.py", "attempts.py")


def load_problem(listed: ListedProblem) -> Problem:
    """Read a problem as its course sets it. Raise an AuthoringError where its files disagree."""
    folder, notebook = listed.folder, listed.folder / "notebook.py"
    _require_files(folder)
    body = read_notebook_source(notebook)
    problem = Problem(
        listed.name,
        folder,
        _title(notebook, body),
        body,
        read_figures(folder),
        installed(listed.packages),
        files_for_grading([*listed.neighbours, folder]),
        for_completion=listed.for_completion,
    )
    _, checks_module, attempts_module = import_files(folder, *_MODULES)
    checks = _required_variable(checks_module, "CHECKS", dict)
    declared = _declared_attempts(attempts_module)
    _require_matching_ids(problem, checks, declared)
    reference, attempts = SourceFile(folder / "reference.py"), SourceFile(folder / "attempts.py")
    # The names that the notebook has bound, above the question at hand.
    provided = bound_by(ast.parse(problem.setup.source))
    for question in problem.questions:
        if question.id in checks:
            _complete_autograded(notebook, question, checks[question.id], reference, provided)
            provided |= set(question.names)
            question.attempts = [
                _attempt(question, attempt, attempts, reference)
                for attempt in declared
                if attempt.question == question.id
            ]
        else:
            _complete_written(notebook, question)
    return select(problem, listed)


def _require_files(folder: Path) -> None:
    for name in _MODULES:
        if not (folder / name).is_file():
            others = {file.name for file in folder.iterdir()} - {*_MODULES, "notebook.py"}
            meant = closest(name, others)
            remedy = (
                f"Did you mean to give {meant} that name?" if meant else "Every problem needs it."
            )
            raise AuthoringError(folder / name, f"this file is missing. {remedy}")


def _required_variable(module: ModuleType, name: str, kind: type) -> Any:
    of_that_kind = {key: value for key, value in vars(module).items() if isinstance(value, kind)}
    if name in of_that_kind:
        return of_that_kind[name]
    file, meant = Path(str(module.__file__)), closest(name, of_that_kind)
    message = f"it must define `{name}`, of type {kind.__name__}."
    if meant:
        message += f" Did you mean that for `{meant}`?"
    raise AuthoringError(file, message, line=line_of(file, meant or name))


def _declared_attempts(module: ModuleType) -> list[DeclaredAttempt]:
    attempts: Attempts = _required_variable(module, "attempts", Attempts)
    for line in sorted(attempts.unused_lines):
        message = 'this declares nothing. Write it above a function, as `@attempts.right("id")`.'
        warn_author(Path(str(module.__file__)), message, line=line)
    return attempts.declared


def _title(notebook: Path, body: list[Block | AuthoredQuestion]) -> str:
    first = body[0]
    if not isinstance(first, Block) or not first.source.startswith("# "):
        message = "the first cell must be Markdown that starts with a heading: `# # Title`."
        raise AuthoringError(notebook, message, line=first.line)
    return first.source.splitlines()[0].removeprefix("# ")


def _require_matching_ids(
    problem: Problem, checks: dict[str, Check], declared: list[DeclaredAttempt]
) -> None:
    """Raise if one file names a question that another lacks."""
    checks_file, ids = problem.folder / "checks.py", {question.id for question in problem.questions}
    for id_ in map(str, checks):
        if id_ in ids:
            continue
        candidates = ids - checks.keys() or ids
        meant = closest(id_, candidates)
        # If attempts.py agrees with checks.py, the typo is in notebook.py.
        if meant and any(attempt.question == id_ for attempt in declared):
            message = f"checks.py has no such question. Did you mean {id_!r}?"
            raise AuthoringError(problem.notebook_file, message, meant)
        message = f"notebook.py has no such question. {suggestion(id_, candidates)}"
        raise AuthoringError(checks_file, message, id_)
    for question in problem.questions:
        answer = question.answer[-1].source if question.answer else ""
        if question.id not in checks and answer.startswith("from reference import"):
            message = "it has no entry in CHECKS. Add a check for it, such as a Code or a Formula."
            raise AuthoringError(checks_file, message, question.id, line_of(checks_file, "CHECKS"))
    for attempt in declared:
        if attempt.question not in checks:
            id_ = str(attempt.question)
            message = f"checks.py has no such question. {suggestion(id_, checks)}"
            raise AuthoringError(problem.folder / "attempts.py", message, id_, attempt.line)


def _complete_written(notebook: Path, question: AuthoredQuestion) -> None:
    """Check a written question, add up its points and hide its model code from students."""
    if not question.rubric or not question.answer or question.answer[-1].role != "text":
        raise AuthoringError(
            notebook,
            "it has no entry in CHECKS, so it is written. Give it a model answer that ends in a "
            '`# %% [markdown] tags=["answer"]` cell, then `# %% [markdown] tags=["rubric"]`.',
            question.id,
        )
    if len({item.text for item in question.rubric}) < len(question.rubric):
        message = "two rubric items have the same text. Reword one."
        raise AuthoringError(notebook, message, question.id)
    if question.points:
        raise AuthoringError(notebook, "leave out `points`: the rubric gives them.", question.id)
    question.points = sum(item.points for item in question.rubric if item.points > 0)
    for place, block in enumerate(question.answer):
        if block.role == "code":
            hidden = answer_cells.model_code_cell(question, block.source)
            question.answer[place] = replace(block, source=hidden, line=block.line - 2)


def _complete_autograded(
    notebook: Path,
    question: AuthoredQuestion,
    check: Check,
    reference: SourceFile,
    provided: set[str],
) -> None:
    """Give a question its check, and write its answer cell from reference.py."""
    if not isinstance(check, Check):
        message = "its check must be a Code, a Formula, a Derivation, a Choice or a Value."
        raise AuthoringError(notebook.with_name("checks.py"), message, question.id)
    question.check, question.kind = check, check.kind
    question.names = tuple(getattr(check, "answers", ())) or (question.id,)
    expected = f"from reference import {', '.join(question.names)}"
    if [block.source.strip() for block in question.answer] != [expected] or question.rubric:
        message = f'give it one cell with tags=["answer"], `{expected}`, and no rubric.'
        line = question.answer[-1].line if question.answer else question.line
        raise AuthoringError(notebook, message, question.id, line)
    if not question.points:
        raise AuthoringError(notebook, "give it `points=`.", question.id)
    for name in question.names:
        if name not in reference.bindings:
            meant = closest(name, reference.bindings.keys() - provided)
            remedy = f"Did you mean that for `{meant}`?" if meant else "Add its answer."
            message = f"`{name}` is not defined here. {remedy}"
            raise AuthoringError(
                reference.path, message, question.id, line_of(reference.path, meant)
            )
    question.answer = [Block("code", answer_cells.key_cell(question, reference, provided))]
    question.reference = answer_cells.reference_cell(question, reference)


def _attempt(
    question: AuthoredQuestion,
    declared: DeclaredAttempt,
    attempts: SourceFile,
    reference: SourceFile,
) -> Attempt:
    """Turn a declared attempt into an answer cell."""
    answer = declared.answer
    if callable(answer):
        label = answer.__name__
        if sum(label in definition.binds for definition in attempts.definitions) != 1:
            message = f"`{label}` must be a top-level function or class with a name of its own."
            raise AuthoringError(attempts.path, message, question.id, declared.line)
        source = attempts.standalone(label, question.id, reference)
    else:
        with as_authoring_error(attempts.path, question.id, declared.line):
            label = answer[-1] if question.kind == "derivation" else ", ".join(answer)
            source = answer_cells.attempt_cell(question, reference, answer)
    diagnosis = declared.diagnosis.rstrip(".")
    hidden_only = declared.hidden_only or question.kind in GUESSABLE_KINDS
    return Attempt(label, source, diagnosis, declared.advice, hidden_only, declared.line)
