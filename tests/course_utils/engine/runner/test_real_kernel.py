"""Marks agree with what each check says in a real kernel, on generated notebooks.

The kernel gets the hidden tests too, so that each check gives a whole score. Its copy of a notebook
also has a probe after each version, which says what a check there would have seen.
Set STATML_NOTEBOOKS to try more notebooks.
"""

import json
import os
import random
from dataclasses import dataclass

import pytest

from course_utils.engine.runner.notebook_run import grade_notebook
from course_utils.engine.sandbox.limits import Limits
from course_utils.notebook_file.reading import Cell
from tests.kernel import Kernel, student_folder

BODIES = {
    "centre": [
        "x - x.mean()",
        "x + SIGN * x.mean()",
        "x - middle(x)",
        "x - x.mean() * (len(x) > 1)",
        "x",
        "x[99]",
    ],
    "spread": ["(min(x), max(x))", "(min(centre(x)) + x.mean(), max(x))", "(max(x), min(x))"],
}
FUNCTION_FORMS = [
    "def {name}(x):\n    return {body}",
    "def {name}(x):\n    return {body}",
    "{name} = lambda x: {body}",
    "def mine(x):\n    return {body}\n{name} = mine",
    "if True:\n    def {name}(x):\n        return {body}",
    "@(lambda f: lambda x: f(x))\ndef {name}(x):\n    return {body}",
]
VALUES = {
    "coin_variance": ["p * (1 - p)", "p - p**2", "p * (1 + SIGN * p)", "p", "0.25"],
    "robust_centre": ['"median"', '"Median"', '"mean"'],
}
QUESTIONS = [*BODIES, *VALUES]
CHECKS = [
    *['grader.check("{name}")'] * 4,
    "print(grader.check('{name}'))",
    "grader.check(\n    question='{name}'\n)",
    "for question in ['{name}']:\n    grader.check(question)",
    "def again():\n    return grader.check('{name}')\nagain()",
    "grader.check_all()",
    '# grader.check("{name}")',
    'if False:\n    grader.check("{name}")',
    "text = \"grader.check('{name}')\"",
]
HELPERS = ["SIGN = -1", "SIGN = 1", "def middle(x): return x.mean()", "def middle(x): return 0"]
EDITS = [*["redefine"] * 3, *["check", "try again"] * 2, "helper", "reuse", "move", "copy"]
# Only the kernel runs this. Each check and probe prints its question, score and whether it waits.
SPY = """
import json

def report(kind, name):
    test = type(grader).check(grader, name, globals())
    is_blank = "Not attempted" in (test.test_case_results[0].message or "")
    print("\\nSEEN", json.dumps([kind, name, round(test.score, 5), is_blank]))

grader.check = lambda question: report("check", question)
grader.check_all = lambda: [report("check", name) for name in {questions}]
"""


@dataclass(frozen=True)
class Piece:
    """Some lines of a cell. `gives` is the question that they answer, if any."""

    source: str
    gives: str = ""


def version(rng, name):
    if name in VALUES:
        return Piece(f"{name} = {rng.choice(VALUES[name])}", gives=name)
    return Piece(rng.choice(FUNCTION_FORMS).format(name=name, body=rng.choice(BODIES[name])), name)


def generated(rng):
    """A notebook as cells of pieces: each question answered and checked, and then some edits."""
    cells = []
    for name in QUESTIONS:
        cells += [[version(rng, name)], [Piece(f'grader.check("{name}")')]]
    for _ in range(rng.choice([0, 1, 2, 3, 5, 8])):
        name, place = rng.choice(QUESTIONS), rng.randrange(len(cells))
        edit = rng.choice(EDITS)
        if edit == "try again":
            cells += [[version(rng, name)], [Piece(f'grader.check("{name}")')]]
            continue
        if edit in ("move", "copy"):
            cell = cells.pop(place) if edit == "move" else list(cells[place])
            cells.insert(rng.randint(0, len(cells)), cell)
            continue
        piece = {
            "redefine": version(rng, name),
            "check": Piece(rng.choice(CHECKS).format(name=name)),
            "helper": Piece(rng.choice(HELPERS)),
            "reuse": Piece(f"{name} = [3]"),
        }[edit]
        if rng.random() < 0.4:
            cells[place].append(piece)
        else:
            cells.insert(place + 1, [piece])
    return [[Piece(f"p = sp.Symbol('p')\n{HELPERS[0]}\n{HELPERS[2]}")], *cells]


def seen_in_kernel(kernel, setup, cells):
    """By question: each check, version and other statement, with the score at that point."""

    def probed(cell):
        for piece in cell:
            yield piece.source
            if piece.gives:
                yield f"report('version', {piece.gives!r})"
            if "grader" not in piece.source:
                yield from (f"report('other', {name!r})" for name in BODIES if name != piece.gives)

    sources = [setup + SPY.format(questions=QUESTIONS), *("\n".join(probed(c)) for c in cells)]
    outputs = [output for cell in kernel.run(sources) for output in cell]
    assert [output for output in outputs if output.output_type == "error"] == []
    lines = "".join(output.get("text", "") for output in outputs).splitlines()
    events = [json.loads(line[5:]) for line in lines if line.startswith("SEEN ")]
    return {name: [(e[0], *e[2:]) for e in events if e[1] == name] for name in QUESTIONS}


def disagreement(mark, events):
    """How a mark breaks the rule, given what the kernel saw, or ""."""
    last = max(place for place, (kind, _, _) in enumerate(events) if kind == "check")
    (_, checked, was_blank), below = events[last], events[last + 1 :]
    versions = [score for kind, score, _ in below if kind == "version"]
    if mark.question == "robust_centre":
        allowed = set(versions) if was_blank else {checked}
    else:
        # A helper that is corrected further down may raise the mark too.
        allowed = {score for _, score, _ in [events[last], *below] if score >= checked}
    if mark.score not in allowed:
        return f"its score should be one of {allowed}"
    scores = {score for kind, score, is_blank in events if kind == "check" and not is_blank}
    others = scores.union(versions) - {mark.score}
    if mark.status != "correct":
        others = {score for score in others if score > mark.score}
    if mark.needs_a_look != bool(others):
        return f"checks gave {scores}, and versions below the last {versions}"
    if mark.question != "robust_centre" and mark.score < max(versions, default=0):
        return "a better version below the last check did not raise it"
    return ""


@pytest.mark.slow
def test_marks_follow_the_checks_of_a_real_kernel(toy, toy_suites, best_launcher, tmp_path):
    # A kernel knows no references, so none may stand in for a wrong helper here.
    suite, faults, marks_seen = toy_suites[0].without_answers(), [], set()
    tests = {f"{name}.py": text.encode() for name, text in suite.test_files.items()}
    with Kernel(student_folder(tmp_path, suite.outline.name, tests)) as kernel:
        for seed in range(int(os.environ.get("STATML_NOTEBOOKS", 25))):
            cells = generated(random.Random(seed))
            sources = ["\n".join(piece.source for piece in cell) for cell in cells]
            notebook = [Cell("code", source) for source in [suite.setup, *sources]]
            seen = seen_in_kernel(kernel, suite.setup, cells)
            for mark in grade_notebook(notebook, suite, best_launcher, Limits(), QUESTIONS):
                marks_seen.add((mark.status == "correct", mark.needs_a_look))
                if fault := disagreement(mark, seen[mark.question]):
                    faults.append(
                        "\n".join([f"seed {seed}: {fault}", str(mark), *map(repr, sources)])
                    )
    assert not faults, "\n\n".join(faults)
    assert len(marks_seen) == 4
