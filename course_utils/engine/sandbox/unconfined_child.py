"""The script of an unconfined child: a fresh Python that connects to the grader and serves it."""

import sys

from course_utils.engine.sandbox import child, same_behaviour


def main(program_name: str) -> None:
    connection = child.connect_to_grader()
    program = child.load_program(program_name, preload=False)
    same_behaviour.refuse_new_processes()
    child.serve(connection, program, child.address_space())


if __name__ == "__main__":
    main(sys.argv[1])
