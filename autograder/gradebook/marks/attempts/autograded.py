"""Judge an autograded answer that is not right, by whether its code works anything out."""

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from autograder.gradebook.marks.attempts.credit import Credit
from autograder.gradebook.marks.attempts.giving_up import GIVING_UP
from autograder.records.homework import StaffQuestion
from course_utils.notebook_file.answered import (
    PARSE_ERRORS,
    bindings,
    is_placeholder_code,
    names_given,
    outside_functions,
    parse_cell,
)
from course_utils.notebook_file.reading import Cell
from course_utils.notes import Note, NoteKind

_LIBRARIES = {"np", "sp"}
# These only show a value, or give it a type or a shape, as in `np.zeros(len(x))`.
_IDLE_CALLS = {"print", "len", "float", "int", "bool", "list", "tuple", "array", "asarray", "copy"}
_IDLE_CALLS |= {"zeros", "ones", "empty", "full", "zeros_like", "ones_like", "full_like"}


def autograded_credit(question: StaffQuestion, cells: Sequence[Cell]) -> Credit:
    given = _values_in([cell.source for cell in cells], question)
    values = [value for value in given if not _is_stub(value)]
    if not values:
        return Credit(Note(NoteKind.CODE_NOT_FOUND))
    if question.kind == "derivation":
        values = [line for line in _lines_of(values) if ast.dump(line) not in _ends_of(question)]
    shows_work = all(any(map(sign, values)) for sign in _signs_of_work(question))
    is_attempt = shows_work and any(map(_is_a_guess, values))
    doubt = None if is_attempt else Note(NoteKind.DOES_TOO_LITTLE)
    return Credit(doubt, likelihood=sum(map(_operations, values)))


def is_untouched(question: StaffQuestion, cells: Sequence[Cell]) -> bool:
    """Tell whether an answer is absent, or still the stub with its `...`."""
    sources = [cell.source for cell in cells]
    has_a_typo = any(names_given(source) is None for source in sources)
    return not has_a_typo and all(map(_is_stub, _values_in(sources, question)))


def _values_in(sources: Sequence[str], question: StaffQuestion) -> list[ast.AST]:
    """List the definitions and expressions that these cells give as the answer."""
    nodes: list[ast.AST] = []
    for source in sources:
        with suppress(*PARSE_ERRORS):
            nodes += outside_functions(parse_cell(source)[0])
    return [value for node in nodes for name, value in bindings(node) if name in question.names]


def _is_stub(value: ast.AST) -> bool:
    constants = (node.value for node in ast.walk(value) if isinstance(node, ast.Constant))
    return is_placeholder_code(value) and ... in constants


def _model_values(question: StaffQuestion) -> list[ast.AST]:
    return _values_in([question.model_answer.replace("```", "")], question)


@lru_cache
def _signs_of_work(question: StaffQuestion) -> list[Callable[[ast.AST], int]]:
    """An attempt need show only those that the model answer does, which may be a mere number."""
    if question.is_guessable:
        return []
    model = _model_values(question)
    return [sign for sign in (_operations, _uses_an_input) if any(map(sign, model))]


@lru_cache
def _ends_of(derivation: StaffQuestion) -> list[str]:
    """Give the first line and the goal. The notebook may print both, so they are no steps."""
    lines = [ast.dump(line) for line in _lines_of(_model_values(derivation))]
    return lines[:1] + lines[-1:]


def _lines_of(derivations: Sequence[ast.AST]) -> Iterator[ast.AST]:
    for derivation in derivations:
        yield from derivation.elts if isinstance(derivation, ast.List) else [derivation]


def _is_a_guess(value: ast.AST) -> bool:
    """Tell an answer from None, [] and "no idea"."""
    match value:
        case ast.List([]) | ast.Tuple([]) | ast.Constant(None):
            return False
        case ast.Constant(str(text)):
            return any(map(str.isalnum, text)) and not GIVING_UP.search(text)
    return True


def _operations(value: ast.AST) -> int:
    return sum(map(_is_an_operation, ast.walk(value)))


def _is_an_operation(node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return name not in _IDLE_CALLS
        case ast.Subscript(ast.Attribute(attr="shape")):
            return False
    return isinstance(node, ast.Call | ast.BinOp | ast.Compare | ast.Subscript | ast.AugAssign)


def _uses_an_input(value: ast.AST) -> bool:
    """Tell whether a function reads an argument, or a formula has a symbol."""
    nodes = list(ast.walk(value))
    names = {node.id for node in nodes if isinstance(node, ast.Name)}
    arguments = {node.arg for node in nodes if isinstance(node, ast.arg)}
    return bool(names & arguments if arguments else names - _LIBRARIES)
