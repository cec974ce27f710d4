"""The real course, whole."""

import json
import os
import zipfile

import nbformat
import numpy as np
import pytest

from autograder.release.answer_key import execute
from autograder.release.packing import notebook_bytes, write_files
from autograder.verify.notebooks import answered
from tests.classroom import graded_rows
from tests.fetching import new_environment, run
from tests.support import in_one_python

pytestmark = pytest.mark.slow


def test_an_untouched_notebook_runs_without_a_traceback(shipped, tmp_path):
    with zipfile.ZipFile(shipped[0] / "student.zip") as archive:
        archive.extractall(tmp_path)
    for path in sorted(tmp_path.glob("*.ipynb")):
        cells = execute(nbformat.read(path, 4), tmp_path).cells
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        assert outputs
        assert [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"] == []
        assert "cannot be drawn" not in json.dumps(outputs)


def write_three_students(dist, problems, folder):
    """One has every answer right, one has none, and one makes a known mistake in each."""
    rng, notebooks = np.random.default_rng(0), {}
    for built in problems:
        name = f"{built.problem.name}.ipynb"
        mistakes = {
            question.id: str(rng.choice([a.source for a in question.attempts if a.diagnosis]))
            for question in built.problem.questions
            if question.check
        }
        notebooks[f"wrong/{name}"] = notebook_bytes(answered(built.student_notebook, mistakes))
        notebooks[f"blank/{name}"] = (dist / "student" / name).read_bytes()
        notebooks[f"right/{name}"] = (dist / "answer_key" / name).read_bytes()
    write_files(folder, notebooks)


def test_stock_otter_gives_the_same_scores(shipped, tmp_path):
    dist, problems = shipped
    write_three_students(dist, problems, tmp_path / "class")
    rows = graded_rows(tmp_path / "class", tmp_path / "results")
    ours = {(row["student"], row["question"]): row for row in rows}

    commands = []
    for path in (tmp_path / "class").glob("*/*.ipynb"):
        out = tmp_path / "otter" / path.parent.name / path.stem
        out.mkdir(parents=True)
        commands.append(["run", "-a", dist / "grading" / f"{path.stem}.zip", "-o", out, path])
    # JupyterLab brings this optional package, and otter would spend most of its time importing it.
    write_files(tmp_path / "without", {"rfc3987_syntax.py": b"raise ImportError"})
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "without")}
    run(*in_one_python("otter.cli:cli", commands), cwd=tmp_path, env=environment)

    compared = 0
    for file in tmp_path.glob("otter/*/*/results.json"):
        student = file.parents[1].name
        for test in json.loads(file.read_text())["tests"][1:]:
            row = ours[student, test["name"]]
            assert float(row["score"]) == test["score"]
            assert float(row["max_score"]) == test["max_score"]
            assert (row["status"] == "correct") == (student == "right")
            compared += 1
    assert compared == 3 * sum(len(built.tests) for built in problems)


def test_the_student_zip_needs_only_its_own_requirements(shipped, tmp_path):
    dist, folder = shipped[0], tmp_path / "homework"
    with zipfile.ZipFile(dist / "student.zip") as archive:
        archive.extractall(folder)
    programs = new_environment(folder / ".venv", "-r", "requirements.txt", cwd=folder)

    def python(*arguments):
        return run(programs / "python", *arguments, cwd=folder)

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
    rows = graded_rows(folder / "hand_in.zip", tmp_path / "results")
    assert {row["status"] for row in rows} == {"correct", "unmarked"}
