"""A system that exists only here goes from download to feedback, through the real commands."""

import importlib
import re
import zipfile
from typing import ClassVar

import pytest

from autograder import lms
from autograder.cli import exporting
from autograder.lms.downloads import matching
from autograder.lms.exports import GradeFile, Route
from autograder.lms.system import System
from autograder.records.uploads import Member, Origin, Upload
from autograder.spreadsheets import guarded_csv
from tests.classroom import command, stops
from tests.support import read_scores

# A folder for each upload, such as "learner=L1", or "learner=L1+L2" for a pair.
FOLDER = re.compile(r"learner=(?P<ids>[\w+]+)")


class ExampleSystem(System):
    name = "Example"
    id_headings = ("learnerkey",)
    export_options: ClassVar = {"--out-of": "Example's default is 20."}

    def recognises_name(self, name):
        return bool(FOLDER.fullmatch(name))

    def read_uploads(self, entries):
        uploads = []
        for match in matching(FOLDER, entries):
            members = tuple(map(Member, match["ids"].split("+")))
            uploads.append(Upload(match["ids"], entries[match.string], Origin(self.name, members)))
        return uploads

    def recognises_heading(self, heading, header):
        return heading.startswith("Task: ")

    def id_on_upload(self, member):
        return member.id

    def grade_file(self, export):
        rows, unplaced = [["Learner key", "Mark"]], []
        for grade in export.grades:
            key = grade.student.lms_id(self.name)
            if not key:
                unplaced.append(f"{grade.student.id} has no learner key. Add it to the roster.")
            elif not grade.why_no_number:
                rows.append([key, export.points(grade, export.out_of or 20)])
        export.stop_unless_allowed(unplaced)
        return GradeFile(guarded_csv(rows), left_out=unplaced + export.without_a_number())

    def feedback_routes(self, export):
        grades = export.grades_from(self.name)
        return {grade.student.id: Route(f"for={grade.upload}.html") for grade in grades}


@pytest.fixture(autouse=True)
def registered():
    """Does what its line in SYSTEMS would. The command reads that list as it is imported."""
    lms.SYSTEMS.insert(0, ExampleSystem())
    importlib.reload(exporting)
    yield
    del lms.SYSTEMS[0]
    importlib.reload(exporting)


def test_the_help_offers_it():
    words = " ".join(command("export", "--help").output.split())
    assert "|example|" in words
    assert re.search(
        r"--out-of .* canvas, example: .* Example's default is 20\. .*--worksheet", words
    )


def test_from_download_to_grade_file_and_feedback(ta, work):
    files = {
        "class/learner=L1/a.ipynb": work(),
        "class/learner=L2/a.ipynb": work(zero_sum_proof="Not marked yet."),
        "class/learner=L3+L4/a.ipynb": work(),
    }
    roster = (
        "id,name,Learner key,email,Task: Extension project\n"
        "ada,Ada Li,L1,a@x.edu,7\nbo,Bo Ek,L2,b@x.edu,\ncy,Cy Oh,L3,c@x.edu,\n"
        "di,Di Wu,L4,d@x.edu,\ned,Ed Yu,L5,e@x.edu,\n"
    )
    ta.take_in(files, roster=roster)
    assert stops(ta.export("example"), "bo: zero_sum_proof is unmarked")
    assert stops(ta.run("export", "--to", "example", "--allow-unfinished"), "have no track")

    run = ta.export("example", "--out-of", 28, "--allow-unfinished")
    assert "No grade written: bo has answers that are still to be marked" in run.output
    assert ta.table("example.csv") == [
        ["Learner key", "Mark"],
        ["L1", "22.00"],
        ["L3", "22.00"],
        ["L4", "22.00"],
        ["L5", "0.00"],
    ]

    run = ta.export("feedback", "--allow-unfinished")
    outbox = ta.results / "feedback_to_send"
    with zipfile.ZipFile(outbox / "example.zip") as archive:
        assert archive.namelist() == ["for=L1.html"]
        assert b"<b>Ada Li</b>" in archive.read("for=L1.html")
    # The pair would share one file, so neither gets the other's page.
    assert "several students the same file. Students: 2." in run.output
    assert sorted(draft.stem for draft in (outbox / "emails").iterdir()) == ["cy", "di", "ed"]


def test_its_download_is_not_taken_for_another_systems_of_the_same_shape(ta, work):
    """nbgrader too has a timestamp.txt two folders down."""
    files = {f"class/learner={key}/a.ipynb": work() for key in ("L1", "L2")}
    ta.take_in(files | {f"class/learner={key}/timestamp.txt": b"1" for key in ("L1", "L2")})
    assert {row["student"] for row in read_scores(ta.results)} == {"L1", "L2"}
