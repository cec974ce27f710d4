"""What release 0.1.0 (commit 09d1858) stored opens whole. Never regenerate the archives.

That release's own commands wrote everything in them, from generated answers. One is a results
folder of the shipped course, and release_0_1_0.zip holds:

    course/               `statml init`, cut to problem 1, with a deadline
    01_*.ipynb            a student's notebook from its build, answered rightly
    gradescope.zip        a download with two late uploads, and roster.csv
    results/              graded, marked and exported: ticks, an adjustment, a comment, an
                          override and a changed item value
    omar/, merged/        a second TA's gradebook, and the grades after it was merged
    canvas_anonymous.zip  an anonymous download, partly marked in anonymous_results/
"""

import json
import re
import shutil
from pathlib import Path

import pytest

from autograder.cli.course_of_results import course_for
from autograder.course.settings.config import SHIPPED_COURSE, read_course
from autograder.records.deadline import Deadline
from course_utils.errors import UserError
from course_utils.notebook_file.reading import read_cells
from tests.classroom import Laptop, command, stops, warm_command
from tests.support import TOY, read_scores

NOTEBOOK = "01_cost_sensitive_loss.ipynb"


@pytest.fixture
def stored(tmp_path, monkeypatch):
    monkeypatch.setattr(Deadline, "has_passed", lambda *_: True)
    shutil.unpack_archive(Path(__file__).with_name("release_0_1_0.zip"), tmp_path)
    return tmp_path


def exported(ta, target, file):
    (ta.results / file).unlink()
    done = ta.run("export", "--to", target)
    assert done.exit_code == 0, done.output
    return (ta.results / file).read_bytes()


def marks(results):
    """Without the grader's messages, which may be reworded."""
    return [list(row.values())[:-1] for row in read_scores(results)]


@pytest.mark.parametrize(("target", "file"), [("csv", "grades.csv"), ("canvas", "canvas.csv")])
def test_its_results_folder_exports_the_same_grades(stored, target, file):
    ta = Laptop(stored)
    grades, scores = (ta.results / file).read_bytes(), read_scores(ta.results)
    assert exported(ta, target, file) == grades
    assert read_scores(ta.results) == scores


def test_the_tas_words_reach_the_feedback(stored):
    ta = Laptop(stored)
    assert ta.run("export", "--to", "feedback", "--hide-missed").exit_code == 0
    page = (ta.results / "feedback" / "s2.html").read_text(encoding="utf-8")
    for words in (
        "Say why the minimum",
        "Adjusted by +0.5",
        "(1.5) Gives both",
        "One slip only",
    ):
        assert words in page


def test_its_gradebooks_merge_to_the_same_grades(stored):
    ta = Laptop(stored)
    assert ta.run("merge", stored / "omar" / "gradebook.sqlite").exit_code == 0
    assert exported(ta, "csv", "grades.csv") == (stored / "merged" / "grades.csv").read_bytes()


@pytest.mark.slow
def test_its_course_regrades_its_results_folder_and_no_mark_is_lost(stored):
    ta = Laptop(stored)
    grades, before = (ta.results / "grades.csv").read_bytes(), marks(ta.results)
    # Another time limit makes sure that every notebook is run again.
    options = ("--course", "course", "--timeout", 20)
    run = warm_command("grade", "gradescope.zip", "--out", "results", *options, cwd=stored)
    assert "Notebooks run: 3." in run.output, run.output
    assert marks(ta.results) == before
    assert exported(ta, "csv", "grades.csv") == grades
    assert course_for(ta.results, None, may_change=False).folder == stored / "course"
    assert ta.run("merge", stored / "omar" / "gradebook.sqlite").exit_code == 0
    assert exported(ta, "csv", "grades.csv") == (stored / "merged" / "grades.csv").read_bytes()


def test_its_results_folder_does_not_name_its_course_so_a_regrade_must(stored):
    grade = ("grade", stored / "gradescope.zip", "--out", stored / "results")
    assert stops(command(*grade), "did not record its course")
    assert stops(command(*grade, "--course", TOY), "results of another course")
    assert stops(command(*grade, "--course", SHIPPED_COURSE), "another list of problems")
    settings = stored / "course" / "course.toml"
    settings.write_text(re.sub(r"(?s)\n\[deadline].*?\n\n", "\n", settings.read_text()))
    assert stops(command(*grade, "--course", stored / "course"), "it has no deadline")


def test_its_results_are_regraded_with_the_course_in_the_current_folder(stored, monkeypatch):
    monkeypatch.chdir(stored)
    assert course_for(stored / "results", None, may_change=False).folder == stored / "course"


def test_its_results_of_the_shipped_course_are_regraded_once_that_is_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.unpack_archive(Path(__file__).with_name("shipped_course_0_1_0.zip"), tmp_path)
    with pytest.raises(UserError, match="did not record its course"):
        course_for(tmp_path / "results", None, may_change=False)
    shipped = read_course(SHIPPED_COURSE)
    assert course_for(tmp_path / "results", shipped, may_change=False) is shipped


def test_its_anonymous_marks_follow_the_names(stored, best_launcher):
    shutil.rmtree(stored / "results")
    (stored / "anonymous_results").rename(stored / "results")
    ta = Laptop(stored, launcher=best_launcher)
    ta.take_in(
        {f"liada_1003_501_{NOTEBOOK}": (stored / NOTEBOOK).read_bytes()}, course=stored / "course"
    )
    assert [(row[0], row[3]) for row in ta.table("totals.csv")[1:]] == [
        ("1003", "17"),
        ("anon_Zx9Qw", "12"),
    ]


@pytest.mark.slow
def test_its_course_builds_and_grades_its_students_notebook(stored):
    run = command("build", "--course", "course", "--out", "dist", cwd=stored)
    assert run.exit_code == 0, run.output
    figures = [path.name for path in (stored / "dist/student/course_utils/demos").glob("p*.py")]
    assert figures == ["p01_cost_sensitive_loss.py"]
    built = json.loads((stored / "dist" / "student" / NOTEBOOK).read_bytes())
    answer_cells = {c.id for c in read_cells((stored / NOTEBOOK).read_bytes()) if "-answer" in c.id}
    assert len(answer_cells) == 7
    assert answer_cells <= {cell["id"] for cell in built["cells"]}
    run = warm_command("grade", NOTEBOOK, "--out", "alone", "--course", "course", cwd=stored)
    assert run.exit_code == 0, run.output
    statuses = sorted(row["status"] for row in read_scores(stored / "alone"))
    assert statuses == ["correct"] * 5 + ["unmarked"] * 2
