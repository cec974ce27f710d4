"""Count the time that a notebook uses, and say when it has used too much."""

import time

from course_utils.engine.sandbox.limits import START_SECONDS, WALL_CLOCK_FACTOR, Limits


class OutOfTime(Exception):
    """The grader's own time is up, which says nothing about the answer being tested."""


class Clock:
    """The seconds charged to the current step (a statement or a question) and to the notebook.

    Computing and sleeping are charged. Waiting for a free core is not.
    """

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.total = 0.0
        # While it is paused, nothing is charged.
        self.paused = False
        self.start_step()

    def start_step(self) -> None:
        self.step = 0.0
        # Wall-clock seconds of this step.
        self.waited = 0.0

    def charge(self, seconds: float) -> None:
        if not self.paused:
            self.step += seconds
            self.total += seconds

    def charge_sleep(self, seconds: float) -> None:
        """Charge sleep, which may have begun in an earlier step."""
        if not self.paused:
            self.step = max(self.step, min(self.step + seconds, self.waited))
            self.total += seconds

    @property
    def has_waited_too_long(self) -> bool:
        """Whether this step has passed its wall-clock limit, however little it was charged."""
        longest = START_SECONDS if self.paused else self.limits.timeout * WALL_CLOCK_FACTOR
        return self.waited > longest

    @property
    def is_running_low(self) -> bool:
        """Whether the time that is left should be saved for answers that have not been tested."""
        return self.total > self.limits.total / 3

    def stop_if_late(self) -> None:
        """Raise OutOfTime if the grader's own time is up."""
        if time.monotonic() > self.limits.stop_at:
            raise OutOfTime

    def exceeded_limit(self) -> str:
        """Describe the limit that is exceeded, to complete "this code ...". Empty if none is."""
        if self.total > self.limits.total:
            return f"did not finish within the notebook's {self.limits.total:g} s"
        if self.step > self.limits.timeout:
            return f"ran for more than {self.limits.timeout:g} s"
        return ""
