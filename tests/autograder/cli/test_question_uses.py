"""A line under [questions], added after grading, moves every total and runs no code."""

import pytest

from tests.classroom import PROOF
from tests.support import add_settings, read_scores

HALF_RIGHT = "def centre(x):\n    return x - x.mean() if len(x) > 1 else x"


@pytest.fixture
def change(ta, work, toy_copy):
    """Grades and marks one student, and gives a function that changes [questions] afterwards."""
    ta.take_in(
        {"liada_11_1_a.ipynb": work(zero_sum_proof="They cancel.", centre=HALF_RIGHT)},
        course=toy_copy,
    )
    ta.mark("11", 1, adjustment=0.5)

    def change(lines):
        add_settings(toy_copy, f"[questions]\n{lines}")
        assert "Notebooks run: 0." in ta.take_in(course=toy_copy)
        rows = (row for row in read_scores(ta.results) if row["notebook"] == "1_spread")
        return {
            r["question"]: (float(r["score"]), float(r["max_score"]), r["status"]) for r in rows
        }

    return change


def short_total(ta):
    header, row = ta.table("totals.csv")
    place = next(i for i, name in enumerate(header) if name.startswith("total short"))
    return float(row[place]), header[place].removeprefix("total short "), row[-1]


@pytest.mark.parametrize(
    ("setting", "row", "total", "maximum"),
    [
        ('use = "graded"', (4, 4, "correct"), 12.5, 14),
        ('use = "off"', None, 8.5, 10),
        ('use = "practice"', (0, 0, "correct"), 8.5, 10),
        ('use = "void"', (0, 0, "correct"), 8.5, 10),
        ('use = "extra", points = 6', (6, 0, "correct"), 14.5, 10),
        ("points = 1", (1, 1, "correct"), 9.5, 11),
    ],
)
def test_each_use_reaches_the_tables_and_the_exports(ta, change, setting, row, total, maximum):
    assert change(f"spread = {{ {setting} }}").get("spread") == row
    assert short_total(ta) == (total, f"(of {maximum})", "final")
    assert ta.canvas_grades() == {"11": round(total / maximum * 14, 2)}
    assert ta.export("feedback").exit_code == ta.export("report").exit_code == 0
    page = (ta.results / "feedback" / "11.html").read_text()
    assert f"short: {total} of {maximum}." in page
    assert ("<code>spread</code>" in page) == bool(row)


@pytest.mark.parametrize("use", ["void", "off", "practice"])
def test_a_tas_mark_returns_with_its_question(change, use):
    before = change("")
    assert change(f'{PROOF} = {{ use = "{use}" }}') != before
    assert change("") == before
    assert before[PROOF] == (2.5, 3, "marked")


def test_points_scale_the_rubric_and_all_that_a_ta_types(ta, change):
    assert change(f"{PROOF} = {{ points = 6 }}")[PROOF] == (5, 6, "marked")
    assert [item["points"] for item in ta.ask("question")["rubric"]] == [4, 2]
    assert ta.ask("answer", student="11")["adjustment"] == 1
    ta.set_points(2, 1)
    assert ta.mark("11", 1, 2, adjustment=-2)["row"]["score"] == 3
    assert change("")[PROOF] == (1.5, 3, "marked")


def test_an_override_to_full_marks_is_correct_at_any_weight(ta, change):
    change("centre = { points = 0.7 }")
    assert "0 to 0.7" in ta.decide("override", "11", "centre", score=1, reason="Why")["error"]
    ta.decide("override", "11", "centre", score=0.7, reason="Unfair test")
    assert change("centre = { points = 0.7 }")["centre"] == (0.7, 0.7, "correct")


def test_an_answer_that_earns_nothing_waits_for_no_ta(ta, change):
    ta.unmark("11")
    assert change(f'{PROOF} = {{ use = "practice" }}')[PROOF] == (0, 0, "unmarked")
    assert short_total(ta)[2] == "final"
    assert not any(question["open"] for question in ta.ask("overview")["questions"])


def test_a_question_that_is_turned_on_after_grading_is_graded(ta, work, toy_copy):
    add_settings(toy_copy, '[questions]\nspread = { use = "off" }')
    ta.take_in({"liada_11_1_a.ipynb": work()}, course=toy_copy)
    add_settings(toy_copy, "")
    assert "another [questions] table" in ta.export("csv").output
    ta.take_in(course=toy_copy)
    assert ta.canvas_grades() == {"11": 11}
