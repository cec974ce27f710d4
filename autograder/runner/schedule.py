"""Which version of an answer is graded: the moment at which each question is tested."""

from collections.abc import Sequence

from autograder.runner.session import Statement
from course_utils.saved import markers
from course_utils.saved.locating import span_after_prompt
from course_utils.saved.manifest import QuestionOutline
from course_utils.saved.reading import Cell


def without_idle_stubs(statements: Sequence[Statement]) -> list[Statement]:
    """A stub that was left beside the real function must not stand in for it."""
    real = {name for statement in statements for name in statement.defines}
    return [s for s in statements if not (s.is_stub and real.issuperset(s.binds))]


def moment_to_test(
    question: QuestionOutline, statements: Sequence[Statement], cells: Sequence[Cell]
) -> int:
    """How many statements run first: up to the end of the cell that gives the answer."""
    return max(_moment(question, name, statements, cells) for name in question.names)


def _moment(
    question: QuestionOutline, name: str, statements: Sequence[Statement], cells: Sequence[Cell]
) -> int:
    assigning = [place for place, s in enumerate(statements) if name in s.assigns]
    if question.kind != "code":
        chosen = _answering(question.id, assigning, statements, cells)
    else:
        functions = {function for s in statements for function in s.defines}
        defining = [
            place
            for place, s in enumerate(statements)
            if name in s.defines or (name in s.assigns and s.alias_of in functions)
        ]
        # Without a `def`, the first assignment or import is the answer.
        chosen = defining[-1] if defining else next(iter(assigning), None)
    if chosen is None:
        return len(statements)
    end = chosen + 1
    while end < len(statements) and statements[end].cell == statements[chosen].cell:
        if question.kind == "code" and name in statements[end].binds:
            break
        end += 1
    return end


def _answering(
    question: str, assigning: list[int], statements: Sequence[Statement], cells: Sequence[Cell]
) -> int | None:
    """The last assignment in the answer cell, a copy of it, or a cell added above its check.

    Failing that, the first one after the prompt: any later one is taken for a reuse of the name.
    """
    span = span_after_prompt(cells, question)
    is_check = markers.check_call(question).search
    check = next((place for place in span if is_check(cells[place].source)), -1)

    def is_answer_cell(place: int) -> bool:
        return (
            span.start <= place <= check
            or markers.answer_comment(question) in cells[place].source
            or cells[place].id == markers.answer_cell_id(question)
        )

    if answers := [place for place in assigning if is_answer_cell(statements[place].cell)]:
        return answers[-1]
    later = [place for place in assigning if statements[place].cell >= span.start]
    return later[0] if later else next(reversed(assigning), None)
