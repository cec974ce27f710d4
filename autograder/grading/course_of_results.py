"""Find the course that a results folder was graded with, and describe a course as it is stored."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from autograder.course.problem.source_files import source_digest
from autograder.course.problem.stored_drills import stored_drills
from autograder.course.settings.config import (
    COURSE_FILE,
    SHIPPED_COURSE,
    Course,
    ListedProblem,
    read_course,
)
from autograder.course.settings.finding import courses_at, path_from, several_courses
from autograder.course.settings.hand_marking import counted_notebooks, marked_by_hand
from autograder.course.settings.schema import EDITIONS
from autograder.gradebook.merging.same_homework import changed_settings, why_another_course
from autograder.grading.suite_cache import cache_folder
from autograder.otter_assignments.notebooks import NOTEBOOK_NAME
from autograder.otter_assignments.reading.assignment import Assignment, read_assignment
from autograder.records.homework import CourseSource, Homework
from autograder.records.otter_facts import OtterFacts
from autograder.records.staff_suite import StaffSuite
from course_utils.notebook_file.label import CourseLabel

# What `--course` can name.
AnyCourse = Course | Assignment


def read_any_course(path: Path) -> AnyCourse:
    is_otters = path.is_file() or (not path.exists() and path.suffix in (".zip", ".ipynb"))
    return read_assignment(path, cache_folder()) if is_otters else read_course(path)


def place_of(course: AnyCourse) -> Path:
    return course.path if isinstance(course, Assignment) else course.folder


def homework_of(
    course: AnyCourse,
    results: Path,
    suites: Sequence[StaffSuite] = (),
    accepted: Sequence[CourseLabel] = (),
) -> Homework:
    """Describe a course for a results folder. Without suites, it has no questions."""
    if isinstance(course, Assignment):
        return _homework_of_assignment(course, results, suites)
    titles = {entry.name: entry.name for entry in course.entries}
    titles |= {suite.outline.name: suite.outline.title for suite in suites}
    questions = [question for suite in suites for question in suite.staff_questions]
    marks_a_sample = suites and (course.marking.completion or course.marking.by_hand is not None)
    return Homework(
        course.title,
        titles,
        questions,
        counted_notebooks(course),
        course.deadline,
        source_of(course, results),
        by_hand=marked_by_hand(course, [s.outline for s in suites]) if marks_a_sample else None,
        policies=_policies(course),
        source_digests={entry.name: source_digest(entry.folder) for entry in course.entries},
        packages=sorted(course.packages),
        accepted_labels=list(accepted),
        drills=stored_drills(course) if suites else [],
        for_completion=course.marking.completion,
    )


def _homework_of_assignment(
    assignment: Assignment, results: Path, suites: Sequence[StaffSuite]
) -> Homework:
    settings = assignment.zip.settings
    return Homework(
        assignment.title,
        {NOTEBOOK_NAME: assignment.title},
        [question for suite in suites for question in suite.staff_questions],
        tracks={"all": [NOTEBOOK_NAME]},
        deadline=None,
        source=source_of(assignment, results),
        policies=assignment.policies,
        otter=OtterFacts(
            assignment.test_digests, settings.points_possible, settings.score_threshold
        ),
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
        "[marking] table": "completion" if course.marking.completion else course.marking.by_hand,
    }
    return {name: str(value) for name, value in given.items() if value is not None}


def edition_of(homework: Homework) -> str:
    return homework.policies.get("edition", EDITIONS[0])


def source_of(course: AnyCourse, results: Path) -> CourseSource:
    if isinstance(course, Assignment):
        return CourseSource(0, str(course.path), path_from(results, course.path))
    if course.folder == SHIPPED_COURSE:
        return CourseSource(course.seed, "")
    return CourseSource(course.seed, str(course.folder), path_from(results, course.folder))


def find_course_of(graded: Homework, results: Path) -> AnyCourse | None:
    """Read a results folder's course: where it was, or else here or beside the results.

    A course that is where it was, but has changed past recognition, is the last resort.
    """
    if not graded.source:
        return None
    if graded.otter:
        files = filter(Path.is_file, _remembered_places(graded.source, results))
        return next(map(read_any_course, files), None)
    changed = []
    for folder in _remembered_places(graded.source, results):
        if (folder / COURSE_FILE).is_file():
            course = read_course(folder)
            if not why_not_its_course(graded, course, results):
                return course
            changed.append(course)
    nearby = {*courses_at(Path.cwd()), *courses_at(results.resolve().parent)}
    courses = (read_course(folder, may_be_empty=True) for folder in sorted(nearby))
    moved = [course for course in courses if not why_not_its_course(graded, course, results)]
    if len(moved) > 1:
        raise several_courses([course.folder for course in moved])
    # A changed course with another title is the next homework, which has taken over the folder.
    edited = [course for course in changed if course.title == graded.title]
    return next(iter(moved + edited), None)


def _remembered_places(source: CourseSource, results: Path) -> list[Path]:
    if not source.folder:
        return [SHIPPED_COURSE]
    return [(results.resolve() / source.relative_folder).resolve(), Path(source.folder)]


def why_not_its_course(graded: Homework, course: AnyCourse, results: Path) -> str:
    """Say why a course is not the one that a results folder was graded with, or return ""."""
    now, source = homework_of(course, results), graded.source
    # A course that was moved together with its results may have had its title corrected too.
    has_same_seed = source and now.source and source.seed == now.source.seed
    if source and has_same_seed and place_of(course) in _remembered_places(source, results):
        now = replace(now, title=graded.title)
    return why_another_course(graded, now)


def changes_since_grading(graded: Homework, course: AnyCourse, results: Path) -> list[str]:
    """Name what has changed in a course, of all that could move a total or a rubric."""
    changes = changed_settings(graded, homework_of(course, results))
    if isinstance(course, Course) and not graded.source_digests:
        edited = (entry for entry in course.entries if _has_other_points(graded, entry))
        changes += [f"version of the problem {entry.name}" for entry in edited]
    return changes


def _has_other_points(graded: Homework, entry: ListedProblem) -> bool:
    """Compare points and rubrics, which is all that an earlier release's results allow."""
    # Imported late: it is slow to load.
    from autograder.course.problem.notebook_source import read_questions

    authored = {q.id: q for q in read_questions(entry.folder / "notebook.py")}
    for stored in graded.questions_of(entry.name):
        question = authored.get(stored.id)
        if not question:
            return True
        old = [(item.points, item.text) for item in stored.rubric]
        new = [(item.points, item.text) for item in question.rubric]
        if old != new or (not new and stored.points != question.points):
            return True
    return False
