"""Store what is new in an upload, and find the stored copies that need a run."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath

from autograder.gradebook.store.copies import NewCopy, copy_id
from autograder.gradebook.store.gradebook import Gradebook
from autograder.grading.answers import answers_in, surroundings_in
from autograder.grading.digests import upload_digests, work_digest
from autograder.intake.choosing import ChosenNotebook, choose_from
from autograder.records.uploads import GradedNotebook, Upload
from course_utils.engine.marks import Status
from course_utils.engine.upload.files import ZIP_ERRORS
from course_utils.engine.upload.limits import MEGABYTE
from course_utils.engine.upload.unpacking import Contents
from course_utils.notebook_file.manifest import Outline
from course_utils.notebook_file.reading import Cell
from course_utils.notes import Note, NoteKind, files_named_in

# Of the files that one upload's doubts name, this much is kept for the marking page.
_MOST_KEPT = 3 * MEGABYTE
_LOADS_CODE = re.compile(r"^ *(?:from|import|%run|%load) +[\"'./]*([\w-]+)", re.M)


def store_upload(
    gradebook: Gradebook,
    upload: Upload,
    read: Callable[[Upload], Contents],
    outlines: Sequence[Outline],
    tests: Mapping[str, str],
) -> None:
    """Store an upload's notebooks, unless it is known. `tests` are their tests' digests."""
    digests = upload_digests(upload)
    stored = gradebook.copies.graders_choices(upload.student)
    # The notebooks that were stored from these very files.
    same = {name: old for name, old in stored.items() if old.upload_digest == digests.with_names}
    if all(
        outline.name in same and _is_up_to_date(gradebook, same[outline.name], outline, tests)
        for outline in outlines
    ):
        return
    contents = read(upload)
    choices = choose_from(contents, outlines)
    with gradebook.transaction():
        for outline in outlines:
            chosen = choices[outline.name]
            if outline.name in same and chosen.status == Status.MISSING:
                chosen = chosen.with_notes(*_notes_of_a_loss(same[outline.name]))
            graded = GradedNotebook(
                upload.student,
                outline.name,
                chosen.file,
                chosen.notes,
                upload_digest=digests.with_names,
                work_digest=work_digest(chosen),
                tests_digest="",
                content_digest=digests.of_content,
            )
            graded = _with_known_version(graded, stored.get(outline.name))
            gradebook.copies.save(_copies_of(chosen, graded, outline))
            if chosen.status:
                marks = [chosen.mark_without_running(question) for question in outline.questions]
                gradebook.copies.save_marks(graded, marks, tests[outline.name])
        names = files_named_in(note for chosen in choices.values() for note in chosen.notes)
        names += _loaded_by(choices.values(), contents.files)
        gradebook.texts.set_other_files(upload.student, _small_files(contents, names))


def copies_to_run(
    gradebook: Gradebook,
    student: str,
    outlines: Sequence[Outline],
    tests: Mapping[str, str],
    even_up_to_date: bool,
) -> Iterator[tuple[GradedNotebook, list[Cell]]]:
    """Give a student's stored copies that lack marks from these tests, with their cells."""
    by_name = {outline.name: outline for outline in outlines}
    for copy in gradebook.copies.of(student):
        outline = by_name.get(copy.notebook)
        if not outline or not copy.file:
            continue
        if not even_up_to_date and _is_up_to_date(gradebook, copy, outline, tests):
            continue
        cells = gradebook.copies.cells(copy.key)
        if cells:
            _add_new_answers(gradebook, copy, cells, outline)
            yield copy, cells


def _is_up_to_date(
    gradebook: Gradebook, copy: GradedNotebook, outline: Outline, tests: Mapping[str, str]
) -> bool:
    if copy.tests_digest != tests[copy.notebook]:
        return False
    # Turning a question on leaves the digest as it is.
    marked = {mark.question for mark in gradebook.copies.marks(copy.key)}
    return marked.issuperset(question.id for question in outline.questions)


def _add_new_answers(
    gradebook: Gradebook, copy: GradedNotebook, cells: Sequence[Cell], outline: Outline
) -> None:
    """Store the answers to questions that were not asked when a copy came in."""
    stored = gradebook.copies.answer_digests(copy.key)
    new = tuple(question for question in outline.questions if question.id not in stored)
    if new:
        with gradebook.transaction():
            answers = answers_in(cells, replace(outline, questions=new))
            gradebook.copies.save_answers(copy.key, answers)


def _copies_of(chosen: ChosenNotebook, graded: GradedNotebook, outline: Outline) -> list[NewCopy]:
    def read(record: GradedNotebook, cells: Sequence[Cell]) -> NewCopy:
        return NewCopy(record, cells, answers_in(cells, outline), surroundings_in(cells, outline))

    copies = [read(graded, chosen.cells)]
    for other in chosen.others:
        work = work_digest(ChosenNotebook(other.name, other.cells))
        copy = read(replace(graded, file=other.name, notes=(), work_digest=work), other.cells)
        name = copy_id(work, (answer.digest for answer in copy.answers))
        copies.append(replace(copy, graded=replace(copy.graded, copy=name)))
    return copies


def _with_known_version(graded: GradedNotebook, stored: GradedNotebook | None) -> GradedNotebook:
    """Let unchanged work keep the version that an earlier release gave it, and its settlements."""
    if stored and (
        stored.upload_digest == graded.upload_digest
        or (stored.is_from_earlier_release and stored.work_digest == graded.work_digest)
    ):
        return replace(graded, content_digest=stored.version)
    return graded


def _notes_of_a_loss(stored: GradedNotebook) -> list[Note]:
    """Earlier releases noted a lost notebook and kept no copy, so only the note knows of it."""
    return [note for note in stored.notes if note.kind is NoteKind.ONLY_IN_EARLIER_UPLOAD]


def _loaded_by(notebooks: Iterable[ChosenNotebook], names: Iterable[str]) -> list[str]:
    """Name the files that the notebooks load code from. The grader does not, so a TA must look."""
    code = (cell.source for chosen in notebooks for cell in chosen.cells if cell.kind == "code")
    loaded = set(_LOADS_CODE.findall("\n".join(code)))
    code_files = [name for name in names if name.endswith((".py", ".ipynb"))]
    return [name for name in code_files if PurePosixPath(name).stem in loaded]


def _small_files(contents: Contents, names: Sequence[str]) -> dict[str, bytes]:
    """Read as many of these files as there is room for, the smallest first."""
    named = [contents.files[name] for name in names if name in contents.files]
    readable = [file for file in named if not file.refusal]
    kept = {}
    bytes_left = _MOST_KEPT
    for file in sorted(readable, key=lambda file: file.size):
        bytes_left -= file.size
        if bytes_left >= 0:
            # Its note already says why it cannot be read.
            with suppress(*ZIP_ERRORS, OSError), file.open() as stream:
                kept[file.name] = stream.read(file.size)
    return kept
