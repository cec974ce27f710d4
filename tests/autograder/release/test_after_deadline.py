"""What practice.zip holds, what it must not, and that drills stay out of the homework."""

import io
import json
import shutil
import zipfile
from dataclasses import replace

import pytest

from autograder.course.problem.loading import load_problem
from autograder.course.settings.config import SHIPPED_COURSE, question_ids, read_course
from autograder.release import find_the_flaw
from autograder.release.after_deadline import after_deadline_files
from autograder.release.assigning import assign
from autograder.release.audit import LeakAudit, texts_in
from autograder.release.dist import build
from autograder.release.packing import write_files
from autograder.release.practice_drills import drill_files
from autograder.release.student_folder import student_files
from course_utils.errors import UserError
from course_utils.student.handing_in.gathering import gather
from tests.drills_to_practise import DRILLS, with_drills
from tests.support import TOY, add_settings


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return read_course(with_drills(shutil.copytree(TOY, tmp_path_factory.mktemp("toy") / "course")))


@pytest.fixture(scope="module")
def problems(course, toy):
    return [
        replace(built, problem=replace(built.problem, folder=listed.folder))
        for built, listed in zip(toy, course.entries, strict=True)
    ]


@pytest.fixture(scope="module")
def student(course, problems):
    return student_files(course, problems)


@pytest.fixture(scope="module")
def built(course, problems, student):
    return after_deadline_files(course, problems, student)


@pytest.fixture(scope="module")
def audit(problems):
    return LeakAudit(problems)


def unzipped(built):
    archive = zipfile.ZipFile(io.BytesIO(built["after_deadline/practice.zip"]))
    return {name: archive.read(name) for name in archive.namelist()}


def test_it_has_answers_and_drills_but_no_rubric_or_hidden_test(built, audit):
    files = unzipped(built)
    assert files["practice/practice_drills/1_spread/drills.py"] == DRILLS.encode()
    outside_library = {name: data for name, data in files.items() if "/course_utils/" not in name}
    found = "\n".join(audit.find_leaks(outside_library))
    assert "model_answers.html holds the model answer" in found
    assert "model_answers.html holds the solution" in found
    assert "rubric" not in found.lower()
    assert "hidden" not in found


def test_another_seed_gives_the_same_bytes(course, problems, student, built):
    others = [assign(each.problem, seed=8) for each in problems]
    assert after_deadline_files(replace(course, seed=8), others, student) == built


def test_among_the_homework_it_replaces_nothing_and_is_never_handed_in(built, student, tmp_path):
    assert unzipped(built).keys().isdisjoint(student)
    write_files(tmp_path, student | unzipped(built))
    chosen = gather(tmp_path, "long").chosen.values()
    assert [each.saved.name for each in chosen] == ["1_spread.ipynb", "2_signs.ipynb"]


def test_a_course_with_no_drills_gets_the_model_answers(toy, student):
    built = after_deadline_files(read_course(TOY), toy, student)
    assert list(built) == ["after_deadline/practice.zip"]
    assert "practice.ipynb" not in unzipped(built)["practice/README.md"].decode()
    assert "nothing is left over" in texts_in(unzipped(built))["practice/model_answers.html"]


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        ("for_students/drills.py", "", "staff file"),
        ("for_students/extra.py", DRILLS, "staff marker"),
        ("for_students/extra.py", DRILLS.replace("@drill", "").replace("up", ""), "the drill mean"),
        (
            "handout.html",
            "<p>Add up the three values, which gives <math>7</math>, and then divide that total by"
            " how many there are.",
            "the drill mean",
        ),
    ],
)
def test_the_audit_finds_a_planted_drill(audit, name, text, found):
    assert found in "\n".join(audit.find_leaks({name: text.encode()}))


def test_a_drill_among_the_students_files_stops_the_build(toy_copy, tmp_path):
    write_files(with_drills(toy_copy), {"p1_spread/for_students/more.py": DRILLS.encode()})
    with pytest.raises(UserError, match=r"more\.py holds the drill mean"):
        build(read_course(toy_copy).only(["1_spread"]), tmp_path / "dist")


def drills_of(folder):
    course = read_course(folder)
    return drill_files(course, list(map(load_problem, course.entries)))


def test_a_drill_goes_with_the_questions_that_it_practises(toy_copy):
    add_settings(with_drills(toy_copy), '[questions]\nrobust_centre = { use = "off" }')
    (topic,) = json.loads(drills_of(toy_copy)["practice_drills/catalogue.json"])["topics"]
    assert topic["drills"] == ["mean", "why_centre"]


def test_a_drill_takes_its_helpers_along_but_never_the_checks(toy_copy):
    folder = with_drills(toy_copy) / "p1_spread"
    write_files(folder, {"drills.py": f"from . import aid\n{DRILLS}".encode(), "aid.py": b""})
    assert "practice_drills/1_spread/aid.py" in drills_of(toy_copy)
    (folder / "aid.py").write_text("from .checks import CHECKS")
    with pytest.raises(UserError, match=r"aid\.py, line 1: .*`checks` does not"):
        drills_of(toy_copy)


def test_find_the_flaw_is_never_built_beside_the_homework(tmp_path):
    course = read_course(SHIPPED_COURSE).only(["02", "find_the_flaw"])
    with pytest.raises(UserError, match="Take it out of"):
        build(course, tmp_path)


def test_find_the_flaw_shows_nothing_of_a_problem_that_is_not_set():
    whole = read_course(SHIPPED_COURSE)
    assert find_the_flaw.built_for_practice(replace(whole, entries=whole.entries[:2])) is None
    built = find_the_flaw.built_for_practice(replace(whole, entries=whole.entries[:3]))
    assert len(question_ids(built.problem.folder)) > 2
    assert [question.id for question in built.problem.questions] == [
        "flip_wrong_line",
        "flip_repair",
    ]
    assert "Hessian" not in json.dumps(built.student_notebook)
