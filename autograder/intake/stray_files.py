"""Find what is not graded, and may hold an answer that the graded notebook lacks."""

import re
from collections.abc import Sequence

from course_utils.engine.upload.unpacking import Contents
from course_utils.notebook_file.answered import unanswered
from course_utils.notebook_file.copies import SavedNotebook, identify
from course_utils.notebook_file.locating import written_answer
from course_utils.notebook_file.manifest import Outline
from course_utils.notebook_file.reading import Cell
from course_utils.notes import Note, NoteKind, Notes


def notes_on_stray_files(contents: Contents, graded: Sequence[Cell], outline: Outline) -> Notes:
    """Name every stray file if an answer is blank, and those that a written answer links to.

    `graded` are the cells that will be graded: none, if the notebook is missing.
    """
    notes = []
    if contents.other_files and unanswered(graded, outline):
        notes.append(Note(NoteKind.STRAY_FILES, files=sorted(contents.other_files)))
    linked = [name for name in contents.other_files if _is_linked(name, graded, outline)]
    if linked:
        notes.append(Note(NoteKind.LINKED_FILES, files=sorted(linked)))
    return tuple(notes)


def fuller_hidden_copies(
    contents: Contents, graded: Sequence[Cell], outline: Outline, outlines: Sequence[Outline]
) -> list[SavedNotebook]:
    """Jupyter keeps a hidden copy of every notebook, so one matters only if it has more answers."""
    hidden = [
        copy for copy in contents.hidden_notebooks if outline in identify(copy.cells, outlines)
    ]
    blank = set(unanswered(graded, outline)) if hidden else set()
    return [copy for copy in hidden if not blank <= set(unanswered(copy.cells, outline))]


def _is_linked(path: str, cells: Sequence[Cell], outline: Outline) -> bool:
    """Tell whether a written answer names this file, other than as a picture pasted into it."""
    name = path.rpartition("/")[2]
    link = re.compile(rf"(?<!attachment:){re.escape(name)}")
    written = [question for question in outline.questions if question.kind == "written"]
    answers = (written_answer(cells, question.id) or [] for question in written)
    return "." in name and any(link.search(cell.source) for answer in answers for cell in answer)
