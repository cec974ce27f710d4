"""Gather a course's drills, as the practice notebook imports them."""

import ast
from collections.abc import Iterator, Sequence
from pathlib import Path

from autograder.course.problem.drills import LoadedDrill, load_drills
from autograder.course.problem.model import Problem
from autograder.course.problem.source_files import DRILLS_FILE
from autograder.course.settings.config import Course
from autograder.errors import AuthoringError
from autograder.release.packing import Files, in_folder
from course_utils.practice.catalogue import CATALOGUE_FILE, DRILLS_PACKAGE, Catalogue, Topic

# These hold hidden tests and rubrics, or are not installed on a student's machine.
_NOT_FOR_STUDENTS = {"checks", "attempts", "notebook", "autograder", "solutions"}


def drill_files(course: Course, problems: Sequence[Problem]) -> Files:
    """Return the drills with their catalogue and what they read, or nothing if there are none."""
    asked = {question.id for problem in problems for question in problem.questions}
    drills = [loaded for loaded in load_drills(course) if _is_about(loaded, asked)]
    files: Files = {}
    topics = []
    for listed, problem in zip(course.entries, problems, strict=True):
        problems_drills = [loaded for loaded in drills if loaded.problem.name == listed.name]
        if not problems_drills:
            continue
        for loaded in problems_drills:
            _try_once(loaded)
        names = [loaded.drill.name for loaded in problems_drills]
        topics.append(Topic(listed.name, problem.title, list(listed.tracks), listed.counts, names))
        modules = _with_imported_files(listed.folder / DRILLS_FILE)
        files |= in_folder(f"{DRILLS_PACKAGE}/{listed.name}", modules) | problem.files
    if not topics:
        return {}
    catalogue = Catalogue(course.title, topics).to_json().encode()
    return files | in_folder(DRILLS_PACKAGE, {"__init__.py": b"", CATALOGUE_FILE: catalogue})


def _is_about(loaded: LoadedDrill, asked: set[str]) -> bool:
    """A drill goes when the edition or [questions] turns off all that it practises."""
    return not loaded.drill.practises or not asked.isdisjoint(loaded.drill.practises)


def _try_once(loaded: LoadedDrill) -> None:
    """Let the author meet a broken drill before a student does."""
    fault = loaded.draw(0).fault_in_steps
    if fault:
        raise loaded.error(f"{fault}.")


def _with_imported_files(first: Path) -> Files:
    """Read a module, and those beside it that it imports, directly or not."""
    files: Files = {}
    waiting = [first]
    while waiting:
        file = waiting.pop()
        if file.name in files or not file.is_file():
            continue
        files[file.name] = file.read_bytes()
        for name, line in _imports(files[file.name]):
            if name in _NOT_FOR_STUDENTS:
                message = (
                    f"drills go to students in practice.zip, but `{name}` does not. Move what the "
                    "drills need from it into drills.py, or into a new file beside it."
                )
                raise AuthoringError(file, message, line=line)
            waiting.append(file.with_name(f"{name}.py"))
    return files


def _imports(source: bytes) -> Iterator[tuple[str, int]]:
    """Yield the first part of the name of each imported module, with its line."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and node.module:
            yield node.module.partition(".")[0], node.lineno
        elif isinstance(node, ast.Import | ast.ImportFrom):
            yield from ((alias.name.partition(".")[0], node.lineno) for alias in node.names)
