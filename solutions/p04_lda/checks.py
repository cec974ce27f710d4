"""Inputs for linear discriminant analysis, and families of mistakes."""

import numpy as np
from numpy.random import Generator

from autograder.authoring import Call, Cases, Check, Choice, Code, Derivation, Form, Formula, call
from course_utils.arrays import Array
from course_utils.checking import Mismatch
from course_utils.checking.results import ATOL, RTOL

from . import reference

Fit = tuple[Array, Array, Array]

UNEXPECTED = "The result is not what was expected."
EXTREMES = (
    "The result goes wrong when a log ratio is far from 0",
    "Look for a `clip`, a `nan_to_num`, a cut-off or a small constant. None is needed.",
)
FLOORED = (
    "Very low densities are raised to a floor",
    "A guard inside the logarithm hides how low they are. Take the logarithm on paper instead.",
)
RIDGE = (
    "A constant is added to the diagonal of Sigma",
    "Libraries often do this to keep Sigma invertible, but here it changes the result.",
)

# With features this strongly correlated, a constant added to Sigma shows.
NARROW = np.array([[4, 3.9, 1], [3.9, 4, 1], [1, 1, 2]])
WHOLE = [[4, 1], [1, 3]]


# A guard gives different results for every constant, so these know it by its effect.
def same_posterior(got: Array, expected: Array, log_ratio: Array, _prior1: float) -> str | None:
    wrong = ~np.isclose(got, expected, RTOL, ATOL)
    if not wrong.any():
        return None
    if (np.abs(log_ratio) > 5)[wrong].all():
        raise Mismatch(UNEXPECTED, "", *EXTREMES)
    return UNEXPECTED


def same_density(got: Array, expected: Array, *_arguments: Array) -> str | None:
    if np.allclose(got, expected, RTOL, ATOL):
        return None
    floored = np.maximum(expected, got.min()), np.logaddexp(expected, got.min())
    if got.min() < -10 and any(np.allclose(got, guess, RTOL, ATOL) for guess in floored):
        raise Mismatch(UNEXPECTED, "", *FLOORED)
    return UNEXPECTED


def same_fit(got: Fit, expected: Fit, _X: Array, y: Array) -> str | None:
    parts = zip(("mu0", "mu1", "Sigma"), got, expected, strict=True)
    wrong = [name for name, found, wanted in parts if not np.allclose(found, wanted, RTOL, ATOL)]
    if not wrong:
        return None
    complaint = f"`{wrong[0]}` is not what was expected."
    for Sigma in (expected[2], expected[2] * len(y) / (len(y) - 2)):
        ridge = (got[2] - Sigma)[0, 0] * np.eye(len(Sigma))
        if (
            wrong == ["Sigma"]
            and ridge.max() > 0
            and np.allclose(got[2], Sigma + ridge, RTOL, ATOL)
        ):
            raise Mismatch(complaint, "", *RIDGE)
    return complaint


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
    whole = [call([-2, 0, 1, 3], 0.3), call([1000, -1, 2, -1000], 0.6)]
    usual = call([-1.5, 0.25, 2.5], 0.35)
    return [
        Cases("equal and unequal priors", typical, 2, same_posterior),
        Cases("log ratios as large as ±1000", huge, 1, same_posterior),
        Cases("integer inputs", [*whole, usual], weight=0.5),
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
    far.append(call([[201.0], [1.0], [-199.0]], [1.0], [[4.0]]))
    rows, mu = np.array([[1, 2, 0], [0, -1, 3], [2, 2, 1], [-1, 0, 1]]), np.array([0.5, 1, 1.25])
    whole = [call(rows[:, :2], centre, WHOLE) for centre in ([1, -2], mu[:2])]
    whole.append(call([[3], [-2]], [1], [[5]]))
    usual = call([[0.5, 1.5], [-1.0, 2.0], [2.5, 0.0]], [0.25, 1.0], [[2.0, 0.5], [0.5, 1.5]])
    return [
        Cases("correlated features", typical, 2, same_density),
        Cases("one feature, or uncorrelated features", simple),
        Cases("points far from the mean", [*far, usual], 1, same_density),
        Cases("strong correlations", [call(rows.astype(float), mu, NARROW), usual], weight=0.5),
        Cases("integer inputs", [*whole, usual], weight=0.5),
    ]


def boundary_tests(rng: Generator) -> list[Cases]:
    typical = [call(*means(rng, D), covariance(rng, D)) for D in (2, 2, 3, 3, 4, 5, 6, 8)]
    simple = [call(*means(rng, D), diagonal(rng, D)) for D in (1, 1, 2, 4)]
    mu = means(rng, 3)[0]
    simple += [call(*means(rng, 3), np.eye(3)), call(0 * mu, mu, diagonal(rng, 3))]
    simple.append(call(-mu, mu, diagonal(rng, 3)))
    mu0, mu1 = np.array([[0.5, 1, -1.25], [2, 0.75, 1]])
    whole = [call([1, -2], [4, 3], WHOLE), call([0, 1], mu1[:2], WHOLE), call([-1], [4], [[3]])]
    usual = call([0.25, 1.0], [1.5, -0.5], [[2.0, 0.5], [0.5, 1.5]])
    return [
        Cases("correlated features", typical, weight=2),
        Cases("one feature, or uncorrelated features", simple),
        Cases("strong correlations", [call(mu0, mu1, NARROW), usual], weight=0.5),
        Cases("integer inputs", [*whole, usual], weight=0.5),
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
    shapes = ((2, 6, 2), (7, 2, 3), (5, 11, 2), (14, 6, 4), (9, 25, 3), (35, 15, 5))
    unequal = [*(sample(rng, *shape) for shape in shapes), sample(rng, 4, 9, 3, shuffled=False)]
    shapes = ((3, 3, 2), (6, 6, 3), (10, 10, 2), (15, 15, 4), (2, 2, 4), (2, 2, 6))
    equal = [*(sample(rng, *shape) for shape in shapes), sample(rng, 5, 5, 2, shuffled=False)]
    X = np.array([[7, 2, 0], [4, -1, 3], [5, 3, 1], [1, 0, 2], [-2, 4, 5], [0, 1, -3], [2, 6, 4]])
    y = np.array([1, 1, 1, 0, 0, 0, 0])
    whole = [call(X, y), call(X[1:, :2], [0, 1, 0, 1, 1, 1]), call(X + 0.25, 1 - y)]
    return [
        Cases("classes of unequal size", unequal, 2, same_fit),
        Cases("classes of equal size", equal, 1, same_fit),
        Cases("integer inputs", whole, weight=0.5),
    ]


def unbiased_fit(X: Array, y: Array) -> Fit:
    mu0, mu1, Sigma = reference.fit_lda(X, y)
    return mu0, mu1, Sigma * len(y) / (len(y) - 2)


DENSITY = "exp(-(x - mu{k}).T @ inv(Sigma) @ (x - mu{k}) / 2) / sqrt((2 * sp.pi) ** D * det(Sigma))"

CHECKS: dict[str, Check] = {
    "posterior_odds": Formula({"ratio": (0.1, 10), "prior1": (0.05, 0.95)}),
    "posterior_from_log_ratio": Code(
        public=Cases(
            "small examples",
            [
                call([0.0], 0.2),
                call([-1.0, 1.0], 0.5),
                call([-2.0, 0.5, 3.0], 0.75),
                call([-1000.0, -1.0, 1.0, 1000.0], 0.2),
            ],
            compare=same_posterior,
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
            compare=same_density,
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
            compare=same_fit,
        ),
        hidden=fit_tests,
        parts=("mu0", "mu1", "Sigma"),
        also=[unbiased_fit],
    ),
    "affine_log_ratio_steps": Derivation(
        {"x": (-2, 2), "mu0": (-1, 1), "mu1": (-1, 1), "Sigma": "covariance"},
        facts={"f0": DENSITY.format(k=0), "f1": DENSITY.format(k=1)},
        printed=["f0", "f1"],
        forms=[
            Form(
                "a difference of quadratic forms, with no exponential left",
                has=["x squared"],
                lacks=["f0", "f1", "exp"],
            ),
            Form("an affine function of $x$", lacks=["f0", "f1", "exp", "x squared"]),
        ],
    ),
    "sigmoid_posterior_steps": Derivation(
        {"x": (-1, 1), "beta": (-1, 1), "c": (-1, 1), "pi1": (0.1, 0.9), "f0": (0.1, 0.9)},
        facts={"pi0": "1 - pi1", "f1": "f0 * exp(x.T @ beta - c)"},
        printed=["pi0", "f1"],
        forms=[
            Form(
                "an expression in which each density appears only once",
                has=["f0", "f1"],
                at_most={"f0": 1, "f1": 1},
            ),
            Form(
                "an expression with an exponential, and neither density",
                has=["exp"],
                lacks=["f0", "f1"],
            ),
            Form(
                "the sigmoid of an affine function of $x$, as `sigma(...)` or written out",
                outermost="sigmoid",
                lacks=["f0", "f1", "exp in a log"],
            ),
        ],
    ),
}
