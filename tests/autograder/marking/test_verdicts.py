"""A decision never turns into another one, and no disagreement is settled in silence."""

import pytest

from autograder.gradebook.store.database import open_gradebook
from autograder.gradebook.store.decision_kinds import ROSTER, SETTLEMENT, Setting, Settlement
from autograder.gradebook.store.decisions import Subject
from autograder.marking.desk import ClassList, Desk
from autograder.marking.judging import judge
from tests.classroom import PROOF, stops
from tests.support import add_settings

UNMARKED, CONFLICT = "is unmarked", "has conflicting marks"
HONEST = "Student {} splits the sum in two, and finds that both of its parts are equal."


@pytest.fixture
def credited(ta, work, toy_copy):
    """Students 11 to 14 have the completion credit."""
    add_settings(toy_copy, "[marking]\nby_hand = 0")
    files = {f"s_{n}_{n}_a.ipynb": work(zero_sum_proof=HONEST.format(n)) for n in range(11, 15)}
    ta.take_in(files, course=toy_copy)
    return ta


def merge(ta, other):
    return ta.run("merge", other.results).output


def test_a_comment_conflicts_with_nothing_and_marks_nothing(laptop):
    omar = laptop.copy()
    laptop.mark("11", 1, 2)
    laptop.comment("12", "Hers.")
    for student in ("11", "12"):
        omar.comment(student, "His.")
    assert "Conflicts" not in merge(laptop, omar)
    assert laptop.proofs() == {"11": 3, "12": UNMARKED, "13": 0}
    assert (laptop.comments("11"), laptop.comments("12")) == (["His."], ["Hers.", "His."])
    laptop.comment("11", "His.", given=False)
    merge(laptop, omar)
    assert (laptop.proofs()["11"], laptop.comments("11")) == (3, [])


def test_unmarking_leaves_the_comments(laptop):
    laptop.mark("11", 1, comments=["Say why."])
    laptop.unmark("11")
    assert (laptop.proofs()["11"], laptop.comments("11")) == (UNMARKED, ["Say why."])


def test_an_answer_gets_a_zero_only_when_a_ta_says_so(laptop):
    def score(reply):
        return reply["row"]["score"]

    assert score(laptop.adjust("11", "")) is None
    assert score(laptop.decide("keep", "11")) is None
    assert score(laptop.adjust("11", "-1")) is None
    assert [score(laptop.toggle("11", 1)) for _ in range(2)] == [1, None]
    assert [score(laptop.adjust("11", typed)) for typed in ("0,5", " ")] == [0.5, None]
    assert score(laptop.mark("11")) == 0
    assert [score(laptop.adjust("11", typed)) for typed in ("1", "")] == [1, 0]
    for typed in ("1/2", "nan", "4"):
        assert "must be a number from -3 to 3" in laptop.adjust("11", typed)["error"]


def test_completion_credit_outlasts_comments_empty_boxes_and_unticking(credited):
    omar = credited.copy()
    credited.adjust("11", "−1")
    credited.adjust("12", "")
    credited.decide("credit", "14", given=False)
    for student in ("11", "13", "14"):
        credited.toggle(student, 2)
        assert credited.toggle(student, 2)["row"]["byCompletion"]
    for ta in (credited, omar):
        ta.comment("12", f"From {ta.ta}.")
    merge(credited, omar)
    assert credited.proofs() == {"11": 2, "12": 3, "13": 3, "14": 0}
    assert "Adjusted by -1." in credited.feedback("11")
    assert credited.adjust("11", "")["row"]["score"] == 3


def test_verdicts_of_any_kinds_that_differ_are_a_conflict(credited):
    omar = credited.copy()
    credited.decide("credit", "11", given=False)
    omar.mark("11", 1, 2)
    credited.mark("12", 1)
    omar.decide("override", "12", score=1, reason="On appeal")
    credited.adjust("13", -1)
    omar.decide("credit", "13", given=False)
    credited.decide("credit", "14", given=True)
    for ta in (credited, omar):
        ta.mark("14", 1)
    assert "side by side: 3" in merge(credited, omar)
    assert credited.proofs() == {"11": CONFLICT, "12": CONFLICT, "13": CONFLICT, "14": 2}
    assert "Keep one" in credited.toggle("11", 1)["error"]
    for student, ta in (("11", "Tess"), ("12", "Omar"), ("13", "Tess")):
        credited.keep_side(student, ta)
    merge(omar, credited)
    assert omar.proofs() == {"11": 0, "12": 1, "13": 2, "14": 2}


def test_an_override_lies_over_the_ticks_that_its_ta_saw(laptop):
    laptop.mark("11", 1)
    omar = laptop.copy()
    with open_gradebook(omar.results) as gradebook:
        desk = Desk(gradebook, ClassList(), "")
        override = {"action": "override", "score": 2.5, "reason": "Why"}
        judge(desk, desk.homework.question("1_spread", PROOF), "11", override, "Omar")
    merge(laptop, omar)
    assert laptop.proofs()["11"] == 2.5
    assert laptop.decide("withdraw", "11")["row"]["score"] == 2


def test_two_rewordings_of_a_comment_are_a_conflict(laptop):
    laptop.mark("11", 1, comments=["Say wy."])
    laptop.mark("12", 1)
    omar = laptop.copy()
    laptop.change_rubric("comment", "Say wy.", "Say why.")
    omar.change_rubric("comment", "Say wy.", "Say how.")
    assert "the comment 'Say wy.': Tess and Omar" in merge(laptop, omar)
    assert stops(laptop.export("csv"), "reworded in different ways")
    (dispute,) = laptop.ask("question")["disputes"]
    laptop.ask("decide", body=dispute["sides"][1]["keep"])
    assert (laptop.proofs()["11"], laptop.comments("11")) == (2, ["Say how."])
    laptop.comment("12", "Say wy.")
    assert laptop.comments("12") == ["Say wy."]


def test_an_action_from_a_tab_that_is_behind_is_refused(laptop):
    behind = {"action": "full", "stamp": laptop.ask("answer", student="11")["stamp"]}
    laptop.mark("11", 2)
    assert "changed elsewhere" in laptop.ask("judge", body=behind, student="11")["error"]
    assert laptop.proofs()["11"] == 1


def test_only_keeping_carries_an_override_to_a_new_answer(ta, work):
    def hand_in(number):
        ta.take_in(
            {f"s_{n}_{number}{n}_a.ipynb": work(zero_sum_proof=f"Try {number}") for n in "12"}
        )

    hand_in(1)
    for student in "12":
        ta.mark(student, 2)
        ta.decide("override", student, score=0, reason="Copied")
    hand_in(2)
    ta.comment("1", "Better.")
    ta.adjust("1", "")
    assert ta.proofs()["1"] == "has changed since a TA set its score"
    ta.decide("keep", "1")
    ta.decide("withdraw", "2")
    assert ta.proofs() == {"1": 0, "2": "has changed since it was marked"}
    assert ta.toggle("2", 1)["row"]["score"] == 3


def test_the_pages_pass_over_other_kinds_of_decision(laptop):
    before = laptop.ask("overview"), laptop.proofs()
    settlement = Settlement("a version", (), None, {}, ())
    with open_gradebook(laptop.results) as gradebook, gradebook.transaction():
        for place in (("", ""), ("1_spread", ""), ("1_spread", PROOF)):
            gradebook.decisions.record(Subject(*place, SETTLEMENT, "11"), settlement, "Tess", [])
        gradebook.decisions.record(Subject("", "", ROSTER, "nobody"), Setting("long"), "Tess", [])
    assert (laptop.ask("overview"), laptop.proofs()) == before
