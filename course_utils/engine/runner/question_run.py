"""Test one question at each point of a notebook that can affect its mark."""

import copy
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from course_utils.checking.answers import State
from course_utils.checking.entry import REMOTE_ANSWERS_KEY
from course_utils.checking.verdict import CheckFailed, Verdict
from course_utils.engine.marks import Mark, Status, ungraded
from course_utils.engine.runner import scoring, which_answer
from course_utils.engine.runner.remote_answers import RemoteAnswers
from course_utils.engine.runner.schedule import Schedule
from course_utils.engine.runner.session import Session
from course_utils.engine.runner.statements import Statement
from course_utils.engine.runner.which_answer import Observation, Occasion
from course_utils.engine.suite import Suite
from course_utils.notebook_file.reading import Cell
from course_utils.notes import Note, NoteKind

# The most times that an answer is tested on each kind of occasion. Its last check is always tested.
_MOST_TESTS_OF_A_FUNCTION = 12
_MOST_TESTS_OF_A_VALUE = 30


@cache
def otter_test(source: str) -> Any:
    """Compile an otter test file. Otter is imported late, since that is slow."""
    from otter.test_files import ExceptionTestFile

    return ExceptionTestFile.from_string(source)


def compile_tests(suites: Iterable[Suite]) -> None:
    """Compile every test once, before workers are forked, so that they share the result."""
    for suite in suites:
        for source in suite.test_files.values():
            otter_test(source)


class QuestionRun:
    """Follows one question through a notebook, and collects the results of its tests."""

    def __init__(
        self,
        schedule: Schedule,
        statements: Sequence[Statement],
        session: Session,
        suite: Suite,
        cells: Sequence[Cell],
    ) -> None:
        self.question = schedule.question
        self.observations: list[Observation] = []
        self._schedule, self._statements = schedule, statements
        self._session, self._suite, self._cells = session, suite, cells
        # The number of statements that have been dealt with.
        self._moment = 0
        self._next_helper_change: int | None = None
        # A name that the failing answer lacks. The answer is tested once more when it exists.
        self._missing_name = ""
        self._retried_names: set[str] = set()
        self._times_tested: Counter[Occasion] = Counter()
        self._was_cut_short = False

    @property
    def graded(self) -> Observation:
        """The observation that gives the mark, of those so far."""
        return which_answer.graded(self.observations, self.question.is_guessable)

    @property
    def is_finished(self) -> bool:
        """Whether nothing further down calls for another test."""
        is_waiting = self._missing_name or self._next_helper_change
        return self._moment >= max(self._schedule.occasions) and not is_waiting

    @property
    def is_settled(self) -> bool:
        """Whether nothing further down can change the mark."""
        if self._moment < self._schedule.last_check:
            return False
        return self.is_finished or self.graded.mark.status == Status.CORRECT

    @property
    def names_that_matter(self) -> list[str]:
        """The answer's own names and, if it fails, the names that it uses."""
        names = [*self.question.names, *self.graded.helpers, self.graded.undefined_name]
        return [name for name in names if name]

    def flag_other_versions(self, mark: Mark) -> Mark:
        """Add what a TA should know of the answer's other versions."""
        if not self._suite.test_titles[self.question.id]:
            # With the public tests alone, their scores would mislead.
            return which_answer.flag_unseen_choice(mark, self.observations, self.question)
        mark = which_answer.flag_other_versions(mark, self.observations, self.question.is_guessable)
        if self._was_cut_short or self._moment < max(self._schedule.occasions):
            return mark.with_notes(Note(NoteKind.TOO_MANY_VERSIONS))
        return mark

    def after_statement(self, moment: int, was_checked: bool) -> None:
        """Test the answer if the statement that just ran checked it, or the schedule says so."""
        occasion = Occasion.CHECK if was_checked else self._schedule.occasions.get(moment)
        if occasion is Occasion.NEW_VERSION and self._is_name_reused():
            occasion = None
        if occasion is None and moment == self._next_helper_change:
            occasion = Occasion.NEW_HELPER
        if occasion:
            self._observe(occasion, moment)
        self._moment = moment

    def after_cell(self) -> None:
        """Test the answer again if the name that it lacked now exists."""
        if not self._missing_name or self._state(self._missing_name) == "undefined":
            return
        self._retried_names.add(self._missing_name)
        if self._missing_name not in self.question.names and self.question.kind != "code":
            # A value is worked out when its cell runs, so that must happen again.
            for statement in self._statements[: self._moment]:
                if statement.cell == self.observations[-1].cell:
                    self._session.run(statement)
        self._observe(Occasion.NEW_HELPER, self._moment)

    def _is_name_reused(self) -> bool:
        """Tell whether a function's name now holds data. The text `f = g(x)` cannot show that."""
        if self.question.kind != "code" or self.graded.is_blank:
            return False
        return self._state(self.question.id, restore_functions=False) == "value"

    def _state(self, name: str, restore_functions: bool = True) -> State:
        self._session.clock.start_step()
        try:
            return RemoteAnswers(self._session, restore_functions).state(name)
        except CheckFailed:
            return "undefined"

    def _observe(self, occasion: Occasion, moment: int) -> None:
        """Test the answer. If it fails below its last check, watch for code that may correct it."""
        self._missing_name, self._next_helper_change = "", None
        if moment != self._schedule.last_check and not self._may_test(occasion):
            self._was_cut_short |= occasion is not Occasion.NEW_HELPER
            return
        self._times_tested[occasion] += 1
        latest = self._test(occasion, moment)
        self.observations.append(latest)
        if latest.mark.status == Status.TIMEOUT:
            self._session.hung_functions.update(self.question.names)
        can_improve = self.graded.mark.status not in (Status.CORRECT, Status.UNGRADED)
        if moment < self._schedule.last_check or not can_improve:
            return
        if latest.undefined_name not in self._retried_names:
            self._missing_name = latest.undefined_name
        self._next_helper_change = self._schedule.next_helper_change(moment, latest.helpers)

    def _may_test(self, occasion: Occasion) -> bool:
        """Tell whether to test again. An answer that keeps hanging must leave time for others."""
        has_hung = any(
            observation.mark.status == Status.TIMEOUT for observation in self.observations
        )
        if has_hung and self._session.clock.is_running_low:
            return False
        most = _MOST_TESTS_OF_A_FUNCTION if self.question.kind == "code" else _MOST_TESTS_OF_A_VALUE
        return self._times_tested[occasion] < most

    def _test(self, occasion: Occasion, moment: int) -> Observation:
        """Run the question's tests on the notebook as it now stands."""
        question, session = self.question, self._session
        cell = self._schedule.cell_at(moment)
        follows_hidden_test = session.has_seen_hidden_inputs
        answers = RemoteAnswers(session, restore_functions=occasion is not Occasion.CHECK)
        test_file = self._run_otter(answers)
        verdicts, results = answers.verdicts, test_file.test_case_results
        # Otter turns any exception into a failed case. With no verdict, the grader is at fault.
        if len(verdicts) != len(results):
            detail = "\n".join(result.message for result in results if not result.passed)
            return Observation(occasion, ungraded(question, detail=detail), cell)
        titles = self._suite.test_titles[question.id]
        mark = scoring.autograded_mark(
            question, test_file.score, verdicts, titles, self._cells, follows_hidden_test
        )
        if session.short_of_memory and mark.status != Status.CORRECT:
            return Observation(occasion, ungraded(question, NoteKind.OUT_OF_MEMORY), cell)
        has_failed = mark.status not in (Status.CORRECT, Status.BLANK)
        if has_failed:
            mark = mark.with_notes(self._note_on_cell(cell, occasion, moment))
        is_failing_function = has_failed and question.kind == "code"
        passed_public = verdicts[0].status == "correct"
        return Observation(
            occasion,
            mark,
            cell,
            # A guessable question's public test asks only whether the answer is well formed.
            is_answer=passed_public if question.is_guessable else answers.saw_an_answer,
            passed_public=passed_public,
            undefined_name=self._undefined_name(mark, verdicts),
            helpers=RemoteAnswers(session).helpers(question.id) if is_failing_function else (),
            version_note=answers.version_note,
            lack=answers.lack,
        )

    def _run_otter(self, answers: RemoteAnswers) -> Any:
        """Run the question's test file as one step of the clock, and return it with its results."""
        session = self._session
        session.ensure_child()
        session.clock.start_step()
        test_file = copy.copy(otter_test(self._suite.test_files[self.question.id]))
        if not self._suite.test_titles[self.question.id]:
            test_file.test_cases = test_file.test_cases[:1]
        # Lack of memory in an earlier test is past, but a lost statement affects all later answers.
        session.short_of_memory &= {"parse", "run"}
        test_file.run({REMOTE_ANSWERS_KEY: answers})
        session.clock.stop_if_late()  # Otter swallows an OutOfTime raised during the test.
        session.clock.start_step()
        return test_file

    def _note_on_cell(self, cell: int, occasion: Occasion, moment: int) -> Note:
        """Say which cell's answer was tested."""
        latest_cell = self._statements[moment - 1].cell
        if occasion is Occasion.NEW_HELPER and latest_cell != cell:
            kind = NoteKind.GRADED_CELL_WITH_LATER_HELPER
            return Note(kind, cell=cell + 1, later_cell=latest_cell + 1)
        return Note(NoteKind.GRADED_CELL, cell=cell + 1)

    def _undefined_name(self, mark: Mark, verdicts: Sequence[Verdict]) -> str:
        """Find the name that the answer lacks, or that its cell lacked, if there is one."""
        names = [verdict.undefined_name for verdict in verdicts]
        if mark.status == Status.BLANK:
            for failure in reversed(self._session.failures):
                if set(failure.binds or ()) & set(self.question.names):
                    names.insert(0, failure.undefined_name)
                    break
        return next(filter(None, names), "")
