"""Grade every trial with the real runner, and collect the objections."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from autograder.build.assigning import Assigned
from autograder.build.suites import suite_of
from autograder.runner.launchers import Launcher
from autograder.runner.limits import Limits
from autograder.runner.pool import compile_tests, grade_all
from autograder.verify.trials import shortfall, trials


@dataclass
class Proof:
    # By notebook: questions of each kind, "diagnoses", and trials of each kind.
    counts: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    objections: list[str] = field(default_factory=list)


def verify(
    built: Sequence[Assigned],
    launcher: Launcher,
    workers: int,
    advance: Callable[[int], None] = lambda _total: None,
) -> Proof:
    proof = Proof()
    for problem in (assigned.problem for assigned in built):
        for question in problem.questions:
            diagnoses = {attempt.diagnosis for attempt in question.attempts} - {""}
            proof.counts[problem.name].update({question.kind: 1, "diagnoses": len(diagnoses)})
            if lack := shortfall(question):
                proof.objections.append(f"{problem.name}, question {question.id}: {lack}")
    suites = {assigned.problem.name: suite_of(assigned) for assigned in built}
    compile_tests(suites.values())
    jobs = [job for assigned in built for job in trials(assigned)]
    for trial, marks in grade_all(jobs, suites, launcher, Limits(), workers):
        proof.counts[trial.notebook][trial.kind] += 1
        for mark in marks:
            if objection := trial.objection(mark):
                where = f"{trial.notebook}, question {mark.question}"
                proof.objections.append(f"{where}: `{trial.label}` {objection}")
        advance(len(jobs))
    proof.objections.sort()
    return proof
