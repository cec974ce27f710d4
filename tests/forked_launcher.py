"""Unconfined children for tests, forked from one Python to save a second of imports for each.

A child runs the real `child.serve_unconfined`, in the real environment. Only its start differs,
and sandbox/test_launchers.py covers the real one.
"""

import importlib
import io
import os
import signal
import subprocess
import sys
import tempfile

from course_utils.engine.runner.child import PROGRAM
from course_utils.engine.sandbox import child, processes

# No more than a fresh child has imported once the toy course's set-up cell has run.
IMPORTED_ANYWAY = (PROGRAM, "course_utils.explorers", "sympy")


class ForkedLauncher:
    """Serves one child at a time."""

    def __init__(self, scratch):
        self._server = subprocess.Popen(
            [sys.executable, "-P", __file__],
            env=processes.environment(str(scratch)),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )

    def launch(self):
        return processes.Child(*processes._await_connection(self._server), self._end_child)

    def _end_child(self):
        self._server.stdin.write(b"end\n")
        return int(self._server.stdout.readline())

    def close(self):
        self._server.communicate()


def become_child(address, scratch):
    try:
        os.setsid()
        os.chdir(scratch)
        for output in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), output)
        sys.stdin = io.TextIOWrapper(io.BytesIO(address))
        child.serve_unconfined(PROGRAM)
    finally:
        os._exit(1)


def serve():
    for module in IMPORTED_ANYWAY:
        importlib.import_module(module)
    while address := sys.stdin.buffer.readline():
        with tempfile.TemporaryDirectory() as scratch:
            if (pid := os.fork()) == 0:
                become_child(address, scratch)
            sys.stdin.buffer.readline()
            os.kill(pid, signal.SIGKILL)
            exit_code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        print(exit_code, flush=True)


if __name__ == "__main__":
    serve()
