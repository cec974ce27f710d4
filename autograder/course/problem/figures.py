"""Read the figures that a problem imports from `course_utils.demos`."""

import ast
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from autograder.course.copying.scopes import attributes_in, first_line, global_names
from autograder.course.migration import released_figures
from autograder.course.problem.authors_code import as_authoring_error
from autograder.course.problem.model import Problem
from autograder.course.problem.source_files import source_files
from autograder.errors import AuthoringError, warn_author
from course_utils.demos import FIGURES_FILE

_MODULE = re.compile(r"course_utils\.demos\.(\w+)")


def read_figures(folder: Path) -> dict[str, str]:
    """Return the source of the problem's figures, by the name under which it imports them."""
    file, figures = folder / FIGURES_FILE, {}
    for importer, line, name in _imports_of_figures(folder):
        if file.is_file():
            with as_authoring_error(file):
                figures[name] = file.read_text(encoding="utf-8-sig")
                ast.parse(figures[name], file)
            if len(figures) > 1:
                message = f"{FIGURES_FILE} is imported as {' and as '.join(figures)}. Use one name."
                raise AuthoringError(importer, message, line=line)
        elif name in released_figures():  # The migration could not write the file.
            figures[name] = released_figures()[name].decode()
        else:
            message = f"there is no {FIGURES_FILE} in {folder.name} to import as `{name}`. Add one."
            raise AuthoringError(importer, message, line=line)
    if file.is_file() and not figures:
        warn_author(
            file,
            "students do not get this file. To hand it out, add this to the set-up cell: "
            f"`from course_utils.demos import figures_{folder.name} as demos`.",
        )
    return figures


def _imports_of_figures(folder: Path) -> Iterator[tuple[Path, int, str]]:
    """Yield the file, line and module name of each import from `course_utils.demos`."""
    for file in source_files(folder):
        if file.suffix != ".py" or b"course_utils.demos" not in file.read_bytes():
            continue
        with as_authoring_error(file):
            tree = ast.parse(file.read_bytes(), file)
        for node in ast.walk(tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                matches = (_MODULE.match(package + alias.name) for alias in node.names)
                yield from ((file, node.lineno, match[1]) for match in matches if match)


def students_figures(problem: Problem) -> dict[str, str]:
    """Return the figures, without those that only the demos that are left out would draw."""
    answers = [block for question in problem.questions for block in question.answer]
    code = [problem.setup.source, *problem.sources("demo")]
    code += [block.source for block in answers if block.role == "code"]
    unused = attributes_in(problem.unused_demos)
    if not unused:
        return problem.figures
    unused -= attributes_in(code)
    return {name: _without(source, frozenset(unused)) for name, source in problem.figures.items()}


# The student folder and each Colab file ask for the same figures.
@lru_cache(maxsize=32)
def _without(source: str, unused: frozenset[str]) -> str:
    """Remove these functions, and the helpers that only they use, from a module."""
    statements = ast.parse(source).body
    functions = {node.name: node for node in statements if isinstance(node, ast.FunctionDef)}

    def with_functions_used(start: Iterable[ast.stmt]) -> set[ast.stmt]:
        reached = list(start)
        for statement in reached:  # The list grows as it is read.
            names = {name.id for name in global_names(statement)} & functions.keys()
            reached += {functions[name] for name in names} - set(reached)
        return set(reached)

    candidates = with_functions_used(functions[name] for name in unused & functions.keys())
    unwanted = candidates - with_functions_used(set(statements) - candidates)
    lines = source.split("\n")
    for function in sorted(unwanted, key=first_line, reverse=True):
        start = first_line(function) - 1
        while start and not lines[start - 1].strip():
            start -= 1
        del lines[start : function.end_lineno]
    return "\n".join(lines)
