"""Turn otter's score and the checks' verdicts into a mark, with a message that names the cause."""

from collections.abc import Sequence
from dataclasses import replace

from autograder.runner.marks import Mark
from autograder.runner.session import Failure
from course_utils.checking.verdict import Verdict
from course_utils.saved import markers
from course_utils.saved.locating import binding_pattern, written_answer
from course_utils.saved.manifest import QuestionOutline
from course_utils.saved.reading import Cell


def autograded_mark(
    question: QuestionOutline,
    score: float,
    verdicts: Sequence[Verdict],
    titles: Sequence[str],
    cell: int,
) -> Mark:
    failed = [(place, v) for place, v in enumerate(verdicts) if v.status != "correct"]
    if not failed:
        return Mark(question.id, "correct", question.points, question.points)
    statuses = [verdict.status for _, verdict in failed]
    timed_out = [pair for pair in failed if pair[1].status == "timeout"]
    place, verdict = (timed_out or [pair for pair in failed if pair[1].diagnosis] or failed)[0]
    if timed_out:
        status = "timeout"
    elif score > 0:
        status = "partial"
    else:
        status = next((s for s in ("blank", "error") if s in statuses), "wrong")
    if status == "blank":
        return Mark(question.id, status, 0, question.points, "Not attempted.")
    message = verdict.text(with_detail=place == 0)
    if place and question.kind != "choice":
        message = f"Hidden test ({titles[place]}): {message}"
    message += f"\nThe answer graded is the one in cell {cell + 1}."
    score = round(score, 5)
    return Mark(
        question.id, status, score, question.points, message, verdict.detail, verdict.diagnosis
    )


def with_cause(
    mark: Mark,
    question: QuestionOutline,
    undefined_name: str,
    failures: Sequence[Failure],
    cells: Sequence[Cell],
) -> Mark:
    """Name the cell that kept an answer, or a name that it needs, from being defined."""
    if mark.status in ("correct", "ungraded"):
        return mark
    blank, answer = mark.status == "blank", binding_pattern(question)
    names = set(question.names) if blank else {undefined_name}
    for failure in reversed(failures):
        source = cells[failure.cell].source if failure.cell < len(cells) else ""
        if failure.binds is not None:
            is_cause = bool(names & set(failure.binds)) or (not blank and "*" in failure.binds)
        else:
            is_cause = bool(answer.search(source)) if blank else undefined_name in source
        if is_cause and (blank or undefined_name):
            cause = f"The cause: {failure.text}"
            return replace(
                mark,
                status=mark.status
                if mark.score and failure.status != "timeout"
                else failure.status,
                message=f"The answer was never defined. {cause}"
                if blank
                else f"{mark.message}\n{cause}",
            )
    for place, cell in enumerate(cells if blank else []):
        if cell.kind != "code" and answer.search(cell.source):
            message = f"The answer is in cell {place + 1}, a {cell.kind} cell, so it never ran."
            return replace(mark, message=message, needs_a_look=True)
    return mark


def written_mark(question: QuestionOutline, cells: Sequence[Cell], released_prompt: str) -> Mark:
    answer = written_answer(cells, question.id)
    if answer:
        return Mark(question.id, "unmarked", None, question.points)
    if answer is None:
        message = (
            "This question is not in the notebook: it was deleted, or is from a later release."
        )
        return Mark(question.id, "blank", 0, question.points, message, needs_a_look=True)
    prompts = (cell.source for cell in cells if markers.prompt_end(question.id) in cell.source)
    if any(len(prompt.split()) > len(released_prompt.split()) for prompt in prompts):
        message = "The answer cell is empty, but text was added to the question's own cell."
        return Mark(question.id, "blank", 0, question.points, message, needs_a_look=True)
    return Mark(question.id, "blank", 0, question.points, "Not attempted.")
