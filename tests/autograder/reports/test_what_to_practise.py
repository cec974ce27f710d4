"""The end of a feedback page, from a results folder whose course has gone."""

import shutil

import pytest

from tests.drills_to_practise import with_drills
from tests.support import add_settings

BY_MEDIAN = "def centre(x):\n    return x - np.median(x)"
PROOF = "Their sum is the total less N copies of the mean, and those two amounts are equal."


def advice(ta, student, *options):
    return ta.feedback(student, *options).partition("What to practise")[2]


@pytest.mark.parametrize("settings", ["", "[marking]\ncompletion = true"])
def test_each_student_is_sent_to_the_drills_for_their_own_mistakes(ta, work, toy_copy, settings):
    add_settings(with_drills(toy_copy), settings)
    uploads = {
        "s_11_1_a.ipynb": work(centre=BY_MEDIAN, zero_sum_proof=PROOF),
        "s_12_2_a.ipynb": work(zero_sum_proof=f"{PROOF} So it is zero."),
        "s_13_3_a.ipynb": work(),
    }
    ta.take_in(uploads, roster="id,track\n11,short\n12,short\n13,short\n", course=toy_copy)
    shutil.rmtree(toy_copy)
    wrong = advice(ta, "11")
    assert "The mean of three values</b>, for <code>centre</code> (The median is used)" in wrong
    assert wrong.count("<li>") == 1
    assert "You lost nothing" in advice(ta, "12")
    assert "Why centring works" in advice(ta, "13")
    early = advice(ta, "11", "--hide-missed")
    assert "<code>centre</code>" in early
    assert "The mean of three values" not in early


def test_marks_lost_to_a_ta_count_too(ta, work, toy_copy):
    ta.take_in({"s_11_1_a.ipynb": work(zero_sum_proof=PROOF)}, course=with_drills(toy_copy))
    assert "Why centring works" not in advice(ta, "11")
    ta.mark("11", 1)
    assert "Why centring works" in advice(ta, "11")


def test_a_broken_drill_does_not_stop_the_grading(ta, work, toy_copy):
    (toy_copy / "p1_spread" / "drills.py").write_text("1 / 0")
    assert "drills.py, line 1" in ta.take_in({"s_11_1_a.ipynb": work()}, course=toy_copy)
    assert advice(ta, "11") == ""
