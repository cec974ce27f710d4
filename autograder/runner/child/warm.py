"""The warm parent: it imports the scientific stack once, then forks a confined child on request.

It never holds a notebook, a solution or a test, so no child can find one in its memory.
"""

import contextlib
import gc
import os
import signal
import socket
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NoReturn

from autograder.runner.child import confinement, linux
from autograder.runner.wire import READY, REFUSED


@contextlib.contextmanager
def _reporting(control: socket.socket, prefix: bytes) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        control.send(prefix + f"{type(error).__name__}: {error}".encode()[:900])
        os._exit(1)


def _supervise(
    lifeline: socket.socket, work: socket.socket, serve: Callable[..., None]
) -> NoReturn:
    """Report the child's id, and end the child when the grader says so or is gone."""
    try:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        confinement.isolate_next_child()
        child = os.fork()
        if child == 0:
            lifeline.close()
            linux.prctl(linux.PR_SET_PDEATHSIG, signal.SIGKILL)
            confinement.confine_this_child()
            serve(work)
        work.close()
        with contextlib.suppress(OSError):
            lifeline.send(str(child).encode())
            lifeline.recv(1)
        os.kill(child, signal.SIGKILL)
        lifeline.send(str(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])).encode())
    finally:
        os._exit(0)


def main() -> None:
    control = socket.socket(fileno=int(sys.argv[1]))
    with _reporting(control, REFUSED):
        confinement.enter_own_namespaces()
    with _reporting(control, b""):
        from autograder.runner.child import agent, shell

        ipython = shell.make_shell()
        shell.warm_up()
        in_use = agent.address_space()
    with _reporting(control, REFUSED):
        confinement.enter_private_root(Path.cwd(), map(Path, sys.argv[2:]))
    tempfile.tempdir = None
    gc.freeze()  # A collection in a child would otherwise copy most of these pages.
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    control.send(READY)
    while descriptors := socket.recv_fds(control, 1, 2)[1]:
        lifeline, work = (socket.socket(fileno=descriptor) for descriptor in descriptors)
        with lifeline, work:
            if os.fork() == 0:
                control.close()
                _supervise(lifeline, work, lambda link: agent.serve(link, ipython, in_use))
    os._exit(0)


if __name__ == "__main__":
    main()
