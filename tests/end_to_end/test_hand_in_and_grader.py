"""What the hand-in tells each student of a generated class, against their marks."""

import re
import shutil
import subprocess
import sys

import pytest

from autograder.sample_class import write_sample_class
from tests.support import read_scores, statml

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("shipped")]
STUDENTS = 5
LOSING = {"partial", "wrong", "error", "timeout"}


def test_it_names_the_answers_that_fail_a_public_test_in_the_grader(shipped, tmp_path):
    dist, built = shipped
    write_sample_class(built, tmp_path / "class", STUDENTS)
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

    statml("grade", tmp_path / "uploads", "--out", tmp_path / "results")
    lost = [r for r in read_scores(tmp_path / "results") if r["status"] in LOSING]
    # A choice is marked, and a hidden test run, only at grading.
    guessable = {q.id for own in built for q in own.problem.outline.questions if q.is_guessable}
    public = [
        r for r in lost if "Hidden test" not in r["message"] and r["question"] not in guessable
    ]
    assert {(r["student"], r["question"]) for r in public} <= named
    assert named <= {(r["student"], r["question"]) for r in lost}
    assert {row["status"] for row in public} >= {"wrong", "error", "timeout"}
