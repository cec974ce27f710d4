"""Inputs for ROC curves, and the comparison of two curves."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.authoring import Call, Cases, Check, Choice, Code, call
from course_utils.arrays import Array
from course_utils.checking import Mismatch

from . import reference

SIZES = (3, 5, 8, 13, 21, 34, 55)
# Hull inputs are binary fractions, so that their cross products are exact in floating point.
GRID = 64
# Far above rounding error, and far below the gap between two different curves on these inputs.
NEAR = 1e-5
SKIPPED = (
    "Some points of the curve are missing",
    "Each distinct score adds a point, however close it is to the next. Keep every corner, even "
    "where two share a rate.",
)


def same_path(one: Array, other: Array) -> bool:
    """Whether walkers on two (2, n) paths are in the same place after every distance walked."""
    paths = (one, other)
    walked = [np.abs(np.diff(p, prepend=p[:, :1])).sum(axis=0).cumsum() for p in paths]
    stops = np.concatenate(walked)
    here, there = (
        np.array([np.interp(stops, distance, row) for row in path])
        for distance, path in zip(walked, paths, strict=True)
    )
    return bool((np.abs(here - there) <= NEAR).all())


def same_curve(got: Sequence[Array], expected: Sequence[Array], *_inputs: Any) -> str | None:
    """Either direction passes, and so do repeated points and points along a straight stretch."""
    if len(got[0]) != len(got[1]):
        return f"`fpr` has {len(got[0])} entries and `tpr` has {len(got[1])}. They must pair up."
    curve, target = np.array(got), np.array(expected)
    with np.errstate(all="ignore"):
        if same_path(curve, target) or same_path(curve[:, ::-1], target):
            return None
        if curve.min() < -NEAR or curve.max() > 1 + NEAR:
            return "Rates lie between 0 and 1, but some of these do not."
        for end in (0, 1):
            if np.abs(curve - end).max(axis=0).min() > NEAR:
                return f"The curve does not reach ({end}, {end})."
        if same_path(*(path[:, np.argsort(path.sum(axis=0))] for path in (curve, target))):
            return "The points are right, but they are not in order along the curve."
    return "These points, joined in order, do not make the expected curve."


def same_sample_curve(got: Sequence[Array], expected: Sequence[Array], *_inputs: Any) -> str | None:
    """There are many ways to skip points, so they are known by finding only some right ones."""
    complaint = same_curve(got, expected)
    if complaint and len(got[0]) == len(got[1]):
        gaps = np.abs(np.array(got)[:, :, None] - np.array(expected)[:, None, :]).max(axis=0)
        is_pair = gaps <= NEAR
        if is_pair.any(axis=1).all() and not is_pair.any(axis=0).all():
            raise Mismatch(complaint, "", *SKIPPED)
    return complaint


def curves(title: str, calls: Sequence[Call], weight: float = 1) -> Cases:
    return Cases(title, calls, weight, same_curve)


def labels(rng: Generator, size: int) -> Array:
    """Both classes appear, in any proportion."""
    ones = np.clip(round(size * rng.uniform(0.15, 0.85)), 1, size - 1)
    return rng.permutation(np.arange(size) < ones).astype(int)


def distinct_scores(rng: Generator, size: int) -> tuple[Array, Array]:
    y = labels(rng, size)
    ranks = np.argsort(np.argsort(rng.normal(rng.uniform(-1, 2) * y)))
    values = np.sort(rng.choice(np.arange(-500, 500), size, replace=False)) / 100
    return values[ranks], y


def tied_scores(rng: Generator, size: int) -> tuple[Array, Array]:
    """At least one score is shared by both classes."""
    y = labels(rng, size)
    scores = np.round(rng.normal(y, 1.5)) / 2 + 0.0
    scores[np.argmax(y)] = scores[np.argmin(y)]
    return scores, y


def roc_points_tests(rng: Generator) -> list[Cases]:
    distinct = [call(*distinct_scores(rng, n)) for n in SIZES]
    tied = [call(*tied_scores(rng, n)) for n in SIZES]
    y = rng.permutation([0] * 7 + [1] * 4)
    tied += [call(np.full(y.size, 0.3), y), call(np.where(y == 1, 1.0, rng.permutation(y)), y)]
    close = np.append(0.5 + rng.permutation(y.size - 2) / 10_000, [-40, 70])
    edges = [call(scores, y) for scores in (close, y + rng.random(y.size), -3.0 * y)]
    for shift in (-900, 900):
        scores, y = distinct_scores(rng, 12)
        edges.append(call(shift + np.round(50 * scores, 1), y))
    edges += [call(rng.normal(size=2), [0, 1])]
    samples = (tied_scores(rng, 9), distinct_scores(rng, 13))
    whole = [call(np.round(100 * scores).astype(int), y) for scores, y in samples]
    return [
        curves("distinct scores", distinct, weight=2),
        curves("equal scores", tied, weight=2),
        curves("scores that are close, far from 0, or that split the classes", edges),
        curves("integer scores", [*whole, distinct[1]], weight=0.5),
    ]


def rising(rng: Generator, size: int) -> Array:
    """A lopsided (2, size + 2) curve from (0, 0) to (1, 1), on either side of the diagonal."""
    inner = np.sort(rng.random((2, size))) ** rng.uniform(0.3, 3, (2, 1))
    return np.hstack([np.zeros((2, 1)), np.round(inner, 3), np.ones((2, 1))])


def stepped(rng: Generator, size: int) -> Array:
    """A sample's curve with one of its points repeated."""
    curve = np.round(reference.roc_points(*tied_scores(rng, size)), 3)
    place = rng.integers(curve.shape[1])
    return np.insert(curve, place, curve[:, place], axis=1)


def curve_input_groups(rng: Generator) -> list[tuple[str, list[Call]]]:
    sloping = [call(*rising(rng, n)) for n in (1, 2, 3, 5, 8, 13, 30)]
    steps = [call(*stepped(rng, n)) for n in (8, 21, 55)]
    steps += [call(*np.round(reference.roc_points(*distinct_scores(rng, n)), 3)) for n in (7, 19)]
    steps += [call([0.0, f, 1.0], [0.0, t, 1.0]) for f, t in ((0, 1), (1, 0))]
    steps.append(call([0.0, 1.0], [0.0, 1.0]))
    return [("unevenly spaced points", sloping), ("steps, repeated points and extremes", steps)]


def roc_auc_tests(rng: Generator) -> list[Cases]:
    return [Cases(title, calls) for title, calls in curve_input_groups(rng)]


def flip_roc_tests(rng: Generator) -> list[Cases]:
    return [curves(title, calls) for title, calls in curve_input_groups(rng)]


def pool(rng: Generator, *groups: Any) -> Call:
    """Rows of (FPR, TPR) in grid units, with both ends, shuffled."""
    points = np.vstack([*groups, [[0, 0], [GRID, GRID]]])
    return call(*rng.permutation(points).T / GRID)


def arc(rng: Generator, size: int) -> Array:
    """Points of a bowed curve, all strictly above the diagonal."""
    fpr = rng.choice(np.arange(1, GRID - 1), size, replace=False)
    return np.column_stack([fpr, np.ceil(GRID * (fpr / GRID) ** rng.uniform(0.35, 0.7))])


def cloud(rng: Generator, size: int) -> Array:
    """Points anywhere. The first is under the diagonal, so that the pool is never flat."""
    points = rng.integers(1, GRID, (size, 2))
    points[0] = rng.integers(33, GRID), rng.integers(1, 32)
    return points


def roc_hull_tests(rng: Generator) -> list[Cases]:
    typical = [pool(rng, arc(rng, n), GRID - arc(rng, n + 1)[:, ::-1]) for n in (2, 4, 7, 12, 20)]
    typical += [pool(rng, cloud(rng, n)) for n in (5, 12, 30)]
    # One late, high point removes a whole run of earlier corners.
    run = [[4, 9], [10, 19], [18, 27], [28, 33]]
    typical.append(pool(rng, run, [[rng.integers(30, 34), rng.integers(60, GRID)]]))
    long_run = np.cumsum([[5, rise] for rise in range(7, 0, -1)], axis=0)
    typical.append(pool(rng, long_run, [[rng.integers(37, 42), GRID - 1]]))
    low, high = np.sort(rng.choice(np.arange(4, 40), 2, replace=False))
    wall, roof = [[0, low], [0, high]], [[GRID - low, GRID], [GRID - high, GRID]]
    edges = [pool(rng, side, arc(rng, 4)) for side in (wall, roof, wall + roof)]
    edges += [pool(rng, cloud(rng, 4), [[0, GRID]]), pool(rng, wall, [[GRID, low], [GRID, high]])]
    edges.append(pool(rng, GRID - arc(rng, 5)))
    edges += [pool(rng, [[low, 0], [GRID, 0]], top) for top in (arc(rng, 3), [[high, high]])]
    dent = [[8, 32], [24, 32 + low // 8], [40, 60]]
    repeats = [pool(rng, dent, dent), pool(rng, [[8, 24], [16, 32], [24, 40], [40, 56], [16, low]])]
    for size in (3, 6, 10):
        points = np.vstack([arc(rng, size), cloud(rng, size)])
        repeats.append(pool(rng, points, points[::2], points // [1, 2], [[0, 0], [GRID, GRID]]))
    return [
        curves("pooled curves and scattered points", typical, weight=2),
        curves("points on the sides of the square, or all under the diagonal", edges),
        curves("repeated points, shared FPRs and points in a line", repeats),
    ]


def mixing_probability_tests(rng: Generator) -> list[Cases]:
    def rates() -> Array:
        return np.sort(rng.choice(np.arange(1, 100), 3, replace=False)) / 100

    inside = [call(*rates()[order]) for order in ([0, 2, 1], [2, 0, 1]) for _ in range(4)]
    low, middle, high = rates()
    ends = [call(a, b, target) for a, b in ((low, high), (high, low)) for target in (a, b)]
    ends += [call(0.0, 1.0, middle), call(high, 0.0, low), call(1.0, low, high)]
    ends += [call(0, 1, middle), call(1, 0, 1)]
    return [
        Cases("either classifier has the lower FPR", inside, weight=2),
        Cases("a target at an end, and rates of 0 or 1", ends),
    ]


CHECKS: dict[str, Check] = {
    "roc_points": Code(
        public=Cases(
            "small examples",
            [
                call([0.8, 0.3, 0.6], [1, 0, 0]),
                call([0.2, 0.9, 0.7, 0.4], [0, 1, 0, 1]),
                # One tie in all, so that there are only two ways to split it, and both are known.
                call([0.5, 0.9, 0.5, 0.1, 0.3], [1, 1, 0, 0, 0]),
                call([3.0, 0.6172, -2.0, 0.6171, -1.0], [0, 1, 0, 0, 1]),
            ],
            compare=same_sample_curve,
        ),
        hidden=roc_points_tests,
        parts=("fpr", "tpr"),
        any_length=True,
    ),
    "roc_auc": Code(
        public=Cases(
            "small examples",
            [
                call([0.0, 0.2, 1.0], [0.0, 0.6, 1.0]),
                call([0.0, 0.5, 0.9, 1.0], [0.0, 0.1, 0.5, 1.0]),
                call([0.0, 0.0, 0.25, 0.25, 1.0], [0.0, 0.5, 0.5, 1.0, 1.0]),
            ],
        ),
        hidden=roc_auc_tests,
    ),
    "roc_invariance": Choice(["a", "b", "c", "d"], many=True),
    "noise_roc_shape": Choice(["a", "b", "c", "d"]),
    "roc_hull": Code(
        public=curves(
            "small examples",
            [
                call([0.0, 0.25, 0.75, 1.0], [0.0, 0.75, 0.25, 1.0]),
                call([0.5, 1.0, 0.0, 0.0], [0.875, 1.0, 0.5, 0.0]),
                call([0.0, 0.125, 0.375, 0.5, 1.0], [0.0, 0.25, 0.375, 1.0, 1.0]),
                call([0.0, 0.25, 0.5, 0.625, 1.0], [0.0, 0.375, 0.5, 1.0, 1.0]),
                call([0.0, 0.5, 0.25, 0.5, 0.75, 1.0], [0.0, 0.625, 0.5, 0.625, 1.0, 1.0]),
            ],
        ),
        hidden=roc_hull_tests,
        parts=("fpr", "tpr"),
        any_length=True,
    ),
    "mixing_probability": Code(
        public=Cases(
            "small examples", [call(0.1, 0.5, 0.2), call(0.8, 0.3, 0.4), call(0.2, 0.6, 0.2)]
        ),
        hidden=mixing_probability_tests,
    ),
    "flip_roc": Code(
        public=Cases(
            "small examples",
            [
                call([0.0, 0.7, 1.0], [0.0, 0.25, 1.0]),
                call([0.0, 0.5, 0.5, 1.0], [0.0, 0.0, 0.2, 1.0]),
                call([0.0, 0.1, 0.7, 1.0], [0.0, 0.4, 0.5, 1.0]),
            ],
            compare=same_curve,
            # The flipped point is what the written part (c) asks for.
            shows_expected=False,
        ),
        hidden=flip_roc_tests,
        parts=("fpr", "tpr"),
        any_length=True,
    ),
}
