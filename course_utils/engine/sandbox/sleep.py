"""Tell a child that sleeps from one that waits for a core, by the system's counts of its work.

A process's status cannot tell them apart: on macOS and Windows it is "running" for both.
"""

from contextlib import suppress
from dataclasses import dataclass

import psutil

# A process that wants its core keeps it for longer than this, in seconds, each time it gets it.
_SHORTEST_TURN = 0.0005
# A busy machine gives every process a turn within this many seconds, or a tenth of the time limit.
_SHORTEST_PERIOD = 0.25


@dataclass(frozen=True)
class _Counts:
    cpu_seconds: float
    # A number that changes when the process uses the disk.
    disk_use: int
    # How often the process has left its core by choice, and how often it was made to.
    waits: int
    preemptions: int


class SleepMeter:
    """Divides the time that the grader waits for a child into periods, and judges each one."""

    def __init__(self, process: psutil.Process, time_limit: float) -> None:
        self._process = process
        self._period = max(time_limit / 10, _SHORTEST_PERIOD)
        self._at_start = self._counts()
        # Both are for the current period, and the caller adds to them.
        self.waited, self.requests = 0.0, 0

    def seconds_slept(self) -> float:
        """If the period is over, start the next and return how long the child slept. Else 0."""
        if self.waited < self._period:
            return 0
        before, now = self._at_start, self._counts()
        idle = self.waited - (now.cpu_seconds - before.cpu_seconds)
        slept = max(idle, 0) if self._was_asleep(before, now) else 0
        self._at_start = now
        self.waited, self.requests = 0.0, 0
        return slept

    def _was_asleep(self, before: _Counts, now: _Counts) -> bool:
        if now == before:
            return True
        if now.disk_use != before.disk_use:
            return False  # It may have been waiting for the disk, as when the machine swaps.
        # A child waits once for each request, which is no sleep of the student's.
        naps = now.waits - before.waits - self.requests
        preemptions: float = now.preemptions - before.preemptions
        # Only Linux counts preemptions apart from waits, and only those of the main thread.
        if not psutil.LINUX or self._process.num_threads() > 1:
            most_turns = (now.cpu_seconds - before.cpu_seconds) / _SHORTEST_TURN
            preemptions = max(preemptions, most_turns)
        return naps > preemptions

    def _counts(self) -> _Counts:
        times, switches = self._process.cpu_times(), self._process.num_ctx_switches()
        cpu_seconds = times.user + times.system
        return _Counts(cpu_seconds, self._disk_use(), switches.voluntary, switches.involuntary)

    def _disk_use(self) -> int:
        if psutil.LINUX:
            # Some kernels do not count reads, and another user's counts are private.
            with suppress(AttributeError, psutil.AccessDenied):
                reads = self._process.io_counters()
                return reads.read_count + reads.read_bytes
        # What comes from the disk takes up memory.
        return self._process.memory_info().rss
