"""Find work that may be a question's answer, but is not where or how the grader looks for it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from course_utils.engine.runner.statements import Statement
from course_utils.engine.suite import Suite
from course_utils.notebook_file import markers
from course_utils.notebook_file.answered import setting_pattern
from course_utils.notebook_file.locating import span_after_prompt, written_answer
from course_utils.notebook_file.manifest import Question
from course_utils.notebook_file.pictures import DATA_URL, addresses_outside
from course_utils.notebook_file.reading import Cell
from course_utils.notes import Note, NoteKind

# How a prompt states its points.
_POINTS = re.compile(r"· ([\d.]+( extra)?|\w+, no) points?")
_MARKER = re.compile(r"<!--[^<>]*-->")
# Code that shows text or a photo. Any other code beside a written question is scratch work.
_SHOWS_WRITING = re.compile(r"\b(Image|imread|Markdown|Latex|Math|HTML)\(|\A%%(markdown|latex)")
_COMMENT = re.compile(r"^[ \t]*#+ ?(.*)", re.M)
_STUB_LINE = re.compile(r"(^|=)[ \t]*(\.\.\.|pass)[ \t]*$", re.M)
# A picture counts as this many characters: more than any typed answer is likely to have.
_SIZE_OF_A_PICTURE = 10_000
# How alike two names must be, from 0 to 1, for one to pass as a misspelling of the other.
_ALIKE = 0.8
_MOST_NOTED = 3


def doubts_of_written(question: Question, cells: Sequence[Cell], suite: Suite) -> list[Note]:
    """List the reasons to think that a TA would not see the whole of a written answer."""
    answer = written_answer(cells, question.id)
    if answer is None:
        return [Note(NoteKind.QUESTION_NOT_IN_NOTEBOOK)]
    linked = [address for cell in answer for address in addresses_outside(cell)]
    doubts = [Note(NoteKind.PICTURE_LEFT_OUT, name=name[:200]) for name in linked[:_MOST_NOTED]]
    answer_size = sum(map(_size, answer))
    added = _added_around(question, cells, suite)
    for index, is_its_answer_cell in _work_taken_out(cells, suite):
        # An answer that is missing here may still be among the other cells there.
        if answer or is_its_answer_cell:
            added.pop(index, None)
    # Beside a longer answer, the student's other text is only a remark.
    if sum(added.values()) < answer_size:
        return doubts
    largest_first = sorted(added, key=lambda index: -added[index])
    for index in largest_first[:_MOST_NOTED]:
        if answer:
            doubts.append(Note(NoteKind.CELL_MAY_BE_THE_ANSWER, cell=index + 1))
        elif markers.prompt_end(question.id) in cells[index].source:
            doubts.append(Note(NoteKind.TEXT_IN_PROMPT))
        else:
            doubts.append(Note(NoteKind.CELL_BESIDE_QUESTION, cell=index + 1))
    return doubts


def _work_taken_out(cells: Sequence[Cell], suite: Suite) -> Iterator[tuple[int, bool]]:
    """Find the cells that an update kept when their question was withdrawn.

    Yield the index of each, and whether it was that question's answer cell.
    """
    withdrawn = ""
    for index, cell in enumerate(cells):
        notice = markers.TAKEN_OUT.search(cell.source)
        if notice:
            withdrawn = notice[1]
        elif withdrawn and not _is_added(cell, suite):
            withdrawn = ""
        if withdrawn:
            yield index, cell.id == markers.answer_cell_id(withdrawn)


def _size(cell: Cell) -> int:
    """Measure what a cell says, apart from its points, which a course may change after release."""
    text, pasted = DATA_URL.subn("", cell.source.replace(markers.PLACEHOLDER, ""))
    text = _POINTS.sub("", _MARKER.sub("", text))
    pictures = len(cell.attachments) + pasted + len(list(addresses_outside(cell)))
    if cell.kind == "code" and _SHOWS_WRITING.search(text):
        pictures += 1
    return len("".join(text.split())) + pictures * _SIZE_OF_A_PICTURE


def _added_around(question: Question, cells: Sequence[Cell], suite: Suite) -> dict[int, int]:
    """Measure, by cell, what the student wrote near a question but outside every written answer.

    "Near" runs from the cells that they added just above its prompt, down to the next prompt.
    """
    span = span_after_prompt(cells, question.id)
    if not span.start:
        return {}
    first = span.start - 1
    while first > 0 and _is_added(cells[first - 1], suite):
        first -= 1
    sizes = {}
    for index, cell in enumerate(cells[first : span.stop + 1], start=first):
        is_scratch = cell.kind == "code" and not _SHOWS_WRITING.search(cell.source)
        if is_scratch or (suite.released(cell) and not cell.attachments):
            continue
        size = _size(cell) - _size_as_released(cell, suite) - _size_in_answers(cell, cells, suite)
        if size > 0:
            sizes[index] = size
    return sizes


def _size_in_answers(cell: Cell, cells: Sequence[Cell], suite: Suite) -> int:
    """Measure the part of a cell that is in a written answer. Students merge cells."""
    written = (q.id for q in suite.outline.questions if not q.names)
    parts = (part for name in written for part in written_answer(cells, name) or [])
    return sum(
        _size(part)
        for part in parts
        if part.source in cell.source and replace(part, source=cell.source) == cell
    )


def _is_added(cell: Cell, suite: Suite) -> bool:
    """Tell whether a cell is the student's, and no part of a question."""
    is_of_a_question = markers.PROMPT_END.search(cell.source) or markers.WRITTEN_END in cell.source
    return not (is_of_a_question or suite.released(cell))


def _size_as_released(cell: Cell, suite: Suite) -> int:
    """Measure the course's part of a cell that a student has changed, where that is known."""
    prompts = (suite.prompt_cells.get(name, "") for name in markers.PROMPT_END.findall(cell.source))
    return sum(_size(Cell("markdown", prompt)) for prompt in prompts)


def doubts_of_blank(
    question: Question, statements: Sequence[Statement], cells: Sequence[Cell], suite: Suite
) -> list[Note]:
    """List the reasons to think that an autograded answer is blank by accident."""
    span = span_after_prompt(cells, question.id)
    is_named = any(statement.sets(name) for statement in statements for name in question.names)
    by_student = {index for index, cell in enumerate(cells) if not suite.released(cell)}
    nearby_cells = by_student.intersection(span)
    nearby = [statement for statement in statements if statement.cell in nearby_cells]
    suspects = {index for index in by_student if _has_answer_in_comments(cells[index], question)}
    suspects.update(_cells_with_renamed_answer(question, nearby, is_named, suite))
    if suspects:
        return [Note(NoteKind.CELL_MAY_BE_THE_ANSWER, cell=max(suspects) + 1)]
    return [] if span.start or is_named else [Note(NoteKind.QUESTION_NOT_IN_NOTEBOOK)]


def _has_answer_in_comments(cell: Cell, question: Question) -> bool:
    comments = "\n".join(_COMMENT.findall(cell.source)) if cell.kind == "code" else ""
    answer = setting_pattern(question.names, is_function=question.kind == "code")
    return bool(answer.search(comments)) and not _STUB_LINE.search(comments)


def _cells_with_renamed_answer(
    question: Question, nearby: Sequence[Statement], is_named: bool, suite: Suite
) -> Iterator[int]:
    """Find a name much like the answer's, or any function if the answer's own name is gone."""
    asked = {name for q in suite.outline.questions for name in q.names}
    any_name_will_do = question.kind == "code" and not is_named
    for statement in nearby:
        given = statement.defines if question.kind == "code" else statement.assigns
        for name in set(given) - asked:
            if any_name_will_do or any(_is_like(name, wanted) for wanted in question.names):
                yield statement.cell


def _is_like(name: str, wanted: str) -> bool:
    name, wanted = name.casefold(), wanted.casefold()
    return wanted in name or SequenceMatcher(None, name, wanted).ratio() >= _ALIKE
