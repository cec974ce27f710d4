"""Options and output that the commands share."""

import os
import shlex
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table

from autograder.course.settings.config import Course, read_course
from autograder.course.settings.finding import default_course
from course_utils.engine.sandbox.limits import Limits
from course_utils.errors import UserError

# Names and messages come from users, so nothing in them is read as markup.
console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
FOLDER = click.Path(file_okay=False, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_MOST_SHOWN = 10
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_shell(path: Path) -> str:
    """Quote a path as it must be typed in a command."""
    return f'"{path}"' if os.name == "nt" else shlex.quote(str(path))


def course_line(course: Course) -> str:
    return f"Course: {course.folder} ({course.label})"


def require_own_course(path: Path | None, command: str | None) -> None:
    if path and path.is_file():
        raise UserError(
            f"`statml {command}` needs the folder of a course in statml's own format, and {path} "
            "is a file. An otter assignment is built by `otter assign`, and only `statml grade`, "
            "`mark`, `merge` and `export` take it."
        )


def _read_course(context: click.Context, _option: click.Parameter, folder: Path | None) -> Course:
    require_own_course(folder, context.command.name)
    course = read_course(folder or default_course(), may_be_empty=context.command.name == "new")
    console.print(course_line(course))
    return course


def require_editable(course: Course) -> None:
    """Stop a command that would edit the shipped course, except in a checkout of the project."""
    if course.label.is_shipped and not (course.folder.parent / "pyproject.toml").is_file():
        raise UserError(
            "The shipped course is part of the installed package, and an upgrade would undo your "
            "edits. Make a copy with `statml init DIR`, and edit that."
        )


course_option = click.option(
    "--course",
    type=click.Path(path_type=Path),
    metavar="DIR",
    callback=_read_course,
    help="The course. Default: the one that this folder is in or holds, or the shipped one.",
)
only_option = click.option(
    "--only", multiple=True, metavar="NAME", help="Just this notebook, such as 02. Can be repeated."
)
jobs_option = click.option(
    "--jobs",
    type=click.IntRange(min=1),
    default=CORES,
    metavar="N",
    help="Notebooks graded at once. Default: one for each core.",
)
timeout_option = click.option(
    "--timeout",
    type=click.FloatRange(min=0.1, max=3600),
    default=Limits.timeout,
    show_default=True,
    metavar="SECONDS",
    help="The limit for one statement or one question.",
)


def show_list(title: str, lines: list[str]) -> None:
    if lines:
        console.print(f"\n{title}: {len(lines)}", style="bold")
        for line in lines[:_MOST_SHOWN]:
            console.print(f"  {line}")
        if len(lines) > _MOST_SHOWN:
            console.print("  ...")


def show_table(table: Table) -> None:
    """Print a table at its own width, so that a narrow terminal cuts no name short."""
    Console(markup=False, highlight=False, emoji=False, width=200).print(table)


@contextmanager
def progress(title: str) -> Iterator[Callable[..., None]]:
    """Show a bar on a terminal, or a line for each tenth in a log.

    The block gets `advance(total, note)`, to call after each of its `total` steps.
    """
    columns = (TextColumn(title), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    last_note = TextColumn("{task.description}", markup=False)
    # No refresh thread: workers are forked while the bar is up.
    bar = Progress(
        *columns, last_note, console=console, auto_refresh=False, disable=not console.is_terminal
    )
    task, done = bar.add_task("", total=None), 0

    def advance(total: int, note: str = "") -> None:
        nonlocal done
        done += 1
        bar.update(task, completed=done, total=total, description=note, refresh=True)
        is_next_tenth = done * 10 // total > (done - 1) * 10 // total
        if bar.disable and (note or is_next_tenth):
            console.print(f"{title} {done}/{total} {note}".rstrip())

    with bar:
        console.show_cursor()  # The bar hides it, and a stopped command could not bring it back.
        yield advance
