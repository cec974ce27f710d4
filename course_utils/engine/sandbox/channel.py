"""The grader's end of the connection to one child. It enforces the limits while it waits."""

import contextlib
import pickle
import signal
import time
from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

import psutil

from course_utils.checking import codec
from course_utils.checking.verdict import VerdictStatus
from course_utils.engine.sandbox import limits, scratch, wire
from course_utils.engine.sandbox.limits import Clock
from course_utils.engine.sandbox.processes import DID_NOT_START, Child, GraderFault
from course_utils.engine.sandbox.sleep import SleepMeter

T = TypeVar("T")
_POLL_SECONDS = 0.02
_DYING_POLLS = 400
_CHUNK_BYTES = 2**16
_INTERFERED = "interfered with the link to the grader"
_TOO_MUCH_MEMORY = f"used more than {limits.MAX_MEMORY // limits.MEGABYTE} MB of memory"
_TOO_MANY_FILES = (
    f"wrote too many files, or more than {limits.MAX_SCRATCH_BYTES // limits.MEGABYTE} MB"
)


class ChildStopped(Exception):
    """The child has ended by itself, or was ended for breaking a limit.

    `reason` completes the sentence "this code ...", and `status` is what that does to an answer.
    """

    def __init__(self, reason: str, status: VerdictStatus = "error") -> None:
        super().__init__(reason)
        self.reason, self.status = reason, status


class KilledFromOutside(ChildStopped):
    """Something else killed the child, such as a system that ran short of memory."""


class ShortOfMemory(ChildStopped):
    """The child was within the course's limit, but the machine cannot give that much."""


class Channel:
    """Sends requests and receives replies. Raises ChildStopped if the child ends meanwhile."""

    def __init__(self, child: Child, clock: Clock) -> None:
        self._child, self._clock = child, clock
        self._received = bytearray()
        self._exit_code: int | None = None
        self._reply_bytes_left = 0
        try:
            child.connection.settimeout(limits.START_SECONDS)
            greeting = child.connection.recv(wire.LONGEST_GREETING)
            if greeting != wire.READY:
                raise GraderFault(wire.cause_in(greeting) or DID_NOT_START)
            self._process = psutil.Process(child.pid)
            self._cpu_seconds, self._memory_at_start = self._usage()
            self._sleep = SleepMeter(self._process, clock.limits.timeout)
        except BaseException:
            self.close()
            raise
        self._measured_at = time.monotonic()
        child.connection.settimeout(_POLL_SECONDS)

    def close(self) -> int:
        """End the child, and return its exit code."""
        if self._exit_code is None:
            with self._child.connection:
                self._exit_code = self._child.end()
        return self._exit_code

    def dismiss(self) -> None:
        """End a child that has done its work."""
        self._child.in_background(self.close)

    def send(self, *request: Any) -> None:
        """Send a request: a method's name, whether to reply one by one, and its arguments."""
        self._reply_bytes_left = limits.MAX_REPLY_BYTES
        self._sleep.requests += 1
        unsent = memoryview(wire.framed(pickle.dumps(request)))
        while unsent:
            bytes_sent = self._transfer(self._child.connection.send, unsent)
            unsent = unsent[bytes_sent:]

    def receive(self) -> Any:
        """Wait for the next reply, which is plain data."""
        (size,) = wire.HEADER.unpack(self._take(wire.HEADER.size))
        self._reply_bytes_left -= size
        if self._reply_bytes_left < 0:
            self._stop(ChildStopped("gave a result far larger than any right answer"))
        try:
            return codec.loads(self._take(size).decode())
        except ValueError:
            self._stop(ChildStopped(_INTERFERED))

    def _stop(self, cause: Exception) -> NoReturn:
        self.close()
        raise cause

    def _take(self, size: int) -> bytes:
        while len(self._received) < size:
            self._received += self._transfer(self._child.connection.recv, _CHUNK_BYTES)
        taken = bytes(self._received[:size])
        del self._received[:size]
        return taken

    def _transfer(self, transfer: Callable[[Any], T], argument: Any) -> T:
        """Repeat a send or a receive until it moves some bytes, checking the limits meanwhile."""
        while True:
            began = time.monotonic()
            try:
                moved = transfer(argument)
                if not moved:
                    self._explain_death()
            except TimeoutError:
                moved = None
            except ConnectionError:
                self._explain_death()
            now = time.monotonic()
            # With this cap, the student is not charged for a pause of the grader, as by Ctrl-Z.
            waited = min(now - began, 5 * _POLL_SECONDS)
            self._clock.waited += waited
            self._sleep.waited += waited
            if not moved or now - self._measured_at >= _POLL_SECONDS:
                self._measured_at = now
                self._enforce_limits()
            if moved:
                return moved

    def _usage(self) -> tuple[float, int]:
        """Measure the child's seconds of CPU time and its bytes of memory."""
        times = self._process.cpu_times()
        return times.user + times.system, self._process.memory_info().rss

    def _enforce_limits(self) -> None:
        """Measure the child, and stop it if it has passed a limit."""
        try:
            with self._process.oneshot():
                cpu_seconds, memory = self._usage()
                threads = self._process.num_threads()
                slept = self._sleep.seconds_slept()
        except psutil.NoSuchProcess:
            self._explain_death()
        clock = self._clock
        clock.charge(cpu_seconds - self._cpu_seconds)
        clock.charge_sleep(slept)
        self._cpu_seconds = cpu_seconds
        memory_used = memory - self._memory_at_start
        if memory_used > limits.MAX_MEMORY:
            self._stop(ChildStopped(_TOO_MUCH_MEMORY))
        if memory_used > clock.limits.memory:
            self._stop(ShortOfMemory("needed more memory than this machine has"))
        folder = self._child.scratch_to_watch
        if folder and scratch.is_overfull(folder, self._child.pid):
            self._stop(ChildStopped(_TOO_MANY_FILES))
        if threads > limits.MAX_THREADS:
            self._stop(ChildStopped(f"started more than {limits.MAX_THREADS} threads"))
        if clock.exceeded_limit():
            self._stop(ChildStopped(clock.exceeded_limit(), "timeout"))
        if clock.has_waited_too_long:
            self._stop(GraderFault("the machine was too busy to time this notebook fairly"))
        clock.stop_if_late()

    def _is_dying(self) -> bool:
        """Tell a child that is ending from one that only closed its connection."""
        with contextlib.suppress(psutil.NoSuchProcess):
            for _ in range(_DYING_POLLS):
                if self._process.status() == psutil.STATUS_ZOMBIE:
                    return True
                time.sleep(_POLL_SECONDS / 4)
            return False
        return True

    def _explain_death(self) -> NoReturn:
        # Asked before `close`, whose kill would look like someone else's.
        if not self._is_dying():
            self._stop(ChildStopped(_INTERFERED))
        exit_code = self.close()
        if exit_code == wire.OUT_OF_MEMORY_EXIT:
            raise ChildStopped(_TOO_MUCH_MEMORY)
        if exit_code >= 0:
            raise ChildStopped(f"ended Python (exit code {exit_code})")
        signal_number = -exit_code
        reason = f"crashed Python ({signal.strsignal(signal_number)})"
        if signal_number in (signal.SIGKILL, signal.SIGTERM):
            raise KilledFromOutside(reason)
        raise ChildStopped(reason)
