"""Convert a version of a drill to HTML, with typeset maths."""

from course_utils.drills import Answer, Version
from course_utils.drills.figures import figure_svg
from course_utils.drills.writing import as_markdown
from course_utils.pages.students_text import markdown_html


def question_html(version: Version) -> str:
    """Give the figure, if there is one, and the prompt. They hold no answer."""
    figure = f"<figure>{figure_svg(version.figure)}</figure>" if version.figure else ""
    return figure + markdown_html(version.prompt)


def solution_html(version: Version) -> str:
    return markdown_html(version.solution)


def phrase_html(phrase: Answer) -> str:
    """Convert an answer, a label, an option, a mistake or a rubric item, to stand within a line."""
    # The empty tag keeps a phrase such as "-" or "1." from starting a list.
    page = markdown_html(f"<span></span>{as_markdown(phrase)}")
    return page.strip().removeprefix("<p><span></span>").removesuffix("</p>")
