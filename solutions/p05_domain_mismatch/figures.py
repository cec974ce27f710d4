"""Figures for domain mismatch."""

from collections.abc import Callable
from typing import Any

import numpy as np
import sympy as sp

from course_utils.arrays import Array
from course_utils.data import load
from course_utils.explorers import Explorer, Menu, Slider, demo
from course_utils.plots import BLACK, BLUE, GREEN, GREY, ORANGE, PURPLE, RED, SKY, Picture, panels

CLASSIFIERS = {"(0, 0)": (0, 0), "(0, 1)": (0, 1), "(1, 0)": (1, 0), "(1, 1)": (1, 1)}
HOSPITALS = ("Cleveland", "Hungary", "Long Beach", "Switzerland")
ABOVE = {"loc": "lower center", "bbox_to_anchor": (0.5, 0.99), "frameon": False}


def _risks(population_risk: Callable[..., Array], p_x1: float, p_y1_given_x: Array) -> Array:
    """One for each classifier."""
    risks = [population_risk(np.array(f), p_x1, p_y1_given_x) for f in CLASSIFIERS.values()]
    return np.ravel(risks)


def _value(formula: Any, eps: float) -> float:
    expression = sp.sympify(formula, strict=True)
    return float(expression.subs({s: eps for s in expression.free_symbols if s.name == "eps"}))


@demo
def regrets(
    population_risk: Callable[..., Array],
    best_constant: Callable[..., Array],
    flexible_regret: Any,
    constant_regret: Any,
) -> Explorer:
    names = list(CLASSIFIERS)
    looks = (("flexible class", BLUE, "o", "-"), ("constant class", RED, "s", "--"))

    def measure(eps: float) -> tuple[Array, Array, Array]:
        """For the classifier that each class picks: its source risk, target risk and regret."""
        p_y1_given_x, shares = np.array([eps, 1 - eps]), (1 - eps, eps)
        source, target = (_risks(population_risk, share, p_y1_given_x) for share in shares)
        labels = (int(best_constant(share, p_y1_given_x).item()) for share in shares)
        constant, rival = (names.index(f"({label}, {label})") for label in labels)
        picks = [int(source.argmin()), constant]
        return source[picks], target[picks], target[picks] - [target.min(), target[rival]]

    grid = np.linspace(0.005, 0.245, 13).tolist()
    formulas = (flexible_regret, constant_regret)
    measured = np.transpose([measure(eps)[-1] for eps in grid])
    claimed = np.array([[_value(formula, eps) for eps in grid] for formula in formulas])
    # The measurements would give the formulas away, so they appear only beside a right one.
    agree = np.isclose(claimed, measured, atol=1e-6).all(axis=1)

    def draw(eps: float) -> Picture:
        source, target, _ = measure(eps)
        figure, (left, right) = panels(
            ("the classifier picked from", "risk"), ("ε", "target regret")
        )
        places = np.arange(2)
        left.bar(places - 0.2, source * agree, 0.4, color=SKY, label="in the source")
        left.bar(places + 0.2, target * agree, 0.4, color=ORANGE, hatch="//", label="in the target")
        left.set(xticks=places, xticklabels=[look[0] for look in looks], ylim=(0, 1.05))
        left.legend(ncols=2, **ABOVE)
        sentences = []
        for place, (name, colour, marker, style) in enumerate(looks):
            right.plot(grid, claimed[place], style, color=colour, label=name)
            said = f"For the {name}, your formula gives {_value(formulas[place], eps):.3f}"
            if agree[place]:
                right.plot(grid, measured[place], marker, color=colour, ms=5)
                sentences.append(f"{said}, and your functions (markers) agree with it.")
            else:
                sentences.append(
                    f"{said}, but your functions differ from it, so they are not drawn."
                )
        right.axvline(eps, color=BLACK, ls=":", lw=1)
        right.set(xlim=(0, 0.25))
        right.legend(ncols=2, handlelength=3, **ABOVE)
        return Picture(
            figure,
            f"Left: the risks of each class's trained classifier at ε = {eps:.2f}. Right: each "
            f"class's regret against ε. {' '.join(sentences)}",
        )

    return Explorer(draw, {"eps": Slider("ε", 0.01, 0.24, 0.1, 0.01)})


@demo
def risk_lines(population_risk: Callable[..., Array]) -> Explorer:
    shares = np.linspace(0, 1, 11).tolist()

    def draw(at_0: float, at_1: float) -> Picture:
        lines = np.transpose([_risks(population_risk, s, np.array([at_0, at_1])) for s in shares])
        figure, (axes,) = panels(("P(x = 1)", "risk"))
        looks = zip((BLUE, GREEN, PURPLE, ORANGE), ("--v", "-o", "-s", "--^"), strict=True)
        for name, line, (colour, style) in zip(CLASSIFIERS, lines, looks, strict=True):
            axes.plot(shares, line, style, color=colour, fillstyle="none", label=name)
        axes.set(xlim=(-0.02, 1.02), ylim=(-0.04, 1.04))
        axes.legend(ncols=4, **ABOVE)
        ends = "; ".join(
            f"{name} from {line[0]:.2f} to {line[-1]:.2f}"
            for name, line in zip(CLASSIFIERS, lines, strict=True)
        )
        return Picture(
            figure,
            f"The risk of each classifier (f(0), f(1)), with the two constants dashed. As "
            f"P(x = 1) goes from 0 to 1, the risks go: {ends}.",
        )

    return Explorer(
        draw,
        {
            "at_0": Slider("P(y = 1 | x = 0)", 0, 1, 0.7, 0.05),
            "at_1": Slider("P(y = 1 | x = 1)", 0, 1, 0.1, 0.05),
        },
    )


@demo
def hospitals(importance_weights: Callable[..., Array]) -> Explorer:
    patients = load("heart_disease").dropna(subset="exercise_angina")
    groups = {name: patients[patients["hospital"] == name] for name in HOSPITALS}
    x = {name: group["exercise_angina"].to_numpy(int) for name, group in groups.items()}
    y = {name: group["ill"].to_numpy(int) for name, group in groups.items()}
    share = {name: float(x[name].mean()) for name in HOSPITALS}
    ill = np.array([[y[name][x[name] == value].mean() for name in HOSPITALS] for value in (0, 1)])
    places = np.arange(len(HOSPITALS))

    def draw(source: str, classifier: str) -> Picture:
        wrong = {name: np.take(CLASSIFIERS[classifier], x[name]) != y[name] for name in HOSPITALS}
        weights = (importance_weights(x[source], share[source], share[name]) for name in HOSPITALS)
        estimates = [np.average(wrong[source], weights=w) for w in weights]
        actual = [wrong[name].mean() for name in HOSPITALS]
        plain = wrong[source].mean()
        figure, (left, right) = panels(("hospital", "share ill"), ("target hospital", "error rate"))
        left.plot(places, ill[0], "o", color=BLUE, ms=8, label="among x = 0")
        left.plot(places, ill[1], "^", color=RED, ms=8, label="among x = 1")
        right.axhline(plain, color=GREY, ls="--", label="unweighted")
        right.plot(places, estimates, "s", color=GREEN, ms=9, label="weighted")
        right.plot(places, actual, "x", color=BLACK, ms=9, mew=2, label="actual")
        for axes in (left, right):
            axes.set(xticks=places, xticklabels=HOSPITALS, xlim=(-0.5, 3.5), ylim=(0, 1.04))
            axes.legend(ncols=3, columnspacing=1, handletextpad=0.4, **ABOVE)
        targets = "; ".join(
            f"{name} {estimate:.2f} against {error:.2f}"
            for name, estimate, error in zip(HOSPITALS, estimates, actual, strict=True)
            if name != source
        )
        return Picture(
            figure,
            f"Left: the share of ill patients at each x, by hospital. Right: the error rate of "
            f"{classifier}, which is {plain:.2f} in {source} before weighting. Your weighted "
            f"estimates against the actual rates: {targets}.",
        )

    return Explorer(
        draw,
        {
            "source": Menu("source", HOSPITALS),
            "classifier": Menu("classifier (f(0), f(1))", list(CLASSIFIERS)),
        },
    )
