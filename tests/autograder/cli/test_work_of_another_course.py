"""Work that was built from another course or edition is refused, and ordinary edits are not."""

import json
import shutil
from dataclasses import asdict, replace

import pytest

from autograder.course.settings.config import SHIPPED_COURSE, read_course
from autograder.grading.wrong_download import require_work_for
from autograder.release.packing import write_files
from course_utils.errors import UserError
from course_utils.notebook_file.label import LABEL_KEY, CourseLabel, read_label
from tests.classroom import stops
from tests.support import ROOT, add_settings, open_download, solved

FULL = CourseLabel("A small course for the tests", "full", is_shipped=False)
CORE = replace(FULL, edition="core")


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


@pytest.fixture
def course(toy_copy):
    """Its core edition leaves out `spread`."""
    edit(toy_copy / "p1_spread" / "notebook.py", 'part="a"', 'part="a" core="off"')
    edit(toy_copy / "course.toml", "seed = 7", 'seed = 7\nedition = "full"')
    return toy_copy


@pytest.fixture
def notebook(toy):
    def notebook(label, is_labelled=True):
        data = solved(toy[0], zero_sum_proof="")
        if label.edition == "core":
            data["cells"] = [c for c in data["cells"] if "to spread follows" not in c["source"]]
        if is_labelled:
            data["metadata"][LABEL_KEY] = asdict(label)
        return json.dumps(data).encode()

    return notebook


@pytest.fixture
def check(tmp_path):
    """Checks a class, given each student's notebook, and runs none of them."""

    def check(course, *notebooks):
        folder, course = tmp_path / "class", read_course(course)
        shutil.rmtree(folder, ignore_errors=True)
        write_files(folder, {f"s{n:02}/a.ipynb": data for n, data in enumerate(notebooks)})
        with open_download(folder, [entry.name for entry in course.entries]) as download:
            return require_work_for(course, tmp_path / "results", folder, download.uploads, False)

    return check


@pytest.mark.parametrize("is_labelled", [True, False], ids=["labelled", "unlabelled"])
@pytest.mark.parametrize(("built", "graded"), [(CORE, FULL), (FULL, CORE)], ids=["core", "full"])
def test_another_edition_is_refused_on_the_first_run(
    ta, course, notebook, built, graded, is_labelled
):
    edit(course / "course.toml", '"full"', f'"{graded.edition}"')
    run = ta.try_grading({"a/a.ipynb": notebook(built, is_labelled)}, course=course)
    assert stops(run, f'write edition = "{built.edition}"')
    refusal = run.output.partition("Error")[2]
    assert "core edition" in refusal and "full edition" in refusal
    assert not ta.results.exists()


def test_an_instructors_full_copy_is_not_taken_for_the_shipped_course(check, tmp_path):
    shipped = (ROOT / "notebooks" / "01_cost_sensitive_loss.ipynb").read_bytes()
    assert check(SHIPPED_COURSE, shipped) == [read_label(shipped)]
    copy = shipped.replace(b'"is_shipped": true', b'"is_shipped": false')
    with pytest.raises(
        UserError, match=r"the instructor's course 'Homework 2.* the shipped course"
    ):
        check(SHIPPED_COURSE, copy)


def test_another_course_is_refused_by_its_label_or_its_questions(check, course, notebook):
    with pytest.raises(UserError, match=r"'Homework 3'.* 'A small course"):
        check(course, notebook(replace(FULL, title="Homework 3")))
    with pytest.raises(UserError, match=r"another course, which has 1_spread, .*'Homework 2"):
        check(SHIPPED_COURSE, notebook(FULL, is_labelled=False))


@pytest.mark.parametrize("is_labelled", [True, False])
def test_a_few_students_with_another_edition_are_no_refusal(check, course, notebook, is_labelled):
    core, full = notebook(CORE, is_labelled), notebook(FULL, is_labelled)
    # The sample takes every second student, so most of it has the core edition.
    assert check(course, *[core, full] * 4, *[full] * 4) == [FULL]


@pytest.mark.parametrize("is_labelled", [True, False])
@pytest.mark.parametrize(
    ("built", "line"),
    [
        (CORE, 'spread = { use = "graded" }'),
        (CORE, 'centre = { use = "void", points = 9 }'),
        (FULL, 'spread = { use = "off" }'),
        (FULL, 'spread = { use = "void" }'),
    ],
)
def test_an_edit_after_release_is_no_refusal(check, course, notebook, built, line, is_labelled):
    edit(course / "course.toml", '7\nedition = "full"', f'8\nedition = "{built.edition}"')
    add_settings(course, f"[questions]\n{line}")
    assert check(course, notebook(built, is_labelled)) == [built]


def test_a_void_that_would_do_nothing_is_refused(check, course, notebook):
    edit(course / "course.toml", '"full"', '"core"')
    add_settings(course, '[questions]\nspread = { use = "void" }')
    with pytest.raises(UserError, match="voids spread, which the core edition leaves out"):
        check(course, notebook(CORE))
    was_turned_on = notebook(FULL, is_labelled=False)
    assert check(course, was_turned_on) == [CORE]


def test_a_corrected_title_is_accepted_for_good_but_another_edition_is_not(ta, course, notebook):
    ta.take_in({"a/a.ipynb": notebook(FULL)}, course=course)
    edit(course / "course.toml", "A small course", "A corrected title")
    for _ in range(2):
        ta.take_in(course=None)
    edit(course / "course.toml", '"full"', '"core"')
    assert stops(ta.try_grading(course=None), "was built from")


@pytest.mark.parametrize("is_labelled", [True, False])
def test_insisting_once_is_enough(ta, course, notebook, is_labelled):
    files = {"a/a.ipynb": notebook(CORE, is_labelled)}
    assert "graded all the same" in ta.take_in(files, "--change-course", course=course)
    assert "Notebooks run: 0" in ta.take_in(course=None)


@pytest.mark.parametrize("metadata", [None, [], {LABEL_KEY: 1}, {LABEL_KEY: {"title": []}}])
def test_a_damaged_label_is_no_label(metadata):
    assert read_label(json.dumps({"cells": [], "metadata": metadata}).encode()) is None
