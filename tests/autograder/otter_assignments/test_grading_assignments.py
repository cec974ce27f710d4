"""An otter assignment goes from its zip or master to the exports."""

import json
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbformat import from_dict
from nbformat.v4 import new_code_cell, new_markdown_cell

from course_utils.engine.sandbox import launchers
from course_utils.engine.sandbox.ways import Way
from tests import settling
from tests.classroom import Laptop, command
from tests.otter_assignment import (
    PLACEHOLDER,
    PROMPT,
    RIGHT,
    SECRET,
    TESTS,
    autograder_zip,
    cells_of_work,
    grade,
    master,
    ok_test,
    rows_of,
    saved,
    scores_of,
    try_grading,
    work,
    zipped,
)

ZIP = {"hw3-autograder_2027.zip": autograder_zip(points_possible=60)}
MASTERS_DATA = {"data/rain.csv": b"3\n4\n5\n"}
ONLY_FOR_ONE = "def double(x):\n    return 2"
AS_IN_A_KERNEL = """\
%autosave 0
import getpass
In = otter.__version__, getpass.getuser()
total = 12"""
# Each student's notebook, and the scores that otter gives it.
SAME_AS_OTTER = {
    "right": (work(), [2, 3, 1]),
    "hidden": (work(double=ONLY_FOR_ONE), [1, 3, 1]),
    "blank": (work(total="total = ...", why=PLACEHOLDER), [2, 0, 1]),
    "reused": (work(new_code_cell("total = 0"), new_code_cell("grader.check_all()")), [2, 3, 1]),
    "checked_again": (work(new_code_cell("total = 0\ngrader.check('total')")), [2, 0, 1]),
    "unchecked": (saved([new_code_cell(RIGHT["double"]), new_code_cell("total = 12")]), [2, 3, 0]),
    "stopped": (work(total="total = 1\n1 / 0\ntotal = 12"), [2, 0, 1]),
    "magics": (work(total="%%time\ntotal = 12", draw=f"!true\n{RIGHT['draw']}"), [2, 3, 1]),
    "kernel": (work(total=AS_IN_A_KERNEL), [2, 3, 1]),
    "metadata": (
        work(
            new_code_cell("double = 0"),
            new_code_cell("grader.check_all()"),
            new_code_cell("draw = 0\ngrader.check('draw')", metadata={"tags": ["otter_ignore"]}),
            new_code_cell("grader.check('double')", metadata={"tags": ["skip-execution"]}),
            new_code_cell("total = 0", metadata={"otter": {"tests": ["total"]}}),
        ),
        [2, 0, 1],
    ),
}
EXPORT = {
    "hw3.ipynb": work(double="from helper import double", why=PLACEHOLDER),
    "helper.py": RIGHT["double"],
    ".OTTER_LOG": "not a pickle",
}
OTHERS = {
    "export.zip": zipped(EXPORT),
    "with_pdf.zip": zipped({"hw3.ipynb": work(why=PLACEHOLDER), "hw3.pdf": "%PDF"}),
    "crash.ipynb": work(double=f"{RIGHT['double']}\nimport os\nos._exit(3)"),
    "hang.ipynb": work(double="def double(x):\n    while True: pass"),
    "package.ipynb": work(double="%pip install barometer\nfrom barometer import double"),
    "shell.ipynb": work(total="lines = !cat data/rain.csv\ntotal = sum(map(int, lines))"),
    # No error leads from these two notebooks' last answers back to the cell that stopped.
    "slow.ipynb": work(total="total, draws = 12, [0]\nwhile True: pass", draw="draw = draws[0]"),
    "process.ipynb": work(total="import os\ntotal = 12\nos.fork()", draw="draw = 0"),
    "below.ipynb": work(new_markdown_cell("Since sums are linear."), why=PLACEHOLDER),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    ta = Laptop(tmp_path_factory.mktemp("otter") / "Tess")
    uploads = {f"{name}.ipynb": notebook for name, (notebook, _) in SAME_AS_OTTER.items()}
    grade(ta, ZIP, uploads | OTHERS, "--timeout", 0.5)
    return ta


@pytest.fixture
def copy(graded, tmp_path):
    return Laptop(shutil.copytree(graded.folder, tmp_path / "Tess"))


def ask(ta, path, body=None, question="written_1", **query):
    query |= {"notebook": "assignment", "question": question}
    method = "POST" if body else "GET"
    return ta.client().open(f"/token/{path}", method=method, query_string=query, json=body).json


def give_points(ta, typed):
    return settling.try_settling(ta, settling.cards(ta, topic="points"), "points", typed)


def totals(ta):
    return {row[0]: (row[-2], row[-1]) for row in ta.table("totals.csv")}


def test_scores_of_a_class(graded):
    scores = {name: scores_of(graded, name) for name in SAME_AS_OTTER}
    assert scores == {name: expected for name, (_, expected) in SAME_AS_OTTER.items()}
    assert scores_of(graded, "export") == scores_of(graded, "crash") == [2, 3, 1]
    assert scores_of(graded, "hang") == scores_of(graded, "package") == [0, 3, 1]
    assert rows_of(graded, "hang")["double"]["status"] == "timeout"
    assert "--timeout" in rows_of(graded, "hang")["double"]["message"]
    assert rows_of(graded, "blank")["total"]["status"] == "blank"
    assert rows_of(graded, "blank")["written_1"]["status"] == "blank"
    assert "ZeroDivisionError" in rows_of(graded, "stopped")["total"]["message"]


def test_doubts_of_a_class(copy):
    give_points(copy, "1")
    cards = {(card["label"], card["question"]) for card in settling.cards(copy)}
    assert cards == {
        ("Everyone", "written_1"),
        ("package", "double"),
        ("hang", "double"),
        ("slow", "draw"),
        ("process", "draw"),
        ("shell", "total"),
        ("below", "written_1"),
        ("unchecked", "written_1"),
        # Its answer is blank, and its helper.py might hold it.
        ("export", ""),
    }


@pytest.mark.slow
def test_stock_otter_agrees(graded, tmp_path):
    student = "metadata"
    notebook, archive = graded.folder / f"class/{student}.ipynb", graded.folder / next(iter(ZIP))
    otter = [sys.executable, "-m", "otter", "run", notebook, "-a", archive, "-o", tmp_path]
    subprocess.run(otter, check=True, capture_output=True)
    results = json.loads((tmp_path / "results.json").read_text())
    by_name = {test["name"]: test.get("score") for test in results["tests"]}
    assert scores_of(graded, student) == [by_name[name] for name in TESTS]
    assert float(totals(graded)[student][0]) == results["score"]


def test_the_export_waits_for_points_and_marks(copy):
    assert (
        "everyone: written_1: The assignment does not say"
        in copy.run("export", "--to", "csv").output
    )
    assert "as a number" in give_points(copy, "four")["error"]
    give_points(copy, "4")
    assert totals_after_export(copy)["right"][1].startswith("unfinished")
    page = ask(copy, "question")
    assert page["points"] == 4 and PROMPT in page["prompt"]
    item = {"text": "Names linearity", "points": 1, "review": False}
    ask(copy, "decide", {"kind": "added", "about": "", "value": item})
    (added,) = [each["id"] for each in ask(copy, "question")["rubric"]]
    ask(copy, "judge", {"action": "full", "seen": [added]}, student="right")
    ask(copy, "judge", {"action": "toggle", "item": added, "seen": [added]}, student="hidden")
    found = totals_after_export(copy)
    assert "(of 64)" in found["student"][0]
    assert (found["right"], found["hidden"]) == (("64", "final"), ("51", "final"))


def test_a_mark_comes_back_when_the_points_change(copy):
    def state_and_score():
        (row,) = [row for row in ask(copy, "question")["rows"] if row["student"] == "right"]
        return row["isOpen"], row["score"]

    ask(copy, "judge", {"action": "full", "seen": []}, student="right")
    give_points(copy, "4")
    assert state_and_score() == (True, None)
    ask(copy, "judge", {"action": "full", "seen": []}, student="right")
    assert state_and_score() == (False, 4)
    give_points(copy, "6")
    assert state_and_score() == (True, None)
    ask(copy, "judge", {"action": "keep", "seen": []}, student="right")
    assert state_and_score() == (False, 4)


def totals_after_export(ta, target="csv", *options):
    run = ta.run("export", "--to", target, "--allow-unfinished", *options)
    assert "Wrote" in run.output, run.output
    return totals(ta)


def test_feedback_shows_a_hidden_test_only_on_request(copy):
    page = copy.results / "feedback" / "hidden.html"
    totals_after_export(copy, "feedback")
    assert "Tests that failed: 2." in page.read_text() and SECRET not in page.read_text()
    assert SECRET not in (copy.results / "scores.csv").read_text()
    totals_after_export(copy, "feedback", "--release", "hidden")
    assert SECRET in page.read_text()


def test_points_merge_and_conflict(copy):
    omar, uma = copy.copy("Omar"), copy.copy("Uma")
    give_points(omar, "4")
    give_points(uma, "5")
    copy.run("merge", omar.results)
    assert ask(copy, "question")["points"] == 4
    copy.run("merge", uma.results)
    assert settling.cards(copy, topic="points")[0]["isOpen"]


@pytest.mark.slow
def test_a_test_that_all_attempts_fail_is_one_doubt_until_it_is_corrected(ta):
    faulty = TESTS | {"draw": ok_test("draw", (">>> import barometer", True))}
    uploads = {"ada.ipynb": work(), "bo.ipynb": work(draw="draw = ...", total="total = ...")}
    output = grade(ta, {"hw3-autograder.zip": autograder_zip(faulty)}, uploads)
    assert output.count("Everyone who attempted this (1 in all) fails test 1") == 1
    (card,) = settling.cards(ta, topic="tests")
    assert not settling.cards(ta, topic="answer")
    assert "import barometer" in settling.evidence(ta, card["student"], "tests")
    give_points(ta, "0")
    assert ta.run("export", "--to", "csv").exit_code == 1
    settling.settle(ta, card["student"], topic="tests")
    assert ta.run("export", "--to", "csv").exit_code == 0

    (ta.folder / "hw3-autograder.zip").write_bytes(autograder_zip())
    assert "another set of tests" in ta.run("export", "--to", "csv").output
    # The zip and the environment are remembered.
    assert command("grade", ta.folder / "class", "--out", ta.results).exit_code == 0
    assert scores_of(ta, "ada") == [2, 3, 1] and not settling.cards(ta, topic="tests")

    cells = cells_of_work()
    for cell in cells:
        cell.source = "Something else entirely." if cell.cell_type == "markdown" else cell.source
    run = try_grading(ta, ZIP, dict.fromkeys(uploads, saved(cells)))
    assert "ask other questions" in run.output


@pytest.mark.slow
def test_a_master_gives_points_and_model_answers_and_must_pass_its_own_tests(ta):
    uploads = {"ada.ipynb": work(), "bo.ipynb": work(double=ONLY_FOR_ONE)}
    grade(ta, {"hw3.ipynb": master(total="total = 11"), **MASTERS_DATA}, uploads)
    (card,) = settling.cards(ta)
    assert (card["label"], card["question"]) == ("Everyone", "total")
    page = ask(ta, "question", question="why")
    assert page["points"] == 4 and "By linearity" in page["model"]
    assert "The mean is linear" in ask(ta, "answer", question="why", student="ada")["html"]
    grade(ta, {"hw3.ipynb": master()}, uploads)
    assert not settling.cards(ta)
    assert (scores_of(ta, "ada"), scores_of(ta, "bo")) == ([1, 1, 1], [0, 1, 1])
    for target in ("report", "similarity"):
        totals_after_export(ta, target)
        assert (ta.results / f"{target}.html").is_file()


@pytest.mark.slow
def test_a_masters_manual_questions_each_count_once(ta):
    notebook = nbformat.reads(master().decode(), as_version=4)
    for cell in notebook.cells:
        cell.source = cell.source.replace("name: total", "name: total\nmanual: true\npoints: 2")
        cell.source = cell.source.replace("name: draw", "name: draw\nexport: true\npoints: [3]")
    # The last question again, under the same name.
    cells = [
        *notebook.cells,
        *(from_dict(dict(c) | {"id": f"{c.id}b"}) for c in notebook.cells[-6:]),
    ]
    grade(ta, {"hw3.ipynb": saved(cells), **MASTERS_DATA}, {"ada.ipynb": work()})
    points = {name: float(row["max_score"]) for name, row in rows_of(ta, "ada").items()}
    assert points == {"double": 1, "total": 2, "draw": 3, "total_written": 0, "why": 4, "why_2": 4}
    assert [card["question"] for card in settling.cards(ta, topic="points")] == ["total_written"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("prefix", "student", "module"),
    [
        ("liada_LATE_101_5001_", "101", "my_helper-1.py"),
        ("Ada Li_7_assignsubmission_file_", "7", "my_helper.py"),
        ("HW3_ali_attempt_2026-10-05-20-30-10_", "ali", "my_helper.py"),
        ("12345-6789 - Ada Li - Dec 3, 2026 905 PM - ", "12345", "my_helper.py"),
    ],
)
def test_files_that_an_lms_renamed_get_their_names_back(ta, prefix, student, module):
    files = {
        "hw3.ipynb": work(
            double="from my_helper import double", total="total = int(open('day-1.txt').read())"
        ),
        module: RIGHT["double"].encode(),
        "day-1.txt": b"12",
    }
    grade(ta, ZIP, {prefix + name: content for name, content in files.items()})
    assert scores_of(ta, student) == [2, 3, 1]


@pytest.mark.slow
def test_a_wide_table_prints_as_in_a_kernel(ta):
    wide = "pandas.DataFrame([range(10**6, 10**6 + 15)])"
    tests = TESTS | {"total": ok_test("total", (f">>> '...' in repr({wide})\nFalse", False))}
    grade(ta, {"hw.zip": autograder_zip(tests)}, {"ada.ipynb": work(total="import pandas")})
    assert scores_of(ta, "ada") == [2, 1, 1]


@pytest.mark.slow
def test_an_error_that_ends_a_hidden_test_is_not_quoted(ta):
    ending = TESTS["total"].replace("assert total == 12", f"raise SystemExit({SECRET})")
    tests = TESTS | {"total": ending.replace("points=3", "points=3, hidden=True")}
    notebook = saved([cells_of_work()[0], new_code_cell("total = 1\ngrader.check('total')")])
    grade(ta, {"hw.zip": autograder_zip(tests)}, {"ada.ipynb": notebook})
    message = rows_of(ta, "ada")["total"]["message"]
    assert "SystemExit" in message and SECRET not in message


@pytest.mark.slow
def test_a_child_reads_neither_the_zip_nor_other_work(ta, confined):
    paths = [ta.folder / next(iter(ZIP)), ta.folder / "class" / "ada.ipynb"]
    readers = {
        f"{n}.ipynb": work(total=f"open({str(path)!r})\ntotal = 12") for n, path in enumerate(paths)
    }
    grade(ta, ZIP, {"ada.ipynb": work(), **readers})
    assert [scores_of(ta, name)[1] for name in ("ada", "0", "1")] == [3, 0, 0]


@pytest.mark.slow
@pytest.mark.parametrize("way", ["under_landlock", "unconfined"])
def test_other_ways_to_run_give_the_same_scores(ta, request, monkeypatch, way):
    request.getfixturevalue(way)
    monkeypatch.setattr(launchers, "ways_of_this_system", lambda: [Way.LANDLOCK])
    options = ["--unconfined"] if way == "unconfined" else []
    output = grade(ta, ZIP, {"ada.ipynb": work(), "bo.ipynb": work(double=ONLY_FOR_ONE)}, *options)
    assert ("NOT confined" if options else "Landlock") in output
    assert (scores_of(ta, "ada"), scores_of(ta, "bo")) == ([2, 3, 1], [1, 3, 1])
