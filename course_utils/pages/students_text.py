"""Convert a student's cells to HTML in which nothing of theirs can run or load.

Only pictures that are inside the notebook are drawn. Whatever cannot be drawn shows as typed.
"""

import html
import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token

from course_utils.notebook_file.pictures import DATA_URL, drawable_url
from course_utils.notebook_file.reading import (
    HTML,
    LATEX,
    MARKDOWN,
    MOST_PRINTED,
    PLAIN,
    Cell,
    Image,
    Output,
)
from course_utils.pages.harmless_html import clean_maths, clean_text, escape_other_tags
from course_utils.pages.mathml import Typesetter
from course_utils.pages.maths_finding import Formula, text_and_formulas
from course_utils.pages.placeholders import Placeholders

_LONGEST_TEXT = 100_000
_MOST_OUTPUTS = 200
_SVG_ELEMENT = re.compile(r"<svg\b.*?(?:</svg>|\Z)", re.S)
_BETWEEN_TAGS = re.compile(r"(?:\A|(?<=>))[^<]+")
_NEEDS_THE_NOTEBOOK = re.compile(r"<(script|iframe|video|audio|canvas|embed|object)\b", re.I)
# Browsers allow spaces and line breaks in a quoted `data:` URL.
_QUOTED_BASE64 = re.compile(r"""(?<=;base64,)[A-Za-z0-9+/=\s]++(?=["'])""")
_IMG_TAG = re.compile(r"""<img\s[^<>]*?src=["']?((?<=["'])[^"'<>]+|[^"'<>\s]+)[^<>]*>""", re.I)


class _Pictures:
    """A cell's pictures. Those that its text never shows are added after it."""

    def __init__(self, attachments: Sequence[Image]) -> None:
        self._unshown = {image.name: image for image in attachments}
        self._shown: set[str] = set()

    def taken_from(self, text: str) -> str:
        """Hold the pictures that a text has as `data:` URLs, and give it names for them instead."""
        text = _QUOTED_BASE64.sub(lambda data: "".join(data[0].split()), text)
        return DATA_URL.sub(self._attach, text)

    def _attach(self, data_url: re.Match[str]) -> str:
        name = f"pasted-{len(self._unshown)}"
        self._unshown[name] = Image(name, data_url[1], data_url[2])
        return f"attachment:{name}"

    def show(self, address: str) -> str:
        """Return the HTML of the picture at this address. Each is drawn only once."""
        wanted = unquote(address).removeprefix("attachment:")
        for name in (address.removeprefix("attachment:"), wanted, *self._unshown):
            if name in self._unshown and wanted in (name, unquote(name)):
                self._shown.add(wanted)
                return _picture(self._unshown.pop(name))
        reason = "shown above" if wanted in self._shown else "not inside the notebook"
        return _notice(f"picture {reason}: {unquote(address)}")

    def rest(self) -> str:
        """Return the HTML of the pictures that have not been shown."""
        return "".join(map(_picture, self._unshown.values()))


def _picture(image: Image) -> str:
    url = drawable_url(image)
    if not url:
        return _notice(f"{image.name} ({image.media_type}) can be seen only in the notebook itself")
    return f'<img alt="{html.escape(image.name)}" src="{url}">'


def _notice(text: str) -> str:
    return f'<span class="absent">[{html.escape(text[:200])}]</span>'


def _maths(formula: Formula, typesetter: Typesetter) -> str:
    try:
        return clean_maths(typesetter.mathml(formula.latex, formula.block))
    except ValueError:
        return f'<code class="not-typeset">{html.escape(formula.typed)}</code>'


def _image_token(_self: Any, tokens: list[Token], place: int, _options: Any, env: Any) -> str:
    return str(env["picture"](tokens[place].attrs["src"]))


def _html_token(_self: Any, tokens: list[Token], place: int, _options: Any, env: Any) -> str:
    markup = _IMG_TAG.sub(lambda tag: env["picture"](tag[1]), tokens[place].content)
    return escape_other_tags(markup)


_MARKDOWN = (
    MarkdownIt("commonmark", {"maxNesting": 60})
    .enable(["table", "strikethrough"])
    .disable(["link", "autolink", "reference"])
)
_MARKDOWN.add_render_rule("image", _image_token)
_MARKDOWN.add_render_rule("html_inline", _html_token)
_MARKDOWN.add_render_rule("html_block", _html_token)


def _has_lost_text(text: str, blocks: list[Token]) -> bool:
    """Notice, say, a table's row with more cells than its head, or a list nested too deep."""
    kept = "".join(block.content + block.info for block in blocks)
    return sum(map(str.isalnum, kept)) < sum(map(str.isalnum, text))


def _text_html(source: str, pictures: _Pictures, typesetter: Typesetter) -> str:
    held = Placeholders(lambda formula: _maths(formula, typesetter))
    text = held.without_maths(source)
    env = {"picture": lambda address: held.hold(pictures.show(held.as_typed(address)))}
    blocks = _MARKDOWN.parse(text, env)
    markup = _MARKDOWN.renderer.render(blocks, _MARKDOWN.options, env)
    page = held.filled(clean_text(markup))
    if _has_lost_text(text, blocks):
        page += _notice("part of this cell cannot be laid out, so here it is as typed")
        page += _preformatted(source)
    return page


def _markdown_html(source: str, attachments: Sequence[Image], typesetter: Typesetter) -> str:
    pictures = _Pictures(attachments)
    source = pictures.taken_from(source)
    if len(source) > _LONGEST_TEXT:
        page = _notice("this cell is too long to lay out") + _preformatted(source)
    else:
        page = _text_html(source, pictures, typesetter)
    return page + pictures.rest()


def markdown_html(source: str) -> str:
    return _markdown_html(source, (), Typesetter())


def _preformatted(text: str, style: str = "code") -> str:
    return f'<pre class="{style}">{html.escape(text)}</pre>' if text else ""


def _printed(text: str) -> str:
    notice = _notice("the rest of this output is left out") if len(text) == MOST_PRINTED else ""
    return _preformatted(text, "printed") + notice


def _svg_as_picture(element: re.Match[str]) -> str:
    return _picture(Image("drawing", "image/svg+xml", element[0]))


def _displayed_html(markup: str, typesetter: Typesetter) -> str:
    """Keep the text, tables, maths and pictures of HTML that a cell displayed."""
    pictures = _Pictures(())
    markup = pictures.taken_from(_SVG_ELEMENT.sub(_svg_as_picture, markup))
    held = Placeholders(lambda formula: _maths(formula, typesetter))
    text = _IMG_TAG.sub(lambda tag: held.hold(pictures.show(tag[1])), markup[:_LONGEST_TEXT])

    def without_maths(between_tags: re.Match[str]) -> str:
        return html.escape(held.without_maths(html.unescape(between_tags[0])), quote=False)

    # A formula ends at a tag, or "$5" and "$6" in a table would enclose one.
    text = _BETWEEN_TAGS.sub(without_maths, clean_text(text))
    page = held.filled(text) + pictures.rest()
    if len(markup) > _LONGEST_TEXT:
        return page + _notice("the rest of this output is left out")
    if _NEEDS_THE_NOTEBOOK.search(markup):
        return page + _notice("part of this output can be seen only in the notebook itself")
    return page


def _output_html(output: Output, typesetter: Typesetter) -> str:
    if output.media_type == PLAIN:
        return _printed(output.content)
    if output.media_type == HTML:
        page = _displayed_html(output.content, typesetter)
    elif output.media_type in (MARKDOWN, LATEX):
        page = _markdown_html(output.content, (), typesetter)
    else:
        page = _picture(Image("plot", output.media_type, output.content))
    return f'<div class="output">{page}</div>'


def _cell_html(cell: Cell, typesetter: Typesetter) -> str:
    if cell.kind == "markdown":
        return _markdown_html(cell.source, cell.attachments, typesetter)
    parts = [_preformatted(cell.source), *map(_picture, cell.attachments)]
    parts += [_output_html(output, typesetter) for output in cell.outputs[:_MOST_OUTPUTS]]
    if len(cell.outputs) > _MOST_OUTPUTS:
        parts.append(_notice("the rest of this cell's output is left out"))
    return "".join(parts)


def cells_html(cells: Sequence[Cell], macros: Sequence[str] = ()) -> str:
    """Convert an answer. `macros` are the texts of other cells, read only for their definitions."""
    typesetter = Typesetter()
    for source in macros:
        for piece in text_and_formulas(source[:_LONGEST_TEXT]):
            if isinstance(piece, Formula):
                typesetter.learn(piece.latex)
    return "".join(_cell_html(cell, typesetter) for cell in cells)


def source_text(cells: Sequence[Cell]) -> str:
    """Return an answer as it was typed, without the data of its pictures."""
    return DATA_URL.sub("(picture)", "\n\n".join(cell.source for cell in cells))
