"""Drills for ROC curves."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise, product
from random import Random
from types import ModuleType
from typing import Any

import numpy as np

from course_utils.drills import (
    Answer,
    Blank,
    Figure,
    Version,
    draw_grid,
    drill,
    mark_point,
    probabilities,
    require,
    table,
    tex,
)

# (FPR, TPR)
Rates = tuple[Fraction, Fraction]

TENTHS = probabilities(10)
ALWAYS_0, ALWAYS_1 = (Fraction(0), Fraction(0)), (Fraction(1), Fraction(1))
RATES = r"""
    The false positive rate (FPR) is $P(\text{predict } 1 \mid y = 0)$, and the true positive rate
    (TPR) is $P(\text{predict } 1 \mid y = 1)$.
""".strip()


def _decimal(number: Fraction) -> str:
    return f"{float(number):g}"


def _decimals(point: Rates) -> str:
    return f"({_decimal(point[0])}, {_decimal(point[1])})"


def _roc_figure(named: Mapping[str, Rates], curve: Sequence[Rates] = ()) -> Figure:
    def draw(axes: Any) -> None:
        draw_grid(axes, [tenths / 10 for tenths in range(11)], "FPR", "TPR")
        # A wide grid leaves room between its eleven numbers.
        axes.set_aspect("auto")
        if curve:
            axes.plot(*np.array(curve, float).T, ".-", color="black", linewidth=1.2)
        for name, point in named.items():
            mark_point(axes, point, name)

    facts = [f"{name} is at {_decimals(point)}." for name, point in sorted(named.items())]
    if curve:
        facts.append(f"Straight lines join {', '.join(map(_decimals, curve))}.")
    return Figure(draw, f"A grid with FPR across and TPR up. {' '.join(facts)}")


def _height(left: Rates, right: Rates, fpr: Fraction) -> Fraction:
    """Find the TPR at which the straight line through two points has this FPR."""
    return left[1] + (right[1] - left[1]) * (fpr - left[0]) / (right[0] - left[0])


def _bends_down(curve: Sequence[Rates]) -> bool:
    slopes = [(right[1] - left[1]) / (right[0] - left[0]) for left, right in pairwise(curve)]
    return all(earlier > later for earlier, later in pairwise(slopes))


@cache
def _hulls() -> list[list[Rates]]:
    """List the convex hulls on the grid that have three corners between their two ends."""
    rates = product(combinations(TENTHS[:7], 3), combinations(TENTHS[2:], 3))
    curves = ([ALWAYS_0, *zip(fprs, tprs, strict=True), ALWAYS_1] for fprs, tprs in rates)
    return [curve for curve in curves if _bends_down(curve)]


def _flipped_blank(label: str, point: Rates) -> Blank:
    fpr, tpr = point
    return Blank(
        label,
        (1 - fpr, 1 - tpr),
        mistakes={
            "Exchanged the two rates instead of taking each from 1.": (tpr, fpr),
            "Took each new rate from the wrong class.": (1 - tpr, 1 - fpr),
            "Changed only the TPR.": (fpr, 1 - tpr),
        },
    )


@drill(
    "A score that ignores the label",
    parts="a",
    minutes=4,
    practises=["noise_roc_proof", "noise_roc_shape", "noise_roc_plot"],
)
def curve_of_noise(rng: Random) -> Version:
    low, width = rng.randint(0, 5), rng.randint(2, 8)
    high = low + width
    prevalence = rng.choice([p for p in TENTHS if p != 0.5])
    cases, area = rng.choice([20, 30, 40]), rng.randint(55, 62) / 100
    rate = rf"\frac{{{high} - t}}{{{width}}}"

    def recompute(reference: ModuleType) -> list[Answer]:
        # Ten cases at the middle of each unit of the range, with the classes in proportion.
        scores = np.repeat(np.arange(low, high) + 0.5, 10)
        y = np.tile(np.arange(10) < int(10 * prevalence), width)
        fpr, tpr = reference.roc_points(scores, y)
        assert np.allclose([fpr, tpr], (high - np.arange(high, low - 1, -1)) / width)
        return []

    return Version(
        prompt=rf"""
            A score $s$ is uniform on $[{low}, {high}]$ and independent of the label $y$, and
            $P(y = 1) = {_decimal(prevalence)}$. We predict 1 when $s > t$. {RATES}

            1. Find both rates for ${low} \le t \le {high}$, with a reason.
            2. The ROC curve is the set of points (FPR, TPR) as $t$ varies. Show exactly what it is.
            3. On a sample of {cases} cases, the area under this score's ROC curve is ${area}$.
            Explain how that can happen.
        """,
        rubric=[
            f"Uses independence to show that both rates are ${rate}$.",
            "Concludes that the curve is the diagonal, and that all of it is traced.",
            "Puts the difference from one half down to chance in a small sample.",
        ],
        solution=rf"""
            1. By independence, conditioning on $y$ does not change the distribution of $s$. So both
            rates are $P(s > t) = {rate}$, whatever $P(y = 1)$ is.
            2. The rates are equal, so every point is on the diagonal. As $t$ goes from ${low}$ to
            ${high}$ they fall continuously from 1 to 0, so the whole diagonal is traced.
            3. A sample estimates the two rates from different cases, and there are few of each. The
            estimates differ by chance, so the area scatters about the true $0.5$.
        """,
        recompute=recompute,
    )


@drill(
    "An accurate classifier that guesses",
    parts="a",
    minutes=4,
    practises=["noise_roc_proof", "noise_roc_shape"],
)
def accuracy_of_guessing(rng: Random) -> Version:
    prevalence, q = rng.sample([p for p in probabilities(20) if p <= 0.3], 2)
    accuracy = prevalence * q + (1 - prevalence) * (1 - q)

    def recompute(reference: ModuleType) -> list[Answer]:
        y = np.repeat(np.arange(20) < int(20 * prevalence), 20)
        guesses = np.tile(np.arange(20) < int(20 * q), 20)
        assert np.allclose(reference.roc_points(guesses.astype(int), y), [0, float(q), 1])
        assert np.isclose(np.mean(guesses == y), float(accuracy))
        assert 0.5 < accuracy < 1 - prevalence
        return []

    return Version(
        prompt=f"""
            In a population, $P(y = 1) = {_decimal(prevalence)}$. A classifier ignores the case, and
            predicts 1 at random with probability $q$. {RATES}

            1. Find both rates at $q = {_decimal(q)}$, with a reason.
            2. Show exactly which points (FPR, TPR) are traced as $q$ runs from 0 to 1.
            3. At $q = {_decimal(q)}$ it is right with probability ${_decimal(accuracy)}$. A
            colleague says that, as this beats one half, its predictions tell us something about
            $y$. Explain where the accuracy really comes from.
        """,
        rubric=[
            f"Uses independence to show that both rates are ${_decimal(q)}$.",
            "Concludes that the curve is the diagonal, and that all of it is traced.",
            "Puts the accuracy down to mostly predicting the commoner class, 0.",
        ],
        solution=f"""
            1. The prediction is independent of $y$, so conditioning on $y$ changes nothing. Both
            rates are ${_decimal(q)}$.
            2. In the same way each $q$ gives the point $(q, q)$, so the whole diagonal is traced,
            and nothing else.
            3. Most cases are 0 and it mostly predicts 0, so the two often agree by chance. Always
            predicting 0, which tells us nothing, does even better: ${_decimal(1 - prevalence)}$.
        """,
        recompute=recompute,
    )


@drill(
    "A mixture that meets a limit",
    parts="b",
    minutes=4,
    practises=["mixing_probability", "mixture_chord_proof", "crossing_curves_strategy"],
)
def mixture_at_a_limit(rng: Random) -> Version:
    left_fpr, limit, right_fpr = sorted(rng.sample(TENTHS[:8], 3))
    left_tpr, right_tpr = sorted(rng.sample(TENTHS[2:], 2))
    left, right = (left_fpr, left_tpr), (right_fpr, right_tpr)
    require(left_tpr > left_fpr and right_tpr > right_fpr)
    tpr = _height(left, right, limit)
    require((100 * tpr).denominator == 1)
    a, b = rng.sample([left, right], 2)
    q = (limit - b[0]) / (a[0] - b[0])

    def recompute(reference: ModuleType) -> list[Answer]:
        # Using the other classifier more would raise both rates, so the limit binds.
        assert (a[0] - b[0]) * (a[1] - b[1]) > 0
        share = reference.mixing_probability(a[0], b[0], limit)
        assert 0 < share < 1
        return [share, share * a[1] + (1 - share) * b[1]]

    return Version(
        prompt=f"""
            The figure shows the false positive rate (FPR) and the true positive rate (TPR) of two
            classifiers. For each case we toss a coin, independently of the case, and use A with
            probability $q$ and B otherwise. Our FPR may be at most ${_decimal(limit)}$. Find the
            $q$ that gives the highest TPR within this limit, and that TPR.
        """,
        figure=_roc_figure({"A": a, "B": b}),
        blanks=[
            Blank(
                "$q$",
                q,
                mistakes={
                    "Gave the probability of using B.": 1 - q,
                    "Used a fair coin.": Fraction(1, 2),
                    "Reversed one subtraction.": -q,
                },
            ),
            Blank(
                "The TPR",
                tpr,
                mistakes={
                    "Exchanged the weights of A and B.": (1 - q) * a[1] + q * b[1],
                    "Used only the classifier that is within the limit.": left_tpr,
                    "Gave A and B equal weights.": (a[1] + b[1]) / 2,
                },
            ),
        ],
        solution=rf"""
            A is at ${_decimals(a)}$ and B is at ${_decimals(b)}$. Each rate of the mixture is $q$
            times A's plus $1 - q$ times B's. The TPR rises with the FPR, so we use up the limit:
            ${_decimal(a[0])}\,q + {_decimal(b[0])}(1 - q) = {_decimal(limit)}$, which gives
            $q = {tex(q)}$. The TPR is then
            ${tex(q)} \cdot {_decimal(a[1])} + {tex(1 - q)} \cdot {_decimal(b[1])}$, which is
            ${_decimal(tpr)}$.
        """,
        recompute=recompute,
    )


@drill(
    "The classifier that is never best",
    parts="b",
    minutes=4,
    practises=["roc_hull", "crossing_curves_strategy"],
)
def never_the_best(rng: Random) -> Version:
    hull = rng.choice(_hulls())
    corners = hull[1:-1]
    # The fourth lies above one corner and to the left of the next, so that neither beats it alone.
    # It fits most easily under the steep first edge, which is therefore tried least often.
    before, after = rng.choices(list(pairwise(hull[:-1])), weights=(1, 3, 5))[0]
    require(after[0] - before[0] > TENTHS[0])
    across = rng.choice([f for f in TENTHS if before[0] < f < after[0]])
    highest = _height(before, after, across) - Fraction(1, 25)
    heights = [t for t in TENTHS if max(across, before[1]) < t <= highest]
    require(heights)
    dent = (across, rng.choice(heights))
    limit = rng.choice([f for f in TENTHS if all(f != point[0] for point in [*corners, dent])])
    left, right = next(pair for pair in pairwise(hull) if pair[1][0] > limit)
    tpr = _height(left, right, limit)
    require(left != ALWAYS_0 and (100 * tpr).denominator == 1)
    *corner_names, dent_name = rng.sample("ABCD", 4)
    named = {**dict(zip(corner_names, corners, strict=True)), dent_name: dent}
    best_alone = max(t for f, t in named.values() if f < limit)

    def recompute(reference: ModuleType) -> list[Answer]:
        curve = reference.roc_hull(*np.array([ALWAYS_0, *named.values(), ALWAYS_1]).T)
        hull_fpr, hull_tpr = np.array(curve, float)
        reach = {name: np.interp(float(f), hull_fpr, hull_tpr) for name, (f, _) in named.items()}
        (beaten,) = [name for name in named if reach[name] > named[name][1] + 1e-9]
        return [beaten, np.interp(float(limit), hull_fpr, hull_tpr)]

    return Version(
        prompt=f"""
            The figure shows the false positive rate (FPR) and the true positive rate (TPR) of four
            classifiers. We also have "always predict 0" and "always predict 1". A *mixture* picks
            one of these six at random for each case, with probabilities that we choose.

            Which one of A, B, C and D is beaten by a mixture with the same FPR and a higher TPR?
            What is the highest TPR of any mixture whose FPR is at most ${_decimal(limit)}$?
        """,
        figure=_roc_figure(named),
        blanks=[
            Blank(
                "The one that is beaten",
                dent_name,
                mistakes={
                    f"Chose {name}, which is a corner of the upper convex hull.": name
                    for name in sorted(corner_names)
                },
                options=tuple("ABCD"),
            ),
            Blank(
                "The highest TPR",
                tpr,
                mistakes={
                    "Took the best single classifier within the limit, with no mixing.": best_alone,
                    "Took the next corner of the hull, which breaks the limit.": right[1],
                },
            ),
        ],
        solution=f"""
            Mixtures reach the upper convex hull, which runs from $(0, 0)$ through
            {corner_names[0]}, {corner_names[1]} and {corner_names[2]} to $(1, 1)$. Only
            {dent_name}, at ${_decimals(dent)}$, lies under it: under the chord from
            ${_decimals(before)}$ to ${_decimals(after)}$. At an FPR of ${_decimal(limit)}$ the hull
            is ${tex((limit - left[0]) / (right[0] - left[0]))}$ of the way from ${_decimals(left)}$
            to ${_decimals(right)}$, where the TPR is ${_decimal(tpr)}$.
        """,
        recompute=recompute,
    )


@drill(
    "Seven scores, and the opposite classifier",
    parts="c",
    minutes=4,
    practises=["roc_points", "roc_auc", "roc_invariance", "flip_roc"],
)
def curve_from_scores(rng: Random) -> Version:
    tied, *others = rng.sample(range(1, 10), 6)
    split = rng.randint(2, 3)
    negatives, positives = sorted([tied, *others[:split]]), sorted([tied, *others[split:]])
    threshold = rng.choice([tied, *others])
    pairs = len(negatives) * len(positives)
    wins = sum(positive > negative for positive in positives for negative in negatives)
    area = Fraction(2 * wins + 1, 2 * pairs)
    false_alarms, hits = (sum(s > threshold for s in group) for group in (negatives, positives))
    fpr, tpr = Fraction(false_alarms, len(negatives)), Fraction(hits, len(positives))
    require(0 < fpr < 1 and 0 < tpr < 1)
    cases = sorted([(s, 0) for s in negatives] + [(s, 1) for s in positives])
    scores, y = zip(*cases, strict=True)
    point_with_equality = tuple(
        Fraction(sum(s >= threshold for s in group), len(group)) for group in (negatives, positives)
    )

    def recompute(reference: ModuleType) -> list[Answer]:
        curve = np.array(reference.roc_points(np.array(scores), np.array(y)))
        point = curve[:, sorted(set(scores), reverse=True).index(threshold)]
        return [tuple(point), reference.roc_auc(*curve), reference.flip_roc(*point)]

    return Version(
        prompt=f"""
            A classifier predicts 1 when a case's score is strictly above $t$.
            {table(["score", *scores], ["$y$", *y])}
            Its ROC curve on these seven cases joins the points (false positive rate, true positive
            rate) of all thresholds by straight lines. Find the point for $t = {threshold}$, and the
            area under the curve. Then find the point of the classifier that always gives the
            opposite label to the one with $t = {threshold}$.
        """,
        blanks=[
            Blank(
                f"(FPR, TPR) at $t = {threshold}$",
                (fpr, tpr),
                mistakes={
                    "Swapped the two rates.": (tpr, fpr),
                    "Divided by the number of all cases.": (
                        Fraction(false_alarms, 7),
                        Fraction(hits, 7),
                    ),
                    "Predicted 1 for a score equal to the threshold.": point_with_equality,
                },
            ),
            Blank(
                "The area",
                area,
                mistakes={
                    "Split the equal scores, with the 1 ranked higher.": Fraction(wins + 1, pairs),
                    "Split the equal scores, with the 0 ranked higher.": Fraction(wins, pairs),
                    "Gave the area above the curve.": 1 - area,
                },
            ),
            _flipped_blank("(FPR, TPR) of the opposite", (fpr, tpr)),
        ],
        solution=rf"""
            Above ${threshold}$ are {false_alarms} of the {len(negatives)} negatives and {hits} of
            the {len(positives)} positives, which gives ${tex((fpr, tpr))}$. The area is the share
            of the {pairs} pairs of a positive and a negative in which the positive scores higher,
            with a tie as half. The positive is higher in {wins} and tied in 1, so the area is
            ${tex(area)}$. The opposite classifier predicts 1 on exactly the other cases of each
            class, so its point is ${tex((1 - fpr, 1 - tpr))}$.
        """,
        recompute=recompute,
    )


@drill(
    "A curve under the diagonal",
    parts="c",
    minutes=4,
    practises=["low_curve_repair", "flip_roc", "roc_auc"],
)
def flipping_a_low_curve(rng: Random) -> Version:
    fprs, tprs = sorted(rng.sample(TENTHS[2:], 2)), sorted(rng.sample(TENTHS[:7], 2))
    corners = list(zip(fprs, tprs, strict=True))
    curve = [ALWAYS_0, *corners, ALWAYS_1]
    require(_bends_down([(tpr, fpr) for fpr, tpr in curve]))
    point = rng.choice(corners)
    strips = [(f1 - f0) * (t0 + t1) / 2 for (f0, t0), (f1, t1) in pairwise(curve)]
    area = Fraction(sum(strips))
    written_sum = f"{' + '.join(map(_decimal, strips))} = {_decimal(area)}"
    under_left_ends = sum((f1 - f0) * t0 for (f0, t0), (f1, _) in pairwise(curve))

    def recompute(reference: ModuleType) -> list[Answer]:
        rates = np.array(curve, float).T
        flipped = np.array(reference.flip_roc(*rates))
        flipped_point = tuple(flipped[:, curve.index(point)])
        return [reference.roc_auc(*rates), flipped_point, reference.roc_auc(*flipped[:, ::-1])]

    return Version(
        prompt="""
            The figure shows a score's ROC curve: its true positive rate (TPR) against its false
            positive rate (FPR), over all thresholds. Find the area under the curve.

            Now, at every threshold, each prediction is replaced by the opposite label. Find the
            point to which P moves, and the area under the new curve.
        """,
        figure=_roc_figure({"P": point}, curve),
        blanks=[
            Blank(
                "The area under this curve",
                area,
                mistakes={
                    "Took each strip as a rectangle of its left height.": under_left_ends,
                    "Took each strip as a rectangle of its right height.": (
                        2 * area - under_left_ends
                    ),
                    "Added each strip's two heights without halving.": 2 * area,
                    "Gave the area above the curve.": 1 - area,
                },
            ),
            _flipped_blank("The new (FPR, TPR) of P", point),
            Blank(
                "The area under the new curve",
                1 - area,
                mistakes={
                    "Left the area unchanged.": area,
                    "Added one half to the old area.": area + Fraction(1, 2),
                },
            ),
        ],
        solution=f"""
            The corners are ${_decimals(corners[0])}$ and ${_decimals(corners[1])}$. Each strip's
            area is its width times its mean height, and ${written_sum}$. In each
            class, the cases now called 1 are those that were called 0, so each rate is taken from
            1, and P moves to ${_decimals((1 - point[0], 1 - point[1]))}$. That turns the square by
            half a turn, so the new area is $1 - {_decimal(area)} = {_decimal(1 - area)}$.
        """,
        recompute=recompute,
    )
