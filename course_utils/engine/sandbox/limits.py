"""The time, memory and other resources that one notebook may use."""

import math
from dataclasses import dataclass

MEGABYTE = 2**20
MEMORY = 1024 * MEGABYTE
SCRATCH_SPACE, SCRATCH_FILES = 64 * MEGABYTE, 4096
# All the replies to one request.
REPLY_SIZE = 16 * MEGABYTE
THREADS = 256
STATEMENTS = 20_000
OUT_OF_MEMORY_EXIT = 86
TIMEOUTS_PER_NOTEBOOK = 30
# A machine this many times slower than the limit assumes is too busy to give a fair mark.
WALL_CLOCK_FACTOR = 20
# For a process to start and import its libraries.
START_SECONDS = 300
# The time limit of the trial, whatever the limit for students.
TRIAL_SECONDS = 60


@dataclass(frozen=True)
class Limits:
    """The limits that differ from one run to another."""

    # Seconds for one statement or one question.
    timeout: float = 10
    # Results come back one by one, which is slower but tells which input a crash or hang was on.
    traces_calls: bool = False
    # Lower only where the machine cannot give MEMORY. An answer between the two is ungraded.
    memory: int = MEMORY
    # On the monotonic clock. Questions not finished by then are ungraded.
    stop_at: float = math.inf

    @property
    def total(self) -> float:
        """The seconds allowed for the whole notebook."""
        return self.timeout * TIMEOUTS_PER_NOTEBOOK
