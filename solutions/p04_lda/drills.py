"""Drills for linear discriminant analysis."""

from fractions import Fraction
from random import Random
from types import ModuleType
from typing import Any

import numpy as np
import sympy as sp
from scipy.special import expit, gammaln

from course_utils.drills import (
    Answer,
    Blank,
    Figure,
    Version,
    added,
    dot,
    draw_grid,
    drill,
    log_tex,
    mark_point,
    nonzero,
    probabilities,
    products,
    require,
    terms,
    tex,
)

PRIORS = [p for p in probabilities(3, 4, 5) if p != 0.5]
MOVES = ("moves up", "moves down", "turns")
SWAPPED = "Swapped the two classes."
NOT_INVERTED = "Used the covariance in place of its inverse."
LOG_RATIO = r"\log \frac{p(x \mid y = 1)}{p(x \mid y = 0)}"
GAUSSIAN = r"""
    A Gaussian density with mean $\mu$ and variance $v$ is
    $\frac{1}{\sqrt{2\pi v}} \exp\left(-(x - \mu)^2 / (2v)\right)$.
""".strip()


def _ask_for_odds(prior: Fraction, x: int) -> str:
    return rf"""
        Find $a$ and $b$ such that ${LOG_RATIO} = ax + b$ for every $x$, with natural logarithms.
        Then, for the prior $P(y = 1) = {tex(prior)}$, find the posterior odds
        $P(y = 1 \mid x) / P(y = 0 \mid x)$ at $x = {x}$. Leave any logarithm or power of $e$ in
        your answers.
    """


def _odds_blank(prior: Fraction, likelihood_ratio: Answer) -> Blank:
    prior_odds = prior / (1 - prior)
    return Blank(
        "The posterior odds",
        prior_odds * likelihood_ratio,
        mistakes={
            "Ignored the prior.": likelihood_ratio,
            "Swapped the two priors.": likelihood_ratio / prior_odds,
            "Left out the prior of class 0.": prior * likelihood_ratio,
        },
    )


def _line_and_odds(reference: ModuleType, log_ratios: Any, prior: Fraction) -> list[Answer]:
    """Find a, b and the odds from the log ratio at 0, 1, 2 and, last, at the point asked for."""
    at_0, at_1, at_2, at_x = log_ratios
    assert np.isclose(at_2 - at_1, at_1 - at_0)
    posterior = reference.posterior_from_log_ratio(at_x, float(prior))
    return [at_1 - at_0, at_0, posterior / (1 - posterior)]


def _gaussian_log_ratios(
    reference: ModuleType, points: list[int], means: list[int], variances: list[int]
) -> Any:
    X = np.array(points)[:, None]
    of_0, of_1 = (
        reference.gaussian_log_density(X, np.array([mean]), np.array([[variance]]))
        for mean, variance in zip(means, variances, strict=True)
    )
    return of_1 - of_0


def _square(mean: int) -> str:
    return f"({terms((1, 'x'), (-mean, ''))})^2" if mean else "x^2"


@drill(
    "The posterior odds of two Gaussians",
    parts="a, b",
    minutes=4,
    practises=[
        "posterior_from_log_ratio",
        "posterior_odds",
        "posterior_odds_proof",
        "gaussian_log_density",
        "affine_log_ratio_steps",
    ],
)
def odds_of_two_gaussians(rng: Random) -> Version:
    mean0, mean1 = rng.sample(range(-3, 6), 2)
    variance, x, prior = rng.randint(2, 4), rng.choice(nonzero(4)), rng.choice(PRIORS)
    a, b = Fraction(mean1 - mean0, variance), Fraction(mean0**2 - mean1**2, 2 * variance)
    log_ratio = a * x + b
    require(0 < abs(log_ratio) <= 4 and log_ratio.denominator <= 2)
    odds = _odds_blank(prior, sp.exp(log_ratio))
    no_half = "Lost the 1/2 in the exponent."

    def recompute(reference: ModuleType) -> list[Answer]:
        ratios = _gaussian_log_ratios(reference, [0, 1, 2, x], [mean0, mean1], [variance] * 2)
        return _line_and_odds(reference, ratios, prior)

    return Version(
        prompt=f"""
            The number $x$ is Gaussian, with mean ${mean0}$ given $y = 0$ and mean ${mean1}$ given
            $y = 1$. Its variance is ${variance}$ in both classes. {GAUSSIAN}
            {_ask_for_odds(prior, x)}
        """,
        blanks=[
            Blank("$a$", a, mistakes={SWAPPED: -a, no_half: 2 * a}),
            Blank("$b$", b, mistakes={SWAPPED: -b, no_half: 2 * b}),
            odds,
        ],
        solution=rf"""
            The factors in front of the exponentials cancel, and the log ratio is
            $\frac{{{_square(mean0)} - {_square(mean1)}}}{{{2 * variance}}}$. The terms in $x^2$
            cancel too, which leaves ${terms((a, "x"), (b, ""))}$. At $x = {x}$ this is
            ${tex(log_ratio)}$. By Bayes' rule, the posterior odds are the prior odds,
            ${tex(prior / (1 - prior))}$, times the likelihood ratio: ${tex(odds.answer)}$.
        """,
        recompute=recompute,
    )


@drill(
    "The posterior odds of two Poisson counts",
    parts="a, b",
    minutes=4,
    practises=["posterior_from_log_ratio", "posterior_odds_proof", "affine_log_ratio_proof"],
)
def odds_of_two_counts(rng: Random) -> Version:
    rate0, rate1 = rng.sample(range(1, 11), 2)
    x, prior = rng.randint(1, 3), rng.choice(PRIORS)
    ratio, b = Fraction(rate1, rate0), rate0 - rate1
    power = ratio**x
    require(max(power.numerator, power.denominator) <= 16 and abs(b) <= 6)
    odds = _odds_blank(prior, power * sp.exp(b))

    def recompute(reference: ModuleType) -> list[Answer]:
        counts = np.array([0, 1, 2, x])
        of_0, of_1 = (counts * np.log(r) - r - gammaln(counts + 1) for r in (rate0, rate1))
        return _line_and_odds(reference, of_1 - of_0, prior)

    return Version(
        prompt=rf"""
            The count $x$ is Poisson, with rate ${rate0}$ given $y = 0$ and rate ${rate1}$ given
            $y = 1$. A Poisson count with rate $\lambda$ equals $x$ with probability
            $\lambda^x e^{{-\lambda}} / x!$.
            {_ask_for_odds(prior, x)}
        """,
        blanks=[
            Blank(
                "$a$",
                sp.log(ratio),
                mistakes={SWAPPED: -sp.log(ratio), "Did not take the logarithm.": ratio},
            ),
            Blank(
                "$b$",
                b,
                mistakes={
                    "Subtracted the rates in the wrong order.": -b,
                    "Cancelled the two exponentials, although the rates differ.": 0,
                },
            ),
            odds,
        ],
        solution=rf"""
            The factorials cancel, and the likelihood ratio is
            $\left({tex(ratio)}\right)^x e^{{{rate0} - {rate1}}}$. So $a = {log_tex(ratio)}$ and
            $b = {b}$. At $x = {x}$ the ratio is ${tex(power * sp.exp(b))}$. By Bayes' rule, the
            posterior odds are the prior odds, ${tex(prior / (1 - prior))}$, times this:
            ${tex(odds.answer)}$.
        """,
        recompute=recompute,
    )


def _matrix(rows: list[list[int]]) -> str:
    body = r" \\ ".join(" & ".join(map(str, row)) for row in rows)
    return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"


@drill(
    "The boundary from a covariance matrix",
    parts="c",
    minutes=4,
    practises=["lda_boundary", "lda_rule_proof", "lda_rule_argument"],
)
def boundary_from_a_covariance(rng: Random) -> Version:
    (v1, v2), shared = rng.sample(range(1, 6), 2), rng.choice(nonzero(2))
    covariance, determinant = [[v1, shared], [shared, v2]], v1 * v2 - shared**2
    require(1 <= determinant <= 6)
    beta = tuple(rng.choices(nonzero(2), k=2))
    gap = tuple(dot(row, beta) for row in covariance)
    mean0 = tuple(rng.choices(range(-2, 3), k=2))
    mean1 = (mean0[0] + gap[0], mean0[1] + gap[1])
    require(max(map(abs, mean1)) <= 6)
    midpoint = (mean0[0] + gap[0] / 2, mean0[1] + gap[1] / 2)
    c = dot(midpoint, beta)
    inverse = terms((Fraction(1, determinant), _matrix([[v2, -shared], [-shared, v1]])))
    wrong_betas = {
        NOT_INVERTED: tuple(dot(row, gap) for row in covariance),
        "Inverted the covariance entry by entry.": tuple(
            gap[0] / row[0] + gap[1] / row[1] for row in covariance
        ),
        "Ignored the correlation.": (gap[0] / v1, gap[1] / v2),
    }

    def recompute(reference: ModuleType) -> list[Answer]:
        model = (np.array(part, float) for part in (mean0, mean1, covariance))
        weights, cut = reference.lda_boundary(*model)
        return [tuple(weights), cut]

    return Version(
        prompt=rf"""
            Given $y = k$, the vector $x$ is Gaussian with mean $\mu_k$ and covariance $\Sigma$:

            $$\mu_0 = {tex(mean0)}, \quad \mu_1 = {tex(mean1)}, \quad
            \Sigma = {_matrix(covariance)}.$$

            With equal priors, class 1 is the likelier one exactly when $x^\top \beta > c$. Find
            $\beta$ and $c$, scaled so that $x^\top \beta - c = {LOG_RATIO}$, with the natural
            logarithm. Each density is a constant times
            $\exp(-(x - \mu_k)^\top \Sigma^{{-1}} (x - \mu_k) / 2)$.
        """,
        blanks=[
            Blank(r"$\beta$, as a pair", beta, {**wrong_betas, SWAPPED: (-beta[0], -beta[1])}),
            Blank(
                "$c$",
                c,
                mistakes={
                    "Reversed the sign of c.": -c,
                    "Lost the 1/2 in c.": 2 * c,
                    **{how: dot(midpoint, wrong) for how, wrong in wrong_betas.items()},
                },
            ),
        ],
        solution=rf"""
            The weights are $\beta = \Sigma^{{-1}}(\mu_1 - \mu_0)$. Here
            $\mu_1 - \mu_0 = {tex(gap)}$ and
            $\Sigma^{{-1}} = {inverse}$,
            so $\beta = {tex(beta)}$. The log ratio is 0 halfway between the means, at
            ${tex(midpoint)}$, so $c = {products(midpoint, beta)} = {tex(c)}$.
        """,
        recompute=recompute,
    )


@drill(
    "Where the boundary lies, and how it moves",
    parts="c",
    minutes=4,
    practises=["lda_rule_properties", "lda_boundary"],
)
def boundary_on_a_grid(rng: Random) -> Version:
    across, up = rng.sample(range(-3, 4), 2), rng.sample(range(-3, 4), 2)
    mean0, mean1 = zip(across, up, strict=True)
    v1, v2 = rng.sample(range(1, 5), 2)
    prior = rng.choice(PRIORS)
    gap = (across[1] - across[0], up[1] - up[0])
    midpoint = (Fraction(sum(across), 2), Fraction(sum(up), 2))
    beta = (Fraction(gap[0], v1), Fraction(gap[1], v2))
    slope = -beta[0] / beta[1]
    height = midpoint[1] - slope * midpoint[0]
    require(slope.denominator <= 3 and abs(slope) <= 4 and height.denominator <= 4)
    wrong_slopes = {
        "Drew the boundary at right angles to the line between the means.": -Fraction(*gap),
        NOT_INVERTED: -Fraction(gap[0] * v1, gap[1] * v2),
    }
    favoured = int(prior > 0.5)
    rises = up[favoured] < up[1 - favoured]
    move, opposite = MOVES[:2] if rises else MOVES[1::-1]

    def draw(axes: Any) -> None:
        draw_grid(axes, range(-4, 5), "$x_1$", "$x_2$")
        mark_point(axes, mean0, r"$\mu_0$", filled=False)
        mark_point(axes, mean1, r"$\mu_1$")

    def recompute(reference: ModuleType) -> list[Answer]:
        (w1, w2), c = reference.lda_boundary(np.array(mean0), np.array(mean1), np.diag([v1, v2]))
        new_height = (c - np.log(float(prior / (1 - prior)))) / w2
        assert not np.isclose(new_height, c / w2)
        return [-w1 / w2, c / w2, "moves up" if new_height > c / w2 else "moves down"]

    return Version(
        prompt=rf"""
            Given $y = k$, the vector $x = (x_1, x_2)$ is Gaussian, with the mean $\mu_k$ in the
            figure. In both classes the features are uncorrelated, $x_1$ has variance ${v1}$, and
            $x_2$ has variance ${v2}$.

            With equal priors, the two classes are equally likely on the line $x_2 = a x_1 + b$.
            Find $a$ and $b$. If $P(y = 1)$ becomes ${tex(prior)}$, does the line on which they are
            equally likely move up, move down or turn?
        """,
        figure=Figure(draw, f"A grid of (x1, x2). The mean μ0 is {mean0}, and μ1 is {mean1}."),
        blanks=[
            Blank("$a$", slope, {**wrong_slopes, "Reversed the sign of the slope.": -slope}),
            Blank(
                "$b$",
                height,
                {how: midpoint[1] - wrong * midpoint[0] for how, wrong in wrong_slopes.items()},
            ),
            Blank(
                "The line",
                move,
                mistakes={
                    "Gave less of the plane to the class that became commoner.": opposite,
                    "Let the prior change the weights, not only the constant.": "turns",
                },
                options=MOVES,
            ),
        ],
        solution=rf"""
            The line is at right angles to $\beta = \Sigma^{{-1}}(\mu_1 - \mu_0)$. Dividing each
            entry of ${gap}$ by its variance gives $\beta = {tex(beta)}$, so
            $a = -\beta_1/\beta_2 = {tex(slope)}$. The line passes through the midpoint of the
            means, ${tex(midpoint)}$, so $b = {tex(height)}$. A prior changes only the constant.
            Class {favoured}, which lies {"below" if rises else "above"} the line, becomes commoner
            and claims more of the plane, so the line {move}.
        """,
        recompute=recompute,
    )


@drill("LDA fitted to five numbers", parts="c", minutes=4, practises=["fit_lda", "lda_boundary"])
def fit_to_five_numbers(rng: Random) -> Version:
    means = rng.sample(range(-2, 8), 2)
    spread = rng.randint(1, 3)
    first, second = rng.sample(range(-3, 4), 2)
    residuals = rng.sample([[-spread, spread], sorted([first, second, -first - second])], 2)
    values = [tuple(means[k] + residual for residual in residuals[k]) for k in (0, 1)]
    squares = [dot(group, group) for group in residuals]
    variance = (squares[0] + squares[1]) / 5
    beta, midpoint = (means[1] - means[0]) / variance, Fraction(sum(means), 2)
    c = beta * midpoint
    require(variance <= 6 and beta.denominator <= 4 and abs(c.numerator) <= 40)
    everything = values[0] + values[1]
    wrong_variances = {
        "Gave the two classes' variances equal weight.": (
            (squares[0] / len(values[0]) + squares[1] / len(values[1])) / 2
        ),
        "Took the variance of all five numbers about one mean.": (
            dot(everything, everything) / 5 - Fraction(sum(everything), 5) ** 2
        ),
        "Divided by 3, not by 5.": variance * 5 / 3,
    }

    def recompute(reference: ModuleType) -> list[Answer]:
        y = np.repeat([0, 1], [len(group) for group in values])
        mu0, mu1, Sigma = reference.fit_lda(np.array(everything)[:, None], y)
        weights, cut = reference.lda_boundary(mu0, mu1, Sigma)
        return [Sigma[0, 0], weights[0], cut]

    return Version(
        prompt=rf"""
            One feature $x$ takes the values ${", ".join(map(str, values[0]))}$ in class $y = 0$ and
            ${", ".join(map(str, values[1]))}$ in class $y = 1$. Fit a Gaussian to each class by
            maximum likelihood, with a mean for each class and one shared variance $v$: the mean,
            over all five values, of the squared distance from the value's own class mean.

            Find $v$. Then find $\beta$ and $c$ such that the fitted densities have
            ${LOG_RATIO} = \beta x - c$, with the natural logarithm.
        """,
        blanks=[
            Blank("$v$", variance, wrong_variances),
            Blank(
                r"$\beta$",
                beta,
                mistakes={SWAPPED: -beta, "Multiplied by the variance.": beta * variance**2},
            ),
            Blank(
                "$c$",
                c,
                mistakes={
                    "Reversed the sign of c.": -c,
                    "Lost the 1/2 in c.": 2 * c,
                    "Gave the point at which the densities are equal.": midpoint,
                },
            ),
        ],
        solution=rf"""
            The means are $\mu_0 = {means[0]}$ and $\mu_1 = {means[1]}$. The squared distances from
            each number to its own class's mean add up to ${added(squares)} = {tex(5 * variance)}$,
            so $v = {tex(variance)}$. Then $\beta = (\mu_1 - \mu_0)/v = {tex(beta)}$. The log ratio
            is 0 halfway between the means, so $c = {products([midpoint], [beta])} = {tex(c)}$.
        """,
        recompute=recompute,
    )


@drill(
    "Why LDA's posterior is logistic",
    parts="b, c",
    minutes=5,
    practises=[
        "lda_posterior_is_logistic",
        "sigmoid_posterior_steps",
        "lda_versus_logistic",
        "lda_rule_argument",
    ],
)
def logistic_posterior(rng: Random) -> Version:
    means = rng.sample(range(-2, 5), 2)
    variance, other_variance = rng.sample(range(1, 5), 2)
    w = Fraction(means[1] - means[0], variance)
    b = Fraction(means[0] ** 2 - means[1] ** 2, 2 * variance)
    curvature = Fraction(1, 2 * variance) - Fraction(1, 2 * other_variance)
    score = terms((w, "x"), (b, ""))

    def recompute(reference: ModuleType) -> list[Answer]:
        points = [-1, 0, 1]
        shared = _gaussian_log_ratios(reference, points, means, [variance, variance])
        posterior = reference.posterior_from_log_ratio(shared, 0.5)
        assert np.allclose(posterior, expit([float(w * x + b) for x in points]))
        unshared = _gaussian_log_ratios(reference, points, means, [variance, other_variance])
        assert curvature != 0 and np.isclose(np.diff(unshared, 2)[0] / 2, float(curvature))
        return []

    return Version(
        prompt=rf"""
            The number $x$ is Gaussian, with mean ${means[0]}$ given $y = 0$ and mean ${means[1]}$
            given $y = 1$. Its variance is ${variance}$ in both classes, and the priors are equal.
            {GAUSSIAN}

            1. Show that $P(y = 1 \mid x) = 1/(1 + e^{{-(wx + b)}})$, and give $w$ and $b$.
            2. Why does this form fail if class 1's variance alone becomes ${other_variance}$?
            3. Linear discriminant analysis (LDA) and logistic regression both give a posterior of
            this form. Why do their maximum-likelihood fits to one sample usually differ?
        """,
        rubric=[
            f"Finds the log odds ${score}$, and solves for the posterior.",
            "Says that the terms in $x^2$ no longer cancel.",
            "Says that LDA maximises the joint likelihood of $x$ and $y$, and logistic regression "
            "that of $y$ given $x$.",
        ],
        solution=rf"""
            1. With equal priors the posterior odds are the likelihood ratio, whose logarithm is
            $\frac{{{_square(means[0])} - {_square(means[1])}}}{{{2 * variance}}} = {score}$. Call
            this $z$. Solving $p/(1 - p) = e^z$ gives $p = 1/(1 + e^{{-z}})$, so $w = {tex(w)}$ and
            $b = {tex(b)}$.
            2. The two squares then have different divisors, so the term
            ${terms((curvature, "x^2"))}$ is left in the log odds.
            3. LDA maximises the joint likelihood of $x$ and $y$, so it must also explain the
            features. Logistic regression maximises only the likelihood of $y$ given $x$. Different
            objectives have different maximisers.
        """,
        recompute=recompute,
    )
