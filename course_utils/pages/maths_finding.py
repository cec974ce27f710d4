"""Find the formulas in Markdown by JupyterLab's rules, before any Markdown is parsed.

A formula may hold anything but a blank line. It ends at the first closing delimiter that is
outside braces. A dollar sign in code is no delimiter.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from course_utils.pages.latex_tokens import BRACE_DEPTH

# A block of code, code in backticks, a blank line, or a delimiter or brace, escaped or not.
_MARK = re.compile(
    r"""
      ^(?P<fence>`{3,}+|~{3,}+) [^`\n]*+ \n (?s:.*?) (?:^(?P=fence)|\Z)
    | (?<![\\`]) (?P<ticks>`++) .+? (?<!`) (?P=ticks) (?!`)
    | (?P<blank>\n[^\S\n]*+\n)
    | \\(?:begin|end)\{[a-zA-Z]*\*?\} | \\\\[()\[\]] | \\[{}$] | [{}$]
    """,
    re.MULTILINE | re.VERBOSE,
)
_CLOSERS = {"$": "$", "$$": "$$", r"\\(": r"\\)", r"\\[": r"\\]"}


class Formula(NamedTuple):
    """A formula with its delimiters and without them. A `block` stands on a line of its own."""

    typed: str
    latex: str
    block: bool


def text_and_formulas(source: str) -> Iterator[str | Formula]:
    """Split Markdown into its formulas and the text between them."""
    done = place = 0
    while mark := _MARK.search(source, place):
        start, place = mark.span()
        opener = "$$" if source.startswith("$$", start) else mark[0]
        is_environment = opener.startswith(r"\begin")
        closer = opener.replace("begin", "end", 1) if is_environment else _CLOSERS.get(opener)
        if not closer:
            continue
        place, is_closed = _end(source, start + len(opener), closer)
        if is_closed:
            typed = source[start:place]
            latex = typed if is_environment else typed[len(opener) : -len(closer)]
            yield source[done:start]
            yield Formula(typed, latex, block=opener not in ("$", r"\\("))
            done = place
    yield source[done:]


def _end(source: str, start: int, closer: str) -> tuple[int, bool]:
    """Give the end of a formula, or else of its paragraph, and whether the formula is closed."""
    depth = 0
    paragraph_end = len(source)
    # If the braces never balance, the last closer inside them ends the formula.
    end_inside_braces = 0
    while mark := _MARK.search(source, start):
        # Inside braces a backtick is a quotation mark, as in \text{`a'}.
        start = mark.end("ticks") if mark["ticks"] and depth else mark.end()
        if mark["blank"]:
            paragraph_end = mark.end()
            break
        if source.startswith(closer, mark.start()):
            if not depth:
                return mark.start() + len(closer), True
            end_inside_braces = mark.start() + len(closer)
        depth = max(0, depth + BRACE_DEPTH.get(mark[0], 0))
    return (end_inside_braces, True) if end_inside_braces else (paragraph_end, False)
