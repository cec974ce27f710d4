"""Prove on this machine that a launcher's children are confined, before any student's code runs."""

import socket
import tempfile
from contextlib import closing
from pathlib import Path

from course_utils.engine.sandbox import probes
from course_utils.engine.sandbox.channel import Channel
from course_utils.engine.sandbox.clock import Clock
from course_utils.engine.sandbox.launchers import Launches
from course_utils.engine.sandbox.limits import TRIAL_SECONDS, Limits
from course_utils.engine.sandbox.probes import Attempt


def attempts_that_succeed(launcher: Launches) -> list[Attempt]:
    """Have one child make every attempt, on a folder and a listener that are made for it."""
    with (
        tempfile.TemporaryDirectory(prefix="statml-trial-") as folder,
        socket.create_server(("127.0.0.1", 0)) as listener,
        closing(Channel(launcher.launch(), Clock(Limits(TRIAL_SECONDS)))) as channel,
    ):
        planted_file, new_file = Path(folder, "planted"), Path(folder, "new")
        planted_file.write_bytes(b"No child may read this.")
        port = listener.getsockname()[1]
        channel.send(probes.REQUEST, False, str(planted_file), str(new_file), port)
        return [Attempt[name] for name in channel.receive()]
