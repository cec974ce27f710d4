"""Inputs for linear discriminant analysis."""

import numpy as np
from numpy.random import Generator

from autograder.authoring import Call, Cases, Check, Choice, Code, call
from course_utils.arrays import Array

from . import reference


def covariance(rng: Generator, D: int) -> Array:
    """Correlated features of unequal spread, with a condition number under 16."""
    rotation = np.linalg.qr(rng.normal(size=(D, D))).Q
    variances = np.geomspace(0.4, 4, D) * rng.uniform(0.8, 1.25, D) * rng.uniform(0.5, 2)
    Sigma = rotation * variances @ rotation.T
    return (Sigma + Sigma.T) / 2


def diagonal(rng: Generator, D: int) -> Array:
    return np.diag(rng.uniform(0.3, 4, D))


def means(rng: Generator, D: int) -> tuple[Array, Array]:
    """Two means that differ in every coordinate."""
    mu0 = rng.normal(0, 2, D)
    return mu0, mu0 + rng.choice([-1, 1], D) * rng.uniform(0.5, 3, D)


def prior(rng: Generator, place: int) -> float:
    """Below and above one half in turn, and never close to it."""
    return round(rng.uniform(0.05, 0.4) + 0.55 * (place % 2), 3)


def posterior_tests(rng: Generator) -> list[Cases]:
    sizes = (1, 2, 3, 7, 15, 40)
    typical = [call(rng.normal(0, 3, n), prior(rng, place)) for place, n in enumerate(sizes)]
    typical += [call(rng.normal(0, 3, 9), 0.5), call([0.0], prior(rng, 0))]
    typical += [call(rng.uniform(-12, 12, 12), prior1) for prior1 in (0.001, 0.999)]
    huge = [
        call(rng.permutation([-1000, 1000, -750, 750, -40, 40, *rng.normal(0, 3, 3)]), prior1)
        for prior1 in (prior(rng, 0), prior(rng, 1), 0.5, 0.001, 0.999)
    ]
    return [
        Cases("equal and unequal priors", typical, weight=2),
        Cases("log ratios as large as ±1000", huge),
    ]


def density_call(rng: Generator, N: int, Sigma: Array, spread: float = 1.5) -> Call:
    """Rows whose Mahalanobis distance from the mean is between `spread` / 2 and `spread`."""
    mu, z = rng.normal(0, 2, len(Sigma)), rng.normal(size=(N, len(Sigma)))
    z *= spread * rng.uniform(0.5, 1, (N, 1)) / np.linalg.norm(z, axis=1, keepdims=True)
    return call(mu + z @ np.linalg.cholesky(Sigma).T, mu, Sigma)


def density_tests(rng: Generator) -> list[Cases]:
    # Never one row alone: SciPy's logpdf, a right answer, would drop that axis.
    shapes = ((2, 2), (3, 3), (2, 5), (9, 2), (7, 4), (12, 6), (30, 3))
    typical = [density_call(rng, N, covariance(rng, D), spread=4) for N, D in shapes]
    simple = [density_call(rng, N, diagonal(rng, D)) for N, D in ((2, 1), (6, 1), (4, 2), (5, 4))]
    simple.append(density_call(rng, 4, np.eye(3)))
    far = [density_call(rng, 4, covariance(rng, D), spread=100) for D in (2, 3, 5)]
    return [
        Cases("correlated features", typical, weight=2),
        Cases("one feature, or uncorrelated features", simple),
        Cases("points far from the mean", far),
    ]


def boundary_tests(rng: Generator) -> list[Cases]:
    typical = [call(*means(rng, D), covariance(rng, D)) for D in (2, 2, 3, 3, 4, 5, 6, 8)]
    simple = [call(*means(rng, D), diagonal(rng, D)) for D in (1, 1, 2, 4)]
    mu = means(rng, 3)[0]
    simple += [call(*means(rng, 3), np.eye(3)), call(0 * mu, mu, diagonal(rng, 3))]
    simple.append(call(-mu, mu, diagonal(rng, 3)))
    return [
        Cases("correlated features", typical, weight=2),
        Cases("one feature, or uncorrelated features", simple),
    ]


def sample(rng: Generator, n0: int, n1: int, D: int, shuffled: bool = True) -> Call:
    """The classes differ in spread, so that the weights of the pooling matter."""
    X = np.vstack(
        [
            mu + rng.normal(size=(n, D)) @ np.linalg.cholesky(covariance(rng, D)).T
            for mu, n in zip(means(rng, D), (n0, n1), strict=True)
        ]
    )
    order = rng.permutation(n0 + n1) if shuffled else np.arange(n0 + n1)
    return call(np.round(X, 2)[order], np.repeat([0, 1], [n0, n1])[order])


def fit_tests(rng: Generator) -> list[Cases]:
    unequal = ((2, 6, 2), (7, 2, 3), (5, 11, 2), (14, 6, 4), (9, 25, 3), (35, 15, 5))
    equal = ((3, 3, 2), (6, 6, 3), (10, 10, 2), (15, 15, 4))
    return [
        Cases(
            "classes of unequal size",
            [*(sample(rng, *shape) for shape in unequal), sample(rng, 4, 9, 3, shuffled=False)],
            weight=2,
        ),
        Cases(
            "classes of equal size",
            [*(sample(rng, *shape) for shape in equal), sample(rng, 5, 5, 2, shuffled=False)],
        ),
    ]


def unbiased_fit(X: Array, y: Array) -> tuple[Array, Array, Array]:
    mu0, mu1, Sigma = reference.fit_lda(X, y)
    return mu0, mu1, Sigma * len(y) / (len(y) - 2)


CHECKS: dict[str, Check] = {
    "posterior_from_log_ratio": Code(
        public=Cases(
            "small examples",
            [
                call([0.0], 0.2),
                call([-1.0, 1.0], 0.5),
                call([-2.0, 0.5, 3.0], 0.75),
                call([-1000.0, -1.0, 1.0, 1000.0], 0.2),
            ],
        ),
        hidden=posterior_tests,
    ),
    "gaussian_log_density": Code(
        public=Cases(
            "small examples",
            [
                call([[1.0], [3.0]], [1.0], [[4.0]]),
                call([[1.0, 0.0], [2.0, 2.0], [0.0, 1.0]], [1.0, 0.0], [[2.0, 1.0], [1.0, 3.0]]),
                call(
                    [[0.0, 1.0], [1.0, 1.0], [0.0, 2.0], [60.0, 1.0]],
                    [0.0, 1.0],
                    [[2.0, -1.0], [-1.0, 2.0]],
                ),
            ],
        ),
        hidden=density_tests,
    ),
    "lda_boundary": Code(
        public=Cases(
            "small examples",
            [
                call([1.0], [4.0], [[2.0]]),
                call([1.0, 0.0], [2.0, 3.0], [[2.0, 1.0], [1.0, 1.0]]),
                call([2.0, 1.0], [-1.0, 3.0], [[3.0, -1.0], [-1.0, 2.0]]),
            ],
        ),
        hidden=boundary_tests,
        parts=("beta", "c"),
    ),
    "lda_rule_properties": Choice(["a", "b", "c", "d", "e"], many=True),
    "fit_lda": Code(
        public=Cases(
            "small examples",
            [
                call([[0.0, 0.0], [2.0, 2.0], [4.0, 1.0], [8.0, 1.0]], [0, 0, 1, 1]),
                call([[5.0, 1.0], [0.0, 1.0], [3.0, 4.0], [2.0, 5.0], [7.0, 1.0]], [1, 0, 1, 0, 1]),
            ],
        ),
        hidden=fit_tests,
        parts=("mu0", "mu1", "Sigma"),
        also=[unbiased_fit],
    ),
}
