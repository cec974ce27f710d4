"""The portable child: a fresh Python for one notebook, with no confinement."""

import os
import socket
import sys

from autograder.runner.child.agent import address_space, serve
from autograder.runner.child.shell import make_shell

_STARTS_A_PROCESS = ("os.fork", "os.forkpty", "os.system", "os.posix_spawn", "subprocess.Popen")


def _refuse_processes(event: str, _arguments: object) -> None:
    """Not a defence: it makes such answers score here as they do when confined."""
    if event in _STARTS_A_PROCESS:
        raise PermissionError(1, "Operation not permitted")


def main() -> None:
    port, token = sys.stdin.buffer.readline().split()
    connection = socket.create_connection(("127.0.0.1", int(port)))
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    connection.sendall(token)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    shell = make_shell()
    sys.addaudithook(_refuse_processes)
    serve(connection, shell, address_space())


if __name__ == "__main__":
    main()
