"""What the commands on a results folder share."""

from pathlib import Path

import click

from autograder.errors import suggestion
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
    metavar="DIR",
    help="Where the course is now, if it has moved. It is remembered.",
)


def require_track(homework: Homework, track: str) -> None:
    if track and track not in homework.tracks:
        raise UserError(f"There is no track {track!r}. {suggestion(track, homework.tracks)}")
