"""Start a child process for a notebook: confined where Linux allows it, unconfined elsewhere."""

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
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import platformdirs
import psutil

from autograder.errors import UserError
from autograder.sandbox import wire
from autograder.sandbox.limits import START_SECONDS
from autograder.sandbox.watcher import DETACHED, WatchedFolder

ASKED_FOR = "you asked for --unconfined"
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
    threads = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS")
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
    return [sys.executable, "-P", "-m", f"autograder.sandbox.{module}", *arguments]


@dataclass(frozen=True)
class UnconfinedLauncher:
    """Starts a fresh Python for each child, with all the rights of the grader's user."""

    # The module that the child runs: see `child.load_program`.
    program: str
    # Why student code is not confined, to complete "because ...".
    reason: str

    def launch(self) -> Child:
        scratch = WatchedFolder()
        process = subprocess.Popen(
            _python("unconfined_child", self.program),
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
    """Wait for an unconfined child to connect, and return the connection and the child's id.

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
    """Asks the warm parent for a child. Forked workers can share one."""

    control: socket.socket
    # How children are confined, to complete "by ...".
    way: str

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


Launcher = ConfinedLauncher | UnconfinedLauncher


class Launches(Protocol):
    def launch(self) -> Child: ...


@contextlib.contextmanager
def warming_up(
    program: str,
    private: Sequence[Path],
    unconfined: bool = False,
    user: int | None = None,
    modules: Sequence[str] = (),
    landlock: bool = False,
) -> Iterator[Callable[[], Launcher]]:
    """Start the warm parent, and yield a function that waits for it and returns a launcher.

    The launcher is unconfined if this system allows no confinement.

    :param program: the module that each child runs; see `child.load_program`.
    :param private: folders to hide from children, even if they lie among the libraries.
    :param unconfined: do not try to confine.
    :param user: for root only; children become this user instead of entering namespaces.
    :param modules: more libraries that children may use.
    :param landlock: use Landlock even where namespaces are allowed.
    """
    if unconfined or sys.platform != "linux":
        reason = ASKED_FOR if unconfined else "confinement needs Linux"
        yield lambda: UnconfinedLauncher(program, reason)
        return
    folders = [str(path.resolve()) for path in private]
    control, far_control = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with control, tempfile.TemporaryDirectory(prefix="statml-") as scratch:
        with far_control:
            process = subprocess.Popen(
                _python(
                    "warm_parent",
                    str(far_control.fileno()),
                    program,
                    "landlock" if landlock else str(user or ""),
                    " ".join(modules),
                    *folders,
                ),
                cwd=scratch,
                env=_environment(scratch),
                pass_fds=[far_control.fileno()],
                stdin=subprocess.DEVNULL,
                **DETACHED,
            )
        try:
            yield lambda: _await_launcher(control, program)
        finally:
            process.kill()
            process.wait()


def _why_refused(error: str) -> str:
    if "landlock_create_ruleset" in error:
        return f"this system allows neither user namespaces nor Landlock ({error})"
    return f"this system refused: {error}"


def _await_launcher(control: socket.socket, program: str) -> Launcher:
    """Wait for the warm parent, and prove with one trial child that confinement works here."""
    control.settimeout(START_SECONDS)
    greeting = control.recv(1000)
    if greeting.startswith(wire.REFUSED):
        refusal = greeting.removeprefix(wire.REFUSED).decode(errors="replace")
        return UnconfinedLauncher(program, _why_refused(refusal))
    if not greeting.startswith(wire.READY):
        cause = greeting.decode(errors="replace") or "it stopped at once"
        raise UserError(f"The grader could not start ({cause}). Install statml-course again.")
    launcher = ConfinedLauncher(control, greeting.removeprefix(wire.READY).decode())
    with contextlib.suppress(GraderFault, OSError):
        trial = launcher.launch()
        with trial.connection:
            trial.connection.settimeout(START_SECONDS)
            started = trial.connection.recv(len(wire.READY))
            trial.end()
        if started:
            return launcher
    return UnconfinedLauncher(program, "this system refused to start a confined process")
