"""Run a notebook's statements in a child, and rebuild its state after a crash or a hang."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from course_utils.checking.plain import Raised
from course_utils.engine.runner.statements import (
    SETUP_CELL,
    Failure,
    Statement,
    StatementResult,
    failure_place,
)
from course_utils.engine.sandbox.channel import (
    Channel,
    ChildStopped,
    KilledFromOutside,
    ShortOfMemory,
)
from course_utils.engine.sandbox.limits import Clock, Limits
from course_utils.engine.sandbox.processes import GraderFault, StartsChildren


class Session:
    """One notebook's namespace, kept in a child that is replaced whenever it ends.

    `provided` holds the arguments of `child.provided.provide`, and the code of any `stand_ins`.
    """

    def __init__(
        self,
        sources: dict[int, str],
        provided: dict[str, Any],
        launcher: StartsChildren,
        limits: Limits,
    ) -> None:
        self.clock = Clock(limits)
        self.failures: list[Failure] = []
        self.killed_from_outside = False
        self.has_seen_hidden_inputs = False
        # The kinds of request that the machine's lack of memory has cut short.
        self.short_of_memory: set[str] = set()
        # Functions that have run out of time, in a test or in the notebook's own calls.
        self.hung_functions: set[str] = set()
        self._provided, self._launcher = provided, launcher
        # By cell. One that does not parse is dropped.
        self._sources = dict(sources)
        self._statements: list[Statement] = []
        self._finished: list[Statement] = []
        self._channel: Channel | None = None
        self._fault: GraderFault | None = None

    def close(self) -> None:
        if self._channel:
            self._channel.dismiss()

    def statements(self) -> list[Statement]:
        """List the top-level statements of the cells that parse."""
        self.ensure_child()
        return self._statements

    def names_by_cell(self) -> dict[int, set[str]]:
        """Give each cell's global names and attributes, or nothing if a cell does not compile.

        Ask before any student code has run, since that could forge the reply.
        """
        with suppress(ChildStopped):
            (pairs,) = self.ask("names")
            return {cell: set(names) for cell, names in pairs}
        return {}

    def run(self, statement: Statement) -> StatementResult:
        """Run a statement, unless time is short and it calls a function that has hung."""
        self.hung_functions.difference_update(statement.binds)
        hung = sorted(self.hung_functions.intersection(statement.calls))
        if hung and self.clock.is_running_low:
            problem = f"was passed over, since `{hung[0]}` had already run out of time"
            self.failures.append(statement.failure("timeout", problem))
            return StatementResult(self.failures[-1])
        self.ensure_child()
        self.clock.start_step()
        result = self._execute(statement)
        if self._channel:
            self._finished.append(statement)
        return result

    def ask(self, *request: Any, replies: int = 1) -> Iterator[Any]:
        """Send a request, and yield its replies. Raises ChildStopped if the child ends."""
        self.ensure_child()
        return self._exchange(request, replies)

    def ensure_child(self) -> None:
        """Start a child if there is none, and replay the statements that have finished.

        The replay is charged to the notebook's total, but not to the current step.
        """
        self.clock.stop_if_late()
        if self._channel:
            return
        step_seconds = self.clock.step_seconds
        while not self._channel:
            self.clock.start_step()
            if self.clock.exceeded_limit():
                raise ChildStopped(self.clock.exceeded_limit(), "timeout")
            self._channel = Channel(self._launcher.launch(), self.clock)
            # A notebook that crashes again and again must also come to an end.
            self.clock.notebook_seconds += self.clock.limits.timeout / 10
            if self._parse():
                self._replay()
        self.clock.start_step()
        self.clock.step_seconds = step_seconds

    def _exchange(self, request: tuple[Any, ...], replies: int) -> Iterator[Any]:
        assert self._channel
        # Otter swallows a fault raised during a test, so each later request raises it again.
        if self._fault:
            raise self._fault
        method, *arguments = request
        # Separate replies show which cell, if any, crashed the parser.
        one_by_one = method == "parse" or self.clock.limits.traces_calls
        try:
            self._channel.send(method, one_by_one, *arguments)
            for _ in range(replies):
                yield self._channel.receive()
        except ChildStopped as stop:
            self.killed_from_outside |= isinstance(stop, KilledFromOutside)
            if isinstance(stop, ShortOfMemory):
                self.short_of_memory.add(method)
            self._channel = None
            raise
        except GraderFault as fault:
            self._fault = fault
            raise

    def _parse(self) -> bool:
        """Have the child parse the cells, and drop those that fail. False means it crashed."""
        self._statements = []
        replies = self._exchange(("parse", self._sources, self._provided), len(self._sources))
        for cell in list(self._sources):
            try:
                reply = next(replies)
            except ChildStopped as stop:
                reply = {
                    "line": 1,
                    "text": "",
                    "error": Raised("Crash", f"reading it {stop.reason}"),
                }
            if isinstance(reply, dict):
                error = reply["error"]
                problem = f"is not valid Python: {error.kind}: {error.message}"
                place = failure_place(cell, reply["line"], reply["text"])
                self.failures.append(Failure(cell, "error", place, problem, error=error))
                del self._sources[cell]
                if not self._channel:
                    return False
            else:
                for index, summary in enumerate(reply):
                    self._statements.append(Statement(cell, index, **summary))
        return True

    def _replay(self) -> None:
        """Run the finished statements again. One that ends the child this time is dropped."""
        for statement in self._finished:
            self.clock.start_step()
            self._execute(statement)
            if not self._channel:
                self._finished.remove(statement)
                return

    def _execute(self, statement: Statement) -> StatementResult:
        """Run a statement in the current child, and record its failure, if any."""
        failure, checked = None, []
        # In a fresh Python the set-up's imports take seconds, which are not the student's.
        self.clock.paused = statement.cell == SETUP_CELL
        try:
            request = ("run", statement.cell, statement.index, statement.keeps)
            error, checked = self._exchange(request, replies=2)
            if isinstance(error, Raised):
                failure = statement.failure("error", f"raised {error.kind}: {error.message}", error)
                failure = replace(failure, follows_hidden_test=self.has_seen_hidden_inputs)
        except ChildStopped as stop:
            failure = statement.failure(stop.status, stop.reason)
            self.clock.start_step()
            if stop.status == "timeout":
                functions = {name for s in self._statements for name in s.defines}
                suspects = functions.intersection(statement.calls)
                if len(suspects) == 1:
                    self.hung_functions.update(suspects)
        self.clock.paused = False
        if failure and failure not in self.failures:
            self.failures.append(failure)
        return StatementResult(failure, texts_in(checked))


def texts_in(reply: object) -> tuple[str, ...]:
    """Take the strings from a reply that should list some. Student code can forge a reply."""
    items = reply if isinstance(reply, list) else []
    return tuple(item for item in items if isinstance(item, str))
