"""What commit 0ec00f9 stored opens whole, and shows its doubts. Never regenerate the archive.

That commit's own commands wrote everything in it, from generated answers:

    course/          `statml init --edition core`, cut to problems 1 and 6, with a deadline
    submissions.zip  a Canvas download with accidents, and roster.csv
    results/         graded, marked and exported: ticks, comments, overrides, a withdrawn credit,
                     and changes to the rubric
    marks.json.gz    a second TA's marks. merged/ has the grades after they were merged
"""

import csv
import shutil
from pathlib import Path

import pytest

from tests.classroom import Laptop, stops, warm_command
from tests.settling import cards, doubts, settle, try_settling
from tests.support import read_scores

# Late with no time; cut short; two copies; a PDF in place of the first upload.
IN_DOUBT = [("14", "lateness"), ("15", "notebook"), ("17", "notebook"), ("18", "notebook")]


@pytest.fixture
def ta(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("release_0ec00f9.zip"), tmp_path)
    return Laptop(tmp_path)


def rows_of(file):
    with file.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))


def marks(ta):
    """Without the grader's messages, which may be reworded."""
    return [list(row.values())[:-1] for row in read_scores(ta.results)]


def give_credit(ta):
    """That release credited this answer unseen, though it is about another question."""
    place = {"notebook": "06_scoring_rules", "question": "log_propriety_proof", "student": "11"}
    issue = ta.client().get("/token/answer", query_string=place).json["row"]["issue"]
    assert "not be about its question" in issue
    ta.client().post("/token/judge", query_string=place, json={"action": "credit", "given": True})


def accepted_grades(ta):
    try_settling(ta, [card for card in cards(ta) if card["isOpen"]])
    run = ta.run("export", "--to", "csv")
    assert run.exit_code == 0, run.output
    return ta.table("grades.csv")


def test_its_results_keep_every_mark_and_wait_for_their_doubts(ta):
    before, grades = marks(ta), ta.table("grades.csv")
    give_credit(ta)
    assert stops(ta.run("export", "--to", "csv"), "Doubts to settle: 4")
    assert (doubts(ta), marks(ta)) == (IN_DOUBT, before)
    assert not list(ta.results.glob("*.edited*"))
    assert accepted_grades(ta) == grades


def test_its_comments_reach_the_feedback_and_its_hidden_inputs_do_not(ta):
    page = ta.feedback("12")
    assert "Say why <math" in page and "One slip only" in page and "array([0, 0, 0])" not in page
    assert "array([0, 0, 0])" in ta.feedback("12", "--release", "hidden")
    assert "A clear example." in ta.feedback("14")


def test_its_file_of_marks_merges_to_the_same_grades(ta):
    assert ta.run("merge", ta.folder / "marks.json.gz").exit_code == 0
    assert accepted_grades(ta) == rows_of(ta.folder / "merged" / "grades.csv")


@pytest.mark.slow
def test_its_course_regrades_its_results_and_no_mark_is_lost(ta):
    before, grades = marks(ta), ta.table("grades.csv")
    give_credit(ta)
    settle(ta, "14")
    settle(ta, "15")
    run = warm_command("grade", ta.folder / "submissions.zip", "--out", ta.results)
    assert "Notebooks run: 9." in run.output
    assert marks(ta) == before
    assert doubts(ta) == IN_DOUBT[2:]
    assert cards(ta, "17")[0]["options"] == ["Use pagil_17_507_hand_in.zip/backup.ipynb"]
    settle(ta, "17")
    assert accepted_grades(ta) == grades
