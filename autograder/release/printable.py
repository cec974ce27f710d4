"""Make the handouts or answer keys into pages to print: one for each problem, and one for all."""

from collections.abc import Sequence
from functools import partial
from typing import Literal

from autograder.course.problem.model import Problem
from autograder.course.settings.config import Course
from autograder.pages import render_page
from autograder.release.notebook_html import CODE_STYLES
from autograder.release.packing import Files


def printable_pages(
    kind: Literal["handout", "answer_key"], course: Course, bodies: Sequence[tuple[Problem, str]]
) -> Files:
    """Return the pages by path. `bodies` pairs each problem with its notebook as HTML."""
    entries = {entry.name: entry for entry in course.entries}
    parts = [
        {
            "title": problem.title,
            "entry": entries[problem.name],
            "worth": problem.outline.worth,
            "body": body,
        }
        for problem, body in bodies
    ]
    render = partial(render_page, f"{kind}.html", course=course, code_styles=CODE_STYLES)
    pages = {f"{kind}.html": render(subject=course.title, parts=parts).encode()}
    for (problem, _), part in zip(bodies, parts, strict=True):
        pages[f"{kind}/{problem.name}.html"] = render(subject=problem.title, parts=[part]).encode()
    return pages
