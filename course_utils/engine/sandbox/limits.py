"""The time, memory and other resources that one notebook may use, and the clock that times it."""

import math
import time
from dataclasses import dataclass

MEGABYTE = 2**20
MAX_MEMORY = 1024 * MEGABYTE
MAX_SCRATCH_BYTES = 64 * MEGABYTE
MAX_SCRATCH_FILES = 4096
# For all the replies to one request.
MAX_REPLY_BYTES = 16 * MEGABYTE
MAX_THREADS = 256
MAX_STATEMENTS_IN_A_CELL = 20_000
# For a process to start and import its libraries.
START_SECONDS = 300
# The time limit of the trial, whatever the limit for students.
TRIAL_SECONDS = 60
_TIMEOUTS_PER_NOTEBOOK = 30
# A machine this many times slower than the limit assumes is too busy to give a fair mark.
_WALL_CLOCK_FACTOR = 20


@dataclass(frozen=True)
class Limits:
    """The limits that differ from one run to another."""

    # The seconds allowed for one step, which is a statement or the tests of one question.
    timeout: float = 10
    # Whether results come back one by one. That is slower, but tells which input caused a crash.
    traces_calls: bool = False
    # The bytes that the machine can spare. An answer that needs more is ungraded, unless it also
    # passes MAX_MEMORY.
    memory: int = MAX_MEMORY
    # When the grader itself must stop, by `time.monotonic`. Unfinished questions are ungraded.
    stop_at: float = math.inf

    @property
    def notebook_timeout(self) -> float:
        """The seconds allowed for the whole notebook."""
        return self.timeout * _TIMEOUTS_PER_NOTEBOOK


class OutOfTime(Exception):
    """The grader's own time is up, which says nothing about the answer being tested."""


class Clock:
    """Counts the seconds that are charged to the current step, and to the whole notebook.

    Computing and sleeping are charged. Waiting for a free core is not.
    """

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.notebook_seconds = 0.0
        # While it is paused, nothing is charged.
        self.paused = False
        self.start_step()

    def start_step(self) -> None:
        self.step_seconds = 0.0
        # How long the grader has waited in this step, by the wall clock.
        self.waited = 0.0

    def charge(self, seconds: float) -> None:
        if not self.paused:
            self.step_seconds += seconds
            self.notebook_seconds += seconds

    def charge_sleep(self, seconds: float) -> None:
        """Charge sleep. It may have begun in an earlier step, whose part this step is spared."""
        if not self.paused:
            idle_in_this_step = max(self.waited - self.step_seconds, 0)
            self.step_seconds += min(seconds, idle_in_this_step)
            self.notebook_seconds += seconds

    @property
    def has_waited_too_long(self) -> bool:
        """Whether this step has passed its wall-clock limit, however little it was charged."""
        longest = START_SECONDS if self.paused else self.limits.timeout * _WALL_CLOCK_FACTOR
        return self.waited > longest

    @property
    def is_running_low(self) -> bool:
        """Whether the time that is left should be saved for answers that have not been tested."""
        return self.notebook_seconds > self.limits.notebook_timeout / 3

    def stop_if_late(self) -> None:
        """Raise OutOfTime if the grader's own time is up."""
        if time.monotonic() > self.limits.stop_at:
            raise OutOfTime

    def exceeded_limit(self) -> str:
        """Describe the limit that is exceeded, to complete "this code ...". Empty if none is."""
        if self.notebook_seconds > self.limits.notebook_timeout:
            return f"did not finish within the notebook's {self.limits.notebook_timeout:g} s"
        if self.step_seconds > self.limits.timeout:
            return f"ran for more than {self.limits.timeout:g} s"
        return ""
