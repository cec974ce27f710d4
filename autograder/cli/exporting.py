"""`statml export`: its options, and which writer each target calls.

Each LMS is a target by way of `autograder.lms.SYSTEMS`. The reports are imported late, since they
load Matplotlib and the templates, which would slow the start of every command.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from autograder import lms
from autograder.cli.common import FILE, console, show_list
from autograder.cli.course_of_results import check_course
from autograder.cli.results_folder import (
    moved_course_option,
    require_track,
    results_argument,
    stop_if_unfinished,
    track_option,
)
from autograder.gradebook.marks.lateness import note_timed_work
from autograder.gradebook.marks.results import Result, results_of
from autograder.gradebook.marks.tables import write_tables
from autograder.gradebook.merging.marks_file import MARKS_FILE, marks_bytes
from autograder.gradebook.store.database import only_run_in, open_gradebook
from autograder.gradebook.store.gradebook import Gradebook
from autograder.gradebook.writing import replace_files
from autograder.lms.exports import Export, GradeFile, Worksheet
from autograder.reports.totals import grade_of, grades_csv
from autograder.roster.headings import is_roster_heading
from autograder.roster.matching import people_of
from course_utils.errors import UserError
from course_utils.notes import text_of

_LMS_TARGETS = {system.name.lower(): system for system in lms.SYSTEMS if system.takes_grades}
_OUTPUTS = {target: f"{target}.csv" for target in sorted(_LMS_TARGETS)} | {
    "csv": "grades.csv",
    "feedback": "feedback",
    "report": "report.html",
    "marks": MARKS_FILE,
    "similarity": "similarity.html",
}


def _lms_help(option: str, meaning: str) -> str:
    """Write an option's help: the systems that read it, its meaning, and their remarks on it."""
    remarks = {
        target: system.export_options[option]
        for target, system in sorted(_LMS_TARGETS.items())
        if option in system.export_options
    }
    return " ".join([f"{', '.join(remarks)}:", meaning, *filter(None, remarks.values())])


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
    help=_lms_help(
        "--assignment", "the column to fill. Default: the one that starts like the course's title."
    ),
)
@click.option(
    "--out-of",
    type=click.FloatRange(min=0, min_open=True),
    help=_lms_help("--out-of", "the assignment's points. Default: the roster's."),
)
@click.option(
    "--worksheet", type=FILE, help=_lms_help("--worksheet", "the downloaded sheet to fill in.")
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
    options, out = _Options(**given), folder / _OUTPUTS[target]
    system = _LMS_TARGETS.get(target)
    if system and system.required_worksheet and not options.worksheet:
        raise UserError(f"Download {system.required_worksheet}, and give it as --worksheet.")
    # Each writer may give the end of the last sentence that is printed.
    detail = ""
    with only_run_in(folder), open_gradebook(folder) as gradebook:
        gradebook.require_sound()
        check_course(gradebook, folder, course, target not in ("marks", "similarity"))
        require_track(gradebook.homework(), options.track)
        if target == "marks":
            replace_files({out: marks_bytes(gradebook)})
        elif target == "similarity":
            detail = _write_similarity(gradebook, out)
        else:
            detail = _write_from_totals(gradebook, target, out, options)
    console.print(f"Wrote {out}{detail}")


def _write_similarity(gradebook: Gradebook, out: Path) -> str:
    from autograder.reports.similarity.page import alike_pairs, key_copies, similarity_page

    pairs, copies = alike_pairs(gradebook), key_copies(gradebook)
    replace_files({out: similarity_page(gradebook, pairs, copies).encode("utf-8")})
    return f". Pairs to look at: {len(pairs)}. Students who follow the key: {len(copies)}."


def _write_from_totals(gradebook: Gradebook, target: str, out: Path, options: _Options) -> str:
    """Write any of the targets that need everyone's total."""
    if options.worksheet:
        _complete_roster(gradebook, target, _worksheet(options.worksheet))
    homework = gradebook.homework()
    tally = write_tables(gradebook, out.parent)
    everyone = list(results_of(gradebook, options.track))
    results = [result for result in everyone if not result.person.is_left_out]
    if target != "report":
        stop_if_unfinished(gradebook, results, options.allow_unfinished, options.track)
    detail = ""
    if target == "report":
        from autograder.reports.report import class_report

        replace_files({out: class_report(homework, results, tally).encode("utf-8")})
    elif target == "feedback":
        _write_feedback(gradebook, results, out, options)
    elif target == "csv":
        detail = _write_grades(grades_csv(homework, results), out)
    else:
        grade_file = _LMS_TARGETS[target].grade_file(_export_of(gradebook, results, options))
        detail = _write_grades(grade_file, out)
    for result in everyone:
        if result.person.is_left_out:
            _show_left_out(f"{result.person.upload} {text_of(result.person.notes)}")
    return detail


def _worksheet(file: Path) -> Worksheet:
    return Worksheet(file, is_roster_heading, people_of)


def _complete_roster(gradebook: Gradebook, target: str, worksheet: Worksheet) -> None:
    """Keep what a worksheet adds to the roster. It is the target's, or else the download's."""
    uploads = gradebook.uploads()
    downloaded_from = {origin.system for origin in uploads.values()}
    systems = [system for system in lms.SYSTEMS if system.name in downloaded_from]
    if target in _LMS_TARGETS and _LMS_TARGETS[target].required_worksheet:
        systems = [_LMS_TARGETS[target]]
    for system in systems:
        completed = system.roster_with_worksheet(gradebook.roster(), uploads, worksheet)
        if completed is not None:
            with gradebook.transaction():
                gradebook.rosters.keep_completed(completed, uploads)
                note_timed_work(gradebook)


def _export_of(gradebook: Gradebook, results: Sequence[Result], options: _Options) -> Export:
    homework = gradebook.homework()
    return Export(
        course_title=homework.title,
        grades=[grade_of(homework, result) for result in results],
        uploads=gradebook.uploads(),
        roster=gradebook.roster(),
        assignment_points=gradebook.facts.lms_assignments.get(),
        assignment=options.assignment,
        out_of=options.out_of,
        worksheet=_worksheet(options.worksheet) if options.worksheet else None,
        allow_unfinished=options.allow_unfinished,
    )


def _write_grades(grade_file: GradeFile, out: Path) -> str:
    replace_files({out: grade_file.content})
    for remark in grade_file.remarks:
        console.print(remark)
    for sentence in grade_file.left_out:
        _show_left_out(sentence)
    if not grade_file.column:
        return ""
    heading, points = grade_file.column
    return f", for the assignment {heading!r}, out of {points:g}"


def _show_left_out(sentence: str) -> None:
    console.print(f"No grade written: {sentence.removesuffix('.')}.")


def _write_feedback(
    gradebook: Gradebook, results: Sequence[Result], out: Path, options: _Options
) -> None:
    from autograder.reports.feedback import TO_SEND, write_feedback
    from autograder.reports.feedback_page import FeedbackPages

    pages = FeedbackPages(gradebook, gradebook.homework(), options.release, not options.hide_missed)
    delivery = write_feedback(pages, results, _export_of(gradebook, results, options), out)
    for name, count in delivery.sent.items():
        console.print(f"To send: {out.with_name(TO_SEND) / name}. Students: {count}.")
    for reason, count in delivery.diverted.items():
        console.print(f"By email, since {reason}. Students: {count}.")
    show_list(
        "Drafts with no address, as the roster has none of their own", delivery.without_address
    )
    for sentence in delivery.held_back:
        console.print(f"No feedback to send: {sentence.removesuffix('.')}.")
