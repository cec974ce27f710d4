"""Time `statml grade` on generated classes, beside stock `otter run` on a sample of the same files.

Every first run starts with an empty cache, so it includes building the tests. Needs the network
once, to install otter in an environment without JupyterLab.
"""

import csv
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
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import click
import psutil

from autograder.course.config import SHIPPED_COURSE, read_course
from autograder.gradescope.container import family_memory
from autograder.release.assigning import BuiltProblem
from autograder.release.dist import audited_student_files
from autograder.release.grading_zips import grading_zips
from autograder.release.packing import NOTEBOOK_PACKAGES, requirements, write_files
from autograder.sample_class import write_sample_class

STATML = Path(sys.executable).with_name("statml")
JOBS = 2
PAIRS = 3


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    # Seconds for which a virtual machine's host withheld a core, which inflate `seconds`.
    stolen: float
    # Of the whole machine, since confined children are not this process's to count.
    cpu_seconds: float
    scores: dict[tuple[str, str], str]


def grade(submissions: Path, out: Path, *options: str, watch_memory: bool = False) -> Run:
    command: list[str | Path] = [
        STATML,
        "grade",
        submissions,
        "--out",
        out,
        "--jobs",
        str(JOBS),
        *options,
    ]
    environment = os.environ | {"STATML_CACHE": f"{out}-cache"}
    began, peak, before = time.perf_counter(), 0, psutil.cpu_times()
    with psutil.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        while watch_memory and process.poll() is None:
            peak = max(peak, family_memory(process))
            time.sleep(0.5)
        output = process.communicate()[0]
    seconds, after = time.perf_counter() - began, psutil.cpu_times()
    if process.returncode or ("NOT confined" in output) != ("--unconfined" in options):
        raise click.ClickException(f"grading failed, or was not confined:\n{output}")
    with (out / "scores.csv").open(encoding="utf-8") as stream:
        scores = {(row["student"], row["question"]): row["score"] for row in csv.DictReader(stream)}
    cpu_seconds = after.user + after.system - before.user - before.system
    return Run(seconds, peak / 2**20, after.steal - before.steal, cpu_seconds, scores)


def lean_otter(folder: Path) -> Path:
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
        (out := notebook.with_suffix("")).mkdir(exist_ok=True)
        grading_zip = work / f"{notebook.stem.split()[0]}.zip"
        command: list[str | Path] = [scripts / "otter", "run", "-a", grading_zip, notebook]
        subprocess.run(command, cwd=out, env=environment, check=True, capture_output=True)
        tests = json.loads((out / "results.json").read_text())["tests"][1:]
        return {(notebook.parent.name, test["name"]): test["score"] for test in tests}

    run(notebooks[0])  # Otter's first run fills caches, which would count against it.
    began = time.perf_counter()
    with ThreadPoolExecutor(JOBS) as pool:
        theirs = {key: s for scores in pool.map(run, notebooks) for key, s in scores.items()}
    seconds = (time.perf_counter() - began) / len(notebooks)
    if differing := [key for key, score in theirs.items() if float(ours.scores[key]) != score]:
        raise click.ClickException(f"otter scores these differently: {differing}")
    return seconds, len(theirs)


def same_scores(run: Run, other: Run) -> None:
    if any(run.scores[key] != other.scores[key] for key in run.scores.keys() & other.scores.keys()):
        raise click.ClickException("two runs gave different scores")


def compare_job_counts(submissions: Path, work: Path, first: Run) -> None:
    """Runs alternate, so that a host whose speed drifts favours neither count."""
    ratios = []
    for pair in range(PAIRS):
        one, two = (grade(submissions, work / f"{pair}-{n}", "--jobs", n) for n in "12")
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
@click.option("--quick", is_flag=True, help="Only the comparison with otter, and the rerun.")
def main(otter_env: Path | None, quick: bool) -> None:
    _, built = audited_student_files(read_course(SHIPPED_COURSE), lambda _: None)
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        scripts = lean_otter((otter_env or work / "otter-env").resolve())

        def class_of(size: int) -> Path:
            write_sample_class(built, work / f"class-{size}", size, accidents=False)
            return work / f"class-{size}"

        hundred, count = class_of(100), 100 * len(built)
        first = grade(hundred, work / "first")
        again = grade(hundred, work / "first")
        otter, compared = time_otter(
            scripts, work / "otter", built, sorted(hundred.iterdir())[:4], first
        )
        print(f"{count} notebooks, {JOBS} jobs: {first.seconds:.1f} s")
        print(f"otter run: {otter:.2f} s a notebook; {compared} scores agree")
        print(f"throughput against otter: {otter * count / first.seconds:.1f} times")
        print(f"rerun: {again.seconds:.2f} s, {again.seconds / first.seconds:.1%} of the first run")
        if quick:
            return
        compare_job_counts(hundred, work, first)
        small, large = (grade(class_of(n), work / str(n), watch_memory=True) for n in (30, 300))
        print(
            f"30 to 300 students: {small.seconds:.1f} to {large.seconds:.1f} s "
            f"({large.seconds / small.seconds:.1f} times), {small.megabytes:.0f} to "
            f"{large.megabytes:.0f} MB ({large.megabytes / small.megabytes:.2f} times)"
        )
        unconfined = grade(class_of(10), work / "unconfined", "--unconfined")
        each = unconfined.seconds / (10 * len(built))
        print(f"unconfined, 10 students: {each:.2f} s a notebook, {otter / each:.1f} times otter")
        for other in (again, small, large, unconfined):
            same_scores(first, other)


if __name__ == "__main__":
    main()
