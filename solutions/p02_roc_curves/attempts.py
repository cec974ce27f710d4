"""Known wrong answers for ROC curves, and right ones that look different."""

from collections.abc import Iterable
from itertools import combinations
from typing import Any

import numpy as np
from scipy.spatial import ConvexHull

from autograder.authoring import Attempts
from course_utils.arrays import Array

from . import reference
from .checks import SKIPPED

attempts = Attempts()

AXES = ("The two rates are swapped", "Return the false positive rates first, then the true ones.")
TIES = (
    "Equal scores are split",
    "No threshold can separate two cases with the same score, so they must change label together.",
)
NO_END = (
    "An end of the curve is missing",
    "Some threshold calls every case 1, and some threshold calls none. Do you try both?",
)
HIGHEST_ONLY = (
    "Only the highest point at each FPR is kept",
    "The curve can climb straight up, and such a step needs its foot as well as its top.",
)
RECTANGLES = (
    "The strips are treated as rectangles",
    "Neighbouring points are joined by a straight line, so the top of a strip may slope.",
)
DENTS = (
    "The best points are kept, dents and all",
    "A point can be the highest at its FPR and still lie under a chord between two other points.",
)
FIRST_EDGE = (
    "The vertical first edge is lost",
    "Several points may have an FPR of 0. The hull must still start from (0, 0) and climb.",
)
ONE_RATE = (
    "Only one of the two rates is changed",
    "The predictions change for the negatives and for the positives alike.",
)


def rates_at(thresholds: Iterable[float], scores: Array, y: Array) -> Array:
    return np.array([[np.mean(scores[y == k] > t) for k in (0, 1)] for t in thresholds]).T


def row_by_row(y: Array) -> Any:
    return [np.append(0, np.cumsum(y == k) / np.sum(y == k)) for k in (0, 1)]


def highest(fpr: Array, tpr: Array) -> list[Any]:
    return [(f, tpr[fpr == f].max()) for f in np.unique(fpr)]


@attempts.wrong("roc_points", *AXES)
def points_swapped(scores: Array, y: Array) -> Any:
    return reference.roc_points(scores, y)[::-1]


@attempts.wrong(
    "roc_points",
    "The counts are divided by the number of all cases",
    "Each rate is a share of one class, so the two rates have different denominators.",
)
def points_over_n(scores: Array, y: Array) -> Any:
    fpr, tpr = reference.roc_points(scores, y)
    return fpr * np.mean(y == 0), tpr * np.mean(y == 1)


@attempts.wrong(
    "roc_points",
    "Counts are returned in place of rates",
    "A rate is a share of a class, and lies between 0 and 1.",
)
def points_counted(scores: Array, y: Array) -> Any:
    fpr, tpr = reference.roc_points(scores, y)
    return fpr * np.sum(y == 0), tpr * np.sum(y == 1)


PRECISION = (
    "A share of the predicted 1s is used as the FPR",
    "That is precision, or its complement. The FPR is a share of the cases whose true label is 0.",
)


def share_of_called(label: int, scores: Array, y: Array, if_none: float) -> Any:
    fpr, tpr = reference.roc_points(scores, y)
    counts = np.array([fpr * np.sum(y == 0), tpr * np.sum(y == 1)])[:, 1:]
    return np.append(if_none, counts[label] / counts.sum(axis=0)), tpr


@attempts.wrong("roc_points", *PRECISION)
def points_precision(scores: Array, y: Array) -> Any:
    return share_of_called(1, scores, y, 0)


@attempts.wrong("roc_points", *PRECISION)
def points_precision_from_one(scores: Array, y: Array) -> Any:
    return share_of_called(1, scores, y, 1)


@attempts.wrong("roc_points", *PRECISION)
def points_false_discoveries(scores: Array, y: Array) -> Any:
    return share_of_called(0, scores, y, 0)


@attempts.wrong("roc_points", *TIES)
def points_ties_first_row_first(scores: Array, y: Array) -> Any:
    return row_by_row(y[np.argsort(-scores, kind="stable")])


@attempts.wrong("roc_points", *TIES)
def points_ties_last_row_first(scores: Array, y: Array) -> Any:
    return row_by_row(y[np.argsort(scores, kind="stable")[::-1]])


@attempts.wrong("roc_points", *TIES)
def points_first_row_first_no_origin(scores: Array, y: Array) -> Any:
    return np.array(points_ties_first_row_first(scores, y))[:, 1:]


@attempts.wrong("roc_points", *TIES)
def points_last_row_first_no_origin(scores: Array, y: Array) -> Any:
    return np.array(points_ties_last_row_first(scores, y))[:, 1:]


@attempts.wrong("roc_points", *SKIPPED)
def points_grid_with_ends(scores: Array, y: Array) -> Any:
    return rates_at([-np.inf, *np.linspace(0, 1, 101), np.inf], scores, y)


@attempts.wrong("roc_points", *NO_END)
def points_no_top(scores: Array, y: Array) -> Any:
    return rates_at(np.unique(scores), scores, y)


@attempts.wrong("roc_points", *NO_END)
def points_no_origin(scores: Array, y: Array) -> Any:
    return np.array(reference.roc_points(scores, y))[:, 1:]


@attempts.wrong("roc_points", *SKIPPED)
def points_unit_grid(scores: Array, y: Array) -> Any:
    return rates_at(np.linspace(0, 1, 101), scores, y)


@attempts.wrong("roc_points", *SKIPPED)
def points_wide_grid(scores: Array, y: Array) -> Any:
    return rates_at(np.linspace(scores.min() - 1, scores.max() + 1, 200), scores, y)


@attempts.wrong("roc_points", *SKIPPED)
def points_tight_grid(scores: Array, y: Array) -> Any:
    return rates_at(np.linspace(scores.min(), scores.max(), 200), scores, y)


@attempts.wrong("roc_points", *HIGHEST_ONLY)
def points_highest(scores: Array, y: Array) -> Any:
    return np.array(highest(*reference.roc_points(scores, y))).T


@attempts.wrong("roc_points", *HIGHEST_ONLY)
def points_highest_with_origin(scores: Array, y: Array) -> Any:
    return np.insert(points_highest(scores, y), 0, 0, axis=1)


@attempts.wrong(
    "roc_points",
    "Low scores are called 1",
    "The classifier predicts 1 when the score is above the threshold. Check the way you sort.",
)
def points_backwards(scores: Array, y: Array) -> Any:
    return reference.roc_points(-scores, y)


@attempts.wrong(
    "roc_points",
    "A curve under the diagonal is turned over",
    "High scores are always called 1, even where that does worse than chance.",
    hidden_only=True,
)
def points_folded(scores: Array, y: Array) -> Any:
    is_low = reference.roc_auc(*reference.roc_points(scores, y)) < 0.5 - 1e-9
    return reference.roc_points(-scores if is_low else scores, y)


@attempts.wrong(
    "roc_points",
    "The thresholds are taken in the order of the rows",
    "The points are joined in the order that you return them, so sort the thresholds.",
)
def points_unsorted(scores: Array, y: Array) -> Any:
    return rates_at([np.inf, *scores, -np.inf], scores, y)


@attempts.wrong(
    "roc_points",
    "The rates are cut down to whole numbers",
    "An array made like an integer input, as by `np.zeros_like`, can hold only integers.",
    hidden_only=True,
)
def points_like_scores(scores: Array, y: Array) -> Any:
    return np.array(reference.roc_points(scores, y), dtype=scores.dtype)


@attempts.right("roc_points")
def points_looped(scores: Array, y: Array) -> Any:
    fpr, tpr = [], []
    for t in [*sorted(scores), max(scores) + 1]:
        called = [label for score, label in zip(scores, y, strict=True) if score >= t]
        fpr.append(called.count(0) / list(y).count(0))
        tpr.append(called.count(1) / list(y).count(1))
    return fpr, tpr


@attempts.right("roc_points")
def points_cumulative(scores: Array, y: Array) -> Any:
    order = np.argsort(-scores)
    last_of_each = np.r_[True, np.diff(scores[order]) != 0, True]
    return np.array(row_by_row(y[order]), dtype=np.float32)[:, last_of_each]


@attempts.right("roc_points")
def points_between_scores(scores: Array, y: Array) -> Any:
    levels = np.unique(scores)
    thresholds = [levels[0] - 1, *(levels[:-1] + levels[1:]) / 2, levels[-1] + 1]
    return np.round(rates_at(thresholds, scores, y), 6)


@attempts.right("roc_points")
def points_around_scores(scores: Array, y: Array) -> Any:
    return rates_at(np.sort([*(scores - 1e-6), *(scores + 1e-6)]), scores, y)


@attempts.right("roc_points")
def points_finite_ends(scores: Array, y: Array) -> Any:
    return rates_at([*np.unique(scores)[::-1], -1e9], scores, y)


@attempts.wrong("roc_auc", *RECTANGLES)
def area_left(fpr: Array, tpr: Array) -> Any:
    return np.diff(fpr) @ tpr[:-1]


@attempts.wrong("roc_auc", *RECTANGLES)
def area_right(fpr: Array, tpr: Array) -> Any:
    return np.diff(fpr) @ tpr[1:]


@attempts.wrong(
    "roc_auc",
    "The axes are swapped",
    "The FPR runs along the bottom. If you call a library, check the order of its arguments.",
)
def area_swapped(fpr: Array, tpr: Array) -> Any:
    return np.trapezoid(fpr, tpr)


UNEVEN = (
    "The points are taken to be evenly spaced",
    "Each strip has a width of its own, and a vertical step has none.",
)


@attempts.wrong("roc_auc", *UNEVEN)
def area_unit_widths(fpr: Array, tpr: Array) -> Any:
    return np.trapezoid(tpr)


@attempts.wrong("roc_auc", *UNEVEN)
def area_mean_height(fpr: Array, tpr: Array) -> Any:
    return np.mean(tpr)


@attempts.wrong(
    "roc_auc",
    "The area is twice too large",
    "The whole square has area 1. Work out one strip with a flat top by hand.",
)
def area_doubled(fpr: Array, tpr: Array) -> Any:
    return 2 * reference.roc_auc(fpr, tpr)


@attempts.wrong(
    "roc_auc",
    "The area has the wrong sign",
    "The points come from left to right. Check which way round you subtract for a width.",
)
def area_negative(fpr: Array, tpr: Array) -> Any:
    return -reference.roc_auc(fpr, tpr)


@attempts.wrong(
    "roc_auc",
    "The area is never below 1/2",
    "A curve may lie under the diagonal, and its area must show that.",
)
def area_folded(fpr: Array, tpr: Array) -> Any:
    return 0.5 + abs(reference.roc_auc(fpr, tpr) - 0.5)


@attempts.wrong("roc_auc", "The last strip is left out", "N points make N − 1 strips.")
def area_short(fpr: Array, tpr: Array) -> Any:
    return reference.roc_auc(fpr[:-1], tpr[:-1])


@attempts.right("roc_auc")
def area_library(fpr: Array, tpr: Array) -> Any:
    return np.trapezoid(tpr, fpr)


@attempts.right("roc_auc")
def area_from_the_side(fpr: Array, tpr: Array) -> Any:
    return sum((tpr[i] - tpr[i - 1]) * (1 - (fpr[i] + fpr[i - 1]) / 2) for i in range(1, len(fpr)))


attempts.wrong_value(
    "roc_invariance",
    '["a"]',
    "The curve is taken to depend on the sizes of the classes",
    "Copying the negatives multiplies the top and the bottom of the FPR by the same number.",
)
attempts.wrong_value(
    "roc_invariance",
    '["c"]',
    "The curve is taken to depend on the scale of the scores",
    "An increasing function moves the thresholds, but the same sets of cases lie above them.",
)
attempts.wrong_value(
    "roc_invariance",
    '["a", "b", "c"]',
    "Squaring is taken to keep the order of the scores",
    "Scores may be negative: −2 is below 1, but its square is above.",
)
attempts.wrong_value(
    "roc_invariance",
    '["a", "c", "d"]',
    "Rounding is taken to be harmless",
    "Rounding makes ties, and a tie between the classes cuts a corner off the curve.",
)
attempts.right_value("roc_invariance", '("C", "a")')

attempts.wrong_value(
    "noise_roc_shape",
    '"a"',
    "The curve is confused with the distribution of the score",
    "A rate against the threshold is S-shaped, but the ROC curve plots one rate against the other.",
)
attempts.wrong_value(
    "noise_roc_shape",
    '"b"',
    "The curve is taken to depend on how rare the positives are",
    "Each rate is conditional on one class, so P(y = 1) enters neither.",
)
attempts.wrong_value(
    "noise_roc_shape",
    '"d"',
    "High accuracy is taken for a high curve",
    "Always predicting 0 is 80% accurate here, but its point is (0, 0): it finds no positives.",
)


def chain(points: Iterable[Any], side: int = 1, most: int = 999, flat_stays: bool = False) -> Array:
    """A scan that drops at most `most` earlier points for each new one."""
    kept: list[Any] = []
    for f, t in points:
        for _ in range(min(most, len(kept) - 1)):
            (f0, t0), (f1, t1) = kept[-2:]
            turn = side * ((f1 - f0) * (t - t1) - (t1 - t0) * (f - f1))
            if turn < 0 or (flat_stays and turn == 0):
                break
            kept.pop()
        kept.append((f, t))
    return np.array(kept).T


def pairs(fpr: Array, tpr: Array) -> list[Any]:
    return list(zip(fpr, tpr, strict=True))


@attempts.wrong("roc_hull", *DENTS)
def hull_pointwise_maximum(fpr: Array, tpr: Array) -> Any:
    return np.array([(0, 0), *highest(fpr, tpr)]).T


@attempts.wrong("roc_hull", *DENTS)
def hull_pointwise_no_origin(fpr: Array, tpr: Array) -> Any:
    return np.array(highest(fpr, tpr)).T


@attempts.wrong("roc_hull", *DENTS)
def hull_running_maximum(fpr: Array, tpr: Array) -> Any:
    order = np.lexsort((tpr, fpr))
    return fpr[order], np.maximum.accumulate(tpr[order])


@attempts.wrong("roc_hull", *DENTS)
def hull_unbeaten_points(fpr: Array, tpr: Array) -> Any:
    unbeaten = [(f, t) for f, t in highest(fpr, tpr) if not np.any((fpr < f) & (tpr >= t))]
    return np.array([(0, 0), *unbeaten, (1, 1)]).T


@attempts.wrong(
    "roc_hull",
    "This is the lower hull",
    "Your test keeps the points under a chord. Try it by hand on three points.",
)
def hull_lower(fpr: Array, tpr: Array) -> Any:
    return chain(sorted(pairs(fpr, tpr)), side=-1)


@attempts.wrong(
    "roc_hull",
    "The lower side of the hull is included",
    "A full convex hull goes all the way round. Keep only its upper side.",
)
def hull_whole(fpr: Array, tpr: Array) -> Any:
    points = np.column_stack([fpr, tpr])
    return np.array(sorted(points[ConvexHull(points).vertices].tolist())).T


@attempts.wrong("roc_hull", *FIRST_EDGE)
def hull_no_wall(fpr: Array, tpr: Array) -> Any:
    return chain(highest(fpr, tpr))


@attempts.wrong("roc_hull", *FIRST_EDGE)
def hull_sorted_on_fpr_alone(fpr: Array, tpr: Array) -> Any:
    return chain(sorted(pairs(fpr, tpr), key=lambda point: point[0]))


@attempts.wrong(
    "roc_hull",
    "A dent is left in the hull",
    "Try your test by hand on three points. Then repeat it after each removal, since dropping a "
    "point can expose another dent behind it.",
)
def hull_one_drop(fpr: Array, tpr: Array) -> Any:
    return chain(sorted(pairs(fpr, tpr)), most=1)


@attempts.wrong(
    "roc_hull",
    "The points are not sorted first",
    "They arrive in any order, and a scan from left to right needs them in order.",
)
def hull_unsorted(fpr: Array, tpr: Array) -> Any:
    return chain(pairs(fpr, tpr))


@attempts.wrong(
    "roc_hull",
    "A repeated point hides a dent",
    "A point and its own copy are in line with any third point. Remove the repeats first.",
)
def hull_stuck_on_repeats(fpr: Array, tpr: Array) -> Any:
    return chain(sorted(pairs(fpr, tpr)), flat_stays=True)


@attempts.wrong(
    "roc_hull",
    "A long run of dents is only partly removed",
    "One point can expose any number of dents behind it. Go on until none is left.",
    hidden_only=True,
)
def hull_five_drops(fpr: Array, tpr: Array) -> Any:
    return chain(sorted(set(pairs(fpr, tpr))), most=5)


@attempts.right("roc_hull")
def hull_keeping_flat_points(fpr: Array, tpr: Array) -> Any:
    return chain(sorted(set(pairs(fpr, tpr)), reverse=True), side=-1, flat_stays=True)


@attempts.right("roc_hull")
def hull_library(fpr: Array, tpr: Array) -> Any:
    points = np.column_stack([fpr, tpr])
    corners = points[ConvexHull(points).vertices].tolist()
    return zip(*sorted((f, t) for f, t in corners if t >= f), strict=True)


@attempts.right("roc_hull")
def hull_best_chord(fpr: Array, tpr: Array) -> Any:
    grid, best = np.array(highest(fpr, tpr)).T
    for (f0, t0), (f1, t1) in combinations(highest(fpr, tpr), 2):
        best = np.maximum(best, np.interp(grid, [f0, f1], [t0, t1], left=0, right=0))
    return [0, *grid], [0, *best]


@attempts.wrong(
    "mixing_probability",
    "This is the probability of using B",
    "If the target is A's own FPR, how often should A be used?",
)
def weight_of_b(fpr_a: float, fpr_b: float, target_fpr: float) -> float:
    return (target_fpr - fpr_a) / (fpr_b - fpr_a)


EITHER_ORDER = (
    "A is assumed to have the lower FPR",
    "Either classifier may have the lower FPR, and the result is always the probability of A.",
)


@attempts.wrong("mixing_probability", *EITHER_ORDER)
def weight_of_lower(fpr_a: float, fpr_b: float, target_fpr: float) -> float:
    return (max(fpr_a, fpr_b) - target_fpr) / abs(fpr_b - fpr_a)


@attempts.wrong("mixing_probability", *EITHER_ORDER)
def weight_unsigned_gap(fpr_a: float, fpr_b: float, target_fpr: float) -> float:
    return (fpr_b - target_fpr) / abs(fpr_b - fpr_a)


@attempts.wrong(
    "mixing_probability",
    "The sign is reversed",
    "A probability cannot be negative. Check the direction of each subtraction.",
)
def weight_negative(fpr_a: float, fpr_b: float, target_fpr: float) -> float:
    return -reference.mixing_probability(fpr_a, fpr_b, target_fpr)


@attempts.wrong(
    "mixing_probability",
    "The coin is always fair",
    "A fair coin reaches only the middle of the chord. The target may be anywhere along it.",
)
def weight_half(fpr_a: float, fpr_b: float, target_fpr: float) -> float:
    return 0.5


@attempts.right("mixing_probability")
def weight_from_distances(fpr_a: float, fpr_b: float, target_fpr: float) -> float:
    return 1 - abs(target_fpr - fpr_a) / abs(fpr_b - fpr_a)


@attempts.right("mixing_probability")
def weight_solved(fpr_a: float, fpr_b: float, target_fpr: float) -> float:
    return np.linalg.solve(np.array([[fpr_a, fpr_b], [1, 1]]), np.array([target_fpr, 1]))[0]


@attempts.right("mixing_probability")
def weight_guarded(fpr_a: float, fpr_b: float, target_fpr: float) -> float:
    return (target_fpr - fpr_b) / (fpr_a - fpr_b + 1e-12)


@attempts.wrong(
    "flip_roc",
    "The axes are swapped",
    "That exchanges the true labels. Here the labels stay, and only the predictions change.",
)
def flip_axes(fpr: Array, tpr: Array) -> Any:
    return tpr, fpr


@attempts.wrong(
    "flip_roc",
    "Each new rate is computed from the wrong class",
    "The new FPR is still a share of the negatives. Which old rate describes those cases?",
)
def flip_crossed(fpr: Array, tpr: Array) -> Any:
    return 1 - tpr, 1 - fpr


@attempts.wrong("flip_roc", *ONE_RATE)
def flip_tpr_only(fpr: Array, tpr: Array) -> Any:
    return fpr, 1 - tpr


@attempts.wrong("flip_roc", *ONE_RATE)
def flip_fpr_only(fpr: Array, tpr: Array) -> Any:
    return 1 - fpr, tpr


@attempts.wrong(
    "flip_roc",
    "The curve is unchanged",
    "Listing the same points backwards draws the same curve. The points themselves must move.",
)
def flip_order_only(fpr: Array, tpr: Array) -> Any:
    return fpr[::-1], tpr[::-1]


@attempts.right("flip_roc")
def flip_from_the_origin(fpr: Array, tpr: Array) -> Any:
    return [1 - f for f in reversed(fpr)], [1 - t for t in reversed(tpr)]


@attempts.right("flip_roc")
def flip_without_repeats(fpr: Array, tpr: Array) -> Any:
    return np.unique(1 - np.array([fpr, tpr]), axis=1)
