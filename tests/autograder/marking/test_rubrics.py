"""A rubric that changes while TAs mark: on the page, or in notebook.py."""

import re

import pytest

from autograder.records.homework import RubricItem

FIRST = "# - (2) Splits the sum into the values and the copies of their mean.\n"
SECOND = "# - (1) Concludes.\n"
ITEM_GONE = "was marked with a rubric item that its author has since taken out"
NEW_ITEM = "was marked before an item was added to the rubric"


@pytest.fixture
def marked(laptop):
    laptop.mark("11", 1, 2)
    laptop.mark("12", 2, comments=["Say wy."])
    return laptop


def scores(ta):
    return [ta.proofs()[student] for student in ("11", "12")]


def undo(ta):
    ta.ask("decide", body=ta.ask("question")["changes"][0]["undo"])


def test_rewording_and_reordering_move_no_mark(marked):
    first, second = (item["id"] for item in marked.items())
    marked.change_rubric("wording", 2, {"text": "Reaches zero.", "note": "Be kind."})
    marked.change_rubric("order", "", [second, first])
    marked.change_rubric("comment", "Say wy.", "Say why $x^2$.")
    assert marked.items()[0]["text"] == "Reaches zero."
    assert scores(marked) == [3, 1]
    page = marked.feedback("12")
    assert "Reaches zero." in page and "Say why <math" in page
    assert "Be kind" not in page and "Say wy" not in page


@pytest.mark.parametrize(
    ("change", "counts", "after"),
    [
        (("points", 2, 0.5), {"down": 2}, [2.5, 0.5]),
        (("points", 2, 2), {"up": 1}, [3, 2]),
        (("removed", 1, True), {"down": 1}, [1, 1]),
        (("added", "a", {"text": "Tidy.", "points": 1, "review": False}), {}, [3, 1]),
        (
            ("added", "a", {"text": "Untidy.", "points": -1, "review": True}),
            {"sentBack": 2},
            [NEW_ITEM] * 2,
        ),
    ],
)
def test_a_change_is_counted_first_and_can_be_undone(marked, change, counts, after):
    preview = marked.change_rubric(*change, path="preview")
    assert {name: count for name, count in preview.items() if count} == counts
    assert scores(marked) == [3, 1]
    marked.change_rubric(*change)
    assert scores(marked) == after
    undo(marked)
    assert scores(marked) == [3, 1]


def test_a_change_counts_the_marks_that_wait_for_a_second_look(marked):
    marked.change_rubric("added", "", {"text": "Untidy.", "points": -1, "review": True})
    assert marked.change_rubric("points", 2, 0.5, path="preview")["down"] == 2


def test_a_restored_item_has_its_ticks_though_the_mark_was_changed_meanwhile(marked):
    marked.change_rubric("removed", 1, True)
    marked.adjust("11", -0.5)
    undo(marked)
    assert scores(marked) == [2.5, 1]


def test_undoing_goes_back_one_change_at_a_time(marked):
    for points in (1.5, 1, 1.5):
        marked.set_points(1, points)
    values = []
    while marked.ask("question")["changes"] and len(values) < 5:
        undo(marked)
        values.append(marked.items()[0]["points"])
    assert values == [1, 1.5, 2]


def test_the_history_has_each_score_as_it_was_and_what_moved_it(marked):
    marked.set_points(1, 1.5)
    marked.set_points(2, 0.5)
    given, first, second = marked.history("11")
    assert ": 3 of 3." in given
    assert first.endswith("their mean.” to 1.5. That moved it from 3 to 2.5.")
    assert second.endswith("Set “Concludes.” to 0.5. That moved it from 2.5 to 2.")


def test_the_same_item_from_two_tas_is_one_item(marked):
    omar = marked.copy()
    for ta, text, untidy in ((marked, "A sign is lost.", -0.5), (omar, "a sign  is lost", -1)):
        ta.change_rubric("added", "", {"text": text, "points": -1, "review": False})
        ta.change_rubric("added", "", {"text": "Untidy.", "points": untidy, "review": False})
        ta.mark("11", 1, 2, 3)
    omar.mark("12", 1, 4)
    marked.run("merge", omar.results)
    assert len(marked.items()) == 4
    assert scores(marked) == [2, "has a rubric item that TAs changed in different ways"]
    (dispute,) = marked.ask("question")["disputes"]
    marked.ask("decide", body=dispute["sides"][0]["keep"])
    assert scores(marked) == [2, 1.5]
    again = marked.change_rubric("added", "", {"text": "Untidy", "points": -1, "review": False})
    assert "has this item already" in again["error"]


def test_the_ta_sees_what_the_student_will_and_it_is_as_typed(marked):
    prices, stars = "It costs $500 and a refusal only $100", "Gets x**2 + y**2. So $z$ is_a_norm."
    marked.comment("11", prices)
    marked.change_rubric("wording", 1, {"text": stars, "note": "$w$ is fine too"})
    item, (comment,) = marked.items()[0], marked.ask("answer", student="11")["comments"]
    assert comment["html"] == prices
    assert re.fullmatch(r"Gets x\*\*2 \+ y\*\*2. So <math.*</math> is_a_norm.", item["html"])
    page = marked.feedback("11")
    assert prices in page and item["html"] in page and "fine too" not in page


def test_a_new_deduction_reaches_marks_that_another_ta_gave_without_it(marked):
    omar = marked.copy()
    omar.mark("12", 1, 2)
    marked.change_rubric("added", "a", {"text": "A sign is lost.", "points": -1, "review": True})
    marked.mark("11", 1, 2, 3)
    marked.run("merge", omar.results)
    assert scores(marked) == [2, NEW_ITEM]
    assert marked.run("export", "--to", "csv").exit_code == 1
    marked.change_rubric("waived", 3, True)
    assert scores(marked) == [2, 3]
    assert "Deducted (-1)" in marked.feedback("11") and "A sign" not in marked.feedback("12")


def test_changes_to_one_item_merge_unless_they_clash(marked):
    omar = marked.copy()
    omar.change_rubric("wording", 1, "Splits it.")
    marked.change_rubric("points", 1, 1)
    marked.run("merge", omar.results)
    assert (marked.items()[0]["text"], scores(marked)) == ("Splits it.", [2, 1])
    omar.change_rubric("points", 1, 1.5)
    assert "the item 'Splits it.': Tess and Omar" in marked.run("merge", omar.results).output
    assert scores(marked) == ["has a rubric item that TAs changed in different ways", 1]


@pytest.fixture
def edit(ta, work, toy_copy):
    """Grades and marks two students, and gives a function that rewrites the rubric's source."""
    files = {f"s_{n}_{n}_a.ipynb": work(zero_sum_proof=f"Proof {n}") for n in (11, 12)}
    ta.take_in(files, course=toy_copy)
    ta.mark("11", 1, 2)
    ta.mark("12", 2)
    script = toy_copy / "p1_spread" / "notebook.py"
    source = script.read_text()

    def edit(rubric):
        script.write_text(source.replace(FIRST + SECOND, rubric))
        return ta.take_in(course=toy_copy)

    return edit


def test_ticks_and_values_survive_a_rewording_in_the_source_and_a_merge(ta, edit):
    ta.set_points(2, 0.5)
    omar = ta.copy()
    output = edit("# - (1) Concludes that it is 0.\n" + FIRST.replace("Splits", "Divides"))
    assert output.count("keeps its ticks") == 2
    assert scores(ta) == [2.5, 0.5]
    omar.mark("12", 1)
    ta.run("merge", omar.results)
    assert scores(ta) == [2.5, 2]


def test_an_item_added_in_the_source_is_announced_and_sends_marks_back(ta, edit):
    assert "'A sign is lost.' is new" in edit(FIRST + SECOND + "# - (-1) A sign is lost.\n")
    assert scores(ta) == [NEW_ITEM] * 2
    ta.mark("11", 1, 2, 3)
    assert (ta.proofs()["11"], ta.ask("question")["points"]) == (2, 3)


def test_an_item_taken_out_of_the_source_sends_back_only_those_who_had_it(ta, edit):
    assert "is gone" in edit(SECOND)
    assert scores(ta) == [ITEM_GONE, 1]


@pytest.mark.parametrize(
    "unrelated", ["Draws a picture.", "Splits the variance into the bias and the noise."]
)
def test_another_item_in_the_same_place_sends_marks_back(ta, edit, unrelated):
    assert "keeps its ticks" not in edit(f"# - (2) {unrelated}\n{SECOND}")
    assert scores(ta) == [ITEM_GONE, NEW_ITEM]


def test_a_written_question_with_no_points_holds_nothing_up(ta, work, toy_copy):
    script = toy_copy / "p1_spread" / "notebook.py"
    script.write_text(script.read_text().replace(FIRST + SECOND, "# - (0) Gives a view.\n"))
    ta.take_in({"s_11_11_a.ipynb": work(zero_sum_proof="I liked it.")}, course=toy_copy)
    assert ta.run("export", "--to", "csv").exit_code == 0


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Gets 0.5. Take off one.", "Gets 0.5."),
        ("Uses a bound, e.g. Jensen's. Any will do.", "Uses a bound, e.g. Jensen's."),
        ("Shows $a. B$ too", "Shows $a. B$ too"),
        ("Concludes. any wording will do.", "Concludes."),
        ("Concludes. $x = 0$ is enough.", "Concludes."),
        ("Shows $x = 0.$ (half if it is only stated)", "Shows $x = 0.$"),
        ('Says "convex." 1 for concave.', 'Says "convex."'),
        ("Gets $500. accept $400 too.", "Gets $500."),
        ("Counts $n!$ orders. β is fine.", "Counts $n!$ orders."),
    ],
)
def test_students_see_an_items_first_sentence(text, shown):
    assert RubricItem(1, text).for_students == shown


def test_an_override_keeps_the_rest_of_the_feedback(marked):
    marked.decide("override", "12", score=2, reason="On appeal")
    marked.decide("override", "12", "centre", score=3.5, reason="Close")
    page = marked.feedback("12")
    for words in ("On appeal", "Concludes.", "Say wy."):
        assert words in page
    earlier = "Close\nBefore a TA set the score, the grader said: .*One value is not handled"
    assert re.search(earlier, page, re.S)


def test_an_excused_student_is_labelled_and_not_queued(ta, work):
    files = {f"s_{n}_{n}_a.ipynb": work(zero_sum_proof=f"Proof {n}") for n in (11, 12)}
    ta.take_in(files, roster="id,excused\n11,yes\n12,\n")
    rows = {row["student"]: (row["exemption"], row["issue"]) for row in ta.ask("question")["rows"]}
    assert rows == {"11": ("excused", ""), "12": ("", "is unmarked")}
