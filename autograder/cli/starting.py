"""The commands that create a course and a problem: `statml init` and `statml new`."""

from pathlib import Path

import click

from autograder.cli.common import (
    FOLDER,
    console,
    course_option,
    in_shell,
    require_editable,
    require_own_course,
)
from autograder.course.settings.config import COURSE_FILE, SHIPPED_COURSE, Course, read_course
from autograder.course.settings.finding import courses_at
from autograder.course.settings.schema import EDITIONS


@click.command()
@click.argument("folder", type=FOLDER, metavar="DIR")
@click.option(
    "--course",
    "original",
    type=click.Path(path_type=Path),
    default=SHIPPED_COURSE,
    metavar="DIR",
    help="The course to copy. Default: the shipped one, wherever you are.",
)
@click.option(
    "--edition",
    type=click.Choice(EDITIONS, case_sensitive=False),
    help="core fits one week, and is the default for the shipped course. full takes twice as long.",
)
def init(folder: Path, original: Path, edition: str | None) -> None:
    """Copy a course into DIR for editing, with a fresh seed."""
    from autograder.scaffolding.new_course import copy_course

    require_own_course(original, "init")
    course = read_course(original)
    if course.label.is_shipped and not edition:
        edition = "core"
    left_out = copy_course(course, folder, edition)
    console.print(f"Copied {course.title!r} from {course.folder} to {folder}, with a fresh seed.")
    console.print(f"The copy is the {edition or course.edition} edition.")
    if left_out:
        console.print(f"Left out, as part of no problem: {', '.join(left_out)}")
    console.print(
        "\nThis folder holds every answer: publishing it publishes them. Keep it private, and "
        "give students only the student.zip that it builds.",
        style="bold",
    )
    console.print(f"\nSet the title, deadline, tracks and questions in {folder / COURSE_FILE}.")
    _show_next_steps(folder, "lab --source", "new NAME", "verify", "build")


@click.command()
@click.argument("name")
@course_option
def new(name: str, course: Course) -> None:
    """Add a small working problem to the course, in a folder called NAME, such as p08_trees."""
    from autograder.scaffolding.new_problem import add_problem

    require_editable(course)
    listed = add_problem(course, name)
    console.print(f"Wrote {listed.folder}, and listed it in {COURSE_FILE}, in every track.")
    console.print("It is an example on shrinkage, for you to rewrite.")
    only = f"--only {listed.name}"
    _show_next_steps(course.folder, "lab --source", f"verify {only}", f"build {only} --out draft")


def _show_next_steps(folder: Path, *commands: str) -> None:
    is_default = courses_at(Path.cwd()) == [folder.resolve()]
    option = "" if is_default else f" --course {in_shell(folder)}"
    console.print("Next:")
    for command in commands:
        console.print(f"  statml {command}{option}")
