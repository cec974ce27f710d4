"""Decisions as format 2 stored them, upgraded in one copy or in several."""

import json

import pytest

from autograder.gradebook.store.database import open_gradebook
from autograder.gradebook.store.decisions import Log
from autograder.gradebook.store.migrations.decisions_from_2 import upgraded
from tests.classroom import PROOF


@pytest.fixture
def old(laptop):
    """Gives a function that writes a row of format 2 on student 11's proof."""
    ids = [item["id"] for item in laptop.items()]
    digest = laptop.ask("answer", student="11")["answerVersion"]

    def row(number, kind, *ticks, about="11", **value):
        if kind == "mark":
            items = [ids[tick - 1] for tick in ticks]
            value = {"items": items, "adjustment": 0, "comments": [], "seen": ids} | value
        stored = json.dumps(None if value.get("withdrawn") else {"digest": digest} | value)
        time = f"2027-02-08 10:00:{number:02}"
        return (f"{number:02}", "1_spread", PROOF, kind, about, stored, "Tess", time)

    return row


def take_in(ta, rows, replaced=()):
    with open_gradebook(ta.results) as gradebook, gradebook.transaction():
        gradebook.decisions.take_in(upgraded(Log(rows, [row[0] for row in replaced])))
    return ta.proofs()["11"], ta.comments("11")


def test_marks_comments_and_history_are_kept(laptop, old):
    first = old(1, "mark", 1, comments=["Stays.", "Goes."])
    second = old(2, "mark", 2, comments=["Stays."], adjustment=0.5)
    override = old(3, "override", score=3, reason="On appeal")
    assert take_in(laptop, [override, second, first], [first]) == (3, ["Stays."])
    assert [event.partition(": ")[2] for event in laptop.history("11")] == [
        "2 of 3. ✓ Splits the sum into the values and the copies of their mean.",
        "Comment: Stays.",
        "Comment: Goes.",
        "1.5 of 3. ✓ Concludes. Adjusted by +0.5.",
        "Took off the comment: Goes.",
        "Set the score to 3 of 3: On appeal",
    ]
    assert laptop.decide("withdraw", "11")["row"]["score"] == 1.5


def test_a_zero_stays_a_zero_and_a_comment_stays_a_comment(laptop, old):
    comment = old(1, "mark", comments=["Hm."], only_comments=True)
    assert take_in(laptop, [comment]) == ("is unmarked", ["Hm."])
    assert take_in(laptop, [comment, old(2, "mark")]) == (0, ["Hm."])


def test_a_copy_that_is_behind_merges_with_one_that_went_on(laptop, old):
    first, override = old(1, "mark", 1, comments=["Goes."]), old(2, "override", score=1, reason="A")
    unmarked = old(3, "mark", withdrawn=True)
    comment = old(4, "mark", comments=["New."], only_comments=True)
    take_in(laptop, [first])
    take_in(laptop, [first, override])
    ahead = take_in(laptop, [first, override, unmarked, comment], [first, unmarked])
    assert ahead == take_in(laptop, [first, override]) == (1, ["New."])


def test_copies_that_went_different_ways_conflict(laptop, old):
    first = old(1, "mark", 1)
    take_in(laptop, [first, old(2, "mark", 2)], [first])
    override = old(3, "override", score=3, reason="Unseen")
    assert take_in(laptop, [first, override]) == ("has conflicting marks", [])


def test_marks_that_were_carried_to_a_new_key_get_the_ids_that_carrying_gives_now(old):
    rows = [old(1, "mark", 1, comments=["A."]), old(2, "override", score=3, reason="B")]
    carried = [(f"{row[0]}>12", *row[1:4], "12", *row[5:]) for row in rows]
    before, after = upgraded(Log(rows, [])), upgraded(Log(carried, []))
    assert [row[0] for row in after.rows] == [f"{row[0]}>12" for row in before.rows]
    assert after.replaced == [f"{key}>12" for key in before.replaced]


def test_an_items_note_comes_apart_from_its_text(laptop, old):
    text = "A sign is lost. Take it off once."
    take_in(laptop, [old(1, "added", about="a", text=text, points=-1, review=False)])
    added = laptop.items()[2]
    assert (added["text"], added["note"]) == ("A sign is lost.", "Take it off once.")
