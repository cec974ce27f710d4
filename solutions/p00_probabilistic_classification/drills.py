"""Drills for the warm-up on probabilistic classification."""

from collections.abc import Sequence
from fractions import Fraction
from math import prod
from random import Random
from types import ModuleType

import numpy as np
import sympy as sp

from course_utils.drills import (
    Answer,
    Blank,
    Version,
    added,
    dot,
    drill,
    log_tex,
    nonzero,
    probabilities,
    products,
    require,
    table,
    terms,
    tex,
)

BASE_RATES = [p for p in probabilities(6, 8, 10, 20) if p < 0.5]
TEST_RATES = [p for p in probabilities(6, 8, 10) if p > 0.5]
PRIORS = [p for p in probabilities(3, 4, 5) if p != 0.5]


@drill(
    "The chance of illness after a test",
    minutes=3,
    practises=[
        "positive_predictive_value",
        "calibrated_forecasters",
        "tumour_classifier_evaluation",
    ],
)
def posterior_after_a_test(rng: Random) -> Version:
    prevalence = rng.choice(BASE_RATES)
    sensitivity, specificity = rng.sample(TEST_RATES, 2)
    ill_and_positive = prevalence * sensitivity
    well_and_positive = (1 - prevalence) * (1 - specificity)
    positive = ill_and_positive + well_and_positive
    posterior = ill_and_positive / positive
    require(max(ill_and_positive.denominator, well_and_positive.denominator) <= 50)
    require(positive.denominator <= 60 and posterior.denominator <= 30)
    misread_positive = ill_and_positive + (1 - prevalence) * specificity
    misread = "Used the rate of negative tests among the well as their rate of positive tests."

    def recompute(reference: ModuleType) -> list[Answer]:
        value = reference.positive_predictive_value(prevalence, sensitivity, specificity)
        return [prevalence * sensitivity / value, value]

    return Version(
        prompt=f"""
            Of a clinic's patients, ${tex(prevalence)}$ are ill and the rest are well. A test is
            positive for ${tex(sensitivity)}$ of the ill, and negative for ${tex(specificity)}$ of
            the well. Find the probability that a patient tests positive, and the probability that
            a patient who tests positive is ill.
        """,
        blanks=[
            Blank(
                r"$P(\text{positive})$",
                positive,
                mistakes={
                    "Left out the well patients who test positive.": ill_and_positive,
                    misread: misread_positive,
                },
            ),
            Blank(
                r"$P(\text{ill} \mid \text{positive})$",
                posterior,
                mistakes={
                    "Reversed the conditioning.": sensitivity,
                    "Gave the joint probability of illness and a positive test.": ill_and_positive,
                    "Left out the base rate.": sensitivity / (sensitivity + 1 - specificity),
                    misread: ill_and_positive / misread_positive,
                },
            ),
        ],
        solution=rf"""
            A share ${products([prevalence], [sensitivity])} = {tex(ill_and_positive)}$ of all
            patients are ill and test positive, and a share
            ${products([1 - prevalence], [1 - specificity])} = {tex(well_and_positive)}$ are well
            and test positive. Together they make ${tex(positive)}$. The ill are
            ${tex(ill_and_positive)} \div {tex(positive)} = {tex(posterior)}$ of these, so that is
            what a calibrated forecaster would tell them.
        """,
        recompute=recompute,
    )


@drill("From scores to a cross-entropy", minutes=3, practises=["softmax", "cross_entropy"])
def cross_entropy_from_scores(rng: Random) -> Version:
    weights = [rng.sample(range(1, 7), 3) for _ in range(2)]
    labels = rng.sample(range(3), 2)
    first, second = (Fraction(row[y], sum(row)) for row, y in zip(weights, labels, strict=True))
    inverse_likelihood = 1 / (first * second)
    require(inverse_likelihood.denominator == 1 and inverse_likelihood <= 40)
    total_loss = sp.log(inverse_likelihood)
    own_weight, weight_below = (row[labels[0]] for row in weights)
    scores = [[f"${log_tex(weight)}$" for weight in row] for row in weights]
    rows = table(
        ["row", "$z_0$", "$z_1$", "$z_2$", "true class"],
        [1, *scores[0], labels[0]],
        [2, *scores[1], labels[1]],
    )

    def recompute(reference: ModuleType) -> list[Answer]:
        of_truth = reference.softmax(np.log(weights))[[0, 1], labels]
        return [of_truth[0], reference.cross_entropy(np.ones(2), of_truth)]

    return Version(
        prompt=rf"""
            A model gives each row a score $z_k$ for each class $k = 0, 1, 2$, and the softmax turns
            a row's scores into probabilities. Logarithms are natural. {rows}
            What probability does row 1 give to its true class? What is the cross-entropy, the mean
            of the two rows' negative log likelihoods? Leave logarithms in your answer.
        """,
        blanks=[
            Blank(
                "The probability",
                first,
                mistakes={
                    "Ran the softmax down a column, not along a row.": Fraction(
                        own_weight, own_weight + weight_below
                    ),
                    "Did not divide by the sum of the exponentials.": own_weight,
                },
            ),
            Blank(
                "The cross-entropy",
                total_loss / 2,
                mistakes={
                    "Summed over the rows instead of averaging.": total_loss,
                    "Left out the minus sign.": -total_loss / 2,
                },
            ),
        ],
        solution=rf"""
            The softmax divides each $e^{{z_k}}$ by the row's total. These exponentials are
            ${tex(tuple(weights[0]))}$ in row 1 and ${tex(tuple(weights[1]))}$ in row 2, so the true
            classes get ${tex(first)}$ and ${tex(second)}$. The cross-entropy is
            $-\frac{{1}}{{2}}\left({log_tex(first)} + {log_tex(second)}\right)$, which is
            $\frac{{1}}{{2}} {log_tex(inverse_likelihood)}$.
        """,
        recompute=recompute,
    )


@drill(
    "One step of logistic regression",
    minutes=4,
    practises=["sigmoid", "logistic_gradient", "gradient_descent", "losses_still_learning"],
)
def one_gradient_step(rng: Random) -> Version:
    base = rng.randint(2, 4)
    x1, x2 = rng.sample([-1, 0, 1], 3), rng.sample(nonzero(3), 3)
    y = rng.sample([0, 1, rng.randint(0, 1)], 3)
    step = rng.choice([2, 3, 6])
    forecasts = tuple(1 / (1 + Fraction(base) ** -x) for x in x1)
    mirrored = tuple(1 - p for p in forecasts)
    residuals = [p - label for p, label in zip(forecasts, y, strict=True)]
    mirrored_residuals = [p - label for p, label in zip(mirrored, y, strict=True)]
    g1, g2 = dot(x1, residuals) / 3, dot(x2, residuals) / 3
    require(g1 != 0 and g2 != 0 and g2.denominator <= 18)
    rows = table(["row", 1, 2, 3], ["$x_1$", *x1], ["$x_2$", *x2], ["$y$", *y])
    mirroring = "Used the sigmoid of minus the score."
    summing = "Summed over the rows instead of averaging."

    def recompute(reference: ModuleType) -> list[Answer]:
        X, start = np.column_stack([x1, x2]), np.array([np.log(base), 0])
        gradient = reference.logistic_gradient(start, X, np.array(y))
        end = reference.gradient_descent(lambda w: gradient, start, step, 1)
        return [tuple(reference.sigmoid(X @ start)), tuple(gradient), end[1]]

    return Version(
        prompt=rf"""
            Logistic regression forecasts $p = P(y = 1 \mid x) = 1/(1 + e^{{-z}})$, where
            $z = w_1 x_1 + w_2 x_2$. Its loss is the mean of $-y \log p - (1 - y) \log(1 - p)$ over
            these rows. Logarithms are natural. {rows}
            At $(w_1, w_2) = (\log {base}, 0)$, find the three forecasts and the gradient of the
            loss. Then find $w_2$ after one step of gradient descent with step size ${step}$.
        """,
        blanks=[
            Blank("The forecasts $(p_1, p_2, p_3)$", forecasts, mistakes={mirroring: mirrored}),
            Blank(
                "The gradient, as a pair",
                (g1, g2),
                mistakes={
                    "Reversed the sign of the gradient.": (-g1, -g2),
                    summing: (3 * g1, 3 * g2),
                    mirroring: (dot(x1, mirrored_residuals) / 3, dot(x2, mirrored_residuals) / 3),
                },
            ),
            Blank(
                "The new $w_2$",
                -step * g2,
                mistakes={
                    "Stepped uphill.": step * g2,
                    "Left out the step size.": -g2,
                    summing: -3 * step * g2,
                },
            ),
        ],
        solution=rf"""
            Here $e^{{-z}} = {base}^{{-x_1}}$, so the forecasts are ${tex(forecasts)}$, and the
            residuals $p - y$ are ${tex(tuple(residuals))}$. The gradient is the mean of
            $(p - y)\,x$, which is $\frac{{1}}{{3}}{tex((3 * g1, 3 * g2))} = {tex((g1, g2))}$.
            Descent subtracts ${step}$ times the gradient, so $w_2$ goes from $0$ to
            ${tex(-step * g2)}$.
        """,
        recompute=recompute,
    )


def _joint(prior: Fraction, thetas: Sequence[Fraction], x: Sequence[int]) -> list[Fraction]:
    """List the factors of p(x, y = k) under naive Bayes, given class k's parameters."""
    return [prior, *(theta if value else 1 - theta for theta, value in zip(thetas, x, strict=True))]


@drill(
    "A naive Bayes posterior from counts",
    minutes=4,
    practises=["fit_naive_bayes", "naive_bayes_log_joint", "binary_parameter_counts"],
)
def naive_bayes_from_counts(rng: Random) -> Version:
    sizes = rng.sample([2, 3, 4, 6, 8], 2)
    ones = [rng.sample(range(size + 1), 2) for size in sizes]
    x = rng.choice([(0, 1), (1, 0)])
    priors = [Fraction(size, sum(sizes)) for size in sizes]
    thetas = [tuple(Fraction(count + 1, sizes[k] + 2) for count in ones[k]) for k in (0, 1)]
    require(thetas[0][0] != thetas[1][0] and thetas[0][1] != thetas[1][1])
    factors = [_joint(priors[k], thetas[k], x) for k in (0, 1)]
    joint0, joint1 = (prod(factors[k], start=Fraction(1)) for k in (0, 1))
    posterior = joint1 / (joint0 + joint1)
    require(posterior.denominator <= 20 and max(joint0.denominator, joint1.denominator) <= 100)
    written0, written1 = (r" \cdot ".join(map(tex, factors[k])) for k in (0, 1))
    likelihoods = [joint0 / priors[0], joint1 / priors[1]]
    without_zeros = [priors[k] * thetas[k][x.index(1)] for k in (0, 1)]
    counts = table(
        ["class", "rows", "rows with $x_1 = 1$", "rows with $x_2 = 1$"],
        ["$y = 0$", sizes[0], *ones[0]],
        ["$y = 1$", sizes[1], *ones[1]],
    )

    def recompute(reference: ModuleType) -> list[Answer]:
        X = np.vstack([np.arange(sizes[k])[:, None] < ones[k] for k in (0, 1)])
        fitted_priors, theta = reference.fit_naive_bayes(X, np.repeat([0, 1], sizes), 1)
        log_joint = reference.naive_bayes_log_joint(np.array([x]), fitted_priors, theta)
        return [tuple(theta[1]), reference.softmax(log_joint)[0, 1]]

    return Version(
        prompt=rf"""
            Naive Bayes is fitted to rows with two features, each 0 or 1. {counts}
            The priors are the classes' shares of the rows, with no smoothing. Each
            $\theta_{{kj}} = P(x_j = 1 \mid y = k)$ is the share of ones after one imaginary 1 and
            one imaginary 0 are added to that class's values of that feature. Find class 1's two
            parameters, and the posterior of class 1 at $(x_1, x_2) = {x}$.
        """,
        blanks=[
            Blank(
                r"$(\theta_{11}, \theta_{12})$",
                thetas[1],
                mistakes={
                    "Left out the smoothing.": tuple(Fraction(n, sizes[1]) for n in ones[1]),
                    "Added only 1 to the denominator.": tuple(
                        Fraction(n + 1, sizes[1] + 1) for n in ones[1]
                    ),
                },
            ),
            Blank(
                r"$P(y = 1 \mid x)$",
                posterior,
                mistakes={
                    "Left out the priors.": likelihoods[1] / sum(likelihoods),
                    "Ignored the feature that is 0.": without_zeros[1] / sum(without_zeros),
                    "Gave the joint probability, not the posterior.": joint1,
                },
            ),
        ],
        solution=rf"""
            Smoothing adds 1 to each count and 2 to each class's size. That gives
            ${tex(thetas[0])}$ for class 0 and ${tex(thetas[1])}$ for class 1. A feature contributes
            $\theta$ if it is 1 and $1 - \theta$ if it is 0. With the priors, the joint
            probabilities are ${written0} = {tex(joint0)}$ for class 0
            and ${written1} = {tex(joint1)}$ for class 1. The second is
            ${tex(posterior)}$ of their sum.
        """,
        recompute=recompute,
    )


@drill(
    "The log odds of two Gaussian classes",
    minutes=4,
    practises=[
        "fit_gaussian_classes",
        "qda_log_odds",
        "quadratic_boundary_proof",
        "quadratic_boundary_steps",
        "straight_boundary_condition",
    ],
)
def quadratic_log_odds(rng: Random) -> Version:
    mean0, mean1 = rng.sample(nonzero(3), 2)
    sd0, sd1 = rng.sample([Fraction(1, 2), Fraction(1), Fraction(2)], 2)
    prior = rng.choice(PRIORS)
    prior_odds = prior / (1 - prior)
    factor0, factor1 = 1 / (2 * sd0**2), 1 / (2 * sd1**2)
    a = factor0 - factor1
    b = 2 * (factor1 * mean1 - factor0 * mean0)
    constant = factor0 * mean0**2 - factor1 * mean1**2
    ratio = prior_odds * sd0 / sd1
    require(b != 0 and ratio != 1 and abs(constant.numerator) <= 40)
    square0, square1 = (f"({terms((1, 'x'), (-mean, ''))})^2" for mean in (mean0, mean1))
    swapped, no_half = "Swapped the two classes.", "Lost the 1/2 in the exponent."

    def recompute(reference: ModuleType) -> list[Answer]:
        class0 = np.array([mean0]), np.array([[float(sd0**2)]])
        class1 = np.array([mean1]), np.array([[float(sd1**2)]])
        X = np.array([[-1], [0], [1]])
        left, middle, right = reference.qda_log_odds(X, float(prior), *class0, *class1)
        return [(left + right) / 2 - middle, (right - left) / 2, middle]

    return Version(
        prompt=rf"""
            Given $y = 0$, the number $x$ is Gaussian with mean ${mean0}$ and standard deviation
            ${tex(sd0)}$. Given $y = 1$, it is Gaussian with mean ${mean1}$ and standard deviation
            ${tex(sd1)}$. The prior is $P(y = 1) = {tex(prior)}$. A Gaussian density is
            $\frac{{1}}{{\sigma\sqrt{{2\pi}}}} \exp\left(-(x - \mu)^2 / (2\sigma^2)\right)$.

            Find $a$, $b$ and $d$ such that, with natural logarithms,
            $\log \frac{{P(y = 1 \mid x)}}{{P(y = 0 \mid x)}} = a x^2 + b x + d$ for every $x$.
            Leave logarithms in your answer.
        """,
        blanks=[
            Blank(
                "$a$",
                a,
                mistakes={
                    swapped: -a,
                    no_half: 2 * a,
                    "Cancelled the squares of x, as if the variances were equal.": 0,
                },
            ),
            Blank("$b$", b, mistakes={swapped: -b, no_half: 2 * b}),
            Blank(
                "$d$",
                sp.log(ratio) + constant,
                mistakes={
                    "Left out the priors.": sp.log(sd0 / sd1) + constant,
                    "Left out the factors in front of the exponentials.": (
                        sp.log(prior_odds) + constant
                    ),
                },
            ),
        ],
        solution=rf"""
            The posterior odds are the prior odds, ${tex(prior_odds)}$, times the ratio of the
            densities. The factors in front of the exponentials have the ratio
            $\sigma_0 / \sigma_1 = {tex(sd0 / sd1)}$. So the log odds are
            ${terms((1, log_tex(ratio)), (factor0, square0), (-factor1, square1))}$.
            Expanding gives $a = {added([factor0, -factor1])} = {tex(a)}$, $b = {tex(b)}$ and
            $d = {terms((1, log_tex(ratio)), (constant, ""))}$. The squares of $x$ do not cancel,
            because the variances differ.
        """,
        recompute=recompute,
    )


@drill(
    "A feature that was not recorded",
    minutes=5,
    practises=["naive_bayes_likelihood", "naive_bayes_steps", "discriminative_or_generative"],
)
def missing_feature(rng: Random) -> Version:
    prior = rng.choice(PRIORS)
    seen = rng.sample(probabilities(4, 5), 2)
    unseen = rng.sample(probabilities(4, 5), 2)
    filled = rng.randint(0, 1)
    joint0, joint1 = (1 - prior) * seen[0], prior * seen[1]
    posterior = joint1 / (joint0 + joint1)
    require(posterior.denominator <= 20)
    invented0, invented1 = (theta if filled else 1 - theta for theta in unseen)
    effect = "raises" if invented1 > invented0 else "lowers"
    parameters = table(
        ["class", "prior", r"$P(x_1 = 1 \mid y)$", r"$P(x_2 = 1 \mid y)$"],
        ["$y = 0$", 1 - prior, seen[0], unseen[0]],
        ["$y = 1$", prior, seen[1], unseen[1]],
    )

    def recompute(reference: ModuleType) -> list[Answer]:
        priors, theta = np.array([1 - prior, prior], float), np.array([seen, unseen], float).T
        X = np.array([[1, np.nan], [1, filled]])
        log_joint = reference.naive_bayes_log_joint(X, priors, theta)
        summed_out, filled_in = reference.softmax(log_joint)[:, 1]
        assert abs(summed_out - posterior) < 1e-9
        assert abs(filled_in - summed_out) > 1e-6
        assert (filled_in > summed_out) == (effect == "raises")
        return []

    return Version(
        prompt=rf"""
            In this naive Bayes model, the two features are each 0 or 1. {parameters}
            A new row has $x_1 = 1$. Its $x_2$ was lost, for reasons unrelated to the data.

            1. Show, by summing over $x_2$, that its factor drops out. Find $P(y = 1 \mid x_1 = 1)$.
            2. A colleague fills in $x_2 = {filled}$. Does that raise or lower the posterior of
            class 1? Give a reason.
            3. Why can a logistic regression on $x_1$ and $x_2$ not sum $x_2$ out in the same way?
        """,
        rubric=[
            f"Sums over both values of $x_2$, whose factors add to 1, and gets ${tex(posterior)}$.",
            f"Says that it {effect} the posterior, by comparing ${tex(invented1)}$ in class 1 with "
            f"${tex(invented0)}$ in class 0, or by working out the new posterior.",
            r"Says that logistic regression models only $P(y \mid x)$, with no distribution of "
            "the features to sum over.",
        ],
        solution=rf"""
            1. Given the class, the features are independent, so $p(x_1, y)$ is
            $P(y)\, P(x_1 \mid y)$ times $P(x_2 = 0 \mid y) + P(x_2 = 1 \mid y)$, which is 1. This
            leaves ${tex(joint0)}$ for class 0 and ${tex(joint1)}$ for class 1, so the posterior is
            ${tex(posterior)}$.
            2. The invented value multiplies class 1's term by ${tex(invented1)}$ and class 0's by
            ${tex(invented0)}$, so it {effect} the posterior of class 1.
            3. Logistic regression gives only $P(y \mid x_1, x_2)$. To average that over $x_2$
            needs $P(x_2 \mid x_1)$, and it has no model of the features.
        """,
        recompute=recompute,
    )
