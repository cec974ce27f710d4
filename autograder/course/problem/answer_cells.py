"""Write the cell in which a question is answered, from the reference or from an attempt."""

import ast
import builtins
import io
import re
import tokenize
from collections.abc import Collection, Sequence

from autograder.authoring import Formula
from autograder.course.copying.definitions import SourceFile
from autograder.course.copying.scopes import global_names
from autograder.course.problem.model import AuthoredQuestion
from autograder.errors import AuthoringError, closest
from course_utils.notebook_file import markers

_HIDE, _HIDE_UNSEEN, _END_HIDING = (
    "# BEGIN SOLUTION",
    "# BEGIN SOLUTION NO PROMPT",
    "# END SOLUTION",
)


def code_cell(question: AuthoredQuestion, reference: SourceFile, provided: Collection[str]) -> str:
    """Write a reference function or class with otter's markers, which hide it from students.

    They see only signatures and docstrings. Its helpers come with it, except for the `provided`
    names, which the notebook has already.
    """
    definition = reference.bindings[question.id]
    tree, text = definition.tree, definition.text
    if not isinstance(tree, ast.FunctionDef | ast.ClassDef) or not ast.get_docstring(tree):
        problem = "the reference must be a function or class with a docstring, which students see."
        raise AuthoringError(reference.path, problem, question.id)
    try:
        own = (
            _class(tree, text, provided)
            if isinstance(tree, ast.ClassDef)
            else _function(tree, text)
        )
    except ValueError as error:
        raise AuthoringError(reference.path, str(error), question.id) from None
    decorators = text.split("\n")[: tree.lineno - 1]
    return "\n".join([*hidden_helpers(question, reference, provided, decorators), *own])


def hidden_helpers(
    question: AuthoredQuestion,
    reference: SourceFile,
    provided: Collection[str],
    decorators: Sequence[str] = (),
) -> list[str]:
    """Give the lines that stand above an answer in the key alone."""
    needed = reference.needed_by([question.id], skip=set(provided) - {question.id})
    above = [f"{d.text}\n\n" for d in needed if d is not reference.bindings[question.id]]
    return [_HIDE_UNSEEN, *above, *decorators, _END_HIDING] if above or decorators else []


def _function(function: ast.FunctionDef, text: str) -> list[str]:
    """Give the lines of a function or a method, with its body between otter's markers."""
    lines, first = text.split("\n"), function.body[0]
    has_docstring = bool(ast.get_docstring(function))
    indent = lines[first.lineno - 1][: first.col_offset]
    end = (first.end_lineno or 0) if has_docstring else first.lineno - 1
    if indent.strip() or any(statement.lineno == end for statement in function.body[1:]):
        raise ValueError(
            "put the reference's docstring on lines of its own, since students see those."
        )
    # A comment beside the signature may give the answer away, so it moves into the body.
    comments = [
        indent + token.string
        for token in tokenize.generate_tokens(io.StringIO(text).readline)
        if token.type == tokenize.COMMENT and function.lineno <= token.start[0] <= end
    ]
    margin = lines[function.lineno - 1][: function.col_offset]
    return [
        f"{margin}def {function.name}({ast.unparse(function.args)}):",
        *([f"{indent}{ast.get_source_segment(text, first)}"] if has_docstring else []),
        *(indent + _HIDE, *comments, *lines[end : function.end_lineno], indent + _END_HIDING),
    ]


def _class(tree: ast.ClassDef, text: str, provided: Collection[str]) -> list[str]:
    """Give the lines of a class. Students see its public methods and `__init__`, without bodies."""
    known = {*provided, *dir(builtins)}
    if unknown := [n.id for base in tree.bases for n in global_names(base) if n.id not in known]:
        raise ValueError(
            f"students see its base class, so import `{unknown[0]}` in the set-up cell."
        )
    lines, (docstring, *members) = text.split("\n"), tree.body
    indent = lines[docstring.lineno - 1][: docstring.col_offset]
    bases = f"({', '.join(map(ast.unparse, tree.bases))})" if tree.bases else ""
    cell = [f"class {tree.name}{bases}:", f"{indent}{ast.get_source_segment(text, docstring)}"]
    for member in members:
        start = min(node.lineno for node in [member, *getattr(member, "decorator_list", [])]) - 1
        if isinstance(member, ast.FunctionDef) and not re.fullmatch(r"_\w*[^_]", member.name):
            cell += ["", *lines[start : member.lineno - 1], *_function(member, text)]
        else:
            hidden = lines[start : member.end_lineno]
            cell += [indent + _HIDE_UNSEEN, "", *hidden, indent + _END_HIDING]
    return cell


def value_cell(
    question: AuthoredQuestion, reference: SourceFile, values: Sequence[str], suffix: str = ""
) -> str:
    """Write the answer cell of a formula, a choice or a value, with `suffix` after each value."""
    lines = [*_symbol_lines(question, reference), markers.answer_comment(question.id)]
    lines += [f"{n} = {value}{suffix}" for n, value in zip(question.names, values, strict=True)]
    return "\n".join(lines)


def reference_values(question: AuthoredQuestion, reference: SourceFile) -> list[str]:
    """Return the expression that reference.py assigns to each answer, on one line."""
    values = []
    for name in question.names:
        definition = reference.bindings[name]
        if not isinstance(definition.tree, ast.Assign) or definition.binds != {name}:
            problem = f"write `{name} = ...` on its own, or make its check a Code."
            raise AuthoringError(reference.path, problem, question.id, definition.line)
        values.append(ast.unparse(definition.tree.value))
    return values


def _symbol_lines(question: AuthoredQuestion, reference: SourceFile) -> list[str]:
    """Copy the lines that make a formula's symbols, so that no other cell can spoil them."""
    if not isinstance(question.check, Formula):
        return []
    symbols = question.check.domain
    for symbol in symbols:
        if symbol not in reference.bindings:
            made = [name for name, d in reference.bindings.items() if "symbol" in d.text.lower()]
            close = closest(symbol, made)
            problem = f"reference.py has no symbol `{symbol}`. "
            problem += f"Did you mean {close!r}? If not, add" if close else "Add"
            problem += f' `{symbol} = sp.symbols("{symbol}")` there.'
            raise AuthoringError(reference.path.with_name("checks.py"), problem, question.id)
    return list(dict.fromkeys(ast.unparse(reference.bindings[symbol].tree) for symbol in symbols))
