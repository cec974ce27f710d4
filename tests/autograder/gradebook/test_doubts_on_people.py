"""Lateness, absence, rosters and whose an upload is."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.classroom import stops
from tests.settling import cards, doubts, settle, try_settling
from tests.support import add_settings

ADA, LATE_ADA, BO = "liada_11_500_a.ipynb", "liada_LATE_11_500_a.ipynb", "ekbo_12_400_a.ipynb"
NAMES = "id,name\n11,Ada Li\n12,Bo Ek\n"


@pytest.fixture
def grade(ta, work, toy_copy):
    """Grades right work under these names, for a homework that was due `days_ago`."""

    def grade(*names, days_ago=3, percent=10, options=(), **more):
        due = f"{datetime.now(UTC) - timedelta(days=days_ago):%Y-%m-%d}T12:00:00"
        add_settings(
            toy_copy, f'[deadline]\ndue = {due}\ntime_zone = "UTC"\npercent_per_day = {percent}'
        )
        return ta.take_in({name: work() for name in names}, *options, course=toy_copy, **more)

    return grade


@pytest.mark.parametrize("days_ago", [3, -30])
def test_late_with_no_time_is_settled_by_entering_the_days(ta, grade, days_ago):
    grade(LATE_ADA, BO, days_ago=days_ago, roster="id,extension\n11,1\n12,\n")
    assert stops(ta.export("canvas"), "Canvas marks this late, but gives no time")
    assert ta.canvas_grades("--allow-unfinished") == {"12": 11}
    for typed in ("", "two", "-1", "nan"):
        assert "as a number" in try_settling(ta, cards(ta), "days", typed)["error"]
    settle(ta, "11", "days", "2,5")
    assert ta.canvas_grades() == {"11": 8.8, "12": 11}


def test_with_no_penalty_lateness_is_no_doubt(ta, grade):
    grade(LATE_ADA, BO, percent=0)
    assert ta.canvas_grades() == {"11": 11, "12": 11}


def test_entered_days_lapse_with_a_new_upload_and_yield_to_no_roster_in_silence(ta, grade):
    grade(LATE_ADA, BO)
    settle(ta, "11", "days", 1)
    grade(LATE_ADA, BO, roster="id,late days\n11,3\n12,\n")
    assert stops(ta.export("canvas"), "A TA entered 1 late days, and the roster 3")
    settle(ta, "11")
    assert ta.canvas_grades()["11"] == 7.7
    grade(LATE_ADA.replace("500", "600"), BO)
    assert stops(ta.export("canvas"), "changed since the roster said when it came")


def test_an_older_download_does_not_undo_a_late_upload_of_the_same_work(ta, grade):
    grade(LATE_ADA.replace("500", "600"), BO)
    grade(ADA, BO)
    assert stops(ta.export("canvas"), "may be older")


def test_a_download_with_no_times_is_a_doubt_once_the_deadline_has_passed(ta, grade):
    folders = ("11/a.ipynb", "12/a.ipynb")
    grade(*folders, days_ago=-30)
    assert doubts(ta) == []
    grade(*folders)
    assert doubts(ta) == [("11", "lateness"), ("12", "lateness")]
    grade(*folders, roster="id,late days\n11,1\n12,\n")
    assert ta.canvas_grades() == {"11": 9.9, "12": 11}


def test_late_days_with_no_deadline_are_a_doubt(ta, work):
    ta.take_in({ADA: work()}, roster="id,late days\n11,2\n")
    assert stops(ta.export("canvas"), "has no [deadline]")


def test_no_upload_is_a_zero_only_once_the_time_is_up(ta, grade):
    grade(ADA, roster="id,extension\n11,\n12,30\n13,1\n")
    run = ta.export("canvas")
    assert "12 has handed in nothing, but still has time" in run.output
    assert ta.canvas_grades() == {"11": 11, "13": 0}
    assert [row[-1] for row in ta.table("totals.csv")[1:]] == ["final", "awaited", "final"]


def test_a_missing_notebook_is_a_doubt_while_there_is_time(ta, work, toy_copy, grade):
    grade(ADA, roster="id,track,extension\n11,long,30\n")
    assert doubts(ta) == [("11", "notebook"), ("11", "track")]


@pytest.mark.parametrize(
    ("files", "roster", "cause"),
    [
        (["Bo Ek.pdf"], NAMES, "files that belong to no student: Bo Ek.pdf"),
        ([], "id,submitted at\n11,\n12,2020-01-01 10:00\n", "roster says when this student"),
        ([], "id,extension\n11,\n12,2\n", "nothing says that it has ended"),
        ([], "id\n11\n12\n13\n14\n", "may lack a section"),
    ],
)
def test_a_zero_for_no_upload_waits_if_anything_hints_at_one(ta, work, files, roster, cause):
    ta.take_in({"11/a.ipynb": work()} | dict.fromkeys(files, b"%PDF"), roster=roster)
    assert stops(ta.export("canvas"), cause)
    assert ta.canvas_grades("--allow-unfinished") == {"11": 11}
    try_settling(ta, cards(ta))
    assert ta.canvas_grades()["12"] == 0


def test_a_dropped_upload_is_no_zero_until_a_ta_says_so(ta, grade):
    grade(ADA, BO, roster=NAMES)
    grade(ADA, options=["--forget-absent"])
    assert doubts(ta) == [("12", "absence")]


def test_settings_stay_until_a_roster_says_otherwise(ta, grade):
    grade(LATE_ADA, BO, roster="id,name,late days,excused\n11,Ada Li,2,\n12,Bo Ek,,yes\n")
    # Canvas's own export, with other ids first and none of those columns.
    canvas = 'Student,SIS User ID,canvas id\n"Li, Ada",s1,11\n"Ek, Bo",s2,12\n'
    for roster in (NAMES, "sid,name,canvas id\ns1,Ada Li,11\ns2,Bo Ek,12\n", canvas):
        grade(LATE_ADA, BO, roster=roster)
        ta.export("canvas", "--out-of", 14)
        assert [row[5] for row in ta.table("canvas.csv")[2:]] == ["8.80", "EX"]
    grade(LATE_ADA, BO, roster="id,late days,excused\n11,0,\n12,,\n")
    assert ta.canvas_grades() == {"11": 11, "12": 11}


@pytest.mark.parametrize("file", ["gradebook.sqlite", "marks.json.gz"])
def test_a_merge_brings_the_other_rosters_settings_and_doubts_a_clash(ta, grade, file):
    grade(ADA, BO, roster=NAMES)
    omar = ta.copy()
    omar.take_in(roster="id,late days\n11,2\n12,1\n", course=None)
    ta.take_in(roster="id,late days\n11,\n12,3\n", course=None)
    omar.export("marks")
    ta.run("merge", omar.results / file)
    assert ta.canvas_grades("--allow-unfinished") == {"11": 8.8}
    assert cards(ta, "12")[0]["options"] == ["Use 1", "Use 3"]
    settle(ta, "12", "option", 0)
    assert ta.canvas_grades() == {"11": 8.8, "12": 9.9}


def test_a_strangers_upload_is_given_to_a_student_left_out_or_accepted(ta, work):
    ta.take_in({"11/a.ipynb": work(), "bobby/a.ipynb": work()}, roster=NAMES)
    assert ta.canvas_grades("--allow-unfinished") == {"11": 11}
    assert "no other upload" in try_settling(ta, cards(ta), "owners", "11")["error"]
    settle(ta, "bobby", "owners", "12")
    assert ta.canvas_grades() == {"11": 11, "12": 11}
    settle(ta, "12", "undo")
    settle(ta, "bobby", "leave out")
    assert ta.canvas_grades() == {"11": 11, "12": 0}
    settle(ta, "bobby (left out)", "undo")
    settle(ta, "bobby")
    assert ta.canvas_grades() == {"11": 11, "12": 0, "bobby": 11}


def test_a_student_whom_the_roster_gives_no_track_is_asked_about(ta, work):
    ta.take_in({ADA: work(), BO: work()}, roster="id,track\n11,short\n")
    settle(ta, "12")
    assert cards(ta, "12", "track")[0]["options"] == ["Use track short", "Use track long"]
    settle(ta, "12", "option", 0)
    assert ta.run("export", "--to", "canvas").exit_code == 0


def test_a_groups_members_can_be_named_on_the_page(ta, work):
    ta.take_in({"team1_11_500_a.ipynb": work()}, roster=NAMES)
    settle(ta, "11", "owners", "11, 12")
    assert ta.canvas_grades() == {"11": 11, "12": 11}


def test_a_table_that_someone_edited_is_set_aside(ta, grade):
    grade(ADA)
    edited = (ta.results / "scores.csv").read_bytes().replace(b"centre,4", b"centre,3")
    (ta.results / "scores.csv").write_bytes(edited)
    assert "scores.csv was edited" in ta.export("csv").output
    assert (ta.results / "scores.edited.csv").read_bytes() == edited
    assert b"centre,4" in (ta.results / "scores.csv").read_bytes()
    ta.decide("override", "11", "centre", score=1, reason="Copied")
    assert "was edited" not in ta.export("csv").output
