"""Checks for the flawed solutions."""

import numpy as np

from autograder.authoring import Check, Choice, Derivation, Form, Formula
from course_utils.arrays import Array

FOUR_LINES, FIVE_LINES = Choice([1, 2, 3, 4]), Choice([1, 2, 3, 4, 5])


def log_weight(A: Array, H: Array) -> Array:
    """A constant added to both A and H cancels here, as it does in the distribution."""
    return H - A


def both_rates(fpr: Array, tpr: Array) -> Array:
    """With an irrational weight, an error in one rate cannot cancel one in the other."""
    return fpr + np.sqrt(7) * tpr


CHECKS: dict[str, Check] = {
    "regret_wrong_line": FIVE_LINES,
    "regret_repair": Formula({"eps": (0, 0.25)}),
    "coin_wrong_line": FIVE_LINES,
    "coin_repair": Formula(
        {"eta": (-4, 4), "y": [0, 1]},
        answers={"coin_A": ["eta"], "coin_H": ["y"]},
        combine=log_weight,
    ),
    "count_wrong_line": FOUR_LINES,
    "count_repair": Formula({"y": list(range(2, 12))}),
    "limit_wrong_line": FIVE_LINES,
    "limit_repair": Formula({"k": [1, 2, 3, 5], "N": [7, 10, 13, 40]}),
    "flip_wrong_line": FIVE_LINES,
    "flip_repair": Formula(
        {"f": (0, 1), "r": (0, 1)},
        answers={"flipped_fpr": ["f", "r"], "flipped_tpr": ["f", "r"]},
        combine=both_rates,
    ),
    "hessian_wrong_line": FOUR_LINES,
    "hessian_repair_steps": Derivation(
        {"u": (-2, 2), "v": (0, 2), "X": (-2, 2)},
        facts={"M[i, j]": "Sum(v[n] * X[n, i] * X[n, j], n)"},
        printed=["M"],
        forms=[
            Form("a sum with the entries of `M` written out", lacks=["M"]),
            Form(
                "a weighted sum of squares, in which `X` and `u` each appear only once",
                lacks=["M"],
                at_most={"X": 1, "u": 1},
            ),
        ],
    ),
}
