"""Make a quiz's forms and keys into pages to print."""

import math
from pathlib import Path

from autograder.quiz import MAKE_UP, layout
from autograder.quiz.forms import Drawn
from autograder.quiz.making import Quiz
from course_utils.drills import Answer, Blank
from course_utils.drills.answers import symbol_names, value_of
from course_utils.drills.drawing import POINTS
from course_utils.drills.figures import figure_svg
from course_utils.drills.writing import as_markdown
from course_utils.pages.rendering import page_templates
from course_utils.pages.students_text import markdown_html

FORMS_FOLDER, KEYS_FOLDER = "forms", "keys"


def _question_html(drawn: Drawn) -> str:
    """Give the figure, if there is one, and the prompt. They hold no answer."""
    version = drawn.version
    with drawn.kind.reporting_errors():
        figure = f"<figure>{figure_svg(version.figure)}</figure>" if version.figure else ""
        return figure + markdown_html(version.prompt)


def _phrase_html(phrase: Answer) -> str:
    """Convert an answer, a label, an option, a mistake or a rubric item, to stand within a line."""
    # The empty tag keeps a phrase such as "-" or "1." from starting a list.
    page = markdown_html(f"<span></span>{as_markdown(phrase)}")
    return page.strip().removeprefix("<p><span></span>").removesuffix("</p>")


def _decimal(answer: Answer) -> str:
    """Give a number's value, by which a marker can recognise it in another form."""
    if isinstance(answer, str | tuple) or symbol_names(answer):
        return ""
    value = value_of(answer).real
    if value.is_integer() or math.isinf(value):
        return ""
    return f"{value:.4g}".replace("-", "−")


def _wrong_answers(blank: Blank) -> list[tuple[Answer, list[str]]]:
    """List each known wrong answer once, with all the mistakes that give it."""
    by_mistakes = {
        tuple(blank.mistakes_giving(result)): result for result in blank.mistakes.values()
    }
    return [(result, list(mistakes)) for mistakes, result in by_mistakes.items()]


_TEMPLATES = page_templates(Path(__file__).with_name("templates"))
_TEMPLATES.filters.update(
    phrase=_phrase_html, markdown=markdown_html, decimal=_decimal, wrong_answers=_wrong_answers
)
_TEMPLATES.globals.update(layout=layout, points=POINTS)


def quiz_pages(quiz: Quiz) -> dict[str, str]:
    """Give each form and each key, by its path in the quiz's folder."""
    sheets = layout.lay_out(quiz.questions, quiz.tracks)
    pages = {}
    for letter in quiz.letters:
        is_make_up = letter == MAKE_UP
        name = f"{letter}_make_up" if is_make_up else letter
        values = {
            "quiz": quiz,
            "sheets": sheets,
            "letter": letter,
            "is_make_up": is_make_up,
            "prompts": {q.number: _question_html(q.drawn[letter]) for q in quiz.questions},
        }
        for folder, page in ((FORMS_FOLDER, "form"), (KEYS_FOLDER, "key")):
            template = _TEMPLATES.get_template(f"{page}.html")
            pages[f"{folder}/{page}_{name}.html"] = template.render(values)
    return pages
