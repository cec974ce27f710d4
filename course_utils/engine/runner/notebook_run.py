"""Grade one notebook: run its statements in order, and test the answers along the way."""

import traceback
from collections.abc import Collection, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace

from course_utils.engine.marks import Mark, Status, ungraded
from course_utils.engine.runner import scoring
from course_utils.engine.runner.child import EVERY_QUESTION
from course_utils.engine.runner.disclosure import disclosed, quotes_in
from course_utils.engine.runner.failure_notes import explain_loss, never_reached
from course_utils.engine.runner.flags import (
    flag_lack,
    flag_reassignment_after_error,
    flag_version_difference,
)
from course_utils.engine.runner.misplaced import doubts_of_blank
from course_utils.engine.runner.needed_code import cells_to_run, idle_statements
from course_utils.engine.runner.question_run import QuestionRun
from course_utils.engine.runner.schedule import (
    Schedule,
    with_kept_functions,
    without_leftover_stubs,
)
from course_utils.engine.runner.session import Session
from course_utils.engine.runner.statements import SETUP_CELL, Failure, Statement
from course_utils.engine.runner.stopped_cells import StoppedCells
from course_utils.engine.sandbox.channel import Stopped
from course_utils.engine.sandbox.clock import OutOfTime
from course_utils.engine.sandbox.launchers import Launches
from course_utils.engine.sandbox.limits import Limits
from course_utils.engine.suite import Suite
from course_utils.notebook_file.manifest import Question
from course_utils.notebook_file.reading import Cell
from course_utils.notes import NoteKind


@dataclass(frozen=True)
class _Run:
    """The outcome of running a notebook once. Its marks' notes still hold `Quote`s."""

    marks: dict[str, Mark]
    failures: Sequence[Failure] = field(default_factory=list)
    was_killed: bool = False


def grade_notebook(
    cells: Sequence[Cell],
    suite: Suite,
    launcher: Launches,
    limits: Limits,
    only: Collection[str] | None = None,
) -> list[Mark]:
    """Mark every question of a notebook, or `only` those named.

    A fault of the grader's own gives `ungraded` marks, never zeros.
    """
    questions = [q for q in suite.outline.questions if only is None or q.id in only]
    marks = {q.id: scoring.written_mark(q, cells, suite) for q in questions if not q.names}
    if autograded := [question for question in questions if question.names]:
        first = _run_once(cells, suite, autograded, launcher, limits)
        marks |= first.marks
        if first.was_killed:
            second = _run_once(cells, suite, autograded, launcher, limits)
            for name, mark in second.marks.items():
                if mark.status != Status.UNGRADED or first.marks[name].status != Status.CORRECT:
                    marks[name] = mark
    harmless = _harmless_texts(marks, cells, suite, launcher, limits)
    return [disclosed(marks[question.id], harmless) for question in questions]


def _harmless_texts(
    marks: dict[str, Mark], cells: Sequence[Cell], suite: Suite, launcher: Launches, limits: Limits
) -> set[str]:
    """Find what the marks quote that the code also says when it is given no hidden input.

    That takes another run, of the public tests alone, unless nothing would be withheld.
    """
    quoting = {
        name
        for name, mark in marks.items()
        if any(quote.whole != quote.safe for quote in quotes_in([mark]))
    }
    if not quoting:
        return set()
    if not any(suite.test_titles.values()):
        return {quote.whole for quote in quotes_in(marks.values())}
    public = replace(suite, test_titles={name: [] for name in suite.test_titles})
    questions = [question for question in suite.outline.questions if question.id in quoting]
    run = _run_once(cells, public, questions, launcher, limits)
    texts = {quote.whole for quote in quotes_in(run.marks.values())}
    return texts | {failure.text for failure in run.failures}


def _run_once(
    cells: Sequence[Cell],
    suite: Suite,
    questions: Sequence[Question],
    launcher: Launches,
    limits: Limits,
) -> _Run:
    """Run the notebook, and test these questions.

    If a child is killed from outside, only full marks can be trusted, so the others are `ungraded`.
    """
    provided = {"figures": suite.figures, "files": suite.files, "modules": list(suite.modules)}
    try:
        with closing(Session(cells_to_run(cells, suite), provided, launcher, limits)) as session:
            marks = _NotebookRun(session, suite, cells).marks(questions)
    except Exception:
        return _Run({q.id: ungraded(q, detail=traceback.format_exc()) for q in questions})
    if session.killed_from_outside:
        detail = "Its process was killed from outside, twice. Is the machine short of memory?"
        lost = (q for q in questions if marks[q.id].status not in (Status.CORRECT, Status.UNGRADED))
        marks |= {q.id: ungraded(q, detail=detail) for q in lost}
    return _Run(marks, session.failures, session.killed_from_outside)


class _NotebookRun:
    """One pass through a notebook's statements."""

    def __init__(self, session: Session, suite: Suite, cells: Sequence[Cell]) -> None:
        self._session, self._suite, self._cells = session, suite, cells
        self._runs: dict[Question, QuestionRun] = {}
        self._statements: list[Statement] = []
        self._reassignments: list[tuple[Statement, Failure]] = []

    def marks(self, questions: Sequence[Question]) -> dict[str, Mark]:
        failures, unfinished = self._session.failures, {}
        try:
            self._run_and_test(questions)
        except Stopped as stop:  # The notebook used all of its time.
            tested = {q for q, run in self._runs.items() if run.observations}
            unfinished = {q: never_reached(q, str(stop), failures) for q in set(questions) - tested}
        except OutOfTime:  # The grader used all of its own.
            settled = {q for q, run in self._runs.items() if run.is_settled}
            unfinished = {q: ungraded(q, NoteKind.OUT_OF_TIME) for q in set(questions) - settled}
        if in_setup := [failure for failure in failures if failure.cell == SETUP_CELL]:
            detail = f"the course's own set-up failed: {in_setup[0].text}"
            return {q.id: ungraded(q, detail=detail) for q in questions}
        return {q.id: unfinished.get(q) or self._explained_mark(self._runs[q]) for q in questions}

    def _explained_mark(self, run: QuestionRun) -> Mark:
        graded, failures, cells = run.graded, self._session.failures, self._cells
        mark = explain_loss(
            graded.mark, run.question, graded.undefined_name, failures, cells, self._suite
        )
        if mark.has_note(NoteKind.NOT_ATTEMPTED):
            doubts = doubts_of_blank(run.question, self._statements, cells, self._suite)
            mark = mark.with_notes(*doubts)
        mark = flag_lack(mark, run, failures, cells)
        mark = flag_reassignment_after_error(
            mark, run.names_that_matter, self._reassignments, cells
        )
        mark = flag_version_difference(mark, run, failures, cells)
        return run.flag_other_versions(mark)

    def _run_and_test(self, questions: Sequence[Question]) -> None:
        """Run each statement, and let each question test its answer when that is due."""
        session, suite = self._session, self._suite
        autograded = [question for question in suite.outline.questions if question.names]
        statements = without_leftover_stubs(session.statements(), autograded)
        schedules = {q: Schedule(q, statements, self._cells) for q in autograded}
        statements = with_kept_functions(statements, schedules.values())
        self._statements = statements
        self._runs = {
            q: QuestionRun(schedules[q], statements, session, suite, self._cells) for q in questions
        }
        stopped = StoppedCells(statements, [name for q in autograded for name in q.names])
        self._reassignments = stopped.reassignments
        idle = idle_statements(statements, self._cells, suite, session)
        may_check_anywhere = any(statement.may_check for statement in statements)
        for moment, statement in enumerate(statements, start=1):
            checked: Collection[str] = ()
            if stopped.should_run(statement) and (statement.cell, statement.index) not in idle:
                outcome = session.run(statement)
                checked = () if stopped.has_stopped(statement.cell) else outcome.checked
                stopped.record(statement, outcome.failure)
            for question, run in self._runs.items():
                run.after_statement(moment, question.id in checked or EVERY_QUESTION in checked)
            if moment == len(statements) or statements[moment].cell != statement.cell:
                for run in self._runs.values():
                    run.after_cell()
            if not may_check_anywhere and all(run.is_finished for run in self._runs.values()):
                return
