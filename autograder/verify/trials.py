"""List the notebooks that `statml verify` grades, and say what their marks must be."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from autograder.course.problem.model import Attempt, AuthoredQuestion
from autograder.release.assigning import BuiltProblem
from autograder.release.stored_tests import PUBLIC_SHARE
from autograder.verify import cheats
from autograder.verify.derivations import ending_in_its_formula
from autograder.verify.notebooks import cells_of, with_answer
from course_utils.engine.marks import Mark, Status
from course_utils.engine.pool import Job
from course_utils.notes import NoteKind

FEWEST_WRONG, FEWEST_RIGHT, FEWEST_HINTS, MOST_HINTS = 3, 1, 2, 3


@dataclass(frozen=True)
class Trial:
    """One notebook to grade: a whole one, or a blank one with a single answer in it."""

    notebook: str
    kind: Literal["whole", "wrong", "right", "cheat"]
    label: str
    # It says why the score is wrong, or returns "".
    failure: Callable[[Mark], str]
    # Likewise for what comes with a right score, such as its diagnosis.
    warning: Callable[[Mark], str] = lambda _mark: ""
    attempt: Attempt | None = None


def trials(built: BuiltProblem) -> Iterator[tuple[Trial, Job]]:
    """Yield the answer key, the untouched notebook, and a notebook for each attempt and cheat."""
    name, blank = built.problem.name, cells_of(built.student_notebook)
    key = cells_of(built.key_notebook)
    key_trial = Trial(name, "whole", "the answer key", _expect_full_marks, _expect_no_flag)
    yield key_trial, Job(name, key)
    yield Trial(name, "whole", "the untouched notebook", _expect_blank), Job(name, blank)
    for question in built.problem.questions:
        for trial, source in _answers_to(question, built):
            yield trial, Job(name, with_answer(blank, question.id, source), [question.id])


def _answers_to(question: AuthoredQuestion, built: BuiltProblem) -> Iterator[tuple[Trial, str]]:
    name = built.problem.name
    for attempt in question.attempts:
        if attempt.diagnosis:
            diagnosed = partial(_expect_diagnosis, attempt)
            trial = Trial(name, "wrong", attempt.label, _expect_lost_marks, diagnosed, attempt)
        else:
            label = attempt.label
            trial = Trial(name, "right", label, _expect_full_marks, _expect_no_flag, attempt)
        yield trial, attempt.source
    if question.kind == "code":
        for label, source in cheats.false_functions(question.id, built.tests[question.id]):
            yield Trial(name, "cheat", label, _expect_at_most_public_share), source
    if question.kind == "derivation":
        yield from _chains(question, built)


def _chains(question: AuthoredQuestion, built: BuiltProblem) -> Iterator[tuple[Trial, str]]:
    name, reference = built.problem.name, question.reference
    for label, source in cheats.copies(reference):
        yield Trial(name, "cheat", label, _expect_nothing), source
    for label, source in cheats.jumps(reference):
        yield Trial(name, "cheat", label, _expect_lost_marks), source
    for label, source in cheats.slips(reference):
        yield Trial(name, "cheat", label, _expect_lost_marks, _expect_slip_named), source
    for label, source in ending_in_its_formula(question, built.problem):
        yield Trial(name, "right", label, _expect_facts_up_to_date), source


def _what_it_got(mark: Mark) -> str:
    score = "no score" if mark.score is None else f"{mark.score:g} of {mark.max_score:g}"
    return f"it got {score} ({mark.status}). {mark.message_with_detail}".rstrip()


def _expect_full_marks(mark: Mark) -> str:
    is_full = mark.status in (Status.CORRECT, Status.UNMARKED)
    return "" if is_full else f"needs full marks, but {_what_it_got(mark)}"


def _expect_no_flag(mark: Mark) -> str:
    is_flagged = mark.status == Status.CORRECT and mark.needs_a_look
    return f"would be flagged for a TA, though {_what_it_got(mark)}" if is_flagged else ""


def _expect_facts_up_to_date(mark: Mark) -> str:
    failure = _expect_full_marks(mark)
    remedy = (
        "A fact is out of date, or that formula is. Take the facts from reference.py, as in "
        '`facts={"risk": reference.best_risk}`, and bring the lines there up to date.'
    )
    return f"{failure}\n{remedy}" if failure else ""


def _expect_lost_marks(mark: Mark) -> str:
    has_lost_marks = mark.score is not None and mark.score < mark.max_score
    return "" if has_lost_marks else f"must lose marks, but {_what_it_got(mark)}"


def _expect_nothing(mark: Mark) -> str:
    return "" if mark.score == 0 else f"must earn nothing, but {_what_it_got(mark)}"


def _expect_blank(mark: Mark) -> str:
    is_blank = mark.status == Status.BLANK and mark.score == 0 and not mark.needs_a_look
    return "" if is_blank else f"must be blank, but {_what_it_got(mark)}"


def _expect_at_most_public_share(mark: Mark) -> str:
    if mark.score is None:
        return f"must get a score, but {_what_it_got(mark)}"
    is_fair = mark.score <= PUBLIC_SHARE * mark.max_score
    remedy = "Give each hidden group inputs whose results differ."
    return "" if is_fair else f"may get only the public share, but {_what_it_got(mark)}\n{remedy}"


def _expect_diagnosis(attempt: Attempt, mark: Mark) -> str:
    if mark.diagnosis != attempt.diagnosis:
        return f"should be diagnosed as {attempt.diagnosis!r}, but {_what_it_got(mark)}"
    if mark.has_note(NoteKind.HIDDEN_TEST_FAILED) and not attempt.hidden_only:
        return "is diagnosed only by a hidden test. Add a public case, or declare it hidden_only."
    return ""


def _expect_slip_named(mark: Mark) -> str:
    # Only a false line gets a diagnosis, and every other line is the reference's own.
    return "" if mark.diagnosis else f"should have its slip named, but {_what_it_got(mark)}"


def missing_content(question: AuthoredQuestion) -> Iterator[tuple[str, str]]:
    """Yield each file that has too few hints or attempts for the question, and what to add."""
    wrong = sum(bool(attempt.diagnosis) for attempt in question.attempts)
    right = len(question.attempts) - wrong
    if not FEWEST_HINTS <= len(question.hints) <= MOST_HINTS:
        yield "notebook.py", f"aim for {FEWEST_HINTS} or {MOST_HINTS} hints"
    if question.kind == "code" and (wrong < FEWEST_WRONG or right < FEWEST_RIGHT):
        yield "attempts.py", f"aim for {FEWEST_WRONG} wrong answers and {FEWEST_RIGHT} right one"
    elif question.kind == "derivation" and not right:
        yield "attempts.py", "add a right answer by another route"
    elif question.check and not wrong:
        yield "attempts.py", "add a wrong answer"
