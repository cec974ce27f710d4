"""The Colab files, in a bare environment with Colab's published versions and no otter."""

import json
import zipfile

import nbformat
import pytest
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient

from autograder.release.answer_key import failure_in
from autograder.release.packing import write_files
from autograder.verify.notebooks import answered
from course_utils.explorers import WIDGET_VIEW
from course_utils.notebook_file.check_output import CheckOutcome, read_check_output
from tests.classroom import command, graded_rows
from tests.fetching import from_conda_forge, uv

pytestmark = pytest.mark.slow
# From pip-freeze.txt in github.com/googlecolab/backend-info.
COLABS_PACKAGES = [
    "ipython==7.34.0",
    "ipywidgets==7.7.1",
    "ipykernel==6.17.1",
    "psutil==5.9.5",
    "numpy==2.1.3",
    "scipy==1.16.3",
    "sympy==1.14.0",
    "pandas==2.2.3",
    "matplotlib==3.10.0",
    "platformdirs==4.11.3",
]


@pytest.fixture(scope="module")
def kernels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("colab")
    python = str(from_conda_forge("python=3.13", folder / "py") / "python")
    uv("pip", "install", "--python", python, *COLABS_PACKAGES, cwd=folder)
    spec = {"argv": [python, "-m", "ipykernel_launcher", "-f", "{connection_file}"]}
    write_files(folder, {"kernels/colab/kernel.json": json.dumps(spec).encode()})
    return KernelSpecManager(kernel_dirs=[str(folder / "kernels")])


def run_alone(notebook, kernels, folder):
    folder.mkdir(exist_ok=True)
    manager = AsyncKernelManager(kernel_spec_manager=kernels, kernel_name="colab")
    client = NotebookClient(notebook, km=manager, resources={"metadata": {"path": str(folder)}})
    # With no variables, the kernel cannot find this checkout or its packages.
    return client.execute(cleanup_kc=True, env={})


def as_downloaded(notebook):
    """Colab keeps ids only in the metadata, and writes an older version of the format."""
    cells = [{key: part for key, part in cell.items() if key != "id"} for cell in notebook.cells]
    return json.dumps(notebook | {"cells": cells, "nbformat_minor": 0}).encode()


def outputs_of(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def checks_of(notebook):
    texts = (output.get("data", {}).get("text/plain", "") for output in outputs_of(notebook))
    return [(check.question, check.outcome) for check in map(read_check_output, texts) if check]


def test_each_file_runs_alone_and_its_download_is_graded(shipped, kernels, tmp_path):
    dist, problems = shipped
    for built in problems:
        problem = built.problem
        notebook = nbformat.read(dist / "colab" / f"{problem.name}.ipynb", 4)
        assert [c.id for c in notebook.cells[1:]] == [c.id for c in built.student_notebook.cells]
        answers = {q.id: q.reference or "A proof." for q in problem.questions}
        answers |= {q.id: "print('A plot.')" for q in problem.questions if not q.check}
        notebook = run_alone(answered(notebook, answers), kernels, tmp_path / problem.name)
        assert not any(map(failure_in, outputs_of(notebook)))
        assert checks_of(notebook) == checks_of(built.key_notebook)
        assert any(WIDGET_VIEW in output.get("data", {}) for output in outputs_of(notebook))
        write_files(tmp_path / "ada", {f"Copy of {problem.name}.ipynb": as_downloaded(notebook)})
    rows = graded_rows(tmp_path / "ada", tmp_path / "results")
    assert {row["status"] for row in rows} == {"correct", "unmarked"}


def test_the_hand_in_on_colab_foretells_the_marks(shipped, cost_problem, kernels, tmp_path):
    problem = cost_problem.problem
    answers = {q.id: q.reference for q in problem.questions if q.check}
    answers["empirical_risk"] += "\n  stray_indent = 1"
    photo = "![](data:image/jpg;base64,/9j/4AAQSkZJRgAB)"
    given = nbformat.read(shipped[0] / "colab" / f"{problem.name}.ipynb", 4)
    download = as_downloaded(answered(given, answers | {"bayes_rule_proof": photo}))
    write_files(tmp_path / "content", {"mine.ipynb": download})
    given.cells.append(nbformat.v4.new_code_cell("course_utils.hand_in()"))
    said = run_alone(given, kernels, tmp_path / "content").cells[-1].outputs
    assert "will lose marks: empirical_risk.\n" in "".join(output.text for output in said)

    archive, results = tmp_path / "content" / "hand_in.zip", tmp_path / "results"
    assert zipfile.ZipFile(archive).read(f"{problem.name}.ipynb") == download
    failed = [row["question"] for row in graded_rows(archive, results) if row["status"] == "error"]
    assert failed == ["empirical_risk"]
    command("export", results, "--to", "feedback", "--allow-unfinished")
    (page,) = (results / "feedback").glob("*.html")
    assert 'src="data:image/jpeg;base64,/9j/4AAQSkZJRgAB"' in page.read_text(encoding="utf-8")


def test_the_practice_file_runs_alone_with_find_the_flaw(shipped, kernels, tmp_path):
    notebook = nbformat.read(shipped[0] / "after_deadline" / "practice_colab.ipynb", 4)
    use = """
from pathlib import Path
from course_utils.practice import catalogue, desk, progress
session = desk.open_desk(catalogue.Catalogue.read(), progress.Progress(Path("progress.txt")))
session.screen.topic.index = 2
session.screen.kind.index = 1
session.screen.solution_button.click()
session.screen.mock_button.click()
session.screen.mock_button.click()
regret_repair = (1 - 2 * eps) ** 2
grader.check("regret_repair")"""
    notebook.cells.append(nbformat.v4.new_code_cell(use))
    notebook = run_alone(notebook, kernels, tmp_path)
    shown = [output.get("data", {}).get("text/markdown", "") for output in outputs_of(notebook)]
    assert any("Your score" in text for text in shown)
    assert " missed" in (tmp_path / "progress.txt").read_text()
    assert checks_of(notebook)[-1] == ("regret_repair", CheckOutcome.PASSED)
