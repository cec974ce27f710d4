"""Find the course that a results folder was graded with, and describe a course as it is stored."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

from autograder.course.config import COURSE_FILE, SHIPPED_COURSE, Course, read_course
from autograder.course.hand_marking import counted_notebooks, marked_by_hand
from autograder.course.policies import EDITIONS
from autograder.gradebook.same_homework import why_another_course
from autograder.records.homework import CourseSource, Homework
from autograder.records.suite import Suite
from course_utils.saved.label import CourseLabel

# The digest in `reads_as_first_shipped` of the shipped course, as release 0.1.0 stored it.
_FIRST_SHIPPED = "ecd1c1f66b3b443f"


def homework_of(
    course: Course,
    results: Path,
    suites: Sequence[Suite] = (),
    accepted: Sequence[CourseLabel] = (),
) -> Homework:
    """Describe a course for a results folder. Without suites, it has only course.toml's facts."""
    titles = {entry.name: entry.name for entry in course.entries}
    titles |= {suite.outline.name: suite.outline.title for suite in suites}
    questions = [question for suite in suites for question in suite.staff_questions]
    marks_a_sample = suites and course.marking.by_hand is not None
    return Homework(
        course.title,
        titles,
        questions,
        counted_notebooks(course),
        course.deadline,
        _source(course, results),
        by_hand=marked_by_hand(course, [s.outline for s in suites]) if marks_a_sample else None,
        policies=_policies(course),
        accepted_labels=list(accepted),
    )


def _policies(course: Course) -> dict[str, str]:
    """Describe each setting on the questions that differs from its default."""
    lines = [
        (name, setting.use, setting.points and float(setting.points))
        for entry in course.entries
        for name, setting in entry.question_settings.items()
    ]
    given = {
        "edition": None if course.edition == EDITIONS[0] else course.edition,
        "[questions] table": sorted(lines, key=str) or None,
        "[marking] table": course.marking.by_hand,
    }
    return {name: str(value) for name, value in given.items() if value is not None}


def _source(course: Course, results: Path) -> CourseSource:
    if course.folder == SHIPPED_COURSE:
        return CourseSource(course.seed, "")
    try:
        relative = Path(os.path.relpath(course.folder, results.resolve()))
    except ValueError:  # On Windows, they may lie on different drives.
        relative = course.folder
    return CourseSource(course.seed, str(course.folder), relative.as_posix())


def find_own_course(homework: Homework, results: Path) -> Course | None:
    """Read the course that a results folder was graded with, if it is still where it was."""
    if not (source := homework.source):
        return None
    places = [(results.resolve() / source.relative_folder).resolve(), Path(source.folder)]
    for folder in places if source.folder else [SHIPPED_COURSE]:
        if (folder / COURSE_FILE).is_file():
            course = read_course(folder)
            if not why_another_course(homework, homework_of(course, results)):
                return course
    return None


def reads_as_first_shipped(homework: Homework) -> bool:
    """Tell whether every setting, prompt and rubric is that of release 0.1.0's own course."""
    questions = [
        (q.id, q.points, q.prompt, q.model_answer, [(i.points, i.text) for i in q.rubric])
        for q in homework.questions
    ]
    text = repr((homework.title, homework.notebooks, homework.tracks, homework.deadline, questions))
    return hashlib.sha256(text.encode("utf-8")).hexdigest()[:16] == _FIRST_SHIPPED
