"""A problem's figures.py reaches its own students and its own grader, and no others."""

import io
import zipfile
from dataclasses import replace

import pytest

from autograder.course.problem.figures import read_figures
from autograder.course.settings.config import read_course
from autograder.release.grading_zips import grading_zips
from autograder.release.packing import write_files
from autograder.release.student_folder import student_files
from course_utils.errors import UserError
from tests.support import TOY

COURSE = read_course(TOY)


def with_figures(built, **figures):
    return replace(built, problem=replace(built.problem, figures=figures))


def figures_in(files):
    names = [name for name in files if "course_utils/demos" in name and "__init__" not in name]
    return {name: files[name] for name in names}


@pytest.mark.parametrize(
    "line",
    [
        "from course_utils.demos import trees as demos",
        "from course_utils.demos import (\n    trees,\n)",
        "from course_utils.demos.trees import forest",
        "import course_utils.demos.trees",
    ],
)
def test_every_form_of_import_finds_the_problems_own_file(tmp_path, line):
    saved_on_windows = "\ufeff# Café\r\n".encode()
    write_files(tmp_path, {"notebook.py": line.encode(), "figures.py": saved_on_windows})
    assert read_figures(tmp_path) == {"trees": "# Café\n"}


@pytest.mark.parametrize(
    ("names", "files", "words"),
    [
        ("trees", {}, "notebook.py, line 1: there is no figures.py"),
        ("trees, forest", {"figures.py": b""}, "as trees and as forest. Use one name"),
        ("trees", {"figures.py": b"\nx = (1"}, "figures.py, line 2: SyntaxError"),
        ("trees", {"figures.py": b"# Caf\xe9"}, "figures.py: .* Save it again as UTF-8"),
    ],
)
def test_a_mistake_is_named(tmp_path, names, files, words):
    script = f"from course_utils.demos import {names}".encode()
    write_files(tmp_path, files | {"notebook.py": script})
    with pytest.raises(UserError, match=words):
        read_figures(tmp_path)


def test_a_file_that_is_not_imported_is_kept_from_students(tmp_path, capsys):
    write_files(tmp_path, {"notebook.py": b"# from course_utils.demos import x", "figures.py": b""})
    assert read_figures(tmp_path) == {}
    assert "students do not get this file" in capsys.readouterr().err


def test_students_get_the_figures_of_their_course_alone(toy):
    built = [with_figures(toy[0], one="FIRST"), toy[1]]
    assert figures_in(student_files(COURSE, built)) == {"course_utils/demos/one.py": b"FIRST"}
    with pytest.raises(UserError, match="imports other figures as `one`"):
        student_files(COURSE, [built[0], with_figures(toy[1], one="SECOND")])


def test_a_grading_zip_holds_the_figures_of_its_own_notebooks_alone(toy):
    built = [with_figures(toy[0], one="FIRST_FIGURE"), with_figures(toy[1], two="SECOND_FIGURE")]
    held, for_otter = {}, {}
    for name, data in grading_zips(COURSE, built).items():
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            files = {file: archive.read(file) for file in archive.namelist()}
        everything = b"".join(files.values())
        held[name] = [b"FIRST_FIGURE" in everything, b"SECOND_FIGURE" in everything]
        for_otter[name] = figures_in(files)
    assert held == {
        "1_spread.zip": [True, False],
        "2_signs.zip": [False, True],
        "homework.zip": [True, True],
        "homework_long.zip": [True, True],
        "homework_short.zip": [True, False],
    }
    assert for_otter["2_signs.zip"] == {"files/course_utils/demos/two.py": b"SECOND_FIGURE"}
