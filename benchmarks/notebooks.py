"""How long a finished notebook takes to run, and an explorer to redraw."""

import os
import statistics
import tempfile
import time
from contextlib import chdir
from pathlib import Path
from typing import Any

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

    def redraw(settings: dict[str, Any]) -> None:
        explorer.draw(**settings).png()

    return statistics.median(seconds(redraw, move) for move in moves * 2)


def explorers_of(problem: Problem) -> list[Explorer]:
    shown: list[object] = []
    namespace: dict[str, Any] = {}
    answers = [question.reference for question in problem.questions]
    set_demo_handler(lambda demo, *arguments: shown.append(demo.build(*arguments)))
    with chdir(problem.folder):
        for source in (*problem.sources("setup"), *answers, *problem.sources("demo")):
            exec(source, namespace)
    return [item for item in shown if isinstance(item, Explorer)]


def run_all_seconds(dist: Path, name: str) -> float:
    """Time an answer key in a new kernel, beside the student folder of the same build."""
    notebook = nbformat.read(dist / "answer_key" / f"{name}.ipynb", 4)
    return seconds(execute, notebook, dist / "student")


def main() -> None:
    # A student's Python keeps its compiled files.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as name, without_warnings():
        dist = Path(name)
        built = build(read_course(SHIPPED_COURSE), dist)
        plot = statistics.median(seconds(empty_plot) for _ in range(9))
        print(f"An empty plot: {plot:.3f} s.\n")
        print("| Notebook | Run All | Explorers | Slowest redraw | × empty plot |")
        print("|---|---|---|---|---|")
        for problem in (built_problem.problem for built_problem in built):
            run_all = statistics.median(run_all_seconds(dist, problem.name) for _ in range(3))
            redraws = [redraw_seconds(explorer) for explorer in explorers_of(problem)]
            print(
                f"| {problem.name} | {run_all:.1f} s | {len(redraws)} "
                f"| {max(redraws):.2f} s | {max(redraws) / plot:.1f} |"
            )


if __name__ == "__main__":
    main()
