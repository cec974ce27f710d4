"""Keep each command on a results folder to the course that the folder was graded with."""

from pathlib import Path

from autograder.cli.common import console, course_near, in_shell, shipped_course_reminder
from autograder.course.config import SHIPPED_COURSE, Course, read_course
from autograder.errors import UserError, warn
from autograder.gradebook.database import GRADEBOOK_FILE, open_gradebook
from autograder.gradebook.same_homework import changed_settings, why_another_course
from autograder.gradebook.store import Gradebook
from autograder.grading.own_course import find_own_course, homework_of, reads_as_first_shipped
from autograder.records.homework import Homework


def course_for(results: Path, given: Course | None, may_change: bool) -> Course:
    """Choose the course to grade with: the one given, the folder's own or else the shipped one."""
    own, holds_work = _stored_homework(results)
    if not own:
        if not given and (reminder := shipped_course_reminder()):
            warn(reminder)
        return given or read_course(SHIPPED_COURSE)
    course = given or _remembered_course(own, results)
    now = homework_of(course, results)
    if holds_work and not may_change and (reason := why_another_course(own, now)):
        raise UserError(
            f"Nothing was graded: {results} holds the results of another course than "
            f"{course.folder}, since {reason}. Give each homework its own --out. To regrade "
            "these results with this course, keeping the TAs' marks, add --change-course."
        )
    if not given:
        console.print(f"Course: {course.folder}")
    if changed := changed_settings(own, now):
        console.print(f"Since the last run, the course has another {' and '.join(changed)}.")
    return course


def _stored_homework(results: Path) -> tuple[Homework | None, bool]:
    if not (results / GRADEBOOK_FILE).is_file():
        return None, False
    with open_gradebook(results, create=True) as gradebook:
        gradebook.require_sound()
        return gradebook.homework_if_any(), gradebook.holds_work()


def _remembered_course(own: Homework, results: Path) -> Course:
    if course := find_own_course(own, results):
        return course
    if own.source:
        raise UserError(
            f"Nothing was graded: {results} was graded with {own.title!r} from "
            f"{own.source.folder or SHIPPED_COURSE}, which has moved or become another course. "
            "Give its folder as --course."
        )
    # A copy from `statml init` reads the same until it is edited, so one nearby raises doubt.
    if reads_as_first_shipped(own) and not course_near(Path.cwd(), results.resolve().parent):
        warn(
            f"{results} is from a release that did not record its course, and reads as the "
            "shipped one. If it was graded with a copy, grade again with that copy as --course, "
            "and add --change-course."
        )
        return read_course(SHIPPED_COURSE)
    raise UserError(
        f"Nothing was graded: {results} is from a release that did not record its course. Give "
        f"the folder of {own.title!r} as --course, and it will be remembered. The course that "
        f"ships with statml is {in_shell(SHIPPED_COURSE)}."
    )


def check_course(
    gradebook: Gradebook, results: Path, given: Path | None, exports_grades: bool = False
) -> None:
    """Warn that the course has changed. A TA may not know that only `grade` takes that in."""
    own = gradebook.homework()
    try:
        course = read_course(given) if given else find_own_course(own, results)
    except UserError as error:
        warn(f"{error} {results} is used as it was graded.")
        return
    if not course:
        return
    now = homework_of(course, results)
    if reason := why_another_course(own, now):
        warn(f"--course is ignored. It is not the course of {results}, since {reason}.")
    elif changed := changed_settings(own, now):
        warn(
            f"{course.folder} has another {' and '.join(changed)} than {results} was graded "
            "with. That has no effect until you run `statml grade` again."
        )
