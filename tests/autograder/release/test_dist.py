import json
import re
import subprocess
import sys
import zipfile
from dataclasses import replace

import pytest

from autograder.course.settings.config import read_course
from autograder.release.assigning import assign
from autograder.release.dist import build
from course_utils.errors import UserError
from tests.support import TOY, read_scores, statml


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    out = tmp_path_factory.mktemp("dist")
    build(read_course(TOY), out)
    return out


@pytest.mark.slow
def test_two_builds_give_the_same_zips_and_handout(dist, tmp_path):
    assert statml("build", "--course", TOY, "--out", tmp_path).returncode == 0
    zips = sorted(path.relative_to(dist).as_posix() for path in dist.rglob("*.zip"))
    assert {"grading/1_spread.zip", "grading/homework.zip", "student.zip"} < set(zips)
    for name in (*zips, "handout.html"):
        assert (tmp_path / name).read_bytes() == (dist / name).read_bytes()


def test_a_new_seed_changes_hidden_tests_alone(toy):
    other = assign(toy[0].problem, seed=8)
    assert other.public_test_files == toy[0].public_test_files
    assert other.student_notebook == toy[0].student_notebook
    for test in ("tests/centre.py", "tests/coin_variance.py"):
        assert other.grading_files[test] != toy[0].grading_files[test]


def test_a_grading_zip_holds_no_reference_or_attempt(dist):
    with zipfile.ZipFile(dist / "grading" / "1_spread.zip") as archive:
        assert not [name for name in archive.namelist() if "__pycache__" in name]
        tests = archive.read("tests/centre.py").decode()
    assert "np.subtract" not in tests
    assert "np.median" not in tests


def test_students_get_a_signature_and_the_key_gets_the_helper(dist):
    def answer(side):
        cells = json.loads((dist / side / "1_spread.ipynb").read_text())["cells"]
        return "".join(next(cell["source"] for cell in cells if cell["id"] == "centre-answer"))

    assert answer("student") == 'def centre(x):\n    """x with a mean of zero."""\n    ...'
    assert answer("answer_key").startswith("def average(x):\n    # A helper")
    assert "    total = np.sum(x)\n" in answer("answer_key")


def test_the_keys_page_has_typeset_maths_and_needs_no_network(dist):
    page = (dist / "answer_key" / "1_spread.html").read_text()
    assert "<mi>N</mi>" in page
    assert not re.search(r"<script|(src|href)=.http", page)


@pytest.mark.slow
def test_the_student_folder_alone_writes_the_page_and_only_it_needs_the_libraries(dist, tmp_path):
    with zipfile.ZipFile(dist / "student.zip") as archive:
        archive.extractall(tmp_path)
    subprocess.run([sys.executable, "-m", "course_utils", "short"], cwd=tmp_path, check=True)
    assert "Not answered." in (tmp_path / "written_answers.html").read_text(encoding="utf-8")
    assert "math-core" in (tmp_path / "requirements.txt").read_text()
    with zipfile.ZipFile(dist / "grading" / "1_spread.zip") as archive:
        packages = archive.read("pins/packages.txt")
    assert b"sympy" in packages
    assert b"math-core" not in packages


def test_on_paper_the_handout_has_stubs_and_the_key_has_answers(dist, page):
    page.emulate_media(media="print")
    printed = []
    for name in ("handout/1_spread.html", "answer_key/1_spread.html", "handout.html"):
        page.goto((dist / name).as_uri())
        printed.append(page.inner_text("body"))
    handout, key, whole = printed
    for words in ("(a) spread · code · 4 points", '"""x with a mean of zero."""', "14 points"):
        assert words in handout
        assert words in key
    # The second is what a demo prints, given the model answer.
    for words in ("np.subtract", "[-1.  0.  1.]", "nothing is left over"):
        assert words in key
        assert words not in whole
    for words in ("Hint", "grader.check", "Before you leave"):
        assert words not in handout + key
    assert whole.index("zero_sum_proof") < whole.index("square_root")
    assert "Find the mean first" not in page.content()


def test_the_answer_key_handed_in_gets_full_marks(dist, ta):
    ta.take_in({f"key/{path.name}": path.read_bytes() for path in dist.glob("answer_key/*.*")})
    rows = read_scores(ta.results)
    assert [row["status"] for row in rows] == [*["correct"] * 4, "unmarked", "correct"]


def test_a_rebuild_never_replaces_someones_work(tmp_path):
    work = tmp_path / "student" / "1_spread.ipynb"
    work.parent.mkdir()
    work.write_text("mine")
    with pytest.raises(UserError, match="Move it away"):
        build(read_course(TOY), tmp_path)
    assert work.read_text() == "mine"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("# That is all.", "# Recall: robust_centre = 'median'", "Students would receive"),
        ("print(centre(demo_values))", "centre(demo_values)[9]", "question centre: .*\nIndexError"),
    ],
)
@pytest.mark.slow
def test_a_leak_or_a_broken_demo_stops_the_build(toy_copy, tmp_path, old, new, words):
    script = toy_copy / "p1_spread" / "notebook.py"
    script.write_text(script.read_text().replace(old, new))
    course = read_course(toy_copy)
    with pytest.raises(UserError, match=words):
        build(replace(course, entries=course.entries[:1]), tmp_path / "out")
    assert not (tmp_path / "out").exists()
