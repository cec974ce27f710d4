"""Inputs for domain mismatch.

No public input comes from the notebook's own two populations: its result would answer a choice.
"""

import numpy as np
from numpy.random import Generator

from autograder.authoring import Call, Cases, Check, Choice, Code, Derivation, Form, Formula, call
from course_utils.arrays import Array
from course_utils.checking import Mismatch

from . import reference
from .reference import BEST_CONSTANT_RISK, CONSTANTS, PAIRS, TRAINED_RISK

RESPONSIVE = [(0, 1), (1, 0)]
IN_EPS = Formula({"eps": reference.EPS_RANGE})
RARE_VALUES = (
    "The weights go wrong when a value of x is rare in the source",
    "Such a row may deserve a huge weight. Use no cap, clipping, tolerance or small constant.",
)


def population_risk_tests(rng: Generator) -> list[Cases]:
    def typical(classifiers: list[tuple[int, int]]) -> list[Call]:
        # Each value of x is the commoner one once, and the likelier label rises and falls with x.
        return [
            call(f, rng.uniform(*share), np.array([rng.uniform(0.05, 0.45), high])[::order])
            for f in classifiers
            for share in ((0.05, 0.4), (0.6, 0.95))
            for order, high in zip((1, -1), rng.uniform(0.55, 0.95, 2), strict=True)
        ]

    edges = [call(f, p_x1, rng.random(2)) for f in RESPONSIVE for p_x1 in (0.0, 1.0)]
    edges += [call(f, rng.uniform(0.1, 0.4), [1.0, 0.0]) for f in CONSTANTS + RESPONSIVE]
    edges += [call(f, rng.random(), [p, p]) for f, p in zip(RESPONSIVE, (0.0, 1.0), strict=True)]
    rare = 0.00005
    edges += [call([0, 1], rare, [0.01, 0.25]), call([0, 1], 1 - rare, [0.75, 0.99])]
    whole = [call(f, 0.3, [1, 0]) for f in CONSTANTS] + [call([0, 1], 0.85, [1, 1])]
    whole += [call([1, 0], 0, [0.35, 0.8]), call([1, 0], 1, [0.35, 0.8]), call([0, 0], 1, [0, 1])]
    return [
        Cases("constant classifiers", typical(CONSTANTS)),
        Cases("classifiers that depend on x", typical(RESPONSIVE)),
        Cases("probabilities at or near 0 and 1", edges),
        Cases("integer probabilities", [*whole, call([0, 1], 0.35, [0.15, 0.7])], weight=0.5),
    ]


def mirror_images(p_x1: float, at_0: float, at_1: float) -> list[Call]:
    """A population under each renaming of x and of y, so that both labels win equally often."""
    pair = np.array([at_0, at_1])
    return [
        call(share, p)
        for share, ordered in ((p_x1, pair), (1 - p_x1, pair[::-1]))
        for p in (ordered, 1 - ordered)
    ]


def best_constant_tests(rng: Generator) -> list[Cases]:
    u = rng.uniform
    # The ranges keep P(y = 1) at least 0.02 from a tie.
    commoner_x_decides = mirror_images(u(0.85, 0.95), u(0.05, 0.2), u(0.65, 0.75))
    rarer_x_decides = mirror_images(u(0.6, 0.7), u(0.02, 0.2), u(0.53, 0.58))
    both_agree = mirror_images(u(0.1, 0.4), u(0.55, 0.95), u(0.55, 0.95))
    share, at_0 = u(0.6, 0.8), u(0.1, 0.4)
    close = mirror_images(share, at_0, (0.501 - (1 - share) * at_0) / share)
    edges = mirror_images(1.0, 0.0, u(0.55, 0.7)) + mirror_images(u(0.6, 0.9), 0.0, 1.0)
    edges += [call(0.25, [0.375, 0.875]), call(0.5, [0.0, 0.0]), call(0.5, [1.0, 1.0])]
    whole = mirror_images(0.7, 0, 1) + mirror_images(1, 0.2, 0.6) + mirror_images(0.85, 0.1, 0.7)
    return [
        Cases("varied populations", commoner_x_decides + rarer_x_decides + both_agree, weight=2),
        Cases("close contests, a tie, and probabilities of 0 or 1", close + edges),
        Cases("integer probabilities", whole, weight=0.5),
    ]


def ties_go_to_one(p_x1: float, p_y1_given_x: Array) -> int:
    return reference.best_constant(p_x1, p_y1_given_x + 1e-12)


def proportional(got: Array, expected: Array, *_arguments: object) -> str | None:
    if not got.any():
        return "The weights are all zero."
    got, expected = got / np.abs(got).max(), expected / np.abs(expected).max()
    # Each side is a quotient of two weights, so it may be off by twice the usual tolerance.
    if np.allclose(got, expected, rtol=2e-6, atol=1e-9):
        return None
    return "The weights are not a positive multiple of the expected ones."


def proportional_if_rare(
    got: Array, expected: Array, _x: Array, source_p_x1: float, _target_p_x1: float
) -> str | None:
    """A cap or a guard gives different results for every bound, so this knows it by its place."""
    complaint = proportional(got, expected)
    if complaint and not 0.1 < source_p_x1 < 0.9:
        raise Mismatch(complaint, "", *RARE_VALUES)
    return complaint


def rows(rng: Generator, size: int) -> Array:
    """Both values of x, since any equal weights are right where there is only one."""
    return rng.permutation(np.append(rng.integers(0, 2, size - 2), [0, 1]))


def importance_weights_tests(rng: Generator) -> list[Cases]:
    u = rng.uniform
    typical = [call(rows(rng, n), u(0.05, 0.4), u(0.5, 0.95)) for n in (2, 9, 30)]
    typical += [call(rows(rng, n), u(0.6, 0.95), u(0.05, 0.5)) for n in (3, 16, 55)]
    typical += [call(rows(rng, 12), u(0.1, 0.2), u(0.3, 0.4))]
    typical += [call(rows(rng, 20), u(0.99, 0.998), u(0.01, 0.05))]
    edges = [call(rows(rng, 7), u(0.1, 0.9), target) for target in (0.0, 1.0, 0, 1)]
    edges += [call([x] * n, u(0.1, 0.4), u(0.5, 0.9)) for x, n in ((0, 4), (1, 4), (1, 1))]
    x, unshifted = rows(rng, 9), u(0.1, 0.4)
    edges += [call(x, unshifted, unshifted), call(rows(rng, 9), u(0.1, 0.4), 0.5)]
    edges += [call([x] * 3, 0.375, float(x)) for x in (0, 1)]
    shifts = ((0.0005, 0.75), (0.9995, 0.25), (0.375, 0.625), (0.625, 0.375))
    rare = [call([0, 1, 1, 0, 1], *shift) for shift in shifts]
    return [
        Cases("shifts in both directions", typical, 2, proportional_if_rare),
        Cases("no shift, and a value of x that is absent", edges, compare=proportional),
        Cases("a value of x that is rare in the source", rare, 0.5, proportional_if_rare),
    ]


RISKS = "R_trained or R_best"

CHECKS: dict[str, Check] = {
    "population_risk": Code(
        public=Cases(
            "small examples",
            [
                call([0, 0], 0.25, [0.8, 0.4]),
                call([1, 1], 0.25, [0.8, 0.4]),
                call([0, 1], 0.4, [0.5, 0.3]),
                call([1, 0], 0.8, [0.6, 0.9]),
            ],
        ),
        hidden=population_risk_tests,
    ),
    "best_in_sample": Choice(PAIRS),
    "best_in_target": Choice(PAIRS),
    "flexible_regret": IN_EPS,
    "sample_positive_rate": IN_EPS,
    "best_constant_in_sample": Choice([0, 1]),
    "target_positive_rate": IN_EPS,
    "best_constant_in_target": Choice([0, 1]),
    "best_constant": Code(
        public=Cases(
            "small examples",
            [
                call(0.2, [0.7, 0.6]),
                call(0.6, [0.4, 0.2]),
                call(0.1, [0.6, 0.1]),
                call(0.1, [0.9, 0.3]),
                call(0.9, [0.9, 0.4]),
                call(0.4, [0.6, 0.1]),
                call(0.6, [0.9, 0.4]),
            ],
        ),
        hidden=best_constant_tests,
        also=[ties_go_to_one],
    ),
    "best_constants": Choice(PAIRS),
    "constant_regret": IN_EPS,
    "importance_weights": Code(
        public=Cases(
            "small examples",
            [call([0, 1], 0.5, 0.75), call([1, 0, 0], 0.2, 0.6), call([1, 1, 0, 1], 0.8, 0.5)],
            compare=proportional,
        ),
        hidden=importance_weights_tests,
    ),
    "constant_regret_steps": Derivation(
        IN_EPS.domain,
        facts={"R_trained": TRAINED_RISK, "R_best": BEST_CONSTANT_RISK},
        printed=[],
        forms=[
            Form("an expression with one of the two risks worked out", at_most={RISKS: 1}),
            Form("an expression with both risks worked out", lacks=[RISKS]),
            Form(
                r"a polynomial in $\varepsilon$, factorised as far as it goes",
                lacks=[RISKS],
                at_most={"eps": 2},
            ),
        ],
    ),
}
