"""A results folder is used with the course that it was graded with, or not at all."""

import json
import shutil

import pytest

from autograder.release.packing import write_files
from tests.classroom import stops
from tests.support import TOY, add_settings, solved_bytes

DEADLINE = '[deadline]\ndue = 2026-10-05T23:59:00\ntime_zone = "UTC"\npercent_per_day = 10\n'
ONE_DAY_LATE = b"submission_1:\n  :submitters:\n  - :sid: a\n  :created_at: 2026-10-06 12:00:00 Z\n"


def edit(course, old, new, file="course.toml"):
    text = (course / file).read_text()
    assert old in text
    (course / file).write_text(text.replace(old, new))


def download(notebook):
    return {"submission_metadata.yml": ONE_DAY_LATE, "submission_1/a.ipynb": notebook}


def stored(ta):
    return {file.name: file.read_bytes() for file in ta.results.iterdir()}


@pytest.fixture
def mine(ta, work):
    """An instructor's course with a late penalty, and a late upload that was graded with it."""
    course = shutil.copytree(TOY, ta.folder / "mine", ignore=shutil.ignore_patterns("__pycache__"))
    edit(course, "[problems]", f"{DEADLINE}[problems]")
    ta.take_in(download(work()), course=course)
    return course


def test_a_regrade_without_course_keeps_the_penalty(ta, mine):
    assert f"Course: {mine}" in ta.take_in(course=None)
    assert ta.canvas_grades() == {"a": 9.9}


def test_a_question_that_is_voided_stops_the_export_until_a_regrade(ta, mine, work):
    ta.take_in(download(work(centre="def centre(x):\n    return None")), course=None)
    add_settings(mine, '[questions]\ncentre = { use = "void" }')
    run = ta.export("csv", "--allow-unfinished")
    assert stops(run, "another [questions] table") and "statml grade DOWNLOAD --out" in run.output
    assert not (ta.results / "grades.csv").exists()
    ta.take_in(course=None)
    assert ta.canvas_grades() == {"a": 8.82}


def test_an_edit_of_the_course_takes_effect_at_the_next_regrade(ta, mine):
    edit(mine, "percent_per_day = 10", "percent_per_day = 50")
    edit(mine, "A small course", "Another name")
    assert "the course has another deadline" in ta.take_in(course=None)
    assert ta.canvas_grades() == {"a": 5.5}


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("course.toml", "per_day = 10", "per_day = 50", "another deadline"),
        ("course.toml", "seed = 7", "seed = 8", "another seed"),
        ("course.toml", '["long"]', '["short", "long"]', "another set of tracks"),
        ("course.toml", "seed = 7", 'seed = 7\npackages = ["click"]', "another list of packages"),
        ("course.toml", "[problems]", "[marking]\nby_hand = 0\n[problems]", "another [marking]"),
        ("course.toml", "p2_signs", "# p2_signs", "another list of problems"),
        ("course.toml", "seed = 7", "seed: 7", "not valid TOML"),
        ("p1_spread/notebook.py", "(1) Concludes", "(2) Concludes", "the problem 1_spread"),
        ("p1_spread/checks.py", "weight=", "weight=2 * ", "the problem 1_spread"),
    ],
)
def test_a_change_that_could_move_a_total_stops_only_exports_of_grades(
    ta, mine, file, old, new, words
):
    edit(mine, old, new, file)
    for target in ("csv", "feedback"):
        assert stops(ta.export(target, "--allow-unfinished"), words)
    for run in (ta.run("merge", ta.results), ta.run("export", "--to", "marks")):
        assert (run.exit_code, words in run.output) == (0, True)


def test_a_change_that_moves_no_total_does_not_stop_the_export(ta, mine):
    other = ta.copy()
    shutil.rmtree(ta.folder)
    course = other.folder / "mine"
    edit(course, "A small course", "Another name")
    add_settings(course, "[workload]\nstudent_hours = 3")
    for file in course.glob("*/*.py"):
        file.write_text(file.read_text(), encoding="utf-8-sig", newline="\r\n")
    litter = ("__pycache__/a.pyc", ".ipynb_checkpoints/a.py", "checks.py~", "Thumbs.db")
    write_files(course / "p1_spread", dict.fromkeys(litter, b""))
    assert f"Course: {course} (" in other.export("csv").output
    assert other.canvas_grades() == {"a": 9.9}


def test_a_course_that_has_moved_is_asked_for_once(ta, mine, tmp_path):
    moved = mine.rename(tmp_path / "moved")
    assert stops(ta.try_grading(course=None), "Give its folder as --course")
    assert "Its folder was not found" in ta.export("csv").output
    assert ta.canvas_grades() == {"a": 9.9}
    assert ta.export("csv", "--course", moved).exit_code == 0
    edit(moved, "percent_per_day = 10", "percent_per_day = 50")
    assert stops(ta.export("csv"), "another deadline")
    assert f"Course: {moved}" in ta.take_in(course=None)


def test_a_course_that_was_renamed_is_found_beside_the_results(ta, mine):
    renamed = mine.rename(mine.with_name("renamed"))
    edit(renamed, "percent_per_day = 10", "percent_per_day = 50")
    assert stops(ta.export("csv"), "another deadline")


def test_without_the_course_a_merged_copy_with_other_settings_stops_the_export(ta, mine, tmp_path):
    other = ta.copy()
    edit(other.folder / "mine", "percent_per_day = 10", "percent_per_day = 50")
    other.take_in(course=None)
    assert ta.run("merge", other.results).exit_code == 0
    moved = mine.rename(tmp_path / "moved")
    assert stops(ta.export("csv", "--allow-unfinished"), "was graded with another deadline")
    assert ta.canvas_grades("--course", moved) == {"a": 9.9}


def test_on_another_laptop_the_course_is_found_beside_the_results(ta, mine):
    other = ta.copy()
    shutil.rmtree(ta.folder)
    assert f"Course: {other.folder / 'mine'}" in other.take_in(course=None)
    assert other.canvas_grades() == {"a": 9.9}


def test_another_tas_own_course_of_the_same_name_is_not_taken_for_it(ta, mine):
    other = ta.copy()
    shutil.rmtree(ta.folder)
    edit(other.folder / "mine", "seed = 7", "seed = 8")
    assert stops(other.try_grading(course=None), "its seed is not")
    assert stops(other.export("csv"), "its seed is not")


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [("seed = 7", "seed = 8", "its seed is not"), ("A small course", "Homework 3", "its title is")],
)
def test_another_course_is_refused(ta, mine, toy_copy, old, new, reason):
    edit(toy_copy, old, new)
    before = stored(ta)
    assert stops(ta.try_grading(course=toy_copy), reason)
    assert stored(ta) == before


def test_a_course_folder_that_is_reused_for_the_next_homework_is_refused(ta, mine):
    (mine / "p1_spread").rename(mine / "p3_next")
    edit(mine, "p1_spread", "p3_next")
    assert stops(ta.try_grading(course=mine), "it has 3_next in place of 1_spread")
    assert stops(ta.try_grading(course=None), "it has 3_next in place of 1_spread")
    edit(mine, "A small course", "Homework 3")
    assert stops(ta.try_grading(course=None), "become another course")
    assert ta.canvas_grades() == {"a": 9.9}


def test_the_course_is_changed_on_request_and_only_then_do_the_copies_merge(ta, mine, toy_copy):
    ta.decide("override", "a", "centre", score=2, reason="Copied")
    other = ta.copy()
    edit(toy_copy, "A small course", "Homework 3")
    ta.take_in(None, "--change-course", course=toy_copy)
    assert ta.canvas_grades() == {"a": 9}
    assert stops(ta.run("merge", other.results), "is from another homework")
    other.take_in(None, "--change-course", course=toy_copy)
    assert ta.run("merge", other.results).exit_code == 0


@pytest.mark.parametrize("kind", ["a notebook", "a PDF", "only the warm-up"])
def test_another_homeworks_download_is_refused(ta, mine, toy, kind):
    edit(mine, '["long"] }', '["long"], counts = false }')
    ta.take_in(course=None)
    files = {
        "a notebook": download(json.dumps({"cells": [{"source": "x = 1"}]}).encode()),
        "a PDF": {f"{student}/a.pdf": b"%PDF-1.4" for student in "abc"},
        "only the warm-up": download(solved_bytes(toy[1])),
    }
    before = stored(ta)
    assert stops(ta.try_grading(files[kind], course=None), "hold no notebook that counts")
    assert stored(ta) == before


def test_a_class_that_mostly_handed_in_something_else_can_be_graded_again(ta, work):
    ta.take_in({"a/a.ipynb": work(), "b/b.pdf": b"%PDF-1.4", "c/c.pdf": b"%PDF-1.4"})
    assert "Notebooks run: 0" in ta.take_in()


def test_the_other_commands_refuse_another_course(ta, mine, toy_copy):
    edit(toy_copy, "A small course", "Homework 3")
    before = stored(ta)
    for arguments in (["mark", "--no-browser"], ["merge", ta.results], ["export", "--to", "csv"]):
        assert stops(ta.run(*arguments, "--course", toy_copy), "is another course")
    assert stored(ta) == before
