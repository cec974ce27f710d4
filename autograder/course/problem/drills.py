"""Load the drills in each problem's drills.py, which is optional."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from autograder.course.problem.authors_code import as_authoring_error, import_files
from autograder.course.problem.source_files import DRILLS_FILE
from autograder.course.settings.config import Course, ListedProblem, question_ids
from autograder.errors import AuthoringError, suggestion, warn_author
from course_utils.drills import Drill, Version
from course_utils.drills.drawing import drills_in


@dataclass(frozen=True)
class LoadedDrill:
    """A drill, with its problem and that problem's reference.py."""

    drill: Drill
    problem: ListedProblem
    reference: ModuleType

    @property
    def file(self) -> Path:
        return self.problem.folder / DRILLS_FILE

    def error(self, message: str) -> AuthoringError:
        return AuthoringError(self.file, message, self.drill.name)

    def reporting_errors(self) -> AbstractContextManager[None]:
        """Report whatever the block raises at the author's file and line."""
        return as_authoring_error(self.file, self.drill.name)

    def draw(self, seed: object) -> Version:
        with self.reporting_errors():
            return self.drill.draw(seed)


def load_drills(course: Course) -> list[LoadedDrill]:
    """List the drills of the course's problems, in order. Raise if two have the same name."""
    questions = {id_ for listed in course.with_drafts for id_ in question_ids(listed.folder)}
    by_name: dict[str, LoadedDrill] = {}
    for listed in course.entries:
        if not (listed.folder / DRILLS_FILE).is_file():
            continue
        module, reference = import_files(listed.folder, DRILLS_FILE, "reference.py")
        for drill in drills_in(module):
            loaded = LoadedDrill(drill, listed, reference)
            if drill.name in by_name:
                other = by_name[drill.name].problem.name
                raise loaded.error(f"{other} has a drill of this name too. Rename one.")
            _check_declaration(loaded, questions)
            by_name[drill.name] = loaded
    return list(by_name.values())


def _check_declaration(loaded: LoadedDrill, questions: set[str]) -> None:
    drill = loaded.drill
    if not isinstance(drill.minutes, int) or drill.minutes < 1:
        raise loaded.error("`minutes` must be a whole number, and at least 1.")
    for id_ in drill.practises:
        if id_ not in questions:
            message = f"`practises` lists {id_!r}, which is no question of the homework. "
            warn_author(loaded.file, message + suggestion(id_, questions), drill.name)
