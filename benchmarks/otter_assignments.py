"""Time `statml grade` on two otter assignments, beside `otter run` and beside a bare process."""

import json
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
import nbformat
import psutil
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from otter.test_files import OKTestFile
from timed_runs import Run, timed

# Each question's answer, in which {n} differs between students, and its test.
Questions = Mapping[str, tuple[str, str]]
SET_UP = "import numpy as np\nimport pandas as pd\nimport matplotlib.pyplot as plt"
LIGHT: Questions = {
    "cube": ("def cube(x):\n    return x ** (3 if {n} % 7 else 2)", "cube(3) == 27"),
    "rain": (
        "days = pd.DataFrame(dict(town=list('abab'), rain=[1, 2, 3, {n}]))\n"
        "by_town = days.groupby('town').rain.mean()",
        "bool(by_town['a'] == 2)",
    ),
    "chart": ("axes = by_town.plot.bar(title='Student {n}')", "len(axes.patches) == 2"),
}
HEAVY: Questions = {
    "bootstrap": (
        "sample = pd.Series(np.arange(500.0) + {n})\n"
        "means = [sample.sample(500, replace=True).mean() for _ in range(12000)]",
        "bool(5 < np.std(means) < 8)",
    ),
    "walk": (
        "def walk(steps):\n    return sum((step * {n}) % 7 for step in range(steps))",
        "walk(10_000_000) >= 0",
    ),
}
STATML = [sys.executable, "-c", "from autograder.cli import main; main()"]


def spec_of(name: str, test: str) -> dict[str, Any]:
    return {"name": name, "suites": [{"cases": [{"code": f">>> {test}\nTrue"}]}]}


def write_class(folder: Path, questions: Questions, students: int) -> None:
    (folder / "class").mkdir(parents=True)
    with zipfile.ZipFile(folder / "autograder.zip", "w") as archive:
        archive.writestr("otter_config.json", "{}")
        for name, (_, test) in questions.items():
            archive.writestr(f"tests/{name}.py", f"OK_FORMAT = True\ntest = {spec_of(name, test)}")
    for n in range(students):
        cells = [new_code_cell(f"{SET_UP}\nimport otter\ngrader = otter.Notebook()")]
        for name, (answer, _) in questions.items():
            cells += [new_markdown_cell(f"Answer {name}."), new_code_cell(answer.format(n=n))]
            cells.append(new_code_cell(f"grader.check({name!r})"))
        nbformat.write(new_notebook(cells=cells), folder / "class" / f"s{n}.ipynb")


def grading_command(folder: Path, jobs: int) -> list[str | Path]:
    options: list[str | Path] = ["--course", folder / "autograder.zip", "--out", folder / "results"]
    options += ["--python", sys.executable, "--jobs", str(jobs)]
    return [*STATML, "grade", folder / "class", *options]


def grade_on_one_core(folder: Path) -> Run:
    return timed(grading_command(folder, jobs=1), folder / "results", os.environ)


def otters_seconds(folder: Path, student: str, ours: Run) -> float:
    """Time `otter run`, and stop unless it gives our scores."""
    command = [sys.executable, "-m", "otter", "run", f"class/{student}.ipynb"]
    began = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    seconds = time.perf_counter() - began
    for test in json.loads((folder / "results.json").read_bytes())["tests"]:
        if "score" in test and float(ours.scores[student, test["name"]]) != test["score"]:
            raise click.ClickException(f"otter gives {student} another score on {test['name']}")
    return seconds


def bare_seconds(questions: Questions, students: int) -> float:
    """Time the cells and tests alone, in this process, once it has the libraries."""
    libraries: dict[str, Any] = {}
    exec(SET_UP, libraries)
    began = time.perf_counter()
    for n in range(students):
        namespace = dict(libraries)
        for name, (answer, test) in questions.items():
            exec(answer.format(n=n), namespace)
            OKTestFile.from_spec(spec_of(name, test)).run(namespace)
    return time.perf_counter() - began


def peak_megabytes(folder: Path) -> float:
    """Add up the memory of all of a run's processes, with shared pages counted once."""
    environment = os.environ | {"STATML_CACHE": str(folder / "cache")}
    peak = 0
    command = grading_command(folder, jobs=2)
    with psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL) as run:
        while run.poll() is None:
            with suppress(psutil.Error):
                processes = [run, *run.children(recursive=True)]
                peak = max(peak, sum(process.memory_full_info().pss for process in processes))
            time.sleep(0.2)
    if run.returncode:
        raise click.ClickException("grading failed")
    return peak / 2**20


@click.command(help=__doc__)
@click.option("--otter-runs", default=3, help="How many of the light class `otter run` grades.")
@click.option("--heavy-students", default=20)
def main(otter_runs: int, heavy_students: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        light, heavy = Path(name, "light"), Path(name, "heavy")
        write_class(light, LIGHT, 100)
        ours = grade_on_one_core(light)
        each = sum(otters_seconds(light, f"s{n}", ours) for n in range(otter_runs)) / otter_runs
        print(
            f"Light, 100 students, one job: {ours.seconds:.1f} s. `otter run`: {each:.1f} s each."
        )
        print(f"  Throughput: {100 * each / ours.seconds:.1f} times otter's.")

        write_class(heavy, HEAVY, heavy_students)
        seconds, bare = grade_on_one_core(heavy).seconds, bare_seconds(HEAVY, heavy_students)
        print(f"Heavy, {heavy_students} students, one job: {seconds:.1f} s. Bare: {bare:.1f} s.")
        print(f"  Overhead, with start-up: {seconds / bare - 1:.0%}.")

        for students in (30, 300):
            folder = Path(name, str(students))
            write_class(folder, LIGHT, students)
            print(f"Peak memory, {students} students, two jobs: {peak_megabytes(folder):.0f} MB.")


if __name__ == "__main__":
    main()
