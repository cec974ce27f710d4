"""The command that writes a quiz to print: `statml quiz`."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

import click
from rich.table import Table

from autograder.cli.common import FOLDER, console, course_option, only_option, show_table
from autograder.course.settings.config import Course
from autograder.course.settings.finding import require_outside_problems
from autograder.quiz import LETTERS
from course_utils.errors import UserError

if TYPE_CHECKING:
    from autograder.quiz.making import Quiz
    from autograder.quiz.planning import Swap


@click.command()
@course_option
@click.option("--out", type=FOLDER, default="quiz", show_default=True, metavar="DIR")
@click.option(
    "--forms",
    type=click.IntRange(1, len(LETTERS)),
    default=4,
    show_default=True,
    metavar="N",
    help="How many forms, besides the make-up.",
)
@click.option(
    "--minutes",
    type=click.IntRange(min=1),
    default=30,
    show_default=True,
    metavar="N",
    help="The time for the whole paper, with the longer track's section.",
)
@only_option
@click.option(
    "--kind",
    "kinds",
    multiple=True,
    metavar="KIND",
    help="Ask just this kind. Can be repeated. With --only, those problems fill the time left.",
)
@click.option(
    "--swap",
    "swaps",
    multiple=True,
    metavar="N[=KIND]",
    help="Replace question N, and keep the rest. Can be repeated, also for the same question.",
)
@click.option("--list", "only_list", is_flag=True, help="List the kinds, and write nothing.")
def quiz(
    course: Course,
    out: Path,
    forms: int,
    minutes: int,
    only: tuple[str, ...],
    kinds: tuple[str, ...],
    swaps: tuple[str, ...],
    only_list: bool,
) -> None:
    """Write a quiz with fresh numbers: several forms to print, a make-up, and their keys."""
    from autograder.quiz.making import Request, make_quiz
    from autograder.quiz.printing import FORMS_FOLDER, KEYS_FOLDER, quiz_pages
    from autograder.quiz.saving import save_pages

    if only_list:
        _list_kinds(course.only(only))
        return
    require_outside_problems(course, out)
    made = make_quiz(course, Request(forms, minutes, only, kinds, tuple(map(_read_swap, swaps))))
    has_replaced = save_pages(out, course.title, quiz_pages(made))
    _show_plan(made)
    *regular, make_up = made.letters
    console.print(f"\nTo print: {out / FORMS_FOLDER} ({', '.join(regular)}; make-up {make_up})")
    console.print(f"For staff only: {out / KEYS_FOLDER}")
    if has_replaced:
        console.print("They replace a different quiz. Do not mix them with earlier printouts.")
    console.print("To replace a question and keep the rest, add `--swap N` to the same command.")


def _read_swap(text: str) -> "Swap":
    from autograder.quiz.planning import Swap

    match = re.fullmatch(r"(\d{1,3})(?:=(\w+))?", text)
    if not match:
        raise UserError(
            f"--swap {text}: give a question's number, as in `--swap 3` or `--swap 3=KIND`."
        )
    return Swap(int(match[1]), match[2] or "")


def _show_plan(made: "Quiz") -> None:
    table = Table("", "problem", "parts", "minutes", "kinds", box=None, pad_edge=False)
    for question in made.questions:
        pool = question.pool
        kinds = " or ".join(pool.names) + (" (argument)" if pool.is_argument else "")
        parts = ", ".join(pool.parts)
        table.add_row(str(question.number), pool.problem.name, parts, str(pool.minutes), kinds)
    show_table(table)
    for track, workload in made.workloads.items():
        who = f"Track {track}" if len(made.tracks) > 1 else "Everyone"
        console.print(f"{who} answers {workload}.")


def _list_kinds(course: Course) -> None:
    from autograder.quiz.pools import load_pools

    table = Table("problem", "kind", "parts", "minutes", "asks for", box=None, pad_edge=False)
    for pool in load_pools(course):
        notes = " (argument)" if pool.is_argument else ""
        notes += "" if pool.is_in_homework else " (not graded in this homework)"
        for kind in pool.kinds:
            drill = kind.drill
            parts = ", ".join(drill.parts)
            table.add_row(
                pool.problem.name, drill.name, parts, str(drill.minutes), drill.title + notes
            )
    show_table(table)
