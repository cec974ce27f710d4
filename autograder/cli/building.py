"""The commands that build a course and test its checks: `statml build` and `statml verify`."""

from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, get_args

import click
from rich.table import Table
from rich.text import Text

from autograder.cli.common import (
    FOLDER,
    console,
    course_option,
    jobs_option,
    only_option,
    progress,
    show_table,
    timeout_option,
)
from autograder.cli.interrupts import hard_stop, stop_postponed
from autograder.course.settings.config import Course
from autograder.course.settings.packages import modules_of
from autograder.errors import AuthoringError
from course_utils.errors import UserError
from course_utils.notebook_file.manifest import Kind

if TYPE_CHECKING:
    from autograder.course.problem.model import Problem
    from autograder.release.assigning import BuiltProblem

_COLUMNS = (*get_args(Kind), "diagnoses", "wrong", "right", "cheat", "drills")
_MOST_SHOWN = 20


@click.command()
@course_option
@click.option("--out", type=FOLDER, default="dist", show_default=True, metavar="DIR")
@only_option
def build(course: Course, out: Path, only: tuple[str, ...]) -> None:
    """Write the student zip, the handouts, the grading zips, the keys and the practice zip."""
    problems = build_with_progress(course.only(only), out)
    if course.marking.completion:
        console.print(
            "This homework is marked for completion, which only `statml grade` applies. The "
            "grading zips score what is right: do not publish their scores as grades."
        )
    if only:
        console.print("With --only, student.zip and homework.zip lack the other notebooks.")
    else:
        _show_workload(course, [built.problem for built in problems])


def _show_workload(course: Course, problems: "list[Problem]") -> None:
    from autograder.course.problem.workload import estimate_tracks, warn_past_budget

    tracks = estimate_tracks(course, problems)
    console.print(f"\nEstimates for the {course.edition} edition, not timings of students:")
    headings = ("track", "points", "a student's hours", "answers to mark for 100 students")
    table = Table(*headings, box=None, pad_edge=False)
    for track in tracks:
        numbers = (round(track.points, 2), track.student_hours, track.answers_per_100_students)
        table.add_row(Text(track.name), *(f"{number:,g}" for number in numbers))
    show_table(table)
    if course.uncounted:
        console.print("They leave out the problems that do not count.")
    warn_past_budget(course, tracks)


@hard_stop()
def build_with_progress(course: Course, out: Path) -> "list[BuiltProblem]":
    from autograder.release import dist

    with progress("Building") as advance:
        try:
            done = partial(advance, dist.steps_in_build(course))
            problems = dist.build(course, out, done, stop_postponed)
        except AuthoringError as error:
            _find_failing_line(course, error.file)
            raise
    console.print(f"For students: {out / 'student.zip'}, and {out / 'handout.html'} to print")
    console.print(f"For staff only: {out / 'grading'} and {out / 'answer_key'}")
    console.print(
        f"Do not hand out before the deadline, since it holds the answers: {out / 'after_deadline'}"
    )
    return problems


def _find_failing_line(course: Course, file: Path) -> None:
    """Run a notebook.py that failed again, to raise its error with the line that caused it."""
    from autograder.course.problem.dry_run import dry_run
    from autograder.course.problem.loading import load_problem

    for listed in course.entries:
        if file == listed.folder / "notebook.py":
            dry_run(load_problem(listed))


@click.command()
@course_option
@only_option
@click.option("--seed", type=click.IntRange(min=0), metavar="N", help="Try another course seed.")
@jobs_option
@timeout_option
@hard_stop()
def verify(
    course: Course, only: tuple[str, ...], seed: int | None, jobs: int, timeout: float
) -> None:
    """Test the checks on the model answers, a blank notebook and known attempts; prove drills."""
    from course_utils.engine.runner.child import PROGRAM
    from course_utils.engine.runner.trial import grade_right_answer
    from course_utils.engine.sandbox.launchers import warming_up

    course = replace(course.only(only), seed=course.seed if seed is None else seed)
    # The code is the course's own, so it runs even if it cannot be confined.
    with warming_up(
        PROGRAM,
        [course.folder],
        modules=modules_of(course.packages),
        try_program=grade_right_answer,
    ) as launcher:
        from autograder.release.dist import audited_student_files
        from autograder.verify import verification

        _, problems = audited_student_files(course)
        with progress("Verifying") as advance:
            result = verification.verify(problems, launcher(), jobs, timeout, advance)
    with progress("Proving drills") as advance:
        verification.verify_drills(course, result, jobs, advance)
    table = Table("notebook", *_COLUMNS, box=None, pad_edge=False)
    total = sum(result.counts.values(), Counter[str]())
    for name, counts in [*result.counts.items(), ("all", total)]:
        table.add_row(name, *(str(counts[column]) for column in _COLUMNS))
    show_table(table)
    for derivation in result.derivations:
        console.print(derivation)
    for advice in result.advice:
        console.print(f"Advice: {advice}")
    for warning in result.warnings[:_MOST_SHOWN]:
        console.print(f"\nWarning: {warning}")
    for failure in result.failures[:_MOST_SHOWN]:
        console.print(f"\n{failure}")
    if result.failures:
        raise UserError(f"Verification failed. Things to fix: {len(result.failures)}.")
    if result.warnings:
        console.print(f"Every mark is right. Warnings about feedback: {len(result.warnings)}.")
    else:
        console.print("Every check behaves as declared.")
