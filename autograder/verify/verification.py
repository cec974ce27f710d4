"""Grade every trial with the real grader, and list the marks that are not as declared."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from autograder.course.problem.authors_code import error_in
from autograder.course.problem.dry_run import dry_run
from autograder.course.problem.model import AuthoredQuestion
from autograder.course.settings.config import Course
from autograder.errors import place
from autograder.release.assigning import BuiltProblem
from autograder.release.suites import suite_of
from autograder.verify.derivations import copied_facts, prints_graded_goal, whether_to_grade
from autograder.verify.drills import prove_course
from autograder.verify.trials import Trial, missing_content, trials
from course_utils.engine.marks import Mark, Status
from course_utils.engine.pool import grade_all
from course_utils.engine.runner.question_run import compile_tests
from course_utils.engine.sandbox.launchers import Launcher
from course_utils.engine.sandbox.limits import Limits


@dataclass(frozen=True)
class Verification:
    """What `verify` tried, and what it has to tell the author."""

    # By notebook: the number of questions of each kind, of "diagnoses", and of trials of each kind.
    counts: dict[str, Counter[str]]
    # Where a mark would be wrong. Only these fail a course.
    failures: list[str] = field(default_factory=list)
    # Where the mark is right, but its diagnosis or its flag is not as declared.
    warnings: list[str] = field(default_factory=list)
    # What would make a question better, such as more hints.
    advice: list[str] = field(default_factory=list)
    # A line for each derivation, on whether it is fit to be graded.
    derivations: list[str] = field(default_factory=list)


def verify(
    problems: Sequence[BuiltProblem],
    launcher: Launcher,
    workers: int,
    timeout: float = Limits.timeout,
    advance: Callable[[int], None] = lambda _total: None,
) -> Verification:
    """Test the checks of these problems. `advance(total)` is called after each trial."""
    by_name = {built.problem.name: built for built in problems}
    result = Verification({name: Counter() for name in by_name})
    for built in problems:
        for question in built.problem.questions:
            _read_question(question, built, result)
    suites = {name: suite_of(built) for name, built in by_name.items()}
    compile_tests(suites.values())
    jobs = [job for built in problems for job in trials(built)]
    broken_notebooks = set()
    for trial, marks in grade_all(jobs, suites, launcher, Limits(timeout), workers):
        result.counts[trial.notebook][trial.kind] += 1
        for mark in marks:
            failure = trial.failure(mark)
            complaint = failure or trial.warning(mark)
            if complaint:
                messages = result.failures if failure else result.warnings
                messages.append(_with_location(by_name[trial.notebook], trial, mark, complaint))
            if failure and trial.kind == "whole":
                broken_notebooks.add(trial.notebook)
        advance(len(jobs))
    for name in sorted(broken_notebooks):
        # If a cell is at fault this raises, since the list of failures would only bury the cause.
        dry_run(by_name[name].problem)
    result.failures.sort()
    result.warnings.sort()
    return result


def verify_drills(
    course: Course, result: Verification, workers: int, advance: Callable[[int], None]
) -> None:
    """Prove the course's drills, and add what is found to the result of `verify`."""
    for name, reports in prove_course(course, workers, advance).items():
        result.counts[name]["drills"] = len(reports)
        for report in reports:
            result.failures.extend(report.faults)
            result.advice.extend(report.advice)


def _read_question(question: AuthoredQuestion, built: BuiltProblem, result: Verification) -> None:
    """Add to the result what can be said of a question without grading anything."""
    folder = built.problem.folder
    diagnoses = {attempt.diagnosis for attempt in question.attempts if attempt.diagnosis}
    result.counts[built.problem.name].update({question.kind: 1, "diagnoses": len(diagnoses)})
    for file, missing in missing_content(question):
        result.advice.append(f"{place(folder / file, question.id)}: {missing}")
    if question.kind != "derivation":
        return
    where, verdict = place(folder / "checks.py", question.id), whether_to_grade(question, built)
    result.derivations.append(f"{question.id}: {verdict}")
    result.advice.extend(f"{where}: {copy}" for copy in copied_facts(question, built.problem))
    if prints_graded_goal(question):
        result.failures.append(f"{where}: {verdict}")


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
