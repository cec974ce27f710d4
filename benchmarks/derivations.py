"""How long a student's check of each derivation takes, its typesetting included."""

import time
from contextlib import suppress
from typing import Any

import sympy

from autograder.course.problem.answer_cells import lines_in, with_lines
from autograder.course.problem.loading import load_problem
from autograder.course.settings.config import SHIPPED_COURSE, read_course
from autograder.release.stored_tests import stored_tests
from course_utils.algebra.typesetting import chain_latex
from course_utils.checking import check, codec
from course_utils.checking.derivations import last_reviews
from course_utils.checking.verdict import CheckFailed


def chains(lines: list[str]) -> dict[str, list[str]]:
    first, *_, last_step, goal = lines
    return {
        "right": lines,
        # No known slip explains it, so every one is tried.
        "a false line": [*lines[:-1], f"({goal}) * 1.234 + 5"],
        "40 lines": [first, *[last_step] * 38, goal],
        "a huge line": [first, f"sp.Add(*[({lines[1]} + shift)**2 for shift in range(300)])"],
    }


def seconds(name: str, source: str, stored: str) -> float:
    namespace: dict[str, Any] = {"sp": sympy}
    exec(source, namespace)
    began = time.perf_counter()
    with suppress(CheckFailed):
        check(namespace, stored)
    if name in last_reviews:
        review, _ = last_reviews[name]
        chain_latex(namespace[name], review.lines_that_hold, bool(review.false_values))
    return time.perf_counter() - began


def main() -> None:
    course = read_course(SHIPPED_COURSE)
    for problem in map(load_problem, course.entries):
        for question in (q for q in problem.questions if q.kind == "derivation"):
            public = stored_tests(problem, question, course.seed)[0].stored
            for number, (label, lines) in enumerate(chains(lines_in(question.reference)).items()):
                # A check remembers the lines that it has judged. A new text starts it afresh.
                afresh = public | {"derivation": public["derivation"] + " " * number}
                source = with_lines(question.reference, lines)
                taken = seconds(question.id, source, codec.dumps(afresh))
                print(f"{question.id}, {label}: {taken:.2f} s")


if __name__ == "__main__":
    main()
