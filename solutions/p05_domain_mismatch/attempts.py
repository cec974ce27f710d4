"""Known wrong answers for domain mismatch, and right ones that look different."""

from typing import Any

import numpy as np
import sympy as sp
from scipy import stats

from autograder.authoring import Attempts
from course_utils.arrays import Array

from . import reference
from .checks import RARE_VALUES
from .reference import (
    BEST_CONSTANT_RISK,
    CONSTANTS,
    P_Y1_AT_0,
    P_Y1_AT_1,
    PAIRS,
    SOURCE_P_X1,
    TARGET_P_X1,
    TRAINED_RISK,
)

attempts = Attempts()

X_MIRRORED = (
    "p_x1 is used as the probability of x = 0",
    "p_x1 is P(x = 1), while the first entry of a pair belongs to x = 0.",
)
UNWEIGHTED = (
    "The two values of x are not weighted by their probabilities",
    "A value of x counts in proportion to how often it occurs.",
)
ONE_KIND_OF_ERROR = (
    "Only one kind of mistake is counted",
    "A missed 1 and a false alarm each cost 1.",
)
TRUNCATED = (
    "Fractions are cut down to whole numbers",
    "An array made like an integer input, as by `np.zeros_like`, can hold only integers.",
)
IN_PLACE = (
    "An array of integers is updated in place",
    "`+=`, `-=` and `*=` cannot put fractions into it. Make a new array instead.",
)
X_FOR_Y = (
    "The probability of x = 1 is taken for that of y = 1",
    "The label does not always equal x. Go through both values of x.",
)
RISK_FOR_REGRET = (
    "This is a risk, not a regret",
    "Even the best classifier of the class makes mistakes. Regret counts only the excess.",
)
OTHER_CLASS = (
    "The two classifiers come from different classes",
    "Regret compares a classifier with the best one of its own class.",
)
ONE_TERM = (
    "One value of x is left out",
    "The label can be 1 at either value of x.",
)
WRONG_WAY_ROUND = (
    "The values of x, or of y, are the wrong way round",
    "Read this population's row of the table again, and check that you found P(y = 1).",
)


@attempts.wrong(
    "population_risk",
    "This is the probability of being right",
    "Risk counts mistakes. Which value of y makes a prediction of 1 wrong?",
)
def accuracy(f: Array, p_x1: float, p_y1_given_x: Array) -> float:
    return 1 - reference.population_risk(f, p_x1, p_y1_given_x)


@attempts.wrong("population_risk", *X_MIRRORED)
def risk_mirrored(f: Array, p_x1: float, p_y1_given_x: Array) -> float:
    return reference.population_risk(f, 1 - p_x1, p_y1_given_x)


@attempts.wrong("population_risk", *UNWEIGHTED)
def risk_averaged(f: Array, p_x1: float, p_y1_given_x: Array) -> float:
    return np.abs(f - p_y1_given_x).mean()


@attempts.wrong("population_risk", *UNWEIGHTED)
def risk_summed(f: Array, p_x1: float, p_y1_given_x: Array) -> float:
    return np.abs(f - p_y1_given_x).sum()


@attempts.wrong("population_risk", *ONE_KIND_OF_ERROR)
def misses_only(f: Array, p_x1: float, p_y1_given_x: Array) -> float:
    return ((1 - f) * p_y1_given_x) @ [1 - p_x1, p_x1]


@attempts.wrong("population_risk", *ONE_KIND_OF_ERROR)
def false_alarms_only(f: Array, p_x1: float, p_y1_given_x: Array) -> float:
    return (f * (1 - p_y1_given_x)) @ [1 - p_x1, p_x1]


@attempts.wrong(
    "population_risk",
    "The label is treated as fixed once x is known",
    "y is still random given x, so even the likelier label is sometimes wrong.",
)
def risk_without_noise(f: Array, p_x1: float, p_y1_given_x: Array) -> float:
    return (f != (p_y1_given_x > 0.5)) @ np.array([1 - p_x1, p_x1])


@attempts.wrong(
    "population_risk",
    "This is P(y = 1), whatever f is",
    "That is the risk only of a classifier that always predicts 0.",
)
def positive_rate(f: Array, p_x1: float, p_y1_given_x: Array) -> Any:
    return p_y1_given_x @ [1 - p_x1, p_x1]


@attempts.wrong(
    "population_risk",
    "This is the risk of the best classifier, whatever f is",
    "Judge the predictions in `f`, even where they are poor.",
)
def bayes_risk(f: Array, p_x1: float, p_y1_given_x: Array) -> float:
    return np.minimum(p_y1_given_x, 1 - p_y1_given_x) @ [1 - p_x1, p_x1]


@attempts.wrong(
    "population_risk",
    "The chance of a mistake at each x is squared",
    "The 0–1 loss charges 1 for each mistake, so its expectation is a plain probability.",
)
def risk_squared(f: Array, p_x1: float, p_y1_given_x: Array) -> float:
    return (f - p_y1_given_x) ** 2 @ [1 - p_x1, p_x1]


@attempts.wrong("population_risk", "The risk is halved", "The weights already add up to 1.")
def risk_halved(f: Array, p_x1: float, p_y1_given_x: Array) -> float:
    return np.mean(np.abs(f - p_y1_given_x) * [1 - p_x1, p_x1])


@attempts.wrong("population_risk", *TRUNCATED, hidden_only=True)
def risk_like_input(f: Array, p_x1: float, p_y1_given_x: Array) -> float:
    terms = np.abs(f - p_y1_given_x) * [1 - p_x1, p_x1]
    return terms.astype(p_y1_given_x.dtype).sum()


@attempts.wrong("population_risk", *IN_PLACE, hidden_only=True)
def risk_in_place(f: Array, p_x1: float, p_y1_given_x: Array) -> float:
    errors = np.abs(f - p_y1_given_x)
    errors *= [1 - p_x1, p_x1]
    return errors.sum()


@attempts.wrong(
    "population_risk",
    "A rare value of x is ignored",
    "It adds to the risk however small its probability is.",
    hidden_only=True,
)
def risk_without_rare_values(f: Array, p_x1: float, p_y1_given_x: Array) -> float:
    shares = np.array([1 - p_x1, p_x1])
    return np.abs(f - p_y1_given_x) @ np.where(shares > 1e-4, shares, 0)


@attempts.right("population_risk")
def risk_from_accuracy(f: Array, p_x1: float, p_y1_given_x: Array) -> float:
    return 1 - np.where(f, p_y1_given_x, 1 - p_y1_given_x) @ [1 - p_x1, p_x1]


@attempts.right("population_risk")
def risk_as_distance(f: Array, p_x1: float, p_y1_given_x: Array) -> float:
    return np.average(np.abs(f - p_y1_given_x), weights=[1 - p_x1, p_x1])


@attempts.right("population_risk")
def risk_enumerated(f: Array, p_x1: float, p_y1_given_x: Array) -> float:
    total = 0.0
    for x, p_x in enumerate((1 - p_x1, p_x1)):
        for y, p_y in enumerate((1 - p_y1_given_x[x], p_y1_given_x[x])):
            total += p_x * p_y * (f[x] != y)
    return total


WORST = (
    "This classifier has the greatest risk, not the least",
    "It predicts the less likely label at both values of x.",
)
NEEDLESSLY_CONSTANT = (
    "A constant is chosen, although f may depend on x",
    "However rare a value of x is, predicting its likelier label there lowers the risk.",
)
for name, best in (
    ("best_in_sample", reference.best_in_sample),
    ("best_in_target", reference.best_in_target),
):
    attempts.wrong_value(name, str((1 - best[0], 1 - best[1])), *WORST)
    for constant in CONSTANTS:
        attempts.wrong_value(name, str(constant), *NEEDLESSLY_CONSTANT)
    attempts.right_value(name, str(list(best)))
    attempts.right_value(name, f"np.array({best}, bool)")
    attempts.right_value(name, f'"{best}"')

FLEXIBLE_RISK = reference.risk(reference.best_in_target, TARGET_P_X1)
WORST_RISK = 1 - FLEXIBLE_RISK
WRONG_PAIR = (
    "One of the two classifiers is not the best in its population",
    "Go back to (a) and (b), and compare the risks of all four classifiers in each.",
)
attempts.wrong_value("flexible_regret", str(FLEXIBLE_RISK), *RISK_FOR_REGRET)
attempts.wrong_value("flexible_regret", str(FLEXIBLE_RISK - BEST_CONSTANT_RISK), *OTHER_CLASS)
attempts.wrong_value("flexible_regret", str(BEST_CONSTANT_RISK - FLEXIBLE_RISK), *OTHER_CLASS)
attempts.wrong_value("flexible_regret", str(WORST_RISK - FLEXIBLE_RISK), *WRONG_PAIR)
attempts.wrong_value("flexible_regret", str(reference.constant_regret), *WRONG_PAIR)
attempts.right_value("flexible_regret", "sp.Integer(0)")
attempts.right_value("flexible_regret", "0.0")
attempts.right_value("flexible_regret", f"{FLEXIBLE_RISK} - ({sp.expand(FLEXIBLE_RISK)})")

for name, p_x1, rate in (
    ("sample_positive_rate", SOURCE_P_X1, reference.sample_positive_rate),
    ("target_positive_rate", TARGET_P_X1, reference.target_positive_rate),
):
    attempts.wrong_value(name, str(p_x1), *X_FOR_Y)
    attempts.wrong_value(name, str(p_x1 * P_Y1_AT_1), *ONE_TERM)
    attempts.wrong_value(name, str(1 - rate), *WRONG_WAY_ROUND)
    attempts.wrong_value(name, str((P_Y1_AT_0 + P_Y1_AT_1) / 2), *UNWEIGHTED)
    attempts.right_value(name, str(sp.expand(rate)))
    attempts.right_value(name, str(sp.expand(rate).evalf()))
attempts.wrong_value(
    "target_positive_rate",
    str(P_Y1_AT_1),
    "This is the probability of y = 1 at one value of x only",
    "The positive rate covers the whole population. Go through both values of x.",
)

IN_SOURCE, IN_TARGET = reference.best_constants
RARER_LABEL = (
    "A population's rarer label is chosen",
    "A constant is wrong whenever y is the other label. Compare each positive rate with 1/2.",
)
attempts.wrong_value("best_constant_in_sample", str(1 - IN_SOURCE), *RARER_LABEL)
attempts.right_value("best_constant_in_sample", str(bool(IN_SOURCE)))
attempts.wrong_value("best_constant_in_target", str(1 - IN_TARGET), *RARER_LABEL)
attempts.right_value("best_constant_in_target", str(float(IN_TARGET)))
for pair in PAIRS:
    if pair != reference.best_constants:
        attempts.wrong_value("best_constants", str(pair), *RARER_LABEL)
attempts.right_value("best_constants", str([IN_SOURCE, IN_TARGET]))


@attempts.wrong(
    "best_constant",
    "The constant of greater risk is chosen",
    "Check the direction of your comparison on a population in which y is always 1.",
)
def worst_constant(p_x1: float, p_y1_given_x: Array) -> int:
    return 1 - reference.best_constant(p_x1, p_y1_given_x)


# Another mistake can give the same few labels by chance, so these describe only the results.
@attempts.wrong("best_constant", "These labels would be right if p_x1 were P(x = 0)", X_MIRRORED[1])
def constant_mirrored(p_x1: float, p_y1_given_x: Array) -> int:
    return reference.best_constant(1 - p_x1, p_y1_given_x)


@attempts.wrong(
    "best_constant",
    "These labels would be right if both values of x were equally likely",
    UNWEIGHTED[1],
)
def constant_unweighted(p_x1: float, p_y1_given_x: Array) -> int:
    return p_y1_given_x.mean() > 0.5


@attempts.wrong("best_constant", "Each label here is just the commoner value of x", X_FOR_Y[1])
def commoner_x(p_x1: float, p_y1_given_x: Array) -> int:
    return p_x1 > 0.5


@attempts.wrong(
    "best_constant",
    "Each label here is the likelier one at the commoner value of x",
    "The rarer value of x can outweigh it, if the label is much more certain there.",
)
def label_at_commoner_x(p_x1: float, p_y1_given_x: Array) -> int:
    return p_y1_given_x[int(p_x1 > 0.5)] > 0.5


@attempts.wrong(
    "best_constant",
    "The least risk is returned, not the label that has it",
    "Return the label itself, 0 or 1.",
)
def least_risk(p_x1: float, p_y1_given_x: Array) -> float:
    return min(reference.population_risk(np.array([c, c]), p_x1, p_y1_given_x) for c in (0, 1))


@attempts.wrong(
    "best_constant",
    "A pair is returned, not a label",
    "Your choice is right, but this question wants the single label.",
)
def constant_as_pair(p_x1: float, p_y1_given_x: Array) -> tuple[int, int]:
    label = reference.best_constant(p_x1, p_y1_given_x)
    return label, label


FIXED_LABEL = (
    "Every population in this test gets the same label",
    "Each label is best for some of them. Work out both risks for this input by hand.",
)


@attempts.wrong("best_constant", *FIXED_LABEL)
def always_zero(p_x1: float, p_y1_given_x: Array) -> int:
    return 0


@attempts.wrong("best_constant", *FIXED_LABEL)
def always_one(p_x1: float, p_y1_given_x: Array) -> int:
    return 1


@attempts.wrong(
    "best_constant", "This is P(y = 1), not a label", "Use it to choose between 0 and 1."
)
def rate_for_label(p_x1: float, p_y1_given_x: Array) -> Any:
    return p_y1_given_x @ [1 - p_x1, p_x1]


@attempts.wrong(
    "best_constant",
    "Each value of x gets its own label",
    "That is the best flexible classifier. A constant predicts one label at both.",
)
def label_at_each_x(p_x1: float, p_y1_given_x: Array) -> Array:
    return p_y1_given_x > 0.5


@attempts.right("best_constant")
def constant_rounded(p_x1: float, p_y1_given_x: Array) -> int:
    return round(rate_for_label(p_x1, p_y1_given_x), 3) > 0.5


@attempts.wrong("best_constant", *IN_PLACE, hidden_only=True)
def constant_in_place(p_x1: float, p_y1_given_x: Array) -> int:
    p_y1_given_x *= [1 - p_x1, p_x1]
    return p_y1_given_x.sum() > 0.5


@attempts.right("best_constant")
def constant_with_near_ties(p_x1: float, p_y1_given_x: Array) -> int:
    rate = rate_for_label(p_x1, p_y1_given_x)
    return 0 if np.isclose(rate, 0.5) else round(rate)


@attempts.right("best_constant")
def constant_by_search(p_x1: float, p_y1_given_x: Array) -> Any:
    risks = [reference.population_risk(np.array([c, c]), p_x1, p_y1_given_x) for c in (0, 1)]
    return np.argmin(risks)


@attempts.right("best_constant")
def constant_tie_to_one(p_x1: float, p_y1_given_x: Array) -> Any:
    return p_y1_given_x @ [1 - p_x1, p_x1] >= 0.5


EXPANDED_REGRET = str(sp.expand(reference.constant_regret))
FACTORISED_REGRET = str(reference.constant_regret)
attempts.wrong_value(
    "constant_regret",
    "1 - 4 * eps - 4 * eps**2",
    "A sign has slipped in the algebra",
    "Your formula is negative at eps = 0.24, which no regret can be. Multiply out again.",
)
attempts.wrong_value("constant_regret", str(TRAINED_RISK), *RISK_FOR_REGRET)
attempts.wrong_value(
    "constant_regret",
    str(-reference.constant_regret),
    "The subtraction is reversed",
    "No classifier beats the best one of its class, so a regret is never negative.",
)
attempts.wrong_value(
    "constant_regret",
    str(BEST_CONSTANT_RISK),
    "This is a single risk",
    "Regret is a difference of two risks, and both are taken in the target.",
)
attempts.wrong_value(
    "constant_regret",
    "0",
    "The constant is chosen and judged in the same population",
    "Choose it in the source, then take both risks in the target.",
)
attempts.wrong_value("constant_regret", str(TRAINED_RISK - FLEXIBLE_RISK), *OTHER_CLASS)
attempts.wrong_value("constant_regret", str(1 - 2 * TARGET_P_X1), *X_FOR_Y)
attempts.right_value("constant_regret", EXPANDED_REGRET)
attempts.right_value("constant_regret", str(TRAINED_RISK - BEST_CONSTANT_RISK))


# With two values of x, inverting the weights and exchanging them differ only by a factor.
INVERTED = (
    "The weights are inverted, or given to the wrong rows",
    "Should a value of x that is scarce in the source but common in the target count more or less?",
)


@attempts.wrong("importance_weights", *INVERTED)
def weights_inverted(x: Array, source_p_x1: float, target_p_x1: float) -> Array:
    return 1 / reference.importance_weights(x, source_p_x1, target_p_x1)


@attempts.wrong("importance_weights", *INVERTED)
def weights_exchanged(x: Array, source_p_x1: float, target_p_x1: float) -> Array:
    return reference.importance_weights(1 - x, source_p_x1, target_p_x1)


NO_SOURCE = (
    "source_p_x1 makes no difference to the rows' shares of the weight",
    "The rows already arrive in the source's proportions. With no shift, all must weigh the same.",
)


@attempts.wrong("importance_weights", *NO_SOURCE)
def weights_as_odds(x: Array, source_p_x1: float, target_p_x1: float) -> Array:
    target = np.where(x == 1, target_p_x1, 1 - target_p_x1)
    return target / (1 - target)


@attempts.wrong("importance_weights", *NO_SOURCE)
def weights_of_target(x: Array, source_p_x1: float, target_p_x1: float) -> Array:
    return np.where(x == 1, target_p_x1, 1 - target_p_x1)


@attempts.wrong(
    "importance_weights",
    "target_p_x1 makes no difference to the rows' shares of the weight",
    "These weights make both values of x count equally, which suits only one target.",
)
def weights_balanced(x: Array, source_p_x1: float, target_p_x1: float) -> Array:
    return reference.importance_weights(x, source_p_x1, 0.5)


@attempts.wrong(
    "importance_weights",
    "Only the rows with x = 1 are reweighted",
    "When one value of x becomes commoner, the other becomes rarer.",
)
def weights_for_ones(x: Array, source_p_x1: float, target_p_x1: float) -> Array:
    return np.where(x == 1, target_p_x1 / source_p_x1, 1)


@attempts.wrong(
    "importance_weights",
    "Every row gets the same weight",
    "Equal weights give back the plain average. A row's weight must depend on its own x.",
)
def weights_equal(x: Array, source_p_x1: float, target_p_x1: float) -> Array:
    return np.full(len(x), target_p_x1 / source_p_x1)


@attempts.wrong(
    "importance_weights",
    "The share of 1s in x is used in place of source_p_x1",
    "A few rows need not have their population's proportions. Use the probability that is given.",
)
def weights_from_counts(x: Array, source_p_x1: float, target_p_x1: float) -> Array:
    return reference.importance_weights(x, x.mean(), target_p_x1)


@attempts.wrong(
    "importance_weights",
    "The rows with x = 0 get no weight",
    "They occur in the target too, unless `target_p_x1` is 1.",
)
def weights_times_x(x: Array, source_p_x1: float, target_p_x1: float) -> Array:
    return x * target_p_x1 / source_p_x1


@attempts.wrong(
    "importance_weights",
    "The weight for x = 0 is taken as the reciprocal of the other",
    "Work it out from the probabilities of x = 0 in the two populations.",
)
def weights_reciprocal(x: Array, source_p_x1: float, target_p_x1: float) -> Array:
    return (target_p_x1 / source_p_x1) ** (2.0 * x - 1)


@attempts.wrong(
    "importance_weights",
    "The weight for x = 0 is taken as 1 minus the other",
    "Weights are not probabilities, and need not add up to 1.",
)
def weights_complementary(x: Array, source_p_x1: float, target_p_x1: float) -> Array:
    return np.where(x == 1, target_p_x1 / source_p_x1, 1 - target_p_x1 / source_p_x1)


@attempts.wrong(
    "importance_weights",
    "There is one weight for each value of x, not for each row",
    "Those two are right. Now give each row the one that belongs to its x.",
)
def weights_table(x: Array, source_p_x1: float, target_p_x1: float) -> Array:
    return reference.importance_weights(np.array([0, 1]), source_p_x1, target_p_x1)


@attempts.wrong("importance_weights", *TRUNCATED)
def weights_like_x(x: Array, source_p_x1: float, target_p_x1: float) -> Array:
    return reference.importance_weights(x, source_p_x1, target_p_x1).astype(x.dtype)


@attempts.wrong("importance_weights", *RARE_VALUES, hidden_only=True)
def weights_capped(x: Array, source_p_x1: float, target_p_x1: float) -> Array:
    return np.minimum(reference.importance_weights(x, source_p_x1, target_p_x1), 1000)


@attempts.right("importance_weights")
def weights_guarded(x: Array, source_p_x1: float, target_p_x1: float) -> Array:
    source, target = (np.where(x == 1, p, 1 - p) for p in (source_p_x1, target_p_x1))
    return target / (source + 1e-12)


@attempts.right("importance_weights")
def weights_by_logarithms(x: Array, source_p_x1: float, target_p_x1: float) -> Array:
    return np.exp(stats.bernoulli.logpmf(x, target_p_x1) - stats.bernoulli.logpmf(x, source_p_x1))


@attempts.right("importance_weights")
def weights_by_distance(x: Array, source_p_x1: float, target_p_x1: float) -> Array:
    return (1 - np.abs(x - target_p_x1)) / (1 - np.abs(x - source_p_x1))


@attempts.right("importance_weights")
def weights_normalised(x: Array, source_p_x1: float, target_p_x1: float) -> Array:
    weights = reference.importance_weights(x, source_p_x1, target_p_x1)
    return weights / weights.sum()


@attempts.right("importance_weights")
def weights_without_division(x: Array, source_p_x1: float, target_p_x1: float) -> list[float]:
    table = [(1 - target_p_x1) * source_p_x1, target_p_x1 * (1 - source_p_x1)]
    return [table[value] for value in x]


@attempts.right("importance_weights")
def weights_tiny(x: Array, source_p_x1: float, target_p_x1: float) -> Array:
    return 1e-15 * reference.importance_weights(x, source_p_x1, target_p_x1)


BOTH_RISKS = f"({TRAINED_RISK}) - ({BEST_CONSTANT_RISK})"
attempts.right_value("constant_regret_steps", ("2 * R_trained - 1", FACTORISED_REGRET))
attempts.right_value("constant_regret_steps", (BOTH_RISKS, EXPANDED_REGRET))
attempts.right_value("constant_regret_steps", (BOTH_RISKS, EXPANDED_REGRET, FACTORISED_REGRET))
attempts.wrong_value(
    "constant_regret_steps",
    ("1 - 2 * R_best", "1 - 4 * eps - 4 * eps**2"),
    "A sign has slipped in the algebra",
    "This line is negative at eps = 0.24, which no regret can be. Multiply out again.",
)
attempts.wrong_value(
    "constant_regret_steps",
    (f"R_trained - ({FLEXIBLE_RISK})",),
    "The best classifier is taken from the flexible class",
    "Regret compares two classifiers of the same class.",
)
