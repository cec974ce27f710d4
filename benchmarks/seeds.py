"""Whether the shipped course passes the leak audit with every seed, and by what margin.

A seed changes only the hidden tests. So the course is built once, and then each seed's tests are
made and sought in that build's student zip and handouts, as a build with that seed would do.
"""

import dataclasses
import math
import multiprocessing
import tempfile
from collections.abc import Sequence
from pathlib import Path

import click

from autograder.course.settings.config import SHIPPED_COURSE, read_course
from autograder.release.assigning import BuiltProblem
from autograder.release.audit import LeakAudit, texts_in
from autograder.release.dist import build
from autograder.release.hidden_results import FALSE_ALARM_RATE
from autograder.release.packing import Files
from autograder.release.stored_tests import stored_tests
from autograder.release.student_folder import student_files

# Filled before the workers are forked, since a loaded problem cannot be pickled.
_built: list[BuiltProblem] = []
_released: list[Files] = []


def with_seed(built: Sequence[BuiltProblem], seed: int) -> list[BuiltProblem]:
    reseeded = []
    for built_problem in built:
        problem = built_problem.problem
        tests = {q.id: stored_tests(problem, q, seed) for q in problem.questions if q.check}
        reseeded.append(dataclasses.replace(built_problem, seed=seed, tests=tests))
    return reseeded


def try_seed(seed: int) -> tuple[list[str], float]:
    """The leaks that the audit reports, and the chance of the least likely match."""
    audit = LeakAudit(with_seed(_built, seed))
    leaks: list[str] = []
    chances: list[float] = []
    for files in _released:
        leaks += [f"seed {seed}: {leak}" for leak in audit.find_leaks(files)]
        chances += audit.hidden_results.chances(texts_in(files)).values()
    return leaks, min(chances, default=math.inf)


@click.command(help=__doc__)
@click.option("--seeds", default=200, show_default=True, help="Try the seeds from 1 to this.")
def main(seeds: int) -> None:
    course = read_course(SHIPPED_COURSE)
    with tempfile.TemporaryDirectory() as name:
        out = Path(name)
        _built.extend(build(course, out))
        pages = [out / "handout.html", *out.glob("handout/*.html")]
        handouts = {page.name: page.read_bytes() for page in pages}
        _released.extend([student_files(course, _built), handouts])
    with multiprocessing.get_context("fork").Pool() as pool:
        results = pool.map(try_seed, range(1, seeds + 1), chunksize=1)
    for leaks, _ in results:
        for leak in leaks:
            print(leak)
    print(f"{sum(not leaks for leaks, _ in results)} of {seeds} seeds pass.")
    least = min(1, *(chance for _, chance in results))
    print(f"The least likely match has a chance of {least:.2g}; the limit is {FALSE_ALARM_RATE:g}.")


if __name__ == "__main__":
    main()
