"""Use a notebook's markers to find its name, and each question's prompt and answer."""

import re
from collections.abc import Sequence
from dataclasses import replace

from course_utils.notebook_file import markers
from course_utils.notebook_file.reading import Cell


def declared(cells: Sequence[Cell]) -> tuple[str, int] | None:
    """Return the name and format version in a notebook's marker, if it has one."""
    for cell in cells:
        marker = markers.NOTEBOOK.search(cell.source)
        if marker:
            # Python refuses to convert a number of thousands of digits.
            return marker[1], int(marker[2][:9])
    return None


def declared_name(cells: Sequence[Cell]) -> str:
    """Return the name in a notebook's marker, or "" if it has none."""
    name, _ = declared(cells) or ("", 0)
    return name


def is_start_page(cells: Sequence[Cell]) -> bool:
    return declared_name(cells) == markers.START_PAGE


def span_after_prompt(cells: Sequence[Cell], question: str) -> range:
    """Return the indexes of the cells between this question's prompt and the next prompt."""
    marker = markers.prompt_end(question)
    prompts = [place for place, cell in enumerate(cells) if marker in cell.source]
    if not prompts:
        return range(0)
    start = prompts[0] + 1
    for place in range(start, len(cells)):
        source = cells[place].source
        if marker not in source and markers.PROMPT_END.search(source):
            return range(start, place)
    return range(start, len(cells))


def part_and_prompt(cells: Sequence[Cell], question: str) -> tuple[str, str]:
    """Return a question's part, such as "(a)", and the text of its prompt without the hints."""
    for cell in cells:
        before, prompted, _ = cell.source.partition(markers.prompt_end(question))
        heading = markers.prompt_heading(question).search(before) if prompted else None
        if heading:
            prompt = markers.HINT.sub("", before[heading.end() :])
            return heading[1].strip(), prompt.strip()
    return "", ""


def written_answer(cells: Sequence[Cell], question: str) -> list[Cell] | None:
    """Return the non-empty cells of a written answer, or None if the question is not there."""
    marker, cell_id = markers.prompt_end(question), markers.answer_cell_id(question)
    answer: list[Cell] = []
    is_present = is_inside = False
    for cell in cells:
        _, prompted, after = cell.source.rpartition(marker)
        if prompted or cell.id == cell_id:
            is_present = is_inside = True
        if not is_inside or markers.CORRECTED_STUB.search(cell.source):
            continue
        # Students merge cells, so an answer may share one with its prompt or with what follows.
        text, ended, _ = after.partition(markers.WRITTEN_END)
        if not ended and markers.PROMPT_END.search(text):
            is_inside = False
        if is_inside:
            answer.append(replace(cell, source=text))
        is_inside = is_inside and not ended
    return [cell for cell in answer if _has_content(cell)] if is_present else None


def _has_content(cell: Cell) -> bool:
    text = cell.source.replace(markers.PLACEHOLDER, "")
    if cell.kind == "code":
        text = re.sub(r"^(# Your answer to \w+:|\.\.\.)[ \t]*$", "", text, flags=re.M)
    return bool(text.strip()) or bool(cell.attachments)
