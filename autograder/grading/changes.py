"""Compare an upload with what the gradebook holds, to find the notebooks that need grading."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from autograder.gradebook.answers import Answer, answers_in
from autograder.gradebook.texts import Surroundings, surroundings_in
from autograder.grading.digests import upload_digest, work_digest
from autograder.intake.choosing import ChosenNotebook, choose_notebooks
from autograder.records.marks import Mark, Status
from autograder.records.notes import Note, NoteKind
from autograder.records.uploads import GradedNotebook, Upload
from course_utils.saved.manifest import Outline
from course_utils.saved.reading import Cell


@dataclass(frozen=True)
class Change:
    """A notebook to save again. With neither cells nor marks, its stored marks still hold."""

    graded: GradedNotebook
    answers: list[Answer]
    surroundings: Surroundings
    # Set if it must be run to get its marks.
    cells_to_run: list[Cell] | None = None
    # Set if there is nothing to run, as when the notebook is missing.
    marks: list[Mark] | None = None


def changes_in(
    upload: Upload,
    stored: Mapping[str, GradedNotebook],
    outlines: Sequence[Outline],
    tests_digests: Mapping[str, str],
    regrade: Collection[str],
) -> Iterator[Change]:
    """Give a change for each notebook whose upload or tests are new, and each in `regrade`."""
    digest = upload_digest(upload)
    same_tests = {
        name: graded
        for name, graded in stored.items()
        if graded.tests_digest == tests_digests.get(name) and name not in regrade
    }
    unchanged = {name for name, graded in same_tests.items() if graded.upload_digest == digest}
    if unchanged.issuperset(tests_digests):
        return
    choices = choose_notebooks(upload.files, outlines)
    for outline in (outline for outline in outlines if outline.name not in unchanged):
        name = outline.name
        chosen = _noting_loss(choices[name], stored.get(name))
        graded = GradedNotebook(
            upload.student,
            name,
            chosen.file,
            chosen.notes,
            upload_digest=digest,
            work_digest=work_digest(chosen),
            tests_digest=tests_digests[name],
        )
        change = Change(
            graded, answers_in(chosen.cells, outline), surroundings_in(chosen.cells, outline)
        )
        if name in same_tests and same_tests[name].work_digest == graded.work_digest:
            yield change
        elif chosen.status:
            marks = list(map(chosen.mark_without_running, outline.questions))
            yield replace(change, marks=marks)
        else:
            yield replace(change, cells_to_run=chosen.cells)


def _noting_loss(chosen: ChosenNotebook, earlier: GradedNotebook | None) -> ChosenNotebook:
    """Note that an earlier upload had this notebook, for as long as it is missing."""
    loss = Note(NoteKind.ONLY_IN_EARLIER_UPLOAD)
    was_there = earlier and (earlier.file or loss in earlier.notes)
    return chosen.with_notes(loss) if was_there and chosen.status == Status.MISSING else chosen
