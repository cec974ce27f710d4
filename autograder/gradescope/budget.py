"""Share a fixed wall-clock time among notebooks, so that one that hangs starves no other."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from autograder.runner.launchers import Launcher
from autograder.runner.limits import Limits
from autograder.runner.marks import OUT_OF_TIME, Mark
from autograder.runner.notebook_run import grade_notebook
from autograder.runner.suite import Suite
from course_utils.saved.reading import Cell


def grade_in_turns(
    notebooks: Mapping[str, Sequence[Cell]],
    suites: Mapping[str, Suite],
    launcher: Launcher,
    limits: Limits,
) -> Iterator[tuple[str, list[Mark]]]:
    """Marks as they come, until `limits.stop_at`. Questions cut short get another turn.

    A round's last notebook has all the time that is left, so each round ends one or ends them all.
    """
    waiting: dict[str, list[str] | None] = dict.fromkeys(notebooks)
    while waiting:
        turns, waiting = waiting, {}
        for place, (name, questions) in enumerate(turns.items()):
            share = (limits.stop_at - time.monotonic()) / (len(turns) - place)
            own = replace(limits, stop_at=time.monotonic() + share)
            marks = grade_notebook(notebooks[name], suites[name], launcher, own, questions)
            yield name, marks
            if cut := [mark.question for mark in marks if mark.detail == OUT_OF_TIME]:
                waiting[name] = cut
        if time.monotonic() >= limits.stop_at:
            return
