"""`verify` passes a sound course, and reports each way in which one can be unsound."""

import pytest
from click.testing import CliRunner

from autograder.course.problem.loading import load_problem
from autograder.course.settings.config import read_course
from autograder.release.assigning import assign
from autograder.verify.verification import verify
from course_utils.errors import UserError
from scripts import mutate
from scripts.mutants import mutants
from tests.support import TOY

FLAWS = [
    ("attempts.py", "return -reference.centre(x)", "return reference.centre(x)"),
    ("attempts.py", "return np.sort(x)[[0, -1]]", "return np.sort(x)[[0, 1]]"),
    ("attempts.py", ", hidden_only=True", ""),
    ("attempts.py", "return x[0], x[-1]", "return np.argmin(x), np.argmax(x)"),
    ("attempts.py", 'attempts.wrong_value("robust_centre"', 'print("robust_centre"'),
    ("checks.py", "call([rng.normal()]), call(rng.normal(size=2))", "call([1.0])"),
]
REPORTS = {
    "failures": [
        "question centre: `negated` must lose marks",
        "question spread: `by_sorting` needs full marks",
        "or else a result from 'short'` may get only the public share",
    ],
    "warnings": [
        "question centre: `needs_two` is diagnosed only by a hidden test",
        "question spread: `ends` should be diagnosed as 'The values are not sorted'",
    ],
    "advice": ["question robust_centre: add a wrong answer"],
}


def test_a_sound_course_passes(toy, confined):
    result = verify(toy, confined, workers=2)
    assert result.failures + result.warnings + result.advice == []
    assert result.counts["1_spread"]["wrong"] == 8


def test_each_flaw_is_reported(toy_copy, confined):
    for name, old, new in FLAWS:
        file = toy_copy / "p1_spread" / name
        file.write_text(file.read_text().replace(old, new))
    built = [assign(load_problem(read_course(toy_copy).entries[0]), seed=1)]
    result = verify(built, confined, workers=2)
    for kind, messages in REPORTS.items():
        for message in messages:
            assert [other for other in REPORTS if message in "".join(getattr(result, other))] == [
                kind
            ]


def test_a_typo_in_a_right_answer_is_traced_to_its_line(toy_copy, confined):
    (failure,) = verify_signs(toy_copy, confined, "attempts.py", "-(y**", "-(yy**").failures
    assert "attempts.py, line 23, question square_root: NameError" in failure


def test_a_typo_in_the_set_up_is_all_that_is_reported(toy_copy, confined):
    with pytest.raises(UserError, match=r"notebook\.py, line 5: ModuleNotFoundError"):
        verify_signs(toy_copy, confined, "notebook.py", "numpy", "numpi")


def verify_signs(course, launcher, name, old, new):
    file = course / "p2_signs" / name
    file.write_text(file.read_text().replace(old, new))
    return verify([assign(load_problem(read_course(course).entries[1]), seed=1)], launcher, 2)


def test_mutants_cover_operators_signs_constants_comparisons_axes_and_order():
    found = [source for _, source in mutants("a = -np.sum(f(x, y) - 2, axis=0) < z")]
    changes = ["f(x, y) + 2", "a = np.sum", "- 3", "<= z", "axis=1", "f(y, x)", "np.mean"]
    assert [change for change in changes if not any(change in source for source in found)] == []
    assert len(set(found)) == len(found)


@pytest.mark.slow
def test_the_mutation_script_reports_what_the_checks_catch():
    result = CliRunner().invoke(
        mutate.main, ["--course", str(TOY), "--only", "1_spread", "--seeds", "1"]
    )
    assert result.exit_code == 0, result.output
    assert "100.0% of the mutants that change a result lose marks" in result.output
