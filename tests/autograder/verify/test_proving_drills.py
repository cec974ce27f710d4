import re

import pytest

from autograder.course.problem.drills import load_drills
from autograder.course.problem.loading import load_problem
from autograder.course.problem.source_files import source_digest
from autograder.course.settings.config import read_course
from autograder.errors import AuthoringError
from autograder.release.assigning import assign
from autograder.release.suites import suite_of
from autograder.verify.drills import prove_loaded
from tests.classroom import command
from tests.support import statml
from tests.toy_drills import calculation, write_drills


def proved(course, **changes):
    write_drills(course / "p1_spread", calculation("mean", **changes))
    (loaded,) = load_drills(read_course(course))
    return prove_loaded(loaded)


def test_a_sound_drill_has_no_finding(toy_copy):
    report = proved(toy_copy)
    assert report.versions > 600
    assert report.faults + report.advice == []


@pytest.mark.parametrize(
    ("planted", "line", "words"),
    [
        ({"answer": "Fraction(a + b, 2) + (a == 17)"}, 6, "in the key, but `recompute` gives"),
        ({"mistake": "Fraction(b + a, 2)"}, 6, "no known mistake always gives the right answer"),
        ({"step": "require(a == b)"}, 6, "Loosen each `require`"),
        ({"step": "1 / (a - 17)"}, 8, "ZeroDivisionError"),
        ({"answer": "(a + b) / 2"}, 6, "undefined, inexact"),
        ({"mistake": "__import__('sympy').S(a) / (a - 17) + 99"}, 6, "undefined, inexact"),
        ({"more": r"$\\nonsense$"}, 6, r"the formula $\nonsense$ cannot be typeset"),
        ({"figure": "Figure(lambda axes: axes.plto(), 'A dot')"}, 14, "plto"),
    ],
)
def test_a_planted_fault_is_reported_at_its_line(toy_copy, planted, line, words):
    (fault,) = proved(toy_copy, **planted).faults
    assert f"drills.py, line {line}, question mean: " in fault
    assert words in fault


def test_a_prompt_that_does_not_decide_the_answer_is_a_fault(toy_copy):
    write_drills(toy_copy / "p1_spread", calculation("mean").replace("${b}$", "another"))
    (loaded,) = load_drills(read_course(toy_copy))
    assert "asks the same and has another answer" in prove_loaded(loaded).faults[0]


@pytest.mark.parametrize(
    ("planted", "words"),
    [
        ({"limit": 6}, "gave only 20 versions"),
        ({"limit": 900}, "hard by hand"),
        ({"limit": 300, "step": "b = 20 - a"}, "the same answer, 10"),
    ],
)
def test_a_poor_drill_gets_advice(toy_copy, planted, words):
    (advice,) = proved(toy_copy, **planted).advice
    assert words in advice


@pytest.mark.parametrize(
    ("second", "words"),
    [
        (calculation("mean"), "line 6, question mean: 1_spread has a drill of this name too"),
        (calculation("other", minutes=2.5), "`minutes` must be a whole number"),
        (calculation("other", step="a = = b"), r"drills.py, line 8: SyntaxError"),
    ],
)
def test_drills_that_cannot_be_loaded_are_refused(toy_copy, second, words):
    write_drills(toy_copy / "p1_spread", calculation("mean"))
    write_drills(toy_copy / "p2_signs", second)
    with pytest.raises(AuthoringError, match=words):
        load_drills(read_course(toy_copy))


def test_a_misspelt_question_to_practise_gets_a_warning(toy_copy, capsys):
    write_drills(toy_copy / "p1_spread", calculation("mean", practises=["center"]))
    load_drills(read_course(toy_copy))
    assert "Did you mean 'centre'?" in capsys.readouterr().err


def test_adding_drills_regrades_no_one(toy_copy, toy_suites):
    course = read_course(toy_copy)
    listed = course.entries[1]
    before = source_digest(listed.folder)
    write_drills(listed.folder, calculation("mean"))
    assert source_digest(listed.folder) == before
    suite = suite_of(assign(load_problem(listed), course.seed))
    assert suite.source_digest == toy_suites[1].source_digest


def test_the_example_drill_of_a_new_problem_is_sound_and_is_copied(toy_copy, tmp_path):
    command("new", "p08_trees", "--course", toy_copy)
    command("init", tmp_path / "copy", "--course", toy_copy)
    (loaded,) = load_drills(read_course(tmp_path / "copy"))
    report = prove_loaded(loaded)
    assert report.faults + report.advice == []


@pytest.mark.slow
def test_verify_fails_on_a_wrong_key_and_only_advises_on_few_versions(toy_copy):
    write_drills(
        toy_copy / "p2_signs", calculation("wrong", answer="-a"), calculation("few", limit=6)
    )
    done = statml("verify", "--course", toy_copy, "--only", "2_signs")
    assert "line 6, question wrong: draw 0: The mean is" in done.stdout
    assert re.search("Advice: .* question few: 1,000 draws gave only 20", done.stdout)
    assert "Things to fix: 1." in done.stderr
