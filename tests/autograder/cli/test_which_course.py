"""A command finds its course, says which it is, and keeps other homeworks' files safe."""

import shutil

import nbformat
import pytest

from autograder.course.settings.config import SHIPPED_COURSE, read_course
from autograder.course.settings.finding import default_course
from autograder.release.dist import audited_student_files, build
from autograder.release.output_folder import refuse_another_homework
from autograder.release.packing import notebook_bytes, write_files, zip_bytes
from autograder.verify.notebooks import answered
from course_utils.errors import UserError
from course_utils.notebook_file.label import CourseLabel, read_label
from tests.classroom import command, stops
from tests.support import RIGHT, TOY


def edit(course, old, new):
    file = course / "course.toml"
    file.write_text(file.read_text().replace(old, new))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("standing", [".", "p1_spread", ".."])
@pytest.mark.parametrize("name", ["build", "verify"])
def test_the_course_that_one_stands_in_or_beside_is_used(toy_copy, monkeypatch, standing, name):
    monkeypatch.chdir(toy_copy / standing)
    said = command(name, "--only", "none").output
    assert f"Course: {toy_copy} (" in said and "full edition" in said
    assert "Choose from: 1_spread, 2_signs" in said
    given = command(name, "--only", "none", "--course", SHIPPED_COURSE)
    assert "(the shipped course" in given.output


def test_grade_and_new_use_the_course_that_one_stands_in(ta, toy_copy, work, monkeypatch):
    monkeypatch.chdir(toy_copy)
    assert f"Course: {toy_copy} (" in ta.take_in({"a/a.ipynb": work()}, course=None)
    assert ta.canvas_grades() == {"a": 11}
    assert "  statml lab --source\n" in command("new", "trees").output
    assert read_course(toy_copy).entries[-1].name == "trees"


def test_several_courses_are_listed_and_none_is_chosen(toy_copy, monkeypatch):
    shutil.copytree(toy_copy, toy_copy.with_name("other"))
    monkeypatch.chdir(toy_copy.parent)
    for arguments in (["build"], ["demo"], ["lab"], ["grade", "other", "--out", "results"]):
        assert stops(command(*arguments), "several courses here: course, other.")


def test_the_shipped_course_comes_last_even_in_a_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert default_course() == SHIPPED_COURSE
    write_files(tmp_path, {"autograder/cli/__init__.py": b"", "solutions/course.toml": b""})
    assert default_course() == tmp_path / "solutions"
    write_files(tmp_path, {"mine/course.toml": b""})
    assert default_course() == tmp_path / "mine"


def test_nothing_is_written_inside_a_problem(toy_copy, monkeypatch):
    monkeypatch.chdir(toy_copy / "p1_spread")
    before = contents(toy_copy)
    for arguments in (["build"], ["lab"], ["grade", "../p2_signs", "--out", "results"]):
        assert stops(command(*arguments), "would lie inside the problem")
    assert contents(toy_copy) == before


@pytest.fixture(scope="module", autouse=True)
def without_kernels():
    """Running the notebooks takes seconds, and nothing here depends on their outputs."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("autograder.release.answer_key.execute", lambda notebook, _: notebook)
        yield


@pytest.fixture(scope="module")
def built_once(tmp_path_factory):
    desk = tmp_path_factory.mktemp("desk")
    shutil.copytree(TOY, desk / "mine")
    build(read_course(desk / "mine"), desk / "dist")
    return desk


@pytest.fixture
def desk(built_once, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(built_once, tmp_path / "desk"))
    return tmp_path / "desk"


@pytest.fixture(params=["this release", "the last release"])
def either_desk(desk, request):
    if request.param == "the last release":
        (desk / "dist" / ".built_from.json").unlink()
    return desk


@pytest.mark.parametrize("folder", ["student", "colab", "answer_key"])
def test_a_build_labels_its_notebooks(built_once, folder):
    notebook = (built_once / "dist" / folder / "1_spread.ipynb").read_bytes()
    assert read_label(notebook) == CourseLabel("A small course for the tests", "full", False)


@pytest.mark.slow
def test_a_new_seed_changes_nothing_that_students_receive(desk):
    edit(desk / "mine", "seed = 7", "seed = 8")
    files, _ = audited_student_files(read_course(desk / "mine"))
    assert zip_bytes(files) == (desk / "dist" / "student.zip").read_bytes()


def test_another_homework_is_not_built_over_the_first(either_desk):
    other = shutil.copytree(TOY, either_desk / "other")
    edit(other, "A small course", "Homework 3")
    before = contents(either_desk / "dist")
    for course in (other, SHIPPED_COURSE):
        assert stops(command("build", "--course", course), "holds another homework: 'A small")
    assert contents(either_desk / "dist") == before


def test_a_second_copy_of_a_course_is_another_homework(desk):
    assert command("init", "other", "--course", "mine").exit_code == 0
    assert stops(command("build", "--course", "other"), "holds another homework")


def test_a_folder_that_is_reused_for_the_next_homework_needs_another_dist(either_desk):
    (either_desk / "mine" / "p1_spread").rename(either_desk / "mine" / "p3_next")
    edit(either_desk / "mine", "p1_spread", "p3_next")
    edit(either_desk / "mine", "A small course", "Homework 3")
    assert stops(command("build"), "holds another homework")


def test_a_few_notebooks_do_not_replace_the_whole_build(either_desk):
    before = contents(either_desk / "dist")
    assert stops(command("build", "--only", "2_signs"), "would lose 1_spread")
    assert contents(either_desk / "dist") == before


def test_a_course_that_was_edited_and_moved_is_the_same_homework(either_desk):
    moved = (either_desk / "mine").rename(either_desk / "moved")
    edit(moved, "seed = 7", "seed = 8")
    edit(moved, "p2_signs", "# p2_signs")
    refuse_another_homework(read_course(moved), either_desk / "dist")
    edit(moved, "A small course", "Homework 3")
    with pytest.raises(UserError, match="holds another homework"):
        refuse_another_homework(read_course(moved), either_desk / "dist")


@pytest.mark.slow
def test_a_course_is_built_again_after_edits_and_so_is_a_draft(desk):
    edit(desk / "mine", "A small course", "A corrected title")
    edit(desk / "mine", "seed = 7", "seed = 8")
    assert command("build").exit_code == 0
    for name in ("1_spread", "2_signs"):
        assert command("build", "--only", name, "--out", "draft").exit_code == 0
    assert [file.name for file in desk.glob("draft/colab/*")] == ["2_signs.ipynb"]


def test_a_working_copy_of_another_homework_is_left_alone(desk):
    shutil.copytree(desk / "dist" / "student", desk / "statml-work")
    assert stops(command("lab", "--course", SHIPPED_COURSE), "statml-work holds another homework")


@pytest.fixture
def lab(monkeypatch):
    """Runs `statml lab`, up to where JupyterLab would start."""
    monkeypatch.setattr("autograder.cli.trying._run_jupyterlab", lambda *_: None)
    return lambda: command("lab")


def test_a_working_copy_takes_an_edit_and_its_undoing_and_keeps_the_answers(desk, lab):
    shutil.copytree(desk / "dist" / "student", desk / "statml-work")
    notebook, source = desk / "statml-work/1_spread.ipynb", desk / "mine/p1_spread/notebook.py"
    notebook.write_bytes(notebook_bytes(answered(nbformat.read(notebook, 4), RIGHT)))
    for old, new in [("That is all.", "Goodbye."), ("Goodbye.", "That is all.")]:
        source.write_text(source.read_text().replace(old, new))
        run = lab()
        assert run.exit_code == 0, run.output
        text = notebook.read_text(encoding="utf-8")
        assert new in text and old not in text and "return min(x), max(x)" in text


def test_a_first_working_copy_replaces_no_file(desk, lab):
    write_files(desk / "statml-work", {"README.md": b"Mine."})
    assert stops(lab(), "README.md would be replaced")
    (desk / "statml-work" / "README.md").rename(desk / "statml-work" / "notes.md")
    assert lab().exit_code == 0
    assert (desk / "statml-work" / "notes.md").read_bytes() == b"Mine."
    notebook = (desk / "statml-work" / "1_spread.ipynb").read_bytes()
    assert notebook == (desk / "dist" / "student" / "1_spread.ipynb").read_bytes()
