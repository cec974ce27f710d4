"""Drills for the toy course, with a place to plant each kind of fault."""

HEADER = """\
from fractions import Fraction
from course_utils.drills import Blank, Figure, Version, drill, require
"""
_CALCULATION = """

@drill("The mean of two", parts="{parts}", minutes={minutes}, practises={practises})
def {name}(rng):
    a, b = rng.sample(range(1, {limit}), 2)
    {step}
    return Version(
        prompt=f"{name}: find the mean of ${{a}}$ and ${{b}}$. {more}",
        solution="Add them and halve.",
        blanks=[Blank("The mean", {answer}, mistakes={{"Did not halve.": {mistake}}})],
        recompute=lambda reference: [(a + b) / 2],
        figure={figure},
    )
"""
_USUAL = {
    "parts": "a",
    "minutes": 4,
    "practises": [],
    "limit": 40,
    "step": "pass",
    "more": "",
    "answer": "Fraction(a + b, 2)",
    "mistake": "a + b",
    "figure": None,
}


def calculation(name, **changes):
    return _CALCULATION.format(name=name, **_USUAL | changes)


def argument(name):
    return f"""

@drill("Why it is even", parts="b", minutes=5)
def {name}(rng):
    return Version(
        prompt=f"{name}: show that {{2 * rng.randrange(500)}} is even.",
        solution="Halve it.",
        rubric=["Finds its half.", "Says that the half is whole."],
        recompute=lambda reference: [],
    )
"""


def write_drills(problem, *drills):
    (problem / "drills.py").write_text(HEADER + "".join(drills))
