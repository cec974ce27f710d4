"""A temporary folder that is removed however its owner ends, even by `kill -9`.

A killed process cannot clean up, so a small second process, the watcher, runs this file as a
script. It runs without site-packages, so that it starts quickly.
"""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

# Options for Popen that keep the terminal's Ctrl-C from reaching the new process.
DETACHED: dict[str, Any] = {
    "stdout": subprocess.DEVNULL,
    "stderr": subprocess.DEVNULL,
    "start_new_session": True,
    "creationflags": getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
}


class WatchedFolder:
    """A new private folder in the system's temporary folder, and its watcher."""

    def __init__(self) -> None:
        self.path = str(Path(tempfile.gettempdir(), f"statml-{os.urandom(6).hex()}"))
        # The watcher starts first, so that the folder never exists without it.
        command = [sys.executable, "-I", "-S", __file__, self.path]
        self.watcher = subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0, **DETACHED)
        Path(self.path).mkdir(0o700)

    def also_kill(self, pid: int) -> None:
        """Have the watcher kill this detached process too, if the owner dies."""
        assert self.watcher.stdin
        self.watcher.stdin.write(b"%d" % pid)

    def close(self) -> None:
        """Remove the folder now, and end the watcher."""
        shutil.rmtree(self.path, ignore_errors=True)
        self.watcher.kill()
        self.watcher.communicate()


def _watch(folder: str) -> None:
    # The owner holds the pipe open, so this read returns only when the owner is gone.
    pid = sys.stdin.read()
    if pid:
        with contextlib.suppress(OSError):
            if sys.platform == "win32":
                os.kill(int(pid), signal.SIGTERM)
            else:
                os.killpg(int(pid), signal.SIGKILL)
    # A dying process can still hold the folder open, or add to it.
    for _ in range(10):
        shutil.rmtree(folder, ignore_errors=True)
        if not os.path.lexists(folder):
            break
        time.sleep(0.1)


if __name__ == "__main__":
    _watch(sys.argv[1])
