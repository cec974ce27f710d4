"""Grade one notebook: run its statements in order, and test each answer at its own moment."""

import re
import traceback
from collections.abc import Collection, Sequence
from contextlib import closing
from functools import cache
from typing import Any

from autograder.runner import scoring
from autograder.runner.channel import OutOfTime, Stopped
from autograder.runner.launchers import Launcher
from autograder.runner.limits import Limits
from autograder.runner.marks import OUT_OF_MEMORY, OUT_OF_TIME, Mark, ungraded
from autograder.runner.schedule import moment_to_test, without_idle_stubs
from autograder.runner.session import SETUP_CELL, Session, Statement
from autograder.runner.stand_in import StandIn
from autograder.runner.suite import Suite
from course_utils.checking.entry import STAND_IN
from course_utils.checking.verdict import CheckFailed
from course_utils.saved.manifest import QuestionOutline
from course_utils.saved.reading import Cell

_ONLY_A_CHECK = re.compile(r"""\s*grader\.check\(["']\w+["']\)\s*""")


@cache
def otter_test(source: str) -> Any:
    from otter.test_files import ExceptionTestFile

    return ExceptionTestFile.from_string(source)


def grade_notebook(
    cells: Sequence[Cell],
    suite: Suite,
    launcher: Launcher,
    limits: Limits,
    only: Collection[str] | None = None,
) -> list[Mark]:
    """A mark for each question, or for `only` these. A fault of ours gives `ungraded` marks."""
    questions = [q for q in suite.outline.questions if only is None or q.id in only]
    autograded = [question for question in questions if question.names]
    marks: dict[str, Mark] = {}
    for _ in range(2 if autograded else 0):
        earned = {name: mark for name, mark in marks.items() if mark.status == "correct"}
        marks, killed = _one_run(cells, suite, autograded, launcher, limits)
        marks |= {name: mark for name, mark in earned.items() if marks[name].status == "ungraded"}
        if not killed:
            break
    return [
        marks[q.id] if q.names else scoring.written_mark(q, cells, suite.texts[q.id]["cell"])
        for q in questions
    ]


def _one_run(
    cells: Sequence[Cell],
    suite: Suite,
    questions: Sequence[QuestionOutline],
    launcher: Launcher,
    limits: Limits,
) -> tuple[dict[str, Mark], bool]:
    """Also says whether the child was killed from outside, after which no loss can be trusted."""
    functions = [q.id for q in suite.outline.questions if q.kind == "code"]
    try:
        with closing(Session(_sources(cells, suite), functions, launcher, limits)) as session:
            marks = _Run(session, suite, cells).marks(questions)
    except Exception:
        return {q.id: ungraded(q.id, q.points, traceback.format_exc()) for q in questions}, False
    if session.killed_from_outside:
        cause = "Its process was killed from outside, twice. Is the machine short of memory?"
        lost = (mark for mark in marks.values() if mark.status not in ("correct", "ungraded"))
        marks |= {m.question: ungraded(m.question, m.max_score, cause) for m in lost}
    return marks, session.killed_from_outside


def _sources(cells: Sequence[Cell], suite: Suite) -> dict[int, str]:
    """The provided set-up comes first, under a number of its own, in case it was deleted."""
    demos = {demo.strip() for demo in suite.demos}
    return {SETUP_CELL: suite.setup} | {
        place: cell.source
        for place, cell in enumerate(cells)
        if cell.kind == "code"
        and cell.source.strip() not in demos
        and not _ONLY_A_CHECK.fullmatch(cell.source)
    }


class _Run:
    def __init__(self, session: Session, suite: Suite, cells: Sequence[Cell]) -> None:
        self._session, self._suite, self._cells = session, suite, cells
        self._marks: dict[str, Mark] = {}
        # Questions that hit a NameError, with the name that they lacked.
        self._lacking: dict[QuestionOutline, str] = {}
        self._awaited: set[tuple[QuestionOutline, str]] = set()
        self._statements: list[Statement] = []
        self._answer_cells: dict[QuestionOutline, int] = {}

    def marks(self, questions: Sequence[QuestionOutline]) -> dict[str, Mark]:
        try:
            self._run_and_test(questions)
        except Stopped as stop:
            for question in questions:
                message = f"Never reached: the code before it {stop}."
                unreached = Mark(question.id, stop.status, 0, question.points, message)
                self._marks.setdefault(question.id, unreached)
        except OutOfTime:
            for q in (q for q in questions if q.id not in self._marks or q in self._lacking):
                self._lacking.pop(q, None)
                self._marks[q.id] = ungraded(q.id, q.points, OUT_OF_TIME)
        failures = self._session.failures
        for failure in (failure for failure in failures if failure.cell == SETUP_CELL):
            cause = f"the course's own set-up failed: {failure.text}"
            return {q.id: ungraded(q.id, q.points, cause) for q in questions}
        return {
            q.id: scoring.with_cause(
                self._marks[q.id], q, self._lacking.get(q, ""), failures, self._cells
            )
            for q in questions
        }

    def _run_and_test(self, questions: Sequence[QuestionOutline]) -> None:
        self._statements = statements = without_idle_stubs(self._session.statements())
        moments = {q: moment_to_test(q, statements, self._cells) for q in questions}
        for count, statement in enumerate(statements, start=1):
            if count == 1 or statements[count - 2].cell != statement.cell:
                self._session.clock.restart()
            self._session.run(statement)
            if count == len(statements) or statements[count].cell != statement.cell:
                self._retry_those_that_lacked_a_name()
            for question in [q for q, moment in moments.items() if moment == count]:
                self._answer_cells[question] = statement.cell
                self._test(question)
            if len(self._marks) == len(questions) and not self._lacking:
                return

    def _retry_those_that_lacked_a_name(self) -> None:
        for question, name in list(self._lacking.items()):
            self._session.clock.restart()
            try:
                is_defined = StandIn(self._session).state(name) != "undefined"
            except CheckFailed:
                continue
            if not is_defined:
                continue
            if name not in question.names and question.kind != "code":
                # A value is worked out when its cell runs, so that must happen again.
                for statement in self._statements:
                    if statement.cell == self._answer_cells[question]:
                        self._session.run(statement)
            self._test(question)

    def _test(self, question: QuestionOutline) -> None:
        self._session.revive()
        self._session.clock.restart()
        test, stand_in = otter_test(self._suite.test_files[question.id]), StandIn(self._session)
        # A statement that was lost can affect every later answer.
        self._session.starved &= {"plan", "run"}
        test.run({STAND_IN: stand_in})
        self._session.clock.stop_if_late()  # Otter swallows it.
        self._session.clock.restart()
        verdicts, results = stand_in.verdicts, test.test_case_results
        self._lacking.pop(question, None)
        # Otter turns any exception into a failed case. Without a verdict, the fault is ours.
        if len(verdicts) != len(results):
            cause = "\n".join(result.message for result in results if not result.passed)
            self._marks[question.id] = ungraded(question.id, question.points, cause)
            return
        titles = self._suite.test_titles[question.id]
        self._marks[question.id] = scoring.autograded_mark(
            question, test.score, verdicts, titles, self._answer_cells[question]
        )
        if self._session.starved and self._marks[question.id].status != "correct":
            self._marks[question.id] = ungraded(question.id, question.points, OUT_OF_MEMORY)
        names = [verdict.undefined_name for verdict in verdicts]
        if self._marks[question.id].status == "blank":
            own = [f for f in self._session.failures if set(f.binds or ()) & set(question.names)]
            names = [failure.undefined_name for failure in own[-1:]] + names
        lacked = next(filter(None, names), "")
        # Each name earns one more try.
        if lacked and (question, lacked) not in self._awaited:
            self._awaited.add((question, lacked))
            self._lacking[question] = lacked
