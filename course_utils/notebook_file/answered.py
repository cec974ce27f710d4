"""The rule for whether a question is answered. The hand-in, the checks and the grader share it.

A placeholder is `...`, or a function that does nothing but return `...` or None, or raise
NotImplementedError, or a class with only such methods, or a derivation with `...` after its first
line. Anything else is an answer, right or wrong. The hand-in and the grader apply the rule to a
notebook's text, and a check applies it to the values in the kernel.
"""

import ast
import linecache
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from types import CodeType, FunctionType

from course_utils.notebook_file.locating import written_answer
from course_utils.notebook_file.manifest import Outline, Question
from course_utils.notebook_file.reading import Cell

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
PLACEHOLDER_ERROR = NotImplementedError.__name__
# Besides SyntaxError, the parser raises these for a null byte and for very deep nesting.
PARSE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)

_WRAPPING_MAGICS = re.compile(r"\A(\s*%%(time|capture|prun)\b.*)+")
_TIMED_LINE = re.compile(r"^([ \t]*)%time[ \t]+", re.M)
_MAGIC_LINE = re.compile(r"^([ \t]*)[%!].*", re.M)
_FIRST_LINE_OF_CODE = re.compile(r"^([ \t]*)[^#\s]", re.M)


def unanswered(cells: Sequence[Cell], outline: Outline) -> list[Question]:
    """Return the questions that have no answer anywhere in a saved notebook."""
    code = [cell.source for cell in cells if cell.kind == "code"]
    given = {name for source in code for name, _ in names_given(source) or ()}
    # An answer with a typo is still an answer, and its check will point the typo out.
    with_typos = [source for source in code if names_given(source) is None]

    def is_answered(question: Question) -> bool:
        if not question.names:
            return bool(written_answer(cells, question.id))
        is_attempted = any(seems_to_answer(source, question) for source in with_typos)
        return is_attempted or given.issuperset(question.names)

    return [question for question in outline.questions if not is_answered(question)]


@lru_cache(maxsize=4096)  # Each cell is asked about for several questions, and most for everyone.
def names_given(source: str) -> tuple[tuple[str, type[ast.AST]], ...] | None:
    """List each name that a cell sets to more than a placeholder, with the kind of its value.

    Return None if the cell does not parse.
    """
    try:
        tree, _ = parse_cell(source)
    except PARSE_ERRORS:
        return None
    bound = [pair for node in outside_functions(tree) for pair in bindings(node)]
    return tuple((name, type(value)) for name, value in bound if not is_placeholder_code(value))


def is_placeholder(value: object) -> bool:
    """Tell whether a live value is still `...`, or a function or class that does nothing.

    A function is judged by its text. One whose text Python does not keep, as under `exec` or
    `%%time`, counts as an answer.
    """
    if isinstance(value, type):
        methods = [member for member in vars(value).values() if isinstance(member, FunctionType)]
        return bool(methods) and all(map(is_placeholder, methods))
    if not isinstance(value, FunctionType):
        return value is ...
    definitions = _definitions_of(value.__code__)
    return bool(definitions) and all(map(is_placeholder_code, definitions))


def _definitions_of(code: CodeType) -> list[ast.AST]:
    """Find a function in the cell or file that defined it. One line may hold several lambdas."""
    try:
        # Any warning about this text was shown when it ran.
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse("".join(linecache.getlines(code.co_filename)))
    except PARSE_ERRORS:
        return []
    wanted = (code.co_name, code.co_firstlineno)
    return [node for node in ast.walk(tree) if _name_and_first_line(node) == wanted]


def _name_and_first_line(node: ast.AST) -> tuple[str, int] | None:
    match node:
        case ast.Lambda():
            return "<lambda>", node.lineno
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            first = node.decorator_list[0] if node.decorator_list else node
            return node.name, first.lineno
    return None


def bindings(node: ast.AST) -> list[tuple[str, ast.AST]]:
    """Return the names that a node sets, each with the node of its value."""
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return [(node.name, node)]
        case ast.alias():
            return [((node.asname or node.name).partition(".")[0], node)]
        case ast.Assign():
            return [pair for target in node.targets for pair in _assigned(target, node.value)]
        case ast.AnnAssign() | ast.AugAssign() | ast.NamedExpr() if node.value:
            return list(_assigned(node.target, node.value))
    return []


def _assigned(target: ast.expr, value: ast.expr) -> Iterator[tuple[str, ast.expr]]:
    if isinstance(target, ast.Tuple | ast.List):
        values = [value] * len(target.elts)
        if isinstance(value, ast.Tuple) and len(value.elts) == len(target.elts):
            values = value.elts
        for part, its_value in zip(target.elts, values, strict=True):
            yield from _assigned(part, its_value)
    elif isinstance(target, ast.Name):
        yield target.id, value


def is_placeholder_code(value: ast.AST) -> bool:
    """Tell whether an expression or a definition is a placeholder, without running it."""
    match value:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return all(map(_does_nothing, value.body))
        case ast.Lambda():
            return _does_nothing(ast.Return(value.body))
        # A derivation as students receive it: its first line, and then `...`.
        case ast.List([first_line, ast.Constant(rest)]) if not isinstance(first_line, ast.Constant):
            return rest is ...
    return isinstance(value, ast.Constant) and value.value is ...


def _does_nothing(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(ast.Constant()) | ast.Return(None):
            return True
        case ast.FunctionDef():
            return is_placeholder_code(statement)
        case ast.Return(ast.Constant(returned)):
            return returned in (None, ...)
        case ast.Raise(ast.Name(error) | ast.Call(ast.Name(error))):
            return error == PLACEHOLDER_ERROR
    return False


def outside_functions(root: ast.AST) -> Iterator[ast.AST]:
    """Walk the nodes that can set a notebook's names, so not those inside a function or class."""
    nodes = [root]
    while nodes:
        node = nodes.pop()
        yield node
        if not isinstance(node, Definition | ast.Lambda):
            nodes += ast.iter_child_nodes(node)


def _without_magics(source: str) -> str:
    # Under a cell magic such as `%%writefile`, no line sets a name.
    return "" if source.startswith("%%") else _MAGIC_LINE.sub(r"\1pass", source)


def parse_cell(
    source: str, file_name: str = "<cell>", translate: Callable[[str], str] = _without_magics
) -> tuple[ast.Module, str]:
    """Parse a cell that may hold magics. Return its tree and its text as plain Python.

    Code under `%time` and the like is kept, and lines keep their numbers. `translate` turns the
    other magics into Python; by default they are dropped. It raises one of PARSE_ERRORS.
    """
    try:
        return ast.parse(source, file_name), source
    except SyntaxError:
        source = _WRAPPING_MAGICS.sub(lambda magics: "\n" * magics[0].count("\n"), source)
        source = _TIMED_LINE.sub(r"\1", source)
        # Versions of IPython differ in which stray indents they forgive.
        first_line = _FIRST_LINE_OF_CODE.search(source)
        if first_line:
            source = re.sub(f"^{first_line[1]}", "", source, flags=re.M)
        code = source.lstrip("\n")
        blank_lines = source.removesuffix(code)
        source = blank_lines + translate(code)
        return ast.parse(source, file_name), source


def setting_pattern(names: Sequence[str], is_function: bool = False) -> re.Pattern[str]:
    """Match a line that sets one of these names, even in text that is not valid Python."""
    name = f"(?:{'|'.join(map(re.escape, names))})"
    # The name may be one of several targets, and may have a type.
    assignment = rf"(?:\w+, ?){{0,5}}{name}(?:, ?\w+){{0,5}}(?::[^=\n]{{0,40}})?[ \t]*=(?!=)"
    forms = (
        rf"(?:#+ )?(?:[Dd]ef|class)\s+{name}\b",
        rf"(?:from [\w.]+ )?import (?:[\w.]+(?:, ?| as )){{0,20}}{name} *(?:$|[,#])",
        rf"{assignment} *lambda\b" if is_function else assignment,
    )
    # Pasted code may be indented with invisible characters.
    return re.compile(rf"^[ \t\xa0\ufeff\u200b]*(?:{'|'.join(forms)})", re.M)


def seems_to_answer(text: str, question: Question) -> bool:
    """Tell whether text that cannot be run looks like an answer to an autograded question."""
    pattern = setting_pattern(question.names, is_function=question.kind == "code")
    return bool(question.names and pattern.search(text))
