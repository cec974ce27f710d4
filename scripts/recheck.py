"""Run the dearest tests of each problem whose code has changed: mutants, and a second seed.

tests/solutions/rechecked.json holds a digest of each problem, and of the code that checks it, as
they were when they last passed. So this needs no history from Git.
"""

import hashlib
import json
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path

import click

from autograder.cli.common import course_option, jobs_option, only_option
from autograder.course.problem.loading import load_problem
from autograder.course.problem.source_files import source_files
from autograder.course.settings.config import Course, ListedProblem
from autograder.release.assigning import BuiltProblem
from autograder.release.dist import audited_student_files
from autograder.verify.verification import verify
from course_utils.engine.runner.child import PROGRAM
from course_utils.engine.sandbox.launchers import Launcher, warming_up
from scripts import mutate

ROOT = Path(__file__).parents[1]
RECORD = ROOT / "tests" / "solutions" / "rechecked.json"
SECOND_SEED = 1
# What makes a test, judges an answer or chooses the answers to try. The runner is not here, since
# the trials under the course's own seed, which always run, cover it.
CHECKER = [
    "autograder/arguments.py",
    "autograder/authoring.py",
    "autograder/release/stored_tests",
    "autograder/verify",
    "course_utils/algebra",
    "course_utils/arrays.py",
    "course_utils/checking",
    "course_utils/data",
    "scripts/mutants.py",
    "scripts/mutate.py",
]


def digest_of(entry: ListedProblem, seed: int) -> str:
    """Digest what a problem's tests depend on, which leaves out its prose and its figures."""
    problem = load_problem(entry)
    questions = [(question.id, question.points) for question in problem.questions if question.check]
    digest = hashlib.sha256(json.dumps([seed, problem.sources("setup"), questions]).encode())
    files = [
        file
        for file in source_files(entry.folder)
        if file.name not in ("notebook.py", "figures.py")
    ]
    for name in CHECKER:
        path = ROOT / name
        files += source_files(path) if path.is_dir() else [path]
    for file in files:
        # Git may check a file out with either line ending.
        digest.update(file.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def failures_of(course: Course, name: str, launcher: Launcher, jobs: int) -> list[str]:
    """Verify one problem under the second seed, and grade its mutants."""

    @cache
    def build(seed: int) -> BuiltProblem:
        _, (built,) = audited_student_files(replace(course.only([name]), seed=seed), lambda _: None)
        return built

    verified = verify([build(SECOND_SEED)], launcher, jobs)
    failures = verified.failures + verified.warnings
    outcomes = mutate.outcomes(build, [course.seed, SECOND_SEED], launcher, jobs)
    if mutate.share_caught(Counter(outcomes.values())) < mutate.GOAL:
        escaped = [mutant for mutant, outcome in outcomes.items() if outcome == mutate.ESCAPED]
        failures += [f"{m.question}: a mutant keeps full marks: {m.description}" for m in escaped]
    return failures


@click.command(help=__doc__)
@course_option
@only_option
@jobs_option
@click.option("--all", "even_unchanged", is_flag=True, help="Also run the unchanged problems.")
@click.option("--record", "should_record", is_flag=True, help="Record each problem that passes.")
def main(
    course: Course, only: tuple[str, ...], jobs: int, even_unchanged: bool, should_record: bool
) -> None:
    record = json.loads(RECORD.read_text(encoding="utf-8"))
    with warming_up(PROGRAM, [course.folder]) as wait_for_sandbox:
        for entry in course.only(only).entries:
            digest = digest_of(entry, course.seed)
            if record.get(entry.name) == digest and not even_unchanged:
                print(f"{entry.name}: unchanged since it last passed")
                continue
            failures = failures_of(course, entry.name, wait_for_sandbox(), jobs)
            if failures:
                raise click.ClickException("\n".join([f"{entry.name} failed:", *failures]))
            print(f"{entry.name}: passed")
            if should_record:
                record[entry.name] = digest
                RECORD.write_text(json.dumps(record, indent=2, sort_keys=True) + "\n", "utf-8")


if __name__ == "__main__":
    main()
