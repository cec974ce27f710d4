"""Inputs for the cost-sensitive loss."""

import numpy as np
from numpy.random import Generator

from autograder.authoring import Call, Cases, Check, Choice, Code, Formula, call
from course_utils.arrays import Array

from . import reference

SIZES = (1, 2, 5, 9, 16, 30, 60, 200)


def costs(rng: Generator, rewards: bool = True) -> list[float]:
    c00, c01, c10, c11 = np.round(np.exp(rng.uniform(-2, 2.5, 4)), 2)
    return [c00, c01, c10, c11] if rewards else [0, c01, c10, 0]


def uneven_costs(rng: Generator) -> list[list[float]]:
    """Tables with only one reward, or with one mistake far dearer than the other."""
    factors = [[0, 1, 1, 1], [1, 1, 1, 0], [1, 100, 1, 1], [1, 1, 100, 1]]
    return (np.array(factors) * costs(rng)).tolist()


def labels(rng: Generator, size: int) -> Array:
    return (rng.random(size) < rng.uniform(0.25, 0.75)).astype(int)


def conditional_risk_tests(rng: Generator) -> list[Cases]:
    arrays = [call(labels(rng, n), rng.random(n), *costs(rng)) for n in SIZES]
    numbers = [call(y_hat, rng.random(), *costs(rng)) for y_hat in (0, 1, 0, 1)]
    one_label = [call(y_hat, rng.random(7), *costs(rng)) for y_hat in (0, 1)]
    edges = [call([0, 1, 0, 1], [0.0, 0.0, 1.0, 1.0], *costs(rng)) for _ in range(2)]
    edges += [call(labels(rng, 8), rng.random(8), *costs(rng, rewards=False)) for _ in range(3)]
    edges += [call(y_hat, p, *costs(rng)) for y_hat in (0, 1) for p in (0.0, 1.0)]
    edges += [call([0, 1, 0, 1], rng.random(4), *c) for c in uneven_costs(rng)]
    whole = [call(y_hat, rng.permutation([0, 0, 1, 1]), *costs(rng)) for y_hat in (0, [0, 1, 1, 0])]
    whole += [call(1, 0, *costs(rng)), call([0, 1], rng.random(2), *rng.integers(1, 9, 4))]
    return [
        Cases("arrays of predictions and probabilities", arrays, weight=2),
        Cases("a single prediction or probability", numbers + one_label),
        Cases("zero rewards, uneven costs, and p of 0 or 1", edges),
        Cases("integer inputs", [*whole, arrays[1]], weight=0.5),
    ]


def around_threshold(rng: Generator, size: int, costs: list[float]) -> Array:
    """Probabilities on both sides of the threshold, two of them close to it but no tie."""
    symbols = (reference.c00, reference.c01, reference.c10, reference.c11)
    threshold = float(reference.bayes_threshold.subs(zip(symbols, costs, strict=True)))
    p = np.append(rng.random(size), [threshold - 1e-4, threshold + 1e-4])
    return rng.permutation(p[np.abs(p - threshold) > 1e-6])


def bayes_classifier_tests(rng: Generator) -> list[Cases]:
    def case(size: int, table: list[float]) -> Call:
        return call(around_threshold(rng, size, table), *table)

    typical = [case(n, costs(rng)) for n in SIZES]
    edges = [case(9, costs(rng, rewards=False)) for _ in range(4)]
    edges += [call([1.0, 0.0], *costs(rng)), call([0.2, 0.25, 0.3], 1, 5, 1, 1)]
    edges += [call(rng.permutation([0, 0, 1, 1]), *costs(rng)), call([1.0], *costs(rng))]
    return [
        Cases("probabilities on both sides of the threshold", typical, weight=2),
        Cases("zero rewards, a tie, and p of 0 or 1", [*edges, *typical[-2:]]),
    ]


def ties_go_to_one(p: Array, c00: float, c01: float, c10: float, c11: float) -> Array:
    return reference.bayes_classifier(p + 1e-12, c00, c01, c10, c11)


def empirical_risk_tests(rng: Generator) -> list[Cases]:
    typical = [call(labels(rng, n), labels(rng, n), *costs(rng)) for n in SIZES]
    y = rng.permutation([0] * 7 + [1] * 4)
    edges = [call(y_hat, y, *costs(rng)) for y_hat in (0 * y, 0 * y + 1, y, 1 - y)]
    edges += [call(labels(rng, 25), labels(rng, 25), *costs(rng, rewards=False)) for _ in range(2)]
    edges += [call(y, 0 * y + label, *costs(rng)) for label in (0, 1)]
    edges += [call([label] * 3, [label] * 3, 2, 7, 4, 1) for label in (0, 1)]
    edges += [call([0, 0, 1, 1, 1], [0, 1, 0, 1, 1], *c) for c in uneven_costs(rng)]
    return [
        Cases("mixed predictions", typical, weight=2),
        Cases("zero rewards, uneven costs, and outcomes that never occur", edges),
    ]


GRID = [0.05, 0.15, 0.25, 0.35, 0.45, 0.55, 0.65, 0.75, 0.85, 0.95]

CHECKS: dict[str, Check] = {
    "conditional_risk": Code(
        public=Cases(
            "small examples",
            [
                call(0, 0.25, 1, 8, 3, 2),
                call(1, 0.25, 1, 8, 3, 2),
                call([0, 1], [0.5, 0.1], 0, 5, 1, 0),
                call(1, [0.0, 0.4, 1.0], 2, 7, 4, 0.5),
            ],
        ),
        hidden=conditional_risk_tests,
    ),
    "bayes_threshold": Formula(dict.fromkeys(("c00", "c01", "c10", "c11"), (0.1, 10))),
    "threshold_invariance": Choice(["a", "b", "c", "d"], many=True),
    "bayes_classifier": Code(
        public=Cases(
            "small examples",
            [
                call([0.1, 0.3, 0.9], 0, 4, 1, 0),
                call(GRID, 2, 6, 1, 1),
                call(GRID, 1, 1, 6, 2),
                call(GRID, 0.5, 2, 1.5, 6),
            ],
        ),
        hidden=bayes_classifier_tests,
        also=[ties_go_to_one],
    ),
    "empirical_risk": Code(
        public=Cases(
            "small examples",
            [
                call([0, 0], [1, 0], 0, 5, 1, 0),
                call([1, 1, 0], [1, 0, 0], 1, 8, 3, 0.5),
                call([0, 0, 0, 1, 1], [0, 0, 1, 1, 1], 2, 7, 4, 1),
                call([0, 1, 1, 1, 1, 0], [0, 0, 0, 1, 1, 1], 2, 7, 4, 1),
            ],
        ),
        hidden=empirical_risk_tests,
    ),
}
