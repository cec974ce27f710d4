"""Say how one notebook stands: what is answered, what will lose marks, and what a TA cannot see."""

import textwrap
from collections.abc import Iterator
from datetime import datetime

from course_utils.notebook_file.answered import unanswered
from course_utils.notebook_file.check_output import Outcome, read_check_output, warnings_in
from course_utils.notebook_file.manifest import Question
from course_utils.notebook_file.pictures import addresses_outside, drawable_url, pictures_in
from course_utils.notebook_file.reading import Cell
from course_utils.student.handing_in.gathering import Chosen
from course_utils.student.handing_in.rehearsal import Rehearsal, Result

_FAILING = ("partial", "wrong", "error", "timeout", "blank")
_LARGEST_NAMED = 3


def failing(chosen: Chosen, rehearsal: Rehearsal) -> list[Question]:
    """List the questions that seem to be answered, but do not pass in the grader."""
    results = rehearsal.results.get(chosen.outline.name, [])
    failed = {result.question for result in results if result.status in _FAILING}
    blank = unanswered(chosen.saved.cells, chosen.outline)
    return [q for q in chosen.outline.questions if q.id in failed and q not in blank]


def notebook_report(chosen: Chosen, rehearsal: Rehearsal, is_counted: bool) -> list[str]:
    outline, saved = chosen.outline, chosen.saved
    missing, total = unanswered(saved.cells, outline), len(outline.questions)
    heading = outline.name if is_counted else f"{outline.name} (not counted)"
    if not chosen.holds_work:
        return [f"{heading}: not started"]
    lines = [f"{saved.name}, saved {_when(saved.modified)}"]
    if missing:
        labels = (f"{q.id} ({q.kind if q.use == 'graded' else q.use})" for q in missing)
        lines += textwrap.wrap(f"unanswered: {', '.join(labels)}", 90, subsequent_indent="    ")
    if refusal := rehearsal.refusals.get(outline.name):
        lines.append(f"WARNING: this notebook CANNOT BE GRADED, and would score 0: {refusal}")
        lines += _ways_to_shrink(saved.cells)
    elif outline.name in rehearsal.results:
        lines += _on_results(chosen, rehearsal, is_counted)
    else:
        lines += _on_saved_checks(chosen)
    lines += [*_on_other_copies(chosen), *_on_pictures(saved.cells)]
    summary = f"{heading}: {total - len(missing)} of {total} answered"
    return [summary, *(textwrap.indent(line, "    ") for line in lines)]


def _when(timestamp: float) -> str:
    return f"{datetime.fromtimestamp(timestamp):%a %d %b %Y at %H:%M:%S}"


def _on_results(chosen: Chosen, rehearsal: Rehearsal, is_counted: bool) -> Iterator[str]:
    results, lost = rehearsal.results[chosen.outline.name], failing(chosen, rehearsal)
    if passed := sum(result.status == "correct" for result in results):
        yield f"answers that pass their public tests, or are well formed: {passed}"
    for question, result in zip(chosen.outline.questions, results, strict=True):
        if question in lost and is_counted and question.counts:
            yield _with_cause(f"WARNING: {question.id} will lose marks.", result)
        elif question in lost:
            yield _with_cause(f"{question.id} does not pass. It counts for nothing.", result)
        elif result.status == "ungraded":
            yield _with_cause(f"WARNING: {question.id} could not be tested here.", result)
        elif result.is_flagged:
            yield _with_cause(f"WARNING: {question.id} may lose marks.", result)
        elif question.counts and (warnings := _saved_warnings(question, chosen.saved.cells)):
            heading = f"WARNING: {question.id} passes here, but its last saved check had a warning."
            yield _with_cause(heading, result._replace(message="\n".join(warnings)))


def _with_cause(heading: str, result: Result) -> str:
    return f"{heading}\n{textwrap.indent(result.message, '    ')}"


def _saved_warnings(question: Question, cells: list[Cell]) -> list[str]:
    """Return the last saved check's warnings. No run here shows what other versions would do."""
    checks = ((read_check_output(cell.result), cell.result) for cell in reversed(cells))
    texts = (text for check, text in checks if check and check.question == question.id)
    return warnings_in(next(texts, ""))


def _on_saved_checks(chosen: Chosen) -> Iterator[str]:
    checks = (read_check_output(cell.result) for cell in chosen.saved.cells)
    if failed := [check.question for check in checks if check and check.outcome is Outcome.FAILED]:
        yield f"check failing when saved: {', '.join(failed)}"


def _on_other_copies(chosen: Chosen) -> Iterator[str]:
    missing = unanswered(chosen.saved.cells, chosen.outline)
    for copy in chosen.left_out:
        only_there = [q.id for q in missing if q not in unanswered(copy.cells, chosen.outline)]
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


def _ways_to_shrink(cells: list[Cell]) -> Iterator[str]:
    # Base 64 takes a byte for each of its characters.
    sizes = [sum(len(image.base64) for image in pictures_in(cell)) for cell in cells]
    largest = sorted(range(len(cells)), key=lambda index: -sizes[index])[:_LARGEST_NAMED]
    if named := [f"cell {i + 1} ({sizes[i] / 2**20:.0f} MB)" for i in largest if sizes[i] > 2**20]:
        yield (
            f"The largest pictures are in {', '.join(named)}. Take screenshots of them, and paste "
            "those into a new cell. Copy any text of yours there too. Only then delete the old "
            "cell, or its text, and save."
        )
    else:
        yield (
            "Right-click each cell that has a very long output, choose Clear Cell Output, and "
            "save. Keep the outputs that belong to a written answer."
        )
