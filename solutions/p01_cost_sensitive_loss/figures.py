"""Figures for the cost-sensitive loss."""

from collections.abc import Callable

import numpy as np

from course_utils.arrays import Array
from course_utils.data import load
from course_utils.explorers import Explorer, Slider, demo
from course_utils.plots import BLACK, BLUE, GREEN, GREY, ORANGE, RED, Picture, panels


@demo
def risk_lines(conditional_risk: Callable[..., Array]) -> Explorer:
    p = np.linspace(0, 1, 2001)

    def draw(c01: float, c10: float, c00: float, c11: float) -> Picture:
        zero, one = (conditional_risk(np.full(p.size, k), p, c00, c01, c10, c11) for k in (0, 1))
        gap = one - zero
        figure, (axes,) = panels(("p = P(y = 1 | x)", "conditional risk"))
        axes.plot(p, np.minimum(zero, one), color=GREY, lw=8, alpha=0.3, label="the lower one")
        axes.plot(p, zero, color=BLUE, label="predict 0")
        axes.plot(p, one, color=ORANGE, ls="--", label="predict 1")
        if not gap.any():
            meeting = "They are the same at every p."
        elif gap.min() <= 0 <= gap.max():
            crossing = p[np.argmin(np.abs(gap))]
            axes.axvline(crossing, color=BLACK, ls=":", lw=1)
            meeting = (
                f"They meet at p = {crossing:.2f}. To the left of that, predicting "
                f"{int(gap[0] < 0)} has the lower risk; to the right, predicting "
                f"{int(gap[-1] < 0)}."
            )
        else:
            meeting = f"They never cross: predicting {int(gap[0] < 0)} is always the less risky."
        axes.set(xlim=(0, 1), ylim=(-5.5, 10.5))
        axes.legend(loc="upper center", ncols=3)
        return Picture(
            figure,
            f"The risks of predicting 0 (solid) and 1 (dashed) against p. {meeting}",
        )

    return Explorer(
        draw,
        {
            "c01": Slider("c01, cost of a missed 1", 0.5, 10, 4, 0.5),
            "c10": Slider("c10, cost of a false alarm", 0.5, 10, 4, 0.5),
            "c00": Slider("c00, reward for a right 0", 0, 5, 1, 0.5),
            "c11": Slider("c11, reward for a right 1", 0, 5, 1, 0.5),
        },
    )


@demo
def credit_costs(
    bayes_classifier: Callable[..., Array], empirical_risk: Callable[..., float]
) -> Explorer:
    loans = load("german_credit")
    p, y = loans["p_bad"].to_numpy(), loans["bad"].to_numpy()
    thresholds = np.linspace(0, 1, 51)

    def draw(c01: float) -> Picture:
        costs = (0, c01, 1, 0)
        banks = {
            "your Bayes\nclassifier": bayes_classifier(p, *costs).astype(int),
            "refuse if\np > 1/2": (p > 0.5).astype(int),
            "refuse\neverybody": np.ones_like(y),
        }
        paid = [empirical_risk(refused, y, *costs) for refused in banks.values()]
        curve = [empirical_risk((p > t).astype(int), y, *costs) for t in thresholds]
        figure, (left, right) = panels(("threshold on p", "cost per loan"), ("", "cost per loan"))
        left.plot(thresholds, curve, color=GREY)
        for (name, refused), cost, colour, marker in zip(
            banks.items(), paid, (GREEN, RED, BLUE), "osD", strict=True
        ):
            cut = np.max(p[refused == 0], initial=0)
            left.plot(cut, cost, marker, color=colour, ms=8, label=name.replace("\n", " "))
            right.bar_label(right.bar(name, cost, color=colour), fmt="%.2f")
        left.legend(loc="best")
        right.margins(y=0.1)
        accuracy = [np.mean(refused == y) for refused in banks.values()]
        return Picture(
            figure,
            f"Held-out cost per loan at each threshold (left) and for the three banks (right). "
            f"Your Bayes classifier pays {paid[0]:.2f} with accuracy {accuracy[0]:.0%}; the "
            f"threshold 1/2 pays {paid[1]:.2f} with accuracy {accuracy[1]:.0%}; refusing "
            f"everybody pays {paid[2]:.2f} with accuracy {accuracy[2]:.0%}.",
        )

    return Explorer(draw, {"c01": Slider("c01, cost of a bad loan", 1, 10, 5, 0.5)})
