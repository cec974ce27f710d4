"""Draw the coloured cards in which a notebook shows feedback."""

import html
import re

from course_utils.checking.verdict import Line

GREY = "#888888"
_FIRST_SENTENCE = re.compile(r"^.*?\.(?= |$)")


def card(body: str, colour: str = GREY) -> str:
    """Put HTML in a box with a coloured edge, where MathJax leaves dollar signs alone."""
    style = f"border-left:4px solid {colour};background:{colour}14;padding:.5em .9em"
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{body}</div>'


def with_code(text: str) -> str:
    """Escape text for HTML, and set `spans in backticks` as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text))


def line_html(line: Line) -> str:
    """Draw a line of feedback in the style of its kind."""
    if line.kind == "code":
        style = "margin:0;background:none;white-space:pre-wrap"
        return f'<pre style="{style}">{html.escape(line.text)}</pre>'
    text = with_code(line.text)
    if line.kind in ("diagnosis", "warning"):
        text = _FIRST_SENTENCE.sub(r"<b>\g<0></b>", text, count=1)
    faint = ";opacity:.7" if line.kind == "footnote" else ""
    return f'<div style="margin:.35em 0;white-space:pre-line{faint}">{text}</div>'
