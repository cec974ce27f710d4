"""A small otter assignment, as a master, as a zip, and as students' work."""

import io
import json
import sys
import zipfile

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_raw_cell

from autograder.release.packing import write_files
from tests.classroom import command
from tests.support import read_scores

KERNEL = {"kernelspec": {"name": "python3", "language": "python", "display_name": "Python 3"}}
BEGIN, END = "<!-- BEGIN QUESTION -->", "<!-- END QUESTION -->"
PLACEHOLDER = "_Type your answer here, replacing this text._"
PROMPT = "Why does doubling every rainfall double their mean?"
SECRET = "31415"
RIGHT = {
    "double": "def double(x):\n    return 2 * x",
    "total": "total = sum(map(int, open('data/rain.csv').read().split()))",
    "draw": "draw = random.random()",
    "why": "The mean is linear.",
}


def ok_test(name, *cases, points=None):
    """Each case is its doctest, and whether it is hidden."""
    listed = [{"code": code, "hidden": is_hidden} for code, is_hidden in cases]
    test = {"name": name, "points": points, "suites": [{"cases": listed}]}
    return f"OK_FORMAT = True\ntest = {test!r}\n"


TESTS = {
    "double": ok_test(
        "double", (">>> double(1)\n2", False), (f">>> double({SECRET})\n62830", True), points=2
    ),
    "total": (
        "from otter.test_files import test_case\nOK_FORMAT = False\nname = 'total'\n"
        "@test_case(points=3)\ndef test_total(total):\n    assert total == 12\n"
    ),
    # Python's first random number after the seed 7.
    "draw": ok_test("draw", (">>> round(draw, 4)\n0.3238", False)),
}


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def autograder_zip(tests=TESTS, files=(), **config):
    return zipped(
        {
            "otter_config.json": json.dumps({"seed": 7} | config),
            "files/data/rain.csv": "3\n4\n5\n",
            **{f"tests/{name}.py": text for name, text in tests.items()},
            **dict(files),
        }
    )


def cells_of_work(**changes):
    answers = RIGHT | changes
    cells = [new_code_cell("import otter, random\ngrader = otter.Notebook()")]
    for name in TESTS:
        cells.append(new_markdown_cell(f"Set `{name}`."))
        cells += [new_code_cell(answers[name]), new_code_cell(f'grader.check("{name}")')]
    return cells + [
        new_markdown_cell(text) for text in (f"{BEGIN}\n\n{PROMPT}", answers["why"], END)
    ]


def saved(cells, **metadata):
    return nbformat.writes(new_notebook(cells=cells, metadata=KERNEL | metadata)).encode()


def work(*more_cells, **changes):
    return saved([*cells_of_work(**changes), *more_cells])


def master(config="", points="points: 4", **changes):
    answers = RIGHT | changes
    tests = {
        "double": f"def test_it(double):\n    assert double({SECRET}) == 62830\ntest_it(double)",
        "total": "def test_it(total):\n    assert total == 12\ntest_it(total)",
        "draw": "def test_it(draw):\n    assert round(draw, 4) == 0.3238\ntest_it(draw)",
    }
    config = config or "generate: {seed: 7}"
    cells = [
        new_raw_cell(f"# ASSIGNMENT CONFIG\nfiles: [data]\ntests: {{ok_format: false}}\n{config}"),
        new_code_cell("import random"),
    ]

    def question(settings, prompt, solution, *rest):
        return [
            new_raw_cell(f"# BEGIN QUESTION\n{settings}"),
            new_markdown_cell(prompt),
            *(new_raw_cell("# BEGIN SOLUTION"), solution, new_raw_cell("# END SOLUTION")),
            *rest,
            new_raw_cell("# END QUESTION"),
        ]

    for name, test in tests.items():
        block = [new_raw_cell("# BEGIN TESTS"), new_code_cell(test), new_raw_cell("# END TESTS")]
        solution = new_code_cell(f"{answers[name]} # SOLUTION")
        cells += question(f"name: {name}", f"Set `{name}`.", solution, *block)
    model = new_markdown_cell("By linearity of sums.")
    return saved(cells + question(f"name: why\nmanual: true\n{points}", PROMPT, model))


def try_grading(ta, course, uploads, *options):
    """`course` holds the files of the assignment, the one to name first."""
    write_files(ta.folder, course)
    write_files(ta.folder / "class", uploads)
    options += ("--course", ta.folder / next(iter(course)), "--python", sys.executable)
    return command("grade", ta.folder / "class", "--out", ta.results, "--jobs", 2, *options)


def grade(ta, course, uploads, *options):
    run = try_grading(ta, course, uploads, *options)
    assert run.exit_code == 0, run.output
    return run.output


def rows_of(ta, student):
    return {row["question"]: row for row in read_scores(ta.results) if row["student"] == student}


def scores_of(ta, student):
    return [float(rows_of(ta, student)[name]["score"]) for name in TESTS]
