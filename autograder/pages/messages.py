"""Word what the grader and any override say of an answer."""

from course_utils.engine.marks import Mark
from course_utils.notes import Note, NoteKind


def message_of(mark: Mark, overridden: Mark | None, with_detail: bool) -> str:
    """`overridden` is the grader's mark, if a TA has set the score in its place."""
    graded = overridden or mark
    message = graded.message_with_detail if with_detail else graded.message
    if not overridden:
        return message
    earlier = Note(NoteKind.BEFORE_OVERRIDE, message=message) if message else ""
    return f"{mark.message}\n{earlier}".strip()
