"""Copy a definition out of an author's file, with all that it needs, as code that runs alone.

The answer key shows definitions as they are written, less their annotations. The copies that are
only run also have some top-level names changed, so that several can share one notebook.
"""

import ast
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path

from autograder.course.copying.annotations import without_annotations
from autograder.course.copying.f_strings import unparse_for_python_3_11
from autograder.course.copying.scopes import DEF_OR_CLASS, bound_by, global_names, own_scope
from autograder.errors import AuthoringError

# In an attempt, `reference.f` becomes a copy of `f` with this prefix.
_REFERENCE_PREFIX = "_base_"


class Definition:
    """One top-level statement: its text without annotations, and the names that it involves."""

    def __init__(self, text: str, line: int) -> None:
        self.text, self.line, self.tree = text, line, _parse(text)
        names = list(global_names(self.tree))
        self.binds, self.uses = bound_by(self.tree), {name.id for name in names}
        self.imports = bound_by(*(n for n in own_scope(self.tree) if isinstance(n, ast.alias)))
        self.modifies = set(_modified(own_scope(self.tree)))
        self.from_reference = {node.attr for node in _reference_attributes(self.tree, names)}


class SourceFile:
    """The top-level statements of a problem's reference.py, checks.py or attempts.py."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.definitions = _split(path.read_text(encoding="utf-8-sig"))
        # The last statement to bind each name.
        self.bindings = {name: d for d in self.definitions for name in d.binds}

    def needed_by(self, names: Iterable[str], skip: Collection[str] = ()) -> list[Definition]:
        """Return the statements that make these names and whatever those use, in file order."""
        waiting, seen, found = set(names), set(skip), set()
        while waiting := (waiting & self.bindings.keys()) - seen:
            seen.add(name := waiting.pop())
            last = self.bindings[name]
            # `WEIGHTS[0] = 2` helps to make a variable, but `np.seterr()` is no part of NumPy.
            is_variable = not (name in last.imports or isinstance(last.tree, DEF_OR_CLASS))
            for definition in self.definitions:
                if name in definition.binds or (is_variable and name in definition.modifies):
                    found.add(definition)
                    waiting |= definition.uses
        return [definition for definition in self.definitions if definition in found]

    def standalone(self, name: str, new_name: str, reference: "SourceFile | None" = None) -> str:
        """Return code that defines `name` as `new_name`, with a copy of each `reference.f` used."""
        needed = self.needed_by([name], skip=["reference"])
        borrowed = {attribute for definition in needed for attribute in definition.from_reference}
        if borrowed and reference is None:
            raise AuthoringError(self.path, f"`{name}` ships with a test: it cannot use reference.")
        for definition in needed:
            if re.match(r"from (\.|autograder)", definition.text):
                problem = f"`{name}` must run without the course, but needs `{definition.text}`."
                raise AuthoringError(self.path, problem)
        pieces = reference.with_prefix(borrowed, _REFERENCE_PREFIX) if reference else []
        pieces += _renamed(
            [d for d in needed if not (d.imports and d.text in pieces)], {name: new_name}
        )
        return "\n\n".join(pieces)

    def with_prefix(
        self, names: Iterable[str], prefix: str, keep: Collection[str] = ()
    ) -> list[str]:
        """Return the statements that `names` need. Each name that they define gets the prefix."""
        needed = self.needed_by(names)
        defined = {name for d in needed for name in d.binds} - set(keep)
        defined -= {name for d in needed for name in d.imports}
        return _renamed(needed, {name: prefix + name for name in defined})


# A file is read once for each test that ships a function from it.
@lru_cache(maxsize=32)
def _split(source: str) -> list[Definition]:
    lines, definitions = source.encode().splitlines(), []
    quote_fields = bool(re.search(r"^from __future__ import .*annotations", source, re.M))
    for node in ast.parse(source).body:
        if isinstance(node, ast.ImportFrom):
            # One name each, so that a copy imports only what it uses.
            texts = [ast.unparse(ast.ImportFrom(node.module, [n], node.level)) for n in node.names]
        else:
            texts = [without_annotations(_as_written(node, lines), quote_fields)]
        definitions += [Definition(text, node.lineno) for text in texts]
    return [d for d in definitions if not re.match(r"if __name__ == ['\"]__main__", d.text)]


def _as_written(node: ast.stmt, lines: list[bytes]) -> str:
    """Return a statement's text, from its first decorator to the comment on its last line."""
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    own = lines[first - 1 : node.end_lineno]
    if own[-1][node.end_col_offset :].lstrip().startswith(b";"):
        own[-1] = own[-1][: node.end_col_offset]
    return b"\n".join(own)[node.col_offset :].decode().rstrip()


def _parse(text: str) -> ast.stmt:
    """Parse a statement, without the decorators that declare it as an attempt."""
    (tree,) = ast.parse(text).body
    if isinstance(tree, ast.FunctionDef | ast.ClassDef):
        tree.decorator_list = [
            d for d in tree.decorator_list if not ast.unparse(d).startswith("attempts.")
        ]
    return tree


def _modified(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """Yield `x` for each `x[i] = ...`, `x.a = ...` and `x.method()` on a line of its own."""
    for node in nodes:
        is_assigned = (
            isinstance(node, ast.Subscript | ast.Attribute) and type(node.ctx) is ast.Store
        )
        if is_assigned or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)):
            yield re.split(r"\W", ast.unparse(node))[0]


def _reference_attributes(tree: ast.AST, names: Iterable[ast.Name]) -> list[ast.Attribute]:
    """Find each `reference.f`, given the tree's global names."""
    module = [name for name in names if name.id == "reference"]
    nodes = ast.walk(tree) if module else ()
    return [node for node in nodes if isinstance(node, ast.Attribute) and node.value in module]


def _renamed(definitions: Iterable[Definition], new_names: Mapping[str, str]) -> list[str]:
    def involved(definition: Definition) -> frozenset[tuple[str, str]]:
        return frozenset(pair for pair in new_names.items() if pair[0] in definition.text)

    return [_renamed_text(definition.text, involved(definition)) for definition in definitions]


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
        self.definitions = set(own_scope(tree))

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.Attribute) and node in self.attributes:
            return ast.Name(_REFERENCE_PREFIX + node.attr, node.ctx)
        if isinstance(node, ast.Name) and node in self.globals:
            node.id = self.new_names.get(node.id, node.id)
        elif isinstance(node, DEF_OR_CLASS) and node in self.definitions:
            node.name = self.new_names.get(node.name, node.name)
        elif isinstance(node, ast.Global):
            node.names = [self.new_names.get(name, name) for name in node.names]
        return self.generic_visit(node)
