"""Figures for ROC curves."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from course_utils.arrays import Array
from course_utils.data import load
from course_utils.explorers import Explorer, Menu, Slider, demo
from course_utils.plots import BLACK, BLUE, GREEN, GREY, ORANGE, PURPLE, RED, Picture, panels

RATES = ("false positive rate (FPR)", "true positive rate (TPR)")
SIMULATED = 20_000
# Thresholds of A in 128ths of FPR, and the one among them that the mixture uses.
STOPS, MIXED = np.array([0, 1, 2, 4, 6, 9, 14, 22, 32, 48, 64, 80, 96, 112, 128]) / 128, 6


def _in_order(curve: Any) -> Array:
    """A student's curve may run either way."""
    points = np.array(curve)
    return points[:, np.argsort(points.sum(axis=0))]


def _square(axes: Any) -> None:
    axes.plot([0, 1], [0, 1], color=GREY, ls=":", lw=1)
    axes.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03), aspect="equal", anchor="W")


def _legend_beside(axes: Any) -> None:
    axes.legend(loc="center left", bbox_to_anchor=(1.02, 0.5), frameon=False)


def _histograms(axes: Any, values: Array, y: Array, bins: Array, names: tuple[str, str]) -> None:
    for label, (name, colour, style) in enumerate(
        zip(names, (BLUE, ORANGE), ("-", "--"), strict=True)
    ):
        counts, _ = np.histogram(values[y == label], bins)
        axes.stairs(counts, bins, color=colour, ls=style, lw=1.8, label=name)
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 0.98), ncols=2, frameon=False)


def _table(called: Array, y: Array) -> Array:
    """The confusion matrix: rows are predictions and columns are true labels."""
    return np.bincount(2 * called + y, minlength=4).reshape(2, 2)


def _point(called: Array, y: Array) -> Array:
    table = _table(called, y)
    return table[1] / table.sum(axis=0)


def _simulate(rng: np.random.Generator, point: Array, y: Array) -> Array:
    """Predictions of a classifier whose two rates are `point`."""
    return rng.random(y.size) < point[y]


def _curve_a(fpr: Array) -> Array:
    return np.array([fpr, (1 - (1 - fpr) ** 30 + fpr) / 2])


def _curve_b(stops: Array) -> Array:
    rise, run = _curve_a(stops)
    return 1 - np.array([run, rise])


def _curve_c(fpr: Array) -> Array:
    return np.array([fpr, 0.1 * fpr + 0.9 * fpr**6])


@demo
def threshold(roc_points: Callable[..., Any]) -> Explorer:
    y = np.repeat([0, 1], [120, 80])
    noise = np.random.default_rng(2).normal(size=y.size)

    @cache
    def curve(gap: float) -> Array:
        return _in_order(roc_points(noise + gap * y, y))

    def draw(t: float, gap: float) -> Picture:
        scores = noise + gap * y
        table, (fpr, tpr) = _table(scores > t, y), _point(scores > t, y)
        figure, (left, middle, right) = panels(
            ("score", "cases"), ("true label", "prediction"), RATES, height=3.4
        )
        _histograms(left, scores, y, np.arange(-3, 6.6, 0.5), ("y = 0", "y = 1"))
        left.axvline(t, color=BLACK, lw=1)
        left.axvspan(t, 6.7, color=GREY, alpha=0.12)
        left.set(xlim=(-3.2, 6.7), xticks=[-3, 0, 3, 6])
        middle.imshow(table, cmap="Greys", vmin=0, vmax=300)
        middle.set(xticks=[0, 1], yticks=[0, 1])
        for (row, column), name in np.ndenumerate(np.array([["TN", "FN"], ["FP", "TP"]])):
            middle.text(column, row, f"{name} = {table[row, column]}", ha="center", va="center")
        _square(right)
        right.set(xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
        right.plot(*curve(gap), color=GREEN)
        right.plot(fpr, tpr, "o", color=BLACK, ms=8)
        return Picture(
            figure,
            f"Scores of 120 negatives (solid) and 80 positives (dashed), the confusion matrix, and "
            f"your ROC curve. We predict 1 above {t:.2f} (shaded), which takes in {table[1, 0]} "
            f"negatives and {table[1, 1]} positives. The dot is at FPR {fpr:.2f}, TPR {tpr:.2f}.",
        )

    return Explorer(
        draw,
        {
            "t": Slider("threshold t", -3, 6.5, 1, 0.25),
            "gap": Slider("gap between the class means", 0.5, 3, 1.5, 0.25),
        },
    )


@demo
def tumour_features(roc_points: Callable[..., Any], roc_auc: Callable[..., float]) -> Explorer:
    tumours = load("breast_cancer").rename(columns=lambda name: name.replace("_", " "))
    y = tumours.pop("malignant").to_numpy()

    def draw(feature: str) -> Picture:
        scores = tumours[feature].to_numpy()
        curve = _in_order(roc_points(scores, y))
        area = float(np.squeeze(roc_auc(*curve)))
        figure, (left, right) = panels((feature, "tumours"), RATES)
        _histograms(left, scores, y, np.histogram_bin_edges(scores, 25), ("benign", "malignant"))
        _square(right)
        right.fill_between(*curve, color=GREEN, alpha=0.15)
        right.plot(*curve, color=GREEN)
        right.set_title(f"AUC = {area:.3f}", size="medium")
        return Picture(
            figure,
            f"The {feature} of benign (solid) and malignant (dashed) tumours, and your ROC curve "
            f"for it as a score. The shaded area is {area:.3f}.",
        )

    return Explorer(draw, {"feature": Menu("feature", sorted(tumours.columns, key=_menu_place))})


def _menu_place(feature: str) -> tuple[bool, str]:
    return feature != "mean texture", feature


@demo
def crossing_curves() -> Picture:
    stops = np.linspace(0, 1, 301)
    figure, (axes,) = panels(RATES, height=4)
    _square(axes)
    axes.plot(*_curve_a(stops), color=BLUE, label="A")
    axes.plot(*_curve_b(stops), color=ORANGE, ls="--", label="B")
    axes.grid(alpha=0.25)
    _legend_beside(axes)
    return Picture(
        figure,
        "The ROC curves of A (solid) and B (dashed). A climbs steeply at first and passes through "
        "(0.10, 0.53) and (0.50, 0.75). B climbs steadily through (0.10, 0.20) and (0.50, 0.92). "
        "They cross at (0.33, 0.67), and each has an area of 0.73.",
    )


@demo
def coin_toss() -> Explorer:
    stops = np.linspace(0, 1, 257)
    a, b = _curve_a(stops), _in_order(_curve_b(stops))
    from_a, from_b = _curve_a(STOPS[MIXED]), _curve_b(STOPS[MIXED])
    hull = np.hstack([a[:, a[0] <= from_a[0]], b[:, b[0] >= from_b[0]]])

    def draw(q: float, show: str) -> Picture:
        figure, (axes,) = panels(RATES, height=4)
        _square(axes)
        axes.plot(*a, color=BLUE, label="A")
        axes.plot(*b, color=ORANGE, ls="--", label="B")
        description = "A (solid) and B (dashed) again. Once you have answered (b), use the menu."
        if show == "the hull too":
            fpr, tpr = q * from_a + (1 - q) * from_b
            alone = max(np.interp(fpr, *a), np.interp(fpr, *b))
            axes.plot(*hull, color=GREEN, lw=5, alpha=0.45, label="hull")
            ends = np.column_stack([from_a, from_b])
            axes.plot(*ends, "s", color=BLACK, mfc="none", ms=9, label="the two mixed")
            axes.plot(fpr, tpr, "*", color=RED, ms=13, label="mixture")
            description = (
                f"The hull follows A, then the chord between the squares, then B. Using A with "
                f"probability {q:.2f} gives the star: FPR {fpr:.2f} and TPR {tpr:.2f}. At that "
                f"FPR, the better of A and B has TPR {alone:.2f}."
            )
        _legend_beside(axes)
        return Picture(figure, description)

    # It starts without the hull, which would give (b) away to anyone who scrolls past.
    menu = Menu("show", ["only A and B", "the hull too"])
    return Explorer(draw, {"show": menu, "q": Slider("q", 0, 1, 0.4, 0.05)})


@demo
def mixture(roc_hull: Callable[..., Any], mixing_probability: Callable[..., float]) -> Explorer:
    # Multiples of 1/1024 keep a student's cross products exact.
    a, b = (np.round(1024 * curve(STOPS)) / 1024 for curve in (_curve_a, _curve_b))
    hull = _in_order(roc_hull(*np.hstack([a, b])))
    ends = a[:, MIXED], b[:, MIXED]
    rng = np.random.default_rng(0)
    y = np.arange(SIMULATED) % 2
    from_a, from_b = (_simulate(rng, end, y) for end in ends)
    coin = rng.random(y.size)

    def draw(target: float) -> Picture:
        share = float(np.squeeze(mixing_probability(float(ends[0][0]), float(ends[1][0]), target)))
        fpr, tpr = _point(np.where(coin < share, from_a, from_b), y)
        alone = max(np.interp(target, *_in_order(curve)) for curve in (a, b))
        figure, (axes,) = panels(RATES, height=4)
        _square(axes)
        axes.plot(*hull, color=GREEN, lw=5, alpha=0.45, label="your hull")
        axes.plot(*a, ".-", color=BLUE, lw=1, label="A")
        axes.plot(*b, ".--", color=ORANGE, lw=1, label="B")
        axes.plot(*np.transpose(ends), "s", color=BLACK, mfc="none", ms=9, label="the two mixed")
        axes.axvline(target, color=GREY, ls="-.", lw=1, label="target FPR")
        axes.plot(fpr, tpr, "*", color=RED, ms=13, label="simulated\nmixture")
        _legend_beside(axes)
        return Picture(
            figure,
            f"Your hull of A and B. For a target FPR of {target:.2f}, you use A with probability "
            f"{share:.2f}. On {SIMULATED:,} simulated cases that mixture (the star) has FPR "
            f"{fpr:.2f} and TPR {tpr:.2f}. At the target, your hull has TPR "
            f"{np.interp(target, *hull):.2f} and the higher of A and B has {alone:.2f}.",
        )

    return Explorer(draw, {"target": Slider("target FPR", 0.11, 0.46, 0.33, 0.01)})


@demo
def low_curve() -> Picture:
    figure, (axes,) = panels(RATES, height=4)
    _square(axes)
    axes.plot(*_curve_c(np.linspace(0, 1, 101)), color=PURPLE, label="C")
    axes.grid(alpha=0.25)
    _legend_beside(axes)
    return Picture(
        figure,
        "The ROC curve of C sags far under the dotted diagonal. It passes through (0.60, 0.10), "
        "and its area is 0.18.",
    )


@demo
def opposite_labels(flip_roc: Callable[..., Any], roc_auc: Callable[..., float]) -> Explorer:
    curve = _curve_c(np.linspace(0, 1, 101))
    flipped = _in_order(flip_roc(*curve))
    before, after = (float(np.squeeze(roc_auc(*points))) for points in (curve, flipped))
    y = np.arange(SIMULATED) % 2

    def draw(fpr: float) -> Picture:
        called = _simulate(np.random.default_rng(0), _curve_c(np.array(fpr)), y)
        old, new = _point(called, y), _point(~called, y)
        figure, (axes,) = panels(RATES, height=4)
        _square(axes)
        axes.plot(*curve, color=PURPLE, label="C")
        axes.plot(*flipped, color=GREEN, ls="--", label="your flipped\ncurve")
        axes.plot(*old, "o", color=BLACK, ms=8, label="C's labels")
        axes.plot(*new, "*", color=RED, ms=13, label="the opposite\nlabels")
        _legend_beside(axes)
        return Picture(
            figure,
            f"C (solid) has area {before:.2f}, and your flipped curve (dashed) has area "
            f"{after:.2f}. On {SIMULATED:,} simulated cases, C's labels give the dot at "
            f"({old[0]:.2f}, {old[1]:.2f}) and the opposite labels give the star at "
            f"({new[0]:.2f}, {new[1]:.2f}).",
        )

    return Explorer(draw, {"fpr": Slider("C's false positive rate", 0, 1, 0.6, 0.05)})


@demo
def costs_and_rarity(roc_points: Callable[..., Any]) -> Explorer:
    y = np.arange(600) % 2
    fpr, tpr = _in_order(roc_points(np.random.default_rng(3).normal(1.8 * y), y))
    has_alarms = fpr + tpr > 0

    def draw(share: float, miss: float) -> Picture:
        best = int(np.argmin((1 - share) * fpr + miss * share * (1 - tpr)))
        slope = (1 - share) / (miss * share)
        precision = share * tpr / np.where(has_alarms, share * tpr + (1 - share) * fpr, 1)
        figure, (left, right) = panels(RATES, ("recall (TPR)", "precision"))
        left.plot(fpr, tpr, color=GREEN, label="your curve")
        left.axline((fpr[best], tpr[best]), slope=slope, color=RED, ls="--", label="equal risk")
        left.plot(fpr[best], tpr[best], "o", color=BLACK, label="best point")
        _square(left)
        left.legend(loc="lower right", fontsize="small")
        right.plot(tpr[has_alarms], precision[has_alarms], color=BLUE)
        right.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
        outcome = "It never predicts 1."
        if has_alarms[best]:
            right.plot(tpr[best], precision[best], "o", color=BLACK)
            outcome = f"Its precision is {precision[best]:.2f}."
        return Picture(
            figure,
            f"Left: your ROC curve, and the dashed line of equal risk, of slope {slope:.2f}. "
            "Right: "
            f"precision against recall, when {share:.0%} of cases are positive. The best point has "
            f"FPR {fpr[best]:.2f} and TPR {tpr[best]:.2f}. {outcome}",
        )

    return Explorer(
        draw,
        {
            "share": Slider("π, the share of positives", 0.01, 0.5, 0.5, 0.01),
            "miss": Slider("cost of a miss (a false alarm costs 1)", 1, 20, 1, 1),
        },
    )
