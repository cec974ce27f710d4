"""Run the whole build: the students' files, grading zips, handouts, answer keys and practice."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, replace
from pathlib import Path

from nbformat import NotebookNode

from autograder.course.problem.loading import load_problem
from autograder.course.problem.model import Problem
from autograder.course.settings.config import Course
from autograder.course.settings.finding import require_outside_problems
from autograder.course.settings.hand_marking import marked_by_hand
from autograder.release import find_the_flaw, output_folder
from autograder.release.after_deadline import after_deadline_files
from autograder.release.answer_key import executed_key
from autograder.release.assigning import BuiltProblem, assign
from autograder.release.audit import LeakAudit
from autograder.release.colab import colab_notebook
from autograder.release.grading_zips import grading_zips
from autograder.release.handout import handout_notebook
from autograder.release.packing import Files, in_folder, notebook_bytes, zip_bytes
from autograder.release.printable import printable_pages
from autograder.release.student_folder import manifest_of, student_files
from course_utils.notebook_file.label import LABEL_KEY

# It is called with a description of each step that has finished.
Progress = Callable[[str], None]


def build(
    course: Course,
    out: Path,
    done: Progress = lambda _: None,
    writing: Callable[[], AbstractContextManager[None]] = nullcontext,
) -> list[BuiltProblem]:
    """Build the course into `out`, and return its problems with their answer keys run.

    Nothing is written until every step has passed. The writing happens inside `writing()`.
    """
    require_outside_problems(course, out)
    find_the_flaw.refuse_beside_homework(course)
    output_folder.refuse_to_lose_work(out)
    output_folder.refuse_another_homework(course, out)
    output_folder.refuse_part_for_whole(course, out)

    problems = _assign_all(course, done)
    student, manifest = student_files(course, problems), manifest_of(course, problems)
    colab = {
        f"colab/{built.problem.name}.ipynb": colab_notebook(built, manifest, student)
        for built in problems
    }
    audit = LeakAudit(problems)
    audit.refuse_leaks(student | colab)
    done("audited the student zip")

    problems, handouts = _run_notebooks(problems, student, done)
    handout_pages = printable_pages("handout", course, handouts)
    audit.refuse_leaks(handout_pages)

    files = (
        {"student.zip": zip_bytes(student)}
        | in_folder("student", student)
        | colab
        | handout_pages
        | _answer_keys(course, problems)
        | in_folder("grading", grading_zips(course, problems))
        | after_deadline_files(course, problems, student)
        | output_folder.origin_file(course, out)
    )
    with writing():
        output_folder.replace_build(out, files)
    return problems


def steps_in_build(course: Course) -> int:
    return 2 * len(course.entries) + 1


def audited_student_files(
    course: Course, done: Progress = lambda _: None
) -> tuple[Files, list[BuiltProblem]]:
    """Build only what students receive, in memory. This runs no notebook, so it is quicker."""
    problems = _assign_all(course, done)
    student = student_files(course, problems)
    LeakAudit(problems).refuse_leaks(student)
    done("audited the student zip")
    return student, problems


def _assign_all(course: Course, done: Progress) -> list[BuiltProblem]:
    problems = []
    for listed in course.entries:
        built = assign(load_problem(listed), course.seed)
        for notebook in (built.student_notebook, built.key_notebook):
            notebook.metadata[LABEL_KEY] = asdict(course.label)
        problems.append(built)
        done(f"made the notebook and tests of {listed.name}")
    # This raises if [marking] lists a question that TAs cannot mark.
    marked_by_hand(course, [built.problem.outline for built in problems])
    return problems


def _run_notebooks(
    problems: Sequence[BuiltProblem], student: Files, done: Progress
) -> tuple[list[BuiltProblem], list[tuple[Problem, NotebookNode]]]:
    """Run each answer key and handout in a kernel, several at once.

    Return the problems with their keys' outputs, and each problem's handout.
    """

    def run(built: BuiltProblem) -> tuple[BuiltProblem, NotebookNode]:
        key = executed_key(built, student)
        return replace(built, key_notebook=key), handout_notebook(built, student)

    with_outputs, handouts = [], []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for built, handout in pool.map(run, problems):
            with_outputs.append(built)
            handouts.append((built.problem, handout))
            done(f"ran the answer key of {built.problem.name}")
    return with_outputs, handouts


def _answer_keys(course: Course, problems: Sequence[BuiltProblem]) -> Files:
    """Return each answer key as a notebook and as a page."""
    keys = [(built.problem, built.key_notebook) for built in problems]
    notebooks = {f"answer_key/{problem.name}.ipynb": notebook_bytes(key) for problem, key in keys}
    return notebooks | printable_pages("answer_key", course, keys)
