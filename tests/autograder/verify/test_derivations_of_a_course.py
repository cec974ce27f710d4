"""An author writes each answer once, and `verify` says whether a derivation can be graded."""

import pytest

from autograder.course.problem.answer_cells import lines_in
from autograder.course.problem.loading import load_problem
from autograder.course.settings.config import read_course
from autograder.release.assigning import assign
from autograder.verify.derivations import whether_to_grade
from autograder.verify.verification import verify

NOTEBOOK = """# %% [markdown]
# # A bet

# %% tags=["setup"]
import numpy as np
import sympy as sp

# %% [markdown] question="gain" points=2
# You pay 1, and win a prize with probability $p$. Give your mean gain. {more}

# %% tags=["answer"]
from reference import gain

# %% [markdown] question="gain_steps" points=2
# Derive it from your mean winnings, `won`.

# %% tags=["answer"]
from reference import gain_steps
"""
REFERENCE = """import sympy as sp

p, won = sp.symbols("p won")
winnings = {prize} * p
gain = winnings - 1
gain_steps = [won - 1, {steps}]
"""
CHECKS = """from autograder.authoring import Derivation, Form, Formula

from . import reference

GOAL = Form("a line with one `p`", lacks=["won"], at_most={{"p": 1}})
CHECKS = {{
    "gain": Formula({{"p": (0, 1)}}),
    "gain_steps": Derivation({{"p": (0, 1)}}, [GOAL], {{"won": {fact}}}, printed={printed}),
}}
"""
WRITTEN_ONCE = {
    "prize": 5,
    "steps": "p * (winnings / p - 1 / p), gain",
    "fact": "reference.winnings",
    "printed": [],
    "more": "",
}
WITH_A_COPY = {"steps": "p * (3 - 1 / p), 3 * p - 1", "fact": '"3 * p"'}


@pytest.fixture
def build(toy_copy):
    def built(**changes):
        folder = toy_copy / "p2_signs"
        for name, text in {"notebook": NOTEBOOK, "reference": REFERENCE, "checks": CHECKS}.items():
            (folder / f"{name}.py").write_text(text.format(**WRITTEN_ONCE | changes))
        no_attempts = "from autograder.authoring import Attempts\nattempts = Attempts()\n"
        (folder / "attempts.py").write_text(no_attempts)
        return assign(load_problem(read_course(toy_copy).entries[1]), seed=1)

    return built


def test_answers_and_facts_follow_the_reference_and_quotas_are_advice(build, confined):
    built = build()
    assert lines_in(built.problem.questions[1].reference)[-1] == "5*p - 1"
    assert "winnings =" not in "".join(cell.source for cell in built.student_notebook.cells)
    result = verify([built], confined, workers=2)
    assert result.failures == []
    assert any("hints" in advice for advice in result.advice)
    assert result.derivations == ["gain_steps: students must find its goal, so it can be graded."]


def test_a_stale_fact_and_a_graded_goal_that_is_printed_both_fail(build, confined):
    failures = verify([build(**WITH_A_COPY, printed=["goal"])], confined, workers=2).failures
    assert len(failures) == 2
    assert "A fact is out of date" in failures[0]
    assert "a copy would earn marks. Make it practice." in failures[1]


def test_a_goal_in_the_text_is_noticed(build):
    built = build(more="Show that $g = -1 + 5p$.")
    verdict = whether_to_grade(built.problem.questions[1], built)
    assert "seems to print its goal, as $-1 + 5p$" in verdict
