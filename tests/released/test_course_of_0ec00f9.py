"""The notebooks of commit 0ec00f9 have no label, and its results no digest of their course."""

import shutil
from pathlib import Path

import pytest

from autograder.course.settings.config import SHIPPED_COURSE, read_course
from autograder.grading.wrong_download import require_work_for
from tests.classroom import Laptop, command, stops
from tests.support import open_download

HERE = Path(__file__).parent


@pytest.fixture
def stored(tmp_path, monkeypatch):
    shutil.unpack_archive(HERE / "release_0ec00f9.zip", tmp_path / "desk")
    monkeypatch.chdir(tmp_path / "desk")
    return tmp_path / "desk"


def edit(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new), encoding="utf-8")


def test_its_core_work_is_not_graded_as_the_full_edition(stored, monkeypatch):
    monkeypatch.chdir(stored / "merged")
    run = command("grade", stored / "submissions.zip", "--out", "new")
    assert stops(run, f"the core edition, to judge by its questions, but {SHIPPED_COURSE} is")
    assert "full edition" in run.output.partition("Error")[2]
    assert not Path("new").exists()


def test_its_core_work_is_accepted_for_its_course(stored):
    course, path = read_course(stored / "course"), stored / "submissions.zip"
    with open_download(path, [entry.name for entry in course.entries]) as download:
        accepted = require_work_for(course, stored / "results", path, download.uploads, False)
    assert accepted == [course.label]


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("course.toml", "per_day = 10", "per_day = 20", "another deadline"),
        (
            "p01_cost_sensitive_loss/notebook.py",
            "# - (",
            "# - (1",
            "another version of the problem",
        ),
        ("p01_cost_sensitive_loss/notebook.py", "points=", "points=1", "another version"),
    ],
)
def test_its_results_export_until_their_course_is_changed(stored, file, old, new, words):
    export = ("export", "--to", "csv", "--allow-unfinished")
    run = Laptop(stored).run(*export)
    assert run.exit_code == 0 and f"Course: {stored / 'course'} (" in run.output, run.output
    edit(stored / "course" / file, old, new)
    assert stops(Laptop(stored).run(*export), words)


def test_its_students_folder_is_not_replaced_by_another_homework(stored):
    shutil.unpack_archive(HERE / "student_folder_0ec00f9.zip", stored / "statml-work")
    run = command("lab", "--course", HERE.parent / "toy_course")
    assert stops(run, "holds another homework: 'Homework 2: Classification'")


@pytest.mark.slow
def test_its_course_still_builds(stored):
    run = command("build")
    assert run.exit_code == 0, run.output
