"""Drills for a copy of the toy course, which has none of its own."""

DRILLS = '''\
from fractions import Fraction

from course_utils.drills import Blank, Figure, Version, drill, require


@drill("The mean of three values", minutes=10, practises=["centre"])
def mean(rng):
    first, second, third = rng.sample(range(1, 30), 3)
    total = first + second + third
    require(total % 3 != 0 and max(first, second, third) - min(first, second, third) > 2)
    return Version(
        prompt=f"Find the mean $m$ of {first}, {second} and {third}.",
        blanks=[Blank("$m$", Fraction(total, 3), {"Did not divide.": total})],
        solution=f"""
            Add up the three values, which gives ${total}$, and then divide that total by how many
            there are.
        """,
        recompute=lambda reference: [Fraction(total, 3)],
    )


@drill("A robust centre", minutes=10, practises=["robust_centre"])
def robust(rng):
    return Version(
        prompt="Which centre ignores the outlier in the figure?",
        blanks=[Blank("The centre", "median", options=["mean", "median"])],
        figure=Figure(lambda axes: axes.plot([1, 2, 30], "o"), "The values 1, 2 and 30."),
        solution="The median.",
        recompute=lambda reference: ["median"],
    )


@drill("Why centring works", minutes=10, practises=["zero_sum_proof"])
def why_centre(rng):
    return Version(
        prompt="Show that centring twice changes nothing.",
        rubric=["Says that the mean is then $0$."],
        solution="The second mean is $0$.",
        recompute=lambda reference: [],
    )
'''


def with_drills(course_folder):
    (course_folder / "p1_spread" / "drills.py").write_bytes(DRILLS.encode())
    return course_folder
