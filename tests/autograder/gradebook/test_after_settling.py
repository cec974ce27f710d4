"""What becomes of a doubt or a decision when the work or the course changes afterwards."""

import io
import shutil
import zipfile
from pathlib import Path

import pytest

from tests.autograder.gradebook.test_where_features_meet import (
    ADA,
    BO,
    MOODLE_ADA,
    MOODLE_BO,
    TRACKS,
    WRONG,
    grade_alone,
)
from tests.classroom import Laptop, warm_command
from tests.settling import cards, doubts, settle, try_settling
from tests.support import add_settings, solved_bytes

LONG = TRACKS.replace("Li,short", "Li,long")
ADAS_SECOND = "liada_11_501_b.ipynb"
VOID = '[questions]\ncentre = { use = "void" }'


def zipped(**notebooks):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data in notebooks.items():
            archive.writestr(f"{name}.ipynb", data)
    return stream.getvalue()


def edit(course, old, new):
    script = course / "p1_spread" / "notebook.py"
    assert old in script.read_text()
    script.write_text(script.read_text().replace(old, new))


@pytest.mark.parametrize("damage", ["notebooks", "zip"])
def test_repairing_one_notebook_leaves_the_other_in_doubt(ta, work, toy, damage):
    second = solved_bytes(toy[1])
    files = {
        "notebooks": {ADA: work()[:-20], ADAS_SECOND: second[:-20]},
        "zip": {"liada_11_500_h.zip": zipped(a=work(), b=second)[:-200]},
    }
    ta.take_in({BO: work()} | files[damage], roster=LONG)
    grade_alone(ta, second, 11)
    assert "Of an earlier upload" in str(ta.table("attention.csv"))
    assert ta.run("export", "--to", "canvas").exit_code
    grade_alone(ta, work(), 11)
    settle(ta, "11", "option", 0)
    assert not doubts(ta)


def test_an_override_keeps_its_share_when_the_author_changes_the_points(ta, work, toy_copy):
    ta.take_in({BO: work(), ADA: work(centre=WRONG)}, roster=TRACKS, course=toy_copy)
    ta.decide("override", "11", "centre", score=2, reason="Half")
    edit(toy_copy, '"centre" points=4', '"centre" points=8')
    ta.take_in(course=toy_copy)
    grades = ta.canvas_grades()
    assert grades["11"] / grades["12"] == pytest.approx(11 / 15, abs=0.001)


def test_a_question_that_counts_again_reopens_scores_set_without_it(ta, work, toy_copy):
    add_settings(toy_copy, VOID)
    ta.take_in({BO: work(), ADA: work()[:-20]}, roster=TRACKS, course=toy_copy)
    try_settling(ta, cards(ta), "scores", {"1_spread": {"spread": "4"}})
    assert not doubts(ta)
    add_settings(toy_copy, "")
    ta.take_in(course=toy_copy)
    assert "questions that count have changed" in str(ta.table("attention.csv"))
    settle(ta, "11")
    assert ta.canvas_grades()["11"] == 4


def test_voiding_a_question_reopens_a_choice_of_copy_but_not_an_accepted_zero(ta, work, toy_copy):
    copies = zipped(a=work(centre=WRONG), b=work(spread="def spread(x):\n    return -1"))
    ta.take_in({BO: work()[:-20], "liada_11_500_a.zip": copies}, roster=TRACKS, course=toy_copy)
    settle(ta, "11", "option", 0)
    settle(ta, "12")
    add_settings(toy_copy, VOID)
    ta.take_in(course=toy_copy)
    assert doubts(ta) == [("11", "notebook")]


def test_an_emailed_notebook_outlasts_its_download_on_another_laptop(ta, work):
    ta.take_in({BO: work(), ADA: work(centre=WRONG)}, roster=TRACKS)
    omar = ta.copy()
    grade_alone(ta, work(), 11)
    omar.run("merge", ta.results)
    omar.take_in()
    assert omar.canvas_grades()["11"] == 11


@pytest.mark.slow
def test_an_emailed_notebook_outlasts_the_download_of_an_earlier_release(tmp_path, best_launcher):
    shutil.unpack_archive(Path(__file__).parents[2] / "released" / "release_0ec00f9.zip", tmp_path)
    ta, download = Laptop(tmp_path), tmp_path / "submissions.zip"
    with zipfile.ZipFile(download) as archive:
        upload = archive.read(next(name for name in archive.namelist() if "_11_" in name))
    with zipfile.ZipFile(io.BytesIO(upload)) as archive:
        name = next(name for name in archive.namelist() if name.endswith(".ipynb"))
        grade_alone(ta, archive.read(name), 15)
    emailed = [row for row in ta.table("scores.csv") if row[0] == "15"]
    assert warm_command("grade", download, "--out", ta.results, "--jobs", 1).exit_code == 0
    assert [row for row in ta.table("scores.csv") if row[0] == "15"] == emailed


def test_an_item_that_asks_for_much_more_or_less_loses_its_ticks(ta, work, toy_copy):
    ta.take_in({BO: work(), ADA: work()}, roster=TRACKS, course=toy_copy)
    edit(toy_copy, " into the values and the copies of their mean.", ".")
    edit(toy_copy, "(1) Concludes.", "(1) Concludes that centring leaves the variance unchanged.")
    assert ta.take_in(course=toy_copy).count("is gone") == 2


def test_a_chosen_track_is_asked_for_again_when_more_work_comes(ta, work, toy):
    second = solved_bytes(toy[1])
    ta.take_in({BO: work(), ADAS_SECOND: second}, roster=TRACKS)
    settle(ta, "11", "option", 0)
    ta.take_in({BO: work(), "liada_11_601_b.ipynb": second, "liada_11_602_a.ipynb": work()})
    assert "from short to long" in str(ta.table("attention.csv"))
    settle(ta, "11", "option", 0)
    assert not doubts(ta)


def test_an_emailed_notebook_joins_the_upload_whose_owner_a_ta_named(ta, work):
    roster = TRACKS.replace("Bo", "Robert")
    ta.take_in({MOODLE_ADA: work(), MOODLE_BO: work(centre=WRONG)}, roster=roster)
    settle(ta, "32", "owners", "12")
    grade_alone(ta, work(), 12)
    settle(ta, "32", "owners", "12")
    assert ta.canvas_grades() == {"11": 11, "12": 11}


def test_the_chosen_copy_is_the_first_earlier_one_on_offer(ta, work, toy):
    second = solved_bytes(toy[1])
    copies = zipped(final=work(), backup=work(centre=WRONG, zero_sum_proof="junk"), b=second)
    ta.take_in({BO: work(), "liada_11_500_h.zip": copies}, roster=LONG)
    omar = ta.copy()
    settle(ta, "11", "option", 0)
    grade_alone(ta, second, 11)
    omar.run("merge", ta.results)
    assert [cards(laptop)[0]["options"][0][-11:] for laptop in (ta, omar)] == ["final.ipynb"] * 2
