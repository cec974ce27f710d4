"""Answers that are tables, dicts, text and classes, or that use a package or a data file."""

import json
import subprocess
import sys

import pytest

from autograder.course.problem.loading import load_problem
from autograder.course.settings.config import read_course
from autograder.course.settings.packages import modules_of
from autograder.release.assigning import assign
from autograder.release.dist import build
from autograder.release.packing import notebook_bytes
from autograder.release.suites import suite_of
from autograder.verify.notebooks import answered, cells_of
from course_utils.engine.runner.child import PROGRAM
from course_utils.engine.runner.notebook_run import grade_notebook
from course_utils.engine.sandbox.launchers import warming_up
from course_utils.engine.sandbox.limits import Limits
from tests.support import TABLES, read_scores, statml

COURSE = read_course(TABLES)
SUMMARY = 'flowers.groupby("species").length.agg(low="min", high="max")'
MEANS = 'flowers.groupby("species").length.mean()'
MODEL = """
class NearestMean:
    def fit(self, X, y):
        self.a, self.b = X[y == 0].mean(0), X[y == 1].mean(0)
    def predict(self, X):
        return [bool(np.sum((x - self.b) ** 2) < np.sum((x - self.a) ** 2)) for x in X]
"""
FOREST = """
from sklearn.ensemble import RandomForestClassifier
def tree_predictions(X, y, X_test):
    options = dict(max_depth=1, bootstrap=False, max_features=None, n_jobs=2, random_state=0)
    return RandomForestClassifier(3, **options).fit(X, y).predict(X_test)
"""
SEARCH = """
from sklearn import cluster, datasets, ensemble, linear_model, model_selection, neighbors, svm
def tree_predictions(X, y, X_test):
    iris = datasets.load_iris(return_X_y=True)
    for model in (
        cluster.KMeans(3),
        neighbors.KNeighborsClassifier(n_jobs=-1),
        linear_model.LogisticRegressionCV(cv=2, Cs=2, n_jobs=2),
        ensemble.HistGradientBoostingClassifier(max_iter=2),
        svm.SVC(),
    ):
        model.fit(*iris).predict(iris[0])
    tree = DecisionTreeClassifier(random_state=0)
    search = model_selection.GridSearchCV(tree, {"max_depth": [1]}, cv=2, n_jobs=2)
    return search.fit(X, y).predict(X_test)
"""


def returning(question, result):
    return question, f"def {question}(flowers):\n    return {result}"


RIGHT = {
    "columns in another order": returning("summarise", f'{SUMMARY}[["high", "low"]]'),
    "rows in another order": returning("summarise", f"{SUMMARY}.iloc[::-1]"),
    "a Counter": returning("count_species", '__import__("collections").Counter(flowers.species)'),
    "a Series for a dict": returning("count_species", "flowers.species.value_counts()"),
    "NumPy's text": returning("commonest", "np.str_(flowers.species.mode()[0])"),
    "a sorted Series": returning("rank_species", f"{MEANS}.nlargest(3)"),
    "a data file": returning(
        "bill", 'flowers.merge(pd.read_csv("for_students/prices.csv")).price.sum()'
    ),
    "a fit that returns nothing": ("NearestMean", MODEL),
    "scikit-learn's own class": (
        "NearestMean",
        "from sklearn.neighbors import NearestCentroid\nclass NearestMean(NearestCentroid): pass",
    ),
    "scikit-learn's usual models": ("tree_predictions", SEARCH),
    "scikit-learn on two jobs": ("tree_predictions", FOREST),
    "another case": ("cheapest", 'cheapest = " Tulip"'),
    "a value from the file": (
        "cheapest",
        'cheapest = pd.read_csv("for_students/prices.csv", index_col=0).price.idxmin()',
    ),
}
# Each with words that its student must read.
WRONG = {
    "exchanged columns": (
        *returning("summarise", f'{SUMMARY}.set_axis(["high", "low"], axis=1)'),
        "The columns are exchanged",
    ),
    "exchanged rows": (
        *returning("summarise", f'{SUMMARY}.set_axis(["tulip", "rose", "iris"])'),
        "iris",
    ),
    "a misspelt column": (
        *returning("summarise", f'{SUMMARY}.rename(columns={{"low": "Low"}})'),
        "it lacks 'low'; it should not have 'Low'",
    ),
    "no labels": (*returning("summarise", f"{SUMMARY}.to_numpy()"), "where a DataFrame is"),
    "a missing key": (*returning("count_species", '{"rose": 2, "tulip": 4}'), "it lacks 'iris'"),
    "shares": (
        *returning("count_species", "dict(flowers.species.value_counts() / len(flowers))"),
        "These are shares",
    ),
    "another name": (
        *returning("commonest", "flowers.species.value_counts().index[-1]"),
        "This is the rarest",
    ),
    "a number for a name": (*returning("commonest", "7"), "where text is expected"),
    "no sort": (*returning("rank_species", MEANS), "another order"),
    "the far class": ("NearestMean", MODEL.replace("<", ">"), "The farthest mean wins"),
    "a misspelt method": ("NearestMean", MODEL.replace("predict", "predcit"), "predict"),
    "an unlisted package": (*returning("bill", '__import__("statsmodels")'), "statsmodels"),
    "another value": ("cheapest", 'cheapest = "rose"', "This one costs most"),
}


@pytest.fixture(scope="module")
def built():
    return assign(load_problem(COURSE.entries[0]), COURSE.seed)


@pytest.fixture(scope="module")
def mark(built):
    with warming_up(PROGRAM, [TABLES], modules=modules_of(COURSE.packages)) as ready:
        launcher, suite = ready(), suite_of(built)

        def grade(question, source):
            cells = cells_of(answered(built.student_notebook, {question: source}))
            marks = grade_notebook(cells, suite, launcher, Limits(60))
            assert {mark.status for mark in marks if mark.question != question} == {"blank"}
            return next(mark for mark in marks if mark.question == question)

        yield grade


@pytest.mark.parametrize(("question", "source"), RIGHT.values(), ids=RIGHT)
def test_a_right_answer_gets_full_marks(mark, question, source):
    found = mark(question, source)
    assert found.status == "correct", found


@pytest.mark.parametrize(("question", "source", "words"), WRONG.values(), ids=WRONG)
def test_a_wrong_answer_gets_nothing_and_is_told_why(mark, question, source, words):
    found = mark(question, source)
    assert found.score == 0
    assert words in repr(found)


@pytest.mark.slow
def test_a_kernel_stock_otter_and_the_unconfined_grader_pass_the_key(tmp_path):
    (built,) = build(COURSE, tmp_path / "dist")
    assert "scikit-learn" in (tmp_path / "dist/student/requirements.txt").read_text()
    key = tmp_path / "dist/answer_key/1_flowers.ipynb"
    assert key.read_text().count("public tests passed") >= 7
    other = tmp_path / "other.ipynb"
    answers = {q.id: q.reference for q in built.problem.questions} | dict(RIGHT.values())
    other.write_bytes(notebook_bytes(answered(built.student_notebook, answers)))
    for notebook in (key, other):
        results = tmp_path / notebook.stem
        run = statml("grade", notebook, "--out", results, "--course", TABLES, "--unconfined")
        assert run.returncode == 0, run.stderr
        assert [row["status"] for row in read_scores(results)] == ["correct"] * 8
    grading_zip = tmp_path / "dist/grading/1_flowers.zip"
    command = [sys.executable, "-m", "otter", "run", "-a", grading_zip, "-o", tmp_path, other]
    subprocess.run(command, check=True, capture_output=True, cwd=tmp_path)
    tests = json.loads((tmp_path / "results.json").read_text())["tests"][1:]
    assert sum(test["score"] for test in tests) == 30
