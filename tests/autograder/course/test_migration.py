"""A course of release 0.1.0 has no figures.py, and is given the figures that it was written for."""

import hashlib
import shutil

import pytest

from autograder.course import migration
from autograder.course.problem.dry_run import dry_run
from autograder.course.problem.figures import read_figures
from autograder.course.problem.loading import load_problem
from autograder.course.settings.config import read_course
from autograder.errors import warn
from tests.support import ROOT

NAME = "p01_cost_sensitive_loss"
RELEASED = migration.released_figures()


@pytest.fixture
def course(tmp_path):
    shutil.unpack_archive(ROOT / "tests" / "released" / "release_0_1_0.zip", tmp_path)
    assert not (tmp_path / "course" / NAME / "figures.py").exists()
    return tmp_path / "course"


def test_its_figures_are_copied_in_once_and_draw(course, capsys):
    (listed,) = read_course(course).entries
    file = course / NAME / "figures.py"
    assert file.read_bytes() == RELEASED[NAME]
    assert "figures.py: this was added" in capsys.readouterr().err
    dry_run(load_problem(listed))
    file.write_text("EDITED = 1")
    warn.cache_clear()
    read_course(course)
    assert read_figures(course / NAME) == {NAME: "EDITED = 1"}
    assert capsys.readouterr().err == ""


def test_a_read_only_course_gets_the_same_figures(course, monkeypatch):
    def refuse(*_):
        raise PermissionError

    # Permissions would not stop a test that runs as root.
    monkeypatch.setattr(migration, "write_whole", refuse)
    (listed,) = read_course(course).entries
    assert load_problem(listed).figures == {NAME: RELEASED[NAME].decode()}


def test_a_problem_that_imports_two_released_modules_keeps_both(course):
    notebook = course / NAME / "notebook.py"
    notebook.write_bytes(notebook.read_bytes().replace(b" as demos", b" as demos, p04_lda"))
    read_course(course)
    assert read_figures(course / NAME).keys() == {NAME, "p04_lda"}


def test_the_released_figures_are_unchanged_and_still_import():
    digest = hashlib.sha256(repr(sorted(RELEASED.items())).encode()).hexdigest()
    assert digest[:16] == "57c39577b15d7ba3"
    for source in RELEASED.values():
        exec(source, {"__name__": "released"})
