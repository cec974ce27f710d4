"""Doubts beside groups, attempts, worksheets, emailed work and changes to the course."""

import json

import pytest

from autograder.release.packing import write_files
from tests.classroom import stops, warm_command
from tests.settling import cards, doubts, settle, try_settling
from tests.support import add_settings, solved_bytes

DEADLINE = '[deadline]\ndue = 2021-02-05T23:59:00\ntime_zone = "UTC"\npercent_per_day = 10\n'
NAMES = "id,name\n11,Ada Li\n12,Bo Ek\n"
TRACKS = "id,name,track\n11,Ada Li,short\n12,Bo Ek,short\n"
WRONG = "def centre(x):\n    return x + 100"
ADA, BO = "liada_11_500_a.ipynb", "ekbo_12_400_a.ipynb"
LATE_ADA = "liada_LATE_11_600_a.ipynb"
MOODLE_ADA, MOODLE_BO = (f"{n}_assignsubmission_file/a.ipynb" for n in ("Ada Li_31", "Bo Ek_32"))
HEADINGS = "Identifier,Full name,Status,Grade,Maximum grade,Last modified (submission)\n"
IN_TIME = '"Friday, 5 February 2021, 10:00 AM"'
ADAS_ROW = f"Participant 31,Ada Li,Submitted for grading,,14.00,{IN_TIME}\n"


@pytest.fixture
def timed(toy_copy):
    add_settings(toy_copy, DEADLINE)
    return toy_copy


def gradescope(*submissions):
    """Each is its authors' ids, the day in February on which it came, and its files."""
    metadata, files = "", {}
    for number, (ids, day, contents) in enumerate(submissions, start=1):
        authors = "".join(f"  - :sid: '{key}'\n" for key in ids)
        metadata += f"submission_{number}:\n  :submitters:\n{authors}"
        metadata += f"  :created_at: 2021-02-0{day} 10:00:00 Z\n"
        files |= {f"submission_{number}/{name}": data for name, data in contents.items()}
    return files | {"submission_metadata.yml": metadata.encode()}


def grade_alone(ta, notebook, student):
    write_files(ta.folder, {"fixed.ipynb": notebook})
    run = warm_command(
        "grade", ta.folder / "fixed.ipynb", "--out", ta.results, "--student", student
    )
    assert run.exit_code == 0, run.output


def to_moodle(ta, rows):
    return ta.export("moodle", "--worksheet", ta.save("sheet.csv", HEADINGS + rows))


def test_an_emailed_notebook_goes_by_the_rosters_id_and_not_moodles_number(ta, work):
    ta.take_in({MOODLE_ADA.replace("31", "12"): work(centre=WRONG)}, roster=TRACKS)
    grade_alone(ta, work(), 12)
    assert ta.canvas_grades() == {"11": 7, "12": 11}


def test_an_emailed_notebook_outlasts_its_download_but_not_a_newer_upload(ta, work, toy_copy):
    add_settings(toy_copy, '[questions]\nrobust_centre = { use = "off" }')
    download = {BO: work(), ADA: work(centre=WRONG)}
    ta.take_in(download, roster=TRACKS, course=toy_copy)
    grade_alone(ta, work(), 11)
    add_settings(toy_copy, "")
    ta.take_in(download, course=toy_copy)
    assert ta.canvas_grades() == {"11": 11, "12": 11}
    ta.take_in({BO: work(), LATE_ADA: work(centre=WRONG)}, course=toy_copy)
    assert ta.canvas_grades()["11"] == 7


def test_a_change_to_the_course_does_not_make_an_older_download_look_new(ta, work, toy_copy):
    add_settings(toy_copy, '[questions]\nrobust_centre = { use = "off" }')
    for notebook in (work(centre=WRONG), work()):
        ta.take_in({MOODLE_ADA: notebook}, course=toy_copy)
    add_settings(toy_copy, "")
    ta.take_in({MOODLE_ADA: work(centre=WRONG)}, course=toy_copy)
    assert doubts(ta) == [("31", "grading")]


def test_a_partner_who_is_taken_off_an_upload_gets_no_silent_zero(ta, work):
    ta.take_in(gradescope((["11", "12"], 4, {"a.ipynb": work()})), roster=NAMES)
    ta.take_in(gradescope((["11"], 5, {"a.ipynb": work()})))
    assert doubts(ta) == [("12", "absence")]


def test_a_dropped_upload_that_was_matched_by_name_is_a_doubt(ta, work):
    ta.take_in({MOODLE_ADA: work(), MOODLE_BO: work()}, roster=NAMES)
    ta.take_in({MOODLE_ADA: work()}, "--forget-absent")
    assert doubts(ta) == [("12", "absence")]


@pytest.mark.parametrize(
    "name",
    ["11+hw+2021-02-0{} 10:00:00.0 UTC/a.ipynb", "HW_11_attempt_2021-02-0{}-10-00-00_a.ipynb"],
)
def test_a_blank_attempt_does_not_hide_an_earlier_one(ta, work, toy, name):
    blank, bo = json.dumps(toy[0].student_notebook).encode(), name.format(4).replace("11", "22")
    ta.take_in({name.format(4): work(), name.format(5): blank, bo: work()})
    settle(ta, "11", "option", 0)
    assert ta.canvas_grades() == {"11": 11, "22": 11}


def test_moodles_extension_counts_when_the_worksheet_is_the_roster(ta, work, timed):
    status = '"No submission - Extension granted until: Friday, 5 February 2038, 10:00 AM"'
    roster = f"{HEADINGS}{ADAS_ROW}Participant 32,Bo Ek,{status},,14.00,-\n"
    ta.take_in({MOODLE_ADA: work()}, roster=roster, course=timed)
    assert list(ta.canvas_grades().values()) == [11]
    assert stops(ta.export("feedback"), "--hide-missed")


def test_a_zero_entered_before_an_upload_does_not_excuse_its_lateness(ta, work, timed):
    ta.take_in({BO: work()}, roster="id,late days\n11,0\n12,0\n13,0\n", course=timed)
    ta.take_in({BO: work(), LATE_ADA: work(), "ohcy_13_700_a.ipynb": work()}, course=timed)
    assert doubts(ta) == [("11", "lateness")]


def test_a_merged_time_does_not_pass_to_newer_work(ta, work, timed):
    ta.take_in({BO: work(), ADA: work(centre=WRONG)}, roster=NAMES, course=timed)
    omar = ta.copy()
    ta.take_in(roster="id,submitted at\n11,2021-02-05 10:00\n12,\n", course=timed)
    omar.take_in({BO: work(), LATE_ADA: work()}, course=timed)
    omar.run("merge", ta.results)
    assert doubts(omar) == [("11", "lateness")]


def test_an_exports_worksheet_does_not_time_newer_work(ta, work, timed):
    ta.take_in({MOODLE_ADA: work(centre=WRONG)}, course=timed)
    assert to_moodle(ta, ADAS_ROW).exit_code == 0
    ta.take_in({MOODLE_ADA: work()}, course=timed)
    assert stops(to_moodle(ta, ADAS_ROW), "changed since")


def test_a_doubt_that_an_exports_worksheet_raises_can_be_settled(ta, work):
    ta.take_in({MOODLE_ADA: work()}, roster=NAMES)
    rows = f"{ADAS_ROW}Participant 32,Bo Ek,Draft (not submitted),,14.00,{IN_TIME}\n"
    assert stops(to_moodle(ta, rows), "Doubts to settle: 1")
    settle(ta, "12")
    assert to_moodle(ta, rows).exit_code == 0


def test_an_owner_named_on_the_page_reaches_moodles_row(ta, work):
    ta.take_in({MOODLE_ADA: work(), MOODLE_BO: work()}, roster=NAMES.replace("Bo", "Robert"))
    settle(ta, "32", "owners", "12")
    assert to_moodle(ta, f"{ADAS_ROW}Participant 32,Bo Ek,Submitted,,14.00,-\n").exit_code == 0
    assert [row[3] for row in ta.table("moodle.csv")[1:]] == ["11.00", "11.00"]


def test_earlier_work_that_is_kept_does_not_take_a_later_penalty_in_silence(ta, work, timed):
    bo = (["12"], 4, {"a.ipynb": work()})
    ta.take_in(gradescope((["11"], 4, {"a.ipynb": work()}), bo), roster=TRACKS, course=timed)
    ta.take_in(gradescope((["11"], 8, {"a.pdf": b"%PDF"}), bo), course=timed)
    settle(ta, "11", "option", 0)
    settle(ta, "11", "days", 0)
    assert ta.canvas_grades()["11"] == 11


def test_a_canvas_group_named_on_the_page_must_agree(ta, work, timed):
    roster = "id,name,extension\n11,Ada Li,3\n12,Bo Ek,\n"
    ta.take_in({"team1_LATE_11_500_a.ipynb": work()}, roster=roster, course=timed)
    settle(ta, "11", "owners", "11, 12", topic="owner")
    settle(ta, "11", "days", 3)
    assert stops(ta.export("canvas"), "Canvas gives a group one grade")


def test_a_stranger_does_not_change_the_kind_of_everyones_brightspace_id(ta, work):
    name = "41000{0}-52000 - N0{0} - {1} - Feb 4, 2021 905 PM/a.ipynb".format
    roster = "OrgDefinedId,Last Name,First Name\n#N01,Li,Ada\n"
    ta.take_in({name(1, "Ada Li"): work(), name(2, "Bo Ek"): work()}, roster=roster)
    try_settling(ta, cards(ta))
    assert stops(ta.export("brightspace", "--out-of", 14), "has no OrgDefinedId")
    ta.export("brightspace", "--out-of", 14, "--allow-unfinished")
    assert [row[0] for row in ta.table("brightspace.csv")] == ["OrgDefinedId", "#N01"]


def test_with_only_void_problems_left_a_student_is_excused(ta, work, toy, toy_copy):
    add_settings(toy_copy, '[questions]\nsquare_root = { use = "void" }')
    roster = "id,track,excused problems\n11,long,1_spread\n12,long,\n"
    ta.take_in({BO: work(), ADA: solved_bytes(toy[1])}, roster=roster, course=toy_copy)
    assert ta.export("canvas").exit_code == 0
    assert ta.table("canvas.csv")[2][5] == "EX"


def test_a_new_loose_file_reopens_an_accepted_absence(ta, work):
    ta.take_in({"11/a.ipynb": work(), "notes.docx": b"x"}, roster=NAMES)
    settle(ta, "12")
    ta.take_in({"11/a.ipynb": work(), "Bo Ek.pdf": b"%PDF"})
    assert doubts(ta) == [("12", "absence")]


def test_undo_takes_back_every_score_that_a_card_has_set(ta, work):
    ta.take_in({BO: work(), ADA: work()[:-20]}, roster=TRACKS)
    for scores in ({"centre": "4"}, {"spread": "2"}):
        try_settling(ta, cards(ta), "scores", {"1_spread": scores})
    assert ta.canvas_grades()["11"] == 6
    settle(ta, "11", "undo")
    settle(ta, "11")
    assert ta.canvas_grades()["11"] == 0


def test_a_new_problem_asks_for_the_uploads_that_a_download_lacks(ta, work, toy, toy_copy):
    settings = (toy_copy / "course.toml").read_text()
    (toy_copy / "course.toml").write_text(settings.partition("p2_signs")[0])
    download = {BO: work(), ADA: work(), "liada_11_501_b.ipynb": solved_bytes(toy[1])}
    ta.take_in(download, roster=TRACKS.replace("Li,short", "Li,long"), course=toy_copy)
    (toy_copy / "course.toml").write_text(settings)
    assert "Grade a download that has the upload" in ta.take_in({BO: work()}, course=toy_copy)
    assert doubts(ta) == [("11", "notebook")]
    ta.take_in(download, course=toy_copy)
    assert doubts(ta) == []


def test_a_total_of_nothing_needs_no_late_days_and_no_track(ta, work, toy, timed):
    blank = json.dumps(toy[0].student_notebook).encode()
    ta.take_in({BO: work(), LATE_ADA: blank}, roster=TRACKS + "13,Cy Oh,\n", course=timed)
    assert ta.run("export", "--to", "canvas").exit_code == 0
    assert [row[5] for row in ta.table("canvas.csv")[2:]] == ["0.00", "78.57", "0.00"]
