"""Start a child process for a notebook: in the first way that passes its trial, or unconfined."""

import contextlib
import os
import secrets
import site
import socket
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Protocol

import platformdirs
import psutil

from course_utils.engine.sandbox import wire
from course_utils.engine.sandbox.limits import START_SECONDS
from course_utils.engine.sandbox.watcher import DETACHED, WatchedFolder
from course_utils.engine.sandbox.ways import Way, ways_of_this_system
from course_utils.errors import UserError

# A process id, a user and a group.
_CREDENTIALS = struct.Struct("3i")
_LONGEST_PATH = 4096
_KEPT_VARIABLES = (
    *("PATH", "HOME", "PYTHONHOME", "PYTHONPATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"),
    # Windows, and libraries on it, take these for granted.
    *("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "USERPROFILE", "PROCESSOR_ARCHITECTURE"),
)


class GraderFault(Exception):
    """Something went wrong that no student caused."""


@dataclass(frozen=True)
class Child:
    """A process that has been started for one notebook."""

    connection: socket.socket
    pid: int
    # Ends the child and gives its exit code, which is negative for a signal.
    end: Callable[[], int]
    # Its scratch folder, if only the grader's watching bounds that.
    scratch_to_watch: str = ""
    # Runs a step of cleaning up that nobody need wait for.
    in_background: Callable[[Callable[[], object]], object] = lambda step: step()


def _environment(scratch: str) -> dict[str, str]:
    """Make a child's environment, with none of the TA's secrets and nothing that varies."""
    threads = (
        "OPENBLAS_NUM_THREADS",
        "OMP_NUM_THREADS",
        "MKL_NUM_THREADS",
        "VECLIB_MAXIMUM_THREADS",
    )
    return {
        **{k: v for k, v in os.environ.items() if k in _KEPT_VARIABLES or k.startswith("OPENBLAS")},
        **dict.fromkeys(threads, "1"),
        # A child finds what `pip install --user` installed if, and where, this process does.
        "PYTHONUSERBASE": site.getuserbase(),
        "PYTHONNOUSERSITE": "" if site.ENABLE_USER_SITE else "1",
        # No child may start a process, so scikit-learn's `n_jobs` must not try to.
        "JOBLIB_MULTIPROCESSING": "0",
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "MPLBACKEND": "Agg",
        "MPLCONFIGDIR": str(platformdirs.user_cache_path("statml-course") / "matplotlib"),
        "IPYTHONDIR": scratch,
    }


def _python(module: str, *arguments: str) -> list[str]:
    return [sys.executable, "-P", "-m", f"course_utils.engine.sandbox.{module}", *arguments]


@dataclass(frozen=True)
class UnconfinedLauncher:
    """Starts a fresh Python for each child, with all the rights of the grader's user."""

    # The module that the child runs: see `child.load_program`.
    program: str
    # Each way to confine that was tried, and why it failed.
    failures: tuple[tuple[Way, str], ...] = ()

    def launch(self) -> Child:
        return _start_fresh_python(_python("unconfined_child", self.program), WatchedFolder())


@dataclass(frozen=True)
class SeatbeltLauncher:
    """Starts a fresh Python for each child, which confines itself before it reads a request."""

    program: str
    private: tuple[str, ...]
    modules: tuple[str, ...]
    way = Way.SEATBELT

    def launch(self) -> Child:
        command = _python("seatbelt_child", self.program, " ".join(self.modules), *self.private)
        scratch = WatchedFolder()
        return replace(_start_fresh_python(command, scratch), scratch_to_watch=scratch.path)


def _start_fresh_python(command: list[str], scratch: WatchedFolder) -> Child:
    process = subprocess.Popen(
        command,
        cwd=scratch.path,
        env=_environment(scratch.path),
        stdin=subprocess.PIPE,
        bufsize=0,
        **DETACHED,
    )

    def end() -> int:
        with contextlib.suppress(psutil.Error):
            for descendant in psutil.Process(process.pid).children(recursive=True):
                descendant.kill()
        process.kill()
        process.communicate()
        scratch.close()
        return process.returncode

    try:
        scratch.also_kill(process.pid)
        connection, pid = _await_connection(process)
    except BaseException:
        end()
        raise
    return Child(connection, pid, end)


def _await_connection(process: subprocess.Popen[bytes]) -> tuple[socket.socket, int]:
    """Wait for a fresh Python to connect, and return the connection and the child's id.

    Loopback is the one kind of socket that works on every system. The child sends its own id,
    because on Windows a virtual environment's python.exe only starts the real one.
    """
    token = secrets.token_hex().encode()
    with socket.create_server(("127.0.0.1", 0)) as server:
        assert process.stdin
        process.stdin.write(b"%d %s\n" % (server.getsockname()[1], token))
        server.settimeout(1)
        for _ in range(START_SECONDS):
            if process.poll() is not None:
                break
            with contextlib.suppress(TimeoutError):
                connection, _ = server.accept()
                connection.settimeout(START_SECONDS)
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                if secrets.compare_digest(connection.recv(len(token)), token):
                    with connection.makefile("rb", buffering=0) as stream:
                        return connection, int(stream.readline())
                connection.close()
    raise GraderFault("the process for the notebook did not start")


@dataclass(frozen=True)
class ConfinedLauncher:
    """Asks the warm parent for a child, on Linux. Forked workers can share one."""

    control: socket.socket
    way: Way

    def launch(self) -> Child:
        lifeline, far_lifeline = socket.socketpair(type=socket.SOCK_SEQPACKET)
        connection, far_connection = socket.socketpair()
        lifeline.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, True)
        with far_lifeline, far_connection:
            socket.send_fds(self.control, [b"+"], [far_lifeline.fileno(), far_connection.fileno()])
        lifeline.settimeout(START_SECONDS)
        greeting, ancillary, *_ = lifeline.recvmsg(
            _LONGEST_PATH, socket.CMSG_SPACE(_CREDENTIALS.size)
        )
        if not greeting:
            raise GraderFault("the process for the notebook did not start")
        scratch = os.fsdecode(greeting.removeprefix(wire.READY))

        def end() -> int:
            with lifeline:
                lifeline.send(b"-")
                if not (exit_code := lifeline.recv(32)):
                    raise GraderFault("the process that supervises the notebook is gone")
                return int(exit_code)

        return Child(connection, _CREDENTIALS.unpack(ancillary[0][2])[0], end, scratch)


Launcher = ConfinedLauncher | SeatbeltLauncher | UnconfinedLauncher


class Launches(Protocol):
    def launch(self) -> Child: ...


@contextlib.contextmanager
def warming_up(
    program: str,
    private: Sequence[Path],
    ways: Sequence[Way] | None = None,
    user: int | None = None,
    modules: Sequence[str] = (),
    try_program: Callable[[Launches], None] = lambda launcher: None,
) -> Iterator[Callable[[], Launcher]]:
    """Start the sandbox, and yield a function that waits for it and returns a launcher.

    The launcher has the first way that passes its trial. If none does, it is unconfined, and the
    caller must decide whether to go on.

    :param program: the module that each child runs; see `child.load_program`.
    :param private: folders to hide from children, even if they lie among the libraries.
    :param ways: the ways to try, in order. The default is those of this system.
    :param user: the user that children become, for `Way.ANOTHER_USER`.
    :param modules: more libraries that children may use.
    :param try_program: a part of the trial, which raises GraderFault if the program does not work.
    """
    untried = list(ways_of_this_system() if ways is None else ways)
    folders = tuple(str(path.resolve()) for path in private)

    def start() -> socket.socket | None:
        """Start a warm parent for the untried ways, if the next one needs it."""
        if not untried or untried[0] is Way.SEATBELT:
            return None
        way_names = " ".join(way.name for way in untried)
        arguments = (program, way_names, str(user), " ".join(modules), *folders)
        return running.enter_context(_warm_parent(arguments))

    def first_to_pass(control: socket.socket | None) -> Launcher:
        failures = []
        while untried:
            launcher: ConfinedLauncher | SeatbeltLauncher
            if control:
                launcher = ConfinedLauncher(control, Way[_next_message(control).decode()])
            else:
                launcher = SeatbeltLauncher(program, folders, tuple(modules))
            while (way := untried.pop(0)) is not launcher.way:
                failures.append((way, "this system does not allow them"))
            try:
                if control:
                    _await_ready(control)
                _run_trial(launcher, try_program)
                return launcher
            except (GraderFault, OSError) as failure:
                failures.append((way, str(failure)))
            running.close()
            control = start()
        return UnconfinedLauncher(program, tuple(failures))

    with contextlib.ExitStack() as running:
        yield cache(partial(first_to_pass, start()))


@contextlib.contextmanager
def _warm_parent(arguments: Sequence[str]) -> Iterator[socket.socket]:
    """Keep a warm parent for the block, and yield the socket that controls it."""
    control, far_control = socket.socketpair(type=socket.SOCK_SEQPACKET)
    control.settimeout(START_SECONDS)
    with control, tempfile.TemporaryDirectory(prefix="statml-") as scratch:
        with far_control:
            process = subprocess.Popen(
                _python("warm_parent", str(far_control.fileno()), *arguments),
                cwd=scratch,
                env=_environment(scratch),
                pass_fds=[far_control.fileno()],
                stdin=subprocess.DEVNULL,
                **DETACHED,
            )
        try:
            yield control
        finally:
            process.kill()
            process.wait()


def _broken_install(cause: str) -> UserError:
    return UserError(f"The grader could not start ({cause}). Install statml-course again.")


def _next_message(control: socket.socket) -> bytes:
    message = control.recv(wire.LONGEST_GREETING)
    if not message:
        raise _broken_install("it stopped at once")
    return message


def _await_ready(control: socket.socket) -> None:
    """Wait for the warm parent's imports. Raise GraderFault if the system refuses its way."""
    greeting = _next_message(control)
    text = greeting.removeprefix(wire.REFUSED).decode(errors="replace")
    if greeting.startswith(wire.REFUSED):
        raise GraderFault(f"this system refused ({text})")
    if greeting != wire.READY:
        raise _broken_install(text)


def _run_trial(launcher: Launches, try_program: Callable[[Launches], None]) -> None:
    """Raise GraderFault unless a child is refused every attempt, and its program works."""
    # Imported late, since they import this module.
    from course_utils.engine.sandbox.channel import Stopped
    from course_utils.engine.sandbox.trial import attempts_that_succeed

    try:
        succeeded = attempts_that_succeed(launcher)
    except Stopped as stop:
        raise GraderFault(f"a trial child {stop}") from None
    if succeeded:
        raise GraderFault(f"a trial child could {', '.join(succeeded)}")
    try_program(launcher)
