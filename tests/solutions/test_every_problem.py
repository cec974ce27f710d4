"""What must hold of each problem of the shipped course."""

import io
import os
import re
import subprocess
import sys
from collections import Counter
from contextlib import redirect_stderr
from dataclasses import replace
from functools import cache, partial

import pytest

from autograder.cli.common import CORES
from autograder.course.settings.config import SHIPPED_COURSE, read_course
from autograder.errors import warn
from autograder.release.dist import audited_student_files
from autograder.verify.verification import verify
from course_utils.checking.answers import without_warnings
from course_utils.explorers import Explorer, set_demo_handler
from scripts import mutate

COURSE = read_course(SHIPPED_COURSE)
SEEDS = [COURSE.seed, 1]
# A problem's tests run in one process, so that they share its builds.
ENTRIES = [
    pytest.param(e, id=e.name, marks=pytest.mark.xdist_group(e.name)) for e in COURSE.entries
]
pytestmark = [pytest.mark.slow, pytest.mark.parametrize("entry", ENTRIES)]


@cache
def build(entry, seed):
    """Build and audit one problem as `statml verify` does. It must draw no warning."""
    warn.cache_clear()
    with redirect_stderr(io.StringIO()) as warnings:
        course = replace(read_course(SHIPPED_COURSE).only([entry.name]), seed=seed)
        _, (built,) = audited_student_files(course, lambda _: None)
    assert not warnings.getvalue()
    return built


@pytest.mark.parametrize("seed", SEEDS)
def test_verify(entry, seed, best_launcher):
    assert verify([build(entry, seed)], best_launcher, CORES).failures == []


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


def test_mutants_lose_marks(entry, best_launcher):
    outcomes = mutate.outcomes(partial(build, entry), SEEDS, best_launcher, CORES)
    escaped = [m.description for m, outcome in outcomes.items() if outcome == mutate.ESCAPED]
    assert mutate.share_caught(Counter(outcomes.values())) >= mutate.GOAL, escaped


def test_every_figure_draws_with_every_style_of_right_answer(entry, request):
    problem, pictures = build(entry, COURSE.seed).problem, []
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
            own = dict(namespace)
            exec(sources[turn % len(sources)], own)
            namespace |= {n: own[n] for q in problem.questions for n in q.names if n in own}
        with without_warnings():
            for source in problem.sources("demo"):
                exec(source, namespace)
    assert pictures
    for picture in pictures:
        assert len(picture.description) > 40
        assert not re.search(r"\bnan\b", picture.description)
        assert any(axes.get_xlabel() or axes.get_ylabel() for axes in picture.figure.axes)
