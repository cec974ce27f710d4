"""Time `statml grade` on a generated class, beside stock `otter run` and the floor.

Every first run starts with an empty cache, so it includes building the tests. Needs the network
once, to install otter in an environment without JupyterLab.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import venv
import zipfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import click
import numpy as np
import sympy
from timed_runs import Run, same_scores, timed

from autograder.course.settings.config import SHIPPED_COURSE, read_course
from autograder.release.assigning import BuiltProblem
from autograder.release.dist import audited_student_files
from autograder.release.grading_zips import grading_zips
from autograder.release.packing import NOTEBOOK_PACKAGES, requirements, write_files
from autograder.release.suites import suite_of
from autograder.sample_class import write_sample_class
from course_utils.checking.answers import LocalAnswers
from course_utils.checking.entry import REMOTE_ANSWERS_KEY
from course_utils.engine.runner.question_run import otter_test
from course_utils.engine.suite import Suite
from course_utils.notebook_file.markers import answer_cell_id
from course_utils.notebook_file.reading import Cell, read_cells

STATML = Path(sys.executable).with_name("statml")
JOBS = 2
PAIRS = 3


def grade(submissions: Path, out: Path, jobs: int = JOBS) -> Run:
    command = [str(STATML), "grade", str(submissions), "--out", str(out), "--jobs", str(jobs)]
    return timed(command, out, os.environ)


def lean_otter(folder: Path) -> Path:
    """Install otter without JupyterLab, and return its scripts' folder."""
    if not (folder / "bin" / "otter").exists():
        venv.create(folder, with_pip=True)
        packages = requirements((*NOTEBOOK_PACKAGES, "otter-grader")).decode().split()
        subprocess.run([folder / "bin" / "pip", "install", "--quiet", *packages], check=True)
    return folder / "bin"


def time_otter(
    scripts: Path, work: Path, built: list[BuiltProblem], students: list[Path], ours: Run
) -> tuple[float, int]:
    """Seconds for each notebook, and the number of scores that were compared."""
    write_files(work, grading_zips(read_course(SHIPPED_COURSE), built))
    for upload in students:
        if upload.is_dir():
            shutil.copytree(upload, work / upload.name)
        else:
            zipfile.ZipFile(upload).extractall(work / upload.stem)
    notebooks = sorted(work.glob("*/*.ipynb"))
    environment = os.environ | {"PATH": f"{scripts}{os.pathsep}{os.environ['PATH']}"}

    def run(notebook: Path) -> dict[tuple[str, str], float]:
        out = notebook.with_suffix("")
        out.mkdir(exist_ok=True)
        grading_zip = work / f"{notebook.stem.split()[0]}.zip"
        command: list[str | Path] = [scripts / "otter", "run", "-a", grading_zip, notebook]
        subprocess.run(command, cwd=out, env=environment, check=True, capture_output=True)
        tests = json.loads((out / "results.json").read_text())["tests"][1:]
        return {(notebook.parent.name, test["name"]): test["score"] for test in tests}

    run(notebooks[0])  # Otter's first run fills caches, which would count against it.
    began = time.perf_counter()
    with ThreadPoolExecutor(JOBS) as pool:
        theirs = dict(pair for scores in pool.map(run, notebooks) for pair in scores.items())
    seconds = (time.perf_counter() - began) / len(notebooks)
    differing = [key for key, score in theirs.items() if float(ours.scores[key]) != score]
    if differing:
        raise click.ClickException(f"otter scores these differently: {differing}")
    return seconds, len(theirs)


def as_the_grader_sees_them(namespace: dict[str, Any]) -> dict[str, Any]:
    """Offer answers to a question's tests as the grader does, but in this process.

    The tests then read each value once, and skip the warnings that only a student's check gives.
    """
    local = LocalAnswers(namespace)
    answers = SimpleNamespace(
        state=cache(local.state),
        value=cache(local.value),
        lines=cache(local.lines),
        call=local.call,
        evaluate=local.evaluate,
        record=lambda _verdict: None,
    )
    return {REMOTE_ANSWERS_KEY: answers}


def time_the_floor(built: list[BuiltProblem], students: list[Path]) -> float:
    """Seconds for each notebook, if its answers and tests run in this process, unprotected."""
    suites = {problem.problem.name: suite_of(problem) for problem in built}
    notebooks = [
        (suites[path.stem.split()[0]], read_cells(path.read_bytes()))
        for folder in students
        for path in sorted(folder.glob("*.ipynb"))
    ]

    def run(suite: Suite, cells: Sequence[Cell]) -> None:
        namespace: dict[str, Any] = {"np": np, "sp": sympy}
        sources = {cell.id: cell.source for cell in cells}
        for question, test_file in suite.test_files.items():
            with suppress(Exception):
                exec(sources[answer_cell_id(question)], namespace)
            otter_test(test_file).run(as_the_grader_sees_them(namespace))

    # The first students only warm the process up.
    warming, measured = notebooks[: len(notebooks) // 4], notebooks[len(notebooks) // 4 :]
    for notebook in warming:
        run(*notebook)
    began = time.perf_counter()
    for notebook in measured:
        run(*notebook)
    return (time.perf_counter() - began) / len(measured)


def compare_job_counts(submissions: Path, work: Path, first: Run) -> None:
    """Runs alternate, so that a host whose speed drifts favours neither count."""
    ratios = []
    for pair in range(PAIRS):
        one = grade(submissions, work / f"{pair}-one", jobs=1)
        two = grade(submissions, work / f"{pair}-two", jobs=2)
        for name, run in (("one job", one), ("two jobs", two)):
            same_scores(first, run)
            print(
                f"  {name}: {run.seconds:.1f} s, {run.cpu_seconds / run.seconds:.2f} cores busy, "
                f"{run.stolen:.1f} s stolen by the host"
            )
        ratios.append(one.seconds / two.seconds)
    each = ", ".join(f"{ratio:.2f}" for ratio in ratios)
    print(f"two jobs against one: {statistics.median(ratios):.2f} times, the median of {each}")


@click.command(help=__doc__)
@click.option("--otter-env", type=click.Path(path_type=Path), help="Keep otter's environment here.")
@click.option("--quick", is_flag=True, help="Leave out the comparison of one job with two.")
@click.option("--students", default=100, show_default=True, help="The size of the class.")
@click.option("--otter-students", default=4, show_default=True, help="How many otter grades.")
def main(otter_env: Path | None, quick: bool, students: int, otter_students: int) -> None:
    _, built = audited_student_files(read_course(SHIPPED_COURSE), lambda _: None)
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        scripts = lean_otter((otter_env or work / "otter-env").resolve())
        submissions, count = work / "class", students * len(built)
        write_sample_class(built, submissions, students, accidents=False)
        uploads = sorted(submissions.iterdir())
        first = grade(submissions, work / "first")
        again = grade(submissions, work / "first")
        otter, compared = time_otter(
            scripts, work / "otter", built, uploads[:otter_students], first
        )
        print(f"{count} notebooks, {JOBS} jobs: {first.seconds:.1f} s")
        print(f"otter run: {otter:.2f} s a notebook; {compared} scores agree")
        print(f"throughput against otter: {otter * count / first.seconds:.1f} times")
        floor = time_the_floor(built, [upload for upload in uploads if upload.is_dir()][:20])
        print(
            f"core-seconds for a student: otter {otter * JOBS * len(built):.1f}, "
            f"ours {first.seconds * JOBS / students:.2f}, the floor {floor * len(built):.2f}"
        )
        print(f"rerun: {again.seconds:.2f} s, {again.seconds / first.seconds:.1%} of the first run")
        same_scores(first, again)
        if not quick:
            compare_job_counts(submissions, work, first)


if __name__ == "__main__":
    main()
