"""Grade one notebook: run its statements in order, and test the answers along the way."""

import re
import traceback
from collections.abc import Collection, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial

from course_utils.engine.marks import Mark, Status, ungraded
from course_utils.engine.runner import flags, follow_through, scoring
from course_utils.engine.runner.child import EVERY_QUESTION
from course_utils.engine.runner.disclosure import disclosed, quotes_in, withheld_texts
from course_utils.engine.runner.failure_notes import explain_loss, never_reached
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
from course_utils.engine.sandbox.channel import ChildStopped
from course_utils.engine.sandbox.limits import Limits, OutOfTime
from course_utils.engine.sandbox.processes import StartsChildren
from course_utils.engine.suite import Suite
from course_utils.notebook_file.manifest import Question
from course_utils.notebook_file.reading import Cell
from course_utils.notes import NoteKind


@dataclass(frozen=True)
class _RunResult:
    """What came of running a notebook once. Its marks' notes still hold `Quote`s."""

    marks: dict[str, Mark]
    failures: Sequence[Failure] = ()
    was_killed: bool = False
    # By question: the names that its answer uses.
    names_used: dict[str, Collection[str]] = field(default_factory=dict)

    def texts(self) -> set[str]:
        """Collect all the text that came from the student's code."""
        quoted = {quote.whole for mark in self.marks.values() for quote in quotes_in(mark)}
        return quoted | {failure.text for failure in self.failures}


def grade_notebook(
    cells: Sequence[Cell],
    suite: Suite,
    launcher: StartsChildren,
    limits: Limits,
    only: Collection[str] | None = None,
    harmless_texts: set[str] | None = None,
) -> list[Mark]:
    """Mark every question of a notebook. A fault of the grader's own gives `ungraded`, never zero.

    :param only: the ids of the questions to mark, if not all.
    :param harmless_texts: quotes that are known to hold no hidden input. More are added to it.
        Students make the same mistakes, so a set that a class shares saves many second runs.
    """
    questions = [q for q in suite.outline.questions if only is None or q.id in only]
    marks = {q.id: scoring.written_mark(q, cells, suite) for q in questions if not q.names}
    run_once = partial(_run_once, cells, launcher, limits)
    autograded = [question for question in questions if question.names]
    if autograded:
        first = run_once(suite, autograded)
        marks |= first.marks
        names_used = first.names_used
        if first.was_killed:
            again = run_once(suite, autograded)
            names_used = names_used | again.names_used
            for name, mark in again.marks.items():
                if mark.status != Status.UNGRADED or first.marks[name].status != Status.CORRECT:
                    marks[name] = mark
        as_written = dict(marks)
        for question in autograded:
            used = names_used.get(question.id, ())
            faulty = follow_through.faulty_answers_used(question, used, as_written, suite)
            if faulty:
                second = run_once(suite, [question], faulty).marks[question.id]
                mark = follow_through.better_mark(question, marks[question.id], second, faulty)
                marks[question.id] = mark
    harmless = set() if harmless_texts is None else harmless_texts
    quoting = [question for question in autograded if withheld_texts(marks[question.id], harmless)]
    unproved = {text for q in quoting for text in withheld_texts(marks[q.id], harmless)}
    if unproved and suite.has_hidden_tests:
        # What the code also says when it is given no hidden input cannot hold one.
        harmless |= unproved & run_once(suite.without_hidden_tests(), quoting).texts()
    else:
        harmless |= unproved
    return [disclosed(marks[question.id], harmless) for question in questions]


def _run_once(
    cells: Sequence[Cell],
    launcher: StartsChildren,
    limits: Limits,
    suite: Suite,
    questions: Sequence[Question],
    replaced: Sequence[Question] = (),
) -> _RunResult:
    """Run the notebook, and test these questions. References stand in for the `replaced` answers.

    If a child is killed from outside, only full marks can be trusted, so the others are `ungraded`.
    """
    stand_ins = {
        name: f"{suite.setup}\n{suite.references[question.id]}"
        for question in replaced
        for name in question.names
    }
    provided = {
        "figures": suite.figures,
        "files": suite.files,
        "modules": list(suite.modules),
        "stand_ins": stand_ins,
    }
    try:
        with closing(Session(cells_to_run(cells, suite), provided, launcher, limits)) as session:
            run = _NotebookRun(session, suite, cells)
            marks = run.marks(questions)
    except Exception:
        return _RunResult({q.id: ungraded(q, detail=traceback.format_exc()) for q in questions})
    if session.killed_from_outside:
        detail = "Its process was killed from outside, twice. Is the machine short of memory?"
        for question in questions:
            if marks[question.id].status not in (Status.CORRECT, Status.UNGRADED):
                marks[question.id] = ungraded(question, detail=detail)
    return _RunResult(marks, session.failures, session.killed_from_outside, run.names_used())


class _NotebookRun:
    """One pass through a notebook's statements."""

    def __init__(self, session: Session, suite: Suite, cells: Sequence[Cell]) -> None:
        self._session, self._suite, self._cells = session, suite, cells
        self._runs: dict[Question, QuestionRun] = {}
        self._statements: list[Statement] = []
        self._reassignments: list[tuple[Statement, Failure]] = []

    def marks(self, questions: Sequence[Question]) -> dict[str, Mark]:
        failures = self._session.failures
        unfinished: dict[Question, Mark] = {}
        try:
            self._run_and_test(questions)
        except ChildStopped as stop:  # The notebook used all of its time.
            tested = {q for q, run in self._runs.items() if run.observations}
            for question in set(questions) - tested:
                unfinished[question] = never_reached(question, stop.reason, failures)
        except OutOfTime:  # The grader used all of its own.
            settled = {q for q, run in self._runs.items() if run.is_settled}
            for question in set(questions) - settled:
                unfinished[question] = ungraded(question, NoteKind.OUT_OF_TIME)
        for failure in failures:
            if failure.cell == SETUP_CELL:
                detail = f"the course's own set-up failed: {failure.text}"
                return {q.id: ungraded(q, detail=detail) for q in questions}
        return {q.id: unfinished.get(q) or self._explained_mark(self._runs[q]) for q in questions}

    def names_used(self) -> dict[str, Collection[str]]:
        """Give the names that each tested answer uses. A value uses those in its cell."""
        used: dict[str, Collection[str]] = {}
        for question, run in self._runs.items():
            if run.observations and question.kind == "code":
                used[question.id] = run.graded.helpers
            elif run.observations and run.graded.cell in range(len(self._cells)):
                used[question.id] = re.findall(r"\w+", self._cells[run.graded.cell].source)
        return used

    def _explained_mark(self, run: QuestionRun) -> Mark:
        """Give a question's mark, with the notes that explain it and the doubts on it."""
        failures, cells, suite = self._session.failures, self._cells, self._suite
        mark = explain_loss(run.graded, run.question, failures, cells, suite)
        if mark.has_note(NoteKind.NOT_ATTEMPTED):
            mark = mark.with_notes(*doubts_of_blank(run.question, self._statements, cells, suite))
        if mark.status != Status.UNGRADED:
            mark = flags.flag_lack(mark, run, failures, cells)
            mark = flags.flag_reassignment_after_error(mark, run, self._reassignments, cells)
            mark = flags.flag_version_difference(mark, run, failures, cells)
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
        answer_names = [name for question in autograded for name in question.names]
        stopped = StoppedCells(statements, answer_names)
        self._reassignments = stopped.reassignments
        idle = idle_statements(statements, self._cells, suite, session)
        may_check_anywhere = any(statement.may_check for statement in statements)
        for moment, statement in enumerate(statements, start=1):
            checked: Collection[str] = ()
            if stopped.should_run(statement) and (statement.cell, statement.index) not in idle:
                result = session.run(statement)
                checked = () if stopped.has_stopped(statement.cell) else result.checked
                stopped.record(statement, result.failure)
            for question, run in self._runs.items():
                run.after_statement(moment, question.id in checked or EVERY_QUESTION in checked)
            ends_its_cell = moment == len(statements) or statements[moment].cell != statement.cell
            if ends_its_cell:
                for run in self._runs.values():
                    run.after_cell()
            if not may_check_anywhere and all(run.is_finished for run in self._runs.values()):
                return
