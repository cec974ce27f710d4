"""A right answer that may have scored low raises a doubt. A plain wrong one raises none."""

import json

import pytest

from course_utils.engine.runner.scoring import written_mark
from course_utils.notebook_file.markers import PLACEHOLDER, WRITTEN_END, prompt_end
from course_utils.notebook_file.reading import read_cells
from course_utils.notes import NoteKind, doubts_among
from tests.classroom import PIXEL, PROOF
from tests.support import RIGHT, solved

STUB = "def centre(x):\n    ..."
WRONG = "def centre(x):\n    return x"
BY_HELPER = "def centre(x):\n    return x - middle(x)"
LACKS, ELSEWHERE = NoteKind.LACKS_FILE_OR_PACKAGE, NoteKind.CELL_MAY_BE_THE_ANSWER
OTHER_VERSION = NoteKind.MAY_WORK_WITH_OTHER_PACKAGES


def without_centre(cells):
    return [cell for cell in cells if "centre" not in cell["source"].replace("robust_centre", "")]


DOUBTS = {
    "%run": ({"first": ["%run helpers.ipynb"], "centre": BY_HELPER}, LACKS, "helpers.ipynb"),
    "%run -i": ({"first": ["%run -i helpers.py"], "centre": BY_HELPER}, LACKS, "helpers.py"),
    "%load": ({"first": ["%load helpers.py"], "centre": BY_HELPER}, LACKS, "helpers.py"),
    "%run gives the answer": ({"centre": f"{STUB}\n%run mine.ipynb"}, LACKS, "mine.ipynb"),
    "exec": ({"first": ["exec(open('h.py').read())"], "centre": BY_HELPER}, LACKS, "h.py"),
    "import": ({"first": ["from helpers import middle"], "centre": BY_HELPER}, LACKS, "helpers"),
    "import *": ({"first": ["from helpers import *"], "centre": BY_HELPER}, LACKS, "helpers"),
    "the answer is imported": ({"centre": "from helpers import centre"}, LACKS, "helpers"),
    "import inside": ({"centre": "def centre(x):\n    import torch"}, LACKS, "torch"),
    "file inside": ({"centre": "def centre(x):\n    open('w.csv')"}, LACKS, "w.csv"),
    "a value from a %run's helper": (
        {"first": ["%run h.ipynb", "middle = make()"], "centre": BY_HELPER},
        LACKS,
        "h.ipynb",
    ),
    "a value from a file": (
        {"first": ["w = np.loadtxt('w.csv')", "middle = w.mean"], "centre": BY_HELPER},
        LACKS,
        "w.csv",
    ),
    "an import replaces a stub": (
        {"first": ["def middle(x): return 0", "from h import middle"], "centre": BY_HELPER},
        LACKS,
        "`h`",
    ),
    "asfarray": (
        {"centre": "def centre(x):\n    return np.asfarray(x) - np.mean(x)"},
        OTHER_VERSION,
        "asfarray",
    ),
    "asfarray, two steps back": (
        {"first": ["w = np.asfarray([1])", "middle = w.dot"], "centre": BY_HELPER},
        OTHER_VERSION,
        "asfarray",
    ),
    "no such question": ({"edit": without_centre}, NoteKind.QUESTION_NOT_IN_NOTEBOOK, "deleted"),
    "renamed": ({"centre": "def demean(x):\n    return x - x.mean()"}, ELSEWHERE, "Cell 5"),
    "misspelt": ({"centre": f"{STUB}\ndef center(x):\n    return x - 1"}, ELSEWHERE, "Cell 5"),
    "commented out": ({"centre": "# def centre(x):\n#     return x - 1"}, ELSEWHERE, "Cell 5"),
}
NO_DOUBT = {
    "right": {},
    "wrong": {"centre": WRONG},
    "blank": {"centre": STUB},
    "an empty answer cell": {"centre": ""},
    "a stub in comments": {"centre": "# def centre(x):\n#     ..."},
    "a helper beside a stub": {"centre": f"def middle(x):\n    return 1\n{STUB}"},
    "a syntax error": {"centre": "def centre(x)\n    return x"},
    "an undefined helper": {"centre": BY_HELPER},
    "an endless loop": {"centre": "def centre(x):\n    while True: pass", "timeout": 0.5},
    "scratch cells": {"centre": WRONG, "last": ["1 / 0", "centre([1, 2])", "x = ("]},
    "an unused package": {"centre": WRONG, "first": ["import seaborn as sns", "open('a.csv')"]},
    "an unused %run": {"centre": WRONG, "first": ["%run plots.ipynb"]},
}


@pytest.mark.parametrize(("change", "kind", "cause"), DOUBTS.values(), ids=DOUBTS)
def test_a_zero_that_may_be_undeserved_is_a_doubt(grade_with, best_launcher, change, kind, cause):
    marks = grade_with(best_launcher, **change)
    (doubt,) = doubts_among(marks["centre"].notes)
    assert (marks["centre"].score, doubt.kind) == (0, kind)
    assert cause in str(doubt)
    assert not marks["spread"].needs_a_look


@pytest.mark.parametrize("change", NO_DOUBT.values(), ids=NO_DOUBT)
def test_ordinary_work_raises_no_doubt(grade_with, best_launcher, change):
    marks = grade_with(best_launcher, **change)
    assert [mark.message for mark in marks.values() if mark.needs_a_look] == []


TEXT = "The values add up to $N$ times their mean, which is what we take away."
STRAYS = {
    "Markdown": {"cell_type": "markdown", "source": TEXT},
    "raw": {"cell_type": "raw", "source": TEXT},
    "a photo": {"cell_type": "markdown", "source": "", "attachments": {"p": {"image/png": PIXEL}}},
    "a photo shown by code": {"cell_type": "code", "source": "Image('proof.png')"},
}
REMARK = {"cell_type": "markdown", "source": "Hm."}


@pytest.fixture
def doubts_on_proof(toy, toy_suites):
    def doubts(answer, edit=lambda cells, place: None):
        notebook = solved(toy[0], **{PROOF: answer})
        cells = notebook["cells"]
        edit(cells, next(i for i, cell in enumerate(cells) if cell["id"] == f"{PROOF}-answer"))
        question = toy_suites[0].outline.questions[-1]
        mark = written_mark(question, read_cells(json.dumps(notebook).encode()), toy_suites[0])
        return [(note.kind, note.facts) for note in doubts_among(mark.notes)], cells

    return doubts


@pytest.mark.parametrize("stray", STRAYS.values(), ids=STRAYS)
@pytest.mark.parametrize("offset", [-1, 2, 100], ids=["above", "below", "far below"])
@pytest.mark.parametrize(
    ("answer", "kind"), [(PLACEHOLDER, NoteKind.CELL_BESIDE_QUESTION), ("see below", ELSEWHERE)]
)
def test_a_proof_in_another_cell_is_a_doubt(doubts_on_proof, stray, offset, answer, kind):
    def edit(cells, place):
        cells.append({"cell_type": "code", "source": "1 + 1"})
        cells.insert(place + offset, stray)

    doubts, cells = doubts_on_proof(answer, edit)
    assert doubts == [(kind, {"cell": cells.index(stray) + 1})]


def test_a_proof_typed_into_the_courses_next_cell_is_a_doubt(doubts_on_proof):
    def edit(cells, place):
        assert WRITTEN_END in cells[place + 1]["source"]
        cells[place + 1]["source"] += TEXT

    assert doubts_on_proof("", edit)[0][0][0] is NoteKind.CELL_BESIDE_QUESTION


def test_a_remark_beside_a_proof_and_scratch_code_beside_a_blank_are_no_doubt(doubts_on_proof):
    assert doubts_on_proof(TEXT, lambda cells, place: cells.insert(place + 2, REMARK))[0] == []
    scratch = {"cell_type": "code", "source": RIGHT["centre"]}
    assert doubts_on_proof("", lambda cells, place: cells.insert(place + 2, scratch))[0] == []


def test_a_proof_merged_with_its_neighbours_is_no_doubt(doubts_on_proof):
    def merge(cells, place):
        assert prompt_end(PROOF) in cells[place - 1]["source"]
        cells[place - 1]["source"] += f"\n{cells.pop(place)['source']}"

    assert doubts_on_proof(TEXT, merge)[0] == []


@pytest.mark.parametrize("answer", ["![](scan.png)", f'{TEXT} <img src="scan.png">'])
def test_a_picture_that_is_only_linked_is_a_doubt(doubts_on_proof, answer):
    assert doubts_on_proof(answer)[0] == [(NoteKind.PICTURE_LEFT_OUT, {"name": "scan.png"})]
