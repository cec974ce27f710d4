"""Code is left out only if no mark can depend on it."""

from dataclasses import replace

import pytest

from course_utils.engine.runner.needed_code import cells_to_run
from course_utils.notebook_file.markers import answer_cell_id
from course_utils.notebook_file.reading import Cell

PYPLOT = "import matplotlib.pyplot as plt"


def as_written_answer(source):
    """An edit that puts this code above all answers, in the written question's cell."""

    def edit(cells):
        own = answer_cell_id("zero_sum_proof")
        cells = [cell | {"id": "other"} if cell.get("id") == own else cell for cell in cells]
        after_setup = 1 + next(i for i, c in enumerate(cells) if c["cell_type"] == "code")
        cells.insert(after_setup, {"cell_type": "code", "id": own, "source": source})
        return cells

    return edit


def test_a_plot_that_shares_no_variable_is_not_run_but_its_imports_are(grade, losses):
    plot = "import sys\nx = 1\nsetattr(sys, 'ran', x)"
    spread = "def spread(x):\n    assert not hasattr(sys, 'ran')\n    return min(x), max(x)"
    assert losses(grade(edit=as_written_answer(plot), spread=spread)) == {}


@pytest.mark.parametrize(
    ("plot", "body"),
    [
        ("one = 1", "one"),
        ("def unit(): return 1", "unit()"),
        ("one = 1", "globals()['one']"),
        ("for one in [1]: pass", "one"),
        ("np.seterr(over='ignore')", "(np.geterr()['over'] == 'ignore')"),
    ],
)
def test_a_plot_runs_if_an_answer_may_depend_on_it(grade, losses, plot, body):
    spread = f"def spread(x): return {body} * min(x), max(x)"
    assert losses(grade(edit=as_written_answer(plot), spread=spread)) == {}


@pytest.mark.parametrize(
    ("source", "is_imported"),
    [("x = 1", False), (PYPLOT, False), ("plt.plot()", True), ("import matplotlib", True)],
)
def test_pyplot_is_imported_only_for_code_that_mentions_it(toy_suites, source, is_imported):
    suite = replace(toy_suites[0], setup=f"{PYPLOT}\n{toy_suites[0].setup}")
    assert (PYPLOT in "".join(cells_to_run([Cell("code", source)], suite).values())) == is_imported
