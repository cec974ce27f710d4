"""No number leaves for anyone who is not final, or on a scale that is only a guess."""

import pytest

from autograder.gradebook.marks.results import Result, results_of
from autograder.gradebook.store.database import open_gradebook
from autograder.lms.exports import Export
from autograder.reports.totals import grade_of
from tests.classroom import stops
from tests.support import solved_bytes

ROSTER = "id,name,username,email\n11,Ada Li,ali,a@x.edu\n12,Bo Ek,bek,b@x.edu\n"
GROUPS = "id,name,group,track\n11,Ada Li,Owls,short\n12,Bo Ek,Owls,{}\n13,Cy Oh,Bats,short\n"
MOODLE = "Identifier,Name,Grade,Maximum grade\nParticipant 1,Ada Li,3,14\nParticipant 2,Bo Ek,3,14"
BLACKBOARD = 'Username,"A small course [Total Pts: 1,400 Score] |7"\nali,3\nbek,3\n'


@pytest.fixture
def bo_waits(monkeypatch):
    reason = property(lambda result: "is in doubt" if result.person.enrolled.id == "12" else "")
    monkeypatch.setattr(Result, "why_withheld", reason)


def test_no_file_holds_a_number_for_someone_who_is_withheld(ta, work, bo_waits):
    ta.take_in({"11/a.ipynb": work(), "12/a.ipynb": work()}, roster=ROSTER)

    def export(target, *options):
        run = ta.export(target, "--allow-unfinished", *options)
        assert run.exit_code == 0 and " is in doubt." in run.output, run.output

    export("canvas", "--out-of", 14)
    assert [(row[0], row[5]) for row in ta.table("canvas.csv")[2:]] == [("Ada Li", "11.00")]
    export("brightspace", "--out-of", 14)
    assert ta.table("brightspace.csv")[1:] == [["#ali", "11.00", "#"]]
    export("moodle", "--worksheet", ta.save("sheet.csv", MOODLE))
    assert [row[2] for row in ta.table("moodle.csv")[1:]] == ["11.00", ""]
    export("blackboard", "--worksheet", ta.save("sheet.csv", BLACKBOARD))
    assert ta.table("blackboard.csv")[1:] == [["ali", "1100.00"]]
    export("csv")
    ada, bo = ta.table("grades.csv")[1:]
    assert ada[3] == "11" and bo[:2] == ["12", "Bo Ek"] and not any(bo[3:-1])
    export("feedback")
    assert [file.name for file in (ta.results / "feedback_to_send").rglob("*.*")] == ["11.eml"]
    with open_gradebook(ta.results) as gradebook:
        grade = grade_of(gradebook.homework(), next(results_of(gradebook, "short", only="12")))
    assert grade.share is None
    with pytest.raises(ValueError, match="has no total"):
        Export("", [grade], {}, [], {}, None, None, None, allow_unfinished=True).points(grade, 14)


def test_a_canvas_group_waits_for_its_last_member(ta, work, bo_waits):
    files = {"owls_11_501_a.ipynb": work(), "bats_13_502_a.ipynb": work()}
    ta.take_in(files, roster=GROUPS.format("short"))
    assert ta.canvas_grades("--allow-unfinished") == {"13": 11}
    run = ta.export("feedback", "--allow-unfinished")
    assert "canvas.zip. Students: 1." in run.output and "emails. Students: 1." in run.output


def test_a_canvas_group_cannot_take_two_grades(ta, work, toy):
    files = {
        "owls_11_501_a.ipynb": work(),
        "owls_11_503_b.ipynb": solved_bytes(toy[1]),
        "bats_13_502_a.ipynb": work(),
    }
    ta.take_in(files, roster=GROUPS.format("long"))
    assert stops(ta.export("canvas"), "12 has 83.33, but others in the group do not")
    assert ta.canvas_grades("--allow-unfinished") == {"13": 11}


def test_the_points_are_the_gradebooks_or_the_tas_and_never_a_guess(ta, work):
    gradebook = 'Student,ID,Section,A small course (7)\nPoints Possible,,,"{}"\nAda Li,11,A,\n'
    ta.take_in({"liada_11_501_a.ipynb": work()}, roster="id\n11\n")
    assert stops(ta.export("brightspace"), "Give --out-of")
    ta.take_in(roster=gradebook.format("1,000.00"))
    assert stops(ta.export("canvas", "--out-of", 100), "out of 1000, but --out-of is 100")
    assert ta.export("canvas").exit_code == 0
    assert [row[5] for row in ta.table("canvas.csv")] == ["A small course (7)", "1000", "785.71"]
    ta.take_in(roster=gradebook.format("0.00"))
    assert stops(ta.export("canvas"), "Give --out-of")
