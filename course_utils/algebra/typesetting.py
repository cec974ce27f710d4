"""Typeset a derivation, with a tick or a cross beside each line."""

from collections.abc import Sequence
from typing import Any

import sympy as sp
from sympy.printing.latex import LatexPrinter, translate
from sympy.printing.precedence import PRECEDENCE

GREEK = {"eps": r"\varepsilon", "lam": r"\lambda"}


class _Printer(LatexPrinter):  # type: ignore[misc]
    def _print_Symbol(self, symbol: Any, style: str = "plain") -> str:
        name = symbol.name
        is_a_word = len(name) > 3 and name.isalpha() and translate(name) == name
        if is_a_word:
            return rf"\mathrm{{{name}}}"
        return GREEK.get(name) or super()._print_Symbol(symbol, style)

    def _print_Idx(self, index: Any) -> str:
        return self._print(index.label)

    def _print_Sum(self, total: Any) -> str:
        return self._over_indices(r"\sum", total) or super()._print_Sum(total)

    def _print_Product(self, product: Any) -> str:
        return self._over_indices(r"\prod", product) or super()._print_Product(product)

    def _over_indices(self, sign: str, whole: Any) -> str:
        """Write a sum or product without limits. Give "" unless each index runs over its range."""
        if any(limit != (limit[0], 0, getattr(limit[0], "upper", None)) for limit in whole.limits):
            return ""
        indices = ", ".join(self._print(index) for index in reversed(whole.variables))
        term = self.parenthesize(whole.function, PRECEDENCE["Mul"], strict=True)
        return rf"{sign}_{{{indices}}} {term}"

    def _print_KroneckerDelta(self, delta: Any, exp: Any = None) -> str:
        # Without the gap, a factor of 2 before it would read as 21.
        return rf"\,\mathbf{{1}}[{' = '.join(map(self._print, reversed(delta.args)))}]"

    def _print_Identity(self, _identity: Any) -> str:
        return "I"

    def _print_Float(self, number: Any) -> str:
        return f"{float(number):.6g}"

    def _print_Determinant(self, determinant: Any, exp: Any = None) -> str:
        text = rf"\det\left({self._print(determinant.arg)}\right)"
        return f"{text}^{{{exp}}}" if exp else text


def line_latex(line: Any) -> str:
    return _Printer().doprint(sp.sympify(line))


def chain_latex(lines: Sequence[Any], lines_that_hold: int, has_fault: bool) -> str:
    """Typeset the lines that hold and, if there is a fault, the one after them."""
    shown = lines_that_hold + 1 if has_fault else lines_that_hold
    rows = []
    for number, line in enumerate(lines[:shown], start=1):
        mark, relation = ("✓", "=") if number <= lines_that_hold else ("✗", r"\neq")
        if number == 1:
            relation = ""
        rows.append(rf"\text{{{mark} line {number}}} \quad & {relation} {line_latex(line)}")
    return r"\begin{aligned}" + r" \\ ".join(rows) + r"\end{aligned}"
