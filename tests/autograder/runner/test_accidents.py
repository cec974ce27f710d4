"""One bad cell costs only the answers that need it."""

import pytest

from tests.support import RIGHT

HANGS = {
    "loop": "while True: pass",
    "sleep": "__import__('time').sleep(1e6)",
    "naps": "while True: __import__('time').sleep(0.001)",
    "print": "while True: print('again')",
    "uninterruptible": "sum(__import__('itertools').repeat(1))",
}
CRASHES = {
    "growing list": "while True: np.__dict__.setdefault('hoard', []).append(bytearray(10**7))",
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
    return pytest.mark.parametrize("line", cases.values(), ids=cases)


@each(HARMLESS)
def test_a_harmless_cell_costs_nothing(grade, losses, line):
    assert losses(grade(first=[line])) == {}


@each(HANGS | CRASHES)
def test_a_fatal_statement_spares_the_rest_of_its_cell(grade, losses, line):
    marks = grade(
        first=["mean_of = np.mean"],
        centre=f"scale = 1\n{line}\ndef centre(x):\n    return scale * (x - mean_of(x))",
        timeout=1 if line in HANGS.values() else 10,
    )
    assert losses(marks) == {}


@each(HANGS)
def test_an_answer_that_hangs_times_out_alone(grade, losses, line):
    marks = grade(centre=f"def centre(x):\n    {line}", timeout=1)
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
        timeout=1,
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


def test_a_syntax_error_shows_its_line(grade, losses):
    marks = grade(centre="def centre(x):\n    return x -")
    assert losses(marks) == {"centre": "error"}
    assert "cell 5, line 2 (`return x -`)" in marks["centre"].message


def test_an_exception_shows_the_students_line(grade):
    message = grade(centre="def centre(x):\n    n = 0\n    return 1 // n")["centre"].message
    assert "ZeroDivisionError" in message
    assert "cell 5, line 3: return 1 // n" in message


@pytest.mark.parametrize("magic", ["%%time", "%%capture out", "\n%%time"])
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
    ],
)
def test_a_package_that_is_not_offered_is_named(grade, losses, source):
    marks = grade(centre=source)
    assert losses(marks) == {"centre": "error"}
    assert "does not have `sklearn`" in marks["centre"].message


def test_an_unused_import_that_fails_costs_nothing(grade, losses):
    assert losses(grade(centre=f"import seaborn\n{RIGHT['centre']}")) == {}


def test_offered_modules_that_were_not_preloaded_can_be_imported(grade, losses):
    source = (
        "import scipy.signal, decimal, sqlite3, sympy.stats\nimport pandas as pd\n"
        "from course_utils.data import load\n"
        "def centre(x):\n    load('penguins')\n"
        "    return pd.Series(scipy.signal.detrend(x, type='c'))"
    )
    assert losses(grade(centre=source)) == {}
