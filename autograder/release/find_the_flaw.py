"""Keep *Find the flaw* until after the deadline, since it shows most of several answers."""

import tomllib
from dataclasses import replace

from autograder.course.problem.authors_code import as_authoring_error
from autograder.course.problem.loading import load_problem
from autograder.course.settings.config import (
    COURSE_FILE,
    SHIPPED_COURSE,
    Course,
    ListedProblem,
    question_ids,
)
from autograder.course.settings.schema import QuestionSetting
from autograder.release.assigning import BuiltProblem, assign
from course_utils.errors import UserError

NAME = "find_the_flaw"
# It lists the questions that show each problem's answers. An earlier release's copy lacks it,
# and goes by the shipped one.
_SHOWS_FILE = "shows_answers_of.toml"
# Only public tests are handed out, and any seed gives the same ones.
_SEED = 0


def refuse_beside_homework(course: Course) -> None:
    if len(course.entries) > 1 and any(listed.name == NAME for listed in course.entries):
        raise UserError(
            f"{NAME} shows the answers to other problems, so it cannot be in their student.zip. "
            f"Take it out of [problems] in {course.folder / COURSE_FILE}, or out of --only. "
            "Students get it in after_deadline/practice.zip."
        )


def built_for_practice(course: Course) -> BuiltProblem | None:
    """Build it without its parts on problems that the course does not set, and may yet set."""
    drafts = {listed.name: listed for listed in course.with_drafts if listed not in course.entries}
    if course.is_partial or NAME not in drafts:
        return None
    listed = drafts[NAME]
    left_out = _about_other_problems(listed, course)
    if left_out.issuperset(question_ids(listed.folder)):
        return None
    settings = {id_: QuestionSetting(use="off") for id_ in left_out}
    return assign(load_problem(replace(listed, question_settings=settings)), _SEED)


def _about_other_problems(listed: ListedProblem, course: Course) -> set[str]:
    file = listed.folder / _SHOWS_FILE
    if not file.is_file():
        file = SHIPPED_COURSE / NAME / _SHOWS_FILE
    with as_authoring_error(file):
        shows = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    in_course = {entry.folder.name for entry in course.entries}
    return {id_ for folder, ids in shows.items() if folder not in in_course for id_ in ids}
