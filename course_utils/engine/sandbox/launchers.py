"""Choose how children are started: in the first way that passes its trial, or unconfined."""

import contextlib
import os
import socket
import struct
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from course_utils.engine.sandbox import wire
from course_utils.engine.sandbox.limits import START_SECONDS
from course_utils.engine.sandbox.processes import (
    DID_NOT_START,
    GRADERS_PYTHON,
    Child,
    GraderFault,
    Python,
    StartsChildren,
    start_fresh_python,
)
from course_utils.engine.sandbox.watcher import WatchedFolder
from course_utils.engine.sandbox.ways import Way, ways_of_this_system
from course_utils.errors import UserError

# A process id, a user and a group.
_CREDENTIALS = struct.Struct("3i")
_LONGEST_PATH = 4096


@dataclass(frozen=True)
class UnconfinedLauncher:
    """Starts a fresh Python for each child, with all the rights of the grader's user."""

    # The module that the child runs: see `child.load_program`.
    program: str
    # Each way to confine that was tried, and why it failed.
    failures: tuple[tuple[Way, str], ...] = ()
    python: Python = GRADERS_PYTHON

    def launch(self) -> Child:
        return start_fresh_python(self.python, "child", [self.program], WatchedFolder())


@dataclass(frozen=True)
class SeatbeltLauncher:
    """Starts a fresh Python for each child, which confines itself before it reads a request."""

    # The arguments of `seatbelt.main`.
    arguments: tuple[str, ...]
    python: Python = GRADERS_PYTHON
    way = Way.SEATBELT

    def launch(self) -> Child:
        scratch = WatchedFolder()
        child = start_fresh_python(self.python, "seatbelt", self.arguments, scratch)
        return replace(child, scratch_to_watch=scratch.path)


@dataclass(frozen=True)
class ConfinedLauncher:
    """Asks the warm parent for a child, on Linux. Forked workers can share one."""

    control: socket.socket
    way: Way

    def wait_until_warm(self) -> None:
        """Wait for the warm parent's imports. Raise GraderFault if the system refuses its way."""
        greeting = self.control.recv(wire.LONGEST_GREETING)
        if greeting.startswith(wire.REFUSED):
            raise GraderFault(f"this system refused ({wire.cause_in(greeting)})")
        if greeting != wire.READY:
            cause = wire.cause_in(greeting) or "it stopped at once"
            raise UserError(f"The grader could not start ({cause}). Install statml-course again.")

    def launch(self) -> Child:
        # The warm parent kills the child when the lifeline is written to, or closed.
        lifeline, far_lifeline = socket.socketpair(type=socket.SOCK_SEQPACKET)
        connection, far_connection = socket.socketpair()
        # With this, the kernel tells the child's process id as it is outside the child's namespace.
        lifeline.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, True)
        with far_lifeline, far_connection:
            socket.send_fds(self.control, [b"+"], [far_lifeline.fileno(), far_connection.fileno()])
        lifeline.settimeout(START_SECONDS)
        credentials_size = socket.CMSG_SPACE(_CREDENTIALS.size)
        greeting, ancillary, *_ = lifeline.recvmsg(_LONGEST_PATH, credentials_size)
        if not greeting:
            raise GraderFault(DID_NOT_START)
        _level, _type, credentials = ancillary[0]
        pid, _user, _group = _CREDENTIALS.unpack(credentials)
        scratch = os.fsdecode(greeting.removeprefix(wire.READY))

        def end() -> int:
            with lifeline:
                lifeline.send(b"-")
                exit_code = lifeline.recv(32)
            if not exit_code:
                raise GraderFault("the process that supervises the notebook is gone")
            return int(exit_code)

        return Child(connection, pid, end, scratch)


Launcher = ConfinedLauncher | SeatbeltLauncher | UnconfinedLauncher


@contextlib.contextmanager
def warming_up(
    program: str,
    private: Sequence[Path],
    *,
    ways: Sequence[Way] | None = None,
    python: Python = GRADERS_PYTHON,
    modules: Sequence[str] = (),
    try_program: Callable[[StartsChildren], None] = lambda launcher: None,
) -> Iterator[Callable[[], Launcher]]:
    """Start the sandbox, and yield a function that waits for it and returns a launcher.

    The launcher has the first way that passes its trial. If none does, it is unconfined, and the
    caller must decide whether to go on.

    :param program: the module that each child runs; see `child.load_program`.
    :param private: folders to hide from children, even if they lie among the libraries.
    :param ways: the ways to try, in order. The default is those of this system.
    :param python: the Python that children run in.
    :param modules: more libraries that children may use.
    :param try_program: a part of the trial, which raises GraderFault if the program does not work.
    """
    ways = ways_of_this_system() if ways is None else ways
    arguments = (program, " ".join(modules), *(str(folder.resolve()) for folder in private))

    def start(way: Way) -> ConfinedLauncher | SeatbeltLauncher:
        if way is Way.SEATBELT:
            return SeatbeltLauncher(arguments, python)
        return ConfinedLauncher(running.enter_context(_warm_parent(python, way, arguments)), way)

    @cache
    def first_to_pass() -> Launcher:
        failures = []
        for way in ways:
            launcher = started_early.get(way) or start(way)
            try:
                _run_trial(launcher)
                try_program(launcher)
                return launcher
            except (GraderFault, OSError) as failure:
                failures.append((way, str(failure)))
            running.close()
        return UnconfinedLauncher(program, tuple(failures), python)

    with contextlib.ExitStack() as running:
        # The best way imports its libraries while the caller does other work.
        started_early = {way: start(way) for way in ways[:1]}
        yield first_to_pass


@contextlib.contextmanager
def _warm_parent(python: Python, way: Way, arguments: Sequence[str]) -> Iterator[socket.socket]:
    """Keep a warm parent for the block, and yield the socket that controls it."""
    control, far_control = socket.socketpair(type=socket.SOCK_SEQPACKET)
    control.settimeout(START_SECONDS)
    with control, tempfile.TemporaryDirectory(prefix="statml-") as scratch:
        with far_control:
            process = python.start(
                "warm_parent",
                [str(far_control.fileno()), way.name, *arguments],
                scratch,
                pass_fds=[far_control.fileno()],
                stdin=subprocess.DEVNULL,
            )
        try:
            yield control
        finally:
            process.kill()
            process.wait()


def _run_trial(launcher: ConfinedLauncher | SeatbeltLauncher) -> None:
    """Raise GraderFault unless the launcher's children are confined."""
    # Imported late, since it needs NumPy, and a run with nothing to grade has no trial.
    from course_utils.engine.sandbox.trial import attempts_that_succeed

    if isinstance(launcher, ConfinedLauncher):
        launcher.wait_until_warm()
    succeeded = attempts_that_succeed(launcher)
    if succeeded:
        raise GraderFault(f"a trial child could {', '.join(succeeded)}")
