"""Keep each command on a results folder to the course that the folder was graded with."""

import sys
from dataclasses import replace
from pathlib import Path

from autograder.cli.common import console, course_line, in_shell
from autograder.course.settings.config import SHIPPED_COURSE, Course, is_shipped, read_course
from autograder.course.settings.finding import default_course, require_outside_problems
from autograder.errors import warn
from autograder.gradebook.store.database import GRADEBOOK_FILE, open_gradebook
from autograder.gradebook.store.gradebook import Gradebook
from autograder.grading.course_of_results import (
    AnyCourse,
    changes_since_grading,
    edition_of,
    find_course_of,
    place_of,
    read_any_course,
    source_of,
    why_not_its_course,
)
from autograder.records.homework import Homework
from course_utils.errors import UserError


def course_for(results: Path, given: AnyCourse | None, may_change: bool) -> AnyCourse:
    """Choose the course to grade with: the one given, the last one used or else the default."""
    graded, holds_work = _stored_homework(results)
    course = given or (find_course_of(graded, results) if graded else None)
    if not course and graded and holds_work:
        _stop_unless_course_is_here(graded, results)
    course = course or read_course(default_course())
    console.print(_line_on(course))
    if isinstance(course, Course):
        require_outside_problems(course, results)
    if not (graded and holds_work):
        return course
    reason = why_not_its_course(graded, course, results)
    if reason and not may_change:
        raise UserError(
            f"Nothing was graded: {results} holds the results of another course than "
            f"{place_of(course)}, since {reason}. Give the {_form_of(graded)} of "
            f"{graded.title!r} as --course, or give another homework its own --out. To regrade "
            "these results with this course, keeping the TAs' marks, add --change-course."
        )
    changed = changes_since_grading(graded, course, results)
    if changed:
        console.print(f"Since the last run, the course has another {' and '.join(changed)}.")
    return course


def remembered_python(results: Path) -> Path | None:
    """Give the environment that `--python` named in the last run."""
    graded, _ = _stored_homework(results)
    return Path(graded.otter.python) if graded and graded.otter and graded.otter.python else None


def _line_on(course: AnyCourse) -> str:
    if isinstance(course, Course):
        return course_line(course)
    return f"Course: {course.path} (the otter assignment {course.title!r})"


def _form_of(graded: Homework) -> str:
    return "file" if graded.otter else "folder"


def _stored_homework(results: Path) -> tuple[Homework | None, bool]:
    if not (results / GRADEBOOK_FILE).is_file():
        return None, False
    with open_gradebook(results, create=True) as gradebook:
        gradebook.require_sound()
        return gradebook.facts.homework.get(), gradebook.copies.hold_work()


def _stop_unless_course_is_here(graded: Homework, results: Path) -> None:
    """Only results that never recorded their course may take the current folder's."""
    if graded.source:
        raise UserError(
            f"Nothing was graded: {results} was graded with {graded.title!r} from "
            f"{graded.source.folder or SHIPPED_COURSE}, which has moved or become another course. "
            f"Give its {_form_of(graded)} as --course."
        )
    # Nothing in such a folder tells the shipped course from a copy of it.
    if is_shipped(default_course()):
        raise UserError(
            f"Nothing was graded: {results} is from a release that did not record its course. "
            f"Give the folder of {graded.title!r} as --course, and it will be remembered. The "
            f"course that ships with statml is {in_shell(SHIPPED_COURSE)}."
        )


def check_course(
    gradebook: Gradebook, results: Path, given: Path | None, exports_grades: bool = False
) -> None:
    """Say which course a results folder has. Stop an export of grades that may be out of date."""
    if given:
        _remember_moved_course(gradebook, results, read_any_course(given))
    objection = _objection_to_export(gradebook, results)
    if objection and exports_grades:
        raise UserError(f"Nothing was exported. {objection}")
    if objection:
        warn(f"no grade can be exported yet. {objection}")


def _remember_moved_course(gradebook: Gradebook, results: Path, course: AnyCourse) -> None:
    graded = gradebook.homework()
    reason = why_not_its_course(graded, course, results)
    if reason:
        raise UserError(
            f"{results} holds the results of {graded.title!r}, and {place_of(course)} is another "
            f"course, since {reason}. Leave out --course. To change the course, run "
            "`statml grade` with --change-course."
        )
    source = source_of(course, results)
    if graded.source:
        source = replace(source, seed=graded.source.seed)
    if source != graded.source:
        with gradebook.transaction():
            gradebook.facts.homework.set(replace(gradebook.homework(), source=source))


def _objection_to_export(gradebook: Gradebook, results: Path) -> str:
    """Name the course, and return why the grades may not follow it, or "" if they do."""
    graded = gradebook.homework()
    regrade = f"run `statml grade DOWNLOAD --out {in_shell(results)}` on the latest download"
    try:
        course = find_course_of(graded, results)
    except UserError as error:
        return f"Its course cannot be read. {error}"
    if not course:
        kind = "an otter assignment" if graded.otter else f"{edition_of(graded)} edition"
        _say(
            f"Course: {graded.title!r}, {kind}, as it was when last graded. "
            f"Its {_form_of(graded)} was not found. If it is on this machine, give it as --course."
        )
        disputed = gradebook.facts.disputed_settings.get()
        if disputed:
            return (
                f"A merged copy was graded with another {' and '.join(disputed)}, and only the "
                f"course can say which is current. Give its {_form_of(graded)} as --course, or "
                "send your marks to someone who has it."
            )
        return ""
    _say(_line_on(course))
    reason = why_not_its_course(graded, course, results)
    if reason:
        return (
            f"{place_of(course)} is no longer the course that {results} was graded with, since "
            f"{reason}. Give that course's {_form_of(graded)} as --course. If this is only an "
            f"edit, {regrade}, and add --change-course."
        )
    changed = changes_since_grading(graded, course, results)
    if changed:
        return (
            f"The course has another {' and '.join(changed)} than {results} was graded with. "
            f"To take that in, {regrade}. The TAs' marks are kept."
        )
    return ""


def _say(text: str) -> None:
    # Scripts read the marking page's address from the first line of standard output.
    print(text, file=sys.stderr)
