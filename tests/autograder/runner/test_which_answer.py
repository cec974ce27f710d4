"""The answer that is graded is the one that the student meant, and never the best of several."""

import pytest

from course_utils.saved.markers import PLACEHOLDER
from tests.support import RIGHT

STUB = 'def centre(x):\n    """Left alone."""\n    ...'
WRONG = "def centre(x):\n    return x"


def without_metadata(cells):
    return [{"cell_type": cell["cell_type"], "source": cell["source"]} for cell in cells]


def only_answers(cells):
    return without_metadata(cell for cell in cells if cell.get("id", "").endswith("-answer"))


def place_of(cells, question):
    return next(i for i, cell in enumerate(cells) if cell.get("id") == f"{question}-answer")


REUSE = ["centre = centre(np.ones(3))", "spread = 2", "coin_variance = 0.3", "robust_centre = 1"]
FULL_MARKS = {
    "names reused": {"last": REUSE},
    "names reused, metadata stripped": {"last": REUSE, "edit": without_metadata},
    "names reused, checks copied": {"last": [*REUSE, 'grader.check("robust_centre")']},
    "name reused in the same cell": {"centre": f"{RIGHT['centre']}\ncentre = centre(np.ones(2))"},
    "name reused, and then called by a later answer": {
        "centre": f"{RIGHT['centre']}\ncentre = centre(np.ones(2))",
        "spread": "def spread(x): return min(centre(x)) + x.mean(), max(x)",
    },
    "answer below its check": {"centre": STUB, "last": [RIGHT["centre"]]},
    "answer above the stub": {"centre": STUB, "first": [RIGHT["centre"]]},
    "mended further down": {"centre": WRONG, "last": [RIGHT["centre"]]},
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
    "every cell twice": {"edit": lambda cells: cells + cells},
}


@pytest.mark.parametrize("change", FULL_MARKS.values(), ids=FULL_MARKS)
def test_full_marks(grade, losses, change):
    assert losses(grade(**change)) == {}


def test_setup_checks_and_prompts_may_all_be_deleted(grade, losses):
    marks = grade(edit=only_answers)
    assert losses(marks) == {"zero_sum_proof": "blank"}
    assert marks["zero_sum_proof"].needs_a_look


def test_the_last_definition_counts_even_if_an_earlier_one_was_right(grade, losses):
    assert losses(grade(last=[WRONG])) == {"centre": "wrong"}


def test_a_later_guess_does_not_rescue_a_choice(grade, losses):
    marks = grade(robust_centre='robust_centre = "mean"', last=['robust_centre = "median"'])
    assert losses(marks) == {"robust_centre": "wrong"}


def test_a_helper_in_a_demo_cell_is_run(grade, losses):
    def add_helper(cells):
        demo = next(cell for cell in cells if "demo_values" in cell["source"])
        demo["source"] += "\nlow = min"
        return cells

    assert losses(grade(edit=add_helper, spread="def spread(x): return low(x), max(x)")) == {}


def test_an_unchanged_demo_is_skipped_even_without_its_tag(grade):
    mark = grade(edit=without_metadata, spread="def spread(x): return demo_values")["spread"]
    assert "NameError" in mark.message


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
