"""The child's end of the connection: load a program, limit resources and answer requests."""

import contextlib
import importlib
import os
import pickle
import socket
import sys
from typing import NoReturn, Protocol

import psutil

from course_utils.checking import codec
from course_utils.engine.sandbox import limits, probes, same_behaviour, wire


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


def load_program(module: str, preload: bool) -> Program:
    """Call the module's `load(preload)`, which must return a Program.

    `preload` asks it to import its libraries now, before this process is forked or confined.
    """
    same_behaviour.allow_thread_pools()
    return importlib.import_module(module).load(preload)


def address_space() -> int:
    """Measure this process's virtual memory, in bytes. A confined process cannot do so."""
    return psutil.Process().memory_info().vms


def serve(connection: socket.socket, program: Program, address_space_in_use: int) -> NoReturn:
    """Answer requests until the grader closes the connection, then end the process."""
    # Student code may replace `os._exit`.
    requests, exit_now = connection.makefile("rb"), os._exit
    try:
        _limit_resources(address_space_in_use)
        same_behaviour.ignore_unhandled_signals()
        program.start()
        connection.sendall(wire.READY)
        while header := requests.read(wire.HEADER.size):
            request = requests.read(*wire.HEADER.unpack(header))
            method, one_by_one, *arguments = pickle.loads(request)
            if method == probes.REQUEST:
                replies = probes.make_attempts(*arguments)
            else:
                replies = getattr(program, method)(*arguments)
            frames = (wire.framed(codec.dumps(reply).encode()) for reply in replies)
            if one_by_one:
                for frame in frames:
                    connection.sendall(frame)
            else:
                connection.sendall(b"".join(frames))
    finally:
        exit_now(0)


def _limit_resources(address_space_in_use: int) -> None:
    # Where the system has no such limits, the grader still measures the child's memory.
    with contextlib.suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (limits.SCRATCH_SPACE,) * 2)
        # macOS does not reliably honour this one.
        if sys.platform != "darwin":
            resource.setrlimit(resource.RLIMIT_AS, (address_space_in_use + limits.MEMORY,) * 2)
