"""Run the whole build: the students' files, grading zips, handouts and answer keys."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, replace
from pathlib import Path

import nbformat

from autograder.course.problem.authors_code import as_authoring_error
from autograder.course.problem.loading import load_problem
from autograder.course.settings.config import Course
from autograder.course.settings.finding import require_outside_problems
from autograder.course.settings.hand_marking import marked_by_hand
from autograder.release.answer_key import executed_key
from autograder.release.assigning import BuiltProblem, assign
from autograder.release.audit import LeakAudit
from autograder.release.colab import colab_notebook
from autograder.release.grading_zips import grading_zips
from autograder.release.handout import handout_notebook
from autograder.release.last_build import record_of, refuse_another_homework, refuse_part_for_whole
from autograder.release.notebook_html import notebook_html
from autograder.release.output_folder import refuse_to_lose_work, replace_build
from autograder.release.packing import Files, notebook_bytes, zip_bytes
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
    """Build the course into `out`.

    Nothing is written until every step has passed. The writing happens inside `writing()`.
    """
    require_outside_problems(course, out)
    refuse_to_lose_work(out)
    refuse_another_homework(course, out)
    refuse_part_for_whole(course, out)
    problems = _assign_all(course, done)
    audit, student = LeakAudit(problems), student_files(course, problems)
    manifest = manifest_of(course, problems)
    colab = {
        f"colab/{b.problem.name}.ipynb": colab_notebook(b, manifest, student) for b in problems
    }
    audit.refuse_leaks(student | colab)
    done("audited the student zip")
    keys, handouts = _keys_and_handouts(course, problems, student, done)
    problems = [_with_executed_key(built, keys) for built in problems]
    audit.refuse_leaks(handouts)
    files = keys | handouts | colab | {"student.zip": zip_bytes(student)}
    files |= {f"student/{name}": data for name, data in student.items()}
    files |= {f"grading/{name}": data for name, data in grading_zips(course, problems).items()}
    with writing():
        replace_build(out, files | record_of(course, out))
    return problems


def _with_executed_key(built: BuiltProblem, keys: Files) -> BuiltProblem:
    text = keys[f"answer_key/{built.problem.name}.ipynb"].decode("utf-8")
    return replace(built, key_notebook=nbformat.reads(text, 4))


def steps_in_build(course: Course) -> int:
    return 2 * len(course.entries) + 1


def audited_student_files(course: Course, done: Progress) -> tuple[Files, list[BuiltProblem]]:
    """Build only what students receive, in memory. This runs no notebook, so it is quicker."""
    problems = _assign_all(course, done)
    student = student_files(course, problems)
    LeakAudit(problems).refuse_leaks(student)
    done("audited the student zip")
    return student, problems


def _assign_all(course: Course, done: Progress) -> list[BuiltProblem]:
    problems = []
    for entry in course.entries:
        built = assign(load_problem(entry), course.seed)
        for notebook in (built.student_notebook, built.key_notebook):
            notebook.metadata[LABEL_KEY] = asdict(course.label)
        problems.append(built)
        done(f"made the notebook and tests of {entry.name}")
    # This raises if [marking] lists a question that TAs cannot mark.
    marked_by_hand(course, [built.problem.outline for built in problems])
    return problems


def _keys_and_handouts(
    course: Course, problems: Sequence[BuiltProblem], student: Files, done: Progress
) -> tuple[Files, Files]:
    """Run each answer key and handout in a kernel, several at once, and return their files."""
    notebooks, keys, handouts = {}, [], []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        executed = pool.map(
            lambda built: (executed_key(built, student), handout_notebook(built, student)), problems
        )
        for built, (key, handout) in zip(problems, executed, strict=True):
            problem = built.problem
            with as_authoring_error(problem.folder / "notebook.py"):
                keys.append((problem, notebook_html(key)))
                handouts.append((problem, notebook_html(handout)))
            notebooks[f"answer_key/{problem.name}.ipynb"] = notebook_bytes(key)
            done(f"ran the answer key of {problem.name}")
    key_pages = printable_pages("answer_key", course, keys)
    return notebooks | key_pages, printable_pages("handout", course, handouts)
