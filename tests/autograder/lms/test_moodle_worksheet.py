"""Moodle's worksheet gives the times, and takes back only grades that are ours and that fit."""

import pytest

from autograder.lms.exports import Worksheet
from autograder.lms.moodle import Moodle
from autograder.records.people import Enrolled
from autograder.records.uploads import Member, Origin
from autograder.roster.headings import is_roster_heading
from autograder.roster.matching import people_of
from autograder.roster.reading import read_roster
from tests.classroom import stops
from tests.support import add_settings

DEADLINE = (
    '[deadline]\ndue = 2021-02-05T23:59:00\ntime_zone = "America/Los_Angeles"\npercent_per_day = 10'
)
ENGLISH = "Identifier,Full name,Status,Grade,Maximum grade,Last modified (submission),Graded"
GERMAN = "ID,Name,Status,Bewertung,Bestwertung,Zuletzt geändert (Abgabe),Zuletzt geändert"
ON_TIME, LATE = "Friday, 5 February 2021, 11:59 PM", "Saturday, 6 February 2021, 2:30 PM"
ADA = "Ada Li_31_assignsubmission_file/a.ipynb"


def worksheet(time, header=ENGLISH, status="Submitted for grading"):
    return f'{header}\nParticipant 31,Ada Li,{status},,140.00,"{time}",-\n'


def grades(ta, text, *options):
    run = ta.export("moodle", "--worksheet", ta.save("sheet.csv", text), *options)
    assert run.exit_code == 0, run.output
    return [row[3] for row in ta.table("moodle.csv")[1:]], run.output


@pytest.mark.parametrize(
    ("roster", "time", "grade"),
    [
        (None, LATE, "99.00"),
        (None, ON_TIME, "110.00"),
        ("id,name\na,Ada Li\n", LATE, "99.00"),
        ("id,name,extension\na,Ada Li,1\n", LATE, "110.00"),
        ("id,name,late days\na,Ada Li,0\n", LATE, "110.00"),
        ("id,name,submitted at\na,Ada Li,2021-02-05 20:00\n", LATE, "110.00"),
        (worksheet(ON_TIME), LATE, "99.00"),
        (worksheet(LATE), ON_TIME, "99.00"),
    ],
)
def test_the_worksheets_time_counts_unless_the_ta_gave_one(ta, work, toy_copy, roster, time, grade):
    add_settings(toy_copy, DEADLINE)
    ta.take_in({ADA: work()}, roster=roster, course=toy_copy)
    assert grades(ta, worksheet(time))[0] == [grade]


@pytest.mark.parametrize("as_roster", [True, False])
def test_other_targets_take_the_same_penalty(ta, work, toy_copy, as_roster):
    add_settings(toy_copy, DEADLINE)
    ta.take_in({ADA: work()}, roster=worksheet(LATE) if as_roster else None, course=toy_copy)
    options = [] if as_roster else ["--worksheet", ta.save("sheet.csv", worksheet(LATE))]
    assert ta.export("csv", *options).exit_code == 0
    assert ta.table("grades.csv")[1][-2:] == ["9.9", "final"]


@pytest.mark.parametrize(
    "text",
    [
        worksheet("Samstag, 6. Februar 2021, 14:30", GERMAN),
        worksheet("samedi 6 février 2021, 14:30"),
        worksheet("06/02/2021 14:30"),
        worksheet(LATE, status='"Submitted for grading - Extension granted until: 06/02/2021"'),
    ],
)
def test_a_time_that_may_mislead_is_unknown_whatever_an_older_worksheet_said(tmp_path, text):
    (file := tmp_path / "sheet.csv").write_text(text, encoding="utf-8")
    assert read_roster(file, []).students[0].worksheet_time == ""
    older = [Enrolled("a", "Ada Li", worksheet_time="2021-02-05T20:00:00")]
    uploads = {"31": Origin("Moodle", (Member("31", "Ada Li"),))}
    sheet = Worksheet(file, is_roster_heading, people_of)
    (ada,) = Moodle().roster_with_worksheet(older, uploads, sheet)
    assert ada.worksheet_time == ""


def test_an_extension_that_was_granted_in_moodle_counts(ta, work, toy_copy):
    add_settings(toy_copy, DEADLINE)
    ta.take_in({ADA: work()}, course=toy_copy)

    def extended(until):
        return worksheet(LATE, status=f'"Submitted for grading - Extension granted until: {until}"')

    assert grades(ta, extended(LATE))[0] == ["110.00"]
    assert grades(ta, extended("Saturday, 6 February 2021, 2:29 PM"))[0] == ["99.00"]
    sheet = ta.save("sheet.csv", extended("Tuesday, 1 January 2999, 2:30 PM"))
    assert stops(ta.export("feedback", "--worksheet", sheet), "has not ended")


def test_a_student_with_a_due_date_of_their_own_has_that_as_an_extension(tmp_path):
    rows = [f'Participant {n},"{due}","{LATE}"' for n, due in enumerate((LATE, ON_TIME, ON_TIME))]
    file = tmp_path / "sheet.csv"
    file.write_text("\n".join(["Identifier,Due date,Last modified (submission)", *rows]))
    times = [student.worksheet_deadline for student in read_roster(file, []).students]
    assert times == ["2021-02-06T14:30:00", "", ""]


def test_in_any_language_an_upload_that_the_download_lacks_is_no_zero(ta, work):
    ta.take_in({ADA: work()}, roster="id,name\na,Ada Li\nb,Bo Ek\n")
    time = "Samstag, 6. Februar 2021, 14:30"
    text = f'{worksheet(time, GERMAN)}Teilnehmer/in32,Bo Ek,Abgegeben,7,140.00,"{time}",-\n'
    written, output = grades(ta, text)
    assert written == ["110.00", ""] and "is not in the download" in output


def test_extra_credit_is_cut_to_the_maximum_and_the_ta_is_told(ta, work, monkeypatch):
    ta.take_in({ADA: work()})
    monkeypatch.setattr("autograder.records.homework.Homework.possible", lambda *_: 10)
    written, output = grades(ta, worksheet("-"))
    assert written == ["140.00"] and "(Ada Li) earned 154.00, and gets 140" in output
