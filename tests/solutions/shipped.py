"""The shipped course's problems and their tests, each loaded or built once."""

from dataclasses import replace
from functools import cache

from autograder.course.problem.loading import load_problem
from autograder.course.settings.config import SHIPPED_COURSE, read_course
from autograder.release.stored_tests import stored_tests
from course_utils.checking import check, codec
from course_utils.checking.verdict import CheckFailed

COURSE = read_course(SHIPPED_COURSE)


@cache
def problems(edition):
    return [load_problem(replace(entry, edition=edition)) for entry in COURSE.entries]


@cache
def questions():
    """Each question with its problem, by its id."""
    return {q.id: (problem, q) for problem in problems("full") for q in problem.questions}


@cache
def stored(name):
    """A question's tests, with the public one first."""
    return stored_tests(*questions()[name], COURSE.seed)


def run(test, namespace):
    helpers = {}
    exec(test.code, helpers)
    check(namespace, codec.dumps(test.stored), helpers.get("judge"))


def failures(name, answer):
    """The verdict of each test that the answer fails."""
    verdicts = []
    for test in stored(name):
        try:
            run(test, {name: answer})
        except CheckFailed as failure:
            verdicts.append(failure.verdict)
    return verdicts
