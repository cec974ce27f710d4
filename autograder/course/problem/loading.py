"""Join a problem folder's files into one Problem."""

import ast
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.authoring import Attempts, Check, DeclaredAttempt
from autograder.course.copying.definitions import SourceFile
from autograder.course.copying.scopes import bound_by
from autograder.course.problem import answer_cells
from autograder.course.problem.authors_code import as_authoring_error, import_files
from autograder.course.problem.derivation_cells import derivation_cell, reference_lines
from autograder.course.problem.figures import read_figures
from autograder.course.problem.handed_out import files_for_grading
from autograder.course.problem.model import Attempt, AuthoredQuestion, Block, Problem
from autograder.course.problem.notebook_source import read_notebook_source
from autograder.course.problem.selection import select
from autograder.course.settings.config import ListedProblem
from autograder.course.settings.packages import installed
from autograder.errors import AuthoringError, closest, line_of, suggestion, warn_author
from course_utils.notebook_file import markers
from course_utils.notebook_file.manifest import GUESSABLE_KINDS

_MODULES = ("reference.py", "checks.py", "attempts.py")


def load_problem(entry: ListedProblem) -> Problem:
    """Read a problem as its course sets it. Raise an AuthoringError where its files disagree."""
    folder, notebook = entry.folder, entry.folder / "notebook.py"
    if name := next((name for name in _MODULES if not (folder / name).is_file()), ""):
        close = closest(name, {file.name for file in folder.iterdir()} - {*_MODULES, notebook.name})
        remedy = f"Did you mean to give {close} that name?" if close else "Every problem needs it."
        raise AuthoringError(folder / name, f"this file is missing. {remedy}")
    with as_authoring_error(notebook):
        body = read_notebook_source(notebook)
    title, figures = _title(notebook, body), read_figures(folder)
    files = files_for_grading([*entry.neighbours, folder])
    problem = Problem(entry.name, folder, title, body, figures, installed(entry.packages), files)
    _, checks_module, attempts_module = import_files(folder, *_MODULES)
    checks = _required_variable(checks_module, "CHECKS", dict)
    declared = _declared_attempts(attempts_module)
    _check_ids(problem, checks, declared)
    reference, attempts = SourceFile(folder / "reference.py"), SourceFile(folder / "attempts.py")
    provided = bound_by(ast.parse(problem.sources("setup")[0]))
    for question in problem.questions:
        if question.id in checks:
            _complete_autograded(notebook, question, checks[question.id], reference, provided)
            provided |= set(question.names)
            own = [attempt for attempt in declared if attempt.question == question.id]
            question.attempts = [_attempt(question, a, attempts, reference) for a in own]
        else:
            _complete_written(notebook, question)
    return select(problem, entry)


def _required_variable(module: ModuleType, name: str, kind: type) -> Any:
    if isinstance(value := getattr(module, name, None), kind):
        return value
    file = Path(str(module.__file__))
    close = closest(name, (n for n, v in vars(module).items() if isinstance(v, kind)))
    problem = f"it must define `{name}`, of type {kind.__name__}."
    if close:
        problem += f" Did you mean that for `{close}`?"
    raise AuthoringError(file, problem, line=line_of(file, close or name))


def _declared_attempts(module: ModuleType) -> list[DeclaredAttempt]:
    attempts: Attempts = _required_variable(module, "attempts", Attempts)
    for line in sorted(attempts.unused_lines):
        problem = 'this declares nothing. Write it above a function, as `@attempts.right("id")`.'
        warn_author(Path(str(module.__file__)), problem, line=line)
    return attempts.declared


def _title(notebook: Path, body: list[Block | AuthoredQuestion]) -> str:
    if not body or not isinstance(body[0], Block) or not body[0].source.startswith("# "):
        problem = "the first cell must be Markdown that starts with a heading: `# # Title`."
        raise AuthoringError(notebook, problem, line=body[0].line if body else 1)
    return body[0].source.splitlines()[0].removeprefix("# ")


def _check_ids(problem: Problem, checks: dict[str, Check], declared: list[DeclaredAttempt]) -> None:
    """Raise if one file names a question that another lacks."""
    ids = {question.id for question in problem.questions}
    if unknown := [name for name in checks if name not in ids]:
        raise _unknown_id(problem, unknown[0], ids - checks.keys() or ids, declared)
    for question in problem.questions:
        answer = question.answer[-1].source if question.answer else ""
        if question.id not in checks and answer.startswith("from reference import"):
            file = problem.folder / "checks.py"
            message = "it has no entry in CHECKS. Add a check for it, such as a Code or a Formula."
            raise AuthoringError(file, message, question.id, line_of(file, "CHECKS"))
    if attempt := next((attempt for attempt in declared if attempt.question not in checks), None):
        name = str(attempt.question)
        message = f"checks.py has no such question. {suggestion(name, checks)}"
        raise AuthoringError(problem.folder / "attempts.py", message, name, attempt.line)


def _unknown_id(
    problem: Problem, name: str, unchecked: Collection[str], declared: list[DeclaredAttempt]
) -> AuthoringError:
    """Report an id that is in checks.py but not notebook.py, in the file that misspells it."""
    close = closest(str(name), unchecked)
    # If attempts.py agrees with checks.py, the typo is in notebook.py.
    if close and any(attempt.question == name for attempt in declared):
        message = f"checks.py has no such question. Did you mean {name!r}?"
        return AuthoringError(problem.folder / "notebook.py", message, close)
    message = f"notebook.py has no such question. {suggestion(str(name), unchecked)}"
    return AuthoringError(problem.folder / "checks.py", message, str(name))


def _complete_written(notebook: Path, question: AuthoredQuestion) -> None:
    """Check a written question, add up its points and hide its model code from students."""
    if not question.rubric or [block.role for block in question.answer][-1:] != ["text"]:
        raise AuthoringError(
            notebook,
            "it has no entry in CHECKS, so it is written. Give it a model answer that ends in a "
            '`# %% [markdown] tags=["answer"]` cell, then `# %% [markdown] tags=["rubric"]`.',
            question.id,
        )
    if len({item.text for item in question.rubric}) < len(question.rubric):
        problem = "two rubric items have the same text. Reword one."
        raise AuthoringError(notebook, problem, question.id)
    if question.points:
        raise AuthoringError(notebook, "leave out `points`: the rubric gives them.", question.id)
    question.points = sum(item.points for item in question.rubric if item.points > 0)
    opening = f"{markers.answer_comment(question.id)}\n# BEGIN SOLUTION"
    question.answer = [
        replace(b, source=f"{opening}\n{b.source}\n# END SOLUTION", line=b.line - 2)
        if b.role == "code"
        else b
        for b in question.answer
    ]


def _complete_autograded(
    notebook: Path,
    question: AuthoredQuestion,
    check: Check,
    reference: SourceFile,
    provided: set[str],
) -> None:
    """Give a question its check, and write its answer cell from reference.py."""
    if not isinstance(check, Check):
        problem = "its check must be a Code, a Formula, a Derivation, a Choice or a Value."
        raise AuthoringError(notebook.with_name("checks.py"), problem, question.id)
    question.check, question.kind = check, check.kind
    question.names = tuple(getattr(check, "answers", ())) or (question.id,)
    expected = f"from reference import {', '.join(question.names)}"
    if [block.source.strip() for block in question.answer] != [expected] or question.rubric:
        problem = f'give it one cell with tags=["answer"], `{expected}`, and no rubric.'
        line = question.answer[-1].line if question.answer else question.line
        raise AuthoringError(notebook, problem, question.id, line)
    if not question.points:
        raise AuthoringError(notebook, "give it `points=`.", question.id)
    if name := min(set(question.names) - reference.bindings.keys(), default=""):
        close = closest(name, reference.bindings.keys() - provided)
        problem = f"`{name}` is not defined here. "
        problem += f"Did you mean that for `{close}`?" if close else "Add its answer."
        raise AuthoringError(reference.path, problem, question.id, line_of(reference.path, close))
    if question.kind == "code":
        cell = answer_cells.code_cell(question, reference, provided)
        # With the prefix, a helper that is another question's answer does not replace that answer.
        pieces = reference.with_prefix(question.names, "_own_", keep=question.names)
        question.reference = "\n\n".join(pieces)
    elif question.kind == "derivation":
        steps = reference_lines(question, reference)[1:]
        cell = derivation_cell(question, reference, steps, is_key=True)
        question.reference = derivation_cell(question, reference, steps)
    else:
        values = answer_cells.reference_values(question, reference)
        cell = answer_cells.value_cell(question, reference, values, " # SOLUTION")
        question.reference = answer_cells.value_cell(question, reference, values)
    if question.kind == "value":
        cell = "\n".join([*answer_cells.hidden_helpers(question, reference, provided), cell])
        question.reference = _with_helpers(question, reference, question.reference)
    if question.kind == "formula":
        cell += f"\ncourse_utils.show_formula({', '.join(question.names)})"
    question.answer = [Block("code", cell)]


def _with_helpers(question: AuthoredQuestion, reference: SourceFile, cell: str) -> str:
    """Put before a value's answer cell what reference.py needs to work the value out."""
    own = reference.bindings[question.id]
    return "\n".join([*(d.text for d in reference.needed_by([question.id]) if d is not own), cell])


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
            problem = f"`{label}` must be a top-level function or class with a name of its own."
            raise AuthoringError(attempts.path, problem, question.id, declared.line)
        source = attempts.standalone(label, question.id, reference)
    elif question.kind == "derivation":
        label, source = answer[-1], derivation_cell(question, reference, answer)
    else:
        with as_authoring_error(attempts.path, question.id, declared.line):
            label, source = ", ".join(answer), answer_cells.value_cell(question, reference, answer)
        if question.kind == "value":
            source = _with_helpers(question, reference, source)
    diagnosis = declared.diagnosis.rstrip(".")
    hidden_only = declared.hidden_only or question.kind in GUESSABLE_KINDS
    return Attempt(label, source, diagnosis, declared.advice, hidden_only, declared.line)
