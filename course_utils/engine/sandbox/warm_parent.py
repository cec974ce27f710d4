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
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from course_utils.engine.sandbox import bpf, linux, namespaces, seccomp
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
        for readable in select.select([control, *children], [], [])[0]:
            if readable is not control:
                _end(children.pop(readable), readable, isolation)
                continue
            if not (descriptors := socket.recv_fds(control, 1, 2)[1]):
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
    exit_code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    isolation.clean_up_after(pid)
    with lifeline, contextlib.suppress(OSError):
        lifeline.recv(1, socket.MSG_DONTWAIT)
        lifeline.send(str(exit_code).encode())


def _choose(ways: list[Way]) -> Way:
    """Take the first way, unless it is plain already that the system refuses it."""
    if ways[0] is Way.NAMESPACES and len(ways) > 1 and not namespaces.are_allowed():
        return ways[1]
    return ways[0]


def _isolation(way: Way, user: str, hidden: list[Path], libraries: list[str]) -> Isolation:
    if way is Way.ANOTHER_USER:
        return UnprivilegedUser(int(user))
    if way is Way.NAMESPACES:
        return Namespaces(hidden, libraries)
    return Landlock(hidden, libraries)


def main() -> None:
    descriptor, program_name, way_names, user, modules, *private = sys.argv[1:]
    control = socket.socket(fileno=int(descriptor))
    hidden, libraries = list(map(Path, private)), modules.split()
    way = _choose([Way[name] for name in way_names.split()])
    control.send(way.name.encode())
    with _reporting(control, REFUSED):
        isolation = _isolation(way, user, hidden, libraries)
        isolation.before_imports()
    with _reporting(control, b""):
        # Imported late, since a library may start a thread.
        from course_utils.engine.sandbox import child

        program = child.load_program(program_name, preload=True)
        for library in libraries:
            import_module(library)
        in_use = child.address_space()
    tempfile.tempdir = None
    gc.freeze()  # A collection in a child would otherwise copy most of these pages.
    with _reporting(control, REFUSED):
        isolation.after_imports()
    control.send(READY)
    _supervise(control, isolation, lambda connection: child.serve(connection, program, in_use))


if __name__ == "__main__":
    main()
