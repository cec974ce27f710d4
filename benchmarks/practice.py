"""How long a new practice question takes to be drawn and sent to the notebook, with its figure.

It leaves out the browser's typesetting. It fails if any question takes a second.
"""

import io
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import redirect_stdout
from pathlib import Path

DRAWS = 20
MOST_SECONDS = 1


def measure(folder: Path) -> None:
    """Run in a new process, so that the first question meets all that a student's does."""
    sys.path.insert(0, str(folder))
    began = time.perf_counter()
    from course_utils.practice.catalogue import Catalogue
    from course_utils.practice.desk import open_desk
    from course_utils.practice.progress import Progress

    seconds: dict[str, list[float]] = {}
    with redirect_stdout(io.StringIO()):
        desk = open_desk(Catalogue.read(), Progress(folder / "progress.txt"))
        starting = time.perf_counter() - began
        desk.screen.track.value = desk.screen.track.options[-1]
        for title, _ in desk.screen.kind.options[1:]:
            for draw in range(DRAWS):
                began = time.perf_counter()
                if draw:
                    desk.screen.skip_button.click()
                else:
                    desk.screen.kind.label = title
                seconds.setdefault(title, []).append(time.perf_counter() - began)
        began = time.perf_counter()
        desk.screen.mock_button.click()
        mock = time.perf_counter() - began

    slowest_kind = max(seconds, key=lambda title: statistics.median(seconds[title]))
    slowest = max(map(max, seconds.values()))
    print(f"Running the cell, once, with its imports and a first question: {starting:.2f} s")
    print(f"The slowest first question of a kind: {max(t[0] for t in seconds.values()):.2f} s")
    print(f"The slowest kind, {slowest_kind!r}: {statistics.median(seconds[slowest_kind]):.2f} s")
    print(f"The slowest of {DRAWS} questions of each of {len(seconds)} kinds: {slowest:.2f} s")
    print(f"Starting a mock quiz: {mock:.2f} s")
    if max(slowest, mock) >= MOST_SECONDS:
        sys.exit("A question took too long.")


def main() -> None:
    # Imported here, so that the measuring process starts as bare as a student's kernel.
    from autograder.course.problem.loading import load_problem
    from autograder.course.settings.config import SHIPPED_COURSE, read_course
    from autograder.release.packing import write_files
    from autograder.release.practice_drills import drill_files

    course = read_course(SHIPPED_COURSE)
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder), drill_files(course, list(map(load_problem, course.entries))))
        sys.exit(subprocess.call([sys.executable, __file__, folder]))


if __name__ == "__main__":
    if len(sys.argv) > 1:
        measure(Path(sys.argv[1]))
    else:
        main()
