"""Inputs and properties for separable data in logistic regression."""

from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.authoring import Call, Cases, Check, Choice, Code, Formula, Property, call
from course_utils.arrays import Array
from course_utils.checking import Mismatch, Probe
from course_utils.checking.describe import show_input, show_result
from course_utils.checking.results import ATOL, RTOL, as_floats

Data = tuple[Array, Array]
SHAPES = ((3, 1), (4, 4), (5, 2), (9, 3), (14, 5), (25, 3), (40, 4))
CLIPPED = (
    "The scores or probabilities are clipped, padded or rounded",
    "That avoids log 0, but changes the loss. A badly wrong row's loss should keep growing.",
)


def labels(rng: Generator, size: int) -> Array:
    """Shuffled, with about a third of the rows in the rarer class."""
    y = (np.arange(size) < max(1, size // 3)).astype(int)
    return rng.permutation(y if rng.random() < 0.5 else 1 - y)


def whole_coefficients(rng: Generator, columns: int) -> Array:
    return np.append(rng.choice([-2, -1, 1, 2], columns - 1), rng.choice([-1.0, 1.0]))


def rows_scoring(rng: Generator, beta: Array, scores: Array) -> Array:
    """Rows with these scores. Whole scores give whole rows, so a score of 0 is exactly 0."""
    X = rng.integers(-2, 3, (len(scores), len(beta))).astype(float)
    X[:, 0] = 1
    X[:, -1] = (scores - X[:, :-1] @ beta[:-1]) / beta[-1]
    return X


def with_margins(rng: Generator, y: Array, margins: Array, columns: int, scale: float = 1) -> Call:
    beta = whole_coefficients(rng, columns)
    return call(scale * beta, rows_scoring(rng, beta, (2 * y - 1) * margins), y)


def integer_rows(arguments: Call) -> Call:
    """The same (beta, X, y), with X as integers."""
    beta, X, y = arguments
    return call(beta, X.astype(int), y)


def separates_tests(rng: Generator) -> list[Cases]:
    def case(size: int, columns: int, odd: float, label: int, scale: float = 1) -> Call:
        """Every margin is positive but for one row with this label, whose margin is `odd`."""
        y, margins = labels(rng, size), rng.integers(1, 5, size).astype(float)
        margins[rng.choice(np.flatnonzero(y == label))] = odd
        return with_margins(rng, y, margins, columns, scale)

    clear = [case(n, d, 0.25, n % 2) for n, d in SHAPES[::2]]
    clear += [case(n, d, -0.25, n % 2) for n, d in SHAPES[1:]]
    clear += [case(8, 3, 1, 0, scale=-1)]
    for end in (0, -1):
        margins = np.ones(7)
        margins[end] = -1
        clear.append(with_margins(rng, labels(rng, 7), margins, 2))
    edges = [case(n, d, 0, label) for n, d in SHAPES[2:4] for label in (0, 1)]
    edges += [case(6, 3, 1, 0, scale=0)]
    edges += [case(7, 3, odd, 1, scale) for odd in (1, -1) for scale in (0.01, 100)]
    clear += [integer_rows(case(7, 3, odd, 1, scale=0.125)) for odd in (1, -1)]
    return [
        Cases("rows clear of the boundary", clear),
        Cases("rows on the boundary, and small or large coefficients", edges),
    ]


def design(rng: Generator, size: int, columns: int) -> Array:
    """Correlated features, with ones first unless there is only one column.

    The eigenvalues of XᵀX/N stay under 3, so that a step size of 1 is stable.
    """
    noise = np.column_stack([np.ones(size), rng.normal(size=(size, columns - 1))])
    basis = np.linalg.qr(noise if columns > 1 else rng.normal(size=(size, 1)))[0]
    mixing = np.triu(rng.uniform(-1, 1, (columns, columns)))
    mixing = np.eye(columns) + 0.4 * mixing / np.linalg.norm(mixing, 2)
    X = np.round(np.sqrt(size) * basis @ mixing, 2)
    if columns > 1:
        X[:, 0] = 1
    return X


def sample(rng: Generator, size: int, columns: int, noisy: bool) -> Data:
    """Unbalanced labels that follow the last feature, exactly or with noise."""
    X = design(rng, size, columns)
    y = np.empty(size, int)
    y[np.argsort(X[:, -1] + noisy * rng.normal(0, 1.5, size))] = np.sort(labels(rng, size))
    return X, y if rng.random() < 0.5 else 1 - y


def counts(rng: Generator, size: int, columns: int) -> Data:
    """Integer features of size about 1."""
    X, y = sample(rng, size, columns, True)
    return np.round(X).astype(int), y


def same_risk(got: Array, expected: Array, *_inputs: Any) -> str | None:
    """Clipping gives a different result for every bound, so it is known by where it goes wrong."""
    if np.isclose(got, expected, RTOL, ATOL):
        return None
    complaint = "The result is not what was expected."
    is_capped = expected > 100 and 1 < got < expected
    if is_capped or abs(got - expected) < 0.005:
        raise Mismatch(complaint, "", *CLIPPED)
    return complaint


def logistic_risk_tests(rng: Generator) -> list[Cases]:
    typical = [call(rng.uniform(-1.5, 1.5, d), *sample(rng, n, d, True)) for n, d in SHAPES]
    typical += [call(np.zeros(3), *sample(rng, 7, 3, True))]
    typical += [with_margins(rng, labels(rng, 8), rng.uniform(2, 6, 8), 3)]
    extreme = []
    for size in (45, 200, 720, 1000):
        y = labels(rng, 7)
        extreme.append(with_margins(rng, y, np.full(7, 1), 3, scale=size))
        for label in (0, 1):
            margins = rng.uniform(-2, 2, 7)
            margins[y == label] = -size
            margins[np.argmax(y != label)] = size
            extreme.append(with_margins(rng, y, margins, 2 + label))
    # Where the loss is nearly 0 or nearly -m, but not yet within the tolerance.
    for size in (-10, 8, 12, 17):
        extreme.append(with_margins(rng, labels(rng, 6), size + rng.uniform(0, 1, 6), 3))
    # Where 1 minus a probability has lost most of its digits, but is not yet 0.
    extreme.append(with_margins(rng, np.array([0, 1, 0, 1]), np.array([-35, -35, -31, -31]), 3))
    whole = [
        integer_rows(with_margins(rng, labels(rng, n), rng.integers(-3, 6, n), 3, scale=0.75))
        for n in (5, 8, 12)
    ]
    return [
        Cases("moderate margins", typical),
        Cases("margins of up to ±1000", extreme),
        Cases("integer features", [*whole, typical[2]], weight=0.5),
    ]


def same_path(got: Array, expected: Array, *_inputs: Any) -> str | None:
    """Any other start gives a different path, and a random one differs each time."""
    if np.allclose(got, expected, RTOL, ATOL):
        return None
    complaint = "The result is not what was expected."
    if np.abs(got[0]).max() > ATOL:
        raise Mismatch(complaint, "", "The first row is not 0", "It is the start, before any step.")
    return complaint


def descent_path_tests(rng: Generator) -> list[Cases]:
    def case(size: int, columns: int, noisy: bool, n_steps: int) -> Call:
        return call(*sample(rng, size, columns, noisy), round(rng.uniform(0.1, 1.5), 2), n_steps)

    short = [case(n, d, True, steps) for (n, d), steps in zip(SHAPES, range(1, 8), strict=True)]
    short += [case(6, 3, True, 0)]
    long = [case(n, d, False, 30) for n, d in SHAPES[:5]] + [case(8, 2, True, 120)]
    whole = [call(*counts(rng, n, d), 0.3, 4) for n, d in SHAPES[2:5]]
    return [
        Cases("a few steps, or none", short),
        Cases("longer runs", long),
        Cases("integer features", [*whole, short[2]], weight=0.5),
    ]


def with_gap(rng: Generator, size: int, columns: int, intercept: bool = True) -> Data:
    """Classes at least 0.8 apart. Some rows lie far out, where they mislead least squares."""
    y = labels(rng, size)
    features = rng.normal(size=(size, columns - intercept))
    normal = rng.normal(size=features.shape[1])
    normal /= np.linalg.norm(normal)
    depth = rng.uniform(0.4, 0.7, size)
    far = np.flatnonzero(y == round(y.mean()))[::2]
    depth[far] = rng.uniform(4, 6, len(far))
    offset = rng.choice([-1, 1]) * rng.uniform(0.8, 1.2) * intercept
    features += np.outer(offset + (2 * y - 1) * depth - features @ normal, normal)
    return np.column_stack([np.ones(size), features]) if intercept else features, y


def with_overlap(rng: Generator, size: int, columns: int, intercept: bool = True) -> Data:
    """The centre of each class holds a row of the other class."""
    X, y = with_gap(rng, size, columns, intercept)
    X = np.vstack([X, X[y == 0].mean(axis=0), X[y == 1].mean(axis=0)])
    order = rng.permutation(size + 2)
    return X[order], np.append(y, [1, 0])[order]


def with_contact(rng: Generator, size: int, columns: int, repeated: bool) -> Data:
    """Quasi-separated: on the boundary, a row lies midway between two of the other class."""
    beta, y = whole_coefficients(rng, columns), labels(rng, size)
    X = rows_scoring(rng, beta, (2 * y - 1) * rng.integers(1, 4, size))
    middle = rows_scoring(rng, beta, np.zeros(1))[0]
    along = np.zeros(columns)
    if not repeated:
        along[[1, -1]] = 1, -beta[1] / beta[-1]
    X = np.vstack([X, middle - along, middle, middle + along])
    order = rng.permutation(size + 3)
    return X[order], np.append(y, [y[0], 1 - y[0], y[0]])[order]


def rejection(summary: str, case: dict[str, Any], result: Any, *cause: str) -> Mismatch:
    given = show_input(["X", "y"], (case["X"], case["y"]))
    return Mismatch(summary, f"{given}\n{show_result('got', result, ())}", *cause)


def judge_separators(probe: Probe, cases: list[dict[str, Any]], scores_of: Any) -> None:
    """A beta is right when all of `scores_of(case, beta)` are positive."""
    results = probe.results([(case["X"], case["y"]) for case in cases])
    strictness = "The inequalities are strict, and a solver that is allowed equality will use it."
    for case, result in zip(cases, results, strict=True):
        cause: tuple[str, ...] = ()
        if result is None:
            if case["kind"] != "separable":
                continue
            if all(other is None for other in results):
                cause = (
                    "None of these data sets is found separable",
                    "Is a `return` missing? If not, write out your constraint for a row with "
                    "y = 0, and see whether any beta could meet it.",
                )
            elif all((b >= 0).all() for b in map(as_floats, results) if b is not None):
                cause = (
                    "No separator with a negative coefficient is found",
                    "If you use `linprog`, look up the default value of its `bounds`.",
                )
            raise rejection("These data can be separated, but you say not.", case, result, *cause)
        if case["kind"] != "separable":
            cause = (
                "A beta is returned even when none separates",
                "A solver always ends somewhere. Find out whether it succeeded.",
            )
            if case["kind"] == "touching":
                cause = ("Quasi-separated data are counted as separable", strictness)
            raise rejection("The result should be None here.", case, result, *cause)
        beta = probe.finite(result, (case["X"], case["y"]), (case["X"].shape[1],))
        # Scaling by a power of two is exact, and keeps a huge beta from overflowing.
        scores = scores_of(case, np.ldexp(beta, -np.frexp(np.abs(beta).max())[1]))
        if scores.min() > 0:
            continue
        if scores.max() < 0:
            cause = (
                "The two classes are on each other's sides",
                "Check the direction of your inequalities against the form that the solver takes.",
            )
        elif scores.min() >= -1e-9 * np.abs(scores).max():
            cause = ("Rows are left on the boundary", strictness)
        raise rejection("This beta does not separate the data.", case, result, *cause)


def ray_weights(case: dict[str, Any], beta: Array) -> Array:
    return np.linalg.solve(case["rays"].T, beta)


def inside_stored_cone(probe: Probe, cases: list[dict[str, Any]]) -> None:
    """The right answers are the combinations of a case's rays with positive weights."""
    judge_separators(probe, cases, ray_weights)


def margins_of(case: dict[str, Any], beta: Array) -> Array:
    return (2 * case["y"] - 1) * (case["X"] @ beta)


def separates_or_declines(probe: Probe, cases: list[dict[str, Any]]) -> None:
    judge_separators(probe, cases, margins_of)


def separator_case(kind: str, X: Any, y: Any, rays: Any = ()) -> dict[str, Any]:
    return {"kind": kind, "X": np.array(X, float), "y": np.array(y), "rays": np.array(rays, float)}


# Each cone has exactly D edges, and entries for which `solve` makes no rounding error.
TINY_DATA = [
    separator_case("separable", [[1, -2], [1, -1], [1, 1]], [0, 1, 1], [[2, 1], [1, 1]]),
    separator_case("separable", [[1, 0], [1, 1], [1, 2], [1, 5]], [1, 1, 0, 0], [[2, -1], [1, -1]]),
    separator_case(
        "separable",
        [[1, 1, 0], [1, 0, 0], [1, 0, 1], [1, 2, -1]],
        [1, 0, 0, 1],
        [[-1, 1, 1], [0, 1, 0], [0, 0, -1]],
    ),
    separator_case("overlapping", [[1, 0], [1, 1], [1, 2], [1, 3]], [0, 1, 0, 1]),
    separator_case("touching", [[1, 0], [1, 1], [1, 1], [1, 2]], [0, 0, 1, 1]),
]


def find_separator_tests(rng: Generator) -> list[Property]:
    shapes = ((9, 2), (15, 3), (21, 5), (30, 2), (45, 4), (58, 3))
    clear = [separator_case("separable", *with_gap(rng, n, d)) for n, d in shapes]
    clear += [separator_case("overlapping", *with_overlap(rng, n, d)) for n, d in shapes[::2]]
    edges = [separator_case("separable", *with_gap(rng, n, n // 6, False)) for n in (7, 13, 20)]
    # A threshold would split these, but not one at the origin.
    x = rng.permutation([1, 1.5, 3, 4, 4.5]) + rng.uniform(0, 0.4)
    edges += [separator_case("overlapping", x[:, None], (x > 2.5).astype(int))]
    edges += [separator_case("overlapping", *with_overlap(rng, 14, 3, False))]
    # Fixed, since on rare draws a solver rounds a best margin of exactly 0 up to 1e-16.
    fixed = np.random.default_rng(0)
    edges += [
        separator_case("touching", *with_contact(fixed, n, d, repeated))
        for n, d, repeated in ((6, 2, True), (9, 3, False), (14, 4, False))
    ]
    edges += [separator_case("touching", [[1, 2], [2, 4], [3, 1], [-1, 1]], [0, 1, 1, 0])]
    # The features are integers, but the shortest separators are not.
    X, y = with_gap(rng, 12, 3)
    clear += [separator_case("separable", X, y) | {"X": np.round(10 * X).astype(int)}]
    return [
        Property("a clear gap or a clear overlap", separates_or_declines, clear, weight=2),
        Property("no column of ones, and quasi-separation", separates_or_declines, edges),
    ]


def near_copies(rng: Generator, size: int, columns: int) -> Data:
    """Features so alike that a method which treats each coordinate alone overshoots."""
    X, y = sample(rng, size, 2, True)
    copies = X[:, 1:] / X[:, 1].std() + rng.normal(0, 0.2, (size, columns - 1))
    return np.column_stack([np.ones(size), copies.round(2)]), y


def ridge_fit_tests(rng: Generator) -> list[Cases]:
    # Under a weaker penalty, default tolerances can stop an optimiser more than 1e-3 short.
    def cases(noisy: bool) -> list[Call]:
        shapes = ((5, 1), (7, 2), (8, 3), (11, 2), (14, 4), (22, 3))
        penalties = rng.permutation([0.1, 0.15, 0.25, 0.4, 0.6, 0.9]) + rng.uniform(0, 0.05, 6)
        return [
            call(*sample(rng, n, d, noisy), round(penalty, 2))
            for (n, d), penalty in zip(shapes, penalties, strict=True)
        ]

    ends = [call(*sample(rng, 36, 3, noisy), p) for noisy in (False, True) for p in (0.1, 1.0)]
    ends += [call(*near_copies(rng, 24, columns), 0.1) for columns in (4, 6)]
    # Fixed, since on most draws Newton's method arrives even with a wrong second derivative.
    X, _ = near_copies(np.random.default_rng(20), 24, 6)
    rare = (X[:, 1] > np.quantile(X[:, 1], 0.9)).astype(int)
    ends += [call(X, rare, 0.1), call(X, 1 - rare, 0.1)]
    whole = [call(*counts(rng, n, d), 0.3) for n, d in SHAPES[3:6]]
    return [
        Cases("labels that follow a feature", cases(False)),
        Cases("noisy labels", cases(True)),
        Cases("penalties of 0.1 and 1, and strongly correlated features", ends),
        Cases("integer features", [*whole, ends[0]], weight=0.5),
    ]


LINE = [[1.0, -1.0], [1.0, 1.0], [1.0, 2.0]]

CHECKS: dict[str, Check] = {
    "separates": Code(
        public=Cases(
            "small examples",
            [
                call([0.0, 1.0], LINE, [0, 1, 1]),
                call([1.5, -1.0], LINE, [1, 1, 0]),
                call([0.0, 1.0], LINE, [0, 0, 1]),
                call([-1.5, 1.0], LINE, [0, 1, 1]),
                call([0.0, -1.0], LINE, [0, 1, 1]),
                call([-1.0, 1.0], LINE, [0, 0, 1]),
                call([-1.0, 1.0], LINE, [0, 1, 1]),
                call([0.0, 0.01], LINE, [0, 1, 1]),
            ],
        ),
        hidden=separates_tests,
    ),
    "logistic_risk": Code(
        public=Cases(
            "small examples",
            [
                call([1.0], [[2.0], [1.0]], [1, 0]),
                call([-0.5, 1.0], LINE, [0, 1, 1]),
                call([0.0, 500.0], LINE, [0, 1, 0]),
                call([0.0, -500.0], LINE, [1, 0, 1]),
            ],
            compare=same_risk,
        ),
        hidden=logistic_risk_tests,
    ),
    "risk_limit": Formula({"N": [2, 3, 5, 8, 20, 100]}),
    "quasi_separated_limit": Formula({"k": [1, 2, 3, 5, 7], "N": [8, 9, 11, 20, 50, 100]}),
    "stationary_point_count": Choice(["a", "b", "c", "d"]),
    "descent_path": Code(
        public=Cases(
            "small examples",
            [
                call(LINE, [0, 1, 1], 3.0, 1),
                call(LINE, [1, 0, 1], 0.5, 3),
                call([*LINE, [1.0, 0.0]], [1, 0, 0, 0], 1.0, 0),
            ],
            compare=same_path,
        ),
        hidden=descent_path_tests,
    ),
    "find_separator": Code(
        public=Property("small examples", inside_stored_cone, TINY_DATA),
        hidden=find_separator_tests,
    ),
    # These classes overlap, so that a fit with no penalty at all can be recognised too.
    "ridge_fit": Code(
        public=Cases(
            "small examples",
            [
                call([[1.0], [1.0], [1.0], [1.0]], [1, 1, 1, 0], 0.25),
                call([[1.0, -1.0], [1.0, 0.0], [1.0, 1.0], [1.0, 2.0]], [0, 1, 0, 1], 0.1),
                call([[1.0, x] for x in (-2.0, -1.0, 0.0, 1.0, 2.0)], [1, 0, 1, 0, 0], 0.5),
            ],
        ),
        hidden=ridge_fit_tests,
        atol=1e-3,
    ),
}
