"""A student's folder from commit 0ec00f9 takes a correction. Never regenerate it.

It is the core edition's problems 1 and 6, with answers. Its course is in release_0ec00f9.zip.
"""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from autograder.course.settings.config import read_course
from autograder.release.dist import audited_student_files
from autograder.release.packing import write_files, zip_bytes
from course_utils.notebook_file.label import read_label
from course_utils.notebook_file.reading import read_cells

pytestmark = pytest.mark.slow
HERE = Path(__file__).parent
STORED = HERE / "student_folder_0ec00f9.zip"
NOTEBOOKS = ("01_cost_sensitive_loss.ipynb", "06_scoring_rules.ipynb")


@pytest.fixture(scope="module")
def correction(tmp_path_factory):
    desk = tmp_path_factory.mktemp("desk")
    shutil.unpack_archive(HERE / "release_0ec00f9.zip", desk)
    source = desk / "course" / "p01_cost_sensitive_loss" / "notebook.py"
    text = source.read_text(encoding="utf-8")
    source.write_text(text.replace("## The loss", "## The corrected loss"), encoding="utf-8")
    course = read_course(desk / "course")
    return course.label, audited_student_files(course, lambda _: None)[0]


@pytest.fixture
def folder(tmp_path, correction):
    shutil.unpack_archive(STORED, tmp_path / "work")
    write_files(tmp_path / "work", {"new.zip": zip_bytes(correction[1])})
    return tmp_path / "work"


def python(folder, *arguments):
    """Run Python in the folder, whose own course_utils comes first."""
    command, variables = [sys.executable, *arguments], os.environ | {"PYTHONUTF8": "1"}
    run = subprocess.run(command, cwd=folder, env=variables, capture_output=True, encoding="utf-8")
    assert not run.stderr
    return run.stdout


def answers_in(folder):
    cells = [cell for name in NOTEBOOKS for cell in read_cells((folder / name).read_bytes())]
    return {cell.id: cell.source for cell in cells if cell.id.endswith("-answer")}


def require_updated(folder, files):
    for name in NOTEBOOKS:
        ids = [cell.id for cell in read_cells((folder / name).read_bytes())]
        assert ids == [cell.id for cell in read_cells(files[name])]
    support = {name: data for name, data in files.items() if not name.endswith(".ipynb")}
    assert {name: (folder / name).read_bytes() for name in support} == support


def test_its_own_code_takes_the_first_update_and_the_new_code_carries_on(folder, correction):
    label, files = correction
    answers, in_editor = answers_in(folder), (folder / NOTEBOOKS[0]).read_bytes()
    # Run All on the start page: one kernel runs the old update, and then the new hand-in.
    run_all = "import course_utils; course_utils.update('new.zip'); course_utils.hand_in()"
    report = python(folder, "-c", run_all)
    require_updated(folder, files)
    assert answers_in(folder) == answers
    assert "pass their public tests" in report
    assert "will lose marks" not in report
    assert "out of date" not in report
    assert "was not written" not in report

    assert "is older" in python(folder, "-m", "course_utils", "--update", STORED)
    (folder / NOTEBOOKS[0]).write_bytes(in_editor)
    assert f"{NOTEBOOKS[0]} is out of date" in python(folder, "-m", "course_utils")
    assert "Updated" in python(folder, "-m", "course_utils", "--update", "new.zip")
    require_updated(folder, files)
    assert answers_in(folder) == answers
    assert [read_label((folder / name).read_bytes()) for name in NOTEBOOKS] == [label, label]


def test_a_kernel_that_has_loaded_the_old_hand_in_still_zips_the_work(folder, correction):
    calls = "import course_utils as c; c.hand_in; c.update('new.zip'); c.hand_in()"
    assert "4 of 4 answered" in python(folder, "-c", calls)
    with zipfile.ZipFile(folder / "hand_in.zip") as archive:
        assert archive.read(NOTEBOOKS[0]) == (folder / NOTEBOOKS[0]).read_bytes()
    require_updated(folder, correction[1])


def test_the_new_code_updates_it_from_another_folder(folder, correction, tmp_path):
    label, files = correction
    answers = answers_in(folder)
    write_files(tmp_path / "new", files)
    python(tmp_path / "new", "-m", "course_utils", "--update", ".", "--folder", folder)
    require_updated(folder, files)
    assert answers_in(folder) == answers
    assert [read_label((folder / name).read_bytes()) for name in NOTEBOOKS] == [label, label]
