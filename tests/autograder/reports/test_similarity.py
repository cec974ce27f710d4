import re

import pytest

from autograder.reports.similarity.matching import CODE, WORDS, Comparison

OWN_CODE = """def centre(x):
    total, count = 0.0, 0
    for value in list(x):
        if not np.isnan(value):
            total, count = total + float(value), count + 1
    shifted = [value - total / max(count, 1) for value in x]
    assert abs(sum(shifted)) < 1e-3 * (1 + len(shifted))
    return np.array(shifted, dtype=float).reshape(np.shape(x))"""
OWN_PROOF = (
    "Picture every value as a child on a long seesaw whose pivot we may slide wherever we like. "
    "Put it under the mean, and whatever tips one arm down is paid back by <somebody> opposite, "
    "since that is how we chose the spot. Hence the leftover distances cancel, sign and all."
)


def disguised(code):
    for old, new in (("total", "s"), ("count", "n"), ("value", "v"), ("shifted", "out")):
        code = code.replace(old, new)
    return code.replace(":\n", ":  # my own idea\n")


@pytest.mark.parametrize(
    ("measure", "own", "copy"),
    [
        (CODE, OWN_CODE, disguised(OWN_CODE)),
        (WORDS, OWN_PROOF, OWN_PROOF.upper().replace(".", ";")),
    ],
)
def test_what_two_share_counts_and_what_many_share_or_were_given_does_not(measure, own, copy):
    assert Comparison({"a": own, "b": copy, "c": "x"}, "", measure).scores()["a", "b"] > 25
    assert not Comparison({"a": own, "b": copy}, own, measure).scores()
    assert not Comparison(dict.fromkeys("abcdefg", own), "", measure).scores()


def test_the_page_marks_a_copy_and_moves_no_mark(ta, work):
    ta.take_in(
        {
            "ada/a.ipynb": work(centre=OWN_CODE, zero_sum_proof=OWN_PROOF),
            "bo/a.ipynb": work(centre=disguised(OWN_CODE), zero_sum_proof=f"Well. {OWN_PROOF}"),
            "cy/a.ipynb": work(zero_sum_proof="They cancel."),
            "di/a.ipynb": work(zero_sum_proof="They cancel."),
        }
    )
    before = (ta.results / "gradebook.sqlite").read_bytes()
    assert "Pairs to look at: 1" in ta.run("export", "--to", "similarity").output
    page = (ta.results / "similarity.html").read_text(encoding="utf-8").partition("<body>")[2]
    assert "ada and bo" in page and "changes no mark" in page
    assert re.search(r"Well\. <mark>Picture.*&lt;somebody&gt;.*and all</mark>", page)
    assert "<mark>s, n = 0.0" in page
    assert (ta.results / "gradebook.sqlite").read_bytes() == before


def test_eight_of_twelve_who_hand_in_the_key_are_named(ta, work, toy_suites):
    key = toy_suites[0].staff_questions[-1].model_answer
    reworded = key.replace("exactly", "just").replace("nothing is left over", "<b>zero</b> stays")
    answers = [
        *[key] * 5,
        reworded,
        key.upper().replace("\n", " "),
        f"{OWN_PROOF} {key}",
        OWN_PROOF,
        "The values add up to $N$ times their mean, so nothing is left.",
        r"$\sum_n x_n - N \bar x = 0$",
        "Show that centred values add up to zero. " * 5,
    ]
    ta.take_in({f"s{n:02}/a.ipynb": work(zero_sum_proof=text) for n, text in enumerate(answers)})
    assert "Students who follow the key: 8" in ta.run("export", "--to", "similarity").output
    page = (ta.results / "similarity.html").read_text(encoding="utf-8")
    assert re.findall(r"(\w+) and the key</h2>", page) == [f"s{n:02}" for n in range(8)]
    assert "&lt;b&gt;zero" in page
