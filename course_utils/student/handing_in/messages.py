"""Everything that the hand-in prints, in the order in which a student reads it."""

import subprocess
import textwrap
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from course_utils.engine.marks import Mark, Status
from course_utils.notebook_file.answered import unanswered
from course_utils.notebook_file.check_output import read_check_output, warnings_in
from course_utils.notebook_file.manifest import HAND_IN_FILE, Question
from course_utils.notebook_file.pictures import addresses_outside, drawable_url, pictures_in
from course_utils.notebook_file.reading import Cell, Unreadable
from course_utils.notes import NoteKind
from course_utils.student.handing_in.corrections import MissingCorrections
from course_utils.student.handing_in.gathering import Chosen, Work
from course_utils.student.handing_in.public_grading import PublicGrading

_FAILING = (Status.PARTIAL, Status.WRONG, Status.ERROR, Status.TIMEOUT, Status.BLANK)
_INDENT = "    "
_MEGABYTE = 2**20
_MOST_PICTURES_NAMED = 3


# When there is no zip


def no_notebook_found(work: Work) -> str:
    conclusion = f"No notebook was found in {work.folder}, so no zip was written."
    return "\n".join([*_on_files_left_out(work), conclusion])


def zip_not_written(archive: Path, error: OSError) -> str:
    return (
        f"{archive} was NOT written: {error}. Close any program that has it open, see that the "
        "disk has room, and try again."
    )


# While the zip is graded


def grading_begins(work: Work) -> str:
    return f"Zipped {len(work.chosen)} of your notebooks. Running them as the grader will:"


def notebook_graded(notebook: str, count: int, work: Work) -> str:
    return f"  {count} of {len(work.chosen)}: {notebook}"


# The report: each notebook, and then the whole


def on_the_work(work: Work, grading: PublicGrading) -> Iterator[str]:
    yield from _on_files_left_out(work)
    for outline in work.outlines:
        yield ""
        if outline.name in work.chosen:
            is_counted = outline.name not in work.manifest.uncounted
            yield _on_notebook(work.chosen[outline.name], grading, is_counted)
        else:
            yield f"{outline.name}: NOT FOUND in {work.folder}"
    yield ""
    yield from _on_tracks(work)
    yield from _on_grading(grading)
    yield from _totals(work, grading)


def _on_files_left_out(work: Work) -> Iterator[str]:
    for name, error in work.unreadable.items():
        reason = error if isinstance(error, Unreadable) else f"cannot be read ({error.strerror})."
        yield f"WARNING: {name} is left out: it {reason}"
    for name in work.unrelated:
        yield f"{name} is left out: it is not one of this homework's notebooks."


def _on_notebook(chosen: Chosen, grading: PublicGrading, is_counted: bool) -> str:
    name = chosen.outline.name
    heading = name if is_counted else f"{name} (not counted)"
    if not chosen.holds_work:
        return f"{heading}: not started"
    lines = [f"{chosen.saved.name}, saved {_when(chosen.saved.modified)}"]
    if chosen.unanswered:
        labels = ", ".join(map(_label, chosen.unanswered))
        lines += textwrap.wrap(f"unanswered: {labels}", 90, subsequent_indent=_INDENT)
    if name in grading.refusals:
        refusal = grading.refusals[name]
        lines.append(f"WARNING: this notebook CANNOT BE GRADED, and would score 0: {refusal}")
        lines.append(_way_to_shrink(chosen.saved.cells))
    elif name in grading.marks:
        lines += _on_marks(chosen, grading, is_counted)
    lines += _on_other_copies(chosen)
    lines += _on_pictures(chosen.saved.cells)
    total = len(chosen.outline.questions)
    answered = total - len(chosen.unanswered)
    return _with_details(f"{heading}: {answered} of {total} answered", "\n".join(lines))


def _when(timestamp: float) -> str:
    return f"{datetime.fromtimestamp(timestamp):%a %d %b %Y at %H:%M:%S}"


def _label(question: Question) -> str:
    return f"{question.id} ({question.kind if question.use == 'graded' else question.use})"


def _with_details(heading: str, details: str) -> str:
    return f"{heading}\n{textwrap.indent(details, _INDENT)}"


def _way_to_shrink(cells: list[Cell]) -> str:
    # Base 64 takes a byte for each of its characters.
    megabytes = {
        number: sum(len(image.base64) for image in pictures_in(cell)) / _MEGABYTE
        for number, cell in enumerate(cells, start=1)
    }
    largest = sorted(megabytes.items(), key=lambda item: -item[1])[:_MOST_PICTURES_NAMED]
    named = [f"cell {number} ({size:.0f} MB)" for number, size in largest if size > 1]
    if named:
        return (
            f"The largest pictures are in {', '.join(named)}. Take screenshots of them, and paste "
            "those into a new cell. Copy any text of yours there too. Only then delete the old "
            "cell, or its text, and save."
        )
    return (
        "Right-click each cell that has a very long output, choose Clear Cell Output, and "
        "save. Keep the outputs that belong to a written answer."
    )


def _on_marks(chosen: Chosen, grading: PublicGrading, is_counted: bool) -> Iterator[str]:
    marks = grading.marks[chosen.outline.name]
    passed = sum(mark.status is Status.CORRECT for mark in marks)
    if passed:
        yield f"answers that pass their public tests, or are well formed: {passed}"
    failing = _failing(chosen, grading)
    for question, mark in zip(chosen.outline.questions, marks, strict=True):
        warnings = _last_saved_warnings(question, chosen.saved.cells)
        if question in failing and is_counted and question.counts:
            yield _with_details(f"WARNING: {question.id} will lose marks.", mark.message)
        elif question in failing:
            yield _with_details(
                f"{question.id} does not pass. It counts for nothing.", mark.message
            )
        elif mark.status is Status.UNGRADED:
            heading = f"WARNING: {question.id} could not be tested here."
            yield _with_details(heading, _why_untested(mark))
        elif mark.needs_a_look:
            yield _with_details(f"WARNING: {question.id} may lose marks.", mark.message)
        elif question.counts and warnings:
            heading = f"WARNING: {question.id} passes here, but its last saved check had a warning."
            yield _with_details(heading, "\n".join(warnings))


def _failing(chosen: Chosen, grading: PublicGrading) -> list[Question]:
    """List the questions that seem to be answered, but do not pass in the grader."""
    marks = grading.marks.get(chosen.outline.name, [])
    failed = {mark.question for mark in marks if mark.status in _FAILING}
    return [q for q in chosen.outline.questions if q.id in failed and q not in chosen.unanswered]


def _why_untested(mark: Mark) -> str:
    # The note on the grader's own fault is worded for TAs, so the error itself is shown.
    return _last_line(mark.detail) if mark.has_note(NoteKind.GRADERS_FAULT) else mark.message


def _last_line(traceback: str) -> str:
    return traceback.strip().rpartition("\n")[2]


def _last_saved_warnings(question: Question, cells: list[Cell]) -> list[str]:
    """Return the last saved check's warnings. No run here shows what other versions would do."""
    for cell in reversed(cells):
        check = read_check_output(cell.result)
        if check and check.question == question.id:
            return warnings_in(cell.result)
    return []


def _on_other_copies(chosen: Chosen) -> Iterator[str]:
    for copy in chosen.other_copies:
        blank_there = unanswered(copy.cells, chosen.outline)
        only_there = [question.id for question in chosen.unanswered if question not in blank_there]
        if copy.modified > chosen.saved.modified:
            yield (
                f"WARNING: the newer copy {copy.name}, saved {_when(copy.modified)}, is left out, "
                f"since it has fewer answers. To hand it in instead, move {chosen.saved.name} out "
                "of the homework's folder."
            )
        elif not only_there:
            yield f"an older copy is left out: {copy.name}"
        if only_there:
            yield (
                f"WARNING: {copy.name} is left out, and only it answers {', '.join(only_there)}. "
                f"Copy that work into {chosen.saved.name}."
            )


def _on_pictures(cells: list[Cell]) -> Iterator[str]:
    for number, cell in enumerate(cells, start=1):
        for address in addresses_outside(cell):
            yield (
                f"WARNING: your TA will not see the picture {address} in cell {number}. It is only "
                "linked, so paste it into that cell."
            )
        for image in pictures_in(cell):
            if not drawable_url(image):
                yield (
                    f"WARNING: your TA will not see {image.name} ({image.media_type}) in cell "
                    f"{number}. Save it as JPEG or PNG, or take a screenshot of it, and paste that."
                )


def _on_tracks(work: Work) -> Iterator[str]:
    track, tracks = work.track, work.manifest.tracks
    if track in tracks:
        beyond = [name for name in work.chosen if name not in work.required]
        if beyond:
            yield f"Not in track {track}, but in the zip for the work in it: {', '.join(beyond)}."
        return
    if track and tracks:
        names = " and ".join(tracks)
        yield f"WARNING: there is no track {track}, only {names}. All of your work is in the zip."
    reported = work.required.union(work.chosen)
    for name, notebooks in tracks.items():
        lacking = [notebook for notebook in notebooks if notebook not in reported]
        if lacking:
            yield f"If you are in track {name}, you have still to start {', '.join(lacking)}."


def _on_grading(grading: PublicGrading) -> Iterator[str]:
    for name in grading.changed_files:
        yield (
            f"WARNING: {name} is not as you received it, and the grader uses the original. Rename "
            "yours, take the original from the homework's latest zip, and run this again."
        )
    if grading.failure:
        yield (
            f"WARNING: not every notebook was run as the grader will ({_cause(grading.failure)}). "
            "The zip is complete all the same. In each notebook, restart the kernel, run all cells "
            "and look over the checks."
        )


def _cause(failure: BaseException) -> str:
    if isinstance(failure, KeyboardInterrupt):
        return "you stopped it"
    if isinstance(failure, subprocess.CalledProcessError):
        return _last_line(failure.stderr) or "its process was killed"
    return str(failure)


def _totals(work: Work, grading: PublicGrading) -> Iterator[str]:
    counted = [outline for outline in work.outlines if outline.name not in work.manifest.uncounted]
    blank = [q for outline in counted for q in work.unanswered_in(outline) if q.use == "graded"]
    if blank:
        yield f"WARNING: unanswered questions that count: {len(blank)}."
    zipped = [chosen for chosen in work.chosen.values() if chosen.outline in counted]
    losing = [q.id for chosen in zipped for q in _failing(chosen, grading) if q.counts]
    if losing:
        yield f"WARNING: answers that will lose marks: {', '.join(losing)}."
    for name, refusal in grading.refusals.items():
        yield f"WARNING: {name} cannot be graded. {refusal}"
    if grading.marks:
        yield "These were the public tests. Hidden tests try more inputs, and mark the choices."


# The end of the report: corrections, the zip, and the page of written answers


def on_corrections(missing: MissingCorrections) -> Iterator[str]:
    if missing.is_half_updated:
        yield "WARNING: this folder is out of date, as its update was cut short. Run that again."
    for name in missing.outdated_notebooks:
        yield (
            f"WARNING: {name} is out of date: it lacks a correction that this folder has taken. "
            "Save it, close it, and run the update again with the latest zip. That keeps your work."
        )
    for name in missing.zips_not_taken:
        yield (
            f"WARNING: this folder may be out of date: it has not taken {name}. If that is your "
            "instructor's latest zip, run the update with it."
        )


def on_earlier_zip(kept: Path, only_there: dict[str, list[str]]) -> Iterator[str]:
    yield f"Your earlier zip is kept as {kept}."
    for notebook, questions in only_there.items():
        if questions:
            yield (
                f"WARNING: only the earlier zip answers {', '.join(questions)}. To get that work "
                f"back, unzip it somewhere else, and copy from its {notebook}.ipynb."
            )


def zip_written(archive: Path) -> list[str]:
    return [
        f"Wrote {archive}. Upload that file.",
        "It holds your work as of the times above. If one is old, save and run this again.",
    ]


def page_written(file: Path) -> list[str]:
    return [
        "",
        f"Wrote {file}, with each written answer on a new sheet.",
        "If your course asks for a PDF, open that file in a browser and print it to PDF.",
    ]


def page_not_written(file: Path, error: Exception) -> list[str]:
    lines = ["", f"WARNING: {file.name} was not written ({type(error).__name__}: {error})."]
    if file.is_file():
        lines.append("The one in the folder is from an earlier hand-in, and may lack answers.")
    remedy = _remedy_for_page(error)
    return [*lines, f"{HAND_IN_FILE} is complete. If your course also asks for a PDF, {remedy}."]


def _remedy_for_page(error: Exception) -> str:
    if isinstance(error, ImportError):
        return "run `pip install -r requirements.txt` in this environment, and hand in again"
    if isinstance(error, OSError):
        return "see that the disk has room, close or move whatever has that name, and hand in again"
    return (
        "run the update with your instructor's latest zip, which repairs course_utils, and hand "
        "in again. If that fails too, show your TA this message"
    )
