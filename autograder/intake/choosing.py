"""Step 4 of intake: choose which of an upload's files is graded as each of the notebooks."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from autograder.intake.stray_files import fuller_hidden_copies, notes_on_stray_files
from autograder.lms import is_lms_name
from autograder.text import shared_start
from course_utils.engine.marks import Mark, Status
from course_utils.engine.upload.files import File
from course_utils.engine.upload.unpacking import BadFile, Contents, unpack
from course_utils.notebook_file import markers
from course_utils.notebook_file.answered import unanswered
from course_utils.notebook_file.copies import SavedNotebook, best_copy, identify
from course_utils.notebook_file.locating import declared
from course_utils.notebook_file.manifest import Outline, Question
from course_utils.notebook_file.reading import Cell
from course_utils.notes import Note, NoteKind, Notes

_MOST_FILES_EXPLAINED = 5
_MOST_DRAFTS = 4


@dataclass(frozen=True)
class ChosenNotebook:
    """What is graded as one of the course's notebooks, for one student."""

    file: str = ""
    cells: list[Cell] = field(default_factory=list)
    # Why there is nothing to grade, if so. Every question then gets this status.
    status: Status | None = None
    notes: Notes = ()
    # Other copies with work in them. They are graded too, so that a TA can compare and choose.
    others: Sequence[SavedNotebook] = ()

    def with_notes(self, *notes: Note) -> "ChosenNotebook":
        return replace(self, notes=(*self.notes, *notes))

    def mark_without_running(self, question: Question) -> Mark:
        """Mark a question of a notebook that has a `status`, and so nothing to run."""
        assert self.status
        score = None if self.status == Status.UNGRADED else 0
        return Mark(question.id, self.status, score, question.points, self.notes)


def choose_notebooks(
    files: Sequence[File], outlines: Sequence[Outline]
) -> dict[str, ChosenNotebook]:
    """Choose for each of the course's notebooks, by its name."""
    return choose_from(unpack(files), outlines)


def choose_from(contents: Contents, outlines: Sequence[Outline]) -> dict[str, ChosenNotebook]:
    copies, foreign = defaultdict(list), []
    for notebook in contents.notebooks:
        matches = identify(notebook.cells, outlines)
        for outline in matches:
            copies[outline.name].append(notebook)
        if not matches and not _is_start_page(notebook):
            foreign.append(notebook.name)
    bad_files = defaultdict(list)
    for bad in contents.bad_files:
        if bad.declared_name != markers.START_PAGE:
            bad_files[_notebook_meant(bad, outlines)].append(bad)
    choices = {}
    for outline in outlines:
        chosen = _choose(outline, copies.get(outline.name, []), foreign, bad_files)
        if chosen.status != Status.UNGRADED:
            chosen = chosen.with_notes(*notes_on_stray_files(contents, chosen.cells, outline))
        hidden = fuller_hidden_copies(contents, chosen.cells, outline, outlines)
        if hidden:
            note = Note(NoteKind.HIDDEN_COPIES, files=[copy.name for copy in hidden])
            others = [*chosen.others, *hidden[:_MOST_DRAFTS]]
            chosen = replace(chosen.with_notes(note), others=others)
        choices[outline.name] = chosen
    if copies or foreign or bad_files:
        return choices
    return {name: chosen.with_notes(Note(NoteKind.NO_NOTEBOOK)) for name, chosen in choices.items()}


def _is_start_page(notebook: SavedNotebook) -> bool:
    name, _ = declared(notebook.cells) or ("", 0)
    return name == markers.START_PAGE


def _choose(
    outline: Outline,
    copies: Sequence[SavedNotebook],
    foreign: Sequence[str],
    bad_files: Mapping[str, list[BadFile]],
) -> ChosenNotebook:
    """`bad_files` are by the notebook that each is meant to be, or under "" if that is unknown."""
    meant, unplaced = bad_files.get(outline.name, []), bad_files.get("", [])
    if copies:
        chosen = _choose_among(copies, outline, meant + unplaced)
    else:
        chosen = _absent(foreign, meant or unplaced)
    denied = [bad for bad in meant + unplaced if bad.is_denied and bad.could_be_a_notebook]
    if denied and not _has_answers(chosen.cells, outline):
        # This is no fault of the student's, so it must not score nothing.
        return ChosenNotebook(status=Status.UNGRADED, notes=_notes_on(denied))
    return chosen


def _has_answers(cells: Sequence[Cell], outline: Outline) -> bool:
    return len(unanswered(cells, outline)) < len(outline.questions)


def _notebook_meant(bad: BadFile, outlines: Sequence[Outline]) -> str:
    """Name the notebook that a bad file's remains, or else its name, point to. It may be none."""
    names = [outline.name for outline in outlines]
    file_name = bad.name.rpartition("/")[2].lower()
    if bad.declared_name in names:
        return bad.declared_name
    return next((name for name in names if name in file_name), "")


def _notes_on(bad_files: Sequence[BadFile]) -> Notes:
    return tuple(bad.note for bad in bad_files[:_MOST_FILES_EXPLAINED])


def _absent(foreign: Sequence[str], bad_files: Sequence[BadFile]) -> ChosenNotebook:
    if any(bad.could_be_a_notebook for bad in bad_files):
        return ChosenNotebook(status=Status.UNREADABLE, notes=_notes_on(bad_files))
    chosen = ChosenNotebook(status=Status.MISSING, notes=(Note(NoteKind.NOT_HANDED_IN),))
    if foreign:
        chosen = chosen.with_notes(Note(NoteKind.FOREIGN_NOTEBOOKS, files=sorted(foreign)))
    return chosen.with_notes(*_notes_on(bad_files))


def _choose_among(
    copies: Sequence[SavedNotebook], outline: Outline, bad_files: Sequence[BadFile]
) -> ChosenNotebook:
    best, notes = best_copy(copies, outline), list(_notes_on(bad_files))
    different = (copy for copy in copies if copy is not best and _content(copy) != _content(best))
    others = [copy for copy in different if _has_answers(copy.cells, outline)]
    if others:
        if _look_like_several_students([best, *others]):
            notes.append(Note(NoteKind.SEVERAL_STUDENTS))
        left_out = sorted(copy.name for copy in others)
        notes.append(Note(NoteKind.SEVERAL_COPIES, file=best.name, left_out=left_out))
    _, notebook_format = declared(best.cells) or ("", 0)
    if notebook_format > markers.NOTEBOOK_FORMAT:
        notes.append(Note(NoteKind.FROM_NEWER_RELEASE, file=best.name))
    return ChosenNotebook(best.name, best.cells, notes=tuple(notes), others=others[:_MOST_DRAFTS])


def _content(copy: SavedNotebook) -> list[object]:
    return [(cell.source, cell.attachments) for cell in copy.cells]


def _look_like_several_students(copies: Sequence[SavedNotebook]) -> bool:
    """Tell a class from one student's drafts, which seldom have a folder or LMS name each."""
    paths = [copy.name.split("/") for copy in copies]
    depth = len(shared_start(paths))
    below_shared = [path[depth:] for path in paths if path[depth:]]
    folders = {path[0] for path in below_shared if len(path) > 1}
    # At the top of an upload, one student's own files have an LMS's names too.
    lms_names = {path[0] for path in below_shared if depth > 1 and is_lms_name(path[0])}
    return len(folders | lms_names) > 1 or len(copies) > _MOST_DRAFTS
