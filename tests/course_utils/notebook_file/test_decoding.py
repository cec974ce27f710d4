import base64
import json
import random

import pytest

from course_utils.notebook_file.reading import Unreadable, read_cells

TEXTS = {
    "plain": "id,name\n1,Ann\n",
    "symbols first": "№;Имя\n1;Ян\n",
    "maths": "x" + "∑ᵢ αᵢ≤β² ∀θ∈ℝ ∇ℓ→0 " * 500,
    "a progress bar": "0" + "━╋┃█▏" * 500,
    "base64": base64.b64encode(random.Random(0).randbytes(9000)).decode() + "é",
    "a false declaration": "# coding: cp1252\né",
}


def notebook_text(prose):
    return json.dumps({"cells": [{"source": prose}]}, ensure_ascii=False) + "\r\n"


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_unicode_is_read_however_messy_it_looks(text, encoding):
    assert read_cells(notebook_text(text).encode(encoding))[0].source == text


@pytest.mark.parametrize(
    ("prose", "encoding"),
    [("“Peña” – 5 €", "cp1252"), ("Ответ", "cp1251"), ("答案", "gbk"), ("、答え", "shift_jis")],
)
def test_a_code_page_is_refused_with_the_remedy(prose, encoding):
    with pytest.raises(Unreadable, match="save it with the encoding UTF-8"):
        read_cells(notebook_text(prose).encode(encoding))


def test_a_file_that_ends_inside_a_character_is_called_cut_short():
    with pytest.raises(Unreadable, match="is cut short"):
        read_cells('{"cells": [{"source": "é'.encode()[:-1])
