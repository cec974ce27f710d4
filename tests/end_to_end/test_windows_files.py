"""Windows has its own rules for files: their names, and changes to one that is open."""

import errno
import re
from dataclasses import replace
from pathlib import Path

import pytest

from autograder.course.settings.config import read_course
from autograder.release.dist import build
from course_utils.errors import UserError
from tests.support import TOY


@pytest.mark.parametrize(
    ("name", "words"), [("aux", "Windows allows no file"), ("Centre", "from centre's")]
)
def test_an_id_that_cannot_name_a_test_file_is_refused(toy_copy, name, words):
    for file in toy_copy.glob("p1_spread/*.py"):
        file.write_text(re.sub(r"\bspread\b", name, file.read_text()))
    with pytest.raises(UserError, match=f"question {name}: .*{words}"):
        build(read_course(toy_copy).only(["1_spread"]), toy_copy / "dist")


@pytest.mark.slow
def test_a_build_that_an_open_file_stops_can_be_run_again(tmp_path, monkeypatch):
    def refusing(change):
        def change_unless_open(path, *arguments, **options):
            if path == student_zip:
                raise PermissionError(errno.EACCES, "The file is in use", str(path))
            return change(path, *arguments, **options)

        return change_unless_open

    course, student_zip = read_course(TOY).only(["2_signs"]), tmp_path / "student.zip"
    build(course, tmp_path)
    first, renamed = student_zip.read_bytes(), replace(course, title="Another title")
    with monkeypatch.context() as patch:
        for method in ("unlink", "write_bytes"):
            patch.setattr(Path, method, refusing(getattr(Path, method)))
        with pytest.raises(PermissionError):
            build(renamed, tmp_path)
    build(renamed, tmp_path)
    assert student_zip.read_bytes() != first
