"""Spoil a right derivation in the ways that students do, and say what each must then get."""

import ast
from collections.abc import Callable, Iterator
from functools import partial

from autograder.course.problem.derivation_cells import lines_in, with_lines
from course_utils.engine.marks import Mark, Status

# What is wrong with a mark, to follow "must", or nothing.
Judge = Callable[[Mark], str]
_PADDINGS = {
    "repeated": "{0}",
    "with 0 added": "sp.Add({0}, 0, evaluate=False)",
    "with a term added and taken away": "sp.Add({0}, {1}, -({1}), evaluate=False)",
    "multiplied out by SymPy": "sp.expand({0})",
}


def spoiled(reference: str) -> Iterator[tuple[str, str, Judge]]:
    """Yield the label, the cell and the judge of each jump, padded jump, slip and early stop."""
    first, *middle, goal = lines = lines_in(reference)

    def cell(*own: str) -> str:
        return f"import sympy as sp\n{with_lines(reference, own)}"

    yield "a jump to the goal", cell(first, goal), _not_correct
    for how, padding in _PADDINGS.items():
        # Multiplying out the first line may be a real step.
        start = first if "expand" in padding else padding.format(first, middle[0])
        padded = cell(first, start, padding.format(goal, middle[0]), goal)
        yield f"a jump, with its ends {how}", padded, _not_correct
    yield "all but the last line", cell(first, *middle), _partly_right
    for place, line in enumerate(lines[1:], start=1):
        for how, changed in _slips_in(line):
            source = cell(*lines[:place], changed, *lines[place + 1 :])
            yield f"line {place + 1} with {how}", source, partial(_false_at, place + 1)


def _slips_in(line: str) -> Iterator[tuple[str, str]]:
    yield "the wrong sign", f"-({line})"
    yield "a factor of a half", f"({line}) / 2"
    match ast.parse(line, mode="eval").body:
        case ast.BinOp(left, ast.Add() | ast.Sub() as sign, right):
            other = ast.Sub() if isinstance(sign, ast.Add) else ast.Add()
            yield "one sign changed", ast.unparse(ast.BinOp(left, other, right))


def _not_correct(mark: Mark) -> str:
    is_short = mark.score is not None and mark.score < mark.max_score
    return "" if is_short else "lose marks, so ask for a Form that it does not have"


def _partly_right(mark: Mark) -> str:
    return "" if mark.status == Status.PARTIAL else "get part of the marks"


def _false_at(number: int, mark: Mark) -> str:
    is_found = f"Line {number} is not equal" in mark.message and mark.status != Status.CORRECT
    return "" if is_found and mark.diagnosis else f"have its slip named, at line {number}"
