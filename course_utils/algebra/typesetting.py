"""Typeset a derivation, with a tick or a cross beside each line."""

from collections.abc import Sequence
from typing import Any

import sympy as sp
from sympy.printing.latex import LatexPrinter

GREEK = {"eps": r"\varepsilon", "lam": r"\lambda"}


class _Printer(LatexPrinter):  # type: ignore[misc]
    def _print_Symbol(self, symbol: Any, style: str = "plain") -> str:
        return GREEK.get(symbol.name) or super()._print_Symbol(symbol, style)

    def _print_KroneckerDelta(self, delta: Any, exp: Any = None) -> str:
        return rf"\mathbf{{1}}[{' = '.join(map(self._print, reversed(delta.args)))}]"

    def _print_Float(self, number: Any) -> str:
        return f"{float(number):.6g}"

    def _print_Determinant(self, determinant: Any, exp: Any = None) -> str:
        text = rf"\det\left({self._print(determinant.arg)}\right)"
        return f"{text}^{{{exp}}}" if exp else text


def chain_latex(lines: Sequence[Any], lines_that_hold: int, has_fault: bool) -> str:
    """Typeset the lines that hold and, if there is a fault, the one after them."""
    rows = []
    for number, line in enumerate(lines[: lines_that_hold + has_fault], start=1):
        holds = number <= lines_that_hold
        sign = "" if number == 1 else "=" if holds else r"\neq"
        label = rf"\text{{{'✓' if holds else '✗'} line {number}}}"
        rows.append(rf"{label} \quad & {sign} {_Printer().doprint(sp.sympify(line))}")
    return r"\begin{aligned}" + r" \\ ".join(rows) + r"\end{aligned}"
