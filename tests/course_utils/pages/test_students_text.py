from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_utils.pages.students_text import cells_html, markdown_html
from course_utils.saved.reading import MOST_PRINTED, Cell, Image

PHOTO = Image("my proof.png", "image/png", "AAAA\nBBBB")
PIECES = [
    *("<script>alert(1)</script>", '<img src="http://example.test/a.png" onerror="alert(1)">'),
    *("![a](http://example.test/a.png)", "[a](javascript:alert(1))", "<http://example.test>"),
    *(r"\text{<img src=x onerror=alert(1)>}", r"\href{http://example.test}{a}", r"\style{a:b}{c}"),
    *(r"\begin{align}", r"\end{align}", r"\def\a{\a\a}\a", r"\frac{", "$", "$$", "\n\n", "`", '"'),
    '![a"onerror="alert(1)](data:image/png;base64,AAAA)',
]


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found = []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_nothing_can_run_or_load(text):
    image = Image(text, "image/png", text)
    cells = [
        Cell("markdown", text, attachments=(image,)),
        Cell("code", text, printed=text, plots=(image,)),
    ]
    for tag, attributes in Tags(cells_html(cells)).found:
        assert tag not in ("script", "a", "iframe", "style", "link")
        assert not [
            name for name in attributes if name.startswith("on") or name in ("href", "style")
        ]
        assert attributes.get("src", "data:").startswith("data:")


@pytest.mark.parametrize(
    "source",
    [
        "![](attachment:my%20proof.png)",
        '<img width=300 src="attachment:my%20proof.png"/>',
        "No link to it at all.",
    ],
)
def test_a_pasted_photo_is_shown_once(source):
    assert markdown_html(source, [PHOTO]).count('src="data:image/png;base64,AAAABBBB"') == 1


def test_a_picture_that_is_not_in_the_notebook_is_named():
    assert "picture not inside the notebook: proof.jpg" in markdown_html("![](proof.jpg)")


@pytest.mark.parametrize("source", ["$a < b$", "$$a < b$$", "\\begin{align}\na &< b\n\\end{align}"])
def test_maths_is_typeset(source):
    assert "<mi>b</mi>" in markdown_html(source)


def test_a_line_of_a_formula_is_no_list_item_and_code_keeps_its_lines():
    assert "<li>" not in markdown_html("So $$\na\n- b\n$$")
    assert "a\n- b" in markdown_html("```\n$$\na\n- b\n$$\n```")


def test_output_that_was_cut_short_says_so():
    assert "left out" in cells_html([Cell("code", "", printed="x" * MOST_PRINTED)])
    assert "left out" not in cells_html([Cell("code", "", printed="x")])


def test_maths_that_cannot_be_typeset_is_shown_as_typed():
    assert r"<code>\nosuchthing{x}</code>" in markdown_html(r"$\nosuchthing{x}$")
