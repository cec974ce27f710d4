"""Share a fixed wall-clock time among notebooks, so that one that hangs starves no other."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from course_utils.engine.marks import Mark, Status
from course_utils.engine.runner.notebook_run import grade_notebook
from course_utils.engine.sandbox.launchers import Launcher
from course_utils.engine.sandbox.limits import Limits
from course_utils.engine.suite import Suite
from course_utils.notebook_file.reading import Cell
from course_utils.notes import NoteKind

# On half a core, a shorter second turn could not get past one answer that hangs.
_LEAST_TIMEOUTS_IN_A_TURN = 3


def grade_in_turns(
    notebooks: Mapping[str, Sequence[Cell]],
    suites: Mapping[str, Suite],
    launcher: Launcher,
    limits: Limits,
) -> Iterator[tuple[str, list[Mark]]]:
    """Give marks as they come, until `limits.stop_at`. A notebook cut short gets another turn."""
    waiting = list(notebooks)
    settled: dict[str, dict[str, Mark]] = {name: {} for name in notebooks}
    shortest_turn = 0.0
    while waiting:
        this_round, waiting = waiting, []
        for place, name in enumerate(this_round):
            now = time.monotonic()
            turns_to_come = len(this_round) - place + len(waiting)
            seconds = max((limits.stop_at - now) / turns_to_come, shortest_turn)
            turn_limits = replace(limits, stop_at=min(limits.stop_at, now + seconds))
            # Quick questions are tested again, since one may run a cell that a later one needs.
            hung = {q for q, mark in settled[name].items() if mark.status == Status.TIMEOUT}
            only = [q.id for q in suites[name].outline.questions if q.id not in hung]
            marks = grade_notebook(notebooks[name], suites[name], launcher, turn_limits, only)
            new_marks = [mark for mark in marks if mark.question not in settled[name]]
            finished = [mark for mark in new_marks if not mark.has_note(NoteKind.OUT_OF_TIME)]
            settled[name] |= {mark.question: mark for mark in finished}
            if len(finished) < len(new_marks):
                waiting.append(name)
            yield name, new_marks
        if time.monotonic() >= limits.stop_at:
            return
        shortest_turn = _LEAST_TIMEOUTS_IN_A_TURN * limits.timeout
