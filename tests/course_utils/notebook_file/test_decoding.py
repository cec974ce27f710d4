import base64
import json
import random

import pytest

from course_utils.notebook_file.decoding import decode
from course_utils.notebook_file.reading import read_cells

TEXTS = {
    "plain": "id,name\n1,Ann\n",
    "symbols first": "№;Имя\n1;Ян\n",
    "maths": "x" + "∑ᵢ αᵢ≤β² ∀θ∈ℝ ∇ℓ→0 " * 500,
    "a progress bar": "0" + "━╋┃█▏" * 500,
    "base64": base64.b64encode(random.Random(0).randbytes(9000)).decode() + "é",
    "a false declaration": "# coding: cp1252\né",
}


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_is_read_however_messy_it_looks(text, encoding):
    assert decode(text.encode(encoding)) == (text, False)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_needs_no_byte_order_mark(encoding):
    text = json.dumps(TEXTS, ensure_ascii=False)
    assert decode(text.encode(encoding)) == (text, False)


def test_other_bytes_are_read_as_cp1252():
    assert decode("“Peña” – 5 €".encode("cp1252")) == ("“Peña” – 5 €", True)


@pytest.mark.parametrize(
    "prose", ["Ответ".encode("cp1251"), "答案".encode("gbk"), "、答え".encode("shift_jis"), b"\x9d"]
)
def test_a_notebook_keeps_its_code_whatever_bytes_its_prose_holds(prose):
    data = b'{"cells": [{"source": "%s"}, {"source": "x = 1"}]}' % prose
    assert read_cells(data)[1].source == "x = 1"
