import html
import re

import pytest

from course_utils.pages.mathml import to_mathml


def shown(latex):
    text = re.sub(r"<[^>]*>", "", to_mathml(latex, block=True))
    return "".join(html.unescape(text).split())


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\text{if a<b} c", "ifa<bc"),
        (r"\text{if $\alpha$ holds}", "ifαholds"),
        (r"\boldsymbol\beta \mathbf{x} \mathbb{1}", "𝜷𝐱𝟙"),
        (r"x \sim p", "x∼p"),
        (r"\begin{align} a &= b \nonumber \\ &= c \tag{7} \end{align}", "a=b=c(7)"),
        (r"\begin{eqnarray} a &=& b \end{eqnarray}", "a=b"),
        (r"f'_n", "f′n"),
    ],
)
def test_what_is_shown_is_what_was_typed(latex, text):
    assert shown(latex) == text


def test_a_line_break_starts_a_row():
    assert to_mathml(r"\begin{gather} a \\ b \end{gather}", block=True).count("<mtr>") == 2


@pytest.mark.parametrize("form", ["{}", r"\left({}\right)", r"\text{{{}}}"])
def test_a_long_formula_is_cut_into_full_size_pieces_that_lose_nothing(form):
    terms = " + ".join(map(str, range(100)))
    markup = to_mathml(form.format(terms), block=True)
    assert markup.count("<math") > 1
    assert "mathsize" not in markup
    assert shown(form.format(terms)).strip("()") == terms.replace(" ", "")
