"""Copy a definition out of an author's file, with all that it needs, as code that runs alone.

The answer key shows definitions as they are written, less their annotations. The copies that are
only run also have some top-level names changed, so that several can share one notebook.
"""

import ast
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path

from autograder.course.copying.rewriting import unparse_for_python_3_11, without_annotations
from autograder.course.copying.scopes import (
    DEF_OR_CLASS,
    bound_by,
    first_line,
    global_names,
    in_same_scope,
)
from autograder.errors import AuthoringError

# In an attempt, `reference.f` becomes a copy of `f` with this prefix.
_REFERENCE_PREFIX = "_base_"
_IMPORT_FROM_THE_COURSE = re.compile(r"from (\.|autograder)")
_MAIN_GUARD = re.compile(r"if __name__ == ['\"]__main__")


class Definition:
    """One top-level statement: its text without annotations, and the names that it involves."""

    def __init__(self, text: str, line: int) -> None:
        self.text, self.line = text, line
        self.tree = _parse(text)
        top_level, names = list(in_same_scope(self.tree)), list(global_names(self.tree))
        self.binds = bound_by(self.tree)
        self.uses = {name.id for name in names}
        self.imports = bound_by(*(node for node in top_level if isinstance(node, ast.alias)))
        self.modifies = set(_modified_names(top_level))
        # The `f` of each `reference.f`.
        self.borrows = {node.attr for node in _reference_attributes(self.tree, names)}


class SourceFile:
    """The top-level statements of a problem's reference.py, checks.py or attempts.py."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.definitions = _split(path.read_text(encoding="utf-8-sig"))
        # The last statement to bind each name.
        self.bindings = {
            name: definition for definition in self.definitions for name in definition.binds
        }

    def needed_by(self, names: Iterable[str], skip: Collection[str] = ()) -> list[Definition]:
        """Return the statements that make these names and whatever those use, in file order."""
        waiting, seen, needed = list(names), set(skip), set()
        while waiting:
            name = waiting.pop()
            if name in seen or name not in self.bindings:
                continue
            seen.add(name)
            last = self.bindings[name]
            # `WEIGHTS[0] = 2` helps to make a variable, but `np.seterr()` is no part of NumPy.
            is_variable = not (name in last.imports or isinstance(last.tree, DEF_OR_CLASS))
            for definition in self.definitions:
                if name in definition.binds or (is_variable and name in definition.modifies):
                    needed.add(definition)
                    waiting += definition.uses
        return [definition for definition in self.definitions if definition in needed]

    def helpers_of(self, name: str, skip: Collection[str] = ()) -> list[str]:
        """Return the text of each statement that the definition of `name` needs above it."""
        needed = self.needed_by([name], skip)
        return [helper.text for helper in needed if helper is not self.bindings[name]]

    def standalone(self, name: str, new_name: str, reference: "SourceFile | None" = None) -> str:
        """Return code that defines `name` as `new_name`, with a copy of each `reference.f` used."""
        needed = self.needed_by([name], skip=["reference"])
        borrowed = {attribute for definition in needed for attribute in definition.borrows}
        if borrowed and reference is None:
            raise AuthoringError(self.path, f"`{name}` ships with a test: it cannot use reference.")
        for definition in needed:
            if _IMPORT_FROM_THE_COURSE.match(definition.text):
                message = f"`{name}` must run without the course, but needs `{definition.text}`."
                raise AuthoringError(self.path, message)
        copies = reference.with_prefix(borrowed, _REFERENCE_PREFIX) if reference else []
        # An import that came with the copies is not repeated.
        rest = [other for other in needed if not (other.imports and other.text in copies)]
        return "\n\n".join(copies + _renamed(rest, {name: new_name}))

    def with_prefix(
        self, names: Iterable[str], prefix: str, keep: Collection[str] = ()
    ) -> list[str]:
        """Return the statements that `names` need, with a prefix on each name that they define.

        Imported names, and those in `keep`, stay as they are.
        """
        needed = self.needed_by(names)
        bound = {name for definition in needed for name in definition.binds}
        imported = {name for definition in needed for name in definition.imports}
        return _renamed(needed, {name: prefix + name for name in bound - imported - set(keep)})


# A file is read once for each test that ships a function from it.
@lru_cache(maxsize=32)
def _split(source: str) -> list[Definition]:
    lines, definitions = source.encode().splitlines(), []
    quote_fields = bool(re.search(r"^from __future__ import .*annotations", source, re.M))
    for statement in ast.parse(source).body:
        if isinstance(statement, ast.ImportFrom):
            # One name each, so that a copy imports only what it uses.
            texts = [
                ast.unparse(ast.ImportFrom(statement.module, [alias], statement.level))
                for alias in statement.names
            ]
        else:
            texts = [without_annotations(_as_written(statement, lines), quote_fields)]
        definitions += [Definition(text, statement.lineno) for text in texts]
    return [definition for definition in definitions if not _MAIN_GUARD.match(definition.text)]


def _as_written(statement: ast.stmt, file_lines: list[bytes]) -> str:
    """Return a statement's text, from its first decorator to the comment on its last line."""
    lines = file_lines[first_line(statement) - 1 : statement.end_lineno]
    if lines[-1][statement.end_col_offset :].lstrip().startswith(b";"):
        lines[-1] = lines[-1][: statement.end_col_offset]
    return b"\n".join(lines)[statement.col_offset :].decode().rstrip()


def _parse(text: str) -> ast.stmt:
    """Parse a statement, without the decorators that declare it as an attempt."""
    (tree,) = ast.parse(text).body
    if isinstance(tree, ast.FunctionDef | ast.ClassDef):
        tree.decorator_list = [
            decorator
            for decorator in tree.decorator_list
            if not ast.unparse(decorator).startswith("attempts.")
        ]
    return tree


def _modified_names(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """Yield `x` for each `x[i] = ...`, `x.a = ...` and `x.method()` on a line of its own."""
    for node in nodes:
        is_assigned = (
            isinstance(node, ast.Subscript | ast.Attribute) and type(node.ctx) is ast.Store
        )
        is_bare_call = isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
        if is_assigned or is_bare_call:
            yield re.split(r"\W", ast.unparse(node))[0]


def _reference_attributes(tree: ast.AST, names: Iterable[ast.Name]) -> list[ast.Attribute]:
    """Find each `reference.f`, given the tree's global names."""
    module = [name for name in names if name.id == "reference"]
    nodes = ast.walk(tree) if module else ()
    return [node for node in nodes if isinstance(node, ast.Attribute) and node.value in module]


def _renamed(definitions: Iterable[Definition], new_names: Mapping[str, str]) -> list[str]:
    texts = []
    for definition in definitions:
        # The fewer names it is given, the more often `_renamed_text` finds its result cached.
        relevant = frozenset((old, new) for old, new in new_names.items() if old in definition.text)
        texts.append(_renamed_text(definition.text, relevant))
    return texts


# Hundreds of attempts copy the same references.
@lru_cache(maxsize=4096)
def _renamed_text(text: str, new_names: frozenset[tuple[str, str]]) -> str:
    tree = _parse(text)
    return unparse_for_python_3_11(_Rename(tree, dict(new_names)).visit(tree))


class _Rename(ast.NodeTransformer):
    """Changes top-level names in one statement, and turns `reference.f` into a plain name."""

    def __init__(self, tree: ast.stmt, new_names: dict[str, str]) -> None:
        self.new_names, self.globals = new_names, set(global_names(tree))
        self.attributes = _reference_attributes(tree, self.globals)
        # A def inside a top-level `if` or `try` is top-level too.
        self.top_level = set(in_same_scope(tree))

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.Attribute) and node in self.attributes:
            return ast.Name(_REFERENCE_PREFIX + node.attr, node.ctx)
        if isinstance(node, ast.Name) and node in self.globals:
            node.id = self.new_names.get(node.id, node.id)
        elif isinstance(node, DEF_OR_CLASS) and node in self.top_level:
            node.name = self.new_names.get(node.name, node.name)
        elif isinstance(node, ast.Global):
            node.names = [self.new_names.get(name, name) for name in node.names]
        return self.generic_visit(node)
