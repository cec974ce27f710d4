"""Keep formulas out of Markdown's way, and put them back into the HTML that it makes."""

import html
import re
import secrets
from collections.abc import Callable

from course_utils.pages.maths_finding import Formula, text_and_formulas

_TAG = r"""<(?P<closing>/?)(?P<name>\w+)(?:[^<>"]|"[^"]*")*+>"""
# Nobody can type a placeholder. Its ends are punctuation, as in JupyterLab, for emphasis's sake.
_KEY = secrets.token_hex(8)
_PLACEHOLDER = re.compile(rf"@{_KEY}(?P<number>\d+)@")
_PART = re.compile(rf"{_TAG}|{_PLACEHOLDER.pattern}|(?P<dollar>\\\$)")


class Placeholders:
    """The formulas and ready HTML of one text, each of which is replaced by a placeholder."""

    def __init__(self, typeset: Callable[[Formula], str]) -> None:
        self._typeset = typeset
        self._held: list[Formula | str] = []

    def hold(self, item: Formula | str) -> str:
        """Give the placeholder for a formula, or for HTML that is ready."""
        self._held.append(item)
        return f"@{_KEY}{len(self._held) - 1}@"

    def without_maths(self, source: str) -> str:
        """Replace each formula in Markdown by a placeholder."""
        pieces = text_and_formulas(source)
        return "".join(piece if isinstance(piece, str) else self.hold(piece) for piece in pieces)

    def as_typed(self, text: str) -> str:
        """Put the formulas back without typesetting them."""
        return _PLACEHOLDER.sub(self._typed, text)

    def _typed(self, placeholder: re.Match[str]) -> str:
        item = self._held[int(placeholder["number"])]
        return item.typed if isinstance(item, Formula) else ""

    def filled(self, page: str) -> str:
        """Put everything back. A formula in code, or inside a tag, goes back as it was typed."""
        open_code = 0

        def fill(part: re.Match[str]) -> str:
            nonlocal open_code
            if part["name"] in ("code", "pre"):
                open_code += -1 if part["closing"] else 1
            if part["name"]:
                return _PLACEHOLDER.sub(lambda inner: html.escape(self._typed(inner)), part[0])
            if part["dollar"]:  # Typed with two backslashes: one for Markdown, one for MathJax.
                return part[0] if open_code else "$"
            item = self._held[int(part["number"])]
            if isinstance(item, str):
                return item
            return html.escape(item.typed) if open_code else self._typeset(item)

        return _PART.sub(fill, page)
