"""Drills for logistic regression on separable data."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from random import Random
from types import ModuleType
from typing import Any

import numpy as np
import sympy as sp
from scipy.optimize import brentq

from course_utils.drills import (
    Answer,
    Blank,
    Figure,
    Version,
    added,
    draw_grid,
    drill,
    log_tex,
    mark_point,
    nonzero,
    require,
    table,
    terms,
    tex,
)

Vector = tuple[int, int]

POINTS = [point for point in product(range(-3, 4), range(-3, 4)) if point != (0, 0)]
DIRECTIONS = [(a, b) for a, b in product(nonzero(2), nonzero(2)) if abs(a * b) < 4]
LOG_2 = sp.log(2)
LONG_RUNS = ("grows without limit", "tends to a positive limit", "tends to 0")
SUMMED = "Summed over the rows instead of averaging."
RISK = r"""
    A row has the margin $m = (2y - 1)\,\beta^\top x$, and the risk $R(\beta)$ is the mean of
    $\log(1 + e^{-m})$ over the rows, with natural logarithms.
""".strip()
FIVE_ROWS = """
    The figure shows five rows $x = (x_1, x_2)$. Black dots have $y = 1$ and hollow dots have
    $y = 0$. There is no intercept.
""".strip()


@dataclass(frozen=True)
class Rows:
    """Labelled rows with two features."""

    points: Sequence[Vector]
    labels: Sequence[int]

    @property
    def signed(self) -> list[Vector]:
        """Each row times 2y - 1, so that its inner product with beta is its margin."""
        return [(x1, x2) if y else (-x1, -x2) for (x1, x2), y in self.pairs]

    @property
    def pairs(self) -> list[tuple[Vector, int]]:
        return list(zip(self.points, self.labels, strict=True))

    @property
    def arrays(self) -> tuple[Any, Any]:
        return np.array(self.points), np.array(self.labels)

    def margins(self, beta: Vector) -> list[int]:
        return [_score(beta, row) for row in self.signed]

    def figure(self) -> Figure:
        def draw(axes: Any) -> None:
            draw_grid(axes, range(-3, 4), "$x_1$", "$x_2$")
            for point, y in self.pairs:
                mark_point(axes, point, filled=y == 1)

        rows = "; ".join(f"{point} has y = {y}" for point, y in sorted(self.pairs))
        return Figure(draw, f"Five points (x1, x2) on a grid: {rows}.")


def _score(beta: Vector, point: Vector) -> int:
    return beta[0] * point[0] + beta[1] * point[1]


def _labelled(rng: Random, signed: Sequence[Vector]) -> Rows:
    """Draw labels for rows whose margins are already chosen, and order them from left to right."""
    labels = rng.sample([0, 0, 1, 1, rng.randint(0, 1)], 5)
    points = [(u, v) if y else (-u, -v) for (u, v), y in zip(signed, labels, strict=True)]
    require(len(set(points)) == 5)
    pairs = sorted(zip(points, labels, strict=True))
    return Rows([point for point, _ in pairs], [y for _, y in pairs])


@drill(
    "All the separators of five points",
    parts="a, b",
    minutes=4,
    practises=["separates", "find_separator", "scaled_separator_proof", "risk_limit", "ray_proof"],
)
def range_of_separators(rng: Random) -> Version:
    inside = (2, rng.randint(-3, 3))
    signed = rng.sample([(u, v) for u, v in POINTS if v and _score(inside, (u, v)) > 0], 5)
    floors = sorted(Fraction(-u, v) for u, v in signed if v > 0)
    ceilings = sorted(Fraction(-u, v) for u, v in signed if v < 0)
    require(min(len(floors), len(ceilings)) == 2 and len({*floors, *ceilings}) == 5)
    low, high = floors[-1], ceilings[0]
    rows = _labelled(rng, signed)
    scale = rng.randint(2, 6)
    slopes = {"l": low, "u": high, "(l + u)/2": (low + high) / 2}
    choice = rng.choices(list(slopes), weights=(1, 1, 2))[0]
    conditions = ", ".join(f"${terms((u, ''), (v, 'b'))} > 0$" for u, v in rows.signed)
    if choice == "(l + u)/2":
        limit = 0
        why = "every margin is positive, so every loss tends to $0$, and so does the risk"
        mistakes = {"Gave the risk at C = 0.": LOG_2, "Gave the limit of a probability.": 1}
    else:
        limit = LOG_2 / 5
        why = rf"""one row has margin $0$ and loses $\log 2$ at every $C$. The other losses tend to
            $0$, so the risk tends to ${tex(limit)}$"""
        mistakes = {"Treated the row on the boundary as separated.": 0, SUMMED: LOG_2}

    def recompute(reference: ModuleType) -> list[Answer]:
        X, y = rows.arrays
        # Every bound is a whole number of sixths, so twelfths find them all, with no rounding.
        twelfths = np.arange(-240, 241)

        def bounds(first: int) -> tuple[float, float]:
            scores = np.outer(X[:, 1], twelfths) + 12 * first * X[:, :1]
            working = twelfths[np.all(2 * y - 1 == np.sign(scores).T, axis=1)]
            assert np.all(np.diff(working) == 1)
            assert reference.separates(np.array([12 * first, working[0]]), X, y)
            return (working[0] - 1) / 12, (working[-1] + 1) / 12

        beta = np.array([12, int(12 * slopes[choice])])
        return [bounds(1), bounds(scale), reference.logistic_risk(1000 * beta, X, y)]

    return Version(
        prompt=rf"""
            {FIVE_ROWS} {RISK} A vector *separates* the rows if every margin is strictly positive.

            The vector $\beta = (1, b)$ separates them exactly when $l < b < u$. Find $l$ and $u$.
            Find the two bounds on $b$ for $\beta = ({scale}, b)$ too. Then take $\beta = (1, b)$
            with $b = {choice}$, and find the limit of $R(C\beta)$ as $C \to \infty$.
        """,
        figure=rows.figure(),
        blanks=[
            Blank(
                "$(l, u)$",
                (low, high),
                mistakes={
                    "Kept the weakest bound on each side.": (floors[0], ceilings[-1]),
                    "Reversed the sign of b.": (-high, -low),
                },
            ),
            Blank(
                f"The bounds for $({scale}, b)$, as a pair",
                (scale * low, scale * high),
                mistakes={
                    "Scaled only the first coefficient.": (low, high),
                    "Divided the bounds instead of multiplying.": (low / scale, high / scale),
                },
            ),
            Blank("The limit", limit, mistakes),
        ],
        solution=rf"""
            From left to right, the margins of $(1, b)$ ask for {conditions}. All five hold exactly
            when ${tex(low)} < b < {tex(high)}$. A positive multiple of a vector has margins of the
            same signs, so $({scale}, b)$ separates when $(1, b/{scale})$ does:
            ${tex(scale * low)} < b < {tex(scale * high)}$. At $b = {tex(slopes[choice])}$, {why}.
        """,
        recompute=recompute,
    )


@drill(
    "The risk far along a ray",
    parts="a, b",
    minutes=4,
    practises=["separates", "logistic_risk", "risk_along_ray_proof", "quasi_separated_limit"],
)
def risk_along_a_ray(rng: Random) -> Version:
    beta = rng.choice(DIRECTIONS)
    on_boundary, wrong = rng.choices([1, 2], k=2)
    right = 5 - on_boundary - wrong
    signed = [
        *rng.sample([point for point in POINTS if _score(beta, point) > 0], right),
        *rng.sample([point for point in POINTS if _score(beta, point) == 0], on_boundary),
        *rng.sample([point for point in POINTS if -4 <= _score(beta, point) < 0], wrong),
    ]
    rows = _labelled(rng, signed)
    shortfall = -sum(margin for margin in rows.margins(beta) if margin < 0)
    slope, offset = Fraction(shortfall, 5), LOG_2 * Fraction(on_boundary, 5)
    scale = rng.randint(2, 9)

    def recompute(reference: ModuleType) -> list[Answer]:
        X, y = rows.arrays
        vector = np.array(beta)
        separated = sum(reference.separates(scale * vector, X[[n]], y[[n]]) for n in range(5))
        near, far = (reference.logistic_risk(C * vector, X, y) for C in (100, 200))
        return [separated, (far - near) / 100, 2 * near - far]

    return Version(
        prompt=rf"""
            {FIVE_ROWS} {RISK}

            Let $\beta = {beta}$. To how many rows does ${scale}\beta$ give a strictly positive
            margin? Find the numbers $a$ and $b$ such that $R(C\beta) - aC$ tends to $b$ as
            $C \to \infty$. Leave logarithms in your answer.
        """,
        figure=rows.figure(),
        blanks=[
            Blank(
                "The number of rows",
                right,
                mistakes={"Counted a margin of 0 as positive.": right + on_boundary},
            ),
            Blank(
                "$a$",
                slope,
                mistakes={
                    SUMMED: shortfall,
                    "Let the loss fall, not rise, on the wrong side.": -slope,
                    "Counted the rows on the wrong side, not their margins.": Fraction(wrong, 5),
                },
            ),
            Blank(
                "$b$",
                offset,
                mistakes={"Charged nothing for a margin of 0.": 0, SUMMED: on_boundary * LOG_2},
            ),
        ],
        solution=rf"""
            From left to right (and upwards at a tie), the margins of $\beta$ are
            ${tex(tuple(rows.margins(beta)))}$. Scaling by ${scale}$ keeps their signs, so the
            number of positive ones is ${right}$. As $C$ grows, the loss $\log(1 + e^{{-Cm}})$ tends
            to $0$ if $m > 0$, stays at $\log 2$ if $m = 0$, and gets ever closer to $-Cm$ if
            $m < 0$. Averaging over the five rows gives $a = {tex(slope)}$ and $b = {tex(offset)}$.
        """,
        recompute=recompute,
    )


@drill(
    "Where gradient descent starts and ends",
    parts="c, d",
    minutes=4,
    practises=["descent_path", "descent_on_separable_data", "stationary_point_count", "ridge_fit"],
)
def descent_from_zero(rng: Random) -> Version:
    separator = rng.choice(DIRECTIONS)
    points = rng.sample([point for point in POINTS if _score(separator, point)], 3)
    rows = Rows(points, [int(_score(separator, point) > 0) for point in points])
    total = (sum(u for u, _ in rows.signed), sum(v for _, v in rows.signed))
    require(len(set(rows.labels)) == 2 and 0 not in total)
    step = rng.choice([Fraction(1, 2), Fraction(2), Fraction(3)])
    gradient = tuple(Fraction(-entry, 6) for entry in total)
    first_step = tuple(-step * entry for entry in gradient)
    slope = Fraction(-sum(rows.margins(separator)), 6)
    penalty = rng.choice([0, rng.randint(1, 3)])
    objective = terms((1, r"R(\beta)"), (penalty, r"\|\beta\|^2"))
    grows, settles, vanishes = LONG_RUNS
    if penalty:
        why = """The penalty adds nothing to the gradient at $0$, but it gives $J$ one minimiser,
            which is not $0$ since the gradient is not zero there"""
        long_run = settles
        mistakes = {"Ignored the penalty.": grows, "Ignored the pull of the data.": vanishes}
    else:
        why = r"""The slope along $\beta^*$ is negative at every $\beta$, so there is no stationary
            point, and the risk falls towards $0$ without reaching it"""
        long_run = grows
        mistakes = {
            "Assumed that the risk has a minimiser.": settles,
            "Gave the limit of the risk, not of the length.": vanishes,
        }
    x1, x2 = zip(*points, strict=True)
    data = table(["row", 1, 2, 3], ["$x_1$", *x1], ["$x_2$", *x2], ["$y$", *rows.labels])

    def recompute(reference: ModuleType) -> list[Answer]:
        X, y = rows.arrays
        assert reference.separates(np.array(separator), X, y)
        moved = reference.descent_path(X, y, float(step), 1)[1]
        end = grows
        if penalty:
            minimiser = reference.ridge_fit(X, y, 2 * penalty)
            end = settles if np.linalg.norm(minimiser) > 1e-6 else vanishes
        return [-(moved @ separator) / float(step), tuple(moved), end]

    return Version(
        prompt=rf"""
            These rows $x = (x_1, x_2)$ have no intercept. {RISK} {data}
            The vector $\beta^* = {separator}$ makes every margin positive. Gradient descent
            minimises $J(\beta) = {objective}$, starting from $\beta = 0$. Find the slope
            $\nabla J(0)^\top \beta^*$, and $\beta$ after one step of size ${tex(step)}$. If descent
            runs for ever, with a small enough step size, what does the length of $\beta$ do?
        """,
        blanks=[
            Blank(
                r"$\nabla J(0)^\top \beta^*$",
                slope,
                mistakes={"Reversed the sign of the gradient.": -slope, SUMMED: 3 * slope},
            ),
            Blank(
                r"$\beta$ after one step, as a pair",
                first_step,
                mistakes={
                    "Stepped uphill.": tuple(-entry for entry in first_step),
                    SUMMED: tuple(3 * entry for entry in first_step),
                    "Lost the 1/2 in the loss's slope.": tuple(2 * entry for entry in first_step),
                },
            ),
            Blank(r"The length of $\beta$", long_run, mistakes, options=LONG_RUNS),
        ],
        solution=rf"""
            At $m = 0$ the loss has slope $-\frac{{1}}{{2}}$. The vectors $(2y - 1)\,x$ add up to
            ${total}$, so $\nabla J(0) = -\frac{{1}}{{6}}{total} = {tex(gradient)}$. Its inner
            product with $\beta^*$ is ${tex(slope)}$, and one step against it reaches
            ${tex(first_step)}$. {why}. So the length {long_run}.
        """,
        recompute=recompute,
    )


@drill(
    "A stationary point, with and without a penalty",
    parts="c, d",
    minutes=4,
    practises=["stationary_point_count", "ridge_fit", "logistic_risk"],
)
def stationary_point_and_penalty(rng: Random) -> Version:
    size = rng.randint(1, 3)
    agreeing, disagreeing = rng.choices(range(2, 10), k=2), rng.choices(range(1, 4), k=2)
    good, bad = sum(agreeing), sum(disagreeing)
    odds = Fraction(good, bad)
    require(odds > 1 and odds.denominator <= 2)
    best = sp.log(odds) / size
    pull = Fraction(size * bad, good + bad)
    penalty = pull / best
    score = terms((size, r"\beta"))
    counts = table(
        ["rows", f"$x = {-size}$", f"$x = {size}$"],
        ["$y = 0$", agreeing[0], disagreeing[1]],
        ["$y = 1$", disagreeing[0], agreeing[1]],
    )

    def recompute(reference: ModuleType) -> list[Answer]:
        repeats = [*agreeing, *disagreeing]
        X, y = np.repeat([-size, size, -size, size], repeats), np.repeat([0, 1, 1, 0], repeats)

        def slope(beta: float, kept: int) -> float:
            ends = np.array([[beta - 1e-5], [beta + 1e-5]])
            left, right = (reference.logistic_risk(end, X[:kept, None], y[:kept]) for end in ends)
            return (right - left) / 2e-5

        # The risk is strictly convex, so its slope has only this root.
        root = brentq(slope, 0, 3, args=(len(y),), xtol=1e-9)
        assert reference.separates(np.ones(1), X[:good, None], y[:good])
        return [root, -slope(root, good) / root]

    return Version(
        prompt=rf"""
            A data set has one feature $x$ and no intercept. The table gives its number of rows of
            each kind. {counts}
            A row has the margin $m = (2y - 1)\,\beta x$, and the risk $R(\beta)$ is the mean of
            $\log(1 + e^{{-m}})$ over the rows. This loss has the derivative $-1/(1 + e^m)$ in $m$.
            Find the $\beta_0$ at which $R'(\beta_0) = 0$.

            Now delete the rows whose margin at $\beta_0$ is negative, and let $R_1$ be the mean
            loss of the rows that remain. For which $\lambda$ does gradient descent on
            $R_1(\beta) + \frac{{\lambda}}{{2}}\beta^2$ stand still at that same $\beta_0$? Leave
            natural logarithms in your answers.
        """,
        blanks=[
            Blank(
                r"$\beta_0$",
                best,
                mistakes={
                    "Reversed the sign of the margins.": -best,
                    "Gave the fitted probability, not the coefficient.": Fraction(good, good + bad),
                },
            ),
            Blank(
                r"$\lambda$",
                penalty,
                mistakes={
                    "Left out the half in the penalty.": penalty / 2,
                    SUMMED: good * penalty,
                    "Divided by the old number of rows.": Fraction(good, good + bad) * penalty,
                },
            ),
        ],
        solution=rf"""
            There are {good} rows with the margin ${score}$ and {bad} with $-{score}$. Their slopes
            cancel when ${good}/(1 + e^{{{score}}}) = {bad}/(1 + e^{{-{score}}})$, that is, when
            $e^{{{score}}} = {tex(odds)}$. So
            $\beta_0 = {terms((Fraction(1, size), log_tex(odds)))}$.
            The rows that remain are separable, with $R_1(\beta) = \log(1 + e^{{-{score}}})$, which
            has no stationary point. Its slope at $\beta_0$ is
            $-{size}/({added([1, odds])}) = {tex(-pull)}$. The penalty's slope $\lambda\beta_0$
            cancels that when $\lambda = {tex(penalty)}$.
        """,
        recompute=recompute,
    )


def _split_on_a_line(rng: Random) -> tuple[Rows, Vector, str]:
    """Draw four rows (1, v) that a cut in v separates. Give them, a separator and their setting."""
    values = sorted(rng.sample(range(-3, 8), 4))
    sign = rng.choice([-1, 1])
    cut = Fraction(values[1] + values[2], 2)
    separator = (-sign * cut.numerator, sign * cut.denominator)
    rows = Rows([(1, v) for v in values], [0, 0, 1, 1][::sign])
    data = table(["$v$", *values], ["$y$", *rows.labels])
    setting = f"Logistic regression is fitted to four rows $x = (1, v)$. {RISK} {data}"
    return rows, separator, setting


@drill(
    "Why the gradient never vanishes",
    parts="c, d",
    minutes=5,
    practises=["stationary_point_proof", "stationary_point_count", "descent_on_separable_data"],
)
def no_stationary_point(rng: Random) -> Version:
    rows, separator, setting = _split_on_a_line(rng)

    def recompute(reference: ModuleType) -> list[Answer]:
        X, y = rows.arrays
        assert reference.separates(np.array(separator), X, y)
        steps = np.diff(reference.descent_path(X, y, 0.1, 5), axis=0)
        assert np.all(steps @ separator > 0)
        return []

    return Version(
        prompt=rf"""
            {setting}
            1. Give a vector $\beta^*$ that makes every margin strictly positive.
            2. Prove that $\nabla R(\beta) \ne 0$ at every $\beta$. You may use that $R$ is convex.
            3. A solver stops once the gradient is shorter than $10^{{-{rng.randint(4, 9)}}}$, and
            reports success. Why can it stop? Does the length of its $\beta$ measure the strength of
            an effect in the data? If not, what sets it?
        """,
        rubric=[
            f"Gives any separator, such as ${separator}$.",
            r"Shows that the slope along $\beta^*$ is negative everywhere. Or: a stationary point "
            "would be a minimiser, but the risk is positive with infimum 0.",
            "Says that large margins make the gradient tiny, and that the length reflects the "
            "tolerance or the solver, and not the strength of an effect.",
        ],
        solution=rf"""
            1. The vector $\beta^* = {separator}$ has the margins
            $m^* = {tex(tuple(rows.margins(separator)))}$.
            2. At any $\beta$, with margins $m$, the slope $\nabla R(\beta)^\top \beta^*$ is the
            mean of $-m^*/(1 + e^m)$. Every term is negative, so the gradient is not zero.
            3. As the margins grow, each $1/(1 + e^m)$ tends to 0, so the gradient falls under any
            tolerance. There is no minimiser, and a smaller tolerance gives a longer $\beta$. The
            length reflects the stopping rule, and not how strong the effect of $v$ is.
        """,
        recompute=recompute,
    )


@drill(
    "Why the coefficients never settle",
    parts="c, d",
    minutes=5,
    practises=["descent_on_separable_data", "stationary_point_proof", "risk_along_ray_proof"],
)
def coefficients_diverge(rng: Random) -> Version:
    rows, separator, setting = _split_on_a_line(rng)
    longest = rf"\sqrt{{{max(_score(point, point) for point in rows.points)}}}"

    def recompute(reference: ModuleType) -> list[Answer]:
        X, y = rows.arrays
        beta = np.array(separator)
        assert reference.separates(beta, X, y)
        assert 0 < reference.logistic_risk(30 * beta, X, y) < 1e-9
        largest_margin = np.linalg.norm(beta) * np.linalg.norm(X, axis=1).max()
        assert reference.logistic_risk(beta, X, y) >= np.logaddexp(0, -largest_margin)
        return []

    return Version(
        prompt=rf"""
            {setting}
            1. Give a vector $\beta^*$ for which $R(C\beta^*) \to 0$ as $C \to \infty$, and say why.
            2. Deduce that $R$ has no stationary point. You may use that $R$ is convex.
            3. Gradient descent gives vectors $\beta_t$ with $R(\beta_t) \to 0$. Prove that their
            length tends to infinity.
        """,
        rubric=[
            f"Gives any separator, such as ${separator}$, and uses its strictly positive margins.",
            "Says that a stationary point would be a minimiser, but that the risk is positive "
            "everywhere and gets as near to 0 as we like.",
            "Shows that on a bounded set the risk stays above a positive number, by a bound or by "
            "compactness.",
        ],
        solution=rf"""
            1. The vector $\beta^* = {separator}$ has the margins
            ${tex(tuple(rows.margins(separator)))}$. All are positive, so each loss
            $\log(1 + e^{{-Cm}})$ tends to 0.
            2. By convexity a stationary point would minimise $R$. But $R$ is positive everywhere,
            so by part 1 some $C\beta^*$ beats any given point.
            3. No row is longer than ${longest}$. So if $\beta$ has length at most $B$, no margin
            exceeds $B{longest}$, and $R(\beta) \ge \log(1 + e^{{-B{longest}}}) > 0$. From some step
            on, $R(\beta_t)$ is under this bound, so $\beta_t$ is longer than $B$, whatever $B$ is.
        """,
        recompute=recompute,
    )
