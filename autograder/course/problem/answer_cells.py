"""Write the cell in which a question is answered, from the reference or from an attempt.

`key_cell` is what the answer key shows, with otter's markers around what students must not see.
`reference_cell` and `attempt_cell` are only run, and need nothing but the notebook's set-up.
"""

import ast
import builtins
import io
import re
import tokenize
from collections.abc import Collection, Sequence

from autograder.authoring import Derivation, Formula
from autograder.course.copying.definitions import SourceFile
from autograder.course.copying.scopes import first_line, global_names
from autograder.course.problem.computed_answers import standing_alone
from autograder.course.problem.model import AuthoredQuestion
from autograder.errors import AuthoringError, closest
from course_utils import algebra
from course_utils.checking.expressions.trees import tokens_of
from course_utils.notebook_file import markers
from course_utils.notebook_file.manifest import DERIVATION_SUFFIX

# Otter gives students `...` in place of what follows the first, and nothing for the second.
_HIDE = "# BEGIN SOLUTION"
_HIDE_WITHOUT_TRACE = "# BEGIN SOLUTION NO PROMPT"
_END_HIDING = "# END SOLUTION"
_PRIVATE_METHOD = re.compile(r"_\w*[^_]")
_ALGEBRA_IMPORT = f"from {algebra.__name__} import "
_MAKERS_OF_SYMBOLS = ("sizes", "scalars", "vectors", "matrices", "indices", "arrays")


def key_cell(question: AuthoredQuestion, reference: SourceFile, provided: Collection[str]) -> str:
    """Write the reference for the answer key. The notebook has the `provided` names already."""
    if question.kind == "code":
        return code_cell(question, reference, provided)
    if question.kind == "derivation":
        steps = [f"{line}," for line in _derivation_steps(question, reference)]
        return _derivation_cell(question, reference, [_HIDE, *steps, _END_HIDING])
    values = [f"{value} # SOLUTION" for value in _reference_values(question, reference)]
    cell = _assignment_cell(question, reference, values)
    if question.kind == "value":
        return "\n".join([*_hidden_helpers(question, reference, provided), cell])
    if question.kind == "formula":
        return f"{cell}\ncourse_utils.show_formula({', '.join(question.names)})"
    return cell


def reference_cell(question: AuthoredQuestion, reference: SourceFile) -> str:
    """Write the reference as a cell that needs no other answer."""
    if question.kind == "code":
        # With the prefix, a helper that is another question's answer does not replace that answer.
        return "\n\n".join(reference.with_prefix(question.names, "_own_", keep=question.names))
    if question.kind == "derivation":
        return attempt_cell(question, reference, _derivation_steps(question, reference))
    return attempt_cell(question, reference, _reference_values(question, reference))


def attempt_cell(question: AuthoredQuestion, reference: SourceFile, typed: Sequence[str]) -> str:
    """Write the cell of a student who typed these values, or these steps of a derivation."""
    if question.kind == "derivation":
        return _derivation_cell(question, reference, [f"{step}," for step in typed])
    helpers = reference.helpers_of(question.id) if question.kind == "value" else []
    return "\n".join([*helpers, _assignment_cell(question, reference, typed)])


def model_code_cell(question: AuthoredQuestion, code: str) -> str:
    """Hide the code of a written question's model answer. It starts two lines further down."""
    return "\n".join([markers.answer_comment(question.id), _HIDE, code, _END_HIDING])


def code_cell(question: AuthoredQuestion, reference: SourceFile, provided: Collection[str]) -> str:
    """Write a function or class with its helpers. Students see only signatures and docstrings."""
    definition = reference.bindings[question.id]
    tree, text = definition.tree, definition.text
    if not isinstance(tree, ast.FunctionDef | ast.ClassDef) or not ast.get_docstring(tree):
        message = "the reference must be a function or class with a docstring, which students see."
        raise AuthoringError(reference.path, message, question.id)
    try:
        if isinstance(tree, ast.ClassDef):
            lines = _class_lines(tree, text, provided)
        else:
            lines = _function_lines(tree, text)
    except ValueError as error:
        raise AuthoringError(reference.path, str(error), question.id) from None
    decorators = text.split("\n")[: tree.lineno - 1]
    return "\n".join([*_hidden_helpers(question, reference, provided, decorators), *lines])


def _hidden_helpers(
    question: AuthoredQuestion,
    reference: SourceFile,
    provided: Collection[str],
    decorators: Sequence[str] = (),
) -> list[str]:
    """Give the lines that stand above an answer in the key alone."""
    helpers = reference.helpers_of(question.id, skip=set(provided) - {question.id})
    lines = [*(f"{helper}\n\n" for helper in helpers), *decorators]
    return [_HIDE_WITHOUT_TRACE, *lines, _END_HIDING] if lines else []


def _function_lines(function: ast.FunctionDef, text: str) -> list[str]:
    """Give the lines of a function or a method, with its body between otter's markers."""
    lines, first = text.split("\n"), function.body[0]
    has_docstring = bool(ast.get_docstring(function))
    indent = lines[first.lineno - 1][: first.col_offset]
    last_shown = (first.end_lineno or 0) if has_docstring else first.lineno - 1
    if indent.strip() or any(statement.lineno == last_shown for statement in function.body[1:]):
        raise ValueError(
            "put the reference's docstring on lines of its own, since students see those."
        )
    # A comment beside the signature may give the answer away, so it moves into the body.
    comments = [
        indent + token.string
        for token in tokenize.generate_tokens(io.StringIO(text).readline)
        if token.type == tokenize.COMMENT and function.lineno <= token.start[0] <= last_shown
    ]
    margin = lines[function.lineno - 1][: function.col_offset]
    signature = f"{margin}def {function.name}({ast.unparse(function.args)}):"
    docstring = [f"{indent}{ast.get_source_segment(text, first)}"] if has_docstring else []
    body = lines[last_shown : function.end_lineno]
    return [signature, *docstring, indent + _HIDE, *comments, *body, indent + _END_HIDING]


def _class_lines(tree: ast.ClassDef, text: str, provided: Collection[str]) -> list[str]:
    """Give the lines of a class. Students see its public methods and `__init__`, without bodies."""
    for name in [name.id for base in tree.bases for name in global_names(base)]:
        if name not in provided and not hasattr(builtins, name):
            raise ValueError(f"students see its base class, so import `{name}` in the set-up cell.")
    lines = text.split("\n")
    docstring, *members = tree.body
    indent = lines[docstring.lineno - 1][: docstring.col_offset]
    bases = f"({', '.join(map(ast.unparse, tree.bases))})" if tree.bases else ""
    cell = [f"class {tree.name}{bases}:", f"{indent}{ast.get_source_segment(text, docstring)}"]
    for member in members:
        start = first_line(member) - 1
        if isinstance(member, ast.FunctionDef) and not _PRIVATE_METHOD.fullmatch(member.name):
            cell += ["", *lines[start : member.lineno - 1], *_function_lines(member, text)]
        else:
            hidden = lines[start : member.end_lineno]
            cell += [indent + _HIDE_WITHOUT_TRACE, "", *hidden, indent + _END_HIDING]
    return cell


def _assignment_cell(
    question: AuthoredQuestion, reference: SourceFile, values: Sequence[str]
) -> str:
    """Write the cell of a formula, a choice or a value."""
    assignments = [f"{name} = {value}" for name, value in zip(question.names, values, strict=True)]
    symbols = _formula_symbols(question, reference)
    return "\n".join([*symbols, markers.answer_comment(question.id), *assignments])


def _reference_values(question: AuthoredQuestion, reference: SourceFile) -> list[str]:
    """Return the expression that reference.py assigns to each answer, on one line."""
    values = []
    for name in question.names:
        definition = reference.bindings[name]
        if not isinstance(definition.tree, ast.Assign) or definition.binds != {name}:
            message = f"write `{name} = ...` on its own, or make its check a Code."
            raise AuthoringError(reference.path, message, question.id, definition.line)
        value = definition.tree.value
        if question.kind == "value":
            values.append(ast.unparse(value))
        else:
            values.append(standing_alone(value, reference, _formula_symbols(question, reference)))
    return values


def _formula_symbols(question: AuthoredQuestion, reference: SourceFile) -> list[str]:
    """Copy the lines that make a formula's symbols, so that no other cell can spoil them."""
    symbols = question.check.domain if isinstance(question.check, Formula) else {}
    bindings = reference.bindings
    for symbol in symbols:
        if symbol not in bindings:
            others = [name for name in bindings if "symbol" in bindings[name].text.lower()]
            meant = closest(symbol, others)
            advice = f"Did you mean {meant!r}? If not, add" if meant else "Add"
            message = (
                f"reference.py has no symbol `{symbol}`. "
                f'{advice} `{symbol} = sp.symbols("{symbol}")` there.'
            )
            raise AuthoringError(reference.path.with_name("checks.py"), message, question.id)
    return list(dict.fromkeys(ast.unparse(bindings[symbol].tree) for symbol in symbols))


def _derivation_lines(question: AuthoredQuestion, reference: SourceFile) -> list[ast.expr]:
    """Return each line of the reference. Students are given the first."""
    definition = reference.bindings[question.id]
    if not question.id.endswith(DERIVATION_SUFFIX):
        message = f"a derivation's id must end in {DERIVATION_SUFFIX}. Rename it in each file."
        raise AuthoringError(reference.path, message, question.id, definition.line)
    match definition.tree:
        case ast.Assign(value=ast.List(lines)) if len(lines) > 1:
            return lines
    message = (
        f"write it as `{question.id} = [first_line, second_line, ...]`, with each line in full."
    )
    raise AuthoringError(reference.path, message, question.id, definition.line)


def _derivation_steps(question: AuthoredQuestion, reference: SourceFile) -> list[str]:
    """Return the text of each line after the first."""
    first, *steps = _derivation_lines(question, reference)
    symbols = _derivation_symbols(question, reference, ast.unparse(first))
    return [standing_alone(step, reference, symbols) for step in steps]


def _derivation_cell(question: AuthoredQuestion, reference: SourceFile, rows: Sequence[str]) -> str:
    """Write a derivation's symbols, and then a list that has these rows below its first line."""
    first = ast.unparse(_derivation_lines(question, reference)[0])
    symbols = _derivation_symbols(question, reference, first)
    indented = [f"    {row}" for row in [f"{first},", *rows]]
    comment = markers.answer_comment(question.id)
    return "\n".join([*symbols, "", comment, f"{question.id} = [", *indented, "]"])


def _derivation_symbols(question: AuthoredQuestion, reference: SourceFile, first: str) -> list[str]:
    """Copy what makes the symbols of the first line and of the check, and no other symbol.

    Every function that the reference imports is offered too, since a student's steps may need it.
    """
    check = question.check
    assert isinstance(check, Derivation)
    expressions = [first, *check.domain, *check.facts]
    for fact in check.facts.values():
        expressions += [fact] if isinstance(fact, str) else _symbols_of(fact)
    try:
        nodes = [node for text in expressions for node in ast.walk(ast.parse(text, mode="eval"))]
    except SyntaxError as error:
        message = f"{error.text!r} is not a Python expression."
        raise AuthoringError(reference.path.with_name("checks.py"), message, question.id) from None
    needed = reference.needed_by(node.id for node in nodes if isinstance(node, ast.Name))
    imported = [
        definition.text.removeprefix(_ALGEBRA_IMPORT)
        for definition in reference.definitions
        if definition.text.startswith(_ALGEBRA_IMPORT)
        and (definition in needed or definition.binds.isdisjoint(_MAKERS_OF_SYMBOLS))
    ]
    rest = [other.text for other in needed if not other.text.startswith(_ALGEBRA_IMPORT)]
    return [_ALGEBRA_IMPORT + ", ".join(imported), "", *rest] if imported else rest


def _symbols_of(expression: object) -> list[str]:
    tokens = tokens_of(expression)
    return [token for token in tokens if isinstance(token, str)] if isinstance(tokens, list) else []


def lines_in(derivation_cell: str) -> list[str]:
    """Read the lines of a derivation back from its `reference_cell`."""
    rows = derivation_cell.rpartition(" = [\n")[2].splitlines()[:-1]
    return [row.strip().removesuffix(",") for row in rows]


def with_lines(derivation_cell: str, lines: Sequence[str]) -> str:
    """Put other lines into a derivation's cell."""
    above = derivation_cell.rpartition(" = [")[0]
    return f"{above} = [{', '.join(lines)}]"
