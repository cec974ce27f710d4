"""Run a notebook's cells and tests in otter's order, and go on after a hang or a crash."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count

from pydantic import BaseModel, ValidationError

from autograder.otter_assignments.notebooks.index import index_of, own_cells
from autograder.otter_assignments.notebooks.parts import checks_in
from autograder.otter_assignments.reading.zips import Settings
from course_utils.engine.sandbox.channel import Channel, ChildStopped, KilledFromOutside
from course_utils.engine.sandbox.limits import Clock, Limits
from course_utils.engine.sandbox.processes import GraderFault, StartsChildren
from course_utils.notebook_file.reading import Cell

# A statement's place in its cell, for the reading of the cell that comes before them all.
_PARSING = -1


class FailedCase(BaseModel):
    number: int
    is_hidden: bool
    text: str


class Outcome(BaseModel, allow_inf_nan=False):
    """What one run of a test file came to."""

    test: str
    score: float = 0
    failed: list[FailedCase] = []
    # If the test did not finish, this completes "the test ...".
    stop: str = ""
    is_timeout: bool = False


class _Reply(BaseModel):
    """It has the statement that is about to run or, at the cell's end, the error."""

    outcomes: list[Outcome]
    statement: str | None = None
    error: str = ""


@dataclass(frozen=True)
class Failure:
    """A statement that raised an error, or that was stopped. `problem` says which."""

    cell: int
    statement: str
    problem: str
    is_timeout: bool = False

    def __str__(self) -> str:
        line = self.statement.strip().partition("\n")[0][:100]
        return f"cell {self.cell + 1}{f' (`{line}`)' if line else ''} {self.problem}"


@dataclass
class Run:
    # By test: its last outcome, which is the one that otter counts, and the cell that checked it.
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    checked_in: dict[str, int] = field(default_factory=dict)
    failures: list[Failure] = field(default_factory=list)
    # If the notebook used all of its time, this completes "the code ...".
    cut_short: str = ""

    def record(self, outcome: Outcome, cell: int) -> None:
        self.outcomes[outcome.test] = outcome
        self.checked_in[outcome.test] = cell


@contextmanager
def child_with_files(
    launcher: StartsChildren, clock: Clock, files: Mapping[str, str]
) -> Iterator[Channel]:
    """Start a child, with the assignment's files and a student's own in its folder."""
    channel = Channel(launcher.launch(), clock)
    try:
        clock.start_step()
        clock.paused = True
        try:
            channel.send("lay_out", False, dict(files))
            channel.receive()
        except ChildStopped as stop:
            raise GraderFault(f"laying out the assignment's files {stop.reason}") from None
        clock.paused = False
        yield channel
    finally:
        channel.dismiss()


class NotebookRun:
    """A statement that ends the child is left out, and a new child starts from the first cell."""

    def __init__(
        self, cells: Sequence[Cell], tests: Collection[str], settings: Settings, limits: Limits
    ) -> None:
        self._cells, self._index = own_cells(cells), index_of(cells)
        self._tests, self._settings = tests, settings
        self._clock = Clock(limits)
        # Why each statement that is left out was stopped, by its step and its place in that.
        self._stops: dict[tuple[str, int], ChildStopped] = {}
        self._running = ("", _PARSING)

    def run(self, launcher: StartsChildren) -> Run:
        clock = self._clock
        while True:
            run = Run()
            try:
                with child_with_files(launcher, clock, self._index.files) as channel:
                    for step, cell, source in self._steps(run):
                        self._run_step(channel, run, step, cell, source)
                return run
            except KilledFromOutside:
                raise GraderFault("its process was killed. Is memory short?") from None
            except ChildStopped as stop:
                self._stops[self._running] = stop
            # A notebook that crashes again and again must also come to an end.
            clock.notebook_seconds += clock.limits.timeout / 10
            clock.start_step()
            if clock.exceeded_limit():
                run.cut_short = clock.exceeded_limit()
                return run

    def _steps(self, run: Run) -> Iterator[tuple[str, int, str]]:
        """Give each piece of code to run, after a name for it and the place of its cell."""
        for place, cell in enumerate(self._cells):
            if place in self._index.ignored:
                continue
            if cell.kind == "code":
                yield f"cell {place}", place, self._seeded(cell.source)
            checks = map(_check_of, self._index.tests_after.get(place, []))
            source = "\n".join(checks)
            if source:
                yield f"checks after {place}", place, self._seeded(source)
        for test in self._tests:
            if test not in run.outcomes:
                yield f"last check of {test}", len(self._cells), _check_of(test)

    def _seeded(self, source: str) -> str:
        """Like otter, set the seed before each cell, unless a cell magic must come first."""
        seed, variable = self._settings.seed, self._settings.seed_variable
        if seed is None or source.startswith("%%"):
            return source
        if variable:
            return f"{variable} = {seed}\n{source}"
        seeding = f"__import__('numpy').random.seed({seed}), __import__('random').seed({seed})"
        return f"{seeding}\n{source}"

    def _run_step(self, channel: Channel, run: Run, step: str, cell: int, source: str) -> None:
        stops = {place: stop for (name, place), stop in self._stops.items() if name == step}
        if _PARSING in stops:
            _record_stop(run, cell, "", stops[_PARSING])
            return
        self._running, statement = (step, _PARSING), ""
        self._clock.start_step()
        channel.send("run", True, source, set(stops))
        for place in count():
            reply = _next_reply(channel)
            for outcome in reply.outcomes:
                run.record(outcome, cell)
            if reply.statement is None:
                if reply.error:
                    run.failures.append(Failure(cell, statement, f"raised {reply.error}"))
                return
            self._running, statement = (step, place), reply.statement
            self._clock.start_step()
            if place in stops:
                _record_stop(run, cell, statement, stops[place])


def _check_of(test: str) -> str:
    return f"__import__('otter').Notebook().check({test!r})"


def _next_reply(channel: Channel) -> _Reply:
    try:
        return _Reply.model_validate(channel.receive())
    except ValidationError:
        raise ChildStopped("interfered with the link to the grader") from None


def _record_stop(run: Run, cell: int, statement: str, stop: ChildStopped) -> None:
    is_timeout, tests = stop.status == "timeout", checks_in(statement)
    for test in tests:
        run.record(Outcome(test=test, stop=stop.reason, is_timeout=is_timeout), cell)
    if not tests:
        run.failures.append(Failure(cell, statement, stop.reason, is_timeout))
