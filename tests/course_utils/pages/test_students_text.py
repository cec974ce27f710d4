import re
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_utils.notebook_file.macros import macro_sources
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
from course_utils.pages.students_text import cells_html, markdown_html

PHOTO = Image("my proof.png", "image/png", "AAAA\nBBBB")
PIECES = [
    *("<script>alert(1)</script>", '<img src="http://example.test/a.png" onerror="alert(1)">'),
    *("![a](http://example.test/a.png)", "[a](javascript:alert(1))", "<http://example.test>"),
    *(r"\text{<img src=x onerror=alert(1)>}", r"\href{http://example.test}{a}", r"\style{a:b}{c}"),
    *(r"\begin{align}", r"\end{align}", r"\def\a{\a\a}\a", r"\frac{", "$", "$$", "\n\n", "`", '"'),
    *('<b onclick="alert(1)" id="a">', '<p style="position: fixed; color: url(a.png)">', "<!--"),
    *('<font color="', '">', "<math>", "<svg>", "<table>", "<style>", "</div>", "-->"),
    '![a"onerror="alert(1)](data:image/png;base64,AAAA)',
]
OUTPUT_TYPES = (PLAIN, HTML, MARKDOWN, LATEX, "image/png", "image/svg+xml")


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
        Cell("code", text, outputs=tuple(Output(kind, text) for kind in OUTPUT_TYPES)),
    ]
    for tag, attributes in Tags(cells_html(cells)).found:
        assert tag not in ("script", "a", "iframe", "style", "link")
        assert not [name for name in attributes if name.startswith("on") or name in ("href", "id")]
        assert not re.search("url|position", attributes.get("style", ""))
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
    page = cells_html([Cell("markdown", source, attachments=(PHOTO,))])
    assert page.count('src="data:image/png;base64,AAAABBBB"') == 1


def test_a_picture_that_is_not_in_the_notebook_is_named():
    assert "picture not inside the notebook: proof.jpg" in markdown_html("![](proof.jpg)")


@pytest.mark.parametrize("source", ["$a < b$", "$$a < b$$", "\\begin{align}\na &< b\n\\end{align}"])
def test_maths_is_typeset(source):
    assert "<mi>b</mi>" in markdown_html(source)


def test_a_line_of_a_formula_is_no_list_item_and_code_keeps_its_lines():
    assert "<li>" not in markdown_html("So $$\na\n- b\n$$")
    assert "a\n- b" in markdown_html("```\n$$\na\n- b\n$$\n```")


def test_output_that_was_cut_short_says_so():
    assert "left out" in cells_html(
        [Cell("code", "", outputs=(Output(PLAIN, "x" * MOST_PRINTED),))]
    )
    assert "left out" not in cells_html([Cell("code", "", outputs=(Output(PLAIN, "x"),))])


def test_maths_that_cannot_be_typeset_is_shown_as_typed():
    page = markdown_html(r"$\nosuchthing<x$")
    assert r'<code class="not-typeset">$\nosuchthing&lt;x$</code>' in page


def test_macros_carry_through_an_answer_and_not_into_the_next():
    define, use = Cell("markdown", r"$\newcommand{\Ev}{\mathbb{E}}$"), Cell("markdown", r"$\Ev$")
    assert "𝔼" in cells_html([define, use])
    assert "not-typeset" in cells_html([use])


def test_the_nearest_definition_above_an_answer_wins_and_one_below_it_counts():
    sources = [r"$\def\a{1}$", r"Secret $\def\a{2}$", r"$\a + \b$", r"$\def\a{3} \def\b{4}$"]
    notebook = [Cell("markdown", source) for source in sources]
    page = cells_html(notebook[2:3], macro_sources(notebook, notebook[2:3]))
    assert re.sub("<.*?>|\n", "", page) == "2+4"


def test_a_reference_shows_the_tag_of_its_equation():
    assert markdown_html(r"$$u \label{one} \tag{7}$$ By $\eqref{one}$").count("<mtext>7<") == 2


@pytest.mark.parametrize("source", ["    $a<b$", "<code>$a<b$</code>", "![]($a<b$.png)"])
def test_a_formula_in_code_or_in_an_address_stays_as_typed(source):
    assert "$a&lt;b$" in markdown_html(source)


def test_an_escaped_dollar_is_a_dollar():
    assert markdown_html(r"\$5, \\$6, `\$7`") == "<p>$5, $6, <code>\\$7</code></p>\n"


def test_harmless_tags_work_and_others_show_as_text():
    page = markdown_html('a<br><b style="color:red;top:0">b</b> <video>c</video> x<b and b>y')
    assert 'a<br><b style="color:red">b</b> &lt;video&gt;c&lt;/video&gt; x&lt;b and b&gt;y' in page


@pytest.mark.parametrize(
    ("colour", "code"), [("red", "#FF0000"), ("darkred", "#8B0000"), ("#0af", "#00AAFF")]
)
def test_maths_keeps_its_colour(colour, code):
    assert f"color:{code}" in markdown_html(rf"$\color{{{colour}}}{{v}}$")


def nested_list(depth):
    return "".join(f"{'  ' * level}- item\n" for level in range(depth)) + "\nlast"


@pytest.mark.parametrize(
    ("source", "fits"),
    [
        ("|a|b|\n|-|-|\n|$P(y|x)$|last|", True),
        ("|a|b|\n|-|-|\n|P(y|x)|last|", False),
        (nested_list(10), True),
        (nested_list(100), False),
        ("7. a\n8. b\n```python\nlast\n```", True),
    ],
    ids=["bar in maths", "bar in text", "deep list", "far too deep", "numbers and code"],
)
def test_a_cell_is_laid_out_whole_or_else_shown_as_typed(source, fits):
    page = markdown_html(source)
    assert "last" in page
    assert ("as typed" not in page) == fits


def test_an_attachment_with_a_percent_sign_in_its_name_is_shown_in_place():
    photo = PHOTO._replace(name="my%20page.png")
    page = cells_html([Cell("markdown", "![](attachment:my%20page.png) end", attachments=(photo,))])
    assert re.fullmatch("<p><img [^>]*> end</p>\n", page)
