"""What run_autograder starts, as root: `python -m autograder.gradescope ROOT SECONDS`."""

import sys
import time
from pathlib import Path

from autograder.gradescope import container
from autograder.gradescope.assignment import read_assignment
from autograder.gradescope.grading import grade_submission, read_submission
from autograder.gradescope.results import Results
from course_utils.engine.runner.child import PROGRAM
from course_utils.engine.runner.question_run import compile_tests
from course_utils.engine.runner.trial import grade_right_answer
from course_utils.engine.sandbox.launchers import UnconfinedLauncher, warming_up
from course_utils.engine.sandbox.limits import Limits
from course_utils.engine.sandbox.ways import Way


def main(root: Path, seconds: float) -> None:
    stop_at = time.monotonic() + seconds
    container.close_to_students(root)
    assignment = read_assignment(root / "source")
    # Before the warm parent starts, since a notebook full of photos needs its memory.
    notebooks = read_submission(root / "submission", assignment)
    results = Results(assignment, notebooks, root / "results" / "results.json")
    results.write()
    modules = sorted({module for suite in assignment.whole.values() for module in suite.modules})
    with warming_up(
        PROGRAM, [], ways=[Way.ANOTHER_USER], modules=modules, try_program=grade_right_answer
    ) as wait_for_sandbox:
        compile_tests([*assignment.public.values(), *assignment.whole.values()])
        launcher = wait_for_sandbox()
        if isinstance(launcher, UnconfinedLauncher):
            causes = "; ".join(cause for _way, cause in launcher.failures)
            sys.exit(f"Nothing was run, since it would have run as root: {causes}.")
        limits = Limits(memory=container.memory_for_a_notebook(), stop_at=stop_at)
        grade_submission(notebooks, assignment, results, launcher, limits)


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]))
