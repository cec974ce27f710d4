"""The real course, whole."""

import json
import os
import subprocess
import sys
import venv
import zipfile

import nbformat
import numpy as np
import pytest

from autograder.release.answer_key import execute
from autograder.release.packing import notebook_bytes, write_files
from autograder.verify.notebooks import answered
from tests.support import read_scores, statml

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("shipped")]


def test_an_untouched_notebook_runs_without_a_traceback(shipped, tmp_path):
    with zipfile.ZipFile(shipped[0] / "student.zip") as archive:
        archive.extractall(tmp_path)
    for path in sorted(tmp_path.glob("*.ipynb")):
        cells = execute(nbformat.read(path, 4), tmp_path).cells
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        assert outputs
        assert [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"] == []
        assert "cannot be drawn" not in json.dumps(outputs)


def test_stock_otter_gives_the_same_scores(shipped, tmp_path):
    dist, built = shipped
    rng, notebooks = np.random.default_rng(0), {}
    for built_problem in built:
        name, questions = built_problem.problem.name, built_problem.problem.questions
        wrong = {q.id: [a.source for a in q.attempts if a.diagnosis] for q in questions if q.check}
        mistaken = answered(
            built_problem.student_notebook, {q: str(rng.choice(s)) for q, s in wrong.items()}
        )
        notebooks[f"wrong/{name}.ipynb"] = notebook_bytes(mistaken)
        notebooks[f"blank/{name}.ipynb"] = (dist / "student" / f"{name}.ipynb").read_bytes()
        notebooks[f"right/{name}.ipynb"] = (dist / "answer_key" / f"{name}.ipynb").read_bytes()
    write_files(tmp_path / "class", notebooks)
    assert statml("grade", tmp_path / "class", "--out", tmp_path / "results").returncode == 0
    ours = {(r["student"], r["question"]): r for r in read_scores(tmp_path / "results")}
    # JupyterLab brings this optional package, and otter would spend most of its time importing it.
    write_files(tmp_path / "without", {"rfc3987_syntax.py": b"raise ImportError"})
    environment, compared = os.environ | {"PYTHONPATH": str(tmp_path / "without")}, 0
    for path in sorted((tmp_path / "class").glob("*/*.ipynb")):
        grading_zip, student = dist / "grading" / f"{path.stem}.zip", path.parent.name
        command = [sys.executable, "-m", "otter", "run", "-a", grading_zip, "-o", tmp_path, path]
        subprocess.run(command, check=True, capture_output=True, cwd=tmp_path, env=environment)
        for test in json.loads((tmp_path / "results.json").read_text())["tests"][1:]:
            row = ours[student, test["name"]]
            assert (float(row["score"]), float(row["max_score"])) == (
                test["score"],
                test["max_score"],
            )
            assert (row["status"] == "correct") == (student == "right")
            compared += 1
    assert compared == 3 * sum(len(built_problem.tests) for built_problem in built)


def test_the_student_zip_needs_only_its_own_requirements(shipped, tmp_path):
    dist, folder = shipped[0], tmp_path / "homework"
    with zipfile.ZipFile(dist / "student.zip") as archive:
        archive.extractall(folder)
    venv.create(folder / ".venv", with_pip=True)

    def python(*arguments):
        command = [folder / ".venv/bin/python", *arguments]
        return subprocess.run(
            command, cwd=folder, check=True, capture_output=True, text=True
        ).stdout

    python("-m", "pip", "install", "--no-compile", "-r", "requirements.txt")
    installed = python("-m", "pip", "list")
    assert "statml" not in installed
    assert "otter" not in installed
    keys = {key.name: key.read_bytes() for key in (dist / "answer_key").glob("*.ipynb")}
    write_files(folder, keys)
    python("-m", "nbconvert", "--execute", "--inplace", *keys)
    for name in keys:
        text = (folder / name).read_text()
        assert "public tests passed" in text
        assert not any(sign in text for sign in (": not yet", ": waiting", "statml_note"))
    report = python("-m", "course_utils")
    assert report.count("pass their public tests") == len(keys)
    assert "WARNING" not in report
    assert "<math" in (folder / "written_answers.html").read_text(encoding="utf-8")
    assert statml("grade", folder / "hand_in.zip", "--out", tmp_path / "results").returncode == 0
    assert {row["status"] for row in read_scores(tmp_path / "results")} == {"correct", "unmarked"}
