"""List the notebooks that `statml verify` grades, and say what their marks must be."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from autograder.course.problem.model import Attempt, AuthoredQuestion
from autograder.release.assigning import BuiltProblem
from autograder.release.stored_tests import PUBLIC_SHARE
from autograder.verify.cheats import cheats
from autograder.verify.derivations import Judge, spoiled
from autograder.verify.notebooks import cells_of, with_answer
from course_utils.engine.marks import Mark, Status
from course_utils.engine.pool import Job
from course_utils.notes import NoteKind

FEWEST_WRONG, FEWEST_RIGHT, FEWEST_HINTS, MOST_HINTS = 3, 1, 2, 3


@dataclass(frozen=True)
class Trial:
    """One notebook to grade. `failure(mark)` says what is wrong with a mark, or returns "".

    Its kind is "whole" for a whole notebook, or "wrong", "right" or "cheat" for a single answer.
    """

    notebook: str
    kind: str
    label: str
    failure: Callable[[Mark], str]
    attempt: Attempt | None = None


def trials(built: BuiltProblem) -> Iterator[tuple[Trial, Job]]:
    """Yield the answer key, the untouched notebook, and a notebook for each attempt and cheat."""
    name, blank = built.problem.name, cells_of(built.student_notebook)
    key = cells_of(built.key_notebook)
    yield Trial(name, "whole", "the answer key", _expect_full_marks), Job(name, key)
    yield Trial(name, "whole", "the untouched notebook", _expect_blank), Job(name, blank)
    for question in built.problem.questions:
        answers = [
            (Trial(name, "wrong", a.label, partial(_expect_diagnosis, a), a), a.source)
            if a.diagnosis
            else (Trial(name, "right", a.label, _expect_full_marks, a), a.source)
            for a in question.attempts
        ]
        if question.kind == "code":
            for label, source in cheats(question.id, built.tests[question.id]):
                answers.append((Trial(name, "cheat", label, _expect_at_most_public_share), source))
        if question.kind == "derivation":
            for label, source, judge in spoiled(question.reference):
                answers.append((Trial(name, "cheat", label, partial(_expect, judge)), source))
        for trial, source in answers:
            yield trial, Job(name, with_answer(blank, question.id, source), [question.id])


def _outcome(mark: Mark) -> str:
    score = "no score" if mark.score is None else f"{mark.score:g} of {mark.max_score:g}"
    return f"it got {score} ({mark.status}). {mark.message_with_detail}".rstrip()


def _expect(judge: Judge, mark: Mark) -> str:
    return f"must {wanted}, but {_outcome(mark)}" if (wanted := judge(mark)) else ""


def _expect_full_marks(mark: Mark) -> str:
    if mark.status == Status.CORRECT and mark.needs_a_look:
        return f"would be flagged for a TA, though {_outcome(mark)}"
    is_full = mark.status in (Status.CORRECT, Status.UNMARKED)
    return "" if is_full else f"needs full marks, but {_outcome(mark)}"


def _expect_blank(mark: Mark) -> str:
    is_blank = (mark.status, mark.score, mark.needs_a_look) == (Status.BLANK, 0, False)
    return "" if is_blank else f"must be blank, but {_outcome(mark)}"


def _expect_at_most_public_share(mark: Mark) -> str:
    if mark.score is None:
        return f"must get a score, but {_outcome(mark)}"
    fair = mark.score <= PUBLIC_SHARE * mark.max_score
    remedy = "Give each hidden group inputs whose results differ."
    return "" if fair else f"may get only the public share, but {_outcome(mark)}\n{remedy}"


def _expect_diagnosis(attempt: Attempt, mark: Mark) -> str:
    if mark.score is None or mark.score >= mark.max_score:
        return f"must lose marks, but {_outcome(mark)}"
    if mark.diagnosis != attempt.diagnosis:
        return f"must be diagnosed as {attempt.diagnosis!r}, but {_outcome(mark)}"
    if mark.has_note(NoteKind.HIDDEN_TEST_FAILED) and not attempt.hidden_only:
        return "is diagnosed only by a hidden test. Add a public case, or declare it hidden_only."
    return ""


def missing_content(question: AuthoredQuestion) -> Iterator[tuple[str, str]]:
    """Yield each file that has too few hints or attempts for the question, and what it needs."""
    wrong = sum(bool(attempt.diagnosis) for attempt in question.attempts)
    right = len(question.attempts) - wrong
    if not FEWEST_HINTS <= len(question.hints) <= MOST_HINTS:
        yield "notebook.py", f"needs {FEWEST_HINTS} or {MOST_HINTS} hints"
    if question.kind == "code" and (wrong < FEWEST_WRONG or right < FEWEST_RIGHT):
        yield "attempts.py", f"needs {FEWEST_WRONG} wrong answers and {FEWEST_RIGHT} right one"
    elif question.kind == "derivation" and not right:
        yield "attempts.py", "needs a right answer by another route"
    elif question.check and not wrong:
        yield "attempts.py", "needs a wrong answer"
