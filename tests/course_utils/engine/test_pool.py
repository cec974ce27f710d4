from contextlib import closing

import psutil

from course_utils.engine.pool import LaunchingAhead
from tests.support import is_alive


class Recording:
    def __init__(self, launcher):
        self.launcher, self.processes = launcher, []

    def launch(self):
        child = self.launcher.launch()
        self.processes.append(psutil.Process(child.pid))
        return child


def test_a_waiting_child_is_fresh_and_the_last_one_is_ended(confined, grade_with, losses):
    fresh = "def spread(x):\n    assert not hasattr(np, 'seen')\n    return min(x), max(x)"
    with closing(LaunchingAhead(recording := Recording(confined))) as ahead:
        assert losses(grade_with(ahead, first=["np.seen = 1"], spread=fresh)) == {"spread": "error"}
        assert losses(grade_with(ahead, spread=fresh)) == {}
    # The first notebook failed a hidden test, and so ran once more with the public ones.
    assert len(recording.processes) == 4
    assert not any(map(is_alive, recording.processes))
