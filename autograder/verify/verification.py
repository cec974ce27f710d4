"""Grade every trial with the real grader, and list the marks that are not as declared."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from autograder.course.problem.authors_code import error_in
from autograder.course.problem.dry_run import dry_run
from autograder.errors import place
from autograder.release.assigning import BuiltProblem
from autograder.release.suites import suite_of
from autograder.verify.trials import Trial, missing_content, trials
from course_utils.engine.marks import Mark, Status
from course_utils.engine.pool import grade_all
from course_utils.engine.runner.question_run import compile_tests
from course_utils.engine.sandbox.launchers import Launcher
from course_utils.engine.sandbox.limits import Limits


@dataclass(frozen=True)
class Verification:
    """What `verify` tried, and a message for each thing that the author must fix."""

    # By notebook: the number of questions of each kind, of "diagnoses", and of trials of each kind.
    counts: dict[str, Counter[str]]
    failures: list[str]


def verify(
    problems: Sequence[BuiltProblem],
    launcher: Launcher,
    workers: int,
    timeout: float = Limits.timeout,
    advance: Callable[[int], None] = lambda _total: None,
) -> Verification:
    """Test the checks of these problems. `advance(total)` is called after each trial."""
    by_name = {built.problem.name: built for built in problems}
    counts = {name: Counter[str]() for name in by_name}
    failures, broken_notebooks = [], set()
    for name, built in by_name.items():
        for question in built.problem.questions:
            diagnoses = {attempt.diagnosis for attempt in question.attempts if attempt.diagnosis}
            counts[name].update({question.kind: 1, "diagnoses": len(diagnoses)})
            for file, missing in missing_content(question):
                failures.append(f"{place(built.problem.folder / file, question.id)}: {missing}")
    suites = {name: suite_of(built) for name, built in by_name.items()}
    compile_tests(suites.values())
    jobs = [job for built in problems for job in trials(built)]
    for trial, marks in grade_all(jobs, suites, launcher, Limits(timeout), workers):
        counts[trial.notebook][trial.kind] += 1
        for mark in marks:
            failure = trial.failure(mark)
            if failure:
                failures.append(_with_location(by_name[trial.notebook], trial, mark, failure))
                if trial.kind == "whole":
                    broken_notebooks.add(trial.notebook)
        advance(len(jobs))
    for name in sorted(broken_notebooks):
        # If a cell is at fault this raises, since the list of failures would only bury the cause.
        dry_run(by_name[name].problem)
    return Verification(counts, sorted(failures))


def _with_location(built: BuiltProblem, trial: Trial, mark: Mark, failure: str) -> str:
    """Add the file and line to fix, and the error that an attempt raised, if it did."""
    folder, question = built.problem.folder, mark.question
    if not trial.attempt:
        return f"{place(folder / 'checks.py', question)}: `{trial.label}` {failure}"
    file = folder / "attempts.py"
    message = f"{place(file, question, trial.attempt.line)}: `{trial.label}` {failure}"
    if mark.status != Status.ERROR:
        return message
    tests = built.tests[question]
    calls = [call for test in tests for call in test.stored.get("calls", [])]
    cause = error_in(file, trial.label, calls, question, tests[0].stored.get("use", ""))
    return f"{message}\n{cause}" if cause else message
