"""Mutate the references, and list the mutants that keep full marks.

Each survivor is graded again under other seeds. One that fails there does change a result, so it
escaped. One that passes them all may be harmless, or may need an input that no seed makes: read it.
"""

import sys
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import click

from autograder.cli.common import course_option, jobs_option, only_option
from autograder.course.problem.loading import load_problem
from autograder.course.settings.config import Course
from autograder.release.assigning import BuiltProblem, assign
from autograder.release.suites import suite_of
from course_utils.engine.pool import Job, grade_all
from course_utils.engine.runner.child import PROGRAM
from course_utils.engine.runner.question_run import compile_tests
from course_utils.engine.sandbox.launchers import Launcher, warming_up
from course_utils.engine.sandbox.limits import Limits
from course_utils.notebook_file.reading import Cell
from scripts.mutants import mutants

GOAL = 0.98
CAUGHT, ESCAPED, UNCHANGED = "caught", "escaped", "no change found"


class Mutant(NamedTuple):
    question: str
    description: str
    source: str


def outcomes(
    build: Callable[[int], BuiltProblem], seeds: Sequence[int], launcher: Launcher, jobs: int
) -> dict[Mutant, str]:
    """Grade a problem's mutants under the first seed, and the survivors under the others."""
    built = build(seeds[0])
    questions = [q for q in built.problem.questions if q.kind in ("code", "formula")]
    candidates = [
        Mutant(question.id, description, source)
        for question in questions
        for description, source in mutants(question.reference)
    ]
    survivors = _survivors(built, candidates, launcher, jobs)
    unchanged = survivors
    for seed in seeds[1:]:
        if unchanged:
            unchanged = _survivors(build(seed), unchanged, launcher, jobs)
    return (
        dict.fromkeys(candidates, CAUGHT)
        | dict.fromkeys(survivors, ESCAPED)
        | dict.fromkeys(unchanged, UNCHANGED)
    )


def share_caught(counts: Counter[str]) -> float:
    """Return the share that lose marks, of the mutants that are known to change a result."""
    return counts[CAUGHT] / max(1, counts[CAUGHT] + counts[ESCAPED])


def _survivors(
    built: BuiltProblem, candidates: Sequence[Mutant], launcher: Launcher, jobs: int
) -> list[Mutant]:
    """List the mutants that keep full marks. All tests run, to show that none breaks on one."""
    name = built.problem.name
    suites = {name: suite_of(built)}
    compile_tests(suites.values())
    work = [(m, Job(name, [Cell("code", m.source)], [m.question])) for m in candidates]
    passed = []
    for mutant, (mark,) in grade_all(work, suites, launcher, Limits(timeout=3), jobs):
        if mark.status == "ungraded":
            raise click.ClickException(f"a check broke on {mutant.description}:\n{mark.detail}")
        if mark.status == "correct":
            passed.append(mutant)
    return passed


@click.command(help=__doc__)
@course_option
@only_option
@jobs_option
@click.option("--seeds", default=5, show_default=True, help="Other seeds to try survivors on.")
def main(course: Course, only: tuple[str, ...], jobs: int, seeds: int) -> None:
    total: Counter[str] = Counter()
    with warming_up(PROGRAM, [course.folder]) as ready:
        launcher = ready()
        for problem in map(load_problem, course.only(only).entries):
            results = outcomes(
                partial(assign, problem), [course.seed, *range(seeds)], launcher, jobs
            )
            print(problem.name, dict(Counter(results.values())))
            total.update(results.values())
            for mutant, outcome in sorted(results.items()):
                if outcome != CAUGHT:
                    print(f"    {outcome}: {mutant.question}: {mutant.description}")
    share = share_caught(total)
    print(f"all {dict(total)}: {share:.1%} of the mutants that change a result lose marks")
    if share < GOAL:
        sys.exit(1)


if __name__ == "__main__":
    main()
