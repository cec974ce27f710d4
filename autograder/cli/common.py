"""Options and output that the commands share."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table

from autograder.course.config import SHIPPED_COURSE, read_course

# Names and messages come from users, so nothing in them is read as markup.
console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
FOLDER = click.Path(file_okay=False, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_MOST_SHOWN = 10
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

course_option = click.option(
    "--course",
    type=FOLDER,
    metavar="DIR",
    default=SHIPPED_COURSE,
    callback=lambda _context, _option, folder: read_course(folder),
    help="The course's source. Default: the one that ships with statml.",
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


def show_list(title: str, lines: list[str]) -> None:
    if lines:
        console.print(f"\n{title}: {len(lines)}", style="bold")
        for line in lines[:_MOST_SHOWN] + ["..."] * (len(lines) > _MOST_SHOWN):
            console.print(f"  {line}")


def show_table(table: Table) -> None:
    """At its own width: a narrow terminal must not cut names short."""
    Console(markup=False, highlight=False, emoji=False, width=200).print(table)


@contextmanager
def progress(title: str) -> Iterator[Callable[..., None]]:
    """A bar on a terminal, and a line for each tenth in a log. Gives `advance(total, note)`."""
    columns = (TextColumn(title), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    last = TextColumn("{task.description}", markup=False)
    # No refresh thread: workers are forked while the bar is up.
    bar = Progress(
        *columns, last, console=console, auto_refresh=False, disable=not console.is_terminal
    )
    task, done = bar.add_task("", total=None), 0

    def advance(total: int, note: str = "") -> None:
        nonlocal done
        done += 1
        bar.update(task, completed=done, total=total, description=note, refresh=True)
        if bar.disable and (note or done * 10 // total > (done - 1) * 10 // total):
            console.print(f"{title} {done}/{total} {note}".rstrip())

    with bar:
        yield advance
