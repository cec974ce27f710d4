"""The TA's commands after grading: mark, merge and export."""

import contextlib
import getpass
import secrets
import webbrowser
from pathlib import Path

import click

from autograder.cli.common import FILE, console, show_list
from autograder.cli.interrupts import interruptible
from autograder.errors import UserError, suggestion
from autograder.gradebook.decisions import in_conflict
from autograder.gradebook.results import Result, results_of
from autograder.gradebook.store import Gradebook, only_run_in, open_gradebook
from autograder.gradebook.tables import totals_header, totals_row, write_csv, write_tables

_OUTPUTS = {
    "canvas": "canvas.csv",
    "moodle": "moodle.csv",
    "csv": "grades.csv",
    "feedback": "feedback",
    "report": "report.html",
}
results_argument = click.argument(
    "folder", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
# Scripts may pass --course to every command.
unused_course_option = click.option(
    "--course", metavar="DIR", expose_value=False, help="Not needed: DIR remembers its course."
)


@click.command()
@results_argument
@click.option(
    "--name", help="Your name, shown beside your marks in a conflict. Default: your login."
)
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="Default: any free port.")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@unused_course_option
def mark(folder: Path, name: str | None, port: int, no_browser: bool) -> None:
    """Serve the page for marking written answers and overriding scores."""
    from autograder.marking.server import HOST, make_marking_server

    with open_gradebook(folder) as gradebook:
        gradebook.homework()
    token = secrets.token_urlsafe(24)
    server = make_marking_server(folder, token, name or getpass.getuser(), port)
    address = f"http://{HOST}:{server.server_port}/{token}/"
    console.print(
        f"Mark at {address}\nEach mark is saved at once. Press Ctrl-C here when you stop."
    )
    if not no_browser:
        webbrowser.open(address)
    with contextlib.suppress(KeyboardInterrupt), interruptible():
        server.serve_forever()
    with only_run_in(folder), open_gradebook(folder) as gradebook:
        write_tables(gradebook, folder)


@click.command()
@results_argument
@click.argument("others", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@unused_course_option
def merge(folder: Path, others: tuple[Path, ...]) -> None:
    """Bring other TAs' marks into DIR, from their results folders or gradebook.sqlite files."""
    with only_run_in(folder), open_gradebook(folder) as gradebook:
        for path in others:
            with open_gradebook(path) as other:
                same_course = other.homework().title == gradebook.homework().title
                if not same_course or not other.uploads().keys() & gradebook.uploads().keys():
                    raise UserError(f"{path} is from another homework or another class.")
                count = gradebook.decisions.take_from(other.decisions)
            console.print(f"{path}: {count} new decisions.")
        write_tables(gradebook, folder)
        conflicts = [
            f"{subject.question}, {subject.kind} of {subject.about}: "
            + " and ".join(decision.author for decision in decisions)
            for subject, decisions in gradebook.decisions.standing().items()
            if in_conflict(decisions)
        ]
    show_list("Conflicts, which `statml mark` shows side by side", conflicts)


@click.command()
@results_argument
@click.option("--to", "target", type=click.Choice(list(_OUTPUTS)), required=True)
@click.option("--track", default="", help="The track of students whom no roster gives one.")
@click.option(
    "--allow-unfinished", is_flag=True, help="Go on, counting unmarked answers as nothing."
)
@click.option("--assignment", help="canvas: the assignment's column. Default: the course's title.")
@click.option(
    "--out-of", type=click.FloatRange(min=0, min_open=True), default=100, help="canvas: its points."
)
@click.option("--worksheet", type=FILE, help="moodle: the grading worksheet to fill in.")
@click.option(
    "--release",
    type=click.Choice(["hidden", "answers"]),
    multiple=True,
    help="feedback: also show hidden inputs and results, or model answers and whole rubrics.",
)
@unused_course_option
def export(
    folder: Path,
    target: str,
    track: str = "",
    allow_unfinished: bool = False,
    assignment: str | None = None,
    out_of: float = 100,
    worksheet: Path | None = None,
    release: tuple[str, ...] = (),
) -> None:
    """Write grades for an LMS, feedback pages or the class report into DIR."""
    from autograder.exports import feedback, lms_files, report

    out, left_out = folder / _OUTPUTS[target], []
    if target == "moodle" and not worksheet:
        raise UserError("Download the assignment's grading worksheet, and give it as --worksheet.")
    with only_run_in(folder), open_gradebook(folder) as gradebook:
        homework = gradebook.homework()
        if track and track not in homework.tracks:
            raise UserError(f"There is no track {track!r}. {suggestion(track, homework.tracks)}")
        tally, results = write_tables(gradebook, folder), list(results_of(gradebook, track))
        if target != "report":
            _stop_if_unfinished(gradebook, results, allow_unfinished)
        if target == "canvas":
            left_out = lms_files.write_canvas(
                homework, results, out, assignment or homework.title, out_of
            )
        elif target == "moodle" and worksheet:
            left_out = lms_files.write_moodle(homework, results, out, worksheet)
        elif target == "csv":
            rows = (totals_row(homework, result) for result in results)
            write_csv(out, totals_header(homework), rows, encoding="utf-8-sig")
        elif target == "feedback":
            feedback.write_feedback(gradebook, results, out, release)
        else:
            report.write_report(homework, results, tally, out)
    for line in left_out:
        console.print(f"No grade written: {line}.")
    console.print(f"Wrote {out}")


def _stop_if_unfinished(gradebook: Gradebook, results: list[Result], allowed: bool) -> None:
    issues = ["`statml grade` has not been through the whole class"] * gradebook.is_out_of_date()
    issues += [f"{r.person.enrolled.id}: {issue}" for r in results for issue in r.open_issues()]
    show_list("Not final", issues)
    if issues and not allowed:
        raise UserError(
            "Nothing was exported. Settle these with `statml mark`, `statml grade` or the roster, "
            "or add --allow-unfinished to count unmarked answers as nothing."
        )
