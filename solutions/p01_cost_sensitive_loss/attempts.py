"""Known wrong answers for the cost-sensitive loss, and right ones that look different."""

from typing import Any

import numpy as np
import sympy as sp

from autograder.authoring import Attempts
from course_utils.arrays import Array

from . import reference

attempts = Attempts()

SWAPPED = (
    "c01 and c10 are swapped",
    "The first index is the prediction and the second is the truth, so c01 is paid for a missed 1.",
)
REWARDS_AS_COSTS = (
    "The rewards are charged as costs",
    "A correct prediction lowers the loss. Look at the signs on the diagonal of the table.",
)
NO_REWARDS = (
    "The rewards are left out",
    "Correct predictions also enter the loss, through c00 and c11.",
)
REWARDS_SWAPPED = (
    "c00 and c11 are swapped",
    "c00 is earned by a correct 0, and c11 by a correct 1.",
)
ONE_HALF = (
    "The threshold is always 1/2",
    "That picks the likelier label, which is best only when the two labels have equal stakes.",
)
ODDS = (
    "Odds are held against a probability",
    "Your cut-off is the right one for p/(1 − p), not for p. Finish solving for p.",
)


@attempts.wrong("conditional_risk", *SWAPPED)
def risk_swapped(y_hat: Array, p: Array, c00: float, c01: float, c10: float, c11: float) -> Array:
    return reference.conditional_risk(y_hat, p, c00, c10, c01, c11)


@attempts.wrong("conditional_risk", *REWARDS_AS_COSTS)
def risk_charged(y_hat: Array, p: Array, c00: float, c01: float, c10: float, c11: float) -> Array:
    return reference.conditional_risk(y_hat, p, -c00, c01, c10, -c11)


@attempts.wrong("conditional_risk", *NO_REWARDS)
def risk_unpaid(y_hat: Array, p: Array, c00: float, c01: float, c10: float, c11: float) -> Array:
    return reference.conditional_risk(y_hat, p, 0, c01, c10, 0)


@attempts.wrong("conditional_risk", *REWARDS_SWAPPED)
def risk_crossed(y_hat: Array, p: Array, c00: float, c01: float, c10: float, c11: float) -> Array:
    return reference.conditional_risk(y_hat, p, c11, c01, c10, c00)


@attempts.wrong(
    "conditional_risk",
    "p is used as the probability of y = 0",
    "Outcomes in which the truth is 1 have weight p, and the others have weight 1 − p.",
)
def risk_mirrored(y_hat: Array, p: Array, c00: float, c01: float, c10: float, c11: float) -> Array:
    return reference.conditional_risk(y_hat, 1 - p, c00, c01, c10, c11)


@attempts.wrong(
    "conditional_risk",
    "An array of predictions is not handled",
    "`if` needs one truth value. To choose elementwise, use `np.where` or arithmetic with y_hat.",
)
def risk_with_if(y_hat: Array, p: Array, c00: float, c01: float, c10: float, c11: float) -> Array:
    if y_hat == 1:
        return c10 * (1 - p) - c11 * p
    return c01 * p - c00 * (1 - p)


@attempts.wrong(
    "conditional_risk",
    "The results are cut down to whole numbers",
    "An array made like an integer input, as by `np.zeros_like`, can hold only integers.",
    hidden_only=True,
)
def risk_like_p(y_hat: Array, p: Array, c00: float, c01: float, c10: float, c11: float) -> Array:
    risks = np.zeros_like(p)
    risks[...] = reference.conditional_risk(y_hat, p, c00, c01, c10, c11)
    return risks


@attempts.wrong(
    "conditional_risk",
    "This is the risk of the other prediction",
    "The prediction picks a row of the table, and the first row is for predicting 0.",
)
def risk_of_other(y_hat: Array, p: Array, c00: float, c01: float, c10: float, c11: float) -> Array:
    return reference.conditional_risk(1 - y_hat, p, c00, c01, c10, c11)


@attempts.right("conditional_risk")
def risk_blended(y_hat: Array, p: Array, c00: float, c01: float, c10: float, c11: float) -> Array:
    return y_hat * (c10 - (c10 + c11) * p) + (1 - y_hat) * ((c01 + c00) * p - c00)


@attempts.right("conditional_risk")
def risk_looped(y_hat: Array, p: Array, c00: float, c01: float, c10: float, c11: float) -> Any:
    table = [[-c00, c01], [c10, -c11]]
    return [table[a][0] * (1 - q) + table[a][1] * q for a, q in np.broadcast(y_hat, p)]


TOTAL = "(c00 + c01 + c10 + c11)"
attempts.wrong_value("bayes_threshold", f"(c01 + c00) / {TOTAL}", *SWAPPED)
attempts.wrong_value("bayes_threshold", f"(c10 + c11) / {TOTAL}", *REWARDS_SWAPPED)
attempts.wrong_value("bayes_threshold", "(c10 - c00) / (c01 + c10 - c00 - c11)", *REWARDS_AS_COSTS)
attempts.wrong_value("bayes_threshold", "c10 / (c01 + c10)", *NO_REWARDS)
attempts.wrong_value("bayes_threshold", "1 / 2", *ONE_HALF)
attempts.wrong_value("bayes_threshold", "(c10 + c00) / (c01 + c11)", *ODDS)
attempts.wrong_value(
    "bayes_threshold",
    f"(c01 + c11) / {TOTAL}",
    "This is the threshold for P(y = 0 | x)",
    "Try a limit: as a missed 1 becomes very costly, should the threshold on p rise or fall?",
)
attempts.right_value("bayes_threshold", "1 / (1 + (c01 + c11) / (c00 + c10))")
attempts.right_value("bayes_threshold", f"1 - (c11 + c01) / {TOTAL}")

attempts.wrong_value(
    "threshold_invariance",
    '["a"]',
    "Only rescaling is seen to be harmless",
    "When y = 0, a larger reward for a 0 and a larger cost for a 1 push the decision the same way.",
)
attempts.wrong_value(
    "threshold_invariance",
    '["a", "b", "d"]',
    "Adding to all four numbers is taken for a shift of the loss",
    "The rewards enter the loss with a minus sign, so this widens the gap between right and wrong.",
)
attempts.wrong_value(
    "threshold_invariance",
    '["a", "c", "d"]',
    "The rewards are taken to be irrelevant",
    "Doubling the costs alone makes the rewards count for less.",
)
attempts.right_value("threshold_invariance", '{"D", "A"}')


@attempts.wrong("bayes_classifier", *SWAPPED)
def rule_swapped(p: Array, c00: float, c01: float, c10: float, c11: float) -> Array:
    return reference.bayes_classifier(p, c00, c10, c01, c11)


@attempts.wrong("bayes_classifier", *REWARDS_AS_COSTS)
def rule_charged(p: Array, c00: float, c01: float, c10: float, c11: float) -> Array:
    return c10 * (1 - p) + c11 * p < c01 * p + c00 * (1 - p)


@attempts.wrong("bayes_classifier", *NO_REWARDS)
def rule_unpaid(p: Array, c00: float, c01: float, c10: float, c11: float) -> Array:
    return reference.bayes_classifier(p, 0, c01, c10, 0)


@attempts.wrong("bayes_classifier", *ONE_HALF)
def rule_likelier(p: Array, c00: float, c01: float, c10: float, c11: float) -> Array:
    return p > 0.5


@attempts.wrong("bayes_classifier", *ODDS)
def rule_odds(p: Array, c00: float, c01: float, c10: float, c11: float) -> Array:
    return p > (c10 + c00) / (c01 + c11)


@attempts.wrong(
    "bayes_classifier",
    "The inequality is reversed",
    "You pick the label of greater risk. Which label should p near 1 get?",
)
def rule_reversed(p: Array, c00: float, c01: float, c10: float, c11: float) -> Array:
    return 1 - reference.bayes_classifier(p, c00, c01, c10, c11)


@attempts.right("bayes_classifier")
def rule_tie_to_one(p: Array, c00: float, c01: float, c10: float, c11: float) -> list[bool]:
    return [q * (c01 + c11) >= (1 - q) * (c10 + c00) for q in p]


@attempts.right("bayes_classifier")
def rule_argmin(p: Array, c00: float, c01: float, c10: float, c11: float) -> Array:
    loss = np.array([[-c00, c01], [c10, -c11]])
    return np.argmin(loss @ np.array([1 - p, p]), axis=0).astype(float)


@attempts.right("bayes_classifier")
def rule_from_risks(p: Array, c00: float, c01: float, c10: float, c11: float) -> Array:
    risk_of_0 = reference.conditional_risk(np.zeros(len(p)), p, c00, c01, c10, c11)
    risk_of_1 = reference.conditional_risk(np.ones(len(p)), p, c00, c01, c10, c11)
    return risk_of_1 < risk_of_0


@attempts.right("bayes_classifier")
def rule_in_sympy(p: Array, c00: float, c01: float, c10: float, c11: float) -> list[Any]:
    threshold = sp.Float(c10 + c00) / (c00 + c01 + c10 + c11)
    return [threshold < q for q in p]


@attempts.right("bayes_classifier")
def rule_tolerant(p: Array, c00: float, c01: float, c10: float, c11: float) -> Array:
    return p * (c01 + c11) > (1 - p) * (c10 + c00) + 1e-8


@attempts.wrong("empirical_risk", *SWAPPED)
def mean_swapped(y_hat: Array, y: Array, c00: float, c01: float, c10: float, c11: float) -> float:
    return reference.empirical_risk(y, y_hat, c00, c01, c10, c11)


@attempts.wrong("empirical_risk", *REWARDS_AS_COSTS)
def mean_charged(y_hat: Array, y: Array, c00: float, c01: float, c10: float, c11: float) -> float:
    return reference.empirical_risk(y_hat, y, -c00, c01, c10, -c11)


@attempts.wrong("empirical_risk", *NO_REWARDS)
def mean_unpaid(y_hat: Array, y: Array, c00: float, c01: float, c10: float, c11: float) -> float:
    return reference.empirical_risk(y_hat, y, 0, c01, c10, 0)


@attempts.wrong(
    "empirical_risk",
    "The losses are summed, not averaged",
    "A risk is a loss per row, so that samples of different sizes can be compared.",
)
def summed(y_hat: Array, y: Array, c00: float, c01: float, c10: float, c11: float) -> float:
    return len(y) * reference.empirical_risk(y_hat, y, c00, c01, c10, c11)


@attempts.wrong("empirical_risk", *NO_REWARDS)
def total_unpaid(y_hat: Array, y: Array, c00: float, c01: float, c10: float, c11: float) -> float:
    return summed(y_hat, y, 0, c01, c10, 0)


@attempts.right("empirical_risk")
def mean_looped(y_hat: Array, y: Array, c00: float, c01: float, c10: float, c11: float) -> float:
    loss = {(0, 0): -c00, (0, 1): c01, (1, 0): c10, (1, 1): -c11}
    return sum(loss[pair] for pair in zip(y_hat, y, strict=True)) / len(y)


@attempts.right("empirical_risk")
def mean_reused(y_hat: Array, y: Array, c00: float, c01: float, c10: float, c11: float) -> float:
    return reference.conditional_risk(y_hat, y, c00, c01, c10, c11).mean()
