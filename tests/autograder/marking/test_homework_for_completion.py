"""With `completion = true`, every question earns its points for an honest attempt."""

import json
import shutil
import zipfile
from io import BytesIO

import pytest

from autograder.course.settings.config import read_course
from autograder.gradescope.assignment import read_assignment
from autograder.gradescope.results import Results
from autograder.intake.choosing import choose_notebooks
from autograder.release.dist import audited_student_files
from autograder.release.grading_zips import grading_zips
from tests.classroom import Laptop
from tests.support import TOY, add_settings, read_scores

POLICY = "[marking]\nby_hand = 1\ncompletion = true"
WRONG = "def centre(x):\n    return x - np.median(x) + 1"
ANSWERS = {
    "wrong": {
        "centre": WRONG,
        "coin_variance": "p = sp.symbols('p')\ncoin_variance = p ** 2",
        "robust_centre": "robust_centre = 'mean'",
        "zero_sum_proof": "The mean is zero, so the sum is too.",
    },
    "filler": {"centre": "def centre(x):\n    return 0", "spread": "def spread(x):\n    pass"},
    "blank": {"centre": "def centre(x):\n    ..."},
    "doubtful": {"centre": "def centre(x):\n    return x - np.load('mine.npy')"},
}


@pytest.fixture(scope="module")
def graded_on_merit(tmp_path_factory, work):
    ta = Laptop(tmp_path_factory.mktemp("merit") / "Tess")
    files = {f"{name}/a.ipynb": work(**answers) for name, answers in ANSWERS.items()}
    files |= {"twice/a.ipynb": work(centre=WRONG), "twice/b.ipynb": work()}
    ta.take_in(files)
    return ta


@pytest.fixture
def switched(graded_on_merit, tmp_path, toy_copy):
    ta = Laptop(shutil.copytree(graded_on_merit.folder, tmp_path / "Tess"))
    add_settings(toy_copy, POLICY)
    ta.output = ta.grade(course=toy_copy)
    return ta


def scores(ta, student):
    ta.export("report")
    rows = [row for row in read_scores(ta.results) if row["notebook"] == "1_spread"]
    return [float(row["score"]) for row in rows if row["student"] == student]


def in_doubt(ta):
    return {row[0] for row in ta.table("attention.csv")[1:]}


def test_wrong_attempts_earn_their_points_and_filler_waits(switched):
    assert scores(switched, "wrong") == [4, 4, 2, 1, 3]
    assert scores(switched, "blank") == [0, 4, 2, 1, 0]
    assert scores(switched, "filler") == [0, 0, 2, 1, 0]
    waiting = {q["id"]: q["open"] for q in switched.ask("overview")["questions"] if q["open"]}
    assert waiting == {"centre": 1, "spread": 1}


def test_doubts_that_cannot_change_a_total_drop_away(graded_on_merit, switched):
    assert in_doubt(graded_on_merit) == {"doubtful", "twice"}
    assert in_doubt(switched) == {"filler"}


def test_feedback_and_the_report_still_say_what_was_wrong(graded_on_merit, switched):
    def message(ta):
        rows = read_scores(ta.results)
        return next(
            r["message"] for r in rows if (r["student"], r["question"]) == ("wrong", "centre")
        )

    assert message(switched).endswith(f"though it is not right.\n{message(graded_on_merit)}")
    assert "though it is not right" in switched.feedback("wrong")
    switched.export("report")
    assert "centre (20%)" in (switched.results / "report.html").read_text(encoding="utf-8")


def test_switching_runs_nothing_and_loses_no_decision(switched, toy_copy):
    switched.decide("credit", "filler", "centre", given=True)
    switched.decide("credit", "filler", "spread", given=False)
    switched.decide("override", "wrong", "centre", score=1, reason="Copied.")
    switched.mark("wrong", 2)
    assert scores(switched, "filler") == [4, 0, 2, 1, 0]
    assert scores(switched, "wrong") == [1, 4, 2, 1, 1]
    assert "filler" not in in_doubt(switched)

    switched_off = switched.grade(course=TOY)
    assert scores(switched, "filler") == [0, 0, 2, 1, 0]
    assert scores(switched, "wrong") == [1, 4, 0, 0, 1]
    switched_on = switched.grade(course=toy_copy)
    assert scores(switched, "filler") == [4, 0, 2, 1, 0]
    assert all(
        "Notebooks run: 0." in output for output in (switched.output, switched_off, switched_on)
    )


def test_students_are_told_and_gradescope_says_that_its_score_is_no_grade(toy_copy, tmp_path):
    add_settings(toy_copy, POLICY)
    course = read_course(toy_copy)
    files, built = audited_student_files(course)
    for name in ("README.md", "start_here.ipynb", "1_spread.ipynb", "2_signs.ipynb"):
        assert b"marked for completion" in files[name]
    assert b"by hand" not in files["README.md"]

    zipfile.ZipFile(BytesIO(grading_zips(course, built)["homework.zip"])).extractall(tmp_path / "z")
    assignment = read_assignment(tmp_path / "z")
    Results(
        assignment, choose_notebooks([], assignment.outlines), tmp_path / "results.json"
    ).write()
    assert "NOT YOUR GRADE" in json.loads((tmp_path / "results.json").read_bytes())["output"]
