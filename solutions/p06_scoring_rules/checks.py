"""Inputs for proper scoring rules."""

from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.authoring import (
    Cases,
    Check,
    Choice,
    Code,
    Derivation,
    Fn,
    Form,
    Formula,
    Property,
    call,
)
from course_utils.arrays import Array
from course_utils.checking import Mismatch
from course_utils.checking.results import ATOL, RTOL, Compare

from . import reference
from .propriety import STEP, examine, screen

SIZES = (2, 3, 4, 5, 6)
MANY = 12
RARE = 0.001
CLIPPED = (
    "The loss is slightly off, or is capped where the probability is small",
    "Libraries often clip it or add a small number, but here a probability of 0 costs infinity.",
)


def same_log_loss(got: Array, expected: Array, *_arguments: object) -> str | None:
    """Clipping gives different results for every bound, so this knows it by its effect."""
    if np.isclose(got, expected, RTOL, ATOL):
        return None
    complaint = "The result is not what was expected."
    if 4 < got < expected or abs(got - expected) < 0.005:
        raise Mismatch(complaint, "", *CLIPPED)
    return complaint


def inside(rng: Generator, size: int, floor: float = 0.02, evenness: float = 1) -> Array:
    return floor + (1 - size * floor) * rng.dirichlet(np.full(size, evenness))


def with_zero(rng: Generator, size: int, place: int) -> Array:
    return np.insert(inside(rng, size - 1), place, 0)


# The public losses are improper, and the public generators are not strictly convex, so that none
# of them answers a question.
LINEAR = Fn("lambda pi, y: 1 - pi[y]")
RECIPROCAL = Fn("lambda pi, y: 1 / pi[y] if pi[y] > 0 else np.inf")
LOG = Fn("lambda pi, y: -np.log(pi[y])")
LOPSIDED = Fn("lambda pi, y: (y + 1) * np.cos(3 * pi[y]) - pi[0]")
ZERO_ONE = Fn("lambda pi, y: int(np.argmax(pi) != y)")
ZERO_AT_FIRST = Fn("lambda pi, y: y * (1 - pi[y]) if y else 0")
INFINITE_AT_FIRST = Fn("lambda pi, y: 1 - pi[y] if y else np.inf")

CUBE_OF_FIRST = Fn("lambda pi: pi[0] ** 3"), Fn("lambda pi: np.array([3 * pi[0] ** 2, 0, 0])")
PRODUCT = Fn("lambda pi: pi[0] * pi[1] + 1"), Fn("lambda pi: np.array([pi[1], pi[0]])")
GENERATORS = [
    (Fn("lambda pi: np.sum(pi**4)"), Fn("lambda pi: 4 * pi**3")),
    (Fn("lambda pi: -np.sum(np.log(pi))"), Fn("lambda pi: -1 / pi")),
    (Fn("lambda pi: np.sum(np.exp(2 * pi))"), Fn("lambda pi: 2 * np.exp(2 * pi)")),
]
STRAIGHT = Fn("lambda pi: np.arange(len(pi)) @ pi"), Fn("lambda pi: np.arange(len(pi))")
ASYMMETRIC_GENERATORS = [
    (
        Fn("lambda pi: np.arange(1, len(pi) + 1) @ pi**3 - 2"),
        Fn("lambda pi: 3 * np.arange(1, len(pi) + 1) * pi**2"),
    ),
    (
        Fn("lambda pi: np.sin(np.arange(len(pi)) @ pi)"),
        Fn("lambda pi: np.cos(np.arange(len(pi)) @ pi) * np.arange(len(pi))"),
    ),
]


def expected_loss_tests(rng: Generator) -> list[Cases]:
    typical = [call(f, inside(rng, k), inside(rng, k)) for k in SIZES for f in (LOG, LOPSIDED)]
    edges = [call(LOPSIDED, inside(rng, 3), [0.0, 0.0, 1.0]), call(LOG, [1.0, 0.0], [1.0, 0.0])]
    for size, place in ((3, 0), (4, 3), (6, 2)):
        pi = with_zero(rng, size, place)
        edges += [call(LOG, pi, with_zero(rng, size, place)), call(LOG, pi, inside(rng, size))]
    typical.append(call(LOPSIDED, inside(rng, MANY), inside(rng, MANY)))
    edges.append(call(RECIPROCAL, [0.0, 1.0], [RARE, 1 - RARE]))
    # Only the loss can say whether it is infinite: a zero in the forecast cannot.
    pi, p = np.array([[0.15, 0.6, 0.25], [0.35, 0.2, 0.45]])
    edges += [call(LOPSIDED, [0.0, 0.7, 0.3], p), call(INFINITE_AT_FIRST, pi, [0.0, 0.3, 0.7])]
    usual = call(LOPSIDED, pi, p)
    edges += [call(INFINITE_AT_FIRST, pi, p), usual]
    whole = [call(LOPSIDED, pi, [0, 0, 1]), call(LOPSIDED, [0, 1, 0], p), call(LOG, [0, 1], [0, 1])]
    whole += [call(ZERO_ONE, pi, p), call(ZERO_AT_FIRST, pi, p)]
    return [
        Cases("several losses and numbers of classes", typical),
        Cases("impossible classes and infinite losses", edges),
        Cases("integer inputs and losses", [*whole, usual], weight=0.5),
    ]


def loss_tests(rng: Generator, compare: Compare | None = None) -> list[Cases]:
    sizes = (*SIZES, MANY)
    typical = [call(inside(rng, k), y) for k in sizes for y in (0, rng.integers(k), k - 1)]
    typical += [call(tied, 0) for tied in ([0.5, 0.5], [0.4, 0.4, 0.2], [0.6, 0.2, 0.2])]
    certain = ([0.0, 1.0], [0.0, 0.0, 1.0], [0, 1, 0, 0])
    edges = [call(pi, y) for pi in certain for y in (0, np.argmax(pi))]
    edges += [call(with_zero(rng, k, 1), y) for k in (3, 5) for y in (0, 1, 2)]
    edges += [call([0.25, RARE, 0.75 - RARE], 1), call([0.15, 0.6, 0.25], 2)]
    return [
        Cases("few classes and many", typical),
        Cases("probabilities of 0, near 0 and 1", edges, compare=compare),
    ]


def loss_from_convex_tests(rng: Generator) -> list[Cases]:
    def calls(generators: list[tuple[Fn, Fn]]) -> list[Any]:
        sizes = (*SIZES, MANY)
        return [call(*pair, inside(rng, k), rng.integers(k)) for pair in generators for k in sizes]

    pi = [0.15, 0.6, 0.25]
    edges = [call(*GENERATORS[1], [0.25, RARE, 0.75 - RARE], y) for y in (0, 1)]
    edges += [call(*GENERATORS[1], [1 - RARE, RARE], 0), call(*STRAIGHT, pi, 2)]
    edges.append(call(*ASYMMETRIC_GENERATORS[0], pi, 2))
    return [
        Cases("generators that treat the classes alike", calls(GENERATORS)),
        Cases("generators that treat the classes differently", calls(ASYMMETRIC_GENERATORS)),
        Cases("forecasts near an edge, and an integer gradient", edges, weight=0.5),
    ]


def neighbour(rng: Generator, pi: Array) -> Array:
    """Between close forecasts, even a slight bias outweighs the curvature that favours truth."""
    to, away = np.eye(len(pi))[rng.permutation(len(pi))[:2]]
    return pi + STEP * (to - away)


def in_four_decimals(pi: Array) -> Array:
    rounded = np.round(pi, 4)
    rounded[-1] = np.round(1 - rounded[:-1].sum(), 4)
    return rounded


def public_sheet(size: int) -> dict[str, Any]:
    """Fixed forecasts, with stored weights that compare pairs of them and stored known losses.

    The corners matter for copies: a convex term that is linear at all of them is linear between.
    Odd digits keep the forecasts off the kinks that a student might choose.
    """
    rng = np.random.default_rng(size)
    floor = 0.0043 + 0.0004 * np.arange(size)
    corners = floor + (1 - floor.sum()) * np.eye(size)
    inner = [in_four_decimals(inside(rng, size, 0.03, evenness)) for evenness in (8, 2, 1)]
    near = [neighbour(rng, pi) for pi in inner]
    near.append(corners[0] + STEP * (np.eye(size)[1] - np.eye(size)[0]))
    forecasts = np.round([*corners, *inner, *near], 4)
    far = [(i, (i + 1) % (size + 3)) for i in range(size + 3)]
    close = list(zip([size, size + 1, size + 2, 0], range(size + 3, size + 7), strict=True))
    pairs = np.array([ordered for pair in far + close for ordered in (pair, pair[::-1])])
    truth, rival = pairs.T
    places = np.arange(forecasts.size).reshape(forecasts.shape)

    def results(loss: Any) -> Array:
        return np.round([[loss(pi, y) for y in range(size)] for pi in forecasts], 11)

    # These absorb a guard such as pi + 1e-6. They absorb no new loss, since with three or more
    # classes the only proper losses that depend on pi[y] alone are copies of the log loss.
    guards = [1 / forecasts, 1 / (forecasts * forecasts), 1 / (forecasts * forecasts * forecasts)]
    return {
        "forecasts": forecasts,
        "pairs": pairs,
        "places": np.hstack([places[rival], places[truth]]),
        "weights": np.hstack([forecasts[truth], -forecasts[truth]]),
        "known": {
            "squared loss": np.array([results(reference.squared_loss)]),
            "log loss": np.array([results(reference.log_loss), *guards]),
        },
    }


def hidden_forecasts(rng: Generator, size: int) -> Array:
    """Close pairs all over the simplex. A forecast costs K calls, so a small K gets more."""
    if size == 2:
        first = 0.005 + 0.99 * (np.arange(32) + rng.uniform(0.2, 0.8, 32)) / 32
        spots = list(np.column_stack([first, 1 - first]))
        return np.array([pi for spot in spots for pi in (spot, neighbour(rng, spot))])
    evenness = np.resize([0.3, 1, 1, 4], {3: 24, 4: 16, 5: 12, 6: 12}[size])
    spots = [inside(rng, size, 2.5 * STEP, value) for value in evenness]
    # Chance seldom gives a pair that differs only in two rare classes.
    rare = np.append(rng.uniform(0.01, 0.03, 2), np.zeros(size - 2))
    rare[2:] = (1 - rare.sum()) * rng.dirichlet(np.full(size - 2, 4))
    moved = rare + STEP * (np.eye(size)[0] - np.eye(size)[1])
    pair = np.array([rare, moved])[:, rng.permutation(size)]
    return np.array([*pair, *(pi for spot in spots for pi in (spot, neighbour(rng, spot)))])


def starts(rng: Generator, size: int) -> list[Array]:
    """Where to look for a weak direction: near the centre, and towards a corner."""
    if size == 2:
        return []
    leaning = 0.6 * inside(rng, size, 0.1, 4) + 0.4 * np.eye(size)[rng.integers(size)]
    return [inside(rng, size, 0.1, 4), leaning]


SHEETS = [public_sheet(size) for size in SIZES]


def my_loss_tests(rng: Generator) -> list[Property]:
    data = {
        "sheets": SHEETS,
        "forecasts": [hidden_forecasts(rng, size) for size in SIZES],
        "starts": [starts(rng, size) for size in SIZES],
    }
    # One group, so that a copy earns nothing for being proper, nor an improper loss for being new.
    return [Property("strictly proper and new, for two to six classes", examine, data)]


THREE_CLASSES = Formula({"pi0": (0.02, 0.48), "pi1": (0.02, 0.48)})
ONE_ENTRY = Formula({"pi_c": (0.02, 0.98)})


def generator_facts(steps: list[Any], gradient: Any) -> dict[str, Any]:
    """Read the generator from a chain whose first step puts it in for `g_pi`."""
    return {
        "g_pi": reference.g_pi + steps[0] - steps[1],
        "slope[c]": gradient.subs(reference.pi_c, reference.pi[reference.c]),
    }


GENERATOR_PUT_IN = Form("an expression with your generator put in for `g_pi`", lacks=["g_pi"])

CHECKS: dict[str, Check] = {
    "expected_loss": Code(
        public=Cases(
            "small examples",
            [
                call(LINEAR, [0.75, 0.25], [0.4, 0.6]),
                call(RECIPROCAL, [0.5, 0.25, 0.25], [0.2, 0.3, 0.5]),
                call(RECIPROCAL, [0.0, 0.8, 0.2], [0.0, 0.5, 0.5]),
                call(RECIPROCAL, [1.0, 0.0], [0.9, 0.1]),
            ],
        ),
        hidden=expected_loss_tests,
    ),
    "squared_loss": Code(
        public=Cases(
            "small examples",
            [call([0.8, 0.2], 0), call([0.5, 0.3, 0.2], 1), call([1.0, 0.0, 0.0], 2)],
        ),
        hidden=loss_tests,
    ),
    "log_loss": Code(
        public=Cases(
            "small examples",
            [
                call([0.8, 0.2], 0),
                call([0.5, 0.3, 0.2], 2),
                call([0.0, 0.5, 0.5], 1),
                call([1.0, 0.0], 1),
            ],
            compare=same_log_loss,
        ),
        hidden=lambda rng: loss_tests(rng, same_log_loss),
    ),
    "propriety_preserving_changes": Choice(["a", "b", "c", "d"], many=True),
    "loss_from_convex": Code(
        public=Cases(
            "small examples",
            [
                call(*PRODUCT, [0.8, 0.2], 1),
                call(*CUBE_OF_FIRST, [0.5, 0.3, 0.2], 0),
                call(*CUBE_OF_FIRST, [0.2, 0.1, 0.7], 2),
            ],
        ),
        hidden=loss_from_convex_tests,
    ),
    "squared_generator": THREE_CLASSES,
    "squared_gradient": ONE_ENTRY,
    "log_generator": THREE_CLASSES,
    "log_gradient": ONE_ENTRY,
    "my_loss": Code(public=Property("a few fixed forecasts", screen, SHEETS), hidden=my_loss_tests),
    "squared_risk_steps": Derivation(
        {"pi": "probabilities", "p": "probabilities"},
        facts={"L[y]": "Sum((pi[c] - indicator(y, c)) ** 2, c)"},
        printed=["L"],
        forms=[
            Form(
                "an expression with the expectation taken, so that no indicator is left",
                lacks=["L", "indicator"],
            ),
            Form(
                r"a completed square: $\pi$ appears only once, and there is no indicator",
                lacks=["L", "indicator"],
                at_most={"pi": 1},
            ),
        ],
    ),
    "squared_generator_steps": Derivation(
        {"pi": "probabilities", "y": "K"},
        facts=generator_facts(reference.squared_generator_steps, reference.squared_gradient),
        printed=["goal"],
        forms=[
            GENERATOR_PUT_IN,
            Form(
                "the definition of the squared loss",
                has=["squared bracket"],
                lacks=["g_pi", "slope"],
            ),
        ],
    ),
    "log_generator_steps": Derivation(
        {"pi": "probabilities", "y": "K"},
        facts=generator_facts(reference.log_generator_steps, reference.log_gradient),
        printed=["goal"],
        forms=[
            GENERATOR_PUT_IN,
            Form("the definition of the log loss", lacks=["g_pi", "slope", "sum", "product"]),
        ],
    ),
}
