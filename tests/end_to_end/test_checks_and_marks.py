"""On the real course, a mark is what the student's check showed, and flags reach a TA."""

import copy
import csv
import sys

import numpy as np
import pytest
from nbformat.v4 import new_code_cell

from autograder.release.packing import notebook_bytes, write_files
from course_utils.notebook_file.markers import answer_cell_id
from tests.classroom import graded_rows
from tests.support import read_scores

pytestmark = pytest.mark.slow

SIGNED = """SIGN = -1
def empirical_risk(y_hat, y, c00, c01, c10, c11):
    return np.array([[SIGN * c00, c01], [c10, SIGN * c11]])[y_hat, y].mean()"""
TRAPZ = "def roc_auc(fpr, tpr): return np.trapz(tpr, fpr)"
ONE_BY_ONE = """def roc_auc(fpr, tpr):
    return float(np.diff(fpr)[None, :] @ (tpr[1:] + tpr[:-1])[:, None]) / 2"""
F_STRING = 'costs = {"miss": 1}\nprint(f"{costs["miss"]}")'
OLD_NUMPY = np.lib.NumpyVersion(np.__version__) < "2.4.0"
NEW_PYTHON = sys.version_info >= (3, 12)


def answer_place(cells, question):
    return [cell.id for cell in cells].index(answer_cell_id(question))


def added_to_answer(question, source):
    def edit(cells):
        cells[answer_place(cells, question)].source += f"\n{source}"

    return edit


def cell_below_answer(question, source):
    return lambda cells: cells.insert(answer_place(cells, question) + 1, new_code_cell(source))


def last_cell(source):
    return lambda cells: cells.append(new_code_cell(source))


# By student: a question, its score, whether it is flagged, and the edits to the answer key.
STUDENTS = {
    "clean": ("empirical_risk", 3, False, [added_to_answer("empirical_risk", SIGNED)]),
    "helper_of_the_same_name": (
        "conditional_risk",
        3,
        True,
        [added_to_answer("bayes_threshold", "def conditional_risk(y_hat, p, c): return p * c")],
    ),
    "plot_of_the_same_name": (
        "roc_points",
        4,
        True,
        [added_to_answer("noise_roc_plot", "def roc_points(x, y, thresholds): return x, y")],
    ),
    "first_try_kept": (
        "empirical_risk",
        3,
        True,
        [last_cell("def empirical_risk(y_hat, y, *costs): return np.mean(y_hat != y)")],
    ),
    "replaced_before_the_check": (
        "empirical_risk",
        0,
        False,
        [added_to_answer("empirical_risk", "empirical_risk = lambda *a: 0.0")],
    ),
    "constant_changed_before_the_check": (
        "empirical_risk",
        0,
        False,
        [
            added_to_answer("empirical_risk", SIGNED),
            cell_below_answer("empirical_risk", "SIGN = 1"),
        ],
    ),
    "choice_checked_again": (
        "threshold_invariance",
        2,
        True,
        [
            added_to_answer("threshold_invariance", 'threshold_invariance = ["a"]'),
            last_cell('threshold_invariance = ["a", "d"]\ngrader.check("threshold_invariance")'),
        ],
    ),
    "trapz": ("roc_auc", 2 if OLD_NUMPY else 0, not OLD_NUMPY, [added_to_answer("roc_auc", TRAPZ)]),
    "float": (
        "roc_auc",
        2 if OLD_NUMPY else 0,
        not OLD_NUMPY,
        [added_to_answer("roc_auc", ONE_BY_ONE)],
    ),
    "f_string": (
        "empirical_risk",
        3 if NEW_PYTHON else 0,
        not NEW_PYTHON,
        [added_to_answer("empirical_risk", F_STRING)],
    ),
}


@pytest.fixture(scope="module")
def results(shipped, tmp_path_factory):
    folder = tmp_path_factory.mktemp("checks_and_marks")
    for student, (question, _, _, edits) in STUDENTS.items():
        (built,) = (built for built in shipped[1] if question in built.tests)
        notebook = copy.deepcopy(built.key_notebook)
        for edit in edits:
            edit(notebook.cells)
        write_files(folder, {f"class/{student}/homework.ipynb": notebook_bytes(notebook)})
    graded_rows(folder / "class", folder / "results")
    return folder / "results"


@pytest.mark.parametrize("student", STUDENTS)
def test_the_mark_and_the_flag(results, student):
    question, score, is_flagged, _ = STUDENTS[student]
    scores = {r["question"]: r["score"] for r in read_scores(results) if r["student"] == student}
    assert float(scores[question]) == score
    with (results / "attention.csv").open(encoding="utf-8-sig", newline="") as stream:
        rows = [" ".join(row) for row in csv.reader(stream) if student in row]
    flagged = [name for name in scores if any(name in row for row in rows)]
    assert flagged == ([question] if is_flagged else [])
