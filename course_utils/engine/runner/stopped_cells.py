"""Decide which statements still run after an error in their cell.

Jupyter abandons a cell at its first error. The grader goes on, so that the error costs no answer
below it. But it lets the rest of the cell replace no value, so that what a check saw in Jupyter
is still what counts.
"""

from collections.abc import Collection, Sequence

from course_utils.engine.runner.statements import Failure, Statement


class StoppedCells:
    """Tracks the cells that have had an error. `answers` are the names that questions ask for."""

    def __init__(self, statements: Sequence[Statement], answers: Collection[str]) -> None:
        self._statements, self._answers = statements, set(answers)
        # The names that have a real value, and those that a failed statement was meant to set.
        self._defined: set[str] = set()
        self._missing: set[str] = set()
        # By cell: its first failure, and the names that had a value by then.
        self._first_failures: dict[int, tuple[Failure, set[str]]] = {}
        self._stopped: set[int] = set()
        # The stopped cells whose remaining statements may replace no value.
        self._protected: set[int] = set()
        # Statements that would replace a value after a failure in their cell, with that failure.
        self.reassignments: list[tuple[Statement, Failure]] = []

    def has_stopped(self, cell: int) -> bool:
        """Tell whether Jupyter would have left this cell by now."""
        return cell in self._stopped

    def should_run(self, statement: Statement) -> bool:
        """Tell whether to run this statement. It is noted if it would replace a value."""
        if statement.cell not in self._first_failures:
            return True
        failure, defined = self._first_failures[statement.cell]
        replaces_a_value = any(map(statement.sets, defined.difference(statement.imports)))
        if not replaces_a_value:
            return True
        self.reassignments.append((statement, failure))
        return statement.cell not in self._protected

    def record(self, statement: Statement, failure: Failure | None) -> None:
        """Note how a statement ended."""
        if failure is None:
            if not statement.is_placeholder:
                self._defined.update(statement.binds)
            return
        cell = statement.cell
        if cell not in self._first_failures:
            self._first_failures[cell] = (failure, set(self._defined))
            if self._happens_in_jupyter(failure):
                self._stopped.add(cell)
                # A question's first answer is worth running whole, helpers and all.
                if not self._has_a_first_answer_below(statement):
                    self._protected.add(cell)
        self._missing.update(statement.binds)

    def _has_a_first_answer_below(self, statement: Statement) -> bool:
        """Tell whether the rest of this statement's cell gives an answer that has no value yet."""
        rest = [
            s for s in self._statements if s.cell == statement.cell and s.index > statement.index
        ]
        unanswered = self._answers - self._defined
        return any(later.sets(name) for later in rest for name in unanswered)

    def _happens_in_jupyter(self, failure: Failure) -> bool:
        """Tell whether the student must have met this failure too."""
        error = failure.error
        if error is None or error.version_note or error.lacks:
            return False
        return error.undefined_name not in self._missing
