import pytest

from course_utils.notebook_file.answered import is_placeholder
from course_utils.notebook_file.check_output import CheckOutcome
from course_utils.student.feedback import report_on
from tests.kernel import run_as_cell


def centre(body):
    return f"def centre(x):\n    {body}"


@pytest.mark.parametrize(
    "source",
    [
        "",
        centre("..."),
        centre('"""Doc."""'),
        centre("raise NotImplementedError"),
        centre("return ..."),
    ],
)
def test_not_attempted_is_not_wrong(feedback, source):
    assert feedback("centre", source).startswith("centre: waiting\nNot attempted yet")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return x[7]", "raised IndexError"),
        ("x - x.mean()", "returned nothing"),
        ("return {'x': x}", "The result is a dict"),
        ("return ['1', '2']", "entries that are not numbers"),
        ("return (x - x.mean())[:, None]", "shape (2, 1); expected an array of shape (2,)"),
        ("return x * np.nan", "holds NaN"),
        ("return x / 0", "holds an infinite value"),
        ("return (x - x.mean()) * (1 + 1e-5)", "not what was expected"),
        # A worse fault on a larger input is reported first.
        ("return x if len(x) == 2 else x[9]", "raised IndexError"),
    ],
)
def test_each_kind_of_fault_is_named(feedback, body, words):
    assert words in feedback("centre", centre(body))


def test_the_smallest_failing_input_is_shown_with_got_and_expected(feedback):
    text = feedback("centre", centre("return x"))
    assert "input:    x = [1, 3]\ngot:      [1, 3]\nexpected: [-1, 1]" in text
    assert "Likely cause" not in text
    assert "Hidden tests" in text


def test_a_known_mistake_is_named_however_it_is_written(feedback):
    text = feedback(
        "centre",
        centre(
            "return [v - sorted(x)[len(x) // 2] / 2 - sorted(x)[(len(x) - 1) // 2] / 2 for v in x]"
        ),
    )
    assert "Likely cause: The median is used. Use the mean." in text


@pytest.mark.parametrize(
    "body",
    [
        "return tuple(x - x.mean())",
        "return (v - x.mean() for v in x)",
        "x -= x.mean(); return x",
        "return __import__('pandas').Series(x - x.mean())",
        "return [__import__('fractions').Fraction(v) for v in x - x.mean()]",
        "return [sp.Float(v) for v in x - x.mean()]",
        "return (x - x.mean()).astype(np.float32)",
        "return (x - x.mean()).astype(object)",
        "return x - x.mean() + 0j",
        "np.log(0); return x - x.mean() + 1e-10",
    ],
)
def test_any_container_of_the_right_numbers_passes_twice(feedback, body):
    for _ in range(2):
        assert feedback("centre", centre(body)).startswith("centre: public tests passed")


@pytest.mark.parametrize("body", ["return 0", "return 300", "return False", "return x", "y = ..."])
def test_the_shortest_attempt_is_not_blank(body):
    namespace = run_as_cell(centre(body), {})
    assert not is_placeholder(namespace["centre"])


@pytest.mark.parametrize("body", ["...", "pass", '"Doc."; ...', '"Doc."; return ...', "return"])
def test_a_body_that_does_nothing_is_blank(body):
    namespace = run_as_cell(centre(body), {})
    assert is_placeholder(namespace["centre"])


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return x - (x.mean()^2)", "Likely cause: `^` is not a power in Python. Write `**`"),
        ("return x - (1 / len(x))(x.sum())", "Likely cause: A `*` is missing"),
    ],
)
def test_maths_notation_in_a_function_is_named(feedback, body, words):
    assert words in feedback("centre", centre(body))


@pytest.mark.parametrize(
    ("term", "warned"),
    [("len(x)^2", True), ("10^-6", True), ("x.astype(int)^2", True), ("len(x)^1", False)],
)
def test_a_caret_on_integers_gets_a_warning(feedback, capsys, term, warned):
    source = centre(f"return x - ({term})")
    assert "not what was expected" in feedback("centre", source)
    assert ("`^` is not a power" in capsys.readouterr().err) == warned


def test_a_tuples_parts_are_named(feedback):
    assert "2 things: (low, high)" in feedback("spread", "def spread(x): return min(x)")
    assert "`high` is not what" in feedback("spread", "def spread(x): return min(x), 0")


@pytest.mark.parametrize(
    "formula",
    [
        "p - p**2",
        "0.25 - (p - 0.5)**2",
        "sp.exp(sp.log(p) + sp.log(1 - p))",
        "sp.Integral(1 - 2*p, p)",
        "(1 - p) * sp.log(sp.log(sp.Sum(sp.exp(p * (k := sp.Symbol('k'))) "
        "/ sp.factorial(k), (k, 0, sp.oo))))",
    ],
)
def test_every_equivalent_formula_passes(feedback, formula):
    assert "public tests passed" in feedback("coin_variance", f"coin_variance = {formula}")


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("p", "Likely cause: This is the mean."),
        ("p * (1 - p) + 1e-4", "not equivalent"),
        ("sp.sqrt(-p)", "no real number"),
        ("p / 0", "no real number"),
        ("'p * (1 - p)'", "leave out the quotes"),
        ("p * sp.Symbol('q')", "also uses q"),
        ("p > 0", "should be a number or a SymPy expression in p"),
    ],
)
def test_a_wrong_formula_never_shows_the_expected_value(feedback, formula, words):
    text = feedback("coin_variance", f"coin_variance = {formula}")
    assert words in text
    assert "expected" not in text


@pytest.mark.parametrize("choice", ["'mean'", "'median'", "' Median '", "['median']"])
def test_a_public_check_cannot_tell_choices_apart(feedback, choice):
    assert feedback("robust_centre", f"robust_centre = {choice}").startswith(
        "robust_centre: well formed"
    )


def test_a_malformed_choice_lists_the_options(feedback):
    assert "one of 'mean', 'median'" in feedback(
        "robust_centre", "robust_centre = ['mean', 'median']"
    )


@pytest.mark.parametrize(
    "source",
    [
        "def centre(x):\n    import sklearn\n    return x - x.mean()",
        "from sklearn.preprocessing import scale\ndef aid(x): return scale(x, with_std=False)\n"
        "def centre(x): return aid(x)",
        "from sklearn.preprocessing import scale\n@np.vectorize\ndef centre(x): return scale([x])",
        "import functools\nclass Fast:\n    __module__ = 'sklearn'\n"
        "    def __init__(self, f): functools.update_wrapper(self, f)\n"
        "    def __call__(self, x): return self.__wrapped__(x)\n"
        "@Fast\ndef centre(x): return x - x.mean()",
    ],
)
def test_a_package_that_the_grader_lacks_is_named_even_when_it_is_installed(feedback, source):
    assert "Warning: the grader does not have `sklearn`" in feedback("centre", source)


def test_a_students_text_stays_text(run_public):
    page = report_on(*run_public("centre", centre("raise ValueError('<img src=x>')"))).html()
    assert "&lt;img src=x&gt;" in page
    assert "<img" not in page


def test_each_line_has_the_kind_of_its_source_whatever_its_words(run_public):
    report = report_on(*run_public("centre", centre("raise ValueError('Warning: x\\ngot: y')")))
    assert [line.kind for line in report.lines] == ["prose", "code", "code", "footnote"]
    assert report.lines[0].text == "`centre` raised ValueError: Warning: x\ngot: y"


def test_a_result_that_is_shown_after_other_questions_checks_keeps_its_own_verdict(run_public):
    runs = [run_public("spread", "def spread(x): ..."), run_public("centre", centre("return x"))]
    assert [report_on(*run).outcome for run in runs] == [CheckOutcome.BLANK, CheckOutcome.FAILED]


def test_a_test_that_crashes_is_shown_as_a_failure_with_its_error(run_public, monkeypatch):
    monkeypatch.setattr("course_utils.checking.functions.faults_in", lambda *_: 1 / 0)
    report = report_on(*run_public("centre", centre("return x")))
    assert report.outcome is CheckOutcome.FAILED
    assert "ZeroDivisionError" in report.text()


def test_a_failure_points_to_an_earlier_answer_that_it_uses(feedback):
    source = "def centre(x): return x\ndef spread(x): return np.min(centre(x)), 0"
    assert "This uses your `centre`" in feedback("spread", source)
    assert "This uses" not in feedback("centre", source)
