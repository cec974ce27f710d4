"""Drills for proper scoring rules."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from random import Random
from types import ModuleType
from typing import Any

import numpy as np
import sympy as sp
from scipy.optimize import brentq

from course_utils.drills import (
    Answer,
    Blank,
    Version,
    dot,
    drill,
    log_tex,
    probabilities,
    products,
    require,
    terms,
    tex,
)

Forecast = tuple[Fraction, ...]

SCORE = "Gave the score, which is minus the loss."
FORECAST = r"""
    A forecast $\pi = (\pi_0, \pi_1, \pi_2)$ gives probabilities to the classes 0, 1 and 2.
""".strip()
SQUARED = r"\sum_c (\pi_c - 1[y = c])^2"
INDICATOR = "where $1[y = c]$ is 1 if $y = c$ and 0 otherwise"
THEOREM = r"""
    A *generator* $g$, with gradient $g'$ in all three entries, gives the loss $L$ for which
    $-L(\pi, y) = g(\pi) - g'(\pi)^\top \pi + g'(\pi)_y$ when class $y$ occurs. Here
    $g'(\pi)_y$ is entry $y$ of the gradient.
""".strip()
KEEP_LOGS = "Logarithms are natural: leave them in your answer."


def _draw_probabilities(rng: Random, denominators: Sequence[int]) -> Forecast:
    """Draw three positive probabilities that add up to 1 and are not all equal."""
    whole = rng.choice(denominators)
    first, second = sorted(rng.sample(range(1, whole), 2))
    parts = (first, second - first, whole - second)
    require(len(set(parts)) > 1)
    return tuple(Fraction(part, whole) for part in parts)


def _log_risk(pi: Forecast, p: Forecast) -> Answer:
    return sp.Add(*(chance * sp.log(1 / given) for given, chance in zip(pi, p, strict=True)))


@drill(
    "The expected loss of a forecast",
    parts="a, b",
    minutes=4,
    practises=["expected_loss", "squared_loss", "log_loss", "squared_risk_steps"],
)
def expected_losses(rng: Random) -> Version:
    pi, p = _draw_probabilities(rng, [4, 5, 6]), _draw_probabilities(rng, [4, 5, 6, 8, 10])
    require(len(set(pi)) == 2 and pi != p)
    losses = tuple(dot(pi, pi) - 2 * given + 1 for given in pi)
    squared_risk, least = dot(p, losses), 1 - dot(p, p)
    require(squared_risk.denominator <= 60)
    log_risk = _log_risk(pi, p)
    log_terms = terms(*((chance, log_tex(1 / given)) for given, chance in zip(pi, p, strict=True)))
    by_forecast = "Weighted the classes by the forecast, not by the truth."

    def recompute(reference: ModuleType) -> list[Answer]:
        forecast, truth = np.array(pi, float), np.array(p, float)
        rivals = [truth, forecast, (9 * truth + forecast) / 10]
        risks = [reference.expected_loss(reference.squared_loss, r, truth) for r in rivals]
        return [risks[1], reference.expected_loss(reference.log_loss, forecast, truth), min(risks)]

    return Version(
        prompt=rf"""
            {FORECAST} When class $y$ occurs, its log loss is $-\log \pi_y$, and its squared loss is
            ${SQUARED}$, {INDICATOR}.

            The true probabilities are ${tex(p)}$. Find both expected losses of the forecast
            $\pi = {tex(pi)}$. Then find the least expected squared loss of any forecast.
            {KEEP_LOGS}
        """,
        blanks=[
            Blank(
                "The expected squared loss",
                squared_risk,
                mistakes={
                    by_forecast: dot(pi, losses),
                    "Counted only the class that occurs.": dot(p, [(1 - q) ** 2 for q in pi]),
                    "Gave the squared distance from the truth.": squared_risk - least,
                },
            ),
            Blank(
                "The expected log loss",
                log_risk,
                mistakes={SCORE: -log_risk, by_forecast: _log_risk(pi, pi)},
            ),
            Blank(
                "The least expected squared loss",
                least,
                mistakes={
                    "Assumed that reporting the truth costs nothing.": 0,
                    "Gave the loss of putting everything on the likeliest class.": 2 - 2 * max(p),
                },
            ),
        ],
        solution=rf"""
            The squared loss is $\sum_c \pi_c^2 - 2\pi_y + 1$, which is ${tex(losses)}$ for
            $y = 0, 1, 2$. Its expectation is ${products(p, losses)} = {tex(squared_risk)}$. The
            expected log loss is ${log_terms}$. For a truth $p$, the expected squared loss is
            $\sum_c (\pi_c - p_c)^2 + 1 - \sum_c p_c^2$. This is least at $\pi = p$, where it is
            $1 - {tex(dot(p, p))} = {tex(least)}$.
        """,
        recompute=recompute,
    )


def _best_report(reference: ModuleType, loss: Callable[[Any, int], float], p: Fraction) -> float:
    """Find the probability of class 1 that has the least expected loss, and check convexity."""
    truth = [float(1 - p), float(p)]

    def slope(q: float) -> float:
        ends = [np.array([1 - end, end]) for end in (q - 1e-6, q + 1e-6)]
        left, right = (reference.expected_loss(loss, end, truth) for end in ends)
        return (right - left) / 2e-6

    assert slope(0.01) < slope(0.3) < slope(0.7) < slope(0.99)
    return brentq(slope, 0.01, 0.99, xtol=1e-9)


@drill(
    "The best report under an altered loss",
    parts="a, b",
    minutes=4,
    practises=["squared_propriety_proof", "log_propriety_proof", "propriety_preserving_changes"],
)
def best_report(rng: Random) -> Version:
    p = rng.choice(probabilities(3, 4, 5, 6))
    weight0, weight1 = rng.sample(range(1, 6), 2)
    extra = rng.randint(1, 4)
    stake0, stake1 = weight0 * (1 - p), weight1 * p
    under_a, under_b = stake1 / (stake0 + stake1), (p + extra) / (1 + extra)
    require(under_a.denominator <= 15 and under_a != under_b)
    added_term = terms((extra, r"\log q"))
    as_if_proper = "Reported the truth, as if the loss were proper."

    def recompute(reference: ModuleType) -> list[Answer]:
        def loss_a(pi: Any, y: int) -> float:
            return (weight0, weight1)[y] * reference.squared_loss(pi, y) / 2

        def loss_b(pi: Any, y: int) -> float:
            return reference.log_loss(pi, y) + extra * reference.log_loss(pi, 1)

        return [_best_report(reference, loss, p) for loss in (loss_a, loss_b)]

    return Version(
        prompt=rf"""
            A forecaster knows that $P(y = 1) = {tex(p)}$, where $y$ is 0 or 1. She reports a number
            $q$ with $0 < q < 1$, which she chooses to make her expected loss least. Find her report
            under each of these losses.

            - Loss A is ${terms((weight1, "(1 - q)^2"))}$ if $y = 1$, and
            ${terms((weight0, "q^2"))}$ if $y = 0$.
            - Loss B is $-{1 + extra} \log q$ if $y = 1$, and $-\log(1 - q) - {added_term}$ if
            $y = 0$.
        """,
        blanks=[
            Blank(
                "$q$ under loss A",
                under_a,
                mistakes={
                    as_if_proper: p,
                    "Swapped the two weights.": weight0 * p / (weight0 * p + weight1 * (1 - p)),
                    "Gave the report for y = 0.": 1 - under_a,
                },
            ),
            Blank(
                "$q$ under loss B",
                under_b,
                mistakes={
                    as_if_proper: p,
                    "Left out the last term of the loss at y = 0.": (
                        (1 + extra) * p / (1 + extra * p)
                    ),
                },
            ),
        ],
        solution=rf"""
            Under A the expected loss is ${terms((stake1, "(1 - q)^2"), (stake0, "q^2"))}$. Its
            derivative is zero where ${terms((stake0, "q"))} = {terms((stake1, "(1 - q)"))}$, at
            $q = {tex(under_a)}$. Under B it is
            $-{tex(p + extra)} \log q - {tex(1 - p)} \log(1 - q)$. Its derivative is zero where
            ${tex(1 - p)} q = {tex(p + extra)} (1 - q)$, at $q = {tex(under_b)}$. Both are strictly
            convex, so these are the minima. Neither is the truth, so neither loss is proper.
        """,
        recompute=recompute,
    )


@drill(
    "The loss from a generator",
    parts="c, d",
    minutes=4,
    practises=[
        "loss_from_convex",
        "squared_gradient",
        "log_gradient",
        "squared_from_generator",
        "log_from_generator",
        "squared_generator_steps",
        "log_generator_steps",
    ],
)
def loss_from_a_generator(rng: Random) -> Version:
    pi, y = _draw_probabilities(rng, [4, 5, 6]), rng.randrange(3)
    a, b = rng.sample(range(2, 7), 2)
    shift1, shift2 = rng.choices(range(1, 5), k=2)
    squares = dot(pi, pi)
    g, inner, entry = a * squares - shift1, 2 * a * squares, 2 * a * pi[y]
    first = inner - g - entry
    log_part = b * sp.log(1 / pi[y])
    second = log_part - shift2

    def recompute(reference: ModuleType) -> list[Answer]:
        generators = [
            (lambda q: a * q @ q - shift1, lambda q: 2 * a * q),
            (lambda q: b * q @ np.log(q) + shift2, lambda q: b * (np.log(q) + 1)),
        ]
        return [reference.loss_from_convex(*pair, np.array(pi, float), y) for pair in generators]

    return Version(
        prompt=rf"""
            {FORECAST} {THEOREM} Consider the generators

            $$g_1(\pi) = -{shift1} + {a} \sum_c \pi_c^2, \qquad
            g_2(\pi) = {shift2} + {b} \sum_c \pi_c \log \pi_c.$$

            Find the loss that each gives at $\pi = {tex(pi)}$ and $y = {y}$. {KEEP_LOGS}
        """,
        blanks=[
            Blank(
                "The loss from $g_1$",
                first,
                mistakes={
                    SCORE: -first,
                    "Left out the inner product of the gradient and the forecast.": -g - entry,
                    "Left out the value of the generator.": inner - entry,
                },
            ),
            Blank(
                "The loss from $g_2$",
                second,
                mistakes={
                    SCORE: -second,
                    "Left out the generator's constant.": log_part,
                    "Lost the gradient's constant in the inner product only.": second - b,
                },
            ),
        ],
        solution=rf"""
            The gradient of $g_1$ is ${2 * a}\pi$, and $\sum_c \pi_c^2 = {tex(squares)}$. So
            $g_1 = {tex(g)}$, the inner product is ${tex(inner)}$, and entry ${y}$ of the gradient
            is ${tex(entry)}$. That gives $-L = {tex(-first)}$, so $L = {tex(first)}$.

            The gradient of $g_2$ has the entries ${b}(\log \pi_c + 1)$. As the $\pi_c$ add up to 1,
            the inner product is ${b} \sum_c \pi_c \log \pi_c + {b}$. The sums cancel, which leaves
            $-L = {b} \log \pi_y + {shift2}$, so $L = {b} {log_tex(1 / pi[y])} - {shift2}$.
        """,
        recompute=recompute,
    )


@drill(
    "The generator behind a loss",
    parts="c, d",
    minutes=4,
    practises=["squared_generator", "log_generator", "propriety_argument"],
)
def generator_behind_a_loss(rng: Random) -> Version:
    pi = tuple(Fraction(quarters, 4) for quarters in rng.sample([1, 1, 2], 3))
    a, b = rng.sample(range(2, 9), 2)
    shift, fees = rng.randint(1, 4), tuple(rng.sample(range(5), 3))
    honest_squared, mean_fee = 1 - dot(pi, pi), dot(pi, fees)
    first = -a * honest_squared - shift
    log_2s = Fraction(3 * b, 2)
    second = -log_2s * sp.log(2) - mean_fee
    unsigned = "Gave the expected loss, which is minus the generator."

    def recompute(reference: ModuleType) -> list[Answer]:
        forecast = np.array(pi, float)
        losses = [
            lambda q, y: a * reference.squared_loss(q, y) + shift,
            lambda q, y: b * reference.log_loss(q, y) + fees[y],
        ]
        return [-reference.expected_loss(loss, forecast, forecast) for loss in losses]

    return Version(
        prompt=rf"""
            {FORECAST} {THEOREM} Consider the losses

            $$L_1(\pi, y) = {shift} + {a} {SQUARED}, \qquad L_2(\pi, y) = w_y - {b} \log \pi_y,$$

            {INDICATOR}, and $(w_0, w_1, w_2) = {fees}$. Find the values of their generators $g_1$
            and $g_2$ at $\pi = {tex(pi)}$. Start by averaging the formula for $L$ over $y$,
            with the probabilities $\pi_y$. {KEEP_LOGS}
        """,
        blanks=[
            Blank(
                r"$g_1(\pi)$",
                first,
                mistakes={
                    unsigned: -first,
                    "Left out the constant that is added to the loss.": first + shift,
                    "Left out the −1 in the squared loss's generator.": first + a,
                },
            ),
            Blank(
                r"$g_2(\pi)$",
                second,
                mistakes={
                    unsigned: -second,
                    "Left out the terms in w.": second + mean_fee,
                    "Gave the terms in w the wrong sign.": second + 2 * mean_fee,
                },
            ),
        ],
        solution=rf"""
            Average the equation over $y$ drawn from $\pi$ itself. The two terms in $g'$ cancel, so
            $g(\pi)$ is minus the expected loss of an honest forecast. The sum of squares has the
            mean $1 - \sum_c \pi_c^2 = {tex(honest_squared)}$, so
            $g_1(\pi) = -{shift} - {a} \cdot {tex(honest_squared)} = {tex(first)}$. The mean of
            $w_y$ is ${tex(mean_fee)}$ and that of $-\log \pi_y$ is $\frac{{3}}{{2}} \log 2$, so
            $g_2(\pi) = -{tex(mean_fee)} - {tex(log_2s)} \log 2$.
        """,
        recompute=recompute,
    )


@drill("A new loss, by its risk", parts="e", minutes=5, practises=["my_loss", "my_loss_proof"])
def new_loss_by_its_risk(rng: Random) -> Version:
    power, scale, shift = rng.randint(3, 6), rng.randint(1, 3), rng.randint(0, 3)
    high, low = scale * (power - 1), scale * power
    top, below = f"q^{power}", f"q^{power - 1}"
    factor = "q" if power == 3 else f"q^{power - 2}"
    derivative = f"{high * power} {factor} (q - p)"
    risk = terms((high, top), (-low, f"p {below}"), (shift, "p"))

    def recompute(reference: ModuleType) -> list[Answer]:
        def loss(pi: Any, y: int) -> Any:
            return high * pi[1] ** power + y * (shift - low * pi[1] ** (power - 1))

        q = np.arange(1, 20) / 20
        for truth in (2, 9, 16):
            p = q[truth]
            risks = reference.expected_loss(loss, [1 - q, q], [1 - p, p])
            assert list(np.flatnonzero(risks <= risks[truth])) == [truth]
        assert np.ptp(np.diff(loss([1 - q, q], 0)) / np.diff(q**2)) > 1e-3
        return []

    return Version(
        prompt=rf"""
            A forecaster reports $q$ as the probability that $y = 1$, when the true probability is
            $p$. Both lie strictly between 0 and 1. She loses $L(q, 0) = {high} {top}$ if $y = 0$,
            and $L(q, 1) = {terms((high, top), (-low, below), (shift, ""))}$ if $y = 1$.

            1. Find her expected loss, and its derivative in $q$.
            2. Prove that the loss is strictly proper: the expected loss is least at $q = p$, and
            nowhere else.
            3. Show that it is not a copy of the squared loss: there are no numbers $a$, $b_0$ and
            $b_1$ with $L(q, y) = a (q - y)^2 + b_y$ for all $q$ and $y$.
        """,
        rubric=[
            f"Finds the expected loss ${risk}$, and the derivative ${derivative}$, in any form.",
            "Shows that the derivative is negative below $p$ and positive above it. A zero "
            "derivative alone is not enough.",
            f"Gives a valid reason, such as that $L(q, 0)$ has degree {power}, which is above 2.",
        ],
        solution=rf"""
            1. The expected loss is $(1 - p)\,L(q, 0) + p\,L(q, 1) = {risk}$. Its derivative is
            ${derivative}$.
            2. Since $q > 0$, this has the sign of $q - p$. So the expected loss falls strictly
            until $q = p$ and rises strictly afterwards, and $p$ is its only minimiser.
            3. A copy would have $L(q, 0) = a q^2 + b_0$. A polynomial of degree {power} cannot
            equal that on a whole interval.
        """,
        recompute=recompute,
    )


@drill(
    "A new loss, by its generator",
    parts="e",
    minutes=5,
    practises=["my_loss", "my_loss_proof", "propriety_argument"],
)
def new_loss_by_its_generator(rng: Random) -> Version:
    weights = tuple(rng.sample(range(1, 8), 3))
    generator = terms(*((weight, rf"\pi_{c}^2") for c, weight in enumerate(weights)))
    doubled = tuple(2 * weight for weight in weights)

    def recompute(reference: ModuleType) -> list[Answer]:
        w = np.array(weights)

        def loss(pi: Any, y: int) -> float:
            return reference.loss_from_convex(lambda q: w @ q**2, lambda q: 2 * w * q, pi, y)

        pi = np.array([0.5, 0.3, 0.2])
        assert all(np.isclose(loss(pi, y), w @ pi**2 - doubled[y] * pi[y]) for y in range(3))
        assert min(weights) > 0
        _, on_1, on_2 = np.eye(3)
        assert loss(on_1, 0) == weights[1] != weights[2] == loss(on_2, 0)
        assert reference.squared_loss(on_1, 0) == reference.squared_loss(on_2, 0)
        return []

    return Version(
        prompt=rf"""
            {FORECAST} {THEOREM} Let
            $g(\pi) = {generator}$.

            1. Show that $g$ is strictly convex.
            2. Find $L(\pi, 0)$, and simplify.
            3. Show that $L$ is not a copy of the squared loss: there are no numbers $a$, $b_0$,
            $b_1$ and $b_2$ with $L(\pi, y) = b_y + a {SQUARED}$ for all $\pi$ and $y$,
            {INDICATOR}.
        """,
        rubric=[
            "Shows that the Hessian is positive definite, or that each term is strictly convex in "
            "its own entry.",
            rf"Finds $L(\pi, 0) = g(\pi) - {doubled[0]} \pi_0$, with the right sign.",
            "Gives a valid reason, such as two forecasts with the same squared loss at one $y$ "
            "and different values of $L$.",
        ],
        solution=rf"""
            1. The Hessian is diagonal, with the positive entries $k = {doubled}$, so it is positive
            definite.
            2. The gradient has the entries $k_c \pi_c$, so $g'(\pi)^\top \pi = 2 g(\pi)$. Hence
            $L(\pi, y) = {generator} - k_y \pi_y$.
            3. At $y = 0$, the forecasts $(0, 1, 0)$ and $(0, 0, 1)$ have the same squared loss, so
            a copy would charge them equally. But $L$ charges ${weights[1]}$ and ${weights[2]}$.
        """,
        recompute=recompute,
    )
