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
from course_utils.engine.sandbox.clock import Clock
from course_utils.engine.sandbox.launchers import Child, GraderFault
from course_utils.engine.sandbox.sleep import SleepMeter

T = TypeVar("T")
_POLL_SECONDS = 0.02
_DYING_POLLS = 400
_TOO_MUCH_MEMORY = f"used more than {limits.MEMORY // limits.MEGABYTE} MB of memory"
_TOO_MANY_FILES = f"wrote too many files, or more than {limits.SCRATCH_SPACE // limits.MEGABYTE} MB"


class Stopped(Exception):
    """The child has ended, or broke a limit. The text completes "this code ..."."""

    def __init__(self, status: VerdictStatus, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class KilledFromOutside(Stopped):
    """Something else killed the child, such as a system that ran short of memory."""


class ShortOfMemory(Stopped):
    """The child was within the course's limit, but the machine cannot give that much."""


class Channel:
    """Sends requests and receives replies. Raises Stopped if the child ends meanwhile."""

    def __init__(self, child: Child, clock: Clock) -> None:
        self._child, self._clock, self._buffer = child, clock, bytearray()
        self._exit_code: int | None = None
        self._reply_bytes_left = 0
        try:
            child.connection.settimeout(limits.START_SECONDS)
            greeting = child.connection.recv(wire.LONGEST_GREETING)
            if greeting != wire.READY:
                cause = greeting.removeprefix(wire.REFUSED).decode(errors="replace")
                raise GraderFault(cause or "the process for the notebook did not start")
            self._process = psutil.Process(child.pid)
            self._cpu, self._memory_at_start = self._usage()
            self._sleep = SleepMeter(self._process, clock.limits.timeout)
        except BaseException:
            self.close()
            raise
        self._sampled_at = time.monotonic()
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
        self._reply_bytes_left = limits.REPLY_SIZE
        self._sleep.requests += 1
        unsent = memoryview(wire.framed(pickle.dumps(request)))
        while unsent:
            unsent = unsent[self._transfer(self._child.connection.send, unsent) :]

    def receive(self) -> Any:
        (size,) = wire.HEADER.unpack(self._take(wire.HEADER.size))
        self._reply_bytes_left -= size
        if self._reply_bytes_left < 0:
            self._stop("error", "gave a result far larger than any right answer")
        try:
            return codec.loads(self._take(size).decode())
        except ValueError:
            self._stop("error", "interfered with the link to the grader")

    def _stop(self, status: VerdictStatus, reason: str) -> NoReturn:
        self.close()
        raise Stopped(status, reason)

    def _take(self, size: int) -> bytes:
        while len(self._buffer) < size:
            self._buffer += self._transfer(self._child.connection.recv, 1 << 16)
        taken = bytes(self._buffer[:size])
        del self._buffer[:size]
        return taken

    def _transfer(self, transfer: Callable[[Any], T], argument: Any) -> T:
        """Repeat a send or a receive until it moves some bytes, checking the limits meanwhile."""
        while True:
            began, moved = time.monotonic(), None
            try:
                if not (moved := transfer(argument)):
                    self._explain_death()
            except TimeoutError:
                pass
            except ConnectionError:
                self._explain_death()
            now = time.monotonic()
            # With this cap, the student is not charged for a pause of the grader, as by Ctrl-Z.
            waited = min(now - began, 5 * _POLL_SECONDS)
            self._clock.waited += waited
            self._sleep.waited += waited
            if not moved or now - self._sampled_at >= _POLL_SECONDS:
                self._sampled_at = now
                self._enforce_limits()
            if moved:
                return moved

    def _usage(self) -> tuple[float, int]:
        times = self._process.cpu_times()
        return times.user + times.system, self._process.memory_info().rss

    def _enforce_limits(self) -> None:
        """Measure the child, and stop it if it has passed a limit."""
        try:
            with self._process.oneshot():
                (cpu, memory), threads = self._usage(), self._process.num_threads()
                slept = self._sleep.seconds_slept()
        except psutil.NoSuchProcess:
            self._explain_death()
        clock = self._clock
        clock.charge(cpu - self._cpu)
        clock.charge_sleep(slept)
        self._cpu = cpu
        if memory - self._memory_at_start > limits.MEMORY:
            self._stop("error", _TOO_MUCH_MEMORY)
        if memory - self._memory_at_start > clock.limits.memory:
            self.close()
            raise ShortOfMemory("error", "needed more memory than this machine has")
        if (folder := self._child.scratch_to_watch) and scratch.is_overfull(
            folder, self._child.pid
        ):
            self._stop("error", _TOO_MANY_FILES)
        if threads > limits.THREADS:
            self._stop("error", f"started more than {limits.THREADS} threads")
        if reason := clock.exceeded_limit():
            self._stop("timeout", reason)
        if clock.has_waited_too_long:
            self.close()
            raise GraderFault("the machine was too busy to time this notebook fairly")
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
            self._stop("error", "interfered with the link to the grader")
        code = self.close()
        if code == limits.OUT_OF_MEMORY_EXIT:
            raise Stopped("error", _TOO_MUCH_MEMORY)
        if code >= 0:
            raise Stopped("error", f"ended Python (exit code {code})")
        kind = KilledFromOutside if -code in (signal.SIGKILL, signal.SIGTERM) else Stopped
        raise kind("error", f"crashed Python ({signal.strsignal(-code)})")
