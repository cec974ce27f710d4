"""A student's folder from release 0.1.0 (commit 09d1858) takes an update. Never regenerate it.

student_folder_0_1_0.zip is that release's build of problem 1, less its data, figures and pages.
"""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from autograder.course.settings.config import SHIPPED_COURSE, read_course
from autograder.release.dist import audited_student_files
from autograder.release.packing import write_files, zip_bytes
from course_utils.notebook_file.reading import read_cells

NOTEBOOK = "01_cost_sensitive_loss.ipynb"


@pytest.mark.slow
def test_the_new_release_updates_it_and_its_answers_still_pass(tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    shutil.unpack_archive(Path(__file__).with_name("student_folder_0_1_0.zip"), old)
    zipfile.ZipFile(Path(__file__).with_name("release_0_1_0.zip")).extract(NOTEBOOK, old)
    answers = {c.source for c in read_cells((old / NOTEBOOK).read_bytes()) if "-answer" in c.id}
    course = read_course(SHIPPED_COURSE).only(["01"])
    files, _ = audited_student_files(course, lambda _: None)
    write_files(new, files | {"student.zip": zip_bytes(files)})

    def course_utils(folder, *arguments):
        command = [sys.executable, "-m", "course_utils", *arguments]
        return subprocess.run(
            command, cwd=folder, check=True, capture_output=True, text=True
        ).stdout

    assert "Updated" in course_utils(new, "--update", "student.zip", "--folder", old)
    cells = read_cells((old / NOTEBOOK).read_bytes())
    assert {cell.source for cell in cells if "-answer" in cell.id} == answers
    assert [cell.id for cell in cells] == [cell.id for cell in read_cells(files[NOTEBOOK])]
    assert (old / "start_here.ipynb").read_text().count("hand_in()") == 1
    assert not (old / "course_utils" / "handing_in.py").exists()
    report = course_utils(old)
    assert "7 of 7 answered" in report
    assert "or are well formed: 5" in report
