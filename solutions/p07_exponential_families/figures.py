"""Figures for exponential families."""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from course_utils.arrays import Array
from course_utils.data import load
from course_utils.explorers import Explorer, Menu, Slider, demo
from course_utils.plots import BLACK, BLUE, GREEN, GREY, ORANGE, RED, SKY, Picture, panels

DIE = (np.arange(1.0, 7.0), np.zeros(6))
FAMILIES = {
    "a die": DIE,
    "two clumps": (np.array([-3.0, -2.5, 2.0, 3.0]), np.array([0.0, 1.0, 1.0, -1.0])),
    "one favoured value": (np.array([-2.0, 0.5, 3.0]), np.array([0.0, 4.0, 0.0])),
}
LOADS = np.array([-1.0, -1.0, -0.5, -0.5, 0.5, 0.5, 1.0, 1.0])
ROLLS = np.array([1, 4, 2, 4, 3, 6, 5, 4])
FEATURES = ["chronic_diseases", "physical_limitation", "log_coinsurance"]
# A fit on all 20,190 rows would be too much for a loop, or for an N by N diagonal matrix.
FIT_EVERY = 20
MOST_VISITS_SHOWN = 12


def _local_fit(axes: Any, grid: Array, at: float, value: float, slope: float, bend: float) -> None:
    """Draw the tangent and the parabola that match a curve at one point."""
    tangent = value + slope * (grid - at)
    axes.plot(grid, tangent, color=ORANGE, ls="--", label="tangent")
    axes.plot(grid, tangent + bend * (grid - at) ** 2 / 2, color=GREEN, ls=":", label="parabola")
    axes.plot(at, value, "o", color=BLACK)


def _legend_above(axes: Any) -> None:
    axes.legend(
        loc="lower center", bbox_to_anchor=(0.5, 0.99), ncols=4, frameon=False, columnspacing=1
    )


@demo
def tilting(
    log_partition: Callable[..., float], mean_and_variance: Callable[..., tuple[float, float]]
) -> Explorer:
    grid = np.linspace(-3.5, 3.5, 71)
    curves = {
        name: np.array([log_partition(eta, *family) for eta in grid.tolist()])
        for name, family in FAMILIES.items()
    }

    def draw(family: str, eta: float) -> Picture:
        support, H = FAMILIES[family]
        A = float(np.squeeze(log_partition(eta, support, H)))
        mean, variance = np.ravel(mean_and_variance(eta, support, H))
        spread = np.sqrt(max(variance, 0))
        figure, (left, right) = panels(("y", "p(y | η)"), ("η", "A(η)"))
        left.bar(support, np.exp(support * eta - A + H), width=0.35, color=BLUE)
        left.errorbar(mean, 1.06, xerr=spread, fmt="D", color=RED, label="mean ± 1 s.d.")
        left.set(xlim=(support.min() - 1.2, support.max() + 1.2), ylim=(0, 1.12))
        right.plot(grid, curves[family], color=BLUE, label="A")
        _local_fit(right, grid, eta, A, mean, variance)
        right.set(ylim=(curves[family].min() - 2, curves[family].max() + 1))
        _legend_above(left)
        _legend_above(right)
        return Picture(
            figure,
            f"Left: the distribution at η = {eta:.1f}, with mean {mean:.2f} and variance "
            f"{abs(variance):.2f}. Right: A, which is {A:.2f} there. The tangent (dashed) takes "
            "its slope from your mean, and the parabola (dotted) its second derivative from your "
            "variance.",
        )

    return Explorer(
        draw, {"family": Menu("family", list(FAMILIES)), "eta": Slider("η", -3, 3, 0.3, 0.1)}
    )


@demo
def climbing(
    log_partition: Callable[..., float],
    mean_and_variance: Callable[..., tuple[float, float]],
    glm_gradient: Callable[..., Array],
    glm_hessian: Callable[..., Array],
) -> Explorer:
    X, grid = LOADS[:, None], np.linspace(-3, 4, 71)
    A = np.vectorize(lambda eta: np.squeeze(log_partition(eta, *DIE)))
    mean = np.vectorize(lambda eta: np.ravel(mean_and_variance(eta, *DIE))[0])
    variance = np.vectorize(lambda eta: np.ravel(mean_and_variance(eta, *DIE))[1])

    def height(beta: float) -> float:
        return np.mean(ROLLS * LOADS * beta - A(LOADS * beta))

    curve = np.array([height(beta) for beta in grid])

    def draw(beta: float) -> Picture:
        slope = glm_gradient(np.array([beta]), X, ROLLS, mean).item()
        bend = glm_hessian(np.array([beta]), X, variance).item()
        value, top = height(beta), beta - slope / bend
        figure, (axes,) = panels(("β", "mean log likelihood"))
        axes.plot(grid, curve, color=BLUE, label="ℓ(β)")
        _local_fit(axes, grid, beta, value, slope, bend)
        axes.plot(top, value + slope * (top - beta) / 2, "^", color=RED, ms=8, label="its top")
        axes.set(xlim=(grid[0], grid[-1]), ylim=(curve.min() - 0.3, curve.max() + 3))
        _legend_above(axes)
        beyond = "" if grid[0] <= top <= grid[-1] else ", off the picture"
        return Picture(
            figure,
            f"The mean log likelihood of the eight rolls, highest near β = "
            f"{grid[curve.argmax()]:.1f}. At β = {beta:.1f} your gradient is {slope:.2f} and your "
            f"Hessian {bend:.2f}, so the top of the parabola is at β = {top:.2f}{beyond}.",
        )

    return Explorer(draw, {"beta": Slider("β", -2, 3, -0.3, 0.1)})


def _rates(poisson_eta: Any, etas: Array) -> Array:
    """The rates with these natural parameters, by inverting the student's own formula."""
    import sympy

    rates = np.linspace(0.01, 100, 10_000)
    (symbol,) = poisson_eta.free_symbols
    return np.interp(etas, sympy.lambdify(symbol, poisson_eta)(rates), rates)


def _compare_counts(axes: Any, counts: Array, rates: Array, most: int) -> tuple[Array, Array]:
    """Draw and return how often each count up to `most` occurs, and how often it should."""
    values = np.arange(counts.min(), most + 1)
    distinct, repeats = np.unique(rates, return_counts=True)
    factorials = np.array([float(math.factorial(value)) for value in values])
    expected = distinct ** values[:, None] * np.exp(-distinct) @ repeats / factorials
    observed = np.sum(counts == values[:, None], axis=1)
    axes.bar(values, observed, color=SKY, label="observed")
    axes.plot(values, expected, "o-", color=RED, lw=1, label="your fit")
    axes.set_xticks(values)
    _legend_above(axes)
    return observed, expected


@demo
def horse_kicks(fit_poisson: Callable[..., Array], poisson_eta: Any) -> Explorer:
    table = load("horse_kicks")
    samples = {
        "the ten similar corps": table["deaths"][table["fisher"] == 1].to_numpy(),
        "all fourteen corps": table["deaths"].to_numpy(),
    }

    @functools.cache
    def fitted(corps: str) -> Array:
        X = np.ones((len(samples[corps]), 1))
        return _rates(poisson_eta, X @ fit_poisson(X, samples[corps]))

    def draw(corps: str) -> Picture:
        deaths, rates = samples[corps], fitted(corps)
        figure, (axes,) = panels(("deaths in one corps in one year", "number of records"))
        observed, expected = _compare_counts(axes, deaths, rates, deaths.max())
        return Picture(
            figure,
            f"Your fit to {len(deaths)} records has a rate of {rates[0]:.2f} deaths a year. From "
            f"left to right the bars are {', '.join(map(str, observed))}, and the fit expects "
            f"{', '.join(f'{count:.1f}' for count in expected)}.",
        )

    return Explorer(draw, {"corps": Menu("data", list(samples))})


@demo
def doctor_visits(fit_poisson: Callable[..., Array], poisson_eta: Any) -> Explorer:
    table = load("doctor_visits")
    visits, features = table["visits"].to_numpy(), table[FEATURES].to_numpy()
    X = np.column_stack([np.ones(len(visits)), (features - features.mean(0)) / features.std(0)])
    widths = {"an intercept and three features": X.shape[1], "an intercept alone": 1}

    @functools.cache
    def fitted(model: str) -> Array:
        design = X[:, : widths[model]]
        return _rates(poisson_eta, design @ fit_poisson(design[::FIT_EVERY], visits[::FIT_EVERY]))

    def draw(model: str) -> Picture:
        rates = fitted(model)
        figure, (left, right) = panels(
            ("visits in a year", "number of records"), ("mean visits", "variance of visits")
        )
        observed, expected = _compare_counts(left, visits, rates, MOST_VISITS_SHOWN)
        group = np.digitize(rates, np.quantile(rates, np.arange(1, 8) / 8))
        members = [visits[group == label] for label in np.unique(group)]
        means, variances = np.array([(each.mean(), each.var()) for each in members]).T
        line = np.array([0.01, 7])
        right.plot(means, variances, "s", color=BLUE, label="observed groups")
        right.plot(line, line, color=GREY, ls="--", label="Poisson")
        right.set(xlim=(0, 7), ylim=(0, 50))
        _legend_above(right)
        ratios = variances / means
        ends = dict.fromkeys(f"{ratio:.1f}" for ratio in (ratios.min(), ratios.max()))
        return Picture(
            figure,
            f"Left: {observed[0]:,} records have no visit, where your fit expects "
            f"{expected[0]:,.0f}. The {np.sum(visits > MOST_VISITS_SHOWN):,} records with more "
            f"than {MOST_VISITS_SHOWN} visits are not drawn; your fit expects "
            f"{len(visits) - expected.sum():,.0f} of those. Right: among records with similar "
            f"fitted rates, the variance is {' to '.join(ends)} times the mean, far above "
            f"the dashed line of the Poisson model.",
        )

    return Explorer(draw, {"model": Menu("model", list(widths))})
