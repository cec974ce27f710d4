"""From a download and a roster to an LMS's grades: each reaches its person, or the export stops."""

import re
import unicodedata

import openpyxl
import pytest

from tests.classroom import stops

CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Homework 2 (77)\n    Points Possible,,,,,50.00\n"
    '"Li, Ada",1003,s3,ali,A,\n"Ek, Bo",1004,s4,bek,A,\n"Student, Test",9999,,0a1b,A,\n'
)
CANVAS_GROUPS = (
    "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n"
    '"Li, Ada",1003,s3,ali,A,{0},12,\n"Ek, Bo",1004,s4,bek,A,{0},12,\n'
)
# A TA who may not see SIS ids gets no column of them.
CANVAS_FOR_A_TA = (
    "Student,ID,SIS Login ID,Section,{0}\n,,,,Manual Posting\n    Points Possible,,,,50.00\n"
    '"Li, Ada",1003,ali,A,\n'
)
MOODLE = (
    "Identifier,Full name,Status,Grade,Maximum grade,Last modified (grade),Feedback comments\n"
    "Participant 31,Ada Li,Submitted for grading,,28.00,-,- see me\n"
    "Participant 32,=Bo Ek,No submission,,28.00,-,\n"
)
MOODLE_TEAMS = (
    "Identifier,Full name,Status,Group,Grade,Maximum grade,Last modified (grade)\n"
    "Participant 31,Ada Li,Submitted for grading,Team A,,28.00,-\n"
    "Participant 32,Bo Ek,Submitted for grading,Team A,,28.00,-\n"
    "Participant 7,Cy Oh,No submission,Team B,,28.00,-\n"
)
ADA = "liada_1003_501_a.ipynb"


def moodle_rows(ta, worksheet):
    run = ta.export("moodle", "--worksheet", ta.save("worksheet.csv", worksheet))
    assert run.exit_code == 0, run.output
    return ta.table("moodle.csv")[1:]


@pytest.mark.parametrize("group", ["Project Group 1", "The Bayesians"])
def test_a_groups_upload_stops_the_export_until_its_members_are_known(ta, work, group):
    name = group.replace(" ", "").lower()
    ta.take_in({f"{name}_1003_501_a.ipynb": work()}, roster=CANVAS)
    for target in ("canvas", "csv", "feedback"):
        assert stops(ta.export(target), "looks like a group's work, and its members are unknown")
    assert ta.canvas_grades("--allow-unfinished") == {}
    assert "final" not in [row[-1] for row in ta.table("totals.csv")]
    ta.take_in(roster=CANVAS_GROUPS.format(group))
    assert ta.canvas_grades() == {"1003": 11, "1004": 11}


def test_a_student_under_a_wholly_new_name_is_exported_once_the_roster_has_it(ta, work):
    ta.take_in({"ohcy_1003_501_a.ipynb": work()}, roster=CANVAS)
    assert stops(ta.export("canvas"), "spell their name on the roster as the upload does")
    ta.take_in(roster=CANVAS.replace("Li, Ada", "Oh, Cy"))
    assert ta.canvas_grades() == {"1003": 11, "1004": 0}


def test_a_group_that_hands_in_again_under_another_members_id(ta, work):
    ta.take_in({"pair1_1003_501_a.ipynb": work(centre="")}, roster=CANVAS_GROUPS.format("Pair 1"))
    ta.take_in({"pair1_1004_502_a.ipynb": work()})
    assert stops(ta.export("canvas"), "leave out all but one of them")
    ta.take_in(None, "--forget-absent")
    assert ta.canvas_grades() == {"1003": 11, "1004": 11}


def test_a_stranger_stops_the_export_and_either_remedy_works(ta, work):
    ta.take_in({ADA: work(), "ohcy_1005_502_a.ipynb": work()}, roster=CANVAS)
    assert stops(ta.export("canvas"), "1005: This upload matches no one on the roster")
    other = ta.copy()
    ta.take_in(roster=f'{CANVAS}"Oh, Cy",1005,s5,coh,A,\n')
    assert ta.canvas_grades() == {"1003": 11, "1004": 0, "1005": 11}
    other.take_in({ADA: work()}, "--forget-absent")
    assert other.canvas_grades() == {"1003": 11, "1004": 0}


def test_a_folder_without_a_canvas_id_stops_the_export_even_without_a_roster(ta, work):
    ta.take_in({ADA: work(), "bo/a.ipynb": work()})
    assert stops(ta.export("canvas"), "bo has no Canvas id. Name its folder with the id")
    ta.take_in({ADA: work(), "1004/a.ipynb": work()}, "--forget-absent")
    assert ta.canvas_grades() == {"1003": 11, "1004": 11}


def test_canvass_column_and_points_come_from_a_tas_gradebook(ta, work, toy_copy):
    settings = toy_copy / "course.toml"
    settings.write_text(settings.read_text().replace("A small course", "Homework 2: Spread"))
    ta.take_in({ADA: work()}, roster=CANVAS_FOR_A_TA.format("Homework 2 (77)"), course=toy_copy)
    for options in ([], ["--assignment", "homework 2"]):
        assert ta.export("canvas", *options).exit_code == 0
        assert [row[5] for row in ta.table("canvas.csv")] == ["Homework 2 (77)", "50", "39.29"]
    for another in ("Homework 21 (5)", "Midterm (12)"):
        ta.take_in(roster=CANVAS_FOR_A_TA.format(another), course=toy_copy)
        assert stops(ta.export("canvas"), f"Choose one with --assignment: {another}")
        assert ta.export("canvas", "--out-of", 10).exit_code == 0
        assert ta.table("canvas.csv")[0][5].startswith("Homework 2: Spread")


def test_marks_follow_anonymous_uploads_to_their_names(ta, work):
    ada = work(zero_sum_proof="They cancel.")
    ta.take_in({"anon_aB3dE_501_a.ipynb": ada, "anon_Zx9Qw_502_a.ipynb": work(centre="")})
    ta.mark("anon_aB3dE", 1)
    assert stops(ta.export("canvas"), "with names shown, and grade them with --forget-absent")
    # Bo has handed in again since.
    ta.take_in({ADA: ada, "ekbo_1004_503_a.ipynb": work()}, "--forget-absent", roster=CANVAS)
    assert ta.canvas_grades() == {"1003": 13, "1004": 11}


def test_names_in_any_script_give_canvas_ids(ta, work):
    decomposed = unicodedata.normalize("NFD", "peñajosé")
    ta.take_in({"शर्मारवि_1005_503_a.ipynb": work(), f"{decomposed}_1006_504_a.ipynb": work()})
    assert ta.canvas_grades() == {"1005": 11, "1006": 11}
    ta.take_in(roster="id,name\n1004,Bo Ek\n1005,Ravi Sharma\n1006,José Peña\n")
    assert ta.canvas_grades() == {"1004": 0, "1005": 11, "1006": 11}


def test_canvass_test_student_is_named_and_left_out(ta, work):
    files = {ADA: work(), "studenttest_9999_502_a.ipynb": work(zero_sum_proof="Unmarked.")}
    ta.take_in(files, roster=CANVAS)
    assert re.search("9999 is .* Test Student", ta.export("csv").output)
    assert ta.canvas_grades() == {"1003": 11, "1004": 0}


@pytest.mark.parametrize("roster", [None, MOODLE_TEAMS, "id,name\na,Ada Li\nb,Bo Ek\n"])
def test_a_moodle_teams_members_come_from_the_worksheet(ta, work, roster):
    ta.take_in({"Team A_7_assignsubmission_file/a.ipynb": work()}, roster=roster)
    assert [row[4] for row in moodle_rows(ta, MOODLE_TEAMS)][:2] == ["22.00", "22.00"]
    assert ta.table("moodle.csv")[3][4] in ("", "0.00")
    assert ta.export("csv").exit_code == 0  # The teams are remembered.


def test_an_older_moodle_gives_each_member_a_folder_with_the_teams_name_first(ta, work):
    folders = ("Team A-Ada Li_31_assignsubmission_file_", "Team A-Bo Ek_32_assignsubmission_file_")
    ta.take_in({f"{folder}/a.ipynb": work() for folder in folders})
    assert [row[4] for row in moodle_rows(ta, MOODLE_TEAMS)] == ["22.00", "22.00", ""]


@pytest.mark.parametrize("roster", [None, MOODLE])
def test_a_blind_moodle_upload_is_matched_by_number_and_comments_are_kept(ta, work, roster):
    ta.take_in({"Participant_31_assignsubmission_file/a.ipynb": work()}, roster=roster)
    ada, bo = moodle_rows(ta, MOODLE)
    assert (ada[3], ada[-1], bo[1]) == ("22.00", "- see me", "'=Bo Ek")


@pytest.mark.parametrize("headings", ["Grade,Maximum grade", "Bewertung,Bestwertung"])
def test_a_worksheet_with_a_title_and_a_tas_own_column(ta, work, headings):
    ta.take_in({"Ada Li_31_assignsubmission_file/a.ipynb": work()})
    worksheet = (
        f"Homework 2\nIdentifier,Full name,{headings},Comments,track,\n"
        "Participant 31,Ada Li,,28.00,- see me,154,\n"
    )
    assert moodle_rows(ta, worksheet)[0][2:6] == ["22.00", "28.00", "- see me", "154"]


def test_a_worksheet_with_its_columns_moved_is_refused(laptop):
    moved = "Identifier,Grade,Full name,Maximum grade\nParticipant 31,,Ada Li,28.00\n"
    refused = laptop.export("moodle", "--worksheet", laptop.save("moved.csv", moved))
    assert stops(refused, "just after that of grades")


def test_moodles_worksheet_and_download_must_cover_each_other(ta, work):
    names = ("Ada Li_31", "Di Wu_33")
    ta.take_in({f"{name}_assignsubmission_file/a.ipynb": work() for name in names}, roster=MOODLE)
    ta.take_in(roster=f"{MOODLE}Participant 33,Di Wu,Submitted for grading,,28.00,-,\n")
    refused = ta.export("moodle", "--worksheet", ta.save("part.csv", MOODLE))
    assert stops(refused, "(Di Wu) is not in the worksheet")
    later = (ta.folder / "roster.csv").read_text().replace("No submission", "Submitted for grading")
    assert [row[3] for row in moodle_rows(ta, later)] == ["22.00", "", "22.00"]


def test_a_track_whose_name_starts_with_anothers(ta, work, toy_copy):
    settings = toy_copy / "course.toml"
    settings.write_text(settings.read_text().replace("short", "154").replace("long", "154H"))
    roster = "id,track\na,154\nb,154H\nc,Stat 154h\n"
    ta.take_in({f"{name}/a.ipynb": work() for name in "ab"}, roster=roster, course=toy_copy)
    assert [row[2] for row in ta.table("totals.csv")[1:]] == ["154", "154H", "154H"]
    refused = ta.try_grading(roster="id,track\na,154 Honours\n", course=toy_copy)
    assert stops(refused, "is not one of 154, 154H")


def test_a_workbook_with_the_roster_on_its_second_sheet(ta, work, tmp_path):
    book, file = openpyxl.Workbook(), tmp_path / "roster.xlsx"
    book.active.append(["Notes for TAs"])
    sheet = book.create_sheet("Class")
    book.save(file)
    assert stops(ta.try_grading({ADA: work()}, "--roster", file), "its sheets (Sheet, Class)")
    for row in (["id", "name"], [1003, "Ada Li"], [1004, "Bo Ek"]):
        sheet.append(row)
    book.save(file)
    assert "2 students on the sheet 'Class'" in ta.take_in(None, "--roster", file)
    assert ta.canvas_grades() == {"1003": 11, "1004": 0}


def test_the_advice_on_git_conflict_markers_can_be_followed(ta, work):
    ours, theirs = b'"nbformat": 4,\n', b'"nbformat": 3,\n'
    conflict = b"<<<<<<< HEAD\n%s=======\n%s>>>>>>> main\n" % (ours, theirs)
    ta.take_in({ADA: b"{\n" + conflict + work()[1:]})
    ((*_, note),) = ta.table("attention.csv")[1:]
    assert "plain text editor" in note
    assert "JupyterLab" not in note
    ta.take_in({ADA: b"{\n" + ours + work()[1:]})
    assert ta.canvas_grades() == {"1003": 11}
