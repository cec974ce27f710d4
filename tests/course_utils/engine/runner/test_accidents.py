"""One bad cell costs only the answers that need it."""

import pytest

from tests.support import RIGHT

# Seconds. A right answer needs a small part of this, and each test of a hang waits it out.
SHORT_TIMEOUT = 0.5
HANGS = {
    "loop": "while True: pass",
    "sleep": "__import__('time').sleep(1e6)",
    "naps": "while True: __import__('time').sleep(0.001)",
    "print": "while True: print('again')",
    "uninterruptible": "sum(__import__('itertools').repeat(1))",
}
CRASHES = {
    "growing list": "while True: np.__dict__.setdefault('hoard', []).append(bytes(10**7))",
    "os._exit": "__import__('os')._exit(3)",
    "segfault": "__import__('ctypes').string_at(0)",
    "sys.exit": "__import__('sys').exit()",
    "interrupt": "raise KeyboardInterrupt",
}
HARMLESS = {
    "open": "open = print = len_ = 3",
    "chdir": "import os; os.chdir('/')",
    "input": "name = input('Name? ')\nbreakpoint()",
    "magics": "%matplotlib inline\n%load_ext autoreload\n%timeit sum(range(10))\n%who\nnp.mean?",
    "installs": "!pip install seaborn\n%pip install seaborn\nfiles = !ls",
    "plot": "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()",
    "widget": "import ipywidgets\ndisplay(ipywidgets.interact(lambda x: x, x=3))",
    "printing": "for line in range(500_000): print(line)",
    "stdout closed": "import sys; sys.stdout.close(); sys.stdout = None",
    "strict warnings": "import warnings; warnings.simplefilter('error'); np.seterr(all='raise')",
    "otter": "import otter\ngrader = otter.Notebook('old name.ipynb')\ngrader.check_all()",
    "syntax error": "this is not (Python",
    "too deep to parse": "x = " + "(" * 5000 + ")" * 5000,
    "null byte": "x = 1\0",
    "thread": "import threading, time\nthreading.Thread(target=time.sleep, args=[1e6]).start()",
}


def each(cases):
    """Each hang is a wait, so the quick tests try only the plainest."""
    slow = HANGS.keys() - {"loop", "sleep"}
    lines = [
        pytest.param(line, id=name, marks=[pytest.mark.slow] if name in slow else [])
        for name, line in cases.items()
    ]
    return pytest.mark.parametrize("line", lines)


@each(HARMLESS)
def test_a_harmless_cell_costs_nothing(grade, losses, line):
    assert losses(grade(first=[line])) == {}


@each(HANGS | CRASHES)
def test_a_fatal_statement_spares_the_rest_of_its_cell(grade, losses, line):
    marks = grade(
        first=["mean_of = np.mean"],
        centre=f"scale = 1\n{line}\ndef centre(x):\n    return scale * (x - mean_of(x))",
        timeout=SHORT_TIMEOUT if line in HANGS.values() else 10,
    )
    assert losses(marks) == {}


@each(HANGS)
def test_an_answer_that_hangs_times_out_alone(grade, losses, line):
    marks = grade(centre=f"def centre(x):\n    {line}", timeout=SHORT_TIMEOUT)
    assert losses(marks) == {"centre": "timeout"}
    assert "cell 5" in marks["centre"].message


@each(CRASHES)
def test_an_answer_that_crashes_is_an_error_alone(grade, losses, line):
    marks = grade(centre=f"def centre(x):\n    {line}")
    assert losses(marks) == {"centre": "error"}
    assert marks["centre"].score == 0


def test_an_answer_that_needs_a_hung_statement_names_its_cell(grade, losses):
    marks = grade(
        first=["import time\nscale = time.sleep(1e6)"],
        centre="def centre(x):\n    return scale * x",
        timeout=SHORT_TIMEOUT,
    )
    assert losses(marks) == {"centre": "timeout"}
    assert "cell 4, line 2 (`scale = time.sleep(1e6)`)" in marks["centre"].message


def test_a_crash_on_one_hidden_group_keeps_the_other_groups(grade):
    source = "import os\ndef centre(x):\n    return os._exit(1) if len(x) == 20 else x - x.mean()"
    mark = grade(centre=source, trace=True)["centre"]
    assert (mark.status, mark.score) == ("partial", 2)
    assert "input:" in mark.detail
    assert "input:" not in mark.message


@pytest.mark.slow
def test_a_notebook_of_endless_cells_ends(grade_with, confined, losses):
    marks = grade_with(confined, first=["while True: pass"] * 500, timeout=0.1)
    assert set(losses(marks).values()) == {"timeout"}
    assert "Cells that ran out of time: 4, 5, 6" in marks["spread"].message


def test_a_syntax_error_shows_its_line(grade, losses):
    marks = grade(centre="def centre(x):\n    return x -")
    assert losses(marks) == {"centre": "error"}
    assert "cell 5, line 2 (`return x -`)" in marks["centre"].message


def test_an_exception_shows_the_students_line(grade):
    message = grade(centre="def centre(x):\n    n = 0\n    return 1 // n")["centre"].message
    assert "ZeroDivisionError" in message
    assert "cell 5, line 3: return 1 // n" in message


@pytest.mark.parametrize("magic", ["%%time", "%%capture out", "\n%%time", "%%capture\n%%time"])
def test_an_answer_under_a_cell_magic_counts(grade, losses, magic):
    assert losses(grade(centre=f"{magic}\n{RIGHT['centre']}", last=["centre = 3"])) == {}


def test_input_and_timing_inside_an_answer_are_harmless(grade, losses):
    source = "def centre(x):\n    input()\n    %time m = x.mean()\n    return x - m"
    assert losses(grade(centre=source)) == {}


@pytest.mark.parametrize(
    "source",
    [
        "from sklearn.preprocessing import scale\ndef centre(x):\n    return scale(x)",
        "def centre(x):\n    import sklearn\n    return x",
        "from sklearn.preprocessing import scale as centre",
        "from sklearn.utils import deprecated\nold = deprecated()\n@old\ndef centre(x): return x",
    ],
)
def test_a_package_that_is_not_offered_is_named(grade, losses, source):
    marks = grade(centre=source)
    assert losses(marks) == {"centre": "error"}
    assert "does not have `sklearn`" in marks["centre"].message


BY_MATH = "def centre(x): return x - math.fsum(x) / len(x)"
WORKS_IN_JUPYTER = {
    "an unused import that fails": f"import seaborn\n{RIGHT['centre']}",
    "beside one that is needed": f"import seaborn, math\n{BY_MATH}",
    "or in one try": f"try:\n import seaborn\n import math\nexcept ImportError: pass\n{BY_MATH}",
    "with a fallback": "try:\n from math import fsum as total\n import numba\n"
    "except ImportError: total = np.mean\ndef centre(x): return x - total(x)",
    "or in an annotation": "import torch\ndef centre(x: torch.Tensor): return x - x.mean()",
    "pylab": "%pylab inline\ndef centre(x): return x - mean(x)",
    "reset": "sum = 0\n%reset -f\ndef centre(x): return x - sum(x) / len(x)",
    "a stray indent": "# mine\n def centre(x):\n    return x - x.mean()\nprint(1)",
    "a thread pool": "from multiprocessing.pool import ThreadPool\n"
    "with ThreadPool(2) as pool: k = pool.apply(abs, [-1])\n"
    "def centre(x): return x - k * x.mean()",
}


@each(WORKS_IN_JUPYTER)
def test_what_works_in_jupyter_works_here(grade, losses, line):
    assert losses(grade(centre=line)) == {}


LAST_OUTPUTS = {
    "last": (["1"], "_"),
    "earlier": (["1", "2", "3"], "___"),
    "only a cell's last line": (["1", "2\nn = 3"], "_"),
    "not None": (["1", "print(2)"], "_"),
    "not a silenced one": (["1", "2;  # quiet"], "_"),
    "the student's own": (["_ = 1", "2"], "_"),
}


@pytest.mark.parametrize(("cells", "name"), LAST_OUTPUTS.values(), ids=LAST_OUTPUTS)
def test_an_answer_may_use_the_last_output(grade, losses, cells, name):
    source = f"k = {name}\ndef centre(x): return x - k * x.mean()"
    assert losses(grade(first=cells, centre=source)) == {}


def test_a_cell_that_only_mentions_a_missing_name_is_not_blamed(grade):
    mark = grade(first=["Name: Ann, section 2"], centre="def centre(x): return x / n")["centre"]
    assert "The cause" not in mark.message


@pytest.mark.slow
def test_many_calls_of_an_answer_that_hangs_leave_time_for_the_others(grade_with, confined, losses):
    source = "def centre(x):\n    while True: pass\n" + "print(centre(1))\n" * 40
    assert losses(grade_with(confined, centre=source, timeout=0.3)) == {"centre": "timeout"}


@pytest.mark.slow
def test_slow_statements_do_not_use_up_the_time_of_the_next(grade_with, confined, losses):
    naps = "".join(f"k{n} = time.sleep(0.1) or 1\n" for n in range(6))
    source = f"import time\n{naps}def centre(x): return x - x.mean() * k2 * k3 * k4 * k5"
    assert losses(grade_with(confined, centre=source, timeout=0.4)) == {}


def test_offered_modules_that_were_not_preloaded_can_be_imported(grade, losses):
    source = (
        "import scipy.signal, decimal, sqlite3, sympy.stats\nimport pandas as pd\n"
        "from course_utils.data import load\n"
        "def centre(x):\n    load('penguins')\n"
        "    return pd.Series(scipy.signal.detrend(x, type='c'))"
    )
    assert losses(grade(centre=source)) == {}
