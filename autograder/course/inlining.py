"""Lift a definition out of a module, with all that it needs, as text that runs on its own.

Annotations are dropped, so that neither students nor tests need the types that they name.
"""

import ast
import pickle
import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from pathlib import Path

from autograder.course.portable import portable_text
from autograder.errors import AuthoringError

_IMPORTS = (ast.Import, ast.ImportFrom)
_LOCAL_ANNOTATION = re.compile(r"^(\s*\w+): [^=]+ =")
# Hundreds of attempts ask about the same statements, which nothing changes once they are read.
_remembered = lru_cache(maxsize=4096)


class _Unannotate(ast.NodeTransformer):
    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        node.decorator_list = [
            d for d in node.decorator_list if not ast.unparse(d).startswith("attempts.")
        ]
        return self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        node.annotation = None
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        plain = ast.Assign([node.target], node.value) if node.value else ast.Pass()
        return ast.copy_location(plain, node)


class _Rename(ast.NodeTransformer):
    """Renames variables and functions, and turns `reference.f` into a plain name."""

    def __init__(self, names: dict[str, str]) -> None:
        self.names = names

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Name(self.names.get(node.id, node.id), node.ctx)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.name = self.names.get(node.name, node.name)
        outer, own = self.names, _locals(node)
        self.names = {old: new for old, new in outer.items() if old not in own}
        self.generic_visit(node)
        self.names = outer
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if _is_reference(node):
            return ast.Name(f"_base_{node.attr}", node.ctx)
        return self.generic_visit(node)


def _is_reference(node: ast.AST) -> bool:
    return isinstance(node, ast.Attribute) and ast.unparse(node.value) == "reference"


def _names(node: ast.AST, context: type) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and type(n.ctx) is context}


def _locals(node: ast.FunctionDef) -> set[str]:
    return _names(node, ast.Store) | {n.arg for n in ast.walk(node) if isinstance(n, ast.arg)}


@_remembered
def bound_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    if isinstance(statement, _IMPORTS):
        return {(alias.asname or alias.name).partition(".")[0] for alias in statement.names}
    return _names(statement, ast.Store)


@_remembered
def _used_by(statement: ast.stmt) -> set[str]:
    own = _locals(statement) if isinstance(statement, ast.FunctionDef) else set()
    return _names(statement, ast.Load) - own


def _one_name_each(statement: ast.stmt) -> list[ast.stmt]:
    if isinstance(statement, ast.ImportFrom):
        return [ast.ImportFrom(statement.module, [n], statement.level) for n in statement.names]
    return [statement]


def _unparse(statements: Iterable[ast.stmt], renames: dict[str, str]) -> list[str]:
    return [_renamed_text(statement, frozenset(renames.items())) for statement in statements]


@_remembered
def _renamed_text(statement: ast.stmt, renames: frozenset[tuple[str, str]]) -> str:
    copy = pickle.loads(pickle.dumps(statement))  # Several times as fast as deepcopy.
    return portable_text(_Rename(dict(renames)).visit(copy))


class SourceFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lines = path.read_text(encoding="utf-8-sig").splitlines()
        tree = _Unannotate().visit(ast.parse("\n".join(self._lines)))
        self.statements = [single for whole in tree.body for single in _one_name_each(whole)]
        self.bindings = {name: s for s in self.statements for name in bound_by(s)}

    def closure(self, names: Iterable[str], skip: Collection[str] = ()) -> list[ast.stmt]:
        """The statements that bind these names and whatever those use, in the file's order."""
        wanted, found = list(names), []
        while wanted:
            name = wanted.pop()
            statement = self.bindings.get(name)
            if statement is not None and statement not in found and name not in skip:
                found.append(statement)
                wanted += _used_by(statement)
        return [statement for statement in self.statements if statement in found]

    def standalone(self, name: str, called: str = "", reference: "SourceFile | None" = None) -> str:
        """Code that defines `name`, as `called`. Uses of `reference.f` bring a copy of `f`."""
        statements = self.closure([name], skip=["reference"])
        borrowed = {n.attr for s in statements for n in ast.walk(s) if _is_reference(n)}  # type: ignore[attr-defined]
        if borrowed and reference is None:
            raise AuthoringError(self.path, f"`{name}` ships with a test: it cannot use reference.")
        for statement in statements:
            if isinstance(statement, ast.ImportFrom) and (
                statement.level or str(statement.module).startswith("autograder")
            ):
                problem = (
                    f"`{name}` must run without the course, but needs `{ast.unparse(statement)}`."
                )
                raise AuthoringError(self.path, problem)
        pieces = reference.renamed(borrowed, "_base_") if reference else []
        pieces += _unparse(statements, {name: called} if called else {})
        return "\n\n".join(dict.fromkeys(pieces))

    def renamed(self, names: Iterable[str], prefix: str, keep: Collection[str] = ()) -> list[str]:
        """The closure of `names`, with a prefix on what it defines so as to shadow no answer."""
        statements = self.closure(names)
        own = {name for s in statements if not isinstance(s, _IMPORTS) for name in bound_by(s)}
        return _unparse(statements, {name: prefix + name for name in own - set(keep)})

    def as_written(self, statement: ast.stmt) -> str:
        """A statement with its comments and line breaks."""
        if not isinstance(statement, ast.FunctionDef):
            return ast.unparse(statement)
        lines = dict(enumerate(self._lines[: statement.end_lineno], start=1))
        for node in ast.walk(statement):
            if isinstance(node, ast.FunctionDef):
                last = next(n for n in lines if n >= node.lineno and lines[n].endswith(":"))
                for number in range(node.lineno + 1, last + 1):
                    del lines[number]
                header = f"def {node.name}({ast.unparse(node.args)}):"
                lines[node.lineno] = " " * node.col_offset + header
            elif isinstance(node, ast.Assign):
                lines[node.lineno] = _LOCAL_ANNOTATION.sub(r"\1 =", lines[node.lineno])
        return "\n".join(line for number, line in lines.items() if number >= statement.lineno)
