"""Put a student's written answers on one page to print, with a sheet for each question."""

from collections.abc import Mapping, Sequence
from typing import Any

from course_utils.notebook_file.locating import part_and_prompt, written_answer
from course_utils.notebook_file.macros import macro_sources
from course_utils.notebook_file.manifest import Manifest, Outline, Question
from course_utils.notebook_file.reading import Cell
from course_utils.pages.rendering import page_templates
from course_utils.pages.students_text import cells_html, markdown_html


def written_answers_page(track: Manifest, notebooks: Mapping[str, Sequence[Cell]]) -> str:
    """Return the page's HTML.

    Each question that counts has a sheet, answered or not, so that their order never varies. The
    sheets of an optional notebook come last, and only if the student has written in it.
    """
    counted = [outline for outline in track.notebooks if outline.name not in track.uncounted]
    optional = [
        outline
        for outline in track.notebooks
        if outline.name in track.uncounted
        and _has_writing(outline, notebooks.get(outline.name, []))
    ]
    sheets = [
        _sheet(outline, question, notebooks.get(outline.name))
        for outline in [*counted, *optional]
        for question in outline.questions
        if question.kind == "written"
    ]
    template = page_templates().get_template("written_answers.html")
    return template.render(title=f"Written answers: {track.title}", track=track, sheets=sheets)


def _has_writing(outline: Outline, cells: Sequence[Cell]) -> bool:
    written = [question for question in outline.questions if question.kind == "written"]
    return any(written_answer(cells, question.id) for question in written)


def _sheet(outline: Outline, question: Question, cells: Sequence[Cell] | None) -> dict[str, Any]:
    part, prompt = part_and_prompt(cells or [], question.id)
    answer = written_answer(cells or [], question.id)
    if cells is None:
        absence = f"The notebook {outline.name} was not found, or could not be read."
    elif answer is None:
        absence = f"This question was not found in the notebook {outline.name}."
    else:
        absence = "" if answer else "Not answered."
    return {
        "notebook": outline,
        "question": question,
        "part": part,
        "prompt": markdown_html(prompt),
        "answer": cells_html(answer, macro_sources(cells or [], answer)) if answer else "",
        "absence": absence,
    }
