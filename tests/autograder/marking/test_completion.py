"""Under [marking], TAs mark a sample, and the other written answers earn completion credit."""

import pytest

from course_utils.notebook_file.markers import PLACEHOLDER
from tests.classroom import PIXEL, PROOF, stops
from tests.support import add_settings, read_scores, solved_bytes

HONEST = "Split the sum in two: the first part is N times the mean, and so is the second, says {}."
ANSWERS = {
    "11": HONEST.format("Ada"),
    "12": "No idea.",
    "13": PLACEHOLDER,
    "14": HONEST.format("a friend"),
    "15": HONEST.format("a  friend") + "\n",
    "16": "Show that centred values add up to zero. It is so, as we see.",
    "17": "blah " * 50,
    "19": "the meen cancells the valeus",
}


def download(work, answers):
    return {f"s_{key}_{key}_a.ipynb": work(zero_sum_proof=text) for key, text in answers.items()}


def proofs(ta):
    ta.export("report")
    rows = (row for row in read_scores(ta.results) if row["question"] == PROOF)
    return {row["student"]: (row["status"], row["score"] and float(row["score"])) for row in rows}


@pytest.fixture
def unjudged(ta, work, toy_copy):
    add_settings(toy_copy, "[marking]\nby_hand = 0")
    ta.take_in(download(work, ANSWERS), course=toy_copy)
    return ta


def test_only_an_attempt_of_ones_own_earns_credit_unseen(unjudged):
    waiting = dict.fromkeys(("12", "14", "15", "16", "17"), ("unmarked", ""))
    credited = dict.fromkeys(("11", "19"), ("completed", 3))
    assert proofs(unjudged) == credited | {"13": ("blank", 0)} | waiting
    notes = {row[0]: row[3] for row in unjudged.table("attention.csv") if row[2] == PROOF}
    assert "could not do it" in notes["12"]
    assert "the notebook's own text" in notes["16"]
    assert "not be about its question" in notes["17"]
    assert {key for key, note in notes.items() if "same as another" in note} == {"14", "15"}
    assert stops(unjudged.export("csv"), "could not do it")


def test_skimming_knows_which_attempts_are_least_likely(unjudged):
    likelihoods = {row["student"]: row["likelihood"] for row in unjudged.ask("question")["rows"]}
    assert likelihoods["17"] < likelihoods["19"] < likelihoods["11"]


def test_tas_give_and_withdraw_credit_on_two_copies(unjudged):
    other = unjudged.copy()
    unjudged.decide("credit", "11", given=False)
    unjudged.decide("credit", "14", given=True)
    other.decide("credit", "14", given=False)
    other.decide("credit", "12", given=True)
    assert "mark of 14" in unjudged.run("merge", other.results).output
    found = proofs(unjudged)
    assert [found[key] for key in ("11", "12", "14")] == [
        ("marked", 0),
        ("completed", 3),
        ("unmarked", ""),
    ]


def test_a_withdrawal_does_not_pass_to_a_new_answer(unjudged, work, toy_copy):
    unjudged.decide("credit", "11", given=False)
    unjudged.take_in(download(work, ANSWERS | {"11": HONEST.format("Bo")}), course=toy_copy)
    assert unjudged.proofs()["11"] == "has changed since it was marked"


def test_a_mark_by_the_rubric_stands_and_is_pointed_out(unjudged):
    unjudged.mark("11", 2)
    assert proofs(unjudged)["11"] == ("marked", 1)
    assert any("others get completion credit" in row[3] for row in unjudged.table("attention.csv"))


def test_a_photo_alone_waits_for_a_glance(ta, toy, toy_copy):
    add_settings(toy_copy, "[marking]\nby_hand = []")
    notebook = solved_bytes(toy[0], zero_sum_proof="![](attachment:p.png)").replace(
        b'"source": "![]',
        f'"attachments": {{"p.png": {{"image/png": "{PIXEL}"}}}}, "source": "![]'.encode(),
    )
    ta.take_in({"s_11_1_a.ipynb": notebook}, course=toy_copy)
    assert "rests on a picture" in ta.proofs()["11"]
    assert ta.ask("answer", student="11")["row"]["isPicture"]
    ta.decide("credit", "11", given=True)
    assert proofs(ta) == {"11": ("completed", 3)}


def test_feedback_shows_only_these_model_answers_and_only_if_asked(unjudged):
    page = unjudged.results / "feedback" / "11.html"
    unjudged.export("feedback", "--allow-unfinished")
    assert "Nobody has judged" in page.read_text()
    assert "Model answer" not in page.read_text()
    unjudged.export("feedback", "--allow-unfinished", "--release", "completed")
    assert page.read_text().count("Model answer") == 1
    assert "nothing is left over" in page.read_text()


def test_without_a_roster_a_student_is_marked_as_the_track_that_fits_their_work(
    ta, work, toy, toy_copy
):
    # A second written question, which only the long track has, and which that track draws.
    source = (toy_copy / "p1_spread" / "notebook.py").read_text()
    question = source[source.index(f'# %% [markdown] question="{PROOF}"') :]
    with (toy_copy / "p2_signs" / "notebook.py").open("a") as notebook:
        notebook.write("\n" + question.replace(PROOF, "other_proof"))
    add_settings(toy_copy, "[marking]\nby_hand = 1")
    files = download(work, {"11": HONEST.format("Ada"), "12": HONEST.format("Bo")})
    ta.take_in(files | {"s_12_13_b.ipynb": solved_bytes(toy[1])}, course=toy_copy)
    assert ta.proofs() == {"11": "is unmarked", "12": 3}
    ta.mark("11", 1)
    assert stops(ta.export("csv"), "statml mark --track short")
    ta.track = "short"
    assert ta.proofs() == {"11": 2, "12": "is unmarked"}
