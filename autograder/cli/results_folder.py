"""What the commands on a results folder share."""

from pathlib import Path

import click

from autograder.cli.common import show_list
from autograder.errors import suggestion
from autograder.gradebook.marks.results import Result
from autograder.gradebook.store.gradebook import Gradebook
from autograder.gradebook.store.renaming import still_awaited
from autograder.records.homework import Homework
from course_utils.errors import UserError

results_argument = click.argument(
    "folder", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
track_option = click.option(
    "--track", default="", help="The track of students whom no roster gives one."
)
moved_course_option = click.option(
    "--course",
    type=click.Path(path_type=Path),
    help="Where the course is now, if it has moved. It is remembered.",
)


def require_track(homework: Homework, track: str) -> None:
    if track and track not in homework.tracks:
        raise UserError(f"There is no track {track!r}. {suggestion(track, homework.tracks)}")


def stop_if_unfinished(
    gradebook: Gradebook, results: list[Result], allowed: bool, track: str
) -> None:
    """Stop an export while any doubt is open or any answer is unmarked, unless it is `allowed`.

    A student who may still hand in stops nothing. They only get no grade yet.
    """
    doubts = list(dict.fromkeys(line for result in results for line in result.doubts_by_name()))
    # With no roster, nobody here stands for these uploads.
    awaited = still_awaited(gradebook)
    if awaited:
        doubts.append(f"another TA's copy has uploads from {', '.join(awaited)}: grade them here")
    to_mark = [
        f"{result.person.enrolled.id}: {question.id} {final.open_issue}"
        for result in results
        for question, final in result.waiting_marks
    ]
    show_list("Doubts to settle", doubts)
    show_list("Answers to mark", to_mark)
    if (doubts or to_mark) and not allowed:
        option = f" --track {track}" if track else ""
        raise UserError(
            f"Nothing was exported. `statml mark{option}` opens on what is left. To export the "
            "grades that are final, and give the other students none, add --allow-unfinished."
        )
