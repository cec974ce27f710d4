"""What must hold of each problem of the shipped course. scripts/recheck.py has the dearer tests."""

import os
import re
import subprocess
import sys
from functools import partial

import pytest

from autograder.cli.common import CORES
from autograder.course.problem.loading import load_problem
from autograder.errors import warn
from autograder.release.dist import audited_student_files
from autograder.verify.verification import verify
from course_utils.checking.answers import without_warnings
from course_utils.explorers import Explorer, set_demo_handler
from tests.solutions.shipped import COURSE

pytestmark = [
    pytest.mark.slow,
    pytest.mark.parametrize("entry", COURSE.entries, ids=lambda entry: entry.name),
]


def test_it_builds_without_a_warning_and_verifies(entry, best_launcher, capsys):
    warn.cache_clear()
    _, built = audited_student_files(COURSE.only([entry.name]), lambda _: None)
    assert capsys.readouterr().err == ""
    verified = verify(built, best_launcher, CORES)
    assert verified.failures + verified.warnings == []


def test_the_source_runs_from_its_own_folder(entry):
    run = subprocess.run(
        [sys.executable, "notebook.py"],
        cwd=entry.folder,
        env=os.environ | {"MPLBACKEND": "agg"},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    assert not re.search("cannot be drawn|Waiting for", run.stdout)


def test_every_figure_draws_with_every_style_of_right_answer(entry, request, monkeypatch):
    monkeypatch.chdir(entry.folder)  # The set-up cell finds figures.py there.
    problem, pictures = load_problem(entry), []
    answer_names = [name for question in problem.questions for name in question.names]
    styles = [
        [q.reference] + [a.source for a in q.attempts if not a.diagnosis]
        for q in problem.questions
        if q.check
    ]

    def draw(demo, *answers):
        shown = demo.build(*answers)
        if not isinstance(shown, Explorer):
            pictures.append(shown)
            return
        pictures.append(shown.first_picture())
        if turn == 0:
            pictures.extend(shown.draw(**values) for values in shown.extremes())

    request.addfinalizer(partial(set_demo_handler, set_demo_handler(draw)))
    for turn in range(min(4, max(map(len, styles)))):
        namespace = {}
        exec(problem.sources("setup")[0], namespace)
        for sources in styles:
            # Attempts have helpers of the same names, so each gets a namespace of its own.
            private = dict(namespace)
            exec(sources[turn % len(sources)], private)
            namespace |= {name: private[name] for name in answer_names if name in private}
        with without_warnings():
            for source in problem.sources("demo"):
                exec(source, namespace)
    assert pictures
    for picture in pictures:
        assert len(picture.description) > 40
        assert not re.search(r"\bnan\b", picture.description)
        assert any(axes.get_xlabel() or axes.get_ylabel() for axes in picture.figure.axes)
