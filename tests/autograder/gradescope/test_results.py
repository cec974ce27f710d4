"""What students and staff see on Gradescope. The container itself is tested end to end."""

import io
import itertools
import json
import zipfile
from dataclasses import replace
from types import SimpleNamespace

import grimp
import pytest

from autograder.course.settings.config import read_course
from autograder.gradescope import turns
from autograder.gradescope.assignment import ASSIGNMENT_FILE, Assignment
from autograder.gradescope.grading import grade_submission, read_submission
from autograder.gradescope.results import Results
from autograder.records.storing import from_json
from autograder.release.grading_zips import grading_zips
from autograder.release.packing import write_files, zip_bytes
from course_utils.engine.marks import Mark, ungraded
from course_utils.engine.sandbox.limits import Clock, Limits, OutOfTime
from course_utils.notebook_file.manifest import Question
from course_utils.notes import Note, NoteKind
from tests.support import RIGHT, TOY, at_once, scores_in, solved, solved_bytes


def assignment_in(data):
    return from_json(Assignment, zipfile.ZipFile(io.BytesIO(data)).read(ASSIGNMENT_FILE))


def out_of_time(name):
    return ungraded(Question(name, "code", 4, (name,)), NoteKind.OUT_OF_TIME)


@pytest.fixture(scope="module")
def zips(toy):
    return grading_zips(read_course(TOY), toy)


@pytest.fixture
def submit(zips, best_launcher, tmp_path_factory):
    def run(files, data=zips["homework.zip"], launcher=best_launcher, **limits):
        folder, assignment = tmp_path_factory.mktemp("upload"), assignment_in(data)
        file = tmp_path_factory.mktemp("results") / "results.json"
        write_files(folder, files)
        works = read_submission(folder, assignment)
        results = Results(assignment, works, file)
        results.write()
        grade_submission(works, assignment, results, launcher, Limits(**limits))
        return json.loads(file.read_text(encoding="utf-8"))

    return run


@pytest.fixture
def both(toy):
    return {"a.ipynb": solved_bytes(toy[0]), "b (1).ipynb": solved_bytes(toy[1])}


def test_a_zip_ships_every_module_that_its_grader_imports(zips):
    graph = grimp.build_graph("autograder", cache_dir=None)
    starts = ("autograder.gradescope.__main__",)
    needed = {module for start in starts for module in graph.find_upstream_modules(start)}
    files = zipfile.ZipFile(io.BytesIO(zips["homework.zip"])).namelist()
    modules = {file.removesuffix(".py").removesuffix("/__init__") for file in files}
    assert {f"runner/{module.replace('.', '/')}" for module in needed} <= modules


def test_a_hand_in_and_loose_notebooks_get_full_marks(submit, both, toy):
    points = {q.id: q.points for a in toy for q in a.problem.questions if q.check}
    for files in (both, {"hand_in.zip": zip_bytes(both)}):
        results = submit(files)
        assert scores_in(results) == points
        assert results["score"] == sum(points.values())
        assert {test["status"] for test in results["tests"]} == {"passed"}


def test_each_zip_grades_its_own_notebooks(zips):
    assert {name: list(assignment_in(data).whole) for name, data in zips.items()} == {
        "homework.zip": ["1_spread", "2_signs"],
        "homework_long.zip": ["1_spread", "2_signs"],
        "homework_short.zip": ["1_spread"],
        "1_spread.zip": ["1_spread"],
        "2_signs.zip": ["2_signs"],
    }


def test_no_zip_holds_a_model_answer_or_a_rubric(zips, toy):
    written = next(q for q in toy[0].problem.questions if q.kind == "written")
    secrets = ["np.sum(x)", written.rubric[0].text, written.answer[-1].source.splitlines()[0]]
    for data in zips.values():
        archive = zipfile.ZipFile(io.BytesIO(data))
        text = "".join(archive.read(name).decode(errors="ignore") for name in archive.namelist())
        assert [s for s in secrets if s in text or json.dumps(s)[1:-1] in text] == []


def test_a_problem_that_does_not_count_adds_nothing(submit, both, toy):
    course = read_course(TOY)
    entries = (replace(course.entries[0], counts=False, tracks=("../a",)), course.entries[1])
    zips = grading_zips(replace(course, entries=entries), toy)
    results = submit(both, zips["homework.zip"])
    assert results["score"] == scores_in(results)["square_root"]
    assert "homework_..%2Fa.zip" in zips


def test_what_shows_at_once_does_not_depend_on_hidden_tests(submit, both, toy):
    telling = (
        "seen = []\ndef centre(x):\n    seen.append(x)\n"
        "    if len(x) not in (2, 4) or len(seen) > 2: raise ValueError(seen)\n"
        "    return x - np.mean(x)"
    )
    other = solved_bytes(toy[0], centre=telling, robust_centre='robust_centre = "mean"')
    honest, prying = submit(both), submit(both | {"a.ipynb": other})
    assert at_once(prying) == at_once(honest)
    assert "ValueError" in json.dumps(prying)
    assert prying["score"] < honest["score"]


def test_a_public_failure_shows_at_once_as_plain_text(submit, toy):
    results = submit({"a.ipynb": solved_bytes(toy[0], spread="def spread(x):\n    return 0 <x> 1")})
    assert "✗ spread: " in at_once(results)
    assert "return 0 <x> 1" in at_once(results)
    assert results["test_output_format"] == results["output_format"] == "text"


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({}, "not handed in"),
        ({"answers.pdf": b"%PDF"}, "answers.pdf. The upload holds no notebook"),
        ({"2_signs.ipynb": b'{"cells": ['}, "cut short or damaged"),
        (None, "does not grade 1_spread"),
    ],
)
def test_a_wrong_upload_is_explained_at_once(submit, zips, toy, files, words):
    files = {"2_signs.ipynb": solved_bytes(toy[0])} if files is None else files
    results = submit(files, zips["2_signs.zip"])
    assert results["score"] == 0
    assert words in at_once(results)
    assert "upload hand_in.zip" in at_once(results)


def test_a_fault_of_the_graders_own_is_no_score(submit, both):
    results = submit(both, launcher=None)
    assert set(scores_in(results).values()) == {None}
    assert "THE SCORE IS INCOMPLETE" in [test["name"] for test in results["tests"]]


@pytest.mark.parametrize("looks", [1, 8, 16, 24])
def test_running_out_of_time_never_changes_a_mark(submit, toy, monkeypatch, looks):
    late_helper = {
        "centre": "def centre(x):\n    return x - middle(x)",
        "robust_centre": 'robust_centre = "median"\nmiddle = np.mean',
    }
    files = {"a.ipynb": solved_bytes(toy[0], **late_helper)}
    unhurried = scores_in(submit(files))

    def stop_if_late(clock):
        clock.looks = getattr(clock, "looks", 0) + 1
        if clock.looks >= looks:
            raise OutOfTime

    monkeypatch.setattr(Clock, "stop_if_late", stop_if_late)
    # One turn for each notebook.
    monkeypatch.setattr(turns, "time", SimpleNamespace(monotonic=lambda: float("inf")))
    results = submit(files)
    assert str(Note(NoteKind.OUT_OF_TIME)) in json.dumps(results)
    assert all(score in (None, unhurried[name]) for name, score in scores_in(results).items())


def test_a_second_turn_gives_the_marks_of_an_unhurried_run(submit, toy, monkeypatch):
    # Testing the formula runs its cell again, and only then can `spread` use it.
    notebook = solved(
        toy[0],
        spread="def spread(x):\n    return coin_variance != 0 and (min(x), max(x))",
        coin_variance=RIGHT["coin_variance"] + " * one",
    )
    notebook["cells"] += [{"cell_type": "code", "source": code} for code in ("one = 1", "pass")]
    files = {"a.ipynb": json.dumps(notebook).encode()}
    unhurried, grade, calls = scores_in(submit(files)), turns.grade_notebook, itertools.count()

    def cut_short_every_other_time(*arguments):
        cut = [] if next(calls) % 2 else [out_of_time("spread")]
        return [m for m in grade(*arguments) if not cut or m.question != "spread"] + cut

    monkeypatch.setattr(turns, "grade_notebook", cut_short_every_other_time)
    assert unhurried["spread"] == 4
    assert scores_in(submit(files)) == unhurried
    assert next(calls) == 4


@pytest.mark.parametrize(
    "answer",
    [
        "def spread(x):\n    hoard = np.ones(10**7); time.sleep(2)\n    return min(x), max(x)",
        "ends = (hoard := np.ones(10**7)).size and (time.sleep(2) or (min, max))\n"
        "def spread(x):\n    return ends[0](x), ends[1](x)",
    ],
)
def test_a_machine_short_of_memory_fails_no_right_answer(submit, toy, answer):
    files = {"a.ipynb": solved_bytes(toy[0], spread=f"import time\n{answer}")}
    results = submit(files, memory=40 * 2**20)
    assert scores_in(results)["spread"] is None
    assert scores_in(results)["centre"]
    assert "needs more memory" in at_once(results)


def test_notebooks_that_hang_starve_no_other(monkeypatch):
    seconds = {
        "three hangs": {"a": 20, "b": 20, "c": 20, "right": 1},
        **{f"quick {n}": {f"quick {n}": 1} for n in range(5)},
        **{f"endless {n}": {f"{n} {q}": 20 for q in range(20)} for n in range(2)},
    }
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)

    def grade_notebook(costs, _suite, _launcher, limits, only):
        ends = list(itertools.accumulate([clock.now, *map(costs.get, only)]))[1:]
        clock.now = min(ends[-1], limits.stop_at)
        return [
            Mark(q, "timeout" if costs[q] > 1 else "correct", 0, 1)
            if end <= limits.stop_at
            else out_of_time(q)
            for q, end in zip(only, ends, strict=True)
        ]

    monkeypatch.setattr(turns, "time", clock)
    monkeypatch.setattr(turns, "grade_notebook", grade_notebook)
    suites = {
        name: SimpleNamespace(
            outline=SimpleNamespace(questions=[SimpleNamespace(id=q) for q in qs])
        )
        for name, qs in seconds.items()
    }
    taken = turns.grade_in_turns(seconds, suites, None, Limits(stop_at=370))
    statuses = {mark.question: mark.status for _, marks in taken for mark in marks}
    assert [q for q, status in statuses.items() if status == "correct"] == [
        "right",
        *(f"quick {n}" for n in range(5)),
    ]
    assert (len(statuses), clock.now) == (49, 370)


def test_no_hidden_input_is_shown_even_after_publication(submit, toy):
    centre = "def centre(x):\n    assert not x[0] % 1, ('SEC' + 'RET', x)\n    return x - x.mean()"
    results = json.dumps(submit({"a.ipynb": solved_bytes(toy[0], centre=centre)}))
    assert "`centre` raised AssertionError" in results
    assert "SECRET" not in results
