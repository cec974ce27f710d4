"""The runner's part of the sandbox's trial: a way to confine must not fail a right answer."""

from course_utils.engine.marks import Status
from course_utils.engine.sandbox.limits import TRIAL_SECONDS, Limits
from course_utils.engine.sandbox.processes import GraderFault, StartsChildren
from course_utils.engine.suite import Suite
from course_utils.notebook_file.manifest import Outline, Question
from course_utils.notebook_file.reading import Cell

_SETUP = "import matplotlib.pyplot, numpy, pandas, scipy.linalg, scipy.stats, sympy"
# It needs what too strict a sandbox would refuse: compiled code that is not loaded yet, a thread,
# a temporary file and linear algebra.
_RIGHT_ANSWER = """\
import cmath, tempfile, scipy.cluster
from concurrent.futures import ThreadPoolExecutor

def halve(x):
    with tempfile.TemporaryFile() as file, ThreadPoolExecutor(1) as pool:
        solution = pool.submit(numpy.linalg.solve, 2 * numpy.eye(2), [x, x]).result()
        file.write(solution.tobytes())
        file.seek(0)
        return float(numpy.frombuffer(file.read())[0])
"""
_TEST_FILE = """\
from otter.test_files import test_case

OK_FORMAT = False
name = "halve"
points = 1

@test_case(points=1, hidden=False)
def test_0(env):
    from course_utils.checking import check, codec

    stored = dict(kind="cases", names=["halve"], parameters=["x"], calls=[(3.0,)], accepted=[[1.5]])
    stored.update(parts=[], atol=1e-9, any_length=False, mistakes=[])
    check(env, codec.dumps(stored))
"""


def grade_right_answer(launcher: StartsChildren) -> None:
    """Grade a notebook of one right answer. Raise GraderFault unless it gets full marks."""
    # Imported late: a run with nothing to do has no trial.
    from course_utils.engine.runner.notebook_run import grade_notebook

    suite = Suite(
        outline=Outline("trial", "Trial", (Question("halve", "code", 1, ("halve",)),)),
        setup=_SETUP,
        demos=[],
        test_files={"halve": _TEST_FILE},
        test_titles={"halve": []},
        prompt_cells={"halve": ""},
        fingerprints=[],
        figures={},
    )
    (mark,) = grade_notebook([Cell("code", _RIGHT_ANSWER)], suite, launcher, Limits(TRIAL_SECONDS))
    if mark.status != Status.CORRECT:
        explanation = " ".join(mark.message_with_detail.split())
        raise GraderFault(f"a right answer did not get its marks: {explanation}")
