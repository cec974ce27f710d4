"""Drills for domain mismatch."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from random import Random
from types import ModuleType

import numpy as np

from course_utils.drills import (
    Answer,
    Blank,
    Version,
    dot,
    drill,
    probabilities,
    products,
    require,
    table,
    terms,
    tex,
)

# A classifier, as its prediction at each value of x.
Rule = tuple[int, ...]

SHARES = probabilities(3, 4, 5)
CHANCES = [p for p in probabilities(4, 10) if p != 0.5]
LOW_CHANCES = [p for p in CHANCES if p < 0.5]
FLEXIBLE_RULES = [(0, 0), (0, 1), (1, 0), (1, 1)]
CONSTANT_RULES = [(0, 0), (1, 1)]
RISK = r"A classifier $f$ has the risk $P(f(x) \ne y)$."
CONSTANTS = 'Only two classifiers are allowed: "always predict 0" and "always predict 1".'
REGRET = """
    The *regret* of $f$ is its target risk minus the least target risk of any allowed classifier.
""".strip()


@dataclass(frozen=True)
class Population:
    """P(x), and P(y = 1 | x), at each value of x."""

    shares: Sequence[Fraction]
    chances: Sequence[Fraction]

    @property
    def likelier_labels(self) -> Rule:
        return tuple(int(chance > 0.5) for chance in self.chances)

    @property
    def positive_rate(self) -> Fraction:
        return dot(self.shares, self.chances)

    @property
    def best_constant(self) -> int:
        return int(self.positive_rate > 0.5)

    def errors(self, rule: Rule) -> list[Fraction]:
        return [1 - p if label else p for p, label in zip(self.chances, rule, strict=True)]

    def risk(self, rule: Rule) -> Fraction:
        return dot(self.shares, self.errors(rule))


def _binary(p_x1: Fraction, chances: Sequence[Fraction]) -> Population:
    return Population((1 - p_x1, p_x1), chances)


def _state_populations(source: Population, target: Population) -> str:
    rows = table(
        ["population", "$P(x = 1)$", r"$P(y = 1 \mid x = 0)$", r"$P(y = 1 \mid x = 1)$"],
        ["source", source.shares[1], *source.chances],
        ["target", target.shares[1], *target.chances],
    )
    return f"In two populations, $x$ and $y$ are each 0 or 1. {rows}"


def _reference_risk(reference: ModuleType, population: Population, rule: Rule) -> Fraction:
    return reference.population_risk(rule, population.shares[1], population.chances)


def _only_best(risks: dict[Rule, Fraction]) -> Rule:
    (best,) = [rule for rule, risk in risks.items() if risk == min(risks.values())]
    return best


def _train(
    reference: ModuleType, population: Population, rules: Sequence[Rule]
) -> tuple[Rule, dict[Rule, Fraction]]:
    """Try every rule with the homework's own function. Give the best, and all their risks."""
    risks = {rule: _reference_risk(reference, population, rule) for rule in rules}
    return _only_best(risks), risks


def _rule_blank(label: str, rule: Rule, other: Rule, mix_up: str) -> Blank:
    opposite = tuple(1 - prediction for prediction in rule)
    return Blank(label, rule, {"Took the opposite label at every x.": opposite, mix_up: other})


def _regret_blank(source: Population, target: Population, trained: Rule, best: Rule) -> Blank:
    regret = target.risk(trained) - target.risk(best)
    require(target.risk(trained).denominator <= 40 and target.risk(best).denominator <= 40)
    return Blank(
        "The regret",
        regret,
        mistakes={
            "Gave the target risk, not the regret.": target.risk(trained),
            "Subtracted the source risk, not the least target risk.": (
                target.risk(trained) - source.risk(trained)
            ),
            "Reversed the subtraction.": -regret,
            "Assumed that the source's choice is also best in the target.": 0,
        },
    )


def _explain_regret(target: Population, trained: Rule, best: Rule) -> str:
    paid, least = target.risk(trained), target.risk(best)
    return f"""In the target, ${trained}$ has the risk
        ${products(target.shares, target.errors(trained))} = {tex(paid)}$, and ${best}$ has
        ${products(target.shares, target.errors(best))} = {tex(least)}$. The regret is their
        difference, ${tex(paid - least)}$."""


@drill(
    "A shift in what the feature means",
    parts="a, b, c",
    minutes=4,
    practises=[
        "population_risk",
        "best_in_sample",
        "best_in_target",
        "flexible_regret",
        "sample_optimum_proof",
        "flexible_optimum_proof",
    ],
)
def shift_in_the_labels(rng: Random) -> Version:
    source, target = (_binary(share, rng.sample(CHANCES, 2)) for share in rng.sample(SHARES, 2))
    trained, best = source.likelier_labels, target.likelier_labels
    require((trained[0] == best[0]) != (trained[1] == best[1]))

    def recompute(reference: ModuleType) -> list[Answer]:
        in_source, _ = _train(reference, source, FLEXIBLE_RULES)
        in_target, risks = _train(reference, target, FLEXIBLE_RULES)
        return [in_source, in_target, risks[in_source] - risks[in_target]]

    return Version(
        prompt=f"""
            {_state_populations(source, target)}
            {RISK} All four classifiers are allowed, and each is written as the pair
            $(f(0), f(1))$. {REGRET} Find the classifier of least risk in the source, the one of
            least risk in the target, and the regret of the first.
        """,
        blanks=[
            _rule_blank("The best in the source", trained, best, "Gave the target's best."),
            _rule_blank("The best in the target", best, trained, "Kept the source's best."),
            _regret_blank(source, target, trained, best),
        ],
        solution=rf"""
            With every classifier allowed, the best takes the likelier label at each $x$, whatever
            $P(x)$ is. That gives ${trained}$ in the source and ${best}$ in the target. They differ
            because $P(y \mid x)$ has changed. {_explain_regret(target, trained, best)}
        """,
        recompute=recompute,
    )


@drill(
    "A value that training never sees",
    parts="a, b, c",
    minutes=4,
    practises=[
        "population_risk",
        "flexible_regret",
        "target_optimum_proof",
        "flexible_optimum_proof",
        "regret_and_model_class",
    ],
)
def value_missing_from_the_source(rng: Random) -> Version:
    chances = rng.sample(CHANCES, 3)
    unseen, share = rng.randrange(3), rng.choice(SHARES)
    source_shares = [share, 1 - share]
    source_shares.insert(unseen, Fraction(0))
    weights = rng.sample(rng.choice([(1, 1, 2), (1, 2, 2), (1, 1, 3), (1, 2, 3)]), 3)
    source = Population(source_shares, chances)
    target = Population([Fraction(weight, sum(weights)) for weight in weights], chances)
    best = target.likelier_labels
    default = 1 - best[unseen]
    trained = tuple(default if x == unseen else best[x] for x in range(3))
    require(len(set(best)) == 2)
    rows = table(
        ["$x$", 0, 1, 2],
        ["$P(x)$ in the source", *source.shares],
        ["$P(x)$ in the target", *target.shares],
        [r"$P(y = 1 \mid x)$ in both", *chances],
    )

    def recompute(reference: ModuleType) -> list[Answer]:
        def risks_in(population: Population) -> dict[Rule, Fraction]:
            joint = [(s * (1 - p), s * p) for s, p in zip(population.shares, chances, strict=True)]
            rules = product((0, 1), repeat=3)
            return {f: Fraction(sum(joint[x][1 - f[x]] for x in range(3))) for f in rules}

        allowed = {f: risk for f, risk in risks_in(source).items() if f[unseen] == default}
        risks = risks_in(target)
        in_source, in_target = _only_best(allowed), _only_best(risks)
        return [in_source, in_target, risks[in_source] - risks[in_target]]

    return Version(
        prompt=f"""
            In two populations, $x$ is 0, 1 or 2, and $y$ is 0 or 1. {rows}
            {RISK} All eight classifiers are allowed, and each is written as $(f(0), f(1), f(2))$.
            Training picks one of least source risk, and predicts {default} at any $x$ where the
            choice does not affect that risk. {REGRET} Find the trained classifier, the one of least
            risk in the target, and the regret of the first.
        """,
        blanks=[
            _rule_blank(
                "The trained classifier", trained, best, "Learned a label at the x that is unseen."
            ),
            _rule_blank("The best in the target", best, trained, "Kept the trained classifier."),
            _regret_blank(source, target, trained, best),
        ],
        solution=f"""
            The best classifier takes the likelier label at each $x$ that occurs, which gives
            ${best}$ in the target. The source never shows $x = {unseen}$, so training predicts
            {default} there and gives ${trained}$. {_explain_regret(target, trained, best)}
        """,
        recompute=recompute,
    )


def _shift_that_changes_the_constant(rng: Random) -> tuple[Population, Population]:
    chances = rng.sample([rng.choice(LOW_CHANCES), 1 - rng.choice(LOW_CHANCES)], 2)
    source, target = (_binary(share, chances) for share in rng.sample(SHARES, 2))
    require((2 * source.positive_rate - 1) * (2 * target.positive_rate - 1) < 0)
    require(source.positive_rate.denominator <= 50)
    return source, target


def _constant_blank(name: str, population: Population) -> Blank:
    def constant_and_risk(of: Population) -> tuple[int, Fraction]:
        return of.best_constant, min(of.positive_rate, 1 - of.positive_rate)

    label, risk = constant_and_risk(population)
    return Blank(
        f"(prediction, risk) in the {name}",
        (label, risk),
        mistakes={
            "Chose the constant of greater risk.": (1 - label, 1 - risk),
            "Gave the probability of being right as the risk.": (label, 1 - risk),
            "Used P(x = 1) as the probability of x = 0.": constant_and_risk(
                _binary(population.shares[0], population.chances)
            ),
        },
    )


@drill(
    "The best constant in two populations",
    parts="d, e, f",
    minutes=4,
    practises=[
        "sample_positive_rate",
        "target_positive_rate",
        "best_constant_in_sample",
        "best_constant_in_target",
        "best_constants",
        "constant_regret",
        "constant_regret_steps",
    ],
)
def best_constants(rng: Random) -> Version:
    source, target = _shift_that_changes_the_constant(rng)
    trained, best = CONSTANT_RULES[source.best_constant], CONSTANT_RULES[target.best_constant]
    regret = _regret_blank(source, target, trained, best)

    def recompute(reference: ModuleType) -> list[Answer]:
        in_source, source_risks = _train(reference, source, CONSTANT_RULES)
        in_target, risks = _train(reference, target, CONSTANT_RULES)
        return [
            (in_source[0], source_risks[in_source]),
            (in_target[0], risks[in_target]),
            risks[in_source] - risks[in_target],
        ]

    return Version(
        prompt=f"""
            {_state_populations(source, target)}
            {RISK} {CONSTANTS} {REGRET} In each population, find the prediction of least risk, and
            that risk, as a pair. Then find the regret of the source's choice.
        """,
        blanks=[_constant_blank("source", source), _constant_blank("target", target), regret],
        solution=f"""
            Predicting 0 has the risk $P(y = 1)$, and predicting 1 has the risk $P(y = 0)$. In the
            source, $P(y = 1) = {products(source.shares, source.chances)}$, which is
            ${tex(source.positive_rate)}$, so {trained[0]} is best, with risk
            ${tex(source.risk(trained))}$. In the target it is
            ${products(target.shares, target.chances)} = {tex(target.positive_rate)}$, so {best[0]}
            is best, with risk ${tex(target.risk(best))}$. The regret is
            ${tex(target.risk(trained))} - {tex(target.risk(best))} = {tex(regret.answer)}$.
        """,
        recompute=recompute,
    )


@drill(
    "How far a shift can go before the best constant changes",
    parts="d, e, f",
    minutes=4,
    practises=[
        "best_constant",
        "best_constants",
        "constant_regret",
        "constant_regret_steps",
        "constant_regret_derivation",
    ],
)
def shift_that_flips_a_constant(rng: Random) -> Version:
    source, target = _shift_that_changes_the_constant(rng)
    trained, best = CONSTANT_RULES[source.best_constant], CONSTANT_RULES[target.best_constant]
    regret = _regret_blank(source, target, trained, best)
    at_0, at_1 = source.chances
    tie = (Fraction(1, 2) - at_0) / (at_1 - at_0)

    def recompute(reference: ModuleType) -> list[Answer]:
        def advantage(p_x1: int) -> Fraction:
            of_0, of_1 = (
                reference.population_risk(f, p_x1, source.chances) for f in CONSTANT_RULES
            )
            return of_0 - of_1

        in_source, source_risks = _train(reference, source, CONSTANT_RULES)
        in_target, risks = _train(reference, target, CONSTANT_RULES)
        return [
            (in_source[0], source_risks[in_source]),
            advantage(0) / (advantage(0) - advantage(1)),
            risks[in_source] - risks[in_target],
        ]

    return Version(
        prompt=rf"""
            {_state_populations(source, target)}
            {RISK} {CONSTANTS} {REGRET} Find the prediction of least risk in the source, and that
            risk, as a pair. With $P(y \mid x)$ kept as it is, at which value $q$ of $P(x = 1)$
            would the two classifiers tie? Then find the regret of the source's choice.
        """,
        blanks=[
            _constant_blank("source", source),
            Blank(
                "$q$",
                tie,
                mistakes={
                    "Gave P(x = 0) at the tie.": 1 - tie,
                    "Assumed a tie where both values of x are equally common.": Fraction(1, 2),
                },
            ),
            regret,
        ],
        solution=rf"""
            When $P(x = 1) = q$, we have $P(y = 1) = {terms((at_0, ""), (at_1 - at_0, "q"))}$, and
            the commoner label is best. In the source this is ${tex(source.positive_rate)}$, so
            {trained[0]} is best, with risk ${tex(source.risk(trained))}$. It equals
            $\frac{{1}}{{2}}$ at $q = {tex(tie)}$. The target lies beyond that, with
            $P(y = 1) = {tex(target.positive_rate)}$, so {best[0]} is best there. The regret is
            ${tex(target.risk(trained))} - {tex(target.risk(best))} = {tex(regret.answer)}$.
        """,
        recompute=recompute,
    )


def _rare_disease(rng: Random) -> tuple[Population, Population, str]:
    """Draw the general public and a clinic. Give them, and the words that set the scene."""
    likely = [Fraction(3, 4), Fraction(4, 5), Fraction(5, 6), Fraction(9, 10)]
    ill, in_clinic = rng.choices(likely, k=2)
    in_public = Fraction(1, rng.choice([10, 20, 25, 50, 100]))
    chances = (Fraction(0), ill)
    setting = rf"""
        A scan is suspicious ($x = 1$) or clear ($x = 0$). Everywhere, nobody with a clear scan is
        ill, and ${tex(ill)}$ of those with a suspicious scan are. Suspicious scans are
        ${tex(in_public)}$ of all scans in the general public, and ${tex(in_clinic)}$ in a clinic. A
        team picks the detector with the lowest error rate in the public, and may choose
        only "nobody is ill" or "everybody is ill". It is then used in the clinic.
    """
    return _binary(in_public, chances), _binary(in_clinic, chances), setting


def _assert_only_constants_fail(
    reference: ModuleType, public: Population, clinic: Population
) -> None:
    for population, constant in ((public, (0, 0)), (clinic, (1, 1))):
        best, risks = _train(reference, population, CONSTANT_RULES)
        assert best == constant and risks[0, 0] == population.positive_rate
        assert _train(reference, population, FLEXIBLE_RULES)[0] == (0, 1)


@drill(
    "A detector that moves to a clinic",
    parts="g, h",
    minutes=5,
    practises=["rare_disease_detector", "regret_and_model_class"],
)
def detector_in_a_clinic(rng: Random) -> Version:
    public, clinic, setting = _rare_disease(rng)

    def recompute(reference: ModuleType) -> list[Answer]:
        _assert_only_constants_fail(reference, public, clinic)
        return []

    return Version(
        prompt=f"""
            {setting}
            1. Which detector do they pick? Explain why it looks so good in the public and does so
            badly in the clinic, with its error rate in each.
            2. Suppose that they could choose any function of $x$. Explain why the detector that is
            best in the public would then be best in the clinic too.
            3. What does that argument need from the public's distribution of $x$, and why?
        """,
        rubric=[
            f'Finds "nobody is ill", with the error rates ${tex(public.positive_rate)}$ and '
            f"${tex(clinic.positive_rate)}$, and says that missing the ill costs little where they "
            "are rare.",
            "Says that a free choice can be best at each $x$ separately, so that the weights "
            "$P(x)$ do not matter.",
            "Requires both kinds of scan to occur in the public, or else nothing decides the "
            "prediction for the missing kind.",
        ],
        solution=rf"""
            1. They pick "nobody is ill", which is wrong only on the ill. These are
            ${tex(public.positive_rate)}$ of the public, so the average barely charges for missing
            them all. They are ${tex(clinic.positive_rate)}$ of the clinic, where it is wrong more
            often than not.
            2. The error rate is a sum over $x$ of $P(x)$ times the error at $x$. "Ill exactly when
            suspicious" makes each error least, and $P(y \mid x)$ is the same in both places, so it
            is best under any weights.
            3. Each kind of scan that occurs in the clinic needs a positive probability in the
            public. Otherwise the prediction for it would not affect the error rate in training.
        """,
        recompute=recompute,
    )


@drill(
    "Three repairs for a detector",
    parts="g, h",
    minutes=5,
    practises=[
        "rare_disease_detector",
        "regret_and_model_class",
        "importance_weighting_proof",
        "importance_weights",
    ],
)
def repairs_for_a_detector(rng: Random) -> Version:
    public, clinic, setting = _rare_disease(rng)
    clear, suspicious = (clinic.shares[x] / public.shares[x] for x in (0, 1))

    def recompute(reference: ModuleType) -> list[Answer]:
        _assert_only_constants_fail(reference, public, clinic)
        weights = reference.importance_weights(np.arange(2), public.shares[1], clinic.shares[1])
        assert list(weights) == [clear, suspicious]
        return []

    return Version(
        prompt=f"""
            {setting}
            They pick "nobody is ill", which is the worse of the two in the clinic.

            1. They measured those error rates on {rng.choice([2, 5, 8])},000 scans from the
            public. Explain why a million would not help.
            2. Give a weight for each kind of scan, such that for every detector the public's
            mean loss equals the clinic's error rate, where a wrong prediction loses its scan's
            weight and a right one loses 0. Say why it does.
            3. Explain why no weights would be needed if they could choose any function of $x$.
        """,
        rubric=[
            "Says that the ill stay rare, so that the same detector still has the lowest error "
            "rate: the fault is not sampling noise.",
            f"Gives the weights ${tex(clear)}$ (clear) and ${tex(suspicious)}$ (suspicious), in "
            "any form or positive multiple, and says that they turn one $P(x)$ into the other.",
            "Says that a free choice can be best at each $x$ separately, so that the weights "
            "$P(x)$ do not matter.",
        ],
        solution=rf"""
            1. The ill would still be only ${tex(public.positive_rate)}$ of the rows. More scans
            only measure the public's error rates better, and those favour "nobody is ill".
            2. Divide the clinic's $P(x)$ by the public's: ${tex(clear)}$ for a clear scan and
            ${tex(suspicious)}$ for a suspicious one. The error rate is a sum over $x$ of $P(x)$
            times the error at $x$. The weights turn one $P(x)$ into the other, and the errors are
            the same in both places, because $P(y \mid x)$ is.
            3. "Ill exactly when suspicious" makes the error least at each $x$. So it is best under
            any positive weights, and both kinds of scan occur in the public.
        """,
        recompute=recompute,
    )
