"""The child's end of the connection: load a program, limit resources and answer requests.

An unconfined child runs this file as a script.
"""

import contextlib
import importlib
import json
import mmap
import os
import pickle
import socket
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn, Protocol

from course_utils.engine.sandbox import limits, same_behaviour, trial_child, wire


class Program(Protocol):
    """What a child runs. A request names one of its methods, which yields the replies."""

    def start(self) -> None:
        """Prepare for the first request. This runs in the child, once it is confined."""


def connect_to_grader() -> socket.socket:
    """Connect a fresh Python to the port that the grader names on its standard input."""
    port, token = sys.stdin.buffer.readline().split()
    connection = socket.create_connection(("127.0.0.1", int(port)))
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    connection.sendall(b"%s%d\n" % (token, os.getpid()))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return connection


def load_program(module: str, preload: bool, libraries: Sequence[str] = ()) -> Program:
    """Call the module's `load(preload)`, which must return a Program, and import `libraries`.

    `preload` asks it to import its libraries now, before this process is forked or confined.
    """
    same_behaviour.allow_thread_pools()
    program: Program = importlib.import_module(module).load(preload)
    for library in libraries:
        importlib.import_module(library)
    return program


def address_space() -> int:
    """Measure this process's virtual memory, in bytes. A confined process cannot do so."""
    if sys.platform != "linux":
        return 0  # No other system is given a limit on it.
    pages = Path("/proc/self/statm").read_bytes().split()[0]
    return int(pages) * mmap.PAGESIZE


def serve(connection: socket.socket, program: Program, address_space_in_use: int) -> NoReturn:
    """Answer requests until the grader closes the connection, then end the process."""
    requests = connection.makefile("rb")
    exit_now = os._exit  # Student code may replace it.
    try:
        _limit_resources(address_space_in_use)
        same_behaviour.ignore_unhandled_signals()
        program.start()
        connection.sendall(wire.READY)
        while header := requests.read(wire.HEADER.size):
            (size,) = wire.HEADER.unpack(header)
            method, one_by_one, *arguments = pickle.loads(requests.read(size))
            if method == trial_child.REQUEST:
                replies = trial_child.make_attempts(*arguments)
            else:
                replies = getattr(program, method)(*arguments)
            frames = (wire.framed(_as_json(reply).encode()) for reply in replies)
            if one_by_one:
                for frame in frames:
                    connection.sendall(frame)
            else:
                connection.sendall(b"".join(frames))
    finally:
        exit_now(0)


def _as_json(reply: object) -> str:
    with contextlib.suppress(TypeError):
        return json.dumps(reply, separators=(",", ":"))
    # Imported late: it needs NumPy, which a program that replies in bare JSON may lack.
    from course_utils.checking import codec

    return codec.dumps(reply)


def _limit_resources(address_space_in_use: int) -> None:
    # Where the system has no such limits, the grader still measures the child's memory.
    with contextlib.suppress(ImportError, ValueError, OSError):
        import resource

        ceilings = {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: limits.MAX_SCRATCH_BYTES}
        # macOS does not reliably honour this one.
        if sys.platform == "linux":
            ceilings[resource.RLIMIT_AS] = address_space_in_use + limits.MAX_MEMORY
        for kind, ceiling in ceilings.items():
            resource.setrlimit(kind, (ceiling, ceiling))


def serve_unconfined(program_name: str) -> NoReturn:
    connection = connect_to_grader()
    program = load_program(program_name, preload=False)
    same_behaviour.refuse_new_processes()
    serve(connection, program, address_space())


if __name__ == "__main__":
    serve_unconfined(sys.argv[1])
