from dataclasses import replace

import pytest
from nbformat.v4 import new_notebook

from autograder.course.problem.model import Block
from autograder.course.settings.config import read_course
from autograder.records.deadline import Deadline
from autograder.release import dist
from autograder.release.handout import handout_notebook
from autograder.release.packing import course_utils_files
from autograder.release.printable import printable_pages
from course_utils.errors import UserError
from tests.support import TOY


def test_the_due_date_is_shown_if_there_is_one(toy):
    blank = [(toy[0].problem, new_notebook())]

    def handout(deadline):
        course = replace(read_course(TOY), deadline=deadline)
        return printable_pages("handout", course, blank)["handout/1_spread.html"]

    due = Deadline("2027-02-05T23:59:00", "Europe/Paris")
    assert b"due Friday 5 February 2027 at 23:59 (Europe/Paris time)" in handout(due)
    assert "· due".encode() not in handout(None)


@pytest.mark.slow
def test_only_a_demo_that_needs_no_answer_shows_its_output(toy):
    demos = ["print(6 * 7)", "demo_root = square_root(9)", "print(demo_root)"]
    body = [*toy[1].problem.body, *(Block("demo", source) for source in demos)]
    built = replace(toy[1], problem=replace(toy[1].problem, body=body))
    files = course_utils_files() | {"checks/2_signs/square_root.py": b""}
    free, direct, indirect = handout_notebook(built, files).cells[-3:]
    assert free.outputs[0].text == "42\n"
    assert "Run the notebook" in direct.source
    assert "Run the notebook" in indirect.source


def test_a_leak_in_a_handout_stops_the_build(tmp_path, monkeypatch):
    monkeypatch.setattr(dist, "executed_key", lambda built, _: built.key_notebook)
    monkeypatch.setattr(dist, "handout_notebook", lambda built, _: built.key_notebook)
    with pytest.raises(UserError, match=r"handout/1_spread\.html holds the model answer"):
        dist.build(read_course(TOY).only(["1_spread"]), tmp_path / "out")
    assert not (tmp_path / "out").exists()
