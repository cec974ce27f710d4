"""Prove on this machine that a launcher's children are confined, before any student's code runs.

This sets up the targets, in the grader. The child's part is in `trial_child`.
"""

import socket
import tempfile
from contextlib import closing
from pathlib import Path

from course_utils.engine.sandbox.channel import Channel, ChildStopped
from course_utils.engine.sandbox.limits import TRIAL_SECONDS, Clock, Limits
from course_utils.engine.sandbox.processes import GraderFault, StartsChildren
from course_utils.engine.sandbox.trial_child import REQUEST, Attempt


def attempts_that_succeed(launcher: StartsChildren) -> list[Attempt]:
    """Have one child make every attempt, on a folder and a listener that are made for it."""
    with (
        tempfile.TemporaryDirectory(prefix="statml-trial-") as folder,
        socket.create_server(("127.0.0.1", 0)) as listener,
        closing(Channel(launcher.launch(), Clock(Limits(TRIAL_SECONDS)))) as channel,
    ):
        planted_file, new_file = Path(folder, "planted"), Path(folder, "new")
        planted_file.write_bytes(b"No child may read this.")
        port = listener.getsockname()[1]
        try:
            channel.send(REQUEST, False, str(planted_file), str(new_file), port)
            return [Attempt[name] for name in channel.receive()]
        except ChildStopped as stop:
            raise GraderFault(f"a trial child {stop.reason}") from None
