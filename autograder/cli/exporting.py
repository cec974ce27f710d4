"""`statml export`: its options, and which writer each target calls."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from autograder.cli.common import FILE, console, show_list
from autograder.cli.own_course import check_course
from autograder.cli.results_folder import (
    moved_course_option,
    require_track,
    results_argument,
    track_option,
)
from autograder.cli.unfinished import stop_if_unfinished
from autograder.gradebook.marks.lateness import note_timed_work
from autograder.gradebook.marks.results import Result, results_of
from autograder.gradebook.marks.tables import write_tables
from autograder.gradebook.merging.marks_file import MARKS_FILE, marks_bytes
from autograder.gradebook.store.database import only_run_in, open_gradebook
from autograder.gradebook.store.gradebook import Gradebook
from autograder.gradebook.writing import replace_files
from autograder.lms.moodle import NAME as MOODLE
from autograder.lms.moodle import Worksheet, read_worksheet
from autograder.roster.headings import is_roster_heading
from autograder.spreadsheets import guarded_csv
from course_utils.errors import UserError
from course_utils.notes import text_of

_OUTPUTS = {
    "canvas": "canvas.csv",
    "moodle": "moodle.csv",
    "brightspace": "brightspace.csv",
    "blackboard": "blackboard.csv",
    "csv": "grades.csv",
    "feedback": "feedback",
    "report": "report.html",
    "marks": MARKS_FILE,
    "similarity": "similarity.html",
}
_WORKSHEETS = {"moodle": "the assignment's grading worksheet", "blackboard": "the Grade Center"}
# Canvas's file says what its grades are out of, so any number will do there.
_CANVAS_POINTS = 100


@dataclass(frozen=True)
class _Options:
    """The options of `statml export`. Its --help explains them."""

    track: str
    allow_unfinished: bool
    assignment: str | None
    out_of: float | None
    worksheet: Path | None
    release: Sequence[str]
    hide_missed: bool


@click.command()
@results_argument
@click.option("--to", "target", type=click.Choice(list(_OUTPUTS)), required=True)
@track_option
@click.option(
    "--allow-unfinished",
    is_flag=True,
    help="Go on, giving no grade and no feedback to anyone whose total is not final.",
)
@click.option(
    "--assignment",
    help="canvas, brightspace, blackboard: the column to fill. Default: the one that starts like "
    "the course's title.",
)
@click.option(
    "--out-of",
    type=click.FloatRange(min=0, min_open=True),
    help="canvas, brightspace: its points. Default: the roster's, or else 100 for Canvas.",
)
@click.option(
    "--worksheet",
    type=FILE,
    help="moodle, blackboard: the downloaded sheet to fill in. Moodle's also gives teams and times "
    "to the other targets.",
)
@click.option(
    "--release",
    type=click.Choice(["hidden", "answers", "completed"]),
    multiple=True,
    help="feedback: also show hidden inputs and results, all model answers, or "
    "the model answers of the questions that earn completion credit.",
)
@click.option(
    "--hide-missed", is_flag=True, help="feedback: leave out the rubric items that were not earned."
)
@moved_course_option
def export(folder: Path, target: str, course: Path | None, **given: Any) -> None:
    """Write grades for an LMS, feedback, a report or marks to share, into DIR."""
    options, out, detail = _Options(**given), folder / _OUTPUTS[target], ""
    if target in _WORKSHEETS and not options.worksheet:
        raise UserError(f"Download {_WORKSHEETS[target]}, and give it as --worksheet.")
    with only_run_in(folder), open_gradebook(folder) as gradebook:
        gradebook.require_sound()
        check_course(gradebook, folder, course, target not in ("marks", "similarity"))
        require_track(gradebook.homework(), options.track)
        if target == "marks":
            replace_files({out: marks_bytes(gradebook)})
        elif target == "similarity":
            from autograder.reports.similarity.page import write_similarity

            detail = f". Pairs to look at: {write_similarity(gradebook, out)}."
        else:
            detail = _export_results(gradebook, target, out, options)
    console.print(f"Wrote {out}{detail}")


def _export_results(gradebook: Gradebook, target: str, out: Path, options: _Options) -> str:
    """Write a target that needs everyone's total. Return the end of the sentence that says so."""
    from autograder.reports import blackboard, brightspace, canvas, columns, moodle, report, totals

    homework = gradebook.homework()
    if sheet := _moodle_worksheet(gradebook, target, options.worksheet):
        uploads = gradebook.uploads()
        completed = moodle.roster_with_worksheet(gradebook.roster(), uploads, sheet)
        with gradebook.transaction():
            gradebook.rosters.keep_completed(completed, uploads)
            note_timed_work(gradebook)
    tally, allowed = write_tables(gradebook, out.parent), options.allow_unfinished
    everyone = list(results_of(gradebook, options.track))
    results = [result for result in everyone if not result.person.is_left_out]
    left_out, detail = [], ""
    if target != "report":
        stop_if_unfinished(gradebook, results, allowed, options.track)
    if target in ("canvas", "brightspace"):
        known = gradebook.lms_assignments()
        title, points = columns.choose_column(
            known, homework.title, options.assignment, options.out_of
        )
        if target == "canvas":
            points = points or _CANVAS_POINTS
            left_out = canvas.write_canvas(gradebook, results, out, (title, points), allowed)
        else:
            left_out = brightspace.write_brightspace(
                gradebook, results, out, (title, points), allowed
            )
        detail = f", for the assignment {title!r}, out of {points:g}"
    elif target == "moodle" and sheet:
        left_out, cut = moodle.write_moodle(homework, results, out, sheet, allowed)
        for line in cut:
            console.print(f"Moodle takes no grade above its maximum: {line}.")
    elif target == "blackboard" and options.worksheet:
        left_out = blackboard.write_blackboard(
            homework, results, out, options.worksheet, options.assignment, allowed
        )
    elif target == "csv":
        replace_files({out: guarded_csv(totals.grades_table(homework, results), "utf-8-sig")})
        left_out = list(totals.withheld(results).values())
    elif target == "feedback":
        _export_feedback(gradebook, results, sheet, out, options)
    else:
        report.write_report(homework, results, tally, out)
    others = (result.person for result in everyone if result.person.is_left_out)
    left_out += [f"{person.upload} {text_of(person.notes)}" for person in others]
    for line in left_out:
        console.print(f"No grade written: {line.removesuffix('.')}.")
    return detail


def _moodle_worksheet(gradebook: Gradebook, target: str, file: Path | None) -> Worksheet | None:
    if not file or target == "blackboard":
        return None
    is_from_moodle = any(origin.system == MOODLE for origin in gradebook.uploads().values())
    return read_worksheet(file, is_roster_heading) if is_from_moodle or target == "moodle" else None


def _export_feedback(
    gradebook: Gradebook,
    results: Sequence[Result],
    sheet: Worksheet | None,
    out: Path,
    options: _Options,
) -> None:
    from autograder.reports.feedback import TO_SEND, stop_if_too_early, write_feedback
    from autograder.reports.feedback_page import FeedbackPages
    from autograder.reports.moodle import participants_of
    from autograder.reports.routes import Routes

    pages = FeedbackPages(gradebook, gradebook.homework(), options.release, not options.hide_missed)
    stop_if_too_early(pages, results)
    listed = [*gradebook.roster(), *(participants_of(sheet) if sheet else ())]
    routes = Routes(gradebook.uploads(), results, listed)
    delivery = write_feedback(pages, results, routes, out)
    for name, count in delivery.sent.items():
        console.print(f"To send: {out.with_name(TO_SEND) / name}. Students: {count}.")
    for reason, count in routes.diverted.items():
        console.print(f"By email, since {reason}. Students: {count}.")
    show_list(
        "Drafts with no address, as the roster has none of their own", delivery.without_address
    )
    for line in delivery.held_back:
        console.print(f"No feedback to send: {line.removesuffix('.')}.")
