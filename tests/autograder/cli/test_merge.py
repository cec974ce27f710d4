"""Copies of a results folder that took in different downloads."""

import sqlite3
from contextlib import closing
from unittest.mock import patch

import pytest

from tests.classroom import stops
from tests.settling import settle

ROSTER = "id,name\n11,Ada Li\n12,Bo Ek\n"
ADA = "Ada Li_7_assignsubmission_file/a.ipynb"
BO = "Bo Ek_8_assignsubmission_file/a.ipynb"


def merge(into, other):
    run = into.run("merge", other.results)
    assert run.exit_code == 0, run.output
    return run.output


@pytest.fixture
def first(work):
    """A download from Moodle, which does not say when anything was handed in."""
    return {ADA: work(zero_sum_proof="First try.")}


@pytest.fixture
def other(ta, first):
    ta.take_in(first, roster=ROSTER)
    ta.mark("7", 2)
    return ta.copy()


@pytest.fixture(params=["into the older", "into the newer"])
def merged(request, ta, other):
    """Merges in one direction, and gives the copy that was merged into."""

    def merge_one_way():
        into, source = (ta, other) if request.param == "into the older" else (other, ta)
        merge(into, source)
        return into

    return merge_one_way


def test_a_late_upload_arrives_with_its_marks(other, first, work, merged):
    other.take_in(first | {BO: work(zero_sum_proof="Late.")})
    other.mark("8", 1)
    assert merged().canvas_grades() == {"11": 12, "12": 13}


def test_a_resubmission_arrives_with_its_marks(ta, other, work, merged):
    other.take_in({ADA: work(zero_sum_proof="Second try.")})
    other.mark("7", 1, 2)
    ta.mark("7", 1)
    both = merged()
    assert "Second try." in both.ask("answer", student="7")["html"]
    assert both.canvas_grades() == {"11": 14, "12": 0}


def test_decisions_on_the_old_answers_do_not_count_for_the_new(ta, other, work, merged):
    other.take_in({ADA: work(zero_sum_proof="Second try.", centre="def centre(x): return x")})
    ta.decide("override", "7", "centre", score=4, reason="Fine")
    refused = merged().export("canvas")
    assert stops(refused, "zero_sum_proof has changed since it was marked")
    assert "centre has changed since a TA set its score" in refused.output


@pytest.mark.parametrize("latest", ["Ours.", "Theirs."])
def test_when_nothing_says_which_is_newer_it_stops_until_both_take_the_latest(
    ta, other, work, latest
):
    ta.take_in({ADA: work(zero_sum_proof="Ours.")})
    other.take_in({ADA: work(zero_sum_proof="Theirs."), BO: work()})
    for laptop in (ta, other):
        laptop.mark("7", 1)
    assert stops(ta.run("merge", other.results), "which has the newer work of 7.")
    assert stops(ta.export("canvas"), "may be older than the student's work in another download")
    for laptop in (ta, other):
        laptop.take_in({ADA: work(zero_sum_proof=latest)})
    merge(ta, other)
    assert ta.canvas_grades() == {"11": 13, "12": 11}


def test_a_ta_can_say_which_copy_has_the_right_work(ta, other, first, work):
    ta.take_in({ADA: first[ADA].replace(b"x - np.mean(x)", b"x - x.mean()")})
    other.take_in({ADA: work(centre="")})
    assert stops(ta.run("merge", other.results), "grade its download again with --allow-older")
    ta.take_in(None, "--allow-older")
    merge(ta, other)
    merge(other, ta)
    assert ta.canvas_grades() == other.canvas_grades() == {"11": 12, "12": 0}


def test_canvass_file_numbers_say_which_is_newer(ta, work):
    ta.take_in({"liada_11_501_a.ipynb": work(centre="", spread="")})
    other = ta.copy()
    ta.take_in({"liada_11_502_a.ipynb": work(centre="")})
    other.take_in({"liada_11_503_a.ipynb": work()})
    merge(other, ta)
    assert "Newer uploads brought along: 1\n  11" in merge(ta, other)
    assert ta.canvas_grades() == other.canvas_grades() == {"11": 11}


def test_a_stale_download_is_not_exported_as_final(ta, other, first, work):
    other.take_in({ADA: work()})
    merge(ta, other)
    for options in ([], ["--forget-absent"]):
        ta.take_in(first, *options)
        assert stops(ta.export("canvas"), "Grade the latest download")
    insisting = ta.copy("Ivy")
    ta.take_in({ADA: work()})
    settle(ta, "11")  # The newer work lacks the proof.
    ta.mark("7")
    assert ta.canvas_grades()["11"] == 11
    insisting.take_in(first, "--allow-older")
    assert insisting.canvas_grades()["11"] == 12


def test_a_stale_download_in_one_copy_does_not_pass_for_the_latest_in_another(
    ta, other, first, work
):
    other.take_in({ADA: work()})
    other.take_in(first)
    merge(ta, other)
    assert stops(ta.export("canvas"), "Grade the latest download")


def test_a_download_between_two_others_is_still_stale(ta, work):
    for number, centre in ((503, ""), (501, "# first"), (502, "# second")):
        ta.take_in({f"liada_11_{number}_a.ipynb": work(centre=centre)})
    assert stops(ta.export("canvas"), "Grade the latest download")
    # The student goes back to their first version, as a new upload.
    ta.take_in({"liada_11_504_a.ipynb": work(centre="# first")})
    assert ta.canvas_grades() == {"11": 7}


def test_a_copy_whose_grading_was_interrupted_is_refused(ta, other, work):
    with patch("autograder.grading.pipeline.note_timed_work", side_effect=KeyboardInterrupt):
        assert other.try_grading({ADA: work()}).exit_code == 1
    assert stops(ta.run("merge", other.results), "was interrupted")
    assert stops(other.run("merge", ta.results), "was interrupted")
    other.take_in()
    assert "Newer uploads brought along: 1" in merge(ta, other)


def test_a_stale_download_keeps_an_upload_that_a_merge_brought(ta, other, first, work):
    other.take_in(first | {BO: work()})
    merge(ta, other)
    ta.take_in(first)
    assert ta.canvas_grades()["12"] == 11


def test_an_upload_that_a_ta_dropped_is_named_and_stays_out(ta, work):
    ta.take_in({"11/a.ipynb": work(), "12/a.ipynb": work()}, roster=ROSTER)
    other = ta.copy()
    assert "is graded: 1\n  12" in ta.take_in({"11/a.ipynb": work()}, "--forget-absent")
    assert "as you dropped them earlier: 1\n  12" in merge(ta, other)
    ((student, *_, note),) = ta.table("attention.csv")[1:]
    assert student == "12" and "dropped with --forget-absent" in note


def test_marks_given_anonymously_reach_a_copy_that_has_the_names(ta, work):
    ada = work(zero_sum_proof="They cancel.")
    ta.take_in({"anon_aB3dE_501_a.ipynb": ada})
    named = ta.copy()
    named.take_in({"liada_11_501_a.ipynb": ada})
    ta.mark("anon_aB3dE", 1)
    merge(named, ta)
    merge(ta, named)
    assert ta.canvas_grades() == named.canvas_grades() == {"11": 13}


def test_a_damaged_copy_is_refused_and_so_is_the_whole_merge(ta, other):
    damaged = other.copy("Dee")
    other.mark("7", 1, 2)
    with closing(sqlite3.connect(damaged.results / "gradebook.sqlite")) as database:
        # The index no longer matches its table, which an ordinary query does not notice.
        database.executescript(
            "PRAGMA writable_schema = ON; UPDATE sqlite_master SET sql = "
            "replace(sql, 'kind, about', 'about, kind') WHERE name = 'decisions_by_subject'"
        )
    refused = ta.run("merge", other.results, damaged.results)
    assert stops(refused, f"{damaged.results / 'gradebook.sqlite'} cannot be used: it is damaged")
    assert ta.proofs() == {"7": 1}
    assert stops(damaged.export("csv"), "integrity check")
