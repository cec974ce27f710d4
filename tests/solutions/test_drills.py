import re
from collections import Counter
from fractions import Fraction
from importlib import import_module

import pytest

from autograder.verify.drills import prove_drill
from course_utils.drills import added, log_tex, products, terms
from course_utils.drills.drawing import drills_in
from tests.solutions.shipped import COURSE, problems

PROBLEMS = [entry.folder.name for entry in COURSE.entries]
DRILLS = {name: drills_in(import_module(f"solutions.{name}.drills")) for name in PROBLEMS}
EVERY_DRILL = [
    pytest.param(name, drill, id=f"{name[:3]}-{drill.name}")
    for name in PROBLEMS
    for drill in DRILLS[name]
]
# Such as "+ -3", "--2", "1x" and a fraction over 1 or of 0.
CLUMSY_MATHS = re.compile(r"[+-] ?-|(?<![\d._^}])1 ?[a-z(]|\\frac\{0\}|\\frac\{\d+\}\{1\}")


def questions_of(name):
    """The problem's questions in both editions."""
    both = problems("full") + problems("core")
    return [question for p in both if p.folder.name == name for question in p.questions]


@pytest.mark.slow
@pytest.mark.parametrize(("problem", "drill"), EVERY_DRILL)
def test_a_drill_is_right_varied_and_small_on_every_draw(problem, drill):
    report = prove_drill(drill, import_module(f"solutions.{problem}.reference"))
    assert report.faults + report.advice == []


@pytest.mark.parametrize("problem", PROBLEMS)
def test_the_drills_cover_every_lettered_part(problem):
    lettered = {part for q in questions_of(problem) for part in re.findall("[a-z]", q.part)}
    assert {part for drill in DRILLS[problem] for part in drill.parts} == lettered


@pytest.mark.parametrize("problem", PROBLEMS)
def test_a_problem_has_four_kinds_and_an_argument(problem):
    assert len(DRILLS[problem]) >= 4
    assert any(drill.draw(0).rubric for drill in DRILLS[problem])


@pytest.mark.parametrize("problem", PROBLEMS)
def test_a_numerical_kind_has_a_stand_in_that_is_numerical_too(problem):
    kinds = [(d.parts, d.minutes, bool(d.draw(0).rubric)) for d in DRILLS[problem]]
    for (parts, minutes, is_argument), count in Counter(kinds).items():
        assert is_argument or count >= 2
        assert (parts, minutes, not is_argument) not in kinds


@pytest.mark.parametrize("problem", PROBLEMS)
def test_drills_practise_real_questions(problem):
    practised = {name for drill in DRILLS[problem] for name in drill.practises}
    assert practised <= {question.id for question in questions_of(problem)}


@pytest.mark.parametrize("edition", ["full", "core"])
def test_every_drill_practises_a_graded_question_of_each_edition(edition):
    graded = {q.id for problem in problems(edition) for q in problem.questions if q.use == "graded"}
    counted = [entry.folder.name for entry in COURSE.entries if entry.counts]
    drills = [drill for name in counted for drill in DRILLS[name]]
    assert [drill.name for drill in drills if graded.isdisjoint(drill.practises)] == []


@pytest.mark.parametrize("problem", PROBLEMS)
def test_the_maths_reads_as_it_is_written_by_hand(problem):
    for drill in DRILLS[problem]:
        for version in map(drill.draw, range(10)):
            text = " ".join([version.prompt, version.solution, *version.rubric])
            formulas = text.replace("$$", "$").split("$")[1::2]
            assert [formula for formula in formulas if CLUMSY_MATHS.search(formula)] == []


def test_sums_are_written_without_needless_signs_ones_and_zeros():
    assert terms((-1, "x"), (0, "y"), (Fraction(-1, 2), "z"), (1, "")) == r"-x - \frac{1}{2} z + 1"
    assert terms((0, "x")) == log_tex(1) == "0"
    assert added([3, -2, 0]) == "3 - 2 + 0"
    assert products([2, 3], [-1, 4]) == r"2 \cdot \left(-1\right) + 3 \cdot 4"
