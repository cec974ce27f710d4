"""Convert LaTeX to MathML, which browsers typeset without a script.

`latex_macros` expands a formula, and `latex_rewrites` puts it in the terms of the converter,
math-core. Then `maths_drawing` adjusts the MathML for Chromium, and `maths_fitting` breaks it up.
"""

import contextlib
import re
from xml.etree.ElementTree import Element, ParseError, fromstring, tostring

from math_core import LatexError, LatexToMathML

from course_utils.pages.latex_macros import Macros
from course_utils.pages.latex_rewrites import Rewriter
from course_utils.pages.mathjax_commands import MATHJAX_COMMANDS
from course_utils.pages.maths_drawing import adjust
from course_utils.pages.maths_fitting import fitted_pieces

_LONGEST = 20_000
_CONVERTER = LatexToMathML(allow_unreliable_rendering=True, fancy_error=False)
_DEFINITION = re.compile(r"\\(g?def|let|(re)?newcommand|providecommand)(?![a-zA-Z])")


class Typesetter:
    """Typesets the formulas of one text, in order, and remembers their macros and labels."""

    def __init__(self) -> None:
        self._macros = Macros(MATHJAX_COMMANDS)
        self._labels: dict[str, str] = {}

    def learn(self, latex: str) -> None:
        """Take in the definitions in a formula that is not to be shown."""
        with contextlib.suppress(ValueError):
            self._macros.expand(latex)

    def mathml(self, latex: str, block: bool) -> str:
        """Typeset a formula, or raise ValueError."""
        try:
            formula = _converted(self._rewritten(latex, block), block)
            pieces = [tostring(piece, encoding="unicode") for piece in fitted_pieces(formula)]
        except (ValueError, LatexError, ParseError, RecursionError) as error:
            raise ValueError(f"cannot typeset {latex!r}: {error}") from error
        markup = "<wbr>".join(pieces)
        if block and len(pieces) > 1:
            return f'<span class="long-formula">{markup}</span>'
        return markup

    def _rewritten(self, latex: str, block: bool) -> str:
        latex = Rewriter(block, self._labels).formula(self._macros.expand(latex))
        if len(latex) > _LONGEST:
            raise ValueError("it is too long")
        # A definition that \let has disguised would escape the limits on expansion.
        if _DEFINITION.search(latex):
            raise ValueError("it hides a definition")
        return latex


def _converted(latex: str, block: bool) -> Element:
    markup = _CONVERTER.convert_with_local_state(latex, displaystyle=block)
    formula = fromstring(markup.replace("&ApplyFunction;", "\N{FUNCTION APPLICATION}"))
    adjust(formula)
    return formula
