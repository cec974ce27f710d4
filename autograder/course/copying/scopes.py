"""Apply Python's scoping rules to a syntax tree: which names it binds, and which are global."""

import ast
from collections.abc import Iterable, Iterator, Set

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
DEF_OR_CLASS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_INNER_SCOPES = (*_FUNCTIONS, ast.ClassDef, ast.comprehension)
_BINDS_ITS_NAME = (*DEF_OR_CLASS, ast.ExceptHandler, ast.MatchAs)


def in_same_scope(*nodes: ast.AST) -> Iterator[ast.AST]:
    """Walk these nodes, without entering a function, a class or the loop of a comprehension."""
    waiting = list(nodes)
    while waiting:
        node = waiting.pop()
        yield node
        if not isinstance(node, _INNER_SCOPES):
            waiting.extend(ast.iter_child_nodes(node))


def bound_by(*nodes: ast.AST) -> set[str]:
    """Return the names that these nodes bind in the scope in which they stand."""
    names = set()
    for node in in_same_scope(*nodes):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.alias) and node.name != "*":
            names.add((node.asname or node.name).partition(".")[0])
        elif isinstance(node, _BINDS_ITS_NAME) and node.name:
            names.add(node.name)
    return names


def attributes_in(sources: Iterable[str]) -> set[str]:
    """Return each name that follows a dot, such as `mixture` in `demos.mixture(...)`."""
    nodes = (node for source in sources for node in ast.walk(ast.parse(source)))
    return {node.attr for node in nodes if isinstance(node, ast.Attribute)}


def first_line(statement: ast.stmt) -> int:
    """Return the line on which a statement starts, counting its decorators."""
    return min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])


def global_names(node: ast.AST, local: Set[str] = frozenset()) -> Iterator[ast.Name]:
    """Yield each place where a node reads or assigns a global name, not one of the `local` ones."""
    if isinstance(node, ast.Name):
        if node.id not in local:
            yield node
    elif isinstance(node, _FUNCTIONS):
        body = node.body if isinstance(node.body, list) else [node.body]
        parameters = {a.arg for a in ast.iter_child_nodes(node.args) if isinstance(a, ast.arg)}
        declarations = [part for part in in_same_scope(*body) if isinstance(part, ast.Global)]
        declared_global = {name for declaration in declarations for name in declaration.names}
        inner = (local | parameters | bound_by(*body)) - declared_global
        for child in ast.iter_child_nodes(node):
            yield from global_names(child, inner if child in body else local)
    elif isinstance(node, _COMPREHENSIONS):
        inner = local | bound_by(*(loop.target for loop in node.generators))
        # The first iterable is evaluated outside, as in `[x for x in x]`.
        yield from global_names(node.generators[0].iter, local)
        for child in ast.iter_child_nodes(node):
            yield from global_names(child, inner)
    elif isinstance(node, ast.ClassDef):
        # A method cannot see its class's attributes, but later lines of the class's body can.
        attributes: set[str] = set()
        for child in [*node.decorator_list, *node.bases, *node.keywords, *node.body]:
            if isinstance(child, _FUNCTIONS):
                yield from global_names(child, local)
            else:
                names = global_names(child, local | attributes)
                yield from (name for name in names if isinstance(name.ctx, ast.Load))
            attributes |= bound_by(child)
    else:
        for child in ast.iter_child_nodes(node):
            yield from global_names(child, local)
