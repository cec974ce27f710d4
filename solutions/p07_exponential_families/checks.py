"""Inputs for exponential families, and families of mistakes."""

from itertools import product

import numpy as np
from numpy.random import Generator

from autograder.authoring import (
    Call,
    Cases,
    Check,
    Choice,
    Code,
    Derivation,
    Fn,
    Form,
    Formula,
    call,
)
from course_utils.arrays import Array
from course_utils.checking import Mismatch

from . import reference

# Hidden tests only: these would answer parts (e) and (f).
MEANS = ("np.exp(eta)", "1 / (1 + np.exp(-eta))", "np.tanh(eta)")
VARIANCES = ("np.exp(eta)", "1 / (2 + 2 * np.cosh(eta))", "1 / np.cosh(eta) ** 2")
# The eigenvalues of the negative Hessian at a random fit's maximum.
CURVATURE = (1, 4)
FIT_TOLERANCE = 1e-3

UNEXPECTED = "The result is not what was expected."
NEARLY = (
    "The fit is near the maximum, but not near enough",
    "Go on until the gradient's length is under 0.0001, and add no penalty.",
)
RUNAWAY = (
    "The coefficients are far too large",
    "Check that each step goes uphill on the log likelihood, and is not too long.",
)
LARGE_COUNTS = (
    "The fit misses the maximum when counts are large",
    "Large counts make the peak sharper and further from 0. Check how long your steps are and "
    "when they stop, and clip nothing.",
)
COUPLED = (
    "The fit misses the maximum when features are correlated",
    "The best value of each coefficient then depends on the others. Go on until the whole "
    "gradient is short, and with Newton's method use the whole Hessian.",
)


# Each optimiser goes wrong with results of its own, so these know it by how or where it misses.
def misses(got: Array, expected: Array) -> bool:
    return np.abs(got - expected).max() > FIT_TOLERANCE


def same_fit(got: Array, expected: Array, *_arguments: Array) -> str | None:
    if not misses(got, expected):
        return None
    if np.abs(got - expected).max() < 0.1:
        raise Mismatch(UNEXPECTED, "", *NEARLY)
    if np.abs(got).max() > 10:
        raise Mismatch(UNEXPECTED, "", *RUNAWAY)
    return UNEXPECTED


def same_fit_if_large(got: Array, expected: Array, _X: Array, y: Array) -> str | None:
    if misses(got, expected) and y.max() > 8:
        raise Mismatch(UNEXPECTED, "", *LARGE_COUNTS)
    return UNEXPECTED if misses(got, expected) else None


def same_fit_if_coupled(got: Array, expected: Array, X: Array, _y: Array) -> str | None:
    if misses(got, expected) and np.triu(X.T @ X, 1).any():
        raise Mismatch(UNEXPECTED, "", *COUPLED)
    return UNEXPECTED if misses(got, expected) else None


def family(rng: Generator, size: int, low: float = -4, high: float = 5) -> tuple[Array, Array]:
    """Distinct, unevenly spaced values in no order, and an H for them."""
    support = rng.choice(np.arange(100 * low, 100 * high), size, replace=False) / 100
    return support, np.round(rng.uniform(-3, 3, size), 2)


def family_tests(rng: Generator) -> list[Cases]:
    typical = [call(rng.uniform(-1.5, 1.5), *family(rng, n)) for n in (2, 3, 5, 8, 20, 40)]
    special = [
        call(0, *family(rng, 4)),
        call(rng.uniform(0.2, 1), np.arange(1, 7), np.zeros(6)),
        call(-1, rng.permutation(7) - 2, rng.integers(-3, 4, 7)),
        call(rng.uniform(-2, -1), *family(rng, 1, low=1)),
        call(1, [2, -1, 0], [0.5, -0.25, 1.75]),
        call(0.75, [1.5, -0.5, 0.25], [1, 2, -1]),
        typical[1],
    ]
    ranges = ((-4, 5), (1, 5), (-5, -1))
    extreme = [call(eta, *family(rng, 5, *ends)) for eta in (1000, -1000.0) for ends in ranges]
    # Values this close share the probability even here, so keeping only the top one fails.
    crowded = rng.permutation([-1.002, -1, 0.3, 1, 1.001])
    extreme += [call(eta, crowded, np.round(rng.uniform(-1, 1, 5), 2)) for eta in (1000.0, -1000)]
    extreme += [call(eta, [2, -1, 3], [1, 0, -2]) for eta in (1000, -1000)]
    extreme += [call(-1000.0, [1.5], [0.25]), typical[1]]
    # A shift that looks at only one of the two terms leaves the other to overflow or underflow.
    steep = [call(0.5, [1.0, -2.0, 0.5], np.array([0.25, 1.5, -0.5]) + h) for h in (998, -998)]
    steep += [call(1000.0, [0.0, 1.0, 0.5], [0.5, -999.75, -501.0]), typical[1]]
    steep.append(call(-1000.0, [-1.5, 2.0], [0.25, -0.75]))
    return [
        Cases("real values in any order", typical, weight=2),
        Cases("whole numbers, eta = 0, and a single value", special),
        Cases("eta = ±1000", extreme, weight=2),
        Cases("H as large as ±1000", steep, weight=0.5),
    ]


def design(rng: Generator, rows: int, columns: int, intercept: bool) -> Array:
    """Correlated features whose means are not zero."""
    X = rng.uniform(-1, 1, (rows, columns)) + rng.uniform(-0.3, 0.6, (rows, 1))
    if intercept:
        X[:, 0] = 1
    return np.round(X, 2)


def glm_groups(rng: Generator, functions: tuple[str, ...], with_y: bool) -> list[Cases]:
    def one(place: int, rows: int, columns: int) -> Call:
        X = design(rng, rows, columns, intercept=place % 2 == 1)
        beta = np.round(rng.uniform(-1, 1, columns), 2)
        values = ([0, 1, 2, 3, 5], [0, 1], [-1, 1])[place % 3]
        y = [rng.choice(values, rows)] if with_y else []
        return call(beta, X, *y, Fn(f"lambda eta: {functions[place % 3]}"))

    tall = [(5, 2), (8, 3), (12, 4), (20, 3), (30, 5), (40, 2), (9, 4), (25, 3)]
    other = [(7, 1), (4, 4), (1, 3), (3, 3), (6, 1), (2, 5), (1, 1)]
    X, beta = np.array([[1, 2], [1, -1], [1, 0], [1, 3], [1, -2]]), [0.3, -0.45]
    counted, measured = [2, 0, 1, 0, 5], [0.5, -1.25, 2.75, 0.25, 1.5]
    kinds = [
        call(beta, rows, *[y] * with_y, Fn(f"lambda eta: {functions[0]}"))
        for rows, y in ((X, counted), (X, measured), (X / 4, measured), (X / 2, counted))
    ]
    groups = [
        Cases(title, [one(place, *shape) for place, shape in enumerate(shapes)], weight)
        for title, shapes, weight in (
            ("several families", tall, 2),
            ("one column, one row, and N no larger than D", other, 1),
        )
    ]
    return [*groups, Cases("integers and floats", kinds, weight=0.5)]


def counts(rng: Generator, rows: int, columns: int, intercept: bool = True) -> Call:
    """A Poisson regression so well conditioned that every sound optimiser solves it."""
    while True:
        X = np.round(rng.uniform(-1.7, 1.7, (rows, columns)) + rng.uniform(-0.3, 0.3, columns), 2)
        beta = rng.choice([-1, 1], columns) * rng.uniform(0.15, 0.5, columns)
        if intercept:
            X[:, 0], beta[0] = 1, rng.uniform(0.3, 1)
        y = rng.poisson(np.exp(X @ beta))
        # The rows with a positive count have full rank, so the maximum exists.
        if y.min() > 0 or y.max() > 12 or np.linalg.matrix_rank(X[y > 0]) < columns:
            continue
        fit = reference.fit_poisson(X, y)
        curvature = np.linalg.eigvalsh(-reference.glm_hessian(fit, X, np.exp))
        if CURVATURE[0] < curvature[0] and curvature[-1] < CURVATURE[1] and abs(fit).min() > 0.1:
            return call(X, y)


def with_intercept(*features: list[float]) -> Array:
    return np.column_stack([np.ones(len(features[0])), *features])


# Fixed, so that the hints' methods are known to solve them: their curvature is from 0.75 to 12.
SPARSE_FIT = call(np.ones((4, 1)), [0, 0, 3, 0])
PLAIN_FITS = [
    SPARSE_FIT,
    call([(1.0, *row) for row in product((-1, 1), repeat=3)], [2, 1, 3, 2, 2, 0, 4, 3]),
]
LARGE_FITS = [
    call([[1.0]], [12]),
    call(with_intercept([-1, 1]), [9, 2]),
    call(with_intercept([-1, -0.5, 0, 0.5, 1]), [8, 9, 12, 10, 12]),
    call(with_intercept([-1.5, -1, 0, 0.5, 1.5, -0.5]), [0, 1, 3, 4, 12, 2]),
]
# With two columns, Newton's method would converge even on the Hessian's diagonal alone.
COUPLED_FITS = [
    call(
        with_intercept(
            [0, -0.5, -0.5, 0.5, 1.5, 1, 0, 1.5, -0.5, 0],
            [0.5, 0.5, 0, 1.5, 0.5, 0, -1, 1.5, 0, 0.5],
            [-0.5, 0.5, -0.5, 1.5, 0.5, -0.5, 1, 1.5, -0.5, 0.5],
        ),
        [1, 2, 3, 4, 7, 5, 6, 4, 1, 2],
    ),
    call(
        with_intercept(
            [1, 1, 0, 1.5, -1, 0.5, -1, 0.5, 1, 1],
            [1.5, 0, 1, 0.5, 0, -1, -1, 0, 1, 0.5],
            [0.5, 0.5, 0, 0.5, -1.5, -1, 0.5, 0, 0.5, 1],
        ),
        [2, 6, 4, 7, 0, 5, 4, 6, 6, 7],
    ),
]
INTEGER_FITS = [
    call([[1, 0], [0, 1], [1, 0], [0, 1]], [2, 7, 5, 4]),
    call([[1, -1], [1, 0], [1, 1], [1, 2], [1, -2], [1, 0]], [2, 1, 4, 5, 0, 3]),
]


def fit_poisson_tests(rng: Generator) -> list[Cases]:
    typical = [counts(rng, *shape) for shape in ((12, 2), (20, 3), (25, 2), (30, 3), (40, 3))]
    plain = [counts(rng, *shape, intercept=False) for shape in ((10, 1), (18, 2), (24, 3))]
    plain += [counts(rng, 15, 1), SPARSE_FIT]
    return [
        Cases("an intercept and features", typical, 2, same_fit),
        Cases("an intercept alone, or none", plain, 1, same_fit),
        Cases("counts up to 12", LARGE_FITS + PLAIN_FITS, 1, same_fit_if_large),
        Cases("correlated features", COUPLED_FITS + PLAIN_FITS, 1, same_fit_if_coupled),
        Cases("integer features", INTEGER_FITS + PLAIN_FITS, weight=0.5),
    ]


def log_weight(A: Array, H: Array) -> Array:
    """A constant added to both A and H cancels here, as it does in p(y | eta)."""
    return H - A


SMALL_FAMILIES = Cases(
    "small examples",
    [
        call(0, [1, 2, 6], [0, 0, 0]),
        call(0.5, [-2.0, 4.0], [1.0, -1.0]),
        call(-1.0, [3.0, 0.5, -1.0], [2.0, 0.0, -0.5]),
        call(1000.0, [-2.0, 1.0, 3.0], [1.0, 0.0, 0.5]),
        call(-1000.0, [-2.0, 1.0, 3.0], [1.0, 0.0, 0.5]),
    ],
)
SQUARE, TALL = [[1.0, 2.0], [1.0, -1.0]], [[1.0, 0.0], [1.0, 2.0], [1.0, -1.0]]
OPTIONS = ["a", "b", "c", "d"]
IN_SUMS = Formula({"S0": (1, 4), "S1": (-2, 2), "S2": (4, 9)})

CHECKS: dict[str, Check] = {
    "log_partition": Code(public=SMALL_FAMILIES, hidden=family_tests),
    "partition_slope": IN_SUMS,
    "partition_curvature": IN_SUMS,
    "mean_and_variance": Code(
        public=SMALL_FAMILIES, hidden=family_tests, parts=("mean", "variance")
    ),
    **dict.fromkeys(
        ("log_likelihood_slope", "log_likelihood_curvature"),
        Formula({"y": (-3, 5), "eta": (-2, 2), "mu": (-3, 5), "v": (0.2, 4)}),
    ),
    "glm_gradient": Code(
        public=Cases(
            "small examples",
            [
                call([1.0], [[1.0], [3.0]], [4, 1], Fn("lambda eta: 2 * eta")),
                call([0.5, 1.0], SQUARE, [3, 1], Fn("lambda eta: 2 * eta")),
                call([1.0, -1.0], TALL, [2, 0, 5], Fn("lambda eta: eta**3")),
            ],
        ),
        hidden=lambda rng: glm_groups(rng, MEANS, with_y=True),
    ),
    "glm_hessian": Code(
        public=Cases(
            "small examples",
            [
                call([1.0], [[1.0], [3.0]], Fn("lambda eta: 1 + eta**2")),
                call([0.5, 1.0], SQUARE, Fn("lambda eta: 2 + 0 * eta")),
                call([1.0, -1.0], TALL, Fn("lambda eta: 3 * eta**2")),
            ],
        ),
        hidden=lambda rng: glm_groups(rng, VARIANCES, with_y=False),
    ),
    "bernoulli_eta": Formula({"p": (0.02, 0.98)}),
    # A may mention p only so that an answer left in terms of p gets a diagnosis.
    "bernoulli_family": Formula(
        {"eta": (-4, 4), "y": [0, 1], "p": (0.05, 0.95)},
        answers={"bernoulli_A": ["eta", "p"], "bernoulli_H": ["y"]},
        combine=log_weight,
    ),
    "bernoulli_support": Choice(OPTIONS),
    "poisson_eta": Formula({"lam": (0.1, 12)}),
    # Whole values of eta: SymPy sums an infinite series wrongly when its terms hold floats.
    "poisson_family": Formula(
        {"eta": [-3, -2, -1, 1, 2, 3], "y": list(range(12))},
        answers={"poisson_A": ["eta"], "poisson_H": ["y"]},
        combine=log_weight,
    ),
    "poisson_support": Choice(OPTIONS),
    "fit_poisson": Code(
        public=Cases(
            "small examples",
            [
                call([[1.0], [1.0], [1.0]], [1, 0, 5]),
                call([[1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [1.0, 1.0]], [1, 2, 0, 6]),
                call([[1.0, -1.5], [1.0, 0.0], [1.0, 0.5], [1.0, 1.5]], [4, 1, 2, 1]),
            ],
            compare=same_fit,
        ),
        hidden=fit_poisson_tests,
        atol=FIT_TOLERANCE,
    ),
    "partition_derivatives_steps": Derivation(
        {"eta": (-1, 1), "ys": (-2, 2), "H": (-1, 1)},
        facts={
            "A": "log(Sum(exp(ys[j] * eta + H[j]), j))",
            "prob[i]": "exp(ys[i] * eta - A + H[i])",
            "mu": "Sum(ys[j] * prob[j], j)",
        },
        printed=["goal", "A", "prob", "mu"],
        forms=[
            Form(
                "the derivative of the mean, with the first derivative of $A$ worked out",
                lacks=["second derivative"],
            ),
            Form(
                "the variance, written with `prob` and with no derivative left",
                lacks=["derivative", "exp", "A"],
            ),
        ],
    ),
}
