"""A failure that the student's own versions may not have is put before a TA."""

import sys

import numpy as np
import pytest

from course_utils.versions import installed_versions
from tests.support import RIGHT

F_STRING = 'costs = {"miss": 1}\nprint(f"{costs["miss"]}")'
CONVERTS_ARRAYS = np.lib.NumpyVersion(np.__version__) < "2.4.0"
# Each right answer, and whether the versions installed here can run it.
RIGHT_ELSEWHERE = {
    "a function that is gone": (
        "def centre(x): return x - x.mean() + 0 * np.trapz(x)",
        hasattr(np, "trapz"),
    ),
    "a constant that is gone": ("LOW = np.NINF\ndef centre(x): return LOW and x - x.mean()", False),
    "a method that is gone": ("def centre(x): return x - x.mean() + 0 * x.ptp()", False),
    "an import that is gone": (
        "from scipy.integrate import trapz\ndef centre(x): return x - x.mean() + 0 * trapz(x)",
        False,
    ),
    "a keyword that is gone": (
        "def centre(x): return np.reshape(x - x.mean(), newshape=-1)",
        CONVERTS_ARRAYS,
    ),
    "a method that no version so far has": ("def centre(x): return x - x.middle()", False),
    "a newer function": (
        "import math\ndef centre(x): return x - math.sumprod(x, x**0) / len(x)",
        sys.version_info >= (3, 12),
    ),
    "float of one value": (
        "def centre(x): return x - float(x[None] @ np.ones((len(x), 1))) / len(x)",
        CONVERTS_ARRAYS,
    ),
    "one value stored in an element": (
        "def centre(x):\n    m = np.zeros(1)\n    m[0] = x.mean(keepdims=True)\n    return x - m",
        CONVERTS_ARRAYS,
    ),
    "an f-string below it": (f"{RIGHT['centre']}\n{F_STRING}", sys.version_info >= (3, 12)),
    "a backslash in an f-string": (
        RIGHT["centre"] + "\nprint(f\"{'\\n'.join('ab')}\")",
        sys.version_info >= (3, 12),
    ),
    "a type parameter": ("def centre[T](x: T): return x - x.mean()", sys.version_info >= (3, 12)),
    "two exceptions": (
        f"try: pass\nexcept KeyError, IndexError: pass\n{RIGHT['centre']}",
        sys.version_info >= (3, 14),
    ),
    "unpacking in a comprehension": (
        "def centre(x): return x - np.mean([*part for part in [x]])",
        sys.version_info >= (3, 15),
    ),
    "a lazy import": (f"lazy import json\n{RIGHT['centre']}", sys.version_info >= (3, 15)),
    "a function of Python 3.15": (
        "import math\ndef centre(x): return x - x.mean() * math.fmax(0, 1)",
        sys.version_info >= (3, 15),
    ),
}
WRONG_EVERYWHERE = {
    "a method that a list lacks": "def centre(x): return x - list(x).mean()",
    "an attribute of its own class": "class Own: pass\ndef centre(x): return x - Own().mean",
    "a keyword of its own helper": "def middle(x): return 0\ndef centre(x): return middle(y=x)",
    "float of many values": "def centre(x): return x - float(x)",
    "many values in an element": "def centre(x):\n    x[0] = x - 1\n    return x",
    "an unclosed f-string": RIGHT["centre"] + '\nprint(f"{x")',
    "an unrelated cell with an old name": "def centre(x): return x\nlow = np.NINF",
}


@pytest.mark.parametrize(("source", "works_here"), RIGHT_ELSEWHERE.values(), ids=RIGHT_ELSEWHERE)
def test_it_passes_or_is_flagged(grade_with, best_launcher, source, works_here):
    mark = grade_with(best_launcher, centre=source)["centre"]
    assert (mark.status == "correct") == works_here
    assert mark.needs_a_look != works_here
    assert ("student's versions" in mark.message) != works_here


def test_a_helper_in_a_cell_of_newer_syntax_is_flagged(grade_with, best_launcher):
    helper = f"def middle(x): return x.mean()\n{F_STRING}"
    marks = grade_with(best_launcher, first=[helper], centre="def centre(x): return x - middle(x)")
    assert marks["centre"].needs_a_look == (sys.version_info < (3, 12))
    assert not marks["spread"].needs_a_look


@pytest.mark.parametrize("source", WRONG_EVERYWHERE.values(), ids=WRONG_EVERYWHERE)
def test_an_ordinary_error_is_not_flagged(grade_with, best_launcher, source):
    mark = grade_with(best_launcher, centre=source)["centre"]
    assert (mark.score, mark.needs_a_look) == (0, False)


@pytest.mark.parametrize(
    ("verdict", "versions", "is_flagged"),
    [
        ("public tests passed", "Python 3.9, numpy 1.24", True),
        ("public tests passed", installed_versions(), False),
        ("not yet", "Python 3.9, numpy 1.24", False),
    ],
)
def test_any_failure_is_flagged_if_the_saved_check_passed_with_other_versions(
    grade_with, best_launcher, verdict, versions, is_flagged
):
    def save_output(cells):
        check = next(cell for cell in cells if cell["source"] == 'grader.check("centre")')
        check["outputs"] = [{"data": {"text/plain": f"centre: {verdict}\nChecked with {versions}"}}]
        return cells

    mark = grade_with(best_launcher, centre="def centre(x): return x", edit=save_output)["centre"]
    assert mark.needs_a_look == is_flagged
