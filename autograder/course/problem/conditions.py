"""Fill in the conditions in an author's text, such as `<% if roc_hull %>...<% endif %>`.

A whole cell's `when=` and `fold=` are first turned into such tags around its text.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

import jinja2
from jinja2 import meta

from autograder.errors import AuthoringError, suggestion

# Jinja's usual braces are everywhere in LaTeX.
_JINJA = jinja2.Environment(
    block_start_string="<% ",
    block_end_string="%>",
    variable_start_string="<%=",
    variable_end_string="%>",
    comment_start_string="<%#",
    comment_end_string="%>",
    undefined=jinja2.StrictUndefined,
    keep_trailing_newline=True,
)
_TAG_ALONE_ON_ITS_LINE = re.compile(r"^[ \t]*(<% [^%\n]*%>)[ \t]*\n", re.M)
_TAG_WITHOUT_ITS_SPACE = re.compile(r"<%(?=(if|elif|else|endif|filter|endfilter)\b)")


def _fold(text: str, title: str = "Compare with your prediction") -> str:
    """Hide text until it is clicked, as `<% filter fold %>...<% endfilter %>` asks."""
    return f"<details><summary>{title}</summary>\n\n{text.strip()}\n\n</details>\n\n"


_JINJA.filters["fold"] = _fold


def only_when(condition: str, text: str) -> str:
    """Put the whole of a text under a condition, if there is one."""
    return f"<% if {condition} %>{text}<% endif %>" if condition else text


def folded(fold: str | bool, text: str) -> str:
    """Fold the whole of a text under a title, or under the usual one if `fold` is True."""
    title = "" if fold is True else repr(fold)
    return f"<% filter fold({title}) %>{text}<% endfilter %>" if fold else text


def fill_in(text: str, facts: Mapping[str, object], file: Path, line: int) -> str:
    """Return a text as students read it, given the value of each name that a condition can use.

    An error is reported at `file` and `line`.
    """
    if "<%" not in text:
        return text
    try:
        template, names = _compile(text)
        unknown = min(names - facts.keys(), default="")
        if unknown:
            message = f"a condition names {unknown!r}. {suggestion(unknown, facts)}"
            raise AuthoringError(file, message, line=line)
        filled = template.render(facts)
    except jinja2.TemplateError as error:
        message = (
            f"a condition in this cell cannot be read: {error.message}\n"
            'In a marker, write `when="id and not core"`. In text, write '
            "`<% if id %>text<% else %>other text<% endif %>`. The `else` is optional."
        )
        raise AuthoringError(file, message, line=line) from None
    return re.sub(r"\n{3,}", "\n\n", filled).strip()


# Each text is filled in twice: to estimate the notebook's time, and then to state that time.
@lru_cache(maxsize=512)
def _compile(text: str) -> tuple[jinja2.Template, set[str]]:
    """Return a text's template, and the names that its conditions use."""
    source = _TAG_ALONE_ON_ITS_LINE.sub(r"\1", _TAG_WITHOUT_ITS_SPACE.sub("<% ", text))
    return _JINJA.from_string(source), meta.find_undeclared_variables(_JINJA.parse(source))
