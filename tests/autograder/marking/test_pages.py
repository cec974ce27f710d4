"""What TAs, students and instructors read."""

import re
from dataclasses import replace

from autograder.gradebook.marks.results import results_of
from autograder.gradebook.store.database import open_gradebook
from autograder.reports.feedback_page import FeedbackPages
from course_utils.notes import Note, NoteKind
from tests.classroom import PROOF
from tests.support import add_settings

PROMPT = "centred values add up to zero"


def text_of(page):
    return re.sub(r"<[^>]*>", " ", page.partition("<body")[2])


def test_no_page_shows_more_than_two_decimals(ta, work, toy_copy):
    add_settings(toy_copy, f"[questions]\n{PROOF} = {{ points = 1 }}")
    ta.take_in({"s_11_1_a.ipynb": work(zero_sum_proof="A proof.")}, course=toy_copy)
    assert [item["points"] for item in ta.items()] == [0.67, 0.33]
    assert ta.mark("11", 1, adjustment=0.1234)["row"]["score"] == 0.79
    ta.set_points(1, 0.55555)
    ta.export("report")
    pages = ["<body" + ta.feedback("11"), ta.page("student")]
    for page in (*pages, (ta.results / "report.html").read_text(encoding="utf-8")):
        assert max(map(len, re.findall(r"\d\.(\d+)", text_of(page)))) == 2


def test_feedback_has_no_total_while_the_grade_is_withheld(laptop):
    laptop.mark("11", 1)
    with open_gradebook(laptop.results) as gradebook:
        pages = FeedbackPages(gradebook, gradebook.homework(), (), shows_missed_items=True)
        ready = next(results_of(gradebook, only=["11"]))
        person = replace(ready.person, open_issue=Note(NoteKind.MAY_BE_OLDER))
        withheld = replace(ready, person=person)
        assert "Total in track" in pages.page(ready)
        page = pages.page(withheld)
    assert "not ready" in page and "Total in track" not in page
    assert withheld.why_withheld not in page


def test_the_report_and_the_similarity_page_give_the_problem_and_the_prompt(ta, work):
    copied = " ".join(f"step{letter}{other}" for letter in "abcdefgh" for other in "abcdefgh")
    proofs = {"11": copied, "12": copied, "13": "My own.", "14": "Another one."}
    ta.take_in({f"s_{n}_{n}_a.ipynb": work(zero_sum_proof=text) for n, text in proofs.items()})
    ta.mark("11", 1)
    with open_gradebook(ta.results) as gradebook:
        problem = gradebook.homework().notebooks["1_spread"]
    for target in ("report", "similarity"):
        ta.export(target)
        page = text_of((ta.results / f"{target}.html").read_text(encoding="utf-8"))
        assert problem in page and PROMPT in page
