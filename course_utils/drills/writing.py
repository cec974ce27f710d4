"""Write a drill's numbers and tables into its Markdown."""

from collections.abc import Sequence
from fractions import Fraction

import sympy

from course_utils.drills.answers import Answer


def tex(answer: Answer) -> str:
    """Write a number, a formula or a tuple in LaTeX, to go between dollar signs."""
    if isinstance(answer, tuple):
        return rf"\left({', '.join(map(tex, answer))}\right)"
    if isinstance(answer, int | Fraction):
        if answer.denominator == 1:
            return str(answer.numerator)
        sign = "-" if answer < 0 else ""
        return rf"{sign}\frac{{{abs(answer.numerator)}}}{{{answer.denominator}}}"
    return sympy.latex(answer)


def as_markdown(answer: Answer) -> str:
    """Write an answer as it stands in a sentence or a table. Text stays as it is."""
    return answer if isinstance(answer, str) else f"${tex(answer)}$"


def table(heading: Sequence[Answer], *rows: Sequence[Answer]) -> str:
    """Make a Markdown table, with a blank line on each side. Numbers are set as maths."""
    rule = [":-:"] * len(heading)
    lines = [" | ".join(map(as_markdown, row)) for row in (heading, rule, *rows)]
    return "\n\n" + "".join(f"| {line} |\n" for line in lines) + "\n"
