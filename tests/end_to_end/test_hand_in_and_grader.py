"""What the hand-in tells each student of a generated class, against their marks."""

import re
import shutil
import subprocess
import sys

import pytest

from autograder.sample_class import write_sample_class
from tests.classroom import graded_rows

pytestmark = pytest.mark.slow
STUDENTS = 5
LOSING = {"partial", "wrong", "error", "timeout"}


def test_it_names_the_answers_that_fail_a_public_test_in_the_grader(shipped, tmp_path):
    dist, problems = shipped
    write_sample_class(problems, tmp_path / "class", STUDENTS)
    (tmp_path / "uploads").mkdir()
    named = set()
    for work in (tmp_path / "class").iterdir():
        skipped = shutil.ignore_patterns("*.ipynb")
        folder = shutil.copytree(dist / "student", tmp_path / work.stem, ignore=skipped)
        if work.is_dir():
            shutil.copytree(work, folder, dirs_exist_ok=True)
        else:
            shutil.unpack_archive(work, folder)
        report = subprocess.check_output(
            [sys.executable, "-m", "course_utils"], cwd=folder, text=True
        )
        ids = re.findall(r"(\w+) (?:will lose marks\.|does not pass\.)", report)
        named |= {(work.stem, question) for question in ids}
        shutil.copy(folder / "hand_in.zip", tmp_path / "uploads" / f"{work.stem}.zip")

    rows = graded_rows(tmp_path / "uploads", tmp_path / "results")
    lost = [row for row in rows if row["status"] in LOSING]
    # A choice is marked, and a hidden test run, only at grading.
    questions = [q for built in problems for q in built.problem.outline.questions]
    guessable = {question.id for question in questions if question.is_guessable}
    public = [
        r for r in lost if "Hidden test" not in r["message"] and r["question"] not in guessable
    ]
    assert {(r["student"], r["question"]) for r in public} <= named
    assert named <= {(r["student"], r["question"]) for r in lost}
    assert {row["status"] for row in public} >= {"wrong", "error", "timeout"}
