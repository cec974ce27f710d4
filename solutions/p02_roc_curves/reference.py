"""Reference answers for ROC curves."""

import numpy as np

from course_utils.arrays import Array


def roc_points(scores: Array, y: Array) -> tuple[Array, Array]:
    """The ROC curve as (fpr, tpr), in order along the curve, with both of its ends."""
    # Predictions change only when the threshold passes a score. Nothing exceeds the highest
    # score, which gives (0, 0), and everything exceeds -inf, which gives (1, 1).
    thresholds = np.append(np.unique(scores)[::-1], -np.inf)
    negatives, positives = scores[y == 0], scores[y == 1]
    fpr = np.array([np.mean(negatives > t) for t in thresholds])
    tpr = np.array([np.mean(positives > t) for t in thresholds])
    return fpr, tpr


def roc_auc(fpr: Array, tpr: Array) -> float:
    """The area under the straight lines that join the points, given from (0, 0) to (1, 1)."""
    widths = np.diff(fpr)
    mean_heights = (tpr[:-1] + tpr[1:]) / 2
    return np.sum(widths * mean_heights)


roc_invariance = ["a", "c"]

noise_roc_shape = "c"


def roc_hull(fpr: Array, tpr: Array) -> tuple[Array, Array]:
    """The upper convex hull of the points as (fpr, tpr), in order along it, with both ends."""
    hull: list[tuple[float, float]] = []
    # Pairs sort by FPR and then by TPR, so a vertical first edge is climbed from (0, 0).
    for f, t in sorted(zip(fpr, tpr, strict=True)):
        while len(hull) >= 2:
            (f0, t0), (f1, t1) = hull[-2:]
            # The last point stays only if it lies above the chord from the one before it to the
            # new one. The two slopes are cross-multiplied, since a width may be 0.
            if (t1 - t0) * (f - f0) > (t - t0) * (f1 - f0):
                break
            hull.pop()
        hull.append((f, t))
    hull_fpr, hull_tpr = np.array(hull).T
    return hull_fpr, hull_tpr


def mixing_probability(fpr_a: float, fpr_b: float, target_fpr: float) -> float:
    """The probability of using A, and not B, that gives the mixture the target FPR."""
    # Solve q * fpr_a + (1 - q) * fpr_b = target_fpr for q.
    return (target_fpr - fpr_b) / (fpr_a - fpr_b)


def flip_roc(fpr: Array, tpr: Array) -> tuple[Array, Array]:
    """The curve, as (fpr, tpr), of the classifier that always gives the opposite label."""
    # Within each class, the cases now called 1 are exactly those that were called 0.
    return 1 - fpr, 1 - tpr
