"""Inputs for the warm-up on probabilistic classification, and families of mistakes."""

import numpy as np
from numpy.random import Generator

from autograder.authoring import Call, Cases, Check, Choice, Code, Derivation, Fn, Form, call
from course_utils.arrays import Array
from course_utils.checking import Mismatch
from course_utils.checking.results import ATOL, RTOL, Compare

from . import reference

NAN = np.nan
UNEXPECTED = "The result is not what was expected."

CUT_OFF = (
    "The sigmoid is clipped or cut off for large scores",
    "It must go on approaching 0 and 1. Leave both the score and the result unclipped.",
)
COVERED_UP = (
    "An overflow or underflow is covered up, not avoided",
    "`nan_to_num`, clipping and the like hide it, but lose the gaps between a row's scores.",
)
CLIPPED = (
    "The forecasts or their losses are clipped, padded or rounded",
    "Libraries often do this, but here it changes the result: a certain, wrong forecast must "
    "cost infinity. Use no `clip`, `nan_to_num` or small constant.",
)
WRONG_BASE = ("The logarithm has the wrong base", "Logarithms here are natural, as `np.log` is.")
SUMMED = (
    "The rows are summed, not averaged",
    "The cross-entropy is a loss per row, so that samples of different sizes can be compared.",
)
NEGATED = (
    "The sign is reversed",
    "Unlike the log likelihood, a loss is larger for worse forecasts.",
)


# Clipping gives different results for every bound, so these know it by where it goes wrong.
def same_sigmoid(got: Array, expected: Array, z: Array) -> str | None:
    wrong = ~np.isclose(got, expected, RTOL, ATOL)
    if not wrong.any():
        return None
    if (np.abs(z) > 4)[wrong].all() and np.abs(got - expected).max() < 0.02:
        raise Mismatch(UNEXPECTED, "", *CUT_OFF)
    return UNEXPECTED


def same_softmax(got: Array, expected: Array, Z: Array) -> str | None:
    if np.allclose(got, expected, RTOL, ATOL):
        return None
    if np.abs(Z).max() > 710:
        raise Mismatch(UNEXPECTED, "", *COVERED_UP)
    return UNEXPECTED


def same_cross_entropy(got: Array, expected: Array, y: Array, _p: Array) -> str | None:
    if np.isclose(got, expected, RTOL, ATOL):
        return None
    # Below 2, the certain, wrong row was left out rather than capped.
    if np.isinf(expected) and 2 < abs(got) < np.inf:
        raise Mismatch(UNEXPECTED, "", *CLIPPED)
    factors = {1: CLIPPED, np.log2(np.e): WRONG_BASE, np.log10(np.e): WRONG_BASE}
    for factor, cause in (factors | {len(y): SUMMED, -1: NEGATED}).items():
        if np.isclose(got, factor * expected, rtol=0.01):
            raise Mismatch(UNEXPECTED, "", *cause)
    return UNEXPECTED


def normal(rng: Generator, *shape: int, scale: float = 1) -> Array:
    return np.round(rng.normal(0, scale, shape), 3)


def chances(rng: Generator, *shape: int) -> Array:
    return np.round(rng.uniform(0.02, 0.98, shape), 3)


def labels(rng: Generator, *counts: int) -> Array:
    """Shuffled labels, with each class as often as its count says."""
    return rng.permutation(np.repeat(np.arange(len(counts)), counts))


def integers(calls: list[Call], usual: Call) -> Cases:
    """The usual call tells an answer that fails only on integers from one that always gives 0."""
    return Cases("integer inputs", [*calls, usual], weight=0.5)


def sigmoid_tests(rng: Generator) -> list[Cases]:
    typical = [call(normal(rng, *shape, scale=3)) for shape in [(1,), (4,), (30,), (2, 3), (4, 4)]]
    typical += [call(z) for z in normal(rng, 3, scale=3)]
    extreme = [call(z) for z in (-1000.0, 1000.0, rng.uniform(720, 999), -rng.uniform(720, 999))]
    extreme += [call(rng.permutation([-1000, -800, -40, -12, 0, 11, 40, 800, 1000.0]))]
    extreme += [call(normal(rng, 3, 4) + np.array([-990, -8, 8, 990]))]
    extreme += [call(np.outer([-1, 1], rng.uniform(0, 1, 5) + np.array([6, 17, 100, 705, 712])))]
    whole = [call(rng.integers(1, 6, shape) * sign) for shape in [(4,), (2, 3)] for sign in (-1, 1)]
    whole += [call(rng.permutation([-1000, -2, 0, 3, 1000])), call(rng.integers(1, 6)), call(-1000)]
    return [
        Cases("numbers and arrays", typical, compare=same_sigmoid),
        Cases("scores as large as ±1000", [*extreme, call([-0.5, 0.5])], compare=same_sigmoid),
        integers(whole, typical[1]),
    ]


def softmax_tests(rng: Generator) -> list[Cases]:
    shapes = [(1, 3), (3, 1), (2, 2), (3, 5), (4, 4), (7, 2), (20, 6)]
    typical = [call(normal(rng, *shape, scale=2)) for shape in shapes] + [call(np.zeros((2, 5)))]
    extreme = [call(normal(rng, 3, 4) + shift) for shift in (990, -990)]
    extreme += [call(normal(rng, 3, k) + np.array([[990], [0], [-990]])) for k in (2, 3, 5)]
    extreme += [call(rng.permuted(normal(rng, 4, 3) + np.array([990, 990, -990]), axis=1))]
    extreme += [call([[1000.0, -1000.0], [-1000.0, -1000.0], [-1000.0, 1000.0]])]
    extreme += [call(np.array([[0, -12, -18], [1000, 985, 992]]) - rng.uniform(0, 1, (2, 3)))]
    whole = [call(rng.integers(-4, 5, shape)) for shape in [(2, 3), (3, 3), (5, 2)]]
    return [
        Cases("moderate scores", typical),
        Cases("scores as large as ±1000", extreme),
        integers(whole, typical[0]),
    ]


def cross_entropy_tests(rng: Generator) -> list[Cases]:
    counts = [(1, 1), (1, 2), (4, 1), (5, 5), (3, 14), (30, 11)]
    typical = [call(labels(rng, *c), chances(rng, sum(c))) for c in counts]
    typical += [call([1, 0, 0], [0.001, 0.999, rng.uniform(0.1, 0.9)])]
    certain = []
    for label in (0, 1):
        for forecast in (0, 1):
            y, p = labels(rng, 4, 3), chances(rng, 7)
            p[np.argmax(y == label)] = forecast
            certain.append(call(y, p))
    y = labels(rng, 2, 3)
    certain += [call(y, 1.0 * y), call(y, 1.0 - y)]
    certain += [call(y, y), call(y, 1 - y)]
    return [
        Cases("uncertain forecasts", typical),
        Cases("forecasts of exactly 0 or 1", certain),
    ]


def logistic_gradient_tests(rng: Generator) -> list[Cases]:
    def case(zeros: int, ones: int, D: int, intercept: bool, scale: float = 0.7) -> Call:
        X = normal(rng, zeros + ones, D)
        if intercept:
            X[:, 0] = 1
        return call(normal(rng, D, scale=scale), X, labels(rng, zeros, ones))

    sizes = [(1, 2, 2), (3, 3, 2), (2, 7, 3), (12, 5, 4), (15, 30, 6)]
    ordinary = [case(*size, intercept=True) for size in sizes] + [case(5, 2, 3, True, scale=0)]
    other = [case(*size, intercept=False) for size in [*sizes, (2, 3, 1), (1, 2, 3), (3, 1, 4)]]
    whole = [
        call(normal(rng, D, scale=0.5), rng.integers(-2, 4, (7, D)), labels(rng, 4, 3))
        for D in (2, 3, 4)
    ]
    return [
        Cases("with a column of ones", ordinary),
        Cases("other designs", other),
        integers(whole, ordinary[0]),
    ]


def gradient_descent_tests(rng: Generator) -> list[Cases]:
    def case(D: int, n_steps: int) -> Call:
        # Small steps on gentle slopes: the path is stable, and still moving when it ends.
        centre = np.round(rng.uniform(3, 5, D), 2).tolist()
        slope = rng.choice([f"w - np.array({centre})", "w + 0.5 * w[::-1] - 7", "np.sin(w) + 2"])
        step_size = round(rng.uniform(0.3, 1.2) / max(n_steps, 2), 4)
        return call(Fn(f"lambda w: {slope}"), normal(rng, D), step_size, n_steps)

    def start(D: int) -> Array:
        return rng.uniform(1, 2, D).round(2)

    coupled = Fn("lambda w: w + 0.5 * np.roll(w, 1) - 7")
    few = [case(D, n_steps) for D, n_steps in [(1, 0), (3, 0), (2, 1), (4, 1), (1, 2), (3, 3)]]
    few += [call(coupled, start(3), 0.2, 1)]
    # The steps are short enough to tempt an early stop.
    few += [call(Fn("lambda w: 0.01 * w"), start(2), 0.01, 3)]
    many = [case(D, n_steps) for D, n_steps in [(1, 7), (2, 12), (3, 25), (5, 40), (4, 150)]]
    many += [call(coupled, start(3), 0.2, 8)]
    settling = [call(Fn("lambda w: 1.0 * w"), [1.0], 0.01, 2000)]
    overshooting = [call(Fn("lambda w: 2 * w"), start(2), *run) for run in [(1.05, 9), (1.5, 30)]]
    return [
        Cases("no steps, or a few", few),
        Cases("many steps", many),
        Cases("runs that settle or overshoot", settling + overshooting),
    ]


def predictive_value_tests(rng: Generator) -> list[Cases]:
    def quality() -> Array:
        return rng.uniform(0.55, 0.99, 2).round(3)

    typical = [call(*chances(rng, 3)) for _ in range(7)] + [call(0.5, *quality())]
    edges = [call(round(10 ** rng.uniform(-4, -2), 6), *quality()) for _ in range(5)]
    edges += [call(chances(rng, 1)[0], *pair) for pair in [(1.0, 0.85), (0.7, 1.0), (1.0, 1.0)]]
    edges += [call(chances(rng, 1)[0], 1, 1)]
    return [
        Cases("common illnesses", typical),
        Cases("rare illnesses, and rates of exactly 1", edges),
    ]


def gaussian_fit_tests(rng: Generator) -> list[Cases]:
    def case(D: int, *counts: int) -> Call:
        y = labels(rng, *rng.permutation(counts))
        X = np.empty((len(y), D))
        for k in range(len(counts)):
            mixed = normal(rng, np.sum(y == k), D) @ root(rng, D)
            X[y == k] = mixed + normal(rng, D, scale=2)
        return call(X.round(3), y)

    two = [case(2, 5, 5), case(2, 4, 9), case(3, 6, 13), case(4, 8, 21), case(5, 12, 30)]
    other = [case(1, 3, 6), case(1, 3, 4, 7), case(2, 4, 6, 9), case(3, 5, 7, 12)]
    other += [case(2, 4, 5, 7, 10), case(4, 6, 8, 9, 11, 14)]
    # The fewest rows that a class may have.
    two += [case(3, 4, 4)]
    other += [case(1, 2, 2, 3)]
    X, y = case(2, 5, 8)
    two += [call(X / 100, y)]
    whole = [call(np.round(9 * X).astype(int), y) for X, y in (case(2, 5, 7), case(3, 6, 7, 9))]
    return [
        Cases("two classes", two),
        Cases("more classes, or one feature", other),
        integers(whole, two[0]),
    ]


def unbiased_covariances(X: Array, y: Array) -> tuple[Array, Array, Array]:
    priors, means, covariances = reference.fit_gaussian_classes(X, y)
    counts = np.bincount(y)[:, None, None]
    return priors, means, covariances * counts / (counts - 1)


def root(rng: Generator, D: int) -> Array:
    """A matrix R such that RᵀR is a well-conditioned covariance."""
    rotation = np.linalg.qr(rng.normal(size=(D, D))).Q
    return rng.uniform(0.7, 1.8, (D, 1)) * rotation


def qda_tests(rng: Generator) -> list[Cases]:
    def covariance(D: int) -> Array:
        R = root(rng, D)
        return np.round(R.T @ R, 3)

    def case(N: int, Sigma0: Array, Sigma1: Array, prior1: float | None = None) -> Call:
        # Rows stay near both means, so that a route through densities or P(y | x) is exact too.
        D = len(Sigma0)
        points = np.round(rng.uniform(-1.5, 1.5, (N + 2, D)) / np.sqrt(D) + normal(rng, D), 3)
        prior1 = prior1 or rng.choice([0.1, 0.2, 0.35, 0.6, 0.75, 0.85])
        return call(points[2:], prior1, points[0], Sigma0, points[1], Sigma1)

    sizes = [(2, 2), (3, 3), (2, 4), (9, 2), (12, 3), (25, 5)]
    general = [case(N, covariance(D), covariance(D)) for N, D in sizes]
    special = [case(N, covariance(1), covariance(1)) for N in (2, 7)]
    special += [case(5, shared, shared) for shared in (covariance(2), covariance(3))]
    special += [case(6, np.eye(3), np.diag(rng.uniform(1.5, 3, 3).round(2)))]
    special += [case(4, covariance(2), covariance(2), prior1=0.5)]
    special += [case(3, covariance(2), covariance(2), prior1) for prior1 in (0.01, 0.99)]
    # In small units the determinants are tiny, but the log odds are the same.
    X, prior1, mu0, Sigma0, mu1, Sigma1 = case(4, covariance(3), covariance(3))
    special += [call(X / 100, prior1, mu0 / 100, Sigma0 / 1e4, mu1 / 100, Sigma1 / 1e4)]
    rounded = [case(N, covariance(D), covariance(D)) for N, D in [(3, 1), (5, 2)]]
    return [
        Cases("general Gaussians", general),
        Cases("special cases, and one feature", special),
        integers([call(np.round(X).astype(int), *model) for X, *model in rounded], general[0]),
    ]


def binary(rng: Generator, N: int, D: int, gaps: bool) -> Array:
    X = (rng.random((N, D)) < rng.uniform(0.2, 0.8, D)).astype(float)
    if gaps:
        X.flat[rng.choice(X.size, X.size // 3, replace=False)] = NAN
    return X


def naive_bayes_fit_tests(rng: Generator) -> list[Cases]:
    def cases(gaps: bool) -> list[Call]:
        sizes = [(1, (2, 4)), (2, (3, 3)), (3, (1, 3, 5)), (5, (4, 11)), (6, (3, 6, 8, 13))]
        return [
            call(binary(rng, sum(counts), D, gaps), labels(rng, *rng.permutation(counts)), alpha)
            for (D, counts), alpha in zip(
                sizes, rng.permutation([0.1, 0.5, 1, 2, 3.5]), strict=True
            )
        ]

    X, y = binary(rng, 9, 4, gaps=True), labels(rng, 6, 3)
    X[y == 0, 3] = 0
    X[y == 1, 2] = X[0] = NAN
    return [
        Cases("complete data", cases(gaps=False)),
        Cases("unobserved features", [*cases(gaps=True), call(X, y, 0.7)]),
    ]


def log_joint_tests(rng: Generator) -> list[Cases]:
    def case(X: Array, K: int) -> Call:
        weights = rng.permutation(np.arange(1, K + 1) + rng.uniform(0, 0.5, K))
        return call(X, weights / weights.sum(), chances(rng, K, X.shape[1]))

    sizes = [(1, 4, 2), (4, 1, 2), (3, 3, 3), (6, 2, 4), (9, 5, 3), (12, 20, 5)]
    complete = [case(binary(rng, N, D, gaps=False), K) for N, D, K in sizes]
    complete += [case(np.array([[0.0, 0, 0], [1, 1, 1]]), 2)]
    partial = [case(binary(rng, N, D, gaps=True), K) for N, D, K in sizes]
    partial += [case(np.array([[1, 0, NAN], [NAN, NAN, NAN]]), 3)]
    whole = [case(binary(rng, N, D, gaps=False).astype(int), K) for N, D, K in sizes[2:5]]
    return [
        Cases("complete rows", complete),
        Cases("unobserved features", partial),
        integers(whole, complete[0]),
    ]


def examples(*calls: Call, compare: Compare | None = None) -> Cases:
    return Cases("small examples", calls, compare=compare)


DENSITY = (
    "exp(-(x - mu{k}).T @ inv(Sigma{k}) @ (x - mu{k}) / 2) / sqrt((2 * sp.pi) ** D * det(Sigma{k}))"
)
UNKNOWN = ("P0", "P1", "f0", "f1")

CHECKS: dict[str, Check] = {
    "calibrated_forecasters": Choice(["a", "b", "c", "d"], many=True),
    "sigmoid": Code(
        examples(
            call(0.0),
            call(2.0),
            call([-1.0, 0.0, 3.0]),
            call([-1000.0, 1000.0]),
            compare=same_sigmoid,
        ),
        sigmoid_tests,
    ),
    "softmax": Code(
        examples(
            call([[0.0, 0.0], [1.0, 3.0]]),
            call([[0.0, 1.0, 2.0], [1.0, 1.0, 1.0]]),
            call([[1000.0, 999.0, -1000.0], [-1000.0, -1000.0, -999.0]]),
            compare=same_softmax,
        ),
        softmax_tests,
    ),
    "cross_entropy": Code(
        examples(
            call([1, 0], [0.5, 0.25]),
            call([1, 0, 0], [0.8, 0.1, 0.6]),
            call([1, 0, 1], [1.0, 0.0, 0.5]),
            call([1, 0, 1], [0.0, 0.5, 0.5]),
            compare=same_cross_entropy,
        ),
        cross_entropy_tests,
    ),
    "losses_still_learning": Choice(["zero-one", "perceptron", "hinge", "logistic"], many=True),
    "logistic_gradient": Code(
        examples(
            call([0.0], [[1.0], [3.0]], [0, 1]),
            call([0.0, 1.0], [[1.0, 0.0], [1.0, 2.0]], [1, 0]),
            call([1.0, -1.0], [[1.0, 1.0], [1.0, 2.0], [1.0, -1.0]], [1, 0, 0]),
        ),
        logistic_gradient_tests,
    ),
    "gradient_descent": Code(
        examples(
            call(Fn("lambda w: 2 * w"), [8.0], 0.25, 1),
            call(Fn("lambda w: 2 * w"), [8.0], 0.25, 3),
            call(Fn("lambda w: w - 1"), [3.0, -1.0], 0.1, 2),
            call(Fn("lambda w: w - 1"), [3.0, -1.0], 0.1, 0),
        ),
        gradient_descent_tests,
    ),
    "positive_predictive_value": Code(
        examples(call(0.2, 0.9, 0.6), call(0.5, 0.8, 0.9), call(0.1, 1.0, 0.75)),
        predictive_value_tests,
    ),
    "fit_gaussian_classes": Code(
        examples(
            call([[0.0], [2.0], [3.0], [6.0], [9.0]], [0, 0, 1, 1, 1]),
            call(
                [[4.0, 1], [0, 0], [6, 1], [1, 3], [4, 3], [2, 3], [10, 7]], [1, 0, 1, 0, 1, 0, 1]
            ),
        ),
        gaussian_fit_tests,
        parts=("priors", "means", "covariances"),
        also=[unbiased_covariances],
    ),
    "qda_log_odds": Code(
        examples(
            call([[0.0], [1.0]], 0.5, [0.0], [[1.0]], [1.0], [[4.0]]),
            call([[0.0], [2.0]], 0.2, [0.0], [[2.0]], [2.0], [[1.0]]),
            call(
                [[0.0, 0], [1, 0], [1, 2]],
                0.75,
                [0.0, 0],
                [[2.0, 1], [1, 1]],
                [1.0, 1],
                [[2.0, -1], [-1, 2]],
            ),
        ),
        qda_tests,
    ),
    "straight_boundary_condition": Choice(["a", "b", "c", "d", "e"]),
    "binary_parameter_counts": Choice(["a", "b", "c", "d", "e"]),
    "fit_naive_bayes": Code(
        examples(
            call([[1.0], [1.0], [0.0]], [0, 0, 1], 1),
            call([[1.0, 0], [0, 0], [1, 1], [1, 0]], [2, 0, 1, 2], 0.5),
            call([[1, NAN], [NAN, 0], [1, 0], [0, 1], [0, NAN]], [0, 0, 0, 1, 1], 2),
        ),
        naive_bayes_fit_tests,
        parts=("priors", "theta"),
    ),
    "naive_bayes_log_joint": Code(
        examples(
            call([[1.0], [0.0]], [0.25, 0.75], [[0.8], [0.4]]),
            call([[1.0, 0], [0, 0], [1, 1]], [0.4, 0.6], [[0.5, 0.1], [0.2, 0.75]]),
            call([[1, NAN], [NAN, 0], [NAN, NAN]], [0.4, 0.6], [[0.5, 0.1], [0.2, 0.75]]),
        ),
        log_joint_tests,
    ),
    "quadratic_boundary_steps": Derivation(
        {
            "x": (-2, 2),
            "mu0": (-1, 1),
            "mu1": (-1, 1),
            "pi1": (0.1, 0.9),
            "Sigma0": "covariance",
            "Sigma1": "covariance",
        },
        facts={
            "pi0": "1 - pi1",
            **{f"f{k}": DENSITY.format(k=k) for k in (0, 1)},
            **{f"P{k}": f"pi{k} * f{k} / (pi0 * f0 + pi1 * f1)" for k in (0, 1)},
        },
        forms=[
            Form(
                "a line with both densities written out and no exponential left",
                lacks=[*UNKNOWN, "exp"],
            ),
            Form(
                "a quadratic function of $x$, with every bracket that holds $x$ multiplied out",
                lacks=[*UNKNOWN, "exp", "x in a bracket"],
            ),
        ],
        printed=[*UNKNOWN, "pi0"],
    ),
    "naive_bayes_steps": Derivation(
        {"X": [0, 1], "y": "K", "prior": "probabilities", "theta": (0.1, 0.9)},
        facts={
            "joint[n]": "prior[y[n]] * Product(1 - abs(X[n, j] - theta[y[n], j]), j)",
            "rows[k]": "Sum(indicator(y[n], k), n)",
            "ones[k, j]": "Sum(indicator(y[n], k) * X[n, j], n)",
        },
        forms=[
            Form("the likelihood in terms of the model's parameters", has=["X"], lacks=["joint"]),
            Form("a sum of logarithms", has=["X"], lacks=["joint", "product"]),
            Form(
                "a sum of logarithms in which the data appear only through the counts `rows` and "
                "`ones`",
                lacks=["joint", "X", "y", "product"],
            ),
        ],
        printed=["rows", "ones"],
    ),
}
