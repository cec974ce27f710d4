"""The hand-in, the student's check and the grader agree on whether a question is answered."""

import pytest
from IPython.core.interactiveshell import InteractiveShell
from otter.test_files import ExceptionTestFile

from autograder.release.packing import write_files
from course_utils.engine.runner.notebook_run import grade_notebook
from course_utils.engine.sandbox.limits import Limits
from course_utils.notebook_file.answered import is_placeholder, unanswered
from course_utils.notebook_file.check_output import CheckOutcome
from course_utils.notebook_file.reading import Cell
from course_utils.student.feedback import report_on
from tests.kernel import run_as_cell

DEF = "def centre(x):\n    "
REAL = f"{DEF}return x - x.mean()"
PLACEHOLDERS = [
    ("centre", ""),
    ("centre", f"{DEF}..."),
    ("centre", f"{DEF}pass"),
    ("centre", f'{DEF}"""Doc."""'),
    ("centre", f"{DEF}return"),
    ("centre", f"{DEF}return None"),
    ("centre", f'{DEF}"""Doc."""\n    return ...'),
    ("centre", f"{DEF}raise NotImplementedError"),
    ("centre", f"{DEF}raise NotImplementedError('later')"),
    ("centre", "centre = lambda x: ..."),
    ("centre", f"if True:\n  {DEF}..."),
    ("centre", f"%%capture\n{DEF}..."),
    ("centre", f"def same(f): return f\n@same\n{DEF}..."),
    ("centre", f"%%writefile my_code.py\n{REAL}"),
    ("centre", "def outer():\n    def centre(x): return x"),
    ("coin_variance", "coin_variance = ..."),
    ("coin_variance", "coin_variance: float"),
    ("coin_variance", "other, coin_variance = 1, ..."),
    ("robust_centre", "%xmode Plain\nrobust_centre = ..."),
]
ANSWERS = [
    ("centre", REAL),
    ("centre", f"{DEF}return 0"),
    ("centre", f"{DEF}x - x.mean()"),
    ("centre", f"{DEF}raise ValueError"),
    ("centre", "centre = lambda x: x"),
    ("centre", "later, centre = lambda: ..., lambda x: x"),
    ("centre", f"{DEF}...\n{REAL}"),
    ("centre", f"class Later:\n  {DEF}...\n{REAL}"),
    ("centre", "from numpy import sort as centre"),
    ("centre", f"if True:\n  {REAL}"),
    ("centre", f"try:\n  {REAL}\nfinally:\n  pass"),
    ("centre", f"%%time\n{REAL}"),
    ("centre", f"%xmode Plain\n{REAL}"),
    ("coin_variance", "coin_variance = None"),
    ("coin_variance", "coin_variance: float = 0"),
    ("coin_variance", "other, coin_variance = ..., 1"),
    ("coin_variance", "other = coin_variance = 1"),
    ("coin_variance", "(coin_variance := 1)"),
    ("robust_centre", "%time robust_centre = 'mean'"),
    ("robust_centre", "  robust_centre = 'mean'"),
]


@pytest.fixture(scope="module")
def shell():
    shell = InteractiveShell.instance()
    yield shell
    InteractiveShell.clear_instance()


@pytest.mark.parametrize(("question", "source"), PLACEHOLDERS + ANSWERS)
def test_all_three_agree(
    question, source, toy, toy_suites, best_launcher, shell, tmp_path, monkeypatch
):
    cells, suite = [Cell("code", source)], toy_suites[0]
    hand_in = question in [q.id for q in unanswered(cells, suite.outline)]

    monkeypatch.chdir(tmp_path)
    write_files(tmp_path, toy[0].public_test_files)
    shell.user_ns.pop(question, None)
    shell.run_cell(source).raise_error()
    test = ExceptionTestFile.from_file(f"{question}.py")
    test.run(shell.user_ns)
    check = report_on(test, shell.user_ns).outcome is CheckOutcome.BLANK

    (mark,) = grade_notebook(cells, suite, best_launcher, Limits(10, False), only=[question])
    assert [hand_in, check, mark.status == "blank"] == [(question, source) in PLACEHOLDERS] * 3


@pytest.mark.parametrize("source", ["def centre(x)\n    return x", "centre = lambda x: (x"])
def test_an_answer_that_does_not_parse_is_an_answer(source, toy_suites, best_launcher):
    cells, suite = [Cell("code", source)], toy_suites[0]
    assert "centre" not in [question.id for question in unanswered(cells, suite.outline)]
    (mark,) = grade_notebook(cells, suite, best_launcher, Limits(10, False), only=["centre"])
    assert mark.status == "error"


def test_a_timed_placeholder_is_blank_for_the_hand_in_and_the_grader(toy_suites, best_launcher):
    cells, suite = [Cell("code", f"%%time\n{DEF}...")], toy_suites[0]
    assert "centre" in [question.id for question in unanswered(cells, suite.outline)]
    (mark,) = grade_notebook(cells, suite, best_launcher, Limits(10, False), only=["centre"])
    assert mark.status == "blank"


def test_judging_a_function_repeats_no_warning_about_its_cell(recwarn):
    namespace = run_as_cell(f"label = '\\sigma'\n{DEF}...", {})
    assert len(recwarn) == 1
    assert is_placeholder(namespace["centre"])
    assert len(recwarn) == 1
