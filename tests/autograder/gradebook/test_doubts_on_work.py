"""Work that may not have been counted holds its grade back, until a TA settles it."""

import json

import pytest

from autograder.release.packing import write_files, zip_bytes
from course_utils.notebook_file.markers import PLACEHOLDER, WRITTEN_END
from tests.classroom import PIXEL, PROOF, stops, warm_command
from tests.settling import ask, cards, doubts, evidence, settle, try_settling
from tests.support import add_settings, solved_bytes

WRONG = "def centre(x):\n    return x + 100"
ROSTER = "id,name,track\n11,Ada Li,long\n12,Bo Ek,short\n"


@pytest.fixture
def hand_in(ta, work):
    """Grades a download of these files of Ada's, beside Bo's right notebook."""

    def grade(files, *options, number=500, **more):
        named = {
            f"liada_11_{number + n}_{name}": data for n, (name, data) in enumerate(files.items())
        }
        return ta.take_in(named | {"ekbo_12_400_a.ipynb": work()}, *options, **more)

    return grade


def waits(ta):
    """Tells whether the export stops, and gives Ada no grade when it is told to go on."""
    is_stopped = all(
        stops(ta.export(to), "Doubts to settle") for to in ("canvas", "csv", "feedback")
    )
    return is_stopped and ta.canvas_grades("--allow-unfinished") == {"12": 11}


def with_cells(notebook, *cells, after=None):
    document = json.loads(notebook)
    sources = [cell["source"] for cell in document["cells"]]
    place = (
        next(n for n, text in enumerate(sources) if after in text) + 1 if after else len(sources)
    )
    document["cells"][place:place] = cells
    return json.dumps(document).encode()


@pytest.fixture
def too_low(work):
    def notebook(text="They cancel, one cell too low."):
        photo = {"p.png": {"image/png": PIXEL}}
        cell = {"cell_type": "markdown", "source": text, "attachments": photo}
        return with_cells(work(zero_sum_proof=PLACEHOLDER), cell, after=WRITTEN_END)

    return notebook


def test_a_clean_class_has_no_doubt(ta, hand_in, work, toy):
    untouched = json.dumps(toy[0].student_notebook).encode()
    files = {"a.ipynb": work(centre=WRONG, spread="def spread(x) return"), "new.ipynb": untouched}
    assert "Doubts" not in hand_in(files | {"written_answers.html": b"<html>"})
    assert (cards(ta), ta.canvas_grades()) == ([], {"11": 3, "12": 11})


@pytest.mark.parametrize(
    ("name", "spoil", "cause"),
    [
        ("a.ipynb", lambda n: b"<<<<<<< HEAD\n" + n + b"\n>>>>>>> main\n", "conflict markers"),
        ("a.ipynb", lambda n: n[:-20], "cut short"),
        ("a.ipynb", lambda n: with_cells(n, *[{"source": ""}] * 2001), "more than 2,000 cells"),
        ("a.zip", lambda n: zip_bytes({"a.ipynb": n})[:-30], "damaged or incomplete zip"),
        ("hw.py", lambda n: b"def centre(x): return x - x.mean()", "return x - x.mean()"),
    ],
    ids=["conflict", "cut off", "many cells", "cut zip", "script"],
)
def test_work_that_cannot_be_read_is_a_doubt_with_its_file(ta, hand_in, work, name, spoil, cause):
    hand_in({name: spoil(work())})
    assert doubts(ta) == [("11", "notebook")] and waits(ta)
    assert cause in evidence(ta, "11")
    assert ask(ta, "file", upload="11", name=f"liada_11_500_{name}").data == spoil(work())
    settle(ta, "11")
    assert ta.canvas_grades() == {"11": 0, "12": 11}


def test_scores_set_for_unreadable_work_can_be_undone_and_lapse_with_it(ta, hand_in, work):
    hand_in({"a.ipynb": work()[:-20]})
    scores = {"1_spread": {"centre": "4", "spread": "", PROOF: "2,5"}}
    settle(ta, "11", "scores", scores)
    assert ta.canvas_grades()["11"] == 6.5
    settle(ta, "11", "undo")
    assert waits(ta) and ta.proofs()["11"] == 0
    settle(ta, "11", "scores", scores)
    hand_in({"a.ipynb": work(centre="")}, number=600)
    assert "set this score for work that has changed" in stops_with(ta)


def stops_with(ta):
    run = ta.export("canvas")
    assert run.exit_code == 1
    return run.output


def test_a_proof_in_the_wrong_cell_is_shown_and_scored(ta, hand_in, too_low):
    hand_in({"a.ipynb": too_low()})
    assert doubts(ta) == [("11", "answer")] and waits(ta)
    for page in (evidence(ta, "11"), ta.ask("answer", student="11")["html"]):
        assert "one cell too low" in page and PIXEL in page
    settle(ta, "11", "scores", {"1_spread": {PROOF: "3"}})
    assert ta.canvas_grades()["11"] == 14
    hand_in({"a.ipynb": too_low("Something else, as low.")}, number=600)
    assert waits(ta)


def test_a_helper_that_the_grader_did_not_load_is_shown(ta, hand_in, work):
    helper = b"def centre(x): return x - sum(x) / len(x)"
    files = {"a.ipynb": work(centre="from helpers import centre"), "helpers.py": helper}
    hand_in({"hw.zip": zip_bytes(files)}, roster="id,track\n11,short\n12,short\n")
    assert helper.decode() in evidence(ta, "11", "answer")


def test_work_graded_with_other_tests_waits_for_a_run_here(ta, hand_in, work):
    hand_in({})
    omar = ta.copy()
    omar.take_in({"liada_11_500_a.ipynb": work()}, "--timeout", 5)
    ta.run("merge", omar.results)
    assert waits(ta) and "other tests" in evidence(ta, "11")
    assert "Notebooks run: 1." in ta.take_in()
    assert ta.canvas_grades() == {"11": 11, "12": 11}


def test_an_override_settles_the_doubt_but_not_against_another_ta(ta, hand_in, too_low):
    hand_in({"a.ipynb": too_low()})
    omar = ta.copy()
    ta.decide("override", "11", score=2, reason="Found it")
    settle(omar, "11")
    assert (ta.canvas_grades()["11"], omar.canvas_grades()["11"]) == (13, 11)
    ta.run("merge", omar.results)
    assert waits(ta) and len(cards(ta, "11")[0]["settlements"]) == 2
    settle(ta, "11")
    omar.run("merge", ta.results)
    assert omar.canvas_grades()["11"] == 13


def test_marking_the_misplaced_proof_settles_it_until_it_is_unmarked(ta, hand_in, too_low):
    hand_in({"a.ipynb": too_low()})
    ta.comment("11", "A comment settles nothing.")
    assert waits(ta)
    ta.mark("11", 1)
    assert ta.canvas_grades()["11"] == 13
    ta.unmark("11")
    assert waits(ta)


@pytest.mark.parametrize("use", ["void", "practice"])
def test_what_cannot_change_a_total_is_no_doubt(ta, hand_in, too_low, toy_copy, use):
    add_settings(toy_copy, f'[questions]\n{PROOF} = {{ use = "{use}" }}')
    hand_in(
        {"a.ipynb": too_low(), "notes.pdf": b"%PDF"},
        course=toy_copy,
        roster="id,track\n11,short\n12,short\n",
    )
    assert doubts(ta) == []


def test_an_excused_student_and_a_notebook_outside_the_track_raise_none(ta, hand_in, work):
    files = {"a.ipynb": work(), "2_signs.ipynb": b"{"}
    hand_in(files, roster="id,track\n11,short\n12,short\n")
    assert doubts(ta) == []
    ta.take_in(roster="id,track\n11,long\n12,short\n")
    assert doubts(ta) == [("11", "notebook")]
    ta.take_in(roster="id,excused\n11,yes\n12,\n")
    assert doubts(ta) == []


@pytest.fixture
def two_copies(ta, hand_in, work):
    junk = work(centre=WRONG, spread="def spread(x): return 0", zero_sum_proof="Junk.")
    hand_in({"hw.zip": zip_bytes({"hw_final.ipynb": work(), "backup.ipynb": junk})})


def test_copies_that_score_differently_are_settled_by_choosing_one(ta, two_copies):
    assert waits(ta)
    assert cards(ta, "11")[0]["options"] == ["Use liada_11_500_hw.zip/hw_final.ipynb"]
    page = evidence(ta, "11")
    assert all(words in page for words in ("0 of 4", "4 of 4", "x + 100", "x - np.mean(x)"))
    settle(ta, "11", "option", 0)
    assert ta.canvas_grades()["11"] == 11
    assert "np.mean" in ta.ask("answer", "centre", student="11")["source"]
    assert "Notebooks run: 0" in ta.take_in()
    assert "Notebooks run: 3" in ta.take_in(None, "--timeout", 9)
    assert ta.canvas_grades()["11"] == 11
    settle(ta, "11", "undo")
    assert waits(ta) and ta.proofs()["11"] == "is unmarked"


def test_a_choice_of_copy_travels_in_a_file_of_marks_and_can_conflict(ta, two_copies):
    omar, ivy = ta.copy(), ta.copy("Ivy")
    settle(omar, "11", "option", 0)
    settle(ivy, "11")
    for other in (omar, ivy):
        other.export("marks")
    ta.run("merge", omar.results / "marks.json.gz")
    assert ta.canvas_grades()["11"] == 11
    ta.run("merge", ivy.results / "marks.json.gz")
    assert waits(ta)


def test_copies_that_score_alike_are_no_doubt(ta, hand_in, work):
    hand_in({"a.ipynb": work(), "b.ipynb": work(centre="def centre(x): return x - x.mean()")})
    assert doubts(ta) == []


def test_a_fuller_hidden_copy_can_be_chosen(ta, hand_in, work):
    files = {"a.ipynb": work(centre=""), ".ipynb_checkpoints/a-checkpoint.ipynb": work()}
    hand_in({"hw.zip": zip_bytes(files)})
    settle(ta, "11", "option", 0)
    assert ta.canvas_grades()["11"] == 11


def test_a_zip_of_an_earlier_attempt_is_not_overlooked(ta, work, toy):
    name = "HW_{}_attempt_2026-10-0{}-20-30-10_{}".format
    files = {
        name("ada", 4, "hw.zip"): zip_bytes({"a.ipynb": work()}),
        name("bo", 4, "a.ipynb"): work(),
    }
    ta.take_in(files | {name("ada", 5, "b.ipynb"): solved_bytes(toy[1])})
    assert cards(ta, "ada")[0]["options"][0].endswith("hw.zip/a.ipynb")


@pytest.fixture
def both(ta, hand_in, work, toy):
    hand_in(
        {"a.ipynb": work(zero_sum_proof="Proof."), "b.ipynb": solved_bytes(toy[1])}, roster=ROSTER
    )
    ta.mark("11", 1, 2)


def test_one_key_keeps_the_work_that_a_pdf_replaced(ta, hand_in, both, toy_copy):
    hand_in({"answers.pdf": b"%PDF"}, number=600)
    assert waits(ta)
    (card,) = cards(ta, "11")
    assert card["options"] == ["Keep the earlier work"]
    settle(ta, "11", "option", 0)
    assert ta.canvas_grades()["11"] == 14
    # New tests reach the kept copies, which no download has any more.
    assert "Notebooks run: 3" in ta.take_in(None, "--timeout", 9)
    assert ta.canvas_grades()["11"] == 14
    hand_in({"answers.pdf": b"%PDF again"}, "--timeout", 9, number=700)
    assert waits(ta)


def test_a_download_of_only_that_pdf_is_a_doubt_too(ta, both):
    ta.take_in({"liada_11_600_answers.pdf": b"%PDF"})
    assert cards(ta, "11")[0]["options"] == ["Keep the earlier work"]


def test_a_blank_notebook_does_not_replace_work_in_silence(ta, hand_in, both, toy):
    blank = json.dumps(toy[0].student_notebook).encode()
    hand_in({"a.ipynb": blank, "b.ipynb": solved_bytes(toy[1])}, number=600)
    settle(ta, "11", "option", 0, topic="notebook")
    assert ta.canvas_grades()["11"] == 14


@pytest.mark.parametrize("how", ["a folder", "--student"])
def test_an_emailed_notebook_joins_the_earlier_work_and_stays_late(ta, work, toy, toy_copy, how):
    add_settings(
        toy_copy, '[deadline]\ndue = 2020-02-05T23:59:00\ntime_zone = "UTC"\npercent_per_day = 50'
    )
    files = {
        "liada_LATE_11_500_a.ipynb": work(centre=WRONG),
        "liada_LATE_11_501_b.ipynb": solved_bytes(toy[1]),
    }
    ta.take_in(files | {"ekbo_12_400_a.ipynb": work()}, roster=ROSTER, course=toy_copy)
    if how == "a folder":
        ta.take_in({"11/fixed.ipynb": work()}, course=toy_copy)
    else:
        write_files(ta.folder, {"fixed.ipynb": work()})
        run = warm_command("grade", ta.folder / "fixed.ipynb", "--out", ta.results, "--student", 11)
        assert run.exit_code == 0, run.output
    settle(ta, "11", "option", 0, topic="notebook")
    settle(ta, "11", "days", "1", topic="lateness")
    assert ta.canvas_grades() == {"11": round(14 * 15 / 18 / 2, 2), "12": 11}


def test_one_student_after_an_anonymous_download_changes_nobody_else(ta, work):
    ta.take_in({"anon_aB3dE_501_a.ipynb": work(), "anon_Zx9Qw_502_a.ipynb": work(centre="")})
    named = {"liada_11_501_a.ipynb": work(), "ekbo_12_502_a.ipynb": work(centre="")}
    ta.take_in(named, "--student", 11)
    assert ta.canvas_grades() == {"11": 11, "12": 7}


def test_one_student_on_a_newer_download_grades_the_others_new_uploads(ta, hand_in, work):
    hand_in({}, roster="id,track\n11,short\n12,short\n")
    hand_in({"a.ipynb": work()}, "--student", 12)
    assert ta.canvas_grades() == {"11": 11, "12": 11}


def test_a_newer_anonymous_upload_holds_back_whoever_may_have_written_it(ta, hand_in, work):
    hand_in({"a.ipynb": work(centre="")}, roster="id,track\n11,short\n12,short\n")
    ta.take_in({"anon_aB3dE_600_a.ipynb": work(), "anon_Zx9Qw_400_a.ipynb": work()})
    assert ta.canvas_grades("--allow-unfinished") == {}
    hand_in({"a.ipynb": work()}, number=600)
    assert ta.canvas_grades() == {"11": 11, "12": 11}


@pytest.mark.parametrize(
    ("track", "has_first", "other", "grade"),
    [("short", False, "long", 3.11), ("long", True, "short", 11)],
)
def test_a_track_that_contradicts_the_work(ta, hand_in, work, toy, track, has_first, other, grade):
    files = {"a.ipynb": work() if has_first else solved_bytes(toy[1])}
    hand_in(files, roster=f"id,track\n11,{track}\n12,short\n")
    assert waits(ta) and cards(ta, "11")[0]["options"] == [f"Use track {other}"]
    settle(ta, "11", "option", 0)
    assert ta.canvas_grades()["11"] == grade


def test_doing_more_than_ones_track_is_no_doubt(ta, hand_in, work, toy):
    hand_in(
        {"a.ipynb": work(), "b.ipynb": solved_bytes(toy[1])},
        roster="id,track\n11,short\n12,short\n",
    )
    assert doubts(ta) == []


def test_a_default_track_is_doubted_by_any_work_outside_it(ta, hand_in, work, toy):
    hand_in({"a.ipynb": work(), "b.ipynb": solved_bytes(toy[1])})
    assert stops(ta.export("canvas"), "statml mark --track short")


def test_alike_doubts_are_settled_together_or_not_at_all(ta, work):
    ta.take_in({f"s_{n}_{n}_a.ipynb": work()[: -20 if n < 14 else None] for n in range(11, 15)})
    alike = cards(ta)
    assert len(alike) == 3 and len({card["group"] for card in alike}) == 1
    settle(ta, "13")
    assert "has just changed" in try_settling(ta, alike)["error"]
    assert len(doubts(ta)) == 2
    try_settling(ta, alike[:2])
    assert doubts(ta) == []


def test_a_students_file_stays_text_on_the_page(ta, hand_in):
    hand_in({"<i>.html": b"<script>window.ran = 1</script>"})
    page = evidence(ta, "11")
    assert "&lt;script&gt;" in page and "<script" not in page and "<i>" not in page
    reply = ask(ta, "file", upload="11", name="liada_11_500_<i>.html")
    assert reply.headers["Content-Disposition"].startswith("attachment")
