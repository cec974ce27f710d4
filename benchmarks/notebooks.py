"""How long a finished notebook takes to run, and an explorer to redraw."""

import os
import statistics
import subprocess
import tempfile
import time
from contextlib import chdir
from pathlib import Path
from typing import Any

import first_release
import nbformat

from autograder.course.problem.model import Problem
from autograder.course.settings.config import SHIPPED_COURSE, read_course
from autograder.release.answer_key import execute
from autograder.release.dist import build
from course_utils.checking.answers import without_warnings
from course_utils.explorers import Explorer, set_demo_handler
from course_utils.plots import Picture, panels


def seconds(action: Any, *arguments: Any) -> float:
    began = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - began


def empty_plot() -> None:
    Picture(panels(("x", "y"))[0], "").png()


def redraw_seconds(explorer: Explorer) -> float:
    """The median over moves of each control to its extremes, from the answer's call to the PNG."""
    moves = explorer.extremes()
    explorer.first_picture().png()
    return statistics.median(seconds(lambda m: explorer.draw(**m).png(), m) for m in moves * 2)


def explorers_of(problem: Problem) -> list[Explorer]:
    shown: list[object] = []
    namespace: dict[str, Any] = {}
    answers = [question.reference for question in problem.questions]
    set_demo_handler(lambda demo, *a: shown.append(demo.build(*a)))
    with chdir(problem.folder):
        for source in (*problem.sources("setup"), *answers, *problem.sources("demo")):
            exec(source, namespace)
    return [item for item in shown if isinstance(item, Explorer)]


def run_all_seconds(dist: Path, name: str) -> float:
    """Time an answer key in a new kernel, beside the student folder of the same build."""
    return seconds(
        execute, nbformat.read(dist / "answer_key" / f"{name}.ipynb", 4), dist / "student"
    )


def main() -> None:
    # A student's Python keeps its compiled files.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as name, without_warnings():
        before, now = Path(name, "before"), Path(name, "now")
        source = first_release.unpack(Path(name, "source"))
        command = first_release.statml("build", "--out", before)
        subprocess.run(
            command, env=first_release.environment(source), check=True, capture_output=True
        )
        built = build(read_course(SHIPPED_COURSE), now)
        plot = statistics.median(seconds(empty_plot) for _ in range(9))
        print(f"An empty plot: {plot:.3f} s.\n")
        heads = [
            f"Run All at {first_release.COMMIT}",
            "Now",
            "Ratio",
            "Explorers",
            "Slowest redraw",
        ]
        print(f"| Notebook | {' | '.join(heads)} | × empty plot |\n|---|---|---|---|---|---|---|")
        for problem in (built_problem.problem for built_problem in built):
            pairs = [
                [run_all_seconds(dist, problem.name) for dist in (before, now)] for _ in range(3)
            ]
            old, new = map(statistics.median, zip(*pairs, strict=True))
            redraws = [redraw_seconds(explorer) for explorer in explorers_of(problem)]
            print(
                f"| {problem.name} | {old:.1f} s | {new:.1f} s | {new / old:.2f} | {len(redraws)} "
                f"| {max(redraws):.2f} s | {max(redraws) / plot:.1f} |"
            )


if __name__ == "__main__":
    main()
