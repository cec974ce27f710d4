"""A mistake in a course's source is reported with its file, its line and a way to fix it."""

import re

import pytest

from autograder.course.problem.dry_run import dry_run
from autograder.course.problem.loading import load_problem
from autograder.course.problem.source_files import MOST_MEGABYTES
from autograder.course.settings.config import read_course
from autograder.release.assigning import assign
from autograder.release.stored_tests import stored_tests
from course_utils.errors import UserError

MORE_SETTINGS = """p3 = { tracks = ["long"] }
p4 = { tracks = ["long"] }

[deadline]
due = 2027-02-05T23:59:00
time_zone = "Europe/Paris"
percent_per_day = 10

[questions]
square_root = { use = "extra" }

[marking]
by_hand = 1

[workload]
student_hours = 5
"""
ANSWER, SPREAD = '# %% [markdown] tags=["answer"]', 'question="spread" points=4'

# By file: the text, its typo, words of the message, and the place if it is not the typo's own.
REFUSED = {
    "course.toml": [
        ("seed =", "sead =", "`sead` is not a setting. Did you mean 'seed'?"),
        ("seed =", "SEED =", "Did you mean 'seed'?"),
        ("seed = 7", 'seed = "7"', "`seed` must be a whole number, without quotes"),
        ("seed = 7", "seed: 7", "Write `name = value`"),
        ("seed = 7", "", "`seed` is missing. It belongs at the top", "course.toml:1"),
        ('"A small course for the tests"', "“Small”", "straight quotes"),
        ("format = 1", "format = 2", "needs a newer statml-course"),
        ("[problems]", "[problem]", "Did you mean 'problems'?"),
        ("p2_signs", "p2_sings", "Did you mean 'p2_signs'?"),
        ("p2_signs", "p1_spread", "only once"),
        ("p2_signs = { tracks", "p2_signs = { track", "Did you mean 'tracks'?"),
        ('["short", "long"]', '"short"', "must be a list, such as"),
        ('"short", "long"] }', '"short"], counts = False }', "true and false in lower case"),
        ('"short", "long"] }', '"short"], count = false }', "Did you mean 'counts'?"),
        ("[deadline]", "# [deadline]", "under a line that says [deadline]", "course.toml:12"),
        ("T23:59:00", "", "a date and time"),
        ("Paris", "Pairs", "such as 'Europe/Paris'"),
        ("time_zone", "timezone", "Did you mean 'time_zone'?"),
        ("= 10", "= 10%", "Write `name = value`"),
        ("= 10", "= 110", "must be 0 to 100"),
        ("= 10", "= nan", "must be 0 to 100"),
        ("= 10", "= true", "without quotes"),
        ("seed = 7", "seed = -7", "not negative"),
        ("seed = 7", 'edition = "cor"\nseed = 7', "Did you mean 'core'?"),
        ("seed = 7", "seed = [7]", "`seed` must be a whole number"),
        ("[marking]", "[[marking]]", "`marking` must be a table"),
        ("seed = 7", "by_hand = 3\nseed = 7", "under a line that says [marking]"),
        ("seed = 7", 'packages = ["a b"]\nseed = 7', "does not name a package"),
        ("T23:59:00", "T23:59:00Z", "leave the offset off"),
        ('time_zone = "Europe/Paris"', "", "`deadline.time_zone` is missing", "course.toml:11"),
        ('{ tracks = ["short", "long"] }', "1", 'Write it as p1_spread = { tracks = ["a", "b"] }'),
        ('{ tracks = ["short", "long"] }', "{}", "inside a problem's braces"),
        ('{ use = "extra" }', '"extra"', 'Write it as square_root = { use = "extra", '),
        ('"extra"', '"extar"', "Did you mean 'extra'?"),
        ('use = "extra"', "points = 0", 'For no points, write use = "practice"'),
        ('use = "extra"', "points = inf", "must be more than 0"),
        ("square_root =", "square_rot =", "Did you mean 'square_root'?"),
        ("by_hand = 1", "by_hand = -1", "a whole number of at least 0, without quotes, or a list"),
        ("by_hand = 1", 'by_hand = ["zero_proof"]', "Did you mean 'zero_sum_proof'?"),
        ("hours = 5", "hours = 0", "`workload.student_hours` must be more than 0"),
        ('p2_signs = { tracks = ["long', 'p2_signs = { tracks = ["lnog', "Did you mean 'long'?"),
        ('p2_signs = { tracks = ["long', 'p2_signs = { tracks = ["grad', "may be misspelt"),
        ('p2_signs = { tracks = ["long"]', "p2_signs = { tracks = []", "is in no track"),
    ],
    "notebook.py": [
        *(
            (ANSWER, ANSWER.replace("# %% ", slip), f"Did you mean `{ANSWER}`?")
            for slip in ("# % ", "# %%", "%% ", "## %% ", "# $$ ", "# ", "# % % ")
        ),
        (ANSWER, ANSWER.replace("markdown", "markdwon"), "Did you mean '[markdown]'?"),
        (ANSWER, ANSWER.replace("%%", "%%%"), "Write it like"),
        (ANSWER, ANSWER.replace("tags", "tag"), "Did you mean 'tags'?"),
        (ANSWER, ANSWER.replace('"', ""), "Write it like"),
        (ANSWER, '# %% [markdown] tags="answer"', "Write it like"),
        (ANSWER, "# %% [markdown]", "the cell on line 69 its `question=` or tag", "notebook.py:73"),
        (ANSWER, '# %% tags=["answer"]', "Give it a model answer", "notebook.py:60"),
        ("# # Spread", "# Spread", "`# # Title`"),
        ('tags=["setup"]', 'tags=["set-up"]', "Did you mean 'setup'?"),
        (' tags=["setup"]', "", 'in a cell with tags=["setup"]', "notebook.py:5"),
        ("import sympy as sp", "import sympy a sp", "SyntaxError"),
        ("import sympy as sp", "import sympy", "add `import sympy as sp`", "notebook.py:5"),
        ("import sympy as sp", "import simpy as sp", "Check its spelling, or install it."),
        (SPREAD, 'question="spread"', "question spread: give it `points=`"),
        (SPREAD, 'question="spread" pionts=4', "Did you mean 'points'?"),
        (SPREAD, 'question="spread" points="4"', "without quotes"),
        (SPREAD, 'question="spread" points=4,5', "such as 2 or 1.5"),
        (SPREAD, 'question="spread", points=4', "no comma"),
        (SPREAD, "question=spread points=4", "Write it like"),
        (SPREAD, 'question="centre" points=4', "used on line 8 too"),
        (SPREAD, 'question="spraed" points=4', "Did you mean 'spread'?"),
        ('tags=["rubric"]', 'tags=["rubrik"]', "Did you mean 'rubric'?"),
        ("- (1) Concludes.", "- Concludes.", "question zero_sum_proof: write each"),
        ("import centre", "import center", "`from reference import centre`"),
        ("demo_values =", "values =", "Call it `demo_values`"),
        ("print(centre(demo_values))", "print(centre(demo_values)", "Check the brackets"),
        ("print(centre(", "print(center(", "Did you mean: 'centre'?"),
        ("np.arange", "np.arrange", "Did you mean: 'arange'?"),
        ('tags=["rubric"]', 'tags=["rubric"] points=3', "`points` has no effect here"),
        ("# %% [markdown]\n# That", '# %% [markdown] core="off"\n# That', "`core` has no effect"),
        (ANSWER, ANSWER.replace('["', '["hint", "'), "only the first tag counts"),
        (SPREAD, f'{SPREAD} tags=["answer"]', "no effect on a prompt"),
        ("- (1) Concludes.", "-(1) Concludes.", "adds no points"),
        ("- (1) Concludes.", "* (1) Concludes.", "adds no points"),
        (SPREAD, f'{SPREAD} when="core"', "Leave out a whole question"),
        ('tags=["rubric"]', 'tags=["rubric"] when="core"', "`when` is for text"),
        ('tags=["rubric"]', 'tags=["rubric"] fold=true', "`fold` is for text"),
        ('tags=["rubric"]', 'tags=["prompt"]', "stand above the question's answer"),
        ("# %% [markdown]\n# That", "# %% [markdown] fold=3\n# That", "`fold=true`"),
        ("# That is all.", "print(1)", "put `# %%` above code"),
    ],
    "reference.py": [
        ("def spread", "def spraed", "Did you mean that for `spraed`?"),
        ('    """(low, high)."""\n', "", "with a docstring", "reference.py:18"),
        ("np.subtract", "np.substract", "Did you mean: 'subtract'?"),
        ("total / len", "totl / len", "Did you mean: 'total'?"),
        ("np.sum(x)", "np.sum(x, axes=0)", "argument 'axes'"),
        ("np.min(x)", "np.nan", "with no NaN", "reference.py:18"),
        ("def spread(", "def spread((", "SyntaxError"),
        ("import numpy", "import numpi", "No module named 'numpi'"),
        ("sp.symbols", "sp.symbls", "no attribute 'symbls'"),
        ('"median"', '"medain"', "Did you mean 'median'?"),
        ('"median"', '["mean", "median"]', "`many=True`"),
    ],
    "checks.py": [
        ('"spread":', '"sprad":', "Did you mean 'spread'?"),
        ("CHECKS", "CHECK", "Did you mean that for `CHECK`?"),
        ('    "robust_centre"', '    # "robust_centre"', "Add a check", "checks.py:13"),
        ("Formula, call", "Formular, call", "cannot import name 'Formular'"),
        ("autograder.authoring", "autograder.authorng", "Check its spelling"),
        ("Choice([", "choice([", "Did you mean: 'Choice'?"),
        ("parts=", "part=", "argument 'part'"),
        ("weight=", "wieght=", "the names and the types of the arguments"),
        ("rng.normal(size=n)", "rng.normal(sise=n)", "argument 'sise'"),
        ("rng.normal(size=n)", "rng.nromal(size=n)", "Did you mean: 'normal'?"),
        ("Code(PUBLIC, hidden)", "Code(hidden, PUBLIC)", "write `Code(public, hidden)`"),
        ("    return [", "    [", "that returns a list", "checks.py:14"),
        ("call([1.0, 3.0])", "call(1.0, 3.0)", "has 2 arguments. Give it x", "checks.py:14"),
        ("[call([rng.normal()]), call(rng.normal(size=2))]", "call([1.0])", "a list of calls"),
        ('{"p":', '{"P":', "Did you mean 'p'?"),
        ("(0, 1)", "(0.1)", "(low, high)"),
    ],
    "attempts.py": [
        ('right("spread")', 'right("sprad")', "Did you mean 'spread'?"),
        ("def ends", "def places", "a name of its own", "attempts.py:36"),
        ("from . import reference", "import reference", "Write `from . import reference`."),
        ("import reference", "import refrence", "cannot import name 'refrence'"),
        ("attempts.right_value", "attempts.rigth_value", "Did you mean: 'right_value'?"),
        ("hidden_only=", "hiden_only=", "argument 'hiden_only'"),
        (', "Use the mean."', "", "Check the number"),
        ('"p", "This', '"pp", "This', "name 'pp' is not defined"),
        ("'\"mean\"'", '"mean"', "in a second pair of quotes"),
    ],
}
# These cost no mark and show students no answer, so they are not refused.
WARNED = {
    "notebook.py": [("# %% [markdown]\n# That", "# %%\n# That", "Did you mean `# %% [markdown]`?")],
    "attempts.py": [
        ('@attempts.right("spread")', 'attempts.right("spread")', "declares nothing"),
        ('@attempts.right("spread")', "@attempts.right", "declares nothing"),
        ("np.median", "np.medin", "Did you mean: 'median'?"),
        ("reference.spread", "reference.spraed", "Did you mean: 'spread'?"),
        ("'\"mean\"'", "'\"maen\"'", "Did you mean 'mean'?"),
    ],
}


def cases(table):
    rows = [(name, *row, "")[:5] for name, rows in table.items() for row in rows]
    ids = [f"{name}: {new[:50]}" for name, _, new, *_ in rows]
    return pytest.mark.parametrize(("name", "old", "new", "words", "where"), rows, ids=ids)


@pytest.fixture
def course(toy_copy):
    with (toy_copy / "course.toml").open("a") as settings:
        settings.write(MORE_SETTINGS)
    for name in ("p3", "p4"):
        (toy_copy / name).mkdir()
        (toy_copy / name / "notebook.py").touch()
    return toy_copy


def mistype(course, name, old, new):
    """Gives the typo's place."""
    file = course / name if name == "course.toml" else course / "p1_spread" / name
    above, found, below = file.read_text().partition(old)
    assert found
    file.write_text(above + new + below, encoding="utf-8")
    line = above.count("\n") + 1
    return f"{name}:{line}"


def prepare(course):
    problem = load_problem(read_course(course).entries[0])
    for question in (question for question in problem.questions if question.check):
        stored_tests(problem, question, seed=1)
    dry_run(problem)


def place_in(message):
    return ":".join(re.search(r"(\w+\.(?:py|toml)), line (\d+)", message).groups())


@cases(REFUSED)
def test_a_typo_is_refused(course, name, old, new, words, where):
    typo = mistype(course, name, old, new)
    with pytest.raises(UserError) as caught:
        prepare(course)
    assert words in str(caught.value)
    assert place_in(str(caught.value)) == (where or typo)


@cases(WARNED)
def test_a_typo_draws_a_warning(course, capsys, name, old, new, words, where):
    typo = mistype(course, name, old, new)
    prepare(course)
    warning = capsys.readouterr().err
    assert words in warning
    assert place_in(warning) == (where or typo)


@pytest.mark.parametrize(
    "tracks",
    [("long", "lnog"), ("long", "Long"), ("long", "lon"), ("254", "254", "245", "245")],
    ids=" ".join,
)
def test_a_doubtful_track_is_refused_until_it_is_declared(course, tracks):
    folders = ("p1_spread", "p2_signs", "p3", "p4")
    lines = "".join(
        f'{f} = {{ tracks = ["{t}"] }}\n' for f, t in zip(folders, tracks, strict=False)
    )
    file, top = course / "course.toml", 'format = 1\ntitle = "T"\nseed = 1\n'
    file.write_text(f"{top}[problems]\n{lines}")
    with pytest.raises(UserError, match=f"the track '{tracks[-1]}' may be misspelt") as caught:
        read_course(course)
    remedy = re.search("`(track_names.*)`", str(caught.value))[1]
    file.write_text(f"{top}{remedy}\n[problems]\n{lines}")
    assert read_course(course).tracks.keys() == set(tracks)
    file.write_text(f'{top}track_names = ["{tracks[0]}"]\n[problems]\n{lines}')
    with pytest.raises(UserError, match=f"has no track '{tracks[-1]}'"):
        read_course(course)


def test_a_line_for_an_id_that_two_problems_share_is_refused(course):
    (course / "p3" / "notebook.py").write_text(f"# %% [markdown] {SPREAD}")
    mistype(course, "course.toml", "square_root", "spread")
    with pytest.raises(UserError, match="1_spread and 3 both have the id spread"):
        read_course(course)


def test_more_files_for_students_than_the_grader_takes_are_refused(course):
    (folder := course / "p1_spread" / "for_students").mkdir()
    (folder / "small.csv").write_text("1")
    with (folder / "large.csv").open("wb") as stream:
        stream.truncate(MOST_MEGABYTES * 2**20)
    with pytest.raises(UserError, match=r"large\.csv: the grader takes 32 MB"):
        prepare(course)


def test_a_misnamed_file_is_pointed_out(course):
    (course / "p1_spread" / "checks.py").rename(course / "p1_spread" / "check.py")
    with pytest.raises(UserError, match=r"Did you mean to give check\.py that name"):
        prepare(course)


def test_a_quoted_marker_is_no_typo_and_moves_no_line(course, capsys):
    quoted = f"# Subtract the mean.\n# ```\n{ANSWER}\n# ```\n# [markdown](a.html) has no `tags=[`."
    mistype(course, "notebook.py", "# Subtract the mean.", quoted)
    prepare(course)
    assert not capsys.readouterr().err
    where = mistype(course, "notebook.py", "points=2", "pints=2")
    with pytest.raises(UserError) as caught:
        prepare(course)
    assert place_in(str(caught.value)) == where


def test_what_jupyterlab_adds_on_saving_changes_nothing(toy_copy, toy):
    file = toy_copy / "p1_spread" / "notebook.py"
    header = "# ---\n# jupyter:\n#   kernelspec:\n#     display_name: Python\n#     name: python3\n"
    notes = ' editable=true slideshow={"slide_type": ""} jupyter={"source_hidden": true}'
    text = re.sub(r"(?m)^# %%.*", rf"\g<0>{notes}", file.read_text())
    file.write_text(f"{header}#     language: python\n# ---\n\n{text}\n# %%\n")
    course = read_course(toy_copy)
    saved = assign(load_problem(course.entries[0]), course.seed)
    assert saved.student_notebook == toy[0].student_notebook


def test_files_saved_on_windows_read_the_same(toy_copy, toy):
    for file in (toy_copy / "course.toml", *toy_copy.glob("p1_spread/*.py")):
        file.write_text(file.read_text(), encoding="utf-8-sig", newline="\r\n")
    course = read_course(toy_copy)
    assert (
        assign(load_problem(course.entries[0]), course.seed).grading_files == toy[0].grading_files
    )
