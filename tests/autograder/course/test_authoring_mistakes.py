"""A mistake in a course's source is reported with its file, and its question or line."""

import pytest

from autograder.build.assigning import assign
from autograder.course.config import read_course
from autograder.course.loading import load_problem
from autograder.errors import UserError

MISTAKES = [
    ("course.toml", "seed =", "sead =", "`sead` is no setting. Did you mean 'seed'?"),
    ("course.toml", "seed = 7", 'seed = "7"', "`seed` must be a whole number"),
    ("course.toml", "seed = 7", "seed = = 7", "line 3"),
    ("course.toml", "seed = 7", "", "`seed` is missing"),
    ("course.toml", "format = 1", "format = 2", "needs a newer statml-course"),
    ("course.toml", "p2_signs", "p2_sings", "Did you mean 'p2_signs'?"),
    ("course.toml", '{ tracks = ["long"] }', "{ track = [] }", "`problems.p2_signs.track`"),
    ("notebook.py", 'question="spread" points=4', 'question="spread"', "question spread: give it"),
    ("notebook.py", 'question="spread" points=4', 'question="spread" pionts=4', "mean 'points'?"),
    ("notebook.py", 'question="spread"', 'question="centre"', "question centre: this id is used"),
    ("notebook.py", 'tags=["rubric"]', 'tags=["rubrik"]', "Did you mean 'rubric'?"),
    ("notebook.py", "- (1) Concludes.", "- Concludes.", "question zero_sum_proof: write each"),
    ("notebook.py", "import centre", "import center", "question centre: give it one answer cell"),
    ("notebook.py", "demo_values", "values", "a demo cell binds `values`"),
    ("reference.py", "def spread", "def spraed", "question spread: `spread` is not defined"),
    ("reference.py", '    """(low, high)."""\n', "", "question spread: the reference must be"),
    ("reference.py", "np.min(x)", "np.least(x)", "question spread: it gives Raised"),
    ("reference.py", "np.min(x)", "np.nan", "question spread: it gives [nan"),
    ("reference.py", "def spread(", "def spread((", "line 18: SyntaxError"),
    ("checks.py", '"spread":', '"sprad":', "question sprad: notebook.py has no such question. Did"),
    ("checks.py", "rng.normal(size=n)", "rng.normal(sise=n)", "question centre: line 8: TypeError"),
    ("attempts.py", 'right("spread")', 'right("sprad")', "question sprad: checks.py has no such"),
    ("attempts.py", "def ends", "def places", "question spread: `places` must be a top-level"),
]


@pytest.mark.parametrize(("name", "old", "new", "words"), MISTAKES)
def test_mistake(toy_copy, name, old, new, words):
    file = toy_copy / name if name == "course.toml" else toy_copy / "p1_spread" / name
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))
    with pytest.raises(UserError) as caught:
        course = read_course(toy_copy)
        assign(load_problem(course.entries[0]), course.seed)
    assert str(caught.value).startswith(str(file))
    assert words in str(caught.value)


def test_files_saved_on_windows_read_the_same(toy_copy, toy):
    for file in (toy_copy / "course.toml", *toy_copy.glob("p1_spread/*.py")):
        file.write_text(file.read_text(), encoding="utf-8-sig", newline="\r\n")
    course = read_course(toy_copy)
    assert (
        assign(load_problem(course.entries[0]), course.seed).grading_files == toy[0].grading_files
    )
