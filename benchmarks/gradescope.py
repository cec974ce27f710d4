"""Time `run_autograder` of homework.zip on half a core, and watch its memory. Needs root.

Half a core is one core, shared with a process that never rests.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import Counter
from collections.abc import Callable
from io import BytesIO
from pathlib import Path

import psutil

from autograder.course.problem.model import AuthoredQuestion
from autograder.course.settings.config import SHIPPED_COURSE, read_course
from autograder.gradescope.container import family_memory
from autograder.release.dist import audited_student_files
from autograder.release.grading_zips import grading_zips
from autograder.release.packing import notebook_bytes, write_files
from autograder.verify.notebooks import answered

HANGS, HOARDS = "pass", "hoard.append(np.ones(10**5))"


def looping(question: AuthoredQuestion, step: str) -> str:
    loop = f"def {question.id}(*_):\n    hoard = []\n    while True: {step}"
    return loop if question.kind == "code" else f"{loop}\n{question.id}()"


CASES: dict[str, Callable[[AuthoredQuestion], str]] = {
    "all right": lambda q: q.reference,
    "every function hoards memory": lambda q: (
        looping(q, HOARDS) if q.kind == "code" else q.reference
    ),
    "every answer hangs": lambda q: looping(q, HANGS),
}


def run_autograder(root: Path) -> str:
    began, peak = time.perf_counter(), 0
    with psutil.Popen(["bash", root / "source/run_autograder"], stdout=subprocess.DEVNULL) as run:
        while run.poll() is None:
            peak = max(peak, family_memory(run))
            time.sleep(0.2)
    seconds = time.perf_counter() - began
    tests = json.loads((root / "results/results.json").read_text())["tests"]
    statuses = Counter(test["extra_data"]["status"] for test in tests if "extra_data" in test)
    return f"{seconds:.0f} s, {peak / 2**20:.0f} MB, {dict(statuses)}"


def main() -> None:
    course = read_course(SHIPPED_COURSE)
    _, built = audited_student_files(course, lambda _: None)
    with tempfile.TemporaryDirectory() as name:
        root = Path(name, "autograder")
        root.parent.chmod(0o755)
        os.environ.update(AUTOGRADER_ROOT=str(root), AUTOGRADER_HOME=f"{name}/statml")
        zipfile.ZipFile(BytesIO(grading_zips(course, built)["homework.zip"])).extractall(
            root / "source"
        )
        subprocess.run(["bash", root / "source/setup.sh"], check=True)
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
        rival = subprocess.Popen([sys.executable, "-c", "while True: pass"])
        try:
            for case, answer in CASES.items():
                for built_problem in built:
                    answers = {q.id: answer(q) for q in built_problem.problem.questions if q.check}
                    data = notebook_bytes(answered(built_problem.student_notebook, answers))
                    write_files(root / "submission", {f"{built_problem.problem.name}.ipynb": data})
                print(f"{case}: {run_autograder(root)}", flush=True)
        finally:
            rival.kill()


if __name__ == "__main__":
    main()
