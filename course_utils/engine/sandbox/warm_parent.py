"""The script of the warm parent: it imports the libraries once, then forks confined children.

It never holds a notebook, a solution or a test, so no child can find one in its memory.
"""

import contextlib
import gc
import os
import select
import signal
import socket
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NoReturn

from course_utils.engine.sandbox import bpf, linux, seccomp
from course_utils.engine.sandbox.landlock import Landlock
from course_utils.engine.sandbox.namespaces import Namespaces
from course_utils.engine.sandbox.unprivileged_user import UnprivilegedUser
from course_utils.engine.sandbox.ways import Way
from course_utils.engine.sandbox.wire import READY, REFUSED, error_text

Isolation = Namespaces | Landlock | UnprivilegedUser


@contextlib.contextmanager
def _reporting(control: socket.socket, prefix: bytes) -> Iterator[None]:
    """Send the grader any error in the block, and exit."""
    try:
        yield
    except Exception as error:
        control.send(prefix + error_text(error))
        os._exit(1)


def _supervise(
    control: socket.socket, isolation: Isolation, serve: Callable[[socket.socket], None]
) -> NoReturn:
    """Fork a child for each request on `control`, until the grader closes that socket.

    A request brings two sockets: the child's connection, and a lifeline. The child is killed when
    the grader writes to the lifeline or closes it.
    """
    children: dict[socket.socket, int] = {}
    while True:
        readable_sockets, _, _ = select.select([control, *children], [], [])
        for readable in readable_sockets:
            if readable is not control:
                _end(children.pop(readable), readable, isolation)
                continue
            _, descriptors, _, _ = socket.recv_fds(control, bufsize=1, maxfds=2)
            if not descriptors:
                for lifeline, pid in children.items():
                    _end(pid, lifeline, isolation)
                os._exit(0)
            lifeline, connection = (socket.socket(fileno=descriptor) for descriptor in descriptors)
            with connection:
                try:
                    children[lifeline] = isolation.fork()
                except OSError:
                    lifeline.close()
                    continue
                if children[lifeline] == 0:
                    try:
                        # The kernel attaches the process id, which the grader needs too.
                        lifeline.send(READY + os.fsencode(getattr(isolation, "folder", "")))
                        for inherited in (control, *children):
                            inherited.close()
                        _confine(isolation)
                        serve(connection)
                    finally:
                        os._exit(1)


def _confine(isolation: Isolation) -> None:
    """Confine a new child, before it reads any request."""
    scratch = str(isolation.isolate_this_child())
    os.chdir(scratch)
    os.environ.update(HOME=scratch, TMPDIR=scratch)
    os.setsid()  # Otherwise a signal to its own process group would reach the warm parent.
    linux.drop_capabilities()
    linux.end_with_the_parent()
    bpf.install(seccomp.refusals())
    isolation.restrict_this_child()


def _end(pid: int, lifeline: socket.socket, isolation: Isolation) -> None:
    """Kill a child, and send its exit code on its lifeline."""
    os.kill(pid, signal.SIGKILL)
    _, status = os.waitpid(pid, 0)
    isolation.clean_up_after(pid)
    with lifeline, contextlib.suppress(OSError):
        lifeline.recv(1, socket.MSG_DONTWAIT)
        lifeline.send(str(os.waitstatus_to_exitcode(status)).encode())


def _isolation(way: Way, private: list[Path], libraries: list[str]) -> Isolation:
    if way is Way.ANOTHER_USER:
        return UnprivilegedUser()
    if way is Way.NAMESPACES:
        return Namespaces(private, libraries)
    return Landlock(private, libraries)


def main(descriptor: str, way_name: str, program_name: str, modules: str, *private: str) -> None:
    control = socket.socket(fileno=int(descriptor))
    libraries = modules.split()
    with _reporting(control, REFUSED):
        isolation = _isolation(Way[way_name], list(map(Path, private)), libraries)
        isolation.before_imports()
    with _reporting(control, b""):
        # Imported late, since a library may start a thread.
        from course_utils.engine.sandbox import child

        program = child.load_program(program_name, preload=True, libraries=libraries)
        address_space = child.address_space()
    tempfile.tempdir = None
    gc.freeze()  # A collection in a child would otherwise copy most of these pages.
    with _reporting(control, REFUSED):
        isolation.after_imports()
    control.send(READY)
    serve = partial(child.serve, program=program, address_space_in_use=address_space)
    _supervise(control, isolation, serve)


if __name__ == "__main__":
    main(*sys.argv[1:])
