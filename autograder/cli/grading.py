"""`statml grade`: its options, and what it prints. The work is in `grading/pipeline.py`."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import click
from rich.table import Table

from autograder.cli.common import (
    FILE,
    FOLDER,
    console,
    in_shell,
    jobs_option,
    progress,
    show_list,
    show_table,
)
from autograder.cli.confinement import refusal_to_grade, show_confinement
from autograder.cli.course_of_results import course_for, remembered_python
from autograder.cli.interrupts import hard_stop
from autograder.course.settings.config import Course
from autograder.gradebook.marks.tables import Tally
from autograder.gradebook.store.database import open_gradebook
from autograder.gradebook.store.gradebook import Gradebook
from autograder.gradebook.store.moves import Move
from autograder.grading.course_of_results import AnyCourse, read_any_course
from autograder.grading.pipeline import CannotConfine, Listener, Summary, grade_class
from autograder.grading.sources import Options
from autograder.records.homework import Homework
from autograder.records.people import Roster
from course_utils.engine.marks import Status
from course_utils.engine.sandbox.limits import Limits
from course_utils.errors import UserError
from course_utils.notes import text_of

# Otter has no limit, so its assignments were not written to be quick.
_OTTER_TIMEOUT = 60


@click.command()
@click.argument("submissions", type=click.Path(exists=True, path_type=Path))
@click.option("--out", type=FOLDER, required=True, metavar="DIR", help="The results folder.")
@click.option(
    "--course",
    type=click.Path(path_type=Path),
    callback=lambda _context, _option, path: path and read_any_course(path),
    help="A course's folder, or an otter autograder zip or master notebook. Default: the results "
    "folder's course, the one here, or the shipped one.",
)
@click.option(
    "--python",
    type=click.Path(path_type=Path),
    help="For an otter assignment: an environment of yours, in place of one made from its "
    "requirements.",
)
@click.option(
    "--change-course",
    is_flag=True,
    help="Grade with this course, though the work or the results are another's.",
)
@jobs_option
@click.option(
    "--timeout",
    type=click.FloatRange(min=0.1, max=3600),
    metavar="SECONDS",
    help=f"The limit for one statement or one question. Default: {Limits.timeout:g}, or "
    f"{_OTTER_TIMEOUT} for an otter assignment.",
)
@click.option("--roster", type=FILE, help="Ids, tracks, extensions and excusals. It is remembered.")
@click.option(
    "--student",
    metavar="ID",
    help="Also regrade this student, and show what failed. A lone notebook is taken as theirs.",
)
@click.option("--forget-absent", is_flag=True, help="Drop earlier uploads that are not here now.")
@click.option("--allow-older", is_flag=True, help="Count this work even if newer work was seen.")
@click.option(
    "--unconfined", is_flag=True, help="Run student code with your own rights, and no protection."
)
@hard_stop()
def grade(
    submissions: Path,
    out: Path,
    course: AnyCourse | None,
    change_course: bool,
    timeout: float | None,
    python: Path | None,
    **given: Any,
) -> None:
    """Grade a notebook, a folder or an LMS download. Run it again to resume or update."""
    if out.resolve().is_relative_to(submissions.resolve()):
        raise UserError(f"--out lies inside {submissions}. Choose a folder beside it.")
    if not course:
        python = python or remembered_python(out)
    course = course_for(out, course, change_course)
    if python and isinstance(course, Course):
        raise UserError("--python is for otter assignments. A course of ours runs in statml's own.")
    timeout = timeout or (Limits.timeout if isinstance(course, Course) else _OTTER_TIMEOUT)
    options = Options(change_course=change_course, timeout=timeout, python=python, **given)
    show_sandbox = partial(show_confinement, is_demo=options.is_demo)
    listener = Listener(_show_roster, console.print, show_sandbox, lambda: progress("Grading"))
    try:
        summary = grade_class(submissions, out, course, options, listener)
    except CannotConfine as stop:
        raise refusal_to_grade(stop.launcher) from None
    _show_summary(summary, out, options)
    ungraded = summary.tally.ungraded
    if ungraded:
        raise UserError(
            f"A fault of the grader's own left {ungraded} answers ungraded. Run the same "
            "command again; if they remain, see attention.csv or add --student ID for the cause."
        )


def _show_summary(summary: Summary, out: Path, options: Options) -> None:
    uploads, tally = summary.uploads, summary.tally
    systems = ", ".join(sorted({upload.origin.system for upload in uploads}))
    console.print(f"Uploads: {len(uploads)} ({systems}). Notebooks run: {summary.notebooks_run}.")
    if options.student:
        with open_gradebook(out) as gradebook:
            _show_student(gradebook, summary.asked_for, gradebook.homework())
    else:
        _show_class(tally)
    show_list("Loose files that belong to no student", summary.ignored)
    if options.forget_absent:
        show_list("Dropped, until a download that has them is graded", summary.absent)
    else:
        show_list("Kept from an earlier run (--forget-absent drops them)", summary.absent)
    show_list("Changes to rubrics", summary.rubric_edits)
    moves = [_move_text(move) for move in summary.moves]
    show_list(f"Marks that moved (all are in {out / 'moved.csv'})", moves)
    show_list("Doubts, which hold their grades back", tally.doubts)
    if tally.doubts:
        console.print(f"To settle them, run: statml mark {in_shell(out)}")
    console.print(f"\nScores: {out / 'scores.csv'}. Totals: {out / 'totals.csv'}.")
    if tally.attention:
        console.print(f"Doubts and other notes: {out / 'attention.csv'}.")


def _show_roster(roster: Roster) -> None:
    where = f" on the sheet {roster.sheet!r}" if roster.sheet else ""
    used = ", ".join(roster.headings_used)
    console.print(f"Roster: {len(roster.students)} students{where}. Columns used: {used}.")


def _score_text(score: float | None) -> str:
    return "no score" if score is None else f"{score:g}"


def _move_text(move: Move) -> str:
    scores = f"{_score_text(move.old_score)} -> {_score_text(move.new_score)}"
    return f"{move.student}, {move.notebook}, {move.question}: {scores}"


def _show_class(tally: Tally) -> None:
    seen = [
        status for status in Status if any(counts[status] for counts in tally.statuses.values())
    ]
    table = Table("answers", *seen, box=None, pad_edge=False)
    for notebook, counts in tally.statuses.items():
        table.add_row(notebook, *(str(counts[status]) for status in seen))
    show_table(table)
    commonest = tally.diagnoses.most_common()
    common = [f"{count} x {question}: {cause}" for (question, cause), count in commonest]
    show_list("Mistakes recognised, commonest first", common)


def _show_student(gradebook: Gradebook, student: str, homework: Homework) -> None:
    copies = {copy.key: copy for copy in gradebook.copies.of(student)}
    for notebook in homework.notebooks:
        graded = copies[gradebook.copies.in_use(student, notebook)]
        console.print(f"\n{notebook}: {graded.file} {text_of(graded.notes)}", style="bold")
        if not graded.file:
            continue
        for stored in gradebook.copies.marks(graded.key):
            question = homework.question(notebook, stored.question)
            # Written answers belong to the marking page.
            if not question or stored.status == Status.UNMARKED:
                continue
            # A TA may have given a written question its points since it was graded.
            mark = replace(stored, max_score=question.points).as_counted(question)
            score = f"{_score_text(mark.score)} of {mark.max_score:g}"
            console.print(f"  {mark.question}: {mark.status}, {score}")
            for line in mark.message_with_detail.splitlines():
                console.print(f"      {line}")
