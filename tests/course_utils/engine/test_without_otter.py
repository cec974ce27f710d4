import pytest
from otter.test_files import ExceptionTestFile

from autograder.release.packing import write_files
from course_utils.engine import without_otter


@pytest.mark.parametrize("question", ["centre", "spread", "coin_variance", "robust_centre"])
def test_every_known_attempt_gets_the_words_and_score_that_otter_gives(toy, question):
    asked = next(q for q in toy[0].problem.questions if q.id == question)
    source = toy[0].public_test_files[f"{question}.py"].decode()
    real = ExceptionTestFile.from_string(source)
    stand_in = without_otter.ExceptionTestFile.from_string(source)
    broken = [f"{question} = ...", f"def {question}(x):\n    raise KeyError('a')"]
    for answer in (asked.reference, *broken, *(attempt.source for attempt in asked.attempts)):
        exec(f"import numpy as np, sympy as sp\np = sp.Symbol('p')\n{answer}", namespace := {})
        for test in (real, stand_in):
            test.run(namespace)
        for ours, otters in zip(stand_in.test_case_results, real.test_case_results, strict=True):
            assert ours.passed == otters.passed
            assert otters.message.endswith(ours.message.rstrip("'"))
        assert (stand_in.score, stand_in.passed_all) == (real.score, real.passed_all)


def test_the_grader_checks_the_variables_of_its_caller(toy, tmp_path):
    write_files(tmp_path, toy[0].public_test_files)
    namespace = {"grader": without_otter.Notebook(str(tmp_path)), "robust_centre": "mean"}
    assert eval("grader.check('robust_centre')", namespace).passed_all
    results = eval("grader.check_all()", namespace).results
    assert [name for name, test in results.items() if test.passed_all] == ["robust_centre"]
    with pytest.raises(FileNotFoundError, match="no check called 'center'"):
        namespace["grader"].check("center")
