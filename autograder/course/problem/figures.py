"""Read the figures that a problem imports from `course_utils.demos`."""

import ast
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from autograder.course.copying.scopes import attributes_in, global_names
from autograder.course.problem.authors_code import as_authoring_error
from autograder.course.problem.model import Problem
from autograder.course.problem.source_files import source_files
from autograder.errors import AuthoringError, warn_author
from course_utils.demos import FIGURES_FILE, figures_file

_MODULE = re.compile(r"course_utils\.demos\.(\w+)")


def read_figures(folder: Path) -> dict[str, str]:
    """Return the source of each figures module that the problem imports, by module name."""
    own, figures = folder / FIGURES_FILE, {}
    for importer, line, name in _imports(folder):
        if not (file := figures_file(name, folder)):
            message = f"there is no {FIGURES_FILE} in {folder.name} to import as `{name}`. Add one."
            raise AuthoringError(importer, message, line=line)
        with as_authoring_error(file):
            figures[name] = file.read_text(encoding="utf-8-sig")
            ast.parse(figures[name], file)
        if file == own and len(figures) > 1:
            message = f"{FIGURES_FILE} is imported as {' and as '.join(figures)}. Use one name."
            raise AuthoringError(importer, message, line=line)
    if own.is_file() and not figures:
        warn_author(
            own,
            "students do not get this file. To hand it out, add this to the set-up cell: "
            f"`from course_utils.demos import figures_{folder.name} as demos`.",
        )
    return figures


def students_figures(problem: Problem) -> dict[str, str]:
    """Return the figures without those that only the unused demos draw."""
    code = [*problem.sources("setup"), *problem.sources("demo")]
    code += [b.source for q in problem.questions for b in q.answer if b.role == "code"]
    unused = attributes_in(problem.unused_demos) - attributes_in(code)
    return {name: _without(source, unused) for name, source in problem.figures.items()}


def _without(source: str, unused: set[str]) -> str:
    """Remove these functions, and the helpers that only they use, from a module."""
    statements = ast.parse(source).body
    functions = {s.name: s for s in statements if isinstance(s, ast.FunctionDef)}

    def reached_from(start: Iterable[ast.stmt]) -> set[ast.stmt]:
        reached = list(start)
        for statement in reached:
            called = {functions[n.id] for n in global_names(statement) if n.id in functions}
            reached += called - set(reached)
        return set(reached)

    doubtful = reached_from(functions[name] for name in unused & functions.keys())
    unwanted = doubtful - reached_from(set(statements) - doubtful)
    lines = source.split("\n")
    for function in reversed([f for f in functions.values() if f in unwanted]):
        start = min([function.lineno, *(node.lineno for node in function.decorator_list)]) - 1
        while start and not lines[start - 1].strip():
            start -= 1
        del lines[start : function.end_lineno]
    return "\n".join(lines)


def _imports(folder: Path) -> Iterator[tuple[Path, int, str]]:
    """Yield the file, line and module name of each import from `course_utils.demos`."""
    for file in source_files(folder):
        if file.suffix != ".py" or b"course_utils.demos" not in file.read_bytes():
            continue
        with as_authoring_error(file):
            tree = ast.parse(file.read_bytes(), file)
        for node in ast.walk(tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                matches = (_MODULE.match(prefix + alias.name) for alias in node.names)
                yield from ((file, node.lineno, match[1]) for match in matches if match)
