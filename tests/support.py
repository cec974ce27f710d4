"""What many tests share: the toy course's answers, and ways to call the command."""

import contextlib
import csv
import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from autograder.intake.grouping import group_by_student
from autograder.intake.layout import recognise_layout
from autograder.intake.listing import open_listing
from autograder.verify.notebooks import answered

ROOT = Path(__file__).parents[1]
TOY = ROOT / "tests" / "toy_course"
TABLES = ROOT / "tests" / "tables_course"
STATML = [sys.executable, "-c", "from autograder.cli import main; main()"]
IS_WINDOWS = sys.platform == "win32"
not_on_windows = pytest.mark.skipif(IS_WINDOWS, reason="it needs the signals or files of Unix")
only_on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's own calls")
RIGHT = {
    "centre": "def centre(x):\n    return x - np.mean(x)",
    "spread": "def spread(x):\n    return min(x), max(x)",
    "coin_variance": 'p = sp.Symbol("p")\n# Your answer to coin_variance:\ncoin_variance = p-p*p',
    "robust_centre": '# Your answer to robust_centre:\nrobust_centre = "median"',
    "zero_sum_proof": "They cancel.",
    "square_root": "def square_root(y):\n    return y ** 0.5",
}


def solved(built, **changes):
    """A student's notebook as JSON data, right but for `changes`."""
    return json.loads(json.dumps(answered(built.student_notebook, RIGHT | changes)))


def solved_bytes(built, **changes):
    return json.dumps(solved(built, **changes), ensure_ascii=False).encode()


@contextlib.contextmanager
def open_download(path, notebook_names):
    with open_listing(path) as listing:
        yield group_by_student(recognise_layout(listing, notebook_names))


def as_typed(arguments):
    """Windows confines no code, so the tests' own notebooks are graded unconfined there."""
    words = list(map(str, arguments))
    return [*words, "--unconfined"] if IS_WINDOWS and words[:1] == ["grade"] else words


def statml(*arguments, **options):
    return subprocess.run(
        [*STATML, *as_typed(arguments)], capture_output=True, text=True, timeout=1800, **options
    )


def in_one_python(program, commands):
    """The command line of a Python that runs a click program once for each list of arguments."""
    module, name = program.split(":")
    words = [list(map(str, arguments)) for arguments in commands]
    calls = f"for arguments in {words!a}: {name}(arguments, standalone_mode=False)"
    return [sys.executable, "-c", f"from {module} import {name}\n{calls}"]


def read_scores(results):
    with (results / "scores.csv").open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def heed_signals():
    """The test run itself may have been started in the background, or under nohup."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


def is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def scores_in(results):
    """By question, from Gradescope's results.json."""
    facts = [test["extra_data"] for test in results["tests"] if "extra_data" in test]
    return {fact["question"]: fact["score"] for fact in facts}


def at_once(results):
    """All that Gradescope shows a student before grades are published."""
    shown = [test for test in results["tests"] if test["visibility"] == "visible"]
    return json.dumps([results["output"], shown], ensure_ascii=False)


def add_settings(course, text):
    """Append tables to a course.toml, in place of any that an earlier call appended."""
    file, divider = course / "course.toml", "\n# Added by a test.\n"
    file.write_text(file.read_text().partition(divider)[0] + divider + text + "\n")
