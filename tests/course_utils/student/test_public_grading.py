"""The hand-in's run of the grader, from a student folder as it is handed out."""

import base64
import json
import re
import subprocess
import sys
import zipfile
from contextlib import nullcontext
from functools import partial

import pytest

from autograder.course.settings.config import read_course
from autograder.release.packing import write_files
from autograder.release.student_folder import student_files
from course_utils.engine.sandbox.limits import Limits
from course_utils.student import handing_in
from course_utils.student.handing_in import grader_program, report_and_zip
from tests.support import RIGHT, TOY, solved, solved_bytes


@pytest.fixture
def folder(tmp_path, toy):
    write_files(tmp_path, student_files(read_course(TOY), toy))
    return tmp_path


def hand_in(folder):
    done = subprocess.run(
        [sys.executable, "-m", "course_utils"], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def warm_hand_in(monkeypatch, best_launcher):
    """Hands in with the grader's program run in this process, on a sandbox that is already warm."""

    def grade(homework, archive, _):
        return list(grader_program.grade_zip(homework, archive))[-1]

    sandbox = nullcontext(lambda: best_launcher)
    monkeypatch.setattr(grader_program, "warming_up", lambda *_, **__: sandbox)
    monkeypatch.setattr(handing_in, "grade_with_public_tests", grade)
    return lambda folder: report_and_zip("", folder)[0]


def cause(report, question):
    return re.search(rf"WARNING: {question} (?:will|may) lose marks.((\n {{8}}.*)+)", report)[1]


@pytest.mark.slow
def test_each_answer_that_will_lose_marks_is_named_with_its_cell_and_cause(folder, toy):
    broken = {
        "centre": "def centre(x):\n    return x - np.mean(x",
        "spread": "def spread(x):\n    return lowest(x), max(x)",
        "square_root": "import helpers\ndef square_root(y):\n    return helpers.root(y)",
    }
    notebook = solved(toy[0], **broken)
    change_of_mind = {"cell_type": "code", "source": 'robust_centre = "mean"', "metadata": {}}
    notebook["cells"].append(change_of_mind)
    files = {"1_spread.ipynb": json.dumps(notebook).encode()}
    files["2_signs.ipynb"] = solved_bytes(toy[1], **broken)
    write_files(folder, files | {"helpers.py": b"root = lambda y: y ** 0.5"})
    report = hand_in(folder)
    assert re.search(r"cell \d+, line 2 .*'\(' was never closed", cause(report, "centre"))
    assert re.search(r"(?s)'lowest' is not defined.*cell \d+", cause(report, "spread"))
    assert "the grader does not have `helpers`" in cause(report, "square_root")
    assert "below the last check" in cause(report, "robust_centre")
    assert "answers that will lose marks: centre, spread, square_root." in report
    assert "2 of 2: " in report
    assert len(zipfile.ZipFile(folder / "hand_in.zip").namelist()) == 2


def test_a_wrong_choice_is_not_given_away(folder, toy, warm_hand_in):
    wrong = RIGHT["robust_centre"].replace("median", "mean")
    write_files(folder, {"1_spread.ipynb": solved_bytes(toy[0], robust_centre=wrong)})
    report = warm_hand_in(folder)
    assert "pass their public tests, or are well formed: 4" in report
    assert "WARNING" not in report


def test_the_zip_is_written_even_if_the_run_fails(folder, toy, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(folder / "no_python"))
    report, written = report_and_zip("", folder)
    assert written
    assert "not every notebook was run" in report


def test_a_program_that_cannot_start_has_its_error_shown(folder, monkeypatch):
    write_files(folder, {"broken/psutil.py": b"raise ImportError('psutil is damaged')"})
    monkeypatch.setenv("PYTHONPATH", str(folder / "broken"))
    report, written = report_and_zip("", folder)
    assert written
    assert "run as the grader will (ImportError: psutil is damaged)" in report


@pytest.mark.slow
def test_an_endless_loop_costs_only_its_own_question(folder, toy, warm_hand_in, monkeypatch):
    monkeypatch.setattr(grader_program, "Limits", partial(Limits, 2))
    loop = "def centre(x):\n    while True:\n        pass"
    write_files(folder, {"1_spread.ipynb": solved_bytes(toy[0], centre=loop)})
    report = warm_hand_in(folder)
    assert "ran for more than 2 s" in cause(report, "centre")
    assert "answers that will lose marks: centre." in report


@pytest.mark.slow
def test_a_notebook_that_is_too_large_gets_a_warning_and_a_way_out(folder, toy, warm_hand_in):
    notebook = solved(toy[0])
    photo = base64.b64encode(b"\x89PNG" + bytes(80 * 2**20)).decode()
    notebook["cells"][-1]["attachments"] = {"a.png": {"image/png": photo}}
    (folder / "1_spread.ipynb").write_text(json.dumps(notebook))
    report = warm_hand_in(folder)
    assert re.search("CANNOT BE GRADED.*over the limit of 100 MB", report)
    assert f"The largest pictures are in cell {len(notebook['cells'])} (107 MB)" in report
