"""Fill in the conditions in an author's text, such as `<% if roc_hull %>...<% endif %>`."""

import re
from collections.abc import Mapping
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


def fill_in(text: str, names: Mapping[str, object], file: Path, line: int) -> str:
    """Return the text as students read it. It starts on that line of that file."""
    template = _TAG_ALONE_ON_ITS_LINE.sub(r"\1", _TAG_WITHOUT_ITS_SPACE.sub("<% ", text))
    if "<%" not in template:
        return text
    try:
        if unknown := meta.find_undeclared_variables(_JINJA.parse(template)) - names.keys():
            problem = f"a condition names {min(unknown)!r}. {suggestion(min(unknown), names)}"
            raise AuthoringError(file, problem, line=line)
        filled = _JINJA.from_string(template).render(names)
    except jinja2.TemplateError as error:
        problem = f"a condition in this cell cannot be read: {error.message}\n"
        remedy = "Write `<% if id %>text<% else %>other text<% endif %>`. The `else` is optional."
        raise AuthoringError(file, problem + remedy, line=line) from None
    return re.sub(r"\n{3,}", "\n\n", filled).strip()
