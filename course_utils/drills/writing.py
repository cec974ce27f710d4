"""Write a drill's numbers and tables into its Markdown."""

from collections.abc import Iterable, Sequence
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


def log_tex(number: int | Fraction) -> str:
    """Write the logarithm of a number as it is written by hand, with log 1 as 0."""
    return "0" if number == 1 else rf"\log {tex(number)}"


def added(numbers: Iterable[int | Fraction]) -> str:
    """Write a sum of numbers, such as 3 - 2 + 0."""
    return _joined(map(tex, numbers))


def terms(*multiples: tuple[int | Fraction, str]) -> str:
    """Write a sum of multiples: (3, "x"), (-1, "y"), (0, "z"), (2, "") gives 3 x - y + 2."""
    return _joined(_term(number, factor) for number, factor in multiples if number) or "0"


def products(*columns: Iterable[int | Fraction]) -> str:
    """Write an inner product in full: (2, 3) and (-1, 4) give 2 · (-1) + 3 · 4."""
    rows = zip(*columns, strict=True)
    return " + ".join(r" \cdot ".join(map(_bracketed, row)) for row in rows)


def as_markdown(answer: Answer) -> str:
    """Write an answer as it stands in a sentence or a table. Text stays as it is."""
    return answer if isinstance(answer, str) else f"${tex(answer)}$"


def table(heading: Sequence[Answer], *rows: Sequence[Answer]) -> str:
    """Make a Markdown table, with a blank line on each side. Numbers are set as maths."""
    rule = [":-:"] * len(heading)
    lines = [" | ".join(map(as_markdown, row)) for row in (heading, rule, *rows)]
    return "\n\n" + "".join(f"| {line} |\n" for line in lines) + "\n"


def _term(number: int | Fraction, factor: str) -> str:
    if factor and abs(number) == 1:
        return factor if number > 0 else f"-{factor}"
    return f"{tex(number)} {factor}".strip()


def _joined(summands: Iterable[str]) -> str:
    return " + ".join(summands).replace("+ -", "- ")


def _bracketed(number: int | Fraction) -> str:
    return rf"\left({tex(number)}\right)" if number < 0 else tex(number)
