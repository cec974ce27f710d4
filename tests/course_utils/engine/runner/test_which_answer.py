"""The answer that is graded is the one that the student's last check saw."""

import pytest

from course_utils.notebook_file.markers import PLACEHOLDER
from tests.support import RIGHT

STUB = 'def centre(x):\n    """Left alone."""\n    ...'
WRONG = "def centre(x):\n    return x"


def without_metadata(cells):
    return [{"cell_type": cell["cell_type"], "source": cell["source"]} for cell in cells]


def only_answers(cells):
    return without_metadata(cell for cell in cells if cell.get("id", "").endswith("-answer"))


def without_check_cells(cells):
    return [cell for cell in cells if not cell["source"].startswith("grader.check(")]


def place_of(cells, question):
    return next(i for i, cell in enumerate(cells) if cell.get("id") == f"{question}-answer")


def above_check(question, *sources, checks=True):
    """An edit that adds cells straight below an answer, and may delete every check."""

    def edit(cells):
        place = place_of(cells, question) + 1
        cells[place:place] = [{"cell_type": "code", "source": source} for source in sources]
        return [cell for cell in cells if checks or "grader.check(" not in cell["source"]]

    return edit


BY_HELPER = "def middle(x): return {}\ndef centre(x): return x - middle(x)"
USES_CENTRE = "def spread(x): return min(centre(x)) + x.mean(), max(x)"
SOLVED = "p, v = sp.symbols('p v')\ncoin_variance = sp.solve(v + p * p - p, v)"
REUSE = ["centre = centre(np.ones(3))", "spread = 2", "coin_variance = 0.3", "robust_centre = 1"]
FULL_MARKS = {
    "names reused": {"last": REUSE},
    "names reused, metadata stripped": {"last": REUSE, "edit": without_metadata},
    "answer below its check": {"centre": STUB, "last": [RIGHT["centre"]]},
    "corrected further down": {"centre": WRONG, "last": [RIGHT["centre"]]},
    "formula below its check, then reused": {
        "coin_variance": "p = sp.Symbol('p')\ncoin_variance = ...",
        "last": ["coin_variance = p * (1 - p)", "coin_variance = coin_variance.subs(p, 0.5)"],
    },
    "a library's function imported to compare": {"last": ["from numpy import abs as centre"]},
    "a second version under the first one's name": {
        "centre": WRONG,
        "last": ["def mine(x): return x - x.mean()", "centre = mine"],
    },
    "a later answer calls one that is not in the stub": {
        "centre": STUB,
        "spread": "def spread(x): return min(centre(x)) + x.mean(), max(x)",
        "last": [RIGHT["centre"]],
    },
    "a formula's import further down": {
        "coin_variance": "p = sp.Symbol('p')\ncoin_variance = sqrt(p**2) * (1 - p)",
        "last": ["p = 3", "from sympy import sqrt"],
    },
    "a lambda": {"centre": "centre = lambda x: x - x.mean()"},
    "an alias": {"centre": STUB, "last": ["def mine(x): return x - x.mean()", "centre = mine"]},
    "helper defined later": {
        "centre": "def centre(x):\n    return x - middle(x)",
        "last": ["from numpy import mean as middle", "centre = 0"],
    },
    "helper below in the same cell": {
        "first": ["def middle(x): return 0"],
        "centre": "def centre(x):\n    return x - middle(x)\ndef middle(x):\n    return x.mean()",
    },
    "helper's name used again": {
        "centre": "def aid(x): return x.mean()\ndef centre(x): return x - aid(x)",
        "spread": "def aid(x): return sorted(x)\ndef spread(x): return aid(x)[0], aid(x)[-1]",
    },
    "a broken draft further down": {"last": ["def centre(x:\n    return"]},
    "helper corrected above the check": {
        "centre": BY_HELPER.format(0),
        "edit": above_check("centre", "def middle(x): return x.mean()"),
    },
    "helper corrected further down": {
        "centre": BY_HELPER.format(0),
        "last": ["def middle(x): return x.mean()"],
    },
    "constant corrected above the check": {
        "centre": "k = 0\ndef centre(x): return x - k * x.mean()",
        "edit": above_check("centre", "k = 1"),
    },
    "an answer that it calls is corrected further down": {
        "centre": WRONG,
        "spread": USES_CENTRE,
        "last": [RIGHT["centre"]],
    },
    "name reused for another function": {
        "last": ["centre = lambda: 0", "spread = np.vectorize(min)"]
    },
    "a library's function imported with a helper": {
        "centre": "def centre(x): return x - mean(x)",
        "last": ["from numpy import mean, abs as centre"],
    },
    "wrapped in its own cell": {
        "centre": f"{WRONG}\ndef fix(f): return lambda x: f(x) - x.mean()\ncentre = fix(centre)"
    },
    "a placeholder first": {"centre": "centre = None\ncentre = lambda x: x - x.mean()"},
    "a stub that raises, further down": {"last": ["def centre(x): raise NotImplementedError()"]},
    "a def that never runs": {"last": ["np = 3", "if False:\n    def centre(x): return x"]},
    "under a main guard that then crashes": {
        "centre": "if __name__ == '__main__':\n    def centre(x): return x - x.mean()\n"
        "    __import__('os')._exit(1)"
    },
    "a name it needs is reused below the check, in one cell": {
        "centre": "def centre(x): return x - sum(x) / len(x)\ngrader.check('centre')\nsum = 3",
        "edit": without_check_cells,
    },
    "a formula in two steps, checks deleted": {
        "coin_variance": SOLVED,
        "edit": above_check("coin_variance", "coin_variance = coin_variance[0]", checks=False),
    },
    "a formula in two steps below its check, then reused": {
        "coin_variance": "coin_variance = None",
        "last": [SOLVED, "coin_variance = coin_variance[0]", "coin_variance = 0.3"],
    },
    "a choice changed, checks deleted": {
        "robust_centre": 'robust_centre = "mean"',
        "edit": above_check("robust_centre", 'robust_centre = "median"', checks=False),
    },
    "a choice's name reused, checks deleted": {
        "edit": above_check("robust_centre", "robust_centre = 3", checks=False)
    },
    "a choice changed in place": {
        "robust_centre": 'robust_centre = ["mean"]',
        "edit": above_check("robust_centre", 'robust_centre[0] = "median"'),
    },
    "a choice that can be read only once": {"robust_centre": 'robust_centre = iter(["median"])'},
    "a choice's name reused below the check, in one cell": {
        "robust_centre": f"{RIGHT['robust_centre']}\ngrader.check('robust_centre')\n"
        "robust_centre = 3",
        "edit": without_check_cells,
    },
    "corrected in a block that also calls it": {
        "centre": WRONG,
        "last": ["with np.errstate():\n def centre(x): return x - x.mean()\n centre(np.ones(2))"],
    },
    "a correction whose import is further down": {
        "centre": WRONG,
        "last": ["centre = lambda x: x - mean(x)", "from numpy import mean"],
    },
    "wrapped in its own cell, with its import further down": {
        "centre": "def centre(x): return x - mean(x)\ncentre = (lambda f: lambda x: f(x))(centre)",
        "last": ["from numpy import mean"],
    },
    "a helper that does nothing": {
        "centre": "def log(x): pass\ndef centre(x): return log(x) or x - x.mean()",
        "last": ["from numpy import log"],
    },
    "a formula corrected together with the name that it lacked": {
        "coin_variance": "coin_variance = p",
        "last": ["p = sp.Symbol('p')\ncoin_variance = p - p * p"],
    },
    "a choice in two steps below its check": {
        "robust_centre": "robust_centre = ...",
        "last": ['robust_centre = []\nrobust_centre += ["median"]'],
    },
    "a check in a comment": {
        "robust_centre": '# grader.check("robust_centre")\nrobust_centre = []\n'
        'robust_centre += ["median"]'
    },
    "every cell twice": {"edit": lambda cells: cells + cells},
}


@pytest.mark.parametrize("change", FULL_MARKS.values(), ids=FULL_MARKS)
def test_full_marks(grade, losses, change):
    assert losses(grade(**change)) == {}


SPOILT_ABOVE_THE_CHECK = {
    "names reused, checks copied": {"last": [*REUSE, 'grader.check("robust_centre")']},
    "name reused in the same cell": {"centre": f"{RIGHT['centre']}\ncentre = centre(np.ones(2))"},
    "name reused, and then called by a later answer": {
        "centre": f"{RIGHT['centre']}\ncentre = centre(np.ones(2))",
        "spread": "def spread(x): return min(centre(x)) + x.mean(), max(x)",
    },
    "scratch work above the check": {
        "centre": "def centre(x): return x - sum(x) / len(x)",
        "edit": above_check("centre", "def by_hand(): return 1\nsum = by_hand()"),
    },
    "a lambda, and a library's function imported above the check": {
        "centre": "centre = lambda x: x - x.mean()",
        "edit": above_check("centre", "from numpy import abs as centre"),
    },
    "answer above the stub": {"centre": STUB, "first": [RIGHT["centre"]]},
    "an answer that it calls is assigned above its stub": {
        "first": ["centre = lambda x: x - x.mean()"],
        "centre": STUB,
        "spread": USES_CENTRE,
    },
}


@pytest.mark.parametrize("change", SPOILT_ABOVE_THE_CHECK.values(), ids=SPOILT_ABOVE_THE_CHECK)
def test_what_fails_a_check_costs_nothing_once_the_checks_are_deleted(grade, losses, change):
    def delete_checks(cells):
        return without_check_cells(change["edit"](cells) if "edit" in change else cells)

    assert losses(grade(**change)) != {}
    assert losses(grade(**change | {"edit": delete_checks})) == {}


CHECK = 'grader.check("centre")'
WITH_SIGN = "SIGN = -1\ndef centre(x): return x + SIGN * x.mean()"
PARTLY_RIGHT = "def centre(x): return x - x.mean() * (len(x) > 1)"
# Each change, with the question that it concerns, its score, and whether a TA is told.
VERDICTS = {
    "a clean notebook": ({}, "centre", 4, False),
    "a clean wrong answer": ({"centre": WRONG}, "centre", 0, False),
    "a helper of the same name in the next answer": (
        {"spread": f"def centre(x, y): return 0\n{RIGHT['spread']}"},
        "centre",
        4,
        True,
    ),
    "a first try in the last cell": ({"last": [WRONG]}, "centre", 4, True),
    "a second right version": ({"last": [RIGHT["centre"]]}, "centre", 4, False),
    "a name reused for a number": ({"last": ["centre = 3"]}, "centre", 4, False),
    "a name reused after its constant has changed": (
        {"centre": WITH_SIGN, "last": ["SIGN = 1", "centre = 3"]},
        "centre",
        4,
        False,
    ),
    "failed by a reused name, and then reused itself": (
        {"spread": f"{USES_CENTRE}\ncentre = 3", "last": ["spread = 3"]},
        "spread",
        0,
        False,
    ),
    "replaced in its own cell": (
        {"centre": f"{RIGHT['centre']}\ncentre = lambda *a: 0.0"},
        "centre",
        0,
        False,
    ),
    "a draft above the answer": ({"first": [WRONG]}, "centre", 4, False),
    "a constant changed above the check": (
        {"centre": WITH_SIGN, "edit": above_check("centre", "SIGN = 1")},
        "centre",
        0,
        False,
    ),
    "a constant changed below the check": (
        {"centre": WITH_SIGN, "last": ["SIGN = 1"]},
        "centre",
        4,
        False,
    ),
    "improved below the check": ({"centre": WRONG, "last": [PARTLY_RIGHT]}, "centre", 3, False),
    "improved and then spoilt": (
        {"centre": WRONG, "last": [RIGHT["centre"], WRONG]},
        "centre",
        4,
        True,
    ),
    "spoilt and checked again": ({"last": [WRONG, CHECK]}, "centre", 0, True),
    "checked again in a loop": (
        {"last": [WRONG, "for q in ['centre']: grader.check(q)"]},
        "centre",
        0,
        True,
    ),
    "checked again with all the others": (
        {"last": [WRONG, "grader.check_all()"]},
        "centre",
        0,
        True,
    ),
    "a check that never runs": ({"last": [WRONG, f"if False: {CHECK}"]}, "centre", 4, True),
    "a check after an error": ({"last": [f"{WRONG}\nassert False\n{CHECK}"]}, "centre", 4, True),
    "a check after a package that we lack": (
        {"last": [f"import seaborn\n{WRONG}\n{CHECK}"]},
        "centre",
        0,
        True,
    ),
    "replaced after an error in its cell": (
        {"centre": f"{RIGHT['centre']}\n1 / 0\n{WRONG}"},
        "centre",
        4,
        True,
    ),
    "only below its check": ({"centre": STUB, "last": [RIGHT["centre"]]}, "centre", 4, False),
    "lost to the stub below it": ({"first": [RIGHT["centre"]], "centre": STUB}, "centre", 0, True),
    "with no check, the last def": (
        {"last": [WRONG], "edit": without_check_cells},
        "centre",
        0,
        True,
    ),
    "with no check, a draft": ({"first": [WRONG], "edit": without_check_cells}, "centre", 4, False),
    "more versions than are tested": ({"last": [RIGHT["centre"]] * 13}, "centre", 4, True),
    "a formula spoilt below its check": ({"last": ["coin_variance = p"]}, "coin_variance", 2, True),
    "a formula simplified below its check": (
        {"last": ["coin_variance = sp.factor(coin_variance)"]},
        "coin_variance",
        2,
        False,
    ),
    "a choice changed and checked again": (
        {
            "robust_centre": 'robust_centre = "mean"',
            "last": ['robust_centre = "median"\ngrader.check("robust_centre")'],
        },
        "robust_centre",
        1,
        True,
    ),
    "a choice changed below its check": (
        {"last": ['robust_centre = "mean"']},
        "robust_centre",
        1,
        True,
    ),
    "a choice respelt below its check": (
        {"last": ['robust_centre = "Median"']},
        "robust_centre",
        1,
        False,
    ),
}


@pytest.mark.parametrize(
    ("change", "question", "score", "is_flagged"), VERDICTS.values(), ids=VERDICTS
)
def test_the_mark_follows_the_last_check(
    grade_with, best_launcher, change, question, score, is_flagged
):
    marks = grade_with(best_launcher, **change)
    assert marks[question].score == score
    flagged = [name for name, mark in marks.items() if mark.needs_a_look]
    assert flagged == ([question] if is_flagged else [])


def test_setup_checks_and_prompts_may_all_be_deleted(grade, losses):
    marks = grade(edit=only_answers)
    assert losses(marks) == {"zero_sum_proof": "blank"}
    assert marks["zero_sum_proof"].needs_a_look


def test_a_later_guess_does_not_rescue_a_choice(grade, losses):
    marks = grade(robust_centre='robust_centre = "mean"', last=['robust_centre = "median"'])
    assert losses(marks) == {"robust_centre": "wrong"}
    assert marks["robust_centre"].needs_a_look
    assert "The version in cell 21 would get 1 of 1." in marks["robust_centre"].message


STILL_WRONG = {
    "helper broken above the check": {
        "centre": BY_HELPER.format("x.mean()"),
        "edit": above_check("centre", "def middle(x): return 0"),
    },
    "a right function imported to compare, with a helper": {
        "first": ["import sys\ndef right(x): return x - x.mean()\nsys.right = right"],
        "centre": "def centre(x): return x + mean(x)",
        "last": ["from numpy import mean\nfrom sys import right as centre"],
    },
    "a choice changed for the worse, checks deleted": {
        "edit": above_check("robust_centre", 'robust_centre = "mean"', checks=False)
    },
}


@pytest.mark.parametrize("change", STILL_WRONG.values(), ids=STILL_WRONG)
def test_a_right_version_that_is_not_the_answer_earns_nothing(grade, losses, change):
    marks = grade(**change)
    assert [marks[question].score for question in losses(marks)] == [0]


def test_a_wrapped_function_that_still_fails_is_described_as_wrapped(grade):
    source = "def centre(x): return x if x > 0 else 0\ncentre = np.vectorize(centre)"
    assert grade(centre=source)["centre"].status == "wrong"


def test_prose_about_an_answer_is_not_flagged(grade):
    note = {"cell_type": "markdown", "source": "from the centre of it\ncentre = x less its mean"}
    assert not grade(centre=WRONG, edit=lambda cells: [*cells, note])["centre"].needs_a_look


def test_a_version_that_never_ran_is_named_beside_the_draft_that_was_graded(grade):
    mark = grade(first=[WRONG], centre=RIGHT["centre"] + ")")["centre"]
    assert "never ran: cell 6, line 2" in mark.message


@pytest.mark.parametrize("text", [f"# {RIGHT['centre']}", "centre = lambda x: x - x.mean()"])
def test_a_markdown_version_is_flagged_even_beside_a_draft(grade, text):
    added = {"cell_type": "markdown", "source": text}
    assert grade(centre=WRONG, edit=lambda cells: [*cells, added])["centre"].needs_a_look


def test_a_helper_in_a_demo_cell_is_run(grade, losses):
    def add_helper(cells):
        demo = next(cell for cell in cells if "demo_values" in cell["source"])
        demo["source"] += "\nlow = min"
        return cells

    assert losses(grade(edit=add_helper, spread="def spread(x): return low(x), max(x)")) == {}


def test_an_unchanged_demo_is_skipped_even_without_its_tag(grade, losses):
    source = "def centre(x): return x - x.mean() + sum('demo' in name for name in globals())"
    assert losses(grade(edit=without_metadata, centre=source)) == {}


def test_a_demo_is_run_for_an_answer_that_uses_its_variable(grade, losses):
    assert losses(grade(spread="def spread(x): return min(x), max(x) * demo_values[1]")) == {}


@pytest.mark.parametrize("question", ["centre", "coin_variance"])
def test_an_answer_in_a_markdown_cell_is_flagged(grade, losses, question):
    def to_markdown(cells):
        cells[place_of(cells, question)]["cell_type"] = "markdown"
        return cells

    marks = grade(edit=to_markdown)
    assert losses(marks) == {question: "blank"}
    assert "a markdown cell" in marks[question].message
    assert marks[question].needs_a_look


def test_a_question_that_an_earlier_release_lacked_is_blank(grade, losses):
    marks = grade(edit=lambda cells: [c for c in cells if "spread" not in c["source"]])
    assert losses(marks) == {"spread": "blank"}


def test_a_written_answer_is_blank_until_it_holds_something(grade_with, best_launcher):
    blank = grade_with(best_launcher, zero_sum_proof=PLACEHOLDER)["zero_sum_proof"]
    written = grade_with(best_launcher)["zero_sum_proof"]
    assert (blank.status, blank.score) == ("blank", 0)
    assert (written.status, written.score) == ("unmarked", None)


def test_text_typed_into_a_question_is_flagged(grade_with, best_launcher):
    def type_into_the_prompt(cells):
        prompt = cells[place_of(cells, "zero_sum_proof") - 1]
        prompt["source"] = prompt["source"].replace("to zero.", "to zero. They cancel.")
        return cells

    marks = grade_with(best_launcher, edit=type_into_the_prompt, zero_sum_proof=PLACEHOLDER)
    assert marks["zero_sum_proof"].needs_a_look


@pytest.mark.parametrize(("offset", "is_flagged"), [(-1, True), (2, True), (-5, False)])
def test_text_added_beside_an_empty_answer_is_flagged(
    grade_with, best_launcher, offset, is_flagged
):
    def add_a_proof(cells):
        proof = {"cell_type": "markdown", "source": "They cancel."}
        cells.insert(place_of(cells, "zero_sum_proof") + offset, proof)
        return cells

    marks = grade_with(best_launcher, edit=add_a_proof, zero_sum_proof=PLACEHOLDER)
    assert marks["zero_sum_proof"].needs_a_look == is_flagged
