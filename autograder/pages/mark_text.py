"""Show a mark's comments, rubric items and message, alike on the marking page and in feedback."""

import html
from functools import lru_cache

from autograder.records.homework import MATHS_OR_CODE, RubricItem
from course_utils.engine.marks import Mark
from course_utils.notes import Note, NoteKind
from course_utils.pages.students_text import markdown_html


# Rubric items and most comments are the same for every student.
@lru_cache(maxsize=4096)
def _inline_html(markdown: str) -> str:
    return markdown_html(markdown).strip().removeprefix("<p>").removesuffix("</p>")


def typed_html(text: str) -> str:
    """Typeset a TA's $maths$ and `code`. The rest stays as typed: stars, brackets and prices."""
    # Splitting leaves the maths and the code at the odd places.
    pieces = enumerate(MATHS_OR_CODE.split(text))
    return "".join(
        _inline_html(piece) if place % 2 else html.escape(piece) for place, piece in pieces
    )


def item_html(item: RubricItem) -> str:
    """Give what students read of an item. Its author writes Markdown, and a TA does not."""
    return _inline_html(item.for_students) if item.note is None else typed_html(item.for_students)


def note_html(item: RubricItem) -> str:
    return _inline_html(item.for_markers) if item.note is None else typed_html(item.note)


def message_of(mark: Mark, overridden: Mark | None, with_detail: bool) -> str:
    """`overridden` is the grader's mark, if a TA has set the score in its place."""
    graded = overridden or mark
    message = graded.message_with_detail if with_detail else graded.message
    if not overridden:
        return message
    earlier = Note(NoteKind.BEFORE_OVERRIDE, message=message) if message else ""
    return f"{mark.message}\n{earlier}".strip()
