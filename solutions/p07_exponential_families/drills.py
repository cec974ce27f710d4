"""Drills for exponential families."""

from collections.abc import Sequence
from fractions import Fraction
from math import comb, factorial, gcd, lcm
from random import Random
from types import ModuleType

import numpy as np
import sympy as sp
from scipy.special import gammaln

from course_utils.drills import (
    Answer,
    Blank,
    Version,
    added,
    dot,
    drill,
    log_tex,
    nonzero,
    products,
    require,
    substitute,
    table,
    terms,
    tex,
)

ETA = sp.Symbol("eta", real=True)
FACTORS = [*map(Fraction, (2, 3, 4, 5)), *(Fraction(1, bottom) for bottom in (2, 3, 4))]
FAMILY = r"""
    An exponential family has $p(y \mid \eta) = \exp(y\eta - A(\eta) + H(y))$ on its support, with
    natural logarithms.
""".strip()
MEAN_LOG_LIKELIHOOD = r"Let $\ell(\beta)$ be the mean of $\log p(y \mid \eta)$ over the three rows."
SUMMED = "Summed over the rows instead of averaging."
NEGATED = "Differentiated the negative of the log likelihood."
NO_LOGARITHM = "Gave the normalising sum, not its logarithm."
CONVEXITY_RUBRIC = r"""Writes a row's negative log likelihood as $A(\eta) - y\eta$ plus a constant,
    and gets convexity in $\beta$ from $A'' \ge 0$, by the Hessian or because $\eta$ is linear."""


def _moment_blanks(mean: Fraction, variance: Fraction, at_zero: Fraction) -> list[Blank]:
    return [
        Blank("The mean", mean, mistakes={"Gave the mean at η = 0.": at_zero}),
        Blank(
            "The variance",
            variance,
            mistakes={
                "Gave the mean of the square of y.": variance + mean**2,
                "Took the variance to equal the mean.": mean,
            },
        ),
    ]


def _reference_moments(
    reference: ModuleType, factor: Fraction, support: Sequence[int], weights: Sequence[Answer]
) -> list[Answer]:
    """Find A, the mean and the variance at eta = log(factor), where H = log(weights)."""
    family = np.log(float(factor)), np.array(support), np.log(np.array(weights, float))
    return [reference.log_partition(*family), *reference.mean_and_variance(*family)]


@drill(
    "A family on three values",
    parts="a, b",
    minutes=4,
    practises=["log_partition", "log_partition_proof", "mean_and_variance"],
)
def family_on_three_values(rng: Random) -> Version:
    support = sorted(rng.sample(range(-2, 4), 3))
    weights = rng.choices([1, 2, 3, 4, 6, 8, 9], k=3)
    factor = rng.choice([Fraction(2), Fraction(3), Fraction(1, 2), Fraction(1, 3)])
    summands = [weight * factor**y for weight, y in zip(weights, support, strict=True)]
    total = Fraction(sum(summands))
    require(total.denominator <= 2 and 1 < total <= 30)
    chances = tuple(summand / total for summand in summands)
    require(lcm(*(chance.denominator for chance in chances)) <= 10)
    mean, mean_square = dot(chances, support), dot(chances, [y**2 for y in support])
    variance = mean_square - mean**2
    require(max(variance.numerator, variance.denominator) <= 70)
    values = table(["$y$", *support], ["$H(y)$", *(f"${log_tex(weight)}$" for weight in weights)])
    return Version(
        prompt=rf"""
            {FAMILY} This one's support has three values. {values}
            At $\eta = {log_tex(factor)}$, find $A(\eta)$, and the mean and the variance of $y$.
            Leave logarithms in your answer.
        """,
        blanks=[
            Blank(
                r"$A(\eta)$",
                sp.log(total),
                mistakes={
                    NO_LOGARITHM: total,
                    "Reversed the sign.": -sp.log(total),
                    "Left out H.": sp.log(sum(factor**y for y in support)),
                },
            ),
            *_moment_blanks(mean, variance, dot(weights, support) / sum(weights)),
        ],
        solution=rf"""
            The probabilities add up to 1, so $e^A$ is the sum of $e^{{y\eta + H(y)}}$ over the
            support: ${added(summands)} = {tex(total)}$. Hence $A = {log_tex(total)}$, and the
            probabilities are ${tex(chances)}$. The mean is
            ${products(chances, support)} = {tex(mean)}$. The mean of $y^2$ is ${tex(mean_square)}$,
            and taking away the square of the mean leaves the variance, ${tex(variance)}$.
        """,
        recompute=lambda reference: _reference_moments(reference, factor, support, weights),
    )


@drill(
    "The mean and variance from the log partition function",
    parts="a, b",
    minutes=4,
    practises=[
        "log_partition_proof",
        "partition_derivatives_proof",
        "partition_derivatives_steps",
        "partition_slope",
        "partition_curvature",
    ],
)
def moments_by_differentiating(rng: Random) -> Version:
    trials = rng.randint(3, 14)
    tilt, factor = rng.choices(FACTORS, k=2)
    odds = tilt * factor
    chance = odds / (1 + odds)
    require(odds != 1 and chance.denominator <= 7)
    mean, variance = trials * chance, trials * chance * (1 - chance)
    log_partition = trials * sp.log(1 + odds)
    support = range(trials + 1)
    weights = [comb(trials, y) * tilt**y for y in support]
    return Version(
        prompt=rf"""
            {FAMILY} This one has the support $0, 1, \dots, {trials}$, and
            $H(y) = \log \binom{{{trials}}}{{y}} + y {log_tex(tilt)}$. Recall that
            $\sum_{{y=0}}^n \binom{{n}}{{y}} t^y = (1 + t)^n$.

            At $\eta = {log_tex(factor)}$, find $A(\eta)$, and the mean and the variance of $y$.
            Leave logarithms in your answer.
        """,
        blanks=[
            Blank(
                r"$A(\eta)$",
                log_partition,
                mistakes={
                    "Reversed the sign.": -log_partition,
                    "Left out the second term of H.": trials * sp.log(1 + factor),
                    "Lost the power of the sum.": sp.log(1 + odds),
                },
            ),
            *_moment_blanks(mean, variance, trials * tilt / (1 + tilt)),
        ],
        solution=rf"""
            The probabilities add up to 1, so $e^A = \sum_y \binom{{{trials}}}{{y}} t^y$ with
            $t = {tex(tilt)} e^\eta$. Hence $A = {trials} \log(1 + t)$. Since $dt/d\eta = t$, the
            mean is $A' = {trials} t/(1 + t)$, and the variance is $A'' = {trials} t/(1 + t)^2$.
            Here $t = {tex(odds)}$, which gives $A = {trials} {log_tex(1 + odds)}$, the mean
            ${tex(mean)}$ and the variance ${tex(variance)}$.
        """,
        recompute=lambda reference: _reference_moments(reference, factor, support, weights),
    )


def _first_row_blank(residual: Fraction, variance: Fraction) -> Blank:
    return Blank(
        "Row 1's (first, second) derivative",
        (residual, -variance),
        mistakes={
            NEGATED: (-residual, variance),
            "Lost the sign of the second derivative.": (residual, variance),
            "Subtracted y from the mean.": (-residual, -variance),
        },
    )


def _reference_first_row(
    reference: ModuleType, y: int, mean: float, variance: float
) -> tuple[Answer, Answer]:
    slope = substitute(reference.log_likelihood_slope, y=y, mu=mean)
    return slope, substitute(reference.log_likelihood_curvature, v=variance)


@drill(
    "The slope and curvature of a Poisson regression",
    parts="c, d",
    minutes=4,
    practises=[
        "log_likelihood_derivatives",
        "log_likelihood_slope",
        "log_likelihood_curvature",
        "fit_poisson",
    ],
)
def slope_and_curvature(rng: Random) -> Version:
    x, y = rng.sample([-2, -1, 1, 2, 3], 3), rng.choices(range(8), k=3)
    means = tuple(Fraction(2) ** value for value in x)
    residuals = tuple(count - mean for count, mean in zip(y, means, strict=True))
    squares = [value**2 for value in x]
    slope, curvature = dot(x, residuals) / 3, -dot(squares, means) / 3

    def recompute(reference: ModuleType) -> list[Answer]:
        beta, X = np.log([2]), np.array(x)[:, None]
        rate = np.exp(X @ beta)[0]
        return [
            _reference_first_row(reference, y[0], rate, rate),
            reference.glm_gradient(beta, X, np.array(y), np.exp)[0],
            reference.glm_hessian(beta, X, np.exp)[0, 0],
        ]

    return Version(
        prompt=rf"""
            {FAMILY} Take $A(\eta) = e^\eta$, and give each row $\eta = \beta x$, for one number
            $\beta$. {table(["row", 1, 2, 3], ["$x$", *x], ["$y$", *y])}
            {MEAN_LOG_LIKELIHOOD} At $\beta = \log 2$, find the first and second derivatives of
            row 1's $\log p(y \mid \eta)$ with respect to $\eta$, as a pair. Then find
            $\ell'(\beta)$ and $\ell''(\beta)$.
        """,
        blanks=[
            _first_row_blank(residuals[0], means[0]),
            Blank(
                r"$\ell'(\beta)$",
                slope,
                mistakes={
                    NEGATED: -slope,
                    SUMMED: 3 * slope,
                    "Left out the chain rule's factor x.": Fraction(sum(residuals), 3),
                },
            ),
            Blank(
                r"$\ell''(\beta)$",
                curvature,
                mistakes={
                    NEGATED: -curvature,
                    SUMMED: 3 * curvature,
                    "Multiplied by x once, not twice.": -dot(x, means) / 3,
                },
            ),
        ],
        solution=rf"""
            The derivatives in $\eta$ are $y - e^\eta$ and $-e^\eta$. The rows have
            $e^\eta = 2^x = {tex(means)}$, so row 1 gives ${tex((residuals[0], -means[0]))}$.
            Each derivative in $\beta$ brings a factor $x$. So
            $\ell' = \frac{{1}}{{3}}\left[{products(x, residuals)}\right] = {tex(slope)}$, and
            $\ell'' = -\frac{{1}}{{3}}\left[{products(squares, means)}\right] = {tex(curvature)}$.
        """,
        recompute=recompute,
    )


@drill(
    "A gradient and a Hessian from means and variances",
    parts="c, d",
    minutes=4,
    practises=["glm_gradient", "glm_hessian", "glm_convexity_proof", "log_likelihood_derivatives"],
)
def gradient_and_hessian(rng: Random) -> Version:
    # The table is that of a real family: twice a Poisson count, with A = exp(2 eta) = 2^x2.
    x1, x2 = rng.choices(nonzero(2), k=3), rng.sample([-1, 1, 2], 3)
    y = rng.choices(range(0, 11, 2), k=3)
    means = [2 * Fraction(2) ** value for value in x2]
    variances = [2 * mean for mean in means]
    residuals = tuple(count - mean for count, mean in zip(y, means, strict=True))
    gradient = (dot(x1, residuals) / 3, dot(x2, residuals) / 3)
    crossed = [first * second for first, second in zip(x1, x2, strict=True)]
    entry = -dot(crossed, variances) / 3
    require(0 not in residuals and 0 not in gradient)
    rows = table(
        ["row", "$x_1$", "$x_2$", "$y$", "mean", "variance"],
        *zip((1, 2, 3), x1, x2, y, means, variances, strict=True),
    )

    def recompute(reference: ModuleType) -> list[Answer]:
        def mean(eta: Answer) -> Answer:
            return 2 * np.exp(2 * eta)

        def variance(eta: Answer) -> Answer:
            return 4 * np.exp(2 * eta)

        beta, X = np.log([1, 2]) / 2, np.column_stack([x1, x2])
        return [
            _reference_first_row(reference, y[0], mean(X[0] @ beta), variance(X[0] @ beta)),
            tuple(reference.glm_gradient(beta, X, np.array(y), mean)),
            reference.glm_hessian(beta, X, variance)[0, 1],
        ]

    return Version(
        prompt=rf"""
            {FAMILY} Each row has $\eta = \beta_1 x_1 + \beta_2 x_2$. The table gives the model's
            mean and variance of $y$ at the current $\beta$. {rows}
            {MEAN_LOG_LIKELIHOOD} At this $\beta$, find the first and second derivatives of row 1's
            $\log p(y \mid \eta)$ with respect to $\eta$, as a pair. Then find the gradient of
            $\ell$, and the entry $\partial^2 \ell / \partial \beta_1 \partial \beta_2$ of its
            Hessian.
        """,
        blanks=[
            _first_row_blank(residuals[0], variances[0]),
            Blank(
                "The gradient, as a pair",
                gradient,
                mistakes={
                    NEGATED: (-gradient[0], -gradient[1]),
                    SUMMED: (3 * gradient[0], 3 * gradient[1]),
                },
            ),
            Blank(
                "The Hessian's entry",
                entry,
                mistakes={
                    NEGATED: -entry,
                    SUMMED: 3 * entry,
                    "Left out the variances.": Fraction(-sum(crossed), 3),
                    "Weighted the rows by their means.": -dot(crossed, means) / 3,
                },
            ),
        ],
        solution=rf"""
            The derivatives in $\eta$ are $y - A'$ and $-A''$, where $A'$ is the mean and $A''$ is
            the variance. So row 1 gives ${tex((residuals[0], -variances[0]))}$. The three residuals
            $y - A'$ are ${tex(residuals)}$, and the gradient is the mean of the residual times
            $(x_1, x_2)$, which is ${tex(gradient)}$. The Hessian's entry is minus the mean of
            $x_1 x_2$ times the variance:
            $-\frac{{1}}{{3}}\left[{products(crossed, variances)}\right] = {tex(entry)}$.
        """,
        recompute=recompute,
    )


def _ask_for_convexity(family: str) -> str:
    return rf"""A regression for the {family} sets $\eta = x^\top \beta$ in each row. Show that its
        negative log likelihood is convex in $\beta$."""


def _explain_convexity(second_derivative: str) -> str:
    return rf"""A row's negative log likelihood is $A(x^\top \beta) - y\,x^\top \beta - H(y)$. Its
        Hessian is $A''\,x x^\top$, which is positive semidefinite because
        $A'' = {second_derivative} > 0$. A sum of convex functions is convex."""


@drill(
    "A coin and a count in the standard form",
    parts="e, f",
    minutes=5,
    practises=[
        "bernoulli_eta",
        "bernoulli_family",
        "poisson_eta",
        "poisson_family",
        "poisson_glm_proof",
        "poisson_overdispersion",
    ],
)
def into_standard_form(rng: Random) -> Version:
    heads, tails = rng.sample(range(1, 9), 2)
    require(gcd(heads, tails) == 1)
    exposure = rng.randint(2, 9)
    odds, theta = Fraction(heads, tails), sp.exp(ETA)
    of_coin, of_count = sp.log(1 + odds * theta), exposure * theta
    top = terms((heads, r"\theta"))
    coin_odds = terms((odds, r"e^\eta"))
    reversed_sign = "Reversed the sign of A."

    def recompute(reference: ModuleType) -> list[Answer]:
        # With H(0) = 0 these are the homework's families, with a constant added to eta.
        coin = substitute(reference.bernoulli_A, eta=ETA + sp.log(odds))
        count = substitute(reference.poisson_A, eta=ETA + sp.log(exposure))
        assert float(sp.diff(count, ETA, 2).xreplace({ETA: 0})) > 0
        return [coin, count]

    return Version(
        prompt=rf"""
            {FAMILY} Each of these, for $\theta > 0$, has that form with $\eta = \log \theta$ and
            $H(0) = 0$. Find each one's $A$, as a formula in $\eta$ alone.

            - A coin shows $y = 1$ with probability $\frac{{{top}}}{{{top} + {tails}}}$, and $y = 0$
            otherwise.
            - A count takes each value $y = 0, 1, 2, \dots$ with probability
            $({exposure}\theta)^y e^{{-{exposure}\theta}} / y!$.

            {_ask_for_convexity("count")}
        """,
        blanks=[
            Blank(
                r"$A(\eta)$ of the coin",
                of_coin,
                mistakes={
                    reversed_sign: -of_coin,
                    "Took η to be the log odds, not log θ.": sp.log(1 + theta),
                },
            ),
            Blank(
                r"$A(\eta)$ of the count",
                of_count,
                mistakes={
                    reversed_sign: -of_count,
                    "Took η to be the log of the rate, not log θ.": theta,
                    "Took η to be θ itself.": exposure * ETA,
                },
            ),
        ],
        rubric=[CONVEXITY_RUBRIC],
        solution=rf"""
            Since $H(0) = 0$, we have $A = -\log p(0 \mid \eta)$. The coin has the odds
            ${coin_odds}$, so $A = \log\left(1 + {coin_odds}\right)$, with
            $H(y) = y {log_tex(odds)}$. The count's log probability is
            $y\eta - {exposure} e^\eta + y \log {exposure} - \log y!$, so $A = {exposure} e^\eta$.

            {_explain_convexity(f"{exposure} e^{{{tex(ETA)}}}")}
        """,
        recompute=recompute,
    )


@drill(
    "A coin and a count from their log partition functions",
    parts="e, f",
    minutes=5,
    practises=[
        "bernoulli_family",
        "bernoulli_support",
        "bernoulli_glm_proof",
        "poisson_family",
        "poisson_support",
    ],
)
def out_of_standard_form(rng: Random) -> Version:
    tails, heads = rng.sample(range(2, 9), 2)
    exposure, count = rng.randint(2, 5), rng.randint(2, 4)
    power, arrangements = exposure**count, factorial(count)
    require(power <= 125)
    weight = Fraction(power, arrangements)
    coin_sum = rf"{tails} + {heads} e^\eta"

    def recompute(reference: ModuleType) -> list[Answer]:
        # e^A is linear in the coin's two values of e^H, so two values of eta fix them.
        etas, support = np.array([0.0, 1.0]), np.arange(2)
        weights = np.linalg.solve(np.exp(np.outer(etas, support)), tails + heads * np.exp(etas))
        assert reference.mean_and_variance(0.5, support, np.log(weights))[1] > 0
        counts = np.arange(80)
        H = counts * np.log(exposure) - gammaln(counts + 1)
        for eta in (-1, 0, 1):
            assert np.isclose(reference.log_partition(eta, counts, H), exposure * np.exp(eta))
        return [tuple(np.log(weights)), H[count]]

    return Version(
        prompt=rf"""
            {FAMILY} Leave logarithms in your answers.

            - A coin has the support $0, 1$, and $A(\eta) = \log({coin_sum})$ for every $\eta$. Find
            $H(0)$ and $H(1)$.
            - A count has the support $0, 1, 2, \dots$, and $A(\eta) = {exposure} e^\eta$ for every
            $\eta$. Find $H({count})$. Recall that $e^t = \sum_{{y=0}}^\infty t^y / y!$.

            {_ask_for_convexity("coin")}
        """,
        blanks=[
            Blank(
                "$(H(0), H(1))$ of the coin",
                (sp.log(tails), sp.log(heads)),
                mistakes={
                    "Did not take the logarithms.": (tails, heads),
                    "Swapped the two values of y.": (sp.log(heads), sp.log(tails)),
                    "Gave the H of the usual coin, whose A is different.": (0, 0),
                },
            ),
            Blank(
                f"$H({count})$ of the count",
                sp.log(weight),
                mistakes={
                    "Did not take the logarithm.": weight,
                    "Gave the H of the usual count, whose A is different.": -sp.log(arrangements),
                    "Gave the factorial's logarithm the wrong sign.": sp.log(power * arrangements),
                },
            ),
        ],
        rubric=[CONVEXITY_RUBRIC],
        solution=rf"""
            The probabilities add up to 1, so $e^A = \sum_y e^{{H(y)}} e^{{y\eta}}$. For the coin
            this is ${coin_sum}$, so $H(0) = \log {tails}$ and $H(1) = \log {heads}$. For the count
            it is $\sum_y {exposure}^y e^{{y\eta}} / y!$, so
            $H({count}) = \log({exposure}^{count} / {count}!) = {log_tex(weight)}$.

            {_explain_convexity(f"{tails * heads} e^{{{tex(ETA)}}} / ({coin_sum})^2")}
        """,
        recompute=recompute,
    )
