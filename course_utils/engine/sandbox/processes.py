"""A child process, and how to start one as a fresh Python."""

import contextlib
import os
import secrets
import site
import socket
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

import platformdirs
import psutil

from course_utils.engine.sandbox.limits import START_SECONDS
from course_utils.engine.sandbox.watcher import DETACHED, WatchedFolder

DID_NOT_START = "the process for the notebook did not start"
_KEPT_VARIABLES = {
    "PATH",
    "HOME",
    "PYTHONHOME",
    "PYTHONPATH",
    "LD_LIBRARY_PATH",
    "DYLD_LIBRARY_PATH",
}
# Windows, and libraries on it, take these for granted.
_KEPT_VARIABLES |= {"SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "USERPROFILE", "PROCESSOR_ARCHITECTURE"}


class GraderFault(Exception):
    """Something went wrong that no student caused."""


@dataclass(frozen=True)
class Child:
    """A process that has been started for one notebook."""

    connection: socket.socket
    pid: int
    # Ends the child and gives its exit code, which is negative for a signal.
    end: Callable[[], int]
    # Its scratch folder, if that lies on the real disk, where the grader must watch its size.
    scratch_to_watch: str = ""
    # Runs a step of cleaning up. A launcher may do that in another thread, to save waiting.
    in_background: Callable[[Callable[[], object]], object] = lambda step: step()


class StartsChildren(Protocol):
    """All that the runner needs of a launcher."""

    def launch(self) -> Child: ...


def environment(scratch: str) -> dict[str, str]:
    """Make a child's environment, with none of the TA's secrets and nothing that varies."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if name in _KEPT_VARIABLES or name.startswith("OPENBLAS")
    }
    return kept | {
        "OPENBLAS_NUM_THREADS": "1",
        "OMP_NUM_THREADS": "1",
        "MKL_NUM_THREADS": "1",
        "VECLIB_MAXIMUM_THREADS": "1",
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


@dataclass(frozen=True)
class Python:
    """The Python that children run in, with any variables that their program needs."""

    executable: str = sys.executable
    variables: Mapping[str, str] = field(default_factory=dict, hash=False)

    def start(
        self, module: str, arguments: Sequence[str], scratch: str, **options: Any
    ) -> subprocess.Popen[bytes]:
        """Run one of this package's modules as a script. The options are those of Popen."""
        script = Path(__file__).with_name("start.py")
        return subprocess.Popen(
            [self.executable, "-P", str(script), f"{__package__}.{module}", *arguments],
            cwd=scratch,
            env={**environment(scratch), **self.variables},
            **options,
            **DETACHED,
        )


GRADERS_PYTHON = Python()


def start_fresh_python(
    python: Python, module: str, arguments: Sequence[str], scratch: WatchedFolder
) -> Child:
    """Run a module that connects to the grader. Ending the child removes its scratch folder."""
    process = python.start(module, arguments, scratch.path, stdin=subprocess.PIPE, bufsize=0)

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
    raise GraderFault(DID_NOT_START)
