"""Grade one notebook: run its statements in order, and test each answer at its own moment."""

import math
import re
import traceback
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import closing
from functools import cache, partial
from typing import Any

from autograder.runner import causes, scoring
from autograder.runner.channel import OutOfTime, Stopped
from autograder.runner.launchers import Launcher
from autograder.runner.limits import Limits
from autograder.runner.marks import OUT_OF_MEMORY, OUT_OF_TIME, Mark, ungraded
from autograder.runner.schedule import Schedule, with_kept_functions, without_idle_stubs
from autograder.runner.session import Session
from autograder.runner.stand_in import StandIn
from autograder.runner.statements import SETUP_CELL, Statement
from autograder.runner.suite import Suite
from course_utils.checking.entry import STAND_IN
from course_utils.checking.verdict import CheckFailed
from course_utils.saved.manifest import QuestionOutline
from course_utils.saved.reading import Cell

# A second test of a choice would reward guessing.
_MOST_TESTS = {"code": 6, "formula": 30, "choice": 1}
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
    return [marks[q.id] if q.names else scoring.written_mark(q, cells, suite) for q in questions]


def _one_run(
    cells: Sequence[Cell],
    suite: Suite,
    questions: Sequence[QuestionOutline],
    launcher: Launcher,
    limits: Limits,
) -> tuple[dict[str, Mark], bool]:
    """Also says whether the child was killed from outside, after which no loss can be trusted."""
    try:
        with closing(Session(_sources(cells, suite), launcher, limits)) as session:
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


def _rank(mark: Mark) -> float:
    """A fault of ours outranks any score, since it may hide a better one."""
    return math.inf if mark.score is None else mark.score


class _Run:
    def __init__(self, session: Session, suite: Suite, cells: Sequence[Cell]) -> None:
        self._session, self._suite, self._cells = session, suite, cells
        self._marks: dict[str, Mark] = {}
        self._statements: list[Statement] = []
        self._schedules: dict[QuestionOutline, Schedule] = {}
        self._moment = 0
        # When each question is next tested.
        self._due: dict[QuestionOutline, int] = {}
        self._times_tested: Counter[QuestionOutline] = Counter()
        # Questions that hit a NameError, with the name that they lacked.
        self._lacking: dict[QuestionOutline, str] = {}
        # Each name earns one more try, once it exists.
        self._retried: set[tuple[QuestionOutline, str]] = set()

    def marks(self, questions: Sequence[QuestionOutline]) -> dict[str, Mark]:
        failures = self._session.failures
        try:
            self._run_and_test(questions)
        except Stopped as stop:
            for q in questions:
                self._marks.setdefault(q.id, causes.unreached(q, str(stop), failures))
        except OutOfTime:
            for q in questions:
                if q.id not in self._marks or q in self._lacking or q in self._due:
                    self._marks[q.id] = ungraded(q.id, q.points, OUT_OF_TIME)
        for failure in (failure for failure in failures if failure.cell == SETUP_CELL):
            cause = f"the course's own set-up failed: {failure.text}"
            return {q.id: ungraded(q.id, q.points, cause) for q in questions}
        return {q.id: self._explained(q) for q in questions}

    def _explained(self, question: QuestionOutline) -> Mark:
        mark, lacked = self._marks[question.id], self._lacking.get(question, "")
        mark = causes.with_cause(
            mark, question, lacked, self._session.failures, self._cells, self._suite
        )
        if schedule := self._schedules.get(question):
            mark = causes.with_second_thoughts(mark, schedule.cell, schedule.second_thoughts())
        return mark

    def _run_and_test(self, questions: Sequence[QuestionOutline]) -> None:
        autograded = [question for question in self._suite.outline.questions if question.names]
        names = {name for question in autograded for name in question.names}
        statements = without_idle_stubs(self._session.statements(), names)
        self._schedules = {q: Schedule(q, statements, self._cells) for q in autograded}
        self._statements = with_kept_functions(statements, self._schedules.values())
        self._due = {question: self._schedules[question].first_moment for question in questions}
        for count, statement in enumerate(self._statements, start=1):
            self._session.run(statement)
            self._moment = count
            for question in [q for q, moment in self._due.items() if moment == count]:
                self._test_as_scheduled(question)
            if count == len(statements) or statements[count].cell != statement.cell:
                self._retry_those_that_lacked_a_name()
            if not (self._due or self._lacking):
                return

    def _test_as_scheduled(self, question: QuestionOutline) -> None:
        schedule, before = self._schedules[question], self._marks.get(question.id)
        if before is None:
            self._keep(question, *self._test(question, schedule.cell))
        elif before.status == "timeout" and self._session.clock.is_running_low:
            del self._due[question]
        else:
            last = self._statements[self._moment - 1]
            mark, lacked = self._test(question, schedule.cell, mended_in=last.cell)
            # What looked like a mend may be a reuse of the name, which must cost nothing.
            is_new_version = before.status == "correct" or (
                _rank(mark) == _rank(before) and last in schedule.area
            )
            is_kept = is_new_version or _rank(mark) > _rank(before)
            if is_kept:
                self._keep(question, mark, lacked)
            else:
                self._await(question, lacked)

    def _retry_those_that_lacked_a_name(self) -> None:
        for question, name in list(self._lacking.items()):
            self._session.clock.restart()
            try:
                is_defined = StandIn(self._session).state(name) != "undefined"
            except CheckFailed:
                continue
            if not is_defined:
                continue
            self._retried.add((question, name))
            schedule = self._schedules[question]
            if name not in question.names and question.kind != "code":
                # A value is worked out when its cell runs, so that must happen again.
                for statement in self._statements[: schedule.first_moment]:
                    if statement.cell == schedule.cell:
                        self._session.run(statement)
            mark, lacked = self._test(question, schedule.cell)
            before = self._marks[question.id]
            self._keep(question, before if _rank(mark) < _rank(before) else mark, lacked)

    def _keep(self, question: QuestionOutline, mark: Mark, lacked: str) -> None:
        self._marks[question.id] = mark
        self._lacking.pop(question, None)
        if mark.status == "timeout":
            self._session.hung.update(question.names)
        self._await(question, lacked)

    def _await(self, question: QuestionOutline, lacked: str) -> None:
        """Wait for a name that the question lacked, and for its next mend."""
        if lacked and (question, lacked) not in self._retried:
            self._lacking[question] = lacked
        status, moment = self._marks[question.id].status, None
        if status != "ungraded" and self._times_tested[question] < _MOST_TESTS[question.kind]:
            helpers = partial(StandIn(self._session).helpers, question.names[0])
            moment = self._schedules[question].next_moment(
                self._moment, status == "correct", helpers
            )
        if moment:
            self._due[question] = moment
        else:
            self._due.pop(question, None)

    def _test(
        self, question: QuestionOutline, cell: int, mended_in: int | None = None
    ) -> tuple[Mark, str]:
        """Its mark now, and a name that it lacked."""
        self._times_tested[question] += 1
        self._session.revive()
        self._session.clock.restart()
        test, stand_in = otter_test(self._suite.test_files[question.id]), StandIn(self._session)
        # A statement that was lost can affect every later answer.
        self._session.starved &= {"plan", "run"}
        test.run({STAND_IN: stand_in})
        self._session.clock.stop_if_late()  # Otter swallows it.
        self._session.clock.restart()
        verdicts, results = stand_in.verdicts, test.test_case_results
        # Otter turns any exception into a failed case. Without a verdict, the fault is ours.
        if len(verdicts) != len(results):
            cause = "\n".join(result.message for result in results if not result.passed)
            return ungraded(question.id, question.points, cause), ""
        titles, where = self._suite.test_titles[question.id], f"cell {cell + 1}"
        if mended_in is not None and mended_in != cell:
            where += f", as it stands after cell {mended_in + 1}"
        mark = scoring.autograded_mark(question, test.score, verdicts, titles, where)
        if self._session.starved and mark.status != "correct":
            return ungraded(question.id, question.points, OUT_OF_MEMORY), ""
        names = [verdict.undefined_name for verdict in verdicts]
        if mark.status == "blank":
            own = [f for f in self._session.failures if set(f.binds or ()) & set(question.names)]
            names = [failure.undefined_name for failure in own[-1:]] + names
        return mark, next(filter(None, names), "")
