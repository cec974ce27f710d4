"""The script of a child on macOS: a fresh Python that imports its libraries, then confines itself.

There is no warm parent, since Apple's libraries, Accelerate among them, can crash after a fork.
"""

import sys
from importlib import import_module
from pathlib import Path

from course_utils.engine.sandbox import child, seatbelt, wire


def main(program_name: str, modules: str, *private: str) -> None:
    connection, libraries = child.connect_to_grader(), modules.split()
    try:
        # As on Linux, since an import may need more than a confined child has, such as a cache.
        program = child.load_program(program_name, preload=True)
        for library in libraries:
            import_module(library)
        in_use = child.address_space()
        seatbelt.confine_this_process(list(map(Path, private)), libraries)
    except Exception as error:
        connection.sendall(wire.REFUSED + wire.error_text(error))
        return
    child.serve(connection, program, in_use)


if __name__ == "__main__":
    main(*sys.argv[1:])
